//! The statements of a script.

use quickfuzz_generate::Generate;

use super::catalog::{Attribute, Class, Kind, Relation, Sql, Writer};
use super::changes::Change;
use super::faults::{Enormous, Invalid, Token};
use super::schema::{CreateTable, IndexDefinition};
use super::select::Select;
use super::triggers::CreateTrigger;
use crate::code::shared::{Emit, Scope, Slip, Use, emit, emitln, forms};

#[derive(Generate)]
pub(crate) enum Statement {
    #[generate(weight = 0.7)]
    Pragma(Pragma),
    #[generate(weight = 24)]
    Select(#[generate(chance = 0.1)] Option<Explain>, Box<Select>),
    #[generate(weight = 3)]
    CreateTable(Box<CreateTable>),
    #[generate(weight = 0.7)]
    CreateTableAs(Box<Select>),
    /// A view, and a query of it.
    #[generate(weight = 4)]
    CreateView(#[generate(chance = 0.3)] bool, Box<Select>),
    /// It is left out if there is nothing for it to work on.
    #[generate(weight = 4)]
    OnRelation(Use, Box<Operation>),
    #[generate(weight = 0.3)]
    DropIndex(Use),
    #[generate(weight = 0.7)]
    Transaction(Transaction),
    #[generate(extreme, weight = 3)]
    Enormous(Enormous),
    #[generate(lie, weight = 5)]
    Invalid(Invalid),
    #[generate(lie, weight = 3)]
    Slipped(Slip<Token>, Box<Statement>),
}

/// What is done to a table, or to a view if it can be.
#[derive(Generate)]
pub(crate) enum Operation {
    #[generate(weight = 0.5)]
    Inspect(Inspection),
    #[generate(weight = 8)]
    Change(Change),
    #[generate(weight = 5)]
    CreateIndex(IndexDefinition),
    #[generate(weight = 3)]
    CreateTrigger(CreateTrigger),
    #[generate(weight = 0.3)]
    AddColumn(AddedConstraint),
    /// It is altered, and then altered back.
    #[generate(weight = 0.6)]
    Alter(Alteration),
    /// Unless the schema needs it.
    #[generate(weight = 0.2)]
    Drop,
}

/// Inside another, it is a savepoint.
#[derive(Generate)]
pub(crate) struct Transaction {
    /// `None` is a savepoint.
    begin: Option<Begin>,
    #[generate(len = 1.., weight = 1.5)]
    statements: Vec<Statement>,
    is_rolled_back: bool,
}

#[derive(Generate)]
pub(crate) enum Alteration {
    RenameTable,
    RenameColumn(#[generate(range = 0..12)] usize),
    DropColumn(AddedConstraint),
}

forms! {
    Explain = ["EXPLAIN QUERY PLAN ", "EXPLAIN "];
    Begin = ["BEGIN", "BEGIN DEFERRED", "BEGIN IMMEDIATE TRANSACTION", "BEGIN EXCLUSIVE"];
    Pragma = [
        "PRAGMA integrity_check", "ANALYZE", "ANALYZE", "REINDEX", "REINDEX NOCASE",
        "PRAGMA quick_check(3)", "PRAGMA foreign_key_check", "PRAGMA optimize", "PRAGMA table_list",
        "PRAGMA automatic_index = OFF", "PRAGMA reverse_unordered_selects = ON",
        "PRAGMA cache_size = 2", "PRAGMA cell_size_check = ON",
        "PRAGMA secure_delete = FAST", "PRAGMA incremental_vacuum", "PRAGMA main.page_count",
        "PRAGMA freelist_count", "PRAGMA user_version = 7", "PRAGMA analysis_limit = 5",
        "PRAGMA count_changes = ON", "PRAGMA full_column_names = ON", "PRAGMA collation_list",
        "PRAGMA database_list", "PRAGMA defer_foreign_keys = ON", "PRAGMA shrink_memory",
        "PRAGMA ignore_check_constraints = ON", "PRAGMA encoding", "PRAGMA function_list",
    ];
    Inspection = [
        "SELECT * FROM <0>", "SELECT count(*) FROM <0>", "SELECT min(c0) FROM <0>",
        "SELECT max(c0) FROM main.<0>", "SELECT DISTINCT c0 FROM <0> ORDER BY c0 DESC",
        "ANALYZE <0>", "REINDEX <0>", "PRAGMA table_xinfo(<0>)", "PRAGMA index_list(<0>)",
        "PRAGMA foreign_key_list(<0>)", "PRAGMA integrity_check(<0>)", "PRAGMA index_xinfo(<0>)",
        "CREATE TABLE IF NOT EXISTS <0>(c0)",
    ];
    AddedConstraint = ["", " DEFAULT 5", " NOT NULL DEFAULT 'a'", " COLLATE NOCASE", " CHECK (1)"];
}

impl Emit<Sql> for Statement {
    fn emit(&self, w: &mut Writer<'_>) {
        w.state.scans = 0;
        match self {
            Self::Pragma(pragma) => pragma.emit(w),
            Self::Select(explain, select) => {
                explain.emit(w);
                select.write(w, None);
            }
            Self::CreateTable(table) => table.emit(w),
            Self::CreateTableAs(select) => create_table_as(w, select),
            Self::CreateView(lists_columns, select) => create_view(w, *lists_columns, select),
            Self::OnRelation(using, operation) => {
                let Some(relation) = w.relation(*using, |it| operation.fits(it)) else { return };
                operation.write(w, relation);
            }
            Self::DropIndex(using) => {
                let index = w.names.name(*using, |it| matches!(it.kind, Kind::Index));
                let Some(index) = index else { return };
                emit!(w, "DROP INDEX IF EXISTS ", index);
            }
            Self::Transaction(transaction) => transaction.emit(w),
            Self::Enormous(statement) => statement.emit(w),
            Self::Invalid(statement) => statement.emit(w),
            Self::Slipped(slip, statement) => return slip.apply(w, statement),
        }
        emitln!(w, ";");
    }
}

fn create_table_as(w: &mut Writer<'_>, select: &Select) {
    let name = w.names.fresh('t');
    emit!(w, "CREATE TABLE ", name, " AS SELECT * FROM (");
    let width = select.write(w, None);
    w.put(") LIMIT 8");
    w.declare_relation(Relation { has_rowid: true, ..Relation::new(name, Class::Table, width, 1) });
}

fn create_view(w: &mut Writer<'_>, lists_columns: bool, select: &Select) {
    let (name, mut width) = (w.names.fresh('v'), 0);
    let query = w.captured(|w| width = w.stored(|w| select.write(w, None)));
    emit!(w, "CREATE VIEW ", name);
    if lists_columns {
        w.put("(");
        w.column_names(0..width);
        w.put(")");
    }
    w.put(" AS ");
    w.out.put(query);
    emit!(w, ";\n", "SELECT * FROM ", name);
    w.declare_relation(Relation::new(name, Class::View, width, w.state.scans.max(1)));
}

impl Operation {
    fn fits(&self, relation: &Relation) -> bool {
        match self {
            Self::CreateTrigger(_) => relation.scans <= 3,
            Self::Drop => !relation.is_needed.get(),
            _ => relation.is_table(),
        }
    }

    fn write(&self, w: &mut Writer<'_>, mut relation: Relation) {
        let (name, width) = (relation.name, relation.columns.len());
        match self {
            Self::Inspect(inspection) => inspection.apply(w, &[&name]),
            Self::Change(change) => change.write(w, &relation),
            Self::CreateIndex(index) => index.write(w, "", &relation),
            Self::CreateTrigger(trigger) => trigger.write(w, &relation),
            Self::AddColumn(constraint) => {
                emit!(w, "ALTER TABLE ", name, " ADD COLUMN c", width, " ANY", constraint);
                relation.columns.push(Attribute::Constrained);
                w.declare_relation(relation);
            }
            Self::Alter(Alteration::RenameTable) => {
                emitln!(w, "ALTER TABLE ", name, " RENAME TO \"new name\";");
                emit!(w, "ALTER TABLE [new name] RENAME TO ", name);
            }
            Self::Alter(Alteration::RenameColumn(position)) => {
                let position = position % width;
                emitln!(w, "ALTER TABLE ", name, " RENAME COLUMN c", position, " TO renamed;");
                emit!(w, "ALTER TABLE ", name, " RENAME renamed TO c", position);
            }
            Self::Alter(Alteration::DropColumn(constraint)) => {
                emitln!(w, "ALTER TABLE ", name, " ADD spare ANY", constraint, ";");
                emit!(w, "ALTER TABLE ", name, " DROP COLUMN spare");
            }
            Self::Drop => {
                emit!(w, if relation.is_table() { "DROP TABLE " } else { "DROP VIEW " }, name);
                w.names.declare(name, Kind::Dropped);
            }
        }
    }
}

impl Emit<Sql> for Transaction {
    fn emit(&self, w: &mut Writer<'_>) {
        let is_inner = std::mem::replace(&mut w.state.in_transaction, true);
        let (begin, savepoint) = (self.begin.filter(|_| !is_inner), w.names.fresh('s'));
        match begin {
            Some(begin) => emitln!(w, begin, ";"),
            None => emitln!(w, "SAVEPOINT ", savepoint, ";"),
        }
        let body = |w: &mut Writer<'_>| w.join(&self.statements, "");
        // What a rollback takes out of the schema goes out of scope.
        if self.is_rolled_back {
            w.block(Scope::Block, body)
        } else {
            w.indented(body)
        }
        match (begin, self.is_rolled_back) {
            (Some(_), true) => w.put("ROLLBACK"),
            (Some(_), false) => w.put("COMMIT"),
            (None, true) => emit!(w, "ROLLBACK TO ", savepoint, "; RELEASE ", savepoint),
            (None, false) => emit!(w, "RELEASE SAVEPOINT ", savepoint),
        }
        w.state.in_transaction = is_inner;
    }
}
