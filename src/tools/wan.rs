//! The `generate.py` of Wan2.1 and Wan2.2. Other programs copy the package under it.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("wan", "Wan", Layer::Application, &[Flags])
    .checked(&[Git("Wan-Video/Wan2.2", "42bf4cf"), Git("Wan-Video/Wan2.1", "9737cba")])
    .paths(&[
        "generate.py|generate|wan_t2v",
        "generate.py|generate|wan_i2v",
        "generate.py|generate|wan_ti2v",
        "generate.py|generate|video = wan_",
    ])
    .prints(&["Generation job args", "offload_model is not specified"])
    .role(Role::Infers)
    .traits(&[HasCommonTitle, TurnsOffGradients, Diffuses])
    .options(&[
        // It is on unless there are several processes.
        set(For(CpuOffload), "offload_model", "true").written(ValuedFlags).when(&[Either(&[
            ManyDevices,
            Shows(&["offload_model=False", "offload_model False"]),
        ])]),
        set(For(CpuOffload), "t5_cpu", "true")
            .action("run the text encoder on the CPU", "在 CPU 上运行文本编码器"),
        set(any(Key::Dtype), "convert_model_dtype", "true")
            .when(&[Shows(&["convert_model_dtype", "Wan2.2"])]),
        set(For(ReduceInput), "size", "832*480")
            .default("1280*720")
            .action("lower the resolution", "降低分辨率")
            .when(&[Not(&Shows(&["480*832", "832*480", "ti2v-5B", "animate-14B"]))]),
        // A count of frames must be 4n+1, so it cannot be halved.
        set(For(ReduceInput), "frame_num", "41")
            .action("make fewer frames", "减少帧数")
            .when(&[Not(&IS_SHORT)]),
        set(For(ShardModel), "dit_fsdp", "true")
            .needs(&[("t5_fsdp", "true")])
            .besides("start it with torchrun", "需要用 torchrun 启动")
            .when(&[ManyDevices]),
        refuse(any(Key::Batch), "it makes one video at a time", "它每次只生成一个视频"),
    ]);

const IS_SHORT: When = Shows(&[
    "frame_num=1,",
    "frame_num=5,",
    "frame_num=9,",
    "frame_num=13,",
    "frame_num=17,",
    "frame_num=21,",
    "frame_num=25,",
    "frame_num=29,",
    "frame_num=33,",
    "frame_num=37,",
]);
