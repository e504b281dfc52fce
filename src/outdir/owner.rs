//! Whose findings a folder holds. Those of two targets would be taken for each other's.

use std::fmt;
use std::path::Path;

use super::schema::Campaign;
use super::{Contents, Refusal};
use crate::text::{self, file_name};

#[derive(Clone, Debug)]
pub(crate) enum Owner {
    /// One target, by its command as it was typed.
    Target(String),
    /// A campaign file's targets, each with a folder of its own.
    Several,
}

impl Owner {
    /// Fails if `contents`, which are those of `root`, are another's. With `same_target`, the user
    /// has said that any command is the same target's.
    pub(crate) fn claim(
        &self,
        root: &Path,
        contents: &Contents,
        same_target: bool,
    ) -> Result<(), Refusal> {
        match contents.owner() {
            Some(owner) if !self.is(&owner, same_target) => {
                Err(Refusal::OtherTarget { root: root.to_owned(), owner, claimant: self.clone() })
            }
            _ => Ok(()),
        }
    }

    fn is(&self, other: &Self, same_target: bool) -> bool {
        match (self, other) {
            (Self::Target(ours), Self::Target(theirs)) => {
                same_target || essence(ours) == essence(theirs)
            }
            (Self::Several, Self::Several) => true,
            _ => false,
        }
    }

    /// What the user can do when this one is refused the folder of `owner`.
    pub(super) fn remedy(&self, owner: &Self) -> &'static str {
        match (self, owner) {
            (Self::Target(_), Self::Target(_)) => {
                "use another folder, or --same-target if only the command has changed"
            }
            _ => "use another folder",
        }
    }
}

impl Contents {
    /// `None` if nothing was ever found or accepted, as after a mistyped command.
    pub(crate) fn owner(&self) -> Option<Owner> {
        let Campaign { options, totals, .. } = &self.campaign;
        let is_used = totals.accepted > 0 || !self.findings.is_empty() || !self.targets.is_empty();
        is_used.then(|| match options.targets.is_some() {
            true => Owner::Several,
            false => Owner::Target(options.command.clone()),
        })
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Target(command) => write!(formatter, "`{}`", text::safe(command)),
            Self::Several => formatter.write_str("a campaign file's targets"),
        }
    }
}

/// A command without what differs between builds and machines: its variables, and the folders in
/// its paths.
fn essence(command: &str) -> Vec<String> {
    let words = shell_words::split(command).unwrap_or_else(|_| vec![command.to_owned()]);
    let words =
        words.iter().skip_while(|word| word.split('/').next().is_some_and(|it| it.contains('=')));
    let (mut essence, mut is_script) = (Vec::new(), false);
    for word in words {
        // What follows a shell's `-c` is a command in its own right.
        let parts = if is_script { word.split_whitespace().collect() } else { vec![&**word] };
        essence.extend(parts.into_iter().map(|part| file_name(part).to_owned()));
        is_script = word == "-c";
    }
    essence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_variables_and_quoting_make_no_other_target() {
        let is_same = |ours: &str, theirs: &str| essence(ours) == essence(theirs);
        assert!(is_same("./reader -v @@", "A=/b '/build 2/reader'  -v '@@'"));
        assert!(is_same("sh -c './reader @@'", "/bin/sh -c 'out/reader @@'"));
        assert!(!is_same("python3 a.py @@", "python3 b.py @@"));
        assert!(!is_same("xmllint @@", "xmllint --html @@"));
    }
}
