use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Lsf)
    .messages(&[Message::host("TERM_MEMLIMIT").kind(Kind::LimitKill)])
    .context(&["Max Memory : {allocated}", "Total Requested Memory : {limit}"]);
