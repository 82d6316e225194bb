//! Transformers, without its trainer.

use super::prelude::*;
use crate::vocab::DeviceKind::Cuda;

pub(super) const TOOL: Tool = Tool::new("transformers", "Transformers", Layer::Library, &[Python])
    .checked(&[
        Pip("transformers", "5.27.1"),
        Pip("transformers", "4.57.1"),
        Pip("transformers", "4.50.3"),
        Pip("peft", "0.22.0"),
        Pip("accelerate", "1.16.0"),
    ])
    // Projects copy the files of the models that they change.
    .paths(&[
        "/transformers/",
        "transformers_modules/",
        "/modeling_llama",
        "/modeling_qwen",
        "/modeling_chatglm",
        "/modeling_intern",
        "/modeling_bert",
    ])
    .prints(&[
        "Loading checkpoint shards",
        "AutoModel",
        "AutoTokenizer",
        "BitsAndBytesConfig",
        "attn_implementation=",
    ])
    .traits(&[ReadsText])
    .presumed(&[
        NamesModel,
        With(&super::pytorch::TOOL),
        Not(&Job(Role::Serves)),
        Not(&Has(Clue::UnderDiffusion)),
    ])
    .package("transformers")
    .old_words(OLD_WORDS)
    .new_words(NEW_WORDS)
    .called(&["Hugging Face", "HuggingFace"])
    .traits_when(&[NEW_LOADING, OLD_LOADING])
    .options(&[
        lower(For(ReduceInput), "max_pixels")
            .on("1003520")
            .written(PROCESSOR)
            .when(&[Has(Clue::UnderVision), Shows(&["qwen", "max_pixels"])])
            .action("give each image fewer pixels", "减少每张图的像素数"),
        set(For(ReduceInput), "do_image_splitting", "false")
            .written(PROCESSOR)
            .when(&[Under(&["models/idefics3/", "models/smolvlm/"])])
            .action("stop splitting each image into several", "不再把每张图切成多张"),
        number(Key::SeqLen, "max_length")
            .written(Form("tokenizer(..., truncation=True, ", "=", ")"))
            .when(&[Not(&Has(Clue::UnderVision))]),
        lower(For(ReduceBatch), "num_beams")
            .on("1")
            .written(GENERATE)
            .when(&[Under(&["beam_search|"]), Not(&TRAINS)])
            .action("search with fewer beams", "减少束搜索的宽度")
            .cost(Cost::ChangesResults),
        number(Key::Batch, "batch_size")
            .written(Call("pipeline"))
            .when(&[Under(&["transformers/pipelines/"]), Shows(&["batch_size"])]),
        lower(For(ReduceBatch), "num_return_sequences")
            .written(GENERATE)
            .when(&[Shows(&["num_return_sequences"])])
            .action("ask for fewer sequences at once", "减少一次生成的序列数"),
        lower(For(ReduceContext), "max_new_tokens")
            .least(SHORTEST_REPLY)
            .written(GENERATE)
            .when(&[GENERATES])
            .action("generate fewer tokens", "减少生成的 token 数"),
        set(ChunkAnything, "prefill_chunk_size", "1024")
            .written(GENERATE)
            .when(&[GENERATES, Since(Version(4, 55)), Not(&Has(Clue::UnderVision))])
            .action("read the prompt in chunks", "分块处理提示词"),
        refuse(
            any(Key::Dtype),
            "from version 5, weights load in their file's type, which is usually 16 bits",
            "从第 5 版起，权重按文件中的类型加载，通常已是 16 位",
        )
        .when(&[SurelySince(Version(5, 0)), Not(&Shows(&["float32", "fp32", ".float()"]))]),
        code(any(Key::Dtype), "from_pretrained(..., dtype=torch.{})")
            .when(&[SurelySince(Version(4, 56))]),
        code(any(Key::Dtype), "from_pretrained(..., torch_dtype=torch.{})")
            .when(&[Not(&SurelySince(Version(4, 56)))]),
        code(on(Key::Quantized), QLORA)
            .when(&[TRAINS, Not(&Uses(Key::Lora)), Not(&Uses(Key::Quantized))])
            .action("train adapters on 4-bit weights", "在 4 位权重上训练适配器")
            .note("needs the bitsandbytes and peft packages", "需安装 bitsandbytes 和 peft"),
        code(on(Key::Quantized), FOUR_BITS)
            .when(&[Either(&[Not(&TRAINS), Uses(Key::Lora)]), Not(&Uses(Key::Quantized))])
            .note("needs the bitsandbytes package", "需安装 bitsandbytes"),
        set(QuantizeCache, "cache_implementation", "quantized")
            .written(GENERATE)
            .when(&[Since(Version(4, 42))])
            .action("keep the KV cache in 4 bits", "用 4 位保存 KV 缓存")
            .note("needs the optimum-quanto package", "需安装 optimum-quanto"),
        NO_CHECKPOINTS,
        ONCE_NO_CHECKPOINTS,
        code(on(Key::Checkpointing), "model.activation_checkpointing_enable()")
            .when(&[SurelySince(Version(5, 23))]),
        code(on(Key::Checkpointing), "model.gradient_checkpointing_enable()")
            .when(&[Not(&SurelySince(Version(5, 23)))]),
        set(on(Key::Sharded), "device_map", "auto").written(LOAD).when(&[Not(&TRAINS)]),
        set(For(CpuOffload), "llm_int8_enable_fp32_cpu_offload", "true")
            .written(Call("BitsAndBytesConfig"))
            .when(&[Shows(&["Some modules are dispatched on the CPU"]), Not(&TRAINS)])
            .note("what stays in RAM takes 32 bits a weight", "留在内存中的权重按 32 位存放"),
        set(For(CpuOffload), "cache_implementation", "offloaded")
            .written(GENERATE)
            .when(&[Has(Clue::InCacheGrowth), Since(Version(4, 44))])
            .action("keep the KV cache in RAM", "把 KV 缓存放到内存"),
        set(on(Key::Offload), "device_map", "auto")
            .written(LOAD)
            .when(&[Not(&TRAINS), Not(&DISPATCHED)]),
        code(For(CpuOffload), HEADROOM)
            .when(&[Not(&TRAINS), DISPATCHED, Not(&Shows(&["max_memory="]))])
            .action("leave a quarter of each device free of weights", "每张卡留出四分之一不放权重"),
        code(on(Key::Lora), LORA).when(&[Not(&Uses(Key::Lora))]),
        refuse(
            For(EfficientAttention),
            "some releases of Transformers refuse SDPA for this model",
            "一些 Transformers 版本不允许此模型使用 SDPA",
        )
        .when(&[NO_SDPA]),
        set(For(EfficientAttention), "attn_implementation", "sdpa")
            .written(LOAD)
            .when(&[Not(&Has(Clue::InFusedAttention)), Since(Version(4, 36))]),
        set(For(EfficientAttention), "attn_implementation", "flash_attention_2")
            .written(LOAD)
            .when(&[Device(Cuda), Since(Version(4, 36))])
            .note("needs flash-attn and 16-bit weights", "需安装 flash-attn 并使用 16 位权重"),
        set(For(LowMemoryLoad), "low_cpu_mem_usage", "true")
            .written(LOAD)
            .when(&[Not(&Since(Version(4, 51)))]),
        set(For(LowMemoryLoad), "device_map", "auto")
            .written(LOAD)
            .when(&[Either(&[Job(Role::Infers), Not(&ManyDevices)])])
            .action("load the weights straight onto the device", "把权重直接加载到设备上"),
        switch(Key::Quantized, "load_in_4bit").also(&["load_in_8bit"]).anywhere(),
        word(Key::Model, "from_pretrained(").anywhere(),
        sign(Key::Quantized, On, "bitsandbytes/nn/modules.py"),
        sign(Key::Quantized, On, "bitsandbytes/autograd/"),
        sign(Key::Quantized, On, "dequantize_4bit"),
        sign(Key::Quantized, On, "dequantize_fp4"),
        sign(Key::Quantized, On, "quantizers/quantizer_bnb"),
        sign(Key::Quantized, On, "to fit the quantized model"),
        sign(Key::Checkpointing, On, "incompatible with gradient checkpointing"),
        sign(Key::Checkpointing, On, "gradient_checkpointing_enable("),
        sign(Key::Checkpointing, On, "activation_checkpointing_enable("),
    ]);

