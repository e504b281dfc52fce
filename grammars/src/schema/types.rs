//! The types of JSON's values.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Null,
    Boolean,
    Integer,
    /// A number that is no integer.
    Fraction,
    String,
    Array,
    Object,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Types(u8);

impl Type {
    /// The simplest first.
    pub const ALL: [Self; 7] = [
        Self::Null,
        Self::Boolean,
        Self::Integer,
        Self::Fraction,
        Self::String,
        Self::Array,
        Self::Object,
    ];

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(it) if it.as_f64().is_some_and(|it| it.fract() == 0.0) => Self::Integer,
            Value::Number(_) => Self::Fraction,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    pub fn name(self) -> &'static str {
        ["null", "boolean", "integer", "number", "string", "array", "object"][self as usize]
    }
}

impl Types {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0x7f);
    pub const NUMBERS: Self = Self::only(Type::Integer).or(Self::only(Type::Fraction));

    pub const fn only(one: Type) -> Self {
        Self(1 << one as u8)
    }

    /// As `type` calls them.
    pub fn named(name: &str) -> Option<Self> {
        let one = Type::ALL.into_iter().find(|it| it.name() == name)?;
        Some(if one == Type::Fraction { Self::NUMBERS } else { Self::only(one) })
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn others(self) -> Self {
        Self(Self::ALL.0 & !self.0)
    }

    pub fn has(self, one: Type) -> bool {
        self.and(Self::only(one)) != Self::NONE
    }

    pub fn iter(self) -> impl Iterator<Item = Type> {
        Type::ALL.into_iter().filter(move |&one| self.has(one))
    }
}

/// As JSON Schema has it, for which 1 and 1.0 are the same.
pub(super) fn is_equal(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_equal(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            let is_shared = |(name, a)| other.get::<String>(name).is_some_and(|b| is_equal(a, b));
            one.len() == other.len() && one.iter().all(is_shared)
        }
        _ => one == other,
    }
}
