use super::prelude::*;

const PAGE: Page = page! {
    title: "a kernel needs more on-chip memory than the device has",
        "kernel 需要的片上内存超过了硬件上限";
    about: "A kernel's tiles live in the chip's shared memory, about 64 to 230 KiB. Sizes tuned for one generation of card can be too large for another. Free device memory plays no part.",
        "kernel 的分块放在片上共享内存里，约 64 到 230 KiB。为某一代显卡调好的大小在另一代上可能过大。这与空闲显存无关。";
    check: "compare the required figure with the hardware limit in the message",
        "对比报错中的所需值与硬件上限";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[SmallerTiles]);

fn signals(Facts { failure, ledger, .. }: &Facts, _: &Memory, case: &mut Case) {
    if failure.resource != Resource::OnChip {
        return;
    }
    let text = match ledger.requested.map(Bytes).zip(ledger.limit.map(Bytes)) {
        Some((need, limit)) => tr!(
            "the kernel needs {need} on the chip, which has {limit}",
            "kernel 需要 {need} 片上内存，而硬件只有 {limit}"
        ),
        None => tr!(
            "the kernel needs more of the chip than there is",
            "kernel 需要的片上资源超过了硬件上限"
        ),
    };
    case.support(Message, Decisive).because(text);
}
