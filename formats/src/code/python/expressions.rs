//! The expressions that every type has (§6), and those of any type.

use quickfuzz_generate::Generate;

use super::containers::{DictExpr, IterExpr, ListExpr, SetExpr, TupleExpr};
use super::faults::Wrapper;
use super::functions::Call;
use super::numbers::{BoolExpr, ComplexExpr, FloatExpr, IntExpr};
use super::text::{BytesExpr, Regex, StrExpr};
use super::types::{Access, Kind, Python, Type, Writer};
use crate::code::shared::{
    Depth, Emit, Form, Items, Name, Scope, Target, Typed, Variable, any_expression, emit, forms,
    operations,
};

any_expression! {
    enum AnyExpr in Python as Type {
        Int(IntExpr) = 4,
        Float(FloatExpr) = 1,
        Complex(ComplexExpr) = 0.2,
        Bool(BoolExpr) = 1,
        Str(StrExpr) = 3,
        Bytes(BytesExpr) = 1,
        List(ListExpr) = 3,
        Tuple(TupleExpr) = 1,
        Set(SetExpr) = 1,
        Dict(DictExpr) = 1,
        Object(ObjectExpr) = 1,
    }
}

impl<T: Typed<Type>> Emit<Python> for Variable<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        w.read(self.0, T::TYPE);
    }
}

impl<T: Typed<Type>> Emit<Python> for Target<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        w.target(self.0, T::TYPE);
    }
}

/// What gives a `T`, whichever type that is.
#[derive(Generate)]
pub(crate) enum Generic<T> {
    #[generate(weight = 1.5)]
    Call(Call),
    /// §6.13.
    #[generate(weight = 0.2)]
    Conditional(BoolExpr, T, T),
    #[generate(weight = 0.2)]
    Either(Choice, T, T),
    /// The second expression has a name for the first.
    #[generate(weight = 0.2)]
    Let(Binder, AnyExpr, T),
    #[generate(lie, weight = 0.5)]
    WrongType(AnyExpr),
    #[generate(extreme, weight = 0.5)]
    Nested(Wrapper, Depth, T),
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| *source.pick(&[Binder::Lambda, Binder::Default, Binder::Walrus]))]
pub(crate) enum Binder {
    /// §6.14.
    Lambda,
    Default,
    /// §6.12.
    Walrus,
}

forms! {
    Choice = [
        "(<0> or <1>)", "(<0> and <1>)", "(<0>, <1>)[1]", "[<0>, <1>][-2]", "{0: <0>, 1: <1>}[0]",
        "(<0> if __debug__ else <1>)", "(None or <0> or\n<1>)", "next(iter([<0>]), <1>)",
    ];
}

impl<T: Typed<Type> + Emit<Python>> Emit<Python> for Generic<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Call(call) => call.giving(w, T::TYPE),
            Self::Conditional(test, yes, no) => emit!(w, "(", yes, " if ", test, " else ", no, ")"),
            Self::Either(choice, left, right) => choice.apply(w, &[left, right]),
            Self::Let(binder, value, body) => binder.bind(w, value, body),
            Self::WrongType(value) => value.emit(w),
            Self::Nested(wrapper, depth, core) => depth.nest(w, **wrapper, core),
        }
    }
}

impl Binder {
    fn bind(self, w: &mut Writer<'_>, value: &AnyExpr, body: &dyn Emit<Python>) {
        let name = w.names.fresh('x');
        let form = match self {
            Self::Walrus if !w.state.in_iterable => "((<0> := <1>), <2>)[1]",
            Self::Default => "(lambda *, <0>=<1>: <2>)()",
            _ => "(lambda <0>: <2>)(<1>)",
        };
        Form(form).apply(w, &[&name, value, &Seeing(name, value.of(), body)]);
    }
}

/// An expression that sees one more variable.
pub(super) struct Seeing<'a>(pub Name, pub Type, pub &'a dyn Emit<Python>);

