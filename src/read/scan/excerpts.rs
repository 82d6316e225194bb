//! Keeps all of a small text. Of a large one it keeps the start, the end, the surroundings of each
//! new kind of failure, lines that state facts, and a thinning sample of the rest.

use std::collections::{BTreeSet, VecDeque};

use std::sync::Arc;

use memchr::{memchr_iter, memrchr2};

use super::Triggers;
use super::block::{Block, Worth};
use super::context::Context;
use super::follower::Follower;
use super::piece::{Piece, join, line_at};
use super::sieve::Sieve;
use super::spotter::Spotter;
use super::tally::{Signature, Tally, manner, signature};
use crate::read::clean::rank_of;
use crate::read::input::split_lines;
use crate::read::log::{Log, push_line};
use crate::vocab::tr;

/// Text is kept or dropped in blocks of whole lines, of at most this size.
const BLOCK: usize = 16 * 1024;

/// How far a trigger can reach into the next block, when a line is longer than a block.
const OVERLAP: usize = 128;

/// In blocks: a text that is kept whole, and what is kept at each end of a larger one.
const WHOLE: usize = 32;
const HEAD: usize = 6;
const TAIL: usize = 6;

/// Blocks kept before and after one that holds a failure.
const BEFORE: usize = 3;
const AFTER: usize = 1;

/// Blocks kept around failures. Past this, those of least worth give way, from the middle.
const MAX_KEPT: usize = 64;

/// Failures of one kind that are kept before the rest is only counted.
const FAILURES_OF_A_KIND: u64 = 64;

const MAX_SAMPLES: usize = 256;
const MAX_SAMPLE_LEN: usize = 400;
const MAX_RANKS: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct Excerpts {
    triggers: &'static Triggers,
    /// Only a large text needs them.
    finders: Option<(Arc<Sieve>, Option<Spotter>)>,
    state: State,
}

#[derive(Clone, Default)]
struct State {
    /// The block that is being filled.
    open: Vec<u8>,
    offset: u64,
    newlines: u64,
    /// The latest blocks, whose fate is not decided.
    recent: VecDeque<Block>,
    /// The least worth of the blocks to come.
    promised: VecDeque<Worth>,
    kept: Vec<Block>,
    seen: Tally,
    dropped: Tally,
    dropped_ranks: BTreeSet<(Signature, u32)>,
    context: Context,
    follower: Follower,
    samples: Vec<Piece>,
    blocks_dropped: u64,
    /// One in 2^this of the dropped blocks is sampled.
    thinning: u32,
    gave_way: bool,
}

impl Excerpts {
    pub(super) fn new(triggers: &'static Triggers) -> Self {
        Self { triggers, finders: None, state: State::default() }
    }

    pub(super) fn push(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let open = &mut self.state.open;
            let (now, later) = text.split_at(text.len().min(BLOCK + OVERLAP - open.len()));
            open.extend_from_slice(now);
            text = later;
            if open.len() == BLOCK + OVERLAP {
                let len = memrchr2(b'\n', b'\r', &open[..BLOCK]).map_or(BLOCK, |end| end + 1);
                self.close_block(len);
            }
        }
    }

    fn close_block(&mut self, len: usize) {
        let state = &mut self.state;
        let bytes = std::mem::take(&mut state.open);
        let piece = Piece { offset: state.offset, number: state.newlines + 1, bytes };
        state.offset += len as u64;
        state.newlines += memchr_iter(b'\n', &piece.bytes[..len]).count() as u64;
        if self.finders.is_none() && state.offset > (WHOLE * BLOCK) as u64 {
            self.start_sifting();
        }
        let state = &mut self.state;
        while self.finders.is_some()
            && state.recent.len() >= TAIL
            && let Some(oldest) = state.recent.pop_front()
        {
            state.open = state.settle(oldest);
        }
        state.open.clear();
        state.open.extend_from_slice(&piece.bytes[len..]);
        self.sift(piece, len);
    }

    fn start_sifting(&mut self) {
        let blocks = std::mem::take(&mut self.state.recent);
        let sieve =
            Sieve::new(&self.triggers.failures, blocks.iter().map(|block| &block.piece.bytes[..]));
        self.finders = Some((Arc::new(sieve), Spotter::new(self.triggers)));
        self.state.promised = [Worth::NewMessage; HEAD].into();
        for Block { piece, .. } in blocks {
            let len = piece.bytes.len();
            self.sift(piece, len);
        }
    }

    /// Makes a block of the first `len` bytes, with its lines of interest.
    fn sift(&mut self, piece: Piece, len: usize) {
        let (mut block, state) = (Block { piece, ..Block::default() }, &mut self.state);
        let mut news = Worth::None;
        if let Some((sieve, spotter)) = &mut self.finders {
            let text = &block.piece.bytes;
            let may_fail;
            (block.spots, may_fail) =
                spotter.as_mut().map_or((Vec::new(), true), |spotter| spotter.spot(&text[..len]));
            // A trigger can lie across the end of a block that cuts a line.
            let mut from = if may_fail { 0 } else { len.saturating_sub(OVERLAP) };
            while let Some(at) = sieve.find(text, from).filter(|&at| at < len) {
                let line = line_at(&text[..len], at);
                let message = signature(&text[at..line.end]);
                let copies = [message, manner(&text[line.clone()], at - line.start, message)]
                    .map(|kind| state.seen.add(kind, 1));
                news = news.max(match copies {
                    [1, _] => Worth::NewMessage,
                    [_, 1] => Worth::NewManner,
                    [..=FAILURES_OF_A_KIND, _] => Worth::Copy,
                    _ => Worth::None,
                });
                from = line.end;
                block.failures.push((line, message));
            }
        }
        block.piece.bytes.truncate(len);
        block.worth = state.promised.pop_front().unwrap_or_default();
        let starts_run = block.spots.iter().any(|(spot, _)| spot.is_launch);
        state.recent.push_back(block);
        if starts_run {
            let last = state.recent.iter().rev().take(2).find_map(|block| block.failures.last());
            if last.is_some_and(|(_, message)| state.seen.add(!message, 1) == 1) {
                news = news.max(Worth::NewManner);
            }
        }
        state.promised.resize(state.promised.len().max(AFTER), Worth::None);
        let around = state.recent.iter_mut().rev().take(1 + BEFORE).map(|block| &mut block.worth);
        around
            .chain(state.promised.iter_mut().take(AFTER))
            .for_each(|worth| *worth = news.max(*worth));
    }

    pub(super) fn into_log(mut self) -> Log {
        self.close_block(self.state.open.len());
        self.state.into_log()
    }
}

