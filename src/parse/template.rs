//! The small language in which dialects describe their messages, interpreted with nom.
//!
//! | in a template | matches |
//! | --- | --- |
//! | text | itself, whatever its case and spacing |
//! | `{requested}` | a size with its unit, for any [`Field`] |
//! | `{requested:KiB}` | the same, where the unit may be left out; also `:B`, `:MiB`, `:GiB` |
//! | `{requested:decimal}` | a size whose `GB` is 10⁹ bytes, or bare bytes |
//! | `{index:B}` | a count, which is read as bare bytes are |
//! | `{}` | any number or size, not kept |
//! | `{operator}`, `{dtype}`, `{name}` | a name |
//! | `{shape}` | a list of dimensions in brackets |
//! | `…` | any short stretch of text |

use nom::Parser;
use nom::branch::alt;

use super::figures::{Field, Figures};
use super::token::{self, Base, Parsed, phrase};
use crate::read::{Doc, Span};
use crate::vocab::{GIB, KIB, MIB};

/// The most that `…` skips.
const MAX_SKIP: usize = 300;

/// The text before the first placeholder, by which a template is found.
pub(crate) fn opening(template: &str) -> &str {
    template.split(['{', '…']).next().unwrap_or_default().trim()
}

/// Matches `template` at the start of `input`, and returns what follows it.
pub(crate) fn read<'a>(template: &str, input: &'a str) -> Option<(&'a str, Figures)> {
    let mut figures = Figures::default();
    Some((read_into(template, input, &mut figures)?, figures))
}

fn read_into<'a>(template: &str, input: &'a str, figures: &mut Figures) -> Option<&'a str> {
    let Some(at) = template.find(['{', '…']) else {
        return phrase(template)(input).ok().map(|(rest, ())| rest);
    };
    let (input, ()) = phrase(&template[..at])(input).ok()?;
    if let Some(template) = template[at..].strip_prefix('…') {
        let mut starts = input.char_indices().take(MAX_SKIP).filter(|&(at, c)| {
            !(c.is_ascii_digit() && input[..at].ends_with(|c: char| c.is_ascii_digit() || c == '.'))
        });
        let (rest, found) = starts.find_map(|(at, _)| read(template, &input[at..]))?;
        figures.fill_from(&found);
        return Some(rest);
    }
    let (placeholder, template) = template[at + 1..].split_once('}')?;
    // Only the words after it can show that a bare number goes on past a line break.
    let numbers: &[ReadNumber] = if placeholder.contains(':') && !template.is_empty() {
        &[token::number, token::broken_number]
    } else {
        &[token::number]
    };
    numbers.iter().find_map(|&number| {
        read_into(template, capture(placeholder, number, input, figures).ok()?.0, figures)
    })
}

type ReadNumber = fn(&str) -> Parsed<'_, token::Number>;

fn capture<'a>(
    placeholder: &str,
    number: ReadNumber,
    input: &'a str,
    figures: &mut Figures,
) -> Parsed<'a, ()> {
    let mut name_into = |slot: fn(&mut Figures) -> &mut Option<String>| {
        token::name.map(|name| *slot(figures) = Some(name.to_owned())).parse(input)
    };
    match placeholder {
        "operator" => return name_into(|figures| &mut figures.operator),
        "dtype" => return name_into(|figures| &mut figures.dtype),
        "name" => return name_into(|figures| &mut figures.name),
        "shape" => return token::shape.map(|shape| figures.shape = shape).parse(input),
        "" => return alt((token::size.map(drop), token::number.map(drop))).parse(input),
        _ => {}
    }
    let (field, unit) = placeholder.split_once(':').unwrap_or((placeholder, ""));
    let bare = |unit: u64| number.map(move |number| number.times(unit));
    let (rest, size) = match unit {
        "B" => alt((token::size, bare(1))).parse(input),
        "KiB" => alt((token::size, bare(KIB))).parse(input),
        "MiB" => alt((token::size, bare(MIB))).parse(input),
        "GiB" => alt((token::size, bare(GIB))).parse(input),
        "decimal" => alt((|input| token::size_in(Base::Decimal, input), bare(1))).parse(input),
        _ => token::size(input),
    }?;
    if let (Some(field), Some(size)) = (Field::from_id(field), size) {
        figures.set(field, size);
    }
    Ok((rest, ()))
}

/// Each match of `template` that starts within `span`.
pub(crate) fn find<'a>(
    doc: &'a Doc,
    template: &'a str,
    span: Span,
) -> Box<dyn Iterator<Item = (Span, Figures)> + 'a> {
    let text = doc.text();
    let read_at = move |start: usize| {
        let (rest, figures) = read(template, &text[start..])?;
        Some((start..text.len() - rest.len(), figures))
    };
    if !opening(template).is_empty() {
        return Box::new(
            doc.find_in(opening(template), span).filter_map(move |at| read_at(at.start)),
        );
    }
    // A template that opens with a figure is tried wherever a number starts.
    let bytes = text.as_bytes();
    let starts_number = move |&at: &usize| {
        bytes[at].is_ascii_digit() && !matches!(bytes[..at].last(), Some(b'0'..=b'9' | b'.'))
    };
    Box::new((span.start..span.end.min(text.len())).filter(starts_number).filter_map(read_at))
}

/// The names of the figures that `template` keeps.
#[cfg(test)]
pub(crate) fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    let names = template.split('{').skip(1).filter_map(|part| part.split([':', '}']).next());
    names.filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_figures_through_damage() {
        let input = "**Cannot  allo\ncate** 12.0MB memory on GPU 3, and so on";
        let (rest, figures) =
            read("Cannot allocate {requested} memory on GPU {index:B}", input).unwrap();
        assert_eq!(figures.bytes(Field::Requested), Some(12 * MIB));
        assert_eq!(figures.bytes(Field::Index), Some(3));
        assert_eq!(rest, ", and so on");
    }

    #[test]
    fn a_skip_does_not_end_inside_a_number() {
        let (_, figures) = read("was…{free} free", "was about 12.5 GiB free").unwrap();
        assert_eq!(figures.bytes(Field::Free), Some(25 * GIB / 2));
    }

    #[test]
    fn a_unit_may_be_implied_or_decimal() {
        let (_, figures) = read("{limit:KiB}/{total:decimal}", "4/2 GB").unwrap();
        assert_eq!(figures.bytes(Field::Limit), Some(4096));
        assert_eq!(figures.bytes(Field::Total), Some(2_000_000_000));
    }
}
