//! How many cards a sentence says that there are, and how large. The text is in lower case.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, one_of, space0, u8};
use nom::combinator::{opt, recognize};
use nom::sequence::{preceded, terminated};

use crate::parse::token::Parsed;

#[rustfmt::skip]
const COUNTS: [(&str, u8); 10] = [("two", 2), ("three", 3), ("four", 4), ("five", 5), ("six", 6), ("seven", 7), ("eight", 8), ("两", 2), ("四", 4), ("八", 8)];
const SEVERAL: [&str; 3] = ["multi-gpu", "多卡", "双卡"];
const OF_USE: [&str; 8] = ["need", "use", "take", "requir", "占", "需要", "用了", "剩"];

/// `4 GPUs`, `8 x A100`, `two 4090s`, `eight 80 GB H100s`, `4 张卡`.
pub(super) fn device_count(text: &str) -> Option<u8> {
    let devices = |input| {
        let times = recognize((space0, one_of("x*×"), space0, opt((gib, space0)), card_name));
        let noun = alt((tag("gpu"), tag("cards"), tag("npu"), card_name));
        let plain = recognize((one_of(" -"), opt((gib, char(' '))), noun));
        terminated(count, alt((times, plain, recognize((space0, one_of("张块卡")))))).parse(input)
    };
    let counted = everywhere(text, devices).find(|&count| count > 0);
    counted.or(SEVERAL.iter().any(|words| text.contains(words)).then_some(2))
}

/// `a 24 GB card`, `8GB of VRAM`, `显存 12G`. Several sizes, or what something needs, do not tell.
pub(super) fn card_size(text: &str) -> Option<u8> {
    let size = |input| {
        let card = alt(["card", "gpu", "vram", "rtx", "gtx", "显存", "显卡", "卡"].map(tag));
        let before = terminated(gib, (space0, opt(alt((tag("of "), tag("的")))), card));
        let after = preceded((alt(["显存", "显卡", "单卡"].map(tag)), space0), gib);
        alt((before, after)).parse(input)
    };
    let mut sizes = everywhere(text, size);
    let is_of_use = || OF_USE.iter().any(|word| text.contains(word));
    sizes.next().filter(|&first| sizes.all(|other| other == first) && !is_of_use())
}

/// What `parser` reads at the start of each word, and at each Chinese character.
fn everywhere<'a>(
    text: &'a str,
    parser: impl Fn(&'a str) -> Parsed<'a, u8>,
) -> impl Iterator<Item = u8> {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || "._".contains(c);
    let starts = text
        .char_indices()
        .filter(move |&(at, c)| !c.is_ascii() || !text[..at].ends_with(is_inside));
    starts.filter_map(move |(at, _)| Some(parser(&text[at..]).ok()?.1))
}

fn count(input: &str) -> Parsed<'_, u8> {
    let spelled = COUNTS.iter().find_map(|&(word, count)| Some((input.strip_prefix(word)?, count)));
    spelled.map_or_else(|| u8(input), Ok)
}

fn gib(input: &str) -> Parsed<'_, u8> {
    terminated(u8, (space0, char('g'), opt(alt((tag("ib"), tag("b")))))).parse(input)
}

/// The start of `RTX 4090`, `A100`, `T4` or `3090`.
fn card_name(input: &str) -> Parsed<'_, &str> {
    let geforce = (one_of("2345"), char('0'), one_of("6789"), char('0'));
    alt((tag("rtx"), recognize((one_of("ahvlt"), digit1)), recognize(geforce))).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_are_counted_as_people_write_them() {
        for text in ["on 4 gpus", "4 x a100", "4*40g a100", "four 3090s", "用了四张卡", "4 张 t4"]
        {
            assert_eq!(device_count(text), Some(4), "{text}");
        }
        for text in ["vllm 0.4 a100", "4 x 512 images", "qwen2 gpu", "4 workers"] {
            assert_eq!(device_count(text), None, "{text}");
        }
    }

    #[test]
    fn a_size_is_the_cards_only_if_it_stands_alone() {
        for text in ["a 12 gb card", "12gb of vram", "显存 12g"] {
            assert_eq!(card_size(text), Some(12), "{text}");
        }
        for text in ["it needs 12 gb of vram", "a 12 gb card and an 8 gb card", "12 gb of ram"] {
            assert_eq!(card_size(text), None, "{text}");
        }
    }
}
