//! What failed, and where.

use std::collections::BTreeSet;

use crate::parse::Frame;
use crate::vocab::{Cite, DeviceKind, Framework, Kind, Phase, Resource, Status};

/// One failure, however often it was printed.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    /// It has not happened yet.
    pub(crate) is_foreseen: bool,
    pub(crate) framework: Framework,
    pub(crate) resource: Resource,
    pub(crate) device: Option<DeviceKind>,
    /// Of the device, among those that the job could see.
    pub(crate) index: Option<u64>,
    /// What its messages say happened, the leading message's first.
    pub(super) kinds: Vec<Kind>,
    pub(crate) phase: Option<Phase>,
    pub(crate) operator: Option<String>,
    /// Whether the memory that ran out is the one in which a model computes, be that RAM.
    pub(crate) in_model_memory: bool,
    /// `None` for a failure that was measured and never printed.
    pub(crate) cite: Option<Cite>,
    /// The lines of its messages.
    pub(crate) message: String,
    pub(crate) frames: Vec<Frame>,
    pub(crate) user_frame: Option<Frame>,
    pub(crate) occurrences: u64,
    pub(crate) ranks: BTreeSet<u32>,
    pub(crate) devices: BTreeSet<u64>,
}

impl Failure {
    /// The file name of the script that was run, if the traceback goes back that far.
    pub(crate) fn script(&self) -> Option<&str> {
        let main = self
            .frames
            .first()
            .filter(|frame| frame.function == "<module>" && frame.path.ends_with(".py"))?;
        main.path.rsplit(['/', '\\']).next()
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub(crate) fn is_any(&self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|&kind| self.is(kind))
    }

    pub(crate) fn is_kill(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_kill())
    }

    pub(crate) fn on_device(&self) -> bool {
        self.resource == Resource::Device
    }

    /// The program that lists what is on this kind of device.
    pub(crate) fn monitor(&self) -> Option<&'static str> {
        match self.device {
            None | Some(DeviceKind::Cuda) => Some("nvidia-smi"),
            Some(DeviceKind::Hip) => Some("rocm-smi"),
            Some(DeviceKind::Xpu) => Some("xpu-smi"),
            Some(DeviceKind::Npu) => Some("npu-smi info"),
            Some(DeviceKind::Tpu) => Some("tpu-info"),
            Some(DeviceKind::Cpu) => Some("top"),
            Some(DeviceKind::Mps | DeviceKind::DirectMl | DeviceKind::Vulkan) => None,
        }
    }

    pub(crate) fn on_host(&self) -> bool {
        self.resource == Resource::Host
    }

    pub(crate) fn in_phase(&self, phases: &[Phase]) -> bool {
        self.phase.is_some_and(|phase| phases.contains(&phase))
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.phase == Some(Phase::Load)
    }
}
