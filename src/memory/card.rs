//! What a card's name implies.

use crate::read::squeezed;
use crate::vocab::GIB;

/// Cards by the name that tools and people use, and the most GiB that any card of that name has,
/// counting those that are commonly rebuilt with more.
#[rustfmt::skip]
const WITHOUT_BF16: &[(&str, u64)] = &[
    ("V100", 32), ("P100", 16), ("Tesla T4", 16), ("Tesla K80", 12), ("Tesla P40", 24),
    ("Quadro RTX", 48), ("TITAN", 32), ("GTX 1050", 4), ("GTX 1060", 6), ("GTX 1070", 8),
    ("GTX 1080", 11), ("GTX 1650", 4), ("GTX 1660", 6), ("RTX 2060", 12),
    ("RTX 2070", 8), ("RTX 2080", 22), ("2080 Ti", 22),
];

#[rustfmt::skip]
const WITH_BF16: &[(&str, u64)] = &[
    ("A100", 80), ("A800", 80), ("A10G", 24), ("NVIDIA A10", 24), ("NVIDIA A30", 24), ("A40", 48),
    ("H100", 94), ("H800", 94), ("H200", 141), ("NVIDIA H20", 141), ("GH200", 144),
    ("B200", 192), ("B300", 288), ("GB200", 192), ("GB300", 288),
    ("NVIDIA L4", 24), ("NVIDIA L20", 48), ("L40", 48),
    ("A2000", 12), ("A4000", 16), ("A4500", 20), ("A5000", 24), ("A6000", 48), ("RTX PRO", 96),
    ("RTX 2000 Ada", 16), ("RTX 4000 Ada", 20), ("RTX 5000 Ada", 32), ("RTX 6000 Ada", 48),
    ("RTX 4500 Ada", 24), ("RTX 5880 Ada", 48), ("RTX A400", 4), ("RTX A1000", 8), ("NVIDIA A16", 16),
    ("GB10", 128), ("MI210", 64), ("MI250", 128), ("MI300", 192), ("MI325", 256), ("MI355", 288),
    ("RTX 3050", 8), ("RTX 3060", 12), ("RTX 3070", 8), ("RTX 3080", 20), ("RTX 3090", 24),
    ("RTX 4050", 6), ("RTX 4060", 16), ("RTX 4070", 16), ("RTX 4080", 16), ("RTX 4090", 48),
    ("RTX 5050", 8), ("RTX 5060", 16), ("RTX 5070", 16), ("RTX 5080", 16), ("RTX 5090", 32),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Card {
    pub(crate) has_bf16: bool,
    pub(crate) memory_at_most: u64,
}

fn cards() -> impl Iterator<Item = (&'static str, Card)> {
    [(false, WITHOUT_BF16), (true, WITH_BF16)].into_iter().flat_map(|(has_bf16, rows)| {
        rows.iter().map(move |&(name, gib)| (name, Card { has_bf16, memory_at_most: gib * GIB }))
    })
}

pub(crate) fn card_names() -> Vec<&'static str> {
    cards().map(|(name, _)| name).collect()
}

impl Card {
    pub(super) fn named(name: &str) -> Option<Self> {
        cards().find(|(known, _)| squeezed(name) == squeezed(known)).map(|(_, card)| card)
    }
}
