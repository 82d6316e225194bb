//! Imports point the way that `docs/architecture.md` says.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

use crate::common::{assert_none, root};

/// A module's path from the root of its crate.
type Module = Vec<String>;

/// Each file below `folder`, as its module and its code without comments.
fn sources(folder: &Path) -> Vec<(Module, String)> {
    let comments = Regex::new(r"(?m)^\s*//.*").unwrap();
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(folder).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_string_lossy().into_owned());
        let module = parts.filter(|part| !["mod", "lib", "main"].contains(&part.as_str()));
        (
            module.collect(),
            comments.replace_all(&std::fs::read_to_string(&path).unwrap(), "").into(),
        )
    };
    paths.filter(|path| path.extension().is_some_and(|end| end == "rs")).map(read).collect()
}

/// What the paths in a module's code that start with `crate` or `super` lead to.
fn imports(module: &[String], code: &str) -> BTreeSet<Module> {
    let inline = Regex::new(r"(?ms)^mod (\w+) \{$(.*?)^\}$").unwrap();
    let path = Regex::new(r"\b((?:crate::|super::)+)((?:\w+::)*)(\w+|\{[^;]*|\*)").unwrap();
    let item = Regex::new(r"[{,]\s*(\w+)").unwrap();
    let mut found = BTreeSet::new();
    for inner in inline.captures_iter(code) {
        found.extend(imports(&[module, &[inner[1].to_owned()]].concat(), &inner[2]));
    }
    for path in path.captures_iter(&inline.replace_all(code, "")) {
        let up =
            if path[1].starts_with("crate") { module.len() } else { path[1].matches("::").count() };
        let stem: Module = module[..module.len() - up]
            .iter()
            .cloned()
            .chain(path[2].split_terminator("::").map(str::to_owned))
            .collect();
        let ends = format!("{{{}", path[3].trim_start_matches('{'));
        found.extend(
            item.captures_iter(&ends).map(|end| [&stem[..], &[end[1].to_owned()]].concat()),
        );
    }
    found
}

/// The modules in the table under a heading, from the top.
fn documented(heading: &str) -> Vec<Module> {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let names = section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    names.map(|name| name.split('/').map(str::to_owned).collect()).collect()
}

/// Every import of something that is not in the same row of `order` or one above it.
fn wrong_imports(order: &[Module], sources: &[(Module, String)]) -> Vec<String> {
    let row = |module: &Module| {
        let rows = order.iter().enumerate().filter(|(_, name)| module.starts_with(name));
        rows.max_by_key(|(_, name)| name.len()).map(|(row, _)| row)
    };
    let mut wrong = Vec::new();
    for (module, code) in sources.iter().filter(|(module, _)| !module.is_empty()) {
        let name = module.join("::");
        wrong.extend(row(module).is_none().then(|| format!("{name} is not in the table")));
        let upward = imports(module, code)
            .into_iter()
            .filter(|used| row(used).is_none() || row(used) > row(module));
        wrong.extend(upward.map(|used| format!("{name} uses {}", used.join("::"))));
    }
    wrong
}

fn library() -> Vec<(Module, String)> {
    let mut sources = sources(&root().join("src"));
    sources.retain(|(module, _)| module.first().is_none_or(|first| first != "bin"));
    sources
}

#[test]
fn a_module_of_the_library_uses_only_those_above_it() {
    assert_none(wrong_imports(&documented("The library"), &library()));
}

#[test]
fn a_module_of_the_command_uses_only_those_above_it() {
    let sources = sources(&root().join("src/bin/whyoom"));
    assert_none(wrong_imports(&documented("The command"), &sources));
}

#[test]
fn an_import_that_points_the_wrong_way_is_found_however_it_is_written() {
    let wrong = |code: &str| {
        let module = vec!["facts".to_owned(), "job".to_owned()];
        wrong_imports(&documented("The library"), &[(module, code.to_owned())])
    };
    for code in [
        "use crate::report::Style;",
        "use crate::{\n    vocab::Key,\n    report,\n};",
        "use super::super::fixes::Step;",
        "fn f() -> crate::Style {}",
        "mod tests {\n    use super::super::super::memory;\n}",
    ] {
        assert_eq!(wrong(code).len(), 1, "{code}");
    }
    assert!(wrong("use crate::vocab::{Key, Role};\nuse super::Source;").is_empty());
}

#[test]
fn no_cause_or_fix_reads_a_log_or_picks_out_a_tool() {
    let forbidden = Regex::new(r"\b(read|parse)::[^<]|Framework::|\bTOOLS?\b|\.libraries|tool\.name *[=!]=|\.(quote|message|source)\b").unwrap();
    let judges = library().into_iter().filter(|(module, _)| {
        matches!(module.first().map(String::as_str), Some("causes" | "fixes"))
    });
    assert_none(judges.filter_map(|(module, code)| {
        let product = code.split("#[cfg(test)]").next().unwrap();
        Some(format!("{}: {}", module.join("::"), forbidden.find(product)?.as_str()))
    }));
}
