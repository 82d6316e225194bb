//! Reads the frames of Python tracebacks, as each printer writes them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit1, multispace0, one_of, space0};
use nom::combinator::{fail, opt, recognize, verify};
use nom::sequence::{delimited, preceded};

use super::token::{Parsed, phrase};
use crate::read::{Doc, Line, Span, whole_words};

const MAX_PATH: usize = 400;
pub(super) const MAX_SOURCE: usize = 300;

/// How much text after a frame's heading may belong to it.
const MAX_BODY: usize = 4000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    pub(crate) path: String,
    pub(crate) line: Option<u32>,
    pub(crate) function: String,
    /// The statement that was running.
    pub(crate) source: String,
    /// The binary operator in it that Python marked as the one that failed.
    pub(crate) marked: Option<char>,
    /// An ellipsis stands where the frames below it were cut out.
    pub(crate) is_last_shown: bool,
    pub(crate) span: Span,
}

/// Every frame in the log, in its order.
pub(super) fn frames(doc: &Doc) -> Vec<Frame> {
    let text = doc.text();
    let read_at = |start: usize, heading: fn(&str) -> Parsed<'_, Frame>| {
        let (rest, frame) = heading(&text[start..]).ok()?;
        Some(Frame { span: start..text.len() - rest.len(), ..frame })
    };
    let quoted =
        doc.find("File \"").chain(doc.find("文件\"")).filter_map(|at| read_at(at.start, cpython));
    let cells =
        doc.find("Cell In").chain(doc.find("Input In [")).filter_map(|at| read_at(at.start, cell));
    let bare = doc.find(".py").chain(doc.find("<ipython-input")).filter_map(|at| {
        let lead = doc.slice(at.start.saturating_sub(MAX_PATH)..at.start);
        let word = lead.rsplit([' ', '\n', '"']).next().unwrap_or_default();
        let mut frame = read_at(at.start - word.len(), ipython)?;
        frame.path.insert_str(0, path_above(doc, frame.span.start).unwrap_or_default());
        Some(frame)
    });
    let mut frames: Vec<Frame> = quoted.chain(cells).chain(bare).collect();
    frames.sort_by_key(|frame| frame.span.start);
    frames.dedup_by(|next, kept| next.span.start < kept.span.end);
    for nth in 0..frames.len() {
        let heading = doc.line_at(frames[nth].span.start);
        let mut later = frames[nth + 1..].iter().take(64).map(|frame| frame.span.start);
        let next = later.find(|&start| doc.line_at(start).may_share_writer(heading));
        read_source(doc, &mut frames[nth], next.unwrap_or(text.len()));
    }
    frames
}

/// The start of a path that rich cut at the edge of its box, if the rest of it is at `at`.
fn path_above(doc: &Doc, at: usize) -> Option<&str> {
    let unboxed = |span: Span| doc.slice(span).trim_matches(['│', ' ']);
    let above = unboxed(doc.lines()[doc.row(at).checked_sub(1)?].span.clone());
    let is_cut = (60..=MAX_PATH).contains(&above.len())
        && above.contains(['/', '\\'])
        && !above.contains(' ')
        && !above.contains(".py:");
    (is_cut && unboxed(doc.line_at(at).span.start..at).is_empty()).then_some(above)
}

/// `File "train.py", line 3, in main`, or its translation.
fn cpython(input: &str) -> Parsed<'_, Frame> {
    let opening = alt((phrase("File \""), phrase("文件\"")));
    let path = delimited(opening, take_while_m_n(1, MAX_PATH, |c| c != '"'), char('"'));
    let line = alt((
        preceded(phrase(", line"), line_number),
        delimited(phrase(",第"), line_number, phrase("行")),
    ));
    let function = preceded(
        alt((
            phrase(", in"),
            tag(" in ").map(drop),
            phrase(",在"),
            phrase(",位于"),
            tag(",").map(drop),
        )),
        function,
    );
    let heading = verify((path, opt(line), opt(function)), |(_, line, function)| {
        line.is_some() || function.is_some()
    });
    heading.map(|(path, line, function)| frame(path, line, function)).parse(input)
}

