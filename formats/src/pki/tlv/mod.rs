//! Tags, lengths and values. Section numbers are those of X.690.
//!
//! A model builds a tree of [`Tlv`]s, and a [`Flaw`] marks one node of it. Lengths are worked out
//! last, so all that is around a lie stays right.

mod flaw;
pub(super) mod tag;
pub(super) mod tree;
mod write;

pub(super) use self::flaw::{Ber, Excess, Fault, Flaw};
use crate::Output;

#[derive(Clone, Default)]
pub(super) struct Tlv {
    /// The top two bits of the identifier (§8.1.2.2).
    class: u8,
    constructed: bool,
    number: u32,
    /// The contents are these bytes and then the children. A primitive string that has children
    /// encapsulates them.
    bytes: Vec<u8>,
    children: Vec<Tlv>,
    /// The bytes are all of its encoding.
    is_written: bool,
    pub ber: Option<Ber>,
    pub fault: Option<Fault>,
    pub excess: Option<Excess>,
}

pub(super) fn primitive(number: u32, bytes: impl AsRef<[u8]>) -> Tlv {
    Tlv { number, bytes: bytes.as_ref().to_vec(), ..Tlv::default() }
}

pub(super) fn sequence(children: impl IntoIterator<Item = Tlv>) -> Tlv {
    let children = children.into_iter().collect();
    Tlv { constructed: true, number: tag::SEQUENCE, children, ..Tlv::default() }
}

/// A sequence of those of its fields that are there.
pub(super) fn present(fields: impl IntoIterator<Item = Option<Tlv>>) -> Tlv {
    sequence(fields.into_iter().flatten())
}

/// It is sorted when it is written.
pub(super) fn set(children: impl IntoIterator<Item = Tlv>) -> Tlv {
    Tlv { number: tag::SET, ..sequence(children) }
}

pub(super) fn null() -> Tlv {
    primitive(tag::NULL, [])
}

pub(super) fn boolean(value: bool) -> Tlv {
    primitive(tag::BOOLEAN, [u8::from(value).wrapping_neg()])
}

/// A boolean that is false by default, and so is left out unless it is true (§11.5).
pub(super) fn flag(value: bool) -> Option<Tlv> {
    value.then(|| boolean(true))
}

pub(super) fn integer(value: impl Into<i128>) -> Tlv {
    signed(&value.into().to_be_bytes())
}

/// An integer from its magnitude, which is big-endian.
pub(super) fn unsigned(magnitude: &[u8]) -> Tlv {
    signed(&[&[0], magnitude].concat())
}

/// An integer from its two's complement, in as few bytes as can be (§8.3.2).
pub(super) fn signed(mut bytes: &[u8]) -> Tlv {
    while let [0, 0..0x80, ..] | [0xff, 0x80..=0xff, ..] = bytes {
        bytes = &bytes[1..];
    }
    primitive(tag::INTEGER, bytes)
}

pub(super) fn enumerated(value: impl Into<i128>) -> Tlv {
    Tlv { number: tag::ENUMERATED, ..integer(value) }
}

pub(super) fn octets(bytes: impl AsRef<[u8]>) -> Tlv {
    primitive(tag::OCTET_STRING, bytes)
}

pub(super) fn ia5(text: impl AsRef<[u8]>) -> Tlv {
    primitive(tag::IA5_STRING, text)
}

pub(super) fn utf8(text: impl AsRef<[u8]>) -> Tlv {
    primitive(tag::UTF8_STRING, text)
}

/// A bit string that leaves out the last `unused` bits of `bytes` (§8.6).
pub(super) fn bits(bytes: &[u8], unused: u8) -> Tlv {
    let mut bytes = [&[0], bytes].concat();
    if let [count, .., last] = &mut bytes[..] {
        *count = unused;
        *last &= u8::MAX.unbounded_shl(unused.into());
    }
    primitive(tag::BIT_STRING, bytes)
}

/// A list of named bits, the first of which is the lowest of `flags` (§11.2.2).
pub(super) fn named_bits(flags: u16) -> Tlv {
    let len = u16::BITS - flags.leading_zeros();
    let bytes = flags.reverse_bits().to_be_bytes();
    bits(&bytes[..len.div_ceil(8) as usize], (len.wrapping_neg() % 8) as u8)
}

