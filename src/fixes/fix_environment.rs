use super::prelude::*;

const PAGE: Page = page! {
    name: "fixing the environment", "修复运行环境";
    action: "update the driver, and use a 64-bit build of the framework that matches it",
        "更新驱动，并使用与之匹配的 64 位框架版本";
    about: "Under WSL, update both WSL and the Windows driver. Look too for a call that sets a memory fraction.",
        "在 WSL 下，请同时更新 WSL 和 Windows 驱动。也请检查代码里是否设置了显存比例。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free).adapt(adapt);

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    if facts.ledger.request_is_corrupt() {
        step.action = tr!(
            "update the extension that asked, and build it for this CUDA and framework",
            "更新发起申请的扩展，并针对当前的 CUDA 和框架重新编译"
        );
    }
}
