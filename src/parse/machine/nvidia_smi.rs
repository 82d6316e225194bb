//! The devices and processes that `nvidia-smi` lists, as a table or as CSV.

use super::{Gpu, MAX_ROWS, cells};
use crate::parse::{Field, Holder, size_in_words, template, token};
use crate::read::Doc;
use crate::vocab::MIB;

pub(super) fn gpus(doc: &Doc) -> Vec<Gpu> {
    Some(table(doc)).filter(|gpus| !gpus.is_empty()).unwrap_or_else(|| queried(doc))
}

/// The last table's devices. A device's number is on the row above its memory.
fn table(doc: &Doc) -> Vec<Gpu> {
    let rows: Vec<usize> = doc.find("MiB /").map(|span| span.start).collect();
    let mut gpus: Vec<Gpu> = Vec::new();
    for &at in &rows[rows.len().saturating_sub(MAX_ROWS)..] {
        let near = at.saturating_sub(8)..at;
        let Some((_, found)) = template::find(doc, "{allocated} / {total}", near).last() else {
            continue;
        };
        let (Some(used), Some(total)) = (found.bytes(Field::Allocated), found.bytes(Field::Total))
        else {
            continue;
        };
        if !doc.slice(doc.line_at(at).span.clone()).contains("W /")
            && !doc.slice(at..at + 40).contains('%')
        {
            continue;
        }
        let above = cells(doc, doc.row(at).saturating_sub(1));
        let index = above.first().and_then(|cell| cell.parse().ok()).unwrap_or(gpus.len() as u64);
        gpus.retain(|gpu| gpu.index < index);
        gpus.push(Gpu { index, used, total, processes: Vec::new(), cite: doc.cite(at) });
    }
    if let Some(header) = doc.find("Process name").last() {
        let rows = (doc.row(header.start) + 1..doc.lines().len()).take(MAX_ROWS);
        for (index, process) in rows.filter_map(|row| process(&cells(doc, row))) {
            gpus.iter_mut()
                .filter(|gpu| gpu.index == index)
                .for_each(|gpu| gpu.processes.push(process.clone()));
        }
    }
    gpus
}

/// `0  N/A  N/A  4242  C  python3  20120MiB`, or the older row without the two middle columns.
fn process(cells: &[&str]) -> Option<(u64, Holder)> {
    let kind = cells.iter().position(|cell| matches!(*cell, "C" | "G" | "C+G"))?;
    let (memory, name) = cells[kind + 1..].split_last()?;
    let holder = Holder {
        pid: cells[..kind].last()?.parse().ok()?,
        bytes: token::size(memory).ok()?.1?.bytes,
        name: Some(name.join(" ")),
    };
    Some((cells[0].parse().ok()?, holder))
}

/// The answers to `--query-gpu` and `--query-compute-apps`.
fn queried(doc: &Doc) -> Vec<Gpu> {
    let rows = csv_rows(doc, "memory.used [MiB]").into_iter().zip(0..);
    let mut gpus: Vec<Gpu> = rows
        .map_while(|(row, nth)| {
            Some(Gpu {
                index: row.number("index").unwrap_or(nth),
                used: row.bytes("memory.used")?,
                total: row.bytes("memory.total")?,
                processes: Vec::new(),
                cite: doc.cite(row.at),
            })
        })
        .collect();
    // The list of processes does not number their devices.
    if let [gpu] = &mut gpus[..] {
        gpu.processes.extend(csv_rows(doc, "used_gpu_memory [MiB]").iter().map_while(|row| {
            Some(Holder {
                pid: row.number("pid")?,
                bytes: row.bytes("used_gpu_memory")?,
                name: row.cell("process_name").map(str::to_owned),
            })
        }));
    }
    gpus
}

struct CsvRow<'a> {
    header: &'a str,
    text: &'a str,
    at: usize,
}

impl CsvRow<'_> {
    fn cell(&self, column: &str) -> Option<&str> {
        let nth = self.header.split(',').position(|name| name.trim().starts_with(column))?;
        self.text.split(',').nth(nth).map(str::trim)
    }

    fn number(&self, column: &str) -> Option<u64> {
        self.cell(column)?.parse().ok()
    }

    fn bytes(&self, column: &str) -> Option<u64> {
        let cell =
            self.cell(column).filter(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))?;
        Some(size_in_words(cell, MIB).unwrap_or(0))
    }
}

/// The lines under the last header that has `column`.
fn csv_rows<'a>(doc: &'a Doc, column: &str) -> Vec<CsvRow<'a>> {
    let Some(found) = doc.find(column).last() else { return Vec::new() };
    let header = doc.slice(doc.line_at(found.start).span.clone());
    let lines = doc.lines()[doc.row(found.start) + 1..].iter().take(MAX_ROWS);
    lines
        .map(|line| CsvRow { header, text: doc.slice(line.span.clone()), at: line.span.start })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::machine::read;
    use crate::read::doc_of;

    #[test]
    fn reads_both_layouts_of_the_table() {
        for process in [
            "|    1      77      C   python3      900MiB |",
            "|    1   N/A  N/A   77      C   python3    900MiB |",
        ] {
            let table = format!(
                "|   1  Tesla V100-SXM2...  Off  | 00000000:00:1E.0 Off |  0 |\n\
                 | N/A   41C    P0    52W / 300W |  1000MiB / 16130MiB |   0%  Default |\n\
                 |  GPU       PID   Type   Process name   Usage |\n{process}"
            );
            let machine = read(&doc_of(&table), &["V100"]);
            let gpu = &machine.gpus[0];
            assert_eq!((gpu.index, gpu.used, gpu.total), (1, 1000 * MIB, 16130 * MIB));
            assert_eq!((gpu.processes[0].pid, gpu.processes[0].bytes), (77, 900 * MIB));
            assert_eq!(machine.card.unwrap(), "V100");
        }
    }

    #[test]
    fn reads_the_columns_of_a_query_by_their_names() {
        let found = gpus(&doc_of(
            "memory.total [MiB], name, memory.used [MiB]\n24576 MiB, RTX 4090, 23001 MiB\n\
             used_gpu_memory [MiB], pid\n22000 MiB, 812\nand so on",
        ));
        let [gpu] = &found[..] else { panic!("{found:?}") };
        assert_eq!((gpu.used, gpu.total), (23001 * MIB, 24576 * MIB));
        assert_eq!((gpu.processes[0].pid, gpu.processes[0].bytes), (812, 22000 * MIB));
    }
}
