//! Roles of constructions, and the profiles that switch the unusual ones into a valid value.

use std::collections::BTreeMap;
use std::fmt;

use rand::RngCore;

use crate::bounds::up_to;
use crate::grammar::{ConstructionId, Kind};
use crate::plan::Plan;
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
    pub at: usize,
    pub span: Span,
    depth: u32,
    /// The construction that it is a field of, and which field.
    pub holder: Option<(ConstructionId, usize)>,
}

pub(crate) fn sites(plan: &Plan, tape: &Tape) -> Vec<Site> {
    struct Open {
        end: usize,
        construction: ConstructionId,
        depth: u32,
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
        let outside = open.last().map_or(plan.settings.depth + 1, |outer| outer.depth);
        let depth = outside.saturating_sub(plan.analysis.recursive[rule].into());
        let fields = (!matches!(plan.grammar.rules[rule].kind, Kind::List(_))).then_some(0);
        let construction = span.construction as usize;
        open.push(Open { end: at + choice.extent(), construction, depth, fields });
        if span.construction != Span::LEAF {
            sites.push(Site { at, span, depth, holder });
        }
    }
    sites
}

/// Switches one plain site of `tape` to a construction that has one of `roles`, if any can be.
///
/// Each field has the same chance however often it occurs, so that the one length in a header
/// lies as often as the lengths of a thousand records together.
pub(crate) fn switch(plan: &Plan, tape: &Tape, roles: &[Role], rng: &mut Rng) -> Option<Tape> {
    let options = |site: &Site| {
        let (rule, depth) = (&plan.grammar.rules[site.span.rule as usize], site.depth);
        (rule.constructions.iter())
            .filter(move |&&id| {
                plan.switch_weights[id] > 0.0 && (depth > 0 || plan.analysis.terminating[id])
            })
            .filter(|&&id| roles.contains(&plan.grammar.constructions[id].role))
            .map(|&id| (plan.switch_weights[id], id))
    };
    let mut fields = BTreeMap::<_, Vec<Site>>::new();
    for site in sites(plan, tape) {
        if plan.analysis.drawn[site.span.construction as usize] && options(&site).next().is_some() {
            fields.entry(site.holder).or_default().push(site);
        }
    }
    let weight = |sites: &[Site]| options(&sites[0]).map(|option| option.0).sum();
    let sites = weighted(fields.values().map(|sites| (weight(sites), sites)), rng)?;
    let site = &sites[up_to(sites.len() as u64 - 1, rng) as usize];
    Some(tape.switched(site.at, site.span, weighted(options(site), rng)? as u32))
}

/// One of `options`, by weight, in one pass.
fn weighted<T>(options: impl Iterator<Item = (f64, T)>, rng: &mut Rng) -> Option<T> {
    let (mut total, mut chosen) = (0.0, None);
    for (weight, option) in options {
        total += weight;
        if unit(rng) * total < weight {
            chosen = Some(option);
        }
    }
    chosen
}
