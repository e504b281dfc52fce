//! Compares a campaign's run with one that takes no shortcut at all.

use std::time::Duration;

use super::{Outcome, Tester, Verdict, chance};
use crate::exec::{Error, Method, Mode, Shortcut, StoppingPoint};
use crate::input::Stimulus;

/// How often the engine must differ again. A drift may pass when its server is renewed.
const CONFIRMATIONS: usize = 4;

/// The shortcut that makes `input` end otherwise than in a plain, fresh process, if any does.
/// `verdict` is what the tester has just made of it, by `method`.
pub(super) fn find_drift(
    tester: &mut Tester,
    method: Option<Method>,
    input: Stimulus<'_>,
    verdict: &Verdict,
    timeout: Duration,
) -> Result<Option<Shortcut>, Error> {
    // A fork and a fresh process guard different blocks, which is no drift.
    if input.conditions.is_guarded {
        let plain = &input.conditions.guarded(false);
        let input = Stimulus::new(input.bytes, plain);
        let verdict = &tester.fuzz(input, timeout)?;
        return match verdict.outcome {
            Outcome::Hang => Ok(None),
            _ => find_drift(tester, method, input, verdict, timeout),
        };
    }
    let rewinds =
        method.is_some_and(|it| it.rewinds) && !tester.lessons().has_given_up(Shortcut::Rewinding);
    let stops_late = method.is_some_and(|it| it.stops_at == StoppingPoint::Input)
        && !tester.lessons().has_given_up(Shortcut::LateStop);
    let is_loose =
        verdict.run.is_forked && method.is_some_and(|it| !Method { rewinds, ..it }.is_exact());
    let agree = |tester: &Tester, ours: &Verdict, plain: &Verdict| {
        let [is_clean, was_clean] = [ours, plain].map(|it| it.outcome.is_clean());
        match (ours.run.ending == plain.run.ending, is_clean) {
            // Only a tracer sees some faults.
            (true, false) => true,
            _ if is_loose && ours.run.is_forked => is_clean == was_clean,
            _ => tester.symptom(ours) == tester.symptom(plain),
        }
    };
    let plain = &tester.run_as(Mode::Unwatched, input, timeout)?;
    // A process that never exits is checked for leaks only now and then.
    let is_unseen = plain.outcome == Outcome::Hang || (is_loose && plain.outcome == Outcome::Leak);
    if is_unseen || agree(tester, verdict, plain) {
        return Ok(None);
    }
    for _ in 0..CONFIRMATIONS {
        let ours = &tester.fuzz(input, timeout)?;
        if agree(tester, ours, plain) {
            return Ok(None);
        }
    }
    let is_steady = chance::always(|| {
        let again = &tester.run_as(Mode::Unwatched, input, timeout)?;
        Ok(agree(tester, again, plain))
    })?;
    if !is_steady {
        return Ok(None);
    }
    let watched = &tester.run(input, timeout)?;
    Ok(match verdict.run.is_forked {
        _ if !agree(tester, watched, plain) => Some(Shortcut::Watching),
        _ if tester.has_breakpoints() => Some(Shortcut::Breakpoints),
        true if rewinds => Some(Shortcut::Rewinding),
        true if stops_late => Some(Shortcut::LateStop),
        is_forked => is_forked.then_some(Shortcut::Server),
    })
}
