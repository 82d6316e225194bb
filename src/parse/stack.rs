//! What a traceback says: the operator, the phase, the user's own frame and the tools.

mod operator;
mod patterns;

use super::{Frame, meaning};
use crate::read::squeezed;
use crate::tools::{TOOLS, Tool};
use crate::vocab::{Clue, Phase};
pub(crate) use operator::operator_clues;
use operator::{ANY_CALLEE, arithmetic, is_entry_point, operator_in};
use patterns::{ANYWHERE, INNERMOST, PHASES};

/// Frames that only pass a call on.
const WRAPPERS: &[&str] = &[
    "_call_impl",
    "_wrapped_call_impl",
    "decorate_context",
    "decorate_autocast",
    "wrapper",
    "inner",
    "reraise",
    "error_handler",
    "raise_from",
    "raise_from_not_ok_status",
    "quick_execute",
    "_fn",
];

/// Libraries whose `__call__` is no forward pass.
const WITHOUT_MODELS: &[&str] =
    &["sklearn/", "joblib/", "pandas/", "scipy/", "numpy/", "multiprocessing/"];

/// The frames of one failure, outermost first, prepared for matching.
pub(crate) struct Stack<'a> {
    frames: &'a [Frame],
    keys: Vec<String>,
}

impl<'a> Stack<'a> {
    pub(crate) fn new(frames: &'a [Frame]) -> Self {
        let key = |frame: &Frame| {
            squeezed(&format!(
                "{}|{}|{}",
                frame.path.replace('\\', "/"),
                frame.function,
                frame.source.split(" # ").next().unwrap_or_default()
            ))
        };
        Self { frames, keys: frames.iter().map(key).collect() }
    }

    /// The innermost of the frames from `first` on that matches a pattern.
    fn find(&self, first: usize, patterns: &[&str]) -> Option<usize> {
        let keys = self.keys.get(first..).filter(|keys| !keys.is_empty())?;
        let patterns: Vec<String> = patterns.iter().map(|pattern| squeezed(pattern)).collect();
        let matches = |key: &String| patterns.iter().any(|pattern| key.contains(pattern));
        keys.iter().rposition(matches).map(|nth| first + nth)
    }

    pub(crate) fn has(&self, patterns: &[&str]) -> bool {
        self.find(0, patterns).is_some()
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        let holds = |&&(phase, patterns): &&(Phase, &[&str])| {
            // Some trainers run the whole pass inside the optimizer's step.
            let wraps_pass = |nth: usize| {
                phase == Phase::Optimizer
                    && self.find(nth, &["|forward|", "|training_step|"]).is_some()
            };
            let is_other_call = |nth: usize| {
                phase == Phase::Forward
                    && WITHOUT_MODELS.iter().any(|path| self.keys[nth].contains(path))
            };
            self.find(0, patterns).is_some_and(|nth| !wraps_pass(nth) && !is_other_call(nth))
        };
        let builds_layer = || {
            self.find(
                0,
                &[
                    "nn/modules/linear.py|__init__|",
                    "nn/modules/sparse.py|__init__|",
                    "nn/modules/conv.py|__init__|",
                ],
            )
        };
        PHASES
            .iter()
            .find(holds)
            .map(|&(phase, _)| phase)
            .or_else(|| builds_layer().map(|_| Phase::Load))
    }

    fn innermost(&self) -> Option<usize> {
        let passes_on = |frame: &Frame| {
            WRAPPERS.contains(&frame.function.as_str())
                || frame.source.contains(".reraise(")
                || frame.source.contains("(*args, **kw")
        };
        self.frames.iter().rposition(|frame| !passes_on(frame) && !is_native(frame))
    }

