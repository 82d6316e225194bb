//! The ways in which a tool behaves. Causes and fixes ask for these, and never for a tool.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    // What its figures mean.
    /// What it calls allocated is its own tensors.
    CountsTensors,
    /// What it calls allocated can be all that is not free, whoever holds it.
    CountsAllProcesses,
    /// It counts physical memory, so swap does not help.
    CountsPhysicalMemory,
    /// It prints a request after rounding it up to a segment.
    RoundsToSegments,
    /// It asks for all of a program's temporaries in one block.
    AllocatesWholeProgram,
    /// It has a limit only when someone sets one.
    CapsOnRequest,
    /// It kills by score, so its victim may be small.
    KillsByScore,
    /// Its shared memory is its own, and no loader's.
    OwnsSharedMemory,
    /// Its message advises a smaller batch whatever went wrong.
    SuggestsSmallerBatch,
    SuggestsAllocatorOptions,
    /// It prints its settings under other names than those that set them.
    PrintsOtherNames,

    /// Its title is an ordinary word, or also something else's.
    HasCommonTitle,

    // What it does with memory.
    /// It runs models, in RAM when it has no device.
    RunsModels,
    /// A large request of its is an array of data.
    HoldsArrays,
    /// It takes nearly the whole device when it starts.
    Preallocates,
    /// It keeps a share of the device for its cache.
    ReservesShare,
    /// It runs a quantized file, and places each layer on a device or in RAM.
    PlacesLayers,
    /// It quantizes while it loads.
    QuantizesOnLoad,
    /// It builds a model from code, so no file tells the size.
    BuildsModels,
    /// Its model is an exported graph, whose operators cannot be swapped.
    RunsFixedGraph,
    /// Its one choice is the size of the model.
    ComesInSizes,
    /// It records a graph unless told not to.
    RecordsGraph,
    TurnsOffGradients,
    /// Its loop keeps no losses.
    KeepsNoLosses,
    /// It splits weights and optimizer state across its devices.
    ShardsState,
    /// It divides the state by one of ZeRO's stages.
    RunsZero,
    /// It works the accumulation out from the global batch.
    DerivesAccumulation,
    /// Its options stand before the program that it starts.
    Launches,
    /// It loads weights in their file's type, or in 32 or 16 bits whatever that is.
    KeepsFileType,
    LoadsIn32Bits,
    LoadsIn16Bits,
    /// It keeps the weights that it trains in 32 bits.
    WidensTrainedWeights,
    /// It fills each pass up to a number of tokens, whatever the batch and the length.
    BatchesByTokens,
    /// Its Adam needs no temporary copy of the state.
    FusesOptimizer,
    /// It does not start without room for one request of the full context.
    HoldsFullContext,
    /// Its length is of what it generates, after a prompt.
    AddsPrompt,
    /// The driver moves its optimizer's state to RAM when the device is short.
    PagesOptimizer,
    /// It updates each weight as its gradient arrives, and so keeps none.
    StepsInBackward,
    /// It has kernels of its own for norms and activations.
    FusesKernels,
    ChunksLoss,
    Checkpoints,
    /// It gives every linear layer an adapter.
    AdaptsAllLayers,
    /// It runs a frozen copy of the model beside the one that it trains.
    HoldsReference,
    /// Each of its samples is two sequences.
    PairsSamples,
    /// Each request that it runs at once has a cache of the whole context.
    CacheForEachRequest,
    /// The first argument of its commands is the model.
    TakesModelFirst,
    NeedsAWorker,
    ReadsText,
    Diffuses,

    // Whom it runs with.
    /// It reads a configuration file of its own, which an application's users can change too.
    HasOwnFile,
    /// Inference engines compute through it.
    CarriesEngines,
    /// It runs an inference engine while it trains.
    RunsEngine,
    /// It is a process of its own, and in no traceback.
    RunsApart,
    /// Its scripts borrow a trainer's words, and have loops of their own.
    HasOwnLoop,
    /// It can run a model too, but few use it for that.
    MostlyTrains,
    /// Models are trained on it too.
    AlsoTrains,
}
