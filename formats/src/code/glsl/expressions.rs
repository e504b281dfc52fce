//! The expressions that every type has (§5), and how one is brought to the width that is wanted.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::slice::Iter;

use quickfuzz_generate::Generate;

use super::declarations::Call;
use super::faults::Wrapper;
use super::floats::{self, DoubleExpr, FloatExpr};
use super::integers::{self, BoolExpr, IntExpr, UintExpr};
use super::textures;
use super::types::{Glsl, Kind, Level, Scalar, Type, Writer};
use crate::code::shared::{Depth, Emit, Piece, Typed, Use, Variable, any_expression, emit};

any_expression! {
    enum AnyExpr in Glsl as Scalar {
        Float(FloatExpr) = 8,
        Int(IntExpr) = 3,
        Uint(UintExpr) = 2,
        Bool(BoolExpr) = 1.5,
        Double(DoubleExpr) = 1,
    }
}

impl AnyExpr {
    /// Writes it as a vector of `width` components of the type `wanted`.
    pub fn write_as(&self, w: &mut Writer<'_>, wanted: Scalar, width: u8) {
        if w.supported(self.of()) != self.of() {
            read(w, Use::Visible(0), wanted, width);
        } else if self.of() == wanted {
            w.at_width(width, self);
        } else {
            emit!(w, Type::Vector(wanted, width), "(");
            w.at_width(width, self);
            w.put(")");
        }
    }
}

/// Writes a value of the type `wanted` out of the next of `values`, and then out of variables.
pub(super) fn fill(w: &mut Writer<'_>, wanted: &Type, values: &mut Iter<'_, AnyExpr>) {
    let variable = w.place(Use::Visible(0), |it| it.of == *wanted).filter(|_| values.len() == 0);
    let parts = match (variable, wanted) {
        (Some(variable), _) => return w.put(&variable.path),
        (None, &Type::Vector(scalar, width)) => {
            return match values.next() {
                Some(value) => value.write_as(w, scalar, width),
                None => read(w, Use::Visible(0), scalar, width),
            };
        }
        (None, &Type::Matrix { columns, rows }) => {
            vec![Type::Vector(Scalar::Float, rows); columns.into()]
        }
        (None, Type::Array(element, len)) => vec![Type::clone(element); usize::from(*len)],
        (None, Type::Structure(it)) => it.members.iter().map(|member| member.1.clone()).collect(),
    };
    emit!(w, wanted, "(");
    w.join_with(&parts, ", ", |w, part| fill(w, part, values));
    w.put(")");
}

/// Writes a variable with components of the type, or else a constant.
pub(super) fn read(w: &mut Writer<'_>, using: Use, scalar: Scalar, width: u8) {
    let place = w.place(using, |it| matches!(it.of, Type::Vector(its, _) if its == scalar));
    match place.as_ref().map(|it| (&*it.path, &it.of)) {
        Some((path, &Type::Vector(_, from))) => {
            Swizzle::IN_ORDER.resize(w, &path, scalar, [from, width])
        }
        _ => emit!(w, Type::Vector(scalar, width), "(1)"),
    }
}

impl<T: Typed<Scalar>> Emit<Glsl> for Variable<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        read(w, self.0, T::TYPE, w.state.width);
    }
}

/// A choice of components (§5.5).
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Swizzle(source.int(0..=767)))]
pub(crate) struct Swizzle(u16);

impl Swizzle {
    pub const IN_ORDER: Self = Self(0);

    fn letters(self) -> &'static [u8; 4] {
        [b"xyzw", b"rgba", b"stpq"][usize::from(self.0 >> 8)]
    }

    /// Writes `value`, which has `from` components, with `to` of them.
    pub fn resize(
        self,
        w: &mut Writer<'_>,
        value: &dyn Emit<Glsl>,
        scalar: Scalar,
        [from, to]: [u8; 2],
    ) {
        if from == 1 && to > 1 {
            return emit!(w, Type::Vector(scalar, to), "(", value, ")");
        }
        value.emit(w);
        if from > 1 && (from != to || self.0 != 0) {
            let component = |at: u8| (u16::from(at) + (self.0 >> (2 * at) & 3)) % u16::from(from);
            w.put(".");
            w.out.extend((0..to).map(|at| self.letters()[usize::from(component(at))]));
        }
    }

    /// Writes distinct components of a vector of `width`, to assign to, and gives their number.
    pub fn mask(self, w: &mut Writer<'_>, width: u8) -> u8 {
        let (first, count) = (self.0 as u8 & 3, 1 + (self.0 as u8 >> 2) % width);
        w.put(".");
        w.out.extend((0..count).map(|at| self.letters()[usize::from((first + at) % width)]));
        count
    }
}

/// An operand that has `WIDTH` components, wherever it stands.
#[derive(Generate)]
pub(crate) struct Fixed<const WIDTH: u8, T>(T);

impl<const WIDTH: u8, T: Emit<Glsl>> Emit<Glsl> for Fixed<WIDTH, T> {
    fn emit(&self, w: &mut Writer<'_>) {
        w.at_width(WIDTH, &self.0);
    }
}

/// The name of the type of `T` at the width that is wanted, for a constructor (§5.4).
#[derive(Generate)]
pub(crate) struct NameOf<T>(#[generate(default)] PhantomData<T>);

impl<T: Typed<Scalar>> Emit<Glsl> for NameOf<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        Type::Vector(T::TYPE, w.state.width).emit(w);
    }
}

