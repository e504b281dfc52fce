//! Compares a fork server's runs with fresh ones, before a campaign relies on it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::race::Race;
use super::{Outcome, Subject, Tester, Verdict, chance};
use crate::exec::{
    Calibration, Choice, Engine, Error, Fitness, Method, Protocol, Runner, SLOW_RUN,
};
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
        let (mut races, mut spawned) = (Vec::new(), 0);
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
                Some(forked) => races.push((sample, race(&fresh, &forked))),
                None if method.rewinds => return Ok(Fitness::Differs),
                None => spawned += 1,
            }
        }
        // A server is worth having for its coverage alone.
        if method.protocol.has_coverage() {
            return Ok(Fitness::Sound { quickest: races.iter().map(|(_, it)| it.shortcut).min() });
        }
        let best = if races.len() > spawned { self.gainful(tester, &races)? } else { None };
        Ok(best.map_or(Fitness::NoGain, |it| Fitness::Sound { quickest: Some(it.shortcut) }))
    }
}

fn race(fresh: &Verdict, forked: &Verdict) -> Race {
    Race { fresh: fresh.run.elapsed, shortcut: forked.run.elapsed }
}

impl Comparison<'_> {
    /// The best times of `races`, if forking gains enough.
    fn gainful(
        &self,
        tester: &mut Tester,
        races: &[(Stimulus<'_>, Race)],
    ) -> Result<Option<Race>, Error> {
        let Some(&(sample, first)) = races.iter().min_by_key(|(_, race)| race.fresh) else {
            return Ok(None);
        };
        let mut best = races.iter().fold(first, |best, &(_, race)| best.best(race));
        let gains = |race: &Race| race.slowdown() * LEAST_GAIN <= 1.0;
        // A fork that seems slow would have the server stop late, so that is checked too.
        if !gains(&best) || best.shortcut >= SLOW_RUN {
            best = best.repeated(|| {
                let fresh = tester.run(sample, self.timeout.min(LONGEST_RUN))?;
                Ok(tester.fork(sample, self.timeout)?.map(|forked| race(&fresh, &forked)))
            })?;
        }
        Ok(Some(best).filter(gains))
    }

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
        chance::always(|| {
            let again = tester.run(sample, self.timeout)?;
            Ok(tester.symptom(&again) == tester.symptom(fresh)
                || (again.outcome == fresh.outcome && forked.outcome != fresh.outcome))
        })
    }
}
