//! Reasons against a fix that several fixes share.

use crate::causes::Ranking;
use crate::facts::Facts;
use crate::tools::{Change, Layer};
use crate::vocab::{Cause, Clue, Fix, Kind, Phase, Role, Text, tr};

pub(super) fn in_use(is_on: bool) -> Option<Text> {
    is_on.then(|| tr!("it is already in use", "已经在使用"))
}

pub(super) fn off_device(facts: &Facts) -> Option<Text> {
    (!facts.failure.on_device()).then(|| {
        tr!(
            "that is for device memory, which is not what ran out",
            "它针对的是显存，而耗尽的不是显存"
        )
    })
}

pub(super) fn not_training(facts: &Facts) -> Option<Text> {
    matches!(facts.job.role, Role::Infers | Role::Serves)
        .then(|| tr!("nothing is being trained", "当前没有在训练"))
}

/// Against a fix that shrinks a pass, when no pass is what failed.
pub(super) fn outside_the_pass(
    Facts { failure, clues, .. }: &Facts,
    ranking: &Ranking,
) -> Option<Text> {
    let at_start = failure.is_any(&[Kind::StartupShare, Kind::DeviceQuery, Kind::CompilerKill]);
    Some(match ranking.first() {
        _ if at_start || failure.is_loading() => {
            tr!("it failed before any batch was read", "还没读取任何 batch 就失败了")
        }
        _ if failure.phase == Some(Phase::Save) => {
            tr!("it failed while saving, not on a batch", "失败发生在保存时，与 batch 无关")
        }
        Some(Cause::OptimizerState) if failure.phase == Some(Phase::Optimizer) => tr!(
            "the optimizer's state is the same size whatever the batch",
            "优化器状态的大小与 batch 无关"
        ),
        Some(Cause::HostOffload) if clues.has(Clue::InOffloadOptimizer) => tr!(
            "the offloaded state is the same size whatever the batch",
            "卸载的状态大小与 batch 无关"
        ),
        _ => return None,
    })
}

/// Against a fix that is on, unless the tool has a further step of it.
pub(super) fn used_up(is_on: bool, fix: Fix, facts: &Facts) -> Option<Text> {
    in_use(is_on && !has_more(fix, facts))
}

pub(super) fn has_more(fix: Fix, facts: &Facts) -> bool {
    facts.job.lever(Change::For(fix)).is_some_and(|lever| match lever.tool.layer {
        Layer::Application | Layer::Library => {
            lever.row.name().is_some() || lever.row.action.is_some()
        }
        Layer::Script => lever.given.is_some(),
        _ => false,
    })
}

pub(super) fn passed_as_it_is() -> Text {
    tr!("a run that was no smaller passed", "有一次规模不比它小的运行成功了")
}
