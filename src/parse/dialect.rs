//! How a framework's messages are declared.

use super::Failure;
use crate::read::Doc;
use crate::vocab::{DeviceKind, Framework, Kind, Phase, Resource, Status, setters};

/// The messages of one framework.
#[derive(Debug)]
pub(crate) struct Dialect {
    pub(crate) framework: Framework,
    pub(crate) messages: &'static [Message],
    /// Templates of lines, anywhere in the log, that state figures which the messages leave out.
    pub(crate) context: &'static [&'static str],
    /// The first and last words of advice that is printed whatever went wrong.
    pub(crate) boilerplate: &'static [(&'static str, &'static str)],
}

impl Dialect {
    pub(super) const fn of(framework: Framework) -> Self {
        Self { framework, messages: &[], context: &[], boilerplate: &[] }
    }

    setters! {
        messages: &'static [Message],
        context: &'static [&'static str],
        boilerplate: &'static [(&'static str, &'static str)],
    }
}

/// How much a match proves, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    /// Only this dialect prints it.
    Exact,
    /// It restates an earlier failure, if there is one, and adds what that was about.
    Wrapper,
    /// Also part of other messages, so it yields to an exact one nearby.
    Shared,
    /// Ordinary words, which count only when the log has nothing better.
    Vague,
    /// Any error, judged by its wording. It is not looked for in the middle of a large input.
    Guess,
}

/// Adjusts a failure by its surroundings, and says whether it still is one.
pub(super) type Refine = fn(&Doc, &mut Failure) -> bool;

/// One message. Its template's opening words are also its trigger in large inputs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Message {
    /// In the language of [`super::template`].
    pub(crate) template: &'static str,
    /// Optional parts after the template. Each is read alone, so a damaged message yields the rest.
    pub(crate) clauses: &'static [&'static str],
    /// How many bytes after the template the clauses may stand.
    pub(super) reach: usize,
    /// One of these must stand within a few lines.
    pub(super) beside: &'static [&'static str],
    /// `None` for a warning that healthy jobs print too.
    pub(crate) status: Option<Status>,
    pub(crate) resource: Resource,
    pub(super) device: Option<DeviceKind>,
    pub(super) phase: Option<Phase>,
    pub(super) kind: Kind,
    pub(crate) precision: Precision,
    pub(super) refine: Option<Refine>,
}

/// The length of a long message.
pub(super) const MESSAGE_REACH: usize = 1200;

impl Message {
    /// A failure on a device whose kind the message does not tell.
    pub(super) const fn device(template: &'static str) -> Self {
        Self {
            template,
            clauses: &[],
            reach: MESSAGE_REACH,
            beside: &[],
            status: Some(Status::Fatal),
            resource: Resource::Device,
            device: None,
            phase: None,
            kind: Kind::Allocation,
            precision: Precision::Exact,
            refine: None,
        }
    }

    pub(super) const fn on(device: DeviceKind, template: &'static str) -> Self {
        Self { device: Some(device), ..Self::device(template) }
    }

    pub(super) const fn cuda(template: &'static str) -> Self {
        Self::on(DeviceKind::Cuda, template)
    }

    pub(super) const fn host(template: &'static str) -> Self {
        Self { resource: Resource::Host, ..Self::on(DeviceKind::Cpu, template) }
    }

    pub(super) const fn shm(template: &'static str) -> Self {
        Self { resource: Resource::Shm, ..Self::device(template) }
    }

    pub(super) const fn on_chip(template: &'static str) -> Self {
        Self { resource: Resource::OnChip, ..Self::device(template) }
    }

    /// Not a failure, and neither is a weaker match on its line.
    pub(super) const fn harmless(template: &'static str) -> Self {
        Self { status: None, ..Self::device(template) }
    }

    setters! {
        clauses: &'static [&'static str],
        reach: usize,
        beside: &'static [&'static str],
        kind: Kind,
        phase: Phase => Some,
        refine: Refine => Some,
    }

    /// The message has other causes than memory too.
    pub(super) const fn suspected(self) -> Self {
        Self { status: Some(Status::Suspected), ..self }
    }

    /// The message itself says that the job goes on.
    pub(super) const fn recovered(self) -> Self {
        Self { status: Some(Status::Recovered), ..self }
    }

    pub(super) const fn wrapper(self) -> Self {
        Self { precision: Precision::Wrapper, ..self }
    }

    pub(super) const fn shared(self) -> Self {
        Self { precision: Precision::Shared, ..self }
    }

    pub(super) const fn guess(self) -> Self {
        Self { precision: Precision::Guess, ..self.suspected() }
    }

    pub(super) const fn vague(self) -> Self {
        Self { precision: Precision::Vague, ..self }
    }
}
