use super::prelude::*;

const PAGE: Page = page! {
    name: "a larger paging file", "增大页面文件";
    action: "enlarge the paging file: System Properties, Advanced, Performance, Virtual memory",
        "增大页面文件：系统属性 → 高级 → 性能 → 虚拟内存";
    about: "Let Windows manage its size, on a disk with tens of gigabytes free, and restart.",
        "选一个有几十 GB 空闲的磁盘，让系统自动管理大小，然后重启。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free);
