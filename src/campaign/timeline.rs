//! A campaign's progress over time, in a bounded number of points.

use crate::outdir::schema::Moment;

const MOST_MOMENTS: usize = 240;
const FIRST_INTERVAL_SECONDS: f64 = 0.25;

pub(super) struct Timeline {
    moments: Vec<Moment>,
    interval: f64,
}

impl Timeline {
    pub(super) fn new() -> Self {
        Self { moments: vec![Moment::default()], interval: FIRST_INTERVAL_SECONDS }
    }

    /// Keeps `now` if it is time to. When full, drops every other point and halves its pace.
    pub(super) fn offer(&mut self, now: Moment) {
        if self.moments.last().is_some_and(|last| now.seconds - last.seconds < self.interval) {
            return;
        }
        if self.moments.len() == MOST_MOMENTS {
            self.moments = self.moments.iter().step_by(2).copied().collect();
            self.interval *= 2.0;
        }
        self.moments.push(now);
    }

    pub(super) fn until(&self, now: Moment) -> Vec<Moment> {
        // A last interval that is very short would show a speed that means nothing.
        let is_apart = |moment: &&Moment| {
            moment.seconds == 0.0 || now.seconds - moment.seconds >= self.interval / 2.0
        };
        self.moments.iter().filter(is_apart).copied().chain([now]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_night_keeps_few_points_that_span_it_evenly() {
        let mut timeline = Timeline::new();
        let at =
            |tick: u64| Moment { seconds: tick as f64 / 10.0, runs: tick, ..Moment::default() };
        (0..360_000).for_each(|tick| timeline.offer(at(tick)));
        let moments = timeline.until(at(360_000));
        assert!((MOST_MOMENTS / 2..=MOST_MOMENTS + 1).contains(&moments.len()));
        assert!(moments.windows(2).all(|pair| (1..7000).contains(&(pair[1].runs - pair[0].runs))));
    }
}
