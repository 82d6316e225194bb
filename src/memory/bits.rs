//! How many bits a quantized weight takes, its scales included.

use crate::facts::Job;
use crate::tools::Trait;
use crate::vocab::{Key, Role};

/// Four bits, and a 32-bit scale for every 64 weights.
pub(crate) const FOUR: f64 = 4.5;
/// As AWQ and GPTQ have them, with a scale and a zero for every 128.
pub(super) const GROUPED_FOUR: f64 = 4.16;
pub(crate) const EIGHT: f64 = 8.0;

/// Over a whole file, from llama.cpp's table for Llama 3.1 8B. A longer name comes before its start.
#[rustfmt::skip]
const GGUF: &[(&str, f64)] = &[
    ("iq1_s", 2.0), ("iq1_m", 2.15), ("iq2_xxs", 2.38), ("iq2_xs", 2.59), ("iq2_s", 2.74), ("iq2_m", 2.93),
    ("iq3_xxs", 3.25), ("iq3_xs", 3.5), ("iq3_s", 3.66), ("iq3_m", 3.76), ("iq4_xs", 4.46), ("iq4_nl", 4.68),
    ("q2_k_s", 2.97), ("q2_k", 3.16), ("q3_k_s", 3.64), ("q3_k_l", 4.3), ("q3_k", 4.0), ("q4_k_s", 4.67),
    ("q4_k", USUAL_GGUF), ("q4_0", 4.64), ("q4_1", 5.11), ("q5_k_s", 5.57), ("q5_k", 5.7), ("q5_0", 5.57),
    ("q5_1", 6.04), ("q6_k", 6.56), ("q8_", 8.5), ("mxfp4", 4.63), ("f16", 16.0), ("fp16", 16.0), ("f32", 32.0),
];

/// Q4_K_M, which most files are.
const USUAL_GGUF: f64 = 4.89;

/// `None` for weights that are not quantized.
pub(super) fn of(job: &Job) -> Option<f64> {
    if job.has(Trait::PlacesLayers) {
        return Some(of_file(job).unwrap_or(USUAL_GGUF));
    }
    let is_quantized = job.settings.is_quantized() || job.uses(Key::Quantized);
    is_quantized.then_some(match job.settings.count(Key::Bits) {
        Some(8) => EIGHT,
        None if job.is_eight_bit => EIGHT,
        _ if job.role == Role::Serves => GROUPED_FOUR,
        _ => FOUR,
    })
}

/// By the name of a GGUF file.
pub(super) fn of_file(job: &Job) -> Option<f64> {
    let name = job.settings.word(Key::Model)?.to_ascii_lowercase();
    GGUF.iter().find(|(mark, _)| name.contains(mark)).map(|&(_, bits)| bits)
}
