//! Runs the known findings on the target as it is now: which are fixed, and what the others'
//! signatures have become.
//!
//! This is done at every start, since a rebuilt library or script leaves the program unchanged.

use std::path::PathBuf;
use std::time::Duration;

use super::Plan;
use super::findings::{Findings, Key};
use crate::cases;
use crate::error::Error;
use crate::outdir::{Record, Saved};
use crate::target::{self, Target};
use crate::triage::{Diagnosis, Examiner, Kind, Signature};
use crate::workers::Stop;

/// One lucky pass must not make a finding fixed, and then new when it shows again.
const LEAST_TRIES: u32 = 3;

/// What a run gets beyond the stored time limit, unless that limit is what it failed by.
const ALLOWANCE: Duration = Duration::from_secs(10);

/// A known finding's file that has news to tell: it was fixed, or now fails in another way.
pub(super) struct Suspect {
    file: PathBuf,
    input_name: String,
}

impl Suspect {
    /// The file, if this plan gives its target files of that name.
    pub(super) fn file_for(&self, plan: &Plan) -> Option<PathBuf> {
        (plan.target.input_name == self.input_name).then(|| self.file.clone())
    }
}

pub(super) fn run(
    plan: &Plan,
    findings: &Findings<'_>,
    stop: &Stop,
) -> Result<Vec<Suspect>, Error> {
    let mut suspects = Vec::new();
    for (key, saved) in findings.all() {
        match review(plan, findings, key, &saved, stop) {
            Ok(files) => {
                let input_name = &saved.record.target.input_name;
                let suspect = |file| Suspect { file, input_name: input_name.clone() };
                suspects.extend(files.into_iter().map(suspect));
            }
            Err(Error::Target(target::Error::Stopped)) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(suspects)
}

/// Gives the files that are suspects.
fn review(
    plan: &Plan,
    findings: &Findings<'_>,
    key: Key,
    saved: &Saved,
    stop: &Stop,
) -> Result<Vec<PathBuf>, Error> {
    let (record, stored) = (&saved.record, &saved.record.target);
    let target = Target {
        input_name: stored.input_name.clone(),
        sandbox: plan.target.sandbox || stored.sandbox,
        ..plan.target.clone()
    };
    let examiner = &mut Examiner::new(&target, stop.flag())?;
    let was_fixed = record.standing.fixed_at.is_some();
    let tries = if was_fixed { 1 } else { record.repeats.tries_to_clear().max(LEAST_TRIES) };
    let (mut suspects, mut is_clear) = (Vec::new(), true);
    for file in saved.inputs() {
        let Ok(input) = cases::read(&file) else {
            is_clear = false;
            continue;
        };
        let Some(now) = first_failure(examiner, &input, record, tries)? else { continue };
        is_clear = false;
        let is_own = record.signatures().any(|own| own.resembles(&now.signature));
        if is_own {
            findings.add_alias(key, &now.signature)?;
        }
        if was_fixed || !is_own {
            suspects.push(file);
        }
        if record.kind != Kind::Crash {
            // These take long, and their signatures hardly depend on the file.
            break;
        }
    }
    if is_clear && !was_fixed && !record.repeats.is_never() && judges_alike(stored, &target) {
        findings.set_fixed(key)?;
    }
    Ok(suspects)
}

/// Makes `signature` an alias of the known finding whose it is, if any. The start did not tell, if
/// the target has been rebuilt since, or if another bug now ends that finding's input first.
pub(super) fn recognise(
    signature: &Signature,
    findings: &Findings<'_>,
    examiner: &mut Examiner<'_>,
) -> Result<(), Error> {
    let mut masked = None;
    // A flaky input may well have the signatures of two bugs.
    for (key, saved) in
        findings.resembling(signature).iter().filter(|it| !it.1.record.repeats.is_flaky())
    {
        let Ok(input) = cases::read(&saved.file("input")) else { continue };
        match first_failure(examiner, &input, &saved.record, 1)? {
            Some(now) if now.signature == *signature => return findings.add_alias(*key, signature),
            // Without a function's name, resembling says too little.
            Some(now) if !now.signature.resembles(signature) && saved.record.is_named() => {
                masked = masked.or(Some(*key));
            }
            _ => {}
        }
    }
    masked.map_or(Ok(()), |key| findings.add_alias(key, signature))
}

fn first_failure(
    examiner: &mut Examiner<'_>,
    input: &[u8],
    record: &Record,
    tries: u32,
) -> Result<Option<Diagnosis>, target::Error> {
    let timeout =
        record.timeout() + if record.kind == Kind::Hang { Duration::ZERO } else { ALLOWANCE };
    for _ in 0..tries {
        let run = examiner.runner.run(input, timeout)?;
        if let Some(diagnosis) = examiner.diagnose(input, &run, timeout)? {
            return Ok(Some(diagnosis));
        }
    }
    Ok(None)
}

/// Under other rules, a file may pass although nothing was fixed.
fn judges_alike(then: &Target, now: &Target) -> bool {
    then.command.uses_valgrind() == now.command.uses_valgrind()
        && then.memory_limit >= now.memory_limit
        && then.crash_exit.iter().all(|code| now.crash_exit.contains(code))
        && (then.crash_output.is_none() || then.crash_output == now.crash_output)
}
