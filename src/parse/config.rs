//! The files that people write to start a job, read as data, with the place of every value.

mod script;
mod toml;
mod yaml;

use std::path::Path;

use super::command::Command;
use crate::read::{Doc, MAX_VERBATIM, Span, squeezed};
use crate::tools::{Row, Syntax, Tool, Trait};

/// A configuration file or a shell script.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub(crate) name: String,
    /// `Yaml`, `Json`, `Toml` or `Shell`.
    pub(crate) syntax: Syntax,
    pub(crate) text: String,
    /// The text is the file's own bytes, and so can be patched.
    pub(crate) is_verbatim: bool,
    pub(crate) data: Data,
    pub(crate) commands: Vec<Command>,
    /// Where each line ends.
    breaks: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Data {
    pub(crate) entries: Vec<Entry>,
    pub(crate) sections: Vec<Section>,
    /// Of all names and values, which aliases and long names multiply.
    len: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// With its sections, parted by dots.
    pub(crate) name: String,
    pub(crate) value: String,
    /// Of the value as it is written. `None` for one that belongs to a list or an alias.
    pub(crate) span: Option<Span>,
    /// Where it is stated.
    pub(crate) at: usize,
}

/// A mapping or table. The outermost has an empty name.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub(crate) name: String,
    /// Where its first key starts.
    pub(crate) first: Option<usize>,
    /// Where its last value ends, or else its opening.
    pub(crate) end: usize,
    /// It stands in braces, with commas.
    pub(crate) is_inline: bool,
}

/// Why a file is read as text after all.
#[derive(Debug, PartialEq)]
pub(crate) enum Unparsed {
    Line(u64),
    TooLarge,
    /// It is a log with a record on each line.
    Records,
}

const EXTENSIONS: [(&[&str], Syntax); 4] = [
    (&["yaml", "yml"], Syntax::Yaml),
    (&["json"], Syntax::Json),
    (&["toml"], Syntax::Toml),
    (&["sh", "bash", "sbatch", "slurm", "pbs", "lsf", "job"], Syntax::Shell),
];

/// Keys that only say whether their section is on.
const SECTION_SWITCHES: [&str; 2] = [".enabled", ".device"];

/// The syntax that a file's name promises.
pub(crate) fn syntax_of(name: &str) -> Option<Syntax> {
    let extension = Path::new(name).extension()?.to_str()?.to_ascii_lowercase();
    EXTENSIONS.iter().find(|(known, _)| known.contains(&&*extension)).map(|&(_, syntax)| syntax)
}

impl Config {
    /// `None` for a file of another kind.
    pub(crate) fn read(name: &str, bytes: Option<&[u8]>) -> Option<Result<Self, Unparsed>> {
        let is_script =
            bytes.is_some_and(|bytes| bytes.starts_with(b"#!/") && !name.ends_with(".py"));
        let syntax = syntax_of(name).or(is_script.then_some(Syntax::Shell))?;
        let Some(bytes) = bytes else { return Some(Err(Unparsed::TooLarge)) };
        let own = str::from_utf8(bytes).ok();
        let text =
            own.map_or_else(|| encoding_rs::UTF_8.decode(bytes).0.into_owned(), str::to_owned);
        Some(
            Self::parse(name, syntax, text).map(|read| Self { is_verbatim: own.is_some(), ..read }),
        )
    }

    pub(crate) fn parse(name: &str, syntax: Syntax, text: String) -> Result<Self, Unparsed> {
        let data = match syntax {
            Syntax::Yaml => yaml::read(&text)?,
            Syntax::Json => yaml::read_json(&text)?,
            Syntax::Toml => toml::read(&text)?,
            _ => Data::default(),
        };
        let commands = if syntax == Syntax::Shell { Command::all(&text) } else { Vec::new() };
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Ok(Self { breaks, name: name.to_owned(), syntax, text, is_verbatim: true, data, commands })
    }

    /// Its data as a statement a line, which is how settings are read, or a script with its variables filled in.
    pub(crate) fn statements(&self) -> Doc {
        if self.syntax == Syntax::Shell {
            return Doc::of_lines(&self.name, (1..).zip(script::expanded(self)));
        }
        let statement = |Entry { name, value, at, .. }: &Entry| {
            let section = SECTION_SWITCHES.iter().find_map(|key| name.strip_suffix(key));
            let name = section.unwrap_or(name);
            let text = match self.syntax {
                Syntax::Yaml => format!("{name}: {value}"),
                Syntax::Json => format!("\"{name}\": {value}"),
                _ => format!("{name} = {value}"),
            };
            (self.line_at(*at), text.replace(char::is_control, " "))
        };
        // Free text, such as a prompt, states nothing.
        let entries = self.data.entries.iter().filter(|entry| !entry.value.trim().contains('\n'));
        Doc::of_lines(&self.name, entries.map(statement))
    }

