//! Fixed words in a program's output that show where it ran and what it was doing.

use super::settings::FAMILIES;
use super::{Field, Spans, meaning, standing, template};
use crate::read::{Doc, Span};
use crate::tools::{TOOLS, Tool};
use crate::vocab::Clue;

/// Of a language model that is also given images.
#[rustfmt::skip]
const SEES_AND_READS: &[&str] = &["image_pad", "VL-Instruct", "vision_start", "<image>", "Qwen2-VL",
    "Qwen2.5-VL", "Qwen3-VL", "InternVL", "llava", "MiniCPM-V"];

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
    (Clue::InTileable, &["ESRGAN", "upscal", "VAEDecode", "vae.decode(", "VAEEncode", "decoding latent"]),
    (Clue::UnderLanguageModel, FAMILIES),
    (Clue::UnderLanguageModel, SEES_AND_READS),
    (Clue::UnderVision, SEES_AND_READS),
    (Clue::UnderDiffusion, &["stable diffusion", "txt2img", "img2img", "text-to-image", "text-to-video", "image-to-video", "SDXL", "FLUX.1", "ControlNet", "Dreambooth", "AnimateDiff", "CogVideo", "HunyuanVideo", "Wan2.", "AutoencoderKL", "文生图", "文生视频", "图生视频"]),
    (Clue::UnderSpeech, &["whisper", "text-to-speech", "speech recognition", "vocoder", ".wav", "语音"]),
    (Clue::UnderSearch, &["GridSearchCV", "RandomizedSearchCV", "cross_val_score", "KFold", "optuna", "keras_tuner", "hyperopt"]),
    (Clue::BesidePool, &["torch_xla", "import jax", "import tensorflow"]),
    (Clue::InPod, &["CrashLoopBackOff", "kubectl "]),
    (Clue::Loaded, &["model loaded", "loaded successfully", "start training", "starting training", "starting prediction", "running inference"]),
    (Clue::PoolTaken, &["Created device /job:", "Created TensorFlow device"]),
    (Clue::Python32, &["32 bit (Intel)", "32-bit Python", "Program Files (x86)Python"]),
    (Clue::Notebook, &["ipython-input", "Cell In[", "ipykernel", "Jupyter", "Colab", "Kaggle",
        "!python ", "!pip "]),
    (Clue::LoadingWeights, &["Loading checkpoint", "Loading model", "Loading weights",
        "Loading safetensors", "Loading pipeline components", "Loading the model",
        "load_tensors:", "Starting to load model"]),
    (Clue::ReadingData, &["Loading data", "Reading data", "Loading training data",
        "Generating train split", "Caching images", "Loading features", "Tokenizing"]),
    (Clue::StartingWorkers, &["dataloader workers", "worker processes", "Starting workers",
        "(num_proc=", "concurrent workers", "Using cpu count"]),
    (Clue::Evaluating, &["Running Evaluation", "Running Prediction", "Evaluating:", "Validation:",
        "Validating:", "Validation DataLoader"]),
    (Clue::MappingRefused, &["failed to map segment", "can't start new thread",
        "pthread_create failed"]),
    (Clue::LossBroadcasts, &["incorrect results due to broadcasting"]),
    (Clue::CollectiveTimedOut, &["collective operation timeout"]),
    (Clue::VolatileIgnored, &["volatile was removed"]),
    (Clue::OverlongSample, &["sequence length is longer than the specified maximum"]),
    (Clue::LargeHostTensor, &["exceeds 10% of"]),
    (Clue::AsyncAllocator, &["cudaMallocAsync", "Allocation on device"]),
];

/// How ComfyUI's report names the step of a workflow that failed.
const NODE: &str = "Node Type:";

/// Counts of the models that one process has built, and the least that shows an earlier one. Keras
/// numbers what it names, and one model may have several inputs.
const ROUNDS: [(&str, u64); 5] = [
    ("Trial {wanted:B}", 2),
    ("Fold {wanted:B}", 2),
    ("Fold: {wanted:B}", 2),
    ("Model: \"sequential_{wanted:B}", 3),
    ("input_{wanted:B} (InputLayer)", 10),
];

/// A sign that is printed more often than this keeps its last places.
const MAX_PLACES: usize = 16;

pub(super) fn triggers() -> impl Iterator<Item = &'static str> {
    SIGNS
        .iter()
        .map(|&(_, phrases)| phrases)
        .chain([&[NODE][..]])
        .chain(TOOLS.iter().map(|tool| tool.prints))
        .flatten()
        .copied()
}

/// The tools that the log names, at their first and last places.
pub(super) fn tools(doc: &Doc, spoken: &Spans) -> Vec<(&'static Tool, usize)> {
    let mut named = Vec::new();
    let names = TOOLS.iter().flat_map(|tool| {
        let said = tool.spoken_names().filter(|_| !spoken.0.is_empty());
        tool.prints.iter().copied().chain(said).map(move |words| (tool, words))
    });
    for (tool, words) in names {
        // Its name is also part of paths, and of the names of models.
        let is_said = |span: &Span| {
            spoken.contains(span.start)
                && !doc
                    .slice(span.end..span.end + 1)
                    .starts_with(|c: char| c.is_ascii_alphabetic() || "/_".contains(c))
        };
        let places =
            doc.find_words(words).filter(|span| tool.prints.contains(&words) || is_said(span));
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
    clues.extend(later_round(doc).map(|at| (Clue::LaterRound, at)));
    clues.extend(failed_node(doc));
    clues
}

fn later_round(doc: &Doc) -> Option<usize> {
    ROUNDS.iter().find_map(|&(form, least)| {
        let mut counts = template::find(doc, form, doc.whole());
        let later = counts.find(|(span, found)| {
            doc.starts_word(span.start) && found.bytes(Field::Wanted) >= Some(least)
        });
        later.map(|(span, _)| span.start)
    })
}

/// What the name of the node that failed means.
fn failed_node(doc: &Doc) -> impl Iterator<Item = (Clue, usize)> {
    doc.find(NODE).take(1).flat_map(|span| {
        let rest = doc.slice(span.end..doc.line_at(span.start).span.end.min(span.end + 80));
        let name = rest.split([' ', '*']).find(|word| !word.is_empty()).unwrap_or_default();
        meaning::of(name).map(move |clue| (clue, span.start))
    })
}
