//! Fixed words in a program's output that show where it ran and what it was doing.

use super::{Field, Spans, standing, template};
use crate::read::Doc;
use crate::tools::{TOOLS, Tool};
use crate::vocab::Clue;

#[rustfmt::skip]
const SIGNS: &[(Clue, &[&str])] = &[
    (Clue::Windows, &["WinError", "python.exe", ".dll", "Windows 1", "Windows Server",
        "DefaultCPUAllocator: not enough memory"]),
    (Clue::Wsl, &["WSL2", "/wsl", "under WSL", "in WSL", "on WSL",
        "17179869184.00 GiB memory in use"]),
    (Clue::SmallVm, &["Docker Desktop", "WSL2", ".wslconfig", "colima", "VirtualBox"]),
    (Clue::InWorker, &["PoolWorker-", "Process SpawnProcess", "Process ForkProcess",
        "multiprocessing\\spawn.py"]),
    (Clue::InTileable, &["ESRGAN", "upscal", "VAEDecode", "vae.decode(", "VAEEncode"]),
    (Clue::PoolTaken, &["Created device /job:", "Created TensorFlow device"]),
    (Clue::Python32, &["32 bit (Intel)", "32-bit Python", "Program Files (x86)Python"]),
    (Clue::Notebook, &["ipython-input", "Cell In[", "ipykernel", "Jupyter", "Colab", "Kaggle"]),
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
pub(super) fn tools(doc: &Doc) -> Vec<(&'static Tool, usize)> {
    let mut named = Vec::new();
    for (tool, words) in
        TOOLS.iter().flat_map(|tool| tool.prints.iter().map(move |words| (tool, words)))
    {
        let places: Vec<usize> = doc.find_words(words).map(|span| span.start).collect();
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
