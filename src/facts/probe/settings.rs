//! The settings that follow from the probe's reading.

use super::{Probe, trains_another};
use crate::parse::Record;
use crate::vocab::{Cite, Key, Phase, Value, element_size, switch};

/// With no more than this share of its parameters trained, a model is as light as with adapters.
const FEW_TRAINED: f64 = 0.5;
/// An image has no more channels.
const MAX_CHANNELS: u64 = 4;

type Found<'a> = (Key, Value, &'a Cite);

impl Probe {
    /// What the process had, whatever it was told.
    pub(in crate::facts) fn certain_settings(&self, phase: Option<Phase>) -> Vec<Found<'_>> {
        let config = self.reading.first("config").filter(|_| !trains_another(&self.reading));
        let named = config.into_iter().chain(self.reading.first("trainer"));
        let mut found: Vec<Found<'_>> = named.flat_map(by_name).collect();
        // The count of a model that nothing trains would be taken for that of the one that is.
        let model = self.reading.first("model").filter(|_| !trains_another(&self.reading));
        found.extend(model.into_iter().flat_map(parameters));
        found.extend(self.weights(phase));
        found
    }

    /// What only stands in for a setting that nothing states: one batch may be shorter than the rest.
    pub(in crate::facts) fn likely_settings(&self, phase: Option<Phase>) -> Vec<Found<'_>> {
        let batch = if phase == Some(Phase::Eval) { Key::EvalBatch } else { Key::Batch };
        let mut found =
            self.reading.first("input").map(|own| input(own, batch)).unwrap_or_default();
        // A prompt is only the start of what is generated.
        found.retain(|&(key, ..)| key != Key::SeqLen || phase != Some(Phase::Generate));
        found.extend(self.reading.first("optimizer").and_then(optimizer));
        let width = |record: &Record| element_size(record.word("dtype")?);
        let is_wide = self.commonest_weights().and_then(width) == Some(4);
        let narrow = self.reading.first("pass").filter(|&pass| is_wide && width(pass) == Some(2));
        found.extend(narrow.map(|pass| (Key::MixedPrecision, Value::Switch(true), &pass.cite)));
        found
    }

    fn commonest_weights(&self) -> Option<&Record> {
        let floats = self.reading.all("weights").filter(|group| bits_of(group).is_none());
        floats.max_by_key(|group| group.count("params"))
    }

    fn weights(&self, phase: Option<Phase>) -> Vec<Found<'_>> {
        let groups = || self.reading.all("weights");
        let mut found = Vec::new();
        if let Some(group) = self.commonest_weights()
            && let Some(dtype) = group.word("dtype")
        {
            found.push((Key::Dtype, Value::Word(dtype.to_owned()), &group.cite));
        }
        if let Some((group, bits)) = groups().find_map(|group| Some((group, bits_of(group)?))) {
            found.push((Key::Quantized, Value::Switch(true), &group.cite));
            found.push((Key::Bits, Value::Number(bits), &group.cite));
        }
        let is_off_device =
            |group: &&Record| group.is("device", "cpu") || group.is("device", "meta");
        let is_placed = phase != Some(Phase::Load) && !groups().all(|group| is_off_device(&group));
        let offloaded = groups().find(is_off_device).filter(|_| is_placed);
        found.extend(offloaded.map(|group| (Key::Offload, Value::Switch(true), &group.cite)));
        found
    }
}

/// Of a weight that is quantized. bitsandbytes packs two to an unsigned byte.
fn bits_of(group: &Record) -> Option<f64> {
    match group.word("dtype")? {
        "uint8" => Some(4.0),
        dtype if dtype == "int8" || dtype.starts_with("float8") => Some(8.0),
        _ => None,
    }
}

/// The fields that have the name of a setting.
fn by_name(record: &Record) -> impl Iterator<Item = Found<'_>> {
    record.fields().filter_map(|(name, text)| {
        let value = match (text.parse::<u32>(), switch(text)) {
            (Ok(count), _) => Value::Number(count.into()),
            (_, Some(is_on)) if ["yes", "no"].contains(&text) => Value::Switch(is_on),
            _ => Value::Word(text.to_owned()),
        };
        Some((Key::from_id(name)?, value, &record.cite))
    })
}

fn parameters(model: &Record) -> Vec<Found<'_>> {
    let Some((all, trained)) = model.count("params").zip(model.count("trainable")) else {
        return Vec::new();
    };
    let mut found = vec![(Key::Params, Value::Number(all as f64), &model.cite)];
    let are_few = trained as f64 <= FEW_TRAINED * all as f64;
    found.extend((trained > 0).then_some((Key::Lora, Value::Switch(are_few), &model.cite)));
    found
}

fn input(record: &Record, batch: Key) -> Vec<Found<'_>> {
    let is_whole = record.word("dtype").is_some_and(|dtype| dtype.starts_with("int"));
    let is_named = ["inputs_embeds", "input_features"].iter().any(|name| record.is("name", name));
    // A sequence of vectors may have its time before its batch, so only a known name tells.
    let counts = match record.counts("shape").unwrap_or_default()[..] {
        [rows, tokens] if is_whole => vec![(batch, rows), (Key::SeqLen, tokens)],
        [rows, ..=MAX_CHANNELS, height, width] => {
            vec![(batch, rows), (Key::Resolution, height.saturating_mul(width).isqrt())]
        }
        [rows, _, _] if is_named => vec![(batch, rows)],
        [_, _, _] | [_] | [] => Vec::new(),
        [rows, ..] => vec![(batch, rows)],
    };
    let sized = counts.into_iter().filter(|&(_, count)| count > 0);
    sized.map(|(key, count)| (key, Value::Number(count as f64), &record.cite)).collect()
}

/// Under the name that a trainer would have for it.
fn optimizer(record: &Record) -> Option<Found<'_>> {
    let marks = [("paged", "yes", "_paged"), ("bits", "8", "_8bit"), ("fused", "yes", "_fused")];
    let own = marks.into_iter().filter(|(key, word, _)| record.is(key, word));
    let name = own.fold(record.word("type")?.to_ascii_lowercase(), |name, (.., mark)| name + mark);
    Some((Key::Optimizer, Value::Word(name), &record.cite))
}
