//! The report as one screen of text.

mod budget;
mod comparison;
mod measured;

use anstyle::{AnsiColor as Color, Style as Ink};
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::mask::Mask;
use super::{Comparison, Estimate, Incident, Report, Style, bar, remarks, sums, words};
use crate::causes;
use crate::facts::Facts;
use crate::fixes::{self, Plan, Spelled, Step};
use crate::memory::{Part, Usage};
use crate::vocab::{Bytes, Cite, Confidence, Phrase, Text, tr};

const BAR_WIDTH: usize = 50;

/// Incidents after the first get a line each, up to this many.
const MAX_OTHERS: usize = 5;

/// Of causes, reasons and things that will not help, so that a plan still fits the screen.
const MAX_BESIDE_PLAN: usize = 2;

/// Wraps text after `lead`, with later lines indented as far. Ends in a newline.
pub(super) fn wrap(text: &str, lead: &str, width: usize) -> String {
    let indent = " ".repeat(lead.width());
    // Paths and flags stay whole, so that they can be copied. Chinese has no spaces to break at.
    let separator = if text.contains(|c| ('一'..='鿿').contains(&c)) {
        textwrap::WordSeparator::UnicodeBreakProperties
    } else {
        textwrap::WordSeparator::AsciiSpace
    };
    let options = Options::new(width)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_separator(separator)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(text, options) + "\n"
}

pub(super) fn render(report: &Report, style: &Style) -> String {
    let mut screen = Screen::new(report, style);
    screen.report(report);
    screen.finish(report)
}

pub(super) fn render_comparison(comparison: &Comparison, style: &Style) -> String {
    let mut screen = Screen::new(&comparison.report, style);
    screen.comparison(comparison);
    screen.finish(&comparison.report)
}

pub(super) fn render_estimate(estimate: &Estimate, style: &Style) -> String {
    let mut screen = Screen::new(&estimate.report, style);
    screen.estimate(estimate);
    screen.finish(&estimate.report)
}

struct Screen<'a> {
    out: String,
    style: &'a Style,
    mask: Mask,
    names_files: bool,
}

const DIM: Ink = Color::BrightBlack.on_default();

impl<'a> Screen<'a> {
    fn new(report: &Report, style: &'a Style) -> Self {
        Self {
            out: String::new(),
            style,
            mask: report.mask(style),
            names_files: report.files.len() > 1,
        }
    }

    fn finish(mut self, report: &Report) -> String {
        let notes = report.notes.iter().cloned();
        for note in notes.chain(words::masked(self.mask.count())).collect::<Vec<Text>>() {
            self.out.push('\n');
            self.line("", &tr!("note: {note}", "注：{note}", note), None);
        }
        self.out
    }

    fn paint(&self, text: &str, ink: Option<Ink>) -> String {
        match ink.filter(|_| self.style.color && !text.is_empty()) {
            Some(ink) => format!("{ink}{text}{ink:#}"),
            None => text.to_owned(),
        }
    }

    fn line(&mut self, lead: &str, text: &Text, ink: Option<Ink>) {
        self.line_with_tag(lead, text, ink, None);
    }

    fn cited(&mut self, lead: &str, text: &Text, cites: &[Cite]) {
        self.line_with_tag(lead, text, None, self.lines(cites));
    }

    fn lines(&self, cites: &[Cite]) -> Option<Text> {
        words::lines(cites, self.names_files).filter(|_| !self.style.quote)
    }

    /// Shows the lines themselves, each once, to a reader who cannot look them up.
    fn quote(&mut self, cites: &[Cite], shown: &mut Vec<Cite>) {
        for cite in cites.iter().filter(|_| self.style.quote) {
            if !shown.contains(cite) {
                shown.push(cite.clone());
                let quote = self.mask.apply(&cite.quote);
                let lines = wrap(&quote, "    > ", self.style.width.saturating_sub(2));
                let (first, rest) = lines.split_once('\n').unwrap_or_default();
                let quote = format!("{first}{}", if rest.is_empty() { "" } else { " …" });
                self.out += &(self.paint(&quote, Some(DIM)) + "\n");
            }
        }
    }

