//! Failures in words that few frameworks have, or none.

use serde_json::json;

use crate::common::{assert_none, root_of};

const GIB: u64 = 1 << 30;

#[rustfmt::skip]
const FAILURES: &[(&str, &str, Option<u64>)] = &[
    ("frobnicate.errors.EngineError: tile needs 3 GiB of GPU memory, but only 1 GiB is left", "device", Some(3 * GIB)),
    ("MeshError: the job ran out of RAM while building the index", "host", None),
    ("[error] voxelizer: not enough VRAM for the grid", "device", None),
    ("fatal: allocation of 2147483648 bytes failed", "host", Some(2 * GIB)),
    ("pyopencl._cl.MemoryError: clEnqueueNDRangeKernel failed: CL_MEM_OBJECT_ALLOCATION_FAILURE", "device", None),
    ("vk::Device::allocateMemory: ErrorOutOfDeviceMemory", "device", None),
    ("[GPU] Exceeded max size of memory object allocation: requested 5368709120 bytes, but max alloc size supported by device is 4294959104 bytes.", "device", Some(5 * GIB)),
    ("distributed.nanny.memory - WARNING - Worker tcp://127.0.0.1:4100 (pid=71) exceeded 95% memory budget. Restarting...", "host", None),
    ("Container killed by YARN for exceeding memory limits. 6.3 GB of 6 GB physical memory used.", "host", None),
    ("SparkOutOfMemoryError: Unable to acquire 1073741824 bytes of memory, got 0", "host", Some(GIB)),
    ("Out of Memory Error: failed to allocate data of size 2.0 GiB (11.1 GiB/12.4 GiB used)", "host", Some(2 * GIB)),
    ("ValueError: You are trying to offload the whole model to the disk. Please use the `disk_offload` function instead.", "device", None),
    ("Error out of memory at line 203 in file /src/csrc/ops.cu", "device", None),
    ("    sl = self._semlock = _multiprocessing.SemLock(\nOSError: [Errno 28] No space left on device", "shm", None),
    ("The RAM bar was full.\nThe kernel appears to have died. It will restart automatically.", "host", None),
    ("Memory climbs until:\nRuntimeError: DataLoader worker (pid(s) 88) exited unexpectedly", "host", None),
];

const OTHER_ERRORS: &[&str] = &[
    "    f.write(chunk)\nOSError: [Errno 28] No space left on device",
    "The kernel appears to have died. It will restart automatically.",
    "Little memory is in use.\nSegmentation fault\nRuntimeError: DataLoader worker (pid(s) 88) exited unexpectedly",
    "RuntimeError: CUDA error: an illegal memory access was encountered",
    "ValueError: not enough values to unpack (expected 3, got 2)",
    "AttributeError: 'Config' object has no attribute 'full_memory'",
    "WARNING: not enough VRAM for the cache, falling back to the CPU",
];

#[test]
fn a_plain_lack_of_memory_is_an_incident_with_its_size_and_place() {
    assert_none(FAILURES.iter().filter_map(|&(log, resource, requested)| {
        let root = root_of(log);
        let found = json!([root["resource"], root["memory"]["requested"]]);
        (found != json!([resource, requested])).then(|| format!("{found}: {log}"))
    }));
}

#[test]
fn other_errors_in_like_words_are_none() {
    assert_none(OTHER_ERRORS.iter().filter(|log| !root_of(log).is_null()).map(|&log| log.into()));
}
