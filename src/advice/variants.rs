//! The forms that a fix takes where its usual wording or spelling would mislead.

use super::{Step, spelling};
use crate::incident::Incident;
use crate::parse::Library;
use crate::vocab::{Cause, Clue, Cost, Fix, Framework, Key, Kind, tr};

pub(super) fn adapt(step: &mut Step, cause: Cause, incident: &Incident) {
    match step.fix {
        Fix::Chunk => chunk(step, cause, incident),
        Fix::Quantize => quantize(step, cause, incident),
        Fix::LighterOptimizer => lighter_optimizer(step, incident),
        Fix::ReleaseReferences => release_references(step, incident),
        Fix::DisableOffload if incident.is(Kind::Pinned) => {
            step.action = tr!("pin less host memory", "少用锁页内存");
            step.code = (incident.framework == Framework::PyTorch)
                .then(|| "DataLoader(..., pin_memory=False)".to_owned())
        }
        Fix::DisableOffload => offload_to_disk(step, incident),
        Fix::CpuOffload if incident.framework == Framework::LlamaCpp => {
            step.action = tr!(
                "put fewer layers on the device, and lower the count until it loads",
                "减少放在显卡上的层数，逐步调低直到能加载"
            );
        }
        Fix::CheckConfig => {
            let file = incident.settings.word(Key::ConfigFile);
            step.code =
                file.map(|file| format!("grep -E 'hidden_size|intermediate_size|layers' {file}"))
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
        Fix::FewerWorkers
            if cause == Cause::HostExhausted && incident.settings.get(Key::Workers).is_none() =>
        {
            step.action = tr!(
                "if the job has worker processes, run fewer",
                "如果任务使用了 worker 进程，就减少其数量"
            );
        }
        _ => {}
    }
    let is_windows = incident.has(Clue::Windows) && !incident.has(Clue::Wsl);
    let variable = step.code.as_deref().and_then(|code| code.strip_prefix("export "));
    if let Some(assignment) = variable.filter(|_| is_windows) {
        step.code = Some(format!("set {assignment}"));
    }
}

fn chunk(step: &mut Step, cause: Cause, incident: &Incident) {
    if cause == Cause::Logits {
        step.action = tr!(
            "compute the loss in chunks, without the whole logits",
            "分块计算 loss，不生成完整的 logits"
        );
    } else if incident.has(Clue::InTiles) {
        step.action =
            tr!("use smaller tiles; it is tiling already", "减小分块尺寸；当前已经在分块");
        step.code = None;
    } else if incident.has(Clue::InDensify) {
        step.action = tr!("keep the data sparse, or as indices", "让数据保持稀疏，或用索引表示");
        (step.code, step.cost) = (None, Cost::Free);
    } else if !incident.has(Clue::InTileable) && incident.framework != Framework::Jax {
        // The libraries' switches are for the loss and for images, not for any other large tensor.
        step.code = None;
    }
}

fn quantize(step: &mut Step, cause: Cause, incident: &Incident) {
    if cause == Cause::KvCache {
        step.action =
            tr!("keep the KV cache in 8 bits, which halves it", "KV 缓存改用 8 位，占用减半");
        step.code = spelling::cache_quantization(incident).map(str::to_owned);
    } else if incident.framework == Framework::LlamaCpp {
        step.action = tr!(
            "use a file of the model with fewer bits: Q8 to Q5, Q4 to Q3",
            "换用位数更低的量化文件：Q8 换成 Q5，Q4 换成 Q3"
        );
    } else if incident.is_serving() && incident.overflows_at(1.0) {
        step.action = tr!(
            "serve a 4-bit checkpoint of the model, such as AWQ or GPTQ; 8 bits would not fit",
            "改用该模型的 4 位量化版本（如 AWQ 或 GPTQ）；8 位仍然放不下"
        );
        step.code = None;
    }
}

fn lighter_optimizer(step: &mut Step, incident: &Incident) {
    let is_plain_torch = step.code.as_ref().is_some_and(|code| code.starts_with("torch.optim"));
    if incident.has(Clue::InForeach) {
        step.action = tr!(
            "update without a temporary copy of the state: the state itself fitted",
            "更新时不再生成状态的临时副本：状态本身是放得下的"
        );
        let code = match incident.uses(Library::Trainer) {
            true => "optim=\"adamw_torch_fused\"",
            false => "torch.optim.AdamW(..., foreach=False)",
        };
        (step.code, step.cost) = (Some(code.to_owned()), Cost::Slower);
    } else if is_plain_torch && incident.has(Clue::OldAllocator) {
        // PyTorch's own Adafactor is newer than this message.
        step.code = Some("bitsandbytes.optim.AdamW8bit(model.parameters())".to_owned());
    }
}

fn release_references(step: &mut Step, incident: &Incident) {
    let drops_model = step.code.as_deref() == Some(spelling::DROP_MODEL);
    if drops_model && (incident.framework != Framework::PyTorch || incident.on_host()) {
        step.code = Some("del model; gc.collect()".to_owned());
    } else if !drops_model && incident.uses(Library::Trainer) {
        // A trainer's own loop keeps no losses.
        step.code = None;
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
