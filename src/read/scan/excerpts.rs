//! Keeps all of a small text. Of a large one it keeps the start, the end, the surroundings of each
//! new kind of failure, lines that state settings, and a thinning sample of the rest.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr_iter, memchr2, memrchr2};

use super::sieve::{Mark, Sieve, Triggers};
use super::tally::{Signature, Tally, signature};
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

/// Blocks kept around failures. Past this, the earliest half stays and the rest gives way.
const MAX_KEPT: usize = 64;

/// Lines of one kind that are kept before the rest is only counted. Enough for each rank of a job.
const FAILURES_OF_A_KIND: u64 = 64;
const CONTEXT_OF_A_KIND: u64 = 16;

/// After this many familiar context lines, the rest of a block is searched for failures alone.
const MAX_FAMILIAR: usize = 3;

/// Bytes of context lines, and the count and length of samples.
const MAX_CONTEXT: usize = 192 * 1024;
const MAX_SAMPLES: usize = 256;
const MAX_SAMPLE_LEN: usize = 400;

/// A part of the text.
#[derive(Clone, Default)]
struct Piece {
    offset: u64,
    /// The number of its first line.
    number: u64,
    bytes: Vec<u8>,
}

#[derive(Clone, Default)]
struct Block {
    piece: Piece,
    is_wanted: bool,
    failures: Vec<(usize, Signature)>,
    new_context: Vec<Range<usize>>,
    familiar_context: Option<Range<usize>>,
}

#[derive(Clone, Default)]
pub(super) struct Excerpts {
    triggers: Triggers,
    /// The block that is being filled.
    open: Vec<u8>,
    offset: u64,
    newlines: u64,
    /// Only a large text needs one.
    sieve: Option<Arc<Sieve>>,
    /// The latest blocks, whose fate is not decided.
    recent: VecDeque<Block>,
    blocks_to_want: usize,
    kept: Vec<Block>,
    seen: Tally,
    dropped: Tally,
    context: VecDeque<Piece>,
    context_len: usize,
    samples: Vec<Piece>,
    blocks_dropped: u64,
    /// One in 2^this of the dropped blocks is sampled.
    thinning: u32,
    gave_way: bool,
}

impl Excerpts {
    pub(super) fn new(triggers: Triggers) -> Self {
        Self { triggers, ..Self::default() }
    }

