//! The expressions that every type has (§13), and those of any type.

use quickfuzz_generate::Generate;

use super::faults::Wrapper;
use super::functions::Call;
use super::numbers::{BigIntExpr, BooleanExpr, DateExpr, NumberExpr};
use super::objects::{ArrayExpr, MapExpr, RecordExpr, SetExpr, TypedArrayExpr};
use super::text::{RegExpExpr, StringExpr};
use super::types::{Js, Kind, Type, Writer};
use crate::code::shared::{
    Depth, Emit, Form, Items, Piece, Scope, Target, Typed, Use, Variable, any_expression, emit,
    forms, operations,
};

any_expression! {
    enum AnyExpr in Js as Type {
        Number(NumberExpr) = 4,
        BigInt(Modern<BigIntExpr>) = 0.7,
        Boolean(BooleanExpr) = 1,
        String(StringExpr) = 4,
        RegExp(RegExpExpr) = 0.5,
        Date(DateExpr) = 0.4,
        Array(ArrayExpr) = 4,
        TypedArray(Modern<TypedArrayExpr>) = 0.8,
        Record(RecordExpr) = 2,
        Map(Modern<MapExpr>) = 0.6,
        Set(Modern<SetExpr>) = 0.6,
        Other(OtherExpr) = 1.5,
    }
}

impl<T: Typed<Type>> Emit<Js> for Variable<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        w.read(self.0, T::TYPE);
    }
}

impl<T: Typed<Type>> Emit<Js> for Target<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        w.target(self.0, T::TYPE);
    }
}

/// An expression that is newer than ES5. In an ES5 script, a variable takes its place.
#[derive(Generate)]
pub(crate) struct Modern<T>(Box<T>);

/// Says which type each table of newer operations gives.
macro_rules! modern {
    ($($operations:ty: $of:ident,)*) => {$(
        impl Emit<Js> for Modern<$operations> {
            fn emit(&self, w: &mut Writer<'_>) {
                if w.state.is_modern { self.0.emit(w) } else { w.read(Use::Visible(0), Type::$of) }
            }
        }
    )*};
}

modern! {
    BigIntExpr: BigInt,
    TypedArrayExpr: TypedArray,
    MapExpr: Map,
    SetExpr: Set,
    ModernOther: Other,
    super::numbers::ModernNumber: Number,
    super::numbers::ModernBoolean: Boolean,
    super::objects::ModernArray: Array,
    super::objects::ModernRecord: Record,
    super::text::ModernString: String,
    super::text::ModernRegExp: RegExp,
}

/// What gives a `T`, whichever type that is.
#[derive(Generate)]
pub(crate) enum Generic<T> {
    #[generate(weight = 1.5)]
    Call(Call),
    /// §13.14.
    #[generate(weight = 0.3)]
    Conditional(BooleanExpr, T, T),
    #[generate(weight = 0.3)]
    Either(Choice, T, T),
    #[generate(lie, weight = 0.5)]
    WrongType(AnyExpr),
    #[generate(extreme, weight = 0.5)]
    Nested(Wrapper, Depth, T),
}

forms! {
    Choice = [
        "(<0> || <1>)", "(<0> && <1>)", "(<0>, <1>)", "[<0>, <1>][0]", "({a: <0>, b: <1>}).b",
        "(function () { return arguments[1]; })(<0>, <1>)", "(null || <0> /* or */ ||\n<1>)",
    ];
}

impl<T: Typed<Type> + Emit<Js>> Emit<Js> for Generic<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Call(call) => call.giving(w, T::TYPE),
            Self::Conditional(test, yes, no) => emit!(w, "(", test, " ? ", yes, " : ", no, ")"),
            Self::Either(choice, left, right) => choice.apply(w, &[left, right]),
            Self::WrongType(value) => value.emit(w),
            Self::Nested(wrapper, depth, core) => depth.nest(w, **wrapper, core),
        }
    }
}

/// A function from a number to a `T` (§15.2, §15.3).
#[derive(Generate)]
pub(crate) struct Callback<T> {
    #[generate(chance = 0.7)]
    is_arrow: bool,
    result: T,
}

impl<T: Emit<Js>> Emit<Js> for Callback<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('x');
        let result = Piece(|w: &mut Writer<'_>| {
            w.scoped(Scope::Function, |w| {
                w.names.declare(name, Kind::Variable(Type::Number));
                self.result.emit(w);
            });
        });
        let is_arrow = self.is_arrow && w.state.is_modern;
        let form = if is_arrow { "<0> => <1>" } else { "function (<0>) { return <1>; }" };
        Form(form).apply(w, &[&name, &result]);
    }
}

