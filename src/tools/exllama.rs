//! ExLlamaV2 and ExLlamaV3.

use super::prelude::*;

const V2: When = Shows(&["exllamav2"]);

pub(super) const TOOL: Tool = Tool::new("exllama", "ExLlama", Layer::Library, &[Keywords])
    .checked(&[Pip("exllamav3", "1.7.4"), Pip("exllamav2", "0.3.2")])
    // GPTQ loaders borrow its kernels, and their name.
    .paths(&["exllamav2/model", "exllamav2/cache", "exllamav2/generator/", "exllamav3/"])
    .prints(&[
        "from exllamav2 import",
        "from exllamav3",
        "ExLlamaV2Cache",
        "Insufficient VRAM in split",
        "Insufficient VRAM for model and cache",
    ])
    .role(Role::Serves)
    .traits(&[RunsModels])
    .called(&["ExLlamaV2", "ExLlamaV3"])
    .options(&[
        number(Key::Context, "max_seq_len").written(Call("ExLlamaV2Cache")).on("4096").when(&[V2]),
        number(Key::Context, "max_num_tokens")
            .written(Call("Cache"))
            .on("4096")
            .when(&[Not(&V2)])
            .note("a multiple of 256", "须为 256 的倍数"),
        number(Key::PrefillTokens, "max_input_len")
            .written(Form("config.", " = ", ""))
            .default("2048")
            .when(&[V2]),
        number(Key::PrefillTokens, "max_chunk_size")
            .default("2048")
            .when(&[Not(&V2)])
            .note("in both model.load() and Generator()", "model.load() 和 Generator() 中都要设置"),
        code(QuantizeCache, "cache = ExLlamaV2Cache_Q8(model, ...)")
            .when(&[V2, Not(&Shows(&["ExLlamaV2Cache_Q", "ExLlamaV2Cache_8bit"]))]),
        code(QuantizeCache, "Cache(..., layer_type=CacheLayer_quant, k_bits=8, v_bits=8)")
            .when(&[Not(&V2), Not(&Shows(&["CacheLayer_quant"]))]),
        code(
            For(ShardModel),
            "cache = ExLlamaV2Cache(model, lazy=True)\nmodel.load_autosplit(cache)",
        )
        .when(&[V2, Not(&Shows(&["load_autosplit"]))]),
    ]);
