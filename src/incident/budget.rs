//! What a model's parameters need, before any batch.

use super::Incident;
use crate::parse::{Field, Library};
use crate::vocab::{Bytes, Framework, Key, Phase, Text, parameters_in_name, share, tr};

/// The least that something needs on one device, with the arithmetic.
#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub(crate) bytes: u64,
    pub(crate) text: Text,
}

/// Four bits for each weight, and a little for scales and the layers that stay wide.
const QUANTIZED_BYTES: f64 = 0.55;

impl Incident {
    pub(crate) fn parameters(&self) -> Option<u64> {
        let implied = || {
            self.model()
                .map(|model| model.parameters)
                .or_else(|| parameters_in_name(self.settings.word(Key::Model)?))
        };
        self.settings.count(Key::Params).or_else(implied)
    }

    /// A model that the caller named, to no effect.
    pub(crate) fn unknown_model(&self) -> Option<&str> {
        let is_supplied = self.settings.cite(Key::Model).is_none();
        self.settings.word(Key::Model).filter(|_| is_supplied && self.parameters().is_none())
    }

    fn need(&self, bytes_each: f64, devices: u64) -> Option<Need> {
        let parameters = self.parameters()? as f64;
        let bytes = Bytes((parameters * bytes_each / devices as f64) as u64);
        let count = if parameters < 1e9 {
            format!("{:.0} M", parameters / 1e6)
        } else {
            format!("{:.1} B", parameters / 1e9)
        };
        let split = if devices > 1 {
            tr!(" ÷ {devices} devices", " ÷ {devices} 张卡")
        } else {
            Text::default()
        };
        let text = tr!(
            "{count} parameters × {bytes_each} bytes{split} = {bytes}",
            "{count} 参数 × {bytes_each} 字节{split} = {bytes}",
            split
        );
        Some(Need { bytes: bytes.0, text })
    }

    /// Whether the weights would still be too large at `bytes_each`.
    pub(crate) fn overflows_at(&self, bytes_each: f64) -> bool {
        let need = self.need(bytes_each, if self.on_device() { self.device_count() } else { 1 });
        need.zip(self.capacity()).is_some_and(|(need, capacity)| need.bytes > capacity)
    }

    pub(crate) fn weights_need(&self) -> Option<Need> {
        if let Some(bytes) = self.bytes(Field::Weights) {
            let size = Bytes(bytes);
            return Some(Need { bytes, text: tr!("the weights take {size}", "权重占 {size}") });
        }
        // Where the log names no type, assume the narrowest that is usual.
        let is_quantized = self.settings.is_quantized() || self.framework == Framework::LlamaCpp;
        let bytes_each = if is_quantized {
            QUANTIZED_BYTES
        } else {
            self.settings.weight_size().unwrap_or(2) as f64
        };
        let is_split = self.is_sharded() || self.is_training() != Some(true);
        let devices = if is_split && self.on_device() { self.device_count() } else { 1 };
        let mut need = self.need(bytes_each, devices)?;
        if !is_quantized && !self.is_serving() && self.settings.weight_size().is_none() {
            let (sum, wide) = (need.text, Bytes(need.bytes.saturating_mul(2)));
            need.text = tr!("{sum} ({wide} in fp32)", "{sum}（fp32 下为 {wide}）", sum);
        }
        Some(need)
    }

    /// The bytes a weight at which the weights alone account for a nearly full device.
    pub(crate) fn weights_in_use(&self) -> Option<(u64, Need)> {
        let in_use = self.bytes(Field::Allocated).filter(|_| self.on_device())?;
        let is_plain = self.is_training() != Some(true) && !self.settings.is_quantized();
        let is_full = self.is_full() == Some(true);
        let sizes = [2, 4].into_iter().filter(|_| is_plain && is_full);
        let sizes = sizes.filter(|&size| self.settings.weight_size().is_none_or(|own| own == size));
        let mut needs = sizes.filter_map(|size| Some((size, self.need(size as f64, 1)?)));
        // A name rounds the count of parameters.
        needs.find(|(_, need)| (0.9..=1.1).contains(&share(in_use, need.bytes)))
    }

    /// Whether the half of [`Self::training_need`] that no optimizer can save is already too much.
    pub(crate) fn gradients_overflow(&self) -> bool {
        self.training_need()
            .zip(self.capacity())
            .is_some_and(|(need, capacity)| need.bytes / 2 > capacity)
            && self.phase != Some(Phase::Optimizer)
    }

    /// Weights, gradients and Adam's two moments, when every parameter is trained on the device.
    pub(crate) fn training_need(&self) -> Option<Need> {
        let settings = &self.settings;
        let is_light = settings.word(Key::Optimizer).is_some_and(|name| {
            !name.to_ascii_lowercase().contains("adam") || name.contains("8bit")
        });
        let is_partial = settings.is_on(Key::Lora)
            || self.uses(Library::Peft)
            || settings.is_quantized()
            || settings.is_on(Key::Offload);
        if is_light || is_partial || self.is_training() != Some(true) {
            return None;
        }
        let bytes_each = if settings.weight_size() == Some(2) { 8.0 } else { 16.0 };
        let devices = self.device_count();
        if self.is_sharded() || self.uses(Library::Megatron) || self.uses(Library::BmTrain) {
            return self.need(bytes_each, devices);
        }
        // Every device keeps the 16-bit weights under ZeRO-2, and their gradients too under ZeRO-1.
        let (stage, copied) = match settings.count(Key::ZeroStage) {
            Some(1) if devices > 1 => (1, 4.0),
            Some(2) if devices > 1 => (2, 2.0),
            _ => return self.need(bytes_each, 1),
        };
        let on_each = copied + (bytes_each - copied) / devices as f64;
        let Need { bytes, text: sum } = self.need((on_each * 100.0).round() / 100.0, 1)?;
        let text = tr!(
            "{sum} on each of {devices} devices under ZeRO-{stage}",
            "{sum}（ZeRO-{stage}，{devices} 张卡中的每一张）",
            sum
        );
        Some(Need { bytes, text })
    }

    /// What training every parameter with Adam takes, if all the devices together have less.
    pub(crate) fn state_beyond_devices(&self) -> Option<Need> {
        let listed = self.machine.gpus.iter().map(|gpu| gpu.total).max();
        let named = self.machine.card.as_ref().map(|card| card.memory_at_most);
        let each = listed.or(named)?;
        let trains_all = self.settings.switch(Key::Lora) == Some(false);
        self.need(16.0, self.device_count()).filter(|need| trains_all && need.bytes > each)
    }
}
