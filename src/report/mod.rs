//! A finished diagnosis, and its forms: terminal text, Markdown and JSON.

mod bar;
mod catalogue;
mod comparison;
mod estimate;
mod gauges;
mod json;
mod markdown;
mod mask;
mod overview;
mod pages;
mod patch;
mod read_back;
mod remarks;
mod sums;
mod terminal;
mod warning;
mod words;

pub use comparison::Comparison;
pub use estimate::Estimate;
pub use json::schema;
pub(crate) use mask::Private;
pub use overview::Overview;
pub use pages::{explain, explain_all};
pub(crate) use read_back::read_back;

use crate::causes::Ranking;
use crate::facts::Facts;
use crate::fixes::Advice;
use crate::memory::{Budget, Memory};
use crate::parse::OtherError;
use crate::questions::Question;
use crate::vocab::{Cause, Cite, Confidence, Fix, Framework, Gauge, Lang, Resource, Status, Text};
use mask::Mask;

/// The diagnosis of one job.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) incidents: Vec<Incident>,
    /// The names of the logs that have one.
    pub(crate) files: Vec<String>,
    /// What could not be read, or was dropped at a limit.
    pub(crate) notes: Vec<Text>,
    /// What was measured of each memory that the job used.
    pub(crate) gauges: Vec<Gauge>,
    pub(crate) was_watched: bool,
    pub(crate) private: Private,
    pub(crate) input_was_empty: bool,
    pub(crate) has_unreadable_input: bool,
    /// What the logs show instead, when they show no incident.
    pub(crate) other_error: Option<(OtherError, Cite)>,
}

/// One out-of-memory failure, with its causes and fixes.
#[derive(Clone, Debug)]
pub struct Incident {
    pub(crate) facts: Facts,
    pub(crate) memory: Memory,
    pub(crate) ranking: Ranking,
    pub(crate) advice: Advice,
    pub(crate) questions: Vec<&'static Question>,
}

/// A form of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One screen for a terminal.
    #[default]
    Text,
    /// An indented JSON document.
    Json,
    /// The same document on one line.
    JsonLine,
    /// For a bug report on GitHub.
    Markdown,
}

/// How to write a report. Start from [`Style::default`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Style {
    /// The form.
    pub format: Format,
    /// The language of sentences. Ids, keys and code are the same in all.
    pub lang: Lang,
    /// Whether text has ANSI colours.
    pub color: bool,
    /// The columns that text is wrapped to.
    pub width: usize,
    /// Whether user names, hosts and addresses are replaced. Secrets always are.
    pub redact: bool,
    /// Whether text quotes the lines that it rests on in place of their numbers, as for a paste.
    pub quote: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            format: Format::Text,
            lang: Lang::En,
            color: false,
            width: 80,
            redact: false,
            quote: false,
        }
    }
}

impl Report {
    /// The root failure first.
    pub fn incidents(&self) -> &[Incident] {
        &self.incidents
    }

    /// Whether any failure was not recovered from.
    pub fn ran_out_of_memory(&self) -> bool {
        self.incidents.iter().any(|incident| incident.status() != Status::Recovered)
    }

    /// Whether an input shows no failure and could not be read whole, as a damaged archive cannot.
    pub fn has_unreadable_input(&self) -> bool {
        self.has_unreadable_input
    }

    /// The report as text that ends in a newline.
    pub fn render(&self, style: &Style) -> String {
        match style.format {
            Format::Text => terminal::render(self, style),
            Format::Json | Format::JsonLine => json::render(self, style),
            Format::Markdown => markdown::render(self, style),
        }
    }

    /// The plan, or else the first fix that changes one of the job's files, as a patch that `git apply` takes.
    ///
    /// # Errors
    /// A sentence on why there is none.
    pub fn patch(&self, style: &Style) -> Result<String, String> {
        patch::render(self, style).map_err(|why| why.get(style.lang).to_owned())
    }

    /// A failure shows only the memory that ran out.
    fn telling_gauges(&self) -> &[Gauge] {
        if self.ran_out_of_memory() { &[] } else { &self.gauges }
    }

    /// A mask that knows the names and secrets in the logs, and so replaces each the same way throughout.
    fn mask(&self, style: &Style) -> Mask {
        let mut mask = Mask::new(style.redact);
        // A screen of text shows too little of a log to be worth searching all of it.
        let shows_command = self
            .incidents
            .first()
            .is_some_and(|root| root.advice.spelled().any(|spelled| spelled.command.is_some()));
        if style.redact || style.quote || style.format != Format::Text || shows_command {
            self.private.texts().for_each(|text| mask.learn(text));
            json::visit_strings(&mut json::to_value(self, style.lang), &mut |text| {
                mask.learn(text)
            });
        }
        mask
    }
}

impl Incident {
    /// The budget, unless the message's own figures say more of the failure.
    fn telling_budget(&self) -> Option<&Budget> {
        let is_about_room =
            matches!(self.ranking.first(), Some(Cause::Fragmentation | Cause::OtherProcess));
        self.memory.budget.as_ref().filter(|_| self.advice.plan.is_some() && !is_about_room)
    }

    /// Whether it ended the job.
    pub fn status(&self) -> Status {
        self.facts.failure.status
    }

    /// The software whose message reports it.
    pub fn framework(&self) -> Framework {
        self.facts.failure.framework
    }

    /// The memory that ran out.
    pub fn resource(&self) -> Resource {
        self.facts.failure.resource
    }

    /// The size of the request that failed, in bytes, if the log states it.
    pub fn requested(&self) -> Option<u64> {
        self.facts.ledger.requested
    }

    /// Best first.
    pub fn causes(&self) -> impl Iterator<Item = (Cause, Confidence)> {
        self.ranking.causes.iter().map(|ranked| (ranked.cause, ranked.confidence))
    }

    /// Best first.
    pub fn fixes(&self) -> impl Iterator<Item = Fix> {
        self.advice.steps.iter().map(|step| step.fix)
    }

    /// The facts, two at most, that the logs lack and that would change the report.
    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.questions.iter().copied()
    }
}
