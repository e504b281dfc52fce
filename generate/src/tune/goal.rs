//! What tuning aims at.

use std::fmt;
use std::sync::Arc;

use crate::Counts;
use crate::plan::Filter;

/// The distribution that a generator's weights are tuned towards.
///
/// The goals that list constructions want each `weight × size` times in a value, and minimise
/// χ² = Σ (predicted − wanted)² / wanted. Constructions that they do not list are free, and those
/// that they exclude get exactly zero.
///
/// ```
/// use quickfuzz_generate::{Generate, Generator, Goal};
///
/// #[derive(Generate)]
/// enum Tree {
///     Leaf,
///     Bud,
///     Node(Box<Tree>, Box<Tree>),
/// }
///
/// let goal = Goal::weighted([("Tree::Leaf", 3.0), ("Tree::Bud", 1.0)]);
/// let counts = Generator::<Tree>::builder().size(10).goal(goal).build()?.predict();
/// assert_eq!(counts.get("Tree::Leaf").map(f64::round), Some(30.0));
/// assert_eq!(counts.get("Tree::Bud").map(f64::round), Some(10.0));
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
#[derive(Clone)]
pub struct Goal {
    pub(super) aim: Aim,
    filters: Vec<Filter>,
}

pub(super) type CostFn = dyn Fn(&Counts) -> f64 + Send + Sync;

#[derive(Clone)]
pub(super) enum Aim {
    Declared,
    Equal,
    Balanced,
    Uniform,
    Weighted(Vec<(String, f64)>),
    Custom(Arc<CostFn>),
}

impl Goal {
    /// No tuning: the weights are those of the attributes or the spec. The default with a spec.
    pub fn declared() -> Self {
        Self::aiming(Aim::Declared)
    }

    /// No tuning: each construction of a type is as likely as another, whatever its weight. This is
    /// what a plain derive does elsewhere, and is here to be compared with.
    pub fn equal() -> Self {
        Self::aiming(Aim::Equal)
    }

    /// About `size` constructions more than the smallest value has, shared among all that are a
    /// choice in proportion to their weights, as far as the types allow. The default without a spec.
    pub fn balanced() -> Self {
        Self::aiming(Aim::Balanced)
    }

    /// Each construction of each struct and enum `size` times.
    pub fn uniform() -> Self {
        Self::aiming(Aim::Uniform)
    }

    /// Each listed construction `weight × size` times. A weight of zero excludes it.
    pub fn weighted(weights: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        let weights: Vec<(String, f64)> =
            weights.into_iter().map(|it| (it.0.into(), it.1)).collect();
        let excluded =
            weights.iter().filter(|it| it.1 == 0.0).map(|it| Filter::Without(it.0.clone()));
        Self { filters: excluded.collect(), aim: Aim::Weighted(weights) }
    }

    /// Each listed construction `size` times, and no other of the same types.
    pub fn only(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let filters = names.iter().cloned().map(Filter::Only).collect();
        Self { filters, ..Self::weighted(names.into_iter().map(|name| (name, 1.0))) }
    }

    /// [Uniform](Self::uniform), without the listed constructions.
    pub fn without(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::uniform_with(names, Filter::Without)
    }

    /// [Uniform](Self::uniform) over the listed types, without any other struct or enum.
    pub fn only_types(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::uniform_with(names, Filter::OnlyType)
    }

    /// [Uniform](Self::uniform), without the listed types and the constructions that need them.
    pub fn without_types(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::without(names)
    }

    /// The least `cost`, which should change smoothly with the [means](crate::Count::mean).
    pub fn custom(cost: impl Fn(&Counts) -> f64 + Send + Sync + 'static) -> Self {
        Self::aiming(Aim::Custom(Arc::new(cost)))
    }

    fn aiming(aim: Aim) -> Self {
        Self { aim, filters: Vec::new() }
    }

    fn uniform_with(
        names: impl IntoIterator<Item = impl Into<String>>,
        filter: fn(String) -> Filter,
    ) -> Self {
        Self {
            aim: Aim::Uniform,
            filters: names.into_iter().map(|name| filter(name.into())).collect(),
        }
    }

    pub(crate) fn filters(&self) -> Vec<Filter> {
        self.filters.clone()
    }
}

impl fmt::Debug for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let aim: &dyn fmt::Debug = match &self.aim {
            Aim::Declared => &"declared",
            Aim::Equal => &"equal",
            Aim::Balanced => &"balanced",
            Aim::Uniform => &"uniform",
            Aim::Weighted(weights) => weights,
            Aim::Custom(_) => &"custom",
        };
        f.debug_struct("Goal").field("aim", aim).field("filters", &self.filters).finish()
    }
}
