//! CTranslate2, and faster-whisper through it.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::CTranslate2, Layer::Framework, Keywords)
    .role(Role::Infers)
    .traits(&[QuantizesOnLoad])
    .options(&[
        code(Key::Batch, "batch_size={}, beam_size=1"),
        turn_on(Key::Quantized, r#"compute_type="int8""#),
        word(Key::Dtype, "compute_type").written(Python).anywhere(),
    ]);
