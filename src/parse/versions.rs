//! The versions of software that a log states.

use crate::read::Doc;

/// What to call each, and what it is called in logs.
const SOFTWARE: &[(&str, &str)] = &[
    ("Python", "python"),
    ("PyTorch", "torch"),
    ("TensorFlow", "tensorflow"),
    ("JAX", "jax"),
    ("PaddlePaddle", "paddlepaddle-gpu"),
    ("Transformers", "transformers"),
    ("DeepSpeed", "deepspeed"),
    ("Accelerate", "accelerate"),
    ("Diffusers", "diffusers"),
    ("vLLM", "vllm"),
    ("CUDA", "cuda"),
    ("cuDNN", "cudnn"),
    ("NCCL", "nccl"),
    ("driver", "driver"),
];

/// Enough mentions of a name to find its version among paths.
const MAX_MENTIONS: usize = 400;

pub(crate) fn versions(doc: &Doc) -> Vec<(&'static str, String)> {
    let version_of = |word| {
        doc.find(word)
            .take(MAX_MENTIONS)
            .find_map(|span| version(doc.slice(span.end..span.end + 48)))
    };
    SOFTWARE.iter().filter_map(|&(name, word)| Some((name, version_of(word)?))).collect()
}

fn version(after_name: &str) -> Option<String> {
    let joint = [' ', ':', '=', '-', '_', '"', '\''];
    let rest = after_name.trim_start_matches(joint);
    let rest = ["version", "Version", "v"]
        .iter()
        .find_map(|word| rest.strip_prefix(word))
        .unwrap_or(rest)
        .trim_start_matches(joint);
    let end = rest
        .find(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '+'))
        .unwrap_or(rest.len());
    let version = rest[..end].trim_end_matches('.');
    let mut parts = version.split('.');
    let is_number = |part: Option<&str>| part.is_some_and(|part| part.parse::<u16>().is_ok());
    let is_size = rest[end..].trim_start().starts_with(['G', 'M']) && rest[end..].contains('B');
    (is_number(parts.next()) && is_number(parts.next()) && !is_size).then(|| version.to_owned())
}
