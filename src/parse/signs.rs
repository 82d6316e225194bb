//! Fixed words in a program's output that show where it ran and what it was doing.

use super::{Field, Spans, standing, template};
use crate::read::{Doc, Span};
use crate::tools::{TOOLS, Tool};
use crate::vocab::Clue;

#[rustfmt::skip]
const SIGNS: &[(Clue, &[&str])] = &[
    (Clue::Windows, &["WinError", "python.exe", ".dll", "Windows 1", "Windows Server",
        "DefaultCPUAllocator: not enough memory"]),
    (Clue::PowerShell, &["PowerShell", "$env:", "NativeCommandError"]),
    (Clue::Wsl, &["WSL2", "/wsl", "under WSL", "in WSL", "on WSL",
        "17179869184.00 GiB memory in use"]),
    (Clue::SmallVm, &["Docker Desktop", "WSL2", ".wslconfig", "colima", "VirtualBox"]),
    (Clue::InWorker, &["PoolWorker-", "Process SpawnProcess", "Process ForkProcess",
        "multiprocessing\\spawn.py"]),
    (Clue::InTileable, &["ESRGAN", "upscal", "VAEDecode", "vae.decode(", "VAEEncode"]),
    (Clue::UnderVision, &["image_pad", "vision_start", "<image>", "Qwen2-VL", "Qwen2.5-VL",
        "Qwen3-VL", "InternVL", "llava", "MiniCPM-V"]),
    (Clue::PoolTaken, &["Created device /job:", "Created TensorFlow device"]),
    (Clue::Python32, &["32 bit (Intel)", "32-bit Python", "Program Files (x86)Python"]),
    (Clue::Notebook, &["ipython-input", "Cell In[", "ipykernel", "Jupyter", "Colab", "Kaggle",
        "!python ", "!pip "]),
    (Clue::LoadingWeights, &["Loading checkpoint", "Loading model", "Loading weights",
        "Loading safetensors", "Loading pipeline components", "Loading the model",
        "load_tensors:"]),
    (Clue::ReadingData, &["Loading data", "Reading data", "Loading training data",
        "Generating train split", "Caching images", "Loading features", "Tokenizing"]),
    (Clue::StartingWorkers, &["dataloader workers", "worker processes", "Starting workers",
        "(num_proc=", "concurrent workers", "Using cpu count"]),
    (Clue::Evaluating, &["Running Evaluation", "Running Prediction", "Evaluating:", "Validation:",
        "Validating:", "Validation DataLoader"]),
    (Clue::MappingRefused, &["failed to map segment", "can't start new thread",
        "pthread_create failed"]),
    (Clue::LossBroadcasts, &["incorrect results due to broadcasting"]),
    (Clue::VolatileIgnored, &["volatile was removed"]),
    (Clue::OverlongSample, &["sequence length is longer than the specified maximum"]),
    (Clue::AsyncAllocator, &["cudaMallocAsync", "Allocation on device"]),
];

/// A sign that is printed more often than this keeps its last places.
const MAX_PLACES: usize = 16;

pub(super) fn triggers() -> impl Iterator<Item = &'static str> {
    SIGNS
        .iter()
        .map(|&(_, phrases)| phrases)
        .chain(TOOLS.iter().map(|tool| tool.prints))
        .flatten()
        .copied()
}

/// The tools that the log names, at their first and last places.
pub(super) fn tools(doc: &Doc, spoken: &Spans) -> Vec<(&'static Tool, usize)> {
    let mut named = Vec::new();
    for (tool, words) in TOOLS
        .iter()
        .flat_map(|tool| tool.prints.iter().chain(tool.called).map(move |words| (tool, words)))
    {
        // Its name is also part of paths, and of the names of models.
        let is_said = |span: &Span| {
            spoken.contains(span.start)
                && !doc
                    .slice(span.end..span.end + 1)
                    .starts_with(|c: char| c.is_ascii_alphabetic() || "/_".contains(c))
        };
        let places =
            doc.find_words(words).filter(|span| tool.prints.contains(words) || is_said(span));
        let places: Vec<usize> = places.map(|span| span.start).collect();
        let counts =
            |at: &&usize| standing::is_stated(doc, **at) && !standing::is_listed(doc, **at);
        let ends = places
            .iter()
            .filter(counts)
            .take(MAX_PLACES)
            .chain(places.iter().rev().filter(counts).take(MAX_PLACES));
        named.extend(ends.map(|&at| (tool, at)));
    }
    named
}

/// Whether a log has one of the phrases, outside comments and lists of packages.
pub(crate) fn shows(doc: &Doc, phrases: &[&str]) -> bool {
    let counts = |phrase: &str, at: usize| {
        // The search ignores dashes.
        (!phrase.starts_with("--") || doc.slice(at.saturating_sub(2)..at) == "--")
            && !standing::is_comment(doc, at)
            && !standing::is_listed(doc, at)
    };
    phrases
        .iter()
        .any(|phrase| doc.find(phrase).take(MAX_PLACES).any(|span| counts(phrase, span.start)))
}

pub(super) fn find(doc: &Doc, advice: &Spans) -> Vec<(Clue, usize)> {
    let mut clues = Vec::new();
    for &(clue, phrases) in SIGNS {
        let places =
            phrases.iter().flat_map(|phrase| doc.find_words(phrase)).map(|span| span.start);
        let mut places: Vec<usize> =
            places.filter(|&at| !advice.contains(at) && standing::is_stated(doc, at)).collect();
        places.sort_unstable();
        clues.extend(places.into_iter().rev().take(MAX_PLACES).map(|at| (clue, at)));
    }
    let text = doc.text();
    let is_drive = |&(at, _): &(usize, &str)| {
        at > 0 && text.as_bytes()[at - 1].is_ascii_alphabetic() && doc.starts_word(at - 1)
    };
    clues.extend(text.match_indices(":\\").find(is_drive).map(|(at, _)| (Clue::Windows, at)));
    let prompt = doc
        .lines()
        .iter()
        .map(|line| line.span.start)
        .find(|&at| doc.slice(at..at + 3) == "PS " && doc.slice(at + 4..at + 6) == ":\\");
    clues.extend(prompt.map(|at| (Clue::PowerShell, at)));
    clues.extend(
        text.find("-32\\")
            .filter(|&at| doc.slice(at.saturating_sub(9)..at).contains("ython"))
            .map(|at| (Clue::Python32, at)),
    );
    let rounds = ["Trial {wanted:B}", "Fold {wanted:B}", "Fold: {wanted:B}"]
        .into_iter()
        .flat_map(|form| template::find(doc, form, doc.whole()));
    let mut later = rounds.filter(|(span, found)| {
        doc.starts_word(span.start) && found.bytes(Field::Wanted) >= Some(2)
    });
    clues.extend(later.next().map(|(span, _)| (Clue::LaterRound, span.start)));
    clues
}
