//! A shell script, as far as it can be known without running it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Config;

/// `$NAME`, `${NAME}` and `${NAME:-default}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\$(?:(?<bare>\w+)|\{(?<braced>\w+)(?::?[-=](?<default>[\w./-]*))?\})")
        .expect("a valid pattern")
});

/// A longer value is left as its variable, so that no script can multiply itself.
const MAX_VALUE: usize = 128;

/// Its lines, with each variable as the value that it was last given.
pub(super) fn expanded(script: &Config) -> impl Iterator<Item = String> {
    let mut assignments =
        script.commands.iter().filter_map(|command| command.assignment()).peekable();
    let (mut values, mut end, mut room) = (HashMap::new(), 0, script.text.len());
    script.text.split_inclusive('\n').map(move |line| {
        end += line.len();
        while let Some((name, value, _)) = assignments.next_if(|(.., word)| word.span.start < end) {
            let value = fill(value, &values, &mut room);
            match value.len() <= MAX_VALUE && !value.contains(['$', '`']) {
                true => values.insert(name, value),
                false => values.remove(name),
            };
        }
        fill(line.trim_start_matches('\u{feff}').trim_end(), &values, &mut room)
            .replace(char::is_control, " ")
    })
}

/// `room` is how many more bytes may be filled in.
fn fill(text: &str, values: &HashMap<&str, String>, room: &mut usize) -> String {
    let value = |found: &Captures<'_>| {
        let name = found.name("bare").or(found.name("braced")).map_or("", |name| name.as_str());
        let known = values
            .get(name)
            .map(String::as_str)
            .or(found.name("default").map(|default| default.as_str()));
        let known = known.filter(|value| value.len() <= *room);
        *room -= known.map_or(0, str::len);
        known.unwrap_or(&found[0]).to_owned()
    };
    VARIABLE.replace_all(text, value).into_owned()
}
