//! The words in which people describe a failure, in English and Chinese.

use crate::vocab::Clue;

/// Alternatives, parted by `|`. An English one matches any word that starts with it, unless it ends
/// in a space. `#` is any number.
pub(super) type Words = &'static str;

pub(super) const SPEAKERS: Words = "i |im |ive |my |our |我";

/// How a program addresses its user.
pub(super) const NOTICES: Words = "you |your |please |consider |deprecated|will be |will result|we recommend|warn|note that|警告|请使用|请设置|建议";

pub(super) const FUNCTION_WORDS: Words = "i |im |my |we |our |it |its |the |a |is |are |was |when |but |after |with |this |on |in |\
    at |only |even |still |every |each |and |to |of |for |while |during |no |not ";

pub(super) const NEGATIONS: Words = "no |not |never |isnt |doesnt |dont |didnt |without |nobody |nothing |没有|不会|并未|不是|并不|未见|没";

const MEMORY: Words =
    "memory|mem |vram|ram |usage|rss |footprint|allocated|gpu use|nvidia smi|显存|内存|占用";
const GROWS: Words = "grow|grew|keeps increas|keep increas|kept increas|increases|increasing|increased grad|increase grad|increase after|\
    increase with|increase over|increase every|climb|creep|rises|rising|rose |goes up|going up|went up|builds up|piles up|accumulates|\
    gradually|staircase|never goes down|never drops|持续增|不断增|一直增|逐渐|逐步|越来越|上涨|在涨|一直涨|增长|递增|上升|累积|不停";
const A_SETTING: Words = "batch size|batchsize|bs |resolution|length|image size|model size|larger|bigger|workers|分辨率|长度|batch增|调大";
const SAME_AGAIN: Words =
    "resum|still|same error|same problem|same result|also fail|fails too|还是|仍然|依然|一样";
const STEADY: Words = "stable|constant |flat |steady |stays at|stays the same|稳定|不变";
const UNIT_OF_WORK: Words = "epoch|step|iter|batches|hour|minutes|requests|rounds|turns|trials|images|frames|files|documents|samples|prompts|generations|calls|queries|videos|轮|步|小时|迭代|分钟";
const AFTER_MANY: Words = "after #|after several|after a few|after some|after many|after about|after around|after roughly|after thousands|\
    after hundreds|after a couple|after two|after three|until epoch|until step|until iter|gets through|fine for|ran for|runs for|trains for|trained for|partway|halfway|\
    几个|几轮|几十|几百|几千|一段时间|若干|跑到|训练到|跑了|训练了";
const EVALUATION: Words =
    "valid|eval|test set|testing|test time|test phase|test script|验证|评估|测试";
const CROSS_VALIDATION: Words = "cross valid|交叉验证";
const ONLY_THEN: Words = "only|during|as soon as|时|阶段|只";
pub(super) const FAILS: Words = "fail|ends in|ends with|挂|crash|die|oom|error|out of memory|happen|occur|break|broke|kill|blow|throw|stops |runs out|ran out|报错|出错|爆|溢出|失败|不足|崩";
const MODEL: Words = "model|weights|checkpoint|shard|pipeline|pretrained|模型|权重";
const SAMPLE: Words = "sample|example|input|image|photo|picture|song|wav|file|document|sequence|sentence|utterance|record|video|audio|clip|prompt|text|scene|graph|\
    样本|图|数据|文件|音频|语音|歌|视频|句|文本";
const INPUT: Words = "resolution|image|photo|picture|volume|scan|point cloud|sequence|input|context|prompt|length|video|frames|audio|document|text|tokens|分辨率|图片|图像|序列|长度|输入|文本|视频";
const LARGE: Words =
    "large|long|big|huge|high|hd |#p |# minute|more than #|over #|increas|rais|#k |#x#|大|长|高";
const BATCH: Words = "batch|bs |bs#|批";
const LARGE_BATCH: Words = "large batch|larger batch|big batch|bigger batch|大batch|大 batch";
const LOWERED: Words = "reduc|lower|also at|down to|decreas|smaller|halv|tried|chang|even |regardless|no matter|whatever|any |调小|减小|降低|降到|改小|调到|调成|改成|无论|不管|即使";
const NO_HELP: Words = "still|makes no|change nothing|changed nothing|the same|also at|also with|also fail|no difference|no effect|not help|didnt help|doesnt help|nothing|same error|no luck|no change|regardless|no matter|\
    persist|even |not work|didnt work|doesnt work|还是|仍然|依然|依旧|没用|无效|不行|也会|都会|一样";
