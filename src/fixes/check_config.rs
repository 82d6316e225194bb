use super::prelude::*;

const PAGE: Page = page! {
    name: "checking the configuration", "检查配置";
    action: "check that the model's configuration is the one you meant",
        "检查模型配置是否是你想要的那个";
    about: "Compare the hidden size, the feed-forward size and the number of layers with those of the named model.",
        "把隐藏维度、前馈维度和层数与所写模型的标准值对比。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free)
    .changes(&[Command("grep -E 'hidden_size|intermediate_size|layers'", Some(Key::ConfigFile))]);
