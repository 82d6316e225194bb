//! The forms that a fix takes where its usual wording or spelling would mislead.

use super::{Step, spelling};
use crate::ids::{Cause, Cost, Fix, Framework};
use crate::incident::Incident;
use crate::parse::{Clue, Key, Kind, Library};
use crate::text::tr;

pub(super) fn adapt(step: &mut Step, cause: Cause, incident: &Incident) {
    match step.fix {
        Fix::CpuOffload if incident.framework == Framework::LlamaCpp => {
            step.action = tr!(
                "put fewer layers on the device, and lower the count until it loads",
                "减少放在显卡上的层数，逐步调低直到能加载"
            );
        }
        Fix::CheckConfig => {
            step.code = incident
                .settings
                .word(Key::ConfigFile)
                .map(|file| format!("grep -E 'hidden_size|intermediate_size|layers' {file}"))
        }
        Fix::DisableOffload if incident.is(Kind::Pinned) => {
            step.code = Some("DataLoader(..., pin_memory=False)".to_owned())
        }
        Fix::DisableOffload => offload_to_disk(step, incident),
        Fix::LighterOptimizer if incident.has(Clue::InForeach) => {
            step.action = tr!(
                "update one tensor at a time: the state fitted, and only its temporary copy did not",
                "逐个张量更新：优化器状态放得下，放不下的只是它的临时副本"
            );
            let code = match incident.uses(Library::Trainer) {
                true => "optim=\"adamw_torch_fused\"",
                false => "torch.optim.AdamW(..., foreach=False)",
            };
            (step.code, step.cost) = (Some(code.to_owned()), Cost::Slower);
        }
        Fix::CheckShape if incident.has(Clue::LossBroadcasts) => {
            step.action = tr!(
                "give the loss an input and a target of the same shape",
                "让 loss 的 input 与 target 形状一致"
            );
            step.code = Some("loss_fn(output.view_as(target), target)".to_owned());
        }
        Fix::SmallerModel if incident.is_one_huge_matrix() => {
            let shape = &incident.figures.shape;
            step.action = tr!(
                "shrink the layer of shape {shape:?}; if it follows a Flatten, pool before it",
                "缩小形状为 {shape:?} 的那一层；如果它在 Flatten 之后，就先做池化"
            );
        }
        Fix::Chunk if cause == Cause::Logits => {
            step.action = tr!(
                "compute the loss in chunks, without the whole logits",
                "分块计算 loss，不生成完整的 logits"
            )
        }
        Fix::Chunk if incident.has(Clue::InDensify) => {
            step.action = tr!(
                "keep the data sparse; most estimators take it as it is",
                "让数据保持稀疏；多数模型可以直接使用稀疏输入"
            );
            (step.code, step.cost) = (None, Cost::Free);
        }
        // The libraries' switches are for the loss and for images, not for any other large tensor.
        Fix::Chunk if !incident.has(Clue::InTileable) && incident.framework != Framework::Jax => {
            step.code = None
        }
        Fix::Quantize if cause == Cause::KvCache => {
            step.action =
                tr!("keep the KV cache in 8 bits, which halves it", "KV 缓存改用 8 位，占用减半");
            step.code = spelling::cache_quantization(incident).map(str::to_owned);
        }
        Fix::Quantize if incident.framework == Framework::LlamaCpp => {
            step.action = tr!(
                "use a file of the model with fewer bits: Q8 to Q5, Q4 to Q3",
                "换用位数更低的量化文件：Q8 换成 Q5，Q4 换成 Q3"
            );
        }
        Fix::Quantize if incident.is_serving() && incident.overflows_at(1.0) => {
            step.action = tr!(
                "serve a 4-bit checkpoint of the model, such as AWQ or GPTQ; 8 bits would not fit",
                "改用该模型的 4 位量化版本（如 AWQ 或 GPTQ）；8 位仍然放不下"
            );
            step.code = None;
        }
        Fix::ReleaseReferences
            if step.code.as_deref() == Some(spelling::DROP_MODEL)
                && (incident.framework != Framework::PyTorch || incident.on_host()) =>
        {
            step.code = Some("del model; gc.collect()".to_owned())
        }
        // A trainer's own loop keeps no losses.
        Fix::ReleaseReferences
            if incident.uses(Library::Trainer)
                && step.code.as_deref() != Some(spelling::DROP_MODEL) =>
        {
            step.code = None
        }
        _ => {}
    }
    let variable = step.code.as_deref().and_then(|code| code.strip_prefix("export "));
    if let Some(assignment) =
        variable.filter(|_| incident.has(Clue::Windows) && !incident.has(Clue::Wsl))
    {
        step.code = Some(format!("set {assignment}"));
    }
}

/// State that the devices cannot take back has only the disk left.
fn offload_to_disk(step: &mut Step, incident: &Incident) {
    let need = incident.state_beyond_devices().filter(|_| incident.uses(Library::DeepSpeed));
    let Some(sum) = need.map(|need| need.text) else { return };
    step.action = tr!(
        "offload to an NVMe disk under ZeRO-3; without offloading, each device would have to hold {sum}",
        "在 ZeRO-3 下改为卸载到 NVMe 硬盘；如果不卸载，每张卡要放下 {sum}",
        sum
    );
    step.code =
        Some(r#""offload_optimizer": {"device": "nvme", "nvme_path": "/path/on/nvme"}"#.to_owned());
    step.cost = Cost::Slower;
}
