//! Guesses at the value at which a setting fits, for a job that has no budget.

use crate::facts::{Facts, Ledger};
use crate::vocab::{Key, Kind, Phase, Role, share};

/// Below this a device idles, so a batch is not cut past it on a mere guess.
const SMALLEST_EFFICIENT_BATCH: u64 = 4;

/// Fractions of a device: what engines usually take, the most that is usually safe, the room to
/// leave beside what is free, and a step down that is worth a restart.
pub(crate) const USUAL_SHARE: f64 = 0.9;
pub(crate) const HIGH_SHARE: f64 = 0.95;
const SHARE_MARGIN: f64 = 0.03;
const SHARE_STEP: f64 = 0.1;

/// Half the batch, or less where one tensor alone is a large part of the capacity.
pub(crate) fn batch(now: u64, Facts { failure, job, ledger, .. }: &Facts) -> u64 {
    let request = ledger.share(ledger.requested).unwrap_or(0.0);
    // Where the driver spills into RAM, the tensors can be several times the capacity.
    let overshoot = ledger.share(ledger.allocated).unwrap_or(0.0);
    let divisor = ((request * 4.0).max(overshoot).ceil() as u64).clamp(2, 1 << 20);
    // Training that fails in the forward pass has not reached its peak, so half is often too much.
    let is_early = job.role == Role::Trains
        && failure.phase == Some(Phase::Forward)
        && now / 4 >= SMALLEST_EFFICIENT_BATCH;
    let target = (now / divisor.next_power_of_two().max(if is_early { 4 } else { 2 })).max(1);
    // A divisor of the old batch, so that accumulation keeps the effective one exactly.
    let mut nearby = (target.div_ceil(2)..=target).rev().take(1000);
    nearby.find(|new| now.is_multiple_of(*new)).unwrap_or(target)
}

/// The part of the context whose cache has room, or else half.
pub(crate) fn context(now: u64, ledger: &Ledger) -> Option<u64> {
    let scaled = |(room, requested)| (now as f64 * share(room, requested)) as u64 / 256 * 256;
    Some(ledger.room.zip(ledger.requested).map_or(now / 2, scaled)).filter(|&new| new > 0)
}

/// The share of the device to reserve.
pub(crate) fn fraction(
    now: Option<f64>,
    is_up: bool,
    Facts { failure, job, ledger, .. }: &Facts,
) -> f64 {
    let free_share = ledger.share(ledger.free).filter(|_| failure.is(Kind::StartupShare));
    let new = match (is_up, now, free_share) {
        (true, ..) if let Some(least) = job.settings.number(Key::LeastFraction) => {
            (least + SHARE_MARGIN).min((least + 1.0) / 2.0)
        }
        (true, Some(now), _) if now < USUAL_SHARE - SHARE_MARGIN => USUAL_SHARE,
        (true, now, _) => now.map_or(HIGH_SHARE, |now| HIGH_SHARE.max(now + SHARE_MARGIN).min(1.0)),
        // The share holds the model and the cache, and only the cache can give way.
        (false, ..)
            if failure.on_host()
                && let (Some(asked), Some(cache), Some(free)) =
                    (ledger.room, ledger.requested, ledger.free) =>
        {
            ledger
                .share(Some(asked.saturating_sub(cache).saturating_add(free)))
                .unwrap_or(USUAL_SHARE)
                - SHARE_MARGIN
        }
        (false, _, Some(free)) => free - SHARE_MARGIN,
        (false, now, None) => now.unwrap_or(USUAL_SHARE) - SHARE_STEP,
    };
    (new * 100.0).round().max(1.0) / 100.0
}
