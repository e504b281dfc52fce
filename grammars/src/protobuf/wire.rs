//! The wire format: <https://protobuf.dev/programming-guides/encoding/>.

use prost::encoding::{decode_varint, encode_varint};
use quickfuzz_generate::rules::RuleId;

pub(super) const VARINT: u8 = 0;
pub(super) const I64: u8 = 1;
pub(super) const LEN: u8 = 2;
pub(super) const START_GROUP: u8 = 3;
const END_GROUP: u8 = 4;
pub(super) const I32: u8 = 5;

/// As deep as most readers go.
pub(super) const DEEPEST: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tag {
    pub number: u32,
    pub wire_type: u8,
}

/// One occurrence of a field.
pub(super) struct Record {
    /// Which field of the description it is.
    pub site: u32,
    pub tag: Tag,
    pub payload: Payload,
}

pub(super) enum Payload {
    Bytes(Vec<u8>),
    /// With the rule of its type.
    Message(RuleId, Vec<Record>),
    /// These bytes take the place of the whole record.
    Flawed(Vec<u8>),
}

pub(super) fn varint(number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_varint(number, &mut bytes);
    bytes
}

impl Tag {
    pub fn bytes(self) -> Vec<u8> {
        varint(u64::from(self.number) << 3 | u64::from(self.wire_type))
    }

    /// What comes before a payload of this length, and what after it.
    pub fn frame(self, len: usize) -> [Vec<u8>; 2] {
        match self.wire_type {
            LEN => [[self.bytes(), varint(len as u64)].concat(), Vec::new()],
            START_GROUP => [self.bytes(), Self { wire_type: END_GROUP, ..self }.bytes()],
            _ => [self.bytes(), Vec::new()],
        }
    }

    pub fn around(self, payload: &[u8]) -> Vec<u8> {
        let [before, after] = self.frame(payload.len());
        [&before, payload, &after].concat()
    }
}

impl Record {
    pub fn content(&self) -> Vec<u8> {
        match &self.payload {
            Payload::Bytes(bytes) | Payload::Flawed(bytes) => bytes.clone(),
            Payload::Message(_, records) => records.iter().flat_map(Self::bytes).collect(),
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        match self.payload {
            Payload::Flawed(_) => self.content(),
            _ => self.tag.around(&self.content()),
        }
    }
}

/// Takes the first record off `bytes`, which lie `depth` groups down.
pub(super) fn take_record<'a>(bytes: &mut &'a [u8], depth: usize) -> Option<(Tag, &'a [u8])> {
    let key = u32::try_from(decode_varint(bytes).ok()?).ok()?;
    let tag = Tag { number: key >> 3, wire_type: key as u8 & 7 };
    if tag.wire_type != START_GROUP {
        return Some((tag, take_payload(bytes, tag.wire_type)?));
    }
    let (all, end) = (*bytes, Tag { wire_type: END_GROUP, ..tag });
    loop {
        let len = all.len() - bytes.len();
        if take_record(bytes, Some(depth + 1).filter(|&it| it <= DEEPEST)?)?.0 == end {
            return Some((tag, &all[..len]));
        }
    }
}

pub(super) fn take_payload<'a>(bytes: &mut &'a [u8], wire_type: u8) -> Option<&'a [u8]> {
    let len = match wire_type {
        VARINT => 1 + bytes.iter().position(|&byte| byte < 0x80)?,
        I64 => 8,
        LEN => decode_varint(bytes).ok()?.try_into().ok()?,
        END_GROUP => 0,
        I32 => 4,
        _ => return None,
    };
    bytes.split_off(..len)
}
