//! How a fix is declared.

use super::spell::{Spelled, spell};
use crate::causes::Ranking;
use crate::facts::{Facts, Way};
use crate::memory::Memory;
use crate::tools::{Change, Row, To};
use crate::vocab::{Cause, Cost, Direction, Fix, Key, Phrase, Text, setters, tr};

/// All that is known about one fix.
pub(crate) struct Remedy {
    pub(crate) page: Page,
    pub(crate) cost: Cost,
    /// The usual one first. With none, it is what tools have for this fix.
    pub(super) changes: &'static [Change],
    /// It takes an option or code, so an application that has none for it cannot make it.
    pub(super) needs_words: bool,
    /// Whether people try it for such a failure, and so should hear why it cannot work.
    pub(super) tempts: fn(&Facts, &Ranking) -> bool,
    /// Whether the job has the thing that it changes.
    pub(super) applies: fn(&Facts) -> bool,
    /// Why it cannot work.
    pub(super) objection: fn(&Facts, &Memory, &Ranking) -> Option<Text>,
    /// Puts in the numbers that follow from the log, or a form that suits the job better.
    pub(super) adapt: fn(&mut Step, &Facts, &Memory),
}

pub(crate) struct Page {
    /// As a noun.
    pub(crate) name: Phrase,
    /// As an instruction.
    pub(crate) action: Phrase,
    pub(crate) about: Phrase,
}

/// A fix, as this job would make it.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) fix: Fix,
    /// That it is meant to remove.
    pub(super) cause: Cause,
    pub(crate) action: Text,
    /// All to be made together.
    pub(super) changes: Vec<Change>,
    pub(crate) cost: Cost,
    pub(crate) direction: Option<Direction>,
    /// What the budget gives an option that is otherwise halved or doubled.
    pub(super) count: Option<u64>,
    /// Another run passed with it.
    pub(super) has_passed: bool,
    /// In bytes, by the budget.
    pub(crate) saves: Option<f64>,
    pub(crate) spelled: Option<Spelled>,
}

impl Remedy {
    pub(super) const fn new(page: Page, cost: Cost) -> Self {
        Self {
            page,
            cost,
            changes: &[],
            needs_words: false,
            tempts: |_, _| false,
            applies: |_| true,
            objection: |_, _, _| None,
            adapt: |_, _, _| {},
        }
    }

    pub(super) const fn needs_words(self) -> Self {
        Self { needs_words: true, ..self }
    }

    /// Whether a row for this change is one for the fix.
    pub(crate) fn is_made_by(&self, fix: Fix, row: &Row) -> bool {
        row.change == Change::For(fix) || self.changes.iter().any(|&change| row.makes(change))
    }

    setters! {
        changes: &'static [Change],
        tempts: fn(&Facts, &Ranking) -> bool,
        applies: fn(&Facts) -> bool,
        objection: fn(&Facts, &Memory, &Ranking) -> Option<Text>,
        adapt: fn(&mut Step, &Facts, &Memory),
    }
}

impl Step {
    /// The fix in its usual form.
    pub(super) fn new(fix: Fix, cause: Cause) -> Self {
        let remedy = super::remedy(fix);
        let changes = vec![remedy.changes.first().copied().unwrap_or(Change::For(fix))];
        let (action, cost) = (remedy.page.action.into(), remedy.cost);
        Self {
            fix,
            cause,
            action,
            changes,
            cost,
            direction: None,
            count: None,
            has_passed: false,
            saves: None,
            spelled: None,
        }
    }

    /// The fix as this job would make it, or why its tools cannot.
    pub(super) fn adapted(
        fix: Fix,
        cause: Cause,
        facts: &Facts,
        memory: &Memory,
    ) -> Result<Self, Text> {
        let mut step = Self::new(fix, cause);
        (super::remedy(fix).adapt)(&mut step, facts, memory);
        if matches!(step.changes[..], [Change::Set(key, To::On)] if facts.job.uses(key)) {
            step.changes = vec![Change::For(fix)];
        }
        spell(&mut step, facts)?;
        Ok(step)
    }

    /// Whether the job's user has the option or the code to make it with.
    pub(super) fn is_in_reach(&self, facts: &Facts) -> bool {
        self.spelled.is_some() || !facts.job.is_application || !super::remedy(self.fix).needs_words
    }

    /// The value with which another run passed, or else the guess, and words that say which.
    pub(super) fn lower_to(&mut self, key: Key, guess: u64, facts: &Facts) -> (u64, Text) {
        let passed = facts.runs.passed_with(key);
        self.has_passed = passed.is_some();
        match passed {
            Some(passed) => {
                (passed, tr!(" (which passed in another run)", "（另一次运行用它成功了）"))
            }
            None => (guess, tr!(" (an estimate)", "（估计值）")),
        }
    }

    /// Adds to what it says.
    pub(super) fn remark(&mut self, remark: Option<Text>) {
        if let Some(remark) = remark {
            let action = &self.action;
            self.action = tr!("{action}; {remark}", "{action}；{remark}", action, remark);
        }
    }
}

/// Of changes that do the same, the one that the outermost tool can make, or else the first.
pub(super) fn first_possible(changes: &[Change], facts: &Facts) -> Vec<Change> {
    let made = match facts.job.way_to(changes) {
        Way::Open(lever) | Way::Spent(lever) => {
            changes.iter().find(|&&change| lever.row.makes(change))
        }
        Way::Refused(_) | Way::Unknown => None,
    };
    made.or(changes.first()).into_iter().copied().collect()
}
