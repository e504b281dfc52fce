//! The framing of chunks (§5.3) and their order (§5.6).

use std::ops::Range;

use quickfuzz_generate::Generate;

use super::encode::Image;
use crate::Output;
use crate::parts::{Boundary, Checksum, Claim, Damage, Order, Part, Put, Times};

/// The data of a chunk.
pub(super) trait Body {
    fn name(&self) -> [u8; 4];
    fn encode(&self, out: &mut Output, image: &Image);
}

#[derive(Generate)]
pub(super) struct Chunk<T>(pub T, pub Framing);

/// At most one lie about a chunk. The shared [`Part`], [`Claim`] and [`Checksum`] tell it; they are
/// no fields here, since users select these variants by name.
#[derive(Generate)]
pub(super) enum Framing {
    Proper,
    #[generate(lie, weight = 0.1)]
    Length(Boundary),
    #[generate(lie, weight = 0.05)]
    LengthOff(#[generate(range = -4..=4)] i8),
    #[generate(lie, weight = 0.3)]
    WrongCrc,
    /// A byte of the name has one bit flipped.
    #[generate(lie, weight = 0.05)]
    Misnamed {
        #[generate(range = 0..4)]
        byte: usize,
        #[generate(range = 5..8)]
        bit: u8,
    },
    #[generate(lie)]
    Damaged(Damage),
    #[generate(lie, weight = 0.1)]
    Missing,
    #[generate(lie, weight = 0.3)]
    Twice,
    #[generate(lie, weight = 0.03)]
    Many(Times),
    #[generate(lie, weight = 0.8)]
    Moved(Place),
}

/// The stretches of a file, in order.
#[derive(Clone, Copy, Generate, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    #[generate(weight = 2)]
    BeforeHeader,
    #[generate(skip)]
    Header,
    BeforePalette,
    #[generate(skip)]
    Palette,
    BeforeData,
    #[generate(skip)]
    Data,
    #[generate(weight = 3)]
    AfterData,
    #[generate(weight = 0.3)]
    End,
}

/// The chunks of a file, before they are put in order.
pub(super) struct Chunks<'a> {
    pub image: &'a Image,
    bytes: Output,
    places: Vec<(Place, Range<usize>)>,
}

impl<'a> Chunks<'a> {
    pub fn new(out: &Output, image: &'a Image) -> Self {
        let mut bytes = Output::new(out.room());
        bytes.reserve(2048);
        Self { image, bytes, places: Vec::with_capacity(32) }
    }

    /// An output with what is left of the budget.
    pub fn out(&self) -> &Output {
        &self.bytes
    }

    pub fn add<'c, T: Body + 'c>(
        &mut self,
        place: Place,
        chunks: impl IntoIterator<Item = &'c Chunk<T>>,
    ) {
        chunks.into_iter().for_each(|Chunk(body, framing)| self.add_body(place, body, framing));
    }

    pub fn add_body(&mut self, place: Place, body: &dyn Body, framing: &Framing) {
        let image = self.image;
        self.write(place, body.name(), framing, &|out| body.encode(out, image));
    }

    pub fn write(
        &mut self,
        place: Place,
        name: [u8; 4],
        framing: &Framing,
        body: &dyn Fn(&mut Output),
    ) {
        let place = if let Framing::Moved(to) = *framing { to } else { place };
        let start = self.bytes.len();
        framing.present().write(&mut self.bytes, |out| framing.write(out, name, body));
        self.places.push((place, start..self.bytes.len()));
    }

    pub fn finish(mut self, out: &mut Output, order: Order) {
        self.places.sort_by_key(|chunk| chunk.0);
        order.apply(&mut self.places);
        out.reserve(self.bytes.len());
        self.places.into_iter().for_each(|(_, range)| out.put(&self.bytes[range]));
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

    fn crc(&self) -> Checksum {
        if matches!(self, Self::WrongCrc) { Checksum::BitFlipped(0) } else { Checksum::True }
    }

    fn write(&self, out: &mut Output, mut name: [u8; 4], body: &dyn Fn(&mut Output)) {
        if let Self::Misnamed { byte, bit } = *self {
            name[byte] ^= 1 << bit;
        }
        let start = out.len();
        out.be32(0);
        out.put(name);
        match self {
            Self::Damaged(damage) => damage.write(out, body),
            _ => body(out),
        }
        let length = self.length().u32(out.len() - start - 8);
        out[start..start + 4].copy_from_slice(&length.to_be_bytes());
        let crc = crc32fast::hash(&out[start + 4..]);
        out.be32(self.crc().of(crc));
    }
}
