//! Fields of fixed widths in either byte order, and what can be wrong with any one of them.

use std::mem;
use std::ops::{Deref, DerefMut, Range};

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Part, Times, Wrong, leb128};
use crate::tree::ByteOrder;

/// Stands for the lies of every length, count, offset and index in one table or header. Names and
/// addresses of hosts are no fields, and so stay as they are.
#[derive(Clone, Copy, Generate)]
pub(super) enum Flaw {
    None,
    #[generate(lie, weight = 3)]
    Field(Position, Wrong),
    #[generate(lie, weight = 0.7)]
    BitFlipped(Position, #[generate(range = 0..16)] usize),
    /// It ends before this field, and the lengths around it say so.
    #[generate(lie)]
    Cut(Position),
    #[generate(lie, weight = 0.03)]
    Repeated(Times),
}

/// One of the fields, modulo how many there are.
#[derive(Clone, Copy, Generate)]
pub(super) struct Position(#[generate(range = 0..1024)] usize);

#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum Endian {
    #[generate(weight = 2)]
    Little,
    Big,
}

/// An [`Output`] that takes numbers. Each is cut to the width of its field.
pub(super) struct Record {
    bytes: Output,
    pub order: ByteOrder,
    /// The width of an address.
    pub word: usize,
    /// Those that the flaw of what is being written can pick, if it has one.
    fields: Option<Vec<Range<usize>>>,
}

pub(super) trait Int: Copy {
    fn bits(self) -> u64;
}

macro_rules! ints {
    ($($int:ty)*) => {$(
        impl Int for $int {
            fn bits(self) -> u64 {
                self as u64
            }
        }
    )*};
}

ints!(bool u8 u16 u32 u64 usize i8 i32);

macro_rules! widths {
    ($($name:ident $width:literal)*) => {$(
        pub fn $name(&mut self, value: impl Int) -> &mut Self {
            self.int(value.bits(), $width)
        }
    )*};
}

impl Endian {
    pub fn order(self) -> ByteOrder {
        if self == Self::Big { ByteOrder::Big } else { ByteOrder::Little }
    }
}

impl Record {
    pub fn new(budget: usize, order: ByteOrder, word: usize) -> Self {
        Self { bytes: Output::new(budget), order, word, fields: None }
    }

    /// Empty, but otherwise alike, and within what is left of the budget.
    pub fn sibling(&self) -> Self {
        Self::new(self.room(), self.order, self.word)
    }

    widths!(u8 1 u16 2 u32 4 u64 8);

    pub fn word(&mut self, value: impl Int) -> &mut Self {
        self.int(value.bits(), self.word)
    }

    pub fn int(&mut self, value: u64, width: usize) -> &mut Self {
        let start = self.len();
        if let Some(fields) = &mut self.fields {
            fields.push(start..start + width);
        }
        // Copying all eight bytes takes no call.
        self.bytes.put(match self.order {
            ByteOrder::Big => (value << (64 - 8 * width)).to_be_bytes(),
            ByteOrder::Little => value.to_le_bytes(),
        });
        self.truncate(start + width);
        self
    }

    /// A number in LEB128, whose first byte is a field.
    pub fn unsigned(&mut self, value: impl Int) -> &mut Self {
        self.u8(0).pop();
        leb128::unsigned(self, value.bits());
        self
    }

    pub fn signed(&mut self, value: impl Int) -> &mut Self {
        self.u8(0).pop();
        leb128::signed(self, value.bits() as i64);
        self
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.put(bytes);
        self
    }

    /// With a zero after it.
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.bytes(text).bytes([0])
    }

    /// Appends zeros until a multiple of `step` bytes follows `start`.
    pub fn pad(&mut self, start: usize, step: usize) -> &mut Self {
        let len = start + (self.len() - start).next_multiple_of(step);
        self.resize(len, 0);
        self
    }

    /// Overwrites a field, unless it has been cut off.
    pub fn patch(&mut self, at: usize, width: usize, value: impl Int) {
        if let Some(field) = self.bytes.get_mut(at..at + width) {
            self.order.write(value.bits(), field);
        }
    }

    /// Appends what `write` does, after its length in a field of this width.
    pub fn measured(&mut self, width: usize, write: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.int(0, width).len();
        write(self);
        self.patch(start - width, width, self.len() - start);
        self
    }

    /// Appends what `write` does, so many times.
    pub fn many(&mut self, times: Times, write: impl FnOnce(&mut Self)) -> usize {
        let start = self.len();
        write(self);
        let once = self.split_off(start);
        Part::Many(times).write(self, |out| out.put(&once));
        (self.len() - start).checked_div(once.len()).unwrap_or(0)
    }

    /// Appends what `write` does, with `flaw` in it. It spares the parts that have their own.
    pub fn flawed(&mut self, flaw: Flaw, write: impl FnOnce(&mut Self)) {
        let own = (!matches!(flaw, Flaw::None)).then(Vec::new);
        let (start, outer) = (self.len(), mem::replace(&mut self.fields, own));
        write(self);
        if let Some(fields) = mem::replace(&mut self.fields, outer) {
            self.spoil(flaw, start, &fields);
        }
    }

    fn spoil(&mut self, flaw: Flaw, start: usize, fields: &[Range<usize>]) -> Option<()> {
        let pick = |Position(at)| fields.get(at % fields.len().max(1)).cloned();
        match flaw {
            Flaw::None => {}
            Flaw::Field(at, wrong) => {
                self.change(pick(at)?, &|old, bits| wrong.claim().of(old, bits))?
            }
            Flaw::BitFlipped(at, bit) => {
                self.change(pick(at)?, &|old, bits| old ^ 1 << (bit % bits as usize))?;
            }
            Flaw::Cut(at) => self.truncate(pick(at)?.start),
            Flaw::Repeated(times) => {
                let once = self.split_off(start);
                self.many(times, |out| out.put(once));
            }
        }
        Some(())
    }

    fn change(&mut self, field: Range<usize>, new: &dyn Fn(u64, u32) -> u64) -> Option<()> {
        let old = self.order.read(self.get(field.clone())?);
        self.patch(field.start, field.len(), new(old, 8 * field.len() as u32));
        Some(())
    }
}

impl Deref for Record {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.bytes
    }
}

impl DerefMut for Record {
    fn deref_mut(&mut self) -> &mut Output {
        &mut self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flaw_leaves_the_length_around_it_right_and_spares_an_inner_part() {
        let written = |flaw| {
            let mut out = Record::new(100, ByteOrder::Big, 4);
            out.measured(1, |out| {
                out.flawed(flaw, |out| {
                    out.u8(1).flawed(Flaw::None, |out| _ = out.u8(2));
                    out.u16(3);
                });
            });
            out.to_vec()
        };
        assert_eq!(written(Flaw::Field(Position(1), Wrong::Under(4))), [4, 1, 2, 0xff, 0xff]);
        assert_eq!(written(Flaw::Cut(Position(3))), [2, 1, 2]);
    }
}