pub(super) const NEW_LOADING: (Trait, When) = (KeepsFileType, SurelySince(Version(5, 0)));
pub(super) const OLD_LOADING: (Trait, When) = (LoadsIn32Bits, Not(&Since(Version(5, 0))));

pub(super) const OLD_WORDS: &[(&str, Version)] = &[
    ("Loading checkpoint shards", Version(4, 57)),
    ("_load_state_dict_into_meta_model", Version(4, 57)),
];
pub(super) const NEW_WORDS: &[(&str, Version)] = &[
    ("is deprecated and will be removed in v6. Use `activation_checkpointing", Version(5, 23)),
    ("Passing `fsdp` as a string is deprecated", Version(5, 10)),
    ("transformers/core_model_loading.py", Version(5, 0)),
    ("Materializing param", Version(5, 0)),
    ("self._run_epoch(", Version(5, 3)),
    ("`torch_dtype` is deprecated! Use `dtype`", Version(4, 56)),
];

const LOAD: Syntax = Call("from_pretrained");
const GENERATE: Syntax = Call("generate");
const PROCESSOR: Syntax = Call("AutoProcessor.from_pretrained");

const GENERATES: When = Either(&[
    Under(&["generation/utils.py", "generation_utils.py"]),
    Shows(&["model.generate(", "max_new_tokens"]),
]);
const TRAINS: When = Either(&[Job(Role::Trains), Has(Clue::UnderTraining)]);
const DISPATCHED: When = Either(&[
    Under(&["accelerate/hooks.py"]),
    Shows(&[r#"device_map="auto""#, "device_map='auto'"]),
]);

const FOUR_BITS: &str =
    "from_pretrained(..., quantization_config=BitsAndBytesConfig(load_in_4bit=True))";
const LORA: &str =
    r#"model = peft.get_peft_model(model, peft.LoraConfig(r=16, target_modules="all-linear"))"#;
/// Quantized weights take no gradients, so the trainer refuses them without adapters.
const QLORA: &str = concat!(
    "from_pretrained(..., quantization_config=BitsAndBytesConfig(load_in_4bit=True))\n",
    "model = peft.prepare_model_for_kbit_training(model)\n",
    r#"model = peft.get_peft_model(model, peft.LoraConfig(r=16, target_modules="all-linear"))"#,
);
const HEADROOM: &str = concat!(
    "room = {k: v * 3 // 4 for k, v in accelerate.utils.get_max_memory().items()}\n",
    r#"from_pretrained(..., device_map="auto", max_memory=room)"#,
);

/// Common models that raise an error when asked to checkpoint.
pub(super) const NO_CHECKPOINTS: Row = refuse(
    on(Key::Checkpointing),
    "Transformers has no checkpointing for this model",
    "Transformers 不支持此模型的梯度检查点",
)
.when(&[Under(&[
    "transformers/models/albert/",
    "transformers/models/convnext/",
    "transformers/models/convnextv2/",
    "transformers/models/cvt/",
    "transformers/models/efficientnet/",
    "transformers/models/flaubert/",
    "transformers/models/fsmt/",
    "transformers/models/funnel/",
    "transformers/models/grounding_dino/",
    "transformers/models/layoutlmv2/",
    "transformers/models/layoutlmv3/",
    "transformers/models/lxmert/",
    "transformers/models/mask2former/",
    "transformers/models/mobilenet_v2/",
    "transformers/models/mpnet/",
    "transformers/models/oneformer/",
    "transformers/models/patchtst/",
    "transformers/models/perceiver/",
    "transformers/models/reformer/",
    "transformers/models/resnet/",
    "transformers/models/rt_detr/",
    "transformers/models/rt_detr_v2/",
    "transformers/models/table_transformer/",
    "transformers/models/upernet/",
    "transformers/models/xlm/",
    "transformers/models/xlnet/",
])]);

/// Those that have it only in some releases of version 5.
pub(super) const ONCE_NO_CHECKPOINTS: Row = refuse(
    on(Key::Checkpointing),
    "Transformers 4 has no checkpointing for this model",
    "Transformers 4 不支持此模型的梯度检查点",
)
.when(&[
    Not(&SurelySince(Version(5, 0))),
    Under(&[
        "transformers/models/conditional_detr/",
        "transformers/models/detr/",
        "transformers/models/maskformer/",
        "transformers/models/mobilebert/",
        "transformers/models/segformer/",
    ]),
]);

/// Common models that raise an error when asked for SDPA, in 4.57 or in 5.27.
pub(super) const NO_SDPA: When = Under(&[
    "transformers/models/big_bird/",
    "transformers/models/bloom/",
    "transformers/models/deberta/",
    "transformers/models/deberta_v2/",
    "transformers/models/gemma2/",
    "transformers/models/gpt_neo/",
    "transformers/models/gpt_oss/",
    "transformers/models/led/",
    "transformers/models/longformer/",
    "transformers/models/longt5/",
    "transformers/models/mpnet/",
    "transformers/models/mpt/",
    "transformers/models/mt5/",
    "transformers/models/swin/",
    "transformers/models/swinv2/",
    "transformers/models/t5/",
    "transformers/models/xlnet/",
]);
