//! Tables and indexes.

use quickfuzz_generate::Generate;

use super::catalog::{Attribute, Class, Context, Kind, Relation, Sql, Writer};
use super::expressions::{Expr, Predicate};
use super::literals::{Collation, Direction, Literal, TypeName};
use super::select::Key;
use crate::code::shared::{Emit, Form, Items, Piece, Use, emit, forms};

/// A table and its first rows, so that queries have something to find.
#[derive(Generate)]
pub(crate) struct CreateTable {
    #[generate(len = 1..=4)]
    columns: Vec<ColumnDefinition>,
    key: PrimaryKey,
    #[generate(chance = 0.1)]
    check: Option<Box<Predicate>>,
    #[generate(chance = 0.1)]
    is_strict: bool,
    /// Rows that are there already might not be unique, so this is the only time for one.
    #[generate(chance = 0.1)]
    unique_index: Option<Box<IndexDefinition>>,
    #[generate(chance = 0.95)]
    rows: Option<Rows>,
    /// A second table like it takes its rows, whose records can then be copied as they are.
    #[generate(chance = 0.05)]
    has_twin: bool,
}

#[derive(Generate)]
struct ColumnDefinition {
    #[generate(chance = 0.7)]
    type_name: Option<TypeName>,
    #[generate(chance = 0.15)]
    collation: Option<Collation>,
    constraint: ColumnConstraint,
}

#[derive(Generate)]
enum ColumnConstraint {
    #[generate(weight = 6)]
    None,
    Default(DefaultValue),
    /// It has a default, which `OR REPLACE` puts in place of a null.
    #[generate(weight = 2)]
    Restricted(Restriction, DefaultValue),
    Generated(Storage, Box<Expr>),
    #[generate(weight = 1.5)]
    References(Use, ForeignKeyActions),
}

/// Its columns are the first, and have no other constraint.
#[derive(Generate)]
enum PrimaryKey {
    #[generate(weight = 2)]
    None,
    Rowid(RowidOptions),
    #[generate(weight = 2)]
    Columns {
        #[generate(chance = 0.4)]
        is_composite: bool,
        direction: Direction,
        is_without_rowid: bool,
    },
}

