//! Arrays, records and collections.

use quickfuzz_generate::Generate;

use super::expressions::{Callback, Generic, Modern};
use super::functions::Call;
use super::numbers::{BooleanExpr, NumberExpr};
use super::text::StringExpr;
use super::types::{Js, Writer};
use crate::code::shared::{Emit, Items, Small, Variable, forms, operations};
use crate::parts::Word;

/// What a generator function yields.
#[derive(Generate)]
pub(crate) struct Yielded(Call);

impl Emit<Js> for Yielded {
    fn emit(&self, w: &mut Writer<'_>) {
        self.0.iterated(w);
    }
}

forms! {
    /// §23.2.
    Element = [
        "Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64",
    ];
}

operations! {
    enum ArrayExpr in Js {
        #[generate(weight = 8)]
        Variable(Variable<ArrayExpr>),
        #[generate(weight = 0.5)]
        Generic(Box<Generic<ArrayExpr>>),
        #[generate(weight = 4)]
        Modern(Modern<ModernArray>),
        ;
        /// Engines store packed, holey, integer and double arrays each in their own way.
        Constant(a: Small, b: Small) = [
            "[<0>, <1>]", "[<0>, 9, <1>, -4, 0,]", "[<0>.5, <1>]", "[<0>, , <1>]",
            "new Array(<0>).concat(<1>)", "[<0>].slice(<1>)",
        ],
        /// §13.2.4.
        #[generate(weight = 2)]
        Literal(items: Items<NumberExpr>) = ["[<0>]", "[<0>]", "[, <0>,]", "Array(0, <0>)"],
        #[generate(weight = 0.7)]
        Unary(array: ArrayExpr) = [
            "<0>.slice()", "<0>.reverse()", "<0>.sort()",
            "<0>.sort(function (a, b) { return b - a; })", "<0>.slice().splice(1, 2)",
            "JSON.parse(JSON.stringify(<0>)).map(Number)", "Object.keys(<0>).map(Number)",
            "(function () { return [].slice.call(arguments); }).apply(0, <0>)",
        ],
        #[generate(weight = 0.5)]
        Concatenation(left: ArrayExpr, right: ArrayExpr) = ["<0>.concat(<1>)"],
        #[generate(weight = 0.5)]
        WithNumber(array: ArrayExpr, number: NumberExpr) = [
            "<0>.slice(<1>)", "<0>.slice(-3, <1>)", "<0>.concat(<1>)",
        ],
        #[generate(weight = 1.5)]
        Mapped(array: ArrayExpr, function: Callback<NumberExpr>) = [
            "<0>.map(<1>)", "<0>.slice().sort(<1>)",
        ],
        #[generate(weight = 0.7)]
        Filtered(array: ArrayExpr, test: Callback<BooleanExpr>) = ["<0>.filter(<1>)"],
        #[generate(weight = 0.3)]
        OfString(text: StringExpr) = [
            "[].map.call(<0>, function (unit) { return unit.charCodeAt(0); })",
        ],
    }

    enum ModernArray in Js {
        ;
        #[generate(weight = 1.5)]
        OfIterable(items: Iterable) = [
            "[...<0>]", "[0, ...<0>, 1]", "Array.from(<0>)", "Array.of(...<0>)",
        ],
        #[generate(weight = 0.5)]
        WithNumber(array: ArrayExpr, number: NumberExpr) = [
            "<0>.fill(<1>)", "<0>.fill(0.5, <1>)", "<0>.copyWithin(<1>, 1)",
            "[<0>, [[<1>]]].flat(9)",
        ],
        #[generate(weight = 0.5)]
        Mapped(array: ArrayExpr, function: Callback<NumberExpr>) = [
            "<0>.flatMap(<1>)", "Array.from(<0>, <1>)",
        ],
        #[generate(weight = 0.3)]
        OfRecord(record: RecordExpr) = [
            "Object.values(<0>)", "Array.from({...<0>, length: 3}, Number)",
        ],
    }

    /// Anything that gives numbers when it is iterated, and then ends (§27.1).
    enum Iterable in Js {
        #[generate(weight = 0.5)]
        Array(ArrayExpr),
        #[generate(weight = 0.4)]
        TypedArray(TypedArrayExpr),
        #[generate(weight = 0.4)]
        Set(SetExpr),
        #[generate(weight = 1.5)]
        Yielded(Yielded),
        ;
        #[generate(weight = 0.3)]
        Range(end: Small) = ["Array(<0>).keys()"],
        #[generate(weight = 0.3)]
        OfMap(map: MapExpr) = ["<0>.values()"],
    }

    /// §13.2.5.
    enum Property in Js {
        ;
        Named(key: Word, value: NumberExpr) = ["<0>: <1>", "'<0>': <1>"],
        #[generate(weight = 0.7)]
        Usual(value: NumberExpr) = [
            "a: <0>", "b: <0>", "0: <0>", "1e3: <0>", "class: <0>", "'': <0>",
        ],
    }

    enum RecordExpr in Js {
        #[generate(weight = 4)]
        Variable(Variable<RecordExpr>),
        #[generate(weight = 0.3)]
        Generic(Box<Generic<RecordExpr>>),
        #[generate(weight = 1.5)]
        Modern(Modern<ModernRecord>),
        ;
        #[generate(weight = 2)]
        Literal(properties: Items<Property>) = [
            "({<0>})", "({<0>,})",
            "({<0>, get twice() { return 2 * this.a; }, set twice(a) { this.a = a; }})",
        ],
        #[generate(weight = 0.4)]
        Unary(record: RecordExpr) = [
            "Object.create(<0>)", "JSON.parse(JSON.stringify(<0>))",
            "Object.defineProperty(<0>, 'hidden', {value: 1, writable: true, configurable: true})",
            "Object.defineProperties(<0>, {b: {value: 2, enumerable: true, writable: true, \
             configurable: true}})",
        ],
    }

    enum ModernRecord in Js {
        ;
        #[generate(weight = 0.5)]
        Computed(key: StringExpr, value: NumberExpr) = [
            "({[<0>]: <1>})", "({[Symbol(<0>)]: 1, a: <1>})", "Object.fromEntries([[<0>, <1>]])",
        ],
        #[generate(weight = 0.5)]
        Binary(left: RecordExpr, right: RecordExpr) = [
            "({...<0>, ...<1>})", "Object.assign({}, <0>, <1>)", "({__proto__: <0>, ...<1>})",
            "Object.setPrototypeOf({...<0>}, <1>)", "new Proxy(<0>, {__proto__: <1>})",
        ],
        #[generate(weight = 0.2)]
        OfMap(map: MapExpr) = ["Object.fromEntries(<0>)"],
    }

    enum TypedArrayExpr in Js {
        Variable(Variable<Modern<TypedArrayExpr>>),
        ;
        #[generate(weight = 0.3)]
        Zeroed(element: Element, length: Small) = [
            "new <0>Array(<1>)", "new <0>Array(new ArrayBuffer(8 + 8 * <1>), 8)",
        ],
        #[generate(weight = 0.5)]
        OfIterable(element: Element, items: Iterable) = ["new <0>Array(<1>)", "<0>Array.from(<1>)"],
        #[generate(weight = 0.5)]
        WithNumber(array: TypedArrayExpr, number: NumberExpr) = [
            "<0>.subarray(<1>)", "<0>.slice(<1>)", "<0>.fill(<1>)", "<0>.copyWithin(<1>, 1)",
            "<0>.sort().reverse().slice(0, <1>)", "new Uint8Array(<0>.buffer).slice(<1>)",
        ],
        #[generate(weight = 0.2)]
        Mapped(array: TypedArrayExpr, function: Callback<NumberExpr>) = [
            "<0>.map(<1>)", "<0>.filter(<1>)",
        ],
    }

    /// §24.1.
    enum MapExpr in Js {
        Variable(Variable<Modern<MapExpr>>),
        ;
        #[generate(weight = 0.3)]
        OfRecord(record: RecordExpr) = ["new Map(Object.entries(<0>))"],
        #[generate(weight = 0.4)]
        With(map: MapExpr, key: StringExpr, value: NumberExpr) = [
            "<0>.set(<1>, <2>)", "new Map(<0>).set(<1>, <2>)",
        ],
    }

    /// §24.2.
    enum SetExpr in Js {
        Variable(Variable<Modern<SetExpr>>),
        ;
        #[generate(weight = 0.4)]
        OfIterable(items: Iterable) = ["new Set(<0>)"],
        #[generate(weight = 0.3)]
        With(set: SetExpr, value: NumberExpr) = ["<0>.add(<1>)"],
    }
}
