//! Any input goes through every parser and every form of report, and no escape sequence comes out.

#![no_main]

use whyoom::{Format, Style};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut style = Style::default();
    style.format = [Format::Text, Format::Json, Format::Markdown][input.len() % 3];
    style.redact = input.len().is_multiple_of(2);
    assert!(!whyoom::analyze(input).render(&style).contains('\x1b'));
});
