//! Habits in pasted code that hold on to memory.

use std::sync::LazyLock;

use regex::Regex;

use super::{Spans, standing};
use crate::read::{Doc, Origin};
use crate::vocab::Clue;

/// `total += loss`, `losses.append(loss)` or `total = total + loss`, with nothing that detaches it.
static KEEPS_GRAPH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:\.(?:append|update)\((?:[ -'*-~]*[:,(\[])? *|\+= *|\w = \w+ \+ )(?:\w+[_.])?(?:loss|cost) *(?:[)#*/,}\]]|$)").expect("a valid pattern")
});

pub(super) fn clues(doc: &Doc, printed: &Spans) -> Vec<(Clue, usize)> {
    let found = [
        (Clue::CodeKeepsGraph, kept_graph(doc)),
        (Clue::CodeRetainsGraph, doc.find("retain_graph=True").next().map(|span| span.start)),
        (Clue::CodeRebuildsModel, rebuilt_model(doc, printed)),
        (Clue::CodeOnlyLoads, lone_load(doc)),
        (Clue::CodeCollectsFiles, collected_files(doc)),
        (Clue::CodeCollectsOutputs, collected_outputs(doc)),
        (Clue::CodeEvaluatesWithGrad, evaluation_with_grad(doc)),
        (
            Clue::CodeWithoutGraph,
            without_graph(doc).filter(|&at| !printed.contains(at) && opens_block(doc, at)),
        ),
    ];
    let found = found.into_iter().filter_map(|(clue, at)| Some((clue, at?)));
    found.filter(|&(_, at)| !standing::is_comment(doc, at)).collect()
}

fn kept_graph(doc: &Doc) -> Option<usize> {
    let places = [".append(", ".update(", "+=", "+ loss"]
        .into_iter()
        .flat_map(|mark| doc.find(mark).take(200));
    places.map(|span| span.start).find(|&at| {
        let line = doc.line_at(at).span.clone();
        let statement = doc.slice(line.start.max(at.saturating_sub(60))..line.end.min(at + 160));
        // Terms added to the loss itself are freed with it.
        !statement.trim_start().starts_with("loss +=") && KEEPS_GRAPH.is_match(statement)
    })
}

/// A second model assigned while nothing has released the first.
fn rebuilt_model(doc: &Doc, printed: &Spans) -> Option<usize> {
    let builds = |at: &usize| {
        let rest = doc.slice(*at..doc.line_at(*at).span.end);
        let value = rest
            .split_once(" = ")
            .filter(|(name, _)| !name.contains(' '))
            .map_or("", |(_, value)| value);
        let is_cell = doc.line_at(*at).origin == Origin::CodeCell;
        // A wrapper around the model, or the model moved, is not a second one.
        let reuses = ["(model,", "(model)", "=model,", "=model)", "model."]
            .iter()
            .any(|old| value.contains(old));
        (value.contains("from_pretrained(") || is_cell && value.contains('(')) && !reuses
    };
    let names = ["model =", "pipe ="].into_iter().flat_map(|name| doc.find(name).take(200));
    let mut places: Vec<usize> = names
        .map(|span| span.start)
        .filter(|&at| !printed.contains(at) && is_statement(doc, at))
        .filter(builds)
        .collect();
    places.sort_unstable();
    let [first, .., last] = places[..] else { return None };
    doc.find_any(&["del model", "del pipe", "else:"], first..last).is_none().then_some(last)
}

/// Whether the name at `at` opens a line of code, rather than standing in a comment or a message.
fn is_statement(doc: &Doc, at: usize) -> bool {
    let line = doc.line_at(at);
    let lead = doc.slice(line.span.start.max(at.saturating_sub(80))..at);
    line.origin != Origin::Output
        && lead.trim_start().chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
}

fn collected_files(doc: &Doc) -> Option<usize> {
    const DECODERS: [&str; 6] =
        ["imread(", "Image.open(", "load_img(", "np.load(", "librosa.load(", "read_csv("];
    let mut appends = doc.find(".append(").take(200).map(|span| span.start);
    appends.find(|&at| doc.find_any(&DECODERS, doc.around(at, 4, 0)).is_some())
}

fn collected_outputs(doc: &Doc) -> Option<usize> {
    let appends = [".append(model(", ".append(model.", ".append(net("];
    let call = doc.find_any(&appends, doc.whole()).filter(|_| records_graph(doc))?;
    let rest = call.end..doc.line_at(call.start).span.end;
    let detaches = ["detach(", "item(", "numpy(", "tolist(", "predict", "generate("];
    doc.find_any(&detaches, rest).is_none().then_some(call.start)
}

fn evaluation_with_grad(doc: &Doc) -> Option<usize> {
    doc.find(".eval()").next().filter(|_| records_graph(doc)).map(|eval| eval.start)
}

fn records_graph(doc: &Doc) -> bool {
    without_graph(doc).is_none()
}

/// Not the bare names, which people also use to say what they left out.
fn without_graph(doc: &Doc) -> Option<usize> {
    let calls = ["torch.no_grad", "paddle.no_grad", "inference_mode(", "set_grad_enabled("];
    doc.find_any(&calls, doc.whole()).map(|call| call.start)
}

fn opens_block(doc: &Doc, at: usize) -> bool {
    let lead = doc.slice(doc.line_at(at).span.start..at).trim_start();
    lead.starts_with("with ") || lead.starts_with('@')
}

/// A snippet that loads a model and never runs it can have failed only there.
fn lone_load(doc: &Doc) -> Option<usize> {
    const LOADS: [&str; 4] = [".from_pretrained(", "model.cuda()", "model.to(", "pipe.to("];
    const RUNS: [&str; 13] = [
        "generate",
        "epoch",
        "finetun",
        "train",
        "backward",
        ".fit(",
        "pipe(",
        "pipeline(",
        "= model(",
        ".chat(",
        "it/s",
        "infer",
        "训练",
    ];
    let load = doc.find_any(&LOADS, doc.whole())?;
    let runs = RUNS.iter().flat_map(|call| doc.find(call)).any(|span| doc.starts_word(span.start));
    (!runs).then_some(load.start)
}
