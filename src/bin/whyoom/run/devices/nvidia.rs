//! NVIDIA's devices, through NVML.

use std::path::Path;

use nvml_wrapper::Nvml;
use nvml_wrapper::enums::device::UsedGpuMemory;

use super::Reading;

pub(super) struct Driver {
    nvml: Nvml,
    count: u32,
}

impl Driver {
    /// `None` with no library, no driver or no device.
    pub(super) fn load() -> Option<Self> {
        let nvml = Nvml::init().ok()?;
        let count = nvml.device_count().ok().filter(|&count| count > 0)?;
        Some(Self { nvml, count })
    }

    /// Without the devices that refuse, as one that shares the machine's RAM does.
    pub(super) fn read(&self, job: &[u32]) -> Vec<Reading> {
        (0..self.count).filter_map(|index| self.device(index, job)).collect()
    }

    fn device(&self, index: u32, job: &[u32]) -> Option<Reading> {
        let device = self.nvml.device_by_index(index).ok()?;
        let memory = device.memory_info().ok()?;
        let (mut own, mut foreign) = (0_u64, 0_u64);
        for process in device.running_compute_processes().unwrap_or_default() {
            let UsedGpuMemory::Used(bytes) = process.used_gpu_memory else { continue };
            if job.contains(&process.pid) {
                own = own.saturating_add(bytes);
            // In a container, an id that is not found may be the job's own on the host.
            } else if Path::new(&format!("/proc/{}", process.pid)).exists() {
                foreign = foreign.saturating_add(bytes);
            }
        }
        let name = device.name().map(|name| format!(", {name}")).unwrap_or_default();
        Some(Reading {
            name: format!("GPU {index}{name}"),
            size: memory.total.saturating_sub(memory.reserved),
            used: memory.used,
            own,
            foreign,
        })
    }
}
