//! Roles of constructions, and the profiles that switch the unusual ones into a valid value.

use std::fmt;
use std::iter::Sum;

use rand::RngCore;

use crate::grammar::{ConstructionId, Grammar};
use crate::plan::Plan;
use crate::source::{Rng, unit};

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
        let swarm = (self == Self::Mixed).then(|| rng.next_u64());
        Recipe { swarm, switches: switches.unwrap_or(0), roles: RoleWeights::ones(roles) }
    }
}

/// How one value is made.
pub(crate) struct Recipe {
    /// The key that selects its favourites, if it has any.
    pub swarm: Option<u64>,
    pub switches: usize,
    pub roles: RoleWeights,
}

/// A number for each role.
#[derive(Clone, Copy, Default)]
pub(crate) struct RoleWeights([f32; 4]);

impl RoleWeights {
    /// One for each of `roles`, and zero for the others.
    pub fn ones(roles: &[Role]) -> Self {
        roles.iter().map(|&role| Self::only(role, 1.0)).sum()
    }

    /// For each rule, the weights of what can be switched into it.
    pub fn of_rules(grammar: &Grammar, switch_weights: &[f64]) -> Vec<Self> {
        let own = |&id: &usize| Self::only(grammar.constructions[id].role, switch_weights[id]);
        grammar.rules.iter().map(|rule| rule.constructions.iter().map(own).sum()).collect()
    }

    /// The total of those that `roles` selects.
    #[inline]
    pub fn of(self, roles: Self) -> f64 {
        self.0.iter().zip(roles.0).map(|(weight, wanted)| weight * wanted).sum::<f32>().into()
    }

    fn only(role: Role, weight: f64) -> Self {
        let mut weights = Self::default();
        weights.0[role as usize] = weight as f32;
        weights
    }
}

impl Sum for RoleWeights {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self(std::array::from_fn(|at| sum.0[at] + one.0[at])))
    }
}

/// A construction of `rule` that has one of `roles`, to be switched in.
pub(crate) fn departure(
    plan: &Plan,
    rule: u32,
    roles: RoleWeights,
    may_recurse: bool,
    rng: &mut Rng,
) -> Option<ConstructionId> {
    let options = (plan.grammar.rules[rule as usize].constructions.iter())
        .filter(|&&id| may_recurse || plan.analysis.terminating[id])
        .filter(|&&id| roles.0[plan.grammar.constructions[id].role as usize] > 0.0);
    weighted(options.map(|&id| (plan.switch_weights[id], id)), rng)
}

/// One of `options`, by weight.
pub(crate) fn weighted<T>(
    options: impl Iterator<Item = (f64, T)> + Clone,
    rng: &mut Rng,
) -> Option<T> {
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
