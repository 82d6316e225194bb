//! Takes a job that has not run, or a change to one that failed, to an estimate.

use super::Job;
use super::shelf::Entry;
use crate::causes::Ranking;
use crate::facts::{self, Facts};
use crate::fixes::{self, Advice, Plan};
use crate::memory::{Assumed, Card, Memory, Model, Obstacle};
use crate::parse::Detected;
use crate::read::Doc;
use crate::report::{Estimate, Incident, Private};
use crate::tools::NODES;
use crate::vocab::{Key, Options, Setting, Text, tr};

impl Job {
    /// Whether the job that its files, [`Options::command`] and [`Options::settings`] describe will
    /// fit on a card. A model's `config.json` is one of its files.
    pub fn fit(mut self, card: Card, options: &Options) -> Estimate {
        let words = options.command.iter().map(|word| fixes::quote(word));
        let line =
            format!("$ {}", words.collect::<Vec<_>>().join(" ")).replace(char::is_control, " ");
        let doc = Doc::of_lines("command", [(1, line)].into_iter());
        self.shelf.add(Entry {
            readings: Vec::new(),
            doc,
            detected: Detected::default(),
            recalled: Vec::new(),
            config: None,
            as_text: None,
        });
        let (private, sources) = (Private::of(self.shelf.docs()), self.sources());

        let facts = facts::ahead(&sources, options, card.capacity);
        let memory = Memory::on(&facts, card);
        self.into_estimate(facts, memory, private, &options.settings)
    }

    /// Whether the job that failed would fit with another `batch_size`, length or `card`.
    ///
    /// Unlike [`Job::fit`], it keeps what the failure shows of the job. `None` if that has no
    /// budget, or if a change is of any other setting.
    pub fn refit(mut self, changes: &[Setting], options: &Options) -> Option<Estimate> {
        let (private, sources) = (Private::of(self.shelf.docs()), self.sources());
        let root = |options: &Options| facts::gather(&sources, options).0.into_iter().next();
        let failed = root(options)?;
        let budget = Memory::of(&failed).budget?;
        let doubt = budget.fits_after(&[]).then(|| {
            tr!(
                "by the budget, the run that failed would have fitted too",
                "按显存预算，失败的那次运行本来也放得下"
            )
        });
        let budget = budget.varied(&failed.job, changes)?;
        let settings = [&options.settings, changes].concat();
        let facts = root(&Options { settings, ..options.clone() })?;
        let capacity = Some(budget.capacity as u64);
        let memory = Memory { budget: Some(budget), capacity, ..Memory::of(&facts) };
        let Estimate { report, missing } = self.into_estimate(facts, memory, private, changes);
        Some(Estimate { report, missing: doubt.or(missing) })
    }

    fn into_estimate(
        self,
        facts: Facts,
        memory: Memory,
        private: Private,
        supplied: &[Setting],
    ) -> Estimate {
        let mut plan = Plan::ahead(&facts, &memory);
        // Any setting but the card may make it a job that its command would not start.
        if supplied.iter().any(|setting| setting.key != Key::Card) {
            plan.iter_mut().for_each(Plan::forget_command);
        }
        let advice = Advice { plan, ..Advice::default() };
        let missing = missing(&facts, &memory);
        let job =
            Incident { facts, memory, ranking: Ranking::default(), advice, questions: Vec::new() };
        Estimate { report: self.into_report(vec![job], private), missing }
    }
}

fn missing(Facts { job, .. }: &Facts, Memory { model, budget, .. }: &Memory) -> Option<Text> {
    let Some(budget) = budget else {
        return Some(match job.settings.word(Key::Model) {
            _ if let Some(obstacle) = model.and_then(|model| Obstacle::of(job, &model)) => {
                in_the_way(obstacle)
            }
            _ if model.is_some() => tr!(
                "too much of the job is unsaid; give its command or configuration, or use --set",
                "任务的信息太少；请给出它的命令或配置文件，或使用 --set"
            ),
            Some(name) => unknown_model(name),
            None => tr!(
                "no model is named; give its config.json, or its name as in --set model=llama-3-8b",
                "没有指明模型；请给出它的 config.json，或用 --set model=llama-3-8b 的形式给出名称"
            ),
        });
    };
    let setup = budget.setup();
    let is_guessed = setup.training().is_some()
        && !setup.reads_images()
        && budget.assumed.contains(&Assumed::Length);
    Some(match budget.fixed() > budget.limit() {
        true => return None,
        false if !budget.is_whole() => tr!(
            "the weights fit, and nothing more is known of this model; a transformer's config.json would tell the rest",
            "权重放得下，但对这个模型只知道这么多；如果是 Transformer，给出 config.json 即可算出其余部分"
        ),
        false if budget.assumed.contains(&Assumed::Prompt) => tr!(
            "it turns on the length of the prompts; give it as in --set prompt_len=512",
            "这取决于提示词的长度；请用 --set prompt_len=512 的形式给出"
        ),
        false if is_guessed => tr!(
            "it turns on the length of the sequences; give it as in --set seq_len=2048",
            "这取决于序列长度；请用 --set seq_len=2048 的形式给出"
        ),
        false => return None,
    })
}

fn in_the_way(obstacle: Obstacle) -> Text {
    match obstacle {
        Obstacle::Option(name) if NODES.contains(&name) => tr!(
            "{name} is set; give the number of all devices as in --set gpus=16",
            "设置了 {name}；请用 --set gpus=16 的形式给出总卡数"
        ),
        Obstacle::Option(name) => {
            tr!("the budget does not follow what {name} does", "显存预算没有考虑 {name} 的作用")
        }
        Obstacle::Stage => tr!(
            "ZeRO's stage is not shown; give DeepSpeed's file, or as in --set zero_stage=2",
            "不知道 ZeRO 的阶段；请给出 DeepSpeed 的配置文件，或使用 --set zero_stage=2"
        ),
        Obstacle::Devices => tr!(
            "the model is split across devices; give their number as in --set gpus=8",
            "模型被切分到多张卡上；请用 --set gpus=8 的形式给出卡数"
        ),
        Obstacle::Heads(heads) => tr!(
            "the number of devices has to divide the model's {heads} heads",
            "卡数必须能整除模型的 {heads} 个注意力头"
        ),
    }
}

fn unknown_model(name: &str) -> Text {
    let nearest = Model::nearest(name).join(", ");
    let nearest = if nearest.is_empty() {
        Text::default()
    } else {
        tr!(" (the nearest are {nearest})", "（最接近的是 {nearest}）")
    };
    tr!(
        "{name} is not a known model{nearest}; give its config.json, or its size as in --set params=7b",
        "不认识模型 {name}{nearest}；请给出它的 config.json，或用 --set params=7b 的形式给出规模",
        nearest
    )
}
