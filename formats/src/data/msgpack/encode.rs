//! Writes a [`MessagePack`].

use super::family::{FALSE, FLOAT_32, FLOAT_64, Family, INT_8, NEVER_USED, NIL, UINT_8};
use super::{
    Data, Extension, Key, Length, Level, MessagePack, Object, Pair, PairFlaw, Root, Text, Width,
};
use crate::data::shared::{Keys, repeat};
use crate::parts::Put;
use crate::{Encode, Output};

/// The extension type −1.
const TIMESTAMP: u8 = 0xff;

impl Encode for MessagePack {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            match &self.root {
                Root::Array(length, objects) => write_array(out, *length, objects),
                Root::Map(length, pairs) => write_map(out, *length, pairs),
                Root::Other(object) => object.encode(out),
            }
            self.stream.iter().flatten().for_each(|object| object.encode(out));
        });
    }
}

impl Encode for Object {
    fn encode(&self, out: &mut Output) {
        let start = out.len();
        match self {
            Self::Nil => out.push(NIL),
            Self::Boolean(value) => out.push(FALSE + u8::from(*value)),
            Self::Unsigned(magnitude, width) => write_unsigned(out, magnitude.value(64), *width),
            Self::Signed(is_negative, magnitude, width) => {
                write_signed(out, signed(*is_negative, magnitude.value(63)), *width);
            }
            Self::Float32(float) => {
                out.push(FLOAT_32);
                out.be32(float.single());
            }
            Self::Float64(float) => {
                out.push(FLOAT_64);
                out.be64(float.double());
            }
            Self::Str(length, text) => {
                text.encode(out);
                length.insert(out, Family::Str, start, out.len() - start);
            }
            Self::Bin(length, data) => {
                data.encode(out);
                length.insert(out, Family::Bin, start, out.len() - start);
            }
            Self::Array(length, objects) => write_array(out, *length, objects),
            Self::Map(length, pairs) => write_map(out, *length, pairs),
            Self::Ext(length, extension) => {
                extension.encode(out);
                length.insert(out, Family::Ext, start, out.len() - start - 1);
            }
            Self::Nested(depth, level) => {
                let [open, close] = level.brackets();
                depth.nest(out, [open, &[NIL], close]);
            }
            Self::LongArray(length, times, object) => {
                object.encode(out);
                let count = repeat(out, start, *times);
                length.insert(out, Family::Array, start, count);
            }
            Self::WideMap(length, times) => {
                let count = times.fitting(out, 6);
                for key in 0..count {
                    // A fixstr of four digits in base 64, from `0` on.
                    let digit = |shift: u32| b'0' + (key >> shift & 63) as u8;
                    out.put([0xa4, digit(18), digit(12), digit(6), digit(0), NIL]);
                }
                length.insert(out, Family::Map, start, count);
            }
            Self::NestedExtensions(times, kind) => {
                const HEAD_LEN: usize = 6;
                for inner in (0..times.fitting(out, HEAD_LEN)).rev() {
                    Family::Ext.put(out, (inner * HEAD_LEN + 1) as u32, 4);
                    out.push(*kind);
                }
                out.push(NIL);
            }
            Self::Unclosed(depth, level) => depth.nest(out, [level.brackets()[0], b"", b""]),
            Self::VastLevels { depth, is_map, count } => {
                let family = if *is_map { Family::Map } else { Family::Array };
                let open = out.nested(|out| family.put(out, count.value(32) as u32, 0));
                depth.nest(out, [&open, b"", b""]);
            }
            Self::NeverUsed => out.push(NEVER_USED),
        }
    }
}

impl Level {
    /// What comes before and after the next level.
    fn brackets(self) -> [&'static [u8]; 2] {
        match self {
            Self::Array => [b"\x91", b""],
            Self::MapValue => [b"\x81\xa0", b""],
            Self::MapKey => [b"\x81", b"\xc0"],
        }
    }
}

impl Width {
    fn bytes(self) -> usize {
        if let Self::Bytes(power) = self { 1 << power } else { 0 }
    }
}

