use super::prelude::*;

const PAGE: Page = page! {
    name: "chunking", "分块计算";
    action: "compute the failing step in tiles or chunks, or keep it sparse",
        "把出错的计算分块进行，或保持稀疏";
    about: "Decode an image in tiles, compute a loss or all-pairs scores some rows at a time, or leave a sparse matrix sparse. It helps only when the failing tensor is the large one.",
        "分块解码图像，按行分批计算 loss 或两两得分，或让稀疏矩阵保持稀疏。只有出错的张量本身很大时才有效。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower)
    .needs_words()
    .changes(&[ChunkAnything, ChunkLoss, Tile, ShrinkTiles, KeepSparse])
    .adapt(adapt);

fn adapt(step: &mut Step, facts @ Facts { clues, .. }: &Facts, _: &Memory) {
    if step.cause == Cause::Logits {
        step.action = tr!(
            "compute the loss in chunks, without the whole logits",
            "分块计算 loss，不生成完整的 logits"
        );
        step.changes = first_possible(&[ChunkLoss, ChunkAnything], facts);
    } else if clues.has(Clue::InTiles) {
        step.action =
            tr!("use smaller tiles; it is tiling already", "减小分块尺寸；当前已经在分块");
        step.changes = vec![ShrinkTiles];
    } else if clues.has(Clue::InDensify) {
        step.action = tr!("keep the data sparse, or as indices", "让数据保持稀疏，或用索引表示");
        (step.changes, step.cost) = (vec![KeepSparse], Cost::Free);
    } else if clues.has_any(&[Clue::InTileable, Clue::SaysDecoding])
        || facts.job.lever(Tile).is_some_and(|lever| lever.tool.layer == Layer::Script)
    {
        step.changes = vec![Tile];
    }
}
