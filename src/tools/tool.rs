//! How a tool is declared.

use super::{Row, Syntax};
use crate::vocab::{Clue, Framework, Key, Role, Version, setters};

/// A program or library that people run, whose words a fix must use.
#[derive(Debug)]
pub(crate) struct Tool {
    /// Its id in reports.
    pub(crate) name: &'static str,
    pub(crate) layer: Layer,
    /// Of its options, unless one has its own.
    pub(crate) syntax: Syntax,
    /// What a job that uses it is for, if that follows.
    pub(crate) role: Role,
    /// The framework whose messages are its own.
    pub(crate) reports: Option<Framework>,
    /// What marks one of its frames.
    pub(crate) paths: &'static [&'static str],
    /// What only it prints, or only its users type.
    pub(crate) prints: &'static [&'static str],
    pub(crate) shown_by: Option<Clue>,
    /// How the commands that start it begin.
    pub(crate) commands: &'static [&'static str],
    /// What a report calls it beside its version, and what logs do.
    pub(crate) package: Option<(&'static str, &'static str)>,
    /// Words that it no longer prints, and the last release that did.
    pub(crate) old_words: &'static [(&'static str, Version)],
    /// The tools that run whenever it does.
    pub(crate) built_on: &'static [&'static Tool],
    pub(crate) traits: &'static [Trait],
    /// The settings that using it implies.
    pub(crate) turns_on: &'static [Key],
    /// Of two that make a change, the earlier is used.
    pub(crate) options: &'static [Row],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// Its users have its options, and no code of the framework's to change.
    Application,
    Library,
    /// Where a job runs.
    Platform,
    Framework,
    /// The user's own code, which every job has.
    Script,
}

/// A way in which a tool behaves. Causes and fixes ask for these, and never for a tool.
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
    /// It works the accumulation out from the global batch.
    DerivesAccumulation,
    /// The first argument of its commands is the model.
    TakesModelFirst,
    NeedsAWorker,
    ReadsText,
    Diffuses,

    // Whom it runs with.
    /// Inference engines compute through it.
    CarriesEngines,
    /// It runs an inference engine while it trains.
    RunsEngine,
    /// It is a process of its own, and in no traceback.
    RunsApart,
    /// Its scripts borrow a trainer's words, and have loops of their own.
    HasOwnLoop,
    /// Models are trained on it too.
    AlsoTrains,
    /// A kill names no framework, and this is by far the commonest under one.
    PresumedUnderKill,
}

impl PartialEq for Tool {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Tool {
    pub(super) const fn new(name: &'static str, layer: Layer, syntax: Syntax) -> Self {
        Self {
            name,
            layer,
            syntax,
            role: Role::Unknown,
            reports: None,
            paths: &[],
            prints: &[],
            shown_by: None,
            commands: &[],
            package: None,
            old_words: &[],
            built_on: &[],
            traits: &[],
            turns_on: &[],
            options: &[],
        }
    }

    /// A tool that is known by its messages.
    pub(super) const fn of(framework: Framework, layer: Layer, syntax: Syntax) -> Self {
        Self { reports: Some(framework), ..Self::new(framework.id(), layer, syntax) }
    }

    pub(super) const fn package(self, title: &'static str, name: &'static str) -> Self {
        Self { package: Some((title, name)), ..self }
    }

    setters! {
        shown_by: Clue => Some,
        commands: &'static [&'static str],
        old_words: &'static [(&'static str, Version)],
        role: Role,
        paths: &'static [&'static str],
        prints: &'static [&'static str],
        built_on: &'static [&'static Tool],
        traits: &'static [Trait],
        turns_on: &'static [Key],
        options: &'static [Row],
    }

    pub(crate) fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }
}
