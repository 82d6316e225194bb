use super::prelude::*;

const PAGE: Page = page! {
    title: "the logits do not fit", "logits 放不下";
    about: "A language model ends in a tensor of batch × length × vocabulary, which the loss copies in fp32. With a vocabulary of 150,000 it is often the largest tensor of the step.",
        "语言模型最后会产生 batch × 长度 × 词表大小的张量，计算 loss 时还会以 fp32 复制一份。词表达到 15 万时，它常常是整步中最大的张量。";
    check: "halve the batch or the length: the request should halve too",
        "把 batch 或长度减半：申请量也应随之减半";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[ReduceBatch, Chunk, ReduceInput])
    .explains(&[Cause::Activations, Cause::OversizedTensor]);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.in_model_memory || failure.phase == Some(Phase::Load) {
        return;
    }
    let weight = if ledger.request_is_large() { Sign } else { Faint };
    case.support_if_sized(&[Tensor::Logits], weight);
    if let Some(shape) = &memory.shapes.possible_logits {
        let sum = arithmetic::factors(ledger, shape);
        case.support_by_shape(weight, shape).because(tr!(
            "{sum}, if those are its batch and vocabulary",
            "{sum}（如果 batch 和词表是这些值）",
            sum
        ));
    }
    let scores_every_token = job.role == Role::Trains
        || failure.phase == Some(Phase::Eval)
        || clues.has(Clue::SaysInEval);
    let is_unplaced = failure.frames.is_empty() && job.subject == Subject::Language;
    if is_unplaced && scores_every_token && ledger.share(ledger.requested) >= Some(0.1) {
        case.support(Figures, Usual).because(tr!(
            "where a language model scores every token, its largest tensor is usually the logits",
            "语言模型对每个 token 打分时，最大的张量通常是 logits"
        ));
    }
    case.support_if(Clue::InLogits, weight).because(tr!(
        "it failed on the logits, which have a column for every word of the vocabulary",
        "失败发生在 logits 上，词表中每个词都占一列"
    ));
}
