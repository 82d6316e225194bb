//! Joins the code of several fixes into as few pastes as it can be.

use super::Spelled;
use super::shell::Shell;
use crate::facts::Facts;
use crate::fixes::Step;
use crate::tools::Syntax;

/// The kinds of text that can be pasted as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::fixes) enum Medium {
    Command,
    Code,
    Other(Syntax),
}

impl Spelled {
    pub(in crate::fixes) fn medium(&self) -> Medium {
        match self.options.as_ref().map(|(_, manner)| manner.syntax) {
            None | Some(Syntax::Keywords | Syntax::Call(_)) => Medium::Code,
            Some(syntax) if syntax.is_typed_in_command() => Medium::Command,
            Some(syntax) => Medium::Other(syntax),
        }
    }
}

/// Several fixes, as one text for each place that they go in.
pub(in crate::fixes) fn together(steps: &[Step], facts: &Facts) -> Vec<Spelled> {
    let mut joined: Vec<Spelled> = Vec::new();
    for next in steps.iter().flat_map(|step| &step.spelled) {
        let beside = |known: &Spelled| {
            let ((edits, manner), (more, other)) =
                known.options.as_ref().zip(next.options.as_ref())?;
            let manner = manner.shared_with(other)?;
            let more = more.iter().filter(|edit| edits.iter().all(|own| own.name != edit.name));
            let mut both =
                manner.apply(edits.iter().chain(more).cloned().collect(), facts, Shell::of(facts));
            both.needs_more = known.needs_more || next.needs_more;
            both.command.take_if(|_| both.needs_more);
            both.revision.take_if(|_| known.revision.is_none() || next.revision.is_none());
            Some(both)
        };
        match joined.iter().enumerate().find_map(|(nth, known)| Some((nth, beside(known)?))) {
            Some((nth, both)) => joined[nth] = both,
            None => joined.push(next.clone()),
        }
    }
    // One snippet can hold another, and one that has a heading must not seem to hold the next.
    let codes: Vec<String> = joined.iter().map(|part| part.code.clone()).collect();
    joined.retain(|part| !codes.iter().any(|code| *code != part.code && code.contains(&part.code)));
    joined.sort_by_key(|part| part.place.is_some());
    joined.dedup_by(|next, kept| next.code == kept.code);
    // A command with only some of the changes would fail again.
    if joined.len() > 1 || steps.iter().any(|step| step.spelled.is_none()) {
        joined.iter_mut().for_each(|part| part.command = None);
    }
    joined
}
