use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("stable-baselines3", "Stable-Baselines3", Layer::Library, &[Keywords])
        .checked(&[Pip("stable-baselines3", "2.9.2")])
        .package("stable-baselines3")
        .paths(&["stable_baselines3/"])
        .prints(&[
            "from stable_baselines3",
            "Wrapping the env in a DummyVecEnv",
            "enough memory to store the complete replay buffer",
        ])
        .traits(&[BuildsModels, TurnsOffGradients, KeepsNoLosses])
        .options(&[
            lower(For(StreamData), "buffer_size")
                .default("1000000")
                .when(&[OutOf(Resource::Host), Not(&ON_POLICY)])
                .action("keep fewer steps in the replay buffer", "缩小经验回放缓冲区")
                .cost(Cost::ChangesResults),
            lower(ChunkAnything, "buffer_size")
                .default("1000000")
                .when(&[OutOf(Resource::Host), Not(&ON_POLICY)])
                .action("keep fewer steps in the replay buffer", "缩小经验回放缓冲区")
                .cost(Cost::ChangesResults),
            lower(For(StreamData), "n_steps")
                .when(&[OutOf(Resource::Host), ON_POLICY])
                .action("collect fewer steps for each update", "减少每次更新前收集的步数")
                .cost(Cost::ChangesResults),
            lower(For(FewerWorkers), "n_envs")
                .written(Call("make_vec_env"))
                .action("run fewer environments at once", "减少并行的环境数")
                .cost(Cost::ChangesResults),
            lower(For(ReduceBatch), "batch_size").when(&[Not(&Under(&["/a2c/"]))]),
        ]);

const ON_POLICY: When =
    Either(&[Under(&["on_policy_algorithm.py", "/ppo/", "/a2c/"]), Shows(&["PPO(", "A2C("])]);
