//! Where the arguments about wrong results become checks.

use super::args::TargetArgs;
use super::{Error, UsageError};
use crate::exec::{Command, Target};
use crate::oracle::Checks;

/// Adds them to those of a new or a stored target, whose own command is complete.
pub(super) fn lay_over(
    target: &mut Target,
    checks: &mut Checks,
    args: &TargetArgs,
) -> Result<(), Error> {
    if let Some(line) = &args.compare {
        let mut second = Command::parse(line, &args.env, args.cwd.as_deref())?;
        second.take_over_call(&target.command);
        target.second = Some(second);
    }
    if args.agree_on.is_some() && target.second.is_none() {
        return Err(UsageError::NoSecondProgram.into());
    }
    checks.agree_on = args.agree_on.unwrap_or(checks.agree_on);
    checks.round_trip |= args.round_trip;
    checks.must_accept |= args.must_accept;
    target.keeps_product = checks.need_product();
    Ok(())
}
