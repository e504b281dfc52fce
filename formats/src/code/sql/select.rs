//! Queries: simple and compound `SELECT`s.

use quickfuzz_generate::Generate;

use super::catalog::{Clause, Context, Sql, Writer};
use super::expressions::{Column, Expr, Predicate};
use super::literals::{Collation, Direction};
use super::sources::{CommonTable, JoinClause};
use super::windows::Window;
use crate::code::shared::{Emit, Items, Scope, Small, emit, forms, operations};
use crate::parts::Index;

#[derive(Generate)]
pub(crate) struct Select {
    #[generate(weight = 2)]
    with: Vec<CommonTable>,
    core: Core,
    #[generate(weight = 2)]
    compounds: Vec<(CompoundOperator, Operand)>,
    #[generate(chance = 0.35)]
    order: Option<Order>,
    #[generate(chance = 0.2)]
    limit: Option<Limit>,
}

#[derive(Generate)]
struct Core {
    #[generate(chance = 0.15)]
    is_distinct: bool,
    columns: Row,
    /// `*` takes the place of the columns, if it gives as many as are wanted.
    #[generate(chance = 0.15)]
    is_star: bool,
    #[generate(chance = 0.9)]
    from: Option<JoinClause>,
    #[generate(chance = 0.6)]
    filter: Option<Predicate>,
    #[generate(chance = 0.15)]
    grouping: Option<Grouping>,
    #[generate(chance = 0.05)]
    window: Option<Window>,
}

#[derive(Generate)]
struct Grouping {
    keys: Items<Key>,
    #[generate(chance = 0.5)]
    having: Option<Predicate>,
}

#[derive(Generate)]
enum Operand {
    #[generate(weight = 3)]
    Select(Box<Core>),
    Values(Row),
}

/// Values for as many columns as are wanted. Further ones are left out, and missing ones are
/// numbers.
#[derive(Generate)]
pub(crate) struct Row {
    #[generate(len = 1..=3)]
    values: Vec<Expr>,
    /// It has a value too many.
    #[generate(lie, weight = 0.5)]
    is_too_wide: bool,
}

#[derive(Generate)]
enum Order {
    /// A compound has only result columns to go by, and takes its first.
    #[generate(weight = 2)]
    Terms(Items<OrderingTerm>),
    ResultColumn(Index, Sorting),
}

#[derive(Generate)]
pub(crate) struct OrderingTerm(Key, Sorting);

#[derive(Generate)]
struct Sorting {
    #[generate(chance = 0.1)]
    collation: Option<Collation>,
    direction: Direction,
    #[generate(chance = 0.15)]
    nulls: Option<Nulls>,
}

/// A query in parentheses that gives `WIDTH` columns.
#[derive(Generate)]
pub(crate) struct Subquery<const WIDTH: usize>(Select);

operations! {
    /// What rows are sorted, grouped or indexed by. None can be taken for a column's number.
    enum Key in Sql {
        #[generate(weight = 5)]
        Column(Column),
        ;
        Computed(value: Expr) = ["(<0> + 0)", "(<0> || '')"],
    }

    enum Limit in Sql {
        ;
        Rows(count: Small, offset: Small) = [
            "<0>", "1", "<0> OFFSET <1>", "<1>, <0>", "-1 OFFSET <1>", "<0> + 1",
        ],
    }
}

forms! {
    CompoundOperator = ["UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT"];
    Nulls = [" NULLS FIRST", " NULLS LAST"];
}

impl Select {
    /// Writes it with the `wanted` number of columns, or else with its own, and gives that number.
    /// Its scans stay counted.
    pub fn write(&self, w: &mut Writer<'_>, wanted: Option<usize>) -> usize {
        w.names.enter(Scope::Block);
        CommonTable::write_all(&self.with, w);
        let around = w.state.scans;
        let (width, context) = self.core.write(w, wanted);
        for (operator, operand) in &self.compounds {
            let most = std::mem::replace(&mut w.state.scans, around);
            emit!(w, " ", operator, " ");
            operand.write(w, width, self.order.is_some() || self.limit.is_some());
            w.state.scans = w.state.scans.max(most);
        }
        match &self.order {
            None => {}
            Some(Order::ResultColumn(index, sorting)) => {
                emit!(w, " ORDER BY ", index.of(width, 32) + 1, sorting);
            }
            Some(Order::Terms(_)) if !self.compounds.is_empty() => w.put(" ORDER BY 1"),
            Some(Order::Terms(terms)) => w.within(context, |w| emit!(w, " ORDER BY ", terms)),
        }
        w.clause(" LIMIT ", self.limit.as_ref());
        w.names.leave();
        width
    }
}

