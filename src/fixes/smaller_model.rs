use super::prelude::*;

const PAGE: Page = page! {
    name: "a smaller model", "更小的模型";
    action: "use a smaller model or layer", "换用更小的模型或层";
    about: "When one layer takes gigabytes, it is usually a dense layer on a flattened image: pool before it.",
        "如果单独一层就占几 GB，通常是全连接层直接接在展平的图像之后：请在它之前加池化。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults).adapt(adapt);

fn adapt(step: &mut Step, facts: &Facts, memory: &Memory) {
    let shape = &facts.ledger.shape;
    if memory.shapes.is_one_huge_matrix {
        step.action = tr!(
            "shrink the layer of shape {shape:?}; if it follows a Flatten, pool before it",
            "缩小形状为 {shape:?} 的那一层；如果它在 Flatten 之后，就先做池化"
        );
    }
}
