use super::prelude::*;
use crate::parse::template;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Kubernetes).messages(&[
    Message::host("OOMKilled").kind(Kind::LimitKill).refine(find_limit),
    Message::host("The node was low on resource: memory")
        .clauses(&["was using {allocated:decimal}", "available: {free:decimal}"])
        .kind(Kind::MachineKill),
]);

/// A container's limits follow its state in `describe`, and precede it in YAML.
fn find_limit(doc: &Doc, failure: &mut Failure) -> bool {
    let later = doc.find_in("Limits:", failure.span.end..failure.around(doc, 0, 20).end).next();
    let limits =
        later.or_else(|| doc.find("Limits:").last()).or_else(|| doc.find("\"limits\":").last());
    if let Some(limits) = limits {
        let mut block = limits.end..limits.end + 200;
        block.end =
            doc.find_in("Requests", block.clone()).next().map_or(block.end, |next| next.start);
        if let Some((memory, found)) = template::find(doc, "memory…{limit:decimal}", block).next()
        {
            failure.take_figures(limits.start..memory.end, &found);
        }
    }
    // A container without a limit is killed when its node runs out.
    if failure.figures.get(Field::Limit).is_none()
        && failure.rests_on(doc, 30, &["Requests:", "BestEffort"])
    {
        failure.kind = Kind::MachineKill;
    }
    // Slurm says "OOM Killed", and people say it too. In a metric at 0 it is only a label.
    !doc.slice(failure.span.clone()).contains([' ', '_']) && !failure.near(doc, 0, &["\"} 0"])
}
