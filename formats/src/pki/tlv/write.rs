//! Writes a [`Tlv`].

use super::{Ber, Excess, Fault, Tlv, base128, null, octets, sequence, tag};
use crate::Output;
use crate::parts::Times;

pub(super) const CONSTRUCTED: u8 = 0x20;
pub(super) const LONG_TAG: u8 = 0x1f;
pub(super) const INDEFINITE: u8 = 0x80;
pub(super) const END_OF_CONTENTS: [u8; 2] = [0, 0];

/// A value can be written twice, as a certificate's issuer is, so an extreme takes half the room.
fn fitting(times: Times, out: &Output, bytes_each: usize) -> usize {
    times.fitting(out, 2 * bytes_each).max(1)
}

impl Tlv {
    pub fn write(&self, out: &mut Output) {
        if self.is_written {
            return out.put(&self.bytes);
        }
        let start = out.len();
        self.write_once(out);
        match self.fault {
            Some(Fault::Missing) => out.truncate(start),
            Some(Fault::TagOnly) => out.truncate(start + 1),
            Some(Fault::Twice) => out.extend_from_within(start..),
            _ => {}
        }
        let Some(excess) = self.excess else { return };
        let once = out.split_off(start);
        match excess {
            Excess::Nested { levels, indefinite } => {
                nest(out, &self.identifier(true), &once, levels, indefinite);
            }
            Excess::Encapsulated(levels) => {
                nest(out, &octets([]).identifier(false), &once, levels, false);
            }
            Excess::Repeated(times) => {
                let times = fitting(times, out, once.len());
                out.put(once.repeat(times));
            }
            Excess::Stretched(_) => out.put(once),
        }
    }

    fn write_once(&self, out: &mut Output) {
        let mut contents = self.contents(out);
        let mut constructed = self.constructed;
        let mut indefinite = constructed && matches!(self.ber, Some(Ber::Indefinite));
        if let Some(Ber::Segmented { size, levels, indefinite: open }) = self.ber
            && self.is_string()
        {
            contents = out
                .nested(|out| self.segments(&contents, size, levels).for_each(|it| it.write(out)));
            (constructed, indefinite) = (true, open);
        }
        out.put(self.identifier(constructed));
        let len = contents.len() as u64;
        out.put(match (self.fault, self.ber) {
            (Some(Fault::LengthOver(by)), _) => length(len + u64::from(by)),
            (Some(Fault::LengthUnder(by)), _) => length(len.wrapping_sub(by.into())),
            (Some(Fault::Length(len, width)), _) => {
                long_length(len.value(8 * width), width as usize)
            }
            (Some(Fault::WideLength(width)), _) => long_length(len, width),
            (Some(Fault::Unterminated), _) => vec![INDEFINITE],
            _ if indefinite => vec![INDEFINITE],
            // OpenSSL refuses a long length that ends its container; `WideLength` writes those.
            (_, Some(Ber::PaddedLength(zeros))) if len > 0 => long_length(len, width(len) + zeros),
            _ => length(len),
        });
        out.put(contents);
        if indefinite && !matches!(self.fault, Some(Fault::Unterminated)) {
            out.put(END_OF_CONTENTS);
        }
    }

    fn contents(&self, out: &Output) -> Vec<u8> {
        let mut fields: Vec<_> =
            self.children.iter().map(|child| out.nested(|out| child.write(out))).collect();
        if (self.class, self.number) == (tag::UNIVERSAL, tag::SET) && self.ber.is_none() {
            fields.sort();
        }
        if let Some(Fault::FieldsReversed) = self.fault {
            fields.reverse();
        }
        fields.insert(0, self.bytes.clone());
        let mut contents = fields.concat();
        let len = contents.len();
        match self.fault {
            Some(Fault::Emptied) => contents.clear(),
            Some(Fault::Cut(by)) => contents.truncate(len.saturating_sub(by)),
            Some(Fault::Prefixed(byte)) => contents.insert(0, byte),
            Some(Fault::Byte(at, byte)) if len > 0 => contents[usize::from(at) % len] = byte,
            Some(Fault::Contents(blob)) => contents = blob.bytes(),
            Some(Fault::ExtraField) => contents.extend(out.nested(|out| null().write(out))),
            _ => {}
        }
        match self.excess {
            Some(Excess::Stretched(times)) => contents.repeat(fitting(times, out, contents.len())),
            _ => contents,
        }
    }

