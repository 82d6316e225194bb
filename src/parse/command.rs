//! Splits a shell's text into commands and words, and remembers where each word stands.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till};
use nom::character::complete::{anychar, char, one_of, space1};
use nom::combinator::{fail, opt, recognize, value, verify};
use nom::multi::{fold_many0, fold_many1, many0_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::read::{Span, squeezed};

/// A simple command: the words up to a line's end or an operator.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Command {
    pub(crate) words: Vec<Word>,
    /// What follows it on its line can only be where its output goes, or a comment.
    pub(crate) is_whole: bool,
    /// It was typed at a prompt of Windows.
    pub(crate) is_for_windows: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    /// Without its quotes.
    pub(crate) text: String,
    pub(crate) span: Span,
    /// A shell would make something else of it, as of `$N` or `*.txt`.
    pub(crate) expands: bool,
}

/// A scheduler's directives, which stand in comments.
const DIRECTIVES: [&str; 3] = ["#SBATCH", "#PBS", "#BSUB"];

impl Command {
    /// One that no shell has read.
    pub(crate) fn of_arguments(arguments: &[String]) -> Self {
        let word = |text: &String| Word { text: text.clone(), span: 0..0, expands: false };
        Self {
            words: arguments.iter().map(word).collect(),
            is_whole: true,
            is_for_windows: cfg!(windows),
        }
    }

    /// The command that starts at `start`, and where it ends.
    pub(crate) fn at(text: &str, start: usize) -> (Self, usize) {
        let (mut words, mut rest) = (Vec::new(), &text[start..]);
        let offset = |rest: &str| text.len() - rest.len();
        loop {
            let from = gap(rest).map_or(rest, |(from, _)| from);
            let is_comment =
                from.starts_with('#') && !DIRECTIVES.iter().any(|mark| from.starts_with(mark));
            // The number in `2>&1` is no argument.
            let redirects = from.trim_start_matches(['1', '2']).starts_with(['>', '<']);
            match word(from) {
                Ok((after, (word, expands))) if !is_comment && !redirects => {
                    // Only at a word's start, and outside quotes, is a tilde the home folder.
                    let expands = expands || word.starts_with('~') && !from.starts_with("~/");
                    words.push(Word { text: word, span: offset(from)..offset(after), expands });
                    rest = after;
                }
                _ => {
                    let tail = from.lines().next().unwrap_or_default().trim_end();
                    let is_apart = from.len() < rest.len();
                    let is_whole =
                        tail.is_empty() || is_apart && (is_comment || is_only_output(tail));
                    return (Self { words, is_whole, is_for_windows: false }, offset(from));
                }
            }
        }
    }

    /// Every command of a script, a directive being one.
    pub(crate) fn all(text: &str) -> Vec<Self> {
        let (mut commands, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let (command, end) = Self::at(text, start);
            commands.extend(Some(command).filter(|command| !command.words.is_empty()));
            let rest = &text[end..];
            start = match rest.starts_with([';', '&', '|']) {
                true => end + 1,
                false => end + rest.find('\n').map_or(rest.len(), |at| at + 1),
            };
        }
        commands
    }

    /// The last word that gives an option: `--name`, `--name=value` or `name=value`.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let wanted = squeezed(name);
        self.words.iter().rposition(|Word { text, .. }| match text.split_once('=') {
            Some((own, _)) => squeezed(own.trim_start_matches('+')) == wanted,
            None => text.starts_with('-') && squeezed(text) == wanted,
        })
    }

    /// The file name of the Python script that it runs.
    pub(crate) fn script(&self) -> Option<&str> {
        let path = self
            .words
            .iter()
            .find(|word| word.text.ends_with(".py") && !word.text.contains('='))?;
        path.text.rsplit(['/', '\\']).next()
    }

    /// The name and the value of a command that only sets a variable, and the word that has them.
    pub(crate) fn assignment(&self) -> Option<(&str, &str, &Word)> {
        let word = match &self.words[..] {
            [word] => word,
            [export, word] if export.text == "export" => word,
            _ => return None,
        };
        word.variable().map(|(name, value)| (name, value, word))
    }

    /// The position after a program's words, such as `vllm serve`, wherever the program is installed.
    pub(crate) fn after(&self, program: &str) -> Option<usize> {
        let parts: Vec<&str> = program.split_whitespace().collect();
        let is_program = |words: &[Word]| {
            words
                .iter()
                .zip(&parts)
                .all(|(word, &part)| word.text.rsplit(['/', '\\']).next() == Some(part))
        };
        Some(self.words.windows(parts.len().max(1)).position(is_program)? + parts.len())
    }
}

