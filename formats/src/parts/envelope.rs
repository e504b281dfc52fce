//! What can be wrong with any record that has a length and a body.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Claim, Damage, Part, Times, Wrong};

#[derive(Clone, Copy, Default, Generate)]
pub(crate) struct Envelope(#[generate(lie, weight = 2)] pub Option<RecordFlaw>);

/// It belongs inside a lie, so its variants have no marks.
#[derive(Clone, Copy, Generate)]
pub(crate) enum RecordFlaw {
    #[generate(weight = 3)]
    Length(Wrong),
    #[generate(weight = 4)]
    Damaged(Damage),
    Missing,
    Twice,
    #[generate(weight = 0.1)]
    Many(Times),
}

impl Envelope {
    /// Appends a record. `frame` is given the body that `encode` writes, and the claim for its
    /// length.
    pub fn write(
        self,
        out: &mut Output,
        encode: &dyn Fn(&mut Output),
        frame: &dyn Fn(&mut Output, &[u8], Claim),
    ) {
        let body = out.nested(|out| match self.0 {
            Some(RecordFlaw::Damaged(damage)) => damage.write(out, encode),
            _ => encode(out),
        });
        self.presence().write(out, |out| frame(out, &body, self.length()));
    }

    pub fn length(self) -> Claim {
        if let Some(RecordFlaw::Length(wrong)) = self.0 { wrong.claim() } else { Claim::True }
    }

    pub fn presence(self) -> Part {
        match self.0 {
            Some(RecordFlaw::Missing) => Part::Missing,
            Some(RecordFlaw::Twice) => Part::Twice,
            Some(RecordFlaw::Many(times)) => Part::Many(times),
            _ => Part::Once,
        }
    }
}
