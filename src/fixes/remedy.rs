//! How a fix is declared.

use crate::causes::Ranking;
use crate::facts::Facts;
use crate::memory::Memory;
use crate::tools::Change;
use crate::vocab::{Cause, Cost, Direction, Fix, Phrase, Text, setters};

/// All that is known about one fix.
pub(crate) struct Remedy {
    pub(crate) page: Page,
    pub(crate) cost: Cost,
    /// The usual one first. With none, it is the snippet that tools have for this fix.
    pub(super) changes: &'static [Change],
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
}

impl Remedy {
    pub(super) const fn new(page: Page, cost: Cost) -> Self {
        Self {
            page,
            cost,
            changes: &[],
            tempts: |_, _| false,
            applies: |_| true,
            objection: |_, _, _| None,
            adapt: |_, _, _| {},
        }
    }

    setters! {
        changes: &'static [Change],
        tempts: fn(&Facts, &Ranking) -> bool,
        applies: fn(&Facts) -> bool,
        objection: fn(&Facts, &Memory, &Ranking) -> Option<Text>,
        adapt: fn(&mut Step, &Facts, &Memory),
    }
}

/// Of changes that do the same, the one that the outermost tool can make.
pub(super) fn first_possible(changes: &[Change], facts: &Facts) -> Vec<Change> {
    let mut rows = facts.job.options.iter();
    let found = rows.find_map(|(_, row)| changes.iter().find(|&&change| row.makes(change)));
    found.into_iter().copied().collect()
}
