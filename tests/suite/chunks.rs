//! Whole, in pieces, or behind megabytes of other lines, a log gives one answer. No input panics.

use proptest::prelude::*;
use proptest::sample::Index;

use whyoom::{Format, Lang, Scanner, Style, Sweep};

use crate::common::{FAILURE, analyze, assert_none, facts, fixtures, ordinary_lines, seeded};

fn texts() -> &'static [String] {
    static TEXTS: std::sync::LazyLock<Vec<String>> =
        std::sync::LazyLock::new(|| fixtures().into_iter().map(|fixture| fixture.text).collect());
    &TEXTS
}

fn scan(input: &[u8], chunk: usize) -> whyoom::Log {
    let mut scanner = Scanner::new();
    input.chunks(chunk).for_each(|piece| scanner.feed(piece));
    scanner.finish()
}

/// Pieces of real logs and of what parsers trip on, in any order.
fn jumble() -> impl Strategy<Value = Vec<u8>> {
    let excerpt = (any::<Index>(), any::<Index>(), 1..600usize).prop_map(|(text, start, len)| {
        let text = text.get(texts()).as_bytes();
        text[start.index(text.len())..].iter().copied().take(len).collect()
    });
    let odd = prop::sample::select(
        &[
            "\n",
            "\r",
            "0",
            "18446744073709551615",
            "99999999999999999999 GiB",
            "显",
            "\x1b[",
            "`",
            "\0",
        ][..],
    );
    let piece = prop_oneof![4 => excerpt, 2 => odd.prop_map(Vec::from), 1 => prop::collection::vec(any::<u8>(), 0..8)];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn chunks_of_any_size_give_the_same_log(text: Index, lead in prop_oneof![Just(0), 0..900_000usize], chunk in prop_oneof![1..64usize, 1..100_000usize], wide: bool) {
        let text = ordinary_lines(lead) + text.get(texts()).as_str();
        let input: Vec<u8> = if wide { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into() };
        prop_assert!(scan(&input, chunk) == scan(&input, input.len()));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_input_panics_or_lets_an_escape_through(input in jumble(), redact: bool) {
        let report = whyoom::analyze(&input);
        for format in [Format::Text, Format::Json, Format::Markdown] {
            let mut style = Style::default();
            (style.format, style.redact, style.lang) = (format, redact, if redact { Lang::Zh } else { Lang::En });
            prop_assert!(!report.render(&style).contains(|c: char| c.is_control() && c != '\n'));
        }
    }

    #[test]
    fn no_runs_panic_or_let_an_escape_through(runs in prop::collection::vec(jumble(), 0..5)) {
        let mut sweep = Sweep::new(&Default::default());
        for run in runs {
            let mut scanner = Scanner::new();
            scanner.feed(&run);
            sweep.add(scanner.finish());
        }
        let comparison = sweep.compare();
        for format in [Format::Text, Format::Json, Format::Markdown] {
            let mut style = Style::default();
            style.format = format;
            prop_assert!(!comparison.render(&style).contains(|c: char| c.is_control() && c != '\n'));
        }
    }
}

#[test]
fn the_figures_are_the_same_amid_megabytes_of_ordinary_lines() {
    let filler = ordinary_lines(1_100_000);
    let sample =
        fixtures().into_iter().filter(|fixture| !fixture.text.starts_with("{\n")).step_by(5);
    assert_none(sample.filter_map(|fixture| {
        let buried = analyze(format!("{filler}{}\n{filler}", fixture.text));
        (facts(&buried) != facts(&analyze(&fixture.text))).then_some(fixture.name)
    }));
}

#[test]
fn a_large_log_keeps_its_settings_and_line_numbers() {
    let filler = ordinary_lines(1_000_000);
    let report = analyze(format!("{filler}Namespace(batch_size=24)\n{filler}{FAILURE}{filler}"));
    assert_eq!(report["incidents"][0]["settings"]["batch_size"], 24);
    assert_eq!(report["incidents"][0]["line"], 2 * filler.lines().count() + 5);
}

#[test]
fn a_storm_is_one_incident_with_its_count() {
    let storm: String =
        (0..5000).map(|nth| FAILURE.replace("96.00", &format!("{}.00", 30 + nth % 900))).collect();
    let report = analyze(storm);
    assert_eq!(report["incidents"].as_array().unwrap().len(), 1);
    assert_eq!(report["incidents"][0]["occurrences"], 5000);
    assert_eq!(report["incidents"][0]["memory"]["requested"], 30 << 20);
}

#[test]
fn a_slow_leak_is_seen_across_a_large_log() {
    let steps: String = (0..40_000)
        .map(|step| {
            format!("step {step} | loss 2.0 | allocated {:.2} GiB\n", 3.0 + f64::from(step) * 3e-4)
        })
        .collect();
    assert_eq!(analyze(steps + FAILURE)["incidents"][0]["causes"][0]["id"], "retention");
}
