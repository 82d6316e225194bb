//! Amounts of memory: their units, how exactly they were printed, and how to print them.

use std::fmt;

pub(crate) const KIB: u64 = 1 << 10;
pub(crate) const MIB: u64 = 1 << 20;
pub(crate) const GIB: u64 = 1 << 30;

const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/// A figure read from a log. `24.00 MiB` stands for a range of byte counts, not for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) bytes: u64,
    /// The true figure is within this many bytes of `bytes`.
    pub(crate) error: u64,
}

impl Size {
    pub(crate) const fn exact(bytes: u64) -> Self {
        Self { bytes, error: 0 }
    }
}

/// Prints a byte count in binary units, as the frameworks do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bytes(pub(crate) u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog2() / 10;
        let value = format!("{:.2}", self.0 as f64 / (1u64 << (10 * power)) as f64);
        write!(f, "{} {}", value.trim_end_matches(".00"), UNITS[power as usize])
    }
}

impl Bytes {
    /// An estimate, with no more figures than it is good for.
    pub(crate) fn about(bytes: f64) -> String {
        let bytes = bytes as u64;
        let power = bytes.max(1).ilog2() / 10;
        let value = bytes as f64 / (1u64 << (10 * power)) as f64;
        let decimals = if value >= 100.0 || power == 0 { 0 } else { 1 };
        format!("{value:.decimals$} {}", UNITS[power as usize])
    }
}

/// `part` as a fraction of `whole`, and 0 of nothing.
pub(crate) fn share(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// `part` of `whole` in whole percent.
pub(crate) fn percent(part: u64, whole: u64) -> u64 {
    (100.0 * share(part, whole)).round() as u64
}

/// The product of `factors`, unless it overflows.
pub(crate) fn product(factors: impl IntoIterator<Item = u64>) -> Option<u64> {
    factors.into_iter().try_fold(1u64, u64::checked_mul)
}

/// The bytes in one element of a type, named as NumPy, TensorFlow, XLA or PyTorch name it.
pub(crate) fn element_size(dtype: &str) -> Option<u64> {
    let name = dtype.to_ascii_lowercase();
    Some(match name.trim_start_matches("torch.").trim_start_matches("dt_") {
        "bool" | "int8" | "uint8" | "fp8" => 1,
        "half" | "float16" | "bfloat16" | "fp16" | "bf16" | "f16" | "int16" | "uint16" => 2,
        "float" | "float32" | "fp32" | "f32" | "int32" | "uint32" => 4,
        "double" | "float64" | "f64" | "int64" | "uint64" | "complex64" | "object" => 8,
        "complex128" => 16,
        _ => return None,
    })
}

/// The count in `llama-2-7b`, `Qwen2.5-0.5B-Instruct` or a bare `13B`. A mixture of experts is named
/// for a part of itself, as in `8x7b` and `17B-16E`, and gives none.
pub(crate) fn parameters_in_name(name: &str) -> Option<u64> {
    let figure = |word: &str, unit: char| {
        let digits = word.strip_suffix([unit, unit.to_ascii_uppercase()])?;
        digits
            .parse::<f64>()
            .ok()
            .filter(|_| digits.chars().all(|c| c.is_ascii_digit() || c == '.'))
    };
    name.rsplit(['/', '\\']).find_map(|part| {
        let mut words = part.split(['-', '_', ':']);
        let billions = words
            .find_map(|word| figure(word, 'b').filter(|count| (0.1..=700.0).contains(count)))?;
        let has_experts = words.next().is_some_and(|next| figure(next, 'e').is_some());
        // After a size in millions, billions count the tokens that it was trained on.
        let first_size = part
            .split(['-', '_', ':'])
            .find(|word| figure(word, 'b').or(figure(word, 'm')).is_some());
        let counts_tokens = first_size.is_some_and(|word| figure(word, 'm').is_some());
        Some((!has_experts && !counts_tokens).then_some((billions * 1e9) as u64))
    })?
}

/// Whether a name has a size in it, be that only an expert's.
pub(crate) fn has_size_in_name(name: &str) -> bool {
    name.split(['-', '_', '/', ':', 'x']).any(|word| parameters_in_name(word).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_the_largest_unit_that_fits() {
        assert_eq!(Bytes(0).to_string(), "0 B");
        assert_eq!(Bytes(1000).to_string(), "1000 B");
        assert_eq!(Bytes(96 * MIB).to_string(), "96 MiB");
        assert_eq!(Bytes(GIB * 3 / 2).to_string(), "1.50 GiB");
        assert_eq!(Bytes(u64::MAX).to_string(), "16 EiB");
    }

    #[test]
    fn a_name_implies_a_count() {
        assert_eq!(parameters_in_name("/runs/7b/Qwen3-30B-A3B"), Some(30_000_000_000));
        for name in [
            "load_in_4bit",
            "pythia-410m-300B",
            "Mixtral-8x22B-v0.1",
            "Llama-4-Scout-17B-16E-Instruct",
        ] {
            assert_eq!(parameters_in_name(name), None);
        }
    }
}
