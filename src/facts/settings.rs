//! The settings of the run that failed.

use std::collections::{BTreeMap, HashMap};

use super::Source;
use super::draft::Draft;
use crate::parse::{Stated, size_in_words};
use crate::read::Span;
use crate::tools::Tool;
use crate::vocab::{self, Cite, Key, MIB, Value, element_size};

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) value: Value,
    /// As the user typed it. Empty if they never did.
    pub(crate) name: String,
    /// `None` for a setting that the caller supplied.
    pub(crate) cite: Option<Cite>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(BTreeMap<Key, Setting>);

impl Settings {
    /// The caller's settings, then those of the failure's own run, then what other files agree on.
    pub(super) fn resolve(
        &Draft { own, ref run, at, .. }: &Draft,
        sources: &[Source],
        tools: &[&Tool],
        supplied: &[vocab::Setting],
    ) -> Self {
        let mut settings = nearest(&sources[own], run, at, tools);
        let others = sources.iter().enumerate().filter(|&(nth, _)| nth != own);
        let mut agreed: BTreeMap<Key, Option<Setting>> = BTreeMap::new();
        for (key, setting) in
            others.flat_map(|(_, other)| nearest(other, &other.doc.whole(), usize::MAX, tools))
        {
            let known = agreed.entry(key).or_insert_with(|| Some(setting.clone()));
            known.take_if(|known| known.value != setting.value);
        }
        for (key, setting) in agreed.into_iter().filter_map(|(key, setting)| Some((key, setting?)))
        {
            settings.entry(key).or_insert(setting);
        }
        for vocab::Setting { key, value } in supplied {
            if *key == Key::MixedPrecision {
                settings.retain(|key, _| !matches!(key, Key::Fp16 | Key::Bf16));
            }
            let name = settings.remove(key).map(|setting| setting.name).unwrap_or_default();
            settings.insert(*key, Setting { value: value.clone(), name, cite: None });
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

    /// What the job asked its scheduler for, in bytes.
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
        self.is_on(Key::Quantized) || self.is_four_bit() || self.is_named(&["int8"])
    }

    pub(crate) fn is_four_bit(&self) -> bool {
        self.is_named(&["awq", "gptq", "4bit", "int4"])
    }

    /// Whether the model's name or type has one of the marks.
    fn is_named(&self, marks: &[&str]) -> bool {
        let name = [Key::Model, Key::Dtype]
            .map(|key| self.word(key).unwrap_or_default().to_ascii_lowercase())
            .concat();
        marks.iter().any(|mark| name.contains(mark))
    }
}

/// For each key the statement of highest authority: the last before `at`, or else the first after.
fn nearest(
    Source { doc, seen }: &Source,
    run: &Span,
    at: usize,
    tools: &[&Tool],
) -> BTreeMap<Key, Setting> {
    let is_own = |stated: &&Stated| stated.only_for.is_some_and(|tool| tools.contains(&tool));
    let own: HashMap<usize, Key> =
        seen.settings.iter().filter(is_own).map(|own| (own.at, own.key)).collect();
    // What one of the job's tools means by a name outranks what others do.
    let holds = |stated: &&Stated| {
        is_own(stated)
            || stated.only_for.is_none() && own.get(&stated.at).is_none_or(|&key| key == stated.key)
    };
    let statements: Vec<&Stated> =
        seen.settings.iter().filter(|stated| run.contains(&stated.at)).filter(holds).collect();
    let in_run = || statements.iter().copied();
    // Several switches can share a key, as `load_in_4bit` and `load_in_8bit` do, and one is enough.
    let is_outvoted = |stated: &Stated| {
        stated.value == Value::Switch(false)
            && in_run().any(|other| {
                other.key == stated.key
                    && other.value == Value::Switch(true)
                    && other.name.trim_start_matches('-') != stated.name
            })
    };
    let rank = |stated: &Stated| {
        (stated.authority, stated.at <= at, std::cmp::Reverse(stated.at.abs_diff(at)))
    };
    let mut best: BTreeMap<Key, &Stated> = BTreeMap::new();
    for stated in in_run().filter(|stated| !is_outvoted(stated)) {
        let known = best.entry(stated.key).or_insert(stated);
        if rank(stated) > rank(known) {
            *known = stated;
        }
    }
    let setting = |stated: &Stated| {
        let alike = in_run().filter(|other| other.key == stated.key && other.value == stated.value);
        let typed = alike.max_by_key(|other| {
            (other.name.starts_with('-'), !other.name.is_empty(), other.authority)
        });
        Setting {
            value: stated.value.clone(),
            name: typed.unwrap_or(stated).name.clone(),
            cite: Some(doc.cite(stated.at)),
        }
    };
    best.into_iter().map(|(key, stated)| (key, setting(stated))).collect()
}
