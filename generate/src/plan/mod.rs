//! All that a generator works out before its first value, whatever the type.

pub(crate) mod analysis;
mod graph;
pub(crate) mod rates;
mod selection;
pub(crate) mod tables;

use std::sync::Arc;

pub(crate) use analysis::Analysis;
pub(crate) use selection::Filter;

use self::rates::Rates;
use self::selection::Selection;
use self::tables::Tables;
use crate::error::{MAX_DEPTH, check_weight};
use crate::grammar::{ConstructionId, Grammar, GrammarBuilder, RowId, RuleId, TakesLiterals};
use crate::predict::Process;
use crate::profile::RoleWeights;
use crate::rules::{self, Rules};
use crate::shape::ShapeFn;
use crate::sketch::Outline;
use crate::source::find_witnesses;
use crate::{Error, Goal, Profile, Spec, Tape, tune};

/// Where a generator's rules come from.
#[derive(Clone)]
pub(crate) enum Origin {
    Type(ShapeFn),
    Rules(Arc<Rules>),
}

/// What the user has asked of a generator.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub size: u32,
    pub depth: u32,
    pub leaf_size: u32,
    pub budget: usize,
    pub profile: Profile,
    pub spec: Option<Spec>,
    pub goal: Option<Goal>,
    pub filters: Vec<Filter>,
    pub factors: Vec<(String, f64)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: 50,
            depth: 10,
            leaf_size: 8,
            budget: 1 << 20,
            profile: Profile::Valid,
            spec: None,
            goal: None,
            filters: Vec::new(),
            factors: Vec::new(),
        }
    }
}

pub(crate) struct Plan {
    pub settings: Settings,
    pub grammar: Grammar,
    pub analysis: Analysis,
    pub rates: Rates,
    pub tables: Tables,
    /// For each construction, its weight when a profile switches it in; zero if none can.
    pub switch_weights: Vec<f64>,
    /// For each rule, those weights together.
    pub switchable: Vec<RoleWeights>,
    pub outline: Outline,
    /// For each rule, the value to fall back on when its functions refuse their arguments. An
    /// empty tape stands for the simplest value.
    pub witnesses: Vec<Tape>,
    /// Up to so many levels, a tape is followed where the depth has run out.
    pub levels_on_tape: usize,
}

impl Plan {
    pub fn new(origin: &Origin, settings: Settings) -> Result<Self, Error> {
        if settings.depth > MAX_DEPTH {
            return Err(Error::Depth { depth: settings.depth });
        }
        let (mut builder, levels_on_tape) = match origin {
            Origin::Type(root) => (GrammarBuilder::new(*root)?, 0),
            Origin::Rules(rules) => (GrammarBuilder::extending(rules.grammar()), rules::DEEPEST),
        };
        let weights = settings.spec.clone().unwrap_or_default().weigh(&mut builder)?;
        let grammar = builder.finish();

        let by_default = if settings.spec.is_some() { Goal::declared } else { Goal::balanced };
        let goal = settings.goal.clone().unwrap_or_else(by_default);
        let factors = factors(&grammar, &settings.factors)?;
        let zeroed = settings
            .factors
            .iter()
            .filter(|it| it.1 == 0.0)
            .map(|it| Filter::Without(it.0.clone()));
        let filters: Vec<_> =
            settings.filters.iter().cloned().chain(zeroed).chain(goal.filters()).collect();
        let selection = Selection::new(&grammar, weights, &filters, settings.profile)?;
        let analysis = Analysis::new(&grammar, &selection)?;
        let weights = selection.weights;

        let declared = rates::declared(&grammar, &analysis, &weights, settings.leaf_size.into());
        let process = Process::new(&grammar, &analysis, settings.depth);
        let problem = tune::Problem { process, weights: &weights, size: settings.size.into() };
        let log_weights = problem.solve(&goal, declared, &factors)?;
        let rates = Rates::new(&grammar, &analysis, &log_weights);

        let mut switch_weights: Vec<_> = (grammar.constructions.iter().enumerate())
            .map(|(id, construction)| {
                let switched = analysis.possible[id] && !analysis.drawn[id];
                let allowed = switched && settings.profile.allows(construction.role);
                if allowed { weights[id] * construction.role.rarity() } else { 0.0 }
            })
            .collect();
        for &(row, factor) in &factors {
            grammar.constructions_of(row).for_each(|id| switch_weights[id] *= factor);
        }

        let tables = Tables::new(&grammar, &analysis, &log_weights, &rates);
        let switchable = RoleWeights::of_rules(&grammar, &switch_weights);
        let outline = Outline::new(&grammar, &switchable, settings.depth);
        let witnesses = vec![Tape::default(); grammar.rules.len()];
        let mut plan = Self {
            settings,
            grammar,
            analysis,
            rates,
            tables,
            switch_weights,
            switchable,
            outline,
            witnesses,
            levels_on_tape,
        };
        find_witnesses(&mut plan)?;
        Ok(plan)
    }

    /// Whether the filters and the profile let a value have this construction.
    pub fn allows(&self, id: ConstructionId) -> bool {
        self.analysis.drawn[id] || self.switch_weights[id] > 0.0
    }

    /// How a rule takes literals, if it does. One that the user has narrowed takes none, since a
    /// literal could stand for what was left out.
    pub fn literals(&self, rule: RuleId) -> Option<&dyn TakesLiterals> {
        let rule = &self.grammar.rules[rule];
        rule.literals
            .as_deref()
            .filter(|_| rule.constructions.iter().all(|&id| self.analysis.possible[id]))
    }

    pub fn process(&self) -> Process<'_> {
        Process::new(&self.grammar, &self.analysis, self.settings.depth)
    }
}

/// The rows that are to be more or less frequent, but not absent.
fn factors(grammar: &Grammar, named: &[(String, f64)]) -> Result<Vec<(RowId, f64)>, Error> {
    let mut factors = Vec::new();
    for (name, factor) in named {
        check_weight(name, *factor)?;
        factors.extend(grammar.lookup(name)?.rows.into_iter().map(|row| (row, *factor)));
    }
    factors.retain(|&(_, factor)| factor > 0.0);
    Ok(factors)
}
