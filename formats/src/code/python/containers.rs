//! Lists, tuples, sets, dictionaries and iterables.

use quickfuzz_generate::Generate;

use super::expressions::{Generic, Seeing};
use super::functions::Call;
use super::numbers::{BoolExpr, IntExpr};
use super::text::{BytesExpr, StrExpr};
use super::types::{Python, Type, Writer};
use crate::code::shared::{Emit, Items, Small, Variable, emit, operations};
use crate::parts::Word;

/// What stands between the brackets of a comprehension (§6.2.4).
#[derive(Generate)]
pub(crate) struct Comprehension<T> {
    element: T,
    source: IterExpr,
    #[generate(chance = 0.3)]
    condition: Option<BoolExpr>,
    #[generate(chance = 0.15)]
    has_inner_loop: bool,
}

impl<T: Emit<Python>> Emit<Python> for Comprehension<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('x');
        emit!(w, Seeing(name, Type::Int, &self.element), " for ", name, " in ");
        let outside = std::mem::replace(&mut w.state.in_iterable, true);
        self.source.emit(w);
        w.state.in_iterable = outside;
        if let Some(condition) = &self.condition {
            emit!(w, " if ", Seeing(name, Type::Int, condition));
        }
        if self.has_inner_loop {
            emit!(w, " for _ in range(", name, " % 3)");
        }
    }
}

/// A function from an integer to a `T` (§6.14).
#[derive(Generate)]
pub(crate) struct Lambda<T>(T);

impl<T: Emit<Python>> Emit<Python> for Lambda<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('x');
        emit!(w, "lambda ", name, ": ", Seeing(name, Type::Int, &self.0));
    }
}

/// What a generator function yields.
#[derive(Generate)]
pub(crate) struct Yielded(Call);

impl Emit<Python> for Yielded {
    fn emit(&self, w: &mut Writer<'_>) {
        self.0.iterated(w);
    }
}

