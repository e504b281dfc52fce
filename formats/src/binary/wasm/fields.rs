//! Values (§5.2), and what can be wrong with any one of them.
//!
//! Nearly all of a module is numbers. [`Fields`] notes where each begins, so that one [`Flaw`] can
//! stand for the lies of every length, count, index and flag in a section or a function.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Blob, Part, Times, Unicode, Word, Wrong, leb128};

/// Overlong, a surrogate, past Unicode, without a start, and cut short at each length.
#[rustfmt::skip]
const MALFORMED: &[&[u8]] = &[
    b"\xc0\x80", b"\xe0\x80\x80", b"\xf0\x80\x80\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80",
    b"\x80", b"\xff", b"\xc2", b"\xc2a", b"\xe1\x80", b"\xe1a\x80", b"\xe1\x80a",
    b"\xf1\x80\x80", b"\xf1a\x80\x80", b"\xf1\x80a\x80", b"\xf1\x80\x80a",
];

/// §5.2.4.
#[derive(Generate)]
pub(super) enum Name {
    #[generate(weight = 3)]
    Word(Word),
    Unicode(Unicode),
    /// The first or the last character that has its first byte in UTF-8.
    #[generate(weight = 0.3)]
    Edge(
        #[generate(with = |s| *s.pick(&['\0', '\u{800}', '\u{d7ff}', '\u{40000}', '\u{10ffff}']))]
        char,
    ),
    #[generate(lie)]
    Malformed(#[generate(with = |source| *source.pick(MALFORMED))] &'static [u8]),
    #[generate(extreme, weight = 0.2)]
    Long(Times),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Flaw {
    Size(Wrong),
    #[generate(weight = 5)]
    Number(Position, Wrong),
    /// In so many bytes, of which five are legal for most numbers and ten for some.
    #[generate(weight = 2)]
    Padded(Position, #[generate(range = 2..=12)] usize),
    /// In so many bytes, with every bit set.
    #[generate(weight = 4)]
    Overflowing(Position, #[generate(with = |source| *source.pick(&[5, 10, 11]))] usize),
    #[generate(weight = 8)]
    CutBefore(Position),
    CutAfter(Position),
    #[generate(weight = 0.5)]
    Trailed(Blob),
    /// The entries of the vector that it begins with.
    #[generate(weight = 0.2)]
    Repeated(Times),
}

/// One of the numbers, modulo how many there are.
#[derive(Clone, Copy, Generate)]
pub(super) struct Position(#[generate(range = 0..1024)] usize);

/// The contents of something that is written after its size.
pub(super) struct Fields {
    bytes: Output,
    numbers: Vec<usize>,
    /// Where it is to end, and so is all that it goes in.
    end: Option<usize>,
}

impl Name {
    pub fn bytes(&self, out: &Fields) -> Vec<u8> {
        match self {
            Self::Word(word) => word.as_bytes().to_vec(),
            Self::Unicode(text) => text.as_bytes().to_vec(),
            Self::Edge(char) => char.to_string().into_bytes(),
            Self::Malformed(bytes) => bytes.to_vec(),
            Self::Long(times) => vec![b'a'; out.fitting(*times, 4)],
        }
    }

    pub fn encode(&self, out: &mut Fields) {
        out.string(&self.bytes(out));
    }
}

impl Fields {
    pub fn new(budget: usize) -> Self {
        let mut bytes = Output::new(budget);
        bytes.reserve(64);
        Self { bytes, numbers: Vec::with_capacity(16), end: None }
    }

    /// Empty, and within what is left of the budget.
    pub fn sibling(&self) -> Self {
        Self::new(self.bytes.room())
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn fitting(&self, times: Times, bytes_each: usize) -> usize {
        times.fitting(&self.bytes, bytes_each)
    }

    /// Bytes that no flaw picks.
    pub fn put(&mut self, bytes: &[u8]) {
        self.bytes.put(bytes);
    }

    pub fn number(&mut self, value: u64) {
        self.numbers.push(self.len());
        leb128::unsigned(&mut self.bytes, value);
    }

    pub fn signed(&mut self, value: i64) {
        self.numbers.push(self.len());
        leb128::signed(&mut self.bytes, value);
    }

    pub fn byte(&mut self, value: u8) {
        self.number(value.into());
    }

    pub fn count(&mut self, value: usize) {
        self.number(value as u64);
    }

    pub fn string(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.put(bytes);
    }

    /// §5.1.3.
    pub fn vector<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.count(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    pub fn repeated(&mut self, count: usize, write: impl FnOnce(&mut Self)) {
        let mut once = self.sibling();
        write(&mut once);
        self.put(&once.bytes.repeat(count));
    }

    pub fn append(&mut self, other: &Self) {
        let start = self.len();
        self.end = self.end.or(other.end.map(|end| start + end));
        self.numbers.extend(other.numbers.iter().map(|at| start + at));
        self.put(&other.bytes);
    }

    /// Makes it end before one of the last numbers since `start`, or else before its last byte.
    pub fn break_off(&mut self, start: usize, from_last: usize) {
        let numbers = self.numbers.iter().rev().take_while(|&&at| at >= start);
        let end = numbers.take(1 + from_last).last().copied();
        self.end = self.end.or(end).or(self.len().checked_sub(1));
    }

    /// Appends `inner` after its size. A flaw of the whole can still pick a number in it.
    pub fn frame(&mut self, mut inner: Self, flaw: Option<Flaw>) {
        let size = inner.spoil(flaw);
        self.number(size);
        self.append(&inner);
    }

    /// Applies `flaw`, and gives the size to state.
    pub fn spoil(&mut self, flaw: Option<Flaw>) -> u64 {
        if let Some(end) = self.end {
            self.bytes.truncate(end);
            self.numbers.retain(|&at| at < end);
        }
        match flaw {
            Some(Flaw::Size(wrong)) => return wrong.claim().of(self.len() as u64, 32),
            Some(flaw) => {
                self.edit(flaw);
                self.numbers.clear();
            }
            None => {}
        }
        self.len() as u64
    }

    fn edit(&mut self, flaw: Flaw) -> Option<()> {
        let position = match flaw {
            Flaw::Number(Position(at), _)
            | Flaw::Padded(Position(at), _)
            | Flaw::Overflowing(Position(at), _)
            | Flaw::CutBefore(Position(at))
            | Flaw::CutAfter(Position(at)) => at.checked_rem(self.numbers.len())?,
            Flaw::Size(_) | Flaw::Trailed(_) | Flaw::Repeated(_) => 0,
        };
        let start = *self.numbers.get(position)?;
        let (value, width) = leb128::read(&self.bytes[start..])?;
        let mut rest = self.bytes.split_off(start + width);
        let out = &mut self.bytes;
        out.truncate(start);
        match flaw {
            Flaw::Number(_, wrong) => leb128::unsigned(out, wrong.claim().of(value, 32)),
            Flaw::Padded(_, width) => leb128::padded(out, value, width),
            Flaw::Overflowing(_, width) => out.put([vec![0xff; width - 1], vec![0x3f]].concat()),
            Flaw::CutBefore(_) => rest.clear(),
            Flaw::CutAfter(_) => {
                leb128::padded(out, value, width);
                rest.clear();
            }
            Flaw::Size(_) => leb128::padded(out, value, width),
            Flaw::Trailed(blob) => {
                leb128::padded(out, value, width);
                rest.extend(blob.bytes());
            }
            Flaw::Repeated(times) => {
                let mut entries = Output::new(out.room());
                Part::Many(times).write(&mut entries, |out| out.put(&rest));
                let copies = entries.len().checked_div(rest.len()).unwrap_or(1);
                leb128::unsigned(out, value.wrapping_mul(copies as u64));
                rest = entries.into_bytes();
            }
        }
        out.put(rest);
        Some(())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
