use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Ray, Layer::Framework, &[Python])
    .checked(&[Pip("ray", "2.61.0"), super::docker::MANUAL])
    .traits(&[CountsPhysicalMemory, NeedsAWorker])
    .options(&[
        // A task that asks for more CPUs leaves room for fewer beside it.
        code(any(Key::Workers), "@ray.remote(num_cpus=2)")
            .when(&[Not(&Shows(&["num_cpus"]))])
            .action(
                "ask for more CPUs for each task, so that fewer run at once",
                "让每个任务申请更多 CPU，从而减少同时运行的任务数",
            ),
        code(any(Key::Workers), "ray.init(num_cpus={})"),
        code(any(Key::JobMemory), "ray.init(object_store_memory={} * 2**30)")
            .when(&[Is(Kind::ObjectStore)])
            .action("give the object store more room", "增大对象存储"),
        code(For(ReleaseReferences), "done, pending = ray.wait(pending)")
            .when(&[Is(Kind::ObjectStore)])
            .action(
                "take results as they finish, and drop their references",
                "任务完成一个就处理一个，并释放其引用",
            ),
        super::docker::HOST_SHM,
    ]);
