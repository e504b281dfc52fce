//! Turns a schema, and all that it refers to, into constraints.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::Value;

use super::documents::{Documents, Place};
use super::ecma::Expression;
use super::keywords::Schema;
use super::logic::{Constraint, Id, Logic, Node};
use crate::Error;

const MOST_CONSTRAINTS: usize = 200_000;

/// For what applies to one value, with each reference written out.
const DEEPEST: usize = 100;
const LARGEST: usize = 1_000_000;

/// The outermost schema that has each `$dynamicAnchor`, on the way to another.
pub(super) type Scope = BTreeMap<String, Place>;

pub(super) struct Compiler<'d, 'a, 'f> {
    pub documents: &'d mut Documents<'a, 'f>,
    pub logic: Logic,
    pub warnings: Vec<Error>,
    pub expressions: HashMap<String, Arc<Expression>>,
    ids: HashMap<(Place, Scope), Id>,
    pending: Vec<(Id, Scope)>,
}

/// Gives the warnings too.
pub(super) fn compile(
    documents: &mut Documents<'_, '_>,
    root: Place,
) -> Result<(Logic, Vec<Error>), Error> {
    let (logic, warnings, expressions, ids, pending) = Default::default();
    let mut compiler = Compiler { documents, logic, warnings, expressions, ids, pending };
    compiler.schema(root, &Scope::new());
    while let Some((id, scope)) = compiler.pending.pop() {
        compiler.logic.0[id].constraint =
            compiler.define(&compiler.logic.0[id].place.clone(), &scope)?;
    }
    let mut extents = vec![None; compiler.logic.0.len()];
    (0..extents.len()).try_for_each(|id| compiler.measure(id, 0, &mut extents).map(drop))?;
    Ok((compiler.logic, compiler.warnings))
}

impl Compiler<'_, '_, '_> {
    /// That of the schema at a place, which is defined later.
    pub fn schema(&mut self, place: Place, scope: &Scope) -> Id {
        let mut scope = scope.clone();
        for (name, anchor) in self.documents.anchors(&place).iter().filter(|it| it.1.is_dynamic) {
            scope.entry(name.clone()).or_insert_with(|| anchor.place.clone());
        }
        *self.ids.entry((place.clone(), scope.clone())).or_insert_with(|| {
            self.pending.push((self.logic.0.len(), scope));
            self.logic.0.push(Node { constraint: Constraint::All(Vec::new()), place, keyword: "" });
            self.logic.0.len() - 1
        })
    }

    fn define(&mut self, place: &Place, scope: &Scope) -> Result<Constraint, Error> {
        if self.logic.0.len() > MOST_CONSTRAINTS {
            let limit = "a schema may have 200,000 constraints; choose a definition with --start";
            return Err(self.documents.error(place, "", limit));
        }
        let (file, pointer) = self.documents.view(place);
        match file.pointer(&pointer) {
            Some(Value::Bool(true)) => Ok(Constraint::All(Vec::new())),
            Some(Value::Bool(false)) => Ok(Constraint::Any(Vec::new())),
            Some(Value::Object(keywords)) => Schema::new(self, place, scope, keywords).compile(),
            _ => Err(self.documents.error(
                place,
                "",
                "this is no schema; write an object, true or false",
            )),
        }
    }

    /// The height and the size of what a constraint applies to one value, `depth` levels down.
    fn measure(
        &self,
        id: Id,
        depth: usize,
        known: &mut [Option<(usize, usize)>],
    ) -> Result<(usize, usize), Error> {
        let (mut height, mut size) = known[id].unwrap_or((1, 1));
        if known[id].is_none() && depth < DEEPEST {
            for &operand in self.logic[id].operands() {
                let inner = self.measure(operand, depth + 1, known)?;
                (height, size) = (height.max(inner.0 + 1), size + inner.1);
            }
        }
        if depth + height > DEEPEST || size > LARGEST {
            let message = "`$ref` leads round in a circle, through over 100 levels or to over \
                1,000,000 constraints on one value; refer back only from inside `properties` or `items`";
            return Err(self.documents.error(&self.logic.0[id].place, "$ref", message));
        }
        Ok(*known[id].insert((height, size)))
    }
}