impl State {
    /// Keeps a block or what it has to tell, and returns a buffer to use again.
    fn settle(&mut self, mut block: Block) -> Vec<u8> {
        self.follower.read(&block.piece, |start| block.holds_failure(start));
        block.facts().for_each(|(spot, lines)| self.context.add(spot, block.piece.part(lines)));
        if block.worth > Worth::Copy && !block.failures.is_empty() {
            self.context.seal();
        }
        if block.worth > Worth::None {
            self.kept.push(block);
            let least = self
                .kept
                .iter()
                .enumerate()
                .min_by_key(|(nth, block)| (block.worth, nth.abs_diff(MAX_KEPT / 2)));
            let Some((nth, _)) = least.filter(|_| self.kept.len() > MAX_KEPT) else {
                return Vec::new();
            };
            block = self.kept.remove(nth);
            self.gave_way |= block.worth == Worth::NewMessage;
        }
        for run in block.failures.chunk_by(|one, next| one.1 == next.1) {
            self.dropped.add(run[0].1, run.len() as u64);
            let ranks = run.iter().map_while(|(line, _)| rank_of(&block.piece.bytes[line.clone()]));
            let room = MAX_RANKS.saturating_sub(self.dropped_ranks.len());
            self.dropped_ranks.extend(ranks.take(room).map(|rank| (run[0].1, rank)));
        }
        self.sample(&block);
        block.piece.bytes
    }

    /// Keeps a line of every so many blocks, so that a trend over the whole log stays visible.
    fn sample(&mut self, block: &Block) {
        self.blocks_dropped += 1;
        if self.blocks_dropped.trailing_zeros() < self.thinning || !block.failures.is_empty() {
            return;
        }
        let line =
            line_at(&block.piece.bytes, block.spots.first().map_or(0, |(_, line)| line.start));
        self.samples.extend((line.len() <= MAX_SAMPLE_LEN).then(|| block.piece.part(line)));
        if self.samples.len() == MAX_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.thinning += 1;
        }
    }

    fn into_log(mut self) -> Log {
        self.recent
            .iter()
            .for_each(|block| self.follower.read(&block.piece, |start| block.holds_failure(start)));
        let blocks: Vec<Block> = self.kept.into_iter().chain(self.recent).collect();
        // The last kept line of each kind stands for those that were dropped.
        let mut repeats: Vec<(u64, Signature, u64)> = Vec::new();
        for block in blocks.iter().rev() {
            let counts = block.failures.iter().rev().map(|(line, kind)| {
                (block.piece.offset + line.start as u64, *kind, self.dropped.take(*kind))
            });
            repeats.extend(counts.filter(|&(.., count)| count > 0));
        }
        let pieces = blocks.into_iter().map(|block| block.piece).chain(self.context.into_pieces());
        let followed = self.follower.into_pieces();
        let mut log = Log {
            unbroken_traceback: followed.first().map(|heading| heading.number),
            ..Log::default()
        };
        let pieces = pieces.chain(followed).chain(self.samples);
        for (nth, piece) in join(pieces.collect()).into_iter().enumerate() {
            let first = log.lines.len();
            let mut starts = Vec::new();
            split_lines(&piece.bytes, piece.number, |at, line| {
                push_line(&mut log.lines, line);
                starts.resize(log.lines.len() - first, piece.offset + at as u64);
            });
            if let Some(line) = log.lines.get_mut(first) {
                line.follows_gap = nth > 0;
            }
            for &(at, kind, count) in
                repeats.iter().filter(|(at, ..)| (piece.offset..piece.end()).contains(at))
            {
                let row = starts.partition_point(|&start| start <= at).saturating_sub(1);
                let Some(line) = log.lines.get_mut(first + row) else { continue };
                line.repeats += count;
                let ranks = self.dropped_ranks.range((kind, 0)..=(kind, u32::MAX));
                log.counted_ranks.extend(ranks.map(|&(_, rank)| (line.number, rank)));
            }
        }
        if self.gave_way {
            log.notes.push(tr!(
                "the log has too many different errors to keep; some from its middle were dropped",
                "日志中不同的错误太多，中间的一部分已被略去"
            ));
        }
        log
    }
}
