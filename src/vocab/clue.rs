//! What a log shows besides figures and settings.

/// Where evidence comes from. What one source shows is counted once, however many ways it shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The kind of work, and no line of the log.
    Prior,
    Message,
    Figures,
    Frames,
    Settings,
    /// What else the program printed.
    Output,
    Code,
    Prose,
    Measurement,
    /// Other runs of the same job.
    Runs,
}

macro_rules! clues {
    ($($source:ident { $($(#[$about:meta])* $clue:ident,)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Clue {
            $($($(#[$about])* $clue,)+)+
        }

        impl Clue {
            pub(crate) fn origin(self) -> Source {
                match self {
                    $($(Self::$clue)|+ => Source::$source,)+
                }
            }
        }
    };
}

clues! {
    Frames {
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
        /// Making a layer's 16-bit weights from its quantized ones.
        InDequantize,
        /// Folding adapters into the weights.
        InMerge,
        /// Collecting a layer's weights from the devices that share them.
        InShardGather,
        // What a name says of the work, where no known frame does.
        NamesLoading,
        NamesSaving,
        NamesEvaluation,
        UnderDataParallel,
        UnderNoGrad,
        UnderCheckpointing,
        UnderDiffusion,
        UnderSharding,
        UnderSpeech,
        UnderTraining,
        /// The model reads images or video, whether or not it also reads text.
        UnderVision,
        UnderLanguageModel,
        /// A script or a function is named for running a model, and not for training it.
        UnderInference,
        /// A search or a cross-validation trains one model after another.
        UnderSearch,

        // What the message calls the operator that failed.
        NamesProduct,
        NamesAttention,
        NamesConvolution,
    }
    Output {
        Windows,
        PowerShell,
        Wsl,
        /// A virtual machine that has only part of the computer's RAM.
        SmallVm,
        Python32,
        /// TensorFlow has taken its pool.
        PoolTaken,
        /// A framework that takes a pool runs in the same process.
        BesidePool,
        Notebook,
        /// The job runs in a pod, which nearly always has a limit.
        InPod,
        /// The weights are in, and the work has begun.
        Loaded,
        LoadingWeights,
        ReadingData,
        StartingWorkers,
        Evaluating,
        OverlongSample,
        /// TensorFlow warned of one tensor that takes much of the free RAM.
        LargeHostTensor,
        /// A loss warned that its operands differ in shape.
        LossBroadcasts,
        /// The ranks gave up waiting for one another.
        CollectiveTimedOut,
        /// Old code asks for no graph in a way that PyTorch now ignores.
        VolatileIgnored,
        /// A library or a thread could not be mapped, which is about memory only under a ulimit.
        MappingRefused,
        /// A search or cross-validation is past its first model.
        LaterRound,
        /// The allocator that has no segments to tune.
        AsyncAllocator,
    }
    Code {
        CodeKeepsGraph,
        CodeRetainsGraph,
        CodeRebuildsModel,
        CodeOnlyLoads,
        /// Decoded files are collected in a list.
        CodeCollectsFiles,
        /// What a model returns is collected in a list, as it is.
        CodeCollectsOutputs,
        CodeEvaluatesWithGrad,
        CodeWithoutGraph,
    }
    Measurement {
        /// The tensors of the failing pass record an autograd graph.
        PassHasGraph,
        /// The model's weights ask for gradients, and the optimizer has another model's.
        UntrainedHasGradients,
        /// A variable gains a loss at each step, or some larger tensor.
        KeepsLosses,
        KeepsOutputs,
    }
    Prose {
        SaysGrows,
        SaysLeak,
        SaysSteady,
        SaysLate,
        SaysOnRepeat,
        SaysInEval,
        SaysInference,
        SaysTraining,
        SaysTrainingPassed,
        SaysAtStart,
        /// A server had started, and failed on its requests.
        SaysUnderLoad,
        SaysWorkers,
        SaysSaving,
        SaysDecoding,
        SaysAttention,
        SaysInOptimizer,
        SaysMetrics,
        SaysLongContext,
        SaysLoading,
        SaysReadingData,
        SaysSomeSamples,
        SaysSameStep,
        SaysLargeInput,
        SaysOneInput,
        SaysLargeBatch,
        SaysBatch,
        SaysBatchIsNoHelp,
        SaysInputIsNoHelp,
        SaysAllocatorIsNoHelp,
        SaysModelIsNoHelp,
        SaysSharedDevice,
        SaysDeviceWasFree,
        SaysOneDeviceFull,
        SaysLargeDataSet,
    }
}

impl Clue {
    /// Whether it is a sentence that a library prints.
    pub(crate) fn is_a_warning(self) -> bool {
        matches!(
            self,
            Self::OverlongSample
                | Self::LargeHostTensor
                | Self::LossBroadcasts
                | Self::VolatileIgnored
        )
    }

    /// Whether it tells what the job is for, and not where in it the failure came.
    pub(crate) fn is_a_purpose(self) -> bool {
        matches!(self, Self::NamesEvaluation | Self::UnderInference | Self::UnderTraining)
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
