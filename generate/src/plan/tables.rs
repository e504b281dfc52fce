//! The rules in the form that generation reads: flat, and with one lookup for each choice.

use std::hint::select_unpredictable;

use rand::RngCore;

use super::Analysis;
use super::rates::{Rates, chance_of_more};
use crate::bounds::{Bounds, up_to};
use crate::grammar::{Body, ConstructionId, Grammar, Kind, Length, RuleId};

pub(crate) struct Tables {
    pub nodes: Vec<Node>,
    /// For each construction.
    pub picks: Vec<Pick>,
    /// All constructions' fields, end to end.
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub rule: u32,
    /// Whether a sketch fills it. Numbers and leaves are left to the source.
    pub has_step: bool,
}

pub(crate) enum Node {
    Choice(ChoiceNode),
    List(ListNode),
    Int(Bounds),
    /// A leaf, or a choice that nothing possible leads to.
    Opaque,
}

/// All that building a construction needs to know of it.
#[derive(Clone, Copy)]
pub(crate) struct Pick {
    pub construction: u32,
    /// The arm of the derived generator; past every arm for a function.
    pub arm: u32,
    pub first_field: u32,
}

pub(crate) struct ChoiceNode {
    /// The depth that entering it uses up: 0 or 1.
    pub levels: u32,
    usual: AliasTable,
    floor: AliasTable,
    pub simplest: Pick,
}

pub(crate) struct ListNode {
    pub min: u32,
    max: u32,
    /// The chance of one more item, in 2⁶⁴ths; `None` if the length is uniform.
    more: Option<u64>,
    terminating: bool,
    pub construction: u32,
    pub item: Field,
}

impl Tables {
    pub fn new(grammar: &Grammar, analysis: &Analysis, log_weights: &[f64], rates: &Rates) -> Self {
        let mut tables = Self { nodes: Vec::new(), picks: Vec::new(), fields: Vec::new() };
        for (id, construction) in (0..).zip(&grammar.constructions) {
            let arm = match construction.body {
                Body::Arm(arm) => arm,
                Body::Call(_) => u32::MAX,
            };
            tables.picks.push(Pick {
                construction: id,
                arm,
                first_field: tables.fields.len() as u32,
            });
            tables.fields.extend(construction.children().map(|rule| Field::new(grammar, rule)));
        }
        for (id, rule) in grammar.rules.iter().enumerate() {
            let node = match rule.kind {
                Kind::Int(bounds) => Node::Int(bounds),
                Kind::Leaf => Node::Opaque,
                Kind::List(length) => {
                    let item = rule.constructions[0];
                    Node::List(ListNode::new(grammar, analysis, item, length, log_weights[item]))
                }
                _ => tables.choice(grammar, analysis, rates, id).map_or(Node::Opaque, Node::Choice),
            };
            tables.nodes.push(node);
        }
        tables
    }

    fn choice(
        &self,
        grammar: &Grammar,
        analysis: &Analysis,
        rates: &Rates,
        rule: RuleId,
    ) -> Option<ChoiceNode> {
        let table = |rates: &[f64]| {
            let likely = grammar.rules[rule].constructions.iter().filter(|&&id| rates[id] > 0.0);
            AliasTable::new(&likely.map(|&id| (self.picks[id], rates[id])).collect::<Vec<_>>())
        };
        Some(ChoiceNode {
            simplest: self.picks[analysis.simplest[rule]?],
            levels: analysis.recursive[rule].into(),
            usual: table(&rates.usual),
            floor: table(&rates.floor),
        })
    }
}

impl Field {
    pub fn new(grammar: &Grammar, rule: RuleId) -> Self {
        let has_step = !matches!(grammar.rules[rule].kind, Kind::Int(_) | Kind::Leaf);
        Self { rule: rule as u32, has_step }
    }
}