#[derive(Generate)]
enum Rows {
    /// The cells take turns among the values, so that some are equal.
    #[generate(weight = 6)]
    Few(#[generate(range = 1..=7)] usize, #[generate(len = 1..=6)] Vec<Literal>),
    /// Enough to split pages, and with enough bytes in a cell to overflow one.
    Many(#[generate(range = 20..=150)] u16, #[generate(range = 1..=1500)] u16),
}

#[derive(Generate)]
pub(crate) struct IndexDefinition {
    keys: Items<IndexedColumn>,
    #[generate(chance = 0.2)]
    filter: Option<Predicate>,
}

#[derive(Generate)]
struct IndexedColumn(Key, #[generate(chance = 0.15)] Option<Collation>, Direction);

forms! {
    DefaultValue = ["0", "'a'", "-1.5", "x'00'", "(1 + 1)", "TRUE", "+7", "word"];
    Restriction = [
        "UNIQUE", "NOT NULL", "UNIQUE NOT NULL", "CONSTRAINT named UNIQUE ON CONFLICT REPLACE",
        "NOT NULL ON CONFLICT IGNORE",
    ];
    Storage = ["AS (<0>)", "GENERATED ALWAYS AS (<0>) STORED", "AS (<0>) VIRTUAL"];
    /// Those that leave no row without its parent.
    ForeignKeyActions = [
        "ON DELETE CASCADE ON UPDATE CASCADE", "ON DELETE SET NULL ON UPDATE SET NULL",
        "ON UPDATE SET DEFAULT ON DELETE SET DEFAULT MATCH SIMPLE",
        "ON DELETE CASCADE ON UPDATE SET NULL DEFERRABLE INITIALLY DEFERRED",
    ];
    RowidOptions = ["", " AUTOINCREMENT", " ASC ON CONFLICT IGNORE"];
}

const STRICT_TYPES: [&str; 4] = ["TEXT", "INT", "REAL", "BLOB"];

impl Emit<Sql> for CreateTable {
    fn emit(&self, w: &mut Writer<'_>) {
        let table = self.create(w);
        if let Some(rows) = &self.rows {
            w.put(";\n");
            rows.write(w, &table);
        }
        if self.has_twin && !table.columns.contains(&Attribute::Generated) {
            w.put(";\n");
            let twin = self.create(w);
            emit!(w, ";\n", "INSERT INTO ", twin.name, " SELECT * FROM ", table.name);
            w.declare_relation(twin);
        }
        w.declare_relation(table);
    }
}

impl CreateTable {
    fn create(&self, w: &mut Writer<'_>) -> Relation {
        let scans = if matches!(self.rows, Some(Rows::Many(..))) { 3 } else { 1 };
        let mut table = Relation::new(w.names.fresh('t'), Class::Table, self.columns.len(), scans);
        w.stored(|w| self.define(w, &mut table));
        if let Some(index) = &self.unique_index {
            w.put(";\n");
            index.write(w, "UNIQUE ", &table);
            table.has_unique_index = true;
        }
        table
    }

    fn define(&self, w: &mut Writer<'_>, table: &mut Relation) {
        let (width, mut options) = (self.columns.len(), Vec::new());
        let key_width = match self.key {
            PrimaryKey::None => 0,
            PrimaryKey::Columns { is_composite: true, .. } => width.min(2),
            _ => 1,
        };
        emit!(w, "CREATE TABLE ", table.name, "(");
        w.join_with(self.columns.iter().enumerate(), ", ", |w, (position, column)| {
            emit!(w, "c", position);
            table.columns[position] = match self.key {
                PrimaryKey::Rowid(options) if position == 0 => {
                    emit!(w, " INTEGER PRIMARY KEY", options);
                    Attribute::Rowid
                }
                _ => column.write(w, position, position < key_width, self.is_strict),
            };
        });
        (table.has_key, table.has_rowid) = (key_width == 1, true);
        if let PrimaryKey::Columns { direction, is_without_rowid, .. } = self.key {
            w.put(", PRIMARY KEY (");
            w.column_names(0..key_width);
            emit!(w, direction, ")");
            table.has_rowid = !is_without_rowid;
            options.extend(is_without_rowid.then_some(" WITHOUT ROWID"));
        }
        if let Some(check) = &self.check {
            // It is worked out for each row, and always holds.
            w.within(Context::definition(width), |w| emit!(w, ", CHECK (", check, " IS NOT 'no')"));
        }
        options.extend(self.is_strict.then_some(" STRICT"));
        w.put(")");
        w.join(options, ",");
    }
}

impl ColumnDefinition {
    fn write(
        &self,
        w: &mut Writer<'_>,
        position: usize,
        is_key: bool,
        is_strict: bool,
    ) -> Attribute {
        use ColumnConstraint::{Default, Generated, References, Restricted};

        if let References(using, actions) = self.constraint
            && !is_key
            && let Some(parent) = w.relation(using, |it| it.has_key)
        {
            // An affinity or a collation of its own could part it from its parent.
            emit!(w, is_strict.then_some(" ANY"), " REFERENCES ", parent.name, " ", actions);
            return Attribute::Child(parent.name);
        }
        if is_strict && !is_key && matches!(self.constraint, ColumnConstraint::None) {
            emit!(w, " ", STRICT_TYPES[position]);
            return Attribute::Typed(STRICT_TYPES[position]);
        }
        if is_strict {
            w.put(" ANY")
        } else {
            w.clause(" ", self.type_name.as_ref())
        }
        w.clause(" COLLATE ", self.collation.as_ref());
        match &self.constraint {
            _ if is_key => w.put(" DEFAULT 0"),
            Restricted(restriction, value) => emit!(w, " ", restriction, " DEFAULT ", value),
            Generated(storage, value) if position > 0 => {
                w.put(" ");
                w.within(Context::definition(position), |w| storage.apply(w, &[value]));
                return Attribute::Generated;
            }
            Default(value) => {
                emit!(w, " DEFAULT ", value);
                return Attribute::Free;
            }
            _ => return Attribute::Free,
        }
        Attribute::Constrained
    }
}

impl Rows {
    fn write(&self, w: &mut Writer<'_>, table: &Relation) {
        let columns = table.assignable();
        emit!(w, "INSERT ", table.is_constrained().then_some("OR IGNORE "), "INTO ", table.name);
        match self {
            Self::Few(count, values) => {
                w.put(" VALUES ");
                w.join_with(0..*count, ", ", |w, row| {
                    w.put("(");
                    w.join_with(&columns, ", ", |w, &at| {
                        table.columns[at].coerce(w, &values[(row / (at + 1) + at) % values.len()]);
                    });
                    w.put(")");
                });
            }
            Self::Many(count, bytes) => {
                w.put(" WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ");
                emit!(w, count, ") SELECT ");
                w.join_with(&columns, ", ", |w, &at| {
                    let cell = ["i * 37 % 151", "printf('%0*d', <0>, i)", "i % 3", "zeroblob(<0>)"];
                    let cell = Piece(|w: &mut Writer<'_>| Form(cell[at]).apply(w, &[bytes]));
                    table.columns[at].coerce(w, &cell);
                });
                w.put(" FROM n");
            }
        }
    }
}

impl IndexDefinition {
    pub fn write(&self, w: &mut Writer<'_>, modifier: &str, table: &Relation) {
        let name = w.names.declare_fresh('i', Kind::Index);
        w.stored(|w| {
            w.within(Context::definition(table.columns.len()), |w| {
                emit!(
                    w, "CREATE ", modifier, "INDEX ", name, " ON ", table.name, "(", self.keys, ")"
                );
                w.clause(" WHERE ", self.filter.as_ref());
            });
        });
    }
}

impl Emit<Sql> for IndexedColumn {
    fn emit(&self, w: &mut Writer<'_>) {
        let Self(key, collation, direction) = self;
        key.emit(w);
        w.clause(" COLLATE ", collation.as_ref());
        direction.emit(w);
    }
}
