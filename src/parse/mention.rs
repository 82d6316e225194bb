//! Tells a message that was printed from one that code or advice only mentions.

use super::Failure;
use super::figures::Field;
use crate::read::{Doc, Origin};

/// How much of a line before a message is read to judge it.
const LEAD: usize = 120;

const CODE: &[&str] = &[
    "except ",
    "catch (",
    "catch(",
    "raise ",
    "throw ",
    "grep ",
    "isinstance(",
    "raises(",
    "print(",
    "printf(",
    "echo ",
    "assert ",
    "import ",
    "class ",
    "match=",
    "re.search(",
    "re.compile(",
    ".warning(",
    ".warn(",
    ".info(",
    ".error(",
    ".startswith(",
    ".contains(",
    "suppress(",
    "case ",
    "return \"",
    "has no attribute ",
];

const HYPOTHETICAL: &[&str] = &[
    "if you ",
    "if your ",
    "if it ",
    "if a ",
    "if an ",
    "if the ",
    "if there ",
    "in case ",
    "should you ",
    "when you ",
    "to avoid ",
    "avoids ",
    "avoiding ",
    "to prevent ",
    "prevents ",
    "may cause ",
    "can cause ",
    "might cause ",
    "may lead ",
    "can lead ",
    "may result ",
    "may see ",
    "may get ",
    "might see ",
    "might get ",
    "risk of ",
    "no more ",
    "如果",
    "若",
    "避免",
    "防止",
    "以免",
    "可能会",
    "可能导致",
];

pub(super) fn is_mention(doc: &Doc, failure: &Failure) -> bool {
    let line = doc.line_at(failure.span.start);
    let figures = &failure.figures;
    let states_size = figures.get(Field::Requested).is_some() || figures.count() >= 2;
    match line.origin {
        Origin::CodeCell | Origin::TextCell => return figures.count() < 2,
        _ if states_size => return false,
        _ => {}
    }
    let from = line.span.start.max(failure.span.start.saturating_sub(LEAD));
    let lead = doc.slice(from..failure.span.start).to_lowercase();
    // The middle of a name, such as a test's.
    if lead.strip_suffix('_').is_some_and(|name| name.ends_with(char::is_alphanumeric)) {
        return true;
    }
    let rest = doc.slice(failure.span.end..line.span.end.min(failure.span.end + LEAD));
    is_code(&lead, rest)
        || is_hypothetical(&lead)
        || is_named(&lead, rest)
        || is_handled(&lead, rest)
}

/// Whether a line suggests what stands at `at`, rather than stating it.
pub(super) fn is_advised(doc: &Doc, at: usize) -> bool {
    const SUGGESTING: &[&str] = &[
        "tip:",
        "hint:",
        "try ",
        "consider ",
        "you can ",
        "please ",
        "recommend",
        "for example",
        "usage:",
        "should i ",
        "can i ",
        "not tried",
        "n't tried",
        "建议",
        "可以",
        "例如",
    ];
    let lead =
        doc.slice(doc.line_at(at).span.start.max(at.saturating_sub(LEAD))..at).to_lowercase();
    let is_own_attempt = lead.contains("i try ") || lead.contains("retry ");
    let sentence = last_sentence(&lead);
    is_hypothetical(&lead)
        || sentence.starts_with("example:")
        || !is_own_attempt && SUGGESTING.iter().any(|words| sentence.contains(words))
}

fn last_sentence(text: &str) -> &str {
    [". ", "。", "! ", "? "]
        .iter()
        .fold(text, |text, stop| text.rsplit(stop).next().unwrap_or(text))
}

fn is_code(lead: &str, rest: &str) -> bool {
    // In a flattened traceback the statement that raised stands right before what it printed.
    let statement = CODE.iter().filter_map(|word| lead.rfind(word)).max().map(|at| &lead[at..]);
    let is_open = |statement: &str| {
        let is_quote = |&(at, _): &(usize, &str)| {
            !statement[at..].starts_with("'s ") && !statement[at..].starts_with("'t ")
        };
        let in_string = statement.match_indices(['"', '\'']).filter(is_quote).count() % 2 == 1;
        in_string || !(statement.contains(": ") || statement.split_whitespace().count() > 5)
    };
    let is_tested = ["\" in ", "' in ", "\" not in ", "' not in "].iter().any(|test| {
        rest.split_once(test).is_some_and(|(between, operand)| {
            let operand = operand.split_whitespace().next().unwrap_or_default();
            between.len() < 40 && (operand.contains(['(', ':', '[']) || lead.contains("if "))
        })
    });
    let is_comment = (["# ", "// "].iter().any(|mark| lead.trim_start().starts_with(mark))
        || lead.contains(";  //")
        || lead.contains("; //"))
        && !lead.contains("error:");
    let ends_statement = lead.ends_with('"') && rest.starts_with("\";");
    statement.is_some_and(is_open)
        || is_tested
        || is_comment
        || ends_statement
        || lead.ends_with("== ")
}

/// "A CUDA out of memory error" names a kind of error, and quotes none.
fn is_named(lead: &str, rest: &str) -> bool {
    let is_generic = rest.starts_with(" errors")
        || rest.starts_with(" issues")
        || lead.ends_with(" a ")
        || lead.ends_with(" an ");
    is_generic
        && [" error", " issue", " problem", " exception"].iter().any(|noun| rest.starts_with(noun))
}

/// A change log's "fix …", a policy's "retry on …", or an item in a list of errors.
fn is_handled(lead: &str, rest: &str) -> bool {
    const VERBS: [&str; 12] = [
        "not", "never", "longer", "fix", "fixes", "fixed", "handle", "handles", "catch", "catches",
        "on", "修复",
    ];
    let last_word = lead.split_whitespace().next_back().unwrap_or_default();
    let is_listed = lead.trim_end().ends_with(['[', '(', ','])
        && !lead.ends_with("error(")
        && rest.starts_with(',')
        || lead.ends_with(", ") && rest.starts_with([']', ')']);
    let is_past = rest.trim_start_matches('`').starts_with(" is no longer");
    is_listed
        || is_past
        || VERBS.contains(&last_word)
            && !lead.contains("how ")
            && !lead.contains("fail")
            && !lead.contains("die")
}

fn is_hypothetical(lead: &str) -> bool {
    let sentence = last_sentence(lead);
    let is_printed = sentence.contains("error: ") && !sentence.contains(['"', '`']);
    !is_printed && HYPOTHETICAL.iter().any(|words| sentence.contains(words))
}