    /// The frame by which two failures are told to be in the same place.
    pub(crate) fn place(&self) -> Option<&'a Frame> {
        self.innermost().map(|nth| &self.frames[nth])
    }

    pub(crate) fn operator(&self) -> Option<String> {
        // Compiled code that was reached through a wrapper is known only by its own name.
        let caller = self.frames.iter().rposition(|frame| !is_native(frame));
        if let Some(last) =
            self.frames.last().filter(|last| is_native(last) && caller != self.innermost())
        {
            return Some(last.function.clone()).filter(|name| !name.is_empty());
        }
        // A check that refuses to go on is not an operator.
        let frame = self
            .place()
            .filter(|frame| !frame.source.starts_with("raise ") && !frame.is_last_shown)?;
        if frame.source.contains("run_backward")
            || frame.function.contains("backward") && frame.source.is_empty()
        {
            return Some("backward".to_owned());
        }
        let function = || {
            Some(frame.function.clone()).filter(|name| !name.is_empty() && !name.starts_with('<'))
        };
        frame
            .marked
            .and_then(arithmetic)
            .map(str::to_owned)
            .or_else(|| operator_in(&frame.source))
            .filter(|name| !ANY_CALLEE.contains(&name.as_str()))
            .or_else(function)
            .filter(|name| !is_entry_point(name))
    }

    /// The innermost frame outside installed packages, and if possible outside a library's clone.
    pub(crate) fn user_frame(&self) -> Option<&'a Frame> {
        let is_own = |frame: &&Frame| !frame.path.is_empty() && !is_installed(frame);
        let paths = TOOLS.iter().flat_map(|tool| tool.paths);
        let is_library = |frame: &&Frame| {
            let path = frame.path.replace('\\', "/");
            paths.clone().any(|part| path.contains(part))
        };
        self.frames.iter().rev().filter(is_own).min_by_key(is_library)
    }

    pub(crate) fn tools(&self) -> Vec<&'static Tool> {
        TOOLS
            .iter()
            .filter(|tool| !tool.paths.is_empty() && self.find(0, tool.paths).is_some())
            .collect()
    }

    /// Each clue with the position of the frame that shows it.
    pub(crate) fn clues(&self) -> Vec<(Clue, usize)> {
        // A functional wrapper such as `F.softmax` says less than the statement that called it.
        let is_thin = |key: &String| {
            [
                "nn/functional.py",
                "torch/functional.py",
                "torch/tensor.py",
                "modules/linear.py",
                "modules/module.py",
                "/numpy/",
                "/scipy/",
            ]
            .iter()
            .any(|path| key.contains(path))
        };
        let inner = self.keys.iter().rposition(|key| !is_thin(key)).unwrap_or(0);
        let search = |table: &'static [(Clue, &[&str])], first| {
            table
                .iter()
                .filter_map(move |&(clue, patterns)| Some((clue, self.find(first, patterns)?)))
        };
        let mut found: Vec<(Clue, usize)> =
            search(INNERMOST, inner).chain(search(ANYWHERE, 0)).collect();
        if let Some(layer) = self.find(inner.saturating_sub(3), &["attention", "attn"]) {
            found.push((Clue::InAttentionLayer, layer));
            let scores =
                self.find(inner, &["matmul(", "bmm(", "einsum(", "softmax(", " @ ", "masked_fill"]);
            found.extend(scores.map(|nth| (Clue::InScores, nth)));
        }
        found.extend(self.meanings(inner));
        found
            .into_iter()
            .map(|(clue, nth)| (clue, self.frames[nth].span.end.saturating_sub(1)))
            .collect()
    }

    /// What the names of the frames mean, innermost first. `inner` is the statement that failed.
    fn meanings(&self, inner: usize) -> impl Iterator<Item = (Clue, usize)> {
        self.frames.iter().enumerate().rev().flat_map(move |(nth, frame)| {
            let is_own = !is_installed(frame);
            let script = is_own.then_some(&frame.path);
            // An outer statement may only have begun with its first call, as a loop's header does.
            let callee =
                operator_in(&frame.source).filter(|_| nth + 1 == self.frames.len() || nth == inner);
            let target =
                frame.source.split_once(" = ").filter(|_| nth == inner).map(|(name, _)| name);
            // A library's loop has its own patterns, and its helpers validate and test all sorts.
            let is_telling = move |clue: &Clue| is_own || !clue.is_a_purpose();
            let names = meaning::of(&frame.function).chain(
                callee
                    .into_iter()
                    .flat_map(|name| meaning::of(name.rsplit('.').next().unwrap_or_default())),
            );
            let of_result =
                target.into_iter().flat_map(meaning::of).filter(|&clue| clue == Clue::InAllPairs);
            let all = names
                .filter(is_telling)
                .chain(of_result)
                .chain(script.into_iter().flat_map(|path| meaning::of_script(path)));
            all.map(move |clue| (clue, nth))
        })
    }
}

pub(super) fn is_installed(frame: &Frame) -> bool {
    const PLACES: [&str; 10] = [
        "-packages/",
        "/lib/python",
        "/Lib/",
        "<frozen",
        "<string>",
        "<__array",
        "torchinductor_",
        "/bin/",
        "/torch/",
        "__autograph",
    ];
    let path = frame.path.replace('\\', "/");
    is_native(frame) || PLACES.iter().any(|part| path.contains(part))
}

fn is_native(frame: &Frame) -> bool {
    [".cpp", ".cc", ".h", ".pyx", ".pxi"].iter().any(|end| frame.path.ends_with(end))
}
