//! Types (§5.3).

use arrayvec::ArrayVec;
use quickfuzz_generate::Generate;

use super::Release;
use super::fields::Fields;
use crate::parts::{Boundary, Number, Times};

const FUNCTION: u8 = 0x60;
const STRUCTURE: u8 = 0x5f;
const ARRAY: u8 = 0x5e;

#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum ValType {
    #[generate(weight = 3)]
    I32,
    I64,
    F32,
    F64,
    V128,
    #[generate(weight = 0.5)]
    FuncRef,
    #[generate(weight = 0.5)]
    ExternRef,
    /// A reference to the type with this index, as the draft of typed references writes it.
    #[generate(exotic, weight = 0.5)]
    Reference(#[generate(range = 0..=2)] u8),
    #[generate(lie, weight = 0.3)]
    Unknown(#[generate(range = 0x5c..=0x7a)] u8),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum RefType {
    #[generate(weight = 3)]
    Function,
    Extern,
}

#[derive(Generate)]
pub(super) struct Signature {
    #[generate(mean = 1)]
    params: Vec<ValType>,
    #[generate(mean = 0.8)]
    results: Vec<ValType>,
}

pub(super) type Types = ArrayVec<ValType, 6>;

/// A [`Signature`] as a release admits it.
#[derive(Clone, Default, PartialEq)]
pub(super) struct FuncType {
    pub params: Types,
    pub results: Types,
}

#[derive(Generate)]
pub(super) enum Type {
    Function(Signature),
    Structure(#[generate(len = 0..=3)] Vec<GlobalType>),
    Array(GlobalType),
    /// A function with so many parameters, and as many results.
    #[generate(extreme)]
    Wide(ValType, Times),
}

/// Also the type of a field.
#[derive(Clone, Copy, Generate)]
pub(super) struct GlobalType {
    pub value: ValType,
    pub is_mutable: bool,
}

#[derive(Generate)]
pub(super) struct Table {
    pub element: RefType,
    limits: Limits,
}

#[derive(Generate)]
pub(super) struct Memory {
    limits: Limits,
    #[generate(chance = 0.3)]
    is_shared: bool,
    #[generate(chance = 0.3)]
    is_64: bool,
}

/// §5.3.7.
#[derive(Generate)]
struct Limits {
    min: Minimum,
    max: Maximum,
}

#[derive(Generate)]
enum Minimum {
    /// In pages, or in sixteens of elements.
    Usual(Number<0, 7>),
    #[generate(extreme)]
    Largest,
}

#[derive(Generate)]
enum Maximum {
    /// Unless the memory is shared.
    None,
    Above(u8),
    Largest,
    /// Even if the memory is shared.
    #[generate(lie, weight = 0.5)]
    Omitted,
    #[generate(lie)]
    Any(Boundary),
}

impl Release {
    pub fn admit(self, value: ValType) -> ValType {
        let is_new = matches!(value, ValType::V128 | ValType::FuncRef | ValType::ExternRef);
        if is_new && self == Self::One { ValType::I32 } else { value }
    }

    pub fn admit_all(self, values: &[ValType]) -> Types {
        values.iter().take(Types::new().capacity()).map(|&value| self.admit(value)).collect()
    }
}

impl ValType {
    pub fn is_reference(self) -> bool {
        matches!(self, Self::FuncRef | Self::ExternRef | Self::Reference(_))
    }

    pub fn encode(self, out: &mut Fields) {
        out.byte(match self {
            Self::I32 => 0x7f,
            Self::I64 => 0x7e,
            Self::F32 => 0x7d,
            Self::F64 => 0x7c,
            Self::V128 => 0x7b,
            Self::FuncRef => 0x70,
            Self::ExternRef => 0x6f,
            Self::Reference(_) => 0x6b,
            Self::Unknown(code) => code,
        });
        if let Self::Reference(index) = self {
            out.byte(index);
        }
    }
}

impl RefType {
    pub fn value(self, release: Release) -> ValType {
        match self {
            Self::Extern if release > Release::One => ValType::ExternRef,
            _ => ValType::FuncRef,
        }
    }
}

impl Signature {
    pub fn admitted(&self, release: Release) -> FuncType {
        let mut results = release.admit_all(&self.results);
        if release == Release::One {
            results.truncate(1);
        }
        FuncType { params: release.admit_all(&self.params), results }
    }
}

impl FuncType {
    pub fn encode(&self, out: &mut Fields) {
        out.byte(FUNCTION);
        for types in [&self.params, &self.results] {
            out.vector(types, |out, value| value.encode(out));
        }
    }
}

impl Type {
    pub fn encode(&self, out: &mut Fields, release: Release) {
        match self {
            Self::Function(signature) => signature.admitted(release).encode(out),
            Self::Wide(value, times) => {
                let count = out.fitting(*times, 4);
                out.byte(FUNCTION);
                for _ in 0..2 {
                    out.count(count);
                    out.repeated(count, |out| value.encode(out));
                }
            }
            _ if release < Release::Proposals => FuncType::default().encode(out),
            Self::Structure(fields) => {
                out.byte(STRUCTURE);
                out.vector(fields, |out, field| field.encode(out));
            }
            Self::Array(field) => {
                out.byte(ARRAY);
                field.encode(out);
            }
        }
    }
}

impl GlobalType {
    pub fn admitted(self, release: Release) -> Self {
        Self { value: release.admit(self.value), ..self }
    }

    pub fn encode(self, out: &mut Fields) {
        self.value.encode(out);
        out.byte(self.is_mutable.into());
    }
}

impl Table {
    pub fn encode(&self, out: &mut Fields, release: Release) {
        self.element.value(release).encode(out);
        self.limits.encode(out, 0, 16, u32::MAX.into());
    }
}

impl Memory {
    /// The type of its addresses.
    pub fn address(&self, release: Release) -> ValType {
        if self.is_64 && release == Release::Proposals { ValType::I64 } else { ValType::I32 }
    }

    pub fn encode(&self, out: &mut Fields, release: Release) {
        let shared =
            if self.is_shared && release == Release::Proposals { Limits::SHARED } else { 0 };
        match self.address(release) {
            ValType::I64 => self.limits.encode(out, shared | Limits::WIDE, 1, 1 << 48),
            _ => self.limits.encode(out, shared, 1, 1 << 16),
        }
    }
}

impl Limits {
    const SHARED: u8 = 2;
    const WIDE: u8 = 4;

    fn encode(&self, out: &mut Fields, flags: u8, unit: u64, largest: u64) {
        let bits = if flags & Self::WIDE == 0 { 32 } else { 64 };
        let min = match self.min {
            Minimum::Usual(Number::Usual(units)) => u64::from(units) * unit,
            Minimum::Usual(lie) => lie.value(bits),
            Minimum::Largest => largest,
        };
        let max = match self.max {
            Maximum::None => (flags & Self::SHARED != 0).then_some(min),
            Maximum::Above(by) => Some(min.saturating_add(by.into()).min(largest)),
            Maximum::Largest => Some(largest),
            Maximum::Omitted => None,
            Maximum::Any(boundary) => Some(boundary.value(bits)),
        };
        out.byte(flags | u8::from(max.is_some()));
        out.number(min);
        max.into_iter().for_each(|max| out.number(max));
    }
}
