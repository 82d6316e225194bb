//! FastChat's chat and model worker. Its training scripts take the Trainer's options.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("fastchat", "FastChat", Layer::Application, &[Flags])
    .checked(&[Pip("fschat", "0.2.36")])
    .paths(&["fastchat/serve/cli.py", "fastchat/serve/model_worker.py"])
    .prints(&["fastchat.serve.cli", "fastchat.serve.model_worker"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients, ReadsText])
    .options(&[
        switch(Key::Quantized, "load-8bit").default("false"),
        raise(For(ShardModel), "num-gpus").default("1"),
        set(For(CpuOffload), "cpu-offloading", "true")
            .default("false")
            .needs(&[("load-8bit", "true")])
            .when(&[Not(&ManyDevices)])
            .note("needs Linux and bitsandbytes", "需要 Linux 和 bitsandbytes"),
        lower(For(ReduceBatch), "limit-worker-concurrency")
            .default("5")
            .when(&[Under(&["model_worker.py"])])
            .action("answer fewer requests at once", "减少同时处理的请求数"),
    ]);
