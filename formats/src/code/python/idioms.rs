//! Corners of the language. Each idiom sets up a subject, and takes a few steps with it.
//!
//! An idiom's own names have no number, so they are none of the program's. An operand of the
//! program's stands outside the functions and classes of an idiom, as it may await or assign.

use quickfuzz_generate::Generate;

use super::bindings::{LambdaParameters, Unpacking};
use super::expressions::AnyExpr;
use super::library::LibraryIdiom;
use super::numbers::IntExpr;
use super::types::{Python, Writer};
use crate::code::shared::{Emit, Indented, Items, Small, Steps, Suite, emitln, forms, operations};

operations! {
    enum Idiom in Python {
        #[generate(weight = 0.5, alias = "Idiom::OfInt")]
        Hierarchy(Box<Hierarchy>),
        #[generate(weight = 1.5)]
        Library(Box<LibraryIdiom>),
        #[generate(weight = 0.1)]
        Lambda(LambdaParameters),
        #[generate(weight = 0.1)]
        Unpacking(Unpacking),
        ;
        #[generate(weight = 0.5)]
        Trivial() = [
            "pass", "...", "import math as m, cmath as c",
            "from operator import (add, neg as minus,)", "import collections.abc as kinds",
            "from json.decoder import JSONDecoder", "gc.collect(0)",
            "match = case = type_ = 1; match, case = case, match", "größe = ﬁ = 1; größe += ﬁ",
            "unset: int", "1, 2,", "_ = *'ab', *'c',", "a = b = 1; del (a), b,",
            "def typed(*a: *tuple[int], **k: 'int',) -> None: 'A docstring.'",
            "[[0]][0][0]: int = 1", "types.SimpleNamespace().a: int",
            "del types.SimpleNamespace(a=1).a", "pass  # type: ignore\n\n\x0c\npass",
            "sorted(locals())", "1if 1else 2",
            "a, b, c = 1, 2, 3; a, b, c = c, a, b; del a, (b, [c])",
        ],
        /// The interpreter specialises the loop for integers, and then it may meet a float.
        #[generate(weight = 0.2)]
        Hot(start: IntExpr, body: Suite<HotStep>) = ["n = <0> % 2 ** 31\nfor k in range(99):<1>"],
        #[generate(weight = 0.2, alias = "Idiom::OfAny")]
        Cycle(value: AnyExpr, steps: Steps<CycleStep>) = ["c = [<0>]\n<1>", "c = {0: <0>}\n<1>"],
        /// §6.2.9.1.
        #[generate(weight = 0.3)]
        Generator(body: Suite<Yielding>, value: AnyExpr, steps: Steps<Resumption>) = [
            "def echo(a):<0>\ng = echo(<1>)\n<2>",
        ],
        #[generate(weight = 0.1)]
        ContextManager(body: Indented<Yielding>, value: AnyExpr) = [
            "@contextlib.contextmanager\ndef managed(a):<0>\nwith managed(<1>) as m: print(m)",
        ],
        /// §6.2.9.3.
        #[generate(weight = 0.2)]
        Coroutine(body: Suite<Awaiting>, value: AnyExpr) = [
            "async def task(g):<0>\ndrive(task(stream([<1>] * 9)))",
        ],
        #[generate(weight = 0.1)]
        ExceptionGroup(members: Items<Exception>, steps: Steps<GroupStep>) = [
            "e = ExceptionGroup('g', [<0>])\n<1>",
        ],
        #[generate(weight = 0.1)]
        Closure(value: AnyExpr, steps: Steps<ClosureStep>) = [
            "c = (lambda a: lambda: a)(<0>)\n<1>",
        ],
    }

    /// What is done to the instance `o`.
    enum InstanceStep in Python {
        ;
        #[generate(weight = 0.1)]
        Store(value: AnyExpr) = ["o.a = <0>", "o.a = <0>, o"],
        #[generate(weight = 0.1)]
        Whole() = [
            "o.__class__ = A", "o = A()", "gc.collect(0)", "type(o).mro()", "copy.copy(o)",
            "A.b = 3", "weakref.ref(o, id)()", "o.__reduce_ex__(2)",
        ],
    }

    enum HotStep in Python {
        ;
        #[generate(weight = 0.1)]
        With(number: Small) = [
            "n = (n * <0> + k) % 2 ** 31", "n -= <0>", "if k > 70 + <0>: n /= 2",
            "n = [n, k][n < <0>]",
        ],
    }

    /// A statement of a generator whose parameter is `a`. Each has a `yield`.
    enum Yielding in Python {
        ;
        #[generate(weight = 0.15)]
        Simple() = [
            "yield a", "a = yield", "yield (yield from [a])", "return (yield)",
            "yield from (k for k in [a])",
        ],
        #[generate(weight = 0.1)]
        Compound(body: Indented<Yielding>) = [
            "try:<0>\nfinally: a = 0", "try:<0>\nexcept KeyError: return a", "for _ in 'ab':<0>",
            "with Resource(a, True):<0>",
        ],
    }

    enum Exception in Python {
        ;
        #[generate(weight = 0.1)]
        Single(value: Small) = ["ValueError(<0>)", "KeyError(<0>)", "OverflowError(<0>, 'a')"],
        #[generate(weight = 0.05)]
        Group(members: Items<Exception>) = ["ExceptionGroup('inner', [<0>])"],
    }

    enum ClassMember in Python {
        ;
        #[generate(weight = 0.1)]
        Attribute() = ["b = 2", "__slots__ = 'a',", "b: int", "'A docstring.'"],
        /// §3.3.1, §3.3.3.
        #[generate(weight = 0.1)]
        Hook() = [
            "def __init__(self): self.a = super().__init__()", "def __del__(self): self.a = None",
            "def __new__(cls): return super().__new__(cls)",
            "def __init_subclass__(cls, **options): cls.options = options",
        ],
    }
}

