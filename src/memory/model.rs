//! What a model's name implies about its size.

use crate::read::squeezed;
use crate::vocab::parameters_in_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub(crate) family: &'static str,
    pub(crate) size: &'static str,
    pub(crate) hidden: u64,
    pub(crate) ffn: u64,
    pub(crate) heads: u64,
    pub(crate) vocab: u64,
    pub(crate) parameters: u64,
}

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("models.tsv").lines().filter(|row| !row.starts_with('#'))
}

pub(crate) fn tells_size(name: &str) -> bool {
    parameters_in_name(name).is_some() || Model::named(name).is_some()
}

impl Model {
    fn from_row(row: &'static str) -> Option<Self> {
        let mut cells = row.split('\t');
        let (family, size) = (cells.next()?, cells.next()?);
        let mut number = || cells.next()?.parse::<u64>().ok();
        let (hidden, ffn, heads, vocab) = (number()?, number()?, number()?, number()?);
        Some(Self { family, size, hidden, ffn, heads, vocab, parameters: number()? * 1_000_000 })
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        let key = squeezed(name);
        let parameters = parameters_in_name(name);
        let mut models = rows().filter_map(Self::from_row).filter(|_| {
            !key.contains("distil") && !key.contains("albert") && !key.contains("deberta")
        });
        models.find(|model| {
            let size = parameters_in_name(&format!("-{}", model.size));
            key.contains(model.family)
                && if size.is_some() { size == parameters } else { key.contains(model.size) }
        })
    }

    pub(super) fn larger_siblings(self) -> impl Iterator<Item = Self> {
        rows()
            .filter_map(Self::from_row)
            .filter(move |other| other.family == self.family && other.hidden > self.hidden)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_is_whole() {
        assert!(rows().all(|row| Model::from_row(row).is_some()));
    }

    #[test]
    fn a_name_finds_its_row() {
        let hidden = |name| Model::named(name).map(|model| model.hidden);
        assert_eq!(hidden("meta-llama/Meta-Llama-3.1-8B-Instruct"), Some(4096));
        assert_eq!(hidden("Qwen/Qwen2.5-0.5B"), Some(896));
        assert_eq!(hidden("bert-large-uncased"), Some(1024));
        assert_eq!(hidden("gemma-3-7b"), None);
    }
}
