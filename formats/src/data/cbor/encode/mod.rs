//! Writes a [`Cbor`].

mod tags;

use super::head::{
    self, ARRAY, BREAK, BYTES, INDEFINITE, MAP, NEGATIVE, NULL, SIMPLE, TAG, TEXT, UNSIGNED,
    initial,
};
use super::{
    ByteString, Cbor, Chunks, Data, Integer, Item, Key, Length, Level, Pair, PairFlaw, Root,
    Simple, TextString, Width,
};
use crate::data::shared::{Keys, repeat};
use crate::{Encode, Output};

const SELF_DESCRIBED: u64 = 55799;

struct Encoder<'a> {
    out: &'a mut Output,
    /// For each shareable item so far, whether a valid reference may pick it.
    shareable: Vec<bool>,
    /// Inside a namespace, the strings that can be referred to.
    strings: Option<usize>,
    /// Keys, members of sets and repeated items neither share nor refer to anything.
    is_isolated: bool,
}

impl Encode for Cbor {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let mut encoder = Encoder::new(out);
            if self.is_self_described {
                encoder.head(TAG, SELF_DESCRIBED);
            }
            match &self.root {
                Root::Array(length, items) => encoder.array(*length, items),
                Root::Map(length, pairs) => encoder.map(*length, pairs),
                Root::Other(item) => encoder.item(item),
            }
            self.sequence.iter().flatten().for_each(|item| Encoder::new(out).item(item));
        });
    }
}

impl Width {
    fn bytes(self) -> usize {
        if let Self::Bytes(power) = self { 1 << power } else { 0 }
    }
}

impl Level {
    /// What comes before and after the next level.
    fn brackets(self) -> [&'static [u8]; 2] {
        match self {
            Self::Array => [b"\x81", b""],
            Self::IndefiniteArray => [b"\x9f", b"\xff"],
            Self::MapValue => [b"\xa1\0", b""],
            Self::MapKey => [b"\xa1", b"\0"],
            Self::IndefiniteMap => [b"\xbf\x60", b"\xff"],
            Self::Tag => [b"\xd5", b""],
        }
    }
}

impl<'a> Encoder<'a> {
    fn new(out: &'a mut Output) -> Self {
        Self { out, shareable: Vec::new(), strings: None, is_isolated: false }
    }

    fn head(&mut self, major: u8, argument: u64) {
        head::put(self.out, major, argument, 0);
    }

    fn signed(&mut self, value: i64) {
        let (major, argument) = if value < 0 { (NEGATIVE, !value) } else { (UNSIGNED, value) };
        self.head(major, argument as u64);
    }

    fn integer(&mut self, Integer { is_negative, argument, width }: Integer) {
        let major = if is_negative { NEGATIVE } else { UNSIGNED };
        head::put(self.out, major, argument.value(64), width.bytes());
    }

    fn item(&mut self, item: &Item) {
        let start = self.out.len();
        match item {
            Item::Integer(integer) => self.integer(*integer),
            Item::Bytes(string) => self.byte_string(string),
            Item::Text(TextString { length, text, end, chunks }) => {
                let text = [text.as_bytes(), end.map_or(&[], |it| it.0)].concat();
                self.divided(TEXT, *length, *chunks, &text);
            }
            Item::Array(length, items) => self.array(*length, items),
            Item::Map(length, pairs) => self.map(*length, pairs),
            Item::Tagged(width, tagged) => self.tagged(*width, tagged),
            Item::Simple(Simple::Overlong(value)) => {
                head::put(self.out, SIMPLE, (*value).into(), 1)
            }
            Item::Simple(
                Simple::Assigned(value)
                | Simple::UnassignedShort(value)
                | Simple::UnassignedLong(value),
            ) => self.head(SIMPLE, (*value).into()),
            Item::Half(float) => head::put(self.out, SIMPLE, float.half().into(), 2),
            Item::Single(float) => head::put(self.out, SIMPLE, float.single().into(), 4),
            Item::Double(float) => head::put(self.out, SIMPLE, float.double(), 8),
            Item::Nested(depth, level) => {
                let [open, close] = level.brackets();
                depth.nest(self.out, [open, &[NULL], close]);
            }
            Item::LongArray(length, times, item) => {
                self.isolated(item);
                let count = repeat(self.out, start, *times);
                self.enclose(ARRAY, *length, start, count);
            }
            Item::WideMap(length, times) => {
                let count = times.fitting(self.out, 6);
                for key in 0..count {
                    self.head(UNSIGNED, key as u64);
                    self.out.push(NULL);
                }
                self.enclose(MAP, *length, start, count);
            }
            Item::Unclosed(depth, level) => depth.nest(self.out, [level.brackets()[0], b"", b""]),
            Item::VastLevels { depth, is_map, count } => {
                self.head(if *is_map { MAP } else { ARRAY }, count.value(32));
                let open = self.out.split_off(start);
                depth.nest(self.out, [&open, b"", b""]);
            }
            Item::Break => self.out.push(BREAK),
            Item::Reserved { major, information } => self.out.push(initial(*major, *information)),
        }
    }

