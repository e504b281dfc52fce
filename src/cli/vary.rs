//! Where the values of `--vary` become checked lines.

use super::args::TargetArgs;
use super::{Error, UsageError};
use crate::cases::Variation;
use crate::exec::{Target, probe};
use crate::{terminal, text};

/// What the user has asked for.
pub(super) struct Request {
    pub variation: Variation,
    /// Whether the target's own switches are to be added.
    pub is_auto: bool,
}

/// For `auto`, this turns on the sandbox of `target`.
pub(super) fn read(
    values: &[String],
    args: &TargetArgs,
    target: &mut Target,
) -> Result<Request, Error> {
    let (auto, lines): (Vec<_>, Vec<_>) =
        values.iter().partition(|value| value.trim().eq_ignore_ascii_case("auto"));
    let mut request = Request { variation: Variation::default(), is_auto: !auto.is_empty() };
    for line in lines {
        let alternatives = target.command.alternatives(line)?;
        if alternatives.len() == 1 {
            terminal::warning(&format!(
                "--vary {} has one alternative, so every case gets it; end it with a bar to leave \
                 it out of some",
                text::words([line])
            ));
        }
        request.variation.add(line.clone(), alternatives);
    }
    match (request.is_auto, target.command.gives_options_to_wrapper()) {
        (true, true) => return Err(UsageError::AutoOnWrapper.into()),
        (true, _) if args.no_sandbox => return Err(UsageError::AutoWithoutSandbox.into()),
        (true, _) if probe::landlock_abi().is_none() => {
            return Err(UsageError::AutoWithoutLandlock.into());
        }
        (true, _) => target.sandbox = true,
        (false, true) if !values.is_empty() => terminal::warning(&format!(
            "the options of --vary go to {}; if they are for a program that it starts, write \
             @vary@ after that program's name",
            text::safe(text::file_name(&target.command.program))
        )),
        (false, _) => {}
    }
    Ok(request)
}
