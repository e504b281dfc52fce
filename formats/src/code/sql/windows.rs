//! Aggregate and window functions.

use quickfuzz_generate::Generate;

use super::catalog::{Clause, Sql, Writer};
use super::expressions::{Expr, Predicate};
use super::select::{Key, OrderingTerm};
use crate::code::shared::{Emit, Items, Small, emit, forms, operations};

/// Where no aggregate is allowed, only its argument is left.
#[derive(Generate)]
pub(crate) struct Aggregate {
    call: AggregateCall,
    #[generate(chance = 0.2)]
    is_distinct: bool,
    #[generate(lie, weight = 0.3)]
    is_misplaced: bool,
}

#[derive(Generate)]
struct AggregateCall {
    function: AggregateFunction,
    argument: Expr,
    #[generate(chance = 0.15)]
    filter: Option<Predicate>,
}

/// Where no window function is allowed, a constant takes its place.
#[derive(Generate)]
pub(crate) struct WindowCall {
    function: WindowFunction,
    /// `None` is the window that the query names.
    #[generate(chance = 0.8)]
    window: Option<Window>,
    #[generate(lie, weight = 0.3)]
    is_misplaced: bool,
}

#[derive(Generate)]
enum WindowFunction {
    BuiltIn(BuiltIn),
    Aggregate(AggregateCall),
}

#[derive(Generate)]
pub(crate) struct Window {
    #[generate(chance = 0.4)]
    partition: Option<Items<Key>>,
    #[generate(len = 0..=2)]
    order: Vec<OrderingTerm>,
    #[generate(chance = 0.7)]
    frame: Option<Frame>,
}

#[derive(Generate)]
struct Frame {
    unit: Unit,
    /// The earlier is the start.
    bounds: [Bound; 2],
    exclusion: Exclusion,
    #[generate(lie, weight = 0.5)]
    is_reversed: bool,
}

#[derive(Clone, Copy, Generate, PartialEq, PartialOrd)]
enum Bound {
    Preceding(#[generate(range = 0..=3)] u8),
    CurrentRow,
    Following(#[generate(range = 0..=3)] u8),
    Unbounded,
}

forms! {
    /// An argument, and `DISTINCT` or nothing. A sum of integers must not overflow.
    AggregateFunction = [
        "count(<1><0>)", "count(*)", "min(<1><0>)", "max(<1><0>)", "sum(<1><0> % 999)",
        "sum(<1><0> * 0.5)", "total(<1><0>)", "avg(<1><0>)", "group_concat(<1><0>)",
        "group_concat(<0>, '; ')", "json_group_array(<1>quote(<0>))",
        "json_group_object('k', quote(<0>))",
    ];
    Unit = ["ROWS", "RANGE", "GROUPS"];
    Exclusion = [
        "", "", "", " EXCLUDE NO OTHERS", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES",
    ];
}

operations! {
    enum BuiltIn in Sql {
        ;
        Ranking() = [
            "row_number()", "rank()", "dense_rank()", "percent_rank()", "cume_dist()", "ntile(3)",
        ],
        Value(value: Expr, offset: Small) = [
            "first_value(<0>)", "last_value(<0>)", "nth_value(<0>, <1> + 1)", "lag(<0>)",
            "lead(<0>, <1>)", "lag(<0>, <1>, 'none')",
        ],
    }
}

impl Emit<Sql> for Aggregate {
    fn emit(&self, w: &mut Writer<'_>) {
        if self.is_misplaced || matches!(w.state.context.clause, Clause::Grouped | Clause::Result) {
            w.within(w.state.context.local(Clause::Plain), |w| {
                self.call.write(w, self.is_distinct)
            });
        } else {
            self.call.argument.emit(w);
        }
    }
}

impl AggregateCall {
    fn write(&self, w: &mut Writer<'_>, is_distinct: bool) {
        self.function.apply(w, &[&self.argument, &is_distinct.then_some("DISTINCT ")]);
        self.filter.iter().for_each(|filter| emit!(w, " FILTER (WHERE ", filter, ")"));
    }
}

impl Emit<Sql> for WindowCall {
    fn emit(&self, w: &mut Writer<'_>) {
        if w.state.context.clause != Clause::Result && !self.is_misplaced {
            return w.put("2");
        }
        let named = if w.state.context.has_window { "w" } else { "()" };
        w.within(w.state.context.local(Clause::Plain), |w| {
            match &self.function {
                WindowFunction::BuiltIn(function) => function.emit(w),
                WindowFunction::Aggregate(call) => call.write(w, false),
            }
            emit!(w, " OVER ", self.window, self.window.is_none().then_some(named));
        });
    }
}

impl Emit<Sql> for Window {
    fn emit(&self, w: &mut Writer<'_>) {
        w.put("(");
        w.clause("PARTITION BY ", self.partition.as_ref());
        // A range with an offset needs exactly one term.
        let is_range = self.frame.as_ref().is_some_and(|frame| frame.unit.0.0 == "RANGE");
        match &self.order[..] {
            [] if is_range => w.put(" ORDER BY 0.5"),
            [] => {}
            terms => {
                w.put(" ORDER BY ");
                w.join(if is_range { &terms[..1] } else { terms }, ", ");
            }
        }
        emit!(w, self.frame, ")");
    }
}

impl Emit<Sql> for Frame {
    fn emit(&self, w: &mut Writer<'_>) {
        let [mut start, mut end] = self.bounds;
        if (start > end && start != Bound::Unbounded) != self.is_reversed {
            (start, end) = (end, start);
        }
        emit!(w, " ", self.unit, " BETWEEN ");
        start.write(w, "PRECEDING");
        w.put(" AND ");
        end.write(w, "FOLLOWING");
        self.exclusion.emit(w);
    }
}

impl Bound {
    fn write(self, w: &mut Writer<'_>, outwards: &str) {
        match self {
            Self::Preceding(offset) => emit!(w, offset, " PRECEDING"),
            Self::CurrentRow => w.put("CURRENT ROW"),
            Self::Following(offset) => emit!(w, offset, " FOLLOWING"),
            Self::Unbounded => emit!(w, "UNBOUNDED ", outwards),
        }
    }
}
