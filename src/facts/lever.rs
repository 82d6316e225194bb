//! An option of one of the job's tools, and where the job has it now.

use crate::tools::{Change, Layer, Row, Syntax, Takes, To, Tool, When, Words};
use crate::vocab::{Phrase, switch};

#[derive(Clone, Debug)]
pub(crate) struct Lever {
    pub(crate) tool: &'static Tool,
    pub(crate) row: &'static Row,
    /// The tool through which the user reaches it: its own, or one that is built on that.
    pub(crate) voice: &'static Tool,
    /// The log shows its setting to be off, in words that name no option.
    pub(crate) is_shown_off: bool,
    pub(crate) given: Option<Given>,
    /// The options that it needs and the job lacks.
    pub(crate) needs: Vec<(&'static str, &'static str)>,
}

/// An option as the job's logs and files have it.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    /// As typed, with its dashes.
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) syntax: Option<Syntax>,
}

/// What the job's tools have to say to a change.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Way<'a> {
    Open(&'a Lever),
    /// Every option for it is in effect, and this is the first.
    Spent(&'a Lever),
    Refused(Phrase),
    Unknown,
}

impl Lever {
    /// Its value by the log, or else by default.
    pub(crate) fn now(&self) -> Option<&str> {
        self.given.as_ref().map(|given| given.value.as_str()).or(self.row.default)
    }

    pub(crate) fn number(&self) -> Option<f64> {
        self.now()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Whether it is for the frame that failed, or undoes a flag that the user typed.
    pub(crate) fn is_pointed(&self) -> bool {
        let is_typed = self.name_as_typed().is_some_and(|name| name.starts_with("--"));
        let is_switched = matches!(self.row.words.takes(), Some(Takes::Value(_) | Takes::Nothing))
            || self.number() == Some(0.0);
        is_typed && is_switched || self.row.when.iter().any(When::names_a_frame)
    }

    /// The option as the job has it, if the row takes it away.
    pub(crate) fn to_remove(&self) -> Option<&Given> {
        self.given.as_ref().filter(|_| self.row.words.takes() == Some(Takes::Nothing))
    }

    fn name_as_typed(&self) -> Option<&str> {
        Some(&self.given.as_ref()?.name)
    }

    /// Whether it has nothing left to give towards a change that its row makes.
    fn is_spent(&self, change: Change) -> bool {
        let Words::Name(_, takes) = self.row.words else { return false };
        let is = |wanted| match &self.given {
            Some(given) => given.is(wanted),
            None => self.row.default == Some(wanted) && !self.is_shown_off,
        };
        match (takes, change) {
            (Takes::Value(value), _) | (Takes::Word, Change::Set(_, To::Word(value))) => is(value),
            (Takes::Switch, Change::Set(_, To::On)) => is(self.row.on.unwrap_or("true")),
            (Takes::Half, _) => self.number().is_some_and(|now| match now {
                ..=0.0 => self.row.on.is_none(),
                _ => now == 1.0 || self.row.least > Some(now / 2.0),
            }),
            _ => false,
        }
    }
}

impl Given {
    pub(super) fn is(&self, wanted: &str) -> bool {
        let numbers = self.value.parse::<f64>().ok().zip(wanted.parse::<f64>().ok());
        match (wanted.parse::<bool>(), numbers) {
            // The word after a flag may be no value of its own.
            (Ok(wanted), _) => {
                switch(&self.value).or(self.name.starts_with('-').then_some(true)) == Some(wanted)
            }
            (_, Some((now, wanted))) => now == wanted,
            _ => {
                self.value.eq_ignore_ascii_case(wanted.trim_matches('"'))
                    || wanted == "1" && self.value == "true"
            }
        }
    }
}

pub(super) fn way_to<'a>(
    changes: &[Change],
    levers: impl Iterator<Item = &'a Lever>,
    is_application: bool,
) -> Way<'a> {
    let made = |lever: &Lever| changes.iter().copied().find(|&change| lever.row.makes(change));
    let is_open = |lever: &&Lever| made(lever).is_some_and(|change| !lever.is_spent(change));
    let (scripts, known): (Vec<&Lever>, Vec<&Lever>) = levers
        .filter(|lever| made(lever).is_some())
        .partition(|lever| lever.tool.layer == Layer::Script && lever.given.is_some());
    let is_known =
        |own: &&Lever| known.iter().any(|lever| lever.name_as_typed() == own.name_as_typed());
    let scripts = scripts.into_iter().filter(is_open).find(|own| !is_known(own));

    // An outer tool's row for a change or an option takes the place of an inner one's.
    let is_replaced = |lever: &Lever| {
        let mut outer = known.iter().take_while(|outer| outer.tool != lever.tool);
        outer.any(|outer| {
            outer.row.change == lever.row.change
                || outer.row.name().is_some() && outer.row.name() == lever.row.name()
        })
    };
    let is_outermost = |lever: &&Lever| lever.voice == known[0].voice && !is_replaced(lever);
    let open: Vec<&Lever> = known.iter().copied().filter(is_outermost).filter(is_open).collect();
    // Of a tool's names for one setting, the user has chosen theirs.
    let tools = open.first().map(|&first| {
        let is_alike =
            |lever: &&Lever| lever.tool == first.tool && lever.row.change == first.row.change;
        let has_names = matches!(first.row.words, Words::Name(_, Takes::Number | Takes::Word));
        open.iter()
            .copied()
            .filter(is_alike)
            .find(|lever| has_names && lever.given.is_some())
            .unwrap_or(first)
    });

    // A script's own option comes before those of the libraries that it calls.
    match (if is_application { tools.or(scripts) } else { scripts.or(tools) }, known.first()) {
        (Some(lever), _) if let Words::Refusal(why) = lever.row.words => Way::Refused(why),
        (Some(lever), _) => Way::Open(lever),
        (None, Some(spent)) => Way::Spent(spent),
        (None, None) => Way::Unknown,
    }
}
