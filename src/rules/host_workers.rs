//! Many processes each hold their own copy in RAM.

use super::prelude::*;
use crate::vocab::share;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_host() {
        return;
    }
    let shows_workers =
        incident.has(Clue::InFork) || incident.has(Clue::InWorker) || incident.is(Kind::WorkerKill);
    if incident.settings.count(Key::Workers) == Some(0)
        && incident.device_count() == 1
        && !shows_workers
    {
        return case.refute(tr!("the job runs no workers", "任务没有使用 worker 进程"));
    }
    if incident.is(Kind::CompilerKill) {
        case.support(
            Strong,
            tr!(
                "a compiler was killed, and a build runs one for each core",
                "被杀死的是编译器，而构建时每个核都会跑一个"
            ),
        );
    }
    if incident.is(Kind::WorkerKill) {
        case.support(
            Sign,
            tr!("one of several worker processes was killed", "多个 worker 进程中的一个被杀死"),
        );
    }
    case.support_if(
        Clue::InFork,
        Sign,
        tr!(
            "starting a worker failed: the parent is too large to copy",
            "启动 worker 失败：父进程太大，无法复制"
        ),
    );
    // A worker that is refused a few bytes was not refused for its own data.
    let is_tiny = incident.requested().is_some_and(|bytes| bytes < MIB);
    if incident.is_kill() || incident.is(Kind::CommitLimit) || is_tiny {
        case.support_if(
            Clue::StartingWorkers,
            Sign,
            tr!("it failed right after its workers started", "worker 刚启动就失败了"),
        );
        case.support_if(
            Clue::InWorker,
            Sign,
            tr!("each worker loads the libraries again", "每个 worker 都会重新加载一遍库"),
        );
    } else if !incident.has(Clue::InFork) {
        case.support_if(
            Clue::InWorker,
            Hint,
            tr!("it failed in a worker process", "失败发生在 worker 进程中"),
        );
    }
    let ranks = incident.device_count();
    if ranks > 1 && incident.is_loading() && incident.is_training() != Some(false) {
        let cite = incident.clue(Clue::LoadingWeights).or(incident.cite.as_ref());
        case.support_at(
            Sign,
            cite,
            tr!(
                "each of {ranks} ranks loads its own copy of the weights",
                "{ranks} 个 rank 各自加载一份权重"
            ),
        );
    }
    like_processes(incident, case);
}

/// Several processes of similar size that hold most of what is listed.
fn like_processes(incident: &Incident, case: &mut Case<'_>) {
    let mut sizes: Vec<u64> = incident.holders.iter().map(|holder| holder.bytes).collect();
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
        case.support(
            Strong,
            tr!("{count} processes hold about {each} each", "{count} 个进程各占约 {each}"),
        );
    }
}
