//! The missing facts that would change an answer most. Each is answered by a setting.

use crate::causes::Ranking;
use crate::facts::Facts;
use crate::fixes::Advice;
use crate::memory::{Assumed, Card, Memory, Model, Obstacle};
use crate::tools::{Change, Layer, TOOLS};
use crate::vocab::{
    Cause, Clue, Confidence, Fix, Key, Lang, Moment, Phase, Phrase, Role, Setting, SettingError,
    Subject,
};

const MAX_QUESTIONS: usize = 2;

/// A fact that the logs lack, and that would change the report.
#[derive(Debug)]
pub struct Question {
    key: Key,
    pub(crate) text: Phrase,
    /// An answer, to show its form.
    pub(crate) example: &'static str,
    matters: fn(&Known<'_>) -> bool,
}

struct Known<'a> {
    facts: &'a Facts,
    memory: &'a Memory,
    ranking: &'a Ranking,
    advice: &'a Advice,
}

/// Those that decide between causes first, then those that complete a budget or a fix.
const QUESTIONS: &[Question] = &[
    Question {
        key: Key::Moment,
        text: Phrase::new("When does it fail?", "它在什么时候失败？"),
        example: "first-step",
        matters: |known @ Known { facts: Facts { failure, job, clues, measured, .. }, .. }| {
            let is_told = failure.phase.is_some()
                || job.progress.is_some()
                || measured.is_some()
                || clues.has_any(&[Clue::SaysLate, Clue::SaysOnRepeat, Clue::SaysGrows]);
            known.is_doubtful() && !is_told && job.role != Role::Computes
        },
    },
    Question {
        key: Key::Task,
        text: Phrase::new("What is the job for?", "这个任务是做什么的？"),
        example: "training",
        matters: |known| known.is_about_size() && known.facts.job.role == Role::Unknown,
    },
    Question {
        key: Key::Lora,
        text: Phrase::new("Do only adapters (LoRA) train?", "是否只训练适配器（LoRA）？"),
        example: "on",
        matters: |known @ Known { facts, memory, .. }| {
            let overflows = memory
                .floor
                .training
                .zip(memory.capacity)
                .is_some_and(|(need, all)| need.bytes > all);
            known.is_about_size() && overflows && !facts.job.shows_its_options()
        },
    },
    Question {
        key: Key::Card,
        text: Phrase::new(
            "Which card is it, or how many GiB?",
            "用的是什么显卡，或者显存有多少 GiB？",
        ),
        example: "rtx4090",
        matters: |known @ Known { facts, memory, .. }| {
            let is_large = memory.model.is_some() && facts.job.subject.has_large_models();
            let has_budget =
                memory.model.is_some_and(|model| model.vocab > 0) && known.has_use_for_sizes();
            known.is_about_size()
                && memory.capacity.is_none()
                && (has_budget || is_large && known.is_doubtful())
        },
    },
    Question {
        key: Key::ZeroStage,
        text: Phrase::new("Which stage of ZeRO is it?", "用的是 ZeRO 的哪个阶段？"),
        example: "2",
        matters: |known| known.obstacle() == Some(Obstacle::Stage),
    },
    Question {
        key: Key::Devices,
        text: Phrase::new("How many devices share the job?", "任务用了几张卡？"),
        example: "8",
        matters: |known| known.obstacle() == Some(Obstacle::Devices),
    },
    Question {
        key: Key::Batch,
        text: Phrase::new(
            "What is the batch size on each device?",
            "每张卡上的 batch size 是多少？",
        ),
        example: "8",
        matters: |Known { facts: Facts { job, .. }, advice, .. }| {
            let is_advised = advice.steps.iter().any(|step| step.fix == Fix::ReduceBatch);
            // Some tools lower something else in its place, such as the beams.
            is_advised
                && job.lever(Change::For(Fix::ReduceBatch)).is_none()
                && job.batch.is_none()
                && job.batch_key == Key::Batch
                && job.role != Role::Serves
        },
    },
    Question {
        key: Key::SeqLen,
        text: Phrase::new(
            "How many tokens are in the longest sequence?",
            "最长的序列有多少个 token？",
        ),
        example: "2048",
        matters: |known @ Known { facts, memory, .. }| {
            let reads_text = memory.model.is_some_and(|model| model.vocab > 0)
                && facts.job.subject != Subject::Speech;
            let is_guessed = memory
                .budget
                .as_ref()
                .is_none_or(|budget| budget.assumed.contains(&Assumed::Length));
            known.is_about_size()
                && facts.job.role == Role::Trains
                && reads_text
                && is_guessed
                && known.obstacle().is_none()
        },
    },
    Question {
        key: Key::Model,
        text: Phrase::new("Which model is it?", "用的是什么模型？"),
        example: "llama-3-8b",
        matters: |known| {
            known.is_about_size() && known.has_use_for_sizes() && known.memory.model.is_none()
        },
    },
    Question {
        key: Key::Tool,
        text: Phrase::new("Which tool do you run?", "你运行的是什么工具？"),
        example: "llama-factory",
        matters: |known @ Known { facts: Facts { failure, job, .. }, .. }| {
            let is_bare = job.owner.as_ref().is_none_or(|(tool, _)| {
                tool.layer == Layer::Framework && tool.role == Role::Unknown
            });
            known.is_about_size()
                && is_bare
                && failure.user_frame.is_none()
                && !job.shows_its_options()
        },
    },
];