impl ListNode {
    fn new(
        grammar: &Grammar,
        analysis: &Analysis,
        id: ConstructionId,
        length: Length,
        log_weight: f64,
    ) -> Self {
        Self {
            min: length.min,
            max: if analysis.drawn[id] { length.max } else { 0 },
            more: (!length.is_uniform())
                .then(|| (chance_of_more(log_weight) * u64::MAX as f64) as u64),
            terminating: analysis.terminating[id],
            construction: id as u32,
            item: Field::new(grammar, grammar.constructions[id].fields[0].rule),
        }
    }

    /// The most items that it may have at `depth`, if only so many are `affordable`.
    #[inline]
    pub fn longest(&self, depth: u32, affordable: usize) -> u32 {
        let room = if depth > 0 || self.terminating { self.max } else { 0 };
        room.min(affordable.try_into().unwrap_or(u32::MAX)).max(self.min)
    }

    /// Draws a length of at most `max`, which is no less than `self.min`.
    #[inline]
    pub fn draw(&self, max: u32, rng: &mut impl RngCore) -> u32 {
        let Some(more) = self.more else {
            return self.min + up_to((max - self.min).into(), rng) as u32;
        };
        let mut length = self.min;
        while length < max && rng.next_u64() < more {
            length += 1;
        }
        length
    }
}

/// Walker's alias method: a weighted choice in constant time, from one random number.
struct AliasTable(Box<[Column]>);

#[repr(align(32))]
struct Column {
    /// The chance of the first of `picks`, in 2³²nds.
    threshold: u32,
    picks: [Pick; 2],
}

impl AliasTable {
    fn new(probabilities: &[(Pick, f64)]) -> Self {
        let count = probabilities.len();
        let mut heights: Vec<_> = probabilities.iter().map(|it| it.1 * count as f64).collect();
        let mut columns: Vec<_> = probabilities
            .iter()
            .map(|it| Column { threshold: u32::MAX, picks: [it.0; 2] })
            .collect();
        let (mut short, mut tall): (Vec<_>, Vec<_>) = (0..count).partition(|&at| heights[at] < 1.0);
        while let (Some(low), Some(&high)) = (short.pop(), tall.last()) {
            columns[low].threshold = (heights[low] * f64::from(u32::MAX)) as u32;
            columns[low].picks[1] = probabilities[high].0;
            heights[high] -= 1.0 - heights[low];
            if heights[high] < 1.0 {
                short.extend(tall.pop());
            }
        }
        Self(columns.into())
    }
}

impl ChoiceNode {
    /// The table for a construction at `depth`.
    #[inline]
    pub fn table(&self, depth: u32) -> Table<'_> {
        let (floor, usual) = (&*self.floor.0, &*self.usual.0);
        Table(select_unpredictable(depth == 0, floor, usual))
    }
}

/// A view of an [`AliasTable`].
#[derive(Clone, Copy)]
pub(crate) struct Table<'a>(&'a [Column]);

impl Table<'_> {
    #[inline]
    pub fn draw(self, rng: &mut impl RngCore) -> Pick {
        if let [only] = self.0 {
            return only.picks[0];
        }
        let random = rng.next_u64();
        let column = &self.0[(((random >> 32) * self.0.len() as u64) >> 32) as usize];
        // Loading both and selecting is faster than waiting to load the selected one.
        let [own, alias] = column.picks;
        let select =
            |own, alias| select_unpredictable((random as u32) < column.threshold, own, alias);
        Pick {
            construction: select(own.construction, alias.construction),
            arm: select(own.arm, alias.arm),
            first_field: select(own.first_field, alias.first_field),
        }
    }

    /// Two constructions, from the halves of one random number.
    #[inline]
    pub fn draw_two(self, rng: &mut impl RngCore) -> [u32; 2] {
        let random = rng.next_u64();
        let draw = |half: u32| {
            let scaled = u64::from(half) * self.0.len() as u64;
            let Column { threshold, picks: [own, alias] } = &self.0[(scaled >> 32) as usize];
            select_unpredictable((scaled as u32) < *threshold, own.construction, alias.construction)
        };
        [draw((random >> 32) as u32), draw(random as u32)]
    }

    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Each construction has one index below [`Self::len`], whatever its weight.
    pub fn get(self, index: usize) -> Pick {
        self.0[index].picks[0]
    }
}
