//! A stand-in for `libnvidia-ml.so.1`, with one device of 16 GiB.
//!
//! The file that `GPU_PROCESSES` names has a line for each process on it: an id, and MiB. If it is
//! missing, the driver never answers. The layouts are those of `nvml.h`.

use std::ffi::c_void;

const SUCCESS: u32 = 0;
const INSUFFICIENT_SIZE: u32 = 7;
const TOTAL: u64 = 16 << 30;

#[repr(C)]
pub struct Memory {
    version: u32,
    total: u64,
    reserved: u64,
    free: u64,
    used: u64,
}

#[repr(C)]
pub struct Process {
    pid: u32,
    bytes: u64,
    instances: [u32; 2],
}

fn processes() -> Vec<Process> {
    let text = loop {
        match std::env::var("GPU_PROCESSES").map(std::fs::read_to_string) {
            Ok(Ok(text)) => break text,
            _ => std::thread::park(),
        }
    };
    let process = |line: &str| {
        let (pid, mib) = line.split_once(' ')?;
        let (pid, mib): (u32, u64) = (pid.parse().ok()?, mib.parse().ok()?);
        Some(Process { pid, bytes: mib << 20, instances: [u32::MAX; 2] })
    };
    text.lines().filter_map(process).collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlInit_v2() -> u32 {
    SUCCESS
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlShutdown() -> u32 {
    SUCCESS
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetCount_v2(count: &mut u32) -> u32 {
    *count = 1;
    SUCCESS
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetHandleByIndex_v2(_: u32, device: &mut *mut c_void) -> u32 {
    *device = std::ptr::dangling_mut();
    SUCCESS
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetMemoryInfo_v2(_: *mut c_void, memory: &mut Memory) -> u32 {
    let used = processes().iter().map(|process| process.bytes).sum();
    *memory = Memory { total: TOTAL, reserved: 0, free: TOTAL - used, used, ..*memory };
    SUCCESS
}

/// # Safety
/// `list` has room for `count` processes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvmlDeviceGetComputeRunningProcesses_v3(
    _: *mut c_void,
    count: &mut u32,
    list: *mut Process,
) -> u32 {
    let processes = processes();
    if std::mem::replace(count, processes.len() as u32) < *count {
        return INSUFFICIENT_SIZE;
    }
    for (nth, process) in processes.into_iter().enumerate() {
        unsafe { list.add(nth).write(process) };
    }
    SUCCESS
}
