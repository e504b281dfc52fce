//! The constraints that the keywords of one schema make.
//!
//! Those of all drafts are taken side by side, since many schemas do not say which is theirs.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::compile::{Compiler, Scope};
use super::documents::Place;
use super::ecma::Expression;
use super::formats;
use super::logic::{Constraint, Id, Node, Selector};
use super::types::{Type, Types};
use crate::Error;

type Keyword = &'static str;

const SIZES: [(Keyword, Keyword, Type); 3] = [
    ("minLength", "maxLength", Type::String),
    ("minItems", "maxItems", Type::Array),
    ("minProperties", "maxProperties", Type::Object),
];

pub(super) struct Schema<'s, 'd, 'a, 'f> {
    compiler: &'s mut Compiler<'d, 'a, 'f>,
    place: &'s Place,
    scope: &'s Scope,
    keywords: &'s Map<String, Value>,
    parts: Vec<Id>,
}

impl<'s, 'd, 'a, 'f> Schema<'s, 'd, 'a, 'f> {
    pub fn new(
        compiler: &'s mut Compiler<'d, 'a, 'f>,
        place: &'s Place,
        scope: &'s Scope,
        keywords: &'s Map<String, Value>,
    ) -> Self {
        Self { compiler, place, scope, keywords, parts: Vec::new() }
    }

    pub fn compile(mut self) -> Result<Constraint, Error> {
        self.references()?;
        if self.parts.is_empty() || !self.compiler.documents.is_old(self.place) {
            self.values()?;
            self.numbers()?;
            self.strings()?;
            self.sizes()?;
            self.arrays()?;
            self.objects()?;
            self.dependencies()?;
            self.combinations()?;
            self.unevaluated();
        }
        Ok(Constraint::All(self.parts))
    }

    fn references(&mut self) -> Result<(), Error> {
        for keyword in ["$ref", "$dynamicRef", "$recursiveRef"] {
            let Some(reference) = self.get(keyword, "a string", Value::as_str)? else { continue };
            let mut place = self.compiler.documents.resolve(self.place, keyword, reference)?;
            let name = reference.split_once('#').map_or("", |(_, name)| name);
            let is_dynamic =
                self.compiler.documents.anchors(&place).get(name).is_some_and(|it| it.is_dynamic);
            if let Some(outermost) =
                self.scope.get(name).filter(|_| is_dynamic && keyword != "$ref")
            {
                place = outermost.clone();
            }
            self.parts.push(self.compiler.schema(place, self.scope));
        }
        Ok(())
    }

    fn values(&mut self) -> Result<(), Error> {
        let types = |value| {
            one_or_more(value)
                .iter()
                .try_fold(Types::NONE, |all, it| Some(all.or(Types::named(it.as_str()?)?)))
        };
        let wanted = "null, boolean, integer, number, string, array, object, or a list of those";
        if let Some(types) = self.get("type", wanted, types)? {
            self.add("type", Constraint::Type(types));
        }
        if let Some(values) = self.get("enum", "a list", Value::as_array)? {
            self.add("enum", Constraint::Enum(values.clone()));
        }
        if let Some(value) = self.keywords.get("const") {
            self.add("const", Constraint::Enum(vec![value.clone()]));
        }
        Ok(())
    }

