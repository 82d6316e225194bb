//! `--each`: every file is a job of its own.

use std::io;

use whyoom::{Format, Options, Overview};

use crate::files::{self, Input};
use crate::outcome::Outcome;
use crate::output::Output;

pub(crate) fn report(
    inputs: &[Input],
    options: &Options,
    output: &mut Output,
) -> io::Result<Outcome> {
    if output.style.format == Format::Json {
        output.style.format = Format::JsonLine;
    }
    let mut overview = (output.style.format == Format::Text).then(|| Overview::new(&output.style));
    let mut found = Outcome::NoFailure;
    let trouble = files::read_all(
        inputs,
        |log| whyoom::diagnose(log, options),
        |report| {
            found = found.max(Outcome::of(&report));
            match &mut overview {
                Some(overview) => output.write(&overview.add(&report)),
                None => output.report(&report).map(drop),
            }
        },
    )?;
    if let Some(overview) = overview {
        output.write(&overview.totals())?;
    }
    Ok(found.max(trouble))
}