    /// The entry of this name, or else the only one that has it in some section.
    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        let (wanted, entries) = (squeezed(name), self.data.entries.iter());
        let inner = format!(".{wanted}");
        let mut inside = entries.clone().filter(|entry| squeezed(&entry.name).ends_with(&inner));
        let exact = entries.clone().rfind(|entry| squeezed(&entry.name) == wanted);
        exact.or_else(|| inside.next().filter(|_| inside.next().is_none()))
    }

    /// Whether it is the file that a tool has to itself.
    pub(crate) fn is_of(&self, tool: &Tool) -> bool {
        let names = tool.options.iter().filter_map(Row::name);
        let mut sections = names.filter_map(|name| Some(name.split_once('.')?.0));
        tool.has(Trait::HasOwnFile)
            && tool.syntax() == self.syntax
            && sections.any(|name| self.data.sections.iter().any(|section| section.name == name))
    }

    /// Its commands that run another script than this one, where some command does run it.
    pub(crate) fn others_than(&self, script: Option<&str>) -> impl Iterator<Item = &Command> {
        let is_run =
            script.is_some() && self.commands.iter().any(|command| command.script() == script);
        self.commands.iter().filter(move |command| {
            is_run && command.script().is_some_and(|own| Some(own) != script)
        })
    }

    pub(crate) fn line_end(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub(crate) fn line_at(&self, at: usize) -> u64 {
        self.breaks.partition_point(|&end| end < at) as u64 + 1
    }
}

impl Data {
    fn spend(&mut self, len: usize) -> Result<(), Unparsed> {
        self.len += len;
        if self.len > 2 * MAX_VERBATIM { Err(Unparsed::TooLarge) } else { Ok(()) }
    }

    fn add(&mut self, entry: Entry) -> Result<(), Unparsed> {
        self.spend(entry.name.len() + entry.value.len() + 1)?;
        self.entries.push(entry);
        Ok(())
    }
}

fn inside(section: &str, key: &str) -> String {
    if section.is_empty() { key.to_owned() } else { format!("{section}.{key}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str) -> Result<String, Unparsed> {
        let config = Config::read(name, Some(text.as_bytes())).unwrap()?;
        Ok(config.statements().text().replace('"', "").replace(":", " ="))
    }

    #[test]
    fn every_format_gives_the_same_statements() {
        let expected = Ok("lr = 3\ntrain.bs = 8\ntrain.bf16 = true\n".to_owned());
        for (name, text) in [
            ("a.yaml", "lr: 3 # bs: 2\ntrain:\n  bs:\n    8\n  bf16: {enabled: true}\n"),
            (
                "a.yml",
                "\u{feff}lr: '3'\r\ntrain: {bs: 8, bf16: true}\r\nnote: |\r\n  bs: 1\r\n  x\r\n",
            ),
            ("a.json", "{\"lr\": 3,\n\t\"train\": {\"bs\": 8, \"bf16\": {\"enabled\": true}}}"),
            ("a.toml", "lr = 3\n[train]\n# bs = 2\nbs = 8\nbf16.enabled = true"),
        ] {
            assert_eq!(read(name, text), expected, "{name}");
        }
    }

    #[test]
    fn an_alias_stands_for_its_anchor() {
        let text = "base: &b\n  bs: &n 8\ntrain:\n  <<: *b\n  workers: *n";
        assert_eq!(read("a.yaml", text).unwrap(), "base.bs = 8\ntrain.bs = 8\ntrain.workers = 8\n");
    }

    #[test]
    fn a_fault_is_placed_on_its_line() {
        for (name, text) in
            [("a.yaml", "a: 1\nb: c: d"), ("a.json", "{\"a\": 1,\n}"), ("a.toml", "a = 1\nb =")]
        {
            assert_eq!(read(name, text), Err(Unparsed::Line(2)), "{name}");
        }
    }

    #[test]
    fn aliases_and_nesting_cannot_multiply_without_end() {
        let doubled = (1..60).map(|n| format!("k{n}: &a{n} {{x: *a{0}, y: *a{0}}}\n", n - 1));
        let text = format!("k0: &a0 1\n{}", doubled.collect::<String>());
        assert_eq!(read("a.yaml", &text), Err(Unparsed::TooLarge));
        for name in ["a.yaml", "a.json", "a.toml"] {
            assert!(read(name, &"[".repeat(100_000)).is_err());
        }
    }
}
