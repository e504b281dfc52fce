//! Triggers.

use quickfuzz_generate::Generate;

use super::catalog::{Context, Kind, Qualifier, Range, Relation, Sql, Writer};
use super::changes::{Action, Change};
use super::expressions::Predicate;
use super::select::Select;
use crate::code::shared::{Emit, Use, emit, emitln, forms};

/// Triggers fire each other, so the time of a change is exponential in their number.
const MOST_TRIGGERS: usize = 3;

/// A trigger on a table or a view, and a change that fires it.
#[derive(Generate)]
pub(crate) struct CreateTrigger {
    #[generate(chance = 0.1)]
    is_temporary: bool,
    timing: Timing,
    /// A trigger for updates fires only for those of the first column.
    #[generate(chance = 0.2)]
    names_column: bool,
    #[generate(chance = 0.3)]
    condition: Option<Predicate>,
    #[generate(len = 1..=2)]
    steps: Vec<TriggerStep>,
    firing: Change,
}

#[derive(Generate)]
enum TriggerStep {
    #[generate(weight = 3)]
    Change(Use, Change),
    Select(Box<Select>),
    #[generate(weight = 0.5)]
    Ignore(Predicate),
    #[generate(lie)]
    Raise(Raising, Predicate),
}

forms! {
    Timing = ["AFTER ", "BEFORE ", ""];
    Raising = ["ABORT", "FAIL", "ROLLBACK"];
}

impl CreateTrigger {
    pub fn write(&self, w: &mut Writer<'_>, table: &Relation) {
        let surplus = w.triggers().nth(MOST_TRIGGERS - 1);
        if let Some(oldest) = surplus {
            emitln!(w, "DROP TRIGGER ", oldest, ";");
            w.names.declare(oldest, Kind::Dropped);
        }
        table.is_needed.set(true);
        let name = w.names.declare_fresh('g', Kind::Trigger);
        let (event, rows): (_, &[_]) = match self.firing.action {
            Action::Insert(..) => ("INSERT", &["new"]),
            Action::Update(_) if self.names_column && table.is_table() => {
                ("UPDATE OF c0", &["old", "new"])
            }
            Action::Update(_) => ("UPDATE", &["old", "new"]),
            Action::Delete(_) => ("DELETE", &["old"]),
        };
        let timing = if table.is_table() { self.timing.0.0 } else { "INSTEAD OF " };
        emit!(w, "CREATE ", self.is_temporary.then_some("TEMP "), "TRIGGER ", name, " ");
        emit!(w, timing, event, " ON ", table.name, " FOR EACH ROW");
        let ranges: Vec<Range> =
            rows.iter().map(|row| table.range(Qualifier::Keyword(row))).collect();
        w.stored(|w| w.within(Context { ranges, ..Context::default() }, |w| self.write_body(w)));
        w.state.scans = 0;
        self.firing.write(w, table);
    }

    fn write_body(&self, w: &mut Writer<'_>) {
        // It runs once for each row of a statement that may have scans of its own.
        const SCANS_AROUND: usize = 3;

        w.state.scans = SCANS_AROUND;
        w.clause(" WHEN ", self.condition.as_ref());
        emitln!(w, " BEGIN");
        for step in &self.steps {
            w.state.scans = SCANS_AROUND;
            w.indented(|w| emitln!(w, step, ";"));
        }
        emitln!(w, "END;");
    }
}

impl Emit<Sql> for TriggerStep {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Change(using, change) => {
                match w.relation(*using, |it| it.is_table() && it.scans == 1) {
                    Some(table) => change.write(w, &table),
                    None => w.put("SELECT 1"),
                }
            }
            Self::Select(select) => drop(select.write(w, None)),
            Self::Ignore(condition) => emit!(w, "SELECT RAISE(IGNORE) WHERE ", condition),
            Self::Raise(how, condition) => {
                emit!(w, "SELECT RAISE(", how, ", 'no') WHERE ", condition)
            }
        }
    }
}
