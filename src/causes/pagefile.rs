use super::prelude::*;

const PAGE: Page = page! {
    title: "Windows reached its commit limit", "Windows 达到了内存提交上限";
    about: "Windows promises no more memory than RAM and the paging file together. Each worker commits gigabytes just by loading the CUDA libraries, so this happens with RAM to spare.",
        "Windows 承诺的内存不会超过物理内存与页面文件之和。每个 worker 光加载 CUDA 库就要提交好几 GB，所以内存还有富余时也会发生。";
    check: "watch Committed under Memory in Task Manager as the job starts",
        "任务启动时，在任务管理器的“内存”页观察“已提交”";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[RaisePagefile, FewerWorkers]);

fn signals(Facts { failure, ledger, clues, .. }: &Facts, _: &Memory, case: &mut Case) {
    if failure.is(Kind::CommitLimit) {
        return case.support(Message, Decisive).because(tr!(
            "error 1455 means that RAM and the paging file together are committed",
            "错误 1455 表示内存加页面文件的提交额度已用完"
        ));
    }
    let Some((requested, windows)) = ledger.requested.zip(clues.get(Clue::Windows)) else {
        return;
    };
    let was_free = ledger.free.is_some_and(|free| free / 2 >= requested && free >= GIB);
    if failure.on_device() && was_free {
        case.support_at(Figures, Hint, [windows]).because(tr!(
            "Windows commits RAM for device memory too, and refuses both at its limit",
            "Windows 也要为显存提交内存，达到上限后两者都会被拒绝"
        ));
    } else if failure.on_host() && requested < 256 * MIB {
        let request = Bytes(requested);
        case.support(Figures, Hint).because(tr!(
            "Windows refused a mere {request}, as it does at its commit limit",
            "Windows 连 {request} 都拒绝了，像是达到了提交上限"
        ));
    }
}
