//! SQL in the dialect of SQLite 3.40, over a schema that the script creates. The types are named
//! after the syntax diagrams of its documentation.
//!
//! The columns of every table, view and subquery are `c0`, `c1` and so on, so the encoder needs to
//! know only their number. A valid script runs without an error: a change that could violate a
//! constraint says how to resolve that. It ends soon, since scans nest only a few deep.
//!
//! There is no `ATTACH`, no `VACUUM` and no function or pragma that names a file. No line starts
//! with a dot, which the `sqlite3` shell would take for a command of its own.

mod catalog;
mod changes;
mod expressions;
mod faults;
mod literals;
mod schema;
mod select;
mod sources;
mod statements;
mod triggers;
mod windows;

use quickfuzz_generate::Generate;

use self::catalog::{Sql, Writer};
use self::faults::{Lexeme, OpenQuery};
use self::schema::CreateTable;
use self::statements::Statement;
use super::shared::{Unfinished, emitln, forms};
use crate::parts::Ending;
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Script>("sql", "SQL script for SQLite")
    .with_family("code")
    .with_aliases(&["sqlite"])
    .with_sandbox()
    .with_density(36)
    .with_depth(12);

#[derive(Generate)]
struct Script {
    #[generate(mean = 0.7)]
    settings: Vec<Setting>,
    #[generate(len = 1..=2)]
    tables: Vec<CreateTable>,
    #[generate(len = 1.., weight = 6)]
    statements: Vec<Statement>,
    #[generate(lie, weight = 6)]
    unfinished: Option<Unfinished<Lexeme, OpenQuery>>,
    ending: Ending,
}

forms! {
    /// The pragmas that must come before the first table, or outside a transaction.
    Setting = [
        "foreign_keys = ON", "foreign_keys = ON", "foreign_keys = ON", "page_size = 512",
        "page_size = 512", "page_size = 65536", "auto_vacuum = FULL", "auto_vacuum = INCREMENTAL",
        "encoding = 'UTF-16le'", "encoding = 'UTF-16be'", "temp_store = MEMORY",
        "synchronous = OFF", "journal_mode = MEMORY", "locking_mode = EXCLUSIVE",
    ];
}

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["'", "\"", "/*", "x'", "("];

impl Encode for Script {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let w = &mut Writer::new(out, Sql::default());
            self.settings.iter().for_each(|setting| emitln!(w, "PRAGMA ", setting, ";"));
            self.tables.iter().for_each(|table| emitln!(w, table, ";"));
            w.join(&self.statements, "");
            self.unfinished.iter().for_each(|it| it.apply(out, OPENERS));
        });
    }
}