    fn numbers(&mut self) -> Result<(), Error> {
        for (plain, exclusive) in [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")]
        {
            // In draft 4, the second is a flag on the first.
            let flag = self.keywords.get(exclusive).and_then(Value::as_bool);
            let forms =
                [Some((plain, flag == Some(true))), flag.is_none().then_some((exclusive, true))];
            for (keyword, is_exclusive) in forms.into_iter().flatten() {
                if let Some(limit) = self.get(keyword, "a number", Value::as_number)?.cloned() {
                    self.add(
                        keyword,
                        Constraint::Bound { limit, is_upper: plain == "maximum", is_exclusive },
                    );
                }
            }
        }
        let positive = |value: &Value| value.as_f64().filter(|&step| step > 0.0);
        if let Some(step) = self.get("multipleOf", "a number above 0", positive)? {
            self.add("multipleOf", Constraint::MultipleOf(step));
        }
        Ok(())
    }

    fn strings(&mut self) -> Result<(), Error> {
        if let Some(pattern) = self.get("pattern", "a string", Value::as_str)? {
            let pattern = self.expression("pattern", pattern)?;
            self.add("pattern", Constraint::Pattern(pattern));
        }
        if let Some(pattern) =
            self.get("format", "a string", Value::as_str)?.and_then(formats::pattern)
        {
            let pattern = self.expression("format", &pattern)?;
            self.add("format", Constraint::Format(pattern));
        }
        let given = ["default", "examples"].into_iter().filter_map(|it| self.keywords.get(it));
        let texts: Vec<_> =
            given.flat_map(one_or_more).filter_map(Value::as_str).map(str::to_owned).collect();
        if !texts.is_empty() {
            self.add("examples", Constraint::Examples(texts));
        }
        Ok(())
    }

    fn sizes(&mut self) -> Result<(), Error> {
        for (least, most, of) in SIZES {
            if let Some(min) = self.count(least)? {
                self.add(least, Constraint::Size(of, min..=usize::MAX));
            }
            if let Some(max) = self.count(most)? {
                self.add(most, Constraint::Size(of, 0..=max));
            }
        }
        Ok(())
    }

    fn arrays(&mut self) -> Result<(), Error> {
        let is_tuple = self.keywords.get("items").is_some_and(Value::is_array);
        let (first, rest) =
            if is_tuple { ("items", "additionalItems") } else { ("prefixItems", "items") };
        let prefix = self.list(first)?.unwrap_or_default();
        for (at, &schema) in prefix.iter().enumerate() {
            self.add(first, Constraint::Items(at..at + 1, schema));
        }
        if let Some(schema) = self.inner(rest) {
            self.add(rest, Constraint::Items(prefix.len()..usize::MAX, schema));
        }
        if let Some(schema) = self.inner("contains") {
            let (min, max) = (self.count("minContains")?, self.count("maxContains")?);
            self.add(
                "contains",
                Constraint::Contains(schema, min.unwrap_or(1)..=max.unwrap_or(usize::MAX)),
            );
        }
        if self.get("uniqueItems", "true or false", Value::as_bool)? == Some(true) {
            self.add("uniqueItems", Constraint::Unique);
        }
        Ok(())
    }

    fn objects(&mut self) -> Result<(), Error> {
        for name in self.get("required", "a list of names", names)?.unwrap_or_default() {
            self.add("required", Constraint::Required(name));
        }
        let (properties, mut patterns) = (self.table("properties")?, Vec::new());
        for &(name, _) in &properties {
            let schema = self.entry("properties", name);
            self.add("properties", Constraint::Members(Selector::One(name.clone()), schema));
        }
        let keyword = "patternProperties";
        for (pattern, _) in self.table(keyword)? {
            let selector = Selector::Matching(Arc::clone(
                patterns.push_mut(self.expression(keyword, pattern)?),
            ));
            let schema = self.entry(keyword, pattern);
            self.add(keyword, Constraint::Members(selector, schema));
        }
        if let Some(schema) = self.inner("additionalProperties") {
            let names = properties.into_iter().map(|(name, _)| name.clone()).collect();
            self.add(
                "additionalProperties",
                Constraint::Members(Selector::AllBut(names, patterns), schema),
            );
        }
        if let Some(schema) = self.inner("propertyNames") {
            self.add("propertyNames", Constraint::Names(schema));
        }
        Ok(())
    }

    fn dependencies(&mut self) -> Result<(), Error> {
        for keyword in ["dependencies", "dependentRequired", "dependentSchemas"] {
            for (name, value) in self.table(keyword)? {
                let is_object = self.node(keyword, Constraint::Type(Types::only(Type::Object)));
                let has_it = self.node(keyword, Constraint::Required(name.clone()));
                let condition = self.node(keyword, Constraint::All(vec![is_object, has_it]));
                let then = match names(value) {
                    Some(all) => all
                        .into_iter()
                        .map(|it| self.node(keyword, Constraint::Required(it)))
                        .collect(),
                    None => vec![self.entry(keyword, name)],
                };
                self.conditional(keyword, condition, then, None);
            }
        }
        Ok(())
    }

    fn combinations(&mut self) -> Result<(), Error> {
        let all = self.list("allOf")?;
        self.parts.extend(all.into_iter().flatten());
        if let Some(arms) = self.list("anyOf")? {
            self.add("anyOf", Constraint::Any(arms));
        }
        if let Some(arms) = self.list("oneOf")? {
            self.add("oneOf", Constraint::One(arms));
        }
        if let Some(schema) = self.inner("not") {
            self.add("not", Constraint::Not(schema));
        }
        if let Some(condition) = self.inner("if") {
            let (then, otherwise) = (self.inner("then"), self.inner("else"));
            self.conditional("if", condition, then.into_iter().collect(), otherwise);
        }
        Ok(())
    }

    fn unevaluated(&mut self) {
        for (keyword, of) in
            [("unevaluatedItems", Type::Array), ("unevaluatedProperties", Type::Object)]
        {
            if let Some(schema) = self.inner(keyword) {
                self.add(
                    keyword,
                    Constraint::Unevaluated { of, schema, siblings: self.parts.clone() },
                );
            }
        }
    }

    fn conditional(
        &mut self,
        keyword: Keyword,
        condition: Id,
        then: Vec<Id>,
        otherwise: Option<Id>,
    ) {
        let opposite = self.node(keyword, Constraint::Not(condition));
        let arms =
            [[vec![condition], then].concat(), [opposite].into_iter().chain(otherwise).collect()];
        let arms = arms.map(|parts| self.node(keyword, Constraint::All(parts)));
        self.add(keyword, Constraint::Any(arms.into()));
    }

    fn node(&mut self, keyword: Keyword, constraint: Constraint) -> Id {
        let nodes = &mut self.compiler.logic.0;
        nodes.push(Node { constraint, place: self.place.clone(), keyword });
        nodes.len() - 1
    }

    fn add(&mut self, keyword: Keyword, constraint: Constraint) {
        let id = self.node(keyword, constraint);
        self.parts.push(id);
    }

    /// The value of a keyword, if it is there. It must be the `wanted` kind, which `read` takes.
    fn get<T>(
        &self,
        keyword: Keyword,
        wanted: &str,
        read: impl Fn(&'s Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let bad = || {
            self.compiler.documents.error(
                self.place,
                keyword,
                format!("bad value for `{keyword}`; write {wanted}"),
            )
        };
        self.keywords.get(keyword).map(|value| read(value).ok_or_else(bad)).transpose()
    }

    fn count(&self, keyword: Keyword) -> Result<Option<usize>, Error> {
        let whole = |value: &Value| value.as_f64().filter(|it| it.fract() == 0.0 && *it >= 0.0);
        Ok(self.get(keyword, "a whole number", whole)?.map(|count| count as usize))
    }

    fn inner(&mut self, keyword: Keyword) -> Option<Id> {
        self.keywords
            .get(keyword)
            .map(|_| self.compiler.schema(self.place.join(keyword), self.scope))
    }

    fn entry(&mut self, keyword: Keyword, step: &str) -> Id {
        self.compiler.schema(self.place.join(keyword).join(step), self.scope)
    }

    fn list(&mut self, keyword: Keyword) -> Result<Option<Vec<Id>>, Error> {
        let list = self.get(keyword, "a list of schemas", Value::as_array)?;
        Ok(list
            .map(|list| (0..list.len()).map(|at| self.entry(keyword, &at.to_string())).collect()))
    }

    fn table(&self, keyword: Keyword) -> Result<Vec<(&'s String, &'s Value)>, Error> {
        Ok(self.get(keyword, "an object", Value::as_object)?.into_iter().flatten().collect())
    }

    fn expression(&mut self, keyword: Keyword, pattern: &str) -> Result<Arc<Expression>, Error> {
        let Compiler { documents, warnings, expressions, .. } = self.compiler;
        if !expressions.contains_key(pattern) {
            let error = |message| documents.error(self.place, keyword, message);
            let new = Expression::new(pattern).map_err(|why| {
                error(format!("bad value for `{keyword}`: {why}; mend the regular expression"))
            })?;
            if !new.is_exact && warnings.is_empty() {
                let harm = "so some strings may not match; `examples` can give some that do";
                warnings.push(error(format!(
                    "look-arounds and back-references in `{keyword}` are passed over, {harm}"
                )));
            }
            expressions.insert(pattern.to_owned(), Arc::new(new));
        }
        Ok(Arc::clone(&expressions[pattern]))
    }
}

fn one_or_more(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn names(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|name| name.as_str().map(str::to_owned)).collect()
}
