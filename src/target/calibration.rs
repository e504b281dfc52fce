//! Compares a fork server's runs with fresh ones, before a campaign relies on it.

use std::time::{Duration, Instant};

use super::method::{Kind, Method};
use super::{Error, Outcome, Run, Runner};

/// A sample that takes longer is passed over: a fork server would save little of that.
pub(super) const LONGEST_RUN: Duration = Duration::from_secs(1);

/// No further sample is begun after this long, once there are enough to judge by.
const BUDGET: Duration = Duration::from_millis(500);
pub(super) const ENOUGH_SAMPLES: usize = 3;

/// Below this, the speed is not worth the differences from a fresh process.
const LEAST_GAIN: f64 = 1.15;

pub(super) enum Verdict {
    Sound,
    Differs,
    NoGain,
}

/// Runs each sample both ways. `runner` must have a server going, by this `method`.
pub(super) fn calibrate(
    runner: &mut Runner,
    method: Method,
    samples: &[Vec<u8>],
    timeout: Duration,
) -> Result<Verdict, Error> {
    let started = Instant::now();
    let mut gains = Vec::new();
    for (tried, sample) in samples.iter().enumerate() {
        if tried >= ENOUGH_SAMPLES && started.elapsed() > BUDGET {
            break;
        }
        let fresh = runner.run(sample, timeout.min(LONGEST_RUN))?;
        if fresh.outcome == Outcome::Hang {
            continue;
        }
        let forked = runner.fork(sample, timeout)?;
        // AFL's runs are a program's own idea of a run: a deferred one skips its set-up's output.
        let agrees = |forked: &Run| match method.kind {
            Kind::Afl if !method.rewinds => is_finding(&fresh) || !is_finding(forked),
            _ => is_alike(forked, &fresh),
        };
        match forked {
            Some(forked) if agrees(&forked) => gains.push(gain(&fresh, &forked)),
            Some(forked) => {
                // A target that disagrees with itself tells nothing about the engine.
                let again = runner.run(sample, timeout)?;
                if is_alike(&again, &fresh)
                    || (again.outcome == fresh.outcome && forked.outcome != fresh.outcome)
                {
                    return Ok(Verdict::Differs);
                }
                gains.push(gain(&fresh, &forked));
            }
            None if method.rewinds => return Ok(Verdict::Differs),
            None => gains.push(0.0),
        }
    }
    gains.sort_by(f64::total_cmp);
    let gains_enough = gains.get(gains.len() / 2).is_some_and(|&median| median >= LEAST_GAIN);
    // AFL's server is worth having for its coverage alone.
    Ok(if gains_enough || method.kind == Kind::Afl { Verdict::Sound } else { Verdict::NoGain })
}

fn gain(fresh: &Run, forked: &Run) -> f64 {
    fresh.elapsed.div_duration_f64(forked.elapsed)
}

fn is_finding(run: &Run) -> bool {
    !matches!(run.outcome, Outcome::Accepted | Outcome::Rejected(_))
}

/// Digits are left out, for the sake of process ids, addresses and times.
fn is_alike(one: &Run, other: &Run) -> bool {
    fn words(run: &Run) -> impl Iterator<Item = &u8> {
        run.output.iter().filter(|byte| !byte.is_ascii_hexdigit())
    }
    one.outcome == other.outcome && words(one).eq(words(other))
}
