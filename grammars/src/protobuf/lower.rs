//! Turns a message, and all that it holds, into run-time rules.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use prost_reflect::{
    Cardinality, EnumDescriptor, FieldDescriptor, Kind as Type, MessageDescriptor,
};
use quickfuzz_generate::Role;
use quickfuzz_generate::rules::{Alternative, Body, List, RuleId, Rules};

use super::field::{Field, Kind, Slot};
use super::lexemes::{Reals, Strings};
use super::{Protocol, flaws, wire};
use crate::{Error, Request, sizing};

/// The rule of the first message, which follows that of the file.
pub(super) const ROOT: RuleId = 1;

struct Lowering<'a> {
    vocabulary: &'a [String],
    rules: Rules,
    /// By the full names of messages and enums, and by the names of the other types.
    ids: HashMap<String, RuleId>,
    pending: VecDeque<(RuleId, MessageDescriptor)>,
    sites: u32,
}

pub(super) fn protocol(start: &MessageDescriptor, request: Request<'_>) -> Result<Protocol, Error> {
    let (rules, ids, pending, mut messages) = <(_, _, _, HashMap<_, _>)>::default();
    let mut lowering = Lowering { vocabulary: request.vocabulary, rules, ids, pending, sites: 0 };
    let file = lowering.rules.add("file", Body::NOTHING);
    lowering.message(start);
    while let Some((id, message)) = lowering.pending.pop_front() {
        messages.insert(id, lowering.define(id, &message));
    }
    let mut rules = lowering.rules;
    let fault = match rules.least()[ROOT] {
        _ if rules.all().len() > sizing::MOST_RULES => {
            Some("leads to over 50,000 fields; choose another with --start")
        }
        None => Some(
            "cannot end, as its required fields lead round in a circle; make one of them optional",
        ),
        Some(least) => sizing::excess(least),
    };
    if let Some(fault) = fault {
        let error =
            Error::in_file(start.parent_file().name(), format!("`{}` {fault}", start.name()));
        return Err(Error { line: line(start), ..error });
    }
    let flaws = flaws::define(&mut rules);
    rules[file].body = Body::Group([ROOT].into_iter().chain(flaws).collect());
    Ok(Protocol { rules: Arc::new(rules), messages })
}