/// What gives a `T`, whichever type that is.
#[derive(Generate)]
pub(crate) enum Generic<T> {
    #[generate(weight = 1.5)]
    Call(Call),
    #[generate(weight = 0.7)]
    Swizzled(#[generate(range = 2..=4)] u8, T, Swizzle),
    /// A vector out of two shorter ones (§5.4.2).
    #[generate(weight = 0.5)]
    Joined(T, AnyExpr),
    #[generate(weight = 0.4)]
    Converted(AnyExpr),
    #[generate(weight = 0.4)]
    Conditional(Fixed<1, BoolExpr>, T, T),
    /// The arguments of a macro.
    #[generate(weight = 0.4)]
    Expanded(Use, T, T),
    #[generate(lie, weight = 0.5)]
    WrongType(#[generate(range = 1..=4)] u8, AnyExpr),
    #[generate(extreme, weight = 0.5)]
    Nested(Wrapper, Depth, T),
}

impl<T: Typed<Scalar> + Emit<Glsl>> Emit<Glsl> for Generic<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        let width = w.state.width;
        match self {
            Self::Call(call) => call.giving(w, T::TYPE),
            Self::Swizzled(from, value, swizzle) => {
                let value = Piece(|w: &mut Writer<'_>| w.at_width(*from, value));
                swizzle.resize(w, &value, T::TYPE, [*from, width]);
            }
            Self::Joined(first, _) if width == 1 => first.emit(w),
            Self::Joined(first, second) => {
                emit!(w, Type::Vector(T::TYPE, width), "(");
                w.at_width(width / 2, first);
                w.put(", ");
                second.write_as(w, w.supported(second.of()), width - width / 2);
                w.put(")");
            }
            Self::Converted(value) => value.write_as(w, T::TYPE, width),
            Self::Conditional(test, yes, no) => emit!(w, "(", test, " ? ", yes, " : ", no, ")"),
            Self::Expanded(using, first, second) => {
                match w.names.name(*using, |it| matches!(it.kind, Kind::Macro)) {
                    Some(name) => emit!(w, name, "(", first, ", ", second, ")"),
                    None => first.emit(w),
                }
            }
            Self::WrongType(width, value) => w.at_width(*width, value),
            Self::Nested(wrapper, depth, core) => depth.nest(w, **wrapper, core),
        }
    }
}

/// Operations that not every version has, that are not constant, or that have widths of their own.
pub(crate) trait Table: Emit<Glsl> {
    const GIVES: Scalar;
    const SINCE: Level;
    const WIDTHS: Widths;
}

/// The widths of a table's operands and results.
pub(crate) enum Widths {
    /// Both have the width that is wanted.
    Wanted,
    /// Both have one of these.
    Within(RangeInclusive<u8>),
    /// The operands have one of these, and the result is a scalar.
    Reduced(RangeInclusive<u8>),
}

macro_rules! tables {
    ($($table:ty: $gives:ident since $since:ident, $widths:expr;)*) => {$(
        impl Table for $table {
            const GIVES: Scalar = Scalar::$gives;
            const SINCE: Level = Level::$since;
            const WIDTHS: Widths = $widths;
        }
    )*};
}

tables! {
    floats::Gl3Float: Float since Gl3, Widths::Wanted;
    floats::DesktopFloat: Float since Desktop, Widths::Wanted;
    floats::Geometric: Float since Gl2, Widths::Reduced(2..=4);
    floats::Transformed: Float since Gl2, Widths::Within(2..=4);
    floats::Gl3Transformed: Float since Gl3, Widths::Within(2..=4);
    textures::Lookup: Float since Gl3, Widths::Within(4..=4);
    textures::Gl4Lookup: Float since Gl4, Widths::Within(4..=4);
    textures::DesktopLookup: Float since Desktop, Widths::Within(4..=4);
    integers::Gl3Int: Int since Gl3, Widths::Wanted;
    integers::Gl4Int: Int since Gl4, Widths::Wanted;
    integers::Gl4Uint: Uint since Gl4, Widths::Wanted;
    integers::Packed: Uint since Gl4, Widths::Reduced(1..=1);
    integers::Logical: Bool since Gl2, Widths::Reduced(1..=1);
    integers::Quantified: Bool since Gl2, Widths::Reduced(2..=4);
    integers::Relational: Bool since Gl2, Widths::Within(2..=4);
    integers::Gl3Bool: Bool since Gl3, Widths::Wanted;
}

/// An operation of the table `T`. Where it cannot be written, a variable takes its place.
#[derive(Generate)]
pub(crate) struct Among<T> {
    /// Taken modulo the number of widths that the table has.
    #[generate(range = 0..12)]
    width: u8,
    operation: Box<T>,
}

impl<T: Table> Emit<Glsl> for Among<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        let wanted = w.state.width;
        if w.state.is_constant || !w.has(T::SINCE) {
            return read(w, Use::Visible(self.width.into()), T::GIVES, wanted);
        }
        let one_of = |widths: RangeInclusive<u8>| widths.start() + self.width % widths.len() as u8;
        let (operands, result) = match T::WIDTHS {
            Widths::Wanted => (wanted, wanted),
            Widths::Within(widths) => (one_of(widths.clone()), one_of(widths)),
            Widths::Reduced(widths) => (one_of(widths), 1),
        };
        let value = Piece(|w: &mut Writer<'_>| w.at_width(operands, &self.operation));
        Swizzle::IN_ORDER.resize(w, &value, T::GIVES, [result, wanted]);
    }
}
