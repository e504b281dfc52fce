//! Finds a small input with a finding's signature.
//!
//! A file that a model made or can read is shrunk on its tape, and any other on its tree, so that
//! lengths and checksums stay right. What is left of a tree is then shrunk on its bytes.

mod bytes;
mod options;
mod search;
mod tree;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use quickfuzz_formats::{Model, Tape};
use quickfuzz_generate::Blame;

use super::{Diagnosis, Examiner};
use crate::cases::{parsed, quiet};
use crate::exec::Error;
use crate::input::{Conditions, Stimulus};
use crate::oracle::Timing;
use crate::outdir::schema::Kind;
pub(crate) use options::OptionShrinker;
use search::Search;

/// A result must have the signature this many times in a row. An overflow that has been shrunk to
/// the very edge of its mapping may crash only where the addresses happen to fall that way.
const CONFIRMATIONS: u32 = 4;

/// One job of shrinking.
pub(crate) struct Shrinker<'a> {
    pub input: &'a [u8],
    pub conditions: &'a Conditions,
    pub goal: &'a Diagnosis,
    pub model: Option<&'a Model>,
    /// That of the value that the input is, or was mutated from.
    pub tape: Option<&'a Tape>,
    /// Whether to go on with the tree and the bytes of a file that has been shrunk on its tape.
    pub cuts_bytes: bool,
    /// Whether the input itself fails every time, so that the result can be held to that.
    pub is_reliable: bool,
    /// The time limit of a run, and that of the whole job.
    pub timeout: Duration,
    pub budget: Duration,
}

/// The smallest input that was found.
pub(crate) struct Shrunk {
    pub bytes: Vec<u8>,
    /// The choices that generate these very bytes, if any do.
    pub tape: Option<Tape>,
    /// What the failure needs of those choices.
    pub blame: Option<Blame>,
    /// How these bytes fail, unless they were not run for that.
    pub failure: Option<Diagnosis>,
    /// How many files were tried on the target.
    pub runs: u64,
    /// False if the budget, a signal or an error ended the search.
    pub is_complete: bool,
}

impl Diagnosis {
    /// The time limit for the candidates, when its input is shrunk.
    pub(crate) fn shrinking_limit(&self, timing: &Timing) -> Duration {
        timing.rerun_limit(self.signature.kind == Kind::Hang, self.verdict.run.elapsed)
    }

    /// Whether a few more runs of it are quick enough to be worth making.
    fn can_be_confirmed(&self) -> bool {
        matches!(self.signature.kind, Kind::Crash | Kind::Mismatch) && !self.is_slow()
    }
}

impl Shrinker<'_> {
    /// The best so far is returned in any case, beside the error that ended the search, if one did.
    pub(crate) fn run(&self, examiner: &mut Examiner<'_>) -> (Shrunk, Result<(), Error>) {
        let deadline = Instant::now() + self.budget;
        let (mut runs, mut error) = (0, None);
        let whole = Stimulus::new(self.input, self.conditions);
        let served = self.is_reliable.then(|| examiner.served_goal(whole, self.goal, self.timeout));
        // An error here will come again.
        let served = served.and_then(Result::ok).flatten();
        let mut passes = |file: &[u8], times: u32| {
            for _ in 0..times {
                runs += 1;
                // The proof, and the search after one has failed, take fresh processes.
                match self.fails(examiner, file, served.as_ref().filter(|_| times == 1)) {
                    Ok(true) => {}
                    Ok(false) => return ControlFlow::Continue(false),
                    Err(cause) => {
                        error = Some(cause);
                        return ControlFlow::Break(());
                    }
                }
            }
            ControlFlow::Continue(true)
        };
        let mut shrunk = self.search(deadline, &mut |file| passes(file, 1));
        let needs_proof = self.is_reliable && self.goal.can_be_confirmed();
        if needs_proof && passes(&shrunk.bytes, CONFIRMATIONS - 1) == ControlFlow::Continue(false) {
            shrunk = self.search(deadline, &mut |file| passes(file, CONFIRMATIONS));
        }
        let smallest = Stimulus::new(&shrunk.bytes, self.conditions);
        let quoted = error.map_or_else(|| examiner.quote(smallest, self.goal, self.timeout), Err);
        let result = quoted.map(|failure| shrunk.failure = failure);
        (Shrunk { runs, ..shrunk }, result)
    }

    /// By the engine, if the input fails as `served` there.
    fn fails(
        &self,
        examiner: &mut Examiner<'_>,
        file: &[u8],
        served: Option<&Diagnosis>,
    ) -> Result<bool, Error> {
        let input = Stimulus::new(file, self.conditions);
        if let Some(served) = served {
            let is_alike =
                examiner.serve(input, self.timeout)?.is_some_and(|it| it.is_same(served));
            if !is_alike || served.is_same(self.goal) || served.is_definite() {
                return Ok(is_alike);
            }
        }
        examiner.matches(input, self.goal, self.timeout)
    }

    fn search(
        &self,
        deadline: Instant,
        passes: &mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
    ) -> Shrunk {
        let mut search = Search::new(self.input, Some(deadline), passes);
        let tape = self.model.and_then(|model| {
            let own = self.tape.and_then(|tape| self.shrink_tape(model, tape, &mut search));
            own.or_else(|| self.shrink_tape(model, &parsed::tape(model, self.input)?, &mut search))
        });
        let generated = search.best().len();
        // Cut anywhere, a file is no longer known to be valid.
        if (tape.is_none() || self.cuts_bytes) && !self.conditions.is_valid {
            // A break shows in `is_complete`.
            let _ = tree::shrink(&mut search);
            let _ = bytes::shrink(&mut search);
        }
        let (tape, is_complete) =
            (tape.filter(|_| search.best().len() == generated), !search.is_over());
        let blame = self.model.zip(tape).map(|(model, tape)| blame(model, &tape, &mut search));
        let tape = blame.as_ref().map(|blame| blame.tape.clone());
        Shrunk { bytes: search.best().to_vec(), tape, blame, failure: None, runs: 0, is_complete }
    }

    /// The tape of the search's best file, unless the mutation is needed or gives a smaller one.
    fn shrink_tape(&self, model: &Model, tape: &Tape, search: &mut Search) -> Option<Tape> {
        let original = quiet::hushed(true, || model.replay(tape)).ok()?;
        if original != self.input && !search.restart_from(&original).continue_value()? {
            return None;
        }
        let offer = |file: Vec<u8>| quiet::hushed(false, || search.offer(&file));
        let tape = quiet::hushed(true, || model.shrink(tape, offer));
        if search.best().len() > self.input.len() {
            let _ = search.offer(self.input);
            return None;
        }
        Some(tape)
    }
}

/// Makes the file with the fewest lies the search's best, even if it is longer.
fn blame(model: &Model, tape: &Tape, search: &mut Search) -> Blame {
    let test = |file: Vec<u8>| quiet::hushed(false, || search.test(&file));
    let blame = quiet::hushed(true, || model.blame(tape, test));
    if let Ok(file) = quiet::hushed(true, || model.replay(&blame.tape)) {
        // It is known to fail, so this takes no run.
        let _ = search.restart_from(&file);
    }
    blame
}
