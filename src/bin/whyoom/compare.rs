//! `whyoom compare`: every file is a run of one job.

use std::io;
use std::path::PathBuf;

use whyoom::Sweep;

use crate::args::ReportArgs;
use crate::files;
use crate::outcome::Outcome;
use crate::output::{Output, Stream};

pub(crate) fn report(paths: &[PathBuf], args: &ReportArgs) -> io::Result<Outcome> {
    let (inputs, found) = files::expand(paths);
    let (mut sweep, mut any_read) = (Sweep::new(&args.options()), false);
    let add = |log| {
        any_read = true;
        sweep.add(log);
        Ok(())
    };
    let read = found.max(files::read_all(&inputs, |log| log, add)?);
    if !any_read {
        return Ok(read.with_no_log());
    }
    let (comparison, mut output) = (sweep.compare(), Output::new(args, Stream::Out, &inputs));
    output.write(&comparison.render(&output.style))?;
    Ok(output.settle(read.max(Outcome::of(comparison.report()))))
}
