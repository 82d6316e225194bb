//! Finds the least harmful moves with which a job fits.

use super::setup::{Engine, Running, Setup, Sharding, Work};
use super::{Budget, Move};

/// The shortest that sequences, contexts and the sides of images are made.
const SHORTEST: [u64; 3] = [256, 1024, 128];
/// Contexts, and the sides of images, are multiples of these.
const STEPS: [u64; 2] = [256, 32];

const MAX_BATCH: u64 = 1 << 16;
const DEVICE_COUNTS: [u64; 6] = [2, 4, 8, 16, 32, 64];

/// The moves that a user can make together.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Means {
    switches: Vec<Move>,
    sets_batch: bool,
    sets_length: bool,
    sets_layers: bool,
}

/// A move with a number stands for that move with any.
impl FromIterator<Move> for Means {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let mut means = Self::default();
        for one in moves {
            match one {
                Move::Batch { .. } => means.sets_batch = true,
                Move::Length(_) => means.sets_length = true,
                Move::Layers(_) => means.sets_layers = true,
                _ => means.switches.push(one),
            }
        }
        means
    }
}

impl Budget {
    /// What the likeliest setup needs after some moves.
    pub(crate) fn needed_after(&self, moves: &[Move]) -> f64 {
        self.setup().after(moves).needed() + self.unexplained
    }

    pub(crate) fn fits_after(&self, moves: &[Move]) -> bool {
        let at_longest = |setup: &Setup| Setup { length: setup.length.max(self.longest), ..*setup };
        self.setups.iter().all(|setup| {
            at_longest(setup).after(moves).fits(self.room - self.unexplained, self.capacity)
        })
    }

    /// Whether it would fit as it is, if the allocator left no gaps.
    pub(crate) fn fits_packed(&self) -> bool {
        self.setups.iter().all(|setup| setup.needed() + self.unexplained <= self.room)
    }

    /// Whether the job would fit as it is on a device of another size.
    pub(crate) fn fits_on(&self, capacity: f64) -> bool {
        self.on(capacity).fits_after(&[])
    }

    pub(crate) fn harm(&self, moves: &[Move]) -> f64 {
        moves.iter().map(|one| one.harm(self.setup())).sum()
    }

    pub(crate) fn gentlest(&self, means: &Means) -> Option<Vec<Move>> {
        let mut best: Option<(f64, Vec<Move>)> = None;
        for switches in self.subsets(means) {
            for length in self.lengths(means) {
                let mut moves: Vec<Move> = switches.iter().copied().chain(length).collect();
                let is_better =
                    |moves: &[Move]| best.as_ref().is_none_or(|(harm, _)| self.harm(moves) < *harm);
                if !is_better(&moves) {
                    break;
                }
                if self.fits_after(&moves)
                    || self.dial(&moves, means).map(|dial| moves.push(dial)).is_some()
                {
                    self.lengthen(&mut moves);
                    best = is_better(&moves).then(|| (self.harm(&moves), moves)).or(best);
                }
            }
        }
        best.map(|(_, moves)| moves)
    }

    /// The moves that leave the least, whether or not that fits.
    pub(crate) fn leanest(&self, means: &Means) -> Vec<Move> {
        let batch = (means.sets_batch && self.setup().batch > 1).then(|| self.batch(1, 1));
        let rest: Vec<Move> =
            self.lengths(means).last().flatten().into_iter().chain(batch).collect();
        let all = self.subsets(means).into_iter().map(|switches| [switches, rest.clone()].concat());
        // Of equals the first is the least harmful.
        all.min_by_key(|moves| self.needed_after(moves) as u64).unwrap_or(rest)
    }

    /// The largest batch that fits, with all else as it is.
    pub(crate) fn largest_batch(&self) -> Option<u64> {
        let steps = self.setup().training().map_or(1, |training| training.accumulation);
        largest(MAX_BATCH, |batch| {
            self.fits_after(&[Move::Batch { new: batch, steps, most: batch }])
        })
    }

    /// How many devices like this one would hold the job as it is, if it were split across them.
    pub(crate) fn devices_for(&self) -> Option<u64> {
        let fits = |devices| {
            self.setups.iter().all(|setup| {
                let mut split = Setup { devices, ..*setup };
                if let Work::Trains(training) = &mut split.work {
                    training.sharding = Sharding::Zero(3);
                }
                split.fits(self.room, self.capacity)
            })
        };
        // An engine gives each device whole heads.
        let divides = |devices| {
            self.setup().training().is_some() || self.setup().model.heads.is_multiple_of(devices)
        };
        DEVICE_COUNTS
            .into_iter()
            .find(|&devices| devices > self.setup().devices && divides(devices) && fits(devices))
    }

