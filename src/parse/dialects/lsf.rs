//! IBM LSF.

use super::prelude::*;

pub(super) const DIALECT: Dialect =
    Dialect::new(Framework::Lsf, &[Message::host("TERM_MEMLIMIT").kind(Kind::LimitKill)])
        .context(&["Max Memory : {allocated}", "Total Requested Memory : {limit}"]);
