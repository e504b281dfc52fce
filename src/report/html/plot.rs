//! A line over the campaign's time, as points in a square of 100 that the page stretches.

use std::time::Duration;

use serde::Serialize;

use crate::outdir::schema::Moment;
use crate::text;

#[derive(Serialize)]
pub(super) struct Plot {
    title: String,
    points: String,
    /// The labels of each axis: from the top down, and from the left.
    values: [String; 3],
    times: [String; 3],
}

impl Plot {
    /// None for a merge or for several targets, which have no timeline. `units` are those of coverage.
    pub(super) fn all(timeline: &[Moment], units: &str) -> Vec<Self> {
        if timeline.is_empty() {
            return Vec::new();
        }
        [Self::findings(timeline), Self::speed(timeline)]
            .into_iter()
            .chain(Self::coverage(timeline, units))
            .collect()
    }

    fn coverage(timeline: &[Moment], units: &str) -> Option<Self> {
        timeline.iter().find_map(|moment| moment.edges)?;
        let sample = |moment: &Moment| (moment.seconds, moment.edges.unwrap_or(0) as f64);
        Some(Self::new(units, timeline.iter().map(sample).collect()))
    }

    fn findings(timeline: &[Moment]) -> Self {
        let steps = timeline.windows(2).flat_map(|pair| {
            [pair[0].findings, pair[1].findings].map(|count| (pair[1].seconds, count as f64))
        });
        Self::new("Findings", [(0.0, 0.0)].into_iter().chain(steps).collect())
    }

    fn speed(timeline: &[Moment]) -> Self {
        let intervals = timeline.windows(2).filter(|pair| pair[1].seconds > pair[0].seconds);
        let mut speeds: Vec<_> = intervals
            .map(|pair| {
                let runs = pair[1].runs.saturating_sub(pair[0].runs) as f64;
                (pair[1].seconds, runs / (pair[1].seconds - pair[0].seconds))
            })
            .collect();
        speeds.insert(0, (0.0, speeds.first().map_or(0.0, |&(_, speed)| speed)));
        Self::new("Runs a second", speeds)
    }

    fn new(title: &str, samples: Vec<(f64, f64)>) -> Self {
        let end = samples.last().map_or(0.0, |&(seconds, _)| seconds).max(0.001);
        let top = round_up(samples.iter().map(|&(_, value)| value).fold(0.0, f64::max));
        let point = |&(seconds, value): &(f64, f64)| {
            format!("{:.2},{:.2}", seconds / end * 100.0, 100.0 - value / top * 100.0)
        };
        let time = |share: f64| Duration::try_from_secs_f64(end * share).unwrap_or_default();
        Self {
            title: title.to_owned(),
            points: samples.iter().map(point).collect::<Vec<_>>().join(" "),
            values: [top, top / 2.0, 0.0].map(|value| text::number(value as u64)),
            times: ["0".to_owned(), text::duration(time(0.5)), text::duration(time(1.0))],
        }
    }
}

/// The next round number that has a whole half.
fn round_up(value: f64) -> f64 {
    let unit = 10_f64.powf(value.max(1.0).log10().floor());
    let mut rounds = [2.0, 4.0, 6.0, 8.0].into_iter().map(|digit| digit * unit);
    rounds.find(|&round| round >= value).unwrap_or(10.0 * unit)
}
