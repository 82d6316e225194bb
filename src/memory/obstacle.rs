//! Which jobs and failures a budget can describe.

use super::Model;
use crate::facts::{Facts, Job};
use crate::tools::Trait;
use crate::vocab::{Clue, Key, Kind, Phase, Role};

/// What keeps a job with a known model from having a budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// An option that no setup follows.
    Option(&'static str),
    /// What a device holds of a divided job turns on how it is divided, and among how many.
    Stage,
    Devices,
    /// An engine refuses devices that do not divide the model's heads.
    Heads(u64),
}

impl Obstacle {
    pub(crate) fn of(job: &Job, model: &Model) -> Option<Self> {
        let counts_devices = job.settings.get(Key::Devices).is_some() || job.devices > 1;
        let knows_stage = job.is_sharded || job.settings.get(Key::ZeroStage).is_some();
        let splits_heads = job.role == Role::Serves && !job.has(Trait::PlacesLayers);
        let all = [
            (job.is_divided() && !knows_stage, Self::Stage),
            (job.is_divided() && !counts_devices, Self::Devices),
            (splits_heads && !model.heads.is_multiple_of(job.devices), Self::Heads(model.heads)),
        ];
        job.unfollowed()
            .map(Self::Option)
            .or(all.into_iter().find_map(|(holds, obstacle)| holds.then_some(obstacle)))
    }
}

/// Whether what failed is something that a setup describes.
pub(super) fn is_budgeted(Facts { failure, job, clues, .. }: &Facts, model: &Model) -> bool {
    const ENGINE_STARTS: [Kind; 3] = [Kind::KvCache, Kind::ContextTooLong, Kind::ComputeBuffer];
    const BESIDE_TRAINING: [Phase; 5] =
        [Phase::Eval, Phase::Generate, Phase::Save, Phase::Data, Phase::Compile];
    let at_start = failure.is_loading() || failure.is(Kind::Foreseen);
    let may_be_loading = failure.phase.is_none() && job.devices == 1 && job.steps_done == 0;
    let generates =
        failure.phase == Some(Phase::Generate) && job.settings.get(Key::Accumulation).is_none();
    let sees = model.sees && clues.has(Clue::UnderVision);
    let is_described = match job.role {
        Role::Computes => false,
        // How much of a model that only runs is kept in RAM, a log seldom says.
        role if role != Role::Trains && job.uses(Key::Offload) && !job.has(Trait::PlacesLayers) => {
            false
        }
        Role::Infers | Role::Unknown if job.is_divided() => false,
        _ if at_start => true,
        Role::Serves => failure.is_any(&ENGINE_STARTS),
        Role::Trains => !sees && !failure.in_phase(&BESIDE_TRAINING),
        Role::Infers => may_be_loading || generates && !sees,
        Role::Unknown => may_be_loading,
    };
    // Only the probe tells how much of a process's RAM is left for tensors.
    let has_room = failure.on_device() || failure.in_model_memory && job.probed.is_some();
    has_room && is_described && Obstacle::of(job, model).is_none()
}