operations! {
    enum OtherExpr in Js {
        #[generate(weight = 2)]
        Variable(Variable<OtherExpr>),
        #[generate(weight = 2)]
        Modern(Modern<ModernOther>),
        ;
        #[generate(weight = 0.5)]
        Constant() = [
            "null", "undefined", "(void 0)", "Math", "JSON", "parseInt", "[].push",
            "(function () {})", "(function named(a, b) { return a; })", "Object.prototype.valueOf",
            "(new Object)", "(function () { return arguments; })(1, 'two')",
        ],
        OfAny(value: AnyExpr) = [
            "Object(<0>)", "[<0>]", "({key: <0>})", "new Error(<0>)", "new TypeError(<0>)",
            "(void <0>)", "Object.freeze([<0>])", "Object.seal({a: <0>})",
            "Object.preventExtensions([<0>])", "Object.create(Object(<0>)).length",
            "String.bind(null, <0>)", "new String(<0>)", "Object.getOwnPropertyNames(Object(<0>))",
            "new Boolean(<0>)", "URIError(<0>).message",
            "Object.getOwnPropertyDescriptor(Object(<0>), 'length')",
        ],
        #[generate(weight = 0.5)]
        Mixed(items: Items<AnyExpr>) = ["[<0>]", "[<0>].sort()", "[].concat(<0>)", "[, <0>, ,]"],
        #[generate(weight = 0.7)]
        Matched(pattern: RegExpExpr, text: StringExpr) = [
            "<0>.exec(<1>)", "<1>.match(<0>)", "<1>.split(<0>)", "<1>.split(<0>, 2)",
        ],
        #[generate(weight = 0.3)]
        OfRecord(record: RecordExpr) = [
            "Object.keys(<0>)", "Object.create(<0>, {b: {value: 2, enumerable: true}})",
            "JSON.parse(JSON.stringify([<0>]), function (key, value) { return value || key; })",
        ],
    }

    enum ModernOther in Js {
        ;
        #[generate(weight = 0.4)]
        Constant() = [
            "(() => {})", "(async () => 0)", "(function* () {})()", "(class { static #a; })",
            "Reflect", "new WeakMap()", "new ArrayBuffer(8)", "new SharedArrayBuffer(8)",
            "new WeakRef({})", "(function () { return new.target; })()",
            "Symbol.iterator.description",
        ],
        OfAny(value: AnyExpr) = [
            "(<0> ?? 1)", "(<0>)?.length", "(<0>)?.['a']?.b", "(<0>)?.absent?.()",
            "Promise.resolve([<0>])", "new Proxy([<0>], {})", "Object.entries(Object(<0>))",
            "Reflect.ownKeys(Object(<0>)).length", "new Error('outer', {cause: <0>})",
            "new AggregateError([<0>])", "new WeakSet([Object(<0>)])",
            "Object.getOwnPropertyDescriptors([<0>])",
            "((parts, ...rest) => [parts.raw, rest])`a${<0>}\\u`",
        ],
        #[generate(weight = 0.5)]
        OfArray(array: ArrayExpr) = [
            "<0>.entries()", "<0>.keys().next()", "[[<0>], [[1]]].flat(2)", "<0>.at(-1)",
            "<0>[Symbol.iterator]()",
        ],
        #[generate(weight = 0.3)]
        Matched(pattern: RegExpExpr, text: StringExpr) = [
            "[...<1>.matchAll(new RegExp(<0>, 'gd'))]", "<0>.exec(<1>)?.groups?.name",
            "<0>[Symbol.split](<1>)",
        ],
        #[generate(exotic, weight = 0.3)]
        Newer(array: ArrayExpr) = [
            "<0>.toSorted().toReversed()", "<0>.toSpliced(0, 1).with(0, 1)",
            "Object.groupBy(<0>, Math.sign)", "<0>.values().map(Math.abs).drop(1).toArray()",
            "new Set(<0>).union(new Set([1]))",
            "new ArrayBuffer(<0>.length, {maxByteLength: 999}).transfer(3)", "Array.fromAsync(<0>)",
            "String(<0>).toWellFormed()", r"/[\p{L}--[a-z]]/v.test(<0>)",
            "/(?i:a)(?<n>.)|(?<n>b)/.exec(<0>)", "Float16Array.from(<0>)",
            "Promise.withResolvers(<0>)", "RegExp.escape(String(<0>))",
        ],
    }
}
