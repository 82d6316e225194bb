//! The changes to a setup that save memory, and how much each is worth avoiding.

use super::block::Kind;
use super::guess::HIGH_SHARE;
use super::setup::{Engine, Offload, Optimizer, Running, Setup, Sharding, Training, Work};
use super::{Budget, bits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    FuseAttention,
    RaiseShare(f64),
    /// With the accumulation that keeps the effective batch, and the most that would have fitted.
    Batch {
        new: u64,
        steps: u64,
        most: u64,
    },
    ChunkLoss,
    Checkpoint,
    FuseOptimizer,
    /// Across the devices that the job has.
    Shard,

    Offload,
    /// Keeps only this many on the device.
    Layers(u64),
    Length(u64),
    QuantizeCache,
    Autocast,
    Lighten(Optimizer),
    Narrow,
    Adapt,
    Quantize,
    /// Serves a copy of the model that was quantized to 4 bits beforehand.
    SwapCheckpoint,
}

/// A context of this many tokens holds most requests.
const AMPLE_CONTEXT: f64 = 8192.0;

impl Setup {
    pub(crate) fn after(&self, moves: &[Move]) -> Self {
        moves.iter().fold(*self, |setup, one| one.applied_to(setup))
    }
}

impl Move {
    /// Those that would change this setup. A batch, a length and a count of layers are examples.
    pub(crate) fn open_to(budget: &Budget, has_bf16: bool) -> Vec<Self> {
        let setup = budget.setup();
        let (block, is_plain) = (setup.model.block, setup.bits.is_none());
        // An engine may load all of a model before it quantizes any.
        let loads = budget.parts().weights < budget.room;
        let narrows = setup.weight_bytes > 2.0;
        let mut moves = match setup.work {
            Work::Trains(own) => {
                let has_adam = matches!(own.optimizer, Optimizer::Adam | Optimizer::ForeachAdam);
                // A job that shards already has what offloading takes, and mostly its own optimizer.
                let is_whole = own.sharding == Sharding::Copies;
                let adapts = setup.model.layers > 0;
                vec![
                    (Self::FuseAttention, setup.is_eager && block.has_fused_attention),
                    (Self::ChunkLoss, !own.chunks_loss && block.takes_chunked_loss),
                    (Self::Checkpoint, !own.checkpoints && block.takes_checkpoints),
                    (Self::FuseOptimizer, own.optimizer == Optimizer::ForeachAdam && is_whole),
                    (
                        Self::Shard,
                        setup.devices > 1
                            && is_plain
                            && !matches!(own.sharding, Sharding::Zero(3) | Sharding::Fsdp),
                    ),
                    (Self::Offload, !is_whole && own.offload == Offload::Nothing),
                    (Self::Autocast, !own.autocasts && narrows),
                    (Self::Lighten(Optimizer::EightBit), has_adam && is_whole),
                    (
                        Self::Lighten(Optimizer::Factored),
                        !matches!(own.optimizer, Optimizer::Factored | Optimizer::Paged)
                            && is_whole,
                    ),
                    // Weights cannot be trained in fp16.
                    (Self::Narrow, narrows && has_bf16),
                    (Self::Adapt, !own.uses_adapters && adapts),
                    (Self::Quantize, is_plain && block.kind == Kind::Decoder && is_whole),
                ]
            }
            Work::Runs(Running { engine, cache_bytes, .. }) => vec![
                (Self::FuseAttention, setup.is_eager && block.has_fused_attention),
                (
                    Self::RaiseShare(HIGH_SHARE),
                    matches!(engine, Engine::Pooled(share) if share < HIGH_SHARE),
                ),
                (Self::QuantizeCache, cache_bytes > 1.0 && engine != Engine::Plain),
                (Self::Narrow, narrows),
                (Self::Quantize, is_plain && (loads || engine == Engine::Plain)),
                (Self::SwapCheckpoint, is_plain && matches!(engine, Engine::Pooled(_))),
                (Self::Layers(1), matches!(engine, Engine::Layered(2..))),
            ],
        };
        let has_input = block.kind != Kind::Opaque;
        moves.extend([
            (budget.batch(1, 1), has_input && setup.batch > 1),
            (Self::Length(setup.length / 2), has_input),
        ]);
        let open = moves.into_iter().filter_map(|(open, is_open)| is_open.then_some(open));
        open.filter(|one| !setup.in_ram || one.works_in_ram()).collect()
    }

