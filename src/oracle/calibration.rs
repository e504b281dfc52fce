//! Compares a fork server's runs with fresh ones, before a campaign relies on it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::{Outcome, Subject, Tester, Verdict};
use crate::exec::{Calibration, Choice, Engine, Error, Fitness, Method, Protocol, Runner};
use crate::input::Stimulus;

/// A sample that takes longer is passed over: a fork server would save little of that.
const LONGEST_RUN: Duration = Duration::from_secs(1);

/// No further sample is begun after this long, once there are enough to judge by.
const BUDGET: Duration = Duration::from_millis(500);
const ENOUGH_SAMPLES: usize = 3;

/// Below this, the speed is not worth the differences from a fresh process.
const LEAST_GAIN: f64 = 1.15;

struct Comparison<'a> {
    subject: &'a Subject,
    samples: &'a [Stimulus<'a>],
    timeout: Duration,
}

/// Takes `forced`, or else the fastest engine that runs `samples` as spawn does.
///
/// Each sample costs about two runs. With fewer than three, preload is not tried.
pub(crate) fn choose_engine(
    subject: &Subject,
    forced: Option<Engine>,
    samples: &[Stimulus<'_>],
    timeout: Duration,
    stop: Arc<AtomicBool>,
) -> Result<Choice, Error> {
    Choice::make(&subject.target, forced, &Comparison { subject, samples, timeout }, timeout, stop)
}

impl Calibration for Comparison<'_> {
    fn landmarks(&self) -> Vec<String> {
        self.subject.rules.landmarks()
    }

    fn first_input(&self) -> Stimulus<'_> {
        self.samples.first().copied().unwrap_or(Stimulus::plain(b"\n"))
    }

    fn can_measure(&self) -> bool {
        self.samples.len() >= ENOUGH_SAMPLES
    }

    /// Runs each sample both ways.
    fn rate(&self, runner: Runner, method: Method) -> Result<Fitness, Error> {
        let (tester, started) = (&mut Tester::with_runner(self.subject, runner), Instant::now());
        let mut times = Vec::new();
        for (tried, &sample) in self.samples.iter().enumerate() {
            if tried >= ENOUGH_SAMPLES && started.elapsed() > BUDGET {
                break;
            }
            let fresh = tester.run(sample, self.timeout.min(LONGEST_RUN))?;
            if fresh.outcome == Outcome::Hang {
                continue;
            }
            match tester.fork(sample, self.timeout)? {
                Some(forked) if self.differs(tester, method, sample, [&fresh, &forked])? => {
                    return Ok(Fitness::Differs);
                }
                Some(forked) => times.push((fresh.run.elapsed, Some(forked.run.elapsed))),
                None if method.rewinds => return Ok(Fitness::Differs),
                None => times.push((fresh.run.elapsed, None)),
            }
        }
        let gains_enough = gain(&times).is_some_and(|gain| gain >= LEAST_GAIN);
        // A server is worth having for its coverage alone.
        let is_worthwhile = gains_enough || method.protocol.has_coverage();
        let quickest = times.iter().filter_map(|&(_, forked)| forked).min();
        Ok(if is_worthwhile { Fitness::Sound { quickest } } else { Fitness::NoGain })
    }
}

/// How many times as fast the forked runs were as the fresh ones, unless half of them are missing.
/// The quickest of each count, since a busy machine only ever adds time.
fn gain(times: &[(Duration, Option<Duration>)]) -> Option<f64> {
    let forked = times.iter().filter_map(|&(_, forked)| forked);
    (2 * forked.clone().count() > times.len()).then_some(())?;
    Some(times.iter().map(|&(fresh, _)| fresh).min()?.div_duration_f64(forked.min()?))
}

impl Comparison<'_> {
    /// Whether the server is to blame for a difference between two runs of `sample`.
    fn differs(
        &self,
        tester: &mut Tester,
        method: Method,
        sample: Stimulus<'_>,
        [fresh, forked]: [&Verdict; 2],
    ) -> Result<bool, Error> {
        let agrees = match method.protocol {
            _ if method.is_exact() => tester.symptom(forked) == tester.symptom(fresh),
            _ if !fresh.outcome.is_clean() => true,
            Protocol::Call => forked.outcome == fresh.outcome,
            _ => forked.outcome.is_clean(),
        };
        if agrees {
            return Ok(false);
        }
        // A target that disagrees with itself tells nothing about the engine.
        let again = tester.run(sample, self.timeout)?;
        Ok(tester.symptom(&again) == tester.symptom(fresh)
            || (again.outcome == fresh.outcome && forked.outcome != fresh.outcome))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_were_held_up_do_not_hide_a_gain() {
        let gain_of = |times: [(u64, Option<u64>); 3]| {
            gain(
                &times.map(|(fresh, it)| (Duration::from_secs(fresh), it.map(Duration::from_secs))),
            )
        };
        assert_eq!(gain_of([(4, Some(9)), (5, Some(1)), (4, Some(7))]), Some(4.0));
        assert_eq!(gain_of([(4, None), (5, Some(1)), (4, None)]), None);
    }
}
