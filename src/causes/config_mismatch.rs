use super::prelude::*;

const PAGE: Page = page! {
    title: "the model is larger than its name says", "实际构建的模型比名字所指的大";
    about: "The run is named for one model, and a configuration file builds a larger one. Batch sizes that are right for the named model then fail.",
        "运行参数写的是一个模型，配置文件构建的却是更大的模型。于是适合前者的 batch size 就会失败。";
    check: "print sum(p.numel() for p in model.parameters())",
        "打印 sum(p.numel() for p in model.parameters())";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[CheckConfig, ReduceBatch, MixedPrecision])
    .explains(&[Cause::Weights, Cause::OptimizerState, Cause::Activations]);

fn signals(Facts { failure, job, ledger, .. }: &Facts, memory: &Memory, case: &mut Case) {
    let implied =
        job.settings.word(Key::Model).and_then(|name| Some((name, parameters_in_name(name)?)));
    if let Some(((name, _), stated)) = implied
        .zip(job.settings.count(Key::Params))
        .filter(|&((_, implied), stated)| stated / 2 > implied)
    {
        let billions = stated as f64 / 1e9;
        case.support_at(Settings, Strong, job.settings.cite(Key::Params)).because(tr!(
            "the model has {billions:.1} B parameters, far more than {name} says",
            "模型有 {billions:.1} B 参数，远多于 {name} 所指的规模"
        ));
    }
    let (Some(named), Some(name)) = (memory.model, job.settings.word(Key::Model)) else {
        return;
    };
    // A clear margin, since a release of a family can differ a little from the row for it.
    if let Some(hidden) =
        job.settings.count(Key::Hidden).filter(|&hidden| hidden > named.hidden + named.hidden / 4)
    {
        let own = named.hidden;
        let cites = [Key::Hidden, Key::Model].map(|key| job.settings.cite(key));
        return case.support_at(Settings, Strong, cites.into_iter().flatten()).because(tr!(
            "hidden_size is {hidden}, and {name} has {own}",
            "hidden_size 是 {hidden}，而 {name} 应为 {own}"
        ));
    }
    let Some((larger, shape)) =
        memory.shapes.of_larger_model.as_ref().filter(|_| failure.in_model_memory)
    else {
        return;
    };
    // Without a file of its own, the configuration comes with the name and can hardly differ.
    let weight = if job.settings.get(Key::ConfigFile).is_some() { Strong } else { Faint };
    case.support_by_shape(weight, shape).because(arithmetic::factors(ledger, shape));
    let (family, size) = (larger.family, larger.size);
    let (found, own) = match shape.tensor {
        Tensor::Scores => (larger.heads, named.heads),
        Tensor::Hidden => (larger.hidden, named.hidden),
        _ => (larger.ffn, named.ffn),
    };
    let text = tr!(
        "{found} belongs to {family}-{size}; {name} has {own}",
        "{found} 是 {family}-{size} 的维度；{name} 应为 {own}"
    );
    case.support_at(Figures, weight, job.settings.cite(Key::Model)).because(text);
}