/// An object identifier from its dotted form, which has at least two arcs (§8.19).
pub(super) fn oid(dotted: &str) -> Tlv {
    let mut arcs = dotted.split('.').map(|arc| arc.parse::<u128>().unwrap_or_default());
    let first = arcs.by_ref().take(2).fold(0, |first, arc| first * 40 + arc);
    primitive(tag::OID, [first].into_iter().chain(arcs).flat_map(base128).collect::<Vec<_>>())
}

/// Seven bits a byte, with the top bit set in all but the last.
pub(super) fn base128(value: u128) -> impl Iterator<Item = u8> {
    let group = move |at: u32| (value >> (7 * at)) as u8 & 0x7f | u8::from(at > 0) << 7;
    (0..=(value | 1).ilog2() / 7).rev().map(group)
}

impl Tlv {
    pub fn with_tag(self, class: u8, number: u32) -> Self {
        Self { class, number, ..self }
    }

    /// `[number] IMPLICIT`.
    pub fn implicit(self, number: u32) -> Self {
        self.with_tag(tag::CONTEXT, number)
    }

    /// `[number] EXPLICIT`.
    pub fn explicit(self, number: u32) -> Self {
        sequence([self]).implicit(number)
    }

    /// An octet string that holds this value's encoding.
    pub fn in_octets(self) -> Self {
        Self { children: vec![self], ..octets([]) }
    }

    /// A bit string that holds this value's encoding.
    pub fn in_bits(self) -> Self {
        Self { children: vec![self], ..bits(&[], 0) }
    }

    /// Settles the bytes of its first field, and gives its last field the contents of what `sign`
    /// makes of them. That has the same shape, so the last field keeps its flaws.
    pub fn sealed(mut self, out: &Output, sign: impl FnOnce(&[u8]) -> Option<Self>) -> Self {
        if let [signed, .., signature] = &mut self.children[..] {
            let bytes = out.nested(|out| signed.write(out));
            sign(&bytes).into_iter().for_each(|true_one| signature.refill(true_one));
            *signed = Self { bytes, is_written: true, ..Self::default() };
        }
        self
    }

    fn refill(&mut self, other: Self) {
        self.bytes = other.bytes;
        self.children.iter_mut().zip(other.children).for_each(|(own, other)| own.refill(other));
    }

    /// The number of nodes in this tree.
    fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }

    /// The node at `position`, counted in the order of the file.
    fn node(&mut self, position: usize) -> &mut Self {
        let mut start = 1;
        for child in 0..self.children.len() {
            let end = start + self.children[child].size();
            if (start..end).contains(&position) {
                return self.children[child].node(position - start);
            }
            start = end;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(tlv: &Tlv) -> Vec<u8> {
        Output::new(1 << 20).nested(|out| tlv.write(out))
    }

    #[test]
    fn values_have_their_distinguished_encodings() {
        let cases: [(Tlv, &[u8]); 9] = [
            (integer(0), b"\x02\x01\x00"),
            (integer(128), b"\x02\x02\x00\x80"),
            (integer(-129), b"\x02\x02\xff\x7f"),
            (oid("2.999.3"), b"\x06\x03\x88\x37\x03"),
            (named_bits(0b110_0001), b"\x03\x02\x01\x86"),
            (named_bits(0), b"\x03\x01\x00"),
            (null().implicit(200), b"\x9f\x81\x48\x00"),
            (set([null(), boolean(true)]), b"\x31\x05\x01\x01\xff\x05\x00"),
            (null().explicit(1).in_bits(), b"\x03\x05\x00\xa1\x02\x05\x00"),
        ];
        for (tlv, expected) in cases {
            assert_eq!(bytes(&tlv), expected);
        }
        assert_eq!(bytes(&octets([0; 256]))[..4], *b"\x04\x82\x01\x00");
    }

    #[test]
    fn a_lie_leaves_a_host_invalid() {
        for fault in [Fault::Cut(4), Fault::Byte(3, b'Z')] {
            let flawed = Flaw::Fault { at: 0, fault }.apply(ia5("a.invalid"));
            assert_eq!(bytes(&flawed), b"\x16\x0a\0a.invalid");
        }
    }

    #[test]
    fn lengths_around_a_lie_stay_right() {
        let tree = sequence([sequence([null(), integer(1)]), boolean(false)]);
        let flawed = Flaw::Fault { at: 3, fault: Fault::Twice }.apply(tree);
        assert_eq!(bytes(&flawed), b"\x30\x0d\x30\x08\x05\x00\x02\x01\x01\x02\x01\x01\x01\x01\x00");
    }
}
