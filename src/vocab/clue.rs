//! What a log shows besides figures and settings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clue {
    // Where the traceback ends.
    /// Computing queries times keys, or its softmax.
    InScores,
    /// Inside a fused attention kernel.
    InFusedAttention,
    InAttentionLayer,
    InLogits,
    /// Concatenating the predictions of an evaluation.
    InGather,
    InOffloadOptimizer,
    /// Allocating sharded or flattened optimizer state before the first step.
    InOptimizerSetup,
    /// Making the temporary copy of the state that a `foreach` optimizer works on.
    InForeach,
    /// Decoding or enlarging an image, which can be done in tiles.
    InTileable,
    /// Doing so in tiles already.
    InTiles,
    /// Comparing everything with everything.
    InAllPairs,
    /// Turning something sparse into something dense.
    InDensify,
    /// Joining two tables.
    InJoin,
    /// Reading, stacking or converting a whole data set.
    InDataSet,
    InFork,
    InWorker,
    InCheckpointRead,
    InFirstDeviceCall,
    /// Collecting every replica's output on one device.
    InReplicaGather,
    InCacheGrowth,
    InEngineProfile,
    InEngineCache,
    InGraphCapture,
    UnderDataParallel,
    UnderNoGrad,
    UnderCheckpointing,
    UnderDiffusion,
    UnderSharding,
    UnderSpeech,
    UnderTraining,
    /// A language model reads images or video.
    UnderVision,
    /// The script is named as a test, demo or inference script.
    UnderInferenceScript,

    // What the message calls the operator that failed.
    NamesProduct,
    NamesAttention,
    NamesConvolution,

    // What the program printed.
    Windows,
    PowerShell,
    Wsl,
    /// A virtual machine that has only part of the computer's RAM.
    SmallVm,
    Python32,
    /// TensorFlow has taken its pool.
    PoolTaken,
    Notebook,
    LoadingWeights,
    ReadingData,
    StartingWorkers,
    Evaluating,
    OverlongSample,
    /// A loss warned that its operands differ in shape.
    LossBroadcasts,
    /// Old code asks for no graph in a way that PyTorch now ignores.
    VolatileIgnored,
    /// A library or a thread could not be mapped, which is about memory only under a ulimit.
    MappingRefused,
    /// A search or cross-validation is past its first model.
    LaterRound,
    /// The allocator that has no segments to tune.
    AsyncAllocator,

    // What pasted code does.
    CodeKeepsGraph,
    CodeRebuildsModel,
    CodeOnlyLoads,
    /// Decoded files are collected in a list.
    CodeCollectsFiles,
    /// What a model returns is collected in a list, as it is.
    CodeCollectsOutputs,
    CodeEvaluatesWithGrad,

    // What the reporter says.
    SaysGrows,
    SaysLeak,
    SaysSteady,
    SaysLate,
    SaysOnRepeat,
    SaysInEval,
    SaysInference,
    SaysTraining,
    SaysLoading,
    SaysReadingData,
    SaysSomeSamples,
    SaysSameStep,
    SaysLargeInput,
    SaysOneInput,
    SaysLargeBatch,
    SaysBatchIsNoHelp,
    SaysInputIsNoHelp,
    SaysAllocatorIsNoHelp,
    SaysModelIsNoHelp,
    SaysSharedDevice,
    SaysOneDeviceFull,
    SaysLargeDataSet,
}

impl Clue {
    /// Whether it is a sentence that a library prints.
    pub(crate) fn is_a_warning(self) -> bool {
        matches!(self, Self::OverlongSample | Self::LossBroadcasts | Self::VolatileIgnored)
    }

    /// Whether a run printed it of itself, so that it says nothing about another in the same log.
    pub(crate) fn is_of_one_run(self) -> bool {
        use Clue::*;
        self.is_a_warning()
            || matches!(self, PoolTaken | InWorker | MappingRefused | LaterRound | AsyncAllocator)
    }

    /// Whether it shows what the job was doing, and so holds only for a few lines.
    pub(crate) fn is_passing(self) -> bool {
        use Clue::*;
        matches!(self, LoadingWeights | InTileable | ReadingData | StartingWorkers | Evaluating)
    }
}
