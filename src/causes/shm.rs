use super::prelude::*;

const PAGE: Page = page! {
    title: "/dev/shm is too small", "/dev/shm 太小";
    about: "Loader workers and NCCL pass data through shared memory. Docker gives a container 64 MiB of it unless told otherwise.",
        "数据加载 worker 和 NCCL 通过共享内存传递数据。Docker 默认只给容器 64 MiB。";
    check: "run df -h /dev/shm where the job runs", "在任务运行的环境里执行 df -h /dev/shm";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[RaiseShm, FewerWorkers]);

fn signals(Facts { failure, machine, .. }: &Facts, _: &Memory, case: &mut Case) {
    if failure.resource != Resource::Shm {
        if failure.on_device() {
            case.refute(tr!(
                "it is the device that is full, and /dev/shm is in RAM",
                "占满的是显存，而 /dev/shm 在内存里"
            ));
        }
        return;
    }
    case.support(Message, Decisive).because(tr!(
        "processes could not pass data through shared memory",
        "进程之间无法通过共享内存传递数据"
    ));
    if let Some((size, cite)) = &machine.shm {
        let size = Bytes(*size);
        case.support_at(Output, Sign, [cite])
            .because(tr!("/dev/shm holds {size}", "/dev/shm 的容量是 {size}"));
    }
}
