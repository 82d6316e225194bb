//! TRL's PPO trainer, which holds a policy, a reference, a reward model and a value model.

use super::prelude::*;
use super::trl::{BASE, NEW_WORDS, SYNTAXES};

pub(super) const TOOL: Tool = Tool::new("trl.PPOTrainer", "TRL", Layer::Library, SYNTAXES)
    .goes_in("PPOConfig")
    .checked(&[Pip("trl", "1.0.0"), Pip("trl", "0.24.0"), Pip("trl", "0.11.4")])
    .package("trl")
    .old_words(&[("batched_forward_pass", Version(0, 11)), ("train_minibatch", Version(0, 11))])
    .new_words(NEW_WORDS)
    .paths(&["trl/trainer/ppo", "trl/experimental/ppo/"])
    .prints(&["local_rollout_forward_batch_size", "PPOv2Trainer", "scripts/ppo/ppo"])
    .built_on(BASE)
    .role(Role::Trains)
    .traits(&[HasCommonTitle, HoldsReference])
    .options(&[
        number(Key::Batch, "mini_batch_size").when(&[Not(&Since(Version(0, 12)))]),
        lower(For(ReduceBatch), "local_rollout_forward_batch_size")
            .default("64")
            .when(&[
                Since(Version(0, 12)),
                Either(&[In(Phase::Generate), Under(&["batch_generation", "get_reward"])]),
            ])
            .action("sample and score fewer answers at once", "减少一次采样和打分的回答数"),
        lower(For(ReduceInput), "response_length")
            .default("53")
            .when(&[Since(Version(0, 12))])
            .action("sample shorter answers", "缩短采样的回答"),
        refuse(ChunkLoss, "PPO works on the whole logits", "PPO 需要完整的 logits")
            .when(&[Job(Role::Trains)]),
    ]);