    /// §8.1.2.
    fn identifier(&self, constructed: bool) -> Vec<u8> {
        let mut first = self.class | if constructed { CONSTRUCTED } else { 0 };
        let (mut number, mut padding) = (self.number, None);
        match self.fault {
            Some(Fault::OtherTag(other)) => number = other,
            Some(Fault::OtherClass(by)) => first = first.wrapping_add(by << 6),
            Some(Fault::OtherForm) => first ^= CONSTRUCTED,
            Some(Fault::LongTag(count, byte)) => padding = Some(vec![byte; count]),
            _ => {}
        }
        if number < LONG_TAG.into() && padding.is_none() {
            return vec![first | number as u8];
        }
        let padding = padding.into_iter().flatten();
        [first | LONG_TAG].into_iter().chain(padding).chain(base128(number.into())).collect()
    }

    fn is_string(&self) -> bool {
        let is_text = (tag::NUMERIC_STRING..=tag::BMP_STRING).contains(&self.number);
        let is_other =
            matches!(self.number, tag::BIT_STRING | tag::OCTET_STRING | tag::UTF8_STRING);
        self.class == tag::UNIVERSAL && !self.constructed && (is_text || is_other)
    }

    /// Only the last piece of a bit string has unused bits (§8.6.4), and the pieces of text are
    /// octet strings (§8.23.3).
    fn segments(&self, contents: &[u8], size: usize, levels: usize) -> impl Iterator<Item = Tlv> {
        let is_bits = self.number == tag::BIT_STRING;
        let (unused, data) = contents.split_at(usize::from(is_bits).min(contents.len()));
        let pieces = data.chunks(size.max(data.len() / 64));
        let count = pieces.len();
        pieces.zip(1..).map(move |(piece, position)| {
            let unused = if position == count { unused.first().copied().unwrap_or(0) } else { 0 };
            let leaf = if is_bits { super::bits(piece, unused) } else { octets(piece) };
            (0..levels).fold(leaf, |inner, _| Tlv { number: inner.number, ..sequence([inner]) })
        })
    }
}

/// Appends `inner` inside so many values with one identifier, without recursion.
fn nest(out: &mut Output, identifier: &[u8], inner: &[u8], levels: Times, indefinite: bool) {
    let levels = fitting(levels.unlimited(), out, identifier.len() + 3);
    let (mut backwards, tail) = (Vec::<u8>::new(), if indefinite { levels } else { 0 });
    for _ in 0..levels {
        let len = (inner.len() + backwards.len()) as u64;
        let length = if indefinite { vec![INDEFINITE] } else { length(len) };
        backwards.extend(identifier.iter().chain(&length).rev());
    }
    out.extend(backwards.into_iter().rev());
    out.put(inner);
    out.put(END_OF_CONTENTS.repeat(tail));
}

fn width(len: u64) -> usize {
    (len | 1).ilog2() as usize / 8 + 1
}

/// §8.1.3.
pub(super) fn length(len: u64) -> Vec<u8> {
    if len < 0x80 { vec![len as u8] } else { long_length(len, width(len)) }
}

pub(super) fn long_length(len: u64, width: usize) -> Vec<u8> {
    let byte = |at: usize| len.unbounded_shr(8 * at as u32) as u8;
    [0x80 | width as u8].into_iter().chain((0..width).rev().map(byte)).collect()
}