    /// The others take a device's kernels, or 16-bit arithmetic that few processors have.
    fn works_in_ram(self) -> bool {
        matches!(
            self,
            Self::Batch { .. }
                | Self::Length(_)
                | Self::Checkpoint
                | Self::Lighten(Optimizer::Factored)
                | Self::Adapt
        )
    }

    /// What is free is below 2, what is slower below 15, and what changes results above that.
    pub(crate) fn harm(self, from: &Setup) -> f64 {
        let halvings = |from: f64, to: u64| (from / to as f64).log2().max(0.0);
        match self {
            Self::FuseAttention | Self::RaiseShare(_) => 1.0,
            Self::Batch { new, .. } => 2.0 + halvings(from.batch as f64, new) / 4.0,
            Self::ChunkLoss => 3.5,
            Self::Checkpoint => 4.0,
            Self::Shard => 6.0,
            Self::FuseOptimizer => 12.0,
            Self::Offload => 14.0,
            // Each layer in RAM slows every token, so that past a few a shorter context is the lesser harm.
            Self::Layers(kept) => {
                10.0 + 60.0 * (1.0 - kept as f64 / from.model.layers.max(1) as f64)
            }
            Self::Length(new) if from.training().is_none() => {
                15.0 + 15.0 * halvings(AMPLE_CONTEXT.min(from.length as f64), new)
            }
            Self::Autocast => 20.0,
            Self::QuantizeCache => 22.0,
            Self::Lighten(Optimizer::EightBit) => 24.0,
            Self::Narrow => 28.0,
            Self::Lighten(_) => 32.0,
            Self::Adapt => 34.0,
            Self::Quantize => 40.0,
            Self::SwapCheckpoint => 44.0,
            Self::Length(new) => 60.0 * halvings(from.length as f64, new).max(1.0),
        }
    }

    fn applied_to(self, mut setup: Setup) -> Setup {
        match (self, &mut setup.work) {
            (Self::FuseAttention, _) => setup.is_eager = false,
            (Self::Length(new), _) => setup.length = new,

            (Self::Narrow, _) => setup.weight_bytes = 2.0,
            (Self::Batch { new, .. }, Work::Runs(_)) => setup.batch = new,
            (Self::Batch { new, steps, .. }, Work::Trains(own)) => {
                (setup.batch, own.accumulation) = (new, steps)
            }
            // An engine quantizes to 8 bits as it loads.
            (Self::Quantize, Work::Runs(Running { engine: Engine::Pooled(_), .. })) => {
                setup.bits = Some(bits::EIGHT)
            }
            (Self::Quantize, _) => setup.bits = Some(bits::FOUR),
            (Self::SwapCheckpoint, _) => setup.bits = Some(bits::GROUPED_FOUR),
            (Self::RaiseShare(share), Work::Runs(own)) => own.engine = Engine::Pooled(share),
            (Self::Layers(kept), Work::Runs(own)) => own.engine = Engine::Layered(kept),
            (Self::QuantizeCache, Work::Runs(own)) => own.cache_bytes = 1.0,
            (_, Work::Trains(own)) => self.change(own),
            (_, Work::Runs(_)) => {}
        }
        setup
    }

    fn change(self, training: &mut Training) {
        match self {
            Self::ChunkLoss => training.chunks_loss = true,
            Self::Checkpoint => training.checkpoints = true,
            Self::FuseOptimizer if training.optimizer == Optimizer::ForeachAdam => {
                training.optimizer = Optimizer::Adam
            }
            Self::Lighten(optimizer) => training.optimizer = optimizer,
            // The heavier of the two ways, since the tool may take either.
            Self::Shard => training.sharding = Sharding::Zero(3),
            Self::Offload => training.offload = Offload::Optimizer,
            Self::Autocast => training.autocasts = true,
            Self::Adapt => (training.uses_adapters, training.counted) = (true, None),
            _ => {}
        }
    }

    /// Whether these can be made together.
    pub(super) fn agree(moves: &[Self], from: &Setup) -> bool {
        let optimizers = moves
            .iter()
            .filter(|own| matches!(own, Self::Lighten(_) | Self::FuseOptimizer))
            .count();
        let has = |wanted| moves.contains(&wanted);
        let has_adapters = from.training().is_none_or(|own| own.uses_adapters) || has(Self::Adapt);
        optimizers <= 1
            && !(has(Self::Quantize) && has(Self::SwapCheckpoint))
            && (has_adapters || !has(Self::Quantize))
            && !(has(Self::Shard) && (optimizers > 0 || has(Self::Quantize)))
    }
}
