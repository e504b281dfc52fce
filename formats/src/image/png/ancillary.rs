//! The chunks that a viewer can do without (§11.3.4, §11.3.5, and the registered extensions).

use std::fmt;

use quickfuzz_generate::{FromLiteral, Generate, Literal, Role};

use super::chunk::{Body, Chunk, Chunks, Place};
use super::encode::Image;
use super::text::{Decimal, Keyword, Text};
use crate::image::exif::Exif;
use crate::parts::{Blob, Claim, Fill, Number, Phrase, Put, Word};
use crate::{Encode, Output};

/// Those of which a file has at most one.
#[derive(Generate)]
pub(super) struct Metadata {
    #[generate(chance = 0.15)]
    density: Option<Chunk<Density>>,
    #[generate(chance = 0.15)]
    offset: Option<Chunk<Offset>>,
    #[generate(chance = 0.2)]
    calibration: Option<Chunk<Calibration>>,
    #[generate(chance = 0.25)]
    scale: Option<Chunk<Scale>>,
    #[generate(chance = 0.1)]
    stereo: Option<Chunk<Stereo>>,
    #[generate(chance = 0.2)]
    time: Option<Chunk<Time>>,
    #[generate(chance = 0.06)]
    exif: Option<Box<Chunk<Exif>>>,
    /// The time and the Exif data come after the image data.
    #[generate(chance = 0.3)]
    late: bool,
}

/// `pHYs`.
#[derive(Generate)]
struct Density([Number<1, 12_000>; 2], Number<0, 1>);

/// `oFFs`.
#[derive(Generate)]
struct Offset([i32; 2], Number<0, 1>);

/// `pCAL`.
#[derive(Generate)]
struct Calibration {
    purpose: Keyword,
    lowest: i16,
    span: Number<1, 65_535>,
    equation: Number<0, 3>,
    count: Claim,
    unit: Phrase,
    /// As many as the equation takes, each perhaps negated.
    parameters: [(bool, Decimal); 2],
}

/// `sCAL`.
#[derive(Generate)]
struct Scale {
    unit: Number<1, 2>,
    width: Decimal,
    height: Decimal,
}

/// `sTER`.
#[derive(Generate)]
struct Stereo(Number<0, 1>);

/// `tIME`.
#[derive(Generate)]
struct Time {
    year: Number<1996, 2100>,
    month: Number<1, 12>,
    day: Day,
    hour: Number<0, 23>,
    minute: Number<0, 59>,
    second: Number<0, 60>,
}

