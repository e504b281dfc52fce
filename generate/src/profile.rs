//! Roles of constructions, and the profiles that switch the unusual ones into a valid value.

use std::fmt;

use rand::RngCore;

use crate::grammar::{ConstructionId, Grammar, Kind, Rule};
use crate::plan::{Analysis, Plan};
use crate::source::{Feed, Rng, unit};
use crate::tape::{Choice, Span, Tape};

/// What a construction is to a reader of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A strict reader accepts it.
    Plain,
    /// It is legal, but common readers refuse it.
    Exotic,
    /// It is legal and enormous.
    Extreme,
    /// It breaks a rule.
    Lie,
}

impl Role {
    /// Enormous values are slow to make and to read, so they are switched in less often.
    pub(crate) fn rarity(self) -> f64 {
        if self == Self::Extreme { 0.25 } else { 1.0 }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Plain => "plain",
            Self::Exotic => "exotic",
            Self::Extreme => "extreme",
            Self::Lie => "lie",
        })
    }
}

/// Which [roles](Role) the values of a generator have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// Plain constructions only.
    Valid,
    /// A valid value with one to three of its sites switched to a lie or an extreme.
    Hostile,
    /// Valid, exotic and hostile values, each of which favours a random half of the constructions.
    Mixed,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Valid => "valid",
            Self::Hostile => "hostile",
            Self::Mixed => "mixed",
        })
    }
}

/// A share of a profile's values, and the roles that are switched into them.
type Blend = (f64, &'static [Role]);

/// The chances of one, two and three switches. A reader often stops at the first lie.
const SWITCHES: [f64; 3] = [0.6, 0.3, 0.1];

impl Profile {
    fn blends(self) -> &'static [Blend] {
        use Role::{Exotic, Extreme, Lie};
        match self {
            Self::Valid => &[(1.0, &[])],
            Self::Hostile => &[(1.0, &[Lie, Extreme])],
            Self::Mixed => &[(0.35, &[]), (0.15, &[Exotic]), (0.5, &[Lie, Extreme, Exotic])],
        }
    }

    pub(crate) fn allows(self, role: Role) -> bool {
        role == Role::Plain || self.blends().iter().any(|blend| blend.1.contains(&role))
    }

    /// The roles that are switched in together, each with the mean number of switches a value.
    pub(crate) fn mean_switches(self) -> impl Iterator<Item = Blend> {
        let mean: f64 =
            SWITCHES.iter().zip(1u8..).map(|(chance, count)| chance * f64::from(count)).sum();
        self.blends().iter().map(move |&(share, roles)| (share * mean, roles))
    }

    pub(crate) fn recipe(self, rng: &mut Rng) -> Recipe {
        let roles = weighted(self.blends().iter().copied(), rng).unwrap_or_default();
        let switches = weighted(SWITCHES.into_iter().zip(1..), rng).filter(|_| !roles.is_empty());
        let feed = if self == Self::Mixed { Feed::Swarm(rng.next_u64()) } else { Feed::Random };
        Recipe { feed, switches: switches.unwrap_or(0), roles }
    }
}

/// How one value is made.
pub(crate) struct Recipe {
    pub feed: Feed<'static>,
    pub switches: usize,
    pub roles: &'static [Role],
}

/// A construction or a list in a recorded tape.
pub(crate) struct Site {
    pub span: Span,
    /// The construction that it is a field of, and which field.
    pub holder: Option<(ConstructionId, usize)>,
}

pub(crate) fn sites(plan: &Plan, tape: &Tape) -> Vec<Site> {
    struct Open {
        end: usize,
        construction: ConstructionId,
        /// How many of its fields have been passed; `None` for a list, which has only one.
        fields: Option<usize>,
    }
    let (mut sites, mut open) = (Vec::new(), Vec::<Open>::new());
    for (at, choice) in tape.0.iter().enumerate() {
        while open.pop_if(|outer| outer.end == at).is_some() {}
        let holder = open.last().map(|outer| (outer.construction, outer.fields.unwrap_or(0)));
        if let Some(Open { fields: Some(fields), .. }) = open.last_mut() {
            *fields += 1;
        }
        let &Choice::Span(span) = choice else {
            continue;
        };
        let rule = span.rule as usize;
        let fields = (!matches!(plan.grammar.rules[rule].kind, Kind::List(_))).then_some(0);
        let construction = span.construction as usize;
        open.push(Open { end: at + choice.extent(), construction, fields });
        if span.construction != Span::LEAF {
            sites.push(Site { span, holder });
        }
    }
    sites
}

