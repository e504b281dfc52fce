//! What is invalid, enormous, or newer than Python 3.11.

use quickfuzz_generate::Generate;

use super::expressions::AnyExpr;
use super::statements::Statement;
use super::types::{Python, Writer};
use crate::code::shared::{Depth, Emit, Listing, emitln, forms, operations};

#[derive(Generate)]
pub(crate) enum Enormous {
    #[generate(weight = 2)]
    Expression(Wrapper, Depth, AnyExpr),
    Blocks(Header, Depth, Box<Statement>),
    #[generate(weight = 2)]
    Listing(#[generate(with = |source| *source.pick(LISTINGS))] Listing, Depth),
    /// A value that is nested as the program runs, and something that walks it.
    #[generate(weight = 2)]
    Value(Container, Depth, Walk),
}

const LISTINGS: &[Listing] = &[
    Listing("_ = [<0>]", "<0>, "),
    Listing("_ = {<0>}", "'k<0>': <0>, "),
    Listing("_ = max(<0>)", "<0>, "),
    Listing("_ = dict(<0>)", "k<0>=0, "),
    Listing("def wide(<0>): return locals()", "p<0>=0, "),
    Listing("def wide(): <0>return lambda: n0", "n<0> = <0>; "),
    Listing("<0>*_ = range(10 ** 5 + 1)", "n<0>, "),
    Listing("_ = f'<0>'", "{<0>}"),
    Listing("_ = 1<0>", "<0>"),
    Listing("_ = 0.<0>", "<0>"),
    Listing("_ = name<0> = 0", "<0>"),
    Listing("_ = (<0>)", "'<0>' "),
    Listing("_ = [0 <0>]", "for n<0> in [0] "),
    Listing("with <0>Resource(0): pass", "Resource(<0>), "),
    Listing("if 0: pass\n<0>else: pass", "elif <0> < 0: pass\n"),
    Listing("try: pass\n<0>finally: pass", "except KeyError as e<0>: pass\n"),
    Listing("match 0:\n  case <0>-1: pass", "<0> | "),
    Listing("<0>def decorated(): pass", "@staticmethod\n"),
];

forms! {
    Wrapper = [
        "(<0>)", "[<0>]", "(<0>,)", "{0: <0>}", "-<0>", "not <0>", "<0> + 1", "1 ** <0>",
        "<0> or 0", "0 < <0>", "lambda: <0>", "0 if 0 else <0>", "<0> .real", "<0>[0]", "<0>()",
        "str(<0>)", "[<0> for _ in 'a']", "[*<0>]", "(_ := <0>)", "f'{<0>}'", "(lambda a=<0>: a)()",
        "(<0>",
    ];
    Opening = ["(<0>", "[<0>", "{0:<0>", "-<0>", "not <0>", "lambda:<0>", "f'{<0>"];
    Lexeme = [
        r"'\n'", r#""\"""#, r"'\x41'", r"'\u20ac'", r"'\N{BELL}'", r"b'\101'", r"r'\''",
        r"'''\''''", "f'{1!r:{2}}'", "1 \\\n+", "1_0.5e+1j", "0x1f", "'€'", "...",
    ];
    Header = [
        "if 1:", "for _ in 'a':", "def nested():", "class Nested:", "with Resource(0):",
        "async def nested():",
    ];
    Container = [
        "[deep]", "(deep,)", "{0: deep}", "frozenset([deep])", "slice(deep)", "ValueError(deep)",
        "lambda a=deep: a()", "functools.partial(repr, deep)", "map(abs, deep)", "list[deep]",
        "itertools.chain(deep)", "(a for a in deep)", "collections.deque([deep])",
        "staticmethod(deep)",
    ];
    Walk = [
        "del deep", "repr(deep)", "hash(deep)", "deep == copy.copy(deep)", "copy.deepcopy(deep)",
        "json.dumps(deep)", "list(deep)", "deep()", "isinstance(0, deep)", "gc.collect()",
        "def endless(a): return endless([a])\nendless(deep)",
    ];
    Token = [
        "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "=", ":=", "->", "*", "**", "@", "!", "$",
        "?", "`", "\\", "'", "\"", "'''", "#", "\n", "\n ", "\t", "\x0c", "\0", "\u{a0}", "€", "<>",
        "if", "else", "for", "in", "not", "is", "lambda", "yield", "await", "async", "def", "class",
        "return", "del", "as", "from", "global", "None", "match", "case", "0", "1_", "0x", "1e",
        "f'{",
    ];
}

operations! {
    /// The syntax of 3.12 to 3.14.
    enum Newer in Python {
        ;
        Statement(value: AnyExpr) = [
            "type Alias = <0>", "type Alias[T, *Ts, **P] = (T, <0>)\nAlias.__value__",
            "type Alias[T: <0> = int] = list[Alias]",
            "class Box[T: int]:\n  def get[U](self) -> T: <0>",
            "try: <0>\nexcept ValueError, TypeError: pass", "_ = f'{f'{ <0> # note\n}'}'",
            "def lazy(a: <0>, b: Later): pass",
            "_ = copy.replace(types.SimpleNamespace(a=1), a=<0>)",
        ],
    }

    /// What the tokenizer, the parser, the symbol table and the compiler each refuse.
    enum Invalid in Python {
        ;
        Token() = [
            "0777", "1__0", "0b12", "0o8", "0x", "1e+", "1.e", "1jj", "1abc", "'open", "'''open",
            "b'é'", r"'\N{NO SUCH NAME}'", r"'\x1'", r"'\U00110000'", r"b'\xg'", "'a' b'b'", "ub''",
            "a \\ b", "(]", "if 1:\n\tpass\n        pass", "if 1:\n    pass\n  pass",
            "  pass\n      pass", "if 1:\npass", "f'{'", "f'}'", "f'{}'", "f'{1!x}'",
            "f'{1:{2:{3:{4}}}}'", "f'{1#}'", "f'{*a}'", "f'{a b}'",
        ],
        Expression(value: AnyExpr) = [
            "<0> = 1", "<0> += 1", "del <0>", "for <0> in []: pass", "with a as <0>: pass",
            "(<0> := 1)", "print <0>", "*<0>", "(**<0>)", "f(a=1, <0>)", "f(**a, *<0>)",
            "f(a=1, a=<0>)", "f(<0>=1)", "f(a for a in <0>, 1)", "[*a for a in <0>]",
            "{**a for a in <0>}", "[a, b for a in <0>]", "{1: <0>, 2}", "{1: *<0>}", "1 if <0>",
            "if a = <0>: pass", "while <0>\n  pass", "[<0> 1]", "a, b: int = <0>", "*a, *b = <0>",
            "None = <0>", "__debug__ = <0>", "[(a := 1) for a in <0>]", "[a for a in (b := <0>)]",
            "[(yield) for a in <0>]", "[a async for a in <0>]", "a, b += <0>", "{1: <0>, 2:}",
            "f(a.b=<0>)", "f(1, a for a in <0>)", "f(a=b for b in <0>)", "[a, b]: int = <0>",
            "(a, b): int = <0>", "f(): int = <0>", "a = yield = <0>", "del *a, <0>", "(*<0>)",
            "f(True=<0>)", "with (a as b, <0> as 1): pass", "{a, b for a in <0>}",
            "a = <0> = b = 1", "class C(<0>)",
        ],
        /// Some of these are in their place in a loop or a function.
        Misplaced() = [
            "return", "break", "continue", "yield", "await a", "nonlocal a", "else: pass",
            "case 1: pass", "async with a: pass", "async for a in b: pass",
            "from __future__ import braces", "from __future__ import annotations",
            "from math import", "from math import e,", "@a\npass", "def f(): from math import *",
            "def f(a): global a", "def f():\n  a = 1\n  nonlocal a", "class C: return",
            "async def f(): yield from a", "async def f():\n  yield\n  return 1",
        ],
        Compound() = [
            "def f(a, a): pass", "def f(a=1, b): pass", "def f(*): pass", "def f(/): pass",
            "def f: pass", "def f(*a, *b): pass", "def f(**a, b): pass", "def f(*a=1): pass",
            "def f((a, b)): pass", "lambda a, /, /: 0", "lambda *, **a: 0",
            "class C(a for a in b): pass", "try: pass", "try: pass\nexcept: pass\nexcept a: pass",
            "try: pass\nexcept* a: pass\nexcept b: pass", "try: pass\nexcept*: pass",
            "def f(a, /, b, /): pass", "def f(*a, /): pass", "def f(a, / *b): pass",
            "def f(a=): pass", "def f(**a=1): pass", "def f(**a, *b): pass", "def f():", "class C:",
            "for a in b:", "while a:", "with a:", "try:", "match a:", "if a: pass\nelif b:",
            "if a: pass\nelse:", "try: pass\nexcept a:", "try: pass\nfinally:",
            "try: pass\nexcept a, b, c", "for a b: pass",
            "for a in b:\n  try: pass\n  except* c: break",
        ],
        #[generate(weight = 0.5)]
        Lambda() = [
            "lambda a=1, b: 0", "lambda (a, b): 0", "lambda /, a: 0", "lambda *a, /: 0",
            "lambda a, / *b: 0", "lambda *a=1: 0", "lambda *a, *b: 0", "lambda **a, b: 0",
            "lambda **a=1: 0", "lambda *: 0",
        ],
        Pattern(pattern: InvalidPattern) = ["match 0:\n  case <0>: pass\n  case 1: pass"],
    }
}

forms! {
    InvalidPattern = [
        "a", "[a, a]", "a | 1", "[a] | [b]", "[*a, *b]", "{1: a, 1: b}", "{**_}", "1 as _", "1 + 1",
        "C(a=1, a=2)", "C(a=1, 2)", "f'{a}'", "{**a, 1: b}", "1 as a.b", "1j + 1j",
    ];
}

impl Emit<Python> for Enormous {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Expression(wrapper, depth, core) => {
                w.put("_ = ");
                depth.nest(w, **wrapper, core);
                w.put("\n");
            }
            Self::Blocks(header, depth, core) => depth.nest_indented(w, header, core),
            Self::Listing(listing, count) => {
                listing.write(w, *count);
                w.put("\n");
            }
            Self::Value(container, depth, walk) => {
                emitln!(w, "deep = ()");
                emitln!(w, "for _ in range(", depth.fitting(w.out, 1), "): deep = ", container);
                walk.apply_line(w, &[]);
            }
        }
    }
}
