//! The page of each cause.

use crate::vocab::Fix::{self, *};
use crate::vocab::{Cause, Phrase};

pub(crate) struct CausePage {
    pub(crate) title: Phrase,
    pub(super) about: Phrase,
    /// The one command or experiment that confirms it.
    pub(crate) check: Phrase,
    /// In the usual order.
    pub(crate) fixes: &'static [Fix],
}

pub(crate) fn cause_page(cause: Cause) -> CausePage {
    match cause {
        Cause::Activations => CausePage {
            title: Phrase::new(
                "the batch or input is too large for the memory",
                "batch 或输入太大，放不下",
            ),
            about: Phrase::new(
                "A pass keeps the output of every layer, and training keeps it until the backward pass. That memory grows with the batch, the sequence length and the number of pixels.",
                "一次计算要保存每一层的输出，训练时还要一直保留到反向传播。这部分显存随 batch、序列长度和像素数增长。",
            ),
            check: Phrase::new(
                "run one step at batch size 1: if that fits, this is the cause",
                "用 batch size 1 跑一步：如果能跑通，就是这个原因",
            ),
            fixes: &[ReduceBatch, ReduceInput, MixedPrecision, GradientCheckpointing, Chunk],
        },
        Cause::Attention => CausePage {
            title: Phrase::new("the attention scores do not fit", "注意力分数矩阵放不下"),
            about: Phrase::new(
                "Plain attention builds a score for every pair of positions: batch × heads × length² elements. Twice the length, or twice an image's area, takes four times the memory.",
                "普通的注意力为每一对位置计算一个分数，共 batch × 头数 × 长度² 个元素。长度（或图像面积）翻倍，显存变为四倍。",
            ),
            check: Phrase::new(
                "halve the input's length: the request should fall to a quarter",
                "把输入长度减半：申请量应降到四分之一",
            ),
            fixes: &[EfficientAttention, ReduceInput, ReduceBatch, Chunk],
        },
        Cause::Logits => CausePage {
            title: Phrase::new("the logits do not fit", "logits 放不下"),
            about: Phrase::new(
                "A language model ends in a tensor of batch × length × vocabulary, which the loss copies in fp32. With a vocabulary of 150,000 it is often the largest tensor of the step.",
                "语言模型最后会产生 batch × 长度 × 词表大小的张量，计算 loss 时还会以 fp32 复制一份。词表达到 15 万时，它常常是整步中最大的张量。",
            ),
            check: Phrase::new(
                "halve the batch or the length: the request should halve too",
                "把 batch 或长度减半：申请量也应随之减半",
            ),
            fixes: &[ReduceBatch, Chunk, ReduceInput],
        },
        Cause::Weights => CausePage {
            title: Phrase::new("the model's weights do not fit", "模型权重放不下"),
            about: Phrase::new(
                "Weights take 4 bytes a parameter in fp32, 2 in fp16 or bf16, and a little over half a byte in 4 bits. No batch size changes that.",
                "每个参数在 fp32 下占 4 字节，fp16 或 bf16 下占 2 字节，4 位量化下略多于半字节。这与 batch size 无关。",
            ),
            check: Phrase::new(
                "load the model and run nothing: see how much memory that alone takes",
                "只加载模型、不做计算，看看占用多少",
            ),
            fixes: &[SmallerDtype, Quantize, CpuOffload, SmallerModel, ShardModel],
        },
        Cause::OptimizerState => CausePage {
            title: Phrase::new(
                "gradients and optimizer state do not fit",
                "梯度和优化器状态放不下",
            ),
            about: Phrase::new(
                "Training with Adam takes about 16 bytes a parameter: the weight, its gradient and two moments. The moments appear at the first step, so the job fails there or in the pass after it.",
                "用 Adam 训练时每个参数约占 16 字节：权重、梯度和两个动量。动量在第一次更新时才分配，所以任务会在那时或紧接着的一步失败。",
            ),
            check: Phrase::new(
                "run one step with plain SGD: if that fits, this is the cause",
                "改用普通 SGD 跑一步：如果能跑通，就是这个原因",
            ),
            fixes: &[LighterOptimizer, TrainFewerParams, CpuOffload, ShardModel],
        },
        Cause::HostOffload => CausePage {
            title: Phrase::new(
                "state offloaded from the device fills RAM",
                "卸载到主机的状态占满了内存",
            ),
            about: Phrase::new(
                "Offloading saves device memory by spending RAM: about 16 bytes for each trained parameter, on each node however many devices it has.",
                "offload 是用内存换显存：每个可训练参数约占 16 字节内存，与节点上有几张卡无关。",
            ),
            check: Phrase::new(
                "watch free -g through the first optimizer step",
                "在第一次优化器更新期间观察 free -g",
            ),
            fixes: &[DisableOffload, MoreMemory, TrainFewerParams],
        },
        Cause::Retention => CausePage {
            title: Phrase::new("memory is kept from step to step", "占用逐步累积，没有释放"),
            about: Phrase::new(
                "Something holds on to tensors: a list of losses with their graphs, cached outputs, or an earlier model that a variable or a notebook still refers to. A smaller batch only delays the failure.",
                "有东西一直引用着张量：带计算图的 loss 列表、缓存的输出，或仍被变量或 notebook 引用的旧模型。减小 batch 只会推迟失败。",
            ),
            check: Phrase::new(
                "log the memory in use every few steps: after the second it should stay flat to the end",
                "每隔几步记录一次占用：第二步之后应一直保持平稳",
            ),
            fixes: &[ReleaseReferences],
        },
        Cause::InputSpike => CausePage {
            title: Phrase::new(
                "one input is much larger than the others",
                "某个输入比其他的大得多",
            ),
            about: Phrase::new(
                "Memory follows the largest input of a batch. A job that has run for many steps fails when an unusually long or large one comes up.",
                "显存占用取决于一个 batch 中最大的输入。已经跑了很多步的任务，遇到特别长或特别大的输入时就会失败。",
            ),
            check: Phrase::new(
                "print each batch's shape before the pass, and compare the last with the rest",
                "每步计算前打印 batch 的形状，把最后一个与之前的对比",
            ),
            fixes: &[ReduceInput, Chunk, ReduceBatch],
        },
        Cause::EvalGrad => CausePage {
            title: Phrase::new("inference is recording gradients", "推理时在记录梯度"),
            about: Phrase::new(
                "model.eval() changes dropout and normalisation, and still records the graph for a backward pass. Inference then takes as much memory as training, and more if its outputs are kept.",
                "model.eval() 只改变 dropout 和归一化层，仍会记录计算图。这样推理与训练一样占显存，若再保留输出则更多。",
            ),
            check: Phrase::new(
                "print torch.is_grad_enabled() just before the failing call",
                "在失败的调用之前打印 torch.is_grad_enabled()",
            ),
            fixes: &[NoGrad],
        },
        Cause::EvalAccumulation => CausePage {
            title: Phrase::new(
                "evaluation gathers all its predictions",
                "评估时累积了所有预测结果",
            ),
            about: Phrase::new(
                "To compute metrics, an evaluation loop joins the logits of every batch. For a language model that is samples × length × vocabulary.",
                "为了计算指标，评估循环会把每个 batch 的 logits 拼接起来。对语言模型来说就是样本数 × 长度 × 词表大小。",
            ),
            check: Phrase::new(
                "evaluate on a tenth of the samples: if that fits, this is the cause",
                "只用十分之一的样本评估：如果能跑通，就是这个原因",
            ),
            fixes: &[OffloadPredictions],
        },
        Cause::Fragmentation => CausePage {
            title: Phrase::new(
                "idle memory is split into pieces too small to use",
                "闲置显存过于零碎，无法利用",
            ),
            about: Phrase::new(
                "The allocator keeps freed memory in segments, and cannot give back one that is partly in use. With shapes that vary, much can be idle and no piece large enough. PyTorch's message suggests this every time, and it is seldom true.",
                "分配器按段缓存已释放的显存，部分被占用的段无法归还。输入形状多变时，可能闲置很多却没有一块足够大。PyTorch 的报错每次都会提到碎片，但多数时候并非如此。",
            ),
            check: Phrase::new(
                "rerun with the allocator option: if it fails again with little idle, the memory is really full",
                "加上分配器选项重跑：如果再次失败且闲置很少，说明显存确实不够",
            ),
            fixes: &[AllocatorConfig],
        },
        Cause::OtherProcess => CausePage {
            title: Phrase::new("another process holds the memory", "被其他进程占用"),
            about: Phrase::new(
                "Part of the device belongs to something else: another user's job, an earlier run that never exited, a notebook or a desktop.",
                "设备的一部分被别的东西占着：别人的任务、没退出的上一次运行、notebook 或桌面环境。",
            ),
            check: Phrase::new(
                "run nvidia-smi while the job is not running",
                "在任务没有运行时执行 nvidia-smi",
            ),
            fixes: &[FreeDevice],
        },
        Cause::DeviceImbalance => CausePage {
            title: Phrase::new("the load piles onto one device", "负载集中在一张卡上"),
            about: Phrase::new(
                "Ranks that touch CUDA before choosing their device, checkpoints that load where they were saved, and DataParallel all fill device 0 while the others have room.",
                "rank 在选定设备之前就调用了 CUDA、checkpoint 被加载回保存时的卡、或使用 DataParallel，都会让 0 号卡占满而其他卡还有空间。",
            ),
            check: Phrase::new(
                "run nvidia-smi as the job starts: each process should be on one device only",
                "任务启动时执行 nvidia-smi：每个进程应只出现在一张卡上",
            ),
            fixes: &[AssignDevices],
        },
        Cause::OversizedTensor => CausePage {
            title: Phrase::new(
                "one request is too large for any tuning to save",
                "单次申请过大，调参无济于事",
            ),
            about: Phrase::new(
                "A single tensor is about the size of the whole memory, or far beyond it. Either a shape is wrong, as when (n,) broadcasts against (n, 1), or the algorithm needs all pairs at once.",
                "单个张量就接近甚至远超全部内存。要么形状有误（例如 (n,) 与 (n, 1) 发生广播），要么算法一次性计算了所有配对。",
            ),
            check: Phrase::new(
                "print the shapes of the failing statement's operands",
                "打印出错语句中各操作数的形状",
            ),
            fixes: &[CheckShape, Chunk, ReduceInput],
        },
        Cause::ConfigMismatch => CausePage {
            title: Phrase::new(
                "the model is larger than its name says",
                "实际构建的模型比名字所指的大",
            ),
            about: Phrase::new(
                "The run is named for one model, and a configuration file builds a larger one. Batch sizes that are right for the named model then fail.",
                "运行参数写的是一个模型，配置文件构建的却是更大的模型。于是适合前者的 batch size 就会失败。",
            ),
            check: Phrase::new(
                "print sum(p.numel() for p in model.parameters())",
                "打印 sum(p.numel() for p in model.parameters())",
            ),
            fixes: &[CheckConfig, ReduceBatch, MixedPrecision],
        },
        Cause::KvCache => CausePage {
            title: Phrase::new("the KV cache does not fit", "KV 缓存放不下"),
            about: Phrase::new(
                "Generation keeps keys and values for every token of every running request. Engines size the cache for the model's full context unless told otherwise.",
                "生成时要为每个请求的每个 token 保存 key 和 value。若不另行指定，引擎会按模型的完整上下文长度来准备缓存。",
            ),
            check: Phrase::new(
                "start with a context of 2048 tokens: if that works, this is the cause",
                "把上下文长度设为 2048 再启动：如果成功，就是这个原因",
            ),
            fixes: &[ReduceContext, AdjustReservation, Quantize, ShardModel],
        },
        Cause::Preallocation => CausePage {
            title: Phrase::new(
                "a reservation made up front leaves too little",
                "预先占用的显存太多，剩下的不够用",
            ),
            about: Phrase::new(
                "TensorFlow, JAX, old Paddle and inference engines take most of the device when they start. Whatever must live outside that pool then fails, however small.",
                "TensorFlow、JAX、旧版 Paddle 和推理引擎启动时就占用大部分显存。必须放在这个池之外的东西，再小也会分配失败。",
            ),
            check: Phrase::new(
                "run nvidia-smi right after start-up, before any work",
                "启动后、开始计算前执行 nvidia-smi",
            ),
            fixes: &[AdjustReservation],
        },
        Cause::Workspace => CausePage {
            title: Phrase::new(
                "a library found no room for its own buffers",
                "底层库没有空间放自己的缓冲区",
            ),
            about: Phrase::new(
                "cuBLAS, cuDNN, NCCL, CUDA graphs and engine builders allocate outside the framework's allocator. They often fail only because tensors or another process filled the device first.",
                "cuBLAS、cuDNN、NCCL、CUDA graph 和引擎构建器在框架的分配器之外申请显存。它们失败往往只是因为张量或其他进程先占满了显存。",
            ),
            check: Phrase::new(
                "watch nvidia-smi as it fails: if the device is not full, memory is not the cause",
                "失败时观察 nvidia-smi：如果显存没满，原因就不是显存",
            ),
            fixes: &[ReduceWorkspace, ReduceBatch, FreeDevice],
        },
        Cause::MemoryCap => CausePage {
            title: Phrase::new(
                "the job met a limit that was set for it",
                "任务触及了为它设置的上限",
            ),
            about: Phrase::new(
                "A fraction, a ulimit, a cgroup, or a job's or pod's request stopped the job before the hardware was full. A scheduler's limit is on RAM, and no GPU setting changes it.",
                "显存比例、ulimit、cgroup、作业或 pod 的限额在硬件用满之前就拦住了任务。调度器限制的是内存，任何 GPU 设置都改变不了它。",
            ),
            check: Phrase::new(
                "rerun with a higher limit under whyoom run, which shows whether use levels off",
                "提高上限后用 whyoom run 重跑，看占用是否会趋于平稳",
            ),
            fixes: &[MoreMemory],
        },
        Cause::HostWorkers => CausePage {
            title: Phrase::new(
                "many processes each hold their own copy",
                "多个进程各自持有一份副本",
            ),
            about: Phrase::new(
                "Loader workers, ranks, pool workers and compilers each take RAM of their own. Forked Python workers end up copying the objects that they only read.",
                "数据加载 worker、各个 rank、进程池和编译器都各自占用内存。fork 出来的 Python worker 即使只读对象，最终也会复制它们。",
            ),
            check: Phrase::new(
                "rerun with no workers, or one job at a time: if that fits, this is the cause",
                "不用 worker，或一次只跑一个任务，再试一次：如果能跑通，就是这个原因",
            ),
            fixes: &[FewerWorkers, MoreMemory],
        },
        Cause::HostData => CausePage {
            title: Phrase::new("the data is held whole in RAM", "数据被整个放进了内存"),
            about: Phrase::new(
                "Reading, stacking or converting a data set needs all of it in RAM, and usually two copies for a moment.",
                "读取、拼接或转换数据集时，它要完整地放在内存里，而且通常会短暂地存在两份。",
            ),
            check: Phrase::new(
                "run on a tenth of the data, and multiply its peak memory by ten",
                "用十分之一的数据运行，把峰值内存乘以十",
            ),
            fixes: &[StreamData, SmallerDtype, MoreMemory],
        },
        Cause::HostExhausted => CausePage {
            title: Phrase::new(
                "RAM ran out, and the log does not say on what",
                "内存耗尽，日志看不出被什么占用",
            ),
            about: Phrase::new(
                "The host's memory, not the device's, was used up. A kill leaves no traceback, so the log cannot show whether use had been growing or who held it.",
                "耗尽的是主机内存，不是显存。进程被杀死时不会留下调用栈，所以日志看不出内存是否一直在涨、被谁占用。",
            ),
            check: Phrase::new(
                "rerun under: whyoom run -- COMMAND",
                "这样重跑：whyoom run -- 命令",
            ),
            fixes: &[MoreMemory, FewerWorkers, StreamData],
        },
        Cause::Shm => CausePage {
            title: Phrase::new("/dev/shm is too small", "/dev/shm 太小"),
            about: Phrase::new(
                "Loader workers and NCCL pass data through shared memory. Docker gives a container 64 MiB of it unless told otherwise.",
                "数据加载 worker 和 NCCL 通过共享内存传递数据。Docker 默认只给容器 64 MiB。",
            ),
            check: Phrase::new(
                "run df -h /dev/shm where the job runs",
                "在任务运行的环境里执行 df -h /dev/shm",
            ),
            fixes: &[RaiseShm, FewerWorkers],
        },
        Cause::Pagefile => CausePage {
            title: Phrase::new("Windows reached its commit limit", "Windows 达到了内存提交上限"),
            about: Phrase::new(
                "Windows promises no more memory than RAM and the paging file together. Each worker commits gigabytes just by loading the CUDA libraries, so this happens with RAM to spare.",
                "Windows 承诺的内存不会超过物理内存与页面文件之和。每个 worker 光加载 CUDA 库就要提交好几 GB，所以内存还有富余时也会发生。",
            ),
            check: Phrase::new(
                "watch Committed under Memory in Task Manager as the job starts",
                "任务启动时，在任务管理器的“内存”页观察“已提交”",
            ),
            fixes: &[RaisePagefile, FewerWorkers],
        },
        Cause::KernelResources => CausePage {
            title: Phrase::new(
                "a kernel needs more on-chip memory than the device has",
                "kernel 需要的片上内存超过了硬件上限",
            ),
            about: Phrase::new(
                "A kernel's tiles live in the chip's shared memory, about 64 to 230 KiB. Sizes tuned for one generation of card can be too large for another. Free device memory plays no part.",
                "kernel 的分块放在片上共享内存里，约 64 到 230 KiB。为某一代显卡调好的大小在另一代上可能过大。这与空闲显存无关。",
            ),
            check: Phrase::new(
                "compare the required figure with the hardware limit in the message",
                "对比报错中的所需值与硬件上限",
            ),
            fixes: &[SmallerTiles],
        },
        Cause::Environment => CausePage {
            title: Phrase::new(
                "memory was available, and the platform refused it",
                "内存够用，是运行环境拒绝了申请",
            ),
            about: Phrase::new(
                "A driver, WSL, a 32-bit build or mismatched libraries can report out of memory while there is plenty. So can a memory fraction that the message does not print.",
                "驱动、WSL、32 位程序或版本不匹配的库，都可能在内存充足时报告内存不足。报错中没有打印的显存比例限制也会如此。",
            ),
            check: Phrase::new(
                "allocate a tensor of the same size in a fresh process that does nothing else",
                "新开一个进程，什么都不做，只分配同样大小的张量",
            ),
            fixes: &[FixEnvironment],
        },
    }
}
