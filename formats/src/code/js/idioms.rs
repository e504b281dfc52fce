//! Corners of ES5. Each idiom sets up a subject, and takes a few steps with it.
//!
//! An idiom's own names have no number, so they are none of the program's.

use quickfuzz_generate::Generate;

use super::expressions::{AnyExpr, Callback};
use super::numbers::{NumberExpr, Operator};
use super::objects::ArrayExpr;
use super::text::{RegExpExpr, StringExpr};
use super::types::{Js, Writer};
use crate::code::shared::{Emit, Small, Steps, Suite, emit, emitln, forms, operations};

operations! {
    enum Idiom in Js {
        Hot(Box<HotFunction>),
        ;
        #[generate(weight = 0.4)]
        Trivial() = [
            ";", "debugger;", "{}", "done: { break done; }",
            r"var größe = 1, \u0061b = größe, $ = 2;", "var one = 1\nvar two = one\n++two;",
            "if (0) ; else if (0) ; else ;", "do ; while (0)",
            "for (var a = 0, b = 9; a < b; a++, b--) ;", "void typeof nowhere;",
        ],
        #[generate(alias = "Idiom::OfAny")]
        Object(subject: Subject, steps: Steps<ObjectStep>) = ["var o = <0>;\n<1>"],
        #[generate(weight = 0.5)]
        Invocation(body: Suite<FunctionStep>, argument: AnyExpr) = [
            "(function (a) {<0>\n})(<1>);", "new (function (a) {<0>\n})(<1>);",
            "(function (a) { 'use strict';<0>\n}).call(<1>, 1);",
            "(function (a) { return early(); function early() {<0>\n} })(<1>);",
        ],
        /// A conversion changes the array that a method is working on.
        #[generate(weight = 0.5)]
        Reentrant(array: ArrayExpr, conversion: Suite<Interference>, method: Interrupted) = [
            "var a = <0>.slice(), n = {valueOf: function () {<1>\n  return 2;\n}};\n<2>;",
        ],
        #[generate(weight = 0.3)]
        Scan(pattern: RegExpExpr, steps: Steps<ScanStep>) = ["var scanner = <0>;\n<1>"],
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

    /// A call of `hot` that breaks what its compiled code assumes.
    enum Surprise in Js {
        ;
        #[generate(weight = 0.4)]
        Argument(text: StringExpr) = ["show(hot(<0>, y));", "show(hot(1, <0>));"],
        #[generate(weight = 0.2)]
        Cells() = [
            "hot(cells.length = 1, y);", "hot(0, cells[0] = 0.5);", "hot(0, cells[9] = {});",
        ],
    }

    /// An array, or an object that the methods of arrays can work on.
    enum Subject in Js {
        ;
        #[generate(weight = 0.3)]
        Holding(value: AnyExpr) = [
            "[<0>]", "[, <0>, 'b']", "{a: <0>}", "{length: 3, 1: <0>}", "Object.create([<0>, 1])",
            "(function (a) { return arguments; })(<0>, 1)",
        ],
    }

    /// What is done to `o`.
    enum ObjectStep in Js {
        ;
        #[generate(weight = 0.3)]
        Store(key: PropertyKey, value: Small) = ["o[<0>] = <1>;", "o[<0>] = [o, <1>];"],
        #[generate(weight = 0.2)]
        Query(key: PropertyKey) = [
            "delete o[<0>];", "show(<0> in o);", "Object.getOwnPropertyDescriptor(o, <0>);",
            "({}).propertyIsEnumerable.call(o, <0>);",
        ],
        #[generate(weight = 0.3)]
        Define(key: PropertyKey, contents: Contents, attributes: Attributes) = [
            "Object.defineProperty(o, <0>, {<1><2>});",
        ],
        /// §23.1.3: these are generic.
        #[generate(weight = 0.3)]
        Borrow(method: ArrayMethod) = ["[].<0>.call(o);", "[].<0>.call(o, void 0, 1, o);"],
        #[generate(weight = 0.1)]
        Iterate(method: IterationMethod, callback: Callback<NumberExpr>) = ["[].<0>.call(o, <1>);"],
        /// Engines store an object in another way once it is large or sparse.
        #[generate(weight = 0.2)]
        Resize(size: Small) = [
            "o.length = <0>;", "o[<0> * 9] = 1;",
            "for (var k = 0; k < <0> * 20; k++) o['k' + k] = k;",
        ],
        #[generate(weight = 0.2)]
        Whole() = [
            "String(o);", "JSON.stringify(o);", "for (var k in o) delete o[k];", "Object.keys(o);",
            "Object.seal(o);", "Object.freeze(o);", "Object.preventExtensions(o);",
            "show(Object.isFrozen(o));",
        ],
    }

    /// A statement of a function whose parameter is `a`.
    enum FunctionStep in Js {
        ;
        #[generate(weight = 0.3)]
        Simple() = [
            "a = 0;", "arguments[0] = 1;", "delete arguments[0];", "arguments.length = 0;",
            "var a;", "return a;", "return [a, typeof this];", "return arguments;",
            "Object.defineProperty(arguments, 0, {writable: false});",
        ],
        #[generate(weight = 0.15)]
        Compound(first: FunctionStep, second: FunctionStep) = [
            "try { <0> } finally { <1> }", "try { <0> throw a; } catch (a) { <1> }",
            "do try { <0> continue; } finally { <1> break; } while (0);",
        ],
    }

    enum Interference in Js {
        ;
        #[generate(weight = 0.3)]
        Change(index: Small) = [
            "a.length = <0> & 3;", "a[<0>] = 0.5;", "delete a[<0>];", "a.shift();",
        ],
    }

    enum Interrupted in Js {
        ;
        #[generate(weight = 0.5)]
        Call() = [
            "a.slice(0, n)", "a.splice(n, n, 1)", "a.indexOf(0, n)", "a.lastIndexOf(0, n)",
            "a.length = n", "a.sort(function () { return n; })",
            "a.map(function () { return +n; })", "a[3] = n * 2", "a.join({toString: n.valueOf})",
            "JSON.stringify(a, function (k, v) { return +n, v; })",
        ],
    }

    enum ScanStep in Js {
        ;
        #[generate(weight = 0.1)]
        Seek(index: Small) = ["scanner.lastIndex = <0>;", "show(scanner.lastIndex - <0>);"],
        #[generate(weight = 0.2)]
        Search(text: StringExpr) = [
            "scanner.exec(<0>);", "scanner.test(<0>);", "<0>.search(scanner);",
        ],
    }

    /// What strict code may not have (§11.2.2, Annex B).
    enum SloppyIdiom in Js {
        ;
        Statement(value: AnyExpr) = [
            "var octal = [017, 089, '\\101', <0>];", "delete nowhere, <0>;",
            "Object.freeze({a: 1}).a = <0>;", "var package = <0>, static = 1, public = 2;",
            "(<0>); <!-- a comment\n", "for (var key = 0 in [<0>]) ;",
            "try { (<0>); } catch (caught) { var caught; }",
        ],
        #[generate(weight = 0.5)]
        Function(body: Suite<FunctionStep>, argument: AnyExpr) = [
            "(function (a, a) {<0>\n})(1, <1>);", "(function (o) { with (o) {<0>\n} })({a: <1>});",
            "(function (a) { arguments.callee.length;<0>\n})(<1>);",
        ],
    }
}

forms! {
    PropertyKey = ["0", "1", "'a'", "'k7'", "9", "'length'", "-1", "'01'"];
    /// §6.2.5: the fields of a data descriptor, or those of an accessor.
    Contents = [
        "value: 2", "value: 1, writable: true", "writable: false", "get: function () { return 1; }",
        "set: function (a) { this.b = a; }", "get: void 0",
    ];
    Attributes = ["", ", configurable: true", ", enumerable: true, configurable: true"];
    ArrayMethod = [
        "join", "sort", "reverse", "push", "pop", "shift", "unshift", "slice", "splice", "concat",
        "indexOf", "lastIndexOf", "toLocaleString",
    ];
    IterationMethod = ["forEach", "map", "filter", "every", "some", "reduceRight"];
}

/// A function that is made hot, and then given what it was not compiled for.
#[derive(Generate)]
pub(crate) struct HotFunction {
    kernel: Kernel,
    #[generate(range = 100..=5000)]
    calls: u16,
    surprises: Steps<Surprise>,
}

impl Emit<Js> for HotFunction {
    fn emit(&self, w: &mut Writer<'_>) {
        emitln!(w, "(function (cells) {");
        w.indented(|w| {
            emitln!(w, "function hot(x, y) { return ", self.kernel, "; }");
            emitln!(w, "for (var k = 0, y = 1; k < ", self.calls, "; k++) y = +hot(k, y);");
            emitln!(w, self.surprises);
        });
        emit!(w, "})([1, 2, 3, 4]);");
    }
}
