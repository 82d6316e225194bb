use super::prelude::*;

const PAGE: Page = page! {
    name: "smaller inputs", "缩小输入";
    action: "cap the input's length, resolution or frames", "限制输入的长度、分辨率或帧数";
    about: "Memory is linear in length, and quadratic where attention scores are built. Truncating or dropping the few largest samples is often enough.",
        "显存与长度成正比，计算注意力分数时与其平方成正比。截断或去掉少数最大的样本往往就够了。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults)
    .changes(&[any(Key::SeqLen), any(Key::Resolution)])
    .objection(objection)
    .adapt(adapt);

fn objection(facts: &Facts, _: &Memory, ranking: &Ranking) -> Option<Text> {
    if facts.clues.has(Clue::SaysInputIsNoHelp) {
        return Some(tr!(
            "smaller inputs were tried, and failed too",
            "已经试过更小的输入，同样失败"
        ));
    }
    if facts.size_is_from_timeout() {
        return Some(tr!(
            "no input makes a request of that size",
            "没有哪种输入会产生这么大的申请"
        ));
    }
    outside_the_pass(facts, ranking).filter(|_| facts.ledger.shape.is_empty()).or(facts
        .runs
        .has_passed_as_it_is
        .then(passed_as_it_is)
        .filter(|_| ranking.first() != Some(Cause::InputSpike)))
}

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    let Facts { job, clues, .. } = facts;
    // The setting that the log shows, or else the one that the tool has.
    let stated =
        [Key::SeqLen, Key::Resolution].into_iter().filter(|&key| job.settings.count(key).is_some());
    let shown = stated.min_by_key(|&key| facts.runs.passed_with(key).is_none());
    let key = match first_possible(REMEDY.changes, facts)[..] {
        [Set(key, _)] => shown.unwrap_or(key),
        _ => Key::SeqLen,
    };
    step.changes = vec![Set(key, Half)];
    let now = job.count(key);
    if job.lever(any(key)).is_some() {
        step.action = match key {
            Key::SeqLen => tr!("shorten sequences", "缩短序列长度"),
            _ => tr!("lower the resolution", "降低分辨率"),
        };
    }
    if let Some(now) = now.filter(|&now| key == Key::SeqLen && now > 1) {
        let (new, basis) = step.lower_to(key, now / 2, facts);
        step.action = tr!(
            "shorten sequences from {now} to {new} tokens{basis}",
            "把序列长度从 {now} 缩短到 {new}{basis}",
            basis
        );
        step.changes = vec![Change::count(Key::SeqLen, new)];
    } else if let Some(now) = now.filter(|&now| key == Key::Resolution && now > 64) {
        // About half the pixels, in the multiples of 32 that networks expect.
        let (new, basis) = step.lower_to(key, now * 7 / 10 / 32 * 32, facts);
        step.action = tr!(
            "lower the resolution from {now} to {new}{basis}",
            "把分辨率从 {now} 降到 {new}{basis}",
            basis
        );
        step.changes = vec![Change::count(Key::Resolution, new)];
    }
    // The tools' lengths are of text, and speech has none.
    if clues.has(Clue::UnderSpeech) && job.settings.typed_name(key).is_none() {
        (step.changes, step.action) = (vec![For(Fix::ReduceInput)], PAGE.action.into());
    }
}
