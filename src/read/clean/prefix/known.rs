//! The prefixes that are recognised on sight, even on a single line.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n, take_while1};
use nom::character::complete::{alpha1, char, digit1, one_of, space0, space1};
use nom::combinator::{eof, opt, peek, recognize, value, verify};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layer<'a> {
    /// Markdown's `>`.
    Quote,
    /// A time, a level or a source location.
    Logger,
    Rank(&'a str),
    Process(&'a str),
}

type Parsed<'a, T = &'a str> = IResult<&'a str, T>;

pub(super) fn layer(input: &str) -> Parsed<'_, Layer<'_>> {
    let logger = alt((glog, syslog, timestamp, level, bracketed, location));
    alt((
        value(Layer::Quote, (char('>'), peek(alt((space1, eof, recognize(alpha1)))))),
        rank.map(Layer::Rank),
        value(Layer::Logger, terminated(logger, separator)),
        process.map(Layer::Process),
    ))
    .parse(input)
}

/// `[rank3]:`, `[default3]:`, Open MPI's `[1,3]<stderr>:` and srun's `3:`.
fn rank(input: &str) -> Parsed<'_> {
    let named = delimited((char('['), alt((tag("rank"), tag("default")))), digit1, tag("]:"));
    let mpi = delimited(
        (char('['), digit1, char(','), opt(tag("mpirank:"))),
        digit1,
        (opt((char(','), take_while1(is_name_char))), tag("]<"), alpha1, tag(">:")),
    );
    let label = terminated(digits(1, 5), (char(':'), peek(alt((space1, eof)))));
    alt((named, mpi, label)).parse(input)
}

/// `(Worker pid=51)`, `(raylet)` and Docker Compose's `web-1  |`.
fn process(input: &str) -> Parsed<'_> {
    let inside = take_while_m_n(1, 120, |c| c != ')');
    let with_pid = verify(inside, |text: &str| text.contains("pid=") || text.starts_with("raylet"));
    let service = verify(take_while1(is_name_char), |name: &str| {
        name.starts_with(|c: char| c.is_ascii_lowercase())
    });
    let compose = terminated(service, (space1, char('|'), peek(alt((space1, eof)))));
    alt((delimited(char('('), with_pid, char(')')), compose)).parse(input)
}

fn separator(input: &str) -> Parsed<'_> {
    let mark = (space0, one_of("-|"), peek(alt((space1, eof))));
    recognize(opt(alt((recognize(mark), tag(":"))))).parse(input)
}

/// `2025-05-06 09:14:02,118`, `2025-05-06T09:14:02.118Z`, `05-06 09:14:02` or `09:14:02`.
fn timestamp(input: &str) -> Parsed<'_> {
    let day = (digits(2, 4), one_of("-/"), digits(2, 2), opt((one_of("-/"), digits(2, 4))));
    let zone =
        alt((tag("Z"), recognize((one_of("+-"), digits(2, 2), opt(char(':')), digits(2, 2)))));
    let stream = (char(' '), alt((tag("stdout"), tag("stderr"))), char(' '), one_of("FP"));
    recognize((opt((day, one_of(" T-_"))), time, opt(zone), opt(stream))).parse(input)
}

fn time(input: &str) -> Parsed<'_> {
    let clock = (digits(2, 2), char(':'), digits(2, 2), char(':'), digits(2, 2));
    recognize((clock, opt((one_of(".,"), digit1)))).parse(input)
}

/// `W0401 09:56:19.963274 30457`, before a location.
fn glog(input: &str) -> Parsed<'_> {
    let clock = take_while1(|c: char| c.is_ascii_digit() || c == ':' || c == '.');
    recognize((opt(one_of("IWEF")), digits(4, 8), space1, clock, space1, digit1, space1, location))
        .parse(input)
}

/// `dir/file.cc:462]`, perhaps after TensorFlow's one-letter level, or loguru's `module:run:39`.
fn location(input: &str) -> Parsed<'_> {
    let path = take_while1(|c| is_name_char(c) || c == '/');
    let native = (opt((one_of("IWEF"), char(' '))), path, char(':'), digit1, char(']'));
    let name = || take_while1(|c| is_name_char(c) || c == '<' || c == '>');
    let loguru = (name(), char(':'), name(), char(':'), digit1, peek(tag(" -")));
    alt((recognize(native), recognize(loguru))).parse(input)
}

/// `Dec 17 00:34:31 host kernel`.
fn syslog(input: &str) -> Parsed<'_> {
    let word = || take_while1(|c| c != ' ' && c != ':');
    let month = verify(alpha1, |month: &str| month.len() == 3);
    recognize((month, space1, digits(1, 2), space1, time, space1, word(), space1, word()))
        .parse(input)
}

/// `ERROR`, `INFO:root` or `trainer - INFO`.
fn level(input: &str) -> Parsed<'_> {
    let logger_name = || take_while1(is_name_char);
    let word = || verify(take_while1(is_name_char), is_level);
    let named_after = (word(), opt((char(':'), logger_name(), peek(char(':')))));
    let named_before = (logger_name(), tag(" - "), word());
    alt((recognize(named_after), recognize(named_before))).parse(input)
}

/// `[  365.036127]`, `[INFO]`, `[core.py:718]` and the like, but not a message's own brackets.
fn bracketed(input: &str) -> Parsed<'_> {
    let is_stamp = |text: &str| {
        let uptime = (space0, digit1, char('.'), digit1, eof);
        let caller = (space0, one_of("TC"), digit1, eof);
        let source = (take_while(is_name_char), char(':'), digit1);
        let mut stamp = alt((recognize(uptime), recognize(caller), recognize(source)));
        let stamp: Parsed<'_> = stamp.parse(text);
        stamp.is_ok()
            || text.split(['|', ' ']).next().is_some_and(is_level)
            || text.split([' ', '-', 'T', '_']).any(|part| time(part).is_ok())
    };
    preceded(
        char('['),
        terminated(verify(take_while_m_n(1, 100, |c| c != ']'), is_stamp), char(']')),
    )
    .parse(input)
}

fn is_level(word: &str) -> bool {
    matches!(word, "DEBUG" | "INFO" | "WARN" | "WARNING" | "ERROR" | "CRITICAL" | "FATAL")
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

fn digits<'a>(
    min: usize,
    max: usize,
) -> impl Parser<&'a str, Output = &'a str, Error = nom::error::Error<&'a str>> {
    take_while_m_n(min, max, |c: char| c.is_ascii_digit())
}