#[derive(Generate)]
enum Day {
    InAnyMonth(#[generate(range = 1..=28)] u8),
    #[generate(lie)]
    PastSomeMonths(#[generate(range = 29..=34)] u8),
    #[generate(lie, weight = 0.5)]
    Zero,
}

/// The chunks of which a file may have many.
#[derive(Generate)]
pub(super) enum Extra {
    #[generate(weight = 7)]
    Text(Text),
    /// `sPLT`.
    #[generate(weight = 2)]
    SuggestedPalette {
        name: Keyword,
        sixteen_bit: bool,
        depth: Claim,
        #[generate(range = 0..=9)]
        entries: usize,
        colours: Fill,
    },
    /// `gIFg`.
    #[generate(weight = 0.1)]
    GifControl { disposal: Number<0, 3>, waits_for_input: bool, delay: u16 },
    /// `gIFx`.
    #[generate(weight = 0.3)]
    GifApplication(Word, Blob),
    /// `gIFt`, which is deprecated.
    #[generate(exotic, weight = 0.3)]
    GifText(Fill, Phrase),
    /// `vpAg`, ImageMagick's virtual page.
    #[generate(weight = 2)]
    VirtualPage([Number<0, 1000>; 2], Number<0, 1>),
    /// A private chunk that some program writes, or that none does.
    #[generate(weight = 2)]
    Private(PrivateName, Blob),
    /// Public chunks that few readers know.
    #[generate(exotic, weight = 0.5)]
    Rare(#[generate(with = |source| *source.pick(RARE))] &'static str, Blob),
}

#[derive(Generate)]
#[generate(with = |source| PrivateName(**source.pick(PRIVATE)), literal)]
pub(super) struct PrivateName([u8; 4]);

const PRIVATE: &[&[u8; 4]] =
    &[b"prIv", b"prIV", b"caNv", b"orNT", b"npTc", b"npLb", b"exIf", b"zxIf"];
const RARE: &[&str] = &["dSIG", "fRAc", "iDOT", "caBX", "pUBl", "rsvd"];

impl FromLiteral for PrivateName {
    /// Any other name may be one that gives the chunk's data a meaning.
    fn from_literal(literal: &Literal) -> Option<(Self, Role)> {
        let Literal::Bytes(name) = literal else { return None };
        Some((Self(name[..].try_into().ok()?), Role::Lie))
    }

    fn to_literal(&self) -> Option<Literal> {
        Some(Literal::Bytes(self.0.to_vec()))
    }
}

impl fmt::Debug for PrivateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

impl Metadata {
    pub fn add_to(&self, chunks: &mut Chunks<'_>) {
        chunks.add(Place::BeforeData, &self.density);
        chunks.add(Place::BeforeData, &self.offset);
        chunks.add(Place::BeforeData, &self.calibration);
        chunks.add(Place::BeforeData, &self.scale);
        chunks.add(Place::BeforeData, &self.stereo);
        let place = if self.late { Place::AfterData } else { Place::BeforePalette };
        chunks.add(place, &self.time);
        chunks.add(place, self.exif.as_deref());
    }
}

impl Chunk<Extra> {
    /// Those before the image data go on alternate sides of the palette.
    pub fn add_to(&self, chunks: &mut Chunks<'_>, position: usize, is_late: bool) {
        let place = match self.0 {
            Extra::SuggestedPalette { .. } => Place::BeforeData,
            _ if is_late => Place::AfterData,
            _ if position.is_multiple_of(2) => Place::BeforePalette,
            _ => Place::BeforeData,
        };
        chunks.add(place, [self]);
    }
}

impl Body for Density {
    fn name(&self) -> [u8; 4] {
        *b"pHYs"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        self.0.iter().for_each(|pixels| out.be32(pixels.u32()));
        out.push(self.1.u8());
    }
}

impl Body for Offset {
    fn name(&self) -> [u8; 4] {
        *b"oFFs"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        out.put(self.0.map(i32::to_be_bytes).as_flattened());
        out.push(self.1.u8());
    }
}

impl Body for Calibration {
    fn name(&self) -> [u8; 4] {
        *b"pCAL"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        let count = [2, 3, 3, 4][self.equation.usual() as usize];
        self.purpose.encode(out);
        out.be32(self.lowest as u32);
        out.be32((self.lowest as u32).wrapping_add(self.span.u32()));
        out.put([self.equation.u8(), self.count.u8(count)]);
        out.put(&self.unit);
        for (is_negative, parameter) in self.parameters.iter().cycle().take(count) {
            let has_sign = matches!(parameter, Decimal::Positive { plus: true, .. });
            out.put(if *is_negative && !has_sign { "\0-" } else { "\0" });
            parameter.encode(out);
        }
    }
}

impl Body for Scale {
    fn name(&self) -> [u8; 4] {
        *b"sCAL"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        out.push(self.unit.u8());
        self.width.encode(out);
        out.push(0);
        self.height.encode(out);
    }
}

impl Body for Stereo {
    fn name(&self) -> [u8; 4] {
        *b"sTER"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        out.push(self.0.u8());
    }
}

impl Body for Time {
    fn name(&self) -> [u8; 4] {
        *b"tIME"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        let day = match self.day {
            Day::InAnyMonth(day) | Day::PastSomeMonths(day) => day,
            Day::Zero => 0,
        };
        out.be16(self.year.u16());
        out.put([self.month.u8(), day, self.hour.u8(), self.minute.u8(), self.second.u8()]);
    }
}

impl Body for Exif {
    fn name(&self) -> [u8; 4] {
        *b"eXIf"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        Encode::encode(self, out);
    }
}

impl Body for Extra {
    fn name(&self) -> [u8; 4] {
        match self {
            Self::Text(text) => text.name(),
            Self::SuggestedPalette { .. } => *b"sPLT",
            Self::GifControl { .. } => *b"gIFg",
            Self::GifApplication(..) => *b"gIFx",
            Self::GifText(..) => *b"gIFt",
            Self::VirtualPage(..) => *b"vpAg",
            Self::Private(PrivateName(name), _) => *name,
            Self::Rare(name, _) => std::array::from_fn(|at| name.as_bytes()[at]),
        }
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        match self {
            Self::Text(text) => text.encode(out, image),
            Self::SuggestedPalette { name, sixteen_bit, depth, entries, colours } => {
                let (bits, entry_len) = if *sixteen_bit { (16, 10) } else { (8, 6) };
                name.encode(out);
                out.push(depth.u8(bits));
                out.put(colours.bytes(entries * entry_len));
            }
            Self::GifControl { disposal, waits_for_input, delay } => {
                out.put([disposal.u8(), (*waits_for_input).into()]);
                out.be16(*delay);
            }
            Self::GifApplication(name, data) => {
                write!(out, "{name:8.8}1.0");
                out.put(data.bytes());
            }
            Self::GifText(grid, text) => {
                out.put(grid.bytes(24));
                out.put(text);
            }
            Self::VirtualPage(size, unit) => {
                size.iter().for_each(|side| out.be32(side.u32()));
                out.push(unit.u8());
            }
            Self::Private(_, data) | Self::Rare(_, data) => out.put(data.bytes()),
        }
    }
}
