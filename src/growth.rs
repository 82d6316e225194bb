//! Whether memory grows.

use crate::vocab::{Measurements, share};

/// Readings that differ by less than this fraction are level.
pub(crate) const NOISE: f64 = 0.03;
/// Growth comes in this many steps, if there are as many, each this fraction of an equal share.
const STEPS: usize = 4;
const EVENNESS: f64 = 0.4;
/// A failing job may spend this share of its run shutting down, within this fraction of its peak.
const SHUTDOWN_SHARE: f64 = 0.3;
const AT_PEAK: f64 = 0.99;

/// By how much the later half of the readings climbed past the earlier, if it did so steadily.
/// A healthy job allocates at first too, and a jump is one request.
pub(crate) fn rise(readings: &[f64]) -> Option<f64> {
    let (earlier, later) = readings.split_at(readings.len() / 2);
    let (base, &last) = (earlier.iter().copied().reduce(f64::max)?, later.last()?);
    let least_step = EVENNESS * (last - base) / later.len() as f64;
    let pairs = [&base].into_iter().chain(later).zip(later);
    let steps = pairs.filter(|&(from, to)| to - from >= least_step).count();
    let falls = readings.windows(2).filter(|pair| pair[1] < (1.0 - NOISE) * pair[0]).count();
    let is_steady = steps >= STEPS.min(later.len()) && falls * 4 < readings.len();
    (is_steady && last - base > NOISE * last).then_some(last - base)
}

/// Bytes a second, if samples of use grew up to the time `end`.
pub(crate) fn rate_until(samples: &[(f64, u64)], end: f64) -> Option<f64> {
    // The peak of each stretch of time, since use within a step rises and falls.
    let stretch = end / (2 * STEPS) as f64;
    let peak_of = |nth: usize| {
        let times = nth as f64 * stretch..=(nth + 1) as f64 * stretch;
        let within = samples.iter().filter(|(time, _)| times.contains(time));
        within.map(|&(_, bytes)| bytes as f64).reduce(f64::max)
    };
    let peaks: Vec<f64> = (0..2 * STEPS).map(peak_of).collect::<Option<_>>()?;
    Some(rise(&peaks)? / (end / 2.0))
}

/// Bytes a second, if a measured job grew.
pub(crate) fn rate(measured: &Measurements) -> Option<f64> {
    let (&(end, _), peak) = (measured.samples.last()?, measured.peak());
    // A job that fails stays at its peak while it prints its traceback and shuts down.
    let &(peaked, _) =
        measured.samples.iter().find(|&&(_, bytes)| share(bytes, peak) >= AT_PEAK)?;
    let was_ending = measured.failed && peaked >= (1.0 - SHUTDOWN_SHARE) * end;
    rate_until(&measured.samples, if was_ending { peaked } else { end })
}
