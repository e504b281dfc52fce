//! Turns what tracing has found in a `Deserialize` into rules.

use super::names::short;
use super::{Body, Construction, GrammarBuilder, Kind, Length, Notation, RuleId, Slot};
use crate::foreign::serde::trace::{Content, Node, Variant};
use crate::foreign::serde::{Form, Schema};
use crate::shape::Field;
use crate::{Error, Role};

impl GrammarBuilder {
    /// Returns the rule of the traced type, which `name` holds.
    pub(super) fn traced(&mut self, name: &str, schema: &Schema) -> Result<RuleId, Error> {
        let rules = schema.nodes.iter().map(|node| self.rule_of_node(node));
        let rules = rules.collect::<Result<Vec<_>, _>>()?;
        for (node, &rule) in schema.nodes.iter().zip(&rules) {
            let Content::Composite(form) = node.content else { continue };
            for (arm, variant) in node.variants.iter().enumerate() {
                self.add_traced(rule, form, arm, variant, &rules);
            }
        }
        let is_usable =
            |root: &Node| root.variants.is_empty() || root.variants.iter().any(|it| it.is_whole);
        let root = schema.nodes.first().filter(|root| is_usable(root)).map(|_| rules[0]);
        root.ok_or_else(|| Error::Refused { type_name: name.trim_end_matches("::0").to_owned() })
    }

    fn rule_of_node(&mut self, node: &Node) -> Result<RuleId, Error> {
        let rule = match node.content {
            Content::Leaf(shape) => self.rule(&short(&node.name), &Field::new("", shape))?,
            Content::Composite(form) => {
                let kind = match form {
                    Form::Enum(_) | Form::Struct(_) | Form::Record => Kind::Type,
                    Form::Tuple => Kind::Group,
                    Form::Option => Kind::Optional { pinned: false },
                    Form::List => Kind::List(Length {
                        min: 0,
                        max: Length::UNBOUNDED,
                        mean: None,
                        is_text: false,
                    }),
                };
                self.grammar.add_rule(&short(&node.name), kind)
            }
        };
        self.grammar.rules[rule].traced_as = Some(node.key);
        // The rule of a leaf may serve other nodes too.
        let recipe = &mut self.grammar.rules[rule].recipe;
        *recipe = node.recipe.or(*recipe);
        Ok(rule)
    }

    fn add_traced(
        &mut self,
        rule: RuleId,
        form: Form,
        arm: usize,
        variant: &Variant,
        rules: &[RuleId],
    ) {
        let owner = self.grammar.rules[rule].name.clone();
        let of_variant = |name| (Some(format!("{owner}::{name}")), Notation::Variant(name));
        let (name, notation) = match form {
            Form::Enum(names) => of_variant(names[arm]),
            Form::Option => of_variant(["None", "Some"][arm]),
            Form::Struct(name) => (Some(owner), Notation::Variant(name)),
            Form::Record => (Some(owner), Notation::Row),
            Form::Tuple => (None, Notation::Tuple),
            Form::List if arm == 0 => return,
            Form::List => (Some(owner), Notation::List),
        };
        let names = variant.names.iter().copied().chain(std::iter::repeat(""));
        let mut fields: Vec<_> = names
            .zip(&variant.fields)
            .map(|(name, &node)| Slot { name, rule: rules[node] })
            .collect();
        if form == Form::List {
            // A list has one field even if its item was never seen; it then has no weight.
            fields.resize(1, Slot { name: "", rule });
        }
        let row = name.map(|name| self.grammar.add_row(rule, name, Role::Plain));
        self.grammar.add_construction(Construction {
            row,
            weight: u8::from(variant.is_whole).into(),
            body: Body::Arm(arm as u32),
            ..Construction::unnamed(rule, notation, fields)
        });
    }
}
