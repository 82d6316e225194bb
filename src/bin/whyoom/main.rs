//! The `whyoom` command: arguments, files, the terminal, pipes and child processes.

mod args;
mod ask;
mod compare;
#[cfg(unix)]
mod descriptors;
mod each;
mod files;
mod fit;
mod outcome;
mod output;
#[cfg_attr(not(unix), path = "paste_plain.rs")]
mod paste;
mod pipe;
mod run;
#[cfg(unix)]
mod signals;
mod streams;
mod target;

use std::io::{self, IsTerminal};

use std::process::ExitCode;

use clap::CommandFactory;
use whyoom::Job;

use args::{Args, Command};
use files::Input;
use outcome::{Outcome, complain};
use output::{Output, Stream};

fn main() -> ExitCode {
    match dispatch(&Args::from_env()) {
        Ok(status) => ExitCode::from(status),
        Err(error) => {
            complain(error);
            ExitCode::from(Outcome::Trouble as u8)
        }
    }
}

fn dispatch(args: &Args) -> io::Result<u8> {
    let style = || Output::new(&args.report, Stream::Out, &[]).style;
    let text = match &args.command {
        None => {
            let paths = if args.diff { files::relative(&args.files) } else { args.files.clone() };
            let (inputs, found) = files::expand(&paths);
            let stream = if args.tee { Stream::Err } else { Stream::Out };
            let mut output = Output::new(&args.report, stream, &inputs);
            let outcome = found.max(analyze(args, &inputs, &mut output)?);
            return Ok(output.settle(outcome) as u8);
        }
        Some(Command::Run(job)) => return Ok(run::run(job, &args.report)),
        Some(Command::Fit(job)) => return Ok(fit::report(job, &args.report)? as u8),
        Some(Command::Compare { runs }) => return Ok(compare::report(runs, &args.report)? as u8),
        Some(Command::Schema) => whyoom::schema(),
        Some(Command::Explain { id: None }) => whyoom::explain_all(&style()),
        Some(Command::Explain { id: Some(id) }) => {
            whyoom::explain(id, &style()).ok_or_else(|| {
                io::Error::other(format!(
                    "no cause, fix or tool is called {id:?}; `whyoom explain` lists them"
                ))
            })?
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Args::command(), "whyoom", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
        Some(Command::Man) => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Args::command()).render(&mut page)?;
            String::from_utf8_lossy(&page).into_owned()
        }
    };
    let mut output = Output::new(&args.report, Stream::Out, &[]);
    output.write(&text)?;
    Ok(output.settle(Outcome::NoFailure) as u8)
}

fn analyze(args: &Args, inputs: &[Input], output: &mut Output) -> io::Result<Outcome> {
    let options = args.report.options();
    if args.each && !inputs.is_empty() {
        return each::report(inputs, &options, output);
    }
    let (mut job, mut any_read) = (Job::new(), false);
    let is_terminal = io::stdin().is_terminal();
    if let [Input::Stdin] = inputs
        && (args.tee || !is_terminal)
    {
        return pipe::read(args.tee, &options, output);
    }
    let mut outcome = Outcome::NoFailure;
    // A paste has the terminal to itself, so it is read between the files around it.
    for inputs in inputs.chunk_by(|one, next| !is_terminal || one.is_file() && next.is_file()) {
        let mut add = |log| {
            any_read = true;
            job.add(log);
            Ok(())
        };
        match inputs {
            [Input::Stdin] if is_terminal => {
                let (log, was_shown) = paste::read(output.style.lang)?;
                output.style.quote = !was_shown;
                add(log)?;
            }
            _ => outcome = outcome.max(files::read_all(inputs, |log| log, add)?),
        }
    }
    if !any_read {
        return Ok(outcome.with_no_log());
    }
    let was_pasted = is_terminal && inputs.iter().any(|input| !input.is_file());
    if was_pasted && !args.diff && ask::is_possible(output) {
        return Ok(outcome.max(ask::report(&job, options, output)?));
    }
    let report = job.diagnose(&options);
    Ok(outcome.max(if args.diff { output.patch(&report) } else { output.report(&report) }?))
}
