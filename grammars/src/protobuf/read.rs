//! Finds the derivation of a sample whose fields the description all knows.

use prost::encoding::decode_varint;
use quickfuzz_generate::rules::{Derivation, RuleId};

use super::Protocol;
use super::field::{Field, Kind, Slot};
use super::wire::{self, DEEPEST, take_payload, take_record};

impl Protocol {
    pub(super) fn read(
        &self,
        message: RuleId,
        mut bytes: &[u8],
        depth: usize,
        out: &mut Derivation,
    ) -> Option<()> {
        let mut records = Vec::new();
        while !bytes.is_empty() {
            records.push(take_record(&mut bytes, depth).filter(|_| depth <= DEEPEST)?);
        }
        let mut take = |field: &Field| {
            let mut values = Vec::new();
            for (tag, mut payload) in records.extract_if(.., |(tag, _)| tag.number == field.number)
            {
                match tag.wire_type {
                    _ if tag == field.tag() => values.push(payload),
                    wire::LEN => {
                        while !payload.is_empty() {
                            values.push(take_payload(&mut payload, field.tag().wire_type)?);
                        }
                    }
                    _ => return None,
                }
            }
            Some(values)
        };
        out.push(0);
        for slot in &self.messages[&message] {
            let (field, values) = match slot {
                Slot::Required(field) => (field, vec![take(field)?.pop()?]),
                Slot::OneOf(fields) => {
                    let all: Vec<_> = fields.iter().map(&mut take).collect::<Option<_>>()?;
                    let chosen = all.iter().rposition(|values| !values.is_empty());
                    out.push(chosen.map_or(0, |at| at as u64 + 1));
                    let Some(at) = chosen else { continue };
                    (&fields[at], vec![*all[at].last()?])
                }
                Slot::Repeated { field, .. } => {
                    (field, take(field).inspect(|it| out.push(it.len() as u64))?)
                }
            };
            values
                .into_iter()
                .try_for_each(|value| self.read_value(&field.kind, value, depth, out))?;
        }
        records.is_empty().then_some(())
    }

    fn read_value(
        &self,
        kind: &Kind,
        mut bytes: &[u8],
        depth: usize,
        out: &mut Derivation,
    ) -> Option<()> {
        match *kind {
            Kind::Integer(wire::I32) => out.push(u32::from_le_bytes(bytes.try_into().ok()?).into()),
            Kind::Signed32 => {
                out.push(i64::from(i32::from_le_bytes(bytes.try_into().ok()?)).cast_unsigned())
            }
            Kind::Integer(wire::I64) => out.push(u64::from_le_bytes(bytes.try_into().ok()?)),
            Kind::Integer(_) => out.push(decode_varint(&mut bytes).ok()?),
            Kind::ZigZag => out
                .push(decode_varint(&mut bytes).map(|it| it >> 1 ^ (it & 1).wrapping_neg()).ok()?),
            Kind::Float => out
                .push_text(format!("{:?}", f32::from_le_bytes(bytes.try_into().ok()?)).as_bytes()),
            Kind::Double => out
                .push_text(format!("{:?}", f64::from_le_bytes(bytes.try_into().ok()?)).as_bytes()),
            Kind::Enum(ref values) => {
                let number = decode_varint(&mut bytes).ok()?;
                let known =
                    values.iter().position(|&value| i64::from(value).cast_unsigned() == number);
                out.push(known.unwrap_or(values.len()) as u64);
                known.is_none().then(|| out.push(number));
            }
            Kind::Bytes => out.push_text(bytes),
            Kind::Message { rule, .. } => self.read(rule, bytes, depth + 1, out)?,
        }
        Some(())
    }
}
