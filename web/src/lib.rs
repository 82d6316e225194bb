//! The library, as the page's script calls it. Whatever has a structure crosses as JSON text.

use serde_json::json;
use wasm_bindgen::prelude::*;
use whyoom::{Format, Lang, Options, Question, Setting, Style};

/// Reads one input in pieces.
#[wasm_bindgen]
#[derive(Default)]
pub struct Scanner(whyoom::Scanner);

#[wasm_bindgen]
impl Scanner {
    /// A scanner that has read nothing.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the next piece.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.0.feed(bytes);
    }

    /// Ends the input. A paste has no name.
    pub fn finish(self, name: Option<String>) -> Log {
        Log(name.into_iter().fold(self.0.finish(), whyoom::Log::named))
    }
}

/// What is kept of one input.
#[wasm_bindgen]
pub struct Log(whyoom::Log);

#[wasm_bindgen]
impl Log {
    /// A list of `[number, text]`.
    pub fn lines(&self) -> String {
        json!(self.0.lines().collect::<Vec<_>>()).to_string()
    }
}

/// A job's logs, what its user says of it, and how to write of it.
#[wasm_bindgen]
pub struct Job {
    logs: whyoom::Job,
    options: Options,
    style: Style,
}

#[wasm_bindgen]
impl Job {
    /// Settings are `KEY=VALUE`. Reports are masked Markdown, or else JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: Vec<String>, lang: &str, as_markdown: bool) -> Result<Self, JsError> {
        let (mut options, mut style) = (Options::default(), Style::default());
        options.settings = parse(&settings)?;
        style.format = if as_markdown { Format::Markdown } else { Format::Json };
        (style.lang, style.redact) = (language(lang), as_markdown);
        Ok(Self { logs: whyoom::Job::new(), options, style })
    }

    /// Adds a log.
    pub fn add(&mut self, log: &Log) {
        self.logs.add(log.0.clone());
    }

    /// What `whyoom` prints.
    pub fn diagnose(self) -> String {
        self.logs.diagnose(&self.options).render(&self.style)
    }

    /// What `whyoom fit` prints.
    pub fn fit(self, card: &str) -> Result<String, JsError> {
        Ok(self.logs.fit(card.parse()?, &self.options).render(&self.style))
    }

    /// The same for the job that failed, with another batch, length or card.
    pub fn refit(self, changes: Vec<String>) -> Result<Option<String>, JsError> {
        let estimate = self.logs.refit(&parse(&changes)?, &self.options);
        Ok(estimate.map(|estimate| estimate.render(&self.style)))
    }
}

/// What a setting should have been, if it is refused.
#[wasm_bindgen]
pub fn expected(setting: &str, lang: &str) -> Option<String> {
    setting.parse::<Setting>().err().map(|error| error.expected(language(lang)).to_owned())
}

/// Every question that a report can ask.
#[wasm_bindgen]
pub fn questions(lang: &str) -> String {
    let describe = |question: &Question| {
        json!({
            "key": question.key(),
            "text": question.text(language(lang)),
            "choices": question.choices(),
            "suggestions": question.suggestions(),
        })
    };
    serde_json::Value::from_iter(Question::all().iter().map(describe)).to_string()
}

fn parse(settings: &[String]) -> Result<Vec<Setting>, JsError> {
    settings.iter().map(|setting| Ok(setting.parse()?)).collect()
}

fn language(code: &str) -> Lang {
    if code == "zh" { Lang::Zh } else { Lang::En }
}
