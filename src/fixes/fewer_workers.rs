use super::prelude::*;

const PAGE: Page = page! {
    name: "fewer workers", "减少 worker";
    action: "run fewer worker processes", "减少 worker 进程数";
    about: "Each worker has its own copy of the data set's objects and its own batches in flight. The count is for each rank.",
        "每个 worker 都有自己的一份数据集对象和预取的 batch。这个数目是按每个 rank 计的。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower)
    .changes(&[Set(Key::Workers, Half)])
    .objection(objection)
    .adapt(adapt);

fn objection(facts: &Facts, _: &Memory, _: &Ranking) -> Option<Text> {
    let Facts { failure, job, clues, measured, .. } = facts;
    let shows_workers = clues.has(Clue::InFork)
        || failure.is(Kind::WorkerKill)
        || failure.resource == Resource::Shm;
    let is_alone = measured.as_ref().is_some_and(|measured| measured.processes.len() == 1);
    if is_alone || job.settings.count(Key::Workers) == Some(0) && !shows_workers {
        return Some(tr!("there are no workers", "没有 worker 可减"));
    }
    let owner = failure.framework.title();
    job.has(Trait::OwnsSharedMemory).then(|| {
        tr!(
            "the segment is {owner}'s, not a loader's",
            "这段内存是 {owner} 申请的，与 DataLoader 无关"
        )
    })
}

fn adapt(step: &mut Step, facts @ Facts { failure, job, .. }: &Facts, _: &Memory) {
    if failure.is(Kind::CompilerKill) {
        step.action = tr!(
            "compile fewer files at once, or install a prebuilt wheel",
            "减少并行编译数，或安装预编译的 wheel"
        );
        step.changes = vec![Env("MAX_JOBS", Number(2.0)), Env("MAKEFLAGS", Word("-j2"))];
    } else if let Some(now) = job.count(Key::Workers).filter(|&now| now > 0) {
        let (new, basis) = step.lower_to(Key::Workers, now / 4, facts);
        step.action = tr!(
            "lower the workers from {now} to {new}{basis}",
            "把 worker 数从 {now} 降到 {new}{basis}",
            basis
        );
        let least = job.has(Trait::NeedsAWorker).into();
        step.changes = vec![Change::count(Key::Workers, new.max(least))];
    }
    if step.cause == Cause::HostExhausted && job.settings.get(Key::Workers).is_none() {
        step.action = tr!(
            "if the job has worker processes, run fewer",
            "如果任务使用了 worker 进程，就减少其数量"
        );
    }
}
