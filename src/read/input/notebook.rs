//! Reads the cells and outputs of a Jupyter notebook.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::read::log::{Origin, SourceLine};

// Lists stay unparsed until they are walked, so that their length costs no memory.
#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: &'a RawValue,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: &'a str,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
    #[serde(borrow)]
    outputs: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    traceback: Option<&'a RawValue>,
    #[serde(borrow)]
    evalue: Option<&'a RawValue>,
    #[serde(borrow)]
    data: Option<Display<'a>>,
}

/// rich prints HTML beside the same text.
#[derive(Deserialize)]
struct Display<'a> {
    #[serde(borrow, rename = "text/plain")]
    text: Option<&'a RawValue>,
}

impl<'a> Output<'a> {
    /// An error's message is also the end of its traceback.
    fn printed(self) -> Option<&'a RawValue> {
        let traceback = self.traceback.filter(|traceback| traceback.get() != "[]");
        traceback.or(self.evalue).or(self.text).or_else(|| self.data?.text)
    }
}

/// Calls `each` with every line, numbered as in the notebook's file. Fails if it is no notebook.
pub(crate) fn read_notebook(
    file: &[u8],
    mut each: impl FnMut(SourceLine),
) -> serde_json::Result<()> {
    let mut numbering = Numbering { file, at: 0, number: 1 };
    let mut read = |field: Option<&RawValue>, origin| {
        for_each(field, |string: &RawValue| {
            let number = numbering.of(string);
            let text: String = serde_json::from_str(string.get())?;
            let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
            lines.for_each(|line| each(SourceLine::new(number, line, origin)));
            Ok(())
        })
    };
    let notebook: Notebook<'_> = serde_json::from_slice(file)?;
    for_each(Some(notebook.cells), |cell: Cell<'_>| {
        read(
            cell.source,
            if cell.cell_type == "code" { Origin::CodeCell } else { Origin::TextCell },
        )?;
        for_each(cell.outputs, |output: Output<'_>| read(output.printed(), Origin::Output))
    })
}

/// Visits the items of a list one at a time. Anything else counts as a list of one.
fn for_each<'a, T: Deserialize<'a>>(
    field: Option<&'a RawValue>,
    mut visit: impl FnMut(T) -> serde_json::Result<()>,
) -> serde_json::Result<()> {
    struct Items<'v, T>(&'v mut dyn FnMut(T) -> serde_json::Result<()>);

    impl<'a, T: Deserialize<'a>> Visitor<'a> for Items<'_, T> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
            while let Some(item) = items.next_element()? {
                (self.0)(item).map_err(serde::de::Error::custom)?;
            }
            Ok(())
        }
    }

    match field.map(RawValue::get) {
        Some(list) if list.starts_with('[') => {
            serde_json::Deserializer::from_str(list).deserialize_seq(Items(&mut visit))
        }
        Some(one) => visit(serde_json::from_str(one)?),
        None => Ok(()),
    }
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
