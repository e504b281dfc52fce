//! The families of formats that hold a length or a count, from the narrowest to the widest.

use crate::Output;

pub(super) const NIL: u8 = 0xc0;
pub(super) const NEVER_USED: u8 = 0xc1;
pub(super) const FALSE: u8 = 0xc2;
pub(super) const FLOAT_32: u8 = 0xca;
pub(super) const FLOAT_64: u8 = 0xcb;
/// Each is followed by its three wider formats.
pub(super) const UINT_8: u8 = 0xcc;
pub(super) const INT_8: u8 = 0xd0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Str,
    Bin,
    Array,
    Map,
    Ext,
}

impl Family {
    /// The first byte of each format whose length follows it, with the bytes of that length.
    fn formats(self) -> &'static [(u8, usize)] {
        match self {
            Self::Str => &[(0xd9, 1), (0xda, 2), (0xdb, 4)],
            Self::Bin => &[(0xc4, 1), (0xc5, 2), (0xc6, 4)],
            Self::Array => &[(0xdc, 2), (0xdd, 4)],
            Self::Map => &[(0xde, 2), (0xdf, 4)],
            Self::Ext => &[(0xc7, 1), (0xc8, 2), (0xc9, 4)],
        }
    }

    /// The first byte that itself says this length, if there is one.
    fn fixed(self, len: u32) -> Option<u8> {
        match (self, len) {
            (Self::Str, 0..32) => Some(0xa0 | len as u8),
            (Self::Array, 0..16) => Some(0x90 | len as u8),
            (Self::Map, 0..16) => Some(0x80 | len as u8),
            (Self::Ext, 1 | 2 | 4 | 8 | 16) => Some(0xd4 + len.ilog2() as u8),
            _ => None,
        }
    }

    /// The family of a first byte that itself says a length, and that length.
    pub fn of_fixed(first: u8) -> Option<(Self, u8)> {
        match first {
            0xa0..=0xbf => Some((Self::Str, first & 31)),
            0x90..=0x9f => Some((Self::Array, first & 15)),
            0x80..=0x8f => Some((Self::Map, first & 15)),
            0xd4..=0xd8 => Some((Self::Ext, 1 << (first - 0xd4))),
            _ => None,
        }
    }

    /// The family of a first byte that a length follows, and the bytes of that length.
    pub fn of_wide(first: u8) -> Option<(Self, usize)> {
        [Self::Str, Self::Bin, Self::Array, Self::Map, Self::Ext].into_iter().find_map(|family| {
            family.formats().iter().find(|it| it.0 == first).map(|&(_, width)| (family, width))
        })
    }

    /// Appends a first byte and a length, which has `least` bytes or more, and at most four.
    pub fn put(self, out: &mut Output, len: u32, least: usize) {
        if let (0, Some(first)) = (least, self.fixed(len)) {
            return out.push(first);
        }
        let needed = least.max(4 - len.leading_zeros() as usize / 8);
        if let Some(&(first, width)) = self.formats().iter().find(|it| it.1 >= needed) {
            out.push(first);
            out.put(&len.to_be_bytes()[4 - width..]);
        }
    }
}
