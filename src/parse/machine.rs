//! The output of `nvidia-smi`, `free`, `df` and `ulimit`, pasted beside an error.

mod nvidia_smi;

use super::{Field, Holder, template, token};
use crate::read::{Doc, Span};
use crate::vocab::{Cite, GIB, KIB, Limit, MIB};

pub(super) const TRIGGERS: &[&str] =
    &["MiB / ", "MiB |", "memory.used", "used_gpu_memory", "Mem:  ", "/dev/shm", "ulimit "];

/// A table with more rows than this keeps its last ones.
const MAX_ROWS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    pub(crate) gpus: Vec<Gpu>,
    /// Its name, as the log has it.
    pub(crate) card: Option<String>,
    pub(crate) ram: Option<Ram>,
    pub(crate) shm: Option<(u64, Cite)>,
    /// A finite `ulimit -v` or `ulimit -d`.
    pub(crate) ulimit: Option<(Limit, u64, Cite)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub(crate) index: u64,
    pub(crate) used: u64,
    pub(crate) total: u64,
    pub(crate) processes: Vec<Holder>,
    pub(crate) cite: Cite,
}

#[derive(Clone, Debug)]
pub(crate) struct Ram {
    pub(crate) total: u64,
    pub(crate) available: Option<u64>,
    pub(crate) cite: Cite,
}

impl Machine {
    /// Takes from another log of the same job what this one does not show.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        if self.gpus.is_empty() {
            self.gpus.clone_from(&other.gpus);
        }
        self.card = self.card.take().or_else(|| other.card.clone());
        self.ram = self.ram.take().or_else(|| other.ram.clone());
        self.shm = self.shm.take().or_else(|| other.shm.clone());
        self.ulimit = self.ulimit.take().or_else(|| other.ulimit.clone());
    }
}

pub(super) fn read(doc: &Doc, cards: &[&str]) -> Machine {
    Machine {
        gpus: nvidia_smi::gpus(doc),
        card: card(doc, cards),
        ram: ram(doc),
        shm: shm(doc),
        ulimit: address_limit(doc).map(|(kind, bytes, span)| (kind, bytes, doc.cite(span.start))),
    }
}

fn cells(doc: &Doc, row: usize) -> Vec<&str> {
    let text = doc.slice(doc.lines()[row].span.clone());
    text.split([' ', '|']).filter(|cell| !cell.is_empty()).take(32).collect()
}

fn card(doc: &Doc, names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| {
        let is_name = |span: &Span| {
            let before = doc.slice(span.start.saturating_sub(1)..span.start);
            // `A100s` and `RTX 4090D` name cards, and `A1000` and `B200F3` do not name these.
            let rest = doc
                .slice(span.end..span.end + 8)
                .split(|c: char| !c.is_ascii_alphanumeric())
                .next()
                .unwrap_or_default();
            !before.ends_with(|c: char| c.is_ascii_alphanumeric() && c != 'x')
                && doc.slice(span.clone()).starts_with(&name[..1])
                && (name.contains(' ') || !doc.slice(span.clone()).contains([' ', '-', '_']))
                && (rest.starts_with('x')
                    || !rest.contains(|c: char| c.is_ascii_digit())
                    || name.ends_with(|c: char| !c.is_ascii_digit()))
        };
        doc.find(name).take(MAX_ROWS).find(is_name).map(|span| doc.slice(span).to_owned())
    })
}

fn ram(doc: &Doc) -> Option<Ram> {
    let row = doc
        .find("Mem:")
        .filter(|span| doc.line_at(span.start).span.start + 2 >= span.start)
        .last()?;
    let command = doc.slice(doc.around(row.start, 2, 0));
    // Bare numbers are in the unit that the command asked for.
    let unit = [("free -m", MIB), ("free -g", GIB), ("free\n", KIB)]
        .iter()
        .find(|(flag, _)| command.contains(flag))
        .map(|&(_, unit)| unit);
    let bytes = |cell: &&str| match token::size(cell) {
        Ok((_, size)) => size.map(|size| size.bytes),
        Err(_) => cell.parse::<u64>().ok()?.checked_mul(unit?),
    };
    let cells = cells(doc, doc.row(row.start));
    let available = cells.get(6).filter(|_| command.contains("available")).and_then(bytes);
    Some(Ram { total: cells.get(1).and_then(bytes)?, available, cite: doc.cite(row.start) })
}

fn shm(doc: &Doc) -> Option<(u64, Cite)> {
    doc.find("% /dev/shm").take(MAX_ROWS).find_map(|span| {
        // Size, used, available, and the percentage that was found.
        let size =
            doc.slice(span.start.saturating_sub(80)..span.start).split_whitespace().nth_back(3)?;
        let bytes = token::size(size).map_or_else(
            |_| size.parse::<u64>().ok()?.checked_mul(KIB),
            |(_, size)| Some(size?.bytes),
        )?;
        Some((bytes, doc.cite(span.start)))
    })
}

pub(super) fn address_limit(doc: &Doc) -> Option<(Limit, u64, Span)> {
    let forms = [
        (Limit::AddressSpace, "ulimit -v {limit:KiB}"),
        (Limit::AddressSpace, "ulimit -Sv {limit:KiB}"),
        (Limit::AddressSpace, "(kbytes, -v) {limit:KiB}"),
        (Limit::AddressSpace, "RLIMIT_AS, ({limit:B}"),
        (Limit::Data, "ulimit -d {limit:KiB}"),
        (Limit::Data, "(kbytes, -d) {limit:KiB}"),
    ];
    forms.iter().find_map(|&(kind, form)| {
        let (span, found) = template::find(doc, form, doc.whole()).last()?;
        Some((kind, found.bytes(Field::Limit)?, span))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::doc_of;

    #[test]
    fn bare_figures_from_free_need_their_command() {
        let table = "   total used free shared buff/cache available\nMem: 62 58 1 2 3 4";
        assert!(ram(&doc_of(table)).is_none());
        let ram = ram(&doc_of(&format!("$ free -g\n{table}"))).unwrap();
        assert_eq!((ram.total, ram.available), (62 * GIB, Some(4 * GIB)));
    }

    #[test]
    fn reads_the_size_of_dev_shm() {
        assert_eq!(shm(&doc_of("shm  64M  61M  3.0M  96% /dev/shm")).unwrap().0, 64 * MIB);
    }
}
