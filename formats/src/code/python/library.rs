//! Objects of the standard library that keep a state, each with a few steps that are taken with it.

use super::containers::ListExpr;
use super::expressions::AnyExpr;
use super::numbers::IntExpr;
use super::text::BytesExpr;
use super::types::Python;
use crate::code::shared::{Items, Small, Steps, Suite, forms, operations};

operations! {
    enum LibraryIdiom in Python {
        ;
        #[generate(weight = 0.2)]
        Dataclass(options: Items<DataclassOption>, value: IntExpr, steps: Steps<RecordStep>) = [
            "@dataclasses.dataclass(**{<0>})\nclass Record: a: int; b: str = 'b'\n\
             r = dataclasses.replace(Record(0), a=<1>)\n<2>",
        ],
        #[generate(weight = 0.1)]
        NamedTuple(value: IntExpr, steps: Steps<RecordStep>) = [
            "class Record(typing.NamedTuple): a: int; b: str = 'b'\nr = Record(<0>)\n<1>",
            "Record = collections.namedtuple('Record', 'a b', defaults='b')\nr = Record(<0>)\n<1>",
        ],
        #[generate(weight = 0.1)]
        Enum(base: EnumBase, value: Small, steps: Steps<EnumStep>) = [
            "class Colour(enum.<0>): RED = enum.auto(); BLUE = 2 << <1>\n<2>",
        ],
        #[generate(weight = 0.1)]
        Cache(size: Small, steps: Steps<CacheStep>) = [
            "@functools.lru_cache(<0> or None)\n\
             def fib(k): return k if k < 2 else fib(k - 1) + fib(k - 2)\n<1>",
        ],
        #[generate(weight = 0.1)]
        Dispatch(steps: Steps<DispatchStep>) = ["show = functools.singledispatch(id)\n<0>"],
        #[generate(weight = 0.1)]
        Decimal(precision: IntExpr, rounding: Rounding, body: Suite<DecimalStep>) = [
            "with decimal.localcontext(prec=<0> % 50 + 1, rounding='ROUND_<1>'):<2>",
        ],
        #[generate(weight = 0.3, alias = "Idiom::OfList")]
        Deque(items: ListExpr, steps: Steps<DequeStep>) = ["q = collections.deque(<0>, 70)\n<1>"],
        #[generate(weight = 0.1)]
        OrderedDict(keys: ListExpr, steps: Steps<OrderedStep>) = [
            "o = collections.OrderedDict.fromkeys([*<0>, 0, -1, -2, -3, -4])\n<1>",
        ],
        #[generate(weight = 0.1)]
        Sort(items: ListExpr, times: Small, key: SortKey) = [
            "(<0> * <1>).sort(key=<2>)", "(<0> * <1>).sort(key=<2>, reverse=True)",
        ],
        #[generate(weight = 0.3, alias = "Idiom::OfBytes")]
        Buffer(bytes: BytesExpr, steps: Steps<BufferStep>) = [
            "b = bytearray(<0> + bytes(16))\n<1>", "b = array.array('B', <0> + bytes(16))\n<1>",
        ],
        #[generate(weight = 0.1)]
        Compressor(level: Small, steps: Steps<CompressorStep>) = [
            "z, u = zlib.compressobj(<0> % 10), zlib.decompressobj()\n<1>",
        ],
    }

    enum RecordStep in Python {
        ;
        #[generate(weight = 0.1)]
        With(value: Small) = [
            "print(r, <0>)", "r == Record(<0>)", "copy.copy(r).a + <0>",
            "match r:\n  case Record(a, b='b') if a > <0>: print(a)",
        ],
    }

    enum CacheStep in Python {
        ;
        #[generate(weight = 0.05)]
        Call(value: IntExpr) = ["fib(<0> % 12)", "fib(k=<0> % 12 / 2)"],
        #[generate(weight = 0.05)]
        Manage() = ["print(fib.cache_info())", "fib.cache_clear()"],
    }

    enum DispatchStep in Python {
        ;
        #[generate(weight = 0.1)]
        With(value: AnyExpr) = ["show(<0>)", "show.register(type(<0>), repr)"],
    }

    enum DecimalStep in Python {
        ;
        #[generate(weight = 0.1)]
        With(value: Small, function: DecimalFunction) = ["print(decimal.Decimal(<0> + 2).<1>())"],
    }

    enum DequeStep in Python {
        ;
        #[generate(weight = 0.1)]
        With(value: Small) = [
            "q.rotate(<0>)", "q.appendleft(<0>)", "q *= <0>", "q.extend(range(<0>))",
            "q.count(<0>)",
        ],
        #[generate(weight = 0.1)]
        Whole() = ["q.reverse()", "q and q.pop()", "q and q.popleft()", "q += q", "q.clear()"],
    }

    /// What a `bytearray` and an `array` both take.
    enum BufferStep in Python {
        ;
        #[generate(weight = 0.1)]
        With(value: Small) = [
            "b.append(<0>)", "b.insert(<0>, 1)", "memoryview(b)[0] = <0>", "del b[<0>:<0> + 2]",
            "struct.pack_into('!I', b, 0, <0>)",
        ],
        #[generate(weight = 0.1)]
        Whole() = [
            "b.reverse()", "b *= 2", "b[1:2] = b[:3]", "[*struct.iter_unpack('b', b)]",
            "with memoryview(b) as m: m[:8].cast('H', (2, 2)).tolist()",
        ],
    }

    enum CompressorStep in Python {
        ;
        #[generate(weight = 0.05)]
        Compress(bytes: BytesExpr) = ["u.decompress(z.compress(<0>))"],
        #[generate(weight = 0.05)]
        Manage() = ["u.decompress(z.flush(zlib.Z_SYNC_FLUSH))", "z, u = z.copy(), u.copy()"],
    }
}

forms! {
    DataclassOption = ["'order': True", "'frozen': True", "'slots': True", "'unsafe_hash': True"];
    EnumBase = ["IntFlag", "Flag", "Enum", "IntEnum"];
    EnumStep = ["print(repr(Colour(1)))", "print(*Colour)", "Colour['BLUE'].value", "{Colour.RED}"];
    Rounding = ["UP", "DOWN", "HALF_EVEN", "CEILING", "05UP"];
    DecimalFunction = ["sqrt", "ln", "exp", "log10", "next_plus", "normalize"];
    OrderedStep = [
        "o.move_to_end(next(iter(o)))", "o.move_to_end(next(reversed(o)), False)",
        "o.popitem(False)", "o.popitem()", "o = o.copy()", "o[1] = 2",
    ];
    SortKey = ["None", "abs", "str", "functools.cmp_to_key(min)"];
}
