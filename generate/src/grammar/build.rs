//! Turns shapes into rules.

use std::any::TypeId;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::names::{bare, qualified, short};
use super::{Body, Construction, Grammar, Kind, Length, Notation, RowId, RuleId, Slot};
use crate::bounds::Bounds;
use crate::shape::{self, Definition, Family, Field, Pattern, Shape, ShapeFn, Variant};
use crate::{Error, Role};

pub(crate) struct GrammarBuilder {
    pub(super) grammar: Grammar,
    types: HashMap<TypeId, RuleId>,
    /// The rows that each family has added.
    families: HashMap<TypeId, Vec<RowId>>,
    /// The rows that each type declares, with those of the families that its attributes name.
    own_rows: HashMap<RuleId, Vec<RowId>>,
    /// Types that have a rule and no constructions yet.
    undefined: VecDeque<(RuleId, Definition)>,
    /// Patterns wait until the types that they reach into are defined.
    patterns: Vec<(RowId, Variant, Pattern)>,
}

impl GrammarBuilder {
    /// Builds the rules of `root` and of all that it contains.
    pub fn new(root: ShapeFn) -> Result<Self, Error> {
        let mut builder = Self::extending(Grammar::default());
        builder.rule("value", &Field::new("", root))?;
        builder.drain()?;
        Ok(builder)
    }

    pub fn extending(grammar: Grammar) -> Self {
        Self {
            grammar,
            types: HashMap::new(),
            families: HashMap::new(),
            own_rows: HashMap::new(),
            undefined: VecDeque::new(),
            patterns: Vec::new(),
        }
    }

    pub fn finish(self) -> Grammar {
        self.grammar
    }

    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// The rule of a named type that the root contains.
    pub fn rule_of(&self, shape: ShapeFn) -> Result<RuleId, Error> {
        let shape = match shape() {
            Shape::WithLiterals(shape, _) => *shape,
            shape => shape,
        };
        let type_name = match shape {
            Shape::Type(definition) => match self.types.get(&definition.id) {
                Some(&rule) => return Ok(rule),
                None => short(definition.name),
            },
            _ => "a type that does not derive `Generate`".to_owned(),
        };
        Err(Error::Unrelated { type_name, root: self.grammar.rules[super::ROOT].name.clone() })
    }

    /// Adds a family's constructions to their type, and returns their rows.
    pub fn attach(&mut self, family: Family) -> Result<Vec<RowId>, Error> {
        let rows = self.add_family(self.rule_of(family.output)?, family)?;
        self.drain()?;
        Ok(rows)
    }

    /// The rows that a type has when no spec says otherwise.
    pub fn own_rows(&self, rule: RuleId) -> Vec<RowId> {
        self.own_rows[&rule].clone()
    }

    fn drain(&mut self) -> Result<(), Error> {
        while let Some((rule, definition)) = self.undefined.pop_front() {
            let owner = self.grammar.rules[rule].name.clone();
            self.add_aliases(definition.aliases, &owner);
            let mut rows =
                self.add_variants(rule, &owner, bare(definition.name), definition.variants)?;
            for family in definition.families.iter().filter_map(|family| family()) {
                rows.extend(self.add_family(rule, family)?);
            }
            self.own_rows.insert(rule, rows);
        }
        for (row, variant, pattern) in std::mem::take(&mut self.patterns) {
            self.add_pattern(row, &variant, pattern)?;
        }
        Ok(())
    }

    fn add_family(&mut self, rule: RuleId, family: Family) -> Result<Vec<RowId>, Error> {
        if !self.families.contains_key(&family.id) {
            let rows = self.add_variants(rule, &short(family.name), "", family.variants)?;
            self.families.insert(family.id, rows);
        }
        Ok(self.families[&family.id].clone())
    }

    fn add_variants(
        &mut self,
        rule: RuleId,
        owner: &str,
        struct_name: &'static str,
        variants: &[Variant],
    ) -> Result<Vec<RowId>, Error> {
        let mut rows: Vec<RowId> = Vec::new();
        for (arm, variant) in (0..).zip(variants) {
            let (name, printed) = match variant.name {
                "" => (owner.to_owned(), struct_name),
                name => (format!("{owner}::{name}"), name),
            };
            self.add_aliases(variant.aliases, &name);
            // The alternatives of a pattern, and the instances of a generic function, share a name.
            let row = match rows.last() {
                Some(&last) if self.grammar.rows[last].name == name => last,
                _ => *rows.push_mut(self.grammar.add_row(rule, name.clone(), variant.role)),
            };
            let (body, notation) = match variant.body {
                shape::Body::Arm => (Body::Arm(arm), Notation::Variant(printed)),
                shape::Body::Call(call) => (Body::Call(call), Notation::Call(printed)),
                shape::Body::Pattern(pattern) => {
                    self.patterns.push((row, *variant, pattern));
                    continue;
                }
            };
            let fields = variant.fields.iter().map(|field| self.slot(&name, field));
            let fields = fields.collect::<Result<_, _>>()?;
            self.grammar.add_construction(Construction {
                row: Some(row),
                role: variant.role,
                weight: variant.weight,
                body,
                ..Construction::unnamed(rule, notation, fields)
            });
        }
        Ok(rows)
    }

    fn slot(&mut self, owner: &str, field: &Field) -> Result<Slot, Error> {
        let name = format!("{owner}::{}", field.name);
        self.add_aliases(field.aliases, &name);
        Ok(Slot { name: field.name, rule: self.rule(&name, field)? })
    }

