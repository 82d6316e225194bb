//! nom parsers for the pieces that every message is made of: phrases, numbers, sizes and names.
//!
//! All of them accept the line breaks that wrapping leaves in the middle of a piece.

use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while_m_n};
use nom::character::complete::{char, digit1, multispace0, one_of, satisfy};
use nom::combinator::{map_res, not, opt, recognize};
use nom::error::{Error, ErrorKind};
use nom::multi::{many_m_n, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::read::is_filler;
use crate::vocab::{KIB, Size};

pub(crate) type Parsed<'a, T> = IResult<&'a str, T>;

/// Longer runs of filler are padding between unrelated things.
const MAX_FILLER: usize = 256;

pub(crate) fn skip_filler(input: &str) -> &str {
    &input[input.bytes().take(MAX_FILLER).take_while(|&byte| is_filler(byte)).count()..]
}

/// Matches `expected` whatever its case and spacing, and with or without `_`, `*` and backticks.
pub(crate) fn phrase<'a>(expected: &str) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    move |input| {
        let mut rest = input;
        for wanted in expected.chars().filter(|&c| !u8::try_from(c).is_ok_and(is_filler)) {
            let mut chars = skip_filler(rest).chars();
            if !chars.next().is_some_and(|found| found.eq_ignore_ascii_case(&wanted)) {
                return Err(nom::Err::Error(Error::new(input, ErrorKind::Tag)));
            }
            rest = chars.as_str();
        }
        Ok((rest, ()))
    }
}

/// A decimal number as printed, which says how exact it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    digits: u128,
    decimals: u32,
}

impl Number {
    fn from_text(text: &str) -> Self {
        let digit_values = |text: &'_ str| text.chars().filter_map(|c| c.to_digit(10)).collect();
        // Where a comma marks the decimals, fewer than three digits follow it.
        let with_comma = text.rsplit_once(',').filter(|(_, rest)| {
            !rest.contains('.')
                && (1..3).contains(&rest.matches(|c: char| c.is_ascii_digit()).count())
        });
        let (whole, fraction) = with_comma.or(text.split_once('.')).unwrap_or((text, ""));
        let (whole, mut fraction): (Vec<u32>, Vec<u32>) =
            (digit_values(whole), digit_values(fraction));
        fraction.truncate(9);
        let push = |sum: u128, &digit: &u32| sum.saturating_mul(10).saturating_add(digit.into());
        Self {
            digits: whole.iter().chain(&fraction).fold(0, push),
            decimals: fraction.len() as u32,
        }
    }

    pub(crate) fn value(self) -> f64 {
        self.digits as f64 / 10f64.powi(self.decimals as i32)
    }

    /// This many of `unit`, unless that overflows 64 bits.
    pub(crate) fn times(self, unit: u64) -> Option<Size> {
        let scale = 10u128.pow(self.decimals);
        let bytes = self.digits.checked_mul(unit.into())?.checked_add(scale / 2)? / scale;
        Some(Size { bytes: bytes.try_into().ok()?, error: (u128::from(unit) / scale / 2) as u64 })
    }
}

/// `12`, `1,073,741,824`, `29.1`, or NumPy's `184.`.
pub(crate) fn number(input: &str) -> Parsed<'_, Number> {
    let group = (char(','), take_while_m_n(3, 3, |c: char| c.is_ascii_digit()), not(digit1));
    let text = recognize((digit1, many_m_n(0, 8, group), opt((char('.'), digit1))));
    text.map(Number::from_text).parse(skip_filler(input))
}

/// A number with one line break in it. Only what follows it shows that it is one number.
pub(crate) fn broken_number(input: &str) -> Parsed<'_, Number> {
    let piece = || take_while_m_n(0, 32, |c: char| c.is_ascii_digit() || c == '.' || c == ',');
    let text = recognize((digit1, piece(), opt((char('\n'), piece()))));
    text.map(Number::from_text).parse(skip_filler(input))
}

/// What `KB`, `MB` and `GB` stand for. Nearly every framework means powers of 1024.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    Binary,
    Decimal,
}

