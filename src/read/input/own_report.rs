//! Reads a Markdown report that comes back as input, whose advice must not pass for the log.

use crate::read::log::SourceLine;

pub(crate) const REPORT_START: &str = "<!-- whyoom report -->";
pub(crate) const REPORT_END: &str = "<!-- end of whyoom report -->";

/// Within a report, keeps only the blocks that quote the log, and the table's row of settings.
pub(crate) fn keep_quoted_log(lines: &mut Vec<SourceLine>) {
    // A report that was cut off is read like any text, since what follows it may be a log.
    let mut ends = lines.iter().filter(|line| line.text.trim() == REPORT_END).count();
    let mut in_report = false;
    let mut fence: Option<String> = None;
    lines.retain_mut(|line| {
        let text = line.text.trim();
        match &fence {
            Some(open) if text == open => fence = None,
            Some(_) => return true,
            None if text == REPORT_START => in_report = ends > 0,
            None if text == REPORT_END => (in_report, ends) = (false, ends - 1),
            None if !in_report => return true,
            None if text.starts_with("| ") && text.contains('=') => {
                line.text = text.replace('`', "");
                return true;
            }
            None => {
                fence = text
                    .strip_suffix("log")
                    .filter(|ticks| ticks.starts_with("```"))
                    .map(str::to_owned)
            }
        }
        false
    });
}
