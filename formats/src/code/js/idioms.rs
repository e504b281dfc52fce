//! Statements that change a value, throw, or take one through a corner of the language.

use super::expressions::AnyExpr;
use super::numbers::{NumberExpr, Operator};
use super::objects::{ArrayExpr, MapExpr, RecordExpr, TypedArrayExpr};
use super::text::{RegExpExpr, StringExpr};
use super::types::Js;
use crate::code::shared::{Target, Variable, operations};

operations! {
    /// An assignment (§13.15) or a method that changes its object. None adds more than a bounded
    /// amount.
    enum Update in Js {
        ;
        #[generate(weight = 2)]
        Number(target: Target<NumberExpr>, operator: Operator, value: NumberExpr) = [
            "<0> <1>= <2>",
        ],
        #[generate(weight = 0.5)]
        Step(target: Target<NumberExpr>) = ["<0>++", "<0>--", "++<0>", "--<0>"],
        #[generate(weight = 0.7)]
        String(target: Target<StringExpr>, value: StringExpr) = ["<0> += <1>.slice(0, 20)"],
        #[generate(weight = 2)]
        Array(array: Variable<ArrayExpr>, value: NumberExpr) = [
            "<0>.push(<1>)", "<0>.unshift(<1>, 0.5)", "<0>[<1> & 15] = 7", "<0>[0] = <1>",
            "<0>[1] += <1>", "<0>.length = <1> & 15", "delete <0>[<1>]", "<0>.splice(<1>, 1)",
            "<0>.splice(1, 0, <1>, 2)", "<0>.pop(<1>)", "<0>.shift(<1>)", "<0>.extra = <1>",
            "<0>[-1] = <1>",
        ],
        Record(record: Variable<RecordExpr>, key: StringExpr, value: NumberExpr) = [
            "<0>[<1>.slice(0, 20)] = <2>", "<0>.a = <1>.length + <2>", "<0>.twice = <1> * <2>",
        ],
    }

    /// §14.14, and the errors that operations throw.
    enum Throw in Js {
        ;
        #[generate(weight = 0.5)]
        Explicit(value: AnyExpr) = [
            "throw <0>", "throw new Error(<0>)", "throw new RangeError(<0>)",
        ],
        /// Whether these throw depends on the operand.
        Implicit(value: AnyExpr) = [
            "null[<0>]", "[<0>][0]()", "new [<0>][0]", "JSON.parse(<0>)", "new RegExp('(' + <0>)",
            "new Array(-1 - !<0>)", "(1).toFixed(<0>)", "(1).toString(<0>)", "decodeURI('%' + <0>)",
            "1 in <0>", "[] instanceof <0>", "Object.defineProperty({}, 'a', <0>)",
            "Object.create(<0>)", "Date.prototype.getTime.call(<0>)",
            "new Date(String(<0>)).toISOString()", "[].reduce(<0>)",
            "RegExp.prototype.exec.call(<0>)", "Object.freeze([]).push(<0>)",
            "new RegExp('a', <0>)",
        ],
    }

    /// Arithmetic on `x`, `y` and `cells` that is cheap enough to run until an engine compiles it.
    enum Kernel in Js {
        ;
        #[generate(weight = 0.7)]
        Leaf() = [
            "x", "y", "1", "-1", "0.5", "0x7fffffff", "cells[x & 3]", "cells[y]", "cells.length",
        ],
        #[generate(weight = 0.7)]
        Binary(left: Kernel, operator: Operator, right: Kernel) = [
            "(<0> <1> <2>)", "(x & 1 ? <0> : y <1> <2>)", "Math.max(<0>, x <1> <2>)",
            "(cells[<0> & 3] <1>= <2>)", "Math.floor(<0> <1> <2>)", "({a: <0>, b: x <1> <2>}).a",
        ],
    }

    /// Its own names have no number, so they are none of the program's.
    enum Idiom in Js {
        ;
        #[generate(weight = 0.4)]
        Trivial() = [
            ";", "debugger;", "{}", "done: { break done; }",
            r"var größe = 1, \u0061b = größe, $ = 2;", "var one = 1\nvar two = one\n++two;",
            "if (0) ; else if (0) ; else ;", "do ; while (0)",
            "for (var a = 0, b = 9; a < b; a++, b--) ;", "void typeof nowhere;",
        ],
        /// It is made hot, and then given what it was not compiled for.
        #[generate(weight = 1.5)]
        Hot(kernel: Kernel, surprise: StringExpr) = [
            "(function (odd) {\n\
             \x20 var cells = [1, 2, 3, 4], hot = function (x, y) { return <0>; };\n\
             \x20 for (var k = 0, y = 1; k < 5000; k++) y = +hot(k, y);\n  show(hot(odd, y));\n\
             })(<1>);",
        ],
        OfAny(value: AnyExpr) = [
            "var cycle = [<0>]; cycle.push(cycle); String(cycle);",
            "(function (a) { 'use strict'; arguments[0] = 1; return [a, this]; })(<0>);",
            "(function (a) { return early(); function early() { return a; } })(<0>);",
            "(function (a) { try { return a; } finally { a = 0; } })(<0>);",
            "new (function (a) { this.a = a; return a; })(<0>);",
            "[].join.call({length: 3, 1: <0>});", "[].sort.call({length: 2, 0: <0>, 1: 'b'});",
            "var sparse = []; sparse[99999] = <0>; sparse.length = 9; sparse.reverse();",
            "var wide = {a: <0>}; for (var k = 0; k < 200; k++) wide['k' + k] = k; delete wide.k7;",
        ],
        /// A conversion changes the array that a method is working on.
        Reentrant(array: ArrayExpr, method: Interrupted) = [
            "(function (a) {\n  var n = {valueOf: function () { a.length = 1; return 2; }};\n\
             \x20 <1>;\n})(<0>.slice());",
        ],
        #[generate(weight = 0.3)]
        Scan(pattern: RegExpExpr, text: StringExpr) = [
            "var scanner = <0>; scanner.lastIndex = 1; scanner.exec(<1>); show(scanner.lastIndex);",
        ],
    }

    enum Interrupted in Js {
        ;
        Call() = [
            "a.slice(0, n)", "a.splice(n, n, 1)", "a.indexOf(0, n)", "a.lastIndexOf(0, n)",
            "a.length = n", "a.sort(function () { return n; })",
            "a.map(function () { return +n; })", "a[3] = n * 2", "a.join({toString: n.valueOf})",
            "JSON.stringify(a, function (k, v) { return +n, v; })",
        ],
    }

    /// What strict code may not have (§11.2.2, Annex B).
    enum SloppyIdiom in Js {
        ;
        Statement(value: AnyExpr) = [
            "with ({inside: <0>}) { inside = [inside]; }", "var octal = [017, 089, '\\101', <0>];",
            "var kept = <0>; delete kept;",
            "(function (a, a) { arguments[1] = 2; return a; })(1, <0>);",
            "(function (a) { return arguments.callee.length; })(<0>);",
            "Object.freeze({a: 1}).a = <0>;", "var package = <0>, static = 1, public = 2;",
            "(<0>); <!-- a comment\n", "for (var key = 0 in [<0>]) ;",
            "try { (<0>); } catch (caught) { var caught; }",
        ],
    }

    /// It stands in a block of its own.
    enum ModernIdiom in Js {
        ;
        #[generate(weight = 0.5)]
        Assignment(target: Target<NumberExpr>, value: NumberExpr) = [
            "<0> **= <1>;", "<0> &&= <1>;", "<0> ||= <1>;", "<0> ??= <1>;", "[<0>] = [<1>];",
            "({a: <0> = <1>} = {});", "for (<0> of [<1>]);",
        ],
        /// §27.2.
        Promise(value: AnyExpr) = [
            "Promise.resolve([<0>]).then(a => a).finally(() => 0);",
            "Promise.reject(<0>).catch(() => 0);", "Promise.all([[<0>], Promise.resolve(1)]);",
            "Promise.allSettled([[<0>], Promise.reject(1)]);",
            "Promise.any([[<0>], Promise.reject(1)]);",
            "Promise.race([[<0>], new Promise(() => {})]);",
            "Promise.resolve({a: <0>, then(resolve) { resolve(1); resolve(2); }});",
            "const g = (async function* () { try { yield 1; } finally { await 0; } })();\n\
             g.next(); g.return([<0>]); g.next();",
        ],
        /// §28.
        #[generate(weight = 0.7)]
        Reflection(value: AnyExpr) = [
            "const p = new Proxy([<0>], new Proxy({}, {get: (_, trap) => Reflect[trap]}));\n\
             p.push(1); delete p[0]; 0 in p; for (const k in p); Object.freeze(p);",
            "const {proxy, revoke} = Proxy.revocable(class {}, {construct: (_, a) => a}); \
             new proxy(<0>); revoke();",
            "Reflect.construct(Array, [[<0>]], class extends Array {});",
            "const o = {}; Reflect.set(o, 'a', <0>); Reflect.get(o, 'a', 1); \
             Reflect.deleteProperty(o, 'a');",
            "const o = {a: <0>, m() { return super.a; }}; Reflect.setPrototypeOf(o, {a: 1}); \
             o.m();",
        ],
        #[generate(weight = 0.7)]
        OfAny(value: AnyExpr) = [
            "const g = (function* () { try { yield* [yield]; } finally { yield 0; } })();\n\
             g.next(); g.next(<0>); g.return(1); g.next();",
            "const g = (function* () { try { yield; } catch {} })(); g.next(); g.throw(<0>);",
            "const [a] = {v: <0>, [Symbol.iterator]() { return this; \
             }, next: () => ({}), return: () => ({})};",
            "const key = {}, weak = new WeakMap([[key, <0>]]); weak.get(key); weak.delete(key);",
            "new FinalizationRegistry(() => {}).register({}, [<0>]);",
            "const all = [<0>]; for (let k = 0; k < 3; k++) all.push(() => k); all[1]();",
            "let async = <0>, of = async, get = of; ({async, of, get, set() {}});",
        ],
        #[generate(weight = 0.3)]
        OfTypedArray(array: TypedArrayExpr, value: NumberExpr) = [
            "<0>[1] = <1>;", "const a = <0>; a.set(a.subarray(1)); a[<1>] = 1;",
            "new DataView(Float64Array.of(...<0>, 0).buffer).setFloat32(1, <1>);",
        ],
        #[generate(weight = 0.3)]
        OfMap(map: MapExpr) = [
            "const m = <0>; for (const [key] of m) m.delete(key);",
            "<0>.forEach((a, b, m) => m.clear());",
        ],
    }
}
