//! Samples as values of the model, where its grammar or schema takes them.

use quickfuzz_formats::{Model, Tape};
use rand::{Rng, RngCore};

use super::samples::Sample;
use super::{Case, Purpose, Recipe, quiet};
use crate::input::{Input, Structure};

/// The tape of a file that the model can read.
pub(crate) fn tape(model: &Model, file: &[u8]) -> Option<Tape> {
    quiet::hushed(true, || model.parse(file))
}

impl Recipe {
    /// The case of a file that has no tape, as the model would write it.
    pub(super) fn as_value(&self, file: &Case) -> Option<Case> {
        let tape = file.sample.as_ref().and_then(|_| tape(&self.model, file.input()))?;
        let bytes = quiet::hushed(true, || self.model.replay(&tape)).ok()?;
        let value =
            Case::new(Purpose::Replay, Input { bytes, structure: Some(Structure::Tape(tape)) });
        Some(Case { conditions: file.conditions.clone(), sample: file.sample.clone(), ..value })
    }

    /// A sample's value after a few edits, which may take parts of another's or of a new one.
    pub(super) fn splice(&self, sample: &Sample, rng: &mut impl RngCore) -> Option<Input> {
        let own = self.tape_of(sample)?;
        let other =
            rng.random_bool(0.5).then(|| self.tape_of(self.samples.draw(rng.next_u64())?.0));
        let donor = other.flatten().unwrap_or_else(|| self.model.record(rng.next_u64()));
        let (bytes, tape) =
            quiet::hushed(true, || self.model.mutate(&own, &donor, rng.next_u64())).ok()?;
        Some(Input { bytes, structure: Some(Structure::Tape(tape)) })
    }

    fn tape_of(&self, sample: &Sample) -> Option<Tape> {
        self.description.as_ref()?;
        let parse = || Some(tape(&self.model, &self.samples.bytes(sample)?)?.to_bytes());
        Tape::from_bytes(sample.tape.get_or_init(parse).as_ref()?)
    }
}
