//! One memory's samples, in bounded space, and the pace at which to take them.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};
use whyoom::Gauge;

/// A longer series is thinned to half.
const MAX_SAMPLES: usize = 256;

/// The pause between samples grows from the first, so that a short job is seen, to the second.
pub(super) const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(500)];

/// It is also at least this many times what a sample took, which keeps sampling under 1% of a core.
const REST: u32 = 150;

/// Takes a sample, given the seconds since `started`, and returns how long to wait for the next.
pub(super) fn paced(started: Instant, sample: impl FnOnce(f64)) -> Duration {
    let before = processor_time();
    sample(started.elapsed().as_secs_f64());
    let took = processor_time().saturating_sub(before);
    (started.elapsed() / 40).clamp(PAUSES[0], PAUSES[1]).max(took * REST)
}

/// Unlike the clock, this does not count time spent waiting for a busy processor.
fn processor_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The newest sample is always kept, but older ones only at even distances.
pub(super) fn add(gauge: &mut Gauge, seconds: f64, bytes: u64) {
    let samples = &mut gauge.samples;
    if let [.., (earlier, _), _] = samples[..]
        && seconds - earlier < seconds / MAX_SAMPLES as f64
    {
        samples.pop();
    }
    if samples.len() == MAX_SAMPLES {
        samples.dedup_by_key(|(time, _)| (*time / seconds * (MAX_SAMPLES / 2) as f64) as usize);
    }
    samples.push((seconds, bytes));
    gauge.peak = gauge.peak.max(bytes);
}

#[cfg(test)]
mod tests {
    use whyoom::Limit;

    use super::*;

    #[test]
    fn thinning_keeps_the_whole_span_and_the_peak() {
        let mut gauge = Gauge::new(Limit::Cgroup, 100);
        (1..=10_000)
            .for_each(|second| add(&mut gauge, second.into(), if second == 4321 { 99 } else { 1 }));
        let samples = &gauge.samples;
        assert!((MAX_SAMPLES / 4..=MAX_SAMPLES).contains(&samples.len()));
        assert_eq!((samples[0].0, samples[samples.len() - 1].0, gauge.peak), (1.0, 10_000.0, 99));
    }
}
