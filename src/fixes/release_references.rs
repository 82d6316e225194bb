use super::prelude::*;
use crate::facts::{Probe, Variable};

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
    if let Some(probe) = &facts.probe
        && let Some(variable) = probe.leak().or(probe.largest())
    {
        return by_name(step, variable, facts);
    }
    if facts.probe.as_ref().is_some_and(Probe::is_mostly_unfound) && facts.clues.has(Clue::Notebook)
    {
        step.changes.clear();
        step.action = tr!(
            "restart the kernel, and run only the cells that this one needs",
            "重启内核，只运行这个单元格所依赖的那些"
        );
        return;
    }
    let trains_again = facts.clues.has(Clue::SaysOnRepeat)
        && facts.job.role != Role::Infers
        && !facts.clues.has(Clue::CodeKeepsGraph);
    if trains_again
        || facts.clues.has_any(&[Clue::CodeRebuildsModel, Clue::LaterRound, Clue::UnderSearch])
    {
        step.changes = vec![DropModel];
    } else if facts.job.has(Trait::KeepsNoLosses) {
        step.changes.clear();
    }
}

fn by_name(step: &mut Step, variable @ Variable { name, .. }: &Variable, facts: &Facts) {
    if variable.is_model {
        step.changes.clear();
        step.action = match is_cell_output(name) && facts.clues.has(Clue::Notebook) {
            true => {
                tr!("run %reset -f out, or restart the kernel", "运行 %reset -f out，或重启内核")
            }
            false => tr!(
                "if it is no longer needed, run: del {name}",
                "如果不再需要它，就运行：del {name}"
            ),
        };
    } else if !variable.is_mostly_graph() && facts.failure.on_host() {
        step.changes.clear();
        step.action = tr!(
            "keep less in {name}, or write it out and empty it as you go",
            "少往 {name} 里存东西，或者边运行边写出并清空它"
        );
    } else {
        step.action = tr!(
            "keep plain numbers or detached copies in {name}, or empty it as you go",
            "{name} 里只保存数值或 detach 后的副本，或者及时清空它"
        );
    }
}

/// IPython keeps what cells showed as `_`, `__`, `___`, and `_7` for the seventh.
fn is_cell_output(name: &str) -> bool {
    name.trim_start_matches('_').bytes().all(|byte| byte.is_ascii_digit())
}
