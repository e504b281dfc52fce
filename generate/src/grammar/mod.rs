//! The shapes of a type and of all that it contains, joined into one graph.

mod build;
mod names;
mod patterns;
#[cfg(feature = "serde")]
mod traced;

use std::sync::Arc;

pub(crate) use build::GrammarBuilder;

use crate::bounds::Bounds;
use crate::shape::{Call, Literals};
use crate::source::Hole;
use crate::{Literal, Role, Source};

pub(crate) type RuleId = usize;
pub(crate) type ConstructionId = usize;
pub(crate) type RowId = usize;

/// The rule of the generated type itself.
pub(crate) const ROOT: RuleId = 0;

/// The name of the field that holds the `..` of a slice pattern.
pub(crate) const REST: &str = "..";

#[derive(Default)]
pub(crate) struct Grammar {
    pub rules: Vec<Rule>,
    pub constructions: Vec<Construction>,
    pub rows: Vec<Row>,
    /// Earlier names, each with its present one.
    aliases: Vec<(&'static str, String)>,
}

/// What can fill a hole. A named type has one rule; each field that is an option, a collection or
/// a number has its own, so that it can have its own weights.
pub(crate) struct Rule {
    pub name: String,
    pub kind: Kind,
    pub constructions: Vec<ConstructionId>,
    pub literals: Option<Arc<dyn TakesLiterals>>,
    /// Each leaf has one.
    pub print: Option<Arc<Print>>,
    /// What a `Deserialize` must ask for to be answered from this rule.
    #[cfg(feature = "serde")]
    pub traced_as: Option<&'static str>,
    /// How its values become the input of a tagged enum.
    #[cfg(feature = "serde")]
    pub recipe: Option<crate::foreign::serde::recipe::Recipe>,
}

/// Draws a leaf and prints it.
pub(crate) type Print = dyn Fn(&mut Source<'_>) -> String + Send + Sync;

/// How a rule's values and literals stand for each other.
pub(crate) trait TakesLiterals: Send + Sync {
    /// `None` for a literal that the rule does not take.
    fn role(&self, literal: &Literal) -> Option<Role>;

    /// Generates a value, and tells which literal it stands for.
    fn read(&self, source: &mut Source<'_>, hole: Hole) -> Option<Literal>;
}

impl TakesLiterals for Literals {
    fn role(&self, literal: &Literal) -> Option<Role> {
        (self.role)(literal)
    }

    fn read(&self, source: &mut Source<'_>, hole: Hole) -> Option<Literal> {
        (self.read)(source, hole)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A struct or an enum.
    Type,
    /// An `Option` or a `bool`.
    Optional {
        pinned: bool,
    },
    /// A single construction that is no choice: a tuple, an array or the inside of a pattern.
    Group,
    /// Any number of its single construction.
    List(Length),
    Int(Bounds),
    Leaf,
}

#[derive(Clone, Copy)]
pub(crate) struct Length {
    pub min: u32,
    pub max: u32,
    pub mean: Option<f64>,
    pub is_text: bool,
}

impl Length {
    pub const UNBOUNDED: u32 = u32::MAX;

    /// A length with a stated maximum and no stated mean is uniform. Any other is geometric.
    pub fn is_uniform(&self) -> bool {
        self.max != Self::UNBOUNDED && self.mean.is_none()
    }
}

#[derive(Clone)]
pub(crate) struct Construction {
    pub rule: RuleId,
    /// The row under which users know it, if they do.
    pub row: Option<RowId>,
    /// For a pattern and its parts: the row of the variant that it builds.
    pub counts_as: Option<RowId>,
    pub role: Role,
    pub weight: f64,
    pub fields: Vec<Slot>,
    pub body: Body,
    pub notation: Notation,
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub name: &'static str,
    pub rule: RuleId,
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Arm(u32),
    Call(Call),
}

/// How a construction is printed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    Variant(&'static str),
    Call(&'static str),
    /// As a variant, by the name of its row.
    Row,
    Tuple,
    List,
    Text,
}

/// A construction as users name and count it. A pattern with alternatives is one row of several
/// constructions.
pub(crate) struct Row {
    pub name: String,
    pub rule: RuleId,
    pub role: Role,
}

impl Construction {
    /// A plain one that users cannot name.
    pub fn unnamed(rule: RuleId, notation: Notation, fields: Vec<Slot>) -> Self {
        let (role, body) = (Role::Plain, Body::Arm(0));
        Self { rule, row: None, counts_as: None, role, weight: 1.0, fields, body, notation }
    }

    /// The rows that each occurrence adds to.
    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        self.row.into_iter().chain(self.counts_as)
    }

    pub fn children(&self) -> impl Iterator<Item = RuleId> {
        self.fields.iter().map(|slot| slot.rule)
    }

    pub fn can_fail(&self) -> bool {
        matches!(self.body, Body::Call(Call { fallible: Some(_), .. }))
    }
}

impl Grammar {
    pub fn add_rule(&mut self, name: &str, kind: Kind) -> RuleId {
        self.rules.push(Rule {
            name: name.to_owned(),
            kind,
            constructions: Vec::new(),
            literals: None,
            print: None,
            #[cfg(feature = "serde")]
            traced_as: None,
            #[cfg(feature = "serde")]
            recipe: None,
        });
        self.rules.len() - 1
    }

    pub fn add_construction(&mut self, construction: Construction) -> ConstructionId {
        let id = self.constructions.len();
        self.rules[construction.rule].constructions.push(id);
        self.constructions.push(construction);
        id
    }

    pub fn add_row(&mut self, rule: RuleId, name: String, role: Role) -> RowId {
        self.rows.push(Row { name, rule, role });
        self.rows.len() - 1
    }

    pub fn kind_of(&self, construction: ConstructionId) -> Kind {
        self.rules[self.constructions[construction].rule].kind
    }

    /// The constructions that users know as `row`.
    pub fn constructions_of(&self, row: RowId) -> impl Iterator<Item = ConstructionId> {
        let siblings = &self.rules[self.rows[row].rule].constructions;
        siblings.iter().copied().filter(move |&id| self.constructions[id].row == Some(row))
    }
}
