//! What a message says happened, in terms that hold across frameworks.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Nothing has run yet: the question is whether it would fit.
    Foreseen,
    /// A request for memory was refused.
    Allocation,
    /// A size overflowed before anything was requested.
    Overflow,
    /// A cap that someone set refused the request.
    CapExceeded,
    /// The request is larger than the address range that the allocator was told to reserve.
    SegmentReserve,
    /// A call to the driver failed, outside the tensor allocator.
    DriverCall,
    /// Merely listing the devices failed.
    DeviceQuery,
    /// cuBLAS, cuDNN, NCCL or their like found no room for its own buffers.
    Library,
    EngineBuild,
    GraphCapture,
    /// Page-locked host memory.
    Pinned,
    /// A file or library could not be mapped.
    Mapping,
    /// Windows' commit limit.
    CommitLimit,
    /// One buffer is larger than the device allows any to be.
    BufferLimit,
    /// There are more buffers than the device allows.
    BufferCount,
    ModelBuffer,
    ComputeBuffer,
    /// No room is left for a KV cache.
    KvCache,
    /// The KV cache cannot hold one request of full length.
    ContextTooLong,
    /// Running requests used up the KV cache.
    KvPoolFull,
    /// An engine's share of the device is not free when it starts.
    StartupShare,
    /// An engine's trial run at its largest batch failed.
    WarmUp,
    /// A framework's up-front pool is larger than what is free.
    Pool,
    /// Host memory that was to hold offloaded state.
    OffloadSpace,
    UnbalancedDevices,
    /// An input could not be copied to the device.
    InputCopy,
    ObjectStore,
    /// A search for a batch size failed at every size.
    NoBatchFits,
    /// The program worked out that its attention scores cannot fit.
    AttentionEstimate,
    /// A worker died of a fault, and its parent reports that from wherever it happened to be.
    WorkerFault,
    /// SIGKILL, from an unknown sender.
    Kill,
    /// One of several workers was killed.
    WorkerKill,
    CompilerKill,
    /// Killed for memory, be it the machine's or a limit's.
    MemoryKill,
    /// Killed because the NUMA nodes that it was bound to ran out.
    NumaKill,
    /// Killed because the machine ran out.
    MachineKill,
    /// Killed at the limit of a cgroup, job or pod.
    LimitKill,
}

impl Kind {
    pub(crate) fn is_kill(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Kill | WorkerKill | CompilerKill | MemoryKill | NumaKill | MachineKill | LimitKill
        )
    }
}
