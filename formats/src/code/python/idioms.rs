//! Statements that change a value, raise, or take one through a part of the library.

use super::containers::{DictExpr, ListExpr, SetExpr};
use super::expressions::AnyExpr;
use super::numbers::{FloatExpr, IntExpr};
use super::text::{BytesExpr, StrExpr};
use super::types::Python;
use crate::code::shared::{Target, Variable, operations};

operations! {
    /// An augmented assignment (§7.2.1), a `del` (§7.5) or a method that changes its object. None
    /// adds more than a bounded amount.
    enum Update in Python {
        ;
        #[generate(weight = 1.5)]
        Int(target: Target<IntExpr>, value: IntExpr) = [
            "<0> += <1> % 2 ** 70", "<0> -= <1> % 999", "<0> *= <1> % 99", "<0> //= <1> or 1",
            "<0> %= <1> or 1", "<0> &= <1>", "<0> |= <1> % 2 ** 70", "<0> ^= <1> % 2 ** 40",
            "<0> <<= <1> % 9", "<0> >>= <1> % 9", "<0> **= <1> % 2",
        ],
        #[generate(weight = 0.3)]
        Float(target: Target<FloatExpr>, value: FloatExpr) = [
            "<0> += <1>", "<0> -= <1>", "<0> *= <1> % 9", "<0> /= <1> or 1",
        ],
        #[generate(weight = 0.5)]
        Str(target: Target<StrExpr>, value: StrExpr) = ["<0> += <1>[:20]"],
        List(list: Variable<ListExpr>, value: IntExpr) = [
            "<0>.append(<1> % 2 ** 70)", "<0>.insert(<1> % 9 - 4, 7)", "del <0>[<1>:]",
            "del <0>[::<1> or 2]", "heapq.heappush(<0>, <1> % 999)",
            "bisect.insort(<0>, <1> % 999)", "heapq.heappushpop(<0>, <1> % 999)",
            "<0>.sort(key=(<1>).__xor__)", "<0>[:1] = <1> % 99, 0",
        ],
        #[generate(weight = 0.5)]
        Lists(list: Target<ListExpr>, other: ListExpr) = [
            "<0> += <1>[:9]", "<0>.extend(<1>[:9])", "<0>[1:3] = <1>[:9]", "<0>[:0] += <1>[:9]",
        ],
        #[generate(weight = 0.5)]
        Reorder(list: Variable<ListExpr>) = [
            "<0>.sort()", "<0>.reverse()", "<0>.sort(key=str, reverse=True)", "heapq.heapify(<0>)",
            "(<0> or [0]).pop()", "(<0> or [0])[-1] += 1", "del (<0> or [0])[0]", "<0>.clear()",
        ],
        #[generate(weight = 0.7)]
        Dict(dict: Variable<DictExpr>, key: StrExpr, value: IntExpr) = [
            "<0>[<1>[:20]] = <2> % 2 ** 70", "<0>.setdefault(<1>[:20], <2> % 999)",
            "<0>.pop(<1>, <2>)", "<0>.update({<1>[:20]: 1}, b=<2> % 999)",
            "(<0> or {<1>: <2>}).popitem()",
        ],
        #[generate(weight = 0.3)]
        Set(set: Variable<SetExpr>, value: IntExpr) = [
            "<0>.add(<1> % 2 ** 70)", "<0>.discard(<1>)", "(<0> or {<1>}).pop()",
        ],
        #[generate(weight = 0.3)]
        Sets(set: Target<SetExpr>, other: SetExpr) = [
            "<0> |= {*sorted(<1>)[:9]}", "<0> &= <1>", "<0> -= <1>", "<0> ^= {*sorted(<1>)[:9]}",
        ],
    }

    /// §7.8, and the errors that operations raise.
    enum Raise in Python {
        ;
        #[generate(weight = 0.5)]
        Explicit(value: AnyExpr) = [
            "raise ValueError(<0>)", "raise KeyError(<0>) from None", "assert False, <0>",
            "raise TypeError(<0>) from IndexError()", "raise StopIteration(<0>)",
            "raise ExceptionGroup('two', [ValueError(<0>), ExceptionGroup('one', [TypeError()])])",
            "raise type('Custom', (LookupError,), {})(<0>)", "<0>; raise",
        ],
        /// Whether these raise depends on the operands' types.
        #[generate(weight = 0.5)]
        Unary(value: AnyExpr) = [
            "int(<0>)", "float(<0>)", "len(<0>)", "hash(<0>)", "-<0>", "[<0>][0]()", "(<0>).absent",
            "_, _ = <0>", "chr(<0>)", "json.loads(<0>)", "re.compile(<0>)", "decimal.Decimal(<0>)",
            "struct.calcsize(<0>)", "dict(**<0>)", "(<0>).real = 1", "with <0>: pass", "raise <0>",
            "bytes.fromhex(<0>)", "datetime.datetime.fromisoformat(<0>)", "memoryview(<0>)[9]",
            "copy.deepcopy(<0>)", "json.dumps(<0>)", "weakref.ref(<0>)", "vars(<0>)",
            "complex(<0>)",
        ],
        #[generate(weight = 0.5)]
        Binary(left: AnyExpr, right: AnyExpr) = [
            "<0> + <1>", "<0> / <1>", "<0> % <1>", "<0> < <1>", "[<0>][0][<1>]", "<0> @ <1>",
            "<0> | <1>", "divmod(<0>, <1>)", "int(<0>, <1>)", "isinstance(<0>, <1>)",
        ],
    }

    /// Its own names have no number, so they are none of the program's.
    enum Idiom in Python {
        ;
        #[generate(weight = 0.5)]
        Trivial() = [
            "pass", "...", "import math as m, cmath as c",
            "from operator import (add, neg as minus,)", "import collections.abc as kinds",
            "from json.decoder import JSONDecoder", "gc.collect(0)",
            "match = case = type_ = 1; match, case = case, match", "größe = ﬁ = 1; größe += ﬁ",
            "unset: int", "_ = lambda a, b=1, /, c=2, *, d, e=3,: 0", "_ = lambda *a, **k,: 0",
            "_ = lambda a, /: 0", "1, 2,", "_ = *'ab', *'c',", "for a, in [1], [2]: pass",
            "for [a, *b] in ['ab']: del (a), b,",
            "def typed(*a: *tuple[int], **k: 'int',) -> None: 'A docstring.'",
            "[[0]][0][0]: int = 1", "types.SimpleNamespace().a: int",
            "del types.SimpleNamespace(a=1).a", "pass  # type: ignore\n\n\x0c\npass",
            "sorted(locals())", "1if 1else 2",
            "a, b, c = 1, 2, 3; a, b, c = c, a, b; del a, (b, [c])",
        ],
        OfInt(number: IntExpr) = [
            "n = <0>\n@dataclasses.dataclass(order=True, frozen=True, slots=True)\nclass Record:\n\
             \x20 a: int\n  b: str = 'b'\nmatch dataclasses.replace(Record(n), b='c'):\n\
             \x20 case Record(a, b='c'): print(a)",
            "n = <0>\nclass Colour(enum.IntFlag):\n  RED = enum.auto()\n  BLUE = 4\n\
             print(repr(Colour(n % 8)))",
            "n = <0>\nclass Slotted:\n  __slots__ = 'a', '__weakref__'\n\
             s = Slotted(); s.a = n; r = weakref.ref(s, id); del s.a, s; print(r())",
            "n = <0>\n@functools.lru_cache(4)\n\
             def fib(k): return k if k < 2 else fib(k - 1) + fib(k - 2)\n\
             print(fib(n % 20), fib.cache_info())",
            "n = <0>\nclass Meta(type):\n  @classmethod\n\
             \x20 def __prepare__(cls, *a, **k): return {'given': n}\n\
             class Made(metaclass=Meta):\n  twice = given * 2\n\
             \x20 def __init_subclass__(cls, key=0): cls.key = key\nclass Sub(Made, key=n): pass",
            "n = <0>\nclass Top:\n  def __init__(self, a): self.a = a\nclass Left(Top): pass\n\
             class Right(Top):\n  def __init__(self, a): super().__init__(a + 1)\n\
             class Both(Left, Right): pass\nb = Both(n); b.__class__ = Left; print(vars(b))",
            "n = <0>\nclass Row(typing.NamedTuple):\n  a: int\n  b: int = 2\n\
             print(Row(n)._asdict())",
            "n = <0>\nwith decimal.localcontext(prec=n % 50 + 1, rounding='ROUND_UP'):\n\
             \x20 print(decimal.Decimal(2).sqrt(), decimal.Decimal(3).ln(), \
             decimal.Decimal(1).exp())",
            "n = <0> % 2 ** 31\nfor k in range(99):\n\
             \x20 n = (n * 31 + k) % 2 ** 31 if k < 70 else n / 2",
        ],
        OfAny(value: AnyExpr) = [
            "c = [<0>]; c.append(c); print(c); del c",
            "c = {'a': <0>}; c['self'] = c; print(c); c.clear()",
            "def echo():\n  try:\n    while True: got = yield\n  finally: pass\n\
             g = echo(); next(g); g.send(<0>); g.close()",
            "def inner(a):\n  yield\n  return a\ndef outer(a): yield (yield from inner(a))\n\
             print(*outer(<0>))",
            "async def task(a):\n  g = stream([a, a])\n\
             \x20 await anext(g); await g.asend(None); await g.aclose()\n\
             \x20 return {k: await Resource(a) async for k in stream('ab')}\ndrive(task(<0>))",
            "@contextlib.contextmanager\ndef managed(a): yield a\nwith managed(<0>) as m: print(m)",
            "class Mortal:\n  def __del__(self): self.a = None\n\
             m = Mortal(); m.a = <0>, m; del m; gc.collect(0)",
            "e = ExceptionGroup('g', [ValueError(<0>), KeyError()]); e.add_note('note'); \
             print(e.split(KeyError))",
            "@functools.singledispatch\ndef show(a): return 0\nshow.register(int, abs); show(<0>)",
            "def cell(a): return lambda: a\nc = cell(<0>); c.__closure__[0].cell_contents = 1; c()",
        ],
        #[generate(weight = 0.5)]
        OfList(list: ListExpr, number: IntExpr) = [
            "q = collections.deque(<0>, 70); q.rotate(<1> % 99); q.appendleft(1); q *= 3; \
             q.reverse(); q.pop()",
            "o = collections.OrderedDict.fromkeys(<0> + [0]); o.move_to_end(0, <1> > 2); \
             o.popitem(False)",
            "a = array.array('d', <0>); a.insert(<1> % 9, 1); a.byteswap(); a += a; del a[::2]",
            "t = <0>[:] * 9; t.sort(key=functools.cmp_to_key(min), reverse=<1> > 2)",
        ],
        #[generate(weight = 0.5)]
        OfBytes(bytes: BytesExpr, number: IntExpr) = [
            "b = bytearray(<0>); b.append(<1> % 256); b[1:2] = b'xyz'; del b[:1]; b.reverse(); \
             b += b'a'",
            "with memoryview(bytearray(<0> + bytes(8))) as m: m[:8].cast('H', (2, 2)).tolist(); \
             m[0] = <1> % 256",
            "b = bytearray(<0> + bytes(4)); struct.pack_into('!I', b, 0, <1> % 2 ** 32); \
             [*struct.iter_unpack('b', b)]",
            "z = zlib.compressobj(<1> % 10); \
             zlib.decompressobj().decompress(z.compress(<0>) + z.flush(), 5)",
        ],
    }
}
