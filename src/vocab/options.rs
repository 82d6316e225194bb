//! What a caller can add to the logs.

use std::fmt;
use std::str::FromStr;

use super::{Key, Measurements, Value};

/// Evidence from outside the logs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Settings that replace, or add to, those in the logs.
    pub settings: Vec<Setting>,
    /// What was measured while the job ran.
    pub measurements: Option<Measurements>,
    /// The program and the arguments that started the job, for a fix to correct.
    pub command: Vec<String>,
}

/// A setting of the job, parsed from text such as `batch_size=8`.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub(crate) key: Key,
    pub(crate) value: Value,
}

/// Why text is no [`Setting`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingError(String);

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SettingError {}

/// Reads a value, and says what it expects.
type Reader = (fn(&str) -> Option<Value>, &'static str);

const COUNT: Reader = (
    |text| text.parse::<u32>().ok().filter(|&n| n > 0).map(|n| Value::Number(n.into())),
    "a whole number above 0",
);
const ANY_COUNT: Reader =
    (|text| text.parse::<u32>().ok().map(|n| Value::Number(n.into())), "a whole number");
const SWITCH: Reader = (|text| super::switch(text).map(Value::Switch), "on or off");
const WORD: Reader = (|text| (!text.is_empty()).then(|| Value::Word(text.to_owned())), "a name");
const DTYPE: Reader = (
    |text| super::element_size(text).map(|_| Value::Word(text.to_owned())),
    "a type such as fp32 or bf16",
);
const FRACTION: Reader = (
    |text| text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).map(Value::Number),
    "a fraction from 0 to 1",
);
const PARAMETERS: Reader = (
    |text| {
        text.parse()
            .ok()
            .or_else(|| super::parameters_in_name(text))
            .map(|n: u64| Value::Number(n as f64))
    },
    "a count such as 7b",
);

const KEYS: &[(Key, Reader)] = &[
    (Key::Batch, COUNT),
    (Key::EvalBatch, COUNT),
    (Key::Accumulation, COUNT),
    (Key::SeqLen, COUNT),
    (Key::Prompt, COUNT),
    (Key::Model, WORD),
    (Key::Params, PARAMETERS),
    (Key::Dtype, DTYPE),
    (Key::MixedPrecision, SWITCH),
    (Key::Checkpointing, SWITCH),
    (Key::Quantized, SWITCH),
    (Key::Lora, SWITCH),
    (Key::Offload, SWITCH),
    (Key::Devices, COUNT),
    (Key::Workers, ANY_COUNT),
    (Key::Context, COUNT),
    (Key::Fraction, FRACTION),
    (Key::Resolution, COUNT),
    (Key::Optimizer, WORD),
    (Key::Attention, WORD),
    (Key::Rank, COUNT),
    (Key::ZeroStage, ANY_COUNT),
    (Key::Sharded, SWITCH),
    (Key::CacheDtype, WORD),
    (Key::GpuLayers, ANY_COUNT),
];

impl FromStr for Setting {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let Some(&(key, (read, expected))) =
            KEYS.iter().find(|(key, _)| key.id() == name.replace('-', "_"))
        else {
            let known: Vec<&str> = KEYS.iter().map(|(key, _)| key.id()).collect();
            return Err(SettingError(format!(
                "unknown key; the known ones are {}",
                known.join(", ")
            )));
        };
        let value = read(value).ok_or_else(|| {
            SettingError(format!("write {name}=VALUE, where the value is {expected}"))
        })?;
        Ok(Self { key, value })
    }
}
