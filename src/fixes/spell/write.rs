//! Writes edits in one syntax.

use serde_json::{Map, Value};

use super::edit::{Edit, Literal};
use super::shell::{Shell, quote};
use crate::tools::Syntax;

pub(super) fn write(edits: &[Edit], syntax: Syntax, shell: Shell) -> String {
    let (removed, set): (Vec<&Edit>, Vec<&Edit>) =
        edits.iter().partition(|edit| edit.value == Literal::Removed);
    let each = |separator| {
        set.iter().map(|edit| option(edit, syntax, shell)).collect::<Vec<_>>().join(separator)
    };
    let code = match syntax {
        _ if set.is_empty() => String::new(),
        Syntax::Flags | Syntax::JoinedFlags | Syntax::ValuedFlags | Syntax::Overrides("") => {
            each(" ")
        }
        Syntax::Overrides(flag) => format!("{flag} {}", each(" ")),
        Syntax::Keywords => each(", "),
        Syntax::Call(function) => format!("{function}(..., {})", each(", ")),
        Syntax::Yaml => yaml(&tree(&set, syntax), 0).trim_end().to_owned(),
        Syntax::Toml => toml(&set),
        Syntax::Json => fields(&tree(&set, syntax), syntax),
        _ => each("\n"),
    };
    let without = removed.iter().map(|edit| format!("# without {}", name(&edit.name, syntax)));
    Some(code)
        .filter(|code| !code.is_empty())
        .into_iter()
        .chain(without)
        .collect::<Vec<_>>()
        .join("\n")
}

/// One option, in a syntax that has no sections.
pub(super) fn option(
    Edit { name: own, value: literal }: &Edit,
    syntax: Syntax,
    shell: Shell,
) -> String {
    let (name, value) = (name(own, syntax), value(literal, syntax));
    match syntax {
        Syntax::Flags | Syntax::JoinedFlags if literal.bare() == "true" => name,
        Syntax::Flags | Syntax::ValuedFlags => format!("{name} {value}"),
        Syntax::Variable => shell.set(&name, &value),
        Syntax::Inside(variable) => shell.set(variable, &format!("{name}:{value}")),
        Syntax::Window => format!("{name}: {value}"),
        Syntax::Form(before, joint, after) => format!("{before}{name}{joint}{value}{after}"),
        _ => format!("{name}={value}"),
    }
}

pub(super) fn name(name: &str, syntax: Syntax) -> String {
    match syntax {
        _ if syntax.is_flags() && name.starts_with('-') => name.to_owned(),
        _ if syntax.is_flags() => format!("--{name}"),
        Syntax::Form(..) => name.to_owned(),
        Syntax::Keywords | Syntax::Call(_) => name.trim_start_matches('-').replace('-', "_"),
        _ => name.trim_start_matches('-').to_owned(),
    }
}

pub(super) fn value(literal: &Literal, syntax: Syntax) -> String {
    let Some(data) = literal.data() else { return literal.bare().to_owned() };
    let text = || data.as_str().unwrap_or(literal.bare());
    match (&data, syntax) {
        (Value::Number(_), _) | (Value::Bool(_), Syntax::Variable | Syntax::Form(..)) => {
            text().to_owned()
        }
        (Value::String(word), Syntax::Yaml) if is_plain_yaml(word) => word.clone(),
        (_, Syntax::Yaml | Syntax::Json | Syntax::Toml) => data.to_string(),
        (Value::Bool(is_on), Syntax::Window) => if *is_on { "☑" } else { "☐" }.to_owned(),
        (Value::Bool(_), _) | (_, Syntax::Keywords | Syntax::Call(_)) => python(&data),
        _ if syntax.is_typed_in_command() => quote(text()).into_owned(),
        _ => text().to_owned(),
    }
}

