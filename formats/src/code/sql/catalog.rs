//! What the encoder knows of the schema so far, and of the clause that it is in.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use crate::code::shared::{self, Declaration, Emit, Form, Language, Name, Resolved, Use, emit};

pub(super) type Writer<'a> = shared::Writer<'a, Sql>;

/// The most scans that run inside each other. The time of a query is exponential in this.
pub(super) const MOST_SCANS: usize = 5;

#[derive(Default)]
pub(crate) struct Sql {
    pub(super) context: Context,
    /// The scans that run around this point.
    pub(super) scans: usize,
    /// The text becomes part of the schema, so it must stay right when tables are altered.
    pub(super) is_stored: bool,
    pub(super) in_transaction: bool,
}

impl Language for Sql {
    type Kind = Kind;
}

#[derive(Clone)]
pub(crate) enum Kind {
    Relation(Relation),
    Index,
    Trigger,
    Dropped,
}

/// Something that has rows.
#[derive(Clone)]
pub(crate) struct Relation {
    pub name: Name,
    pub class: Class,
    pub columns: Vec<Attribute>,
    /// How many scans of a small table it costs to read.
    pub scans: usize,
    /// `c0` is its primary key.
    pub has_key: bool,
    pub has_rowid: bool,
    pub has_unique_index: bool,
    /// The schema mentions it elsewhere, so it cannot be dropped.
    pub is_needed: Rc<Cell<bool>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Table,
    View,
    CommonTable,
}

/// What may be stored in a column.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attribute {
    Free,
    /// A value may be refused as a duplicate or as null.
    Constrained,
    Rowid,
    /// A column of a `STRICT` table, with its type.
    Typed(&'static str),
    /// A foreign key into this table.
    Child(Name),
    Generated,
}

/// What an expression may refer to.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// The outermost come first.
    pub ranges: Vec<Range>,
    /// How many of them belong to enclosing queries.
    pub outer: usize,
    pub clause: Clause,
    /// The query has a `WINDOW` clause.
    pub has_window: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Clause {
    #[default]
    Plain,
    /// It may have aggregates.
    Grouped,
    /// It may have aggregates and window functions.
    Result,
    /// A constraint, a generated column or an index, which may have no subquery.
    Definition,
}

/// A row whose columns are in scope.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub qualifier: Qualifier,
    pub width: usize,
    pub has_rowid: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Qualifier {
    None,
    Name(Name),
    /// `new`, `old` or `excluded`.
    Keyword(&'static str),
}

impl Relation {
    /// One without constraints, keys or rowids.
    pub fn new(name: Name, class: Class, width: usize, scans: usize) -> Self {
        Self {
            name,
            class,
            columns: vec![Attribute::Free; width],
            scans,
            has_key: false,
            has_rowid: false,
            has_unique_index: false,
            is_needed: Rc::default(),
        }
    }

    pub fn is_table(&self) -> bool {
        self.class == Class::Table
    }

    pub fn is_constrained(&self) -> bool {
        self.has_unique_index
            || self.columns.iter().any(|it| matches!(it, Attribute::Constrained | Attribute::Rowid))
    }

    /// The positions of the columns that can be assigned to. The first column is always one.
    pub fn assignable(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&at| self.columns[at] != Attribute::Generated).collect()
    }

    pub(super) fn range(&self, qualifier: Qualifier) -> Range {
        Range { qualifier, width: self.columns.len(), has_rowid: self.has_rowid }
    }
}

impl Attribute {
    /// Writes `value` so that the column takes it. No conflict clause resolves a wrong type or a
    /// missing parent.
    pub fn coerce(self, w: &mut Writer<'_>, value: &dyn Emit<Sql>) {
        match self {
            Self::Rowid => Form("ifnull(<0> | 0, 0) % 999").apply(w, &[value]),
            Self::Typed(name) => emit!(w, "CAST(", value, " AS ", name, ")"),
            Self::Child(parent) => {
                emit!(w, "(SELECT max(c0) FROM ", parent, " WHERE c0 <= ", value, ")");
            }
            Self::Free | Self::Constrained | Self::Generated => value.emit(w),
        }
    }
}

impl Context {
    /// For a definition that sees the first `width` columns of its table.
    pub fn definition(width: usize) -> Self {
        let ranges = vec![Range { qualifier: Qualifier::None, width, has_rowid: false }];
        Self { ranges, clause: Clause::Definition, ..Self::default() }
    }

    /// For a query inside this one.
    pub fn inner(&self) -> Self {
        Self { ranges: self.ranges.clone(), outer: self.ranges.len(), ..Self::default() }
    }

    /// Without the rows of enclosing queries, which `GROUP BY` and `ORDER BY` may not mention, and
    /// which would make an aggregate one of theirs.
    pub fn local(&self, clause: Clause) -> Self {
        Self { ranges: self.ranges[self.outer..].to_vec(), clause, ..Self::default() }
    }

    pub fn with(mut self, range: Range) -> Self {
        self.ranges.push(range);
        self
    }
}

impl Emit<Sql> for Qualifier {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::None => {}
            Self::Name(name) => emit!(w, name, "."),
            Self::Keyword(keyword) => emit!(w, keyword, "."),
        }
    }
}

impl Writer<'_> {
    /// The relation that `using` picks among those that `fits`. A lie is taken to be a table.
    pub(super) fn relation(
        &self,
        using: Use,
        fits: impl Fn(&Relation) -> bool,
    ) -> Option<Relation> {
        match self.names.resolve(using, |it| matches!(&it.kind, Kind::Relation(it) if fits(it))) {
            Resolved::Fitting(Declaration { kind: Kind::Relation(relation), .. }) => {
                relation.is_needed.update(|is_needed| is_needed || self.state.is_stored);
                Some(relation)
            }
            Resolved::Unfitting(name) => Some(Relation::new(name, Class::Table, 1, 1)),
            _ => None,
        }
    }

    pub(super) fn declare_relation(&mut self, relation: Relation) {
        self.names.declare(relation.name, Kind::Relation(relation));
    }

    /// The triggers that exist, the latest first.
    pub(super) fn triggers(&self) -> impl Iterator<Item = Name> {
        self.names.visible().filter(|it| matches!(it.kind, Kind::Trigger)).map(|it| it.name)
    }

    pub(super) fn within<T>(&mut self, context: Context, write: impl FnOnce(&mut Self) -> T) -> T {
        let outside = mem::replace(&mut self.state.context, context);
        let result = write(self);
        self.state.context = outside;
        result
    }

    pub(super) fn stored<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outside = mem::replace(&mut self.state.is_stored, true);
        let result = write(self);
        self.state.is_stored = outside;
        result
    }

    /// Writes `piece` behind `keyword`, if it is there.
    pub(super) fn clause(&mut self, keyword: &str, piece: Option<&impl Emit<Sql>>) {
        piece.into_iter().for_each(|piece| emit!(self, keyword, piece));
    }

    pub(super) fn column_names(&mut self, positions: impl IntoIterator<Item = usize>) {
        self.join_with(positions, ", ", |w, position| emit!(w, "c", position));
    }
}
