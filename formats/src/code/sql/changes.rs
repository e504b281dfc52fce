//! `INSERT`, `UPDATE` and `DELETE`.

use quickfuzz_generate::Generate;

use super::catalog::{Attribute, Context, Qualifier, Range, Relation, Sql, Writer};
use super::expressions::{Expr, Predicate};
use super::select::{Row, Select, Subquery};
use super::sources::JoinClause;
use crate::code::shared::{Emit, Items, Piece, emit, forms};

#[derive(Generate)]
pub(crate) struct Change {
    pub action: Action,
    conflict: Conflict,
    /// A statement of a trigger has none.
    #[generate(chance = 0.15)]
    returning: Option<Items<Expr>>,
}

#[derive(Generate)]
pub(crate) enum Action {
    #[generate(weight = 3)]
    Insert(Insertion, #[generate(chance = 0.3)] Option<Upsert>),
    #[generate(weight = 3)]
    Update(Update),
    #[generate(weight = 1.5)]
    Delete(#[generate(chance = 0.85)] Option<Predicate>),
}

#[derive(Generate)]
pub(crate) enum Insertion {
    #[generate(weight = 3)]
    Values(#[generate(len = 1..=3)] Vec<Row>),
    Select(Box<Select>),
    #[generate(weight = 0.3)]
    DefaultValues,
}

#[derive(Generate)]
pub(crate) struct Upsert {
    names_key: bool,
    /// Without it, or without a column that takes any value, the action is `DO NOTHING`.
    #[generate(chance = 0.8)]
    value: Option<Expr>,
    #[generate(chance = 0.3)]
    filter: Option<Predicate>,
}

#[derive(Generate)]
pub(crate) struct Update {
    #[generate(len = 1..=2)]
    assignments: Vec<Assignment>,
    #[generate(chance = 0.15)]
    from: Option<Box<JoinClause>>,
    #[generate(chance = 0.7)]
    filter: Option<Predicate>,
}

/// Positions are taken modulo the number of columns that can be assigned to.
#[derive(Generate)]
enum Assignment {
    #[generate(weight = 4)]
    Column(#[generate(range = 0..12)] usize, Expr),
    /// Two columns at once, if two take any value.
    #[generate(weight = 0.5)]
    Row(Box<Subquery<2>>),
}

/// What is to happen if a constraint is violated. Where that can be, it is to go on.
#[derive(Generate)]
enum Conflict {
    #[generate(weight = 2)]
    Unstated,
    Replace,
    #[generate(weight = 0.5)]
    Stop(Stopping),
    /// It stops, even if that can be.
    #[generate(lie, weight = 2)]
    Regardless(Stopping),
}

forms! {
    Stopping = ["OR ABORT ", "OR FAIL ", "OR ROLLBACK "];
}

impl Change {
    pub fn write(&self, w: &mut Writer<'_>, table: &Relation) {
        let (name, around) = (table.name, w.state.scans);
        let own = table.range(Qualifier::Name(name));
        let conflict = self.conflict.clause(w, table);
        match &self.action {
            Action::Insert(rows, upsert) => {
                emit!(w, "INSERT ", conflict, "INTO ", name);
                let takes_upsert = rows.write(w, table) && table.is_table();
                upsert.iter().filter(|_| takes_upsert).for_each(|it| it.write(w, table, own));
            }
            Action::Update(update) => {
                emit!(w, "UPDATE ", conflict, name, " SET ");
                update.write(w, table, own);
            }
            Action::Delete(filter) => {
                emit!(w, "DELETE FROM ", name);
                w.state.scans += table.scans;
                w.within(w.state.context.clone().with(own), |w| {
                    w.clause(" WHERE ", filter.as_ref())
                });
            }
        }
        let returning = self.returning.as_ref().filter(|_| !w.state.is_stored);
        w.within(Context::default().with(own), |w| w.clause(" RETURNING ", returning));
        w.state.scans = around;
    }
}

impl Conflict {
    /// A statement's clause overrides those in the triggers that it fires.
    fn clause(&self, w: &Writer<'_>, table: &Relation) -> &'static str {
        let is_alone = !w.state.is_stored && w.triggers().next().is_none();
        match self {
            Self::Regardless(stopping) => stopping.0.0,
            Self::Replace if !w.state.is_stored => "OR REPLACE ",
            // A table may gain a constraint after a trigger is made.
            _ if w.state.is_stored || table.is_constrained() => "OR IGNORE ",
            Self::Stop(stopping) if is_alone => stopping.0.0,
            _ => "",
        }
    }
}

impl Insertion {
    /// Gives whether an upsert can follow.
    fn write(&self, w: &mut Writer<'_>, table: &Relation) -> bool {
        let columns = table.assignable();
        if matches!(self, Self::DefaultValues) && !w.state.is_stored {
            w.put(" DEFAULT VALUES");
            return false;
        }
        w.put("(");
        w.column_names(columns.iter().copied());
        w.put(") ");
        let coerced = |w: &mut Writer<'_>, at: usize, value: &dyn Emit<Sql>| {
            table.columns[columns[at]].coerce(w, value);
        };
        match self {
            Self::Values(rows) => {
                w.put("VALUES ");
                w.join_with(rows, ", ", |w, row| {
                    w.put("(");
                    row.write(w, columns.len(), coerced);
                    w.put(")");
                });
            }
            Self::Select(select) => {
                w.put("SELECT ");
                w.join_with(0..columns.len(), ", ", |w, at| {
                    coerced(w, at, &Piece(|w: &mut Writer<'_>| emit!(w, "s.c", at)));
                });
                w.put(" FROM (");
                select.write(w, Some(columns.len()));
                w.put(") AS s LIMIT 4");
            }
            Self::DefaultValues => {
                w.put("VALUES (");
                w.join_with(0..columns.len(), ", ", |w, at| coerced(w, at, &at));
                w.put(")");
            }
        }
        true
    }
}

impl Upsert {
    fn write(&self, w: &mut Writer<'_>, table: &Relation, own: Range) {
        emit!(w, " ON CONFLICT", (self.names_key && table.has_key).then_some(" (c0)"), " DO ");
        // Its update stops at any violation, also at one in a trigger.
        let is_safe =
            !table.has_unique_index && !w.state.is_stored && w.triggers().next().is_none();
        let free = table.columns.iter().position(|it| *it == Attribute::Free).filter(|_| is_safe);
        let (Some(position), Some(value)) = (free, &self.value) else { return w.put("NOTHING") };
        let excluded = Range { qualifier: Qualifier::Keyword("excluded"), has_rowid: false, ..own };
        w.within(Context::default().with(own).with(excluded), |w| {
            emit!(w, "UPDATE SET c", position, " = ", value);
            w.clause(" WHERE ", self.filter.as_ref());
        });
    }
}

impl Update {
    fn write(&self, w: &mut Writer<'_>, table: &Relation, own: Range) {
        w.state.scans += table.scans;
        w.within(w.state.context.inner(), |w| {
            let from = w.captured(|w| self.from.iter().for_each(|from| from.write(w, true)));
            w.state.context.ranges.push(own);
            w.join_with(&self.assignments, ", ", |w, assignment| assignment.write(w, table));
            w.out.put(from);
            w.clause(" WHERE ", self.filter.as_ref());
        });
    }
}

impl Assignment {
    fn write(&self, w: &mut Writer<'_>, table: &Relation) {
        let columns = table.assignable();
        let free: Vec<_> =
            columns.iter().filter(|&&at| table.columns[at] == Attribute::Free).collect();
        match (self, &free[..]) {
            (Self::Column(position, value), _) => {
                let position = columns[position % columns.len()];
                emit!(w, "c", position, " = ");
                table.columns[position].coerce(w, value);
            }
            (Self::Row(query), [first, second, ..]) => {
                emit!(w, "(c", first, ", c", second, ") = ", query);
            }
            (Self::Row(_), _) => emit!(w, "c0 = ", table.name, ".c0"),
        }
    }
}
