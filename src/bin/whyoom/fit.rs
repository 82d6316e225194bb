//! `whyoom fit`: finds the files of a job that has not run, and reports on it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use whyoom::{Estimate, Job};

use crate::args::{FitArgs, ReportArgs};
use crate::files::{self, Input};
use crate::outcome::Outcome;
use crate::output::{Output, Stream};

const CONFIGURATIONS: [&str; 4] = ["yaml", "yml", "json", "toml"];

/// A larger file that a command names is its data.
const LARGEST_CONFIGURATION: u64 = 256 * 1024;

const MODEL_CONFIG: &str = "config.json";

pub(crate) fn report(job: &FitArgs, args: &ReportArgs) -> io::Result<Outcome> {
    let named = job.command.iter().filter_map(|word| word.rsplit('=').next()).map(PathBuf::from);
    let named = named.filter(|path| is_configuration(path) && !job.files.contains(path));
    let paths: Vec<PathBuf> = job.files.iter().cloned().chain(named).collect();
    let (mut inputs, found) =
        if paths.is_empty() { (Vec::new(), Outcome::NoFailure) } else { files::expand(&paths) };

    // The first reading tells which model's configuration to add.
    let (mut estimate, mut read) = estimate_of(&inputs, job, args)?;
    let can_repeat = read == Outcome::NoFailure
        && inputs.iter().all(|input| matches!(input, Input::File { path, .. } if path.is_file()));
    if let Some(path) = estimate.model().filter(|_| can_repeat).and_then(model_config) {
        inputs.push(Input::File { path, is_found: false });
        (estimate, read) = estimate_of(&inputs, job, args)?;
    }
    if found.max(read) == Outcome::Trouble {
        return Ok(Outcome::Trouble);
    }
    let mut output = Output::new(args, Stream::Out, &inputs);
    output.write(&estimate.render(&output.style))?;
    Ok(output.settle(match estimate.fits() {
        Some(true) => Outcome::NoFailure,
        Some(false) => Outcome::OutOfMemory,
        None => Outcome::Trouble,
    }))
}

fn estimate_of(
    inputs: &[Input],
    job: &FitArgs,
    args: &ReportArgs,
) -> io::Result<(Estimate, Outcome)> {
    let (mut whole, mut options) = (Job::new(), args.options());
    options.command.clone_from(&job.command);
    let read = files::read_all(
        inputs,
        |log| log,
        |log| {
            whole.add(log);
            Ok(())
        },
    )?;
    Ok((whole.fit(job.card, &options), read))
}

fn is_configuration(path: &Path) -> bool {
    path.extension().is_some_and(|own| CONFIGURATIONS.iter().any(|known| own == *known))
        && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_CONFIGURATION)
}

/// In the model's own folder, or else in Hugging Face's cache.
fn model_config(model: &str) -> Option<PathBuf> {
    let cached = || {
        let folder = hub_cache()?.join(format!("models--{}", model.replace('/', "--")));
        let revision = Some(folder.join("refs/main")).filter(|path| path.is_file())?;
        Some(folder.join("snapshots").join(fs::read_to_string(revision).ok()?.trim()))
    };
    let mut folders = [Some(PathBuf::from(model)), cached()].into_iter().flatten();
    folders.find_map(|folder| Some(folder.join(MODEL_CONFIG)).filter(|path| is_configuration(path)))
}

/// As `huggingface_hub.constants` finds it.
fn hub_cache() -> Option<PathBuf> {
    let below = |name, folder| Some(PathBuf::from(env::var_os(name)?).join(folder));
    let places = [
        ("HF_HUB_CACHE", ""),
        ("HUGGINGFACE_HUB_CACHE", ""),
        ("HF_HOME", "hub"),
        ("XDG_CACHE_HOME", "huggingface/hub"),
    ];
    let set = places.into_iter().find_map(|(name, folder)| below(name, folder));
    set.or_else(|| Some(env::home_dir()?.join(".cache/huggingface/hub")))
}
