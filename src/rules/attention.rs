//! The scores of every token against every other.

use super::prelude::*;
use crate::incident::Tensor;

/// A request of many devices' worth comes from a wrong shape more often than from a long input.
const WRONG_SHAPE: u64 = 500 * GIB;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.in_model_memory() {
        return;
    }
    if incident.is(Kind::AttentionEstimate) {
        case.support(
            Decisive,
            tr!(
                "the program worked out that its attention scores cannot fit",
                "程序自己算出注意力分数矩阵放不下"
            ),
        );
    }
    // A small request in an attention layer was only the last straw.
    let is_large = incident.requested().is_none() || incident.request_is_large();
    if is_large {
        case.support_if(
            Clue::InScores,
            Sign,
            tr!(
                "it failed computing attention scores, which grow with the square of the length",
                "失败发生在计算注意力分数时，其大小与序列长度的平方成正比"
            ),
        );
        case.support_if(Clue::InFusedAttention, Sign, tr!("it failed in a fused attention kernel, which takes much only when it falls back to the full scores", "失败发生在融合注意力算子中，它只有退回到完整分数矩阵时才会占用很多"));
    }
    case.support_if_sized(&[Tensor::Scores], if is_large { Sign } else { Faint });

    let node = [&incident.figures.name, &incident.figures.operator]
        .map(|name| name.as_deref().unwrap_or_default().to_ascii_lowercase())
        .concat();
    let is_product = ["matmul", "softmax", "einsum", "dot"].iter().any(|op| node.contains(op));
    let in_attention = node.contains("attention") || node.contains("attn");
    let is_scores =
        |&side: &u64| is_product || in_attention || side >= 1024 && !node.contains("conv");
    if let Some(side) =
        incident.square_side().filter(is_scores).filter(|_| incident.figures.shape.len() >= 3)
    {
        case.support(
            Sign,
            tr!(
                "the tensor ends in {side} × {side}: every position against every other",
                "张量最后两维是 {side} × {side}：每个位置对其他所有位置"
            ),
        );
    } else if is_large && in_attention && is_product {
        case.support(
            Sign,
            tr!(
                "the operator that failed multiplies queries by keys",
                "失败的算子是 query 与 key 的乘积"
            ),
        );
    }
    let is_huge = incident.share_of_capacity(incident.requested()) >= Some(0.5)
        || incident.is(Kind::BufferLimit);
    if is_huge && incident.requested() < Some(WRONG_SHAPE) {
        case.support_if(
            Clue::InAttentionLayer,
            Sign,
            tr!(
                "only the scores are this large in an attention layer",
                "注意力层里只有分数矩阵会这么大"
            ),
        );
        case.support_if(
            Clue::UnderDiffusion,
            Faint,
            tr!(
                "in a diffusion model, a request this large is usually attention over the pixels",
                "在扩散模型中，这么大的申请通常是像素间的注意力"
            ),
        );
    }
}
