use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::CTranslate2, Layer::Framework, &[Keywords])
    .checked(&[Pip("ctranslate2", "4.9.5"), Pip("faster-whisper", "1.2.1")])
    .package("ctranslate2")
    .role(Role::Infers)
    .traits(&[QuantizesOnLoad])
    .options(&[
        word(Key::Dtype, "compute_type").written(Python).anywhere(),
        number(Key::Batch, "max_batch_size").when(&[Not(&Shows(&["whisper"]))]),
        set(on(Key::Quantized), "compute_type", "int8")
            .when(&[Not(&Shows(&["int8_float", "int8_bfloat"]))]),
        set(any(Key::Dtype), "compute_type", "float16").when(&[Shows(&["float32"])]),
    ]);
