//! Corners of ES2015 and later: promises, proxies, generators, iterators and weak references.

use super::expressions::AnyExpr;
use super::idioms::{ObjectStep, PropertyKey, Subject};
use super::numbers::NumberExpr;
use super::objects::{MapExpr, TypedArrayExpr};
use super::types::Js;
use crate::code::shared::{Items, Small, Steps, Suite, Target, forms, operations};

operations! {
    /// It stands in a block of its own.
    enum ModernIdiom in Js {
        ;
        #[generate(weight = 0.5)]
        Assignment(target: Target<NumberExpr>, value: NumberExpr) = [
            "<0> **= <1>;", "<0> &&= <1>;", "<0> ||= <1>;", "<0> ??= <1>;", "[<0>] = [<1>];",
            "({a: <0> = <1>} = {});", "for (<0> of [<1>]);",
        ],
        #[generate(weight = 0.5)]
        Promise(promise: PromiseExpr) = ["ignore(<0>);"],
        /// §28.
        #[generate(weight = 0.5)]
        Reflection(target: Subject, handler: Handler, steps: Steps<ProxyStep>) = [
            "const {proxy: o, revoke} = Proxy.revocable(<0>, <1>);\n<2>",
        ],
        /// §27.5, §27.6.
        #[generate(weight = 0.5)]
        Generator(body: Suite<Yielding>, resumptions: Items<Resumption>) = [
            "const g = (function* () {<0>\n})();\n[<1>];",
            "const g = (async function* () {<0>\n})();\nPromise.allSettled([<1>]);",
        ],
        /// §27.1.
        #[generate(weight = 0.2)]
        Iterator(length: Small, closer: Closer, consumer: Consumer) = [
            "let left = <0>;\nconst iterator = {next: () => ({done: !left--}), <1>};\n\
             const items = {[Symbol.iterator]: () => iterator};\n<2>",
        ],
        /// §24.3, §26.
        #[generate(weight = 0.2)]
        Weak(steps: Steps<WeakStep>) = ["let key = {}, weak = new WeakMap();\n<0>"],
        #[generate(weight = 0.3, alias = "ModernIdiom::OfAny")]
        Declaration(value: AnyExpr) = [
            "for (let k = 0, all = [<0>]; k < 3; k++) all.push(() => k), all[1]();",
            "let async = <0>, of = async, get = {async, of, get: 1, set() {}};",
            "const a = Reflect.construct(Array, [[<0>]], class extends Array {});",
            "const a = new new Proxy(class {}, {construct: (_, all) => all})(<0>);",
            "const a = {__proto__: {a: <0>}, m() { return super.a; }}.m();",
        ],
        #[generate(weight = 0.3, alias = "ModernIdiom::OfTypedArray")]
        TypedArray(array: TypedArrayExpr, steps: Steps<TypedArrayStep>) = ["const a = <0>;\n<1>"],
        /// A map changes while it is walked.
        #[generate(weight = 0.2, alias = "ModernIdiom::OfMap")]
        Map(map: MapExpr, body: Suite<MapStep>) = [
            "const m = <0>;\nfor (const [key] of m) {<1>\n}",
            "<0>.forEach((_, key, m) => {<1>\n});",
        ],
    }

    /// §27.2. Each takes over the rejections of those inside it.
    enum PromiseExpr in Js {
        ;
        #[generate(weight = 0.3)]
        Settled(value: AnyExpr) = ["Promise.resolve(<0>)", "Promise.reject(<0>)"],
        #[generate(weight = 0.15)]
        Executed(body: Suite<Settlement>) = [
            "new Promise((resolve, reject) => {<0>\n})",
            "Promise.resolve({then(resolve, reject) {<0>\n}})",
        ],
        #[generate(weight = 0.2)]
        Chained(promise: PromiseExpr, reaction: Reaction) = [
            "<0>.then(<1>)", "<0>.catch(<1>)", "<0>.finally(<1>)", "<0>.then(null, <1>)",
        ],
        #[generate(weight = 0.15)]
        Combined(promises: Items<PromiseExpr>) = [
            "Promise.all([<0>])", "Promise.allSettled([<0>])", "Promise.any([<0>])",
            "Promise.race([<0>])",
        ],
    }

    /// §10.5.
    enum Handler in Js {
        ;
        #[generate(weight = 0.15)]
        Transparent() = ["{}", "new Proxy({}, {get: (_, trap) => Reflect[trap]})"],
        /// Some of these break an invariant.
        #[generate(weight = 0.15)]
        Trap(trap: Trap) = ["{<0>: Reflect.<0>}", "{<0>: () => true}", "{<0>: () => []}"],
    }

    enum ProxyStep in Js {
        #[generate(weight = 0.3)]
        Ordinary(ObjectStep),
        ;
        #[generate(weight = 0.2)]
        Reflected(key: PropertyKey) = [
            "Reflect.get(o, <0>, 1);", "Reflect.set(o, <0>, 1, {});", "Reflect.has(o, <0>);",
            "Reflect.deleteProperty(o, <0>);", "Reflect.setPrototypeOf(o, {[<0>]: 1});",
        ],
        #[generate(weight = 0.05)]
        Revoke() = ["revoke();"],
    }

    /// A statement of a generator.
    enum Yielding in Js {
        ;
        #[generate(weight = 0.2)]
        Simple() = ["yield;", "yield yield 1;", "yield* [yield];", "yield* 'ab';", "return 1;"],
        #[generate(weight = 0.1)]
        Compound(first: Yielding, second: Yielding) = [
            "try { <0> } finally { <1> }", "try { <0> } catch { <1> }",
            "for (const k of [1, 2]) { <0> <1> }",
        ],
    }

    enum Resumption in Js {
        ;
        #[generate(weight = 0.2)]
        With(value: Small) = ["g.next(<0>)", "g.next([<0>])", "g.return(<0>)", "g.throw(<0>)"],
    }

    enum WeakStep in Js {
        ;
        #[generate(weight = 0.1)]
        Store(value: AnyExpr) = [
            "weak.set(key, <0>);", "weak.set(key, [key, <0>]);",
            "new FinalizationRegistry(() => {}).register(key, [<0>]);",
        ],
        #[generate(weight = 0.1)]
        Key() = ["weak.get(key);", "weak.delete(key);", "key = {};", "new WeakRef(key).deref();"],
    }

    enum TypedArrayStep in Js {
        ;
        #[generate(weight = 0.2)]
        With(value: NumberExpr) = [
            "a[1] = <0>;", "a[<0>] = 1;", "a.set(a.subarray(<0>));", "a.copyWithin(<0>, 1);",
            "new DataView(Float64Array.of(...a, 0).buffer).setFloat32(1, <0>);",
        ],
    }
}

forms! {
    Settlement = ["resolve(1);", "reject(2);", "resolve(Promise.resolve());", "throw 3;", ";"];
    Reaction = ["a => a", "() => 0", "a => { throw a; }", "async a => await a", "1"];
    Trap = [
        "get", "set", "has", "deleteProperty", "defineProperty", "ownKeys", "getPrototypeOf",
        "setPrototypeOf", "getOwnPropertyDescriptor", "preventExtensions", "isExtensible",
    ];
    /// The method of an iterator that is called if it is left early.
    Closer = ["return: () => ({})", "return: null", "return: () => 1", "return() { throw 1; }"];
    Consumer = [
        "const [a] = items;", "const [, ...a] = items;", "for (const a of items) break;",
        "new Set(items);", "Math.max(...items);", "Array.from(items, String);",
    ];
    MapStep = ["m.delete(key);", "m.clear();", "m.has(key) && m.set(key, 1);", "m.delete('a');"];
}
