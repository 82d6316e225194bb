//! The report for a bug tracker, as a GitHub-flavoured parser reads it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use whyoom::{Format, Style};

use crate::common::{FAILURE, analyze, assert_none, facts, fixtures};

fn markdown(log: &str) -> String {
    let mut style = Style::default();
    (style.format, style.redact) = (Format::Markdown, true);
    whyoom::analyze(log.as_bytes()).render(&style)
}

fn events(markdown: &str) -> Vec<Event<'_>> {
    Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_GFM,
    )
    .collect()
}

/// The document without its words.
fn structure(markdown: &str) -> Vec<String> {
    let is_words = |event: &Event<'_>| matches!(event, Event::Text(_) | Event::Code(_));
    events(markdown)
        .iter()
        .filter(|event| !is_words(event))
        .map(|event| format!("{event:?}"))
        .collect()
}

#[test]
fn log_text_cannot_break_out_of_its_place() {
    let log = |odd: &str| {
        let failure = FAILURE
            .replace("/srv/app", &format!("/srv/{odd}"))
            .replace("(hidden)", &format!("(hidden) # {odd}"));
        format!(
            "step 1 {odd} allocated 3 GiB\nstep 2 allocated 9 GiB\nstep 3 allocated 15 GiB\n{}\n",
            failure.trim_end().to_owned() + odd
        )
    };
    let hostile = markdown(&log("a|b ` ```` </table><img src=x> **bold** [x](y) @someone"));
    assert_eq!(structure(&hostile), structure(&markdown(&log("plain"))));

    let mut in_block = false;
    for event in events(&hostile) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Text(text) => assert!(in_block || !text.contains("@someone"), "{text}"),
            _ => {}
        }
    }
    assert!(
        events(&hostile)
            .iter()
            .any(|event| matches!(event, Event::Code(code) if code.contains("/srv/a|b ` ````")))
    );
}

#[test]
fn it_stays_under_githubs_limit() {
    let frame = |nth| {
        format!("  File \"/{}.py\", line {nth}, in f\n    {}\n", "p".repeat(390), "`g`".repeat(100))
    };
    let traceback = |first| {
        FAILURE.replace(
            "torch.Out",
            &((first..first + 120).map(frame).collect::<String>() + "torch.Out"),
        )
    };
    let report = markdown(&(0..5).map(traceback).collect::<String>());
    assert!(report.contains("```log") && report.chars().count() < 65_536);
}

#[test]
fn fed_back_it_gives_the_same_failure() {
    assert_none(fixtures().into_iter().filter_map(|fixture| {
        let (first, second) =
            (facts(&analyze(&fixture.text)), facts(&analyze(markdown(&fixture.text))));
        (first != second).then(|| format!("{}:\n  {first}\n  {second}", fixture.name))
    }));
}

#[test]
fn fed_back_its_advice_is_not_taken_for_settings() {
    let report = markdown(&format!("python train.py --batch_size 32\n{FAILURE}"));
    assert!(report.contains("--batch_size 8"));
    assert_eq!(analyze(report)["incidents"][0]["settings"], serde_json::json!({"batch_size": 32}));
}