    /// All text passes through here or [`Self::code`], and so through the mask.
    fn line_with_tag(&mut self, lead: &str, text: &Text, ink: Option<Ink>, tag: Option<Text>) {
        let (lang, width) = (self.style.lang, self.style.width);
        let wrapped = wrap(&self.mask.apply(text.get(lang)), lead, width);
        let lines: Vec<String> = wrapped.lines().map(|line| self.paint(line, ink)).collect();
        self.out += &lines.join("\n");
        if let Some(tag) = tag {
            let tag = self.mask.apply(tag.get(lang));
            let used = wrapped.lines().last().map_or(0, str::width);
            let gap = match width.checked_sub(used + tag.width()) {
                Some(gap @ 2..) => " ".repeat(gap),
                _ => format!("\n{}", " ".repeat(width.saturating_sub(tag.width()))),
            };
            self.out += &(gap + &self.paint(&tag, Some(DIM)));
        }
        self.out.push('\n');
    }

    /// Never wrapped, so that it can be pasted.
    fn code(&mut self, lead: &str, code: &str, ink: Ink) {
        let code = self.mask.apply(code);
        self.out += &format!("{lead}{}\n", self.paint(&code, Some(ink)));
    }

    fn heading(&mut self, text: Phrase, color: Color) {
        self.out.push('\n');
        self.line("", &text.into(), Some(color.on_default().bold()));
    }

    fn report(&mut self, report: &Report) {
        match report.incidents.split_first() {
            Some((root, others)) => {
                self.incident(root);
                self.others(others);
            }
            None => self.nothing_found(report),
        }
        self.gauges(report.telling_gauges());
    }

    fn nothing_found(&mut self, report: &Report) {
        self.line("", &words::NOTHING_FOUND.into(), Some(Color::Green.on_default().bold()));
        self.line("  ", &words::hint(report), None);
        if let Some((_, cite)) = &report.other_error {
            self.cited("  > ", &Text::plain(&cite.quote), std::slice::from_ref(cite));
        }
    }

    fn incident(
        &mut self,
        incident @ Incident { facts, memory, ranking, advice, questions }: &Incident,
    ) {
        let line = self.lines(facts.failure.cite.as_slice());
        self.line_with_tag(
            "",
            &words::headline(&facts.failure),
            Some(Color::Red.on_default().bold()),
            line,
        );
        remarks::whereabouts(&facts.failure).for_each(|text| self.line("  ", &text, None));
        match incident.telling_budget() {
            Some(budget) => self.budget(budget),
            None => self.memory(facts, &memory.usage),
        }
        facts.measured.iter().for_each(|measured| self.measured(measured));
        facts.probe.iter().for_each(|probe| self.probed(probe, facts));
        remarks::request(facts, &memory.usage).iter().for_each(|text| self.line("  ", text, None));

        self.out.push('\n');
        let mut shown = Vec::from_iter(facts.failure.cite.clone());
        // A plan that fits makes the case itself, and is its own check.
        let is_settled = advice.plan.as_ref().is_some_and(Plan::fits);
        let most = if is_settled { MAX_BESIDE_PLAN } else { usize::MAX };
        for (nth, ranked) in ranking.causes.iter().take(most).enumerate() {
            let (confidence, title, id) = (
                words::confidence_name(ranked.confidence),
                causes::rule(ranked.cause).page.title,
                ranked.cause,
            );
            let ink = Color::Yellow.on_default();
            let ink = if ranked.confidence == Confidence::Possible { ink } else { ink.bold() };
            self.line(
                "",
                &tr!(
                    "{confidence}: {title}  [{id}]",
                    "{confidence}：{title}  [{id}]",
                    confidence,
                    title
                ),
                Some(ink),
            );
            for reason in ranked.reasons.iter().take(most - nth) {
                self.cited("  - ", &reason.text, &reason.cites);
                self.quote(&reason.cites, &mut shown);
            }
        }
        advice.plan.iter().for_each(|plan| self.plan(plan));
        let (steps, leads) = (advice.alternatives(), !is_settled);
        if !steps.is_empty() {
            self.heading(if leads { words::TRY } else { words::OR }, Color::Green);
        }
        steps.iter().enumerate().for_each(|(nth, step)| self.step(nth, step, leads && nth == 0));
        if !advice.ruled_out.is_empty() {
            self.heading(words::NO_HELP, Color::Blue);
        }
        for (fix, why) in advice.ruled_out.iter().take(most) {
            let name = fixes::remedy(*fix).page.name;
            self.line("  - ", &tr!("{name}: {why}", "{name}：{why}", name, why), None);
        }
        let is_doubtful =
            ranking.causes.first().is_none_or(|first| first.confidence == Confidence::Possible);
        if let Some(check) = ranking.next_check.as_ref().filter(|_| !is_settled) {
            self.heading(if is_doubtful { words::FIND_OUT } else { words::CONFIRM }, Color::Blue);
            self.line("  ", check, None);
        }
        if !questions.is_empty() {
            self.heading(words::QUESTIONS, Color::Blue);
        }
        for question in questions {
            self.line_with_tag(
                "  - ",
                &words::question(question),
                None,
                Some(Text::plain(words::answer(question))),
            );
        }
    }

