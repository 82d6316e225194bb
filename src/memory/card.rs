//! The table of cards, and how a name finds its row.

use std::fmt;
use std::str::FromStr;

use crate::read::squeezed;
use crate::vocab::{Bytes, GIB, share};

/// Words that may stand in a card's name, and tell nothing.
const MAKERS: [&str; 9] =
    ["nvidia", "geforce", "tesla", "quadro", "amd", "radeon", "instinct", "rtx", "gtx"];

/// In GiB. No device is larger.
const LARGEST: f64 = 1000.0;

/// A device, parsed from a name such as `a100-40gb` or `rtx4090`, or from its size in GiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card {
    /// Empty for a bare size.
    name: &'static str,
    /// The words by which logs name it and others like it. `|` parts other spellings.
    family: &'static str,
    pub(crate) capacity: u64,
    pub(crate) has_bf16: bool,
    /// It is one that jobs are commonly rented on.
    is_rented: bool,
}

/// Why text is no [`Card`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardError(String);

impl fmt::Display for CardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CardError {}

pub(crate) fn card_names() -> Vec<&'static str> {
    let mut names: Vec<&str> =
        Card::all().flat_map(|card| card.family.split_terminator('|')).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// A name without its case, its spacing and its maker.
fn bare(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    MAKERS.iter().fold(name, |name, maker| name.replace(maker, "")).replace("gib", "gb")
}

impl Card {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        include_str!("cards.tsv").lines().filter(|row| !row.starts_with('#')).filter_map(|row| {
            let mut cells = row.split('\t');
            let [name, family, gib, marks] =
                std::array::from_fn(|_| cells.next().unwrap_or_default());
            let capacity = (gib.parse::<f64>().ok()? * GIB as f64) as u64;
            Some(Self {
                name,
                family,
                capacity,
                has_bf16: marks.contains("bf16"),
                is_rented: marks.contains("rented"),
            })
        })
    }

    /// A log's name for a card may be that of several.
    pub(super) fn largest_named(name: &str) -> Option<Self> {
        Self::all()
            .filter(|card| card.family.split('|').any(|own| squeezed(name) == squeezed(own)))
            .max_by_key(|card| card.capacity)
    }

    pub(super) fn has_one_size(&self) -> bool {
        Self::all().all(|card| card.family != self.family || card.capacity == self.capacity)
    }

    /// Of those that are rented, the smallest whose capacity will do.
    pub(crate) fn smallest(will_do: impl Fn(f64) -> bool) -> Option<Self> {
        Self::all()
            .filter(|card| card.is_rented && will_do(card.capacity as f64))
            .min_by_key(|card| card.capacity)
    }

    /// Its name, which its nominal size may follow.
    fn answers_to(&self, wanted: &str) -> bool {
        let is_its_size = |size: &str| {
            size.strip_suffix("gb").and_then(|gib| gib.parse().ok()).is_some_and(|gib: u64| {
                (0.9..=1.0).contains(&share(self.capacity, gib.saturating_mul(GIB)))
            })
        };
        wanted
            .strip_prefix(&bare(self.name))
            .is_some_and(|rest| rest.is_empty() || is_its_size(rest))
    }

    /// The sizes of a card that comes in several, or else the names that are most like this one.
    pub(crate) fn nearest(name: &str) -> Vec<String> {
        let wanted = bare(name);
        let kin = Self::all().filter(|card| !wanted.is_empty() && bare(card.family) == wanted);
        match kin.map(|card| card.id()).collect::<Vec<_>>() {
            kin if kin.is_empty() => super::nearest(name, Self::all().map(|card| card.id())),
            kin => kin,
        }
    }

    /// As `--card` takes it.
    fn id(&self) -> String {
        self.name.to_ascii_lowercase().replace(' ', "-")
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() { Bytes(self.capacity).fmt(f) } else { f.write_str(self.name) }
    }
}

impl FromStr for Card {
    type Err = CardError;

    fn from_str(text: &str) -> Result<Self, CardError> {
        let wanted = bare(text);
        if let Some(card) = Self::all().find(|card| card.answers_to(&wanted)) {
            return Ok(card);
        }
        let figure = text.to_ascii_lowercase();
        let figure =
            figure.trim_end_matches("gib").trim_end_matches("gb").trim_end_matches('g').trim();
        if let Ok(gib) = figure.parse::<f64>() {
            let card = Self {
                name: "",
                family: "",
                capacity: (gib * GIB as f64) as u64,
                has_bf16: false,
                is_rented: false,
            };
            return Some(card)
                .filter(|_| (0.5..=LARGEST).contains(&gib))
                .ok_or_else(|| CardError(format!("a size is in GiB, from 0.5 to {LARGEST}")));
        }
        Err(CardError(match Self::nearest(text).join(", ") {
            nearest if nearest.is_empty() => {
                "no such card is known; give its size in GiB".to_owned()
            }
            nearest => format!("the nearest known cards are {nearest}; or give its size in GiB"),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gib(name: &str) -> Result<u64, String> {
        name.parse::<Card>().map(|card| card.capacity.div_ceil(GIB)).map_err(|why| why.0)
    }

    #[test]
    fn every_row_is_found_by_its_id() {
        assert!(Card::all().count() > 100);
        Card::all().for_each(|card| assert_eq!(card.id().parse(), Ok(card)));
    }

    #[test]
    fn a_card_is_named_as_people_name_it() {
        let names = [
            "a100-40gb",
            "NVIDIA A100 80GB",
            "rtx4090",
            "4090",
            "h100-80gb",
            "t4-16gb",
            "24",
            "11.5GiB",
        ];
        assert_eq!(names.map(|name| gib(name).unwrap()), [40, 80, 24, 24, 79, 15, 24, 12]);
    }

    #[test]
    fn a_log_may_name_a_card_in_either_spelling() {
        let most = |name| Card::largest_named(name).map(|card| card.capacity.div_ceil(GIB));
        assert_eq!(["RTX 2080", "2080Ti"].map(most), [Some(22); 2]);
        assert!(card_names().contains(&"2080 Ti") && !card_names().contains(&""));
    }

    #[test]
    fn any_other_name_is_told_the_nearest() {
        assert!(gib("a100").unwrap_err().contains("a100-40gb, a100-80gb"));
        assert!(gib("h100-40gb").unwrap_err().contains("nearest"));
        assert!(["0", "-1", "nan", "inf", "4095", ""].iter().all(|name| gib(name).is_err()));
    }
}