impl Known<'_> {
    fn is_doubtful(&self) -> bool {
        self.ranking.causes.first().is_none_or(|first| first.confidence == Confidence::Possible)
    }

    /// Whether the model and its input are what fills the device.
    fn is_about_size(&self) -> bool {
        use Cause::*;
        self.facts.failure.on_device()
            && self.facts.job.role != Role::Computes
            && matches!(
                self.ranking.first(),
                Some(Activations | Attention | Logits | Weights | OptimizerState)
            )
    }

    /// Whether the model's size could settle the cause, or lead to a budget.
    fn has_use_for_sizes(&self) -> bool {
        let Facts { failure, job, .. } = self.facts;
        let has_no_budget = matches!(job.subject, Subject::Diffusion | Subject::Speech)
            || failure.phase == Some(Phase::Eval);
        !has_no_budget || self.ranking.causes.iter().any(|ranked| ranked.cause == Cause::Weights)
    }

    fn obstacle(&self) -> Option<Obstacle> {
        Obstacle::of(&self.facts.job, &self.memory.model?).filter(|_| self.is_about_size())
    }
}

pub(crate) fn ask(
    facts: &Facts,
    memory: &Memory,
    ranking: &Ranking,
    advice: &Advice,
) -> Vec<&'static Question> {
    let known = Known { facts, memory, ranking, advice };
    let is_settled = advice.plan.as_ref().is_some_and(|plan| !plan.guesses_input)
        || !facts.runs.passed.is_empty();
    let is_open = |question: &&Question| {
        !is_settled && facts.job.settings.get(question.key).is_none() && (question.matters)(&known)
    };
    QUESTIONS.iter().filter(is_open).take(MAX_QUESTIONS).collect()
}

impl Question {
    /// Every question that a report can ask.
    pub fn all() -> &'static [Self] {
        QUESTIONS
    }

    /// The key of the [`Setting`] that answers it.
    pub fn key(&self) -> &'static str {
        self.key.id()
    }

    /// The question, as a sentence.
    pub fn text(&self, lang: Lang) -> &str {
        self.text.get(lang)
    }

    /// Every answer, where there are only a few. Otherwise empty.
    pub fn choices(&self) -> Vec<&'static str> {
        match self.key {
            Key::Moment => Moment::ALL.iter().map(|moment| moment.id()).collect(),
            Key::Task => Role::TASKS.map(|(name, _)| name).into(),
            Key::Lora => vec!["on", "off"],
            _ => Vec::new(),
        }
    }

    /// The cards, models or tools that are known by name. Other answers may do too.
    pub fn suggestions(&self) -> Vec<String> {
        match self.key {
            Key::Card => Card::all().map(|card| card.to_string()).collect(),
            Key::Model => Model::all().map(|model| model.name()).collect(),
            Key::Tool => TOOLS.iter().map(|tool| tool.name.to_owned()).collect(),
            _ => Vec::new(),
        }
    }

    /// The setting to add to [`Options::settings`](crate::Options::settings).
    ///
    /// # Errors
    /// What an answer has to be, if this is none.
    pub fn answer(&self, answer: &str) -> Result<Setting, SettingError> {
        format!("{}={answer}", self.key()).parse()
    }
}
