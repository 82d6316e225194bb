//! Whether memory grows.

use super::FULL;
use crate::facts::{Facts, Series};
use crate::vocab::{Measurements, share};

/// Readings that differ by less than this fraction are level.
const NOISE: f64 = 0.03;
/// Growth comes in this many steps, if there are as many, each this fraction of an equal share.
const STEPS: usize = 4;
const EVENNESS: f64 = 0.4;
/// A failing job may spend this share of its run shutting down, within this fraction of its peak.
const SHUTDOWN_SHARE: f64 = 0.3;
const AT_PEAK: f64 = 0.99;
/// A forecast needs this many seconds of evidence, and the limit no further off than this many.
const FORECAST_AFTER: f64 = 5.0;
const FORECAST_WITHIN: f64 = 1800.0;

#[derive(Clone, Debug)]
pub(crate) struct Growth {
    /// Logged readings that rose, or that held steady.
    pub(crate) trend: Option<Trend>,
    /// Bytes a second, if measured use rose steadily.
    pub(crate) rate: Option<u64>,
    /// The bytes by which measured use rose, if most of its peak came in the last quarter.
    pub(crate) jump: Option<u64>,
    /// The bytes at which a device's measured use stood for the later part of the run.
    pub(crate) level: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Trend {
    pub(crate) is_rising: bool,
    pub(crate) series: Series,
}

impl Growth {
    pub(super) fn of(Facts { series, measured, .. }: &Facts) -> Self {
        let trends = series.iter().filter_map(|series| Some((series, direction(series)?)));
        let best =
            trends.max_by_key(|&(series, rises)| (series.is_own, rises, series.readings.len()));
        Self {
            trend: best.map(|(series, is_rising)| Trend { is_rising, series: series.clone() }),
            rate: measured
                .as_ref()
                .and_then(|measured| measured.growth.or(rate(measured).map(|rate| rate as u64))),
            jump: measured.as_ref().and_then(jump),
            level: measured.as_ref().filter(|own| own.is_of_device()).and_then(level),
        }
    }

    /// Whether logged readings rose, if they show either.
    pub(crate) fn is_rising(&self) -> Option<bool> {
        self.trend.as_ref().map(|trend| trend.is_rising)
    }
}

/// Bytes a second and the seconds left, if a running job's growth will reach its limit soon.
pub(crate) fn forecast(measured: &Measurements) -> Option<(u64, f64)> {
    let (&(elapsed, used), (_, limit)) = (measured.samples.last()?, measured.limit?);
    // Start-up comes in bursts, so the earlier part of the run must have grown as well.
    let rate = rate_until(&measured.samples, elapsed / 2.0).and(rate(measured))?;
    let left = limit.saturating_sub(used) as f64 / rate;
    let is_near = share(used, limit) >= FULL && left <= FORECAST_WITHIN;
    (is_near && elapsed >= FORECAST_AFTER).then_some((rate as u64, left))
}

/// Whether the readings rose or held steady. `None` if they did neither.
fn direction(Series { readings, by_step, .. }: &Series) -> Option<bool> {
    let (middle, last) = (readings.get(readings.len() / 2)?, readings.last()?);
    let is_steady = *by_step && (last - middle).abs() <= NOISE * last;
    rise(readings).map(|_| true).or(is_steady.then_some(false))
}

/// By how much the later half of the readings climbed past the earlier, if it did so steadily.
/// A healthy job allocates at first too, and a jump is one request.
fn rise(readings: &[f64]) -> Option<f64> {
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
fn rate_until(samples: &[(f64, u64)], end: f64) -> Option<f64> {
    // The peak of each stretch of time, since use within a step rises and falls.
    let stretch = Some(end).filter(|&end| end > 0.0)? / (2 * STEPS) as f64;
    let peak_of = |nth: usize| {
        let times = nth as f64 * stretch..=(nth + 1) as f64 * stretch;
        let within = samples.iter().filter(|(time, _)| times.contains(time));
        within.map(|&(_, bytes)| bytes as f64).reduce(f64::max)
    };
    let peaks: Vec<f64> = (0..2 * STEPS).map(peak_of).collect::<Option<_>>()?;
    Some(rise(&peaks)? / (end / 2.0))
}

/// Bytes a second, if a measured job grew.
fn rate(measured: &Measurements) -> Option<f64> {
    let (&(end, _), peak) = (measured.samples.last()?, measured.peak());
    // A job that fails stays at its peak while it prints its traceback and shuts down.
    let &(peaked, _) =
        measured.samples.iter().find(|&&(_, bytes)| share(bytes, peak) >= AT_PEAK)?;
    let was_ending = measured.failed && peaked >= (1.0 - SHUTDOWN_SHARE) * end;
    rate_until(&measured.samples, if was_ending { peaked } else { end })
}

fn jump(measured: &Measurements) -> Option<u64> {
    let &(end, _) = measured.samples.last().filter(|(end, _)| *end > 0.0)?;
    let earlier = measured.samples.iter().filter(|&&(time, _)| time <= 0.75 * end);
    let before = earlier.map(|&(_, bytes)| bytes).max()?;
    Some(measured.peak() - before).filter(|&rise| rise > before)
}

/// Up to the last stretch, in which the job fails and shuts down.
fn level(measured: &Measurements) -> Option<u64> {
    let &(end, _) = measured.samples.last()?;
    let during = (1.0 - 2.0 * SHUTDOWN_SHARE) * end..=(1.0 - SHUTDOWN_SHARE / 2.0) * end;
    let samples = measured.samples.iter().filter(|(time, _)| during.contains(time));
    let sizes = samples.map(|&(_, bytes)| bytes);
    let (least, most) = (sizes.clone().min()?, sizes.clone().max()?);
    (sizes.count() >= STEPS && share(least, most) >= 1.0 - NOISE).then_some(most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocab::{Lang, Limit};

    fn run(bytes_at: impl Fn(u64) -> u64) -> Measurements {
        let samples = (0..=100).map(|second| (second as f64, bytes_at(second))).collect();
        Measurements { samples, limit: Some((Limit::Cgroup, 1200)), ..Measurements::default() }
    }

    #[test]
    fn a_leak_has_its_rate_and_a_warning() {
        let leak = run(|second| 10 * second);
        assert_eq!(rate(&leak), Some(10.0));
        assert!(leak.warning(Lang::En).unwrap().ends_with("in about 20 s"));
    }

    #[test]
    fn a_climb_that_levels_off_is_no_growth() {
        assert_eq!(rate(&run(|second| 15 * second.min(70))), None);
    }

    #[test]
    fn a_jump_is_no_growth() {
        let sudden = run(|second| if second < 90 { 100 + second } else { 1100 });
        assert_eq!((rate(&sudden), jump(&sudden)), (None, Some(925)));
        assert_eq!(jump(&run(|second| 10 * second)), None);
    }

    #[test]
    fn growth_far_from_the_limit_gives_no_warning() {
        assert_eq!(run(|second| second).warning(Lang::En), None);
    }
}
