//! The page of each fix.

use crate::vocab::{Cost, Fix, Phrase};

pub(crate) struct FixPage {
    /// As a noun.
    pub(crate) name: Phrase,
    /// As an instruction.
    pub(crate) action: Phrase,
    pub(super) about: Phrase,
    pub(crate) cost: Cost,
}

pub(crate) fn fix_page(fix: Fix) -> FixPage {
    match fix {
        Fix::ReduceBatch => FixPage {
            name: Phrase::new("a smaller batch", "减小 batch"),
            action: Phrase::new("use a smaller batch", "减小 batch"),
            about: Phrase::new(
                "Activations shrink in proportion. Accumulating gradients keeps the effective batch, except for batch norm and contrastive losses. It cannot help at batch size 1, or before the first batch.",
                "激活值按比例减少。梯度累积可以保持等效 batch 不变（batch norm 和对比损失除外）。batch size 已是 1 或尚未读取 batch 时无效。",
            ),
            cost: Cost::Slower,
        },
        Fix::ReduceInput => FixPage {
            name: Phrase::new("smaller inputs", "缩小输入"),
            action: Phrase::new(
                "cap the input's length, resolution or frames",
                "限制输入的长度、分辨率或帧数",
            ),
            about: Phrase::new(
                "Memory is linear in length, and quadratic where attention scores are built. Truncating or dropping the few largest samples is often enough.",
                "显存与长度成正比，计算注意力分数时与其平方成正比。截断或去掉少数最大的样本往往就够了。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::MixedPrecision => FixPage {
            name: Phrase::new("mixed precision", "混合精度"),
            action: Phrase::new(
                "compute in 16 bits, which about halves the activations",
                "用 16 位精度计算，激活值约减半",
            ),
            about: Phrase::new(
                "Weights and optimizer state stay as they are. fp16 needs loss scaling; bf16 needs an Ampere card or later, so not a V100 or T4.",
                "权重和优化器状态不变。fp16 需要 loss scaling；bf16 需要 Ampere 及更新的显卡，V100 和 T4 不支持。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::SmallerDtype => FixPage {
            name: Phrase::new("a narrower type", "更窄的数据类型"),
            action: Phrase::new(
                "load in a narrower type, which halves the size",
                "用更窄的数据类型加载，大小减半",
            ),
            about: Phrase::new(
                "Many loaders default to fp32 for weights and float64 for arrays. Convert while loading, since converting afterwards needs both copies.",
                "很多加载函数默认权重用 fp32、数组用 float64。要在加载时就指定类型，加载后再转换需要同时存两份。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::Quantize => FixPage {
            name: Phrase::new("quantization", "量化"),
            action: Phrase::new("use 8-bit or 4-bit weights", "使用 8 位或 4 位量化的权重"),
            about: Phrase::new(
                "4-bit weights take about a quarter of 16-bit ones, at some cost in accuracy, and train only through adapters. An 8-bit KV cache takes half.",
                "4 位权重约为 16 位的四分之一，精度略有损失，且只能通过 adapter 训练。8 位 KV 缓存占用减半。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::GradientCheckpointing => FixPage {
            name: Phrase::new("gradient checkpointing", "梯度检查点"),
            action: Phrase::new(
                "recompute activations in the backward pass instead of keeping them",
                "开启梯度检查点，反向传播时重算激活值",
            ),
            about: Phrase::new(
                "It costs about a third more compute. It does nothing for inference, loading, logits or optimizer state.",
                "计算量约增加三分之一。对推理、加载、logits 和优化器状态没有作用。",
            ),
            cost: Cost::Slower,
        },
        Fix::EfficientAttention => FixPage {
            name: Phrase::new("efficient attention", "高效注意力"),
            action: Phrase::new(
                "use attention that never builds the full scores",
                "改用不构建完整分数矩阵的注意力实现",
            ),
            about: Phrase::new(
                "SDPA, FlashAttention and xFormers work in tiles. FlashAttention needs 16-bit inputs and an Ampere card or later; SDPA silently falls back for inputs that its kernels refuse.",
                "SDPA、FlashAttention 和 xFormers 分块计算。FlashAttention 需要 16 位输入和 Ampere 及更新的显卡；SDPA 遇到不支持的输入会悄悄退回普通实现。",
            ),
            cost: Cost::Free,
        },
        Fix::Chunk => FixPage {
            name: Phrase::new("chunking", "分块计算"),
            action: Phrase::new(
                "compute the failing step in tiles or chunks, or keep it sparse",
                "把出错的计算分块进行，或保持稀疏",
            ),
            about: Phrase::new(
                "Decode an image in tiles, compute a loss or all-pairs scores some rows at a time, or leave a sparse matrix sparse. It helps only when the failing tensor is the large one.",
                "分块解码图像，按行分批计算 loss 或两两得分，或让稀疏矩阵保持稀疏。只有出错的张量本身很大时才有效。",
            ),
            cost: Cost::Slower,
        },
        Fix::NoGrad => FixPage {
            name: Phrase::new("no_grad", "no_grad"),
            action: Phrase::new("run inference without recording gradients", "推理时不记录梯度"),
            about: Phrase::new(
                "Wrap the whole evaluation loop. generate(), Trainer, Lightning and Diffusers pipelines do this already.",
                "把整个评估循环包起来。generate()、Trainer、Lightning 和 Diffusers 的 pipeline 已经这样做了。",
            ),
            cost: Cost::Free,
        },
        Fix::ReleaseReferences => FixPage {
            name: Phrase::new("releasing references", "释放引用"),
            action: Phrase::new(
                "keep plain numbers instead of tensors, and drop what earlier steps or models left behind",
                "只保存数值而不是张量，并释放之前的步骤或模型留下的对象",
            ),
            about: Phrase::new(
                "Look for lists, dictionaries and running totals that gain a tensor each step. empty_cache() alone frees no tensor. In a notebook, restart the kernel.",
                "检查每一步都会加入张量的列表、字典和累加变量。单独调用 empty_cache() 不会释放任何张量。在 notebook 中请重启内核。",
            ),
            cost: Cost::Free,
        },
        Fix::OffloadPredictions => FixPage {
            name: Phrase::new("smaller predictions", "精简预测结果"),
            action: Phrase::new(
                "keep only what the metric needs from each batch's logits",
                "每个 batch 的 logits 只保留指标所需的部分",
            ),
            about: Phrase::new(
                "Reduce logits to their argmax before they are gathered. eval_accumulation_steps=1 moves the pile to RAM instead, which helps a device and not a host.",
                "在汇总之前先对 logits 取 argmax。eval_accumulation_steps=1 则是把结果移到内存，只对显存不足有效。",
            ),
            cost: Cost::Free,
        },
        Fix::AllocatorConfig => FixPage {
            name: Phrase::new("allocator options", "分配器选项"),
            action: Phrase::new(
                "let the allocator reuse its idle memory; set this before the job starts",
                "让分配器能利用闲置显存；需在任务启动前设置",
            ),
            about: Phrase::new(
                "It wins back at most what is reserved and idle. PyTorch has expandable_segments from 2.1, except on Windows, and max_split_size_mb from 1.10.",
                "最多只能找回已预留但闲置的那部分。PyTorch 从 2.1 起支持 expandable_segments（Windows 除外），从 1.10 起支持 max_split_size_mb。",
            ),
            cost: Cost::Free,
        },
        Fix::FreeDevice => FixPage {
            name: Phrase::new("freeing the device", "腾出设备"),
            action: Phrase::new(
                "see what else is on the device, and stop it or pick a free one",
                "查看这张卡上还有什么，停掉它或换一张空闲的卡",
            ),
            about: Phrase::new(
                "CUDA_VISIBLE_DEVICES picks a device, which the job then calls GPU 0. Inside a container, nvidia-smi does not list processes from outside it.",
                "用 CUDA_VISIBLE_DEVICES 选卡，任务会把它称为 GPU 0。在容器里，nvidia-smi 不会列出容器外的进程。",
            ),
            cost: Cost::Free,
        },
        Fix::AssignDevices => FixPage {
            name: Phrase::new("a device for each rank", "每个 rank 各用一张卡"),
            action: Phrase::new(
                "keep each rank, and what it loads, on its own device",
                "让每个 rank 及其加载的内容都待在自己的卡上",
            ),
            about: Phrase::new(
                "Choose the device before any other CUDA call, load checkpoints to the CPU first, and prefer one process for each device to DataParallel.",
                "在任何 CUDA 调用之前选定设备，checkpoint 先加载到 CPU，并用每卡一个进程的方式代替 DataParallel。",
            ),
            cost: Cost::Free,
        },
        Fix::ShardModel => FixPage {
            name: Phrase::new("sharding", "模型分片"),
            action: Phrase::new("split the model across several devices", "把模型切分到多张卡上"),
            about: Phrase::new(
                "Data parallelism copies the model, so more devices alone save nothing. ZeRO and FSDP split weights and optimizer state, and leave activations as they are.",
                "数据并行会复制模型，所以只加卡并不省显存。ZeRO 和 FSDP 切分权重和优化器状态，激活值不变。",
            ),
            cost: Cost::Slower,
        },
        Fix::CpuOffload => FixPage {
            name: Phrase::new("offloading to RAM", "卸载到内存"),
            action: Phrase::new(
                "keep part of the model or optimizer in RAM",
                "把部分模型或优化器状态放到内存里",
            ),
            about: Phrase::new(
                "It is much slower, and needs the RAM. It makes a failure on the host worse.",
                "速度会慢很多，而且需要足够的内存。如果耗尽的本来就是内存，它只会更糟。",
            ),
            cost: Cost::Slower,
        },
        Fix::DisableOffload => FixPage {
            name: Phrase::new("no offloading", "关闭 offload"),
            action: Phrase::new(
                "stop offloading to RAM; this costs device memory instead",
                "不再卸载到内存；代价是占用更多显存",
            ),
            about: Phrase::new(
                "The state moves back to the device, 10 to 12 bytes a parameter for Adam, divided among sharded ranks. Where that does not fit, DeepSpeed can offload to NVMe.",
                "状态会回到显卡上，Adam 每个参数约 10 到 12 字节，分片时由各 rank 分担。如果放不下，DeepSpeed 可以卸载到 NVMe。",
            ),
            cost: Cost::Free,
        },
        Fix::LighterOptimizer => FixPage {
            name: Phrase::new("a lighter optimizer", "更轻的优化器"),
            action: Phrase::new(
                "use an optimizer with less state: Adafactor, 8-bit Adam or SGD",
                "换用状态更少的优化器：Adafactor、8 位 Adam 或 SGD",
            ),
            about: Phrase::new(
                "8-bit moments save 6 of Adam's 16 bytes a parameter; Adafactor and SGD save nearly 8. There is little to gain under LoRA.",
                "8 位动量可省下 Adam 每个参数 16 字节中的 6 字节；Adafactor 和 SGD 可省近 8 字节。使用 LoRA 时收益很小。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::TrainFewerParams => FixPage {
            name: Phrase::new("fewer trained parameters", "减少可训练参数"),
            action: Phrase::new("train adapters (LoRA) or freeze layers", "改用 LoRA 或冻结部分层"),
            about: Phrase::new(
                "Only trained parameters have gradients and optimizer state. The weights and most activations stay.",
                "只有可训练参数才有梯度和优化器状态。权重和大部分激活值不变。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::SmallerModel => FixPage {
            name: Phrase::new("a smaller model", "更小的模型"),
            action: Phrase::new("use a smaller model or layer", "换用更小的模型或层"),
            about: Phrase::new(
                "When one layer takes gigabytes, it is usually a dense layer on a flattened image: pool before it.",
                "如果单独一层就占几 GB，通常是全连接层直接接在展平的图像之后：请在它之前加池化。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::LowMemoryLoad => FixPage {
            name: Phrase::new("a leaner load", "低内存加载"),
            action: Phrase::new(
                "load the weights without a second copy in RAM",
                "加载权重时不在内存里多存一份",
            ),
            about: Phrase::new(
                "Memory-mapping, or building on the meta device, lowers the peak while loading and not the final size. With several ranks, load on one and share.",
                "内存映射或在 meta 设备上构建模型，可以降低加载时的峰值，但不改变最终大小。多个 rank 时，只由一个加载再分发。",
            ),
            cost: Cost::Free,
        },
        Fix::CheckConfig => FixPage {
            name: Phrase::new("checking the configuration", "检查配置"),
            action: Phrase::new(
                "check that the model's configuration is the one you meant",
                "检查模型配置是否是你想要的那个",
            ),
            about: Phrase::new(
                "Compare the hidden size, the feed-forward size and the number of layers with those of the named model.",
                "把隐藏维度、前馈维度和层数与所写模型的标准值对比。",
            ),
            cost: Cost::Free,
        },
        Fix::CheckShape => FixPage {
            name: Phrase::new("checking shapes", "检查形状"),
            action: Phrase::new(
                "check the shapes at the failing statement for a wrong size or an unintended broadcast",
                "检查出错语句的形状，看是否有错误的尺寸或意外的广播",
            ),
            about: Phrase::new(
                "Common faults are a column against a row, an index used as a size, and a negative or uninitialised dimension.",
                "常见的错误有：列向量与行向量相运算、把索引当成尺寸、维度为负或未初始化。",
            ),
            cost: Cost::Free,
        },
        Fix::ReduceContext => FixPage {
            name: Phrase::new("a shorter context", "缩短上下文"),
            action: Phrase::new("limit the context length", "限制上下文长度"),
            about: Phrase::new(
                "The KV cache shrinks in proportion, and longer requests are refused or cut.",
                "KV 缓存按比例缩小，更长的请求会被拒绝或截断。",
            ),
            cost: Cost::ChangesResults,
        },
        Fix::AdjustReservation => FixPage {
            name: Phrase::new("the memory fraction", "显存比例"),
            action: Phrase::new("change how much of the device is reserved", "调整预留显存的比例"),
            about: Phrase::new(
                "Raise it when the cache or the capped job has no room. Lower it when something outside the reservation fails. The wrong direction makes things worse.",
                "缓存或受限的任务空间不足时调高；预留范围之外的分配失败时调低。方向错了只会更糟。",
            ),
            cost: Cost::Free,
        },
        Fix::ReduceWorkspace => FixPage {
            name: Phrase::new("less workspace", "减少工作空间"),
            action: Phrase::new(
                "let the libraries take less scratch memory",
                "让底层库少用临时显存",
            ),
            about: Phrase::new(
                "Turn off CUDA graphs or the search for the fastest convolution, or cap the builder's workspace.",
                "关闭 CUDA graph 或卷积算法搜索，或限制构建器的工作空间。",
            ),
            cost: Cost::Slower,
        },
        Fix::MoreMemory => FixPage {
            name: Phrase::new("more memory", "增加内存"),
            action: Phrase::new("give the job more RAM", "给任务更多内存"),
            about: Phrase::new(
                "Raise the job's, pod's or shell's limit, or move to a larger machine. If use grows without end, this only delays the failure.",
                "提高作业、pod 或 shell 的限额，或换更大的机器。如果占用无止境地增长，这只会推迟失败。",
            ),
            cost: Cost::Free,
        },
        Fix::FewerWorkers => FixPage {
            name: Phrase::new("fewer workers", "减少 worker"),
            action: Phrase::new("run fewer worker processes", "减少 worker 进程数"),
            about: Phrase::new(
                "Each worker has its own copy of the data set's objects and its own batches in flight. The count is for each rank.",
                "每个 worker 都有自己的一份数据集对象和预取的 batch。这个数目是按每个 rank 计的。",
            ),
            cost: Cost::Slower,
        },
        Fix::StreamData => FixPage {
            name: Phrase::new("streaming", "流式读取"),
            action: Phrase::new(
                "read the data in pieces, or memory-map it",
                "分块读取数据，或使用内存映射",
            ),
            about: Phrase::new(
                "Iterate over a file, read only the columns that you need, and convert types while reading.",
                "逐块遍历文件，只读需要的列，并在读取时就转换类型。",
            ),
            cost: Cost::Slower,
        },
        Fix::RaiseShm => FixPage {
            name: Phrase::new("a larger /dev/shm", "增大 /dev/shm"),
            action: Phrase::new("give /dev/shm more room", "增大 /dev/shm"),
            about: Phrase::new(
                "What it holds counts against a container's limit on RAM. It has no bearing on device memory.",
                "它的用量会计入容器的内存限额，与显存无关。",
            ),
            cost: Cost::Free,
        },
        Fix::RaisePagefile => FixPage {
            name: Phrase::new("a larger paging file", "增大页面文件"),
            action: Phrase::new(
                "enlarge the paging file: System Properties, Advanced, Performance, Virtual memory",
                "增大页面文件：系统属性 → 高级 → 性能 → 虚拟内存",
            ),
            about: Phrase::new(
                "Let Windows manage its size, on a disk with tens of gigabytes free, and restart.",
                "选一个有几十 GB 空闲的磁盘，让系统自动管理大小，然后重启。",
            ),
            cost: Cost::Free,
        },
        Fix::SmallerTiles => FixPage {
            name: Phrase::new("smaller tiles", "更小的分块"),
            action: Phrase::new(
                "lower the kernel's block sizes or number of stages",
                "减小 kernel 的分块大小或流水级数",
            ),
            about: Phrase::new(
                "If the kernel belongs to a library, a newer release or another of its backends may have settings for your card.",
                "如果 kernel 来自某个库，它的新版本或其他后端可能已适配你的显卡。",
            ),
            cost: Cost::Slower,
        },
        Fix::FixEnvironment => FixPage {
            name: Phrase::new("fixing the environment", "修复运行环境"),
            action: Phrase::new(
                "update the driver, and use a 64-bit build of the framework that matches it",
                "更新驱动，并使用与之匹配的 64 位框架版本",
            ),
            about: Phrase::new(
                "Under WSL, update both WSL and the Windows driver. Look too for a call that sets a memory fraction.",
                "在 WSL 下，请同时更新 WSL 和 Windows 驱动。也请检查代码里是否设置了显存比例。",
            ),
            cost: Cost::Free,
        },
    }
}
