use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new(NAME, NAME, Layer::Application, &[Window, Flags])
    .checked(&[Git("oobabooga/text-generation-webui", "1dcde41")])
    .goes_in("Model")
    .paths(&["text-generation-webui", "modules/text_generation.py", "modules/ui_model_menu.py"])
    .prints(&["text-generation-webui", "Starting TextGen"])
    .called(&["oobabooga"])
    .traits(&[TurnsOffGradients, KeepsNoLosses, ReadsText])
    .options(&[
        number(Key::Batch, "Micro Batch Size")
            .default("4")
            .written(Window)
            .goes_in("Training")
            .when(&[TRAINS]),
        number(Key::SeqLen, "Cutoff Length")
            .default("512")
            .written(Window)
            .goes_in("Training")
            .when(&[TRAINS]),
        number(Key::Context, "ctx-size").on("4096").also(&["n_ctx"]).when(&[HAS_CACHE]),
        lower(For(CpuOffload), "gpu-layers").on("16").also(&["n_gpu_layers"]).when(&[GGUF]),
        set(QuantizeCache, "cache-type", "q8_0")
            .default("fp16")
            .when(&[GGUF, Not(&super::llama_cpp::CACHE_IS_QUANTIZED)]),
        set(QuantizeCache, "cache-type", "q8").default("fp16").when(&[EXLLAMA, Not(&GGUF)]),
        switch(Key::Quantized, "load-in-4bit").default("false").when(&[Not(&HAS_CACHE)]),
    ]);

const NAME: &str = "text-generation-webui";
const GGUF: When = Either(&[With(&super::llama_cpp::TOOL), Shows(&[".gguf"])]);
const EXLLAMA: When = Under(&["exllama"]);
/// The loaders that allocate their cache with the model.
const HAS_CACHE: When = Either(&[GGUF, EXLLAMA]);
const TRAINS: When = Under(&["modules/training.py"]);