forms! {
    MetaclassMember = [
        "__prepare__ = classmethod(lambda *a, **k: {'b': 1})", "def mro(cls): return super().mro()",
        "def __call__(cls): return super().__call__()", "def __repr__(cls): return 'class'",
    ];
    CycleStep = [
        "c[0] = c", "c[0] = c[0], c", "print(c)", "c = c.copy()", "c == c", "gc.collect(0)",
        "copy.copy(c)",
    ];
    Resumption = [
        "next(g, None)", "next(g, None)", "g.close()", "print(*g)", "g.gi_yieldfrom",
        "with contextlib.suppress(Exception): g.send(1)",
        "with contextlib.suppress(Exception): g.throw(KeyError)",
    ];
    Awaiting = [
        "await anext(g, None)", "await g.aclose()", "async for k in g: break",
        "_ = {id(k): await Resource(k) async for k in g}",
        "async with Resource(1, True): await g.asend(None)",
        "async with Resource(1, True): await g.athrow(KeyError)",
    ];
    GroupStep = [
        "e.add_note('note')", "print(e.split(KeyError))", "e = e.subgroup(ValueError) or e",
        "e = e.derive([e])", "e.__context__ = e",
    ];
    ClosureStep = [
        "c()", "c.__closure__[0].cell_contents = c", "c.__defaults__ = ()",
        "c.__code__ = c.__code__.replace(co_name='b')",
    ];
}

/// Classes that inherit from each other (§3.3.3), and an instance of the last.
#[derive(Generate)]
pub(crate) struct Hierarchy {
    #[generate(chance = 0.3)]
    metaclass: Option<Suite<MetaclassMember>>,
    /// Four make a diamond.
    #[generate(len = 1..=4)]
    classes: Vec<Indented<ClassMember>>,
    steps: Steps<InstanceStep>,
}

impl Emit<Python> for Hierarchy {
    fn emit(&self, w: &mut Writer<'_>) {
        const NAMES: [&str; 4] = ["A", "B", "C", "D"];

        self.metaclass.iter().for_each(|body| emitln!(w, "class Meta(type):", body));
        let root = if self.metaclass.is_some() { "metaclass=Meta" } else { "" };
        for ((name, bases), body) in NAMES.iter().zip([root, "A", "A", "B, C"]).zip(&self.classes) {
            emitln!(w, "class ", name, "(", bases, "):", body);
        }
        emitln!(w, "o = ", NAMES[self.classes.len() - 1], "()");
        self.steps.emit(w);
    }
}
