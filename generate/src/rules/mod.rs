//! Rules that are put together at run time, from a grammar or a schema. No part of the stable
//! interface.
//!
//! They become the same grammar as the shapes of derived types do, so tuning, prediction, tapes,
//! mutation and shrinking serve them unchanged. Their values are [`Derivation`]s.

mod derivation;
mod lower;

use std::ops::{Index, IndexMut, RangeInclusive};
use std::sync::Arc;

use self::derivation::draw;
pub(crate) use self::derivation::tape_of;
pub use self::derivation::{Derivation, Reader};
use crate::plan::{Origin, analysis};
use crate::{Builder, Role, Source};

/// The position of a rule. The first is that of the whole value.
pub type RuleId = usize;

/// How deep the values of tapes and samples may nest, whatever the depth of new ones.
pub const DEEPEST: usize = 1000;

/// A set of rules that refer to each other.
#[derive(Default)]
pub struct Rules(Vec<Rule>);

/// What can fill a hole.
pub struct Rule {
    /// Users select and count its constructions by this.
    pub name: String,
    /// How its values are made.
    pub body: Body,
}

/// How a rule's values are made, and what each adds to a [`Derivation`] before its fields do.
pub enum Body {
    /// One of these, as a struct or an enum. It adds the position. With none, the rule has no value.
    Choice(Vec<Alternative>),
    /// All of these, as a tuple. It adds nothing.
    Group(Vec<RuleId>),
    /// These fields or none. It adds 1 or 0.
    Optional(Vec<RuleId>),
    /// It adds its length.
    List(List),
    /// It adds a uniform number.
    Number(RangeInclusive<u64>),
    /// It adds an integer of 8 to 64 bits in two's complement. Small ones are common.
    Integer {
        /// Its width.
        bits: u32,
        /// Whether it can be negative.
        is_signed: bool,
    },
    /// It adds a text.
    Text(Arc<dyn Lexeme>),
}

/// One way to make a rule's value.
pub struct Alternative {
    /// What follows the rule's name and `::`. If it is empty, the rule's name stands alone.
    pub name: String,
    /// Whether it is plain.
    pub role: Role,
    /// Its weight among its siblings.
    pub weight: f64,
    /// What it holds.
    pub fields: Vec<RuleId>,
}

/// Any number of one rule's values.
pub struct List {
    /// That rule.
    pub item: RuleId,
    /// The fewest items.
    pub min: u32,
    /// The most. A list that has no such limit is tuned.
    pub max: Option<u32>,
    /// The mean length, where it is not to be tuned.
    pub mean: Option<f64>,
}

/// A set of texts, such as all identifiers, that tuning does not look into.
pub trait Lexeme: Send + Sync {
    /// Appends one of them.
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>);

    /// Whether `text` is one of them, so that a sample or a comparison can supply it.
    fn has(&self, text: &[u8]) -> bool;
}

/// How large the smallest values of a rule are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Least {
    /// In choices.
    pub size: u64,
    /// In levels.
    pub height: u64,
}

impl Rules {
    /// Adds a rule. One that refers to itself is added as [`Body::NOTHING`], and then changed.
    pub fn add(&mut self, name: impl Into<String>, body: Body) -> RuleId {
        self.0.push(Rule { name: name.into(), body });
        self.0.len() - 1
    }

    /// All of them, by their ids.
    pub fn all(&self) -> &[Rule] {
        &self.0
    }

    /// For each rule, its smallest plain values; `None` if it has none.
    pub fn least(&self) -> Vec<Option<Least>> {
        analysis::least_values(&lower::unpruned(self))
    }

    /// Starts a generator. What needs a rule that has no value is left out.
    pub fn builder(self: &Arc<Self>) -> Builder<Derivation> {
        let rules = Arc::clone(self);
        Builder::from_parts(
            Origin::Rules(Arc::clone(self)),
            Arc::new(move |source, hole| {
                let mut derivation = Derivation::default();
                draw(&rules, source, hole, &mut derivation);
                derivation
            }),
        )
    }

    pub(crate) fn grammar(&self) -> crate::grammar::Grammar {
        lower::pruned(self)
    }
}

impl Index<RuleId> for Rules {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.0[id]
    }
}

impl IndexMut<RuleId> for Rules {
    fn index_mut(&mut self, id: RuleId) -> &mut Rule {
        &mut self.0[id]
    }
}

impl Body {
    /// That of a rule with no value.
    pub const NOTHING: Self = Self::Choice(Vec::new());

    /// The rules that its values may hold.
    pub fn children(&self) -> Vec<RuleId> {
        match self {
            Self::Choice(all) => all.iter().flat_map(|it| it.fields.iter().copied()).collect(),
            Self::Group(fields) | Self::Optional(fields) => fields.clone(),
            Self::List(list) => vec![list.item],
            Self::Number(_) | Self::Integer { .. } | Self::Text(_) => Vec::new(),
        }
    }
}

impl Alternative {
    /// A plain one, of weight 1.
    pub fn new(name: impl Into<String>, fields: Vec<RuleId>) -> Self {
        Self { name: name.into(), role: Role::Plain, weight: 1.0, fields }
    }
}
