//! The model that was built is larger than the one named.

use super::prelude::*;
use crate::incident::Tensor;
use crate::vocab::parameters_in_name;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    let implied =
        incident.settings.word(Key::Model).and_then(|name| Some((name, parameters_in_name(name)?)));
    if let Some(((name, _), stated)) = implied
        .zip(incident.settings.count(Key::Params))
        .filter(|&((_, implied), stated)| stated / 2 > implied)
    {
        let billions = stated as f64 / 1e9;
        case.support_at(
            Strong,
            incident.settings.cite(Key::Params),
            tr!(
                "the model has {billions:.1} B parameters, far more than {name} says",
                "模型有 {billions:.1} B 参数，远多于 {name} 所指的规模"
            ),
        );
    }
    let (Some(named), Some(name)) = (incident.model(), incident.settings.word(Key::Model)) else {
        return;
    };
    // A clear margin, since a release of a family can differ a little from the row for it.
    if let Some(hidden) = incident
        .settings
        .count(Key::Hidden)
        .filter(|&hidden| hidden > named.hidden + named.hidden / 4)
    {
        let own = named.hidden;
        let cites = [Key::Hidden, Key::Model].map(|key| incident.settings.cite(key));
        return case.support_at(
            Strong,
            cites.into_iter().flatten(),
            tr!(
                "hidden_size is {hidden}, and {name} has {own}",
                "hidden_size 是 {hidden}，而 {name} 应为 {own}"
            ),
        );
    }
    if !incident.in_model_memory() || !incident.shapes().is_empty() {
        return;
    }
    for larger in named.larger_siblings() {
        let Some(shape) = incident
            .shapes_of(larger)
            .into_iter()
            .find(|shape| !matches!(shape.tensor, Tensor::Weight | Tensor::Logits))
        else {
            continue;
        };
        // Without a file of its own, the configuration comes with the name and can hardly differ.
        let weight = if incident.settings.get(Key::ConfigFile).is_some() { Strong } else { Faint };
        case.support_at(weight, &shape.cites, shape.text);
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
        return case.support_at(weight, incident.settings.cite(Key::Model), text);
    }
}