impl Emit<Python> for Seeing<'_> {
    fn emit(&self, w: &mut Writer<'_>) {
        w.scoped(Scope::Block, |w| {
            w.names.declare(self.0, Kind::Variable(self.1, Access::ReadOnly));
            self.2.emit(w);
        });
    }
}

operations! {
    enum ObjectExpr in Python {
        Variable(Variable<ObjectExpr>),
        ;
        #[generate(weight = 0.5)]
        Constant() = [
            "None", "...", "object()", "int", "len", "str.upper", "(lambda: 0)", "(int | str)",
            "list[int]", "dict[str, list[int]]", "type", "math.floor", "[].append", "(1).__add__",
            "typing.Optional[int]", "typing.Callable[[int], str]", "property()",
            "(lambda: (yield))()", "(lambda a, /, b=1, *c, d, e=2, **f: 0).__code__",
            "tuple[*tuple[int, ...]]",
        ],
        OfAny(value: AnyExpr) = [
            "type(<0>)", "[<0>]", "(<0>,)", "{'key': <0>}", "slice(<0>)", "ValueError(<0>)",
            "types.SimpleNamespace(a=<0>)", "functools.partial(repr, <0>)", "type(<0>).__mro__",
            "staticmethod(<0>)", "dir(<0>)[:3]", "types.CellType(<0>)", "(<0>).__class__.__name__",
            "itertools.repeat(<0>, 2)", "type('T', (), {'a': <0>})()", "KeyError(<0>).args",
            "ExceptionGroup('group', [TypeError(<0>), KeyError()])", "list[<0>]",
        ],
        #[generate(weight = 0.5)]
        Mixed(items: Items<AnyExpr>) = [
            "[<0>]", "(<0>,)", "collections.deque([<0>], 3)", "dict(enumerate([<0>]))",
            "sorted([<0>], key=repr)", "Exception(<0>)",
        ],
        #[generate(weight = 0.5)]
        OfInts(left: IntExpr, right: IntExpr) = [
            "range(<0>, <1>)", "slice(<0>, <1>, -1)", "fractions.Fraction(<0>, <1> or 1)",
            "(decimal.Decimal(<0>) / (<1> or 1))", "decimal.Decimal(<0>).fma(<1>, 2).normalize()",
            "datetime.timedelta(<0> % 9999, <1> % 10 ** 9)", "itertools.count(<0>, <1>)",
            "datetime.time(<0> % 24, <1> % 60, tzinfo=datetime.timezone.utc)",
            "datetime.date.fromordinal(<0> % 10 ** 6 + <1> % 9 + 1).isocalendar()",
        ],
        #[generate(weight = 0.5)]
        OfIterable(items: IterExpr) = [
            "iter(<0>)", "enumerate(<0>)", "frozenset(<0>)", "collections.Counter(<0>)",
            "list(itertools.pairwise(<0>))", "list(itertools.combinations([*<0>][:5], 2))",
            "list(itertools.permutations([*<0>][:4]))", "dict.fromkeys(<0>)", "itertools.tee(<0>)",
            "list(itertools.product([*<0>][:3], repeat=2))",
            "list(itertools.zip_longest(<0>, 'ab'))",
            "list(itertools.combinations_with_replacement([*<0>][:3], 3))",
        ],
        #[generate(weight = 0.3)]
        OfDict(items: DictExpr) = [
            "<0>.items()", "<0>.keys()", "<0>.values()", "types.MappingProxyType(<0>)",
            "collections.OrderedDict(<0>)", "collections.ChainMap(<0>, {})", "reversed(<0>)",
            "collections.defaultdict(list, <0>)", "(<0>.keys() & ['a'])",
            "(<0>.items() ^ {('a', 1)})",
        ],
        #[generate(weight = 0.3)]
        Matched(pattern: Regex, text: StrExpr) = [
            "re.search(<0>, <1>)", "re.match(<0>, <1>)", "re.fullmatch(<0>, <1>, re.I)",
            "re.findall(<0>, <1>)", "re.split(<0>, <1>)", "[*re.compile(<0>, re.S).finditer(<1>)]",
        ],
    }
}