impl Length {
    /// Puts the first byte and the length before the end of `out`, which begins at `start`.
    fn insert(self, out: &mut Output, family: Family, start: usize, len: usize) {
        let end = out.len();
        family.put(out, self.claim.u32(len), self.width.bytes().min(4));
        let head_len = out.len() - end;
        out[start..].rotate_right(head_len);
    }
}

fn signed(is_negative: bool, magnitude: u64) -> i64 {
    if is_negative { !(magnitude as i64) } else { magnitude as i64 }
}

fn write_unsigned(out: &mut Output, value: u64, width: Width) {
    match (value, width) {
        (0..128, Width::Smallest) => out.push(value as u8),
        _ => write_integer(out, UINT_8, value.to_be_bytes(), 64 - value.leading_zeros(), width),
    }
}

fn write_signed(out: &mut Output, value: i64, width: Width) {
    let bits = 65 - value.leading_zeros().max(value.leading_ones());
    match (value, width) {
        (-32..128, Width::Smallest) => out.push(value as u8),
        _ => write_integer(out, INT_8, value.to_be_bytes(), bits, width),
    }
}

/// `narrowest` is the first of four formats, and the value needs so many `bits`.
fn write_integer(out: &mut Output, narrowest: u8, value: [u8; 8], bits: u32, width: Width) {
    let len = width.bytes().max(bits.div_ceil(8) as usize).next_power_of_two();
    out.push(narrowest + len.ilog2() as u8);
    out.put(&value[8 - len..]);
}

fn write_array(out: &mut Output, length: Length, objects: &[Object]) {
    length.insert(out, Family::Array, out.len(), objects.len());
    objects.iter().for_each(|object| object.encode(out));
}

fn write_map(out: &mut Output, length: Length, pairs: &[Pair]) {
    let (start, mut keys) = (out.len(), Keys::default());
    let count = pairs.iter().map(|pair| pair.write(out, &mut keys)).sum();
    length.insert(out, Family::Map, start, count);
}

impl Pair {
    /// Returns how often it was written.
    fn write(&self, out: &mut Output, keys: &mut Keys) -> usize {
        let start = out.len();
        match &self.key {
            Key::Name(name) => {
                Family::Str.put(out, name.len() as u32, 0);
                out.put(name);
            }
            Key::Other(object) => object.encode(out),
        }
        if !keys.admit(out, start) {
            return 0;
        }
        if !matches!(self.flaw, Some(PairFlaw::WithoutValue)) {
            self.value.encode(out);
        }
        let Some(PairFlaw::Repeated) = self.flaw else { return 1 };
        out.extend_from_within(start..);
        2
    }
}

impl Encode for Text {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Short(text) => out.put(text),
            Self::Long(times, word) => {
                let text = word.repeat(times.fitting(out, word.len()));
                out.put(text);
            }
            Self::IllFormed(text, end) => {
                out.put(text);
                out.put(end.0);
            }
        }
    }
}

impl Encode for Data {
    fn encode(&self, out: &mut Output) {
        let bytes = match self {
            Self::Short(blob) => blob.bytes(),
            Self::PowerOfTwo(power, fill) => fill.bytes(1 << power),
            Self::Long(times, fill) => fill.bytes(times.fitting(out, 1)),
        };
        out.put(bytes);
    }
}

/// Its type, and then its data.
impl Encode for Extension {
    fn encode(&self, out: &mut Output) {
        out.push(match self {
            Self::Application(kind, _) | Self::Packed(kind, _) => *kind,
            Self::Reserved(kind, _) => kind.cast_unsigned(),
            _ => TIMESTAMP,
        });
        match self {
            Self::Application(_, data) | Self::Reserved(_, data) | Self::OddTimestamp(data) => {
                data.encode(out);
            }
            Self::Packed(_, object) => object.encode(out),
            Self::Timestamp32(seconds) => out.be32(*seconds),
            Self::Timestamp64(nanoseconds, seconds) => {
                out.be64(nanoseconds.value(30) << 34 | seconds.value(34));
            }
            Self::Timestamp96(nanoseconds, is_negative, seconds) => {
                out.be32(nanoseconds.u32());
                out.put(signed(*is_negative, seconds.value(63)).to_be_bytes());
            }
        }
    }
}