impl Core {
    /// Gives the number of columns, and the context for an `ORDER BY`.
    fn write(&self, w: &mut Writer<'_>, wanted: Option<usize>) -> (usize, Context) {
        w.within(w.state.context.inner(), |w| {
            // The columns come first, but need the rows that this brings into scope.
            let from = w.captured(|w| self.from.iter().for_each(|from| from.write(w, false)));
            emit!(w, "SELECT ", self.is_distinct.then_some("DISTINCT "));
            let width = self.write_columns(w, wanted);
            w.out.put(from);
            w.clause(" WHERE ", self.filter.as_ref());
            let local = w.state.context.local(Clause::Plain);
            let grouped = w.state.context.local(Clause::Grouped);
            if let Some(Grouping { keys, having }) = &self.grouping {
                w.within(local.clone(), |w| emit!(w, " GROUP BY ", keys));
                w.within(grouped.clone(), |w| w.clause(" HAVING ", having.as_ref()));
            }
            w.within(local.clone(), |w| w.clause(" WINDOW w AS ", self.window.as_ref()));
            (width, if self.grouping.is_some() { grouped } else { local })
        })
    }

    fn write_columns(&self, w: &mut Writer<'_>, wanted: Option<usize>) -> usize {
        let context = &w.state.context;
        if self.is_star
            && !w.state.is_stored
            && let [only] = context.ranges[context.outer..]
            && wanted.is_none_or(|width| width == only.width)
        {
            w.put("*");
            return only.width;
        }
        let width = wanted.unwrap_or(self.columns.values.len());
        let has_window = self.window.is_some();
        w.within(Context { clause: Clause::Result, has_window, ..context.clone() }, |w| {
            self.columns.write(w, width, |w, position, value| emit!(w, value, " AS c", position));
        });
        width
    }
}

impl Operand {
    /// `ORDER BY` and `LIMIT` cannot follow `VALUES`.
    fn write(&self, w: &mut Writer<'_>, width: usize, has_tail: bool) {
        match self {
            Self::Select(core) => drop(core.write(w, Some(width))),
            Self::Values(row) => w.within(w.state.context.inner(), |w| {
                w.put(if has_tail { "SELECT " } else { "VALUES (" });
                row.write(w, width, |w, _, value| value.emit(w));
                emit!(w, (!has_tail).then_some(")"));
            }),
        }
    }
}

impl Row {
    /// Calls `write` with each position and its value, with commas between them.
    pub fn write(
        &self,
        w: &mut Writer<'_>,
        width: usize,
        write: impl Fn(&mut Writer<'_>, usize, &dyn Emit<Sql>),
    ) {
        w.join_with(0..width, ", ", |w, position| match self.values.get(position) {
            Some(value) => write(w, position, value),
            None => write(w, position, &position),
        });
        emit!(w, self.is_too_wide.then_some(", 0"));
    }
}

impl Emit<Sql> for OrderingTerm {
    fn emit(&self, w: &mut Writer<'_>) {
        emit!(w, self.0, self.1);
    }
}

impl Emit<Sql> for Sorting {
    fn emit(&self, w: &mut Writer<'_>) {
        w.clause(" COLLATE ", self.collation.as_ref());
        emit!(w, self.direction, self.nulls);
    }
}

impl<const WIDTH: usize> Emit<Sql> for Subquery<WIDTH> {
    fn emit(&self, w: &mut Writer<'_>) {
        let around = w.state.scans;
        w.put("(");
        self.0.write(w, Some(WIDTH));
        w.put(")");
        w.state.scans = around;
    }
}
