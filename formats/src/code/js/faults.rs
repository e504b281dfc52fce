//! What is invalid, enormous, or not for a script of ES2022.

use quickfuzz_generate::Generate;

use super::expressions::AnyExpr;
use super::statements::Statement;
use super::types::{Js, Writer};
use crate::code::shared::{Depth, Emit, Listing, emit, forms, operations};

#[derive(Generate)]
pub(crate) enum Enormous {
    #[generate(weight = 2)]
    Expression(Wrapper, Depth, AnyExpr),
    Blocks(Enclosure, Depth, Box<Statement>),
    #[generate(weight = 0.5)]
    RegExp(Group, Depth),
    #[generate(weight = 2)]
    Listing(#[generate(with = |source| *source.pick(LISTINGS))] Listing, Depth),
    /// A value that is nested as the program runs, and something that walks it.
    #[generate(weight = 2)]
    Value(Container, Depth, Walk),
}

const LISTINGS: &[Listing] = &[
    Listing("[<0>];", "<0>, "),
    Listing("({<0>});", "k<0>: <0>, "),
    Listing("Math.max(<0>0);", "<0>, "),
    Listing("(function (<0>last) {})();", "n<0>, "),
    Listing("(function () { var <0>last; return function () { return n0; }; })();", "n<0> = <0>, "),
    Listing("switch (7) { <0> }", "case <0>: "),
    Listing("<0>;", "if (<0> < 0) ; else "),
    Listing("<0>;", "N<0>: "),
    Listing("1<0>;", "<0>"),
    Listing("0.<0>;", "<0>"),
    Listing("var name<0>;", "<0>"),
    Listing("/<0>/.exec('1');", "(<0>)|"),
    Listing("`<0>`;", "${<0>}"),
    Listing("new class { <0> };", "#n<0> = <0>; "),
];

forms! {
    Wrapper = [
        "(<0>)", "[<0>]", "({a: <0>})", "!<0>", "- <0>", "typeof <0>", "<0> + 1", "<0> || 0",
        "0 ? 0 : <0>", "(<0>, 0)", "<0> .a", "<0>[0]", "<0>()", "String(<0>)", "new <0>",
        "1 ** <0>", "(() => <0>)", "(function () { return <0>; })()", "`${<0>}`", "[...[<0>]]",
        "(<0>",
    ];
    Opening = ["(<0>", "[<0>", "{<0>", "({a:<0>", "`${<0>", "!<0>", "a=><0>", "(function(){<0>"];
    Lexeme = [
        r"'\n'", r#""\"""#, r"'\x41'", r"'\u20ac'", r#""\u{1f}""#, r"'\101'", "'\\\r\n'", r"`\``",
        "`${1}`", r"/\//g", r"/[\]]/", "/* a */", "<!-- ", "1.5e+1", "0x1f", r"\u0061", "'€'",
        "a?.b",
    ];
    Enclosure = [
        "{<0>}", "if (1) {<0>}", "do {<0>} while (0);", "try {<0>} finally {}",
        "switch (0) { default: <0>}", "(function () {<0>})();", "for (var k in [0]) {<0>}",
        "with ({}) {<0>}", "(class { static {<0>} });",
    ];
    Group = ["(<0>)", "(?:<0>)*", "(?=<0>)", "(?:a|<0>)", "<0>a?"];
    Container = [
        "[deep]", "{a: deep}", "Object.create(deep)", "deep + 'a'", "String.bind(deep)",
        "new Proxy(deep, {})", "(deep.bind ? deep : String).bind(0)", "'[' + deep + ']'",
        "new Error('e', {cause: deep})",
    ];
    Walk = [
        "String(deep)", "JSON.stringify(deep)", "JSON.parse(deep)", "deep.absent", "deep()",
        "new deep", "for (var key in deep);", "[deep].flat(Infinity)", "deep instanceof Array",
        "/(a|.)*$/.test(deep)", "(function endless(a) { return [endless(a)]; })(deep)",
    ];
    Token = [
        "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "...", "=", "=>", "?", "?.", "*", "/",
        "/*", "//", "++", "#", "@", "\\", "\\u", "'", "\"", "`", "${", "\n", "\u{2028}", "\0", "€",
        "-->", "0", "1_", "0x", "if", "else", "for", "in", "of", "new", "var", "let", "const",
        "function", "class", "yield", "await", "async", "return", "delete", "super", "static",
        "get", "case", "enum", "null",
    ];
}

operations! {
    /// Later editions, proposals, and what only a module may have. An `export` has to leave the
    /// handler of the top level, and open another.
    enum Newer in Js {
        ;
        Statement(value: AnyExpr) = [
            "{ using held = {a: <0>, [Symbol.dispose]() {}}; }", "await <0>;",
            "(async () => { await using held = null; return <0>; })();",
            "(@((a) => a) class { accessor a = <0>; });", "} finally {} export default <0>; try {",
            "} finally {} export const shared = <0>; try {",
        ],
    }

    /// The early errors, and the names that exist but cannot be used yet.
    enum Invalid in Js {
        ;
        Token() = [
            "0b12;", "0x;", "1e+;", "1__0;", "1.5n;", "01n;", "3in [];", "'open", "`open",
            "/* open", "/open", r"'\x1';", r"'\u{110000}';", r"`\01`;", r"var \u0020;",
            r"v\u0061r a;", "/(/;", "/a/gg;", "/[b-a]/;", "/a{2,1}/;", "/(?<a>.)(?<a>.)/;",
            r"/\k<a>/u;", r"/\p{None}/u;", "/+/;", "/(?<=a)*/;",
        ],
        Expression(value: AnyExpr) = [
            "(<0>, 1) = 1;", "(<0>, 1)++;", "for (1 of <0>);", "a?.b = <0>;", "-1 ** <0>;",
            "1 ?? 2 || <0>;", "({a = <0>});", "[...a, b] = <0>;", "let [a];<0>;", "new a?.b(<0>);",
            "a?.`${<0>}`;", "(a)\n=> <0>;", "throw\n<0>;", "({__proto__: 1, __proto__: <0>});",
            "({get a(b) { <0>; }});", "({...{a}} = <0>);", "{ early; let early = <0>; }",
            "{ const fixed = <0>; fixed = 1; }", "((a = b, b = <0>) => 0)();",
        ],
        /// Some of these are in their place in a loop or a function.
        Misplaced() = [
            "break;", "continue;", "break nowhere;", "a: a: ;", "a: { continue a; }", "yield 1;",
            "super.a;", "super();", "else;", "case 1:", "try {}", "const a;", "let a, a;",
            "let a; var a;", "let let;", "if (1) class A {}", "for (let a, b of []);",
            "for await (a of []);", "switch (0) { default: default: }",
        ],
        Definition() = [
            "(a, a) => 0;", "function f(...a, b) {}", "function f(a = 1) { 'use strict'; }",
            "function () {}", "function* f(a = yield) {}", "async function f(a = await 1) {}",
            "async (await) => 0;", "function f() { 'use strict'; with (a); }",
            "function f(a) { 'use strict'; delete a; 01; }",
            "function f() { 'use strict'; arguments = 1; }",
            "class A { constructor() {} constructor() {} }", "class A { #a; #a; }",
            "class A { m() { this.#a; } }", "class A { #a; m() { delete this.#a; } }",
            "class A { a = arguments; }", "class A { static prototype() {} }",
            "class A { static { return; } }", "class A extends A {}",
            "new class extends Object { constructor() { this.a; } };",
        ],
    }
}

impl Emit<Js> for Enormous {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Expression(wrapper, depth, core) => {
                depth.nest(w, **wrapper, core);
                w.put(";");
            }
            Self::Blocks(enclosure, depth, core) => depth.nest(w, **enclosure, core),
            Self::RegExp(group, depth) => {
                w.put("/");
                depth.nest(w, **group, &"a");
                w.put("/.exec('aa');");
            }
            Self::Listing(listing, count) => listing.write(w, *count),
            Self::Value(container, depth, walk) => {
                emit!(w, "for (var deep = [], k = ", depth.fitting(w.out, 1), "; k--;) ");
                emit!(w, "deep = ", container, "; ", walk, ";");
            }
        }
    }
}
