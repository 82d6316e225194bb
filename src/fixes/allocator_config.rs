use super::prelude::*;

const PAGE: Page = page! {
    name: "allocator options", "分配器选项";
    action: "let the allocator reuse its idle memory; set this before the job starts",
        "让分配器能利用闲置显存；需在任务启动前设置";
    about: "It wins back at most what is reserved and idle. PyTorch has expandable_segments from 2.1, except on Windows, and max_split_size_mb from 1.10.",
        "最多只能找回已预留但闲置的那部分。PyTorch 从 2.1 起支持 expandable_segments（Windows 除外），从 1.10 起支持 max_split_size_mb。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free)
    .changes(&[SEGMENTS, SPLIT_SIZE, For(Fix::AllocatorConfig)])
    .tempts(tempts)
    .objection(objection)
    .adapt(adapt);

const SEGMENTS: Change = on(Key::ExpandableSegments);
const SPLIT_SIZE: Change = Set(Key::SplitSize, Number(128.0));

fn tempts(facts: &Facts, _: &Ranking) -> bool {
    facts.job.has(Trait::SuggestsAllocatorOptions) && facts.failure.resource != Resource::Shm
}

fn objection(facts: &Facts, _: &Memory, ranking: &Ranking) -> Option<Text> {
    let Facts { failure, job, clues, .. } = facts;
    if failure.is(Kind::SegmentReserve) {
        return None;
    }
    let is_on = job.uses(Key::ExpandableSegments) || clues.has(Clue::SaysAllocatorIsNoHelp);
    let is_async = clues.has(Clue::AsyncAllocator).then(|| {
        tr!(
            "the cudaMallocAsync allocator has no such options",
            "cudaMallocAsync 分配器没有这些选项"
        )
    });
    in_use(is_on).or(off_device(facts)).or(is_async).or(ranking.refutation(Cause::Fragmentation))
}

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    step.changes = first_possible(REMEDY.changes, facts);
    if facts.failure.is(Kind::SegmentReserve) {
        step.action = tr!(
            "raise expandable_segments_reserve, or leave it out as here",
            "调大 expandable_segments_reserve，或像这样不再设置它"
        );
    } else if step.changes == [SPLIT_SIZE] {
        step.cost = Cost::Slower;
    }
}
