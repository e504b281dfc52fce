//! Reads bytes that may be anything, without ever passing their end.

use super::{Bytes, MOST_PARTS, Part};

/// Which end of a number comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The most significant byte.
    Big,
    /// The least significant byte.
    Little,
}

#[derive(Clone)]
pub(crate) struct Cursor {
    bytes: Bytes,
    at: usize,
    order: ByteOrder,
}

impl ByteOrder {
    /// The low 64 bits of the number in `bytes`.
    pub fn read(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        match self {
            Self::Big => bytes.iter().fold(0, append),
            Self::Little => bytes.iter().rev().fold(0, append),
        }
    }

    /// Fills `bytes` with as much of `number` as fits.
    pub fn write(self, number: u64, bytes: &mut [u8]) {
        for (byte, at) in bytes.iter_mut().zip(0..) {
            *byte = number.unbounded_shr(8 * at) as u8;
        }
        if self == Self::Big {
            bytes.reverse();
        }
    }
}

impl Cursor {
    pub fn new(bytes: &Bytes, order: ByteOrder) -> Self {
        Self { bytes: bytes.clone(), at: 0, order }
    }

    pub fn big(bytes: &Bytes) -> Self {
        Self::new(bytes, ByteOrder::Big)
    }

    pub fn little(bytes: &Bytes) -> Self {
        Self::new(bytes, ByteOrder::Little)
    }

    /// Another cursor in the same bytes.
    pub fn seek(&self, offset: u64) -> Option<Self> {
        let at = usize::try_from(offset).ok().filter(|&at| at <= self.bytes.len())?;
        Some(Self { at, ..self.clone() })
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// The bytes that are left.
    pub fn peek(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    pub fn is_empty(&self) -> bool {
        self.peek().is_empty()
    }

    pub fn skip(&mut self, len: impl TryInto<usize>) -> Option<()> {
        self.at += len.try_into().ok().filter(|&len| len <= self.peek().len())?;
        Some(())
    }

    /// Skips `bytes`, if they come next.
    pub fn expect(&mut self, bytes: impl AsRef<[u8]>) -> Option<()> {
        let bytes = bytes.as_ref();
        self.peek().starts_with(bytes).then(|| self.at += bytes.len())
    }

    /// The bytes that `read` passes over.
    pub fn span<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<(Bytes, T)> {
        let start = self.at;
        let result = read(self)?;
        Some((self.bytes.slice(start..self.at), result))
    }

    pub fn take(&mut self, len: impl TryInto<usize>) -> Option<Bytes> {
        self.span(|cursor| cursor.skip(len)).map(|(bytes, ())| bytes)
    }

    /// The bytes up to the next `end`, which is skipped.
    pub fn until(&mut self, end: u8) -> Option<Bytes> {
        let bytes = self.take(memchr::memchr(end, self.peek())?)?;
        self.skip(1).map(|()| bytes)
    }

    pub fn rest(&mut self) -> Bytes {
        let start = std::mem::replace(&mut self.at, self.bytes.len());
        self.bytes.slice(start..)
    }

    pub fn number(&mut self, width: usize) -> Option<u64> {
        let number = self.order.read(self.peek().get(..width)?);
        self.skip(width).map(|()| number)
    }

    /// The bytes that follow their length.
    pub fn measured(&mut self, width: usize) -> Option<Bytes> {
        let len = self.number(width)?;
        self.take(len)
    }

    pub fn field(&mut self, kind: &'static str, width: usize) -> Option<Part> {
        Some(Part::field(kind, self.take(width)?, self.order))
    }

    /// A field for each kind and width.
    pub fn fields(&mut self, fields: &[(&'static str, usize)]) -> Option<Vec<Part>> {
        fields.iter().map(|&(kind, width)| self.field(kind, width)).collect()
    }

    /// As many items as `read` can make of all that is left, and one of whatever follows those.
    pub fn items(&mut self, mut read: impl FnMut(&mut Self) -> Option<Part>) -> Vec<Part> {
        let mut items = Vec::new();
        while !self.is_empty() {
            let start = self.at;
            let item = read(self).filter(|_| self.at > start && items.len() + 1 < MOST_PARTS);
            let item = item.unwrap_or_else(|| {
                self.at = start;
                Part::leaf("junk", self.rest())
            });
            items.push(item.item());
        }
        items
    }

    /// How many times `skip` has to be called to get exactly to the end, if it does.
    pub fn count(mut self, mut skip: impl FnMut(&mut Self) -> Option<()>) -> Option<usize> {
        let mut count = 0;
        while !self.is_empty() {
            skip(&mut self)?;
            count += 1;
        }
        Some(count)
    }
}