/// IPython's `lib/x.py in f(a)` and `lib/x.py:3, in C.f(a)`, and rich's `lib/x.py:3 in f`.
fn ipython(input: &str) -> Parsed<'_, Frame> {
    let is_path =
        |path: &str| path.ends_with(".py") || path.ends_with(".pyx") || path.ends_with('>');
    let drive =
        opt((take_while_m_n(1, 1, |c: char| c.is_ascii_alphabetic()), char(':'), one_of("\\/")));
    let path = recognize((drive, take_while_m_n(1, MAX_PATH, |c| !" \n:\"".contains(c))));
    let line = opt(preceded(char(':'), line_number));
    let function = preceded((opt(char(',')), multispace0, tag("in ")), function);
    let (rest, (path, line, function)) = (verify(path, is_path), line, function).parse(input)?;
    // Without a line number, only the arguments tell a frame from a sentence.
    if line.is_none() && !rest.starts_with('(') && !function.starts_with('<') {
        return fail().parse(input);
    }
    Ok((rest, frame(path, line, Some(function))))
}

/// `Cell In[4], line 7, in f(a)` and `Input In [4], in <cell line: 7>()`.
fn cell(input: &str) -> Parsed<'_, Frame> {
    let name =
        recognize((alt((tag("Cell In"), tag("Input In"))), space0, char('['), digit1, char(']')));
    let line = opt(preceded(phrase(", line"), line_number));
    (name, line, opt(preceded(phrase(", in"), function)))
        .map(|(path, line, function)| frame(path, line, function))
        .parse(input)
}

fn line_number(input: &str) -> Parsed<'_, u32> {
    preceded(multispace0, digit1).map_res(str::parse).parse(input)
}

fn function(input: &str) -> Parsed<'_, &str> {
    let is_part = |c: char| c.is_alphanumeric() || "_.<>*".contains(c);
    let statement = recognize((tag("<cell line: "), digit1, char('>')));
    preceded(space0, alt((statement, take_while_m_n(1, 200, is_part)))).parse(input)
}

fn frame(path: &str, line: Option<u32>, function: Option<&str>) -> Frame {
    // Markdown turns `__init__` into `**init**`.
    let function = function.unwrap_or_default().replace('*', "_");
    let function = function.rsplit('.').next().unwrap_or_default().to_owned();
    Frame { path: path.replace('\n', ""), line, function, ..Frame::default() }
}

fn read_source(doc: &Doc, frame: &mut Frame, next_frame: usize) {
    let heading = doc.line_at(frame.span.start);
    let body = frame.span.end..next_frame.min(frame.span.end + MAX_BODY);
    let mut lines: Vec<Span> = Vec::new();
    for line in own_lines(doc, heading, body) {
        let text = doc.slice(line.clone());
        let stop = exception_start(text)
            .into_iter()
            .chain(text.find("Traceback ("))
            .chain(text.find("CUDA 内存"))
            .min();
        lines.push(line.start..line.start + stop.unwrap_or(text.len()));
        if stop.is_some() {
            break;
        }
    }
    let text = |line: &Span| doc.slice(line.clone());
    frame.is_last_shown =
        lines.iter().map(text).rfind(|line| !line.trim().is_empty()).is_some_and(is_ellipsis);
    let marked = lines.iter().find_map(|line| Some((line, after_arrow(text(line))?)));
    let scripted = lines.windows(2).find(|pair| text(&pair[1]).contains("<--- HERE"));
    let (line, source) = match (marked, scripted) {
        (Some((line, (number, source))), _) => {
            frame.line = frame.line.or(Some(number));
            (line, source)
        }
        (None, Some(pair)) if !text(&pair[0]).trim().is_empty() => (&pair[1], text(&pair[0])),
        _ => {
            let is_source = |line: &&Span| {
                !text(line).trim().trim_start_matches('中').is_empty()
                    && !text(line).starts_with('(')
                    && !is_ellipsis(text(line))
            };
            let Some(line) = lines.iter().take(2).find(is_source) else { return };
            (line, text(line))
        }
    };
    let marks = lines
        .iter()
        .find(|next| next.start > line.start)
        .map(text)
        .filter(|marks| marks.contains("^~"));
    let column = marks.and_then(|marks| marks.find("~^"));
    frame.marked = column.and_then(|column| source.chars().nth(column + 1));
    // Flattening leaves the marks from under a statement beside it.
    let source =
        source.split(" ^^").next().and_then(|text| text.split(" ~~").next()).unwrap_or(source);
    let source =
        source.trim().trim_start_matches(['中', '│', ' ']).trim_end_matches("File").trim_end();
    let cut = &source[..source.floor_char_boundary(MAX_SOURCE)];
    frame.source = if cut.len() < source.len() { whole_words(cut) } else { source }.to_owned();
    frame.span.end = line.end;
}

