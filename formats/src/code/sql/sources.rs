//! Where a query's rows come from: tables, subqueries, joins and common table expressions.

use quickfuzz_generate::Generate;

use super::catalog::{Class, Context, MOST_SCANS, Qualifier, Range, Relation, Sql, Writer};
use super::expressions::{Json, Predicate};
use super::select::{Row, Select};
use crate::code::shared::{Emit, Name, Use, emit, forms};

#[derive(Generate)]
pub(crate) struct JoinClause {
    first: Source,
    #[generate(weight = 2)]
    joins: Vec<Join>,
}

#[derive(Generate)]
struct Join {
    operator: JoinOperator,
    source: Source,
    constraint: JoinConstraint,
}

#[derive(Generate)]
enum JoinConstraint {
    None,
    #[generate(weight = 4)]
    On(Predicate),
    Using,
    #[generate(weight = 0.5)]
    Natural,
}

#[derive(Generate)]
enum Source {
    /// A table, a view or a common table.
    #[generate(weight = 14)]
    Named(Use, #[generate(chance = 0.03)] bool),
    #[generate(weight = 12)]
    Subquery(Box<Select>),
    #[generate(weight = 0.5)]
    Json(JsonWalk, Json),
    #[generate(weight = 0.3)]
    Introspection(Introspection),
}

#[derive(Generate)]
pub(crate) enum CommonTable {
    #[generate(weight = 3)]
    Ordinary(Materialization, Box<Select>),
    Recursive(Box<Recursion>),
}

#[derive(Generate)]
pub(crate) struct Recursion {
    #[generate(range = 1..=3)]
    width: usize,
    initial: Row,
    keeps_duplicates: bool,
    step: Row,
    #[generate(chance = 0.5)]
    filter: Option<Predicate>,
    #[generate(chance = 0.3)]
    is_depth_first: bool,
    /// It ends the recursion, before a value that doubles at each step is large.
    #[generate(range = 0..=8)]
    limit: u8,
}

forms! {
    JoinOperator = [
        "JOIN", "LEFT JOIN", "INNER JOIN", "CROSS JOIN", "LEFT OUTER JOIN", "RIGHT JOIN",
        "FULL JOIN",
    ];
    Materialization = ["", "", "MATERIALIZED ", "NOT MATERIALIZED "];
    /// Two columns of a table-valued function.
    JsonWalk = [
        "key AS c0, value AS c1 FROM json_each(<0>)",
        "fullkey AS c0, atom AS c1 FROM json_tree(<0>)",
        "type AS c0, id AS c1 FROM json_each(<0>, '$.a')",
        "path AS c0, parent AS c1 FROM json_tree(<0>, '$[1]')",
    ];
    Introspection = [
        "type AS c0, name AS c1 FROM sqlite_schema LIMIT 5",
        "name AS c0, pk AS c1 FROM pragma_table_info('t1')",
        "seq AS c0, origin AS c1 FROM pragma_index_list('t1')",
    ];
}

impl JoinClause {
    /// Writes a `FROM` clause, and brings its rows into scope.
    pub fn write(&self, w: &mut Writer<'_>, is_of_update: bool) {
        // A subquery here cannot see the rows beside it.
        let outside = w.state.context.clone();
        w.put(" FROM ");
        self.first.write(w, &outside);
        // SQLite cannot rename a column once a trigger has an update with a join.
        if is_of_update && w.state.is_stored {
            return;
        }
        for (position, Join { operator, source, constraint }) in self.joins.iter().enumerate() {
            // A name that two earlier rows have is ambiguous, and a stored one stops a renaming.
            let can_share = position == 0 && !w.state.is_stored && !is_of_update;
            match constraint {
                JoinConstraint::Natural if can_share => emit!(w, " NATURAL ", operator, " "),
                JoinConstraint::On(_) | JoinConstraint::Using => emit!(w, " ", operator, " "),
                _ => w.put(", "),
            }
            source.write(w, &outside);
            match constraint {
                JoinConstraint::On(predicate) => emit!(w, " ON ", predicate),
                JoinConstraint::Using if can_share => w.put(" USING (c0)"),
                _ => {}
            }
        }
    }
}

impl Source {
    fn write(&self, w: &mut Writer<'_>, outside: &Context) {
        let alias = w.names.fresh('a');
        let (width, has_rowid) = w.within(outside.clone(), |w| self.write_as(w, alias));
        w.state.context.ranges.push(Range { qualifier: Qualifier::Name(alias), width, has_rowid });
    }