/// YAML 1.1, which PyYAML reads, takes some words for switches and some for numbers.
fn is_plain_yaml(word: &str) -> bool {
    let is_special =
        ["yes", "no", "on", "off", "true", "false", "null"].contains(&&*word.to_lowercase());
    word.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && word.contains(char::is_alphabetic)
        && !is_special
}

fn python(data: &Value) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match data {
        Value::Null => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Array(items) => format!("[{}]", list(items.iter().map(python).collect())),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| format!("{key:?}: {}", python(value)));
            format!("{{{}}}", list(fields.collect()))
        }
        _ => data.to_string(),
    }
}

/// Edits by their sections, with each value as the text that is written for it.
pub(super) fn tree(edits: &[&Edit], syntax: Syntax) -> Map<String, Value> {
    let mut root = Map::new();
    for leaf in edits.iter().flat_map(|edit| edit.leaves()) {
        let path = name(&leaf.name, syntax);
        let mut keys = path.split('.');
        let last = keys.next_back().unwrap_or_default();
        let section = keys.try_fold(&mut root, |section, key| {
            section.entry(key).or_insert_with(|| Map::new().into()).as_object_mut()
        });
        section
            .and_then(|section| section.insert(last.to_owned(), value(&leaf.value, syntax).into()));
    }
    root
}

/// Each under its table's heading, since a dotted key would count from the table that it is pasted in.
fn toml(edits: &[&Edit]) -> String {
    let mut leaves: Vec<Edit> = edits.iter().flat_map(|edit| edit.leaves()).collect();
    let table = |edit: &Edit| edit.name.rsplit_once('.').map(|(table, _)| table.to_owned());
    leaves.sort_by_key(table);
    let lines = leaves.chunk_by(|one, next| table(one) == table(next)).flat_map(|entries| {
        let entry = |edit: &Edit| {
            let key = name(edit.name.rsplit('.').next().unwrap_or_default(), Syntax::Toml);
            format!("{key} = {}", value(&edit.value, Syntax::Toml))
        };
        table(&entries[0])
            .map(|table| format!("[{table}]"))
            .into_iter()
            .chain(entries.iter().map(entry))
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// As lines of a block.
pub(super) fn yaml(tree: &Map<String, Value>, indent: usize) -> String {
    let line = |(key, node): (&String, &Value)| match node {
        Value::Object(inner) => format!("{:indent$}{key}:\n{}", "", yaml(inner, indent + 2)),
        _ => format!("{:indent$}{key}: {}\n", "", node.as_str().unwrap_or_default()),
    };
    tree.iter().map(line).collect()
}

/// As they stand between braces.
pub(super) fn fields(tree: &Map<String, Value>, syntax: Syntax) -> String {
    let field = |(key, node): (&String, &Value)| {
        let value = match node {
            Value::Object(inner) => format!("{{{}}}", fields(inner, syntax)),
            _ => node.as_str().unwrap_or_default().to_owned(),
        };
        match syntax {
            Syntax::Json => format!("{key:?}: {value}"),
            Syntax::Toml => format!("{key} = {value}"),
            _ => format!("{key}: {value}"),
        }
    };
    tree.iter().map(field).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_syntax_writes_its_own_values() {
        let edit = |name, value: &str| Edit::new(name, Literal::Known(value.to_owned()));
        let edits = [edit("a-b", "true"), edit("c", r#"{"d": "no"}"#)];
        for (syntax, expected) in [
            (Syntax::Flags, r#"--a-b --c '{"d": "no"}'"#),
            (Syntax::ValuedFlags, r#"--a-b True --c '{"d": "no"}'"#),
            (Syntax::Overrides("-o"), r#"-o a-b=True c='{"d": "no"}'"#),
            (Syntax::Call("F"), r#"F(..., a_b=True, c={"d": "no"})"#),
            (Syntax::Yaml, "a-b: true\nc:\n  d: \"no\""),
            (Syntax::Json, r#""a-b": true, "c": {"d": "no"}"#),
        ] {
            assert_eq!(write(&edits, syntax, Shell::Posix), expected);
        }
    }
}