/// What a switch needs to know of a rule, so that one quick pass over a tape finds its site.
pub(crate) struct Switchable {
    /// For each role, the weight of what can be switched in at depth zero, and above it.
    weights: [[f32; 4]; 2],
    /// The depth that entering it uses up.
    levels: u32,
    /// What its contents add to the number of the field: a list has only one.
    step: u32,
}

impl Switchable {
    pub fn of_rules(grammar: &Grammar, analysis: &Analysis, switch_weights: &[f64]) -> Vec<Self> {
        let of_rule = |(rule, &recursive): (&Rule, &bool)| {
            let mut weights = [[0.0; 4]; 2];
            for &id in &rule.constructions {
                let depths = &mut weights[usize::from(!analysis.terminating[id])..];
                let role = grammar.constructions[id].role as usize;
                depths.iter_mut().for_each(|it| it[role] += switch_weights[id] as f32);
            }
            Self {
                weights,
                levels: recursive.into(),
                step: (!matches!(rule.kind, Kind::List(_))).into(),
            }
        };
        grammar.rules.iter().zip(&analysis.recursive).map(of_rule).collect()
    }
}

/// A plain site that can be switched.
struct Candidate {
    at: u32,
    depth: u32,
    /// The field that holds it, by its number among all constructions' fields.
    field: u32,
    weight: f32,
}

/// The candidates of a recorded tape, and how many each field has.
fn candidates(plan: &Plan, tape: &Tape, roles: &[Role]) -> (Vec<Candidate>, Vec<u32>) {
    #[derive(Clone, Copy)]
    struct Open {
        end: usize,
        depth: u32,
        field: u32,
        step: u32,
    }
    let mut wanted = [0.0; 4];
    roles.iter().for_each(|&role| wanted[role as usize] = 1.0);
    let root = plan.tables.fields.len();
    let (mut found, mut counts) = (Vec::with_capacity(tape.0.len()), vec![0; root + 1]);
    let mut outer = Vec::with_capacity(32);
    let mut open =
        Open { end: usize::MAX, depth: plan.settings.depth + 1, field: root as u32, step: 0 };
    let mut at = 0;
    while let Some(choice) = tape.0.get(at) {
        while open.end == at {
            open = outer.pop().unwrap_or(Open { end: usize::MAX, ..open });
        }
        let field = open.field;
        open.field += open.step;
        let span = match choice {
            Choice::Span(span) if span.construction != Span::LEAF => span,
            _ => {
                at += choice.extent();
                continue;
            }
        };
        let (rule, id) = (&plan.switchable[span.rule as usize], span.construction as usize);
        let depth = open.depth.saturating_sub(rule.levels);
        let weights = rule.weights[usize::from(depth > 0)];
        let weight: f32 = weights.iter().zip(wanted).map(|(weight, wanted)| weight * wanted).sum();
        if weight > 0.0 && plan.analysis.drawn[id] {
            let field = field.min(root as u32);
            found.push(Candidate { at: at as u32, depth, field, weight });
            counts[field as usize] += 1;
        }
        at += 1;
        if span.len > 0 {
            let field = plan.tables.picks[id].first_field;
            let inner = Open { end: at + span.len as usize, depth, field, step: rule.step };
            outer.push(std::mem::replace(&mut open, inner));
        }
    }
    (found, counts)
}

/// Switches one plain site of `tape` to a construction that has one of `roles`, if any can be.
///
/// Each field has the same chance however often it occurs, so that the one length in a header
/// lies as often as the lengths of a thousand records together.
pub(crate) fn switch(plan: &Plan, tape: &Tape, roles: &[Role], rng: &mut Rng) -> Option<Tape> {
    let (found, counts) = candidates(plan, tape, roles);
    let share = |it: &Candidate| f64::from(it.weight / counts[it.field as usize] as f32);
    let site = weighted(found.iter().map(|it| (share(it), it)), rng)?;
    let Choice::Span(span) = tape.0[site.at as usize] else { return None };
    let options = (plan.grammar.rules[span.rule as usize].constructions.iter())
        .filter(|&&id| site.depth > 0 || plan.analysis.terminating[id])
        .filter(|&&id| roles.contains(&plan.grammar.constructions[id].role))
        .map(|&id| (plan.switch_weights[id], id));
    Some(tape.switched(site.at as usize, span, weighted(options, rng)? as u32))
}

/// One of `options`, by weight.
fn weighted<T>(options: impl Iterator<Item = (f64, T)> + Clone, rng: &mut Rng) -> Option<T> {
    let mut left = unit(rng) * options.clone().map(|it| it.0).sum::<f64>();
    let mut chosen = None;
    for (weight, option) in options.filter(|it| it.0 > 0.0) {
        (left, chosen) = (left - weight, Some(option));
        if left < 0.0 {
            break;
        }
    }
    chosen
}
