//! Pictures of memory, drawn so that they read without colour.

use crate::memory::Part;

pub(super) fn glyph(part: Part) -> char {
    match part {
        Part::Tensors | Part::InUse => '█',
        Part::Idle => '▒',
        Part::Outside => '▓',
        Part::OtherProcesses => '▚',
        Part::Free => '░',
    }
}

/// The cells of each part in a bar of `width`. What no part accounts for is left over.
pub(super) fn cells<P: Copy>(parts: &[(P, u64)], capacity: u64, width: usize) -> Vec<(P, usize)> {
    // Windows spills into RAM, so the parts can exceed the capacity.
    let whole =
        parts.iter().map(|&(_, bytes)| bytes as f64).sum::<f64>().max(capacity as f64).max(1.0);
    let (mut sum, mut drawn) = (0.0, 0);
    let cells_of = |&(part, bytes): &(P, u64)| {
        sum += bytes as f64;
        let end = (sum / whole * width as f64).round() as usize;
        (part, end - std::mem::replace(&mut drawn, end))
    };
    parts.iter().map(cells_of).collect()
}

pub(super) const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Use over time, where a full cell is the limit.
pub(super) fn sparkline(samples: &[(f64, u64)], limit: u64, width: usize) -> String {
    let end = samples.last().map_or(0.0, |&(time, _)| time);
    let width = width.min(samples.len());
    let mut from = 0;
    let cell = |nth: usize| {
        let to = samples
            .partition_point(|&(time, _)| time <= end * (nth + 1) as f64 / width as f64)
            .max(1);
        let peak = samples[from.min(to - 1)..to].iter().map(|&(_, bytes)| bytes).max().unwrap_or(0);
        from = to;
        LEVELS[((crate::vocab::share(peak, limit) * LEVELS.len() as f64) as usize)
            .min(LEVELS.len() - 1)]
    };
    (0..width).map(cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_never_exceeds_its_width() {
        assert_eq!(
            cells(&[(Part::Tensors, 17), (Part::Free, 0)], 8, 40),
            [(Part::Tensors, 40), (Part::Free, 0)]
        );
        assert_eq!(cells(&[(Part::InUse, 4)], 8, 40), [(Part::InUse, 20)]);
    }

    #[test]
    fn a_sparkline_is_scaled_to_the_limit() {
        assert_eq!(sparkline(&[(1.0, 0), (2.0, 50), (3.0, 100)], 100, 40), "▁▅█");
    }
}
