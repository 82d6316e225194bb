//! TOML.

use toml_edit::{Document, Item, TableLike, Value};

use super::{Data, Entry, Section, Unparsed, inside};

pub(super) fn read(text: &str) -> Result<Data, Unparsed> {
    let document = Document::parse(text).map_err(|error| {
        let before = text.bytes().take(error.span().unwrap_or_default().start);
        Unparsed::Line(before.filter(|&byte| byte == b'\n').count() as u64 + 1)
    })?;
    let mut data = Data::default();
    let root = Section { name: String::new(), first: None, end: 0, is_inline: false };
    table(document.as_table(), root, text, &mut data)?;
    Ok(data)
}

/// The parser limits how deep tables go.
fn table(
    keys: &dyn TableLike,
    mut section: Section,
    text: &str,
    data: &mut Data,
) -> Result<(), Unparsed> {
    for (key, item) in keys.iter() {
        let name = inside(&section.name, key);
        data.spend(name.len())?;
        let inner = |end, is_inline| Section { name: name.clone(), first: None, end, is_inline };
        let span = item.span().unwrap_or_default();
        if item.is_value() {
            let start = keys.key(key).and_then(|key| key.span()).map(|span| span.start);
            (section.first, section.end) = (section.first.or(start), section.end.max(span.end));
        }
        match item {
            Item::Table(keys) => table(keys, inner(span.end, false), text, data)?,
            Item::Value(Value::InlineTable(keys)) => {
                table(keys, inner(span.start + 1, true), text, data)?
            }
            Item::ArrayOfTables(tables) => {
                for keys in tables {
                    table(keys, inner(0, false), text, data)?;
                }
            }
            Item::Value(value) => {
                let written = match value.as_integer() {
                    Some(number) => number.to_string(),
                    None => value.as_str().unwrap_or(&text[span.clone()]).to_owned(),
                };
                let own = Some(span.clone()).filter(|_| !value.is_array());
                data.add(Entry { name, value: written, span: own, at: span.start })?;
            }
            Item::None => {}
        }
    }
    data.sections.push(section);
    Ok(())
}