impl Lowering<'_> {
    fn message(&mut self, message: &MessageDescriptor) -> RuleId {
        *self.ids.entry(message.full_name().to_owned()).or_insert_with(|| {
            let id =
                self.rules.add(local(message.full_name(), message.package_name()), Body::NOTHING);
            self.pending.push_back((id, message.clone()));
            id
        })
    }

    fn define(&mut self, id: RuleId, message: &MessageDescriptor) -> Vec<Slot> {
        let owner = self.rules[id].name.clone();
        let oneofs: Vec<_> = message.oneofs().filter(|oneof| !oneof.is_synthetic()).collect();
        let is_apart =
            |field: &FieldDescriptor| field.containing_oneof().is_none_or(|it| it.is_synthetic());
        let (mut slots, mut fields) = (Vec::new(), Vec::new());
        for descriptor in message.fields().filter(is_apart) {
            let (field, value) =
                self.field(descriptor.number(), descriptor.kind(), descriptor.is_group());
            let cardinality = if message.is_map_entry() {
                Cardinality::Required
            } else {
                descriptor.cardinality()
            };
            let name = format!("{owner}::{}", descriptor.name());
            let (slot, rule) = self.slot(name, field, value, cardinality, descriptor.is_packed());
            slots.push(slot);
            fields.push(rule);
        }
        for extension in message.extensions() {
            let (field, value) =
                self.field(extension.number(), extension.kind(), extension.is_group());
            let name = format!("{owner}::{}", extension.name());
            let (slot, rule) =
                self.slot(name, field, value, extension.cardinality(), extension.is_packed());
            slots.push(slot);
            fields.push(rule);
        }
        for oneof in oneofs {
            let (mut own, mut alternatives) =
                (Vec::new(), vec![Alternative::new("None", Vec::new())]);
            for descriptor in oneof.fields() {
                let (field, value) =
                    self.field(descriptor.number(), descriptor.kind(), descriptor.is_group());
                own.push(field);
                alternatives.push(Alternative::new(descriptor.name(), vec![value]));
            }
            slots.push(Slot::OneOf(own));
            fields.push(
                self.rules.add(format!("{owner}::{}", oneof.name()), Body::Choice(alternatives)),
            );
        }
        self.rules[id].body = Body::Choice(vec![Alternative::new("", fields)]);
        slots
    }

    fn slot(
        &mut self,
        name: String,
        field: Field,
        value: RuleId,
        cardinality: Cardinality,
        is_packed: bool,
    ) -> (Slot, RuleId) {
        match cardinality {
            Cardinality::Required => (Slot::Required(field), value),
            Cardinality::Optional => {
                (Slot::OneOf(vec![field]), self.rules.add(name, Body::Optional(vec![value])))
            }
            Cardinality::Repeated => {
                let list = List { item: value, min: 0, max: None, mean: None };
                (Slot::Repeated { field, is_packed }, self.rules.add(name, Body::List(list)))
            }
        }
    }

    /// Gives the rule of its values too.
    fn field(&mut self, number: u32, of: Type, is_group: bool) -> (Field, RuleId) {
        let integer = |kind, bits, is_signed| (kind, Body::Integer { bits, is_signed });
        let strings = |is_text| {
            Body::Text(Arc::new(Strings { is_text, vocabulary: self.vocabulary.to_vec() }))
        };
        let (varint, name) = (Kind::Integer(wire::VARINT), type_name(&of));
        self.sites += 1;
        let (site, known) = (self.sites, self.ids.get(&name).copied());
        let (kind, body) = match &of {
            Type::Message(message) => {
                let rule = self.message(message);
                return (Field { site, number, kind: Kind::Message { rule, is_group } }, rule);
            }
            Type::Enum(values) => {
                let rule = known.unwrap_or_else(|| self.enumeration(values));
                return (
                    Field {
                        site,
                        number,
                        kind: Kind::Enum(values.values().map(|it| it.number()).collect()),
                    },
                    rule,
                );
            }
            Type::Bool => (varint, Body::Number(0..=1)),
            Type::Int32 => integer(varint, 32, true),
            Type::Int64 => integer(varint, 64, true),
            Type::Uint32 => integer(varint, 32, false),
            Type::Uint64 => integer(varint, 64, false),
            Type::Sint32 => integer(Kind::ZigZag, 32, true),
            Type::Sint64 => integer(Kind::ZigZag, 64, true),
            Type::Fixed32 => integer(Kind::Integer(wire::I32), 32, false),
            Type::Fixed64 => integer(Kind::Integer(wire::I64), 64, false),
            Type::Sfixed32 => integer(Kind::Signed32, 32, true),
            Type::Sfixed64 => integer(Kind::Integer(wire::I64), 64, true),
            Type::Float => (Kind::Float, Body::Text(Arc::new(Reals))),
            Type::Double => (Kind::Double, Body::Text(Arc::new(Reals))),
            Type::String | Type::Bytes if known.is_some() => (Kind::Bytes, Body::NOTHING),
            Type::String | Type::Bytes => (Kind::Bytes, strings(of == Type::String)),
        };
        let rule = *self.ids.entry(name).or_insert_with_key(|name| self.rules.add(name, body));
        (Field { site, number, kind }, rule)
    }

    fn enumeration(&mut self, values: &EnumDescriptor) -> RuleId {
        // Otherwise a long one would take up most of each file.
        let weight = (values.values().len() as f64).sqrt().recip();
        let known = values
            .values()
            .map(|it| Alternative { weight, ..Alternative::new(it.name(), Vec::new()) });
        let number = self.rules.add("number", Body::Integer { bits: 32, is_signed: true });
        let unknown =
            Alternative { role: Role::Lie, ..Alternative::new("unknown_value", vec![number]) };
        let name = local(values.full_name(), values.package_name());
        let id = self.rules.add(name, Body::Choice(known.chain([unknown]).collect()));
        self.ids.insert(values.full_name().to_owned(), id);
        id
    }
}

fn line(message: &MessageDescriptor) -> Option<usize> {
    let places = &message.parent_file_descriptor_proto().source_code_info.as_ref()?.location;
    Some(1 + *places.iter().find(|place| place.path == message.path())?.span.first()? as usize)
}

/// Its name within its package.
fn local<'a>(full_name: &'a str, package: &str) -> &'a str {
    full_name[package.len()..].trim_start_matches('.')
}

fn type_name(of: &Type) -> String {
    match of {
        Type::Enum(values) => values.full_name().to_owned(),
        Type::Message(message) => message.full_name().to_owned(),
        scalar => format!("{scalar:?}"),
    }
}
