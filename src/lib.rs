//! Explains why a machine-learning job ran out of memory, and what to change.
//!
//! The library does no I/O and cannot fail: damaged input yields what it still holds.
//!
//! ```
//! use whyoom::{Cause, Fix, Style};
//!
//! let log = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 64.00 MiB. \
//!     GPU 0 has a total capacity of 23.64 GiB of which 12.00 MiB is free. \
//!     Process 411 has 20.10 GiB memory in use. \
//!     Including non-PyTorch memory, this process has 3.52 GiB memory in use.";
//! let report = whyoom::analyze(log.as_bytes());
//!
//! let root = &report.incidents()[0];
//! assert_eq!(root.requested(), Some(64 << 20));
//! assert_eq!(root.causes().next().unwrap().0, Cause::OtherProcess);
//! assert_eq!(root.fixes().next(), Some(Fix::FreeDevice));
//! println!("{}", report.render(&Style::default()));
//! ```
//!
//! For a stream use [`Scanner`] and [`diagnose`], and for several logs of one job, [`Job`].
//! [`Job::fit`] tells whether a job will fit before it runs, [`Job::refit`] whether one that failed
//! would with a change, and a [`Sweep`] compares its runs.

mod causes;
mod facts;
mod fixes;
#[cfg(test)]
mod generated;
mod job;
mod memory;
mod parse;
mod questions;
mod read;
mod report;
mod scanner;
mod tools;
mod vocab;

pub use job::{Job, Sweep};
pub use memory::{Card, CardError};
pub use questions::Question;
pub use read::{Log, looks_binary};
pub use report::{
    Comparison, Estimate, Format, Incident, Overview, Report, Style, explain, explain_all, schema,
};
pub use scanner::Scanner;
pub use vocab::{
    Cause, Confidence, Fix, Framework, Gauge, Lang, Limit, Measurements, Options, Resource,
    Setting, SettingError, Status,
};

/// Diagnoses one log that is already in memory.
pub fn analyze(input: &[u8]) -> Report {
    let mut scanner = Scanner::new();
    scanner.feed(input);
    diagnose(scanner.finish(), &Options::default())
}

/// Diagnoses a job of one log.
pub fn diagnose(log: Log, options: &Options) -> Report {
    let mut job = Job::new();
    job.add(log);
    job.diagnose(options)
}