    /// The rule for a field. Unless its type is a named one, the rule is new and takes `name`.
    pub(super) fn rule(&mut self, name: &str, field: &Field) -> Result<RuleId, Error> {
        self.rule_for(name, field, (field.shape)())
    }

    fn rule_for(&mut self, name: &str, field: &Field, shape: Shape) -> Result<RuleId, Error> {
        let inner = |shape| Field { range: field.range, ..Field::new("0", shape) };
        match shape {
            Shape::WithLiterals(shape, literals) => {
                let rule = self.rule_for(name, field, *shape)?;
                self.grammar.rules[rule].literals = Some(Arc::new(literals));
                Ok(rule)
            }
            Shape::Type(definition) => Ok(self.named_type(definition)),
            Shape::Bool => self.optional(name, field, ["false", "true"], None),
            Shape::Option(shape) => {
                self.optional(name, field, ["None", "Some"], Some(inner(shape)))
            }
            Shape::List(shape) => self.list(name, field, &inner(shape), Notation::List),
            Shape::Text => {
                self.list(name, field, &inner(|| Shape::Int(Bounds::CHAR)), Notation::Text)
            }
            Shape::Tuple(shapes) => {
                self.group(name, Notation::Tuple, shapes.iter().map(|&shape| inner(shape)), 1)
            }
            Shape::Array(shape, len) => self.group(name, Notation::List, [inner(shape)], len),
            Shape::Leaf(print) => {
                let rule = self.grammar.add_rule(name, Kind::Leaf);
                self.grammar.rules[rule].print = Some(Arc::new(print));
                Ok(rule)
            }
            #[cfg(feature = "serde")]
            Shape::Traced(schema) => self.traced(name, &schema),
            Shape::Int(bounds) => match field.range {
                Some((low, high)) => self.narrowed(name, name, bounds, low, high),
                None => Ok(self.grammar.add_rule(name, Kind::Int(bounds))),
            },
        }
    }

    fn named_type(&mut self, definition: Definition) -> RuleId {
        if let Some(&rule) = self.types.get(&definition.id) {
            return rule;
        }
        let mut name = short(definition.name);
        if self.grammar.rules.iter().any(|rule| rule.name == name) {
            name = qualified(definition.name);
        }
        let rule = self.grammar.add_rule(&name, Kind::Type);
        self.types.insert(definition.id, rule);
        self.undefined.push_back((rule, definition));
        rule
    }

    fn optional(
        &mut self,
        name: &str,
        field: &Field,
        [absent, present]: [&'static str; 2],
        content: Option<Field>,
    ) -> Result<RuleId, Error> {
        let rule = self.grammar.add_rule(name, Kind::Optional { pinned: field.chance.is_some() });
        let weights = field.chance.map_or([1.0, field.weight], |chance| [1.0 - chance, chance]);
        let row = Some(self.grammar.add_row(rule, format!("{name}::{absent}"), Role::Plain));
        self.grammar.add_construction(Construction {
            row,
            weight: weights[0],
            ..Construction::unnamed(rule, Notation::Variant(absent), Vec::new())
        });
        let row = Some(self.grammar.add_row(rule, name.to_owned(), field.role));
        let content = content.map(|content| self.slot(name, &content)).transpose()?;
        self.grammar.add_construction(Construction {
            row,
            role: field.role,
            weight: weights[1],
            body: Body::Arm(1),
            ..Construction::unnamed(rule, Notation::Variant(present), content.into_iter().collect())
        });
        Ok(rule)
    }

    fn list(
        &mut self,
        name: &str,
        field: &Field,
        item: &Field,
        notation: Notation,
    ) -> Result<RuleId, Error> {
        let (min, max) = field.len.unwrap_or((0, Length::UNBOUNDED));
        let is_text = notation == Notation::Text;
        let rule =
            self.grammar.add_rule(name, Kind::List(Length { min, max, mean: field.mean, is_text }));
        let row = (!is_text).then(|| self.grammar.add_row(rule, name.to_owned(), Role::Plain));
        let item = self.slot(name, item)?;
        self.grammar.add_construction(Construction {
            row,
            weight: field.weight,
            ..Construction::unnamed(rule, notation, vec![item])
        });
        Ok(rule)
    }

    fn group(
        &mut self,
        name: &str,
        notation: Notation,
        members: impl IntoIterator<Item = Field>,
        repeats: usize,
    ) -> Result<RuleId, Error> {
        let rule = self.grammar.add_rule(name, Kind::Group);
        let mut fields = Vec::new();
        for (position, member) in members.into_iter().enumerate() {
            fields
                .push(Slot { name: "", rule: self.rule(&format!("{name}::{position}"), &member)? });
        }
        self.grammar.add_construction(Construction::unnamed(
            rule,
            notation,
            fields.repeat(repeats),
        ));
        Ok(rule)
    }

    /// A rule for those of `bounds`, which belong to `type_name`, that lie in `low..=high`.
    pub(super) fn narrowed(
        &mut self,
        name: &str,
        type_name: &str,
        bounds: Bounds,
        low: i128,
        high: i128,
    ) -> Result<RuleId, Error> {
        let bounds = bounds.within(low, high).ok_or_else(|| Error::Unbuildable {
            name: name.to_owned(),
            wanted: format!("`{low}..={high}`"),
            type_name: type_name.to_owned(),
        })?;
        Ok(self.grammar.add_rule(name, Kind::Int(bounds)))
    }

    fn add_aliases(&mut self, aliases: &[&'static str], name: &str) {
        self.grammar.aliases.extend(aliases.iter().map(|&alias| (alias, name.to_owned())));
    }
}
