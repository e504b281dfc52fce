//! The 512-byte header of a tar member, and the ways to write its numbers.

use std::ops::Range;

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Checksum, Claim};

pub(super) const BLOCK: usize = 512;

pub(super) const NAME: Range<usize> = 0..100;
pub(super) const MODE: Range<usize> = 100..108;
pub(super) const UID: Range<usize> = 108..116;
pub(super) const GID: Range<usize> = 116..124;
pub(super) const SIZE: Range<usize> = 124..136;
pub(super) const MODIFIED: Range<usize> = 136..148;
const CHECKSUM: Range<usize> = 148..156;
pub(super) const FLAG: usize = 156;
pub(super) const LINK: Range<usize> = 157..257;
pub(super) const MAGIC: Range<usize> = 257..265;
pub(super) const USER: Range<usize> = 265..297;
pub(super) const GROUP: Range<usize> = 297..329;
pub(super) const MAJOR: Range<usize> = 329..337;
pub(super) const MINOR: Range<usize> = 337..345;
pub(super) const PREFIX: Range<usize> = 345..500;
pub(super) const STAR_PREFIX: Range<usize> = 345..475;
pub(super) const STAR_TIMES: [Range<usize>; 2] = [476..488, 488..500];
pub(super) const STAR_MAGIC: Range<usize> = 508..512;
pub(super) const GNU_TIMES: [Range<usize>; 2] = [345..357, 357..369];
pub(super) const GNU_OFFSET: Range<usize> = 369..381;

pub(super) const POSIX_MAGIC: &[u8] = b"ustar\x0000";
pub(super) const GNU_MAGIC: &[u8] = b"ustar  \0";

#[derive(Clone, Copy, Generate)]
pub(super) struct Style {
    digits: Digits,
    /// Some old systems summed the bytes as signed.
    #[generate(chance = 0.1)]
    signed_sum: bool,
    checksum: Checksum,
    #[generate(lie, weight = 3)]
    garbled: Option<(Field, Garble)>,
}

#[derive(Clone, Copy, Generate)]
enum Digits {
    #[generate(weight = 6)]
    Zeros,
    Spaces,
    Unterminated,
    Base256,
}

#[derive(Clone, Copy, Generate)]
enum Field {
    Mode,
    Uid,
    #[generate(weight = 2)]
    Size,
    Modified,
    Magic,
    User,
    Minor,
    Prefix,
}

/// The first byte of a field, and the byte that fills the rest.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| *source.pick(GARBLES))]
struct Garble(u8, u8);

/// Blank, too large, not octal, negative, base-256 at its limits, and GNU's short-lived base-64.
#[rustfmt::skip]
const GARBLES: &[Garble] = &[
    Garble(0, 0), Garble(b' ', b' '), Garble(b'7', b'7'), Garble(b'0', b'9'), Garble(b'-', b'1'),
    Garble(0, b'1'), Garble(0x80, 0xff), Garble(0xff, 0xff), Garble(0xff, 0), Garble(0xc0, 0),
    Garble(0xbf, 0xff), Garble(b'+', b'z'), Garble(b'x', b'x'),
];

impl Style {
    const USUAL: Self =
        Self { digits: Digits::Zeros, signed_sum: false, checksum: Checksum::True, garbled: None };
}

pub(super) struct Header {
    pub bytes: [u8; BLOCK],
    style: Style,
}

impl Header {
    pub fn new(style: Style) -> Self {
        Self { bytes: [0; BLOCK], style }
    }

    /// A block of numbers in the usual style.
    pub fn blank() -> Self {
        Self::new(Style::USUAL)
    }

    /// The header of a member that describes others.
    pub fn auxiliary(name: &str, magic: &[u8]) -> Self {
        let mut header = Self::blank();
        header.text(NAME, name.as_bytes());
        header.text(MAGIC, magic);
        header.number(MODE, 0o644);
        [UID, GID, MODIFIED].into_iter().for_each(|field| header.number(field, 0));
        header
    }

    /// As much of `text` as fits.
    pub fn text(&mut self, field: Range<usize>, text: &[u8]) {
        self.bytes[field].iter_mut().zip(text).for_each(|(slot, byte)| *slot = *byte);
    }

    /// In base 256 if it is too large for the style's digits.
    pub fn number(&mut self, field: Range<usize>, value: u64) {
        let width = field.len();
        let octal = match self.style.digits {
            Digits::Zeros => format!("{value:0digits$o}\0", digits = width - 1),
            Digits::Spaces => format!("{value:digits$o} ", digits = width - 1),
            Digits::Unterminated => format!("{value:0width$o}"),
            Digits::Base256 => String::new(),
        };
        if octal.len() == width {
            return self.text(field, octal.as_bytes());
        }
        self.text(field.clone(), &i128::from(value as i64).to_be_bytes()[16 - width..]);
        self.bytes[field.start] |= 0x80;
    }

    /// Writes a path, with what does not fit in the name's field in `prefix`.
    pub fn split_path(&mut self, prefix: Range<usize>, path: &[u8]) {
        let least = path.len().saturating_sub(NAME.len() + 1);
        let slash = (least..path.len().min(prefix.len() + 1)).find(|&at| path[at] == b'/');
        match slash.filter(|_| path.len() > NAME.len()) {
            Some(slash) => {
                self.text(prefix, &path[..slash]);
                self.text(NAME, &path[slash + 1..]);
            }
            None => self.text(NAME, path),
        }
    }

    /// Appends the header, with its type flag and its checksum.
    pub fn write(mut self, out: &mut Output, flag: u8) {
        self.bytes[FLAG] = flag;
        if let Some((field, Garble(first, rest))) = self.style.garbled {
            let field = &mut self.bytes[field.range()];
            field.fill(rest);
            field[0] = first;
        }
        self.bytes[CHECKSUM].fill(b' ');
        let unsigned = self.bytes.into_iter().map(u32::from).sum();
        let signed: i32 = self.bytes.into_iter().map(|byte| i32::from(byte as i8)).sum();
        // The field has no way to say a negative sum.
        let sum = u32::try_from(signed).ok().filter(|_| self.style.signed_sum).unwrap_or(unsigned);
        let stated = format!("{:06o}\0", self.style.checksum.of(sum));
        self.text(CHECKSUM, stated.as_bytes());
        out.put(self.bytes);
    }

    /// Appends the header, and `data` in whole blocks.
    pub fn write_with(mut self, out: &mut Output, flag: u8, size: Claim, data: &[u8]) {
        self.number(SIZE, size.u64(data.len()));
        self.write(out, flag);
        put_blocks(out, data);
    }
}

pub(super) fn put_blocks(out: &mut Output, data: &[u8]) {
    out.put(data);
    out.put(&[0; BLOCK][..data.len().wrapping_neg() % BLOCK]);
}

impl Field {
    fn range(self) -> Range<usize> {
        match self {
            Self::Mode => MODE,
            Self::Uid => UID,
            Self::Size => SIZE,
            Self::Modified => MODIFIED,
            Self::Magic => MAGIC,
            Self::User => USER,
            Self::Minor => MINOR,
            Self::Prefix => PREFIX,
        }
    }
}
