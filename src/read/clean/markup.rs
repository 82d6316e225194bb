//! Removes terminal escapes, HTML, string escapes and typographic variants from one line.

use std::borrow::Cow;

use anstream::adapter::strip_str;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n};
use nom::character::complete::{alpha1, char, digit1, one_of};
use nom::combinator::{opt, value, verify};
use nom::sequence::delimited;
use nom::{IResult, Parser};

/// The text that a terminal would show: no escape sequences and no control characters.
pub(crate) fn strip_escapes(line: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| c.is_control() && c != '\t';
    if !line.contains(is_hidden) {
        return Cow::Borrowed(line);
    }
    // A title that is never closed would swallow the rest of its line.
    let is_unclosed =
        line.rsplit_once("\x1b]").is_some_and(|(_, title)| !title.contains(['\x07', '\x1b']));
    let line = if is_unclosed { &line.replace("\x1b]", "") } else { line };
    strip_str(line).flat_map(|text| text.split(is_hidden)).collect()
}

/// The line without markup. Line breaks that were written as markup become `\n`.
pub(super) fn to_plain(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut rest = line;
    while let Some(at) = rest.find(['[', '<', '\\', '^', '␛', '\u{fffd}']) {
        plain.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Ok((after, replacement)) = markup(rest) {
            plain.push_str(replacement);
            rest = after;
        } else {
            let mut chars = rest.chars();
            plain.extend(chars.next());
            rest = chars.as_str();
        }
    }
    plain.push_str(rest);
    // A paste that went through two web forms is escaped twice.
    for _ in 0..2 {
        if let Cow::Owned(decoded) = html_escape::decode_html_entities(&plain) {
            plain = decoded;
        }
    }
    if plain.chars().all(|c| matches!(c, ' '..='~') || plain_char(c) == Some(c)) {
        return plain;
    }
    plain.chars().filter_map(plain_char).collect()
}

fn markup(input: &str) -> IResult<&str, &str> {
    alt((value("", spelled_out_colour), html_tag, string_escape, linked_path)).parse(input)
}

/// A frame's path, which Colab makes a link of.
fn linked_path(input: &str) -> IResult<&str, &str> {
    let word = |end| take_while_m_n(1, 400, move |c| c != end && c != ' ');
    let path = verify(word(']'), |path: &str| path.ends_with(".py") || path.ends_with('>'));
    delimited(char('['), path, (tag("](http"), word(')'), char(')'))).parse(input)
}

/// A colour code whose escape character was lost, or written out, on the way.
fn spelled_out_colour(input: &str) -> IResult<&str, ()> {
    let escape =
        alt((tag("\\u001b"), tag("\\x1b"), tag("\\033"), tag("^["), tag("␛"), tag("\u{fffd}")));
    let codes = take_while_m_n(1, 24, |c: char| c.is_ascii_digit() || c == ';');
    let (rest, _) = (opt(escape), char('['), codes, char('m')).parse(input)?;
    Ok((rest, ()))
}

fn html_tag(input: &str) -> IResult<&str, &str> {
    const BREAKING: [&str; 8] = ["br", "p", "div", "pre", "li", "tr", "details", "summary"];
    const INLINE: [&str; 10] =
        ["span", "code", "strong", "em", "font", "blockquote", "ul", "ol", "td", "tt"];
    let known = |name: &str| name.len() == 1 || BREAKING.contains(&name) || INLINE.contains(&name);
    let attributes = (char(' '), take_while_m_n(0, 400, |c| c != '>' && c != '<'));
    let (rest, (_, _, name, ..)) = (
        char('<'),
        opt(char('/')),
        verify(alpha1, known),
        opt(attributes),
        opt(char('/')),
        char('>'),
    )
        .parse(input)?;
    Ok((rest, if BREAKING.contains(&name) { "\n" } else { "" }))
}

/// An escape left by `repr` or JSON. `\n` before a small letter is likelier a Windows path.
fn string_escape(input: &str) -> IResult<&str, &str> {
    let (rest, (_, escaped)) =
        (take_while_m_n(1, 2, |c| c == '\\'), one_of("n\"'")).parse(input)?;
    let in_path = rest.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
        && !["torch.", "numpy."].iter().any(|class| rest.starts_with(class));
    match escaped {
        '"' => Ok((rest, "\"")),
        '\'' => Ok((rest, "'")),
        _ if in_path => nom::combinator::fail().parse(input),
        _ => Ok((rest, "\n")),
    }
}

fn plain_char(c: char) -> Option<char> {
    match c {
        '\n' => Some(c),
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => None,
        '\u{feff}' | '\u{ad}' => None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '−' | '–' => Some('-'),
        _ if c.is_whitespace() => Some(' '),
        _ if c.is_control() => None,
        _ => Some(c),
    }
}

/// The inside of a line of a box, as rich draws around a traceback.
pub(super) fn unbox(line: &str) -> &str {
    let line = line.trim_end();
    let inside = line.strip_suffix('│').unwrap_or(line);
    inside.trim_start().strip_prefix('│').unwrap_or(inside)
}

/// Ray's count of the copies of a line that it left out.
pub(super) fn cluster_repeats(line: &str) -> u64 {
    fn count(input: &str) -> IResult<&str, &str> {
        let (rest, (_, count, _)) =
            (take_while(|c| c == ' '), digit1, tag("x across")).parse(input)?;
        Ok((rest, count))
    }
    let after = line.ends_with(']').then(|| line.rsplit_once("[repeated")).flatten();
    after.and_then(|(_, after)| count(after).ok()?.1.parse().ok()).unwrap_or(0)
}
