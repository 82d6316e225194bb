//! What a model's parameters need before any batch, which takes only their count.

use super::{Card, Model, Usage, bits};
use crate::facts::{Facts, Job};
use crate::tools::Trait;
use crate::vocab::{Key, Phase, Role, share};

/// Bytes a parameter in training with Adam: the weight, its gradient and two moments, in fp32.
const ADAM_BYTES: f64 = 16.0;
const WIDEST_BYTES: u64 = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Floor {
    pub(crate) parameters: Option<u64>,
    pub(crate) weights: Option<Need>,
    /// The weights, in a type at which they alone account for a full device.
    pub(crate) weights_in_use: Option<Need>,
    /// One request is several times those, and so is for something else.
    pub(crate) is_dwarfed: bool,
    /// Weights, gradients and Adam's two moments, when every parameter is trained on the device.
    pub(crate) training: Option<Need>,
    /// Whether the half of that which no optimizer can save is already too much.
    pub(crate) gradients_overflow: bool,
    /// All of that divided among the job's several devices, if even so it does not fit.
    pub(crate) beyond_sharding: Option<Need>,
    /// What training every parameter keeps in RAM when its state is offloaded.
    pub(crate) offloaded: Option<Need>,
    /// That state divided among the devices, if they have less.
    pub(crate) beyond_devices: Option<Need>,
    /// The most bytes a parameter at which the weights fit.
    pub(crate) widest_weight: Option<f64>,
}

/// The least that something needs on one device, and the factors of that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub(crate) bytes: u64,
    pub(crate) parameters: u64,
    pub(crate) bytes_each: f64,
    /// That it is divided among.
    pub(crate) devices: u64,
    pub(crate) basis: Basis,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Basis {
    /// The log states the size, so it has no factors.
    Stated,
    Counted,
    /// The log names no type, so it may be twice as much.
    AssumedType,
    /// Only a part of each parameter's bytes is divided.
    Zero {
        stage: u64,
        devices: u64,
    },
}

impl Need {
    fn new(parameters: u64, bytes_each: f64, devices: u64) -> Self {
        let bytes = (parameters as f64 * bytes_each / devices as f64) as u64;
        Self { bytes, parameters, bytes_each, devices, basis: Basis::Counted }
    }
}

impl Floor {
    pub(super) fn of(
        facts: &Facts,
        model: Option<Model>,
        card: Option<Card>,
        capacity: Option<u64>,
        usage: &Usage,
    ) -> Self {
        let Facts { failure, job, machine, ledger, .. } = facts;
        let stated = ledger.weights.map(|bytes| Need {
            bytes,
            basis: Basis::Stated,
            ..Need::new(0, 0.0, 1)
        });
        let Some(parameters) = model.map(|model| model.parameters) else {
            return Self { weights: stated, ..Self::default() };
        };
        let devices = if failure.on_device() { job.devices } else { 1 };
        let (training, state) =
            (training(job, parameters), Need::new(parameters, ADAM_BYTES, job.devices));
        let listed = machine.gpus.iter().map(|gpu| gpu.total).max();
        let each_device = listed.or(card.map(|card| card.capacity));
        let trains_all = job.settings.switch(Key::Lora) == Some(false);
        Self {
            parameters: Some(parameters),
            weights: stated.or(Some(weights(job, parameters, devices))),
            weights_in_use: weights_in_use(facts, parameters)
                .filter(|_| usage.is_full == Some(true)),
            is_dwarfed: ledger.requested > Some(parameters.saturating_mul(2 * WIDEST_BYTES)),
            training,
            gradients_overflow: failure.phase != Some(Phase::Optimizer)
                && training.zip(capacity).is_some_and(|(need, all)| need.bytes / 2 > all),
            beyond_sharding: training
                .map(|_| Need::new(parameters, bytes_in_training(job), job.devices))
                .filter(|need| {
                    trains_all && need.devices > 1 && capacity.is_some_and(|all| need.bytes > all)
                }),
            offloaded: Some(Need::new(parameters, ADAM_BYTES, 1)),
            beyond_devices: each_device
                .filter(|&each| trains_all && state.bytes > each)
                .map(|_| state),
            widest_weight: capacity.map(|all| all as f64 * devices as f64 / parameters as f64),
        }
    }

    /// Whether the weights would still be too large at `bytes_each`.
    pub(crate) fn overflows_at(&self, bytes_each: f64) -> bool {
        self.widest_weight.is_some_and(|widest| bytes_each > widest)
    }
}

fn weights(job: &Job, parameters: u64, devices: u64) -> Need {
    let devices = if job.is_sharded || job.role != Role::Trains { devices } else { 1 };
    if let Some(bits) = bits::of(job) {
        return Need::new(parameters, (bits / 8.0 * 100.0).round() / 100.0, devices);
    }
    // Where the log names no type, assume the narrowest that is usual.
    let size = job.settings.weight_size();
    let is_assumed = size.is_none() && job.role != Role::Serves;
    let basis = if is_assumed { Basis::AssumedType } else { Basis::Counted };
    Need { basis, ..Need::new(parameters, size.unwrap_or(2) as f64, devices) }
}

fn weights_in_use(Facts { failure, job, ledger, .. }: &Facts, parameters: u64) -> Option<Need> {
    let is_plain = job.role != Role::Trains && !job.settings.is_quantized();
    let in_use = ledger.allocated.filter(|_| is_plain && failure.on_device())?;
    let sizes =
        [2, 4].into_iter().filter(|&size| job.settings.weight_size().is_none_or(|own| own == size));
    // A name rounds the count of parameters.
    let mut needs = sizes.map(|size| Need::new(parameters, size as f64, 1));
    needs.find(|need| (0.9..=1.1).contains(&share(in_use, need.bytes)))
}

fn bytes_in_training(job: &Job) -> f64 {
    // ZeRO keeps its state in 32 bits, whatever the weights' type.
    let is_narrow = job.settings.weight_size() == Some(2)
        && !job.has(Trait::WidensTrainedWeights)
        && job.settings.count(Key::ZeroStage).is_none_or(|stage| stage == 0);
    if is_narrow { ADAM_BYTES / 2.0 } else { ADAM_BYTES }
}

fn training(job: &Job, parameters: u64) -> Option<Need> {
    let Job { settings, devices, .. } = job;
    let is_light = settings
        .word(Key::Optimizer)
        .is_some_and(|name| !name.to_ascii_lowercase().contains("adam") || name.contains("8bit"));
    let is_partial = job.uses(Key::Lora) || settings.is_quantized() || job.uses(Key::Offload);
    // How many devices share the state is not known.
    let is_divided_unseen =
        job.has(Trait::ShardsState) && settings.get(Key::Devices).is_none() && *devices == 1;
    if is_light || is_partial || is_divided_unseen || job.role != Role::Trains {
        return None;
    }
    let bytes_each = bytes_in_training(job);
    if job.is_sharded || job.has(Trait::ShardsState) {
        return Some(Need::new(parameters, bytes_each, *devices));
    }
    // Every device keeps the 16-bit weights under ZeRO-2, and their gradients too under ZeRO-1.
    let (stage, copied) = match settings.count(Key::ZeroStage) {
        Some(1) if *devices > 1 => (1, 4.0),
        Some(2) if *devices > 1 => (2, 2.0),
        _ => return Some(Need::new(parameters, bytes_each, 1)),
    };
    let on_each = copied + (bytes_each - copied) / *devices as f64;
    let basis = Basis::Zero { stage, devices: *devices };
    Some(Need { basis, ..Need::new(parameters, (on_each * 100.0).round() / 100.0, 1) })
}
