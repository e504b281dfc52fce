//! The input for a type that decides by what it is given, such as a JSON value or a tagged enum.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, Unexpected, Visitor};

use super::Fault;
use crate::Generate;

/// No text: an integer, a string and a name all refuse it, and say what they want.
const PROBE: &[u8] = b"\xff";

#[derive(Clone, Generate)]
#[generate(crate = crate)]
pub(crate) enum Any {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Any>),
    Map(Vec<(String, Any)>),
    #[generate(skip)]
    Unsigned(u64),
    #[generate(skip)]
    Entries(Vec<(Any, Any)>),
    #[generate(skip)]
    Probe,
}

impl<'de> Deserializer<'de> for Any {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self {
            Self::Null => visitor.visit_unit(),
            Self::Bool(flag) => visitor.visit_bool(flag),
            Self::Int(int) => visitor.visit_i64(int),
            Self::Float(float) => visitor.visit_f64(float),
            Self::Text(text) => visitor.visit_string(text),
            Self::List(items) => SeqDeserializer::new(items.into_iter()).deserialize_any(visitor),
            Self::Map(entries) => visitor.visit_map(MapDeserializer::new(entries.into_iter())),
            Self::Unsigned(int) => visitor.visit_u64(int),
            Self::Entries(entries) => visitor.visit_map(MapDeserializer::new(entries.into_iter())),
            Self::Probe => visitor.visit_bytes(PROBE),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if let Self::Null = self { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    /// As serde's own buffer does, down to the words of its refusal.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self {
            Self::Text(name) => visitor.visit_enum(name.into_deserializer()),
            Self::Entries(entry) => visitor
                .visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entry.into_iter()))),
            Self::Probe => Err(Fault::invalid_type(Unexpected::Bytes(PROBE), &"string or map")),
            Self::Null => Err(Fault::Unit),
            _ => Err(Fault::Other),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Fault> for Any {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
