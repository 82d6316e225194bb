//! The settings of the run that failed.

use std::collections::BTreeMap;

use super::Source;
use super::choice::choose;
use super::draft::Draft;
use crate::parse::size_in_words;
use crate::tools::{Syntax, Tool};
use crate::vocab::{self, Cite, Key, MIB, Value, element_size};

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) value: Value,
    /// As the user typed it. Empty if they never did.
    pub(crate) name: String,
    pub(crate) syntax: Option<Syntax>,
    /// `None` for a setting that the caller supplied.
    pub(crate) cite: Option<Cite>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(BTreeMap<Key, Setting>);

impl Settings {
    /// The caller's settings, then what the probe found, then the logs', then those of an earlier
    /// report that quotes the failure, then what the probe suggests.
    pub(super) fn resolve(
        draft: &Draft,
        sources: &[Source],
        tools: &[&Tool],
        supplied: &[vocab::Setting],
    ) -> Self {
        let mut settings = choose(draft, sources, tools);
        for vocab::Setting { key, value } in draft.recalled(sources) {
            let cite = draft.failure.cite.clone();
            settings.entry(*key).or_insert(Setting {
                value: value.clone(),
                name: String::new(),
                syntax: None,
                cite,
            });
        }
        if let Some(probe) = &draft.probe {
            for (key, value, cite) in probe.certain_settings(draft.failure.phase) {
                if settings.get(&key).is_none_or(|stated| stated.value != value) {
                    set(&mut settings, key, value, Some(cite.clone()));
                }
            }
            for (key, value, cite) in probe.likely_settings(draft.failure.phase) {
                if !settings.contains_key(&key) {
                    set(&mut settings, key, value, Some(cite.clone()));
                }
            }
        }
        for vocab::Setting { key, value } in supplied {
            if *key == Key::MixedPrecision {
                settings.retain(|key, _| !matches!(key, Key::Fp16 | Key::Bf16));
            }
            set(&mut settings, *key, value.clone(), None);
        }
        Self(settings)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key, &Setting)> {
        self.0.iter().map(|(&key, setting)| (key, setting))
    }

    pub(crate) fn get(&self, key: Key) -> Option<&Setting> {
        self.0.get(&key)
    }

    pub(crate) fn cite(&self, key: Key) -> Option<&Cite> {
        self.get(key)?.cite.as_ref()
    }

    /// The name under which the user set it, if they did.
    pub(crate) fn typed_name(&self, key: Key) -> Option<&str> {
        Some(self.get(key)?.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The bytes that the job asked its scheduler for, be it in all or for each CPU or GPU.
    pub(crate) fn job_memory(&self) -> Option<u64> {
        size_in_words(self.word(Key::JobMemory)?, MIB)
    }

    pub(crate) fn number(&self, key: Key) -> Option<f64> {
        if let Value::Number(number) = self.get(key)?.value { Some(number) } else { None }
    }

    pub(crate) fn count(&self, key: Key) -> Option<u64> {
        self.number(key).filter(|number| number.fract() == 0.0).map(|number| number as u64)
    }

    pub(crate) fn word(&self, key: Key) -> Option<&str> {
        if let Value::Word(word) = &self.get(key)?.value { Some(word) } else { None }
    }

    pub(crate) fn switch(&self, key: Key) -> Option<bool> {
        if let Value::Switch(is_on) = self.get(key)?.value { Some(is_on) } else { None }
    }

    pub(crate) fn is_on(&self, key: Key) -> bool {
        self.switch(key) == Some(true)
    }

    /// Bytes for each element of an activation, if the settings tell.
    pub(crate) fn element_size(&self) -> Option<u64> {
        let switches = [Key::Fp16, Key::Bf16, Key::MixedPrecision].map(|key| self.switch(key));
        if switches.contains(&Some(true)) {
            return Some(2);
        }
        self.weight_size().or(switches.contains(&Some(false)).then_some(4))
    }

    /// Bytes for each weight, if a type is named.
    pub(crate) fn weight_size(&self) -> Option<u64> {
        self.word(Key::Dtype).and_then(element_size).filter(|size| matches!(size, 2 | 4))
    }

    pub(crate) fn is_quantized(&self) -> bool {
        self.is_on(Key::Quantized) || self.is_four_bit() || self.is_named_eight_bit()
    }

    pub(super) fn is_named_eight_bit(&self) -> bool {
        self.is_named(&["int8", "fp8", "8bit", "w8a8", "w8a16"])
    }

    pub(crate) fn is_four_bit(&self) -> bool {
        self.is_named(&["awq", "gptq", "4bit", "int4", "w4a16", "nvfp4"])
    }

    /// Whether the model's name or type has one of the marks.
    fn is_named(&self, marks: &[&str]) -> bool {
        let name = [Key::Model, Key::Dtype]
            .map(|key| self.word(key).unwrap_or_default().to_ascii_lowercase())
            .concat();
        marks.iter().any(|mark| name.contains(mark))
    }
}

/// Keeps the name that the user typed.
fn set(settings: &mut BTreeMap<Key, Setting>, key: Key, value: Value, cite: Option<Cite>) {
    let (name, syntax) =
        settings.remove(&key).map(|typed| (typed.name, typed.syntax)).unwrap_or_default();
    settings.insert(key, Setting { value, name, syntax, cite });
}