    /// Gives the number of columns, and whether there is a rowid. Where another scan would take too
    /// long, one row takes its place.
    fn write_as(&self, w: &mut Writer<'_>, alias: Name) -> (usize, bool) {
        let affordable = MOST_SCANS.saturating_sub(w.state.scans);
        if let Self::Named(using, is_unindexed) = *self
            && let Some(relation) = w.relation(using, |it| it.scans <= affordable)
        {
            w.state.scans += relation.scans;
            emit!(w, relation.name, " AS ", alias);
            emit!(w, (is_unindexed && relation.is_table()).then_some(" NOT INDEXED"));
            return (relation.columns.len(), relation.has_rowid);
        }
        let mut width = 2;
        w.put("(");
        match self {
            Self::Subquery(select) => width = select.write(w, None),
            Self::Json(walk, document) if affordable > 0 => {
                w.state.scans += 1;
                w.put("SELECT ");
                walk.apply(w, &[document]);
            }
            Self::Introspection(columns) if affordable > 0 && !w.state.is_stored => {
                w.state.scans += 1;
                emit!(w, "SELECT ", columns);
            }
            _ => w.put("SELECT 1 AS c0, 'a' AS c1"),
        }
        emit!(w, ") AS ", alias);
        (width, false)
    }
}

impl CommonTable {
    /// Writes a `WITH` clause, and declares its tables.
    pub fn write_all(tables: &[Self], w: &mut Writer<'_>) {
        if tables.is_empty() {
            return;
        }
        let is_recursive = tables.iter().any(|it| matches!(it, Self::Recursive(_)));
        emit!(w, "WITH ", is_recursive.then_some("RECURSIVE "));
        w.within(Context::default(), |w| w.join(tables, ", "));
        w.put(" ");
    }
}

impl Emit<Sql> for CommonTable {
    fn emit(&self, w: &mut Writer<'_>) {
        let (name, around) = (w.names.fresh('q'), std::mem::take(&mut w.state.scans));
        let width = match self {
            Self::Ordinary(materialization, select) => {
                emit!(w, name, " AS ", materialization, "(");
                select.write(w, None)
            }
            Self::Recursive(recursion) => recursion.write(w, name),
        };
        w.put(")");
        let scans = std::mem::replace(&mut w.state.scans, around).max(1);
        w.declare_relation(Relation::new(name, Class::CommonTable, width, scans));
    }
}

impl Recursion {
    fn write(&self, w: &mut Writer<'_>, name: Name) -> usize {
        let row = |w: &mut Writer<'_>, row: &Row| row.write(w, self.width, |w, _, it| it.emit(w));
        emit!(w, name, "(");
        w.column_names(0..self.width);
        w.put(") AS (SELECT ");
        row(w, &self.initial);
        emit!(w, " UNION ", self.keeps_duplicates.then_some("ALL "), "SELECT ");
        w.state.scans += 1;
        let own = Range { qualifier: Qualifier::Name(name), width: self.width, has_rowid: false };
        w.within(Context::default().with(own), |w| {
            row(w, &self.step);
            emit!(w, " FROM ", name);
            w.clause(" WHERE ", self.filter.as_ref());
        });
        emit!(w, self.is_depth_first.then_some(" ORDER BY 1 DESC"), " LIMIT ", self.limit);
        self.width
    }
}
