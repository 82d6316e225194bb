//! Reads a setting that a caller supplies.

use std::str::FromStr;

use crate::memory::Card;
use crate::tools;
use crate::vocab::{
    Key, Moment, Phrase, Role, Setting, SettingError, Value, element_size, parameters_in_name,
    switch, tr,
};

/// Reads a value, and says what it expects.
type Reader = (fn(&str) -> Option<Value>, Phrase);

const COUNT: Reader = (
    |text| text.parse::<u32>().ok().filter(|&n| n > 0).map(|n| Value::Number(n.into())),
    Phrase::new("a whole number above 0", "大于 0 的整数"),
);
const ANY_COUNT: Reader = (
    |text| text.parse::<u32>().ok().map(|n| Value::Number(n.into())),
    Phrase::new("a whole number", "整数"),
);
const SWITCH: Reader =
    (|text| switch(text).map(Value::Switch), Phrase::new("on or off", "on 或 off"));
const WORD: Reader = (
    |text| (!text.is_empty()).then(|| Value::Word(text.to_owned())),
    Phrase::new("a name", "名称"),
);
const DTYPE: Reader = (
    |text| element_size(text).map(|_| Value::Word(text.to_owned())),
    Phrase::new("a type such as fp32 or bf16", "类型，如 fp32 或 bf16"),
);
const FRACTION: Reader = (
    |text| text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).map(Value::Number),
    Phrase::new("a fraction from 0 to 1", "0 到 1 之间的小数"),
);
const PARAMETERS: Reader = (
    |text| {
        text.parse().ok().or_else(|| parameters_in_name(text)).map(|n: u64| Value::Number(n as f64))
    },
    Phrase::new("a count such as 7b", "参数量，如 7b"),
);

const CARD: Reader = (
    |text| text.parse::<Card>().ok().map(|_| Value::Word(text.to_owned())),
    Phrase::new(
        "a card such as rtx4090 or a100-40gb, or its size in GiB",
        "显卡型号（如 rtx4090、a100-40gb）或显存的 GiB 数",
    ),
);
const TOOL: Reader = (
    |text| tools::named(text).map(|tool| Value::Word(tool.name.to_owned())),
    Phrase::new(
        "a tool that `whyoom explain` lists, such as vllm",
        "`whyoom explain` 列出的工具，如 vllm",
    ),
);
const TASK: Reader = (
    |text| Role::of_task(text).map(|_| Value::Word(text.to_owned())),
    Phrase::new("training, inference, serving or data", "training、inference、serving 或 data"),
);
const MOMENT: Reader = (
    |text| Moment::from_id(text).map(|_| Value::Word(text.to_owned())),
    Phrase::new(
        "load, first-step, later, evaluation, save or rerun",
        "load、first-step、later、evaluation、save 或 rerun",
    ),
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
            let known = KEYS.iter().map(|(key, _)| key.id()).collect::<Vec<_>>().join(", ");
            let expected = tr!("KEY=VALUE, with one of {known}", "KEY=VALUE，KEY 可以是 {known}");
            return Err(SettingError { key: None, expected });
        };
        let refusal = || {
            let nearest = (key == Key::Card).then(|| Card::nearest(value).join(", "));
            let expected = match nearest.filter(|names| !names.is_empty()) {
                Some(names) => tr!(
                    "{expected} (the nearest are {names})",
                    "{expected}（最接近的是 {names}）",
                    expected
                ),
                None => expected.into(),
            };
            SettingError { key: Some(key), expected }
        };
        let value = read(value).ok_or_else(refusal)?;
        Ok(Self { key, value })
    }
}