fn unit(base: Base, input: &str) -> Parsed<'_, u64> {
    let power =
        |letter: char| "kmgtpe".find(letter.to_ascii_lowercase()).map_or(0, |at| at as u32 + 1);
    let step: u64 = if base == Base::Binary { KIB } else { 1000 };
    let letter = || preceded(take_while_m_n(0, 8, |c| " \n*_`".contains(c)), one_of("kKmMgGTPE"));
    let word_end = || not(satisfy(|c| c.is_ascii_alphanumeric()));
    let binary = alt((phrase("iB"), terminated(char('i').map(drop), word_end())));
    alt((
        alt((phrase("bytes"), phrase("byte"), phrase("字节"))).map(|()| 1),
        terminated(letter(), binary).map(|letter| KIB.pow(power(letter))),
        terminated(letter(), (opt(char('\n')), one_of("bB"))).map(|letter| step.pow(power(letter))),
        terminated(one_of("kKmMgGT"), word_end()).map(|letter| step.pow(power(letter))),
        (opt(char(' ')), char('B'), word_end()).map(|_| 1),
    ))
    .parse(input)
}

/// A number and its unit. The value is `None` when it overflows 64 bits.
pub(crate) fn size(input: &str) -> Parsed<'_, Option<Size>> {
    size_in(Base::Binary, input)
}

pub(crate) fn size_in(base: Base, input: &str) -> Parsed<'_, Option<Size>> {
    (broken_number, |rest| unit(base, rest)).map(|(number, unit)| number.times(unit)).parse(input)
}

/// An identifier, perhaps with dots, slashes or hyphens: an operator, a node, a type or a process.
pub(crate) fn name(input: &str) -> Parsed<'_, &str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_./-+".contains(c);
    let padding = take_while(|c| " \n'\"`*".contains(c));
    preceded(padding, take_while_m_n(1, 400, is_part))
        .map(|name: &str| name.trim_end_matches('.'))
        .parse(input)
}

/// `[5,64,4890]`, `(6794880, 36601)` or `(469762048,)`.
pub(crate) fn shape(input: &str) -> Parsed<'_, Vec<u64>> {
    let digits = recognize((digit1, opt((char('\n'), digit1))));
    let dimension = map_res(digits, |text: &str| text.replace('\n', "").parse());
    let dimensions = separated_list1(phrase(","), preceded(multispace0, dimension));
    let close = (opt(phrase(",")), multispace0, one_of("])"));
    delimited((multispace0, one_of("[(")), dimensions, close).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocab::{GIB, MIB};

    fn bytes(text: &str) -> Option<u64> {
        Some(size(text).ok()?.1?.bytes)
    }

    #[test]
    fn reads_every_spelling_of_a_size() {
        assert_eq!(bytes("24.00 MiB"), Some(24 * MIB));
        assert_eq!(bytes("98.000244MB"), Some(98 * MIB + 256));
        assert_eq!(bytes("184. MiB"), Some(184 * MIB));
        assert_eq!(bytes("1,073,741,824 bytes"), Some(GIB));
        assert_eq!(bytes("530.00M "), Some(530 * MIB));
        assert_eq!(
            [bytes("23,5 GiB"), bytes("1.024,50 MiB")],
            [Some(47 * GIB / 2), Some(GIB + MIB / 2)]
        );
        assert_eq!(bytes("16Gi"), Some(16 * GIB));
        assert_eq!(bytes("0.000000B."), Some(0));
        assert_eq!(bytes("8EiB"), Some(1 << 63));
    }

    #[test]
    fn reads_a_size_that_was_wrapped_anywhere() {
        let text = "356.50 MiB";
        for cut in 1..text.len() {
            let wrapped = format!("{}\n{}", &text[..cut], &text[cut..]);
            assert_eq!(bytes(&wrapped), bytes(text), "{wrapped:?}");
        }
    }

    #[test]
    fn a_number_that_lost_its_unit_is_no_size() {
        assert!(size("20.00").is_err());
        assert!(size("20.00 M").is_err());
        assert!(size("7981694976GpuMinChunkSize").is_err());
    }

    #[test]
    fn a_size_beyond_64_bits_is_unknown() {
        assert_eq!(size("17179869184.00 GiB").unwrap().1, None);
        assert_eq!(size("99999999999999999999999999 EiB").unwrap().1, None);
    }

    #[test]
    fn keeps_the_printed_precision() {
        assert_eq!(size("1.25 GiB").unwrap().1.unwrap().error, GIB / 200);
        assert_eq!(size("4096 bytes").unwrap().1.unwrap().error, 0);
    }
}
