//! Chains of filters (§7.4).

use quickfuzz_generate::Generate;
use weezl::BitOrder;
use weezl::encode::Encoder;

use super::{Dict, Flaws, Stream, dict};
use crate::Output;
use crate::parts::{Deflate, MsbWriter, Times, words};

/// A filter's name and parameters.
pub(crate) type Stage = (&'static str, Dict);

#[derive(Clone, Copy, Generate)]
pub(crate) struct Filters {
    #[generate(chance = 0.45)]
    compression: Option<Compression>,
    #[generate(chance = 0.15)]
    armour: Option<Armour>,
    #[generate(lie, weight = 2)]
    fault: Option<StreamFault>,
}

#[derive(Clone, Copy, Generate)]
enum Compression {
    Flate(Deflate, #[generate(chance = 0.3)] Option<Predictor>),
    Lzw {
        #[generate(chance = 0.7)]
        early_change: bool,
        #[generate(chance = 0.3)]
        predictor: Option<Predictor>,
    },
    RunLength,
}

#[derive(Clone, Copy, Generate)]
enum Armour {
    Hexadecimal,
    Ascii85,
    Both,
}

/// §7.4.4.4. Rows are narrowed until they divide the data.
#[derive(Clone, Copy, Generate)]
struct Predictor {
    #[generate(with = |source| *source.pick(&[2, 2, 10, 11, 12, 13, 14, 15]))]
    kind: u8,
    #[generate(range = 1..=40)]
    row_len: usize,
    #[generate(range = 1..=4)]
    colours: usize,
    #[generate(with = |source| *source.pick(&[8, 8, 1, 2, 4, 16]))]
    bits: usize,
    flaws: Flaws,
}

#[derive(Clone, Copy, Generate)]
enum StreamFault {
    #[generate(weight = 3)]
    LengthOffBy(#[generate(range = -12..=12)] i8),
    /// The data inside the filters stops after so many 256ths.
    #[generate(weight = 4)]
    ShortData(#[generate(range = 0..=255)] u8),
    /// So does the data that the filters made.
    #[generate(weight = 2)]
    ShortEncoding(#[generate(range = 0..=255)] u8),
    #[generate(weight = 3)]
    ByteChanged(#[generate(range = 0..=u16::MAX)] u16, #[generate(range = 1..=255)] u8),
    /// The data is said to be in one more coding.
    #[generate(weight = 3)]
    Mislabelled(FilterName),
    LongChain(FilterName, Times),
}

words! {
    pub(crate) FilterName = [
        "FlateDecode", "LZWDecode", "RunLengthDecode", "ASCIIHexDecode", "ASCII85Decode",
        "CCITTFaxDecode", "DCTDecode", "JBIG2Decode", "JPXDecode", "Crypt", "Fl", "CCF", "Unknown",
    ];
}

impl Filters {
    pub const NONE: Self = Self { compression: None, armour: None, fault: None };

    /// What to give as the length of `actual` encoded bytes.
    pub fn length(self, actual: usize) -> usize {
        match self.fault {
            Some(StreamFault::LengthOffBy(by)) => actual.wrapping_add_signed(by.into()),
            _ => actual,
        }
    }
}

impl Stream {
    /// The encoded data, and the filters in the order that decodes it.
    pub fn encoded(&self, out: &Output) -> (Vec<u8>, Vec<Stage>) {
        let Filters { compression, armour, fault } = self.filters;
        let (mut data, mut stages) = (self.data.clone(), Vec::from_iter(self.codec.clone()));
        match fault {
            Some(StreamFault::ShortData(share)) => shorten(&mut data, share),
            Some(StreamFault::Mislabelled(name)) => stages.push((name.0, Dict::default())),
            Some(StreamFault::LongChain(name, times)) => {
                stages.resize(times.fitting(out, 64), (name.0, Dict::default()));
            }
            _ => {}
        }
        if let Some(compression) = compression {
            data = out.nested(|out| stages.push(compression.encode(out, &data)));
        }
        if let Some(Armour::Ascii85 | Armour::Both) = armour {
            data = ascii85(&data);
            stages.push(("ASCII85Decode", Dict::default()));
        }
        if let Some(Armour::Hexadecimal | Armour::Both) = armour {
            data = hex(&data);
            data.push(b'>');
            stages.push(("ASCIIHexDecode", Dict::default()));
        }
        match (fault, data.len()) {
            (Some(StreamFault::ShortEncoding(share)), _) => shorten(&mut data, share),
            (Some(StreamFault::ByteChanged(at, mask)), len @ 1..) => {
                data[usize::from(at) % len] ^= mask;
            }
            _ => {}
        }
        stages.reverse();
        (data, stages)
    }
}

fn shorten(data: &mut Vec<u8>, share: u8) {
    data.truncate(data.len() * usize::from(share) / 256);
}

impl Compression {
    fn encode(self, out: &mut Output, data: &[u8]) -> Stage {
        let predicted = |predictor: Option<Predictor>| {
            predictor.map_or_else(|| (data.to_vec(), Dict::default()), |it| it.apply(data))
        };
        match self {
            Self::Flate(deflate, predictor) => {
                let (data, parameters) = predicted(predictor);
                deflate.zlib(out, &data);
                ("FlateDecode", parameters)
            }
            Self::Lzw { early_change, predictor } => {
                let (data, parameters) = predicted(predictor);
                let new = if early_change { Encoder::with_tiff_size_switch } else { Encoder::new };
                _ = new(BitOrder::Msb, 8).into_vec(out).encode_all(&data);
                ("LZWDecode", parameters.and(dict! { EarlyChange: (!early_change).then_some(0) }))
            }
            Self::RunLength => {
                for piece in data.chunks(128).flat_map(|it| it.chunk_by(same_kind_of_run())) {
                    if piece.len() > 1 && piece.iter().all(|&byte| byte == piece[0]) {
                        out.put([(257 - piece.len()) as u8, piece[0]]);
                    } else {
                        out.push(piece.len() as u8 - 1);
                        out.put(piece);
                    }
                }
                out.push(128);
                ("RunLengthDecode", Dict::default())
            }
        }
    }
}

/// Keeps neighbours together while they stay equal, or stay different.
fn same_kind_of_run() -> impl FnMut(&u8, &u8) -> bool {
    let mut is_repeat = None;
    move |left, right| {
        let goes_on = *is_repeat.get_or_insert(left == right) == (left == right);
        is_repeat = is_repeat.filter(|_| goes_on);
        goes_on
    }
}

impl Predictor {
    fn apply(self, data: &[u8]) -> (Vec<u8>, Dict) {
        let row_len = (1..=self.row_len).rfind(|&it| data.len().is_multiple_of(it)).unwrap_or(1);
        let fits = (8 * row_len).is_multiple_of(self.colours * self.bits);
        let (colours, bits) = if fits { (self.colours, self.bits) } else { (1, 8) };
        let (mut rows, mut above) = (Vec::new(), &[][..]);
        for (position, row) in data.chunks(row_len).enumerate() {
            if self.kind == 2 {
                rows.extend(differences(row, colours, bits));
            } else {
                let kind = if self.kind == 15 { (position % 5) as u8 } else { self.kind - 10 };
                rows.push(kind);
                rows.extend(png_row(kind, row, above, (colours * bits).div_ceil(8)));
            }
            above = row;
        }
        let parameters = self.flaws.on(dict! {
            Predictor: self.kind,
            Columns: 8 * row_len / (colours * bits),
            Colors: colours,
            BitsPerComponent: bits,
        });
        (rows, parameters.into_dict())
    }
}

/// TIFF's predictor 2.
fn differences(row: &[u8], colours: usize, bits: usize) -> Vec<u8> {
    let bit = |at: usize| u32::from(row[at / 8] >> (7 - at % 8) & 1);
    let sample = |at: usize| (at * bits..(at + 1) * bits).fold(0, |sum, at| sum << 1 | bit(at));
    let mut writer = MsbWriter::default();
    for at in 0..8 * row.len() / bits {
        let left = at.checked_sub(colours).map_or(0, sample);
        writer.put(sample(at).wrapping_sub(left), bits as u32);
    }
    writer.finish()
}

fn png_row(kind: u8, row: &[u8], above: &[u8], step: usize) -> impl Iterator<Item = u8> {
    let byte = |row: &[u8], at: usize| row.get(at).map_or(0, |&byte| i16::from(byte));
    (0..row.len()).map(move |at| {
        let before = at.wrapping_sub(step);
        let near @ [left, up, corner] = [byte(row, before), byte(above, at), byte(above, before)];
        let paeth = near.into_iter().min_by_key(|it| (left + up - corner - it).abs()).unwrap_or(0);
        row[at].wrapping_sub([0, left, up, (left + up) / 2, paeth][usize::from(kind)] as u8)
    })
}

/// In lines of 64 digits, without an end marker.
pub(crate) fn hex(data: &[u8]) -> Vec<u8> {
    let digit = |nibble: u8| b"0123456789abcDEF"[usize::from(nibble & 15)];
    let line = |line: &[u8]| line.iter().flat_map(|&it| [digit(it >> 4), digit(it)]).collect();
    data.chunks(32).map(line).collect::<Vec<Vec<u8>>>().join(&b'\n')
}

/// §7.4.3, with its end marker.
pub(crate) fn ascii85(data: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for group in data.chunks(4) {
        let word = (0..4).fold(0, |word, at| word << 8 | u32::from(*group.get(at).unwrap_or(&0)));
        if group == [0; 4] {
            text.push(b'z');
        } else {
            let digit = |place: usize| b'!' + (word / 85u32.pow(4 - place as u32) % 85) as u8;
            text.extend((0..=group.len()).map(digit));
        }
    }
    text.extend(b"~>");
    text
}