impl Word {
    /// The name and value of `NAME=value`.
    pub(crate) fn variable(&self) -> Option<(&str, &str)> {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        self.text.split_once('=').filter(|(name, _)| is_name(name))
    }
}

/// Redirections of output, then perhaps a pipe or `&`.
fn is_only_output(tail: &str) -> bool {
    let words = tail.split('|').next().unwrap_or_default().split_whitespace();
    let before = [""].into_iter().chain(words.clone());
    !tail.contains("||")
        && words
            .zip(before)
            .all(|(word, before)| word.contains('>') || before.ends_with('>') || word == "&")
}

fn gap(input: &str) -> IResult<&str, usize> {
    many0_count(alt((space1, tag("\\\n"), tag("\\\r\n")))).parse(input)
}

/// A word's text, and whether it expands.
fn word(input: &str) -> IResult<&str, (String, bool)> {
    let literal = |text| (text, false);
    let single = delimited(char('\''), take_till(|c| c == '\''), char('\'')).map(literal);
    let is_kept = |text: &&str| !text.starts_with(['\n', '\r']);
    let escaped = preceded(char('\\'), verify(recognize(anychar), is_kept));
    let bare = is_not(" \t\r\n'\"\\;&|<>()$")
        .map(|text: &str| (text, text.contains(['`', '*', '?', '{'])));
    let expansion = recognize((char('$'), opt(bracketed))).map(|text| (text, true));
    let piece = alt((single, escaped.map(literal), expansion, bare))
        .map(|(text, expands)| (text.to_owned(), expands));
    fold_many1(alt((piece, double_quoted)), Default::default, join).parse(input)
}

/// What follows the `$` of `$(date)` or `$((64 / 8))`.
fn bracketed(input: &str) -> IResult<&str, &str> {
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 || c == '\n'
    };
    match input.find(closes) {
        Some(end) if end > 0 => Ok((&input[end + 1..], &input[..=end])),
        _ => fail().parse(input),
    }
}

fn double_quoted(input: &str) -> IResult<&str, (String, bool)> {
    let piece = alt((
        value(("", false), tag("\\\n")),
        preceded(char('\\'), recognize(one_of("\"\\$`"))).map(|text| (text, false)),
        alt((is_not("\"\\"), tag("\\"))).map(|text: &str| (text, text.contains(['$', '`']))),
    ));
    delimited(char('"'), fold_many0(piece, Default::default, join), char('"')).parse(input)
}

fn join((text, expands): (String, bool), (more, does): (impl AsRef<str>, bool)) -> (String, bool) {
    (text + more.as_ref(), expands || does)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(command: &Command) -> Vec<&str> {
        command.words.iter().map(|word| word.text.as_str()).collect()
    }

    #[test]
    fn quotes_and_continued_lines_are_undone() {
        let (command, _) = Command::at("a 'b c'd \"e \\\" f\" \\\n  g\\ h 2>&1 | tee x\nnext", 0);
        assert_eq!(texts(&command), ["a", "b cd", "e \" f", "g h"]);
        assert!(command.is_whole);
    }

    #[test]
    fn a_command_that_goes_on_is_not_whole() {
        for text in
            ["a; b", "a && b", "a || b", "a|b", "a 2>e --b", "a <b", "a 'b", "a (b)", "a & b"]
        {
            assert!(!Command::at(text, 0).0.is_whole, "{text}");
        }
    }

    #[test]
    fn a_script_has_its_directives_and_not_its_comments() {
        let commands =
            Command::all("#!/bin/sh\n#SBATCH --mem=8G\n# old --bs 1\ncd x && run --bs $N # why");
        let all: Vec<_> = commands.iter().map(texts).collect();
        assert_eq!(all, [vec!["#SBATCH", "--mem=8G"], vec!["cd", "x"], vec!["run", "--bs", "$N"]]);
        assert!(commands[2].words[2].expands);
    }
}
