//! Puts the lines of each process's traceback together again.

use std::collections::BTreeMap;

use super::prefix::Prefix;
use crate::read::log::SourceLine;

type Line = (SourceLine, Prefix);

/// A traceback moves down to its error, so that the errors keep their order. `unbroken` is the number
/// of a heading whose traceback is known to have lost no line, whatever was dropped around it.
pub(super) fn undo(lines: impl Iterator<Item = Line>, unbroken: Option<u64>) -> Vec<Line> {
    let (mut done, mut open) = (Vec::new(), BTreeMap::new());
    // How many gaps have passed, and how many had when the last line was put in its place.
    let (mut gaps, mut gaps_done) = (0, 0);
    for (mut line, prefix) in lines {
        gaps += usize::from(line.follows_gap);
        let (mut traceback, gaps_before): (Vec<Line>, usize) =
            open.remove(&prefix.writer).unwrap_or_default();
        let text = &line.text[prefix.len..];
        let opens = text == "Traceback (most recent call last):" && prefix.writer.is_some();
        if opens {
            done.append(&mut traceback);
        }
        let goes_on = opens || !traceback.is_empty() && text.starts_with(' ');
        line.follows_gap = traceback
            .first()
            .is_some_and(|(heading, _)| gaps > gaps_before && Some(heading.number) != unbroken);
        traceback.push((line, prefix));
        if goes_on {
            open.insert(prefix.writer, (traceback, gaps));
        } else {
            traceback[0].0.follows_gap = std::mem::replace(&mut gaps_done, gaps) < gaps;
            done.append(&mut traceback);
        }
    }
    done.extend(open.into_values().flat_map(|(traceback, _)| traceback));
    done
}
