//! The signatures of mismatches, which have no stack.
//!
//! One that has a complaint is `WHAT: COMPLAINT`. One run shows only `WHAT` of a wrong output. Its
//! finding's signature goes on from there, with what the minimized file has turned out to need.

use super::{Diagnosis, Signature, clipped};
use crate::exec::Mode;
use crate::oracle::{Mismatch, Verdict, complaint};
use crate::outdir::schema::Kind;

impl Diagnosis {
    pub(super) fn of_mismatch(mismatch: &Mismatch, verdict: &Verdict) -> Self {
        let complaint = mismatch.complaint();
        let key = complaint.map_or_else(|| mismatch.to_string(), |it| format!("{mismatch}: {it}"));
        Self {
            signature: Signature { kind: Kind::Mismatch, key: clipped(&key) },
            synonyms: Vec::new(),
            stack: Vec::new(),
            is_vague: complaint.is_none(),
            verdict: verdict.clone(),
            mode: Mode::Quick,
            former: Vec::new(),
            block: None,
        }
    }

    /// Whether it is a wrong output whose cause is yet to be found.
    pub(in crate::triage) fn lacks_cause(&self) -> bool {
        self.signature.kind == Kind::Mismatch && self.is_vague
    }

    /// The same, once its minimized file is known to need these constructions.
    pub(in crate::triage) fn needing(self, constructions: &[String]) -> Self {
        match constructions {
            [] => self.caused_by(" for the simplest file"),
            _ => self.caused_by(&format!(" with {}", constructions.join(", "))),
        }
    }

    /// The same for a file that no model makes, by the [shape](crate::oracle::Contrast::shape) of
    /// the difference.
    pub(in crate::triage) fn shaped(self, shape: &str) -> Self {
        self.caused_by(&format!(", {shape}"))
    }

    /// Makes it one with the findings whose minimized files differ as `smallest` does. Many
    /// constructions may write the token that one bug gets wrong.
    pub(in crate::triage) fn differing_as(self, smallest: &Verdict) -> Self {
        let edit = smallest.contrast.as_ref().and_then(|contrast| contrast.edit());
        let synonym = edit.map(|edit| format!("{}, {edit}", smallest.outcome));
        Self { synonyms: Vec::from_iter(synonym), ..self }
    }

    fn caused_by(mut self, cause: &str) -> Self {
        self.signature.key = clipped(&(self.signature.key + cause));
        Self { is_vague: false, ..self }
    }

    /// Whether it is a mismatch that may be the one with this signature.
    pub(super) fn fits(&self, other: &Signature) -> bool {
        (self.lacks_cause()
            && other.kind == Kind::Mismatch
            && other.key.starts_with(&self.signature.key))
            || self.signature.complains_as(other)
    }
}

impl Signature {
    /// Whether both are mismatches of one kind, with one complaint.
    pub(super) fn complains_as(&self, other: &Self) -> bool {
        let both = self.key.split_once(": ").zip(other.key.split_once(": "));
        [self.kind, other.kind] == [Kind::Mismatch; 2]
            && both.is_some_and(|(a, b)| a.0 == b.0 && complaint::are_alike(a.1, b.1))
    }
}