operations! {
    /// An item of a display (§6.15).
    enum Item in Python {
        #[generate(weight = 3)]
        Value(IntExpr),
        ;
        #[generate(weight = 0.4)]
        Starred(items: IterExpr) = ["*<0>"],
    }

    /// §6.2.7.
    enum Entry in Python {
        ;
        Named(key: Word, value: IntExpr) = ["'<0>': <1>"],
        #[generate(weight = 0.5)]
        Computed(key: StrExpr, value: IntExpr) = ["<0>: <1>"],
        #[generate(weight = 0.2)]
        Unpacked(dict: DictExpr) = ["**<0>"],
    }

    /// The element of a dictionary's comprehension, in which nothing can be unpacked.
    enum Pair in Python {
        ;
        Pair(key: StrExpr, value: IntExpr) = ["<0>: <1>"],
    }

    enum ListExpr in Python {
        #[generate(weight = 8)]
        Variable(Variable<ListExpr>),
        #[generate(weight = 0.4)]
        Generic(Box<Generic<ListExpr>>),
        ;
        Constant(a: Small, b: Small) = [
            "[<0>, <1>]", "[<0>, 9, <1>, -4, 0,]", "([<0>] * <1>)", "[<0>][<1>:]",
        ],
        #[generate(weight = 2)]
        Display(items: Items<Item>) = ["[<0>]"],
        #[generate(weight = 3)]
        Comprehension(clauses: Comprehension<IntExpr>) = ["[<0>]"],
        OfIterable(items: IterExpr) = [
            "list(<0>)", "sorted(<0>)", "sorted(<0>, reverse=True)", "[*<0>]",
            "heapq.nsmallest(3, <0>)", "heapq.nlargest(2, <0>)", "list(collections.deque(<0>, 4))",
        ],
        #[generate(weight = 0.3)]
        Sorted(items: IterExpr, key: Lambda<IntExpr>) = ["sorted(<0>, key=<1>)"],
        #[generate(weight = 0.5)]
        Unary(list: ListExpr) = [
            "<0>.copy()", "<0>[::-1]", "<0>[1:-1]", "<0>[:]", "copy.deepcopy(<0>)",
            "copy.copy(<0>)", "json.loads(json.dumps(<0>))",
        ],
        #[generate(weight = 0.5)]
        Concatenation(left: ListExpr, right: ListExpr) = ["(<0> + <1>)", "max(<0>, <1>)"],
        #[generate(weight = 0.5)]
        WithInt(list: ListExpr, number: IntExpr) = [
            "(<0> * (<1> % 4))", "<0>[<1>:]", "<0>[:<1>]", "<0>[::<1> or -1]",
            "<0>[slice(1, <1>, 2)]",
        ],
    }

    enum TupleExpr in Python {
        Variable(Variable<TupleExpr>),
        #[generate(weight = 0.2)]
        Generic(Box<Generic<TupleExpr>>),
        ;
        #[generate(weight = 0.5)]
        Display(items: Items<Item>) = ["(<0>,)"],
        #[generate(weight = 0.3)]
        OfIterable(items: IterExpr) = ["tuple(<0>)"],
        #[generate(weight = 0.3)]
        OfInts(left: IntExpr, right: IntExpr) = [
            "divmod(<0>, <1> or 1)", "slice(<0>, <1>).indices(9)", "((<0>,) * (<1> % 5))",
            "collections.namedtuple('Point', 'x y')(<0>, y=<1>)",
        ],
        #[generate(weight = 0.3)]
        Binary(left: TupleExpr, right: TupleExpr) = [
            "(<0> + <1>)", "min(<0>, <1>)", "(<0>[1:] + <1>[::2])",
        ],
    }

    enum SetExpr in Python {
        #[generate(weight = 1.5)]
        Variable(Variable<SetExpr>),
        #[generate(weight = 0.2)]
        Generic(Box<Generic<SetExpr>>),
        ;
        #[generate(weight = 0.4)]
        Display(items: Items<Item>) = ["{<0>}"],
        #[generate(weight = 0.3)]
        Comprehension(clauses: Comprehension<IntExpr>) = ["{<0>}"],
        #[generate(weight = 0.4)]
        WithIterable(set: SetExpr, items: IterExpr) = [
            "<0>.union(<1>)", "<0>.intersection(<1>)", "<0>.difference(<1>)",
            "<0>.symmetric_difference(<1>)", "(<0> | frozenset(<1>))",
        ],
        #[generate(weight = 0.4)]
        Binary(left: SetExpr, right: SetExpr) = [
            "(<0> | <1>)", "(<0> & <1>)", "(<0> - <1>)", "(<0> ^ <1>)",
        ],
    }

    enum DictExpr in Python {
        #[generate(weight = 2)]
        Variable(Variable<DictExpr>),
        #[generate(weight = 0.2)]
        Generic(Box<Generic<DictExpr>>),
        ;
        #[generate(weight = 0.7)]
        Display(entries: Items<Entry>) = ["{<0>}", "{<0>,}"],
        #[generate(weight = 0.3)]
        Comprehension(clauses: Comprehension<Pair>) = ["{<0>}"],
        #[generate(weight = 0.4)]
        Zipped(keys: StrExpr, values: IterExpr) = [
            "dict(zip(<0>, <1>))", "dict.fromkeys(<0>, sum(<1>))",
            "dict(collections.Counter(<0>), n=len([*<1>]))",
        ],
        #[generate(weight = 0.3)]
        Binary(left: DictExpr, right: DictExpr) = [
            "(<0> | <1>)", "dict(<0>, **<1>)", "dict(collections.ChainMap(<0>, <1>))",
            "dict(collections.Counter(<0>) - collections.Counter(<1>))",
            "(copy.deepcopy(<0>) | <1>.copy())",
        ],
    }

    /// Anything that gives integers when it is iterated, and then ends.
    enum IterExpr in Python {
        #[generate(weight = 2)]
        List(ListExpr),
        #[generate(weight = 0.5)]
        Tuple(TupleExpr),
        #[generate(weight = 0.5)]
        Set(SetExpr),
        #[generate(weight = 2)]
        Yielded(Yielded),
        ;
        Range(end: Small) = [
            "range(<0>)", "range(1, 1<0>, 4)", "range(<0>, -2, -1)", "reversed(range(<0>))",
        ],
        #[generate(weight = 0.3)]
        Counted(start: IntExpr, step: IntExpr) = [
            "itertools.islice(itertools.count(<0>, <1>), 5)", "itertools.repeat(<0>, <1> % 9)",
            "range(<0>, 2 ** 80, <1> or 1)[:6]",
        ],
        /// §6.2.8.
        #[generate(weight = 0.5)]
        Generator(clauses: Comprehension<IntExpr>) = ["(<0>)"],
        #[generate(weight = 0.3)]
        OfBytes(bytes: BytesExpr) = ["iter(<0>)", "memoryview(<0>)"],
        #[generate(weight = 0.3)]
        OfStr(text: StrExpr) = ["map(ord, <0>)", "map(len, <0>.split())"],
        #[generate(weight = 0.3)]
        OfDict(dict: DictExpr) = ["<0>.values()", "reversed(<0>.values())", "map(len, <0>)"],
        #[generate(weight = 0.5)]
        Unary(items: IterExpr) = [
            "iter(<0>)", "itertools.accumulate(<0>)", "itertools.islice(itertools.cycle(<0>), 7)",
            "itertools.starmap(operator.mul, enumerate(<0>, 1))", "itertools.tee(<0>, 3)[1]",
            "map(operator.itemgetter(0), itertools.groupby(<0>))", "filter(None, <0>)",
            "itertools.chain.from_iterable(zip(<0>))", "itertools.islice(<0>, 1, None, 2)",
        ],
        #[generate(weight = 0.4)]
        Binary(left: IterExpr, right: IterExpr) = [
            "itertools.chain(<0>, <1>)", "map(max, <0>, <1>)", "map(sum, zip(<0>, <1>))",
            "itertools.compress(<0>, <1>)", "heapq.merge(<0>, <1>)",
        ],
        #[generate(weight = 0.4)]
        Mapped(function: Lambda<IntExpr>, items: IterExpr) = ["map(<0>, <1>)"],
        #[generate(weight = 0.3)]
        Filtered(test: Lambda<BoolExpr>, items: IterExpr) = [
            "filter(<0>, <1>)", "itertools.takewhile(<0>, <1>)", "itertools.dropwhile(<0>, <1>)",
            "itertools.filterfalse(<0>, <1>)",
        ],
    }
}
