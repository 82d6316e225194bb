use super::prelude::*;

const PAGE: Page = page! {
    title: "the attention scores do not fit", "注意力分数矩阵放不下";
    about: "Plain attention builds a score for every pair of positions: batch × heads × length² elements. Twice the length, or twice an image's area, takes four times the memory.",
        "普通的注意力为每一对位置计算一个分数，共 batch × 头数 × 长度² 个元素。长度（或图像面积）翻倍，显存变为四倍。";
    check: "halve the input's length: the request should fall to a quarter",
        "把输入长度减半：申请量应降到四分之一";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[EfficientAttention, ReduceInput, ReduceBatch, Chunk])
        .first_fixes(first_fixes)
        .explains(&[Cause::Activations, Cause::OversizedTensor]);

/// A request of many devices' worth comes from a wrong shape more often than from a long input.
const WRONG_SHAPE: u64 = 500 * GIB;

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.in_model_memory {
        return;
    }
    if failure.is(Kind::AttentionEstimate) {
        case.support(Message, Decisive).because(tr!(
            "the program worked out that its attention scores cannot fit",
            "程序自己算出注意力分数矩阵放不下"
        ));
    }
    // A small request in an attention layer was only the last straw.
    let is_large = ledger.requested.is_none() || ledger.request_is_large();
    if is_large {
        case.support_if(Clue::InScores, Sign).because(tr!(
            "it failed computing attention scores, which grow with the square of the length",
            "失败发生在计算注意力分数时，其大小与序列长度的平方成正比"
        ));
        case.support_if(Clue::InFusedAttention, Sign).because(tr!("it failed in a fused attention kernel, which takes much only when it falls back to the full scores", "失败发生在融合注意力算子中，它只有退回到完整分数矩阵时才会占用很多"));
    }
    case.support_if_sized(&[Tensor::Scores], if is_large { Sign } else { Faint });

    let (is_product, in_attention) =
        (clues.has(Clue::NamesProduct), clues.has(Clue::NamesAttention));
    let is_scores = |&side: &u64| {
        is_product || in_attention || side >= 1024 && !clues.has(Clue::NamesConvolution)
    };
    if let Some(side) =
        memory.shapes.square_side.filter(is_scores).filter(|_| ledger.shape.len() >= 3)
    {
        case.support(Figures, Sign).because(tr!(
            "the tensor ends in {side} × {side}: every position against every other",
            "张量最后两维是 {side} × {side}：每个位置对其他所有位置"
        ));
    } else if is_large && in_attention && is_product {
        case.support(Frames, Sign).because(tr!(
            "the operator that failed multiplies queries by keys",
            "失败的算子是 query 与 key 的乘积"
        ));
    }
    let is_huge = ledger.share(ledger.requested) >= Some(0.5) || failure.is(Kind::BufferLimit);
    if is_huge && ledger.requested < Some(WRONG_SHAPE) {
        case.support_if(Clue::InAttentionLayer, Sign).because(tr!(
            "only the scores are this large in an attention layer",
            "注意力层里只有分数矩阵会这么大"
        ));
        let attends_to_pixels = job.subject == Subject::Diffusion || clues.has(Clue::UnderVision);
        if attends_to_pixels && !clues.has_any(&[Clue::InTileable, Clue::SaysDecoding]) {
            case.support(Figures, Sign).because(tr!(
                "in a model that attends to pixels or frames, only the scores are this large",
                "在对像素或帧做注意力的模型里，只有分数矩阵会这么大"
            ));
        } else if job.subject == Subject::Language
            && job.role != Role::Trains
            && !clues.has(Clue::SaysInEval)
            && failure.phase != Some(Phase::Eval)
            && !job.has(Trait::PlacesLayers)
        {
            case.support(Figures, Hint).because(tr!(
                "in a language model, a request this large is usually the scores of a long prompt",
                "在语言模型里，这么大的申请通常是长提示词的注意力分数"
            ));
        }
    }
    if is_large {
        case.support_if(Clue::SaysAttention, Fair)
            .because(tr!("the reporter mentions attention", "报告者提到了注意力"));
    }
}

fn first_fixes(Facts { job, ledger, .. }: &Facts, _: &Memory) -> &'static [Fix] {
    match job.role {
        _ if job.has(Trait::RunsFixedGraph) => &[ReduceBatch, ReduceInput],
        _ if ledger.share(ledger.requested) > Some(4.0) => &[ReduceInput, EfficientAttention],
        Role::Trains => &[],
        _ if matches!(ledger.shape[..], [(2..), _, _, _]) => &[ReduceBatch, ReduceInput],
        _ if job.batch.is_none() => &[EfficientAttention, ReduceInput, Chunk],
        _ => &[],
    }
}
