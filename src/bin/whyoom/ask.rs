//! Asks a report's questions on the terminal, and makes the report again with the answers.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};

use whyoom::{Format, Job, Lang, Options, Question, Report, Setting};

use crate::outcome::{Outcome, complain};
use crate::output::Output;

/// Whether a person is there to answer, and no program waits for the report.
pub(crate) fn is_possible(output: &Output) -> bool {
    let is_for_a_person = !output.is_stream || io::stdout().is_terminal();
    is_for_a_person && io::stderr().is_terminal() && output.style.format != Format::Json
}

/// On a screen each report is shown before its questions. Elsewhere only the last is written.
pub(crate) fn report(job: &Job, mut options: Options, output: &mut Output) -> io::Result<Outcome> {
    let shows_each = output.is_stream && output.style.format == Format::Text;
    let mut asked = HashSet::new();
    loop {
        let report = job.clone().diagnose(&options);
        if shows_each {
            output.report(&report)?;
        }
        let answers = answers(&report, &mut asked, output.style.lang)?;
        if answers.is_empty() {
            return if shows_each { Ok(Outcome::of(&report)) } else { output.report(&report) };
        }
        options.settings.extend(answers);
        let _ = writeln!(io::stderr());
    }
}

fn answers(report: &Report, asked: &mut HashSet<&str>, lang: Lang) -> io::Result<Vec<Setting>> {
    let questions = report.incidents().iter().take(1).flat_map(|root| root.questions());
    let new: Vec<&Question> = questions.filter(|question| asked.insert(question.key())).collect();
    if !new.is_empty() {
        let _ = writeln!(
            io::stderr(),
            "\n{}",
            match lang {
                Lang::Zh => "请回答，或直接按回车跳过。",
                _ => "Answer, or press Enter to skip.",
            }
        );
    }
    new.into_iter().filter_map(|question| answer(question, lang).transpose()).collect()
}

/// Asks until there is an answer, or none is given.
fn answer(question: &Question, lang: Lang) -> io::Result<Option<Setting>> {
    let choices = question.choices();
    let listed =
        if choices.is_empty() { String::new() } else { format!(" [{}]", choices.join(", ")) };
    loop {
        let _ = write!(io::stderr(), "{}{listed} ", question.text(lang));
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        let typed = line.trim();
        if typed.is_empty() {
            return Ok(None);
        }
        // The start of a choice will do, if it starts no other.
        let begun: Vec<&str> =
            choices.iter().copied().filter(|choice| choice.starts_with(typed)).collect();
        match question.answer(if let [only] = begun[..] { only } else { typed }) {
            Ok(setting) => return Ok(Some(setting)),
            Err(why) => complain(why),
        }
    }
}
