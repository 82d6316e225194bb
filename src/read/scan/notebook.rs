//! Keeps the cells of a notebook, and treats their output as a log.

use super::Triggers;
use super::excerpts::Excerpts;
use crate::read::input::read_notebook;
use crate::read::log::{Log, Origin, SourceLine};

/// Bytes of the cells' own text that are kept as such. Any more counts as output.
const MAX_SOURCE: usize = 1 << 20;

pub(super) fn read(file: &[u8], triggers: &'static Triggers) -> Option<Log> {
    // Lines are counted off as they come, since many can share a number in the file.
    let (mut numbers, mut count): (Vec<(u64, u64)>, u64) = (Vec::new(), 0);
    let (mut excerpts, mut source, mut len) = (Excerpts::new(triggers), Vec::new(), 0);
    let read = read_notebook(file, |line| {
        count += 1;
        if numbers.last().is_none_or(|&(_, number)| number != line.number) {
            numbers.push((count, line.number));
        }
        if line.origin != Origin::Output && len < MAX_SOURCE {
            len += line.text.len() + size_of::<SourceLine>();
            source.push(SourceLine { number: count, ..line });
        } else {
            excerpts.push(line.text.as_bytes());
        }
        excerpts.push(b"\n");
    });
    read.ok()?;
    let mut log = excerpts.into_log();
    log.lines.iter_mut().for_each(|line| line.origin = Origin::Output);
    log.lines.append(&mut source);
    log.lines.sort_by_key(|line| line.number);
    log.renumber(|nth| numbers[numbers.partition_point(|&(first, _)| first <= nth) - 1].1);
    Some(log)
}
