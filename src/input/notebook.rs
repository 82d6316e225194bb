//! Reads the cells and outputs of a Jupyter notebook.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::log::{Origin, SourceLine};

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: &'a str,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
    #[serde(borrow, default)]
    outputs: Vec<Output<'a>>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    traceback: Option<&'a RawValue>,
    #[serde(borrow)]
    evalue: Option<&'a RawValue>,
    #[serde(borrow, default)]
    data: BTreeMap<&'a str, &'a RawValue>,
}

/// Calls `each` with every line, numbered as in the notebook's file. Fails if it is no notebook.
pub(crate) fn read_notebook(
    file: &[u8],
    mut each: impl FnMut(SourceLine),
) -> serde_json::Result<()> {
    let file = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file);
    let notebook: Notebook<'_> = serde_json::from_slice(file)?;
    let mut numbering = Numbering { file, at: 0, number: 1 };
    for cell in notebook.cells {
        let origin = if cell.cell_type == "code" { Origin::CodeCell } else { Origin::TextCell };
        // An error's message is also the end of its traceback, and rich prints HTML beside the text.
        let printed = cell.outputs.iter().filter_map(|output| {
            let traceback = output.traceback.filter(|traceback| traceback.get() != "[]");
            traceback
                .or(output.evalue)
                .or(output.text)
                .or_else(|| output.data.get("text/plain").copied())
        });
        for (field, origin) in cell
            .source
            .map(|source| (source, origin))
            .into_iter()
            .chain(printed.map(|field| (field, Origin::Output)))
        {
            for string in strings(field) {
                let number = numbering.of(string);
                let text: String = serde_json::from_str(string.get()).unwrap_or_default();
                text.split(['\n', '\r'])
                    .filter(|line| !line.trim().is_empty())
                    .for_each(|line| each(SourceLine::new(number, line, origin)));
            }
        }
    }
    Ok(())
}

/// A field is one string or a list of them.
fn strings(field: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(field.get()).unwrap_or_else(|_| vec![field])
}

/// Finds line numbers by counting from the last place asked for, which is near.
struct Numbering<'a> {
    file: &'a [u8],
    at: usize,
    number: u64,
}

impl Numbering<'_> {
    fn of(&mut self, value: &RawValue) -> u64 {
        let at = value.get().as_ptr().addr() - self.file.as_ptr().addr();
        let between =
            memchr::memchr_iter(b'\n', &self.file[at.min(self.at)..at.max(self.at)]).count() as u64;
        self.number = if at < self.at { self.number - between } else { self.number + between };
        self.at = at;
        self.number
    }
}
