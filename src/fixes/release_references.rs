use super::prelude::*;

const PAGE: Page = page! {
    name: "releasing references", "释放引用";
    action: "keep plain numbers instead of tensors, and drop what earlier steps or models left behind",
        "只保存数值而不是张量，并释放之前的步骤或模型留下的对象";
    about: "Look for lists, dictionaries and running totals that gain a tensor each step. empty_cache() alone frees no tensor. In a notebook, restart the kernel.",
        "检查每一步都会加入张量的列表、字典和累加变量。单独调用 empty_cache() 不会释放任何张量。在 notebook 中请重启内核。";
};

pub(super) const REMEDY: Remedy =
    Remedy::new(PAGE, Cost::Free).changes(&[For(Fix::ReleaseReferences), DropModel]).adapt(adapt);

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    if facts.clues.has_any(&[Clue::CodeRebuildsModel, Clue::LaterRound]) {
        step.changes = vec![DropModel];
    } else if facts.job.has(Trait::KeepsNoLosses) {
        step.changes.clear();
    }
}
