//! The `whyoom` command: arguments, files, the terminal, pipes and child processes.

mod args;
mod each;
mod files;
mod outcome;
mod output;
#[cfg(unix)]
mod paste;
mod pipe;
mod run;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use whyoom::Job;

use args::{Args, Command};
use outcome::{Outcome, complain};
use output::{Output, Stream};

fn main() -> ExitCode {
    match dispatch(&Args::parse()) {
        Ok(status) => ExitCode::from(status),
        Err(error) => {
            complain(error);
            ExitCode::from(Outcome::Trouble as u8)
        }
    }
}

fn dispatch(args: &Args) -> io::Result<u8> {
    let text = match &args.command {
        None => return analyze(args).map(|outcome| outcome as u8),
        Some(Command::Run { command }) => return run::run(command, &args.report),
        Some(Command::Schema) => whyoom::schema(),
        Some(Command::Explain { id }) => {
            let style = Output::new(&args.report, Stream::Out, &[])?.style;
            let page = |id: &String| {
                let unknown = || {
                    io::Error::other(format!(
                        "no cause or fix is called {id:?}; `whyoom explain` lists them"
                    ))
                };
                whyoom::explain(id, &style).ok_or_else(unknown)
            };
            id.as_ref().map_or_else(|| Ok(whyoom::explain_all(&style)), page)?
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
    Output::new(&args.report, Stream::Out, &[])?.write(&text)?;
    Ok(0)
}

fn analyze(args: &Args) -> io::Result<Outcome> {
    let (inputs, mut outcome) = files::expand(&args.files);
    let mut output =
        Output::new(&args.report, if args.tee { Stream::Err } else { Stream::Out }, &inputs)?;
    let options = args.report.options();
    if inputs.is_empty() {
        return Err(io::Error::other("found no log to read"));
    }
    if args.each {
        return Ok(outcome.max(each::report(&inputs, &options, &mut output)?));
    }
    if args.files.is_empty() || args.files == [Path::new("-")] {
        #[cfg(unix)]
        if io::stdin().is_terminal() && !args.tee {
            let log = paste::read(output.style.lang)?;
            return output.report(&whyoom::diagnose(log, &options));
        }
        if io::stdin().is_terminal() {
            complain("paste the log, then end it with Ctrl-D (Ctrl-Z and Enter on Windows)");
        }
        return pipe::read(args.tee, &options, &mut output);
    }
    let (mut job, mut any_read) = (Job::new(), false);
    outcome = outcome.max(files::read_all(
        &inputs,
        |log| log,
        |log| {
            any_read = true;
            job.add(log);
            Ok(())
        },
    )?);
    if !any_read {
        if outcome == Outcome::NoFailure {
            complain("found no log to read");
        }
        return Ok(Outcome::Trouble);
    }
    Ok(outcome.max(output.report(&job.diagnose(&options))?))
}