    fn step(&mut self, nth: usize, step: &Step, leads: bool) {
        self.line_with_tag(
            &format!("  {}. ", nth + 1),
            &words::action(step),
            None,
            Some(sums::worth(step)),
        );
        step.spelled.iter().for_each(|spelled| self.spelled("     ", spelled, leads));
    }

    /// A command is long, so only what leads has it.
    fn spelled(&mut self, indent: &str, Spelled { code, command, .. }: &Spelled, leads: bool) {
        code.lines().for_each(|line| self.code(indent, line, Color::Cyan.on_default()));
        if let Some(command) =
            command.as_ref().filter(|whole| leads && self.mask.spares(&whole.on_one_line()))
        {
            self.line(indent, &words::WHOLE_COMMAND.into(), None);
            for line in command.lines(self.style.width.saturating_sub(indent.len())) {
                self.code(indent, &line, Color::Cyan.on_default());
            }
        }
    }

    fn memory(&mut self, facts: &Facts, usage: &Usage) {
        let parts = usage.parts(facts);
        if !parts.is_empty() || facts.ledger.requested.is_some() || facts.measured.is_some() {
            self.out.push('\n');
        }
        // In RAM, the measurements tell all that the message does.
        let adds_to_measured = facts.measured.is_none() || facts.failure.on_device();
        if let Some(capacity) =
            facts.ledger.capacity.filter(|_| !parts.is_empty() && adds_to_measured)
        {
            self.bar(facts, usage, &parts, capacity);
        }
    }

    fn bar(&mut self, facts: &Facts, usage: &Usage, parts: &[(Part, u64)], capacity: u64) {
        let ink = |part| {
            let color = match part {
                Part::Tensors | Part::InUse => Color::Blue,
                Part::Idle => Color::Cyan,
                Part::Outside | Part::OtherProcesses => Color::Magenta,
                Part::Free => Color::Green,
            };
            Some(color.on_default())
        };
        let width = BAR_WIDTH.min(self.style.width.saturating_sub(24));
        let cells = bar::cells(parts, capacity, width);
        let drawn: String = cells
            .iter()
            .map(|&(part, count)| {
                self.paint(&bar::glyph(part).to_string().repeat(count), ink(part))
            })
            .collect();
        let unknown = "·".repeat(width.saturating_sub(cells.iter().map(|(_, count)| count).sum()));
        let label = words::capacity(&facts.ledger, capacity);
        self.out += &format!("  {drawn}{unknown}  {}\n ", label.get(self.style.lang));

        let mut used = 1;
        for &(part, bytes) in parts {
            let entry = format!(
                " {} {}",
                words::part_name(part, &facts.failure, usage).get(self.style.lang),
                Bytes(bytes)
            );
            if used > 1 && used + 4 + entry.width() > self.style.width {
                self.out += "\n ";
                used = 1;
            }
            let gap = if used > 1 { "   " } else { " " };
            self.out +=
                &format!("{gap}{}{entry}", self.paint(&bar::glyph(part).to_string(), ink(part)));
            used += gap.len() + 1 + entry.width();
        }
        self.out.push('\n');
    }

    fn others(&mut self, others: &[Incident]) {
        if !others.is_empty() {
            self.heading(words::ALSO, Color::Blue);
        }
        for other in others.iter().take(MAX_OTHERS) {
            let headline = words::headline(&other.facts.failure);
            let cause =
                other.ranking.first().map(|cause| format!("  [{cause}]")).unwrap_or_default();
            let text = tr!("{headline}{cause}", "{headline}{cause}", headline);
            self.cited("  - ", &text, other.facts.failure.cite.as_slice());
        }
        if let Some(more @ 1..) = others.len().checked_sub(MAX_OTHERS) {
            self.line(
                "  ",
                &tr!(
                    "and {more} more, which --format json lists",
                    "另有 {more} 个，可用 --format json 查看"
                ),
                None,
            );
        }
    }
}