fn is_ellipsis(line: &str) -> bool {
    let inside = line.trim().trim_matches(['[', ']', '(', ')', '<', '>']);
    let words = inside.trim_matches(['.', '…', ' ']);
    words.is_empty() && inside.len() >= 3 || ["truncated", "snip", "omitted"].contains(&words)
}

/// The parts of `span` on lines that the writer of `heading` may have written.
pub(super) fn own_lines<'a>(
    doc: &'a Doc,
    heading: &'a Line,
    span: Span,
) -> impl Iterator<Item = Span> + 'a {
    let Span { start, end } = span;
    let lines = doc.lines()[doc.row(start)..].iter().take_while(move |line| line.span.start < end);
    lines.filter(|line| line.may_share_writer(heading)).map(move |line| {
        line.span.start.max(start)..doc.text().floor_char_boundary(line.span.end.min(end))
    })
}

/// The number and the text of the line that IPython or rich points at.
pub(super) fn after_arrow(line: &str) -> Option<(u32, &str)> {
    // A short arrow is `>`, which is removed as if it were Markdown's.
    let arrows = ["-> ", "❱ "].iter().flat_map(|arrow| line.match_indices(arrow));
    arrows.filter_map(|(at, arrow)| line_number(&line[at + arrow.len()..]).ok()).next().map(
        |(rest, number)| {
            let next_number = format!(" {} ", u64::from(number) + 1);
            (number, rest.split(&next_number).next().unwrap_or(rest))
        },
    )
}

/// Where `SomeError:` starts.
pub(super) fn exception_start(text: &str) -> Option<usize> {
    if matches!(text.trim(), "MemoryError" | "KeyboardInterrupt" | "Killed") {
        return Some(0);
    }
    let ends = ["Error:", "Exception:", "Error :"].iter().flat_map(|end| text.match_indices(end));
    let starts = ends.map(|(at, _)| {
        text[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._".contains(c)).len()
    });
    starts.filter(|&start| !text[..start].ends_with("except ")).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::doc_of;

    #[track_caller]
    fn check(text: &str, expected: (&str, Option<u32>, &str, &str)) {
        let found = frames(&doc_of(text));
        let last = found.last().expect("a frame");
        assert_eq!(
            (last.path.as_str(), last.line, last.function.as_str(), last.source.as_str()),
            expected
        );
    }

    #[test]
    fn reads_cpython_whole_flattened_and_unindented() {
        let expected = ("net.py", Some(9), "forward", "y = f(x)");
        check(
            "  File \"net.py\", line 9, in forward\n    y = f(x)\n        ^^^^\nKeyError: 1",
            expected,
        );
        check(
            "File \"a.py\", line 1, in g g() File \"net.py\", line 9, in forward y = f(x) KeyError: 1",
            expected,
        );
        check("File \"net.py\", line 9, in forward\ny = f(x)", expected);
    }

    #[test]
    fn takes_the_line_that_ipython_and_rich_point_at() {
        let expected = ("/lib/net.py", Some(9), "forward", "y = f(x)");
        check(
            "/lib/net.py in forward(self, x)\n      8 a()\n----> 9 y = f(x)\n     10 b()",
            expected,
        );
        check(
            "File /lib/net.py:9, in Net.forward(self, x)\n      8 a()\n----> 9 y = f(x)",
            expected,
        );
        check("│ /lib/net.py:9 in forward │\n│    8 │ a()   │\n│ ❱  9 │ y = f(x)  │", expected);
    }

    #[test]
    fn joins_a_path_that_rich_cut() {
        let start = "/opt/environments/vision/lib/python3.12/site-packages/timm/models/vision_tra";
        check(
            &format!("│ {start} │\n│ nsformer.py:9 in forward │\n│ ❱  9 │ y = f(x)  │"),
            (&format!("{start}nsformer.py"), Some(9), "forward", "y = f(x)"),
        );
    }

    #[test]
    fn takes_the_line_above_the_torchscript_mark() {
        check(
            "File \"a.py\", line 2, in g\ndef g(x):\n    return x * 2\n           ~~~~~ <--- HERE",
            ("a.py", Some(2), "g", "return x * 2"),
        );
    }

    #[test]
    fn a_sentence_about_a_file_is_no_frame() {
        assert_eq!(frames(&doc_of("I ran train.py in a container")), []);
    }
}
