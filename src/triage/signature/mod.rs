//! Decides what the runs of one finding have in common, as `docs/grouping.md` describes it.

mod clues;
mod former;
mod heap;
mod helpers;
mod key;
mod mismatch;

use std::sync::LazyLock;

use regex::Regex;

use crate::exec::Mode;
use crate::input::Conditions;
use crate::oracle::{Cause, Mismatch, Outcome, Subject, Verdict};
use crate::outdir::schema::{Kind, Record};
use crate::stack::Frame;
use crate::text;
use clues::Clues;
pub(super) use heap::names_a_block;

const LONGEST_KEY: usize = 600;

/// What the runs of one finding have in common. It holds no address that changes between runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    pub kind: Kind,
    pub key: String,
}

/// A run that is a finding, and what it shows.
#[derive(Clone, Debug)]
pub(crate) struct Diagnosis {
    pub signature: Signature,
    /// Other ways to write the signature: a recursion by each of its functions, and a place in the
    /// source with its function.
    pub synonyms: Vec<String>,
    /// Innermost first, and empty if there is none to be had.
    pub stack: Vec<Frame>,
    /// Whether the signature has no place in the code, so that different bugs may share it.
    pub is_vague: bool,
    pub verdict: Verdict,
    /// The quickest kind of run that shows this signature.
    pub(super) mode: Mode,
    /// What the first release would have called it. Only a complete diagnosis has this.
    pub(super) former: Vec<String>,
    /// Only a heap error has one.
    pub(super) block: Option<heap::Block>,
}

impl Signature {
    /// A finding's first signature, and then its aliases.
    pub(crate) fn all_of(record: &Record) -> impl Iterator<Item = Self> {
        record.signatures().map(|key| Self { kind: record.kind, key: key.to_owned() })
    }

    pub(crate) fn is_of(&self, record: &Record) -> bool {
        self.kind == record.kind && record.signatures().any(|key| key == self.key)
    }

    /// Whether a rebuild could turn one into the other: they have the same error and innermost
    /// function, or without names the same file.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        static SHIFTING: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r" < .*|(?:\.(?:constprop|isra|part|cold)[.0-9]*)+|:[0-9]+|\+0x[0-9a-f]+";
            Regex::new(pattern).expect("the pattern is valid")
        });
        let [ours, theirs] = [self, other].map(|it| SHIFTING.replace_all(&it.key, ""));
        self.kind == other.kind && ours == theirs
    }
}

impl Diagnosis {
    /// What one run shows by itself, or `None` if it is no finding.
    pub(crate) fn of(verdict: &Verdict, subject: &Subject) -> Option<Self> {
        let kind = kind_of(&verdict.outcome)?;
        if let Outcome::Mismatch(mismatch) = &verdict.outcome {
            return Some(Self::of_mismatch(mismatch, verdict));
        }
        let clues = Clues::gather(verdict, subject);
        let diagnosis = Self {
            signature: Signature { kind, key: clipped(&clues.key()) },
            synonyms: clues.synonyms(),
            is_vague: clues.place.is_none() && clues.stack.is_empty() && clues.users_key.is_none(),
            stack: clues.stack,
            verdict: verdict.clone(),
            mode: Mode::Quick,
            former: Vec::new(),
            block: None,
        };
        Some(match verdict.outcome {
            Outcome::Crash(Cause::Heap(error)) => diagnosis.blame_block(error, subject),
            _ => diagnosis,
        })
    }

    /// Those under which it shows, if it came of a run under `given` ones. Only a heap error needs
    /// the guard, and only a refusal needs its file to be valid.
    pub(crate) fn conditions(&self, given: &Conditions) -> Conditions {
        let is_valid = matches!(self.verdict.outcome, Outcome::Mismatch(Mismatch::ValidRefused(_)));
        Conditions { is_valid, ..given.guarded(self.verdict.outcome.is_heap_error()) }
    }

    /// Lets it go by the names of its twin too, as a release without the guard knew only those.
    pub(super) fn adopt_names(&mut self, crash: &Self) {
        for name in [&crash.signature.key].into_iter().chain(&crash.former) {
            if !self.former.contains(name) {
                self.former.push(name.clone());
            }
        }
    }

    /// Adds what the first release would have called the run of `verdict`.
    pub(super) fn recall(&mut self, verdict: &Verdict, subject: &Subject) {
        if self.signature.kind == Kind::Mismatch {
            return;
        }
        let keys = former::keys(verdict, subject).into_iter().map(|key| clipped(&key));
        let access = self.block.as_ref().and_then(|block| block.access.as_ref());
        let keys = keys.chain(access.map(|access| access.key.clone()));
        self.former.extend(keys.filter(|key| *key != self.signature.key));
        self.former.dedup();
    }

