use super::prelude::*;

const PAGE: Page = page! {
    title: "many processes each hold their own copy", "多个进程各自持有一份副本";
    about: "Loader workers, ranks, pool workers and compilers each take RAM of their own. Forked Python workers end up copying the objects that they only read.",
        "数据加载 worker、各个 rank、进程池和编译器都各自占用内存。fork 出来的 Python worker 即使只读对象，最终也会复制它们。";
    check: "rerun with no workers, or one job at a time: if that fits, this is the cause",
        "不用 worker，或一次只跑一个任务，再试一次：如果能跑通，就是这个原因";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[FewerWorkers, MoreMemory])
    .first_fixes(first_fixes)
    .explains(&[Cause::Weights]);

/// A negative count asks for one on each core.
const MANY: f64 = 8.0;

fn signals(facts: &Facts, _: &Memory, case: &mut Case) {
    let Facts { failure, job, ledger, clues, .. } = facts;
    if !failure.on_host() {
        return;
    }
    let shows_workers =
        clues.has(Clue::InFork) || clues.has(Clue::InWorker) || failure.is(Kind::WorkerKill);
    if job.settings.count(Key::Workers) == Some(0) && job.devices == 1 && !shows_workers {
        return case.refute(tr!("the job runs no workers", "任务没有使用 worker 进程"));
    }
    if failure.is(Kind::CompilerKill) {
        case.support(Message, Strong).because(tr!(
            "a compiler was killed, and a build runs one for each core",
            "被杀死的是编译器，而构建时每个核都会跑一个"
        ));
    }
    if failure.is(Kind::WorkerKill) {
        case.support(Message, Sign).because(tr!(
            "one of several worker processes was killed",
            "多个 worker 进程中的一个被杀死"
        ));
    }
    case.support_if(Clue::InFork, Sign).because(tr!(
        "starting a worker failed: the parent is too large to copy",
        "启动 worker 失败：父进程太大，无法复制"
    ));
    // A worker that is refused a few bytes was not refused for its own data.
    let is_tiny = ledger.requested.is_some_and(|bytes| bytes < MIB);
    if failure.is_kill() || failure.is(Kind::CommitLimit) || is_tiny {
        case.support_if(Clue::StartingWorkers, Sign)
            .because(tr!("it failed right after its workers started", "worker 刚启动就失败了"));
        case.support_if(Clue::InWorker, Sign).because(tr!(
            "each worker loads the libraries again",
            "每个 worker 都会重新加载一遍库"
        ));
    } else if !clues.has(Clue::InFork) {
        case.support_if(Clue::InWorker, Hint)
            .because(tr!("it failed in a worker process", "失败发生在 worker 进程中"));
    }
    let workers = job
        .lever(any(Key::Workers))
        .or(job.lever(Change::For(FewerWorkers)))
        .filter(|lever| lever.given.is_some());
    if workers.and_then(|lever| lever.number()).is_some_and(|count| !(0.0..MANY).contains(&count)) {
        case.support_at(Settings, Usual, job.settings.cite(Key::Workers))
            .because(tr!("the job starts many workers", "任务启动了很多 worker"));
    }
    case.support_if(Clue::SaysWorkers, Usual)
        .because(tr!("the reporter mentions worker processes", "报告者提到了 worker 进程"));
    let ranks = job.devices;
    if ranks > 1
        && failure.is_loading()
        && job.role != Role::Infers
        && !job.has(Trait::PlacesLayers)
    {
        let cite = clues.get(Clue::LoadingWeights).or(failure.cite.as_ref());
        case.support_at(Settings, Sign, cite).because(tr!(
            "each of {ranks} ranks loads its own copy of the weights",
            "{ranks} 个 rank 各自加载一份权重"
        ));
    }
    let is_at_start = failure.is_kill()
        && failure.phase.is_none()
        && job.steps_done == 0
        && !clues.has(Clue::SaysLate);
    if ranks > 1 && is_at_start && job.subject.has_large_models() && job.role == Role::Trains {
        case.support_at(Settings, Hint, job.settings.cite(Key::Devices)).because(tr!(
            "no step ran, and each of {ranks} ranks first loads its own copy of a large model",
            "还没有跑任何一步，而 {ranks} 个 rank 首先要各自加载一份大模型"
        ));
    }
    like_processes(facts, case);
}

/// Several processes of similar size that hold most of what is listed.
fn like_processes(facts: &Facts, case: &mut Case) {
    let mut sizes: Vec<u64> = facts.ledger.holders.iter().map(|holder| holder.bytes).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let Some(&second) = sizes.get(1) else { return };
    let sum = |sizes: &mut dyn Iterator<Item = &u64>| {
        sizes.fold(0u64, |sum, &bytes| sum.saturating_add(bytes))
    };
    let alike: Vec<u64> =
        sizes.iter().copied().filter(|&bytes| bytes >= second / 2 && bytes / 2 <= second).collect();
    let held = sum(&mut alike.iter());
    if alike.len() >= 3 && share(held, sum(&mut sizes.iter())) >= 0.6 {
        let (count, each) = (alike.len(), Bytes(held / alike.len() as u64));
        case.support(Figures, Strong).because(tr!(
            "{count} processes hold about {each} each",
            "{count} 个进程各占约 {each}"
        ));
    }
}

fn first_fixes(facts: &Facts, _: &Memory) -> &'static [Fix] {
    if facts.failure.is_loading()
        || facts.job.devices > 1
            && facts.job.subject.has_large_models()
            && facts.job.steps_done == 0
    {
        &[LowMemoryLoad, MoreMemory]
    } else {
        &[]
    }
}
