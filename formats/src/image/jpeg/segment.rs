//! Markers and their segments (§B.1.1).

use std::ops::Range;

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Blob, Boundary, Claim, Damage, Order, Part, Put, Times};

/// Table B.1.
pub(super) mod marker {
    pub const SOF0: u8 = 0xc0;
    pub const DHT: u8 = 0xc4;
    pub const DAC: u8 = 0xcc;
    pub const RST0: u8 = 0xd0;
    pub const SOI: u8 = 0xd8;
    pub const EOI: u8 = 0xd9;
    pub const SOS: u8 = 0xda;
    pub const DQT: u8 = 0xdb;
    pub const DNL: u8 = 0xdc;
    pub const DRI: u8 = 0xdd;
    pub const DHP: u8 = 0xde;
    pub const EXP: u8 = 0xdf;
    pub const APP0: u8 = 0xe0;
    pub const COM: u8 = 0xfe;
}

/// The most bytes after a segment's length.
pub(super) const MAX_BODY: usize = 0xffff - 2;

#[derive(Generate)]
pub(super) enum Framing {
    Proper,
    /// Fill bytes come before the marker (§B.1.1.2).
    #[generate(weight = 0.05)]
    Filled(#[generate(range = 1..=4)] usize),
    #[generate(lie, weight = 0.2)]
    AfterGarbage(Blob),
    #[generate(lie, weight = 0.3)]
    Length(Boundary),
    #[generate(lie, weight = 0.2)]
    LengthOff(#[generate(range = -4..=4)] i8),
    #[generate(lie)]
    Damaged(Damage),
    #[generate(lie, weight = 0.2)]
    Missing,
    #[generate(lie, weight = 0.2)]
    Twice,
    #[generate(lie, weight = 0.03)]
    Many(Times),
    /// The file ends after so many bytes of it.
    #[generate(lie, weight = 0.3)]
    EndsFile(#[generate(range = 1..=24)] usize),
}

/// The segments and scans of a file, before they are put in order.
pub(super) struct Segments {
    pub bytes: Output,
    /// Each, and whether the file ends with it.
    parts: Vec<(Range<usize>, bool)>,
}

impl Segments {
    pub fn new(out: &Output) -> Self {
        let mut bytes = Output::new(out.room());
        bytes.reserve(2048);
        Self { bytes, parts: Vec::with_capacity(32) }
    }

    /// Adds bytes that are no segment.
    pub fn bare(&mut self, encode: impl FnOnce(&mut Output)) {
        let start = self.bytes.len();
        encode(&mut self.bytes);
        self.parts.push((start..self.bytes.len(), false));
    }

    pub fn add(&mut self, marker: u8, framing: &Framing, body: &dyn Fn(&mut Output)) {
        self.add_with(marker, framing, body, &[]);
    }

    /// Adds a segment, and the entropy-coded data that goes wherever it goes.
    pub fn add_with(
        &mut self,
        marker: u8,
        framing: &Framing,
        body: &dyn Fn(&mut Output),
        data: &[u8],
    ) {
        let start = self.bytes.len();
        framing.present().write(&mut self.bytes, |out| {
            framing.write(out, marker, body);
            out.put(data);
        });
        if let Framing::EndsFile(len) = framing {
            self.bytes.truncate(start + len);
        }
        self.parts.push((start..self.bytes.len(), matches!(framing, Framing::EndsFile(_))));
    }

    pub fn finish(mut self, out: &mut Output, order: Order, [start, end]: [Part; 2]) {
        order.apply(&mut self.parts);
        out.reserve(self.bytes.len() + 4);
        start.write(out, |out| out.put([0xff, marker::SOI]));
        for (range, ends_file) in self.parts {
            out.put(&self.bytes[range]);
            if ends_file {
                return;
            }
        }
        end.write(out, |out| out.put([0xff, marker::EOI]));
    }
}

impl Framing {
    fn present(&self) -> Part {
        match *self {
            Self::Missing => Part::Missing,
            Self::Twice => Part::Twice,
            Self::Many(times) => Part::Many(times),
            _ => Part::Once,
        }
    }

    fn length(&self) -> Claim {
        match *self {
            Self::Length(lie) => Claim::Boundary(lie),
            Self::LengthOff(by) => Claim::off_by(by),
            _ => Claim::True,
        }
    }

    fn write(&self, out: &mut Output, marker: u8, body: &dyn Fn(&mut Output)) {
        match self {
            Self::Filled(count) => out.put(&[0xff; 4][..*count]),
            Self::AfterGarbage(garbage) => out.put(garbage.bytes()),
            _ => {}
        }
        out.put([0xff, marker]);
        let start = out.len();
        out.be16(0);
        match self {
            Self::Damaged(damage) => damage.write(out, body),
            _ => body(out),
        }
        out.truncate(start + 2 + MAX_BODY);
        let length = self.length().u16(out.len() - start);
        out[start..start + 2].copy_from_slice(&length.to_be_bytes());
    }
}
