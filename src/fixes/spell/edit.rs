//! An option and its new value, in no syntax yet.

use serde_json::Value;

use crate::facts::{Job, Lever};
use crate::tools::{Change, Layer, Row, Takes, To, Trait, Words};
use crate::vocab::{Fix, Key, Text, tr};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Edit {
    /// With its dashes, if it was typed as a flag.
    pub(super) name: String,
    pub(super) value: Literal,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    /// As a row writes one.
    Known(String),
    Half,
    Double,
    /// Whichever value a fix works out, in an example.
    Any,
    Removed,
}

impl Edit {
    pub(super) fn new(name: &str, value: Literal) -> Self {
        Self { name: name.to_owned(), value }
    }

    /// The same edit as one for each value inside a mapping.
    pub(super) fn leaves(&self) -> Vec<Self> {
        match self.value.data() {
            Some(Value::Object(fields)) if !fields.is_empty() => {
                let inner = |(key, value): (&String, &Value)| {
                    Self::new(&format!("{}.{key}", self.name), Literal::Known(value.to_string()))
                        .leaves()
                };
                fields.iter().flat_map(inner).collect()
            }
            _ => vec![self.clone()],
        }
    }
}

impl From<To> for Literal {
    fn from(to: To) -> Self {
        match to {
            To::Number(number) => Self::Known(number.to_string()),
            To::On => Self::Known("true".to_owned()),
            To::Off => Self::Known("false".to_owned()),
            To::Word(word) => Self::Known(word.to_owned()),
            To::Half => Self::Half,
            To::Double => Self::Double,
            To::Any => Self::Any,
        }
    }
}

impl Literal {
    pub(super) fn data(&self) -> Option<Value> {
        let Self::Known(text) = self else { return None };
        Some(serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()))
    }

    /// The value as it stands in a row, or what holds its place.
    pub(super) fn bare(&self) -> &str {
        match self {
            Self::Known(text) => text,
            Self::Half => "<half>",
            Self::Double => "<double>",
            Self::Any | Self::Removed => "…",
        }
    }

    /// What code cannot say by itself.
    pub(super) fn in_words(&self) -> Option<Text> {
        match self {
            Self::Half => Some(tr!("<half> is half of what it is now", "<half> 是当前值的一半")),
            Self::Double => {
                Some(tr!("<double> is twice what it is now", "<double> 是当前值的两倍"))
            }
            Self::Removed => Some(tr!("take this option out", "去掉这个选项")),
            Self::Known(_) | Self::Any => None,
        }
    }
}

/// Hardly any model has so many layers.
const ALL_LAYERS: f64 = 99.0;

/// The edit of a named option, and of those that it needs.
pub(super) fn of_lever(change: Change, lever: &Lever, job: &Job) -> Vec<Edit> {
    let counts_layers = job.has(Trait::PlacesLayers)
        && lever.row.change == Change::For(Fix::CpuOffload)
        && lever.row.words.takes() == Some(Takes::Half);
    let now = match (lever.number(), job.settings.number(Key::Layers)) {
        // More layers than the model has is how people ask for all of them.
        (Some(now @ 1.0..), Some(layers)) if counts_layers => Some(now.min(layers)),
        (_, Some(layers)) if counts_layers => Some(layers),
        (Some(ALL_LAYERS..), None) if counts_layers => None,
        (now, _) => now,
    };
    let mut own = edit(change, lever.row, now, job.devices);
    // The user's own spelling, unless it is only how the tool prints the option.
    let typed = lever.given.as_ref().map(|given| given.name.as_str()).filter(|name| {
        let is_typed = job.command.as_ref().is_some_and(|command| command.find(name).is_some());
        lever.tool.layer == Layer::Script
            || name.starts_with('-') && (is_typed || !job.has(Trait::PrintsOtherNames))
    });
    own.name = typed.map_or(own.name, str::to_owned);
    [own].into_iter().chain(lever.needs.iter().map(need)).collect()
}

pub(super) fn example(lever: &Lever) -> Vec<Edit> {
    let change = match (lever.row.change, lever.row.words) {
        (Change::Set(key, _), Words::Name(_, Takes::Switch)) => Change::Set(key, To::On),
        (change, _) => change,
    };
    [edit(change, lever.row, lever.number(), 1)]
        .into_iter()
        .chain(lever.row.needs.iter().map(need))
        .collect()
}

fn need(&(name, value): &(&str, &str)) -> Edit {
    Edit::new(name, known(value))
}

fn known(value: &str) -> Literal {
    Literal::Known(value.to_owned())
}

fn edit(change: Change, row: &Row, now: Option<f64>, devices: u64) -> Edit {
    let Words::Name(name, takes) = row.words else { return Edit::new("", Literal::Any) };
    let now = now.filter(|&now| now > 0.0);
    let or_else = |placeholder| row.on.map_or(placeholder, known);
    let value = match (takes, change) {
        (Takes::Value(value), _) => known(value),
        (Takes::Nothing, _) => Literal::Removed,
        (Takes::Half, _) => {
            now.map_or_else(|| or_else(Literal::Half), |now| To::Number(half(now)).into())
        }
        (Takes::Double, _) => {
            let shards =
                matches!(row.change, Change::For(Fix::ShardModel) | Change::Set(Key::Sharded, _));
            let least = if shards { devices as f64 } else { 0.0 };
            now.map_or_else(
                || or_else(Literal::Double),
                |now| To::Number((now * 2.0).max(least)).into(),
            )
        }
        (_, Change::Set(_, To::On)) => known(row.on.unwrap_or("true")),
        (_, Change::Set(_, To::Off)) => known(row.off.unwrap_or("false")),
        (_, Change::Set(_, To::Half)) => or_else(Literal::Half),
        (_, Change::Set(_, to)) => to.into(),
        _ => Literal::Any,
    };
    match (value, row.unit) {
        (Literal::Known(number), Some(unit)) => {
            Edit::new(name, known(&format!("\"{number}{unit}\"")))
        }
        (value, _) => Edit::new(name, value),
    }
}

/// A count stays whole.
fn half(now: f64) -> f64 {
    if now > 1.0 && now.fract() == 0.0 { (now / 2.0).floor() } else { now / 2.0 }
}

pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.trim_start_matches('-').replace('-', "_");
    plain(one) == plain(other)
}