    fn isolated(&mut self, item: &Item) {
        let outer = std::mem::replace(&mut self.is_isolated, true);
        self.item(item);
        self.is_isolated = outer;
    }

    /// Makes the end of the file, from `start` on, the contents of a string, an array or a map.
    fn enclose(&mut self, major: u8, length: Length, start: usize, len: usize) {
        let end = self.out.len();
        match length {
            Length::Definite(width) => head::put(self.out, major, len as u64, width.bytes()),
            Length::Wrong(width, wrong) => {
                let bits = if let Width::Bytes(power) = width { 8 << power } else { 64 };
                head::put(self.out, major, wrong.claim().of(len as u64, bits), width.bytes());
            }
            Length::Indefinite | Length::WithoutBreak => self.out.push(initial(major, INDEFINITE)),
        }
        let head_len = self.out.len() - end;
        self.out[start..].rotate_right(head_len);
        if let Length::Indefinite = length {
            self.out.push(BREAK);
        }
    }

    fn array(&mut self, length: Length, items: &[Item]) {
        let start = self.out.len();
        items.iter().for_each(|item| self.item(item));
        self.enclose(ARRAY, length, start, items.len());
    }

    fn map(&mut self, length: Length, pairs: &[Pair]) {
        let (start, mut keys) = (self.out.len(), Keys::default());
        let count = pairs.iter().map(|pair| self.pair(pair, &mut keys)).sum();
        self.enclose(MAP, length, start, count);
    }

    /// Returns how often it was written.
    fn pair(&mut self, pair: &Pair, keys: &mut Keys) -> usize {
        let start = self.out.len();
        let is_new = self.distinct(keys, |encoder| match &pair.key {
            Key::Name(name) => encoder.string(TEXT, name.as_bytes()),
            Key::Label(label) => encoder.signed((*label).into()),
            Key::Other(item) => encoder.isolated(item),
        });
        if !is_new {
            return 0;
        }
        if !matches!(pair.flaw, Some(PairFlaw::WithoutValue)) {
            self.item(&pair.value);
        }
        let Some(PairFlaw::Repeated) = pair.flaw else { return 1 };
        self.out.extend_from_within(start..);
        2
    }

    /// Appends what `encode` writes if it is not among the `keys`, and says whether it did.
    fn distinct(&mut self, keys: &mut Keys, encode: impl FnOnce(&mut Self)) -> bool {
        let (start, strings) = (self.out.len(), self.strings);
        encode(self);
        let is_new = keys.admit(self.out, start);
        if !is_new {
            self.strings = strings;
        }
        is_new
    }

    fn string(&mut self, major: u8, bytes: &[u8]) {
        self.head(major, bytes.len() as u64);
        self.out.put(bytes);
        self.number_string(bytes.len());
    }

    /// In a namespace, a string gets a number unless it is shorter than a reference to it.
    fn number_string(&mut self, len: usize) {
        if let Some(count) = &mut self.strings {
            let shortest = match count {
                0..24 => 3,
                24..256 => 4,
                256..65536 => 5,
                _ => 7,
            };
            *count += usize::from(len >= shortest);
        }
    }

    fn byte_string(&mut self, ByteString { length, data, chunks }: &ByteString) {
        let bytes = match data {
            Data::Short(blob) => blob.bytes(),
            Data::Long(times, fill) => fill.bytes(times.fitting(self.out, 3)),
        };
        self.divided(BYTES, *length, *chunks, &bytes);
    }

    /// A string whose chunks are at fault has an indefinite length, whatever `length` says.
    fn divided(&mut self, major: u8, length: Length, chunks: Chunks, bytes: &[u8]) {
        let start = self.out.len();
        match (length, chunks) {
            (Length::Definite(_) | Length::Wrong(..), Chunks::Even(_)) => {
                self.out.put(bytes);
                self.number_string(bytes.len());
                return self.enclose(major, length, start, bytes.len());
            }
            (_, Chunks::Even(len)) => self.even_chunks(major, bytes, len.into()),
            (_, Chunks::Empty(times)) => {
                self.head(major, 0);
                repeat(self.out, start, times);
                self.chunk(major, bytes);
            }
            (_, Chunks::SingleBytes) => bytes.chunks(1).for_each(|byte| self.chunk(major, byte)),
            (_, Chunks::Mistyped(other)) => self.chunk(other, bytes),
            (_, Chunks::Nested(depth)) => {
                depth.nest(self.out, [&[initial(major, INDEFINITE)], b"", &[BREAK]]);
            }
        }
        let is_unbroken = matches!(length, Length::WithoutBreak);
        self.enclose(major, if is_unbroken { length } else { Length::Indefinite }, start, 0);
    }

    fn even_chunks(&mut self, major: u8, mut bytes: &[u8], len: usize) {
        let continues = |byte: &&u8| major == TEXT && (0x80..0xc0).contains(*byte);
        while !bytes.is_empty() {
            let end = bytes.len().min(len + bytes.iter().skip(len).take_while(continues).count());
            self.chunk(major, &bytes[..end]);
            bytes = &bytes[end..];
        }
    }

    fn chunk(&mut self, major: u8, bytes: &[u8]) {
        self.head(major, bytes.len() as u64);
        self.out.put(bytes);
    }
}