    /// Whether both have one signature, or are recursions that share a function.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.signature == other.signature
            || self.fits(&other.signature)
            || (self.signature.kind == other.signature.kind
                && self.synonyms.iter().any(|synonym| other.synonyms.contains(synonym)))
    }

    /// Whether this is that finding: it has one of its signatures, or shares a function with its
    /// recursion, or would have had one of them under the release that saved it.
    pub(crate) fn is_of(&self, record: &Record) -> bool {
        self.is_surely_of(record) || self.was_of(record)
    }

    /// Whether a file that fails like this could be saved in that finding, and its script show it.
    pub(crate) fn can_stand_for(&self, record: &Record) -> bool {
        self.is_of(record) && (record.conditions.guarded || self.block.is_none())
    }

    pub(super) fn is_surely_of(&self, record: &Record) -> bool {
        self.signature.is_of(record)
            || self.shares_access(record)
            || Signature::all_of(record).any(|own| self.fits(&own))
            || (self.signature.kind == record.kind && recursions_meet(&self.synonyms, record))
    }

    /// Whether the first release saved that finding, and would have counted this run under it.
    fn was_of(&self, record: &Record) -> bool {
        self.signature.kind == record.kind
            && record.former_signatures.is_none()
            && record.signatures().any(|key| self.former.iter().any(|former| former == key))
    }

    /// Whether a rebuild or other rules for signatures could turn that finding into this.
    pub(super) fn resembles(&self, record: &Record) -> bool {
        let kind = self.signature.kind;
        let former = self.former.iter().map(|key| Signature { kind, key: key.clone() });
        let mut ours = [self.signature.clone()].into_iter().chain(former);
        // Behind a helper, the function that called it must be the same too.
        let theirs = record.stack.iter().filter(|frame| !frame.runtime);
        let caller =
            theirs.clone().any(|it| it.helper).then(|| theirs.clone().find(|it| !it.helper));
        let has_caller = caller
            .flatten()
            .is_none_or(|caller| self.stack.iter().any(|frame| frame.function == caller.function));
        self.is_surely_of(record)
            || (has_caller
                && ours.any(|it| Signature::all_of(record).any(|own| own.resembles(&it))))
    }

    /// Whether it died of a signal that a tracer is told of in time, and yet has no stack.
    pub(crate) fn lacks_trace(&self) -> bool {
        let signal = self.verdict.outcome.bare_signal();
        signal.is_some_and(|signal| signal.0 != libc::SIGKILL) && self.stack.is_empty()
    }

    /// The output from the line on which the deciding report begins, if there is one.
    pub(crate) fn report(&self) -> Option<String> {
        report(&self.verdict)
    }
}

/// Whether two records, perhaps of different folders, are of one bug.
pub(crate) fn is_same_finding(ours: &Record, theirs: &Record) -> bool {
    ours.kind == theirs.kind
        && (ours.id == theirs.id
            || Signature::all_of(theirs).any(|signature| signature.is_of(ours))
            || Signature::all_of(ours)
                .any(|a| Signature::all_of(theirs).any(|b| a.complains_as(&b)))
            || ours.signatures().any(|key| heap::is_access(key, theirs))
            || theirs.signatures().any(|key| heap::is_access(key, ours))
            || recursions_meet(&ours.synonyms, theirs)
            || recursions_meet(&theirs.synonyms, ours))
}

/// Whether a signature with these synonyms is that of a recursion which passes a function of the
/// recursion in `record`. Other synonyms hold the signature itself, and so add nothing.
fn recursions_meet(synonyms: &[String], record: &Record) -> bool {
    let mut theirs = record.signatures().chain(record.synonyms.iter().map(String::as_str));
    theirs.any(|name| synonyms.iter().any(|synonym| synonym == name))
}

fn clipped(key: &str) -> String {
    key.chars().take(LONGEST_KEY).collect()
}

fn report(verdict: &Verdict) -> Option<String> {
    let before = &verdict.run.output[..verdict.report_at?];
    let line = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    Some(text::plain(&verdict.run.output[line..]))
}

/// `None` if the outcome is no finding.
pub(super) fn kind_of(outcome: &Outcome) -> Option<Kind> {
    match outcome {
        Outcome::Accepted | Outcome::Rejected(_) | Outcome::Cut => None,
        Outcome::Crash(_) => Some(Kind::Crash),
        Outcome::Hang => Some(Kind::Hang),
        Outcome::Oom(_) => Some(Kind::Oom),
        Outcome::Leak => Some(Kind::Leak),
        Outcome::Mismatch(_) => Some(Kind::Mismatch),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rebuild_changes_lines_offsets_and_callers_but_not_the_error_or_its_function() {
        let resemble = |keys: [&str; 2]| {
            let [ours, theirs] = keys.map(|key| Signature { kind: Kind::Crash, key: key.into() });
            ours.resembles(&theirs)
        };
        assert!(resemble(["SIGFPE in f a.c:1 < g a.c:9", "SIGFPE in f a.c:20 < main a.c:30"]));
        assert!(resemble(["SIGFPE in f+0x1a", "SIGFPE in f.isra.0+0x2"]));
        assert!(resemble(["SIGFPE in reader+0x11d0", "SIGFPE in reader+0x1220"]));
        assert!(resemble(["panic at src/a.rs:3:9", "panic at src/a.rs:4:5"]));
        assert!(!resemble(["SIGFPE in f a.c:1 < g a.c:9", "SIGFPE in h a.c:1 < g a.c:9"]));
        assert!(!resemble(["SIGFPE in f a.c:1", "memory error in f a.c:1"]));
    }
}
