//! Reads a setting that a caller supplies.

use std::str::FromStr;

use crate::memory::Card;
use crate::tools;
use crate::vocab::{
    Key, Moment, Role, Setting, SettingError, Value, element_size, parameters_in_name, switch,
};

/// Reads a value, and says what it expects.
type Reader = (fn(&str) -> Option<Value>, &'static str);

const COUNT: Reader = (
    |text| text.parse::<u32>().ok().filter(|&n| n > 0).map(|n| Value::Number(n.into())),
    "a whole number above 0",
);
const ANY_COUNT: Reader =
    (|text| text.parse::<u32>().ok().map(|n| Value::Number(n.into())), "a whole number");
const SWITCH: Reader = (|text| switch(text).map(Value::Switch), "on or off");
const WORD: Reader = (|text| (!text.is_empty()).then(|| Value::Word(text.to_owned())), "a name");
const DTYPE: Reader = (
    |text| element_size(text).map(|_| Value::Word(text.to_owned())),
    "a type such as fp32 or bf16",
);
const FRACTION: Reader = (
    |text| text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).map(Value::Number),
    "a fraction from 0 to 1",
);
const PARAMETERS: Reader = (
    |text| {
        text.parse().ok().or_else(|| parameters_in_name(text)).map(|n: u64| Value::Number(n as f64))
    },
    "a count such as 7b",
);

const CARD: Reader = (
    |text| text.parse::<Card>().ok().map(|_| Value::Word(text.to_owned())),
    "a card such as rtx4090 or a100-40gb, or its size in GiB",
);
const TOOL: Reader = (
    |text| tools::named(text).map(|tool| Value::Word(tool.name.to_owned())),
    "a tool that `whyoom explain` lists, such as vllm",
);
const TASK: Reader = (
    |text| Role::of_task(text).map(|_| Value::Word(text.to_owned())),
    "training, inference, serving or data",
);
const MOMENT: Reader = (
    |text| Moment::from_id(text).map(|_| Value::Word(text.to_owned())),
    "load, first-step, later, evaluation, save or rerun",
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
    (Key::Card, CARD),
    (Key::Tool, TOOL),
    (Key::Task, TASK),
    (Key::Moment, MOMENT),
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