    pub(super) fn push(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let (now, later) = text.split_at(text.len().min(BLOCK + OVERLAP - self.open.len()));
            self.open.extend_from_slice(now);
            text = later;
            if self.open.len() == BLOCK + OVERLAP {
                self.close_block(
                    memrchr2(b'\n', b'\r', &self.open[..BLOCK]).map_or(BLOCK, |end| end + 1),
                );
            }
        }
    }

    fn close_block(&mut self, len: usize) {
        let piece = Piece {
            offset: self.offset,
            number: self.newlines + 1,
            bytes: std::mem::take(&mut self.open),
        };
        self.offset += len as u64;
        self.newlines += memchr_iter(b'\n', &piece.bytes[..len]).count() as u64;
        let mut block = Block { piece, ..Block::default() };
        if self.sieve.is_none() && self.offset > (WHOLE * BLOCK) as u64 {
            self.start_sifting();
        }
        if self.sieve.is_some() {
            self.sift(&mut block, len);
        }
        while self.sieve.is_some() && self.recent.len() >= TAIL {
            if let Some(oldest) = self.recent.pop_front() {
                self.open = self.settle(oldest);
            }
        }
        self.open.clear();
        self.open.extend_from_slice(&block.piece.bytes[len..]);
        block.piece.bytes.truncate(len);
        self.recent.push_back(block);
    }

    fn start_sifting(&mut self) {
        let blocks = std::mem::take(&mut self.recent);
        let sample = blocks.iter().map(|block| &block.piece.bytes[..]);
        self.sieve = Some(Arc::new(Sieve::new(self.triggers, sample)));
        self.blocks_to_want = HEAD;
        for mut block in blocks {
            let len = block.piece.bytes.len();
            self.sift(&mut block, len);
            self.recent.push_back(block);
        }
    }

    /// Finds the lines of interest among the first `len` bytes of a block.
    fn sift(&mut self, block: &mut Block, len: usize) {
        let Some(sieve) = &self.sieve else { return };
        let text = &block.piece.bytes;
        let (mut from, mut familiar, mut has_news) = (0, 0, false);
        // A line that was taken as context is searched on, for a failure alone.
        let mut context_end = 0;
        while let Some(hit) =
            sieve.find(text, from, familiar < MAX_FAMILIAR).filter(|hit| hit.start < len)
        {
            let end =
                memchr2(b'\n', b'\r', &text[hit.start..len]).map_or(len, |end| hit.start + end);
            if hit.mark == Mark::Failure {
                let signature = signature(&text[hit.start..end]);
                has_news |= self.seen.add(signature, 1) <= FAILURES_OF_A_KIND;
                block.failures.push((hit.start, signature));
                from = end;
                continue;
            }
            from = hit.start + 1;
            if hit.start < context_end {
                continue;
            }
            context_end = end;
            let line = memrchr2(b'\n', b'\r', &text[..hit.start]).map_or(0, |start| start + 1)..end;
            if self.seen.add(!signature(&text[hit.start..end]), 1) <= CONTEXT_OF_A_KIND {
                block.new_context.push(line);
            } else {
                familiar += 1;
                block.familiar_context.get_or_insert(line);
            }
        }
        if has_news {
            self.recent.iter_mut().rev().take(BEFORE).for_each(|earlier| earlier.is_wanted = true);
            self.blocks_to_want = self.blocks_to_want.max(1 + AFTER);
        }
        block.is_wanted = self.blocks_to_want > 0;
        self.blocks_to_want = self.blocks_to_want.saturating_sub(1);
    }

    /// Keeps a block or what it has to tell, and returns a buffer to use again.
    fn settle(&mut self, mut block: Block) -> Vec<u8> {
        if block.is_wanted {
            self.kept.push(block);
            if self.kept.len() <= MAX_KEPT {
                return Vec::new();
            }
            self.gave_way = true;
            block = self.kept.remove(MAX_KEPT / 2);
        }
        for run in block.failures.chunk_by(|one, next| one.1 == next.1) {
            self.dropped.add(run[0].1, run.len() as u64);
        }
        for line in block.new_context.iter().cloned() {
            self.context_len += line.len() + size_of::<Piece>();
            self.context.push_back(block.piece.part(line));
            while self.context_len > MAX_CONTEXT {
                let middle = self.context.remove(self.context.len() / 2);
                self.context_len -= middle.map_or(0, |line| line.bytes.len()) + size_of::<Piece>();
            }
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
        let first_line = || Some(0..memchr2(b'\n', b'\r', &block.piece.bytes)?);
        let line = block
            .familiar_context
            .clone()
            .or_else(first_line)
            .filter(|line| line.len() <= MAX_SAMPLE_LEN);
        self.samples.extend(line.map(|line| block.piece.part(line)));
        if self.samples.len() == MAX_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.thinning += 1;
        }
    }

    pub(super) fn into_log(mut self) -> Log {
        self.close_block(self.open.len());
        let blocks: Vec<Block> = self.kept.into_iter().chain(self.recent).collect();
        // The last kept line of each kind stands for those that were dropped.
        let mut repeats: Vec<(u64, u64)> = Vec::new();
        for block in blocks.iter().rev() {
            let counts = block
                .failures
                .iter()
                .rev()
                .map(|&(at, kind)| (block.piece.offset + at as u64, self.dropped.take(kind)));
            repeats.extend(counts.filter(|&(_, count)| count > 0));
        }
        let pieces =
            blocks.into_iter().map(|block| block.piece).chain(self.context).chain(self.samples);

        let mut log = Log::default();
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
            let end = piece.offset + piece.bytes.len() as u64;
            for &(at, count) in repeats.iter().filter(|(at, _)| (piece.offset..end).contains(at)) {
                let row = starts.partition_point(|&start| start <= at).saturating_sub(1);
                log.lines.get_mut(first + row).into_iter().for_each(|line| line.repeats += count);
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

impl Piece {
    fn part(&self, range: Range<usize>) -> Self {
        Self {
            offset: self.offset + range.start as u64,
            number: self.number + memchr_iter(b'\n', &self.bytes[..range.start]).count() as u64,
            bytes: self.bytes[range].to_vec(),
        }
    }
}

/// Puts pieces in order, and makes one of those that touch.
fn join(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.sort_by_key(|piece| piece.offset);
    pieces.dedup_by(|next, kept| {
        let end = kept.offset + kept.bytes.len() as u64;
        if next.offset == end {
            kept.bytes.append(&mut next.bytes);
        }
        next.offset <= end
    });
    pieces
}
