//! Windows metafiles ([MS-WMF] §2.3), as RTF and EPS embed them. Lengths count 16-bit words.

use quickfuzz_generate::Generate;

use crate::parts::{Claim, Index, Number, Put, Word};

#[derive(Generate)]
pub(super) struct Metafile {
    size: Claim,
    objects: Claim,
    longest_record: Claim,
    /// Each with its size.
    #[generate(len = 1..=4)]
    records: Vec<(MetafileRecord, Claim)>,
}

#[derive(Generate)]
enum MetafileRecord {
    /// One whose parameters are all coordinates.
    #[generate(weight = 2)]
    Plain(PlainRecord, [Number<1, 100>; 2], #[generate(range = 0..100)] [u16; 6]),
    Polygon {
        is_closed: bool,
        count: Claim,
        #[generate(len = 2..=4, range = 0..100)]
        points: Vec<[u16; 2]>,
    },
    Text(Word, Claim),
    CreatePen {
        style: Number<0, 6>,
        width: Number<0, 9>,
        colour: [u8; 3],
    },
    CreateBrush {
        hatch: Option<Number<0, 5>>,
        colour: [u8; 3],
    },
    Select(Index),
}

/// A function, whose high byte is the number of its parameters.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| PlainRecord(*source.pick(PLAIN)))]
struct PlainRecord(u16);

/// Rectangle, ellipse, rounded rectangle, arc, pie, chord, line, move, the window's origin and
/// extent, clipping, and saving the context.
const PLAIN: &[u16] =
    &[0x41b, 0x418, 0x61c, 0x817, 0x81a, 0x830, 0x213, 0x214, 0x20b, 0x20c, 0x416, 0x01e];

// The other functions (§2.1.1.1).
const SELECT_OBJECT: u16 = 0x12d;
const CREATE_PEN: u16 = 0x2fa;
const CREATE_BRUSH: u16 = 0x2fc;
const POLYGON: u16 = 0x324;
const POLYLINE: u16 = 0x325;
const TEXT_OUT: u16 = 0x521;

impl Metafile {
    pub fn bytes(&self) -> Vec<u8> {
        const HEADER_WORDS: usize = 9;
        const IN_MEMORY: u16 = 1;
        const VERSION: u16 = 0x300;
        const END: [u16; 3] = [3, 0, 0];

        let halves = |length: u32| [length as u16, (length >> 16) as u16];
        let (mut body, mut objects, mut longest) = (Vec::new(), 0, END.len());
        for (record, size) in &self.records {
            let Some(words) = record.words(&mut objects) else { continue };
            longest = longest.max(2 + words.len());
            body.extend(halves(size.u32(2 + words.len())).into_iter().chain(words));
        }
        body.extend(END);
        let header = [
            &[IN_MEMORY, HEADER_WORDS as u16, VERSION][..],
            &halves(self.size.u32(HEADER_WORDS + body.len())),
            &[self.objects.u16(objects)],
            &halves(self.longest_record.u32(longest)),
            &[0],
        ];
        let mut bytes = Vec::new();
        header.concat().into_iter().chain(body).for_each(|word| bytes.le16(word));
        bytes
    }
}

impl MetafileRecord {
    /// Its function and its parameters. `None` if it has no object to select.
    fn words(&self, objects: &mut usize) -> Option<Vec<u16>> {
        let colour_words =
            |[red, green, blue]: [u8; 3]| [u16::from_le_bytes([red, green]), blue.into()];
        *objects += usize::from(matches!(self, Self::CreatePen { .. } | Self::CreateBrush { .. }));
        Some(match self {
            Self::Plain(PlainRecord(function), first, rest) => {
                let words = [&[*function][..], &first.map(Number::u16), rest].concat();
                words[..=usize::from(function >> 8)].to_vec()
            }
            Self::Polygon { is_closed, count, points } => {
                let function = if *is_closed { POLYGON } else { POLYLINE };
                [&[function, count.u16(points.len())], points.as_flattened()].concat()
            }
            Self::Text(text, len) => {
                let pairs = text.as_bytes().chunks(2);
                let pairs = pairs.map(|it| u16::from_le_bytes([it[0], *it.get(1).unwrap_or(&0)]));
                [TEXT_OUT, len.u16(text.len())].into_iter().chain(pairs).chain([50, 10]).collect()
            }
            Self::CreatePen { style, width, colour } => {
                [&[CREATE_PEN, style.u16(), width.u16(), 0][..], &colour_words(*colour)].concat()
            }
            Self::CreateBrush { hatch, colour } => {
                let [low, high] = colour_words(*colour);
                vec![CREATE_BRUSH, hatch.map_or(0, |_| 2), low, high, hatch.map_or(0, Number::u16)]
            }
            Self::Select(Index::Within(_)) if *objects == 0 => return None,
            Self::Select(index) => vec![SELECT_OBJECT, index.of(*objects, 16) as u16],
        })
    }
}
