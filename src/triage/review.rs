//! Runs the known findings on the target as it is now: which are fixed, and what the others'
//! signatures have become.
//!
//! This is done at every start, since a rebuilt library or script leaves the program unchanged.

use std::path::PathBuf;
use std::time::Duration;

use super::findings::{Findings, Key};
use super::{Diagnosis, Error, Examiner, Signature};
use crate::exec::{self, Target};
use crate::files;
use crate::oracle::{ALLOWANCE, Subject};
use crate::outdir::Saved;
use crate::outdir::schema::{self, Kind, Listing, Record};
use crate::workers::Stop;

/// One lucky pass must not make a finding fixed, and then new when it shows again.
const LEAST_TRIES: u32 = 3;

/// A known finding's file that has news to tell: it was fixed, or now fails in another way.
pub(crate) struct Suspect {
    file: PathBuf,
    input_name: String,
}

impl Suspect {
    /// The file, if `target` is given files of that name.
    pub(crate) fn file_for(&self, target: &Target) -> Option<PathBuf> {
        (target.input_name == self.input_name).then(|| self.file.clone())
    }
}

/// `on_fixed` hears of each finding that is marked as fixed.
pub(crate) fn run(
    subject: &Subject,
    findings: &Findings<'_>,
    stop: &Stop,
    on_fixed: impl Fn(&Listing),
) -> Result<Vec<Suspect>, Error> {
    let mut suspects = Vec::new();
    for (key, saved) in findings.all() {
        match review(subject, findings, key, &saved, stop, &on_fixed) {
            Ok(files) => {
                let input_name = &saved.record.target.input_name;
                let suspect = |file| Suspect { file, input_name: input_name.clone() };
                suspects.extend(files.into_iter().map(suspect));
            }
            Err(Error::Exec(exec::Error::Stopped)) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(suspects)
}

/// Gives the files that are suspects.
fn review(
    subject: &Subject,
    findings: &Findings<'_>,
    key: Key,
    saved: &Saved,
    stop: &Stop,
    on_fixed: &impl Fn(&Listing),
) -> Result<Vec<PathBuf>, Error> {
    let (record, stored) = (&saved.record, &saved.record.target);
    let target = Target {
        input_name: stored.input_name.clone(),
        sandbox: subject.target.sandbox || stored.sandbox,
        ..subject.target.clone()
    };
    let subject = &Subject { target, rules: subject.rules.clone() };
    let examiner = &mut Examiner::new(subject, None, stop.flag())?;
    let was_fixed = record.standing.fixed_at.is_some();
    let tries = if was_fixed { 1 } else { record.repeats.tries_to_clear().max(LEAST_TRIES) };
    let mut suspects = Vec::new();
    let mut is_clear = saved.damage.is_empty();
    for read in saved.read_inputs() {
        let Ok((file, input)) = read else {
            is_clear = false;
            continue;
        };
        let Some(now) = first_failure(examiner, &input, record, tries)? else { continue };
        is_clear = false;
        let is_own = now.signature.resembles_any_of(record);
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
    if is_clear
        && !was_fixed
        && !record.repeats.is_never()
        && judges_alike(stored, &super::record::target(subject))
    {
        findings.set_fixed(key)?;
        on_fixed(&findings.listing(key));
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
        let Ok(input) = files::read(&saved.file("input")) else { continue };
        match first_failure(examiner, &input, &saved.record, 1)? {
            Some(now) if now.signature == *signature => {
                return Ok(findings.add_alias(*key, signature)?);
            }
            // Without a function's name, resembling says too little.
            Some(now) if !now.signature.resembles(signature) && saved.record.is_named() => {
                masked = masked.or(Some(*key));
            }
            _ => {}
        }
    }
    Ok(masked.map_or(Ok(()), |key| findings.add_alias(key, signature))?)
}

fn first_failure(
    examiner: &mut Examiner<'_>,
    input: &[u8],
    record: &Record,
    tries: u32,
) -> Result<Option<Diagnosis>, exec::Error> {
    let timeout =
        record.timeout() + if record.kind == Kind::Hang { Duration::ZERO } else { ALLOWANCE };
    for _ in 0..tries {
        let verdict = examiner.tester.run(input, timeout)?;
        if let Some(diagnosis) = examiner.diagnose(input, &verdict, timeout)? {
            return Ok(Some(diagnosis));
        }
    }
    Ok(None)
}

/// Under other rules, a file may pass although nothing was fixed.
fn judges_alike(then: &schema::Target, now: &schema::Target) -> bool {
    then.command.valgrind.is_empty() == now.command.valgrind.is_empty()
        && then.memory_limit >= now.memory_limit
        && then.crash_exit.iter().all(|code| now.crash_exit.contains(code))
        && (then.crash_output.is_none() || then.crash_output == now.crash_output)
}
