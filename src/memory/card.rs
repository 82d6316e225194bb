//! What a card's name implies.

use crate::read::squeezed;
use crate::vocab::GIB;

/// Cards by the name that tools and people use, whether each computes in bfloat16, and the most GiB
/// that any card of that name has.
const CARDS: &[(&str, bool, u64)] = &[
    ("V100", false, 32),
    ("P100", false, 16),
    ("Tesla T4", false, 16),
    ("Tesla K80", false, 12),
    ("Tesla P40", false, 24),
    ("GTX 1", false, 11),
    ("RTX 20", false, 12),
    ("2080 Ti", false, 22),
    ("TITAN", false, 32),
    ("A100", true, 80),
    ("A800", true, 80),
    ("H100", true, 94),
    ("H800", true, 94),
    ("H200", true, 141),
    ("A10G", true, 24),
    ("A6000", true, 48),
    ("L40", true, 48),
    ("RTX 30", true, 24),
    ("RTX 40", true, 24),
    ("RTX 50", true, 32),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Card {
    pub(crate) has_bf16: bool,
    pub(crate) memory_at_most: u64,
}

pub(crate) fn card_names() -> Vec<&'static str> {
    CARDS.iter().map(|&(name, ..)| name).collect()
}

impl Card {
    pub(super) fn named(name: &str) -> Option<Self> {
        let &(_, has_bf16, gib) =
            CARDS.iter().find(|card| squeezed(name).starts_with(&squeezed(card.0)))?;
        Some(Self { has_bf16, memory_at_most: gib * GIB })
    }
}