    /// The move to a batch, with the accumulation that keeps the effective one.
    pub(super) fn batch(&self, new: u64, most: u64) -> Move {
        Move::Batch {
            new,
            steps: self.setup().training().map_or(1, |_| self.effective_batch().div_ceil(new)),
            most,
        }
    }

    fn effective_batch(&self) -> u64 {
        self.setup().batch * self.setup().training().map_or(1, |training| training.accumulation)
    }

    /// Least harmful first.
    fn subsets(&self, means: &Means) -> Vec<Vec<Move>> {
        let picked = |mask: usize| {
            means
                .switches
                .iter()
                .enumerate()
                .filter(|(nth, _)| mask >> nth & 1 == 1)
                .map(|(_, &one)| one)
                .collect::<Vec<_>>()
        };
        let mut subsets: Vec<_> = (0..1 << means.switches.len())
            .map(picked)
            .filter(|moves| Move::agree(moves, self.setup()))
            .collect();
        subsets.sort_by_cached_key(|moves| (self.harm(moves) * 100.0) as u64);
        subsets
    }

    /// The length as it is, and then ever shorter.
    fn lengths(&self, means: &Means) -> impl Iterator<Item = Option<Move>> {
        let setup = Setup { length: self.setup().length.max(self.longest), ..*self.setup() };
        let [sequence, context, side] = SHORTEST;
        let shorter = move |&now: &u64| match setup.reads_images() {
            true => Some(now * 3 / 4 / STEPS[1] * STEPS[1]).filter(|&new| new >= side),
            false => Some(now / 2)
                .filter(|&new| new >= if setup.training().is_some() { sequence } else { context }),
        };
        let all =
            std::iter::successors(shorter(&setup.length).filter(|_| means.sets_length), shorter);
        [None].into_iter().chain(all.map(|new| Some(Move::Length(new))))
    }

    /// The largest batch, or count of layers, that fits after other moves.
    fn dial(&self, moves: &[Move], means: &Means) -> Option<Move> {
        let fits = |last: Move| self.fits_after(&[moves, &[last]].concat());
        match self.setup().work {
            Work::Runs(Running { engine: Engine::Layered(now), .. }) if means.sets_layers => {
                largest(now, |kept| fits(Move::Layers(kept))).map(Move::Layers)
            }
            work if means.sets_batch => {
                let most = largest((self.setup().batch - 1).min(MAX_BATCH), |batch| {
                    fits(self.batch(batch, batch))
                })?;
                let keeps = |batch: &u64| {
                    matches!(work, Work::Runs(_)) || self.effective_batch().is_multiple_of(*batch)
                };
                (1..=most).rev().find(keeps).map(|batch| self.batch(batch, most))
            }
            _ => None,
        }
    }

    /// A context can have any length, so one that is cut is cut no further than it must be.
    fn lengthen(&self, moves: &mut [Move]) {
        let is_context = self.setup().training().is_none() && !self.setup().reads_images();
        let Some(nth) = moves.iter().position(|one| matches!(one, Move::Length(_)) && is_context)
        else {
            return;
        };
        let with = |steps: u64| {
            let mut longer = moves.to_vec();
            longer[nth] = Move::Length(steps * STEPS[0]);
            longer
        };
        let (now, most) = (self.setup().length, self.setup().model.context);
        if let Some(steps) =
            largest(if most > 0 { now.min(most) } else { now } / STEPS[0], |steps| {
                self.fits_after(&with(steps))
            })
        {
            moves[nth] = with(steps)[nth];
        }
    }
}

/// The largest count from 1 to `most` that fits, given that every smaller one does.
fn largest(most: u64, fits: impl Fn(u64) -> bool) -> Option<u64> {
    (most > 0 && fits(1)).then_some(())?;
    let (mut low, mut high) = (1, most);
    while low < high {
        let middle = (low + high).div_ceil(2);
        (low, high) = if fits(middle) { (middle, high) } else { (low, middle - 1) };
    }
    Some(low)
}
