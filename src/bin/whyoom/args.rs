//! The command line.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint};
use whyoom::{Card, Lang, Options, Setting};

const EXAMPLES: &str = "\
Examples:
  python train.py 2>&1 | whyoom --tee     watch a job, and explain its failure
  whyoom                                  paste a traceback
  whyoom job.out job.err                  read one job's logs
  whyoom job.log train.yaml               get each fix as a line of your own file
  whyoom --diff job.log train.yaml        get the plan as a patch for git apply
  whyoom --each logs/                     a row for each of many jobs
  whyoom compare sweep/                   compare runs of one job at different settings
  whyoom -f markdown job.log -o bug.md    write a report to attach to a bug
  whyoom --set batch_size=8 job.log       supply what the log lacks
  whyoom run -- python train.py           measure a job that is killed in silence
  whyoom run --probe -- python train.py   and look inside the process that fails
  whyoom fit train.yaml --card a100-40gb  tell whether a job will fit, before it runs

Exit status:
  0  no out-of-memory failure, or only ones that the job recovered from
  1  at least one
  2  an input could not be read, or the report or patch could not be written";

const FIT_EXAMPLES: &str = "\
Examples:
  whyoom fit train.yaml --card a100-40gb
  whyoom fit --card 24 -- vllm serve Qwen/Qwen2.5-7B --max-model-len 32768
  whyoom fit --card rtx4090 --set model=llama-3-8b --set seq_len=4096

Exit status:
  0  it should fit
  1  it does not
  2  the inputs do not tell";

/// Explains why a machine-learning job ran out of memory, and what to change
#[derive(Debug, Parser)]
#[command(name = "whyoom", version, after_help = EXAMPLES, max_term_width = 100, disable_help_subcommand = true)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    /// Logs, configuration files or folders of one job; none, or -, for standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub(crate) files: Vec<PathBuf>,

    /// Treat every file as a job of its own
    #[arg(long)]
    pub(crate) each: bool,

    /// Copy standard input to standard output as it comes, and report on standard error
    #[arg(long, conflicts_with_all = ["files", "each"])]
    pub(crate) tee: bool,

    /// Print the plan or the leading fix to the job's own files as a patch for git apply; no file is changed
    #[arg(long, requires = "files", conflicts_with_all = ["each", "tee", "format"])]
    pub(crate) diff: bool,

    #[command(flatten)]
    pub(crate) report: ReportArgs,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Run a job, measure its memory, and report if it runs out; exits with the job's status
    Run(RunArgs),
    /// Tell whether a job will fit on a card, and what to change if not; runs nothing
    #[command(after_help = FIT_EXAMPLES)]
    Fit(FitArgs),
    /// Compare runs of one job at different settings, and say what they show together
    Compare {
        /// A log for each run, or a folder of them
        #[arg(value_name = "RUN", required = true, value_hint = ValueHint::AnyPath)]
        runs: Vec<PathBuf>,
    },
    /// Describe a cause, a fix or a tool, or list them all
    Explain {
        /// An id from a report, such as fragmentation, reduce-batch or vllm
        id: Option<String>,
    },
    /// Print the JSON Schema of a report
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}

#[derive(Debug, clap::Args)]
pub(crate) struct RunArgs {
    /// On a failure, read the model, the batch and the largest variables in each Python process
    #[arg(long)]
    pub(crate) probe: bool,

    /// Report on a job that passed too: its peak against each limit, and the room left
    #[arg(long)]
    pub(crate) always: bool,

    /// The program and its arguments, which no shell reads
    #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    pub(crate) command: Vec<OsString>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct FitArgs {
    /// The job's configuration files and scripts, and its model's config.json
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub(crate) files: Vec<PathBuf>,

    /// The card by its name, such as a100-40gb or rtx4090, or its size in GiB
    #[arg(long, value_name = "NAME|GIB")]
    pub(crate) card: Card,

    /// The command that would start the job
    #[arg(last = true, value_hint = ValueHint::CommandWithArguments)]
    pub(crate) command: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ReportArgs {
    /// The form of the report
    #[arg(short, long, global = true, value_enum, default_value_t = Format::Text)]
    pub(crate) format: Format,

    /// Write the report to a file
    #[arg(short, long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) output: Option<PathBuf>,

    /// Supply a setting that the log lacks, such as batch_size=8, seq_len=2048 or model=llama-3-8b
    #[arg(long = "set", global = true, value_name = "KEY=VALUE")]
    settings: Vec<Setting>,

    /// The language of the report [default: from the locale]
    #[arg(long, global = true, value_enum)]
    lang: Option<Language>,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub(crate) color: ColorChoice,

    /// Replace user names, host names and addresses [default for markdown]
    #[arg(long, global = true, overrides_with = "no_redact")]
    redact: bool,

    /// Keep them; secrets are masked all the same
    #[arg(long, global = true, overrides_with = "redact")]
    no_redact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Language {
    En,
    Zh,
}

impl Args {
    /// `fit` and `compare` are files or folders, where there are such and the rest is no subcommand's.
    pub(crate) fn from_env() -> Self {
        let has = |words: &[&str]| {
            env::args_os().any(|word| {
                words.iter().any(|own| word.as_encoded_bytes().starts_with(own.as_bytes()))
            })
        };
        let mut parser = Self::command();
        if Path::new("fit").exists() && !has(&["--card", "--help", "-h"]) {
            parser = without(parser, "\0fit");
        }
        if Path::new("compare").exists() {
            let matches = without(parser.clone(), "\0compare").try_get_matches();
            let as_file = matches.ok().and_then(|matches| Self::from_arg_matches(&matches).ok());
            let has_runs = |args: &Self| {
                matches!(&args.files[..], [first, _, ..] if first == Path::new("compare"))
                    && !args.each
                    && !args.diff
            };
            if let Some(args) = as_file.filter(|args| !has_runs(args)) {
                return args;
            }
        }
        Self::from_arg_matches(&parser.get_matches()).unwrap_or_else(|error| error.exit())
    }
}

/// Gives a subcommand a name with a NUL before it, which no argument can hold.
fn without(parser: clap::Command, hidden: &'static str) -> clap::Command {
    parser.mut_subcommand(&hidden[1..], |command| command.name(hidden).hide(true))
}

impl ReportArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.settings.clone_from(&self.settings);
        options
    }

    pub(crate) fn redacts(&self) -> bool {
        self.redact || self.format == Format::Markdown && !self.no_redact
    }

    pub(crate) fn lang(&self) -> Lang {
        match self.lang {
            Some(Language::Zh) => Lang::Zh,
            None if locale().is_some_and(|locale| locale.starts_with("zh")) => Lang::Zh,
            _ => Lang::En,
        }
    }
}

/// The first of these variables that is set decides, as POSIX has it.
fn locale() -> Option<String> {
    ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}
