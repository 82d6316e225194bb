//! The lines that the probe writes, such as `whyoom probe: input(name=x, shape=8x3x224x224)`.
//!
//! They are taken out of the log, so that nothing else reads their words in its own way. White space
//! means nothing in them, and a bracket ends each, so they survive wrapping and flattening.

use std::collections::VecDeque;

use super::token;
use crate::read::{Log, SourceLine, strip_escapes, without_prefix};
use crate::vocab::Cite;

pub(super) const MARK: &str = "whyoom probe:";

/// The topic that opens a reading.
const PROCESS: &str = "process";
/// Its fields that are not the version of a package.
const OWN_FIELDS: [&str; 2] = ["pid", "rank"];

const MAX_READINGS: usize = 32;
const MAX_RECORDS: usize = 40;
const MAX_LEN: usize = 600;
const MAX_WRAPS: usize = 12;

/// What one process wrote on one failure.
#[derive(Clone, Debug)]
pub(crate) struct Reading(Vec<Record>);

#[derive(Clone, Debug)]
pub(crate) struct Record {
    topic: String,
    fields: Vec<(String, String)>,
    /// It quotes the whole line.
    pub(crate) cite: Cite,
}

/// Leaves the versions in the log, where the usual reader finds them.
pub(crate) fn take_readings(log: &mut Log) -> Vec<Reading> {
    let mut readings: Vec<Reading> = Vec::new();
    let mut unread = VecDeque::from(std::mem::take(&mut log.lines));
    while let Some(mut line) = unread.pop_front() {
        if line.text.contains(MARK) {
            let records;
            (line.text, records) = split(&line, &mut unread, log.name.as_deref());
            for record in records {
                if record.topic == PROCESS && readings.len() < MAX_READINGS {
                    line.text += &record.versions();
                    readings.push(Reading(vec![record]));
                } else if let Some(Reading(records)) = readings.last_mut()
                    && records.len() < MAX_RECORDS
                {
                    records.push(record);
                }
            }
        }
        log.lines.push(line);
    }
    readings
}

/// What is left of a line, and its records. The last may go on in the lines that follow.
fn split(
    line: &SourceLine,
    later: &mut VecDeque<SourceLine>,
    file: Option<&str>,
) -> (String, Vec<Record>) {
    let mut text = strip_escapes(&line.text).into_owned();
    if text.rfind(MARK) > text.rfind(')') {
        let mut rests = later.iter().take(MAX_WRAPS).take_while(|next| !next.text.contains(MARK));
        // A line with a bracket of its own is the job's.
        let is_whole =
            |next: &SourceLine| next.text.trim_end().ends_with(')') && !next.text.contains('(');
        let wraps = rests.position(is_whole).map_or(0, |last| last + 1);
        later.drain(..wraps).for_each(|next| text += without_prefix(&strip_escapes(&next.text)));
    }
    let mut pieces = text.split(MARK);
    let mut left = pieces.next().unwrap_or_default().to_owned();
    let mut records = Vec::new();
    for piece in pieces {
        let (own, rest) = piece.split_at(piece.find(')').map_or(0, |end| end + 1));
        let quote = format!("{MARK} {}", own.trim_start());
        let cite = Cite { file: file.map(str::to_owned), line: line.number, quote };
        records.extend(Record::read(own, cite));
        left += rest;
    }
    (left, records)
}

impl Reading {
    pub(crate) fn records(&self) -> &[Record] {
        &self.0
    }

    pub(crate) fn process(&self) -> &Record {
        &self.0[0]
    }

    pub(crate) fn all(&self, topic: &str) -> impl Iterator<Item = &Record> {
        self.0.iter().filter(move |record| record.topic == topic)
    }

    pub(crate) fn first(&self, topic: &str) -> Option<&Record> {
        self.all(topic).next()
    }
}

impl Record {
    fn read(text: &str, cite: Cite) -> Option<Self> {
        // Markdown puts a backslash before an underscore.
        let text: String = Some(text)
            .filter(|text| text.len() <= MAX_LEN)?
            .chars()
            .filter(|&c| !c.is_whitespace() && c != '\\')
            .collect();
        let (topic, fields) = text.strip_suffix(')')?.split_once('(')?;
        let fields = fields.split(',').filter_map(|field| field.split_once('='));
        let fields = fields.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Some(Self { topic: topic.to_owned(), fields, cite })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.fields.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub(crate) fn word(&self, key: &str) -> Option<&str> {
        self.fields().find(|&(own, _)| own == key).map(|(_, value)| value)
    }

    pub(crate) fn is(&self, key: &str, word: &str) -> bool {
        self.word(key) == Some(word)
    }

    pub(crate) fn count(&self, key: &str) -> Option<u64> {
        self.word(key)?.parse().ok()
    }

    pub(crate) fn bytes(&self, key: &str) -> Option<u64> {
        Some(token::size(self.word(key)?).ok()?.1?.bytes)
    }

    /// The numbers of a shape such as `8x512`, or of a series such as `10/12/14`.
    pub(crate) fn counts(&self, key: &str) -> Option<Vec<u64>> {
        self.word(key)?.split(['x', '/']).map(|count| count.parse().ok()).collect()
    }

    fn versions(&self) -> String {
        let versions = self.fields().filter(|(key, _)| !OWN_FIELDS.contains(key));
        versions.map(|(name, version)| format!("| {name} {version} |")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::Origin;

    fn taken(text: &str) -> (Vec<Reading>, String) {
        let lines = text.lines().map(|line| SourceLine::new(1, line, Origin::Unknown)).collect();
        let mut log = Log { lines, ..Log::default() };
        let readings = take_readings(&mut log);
        (readings, log.lines.iter().map(|line| line.text.as_str()).collect())
    }

    #[test]
    fn a_line_is_read_wrapped_flattened_or_prefixed() {
        for text in [
            "whyoom probe: process(pid=1)\nwhyoom probe: held(name=a_b, size=1.5 KiB)\nend",
            "whyoom probe: process(pid=1) whyoom probe: held(name=a\\_b, size=1.5 KiB) end",
            "whyoom probe: process(pid=1)\nwhyoom probe: held(name=a_b, si\nze=1.\n5 KiB)\nend",
            "[rank1]: whyoom probe: process(pid=1)\n[rank1]: whyoom probe: held(name=a_b,\n[rank1]: size=1.5 KiB)\nend",
        ] {
            let (readings, left) = taken(text);
            let held = readings[0].first("held").unwrap();
            assert_eq!(
                (held.word("name"), held.bytes("size")),
                (Some("a_b"), Some(1536)),
                "{text}"
            );
            assert!(left.ends_with("end") && !left.contains("size"), "{left}");
        }
    }

    #[test]
    fn a_line_that_is_cut_off_gives_no_figure_and_takes_no_other_line() {
        let (readings, left) =
            taken("whyoom probe: process(pid=1)\nwhyoom probe: model(params=12\nKilled");
        assert!(readings[0].first("model").is_none() && left.ends_with("Killed"));
    }
}
