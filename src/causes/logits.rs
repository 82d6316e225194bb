use super::prelude::*;

const PAGE: Page = page! {
    title: "the logits do not fit", "logits 放不下";
    about: "A language model ends in a tensor of batch × length × vocabulary, which the loss copies in fp32. With a vocabulary of 150,000 it is often the largest tensor of the step.",
        "语言模型最后会产生 batch × 长度 × 词表大小的张量，计算 loss 时还会以 fp32 复制一份。词表达到 15 万时，它常常是整步中最大的张量。";
    check: "halve the batch or the length: the request should halve too",
        "把 batch 或长度减半：申请量也应随之减半";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[ReduceBatch, Chunk, ReduceInput]);

fn signals(Facts { failure, ledger, .. }: &Facts, _: &Memory, case: &mut Case) {
    if !failure.in_model_memory || failure.phase == Some(Phase::Load) {
        return;
    }
    let weight = if ledger.request_is_large() { Sign } else { Faint };
    case.support_if_sized(&[Tensor::Logits], weight);
    case.support_if(Clue::InLogits, weight).because(tr!(
        "it failed on the logits, which have a column for every word of the vocabulary",
        "失败发生在 logits 上，词表中每个词都占一列"
    ));
}
