//! Tells whether a new signature belongs to a finding that is known under another.

use super::findings::Findings;
use super::review::{Trial, try_file};
use super::{Diagnosis, Error, Examiner};
use crate::files;
use crate::input::Stimulus;

/// Makes the signature of `now` an alias of the known finding whose it is, if any. The start did not
/// tell, if the target has been rebuilt since, if another bug now ends that finding's input first,
/// or if there was no time.
pub(super) fn recognise(
    now: &Diagnosis,
    findings: &Findings<'_>,
    examiner: &mut Examiner<'_>,
) -> Result<(), Error> {
    let resembling = findings.resembling(now);
    if let Some((key, _)) = resembling.iter().find(|(_, saved)| now.is_surely_of(&saved.record)) {
        return Ok(findings.add_alias(*key, now)?);
    }
    let mut masked = None;
    // A flaky input may well have the signatures of two bugs.
    for (key, saved) in resembling.iter().filter(|it| !it.1.record.repeats.is_flaky()) {
        let conditions = saved.conditions();
        let Ok(bytes) = files::read(&saved.file("input")) else { continue };
        let input = Stimulus::new(&bytes, &conditions);
        let Trial::Fails(own) = try_file(examiner, input, &saved.record, 1)? else { continue };
        if own.signature == now.signature {
            return Ok(findings.add_alias(*key, now)?);
        }
        // Without a function's name, resembling says too little.
        if !own.resembles(&saved.record) && saved.record.is_named() {
            masked = masked.or(Some(*key));
        }
    }
    Ok(masked.map_or(Ok(()), |key| findings.add_alias(key, now))?)
}
