//! JSON Schema, drafts 7 and 2020-12.
//!
//! A schema says what a value must not fail, and a generator needs what it may be. So the keywords
//! become [constraints](logic), a [solver] finds the [cases](case) that meet them, and each type of
//! each case becomes an alternative of a rule.

mod array;
mod case;
mod choice;
mod compile;
mod containers;
mod documents;
mod ecma;
mod form;
mod formats;
mod keywords;
mod logic;
mod lower;
mod numbers;
mod object;
mod read;
mod scalar;
mod solver;
mod strings;
mod tags;
mod tour;
mod types;
mod write;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use quickfuzz_formats::{Language, Output};
use quickfuzz_generate::Profile;
use quickfuzz_generate::rules::{Derivation, RuleId, Rules};

use self::documents::{Documents, Place};
use self::form::Form;
use self::logic::{Constraint, Id, Logic};
use self::lower::{Lowering, ROOT};
use self::read::Sample;
use self::write::Writer;
use crate::files::Files;
use crate::{Error, Import, Request, sizing};

/// How many valid files are checked against the schema, and how many may fail without a warning.
const PROBES: u64 = 200;
const TOLERATED: usize = 2;

struct Schema {
    rules: Arc<Rules>,
    forms: HashMap<RuleId, Vec<Form>>,
}

pub(crate) fn import(request: Request<'_>, files: &mut Files<'_>) -> Result<Import, Error> {
    let documents = &mut Documents::new(files);
    let start = start(request, documents)?;
    let (logic, mut warnings) = compile::compile(documents, start.clone())?;
    let logic = Arc::new(logic);
    let error = |message: String| documents.error(&start, "", message);
    if matches!(&logic[0], Constraint::All(keywords) if keywords.is_empty()) {
        let fix =
            "choose a definition with --start, or if it is a sample, use the format `json` with -i";
        warnings.push(error(format!("this schema allows any JSON; {fix}")));
    }
    let Some(Lowering { rules, forms, .. }) = Lowering::run(&logic, request.vocabulary) else {
        let limit =
            "`oneOf`, `anyOf` and `if` combine in too many ways, or there are over 50,000 parts";
        return Err(error(format!("{limit}; choose a definition with --start")));
    };
    let Some(least) = rules.least()[ROOT] else {
        let fix = "if there is one, give it as a `const` in an `anyOf`, or loosen the schema";
        return Err(error(format!("no value was found that meets {}; {fix}", keywords(&logic))));
    };
    sizing::excess(least).map_or(Ok(()), |excess| {
        Err(error(format!("by `minItems` or `required`, the schema {excess}")))
    })?;
    let schema = Schema { rules: Arc::new(rules), forms };
    warnings.extend(schema.weak_spot(&logic).map(|(id, percent)| {
        let logic::Node { place, keyword, .. } = &logic.0[id];
        let message = format!(
            "`{keyword}` cannot always be met, so about {percent}% of the valid files are not"
        );
        documents.error(
            place,
            keyword,
            format!("{message}; `enum` or `examples` can give values that meet it"),
        )
    }));
    let density = sizing::density(&schema.rules, |value| {
        Writer::write(&schema.forms, ROOT, &mut value.reader()).tokens.len()
    });
    Ok(Import { language: Box::new(schema), extension: "json".to_owned(), density, warnings })
}

/// `--start` gives a definition's name, or a reference.
fn start(request: Request<'_>, documents: &mut Documents<'_, '_>) -> Result<Place, Error> {
    let root = documents.open(request.main)?;
    match request.start {
        None => Ok(root),
        Some(reference) if reference.contains('#') => {
            documents.resolve(&root, "--start", reference)
        }
        Some(name) => {
            let all = documents.definitions();
            let found = all.iter().find(|it| it.0 == name).map(|it| it.1.clone());
            found.ok_or_else(|| Error::no_start(request, "definition", all.iter().map(|it| it.0)))
        }
    }
}

/// Those that apply to the whole value, for a message.
fn keywords(logic: &Logic) -> String {
    let (mut pending, mut found) = (vec![0], BTreeSet::new());
    while let Some(id) = pending.pop() {
        found.extend(
            Some(logic.0[id].keyword).filter(|it| !it.is_empty()).map(|it| format!("`{it}`")),
        );
        pending.extend(logic[id].operands());
    }
    if found.is_empty() { "`false`".to_owned() } else { Vec::from_iter(found).join(", ") }
}

impl Schema {
    /// The constraint that valid files fail most often, and how many in a hundred fail any.
    fn weak_spot(&self, logic: &Logic) -> Option<(Id, usize)> {
        let builder = self.rules.builder().depth(sizing::depth(&self.rules));
        let generator = builder.profile(Profile::Valid).size(100).budget(1 << 14).build().ok()?;
        let failures = (0..PROBES).filter_map(|seed| {
            let text = Writer::write(&self.forms, ROOT, &mut generator.generate(seed).reader());
            logic.check(0, &serde_json::from_slice(&text.bytes).ok()?).err()
        });
        let failures: Vec<_> = failures.collect();
        let worst =
            failures.iter().max_by_key(|id| failures.iter().filter(|it| it == id).count())?;
        (failures.len() > TOLERATED).then_some((*worst, 100 * failures.len() / PROBES as usize))
    }
}

impl Language for Schema {
    fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    fn write(&self, derivation: &Derivation, out: &mut Output) {
        let reader = &mut derivation.reader();
        Writer::write(&self.forms, ROOT, reader).write(reader, out);
    }

    fn parse(&self, file: &[u8]) -> Option<Derivation> {
        let mut sample = Sample { forms: &self.forms, derivation: Derivation::default() };
        sample.value(ROOT, &serde_json::from_slice(file).ok()?)?;
        Some(sample.derivation)
    }
}
