//! The fields of a message, and how their values become records.

use quickfuzz_generate::rules::{Reader, RuleId};

use super::Protocol;
use super::wire::{self, Payload, Record, Tag, varint};

/// A field of a message's rule.
pub(super) enum Slot {
    Required(Field),
    /// At most one of these: an optional field, or those of a `oneof`. None of them is 0.
    OneOf(Vec<Field>),
    Repeated {
        field: Field,
        is_packed: bool,
    },
}

pub(super) struct Field {
    pub site: u32,
    pub number: u32,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// With its wire type.
    Integer(u8),
    ZigZag,
    /// `sfixed32`, whose sign a sample's value needs.
    Signed32,
    /// Their texts are decimal.
    Float,
    Double,
    /// The values of its alternatives, after which comes one that has a number.
    Enum(Vec<i32>),
    Bytes,
    Message {
        rule: RuleId,
        is_group: bool,
    },
}

impl Field {
    pub fn tag(&self) -> Tag {
        let wire_type = match self.kind {
            Kind::Integer(wire_type) => wire_type,
            Kind::ZigZag | Kind::Enum(_) => wire::VARINT,
            Kind::Signed32 | Kind::Float => wire::I32,
            Kind::Double => wire::I64,
            Kind::Message { is_group: true, .. } => wire::START_GROUP,
            Kind::Bytes | Kind::Message { .. } => wire::LEN,
        };
        Tag { number: self.number, wire_type }
    }
}

impl Protocol {
    pub(super) fn records(&self, message: RuleId, reader: &mut Reader<'_>) -> Vec<Record> {
        let mut records = Vec::new();
        // The position of the message's only alternative.
        reader.index();
        for slot in &self.messages[&message] {
            match slot {
                Slot::Required(field) => records.push(self.record(field, reader)),
                Slot::OneOf(fields) => {
                    records.extend(
                        reader.index().checked_sub(1).map(|at| self.record(&fields[at], reader)),
                    );
                }
                Slot::Repeated { field, is_packed } => {
                    let start = records.len();
                    records.extend((0..reader.index()).map(|_| self.record(field, reader)));
                    if *is_packed && records.len() > start {
                        let payload = Payload::Bytes(
                            records.drain(start..).flat_map(|it| it.content()).collect(),
                        );
                        let tag = Tag { wire_type: wire::LEN, ..field.tag() };
                        records.push(Record { site: field.site, tag, payload });
                    }
                }
            }
        }
        records
    }

    fn record(&self, field: &Field, reader: &mut Reader<'_>) -> Record {
        let bytes = match field.kind {
            Kind::Integer(wire::I32) | Kind::Signed32 => {
                reader.number().to_le_bytes()[..4].to_vec()
            }
            Kind::Integer(wire::I64) => reader.number().to_le_bytes().to_vec(),
            Kind::Integer(_) => varint(reader.number()),
            Kind::ZigZag => {
                let number = reader.number().cast_signed();
                varint((number << 1 ^ number >> 63).cast_unsigned())
            }
            Kind::Float => (real(reader.text()).unwrap_or_default() as f32).to_le_bytes().to_vec(),
            Kind::Double => real(reader.text()).unwrap_or_default().to_le_bytes().to_vec(),
            Kind::Enum(ref values) => {
                let known =
                    values.get(reader.index()).map(|&value| i64::from(value).cast_unsigned());
                varint(known.unwrap_or_else(|| reader.number()))
            }
            Kind::Bytes => reader.text().to_vec(),
            Kind::Message { rule, .. } => {
                let payload = Payload::Message(rule, self.records(rule, reader));
                return Record { site: field.site, tag: field.tag(), payload };
            }
        };
        Record { site: field.site, tag: field.tag(), payload: Payload::Bytes(bytes) }
    }
}

pub(super) fn real(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok()
}