const TRAINING: Words = "train|fine tun|finetun|sft |dpo |grpo |ppo |qlora|dreambooth|训练|微调";
/// A model that someone has trained is being used.
const TRAINED: Words =
    "trained model|trained weights|pre trained|训练好的|预训练模型|微调后|微调好";
const RESTART: Words = "restart|重启";
const DEVICE: Words = "gpu|card|device|cuda|卡|显存";

/// A sentence makes a statement when it has a word from each part. The last is the predicate.
pub(super) struct Statement {
    pub(super) parts: &'static [Words],
    /// Words that show the sentence to be about something else.
    pub(super) unless: Words,
    pub(super) clue: Clue,
    /// What the sentence says when the predicate is negated.
    pub(super) negated: Option<Clue>,
}

const fn says(clue: Clue, parts: &'static [Words]) -> Statement {
    Statement { parts, unless: "", clue, negated: None }
}

/// For predicates that are themselves negative.
const fn complains(clue: Clue, parts: &'static [Words]) -> Statement {
    Statement { negated: Some(clue), ..says(clue, parts) }
}

pub(super) const STATEMENTS: &[Statement] = &[
    // Memory that grows with a setting does not grow with time.
    Statement {
        negated: Some(Clue::SaysSteady),
        unless: A_SETTING,
        ..says(Clue::SaysGrows, &[MEMORY, GROWS])
    },
    says(
        Clue::SaysGrows,
        &[
            MEMORY,
            "epoch|each step|every step|iter|over time|keeps|gradually|轮|迭代|逐渐|一直|不断|持续",
            GROWS,
        ],
    ),
    says(Clue::SaysOnRepeat, &["the first time|第一次", "work|fine|ok |succe|runs |正常|没问题"]),
    says(
        Clue::SaysGrows,
        &[
            "each |every |per |每",
            "#m|#g|# mb|# gb|# mib|# gib",
            "adds |another #|extra |多#|增加|涨",
        ],
    ),
    says(Clue::SaysLeak, &["leak|泄漏|泄露"]),
    complains(
        Clue::SaysGrows,
        &[
            MEMORY,
            "not released|not freed|never released|never freed|isnt released|isnt freed|not being released|not being freed|不释放|没有释放|未释放",
        ],
    ),
    says(Clue::SaysSteady, &[MEMORY, STEADY]),
    says(Clue::SaysLate, &[UNIT_OF_WORK, AFTER_MANY]),
    says(
        Clue::SaysLate,
        &["several epoch|several step|several iter|several hours|多个epoch|多个step"],
    ),
    says(
        Clue::SaysLate,
        &[
            FAILS,
            "about iter|around iter|about step|around step|about epoch|around epoch|步左右|轮左右",
        ],
    ),
    says(
        Clue::SaysLate,
        &[
            "# epochs|# steps|# iterations|# batches|#个epoch|#轮|#步",
            "then |before |until |之后|以后",
        ],
    ),
    says(
        Clue::SaysLate,
        &[
            FAILS,
            "third epoch|fourth epoch|fifth epoch|later epoch|half way|halfway|midway|mid training|in the middle|中途|到一半",
        ],
    ),
    says(
        Clue::SaysLate,
        &[FAILS, "eventually|sooner or later|after a while|over time|一段时间|跑着跑着"],
    ),
    says(Clue::SaysLate, &[FAILS, "random iter|random step|at random|randomly|随机"]),
    says(
        Clue::SaysLate,
        &["the first #|the first few|前#|前几|前面", "fine|ok |work|pass|正常|没问题"],
    ),
    says(
        Clue::SaysOneInput,
        &[
            SAMPLE,
            "single|one image|one photo|one picture|one prompt|one document|one file|one video|one sample|one sentence|at a time|one by one|一张图|单张图|单条|一条|一句|一首|一段|逐张|逐条",
        ],
    ),
    Statement {
        unless: SAME_AGAIN,
        ..says(
            Clue::SaysOnRepeat,
            &[
                "second run|second time|second model|second call|second fold|third run|next fold|next model|next trial|each trial|every trial|each fold|every fold|for loop|in a loop|until i restart|switch model|switching model|rerun|re run|it again|cell again|without restarting|same session|all day|first run|first call|first generation|second generation|second image|second request|again in the same|several models|multiple models|第二次|再次运行|再运行|重复运行|多次调用|每一折|每折|切换模型|循环",
            ],
        )
    },
    // A restart shows that something was kept only if it helps.
    says(
        Clue::SaysOnRepeat,
        &[RESTART, "have to|need to|must |helps|fixes|solves|works again|才|就好|必须"],
    ),
    Statement { unless: CROSS_VALIDATION, ..says(Clue::SaysInEval, &[FAILS, EVALUATION]) },
    Statement { unless: CROSS_VALIDATION, ..says(Clue::SaysInEval, &[ONLY_THEN, EVALUATION]) },
    says(
        Clue::SaysInference,
        &[
            "inference|infer |predict|generat|demo|upscal|transcri|render|txt#img|img#img|text to |chatting|chat with|to chat|deploy|embed |synthesi|caption|\
            推理|预测|生成|部署|对话|转写|识别|合成",
        ],
    ),
    Statement { unless: TRAINED, ..says(Clue::SaysTraining, &[TRAINING]) },
    Statement {
        unless: UNIT_OF_WORK,
        ..says(
            Clue::SaysTrainingPassed,
            &[
                "is fine|was fine|went fine|works|trains fine|runs fine|trains without|finishes|finished|completes|passes|正常|没问题|训练完|训练好",
                TRAINING,
            ],
        )
    },
    says(
        Clue::SaysAtStart,
        &[
            "at start|on start|during start|as soon as i start|as soon as it start|right away|immediately|never starts|before training|first step|first iter|first batch|启动时|刚启动|一启动|一运行|一开始就|刚开始|第一步",
        ],
    ),
    says(
        Clue::SaysUnderLoad,
        &[
            "under load|under heavy|load test|stress test|concurrent request|concurrent user|high concurrency|压测|高并发|并发请求",
        ],
    ),
    says(
        Clue::SaysUnderLoad,
        &["loads|loaded|starts|启动|加载", "fine|successfully|without problem|正常|成功"],
    ),
    Statement {
        unless: "workers #|workers to #|no workers|without workers",
        ..says(Clue::SaysWorkers, &["workers|n jobs|num proc|multiprocess|多进程"])
    },
    says(Clue::SaysSaving, &["saving|保存", "state dict|checkpoint|full model|权重"]),
    says(Clue::SaysSaving, &[FAILS, "saving|save the|merging|merge the|exporting|保存|合并|导出"]),
    Statement {
        unless: "after|merged|合并后|合并完|合并之后",
        ..says(Clue::SaysSaving, &["lora|adapter|gguf", "merge |merging|export|合并|导出"])
    },
    says(Clue::SaysDecoding, &[FAILS, "vae|decod|upscal|hires|解码|放大"]),
    says(
        Clue::SaysInOptimizer,
        &[FAILS, "optimizer step|optim step|optimizer update|in the optimizer|in adam|优化器"],
    ),
    says(Clue::SaysInOptimizer, &["sgd", "works|fits|is fine|runs|能跑|可以|没问题"]),
    says(
        Clue::SaysMetrics,
        &["compute metrics|metric function|rouge|bleu|predict with generate|计算指标"],
    ),
    says(
        Clue::SaysLongContext,
        &[
            "context|conversation|chat history|ctx|new tokens|上下文|多轮|历史",
            "long|large|full|max|grow|past |raise|increas|#k|长|大|满",
        ],
    ),
    says(Clue::SaysAttention, &["attention|注意力"]),
    complains(
        Clue::SaysLoading,
        &[MODEL, "loading|load the|load a|load model|to load|i load|加载|载入"],
    ),
    says(Clue::SaysLoading, &["加载时|载入时"]),
    says(
        Clue::SaysReadingData,
        &[
            "data|images|files|csv|corpus|数据|图片|文件",
            "load|reading|preprocess|加载|读取|预处理",
        ],
    ),
    says(
        Clue::SaysSomeSamples,
        &[
            "same step|same iter|same batch every|same point|same place every|同一个step|同一步|固定的step",
        ],
    ),
    says(
        Clue::SaysSameStep,
        &[
            FAILS,
            "step #|iteration #|batch #|exactly #|#步",
            "always|exactly|every run|every time|each time|每次|总是",
        ],
    ),
    Statement {
        unless: "same error|same problem|same issue|same way|same thing|same result|same size",
        ..says(
            Clue::SaysSomeSamples,
            &[SAMPLE, FAILS, "the same|particular|specific|certain |同一|特定|某个|某些|个别"],
        )
    },
    says(
        Clue::SaysSomeSamples,
        &[
            SAMPLE,
            LARGE,
            "a few|some of|one of|some |the one that|that one|那张|那条|outlier|occasional|unusually|much longer|much larger|most |少数|少量|有些|有的|部分|几条",
        ],
    ),
    says(
        Clue::SaysSomeSamples,
        &[FAILS, "data|sample|数据|样本", "added|adding|new data|加入|新增|添加"],
    ),
    Statement { unless: LARGE_BATCH, ..says(Clue::SaysLargeInput, &[INPUT, LARGE]) },
    says(Clue::SaysLargeBatch, &[BATCH, "increas|rais|larger|bigger|doubl|调大|增大|加大"]),
    says(Clue::SaysLargeBatch, &[LARGE_BATCH]),
    says(Clue::SaysBatch, &["batch|批"]),
    says(Clue::SaysBatchIsNoHelp, &[BATCH, "already|已经", "minimum|smallest|lowest|最小|最低"]),
    says(Clue::SaysOneInput, &["full batch|whole graph|entire graph"]),
    complains(Clue::SaysBatchIsNoHelp, &[BATCH, LOWERED, NO_HELP]),
    complains(
        Clue::SaysInputIsNoHelp,
        &["resolution|image size|input size|inputs|length|分辨率|长度", LOWERED, NO_HELP],
    ),
    complains(
        Clue::SaysAllocatorIsNoHelp,
        &["max split size|expandable segments|alloc conf", NO_HELP],
    ),
    complains(
        Clue::SaysModelIsNoHelp,
        &[
            "model size|size of the model|tiny model|small model|smaller model|any model|模型大小|小模型",
            NO_HELP,
        ],
    ),
    says(
        Clue::SaysSharedDevice,
        &[
            "another process|other process|another job|other notebook|another notebook|another program|other program|other job|another user|other user|someone else|colleague|shared gpu|shared server|zombie|僵尸|其他进程|别的进程|其他人|别人|其他程序|被占用",
        ],
    ),
    says(
        Clue::SaysSharedDevice,
        &[
            "two |both |multiple |several |second |两个|多个",
            "notebook|kernels|processes|scripts|jobs|containers|instance|server|进程|程序|任务",
            "same time|same gpu|same card|at once|both use|concurrent|in parallel|同时|同一张",
        ],
    ),
    says(
        Clue::SaysDeviceWasFree,
        &[
            DEVICE,
            "is empty|was empty|is free|was free|is idle|was idle|nothing else|是空的|空闲|运行前|启动前",
        ],
    ),
    says(
        Clue::SaysOneDeviceFull,
        &[
            DEVICE,
            "others are idle|others are empty|other gpus are|other cards are|only one gpu is|only one card is|only the first|only gpu|only uses|only using|default gpu|default card|unbalanc|imbalanc|uneven|只用|默认卡|不均|其他卡|其余",
        ],
    ),
    says(
        Clue::SaysOneDeviceFull,
        &[
            "gpu # |gpu# |cuda # |first gpu|first card|one gpu|one card|第一张|#号卡|主卡",
            "the others|the other |the rest|其他|其它|剩下|另外",
        ],
    ),
    says(Clue::SaysOneDeviceFull, &["dataparallel", "gpu #|gpu#|first|uneven|第一|主卡|#号"]),
    says(Clue::BesidePool, &["torch", "jax |tensorflow|keras|tf "]),
    says(
        Clue::SaysLargeDataSet,
        &[
            "dataset|data set|csv|corpus|dataframe|parquet|rows|数据集|语料",
            "whole|entire|large|huge|million|# gb|#gb|into memory|into ram|全部|整个|很大|万",
        ],
    ),
];
