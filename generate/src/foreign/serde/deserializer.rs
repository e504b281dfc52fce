//! Serde's data model, in terms of a [`Walker`].

use std::any::type_name;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::any::Any;
use super::{Fault, Form, Site, Walker};

pub(super) struct Input<'w, W>(pub &'w mut W);

/// The fields of a variant, or the items or entries of a list.
struct Parts<'w, W> {
    walker: &'w mut W,
    left: usize,
}

/// The entries of a map, each of which is a pair of its own.
struct Entries<'w, W>(Parts<'w, W>, Site);

struct Variant<'w, W>(&'w mut W, &'static str);

impl<W: Walker> Input<'_, W> {
    /// Runs `visit`, with what [`Walker::enter`] has returned, inside a composite value.
    fn composite<'de, V: Visitor<'de>>(
        self,
        form: Form,
        visit: impl FnOnce(&mut W, usize) -> Result<V::Value, Fault>,
    ) -> Result<V::Value, Fault> {
        let site = Site { key: type_name::<V>(), type_name: type_name::<V::Value>(), form };
        let entered = self.0.enter(site)?;
        let value = visit(self.0, entered)?;
        self.0.leave();
        Ok(value)
    }
}

/// Only its words tell a tagged enum from a JSON value or a struct.
fn expects(visitor: &dyn de::Expected, start: &str) -> bool {
    visitor.to_string().starts_with(start)
}

macro_rules! leaves {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.0.leaf()?)
        }
    )*};
}

impl<'de, W: Walker> Deserializer<'de> for Input<'_, W> {
    type Error = Fault;

    leaves! {
        deserialize_bool visit_bool  deserialize_char visit_char
        deserialize_i8 visit_i8  deserialize_i16 visit_i16  deserialize_i32 visit_i32
        deserialize_i64 visit_i64  deserialize_i128 visit_i128
        deserialize_u8 visit_u8  deserialize_u16 visit_u16  deserialize_u32 visit_u32
        deserialize_u64 visit_u64  deserialize_u128 visit_u128
        deserialize_f32 visit_f32  deserialize_f64 visit_f64
        deserialize_str visit_string  deserialize_string visit_string
        deserialize_identifier visit_string
        deserialize_bytes visit_byte_buf  deserialize_byte_buf visit_byte_buf
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let input = match expects(&visitor, "internally tagged enum") {
            true => self.0.tagged(type_name::<V>()),
            false => self.0.leaf::<Any>(),
        };
        input?.deserialize_any(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.0.leaf().and_then(|()| visitor.visit_unit())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.composite::<V>(Form::Option, |walker, variant| match variant {
            0 => visitor.visit_none(),
            _ => visitor.visit_some(Input(walker)),
        })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.composite::<V>(Form::List, |walker, left| visitor.visit_seq(Parts { walker, left }))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let pair = Site { key: type_name::<(V,)>(), type_name: "entry", form: Form::Tuple };
        self.composite::<V>(Form::List, |walker, left| {
            visitor.visit_map(Entries(Parts { walker, left }, pair))
        })
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        left: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.composite::<V>(Form::Tuple, |walker, _| visitor.visit_seq(Parts { walker, left }))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.composite::<V>(Form::Struct(name), |_, _| visitor.visit_unit())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.composite::<V>(Form::Struct(name), |walker, _| {
            visitor.visit_newtype_struct(Input(walker))
        })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.composite::<V>(Form::Struct(name), |walker, _| {
            Variant(walker, name).tuple_variant(len, visitor)
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if fields.len() == 2 && expects(&visitor, "adjacently tagged enum") {
            return self.0.tagged(type_name::<V>())?.deserialize_any(visitor);
        }
        self.composite::<V>(Form::Struct(name), |walker, _| {
            Variant(walker, name).struct_variant(fields, visitor)
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.composite::<V>(Form::Enum(variants), |walker, variant| {
            visitor.visit_enum(Variant(walker, variants[variant]))
        })
    }

    /// Types such as addresses then ask for their parts, and not for text that they would parse.
    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de, W: Walker> SeqAccess<'de> for Parts<'_, W> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(Input(self.walker)).map(Some)
    }
}

impl<'de, W: Walker> MapAccess<'de> for Entries<'_, W> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        if self.0.left > 0 {
            self.0.walker.enter(self.1)?;
        }
        self.0.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let value = seed.deserialize(Input(self.0.walker))?;
        self.0.walker.leave();
        Ok(value)
    }
}

impl<'de, W: Walker> EnumAccess<'de> for Variant<'_, W> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let name: de::value::StrDeserializer<'_, Fault> = self.1.into_deserializer();
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de, W: Walker> VariantAccess<'de> for Variant<'_, W> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(Input(self.0))
    }

    fn tuple_variant<V: Visitor<'de>>(self, left: usize, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_seq(Parts { walker: self.0, left })
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.0.name_fields(fields);
        self.tuple_variant(fields.len(), visitor)
    }
}
