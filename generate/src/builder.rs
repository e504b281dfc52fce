//! The settings of a generator.

use std::fmt;
use std::sync::Arc;

use crate::generator::Root;
use crate::plan::{Filter, Origin, Plan, Settings};
use crate::{Error, Generate, Generator, Goal, Profile, Spec};

/// The settings of a [`Generator`], from [`Generator::builder`].
///
/// A *name* is that of a construction as [`Count::name`](crate::Count::name) gives it, or of a
/// whole type. Generic arguments may be left out, and so may the start of a name.
#[must_use]
pub struct Builder<T> {
    origin: Origin,
    root: Root<T>,
    settings: Settings,
}

impl<T: Generate> Builder<T> {
    pub(crate) fn new() -> Self {
        Self::from_parts(Origin::Type(T::shape), Arc::new(T::generate))
    }
}

impl<T> Builder<T> {
    pub(crate) fn from_parts(origin: Origin, root: Root<T>) -> Self {
        Self { origin, root, settings: Settings::default() }
    }

    /// How large values are to be, in the terms of the [`Goal`]. The default is 50.
    pub fn size(mut self, size: u32) -> Self {
        self.settings.size = size;
        self
    }

    /// How many levels of recursive types may hold further ones. Below them, only terminating
    /// constructions are drawn. The default is 10, and the limit 1,000.
    pub fn depth(mut self, depth: u32) -> Self {
        self.settings.depth = depth;
        self
    }

    /// The mean length of strings, and of the lists that are not tuned. The default is 8.
    pub fn leaf_size(mut self, leaf_size: u32) -> Self {
        self.settings.leaf_size = leaf_size;
        self
    }

    /// The bytes that one value may spend, at four a choice and one for each byte of a run. Past
    /// them it ends by the shortest way. The default is 1 MiB.
    pub fn budget(mut self, bytes: usize) -> Self {
        self.settings.budget = bytes;
        self
    }

    /// Which roles values have. The default is [`Profile::Valid`].
    pub fn profile(mut self, profile: Profile) -> Self {
        self.settings.profile = profile;
        self
    }

    /// The constructions to draw, in place of the types' own.
    pub fn spec(mut self, spec: Spec) -> Self {
        self.settings.spec = Some(spec);
        self
    }

    /// What the weights are tuned towards.
    pub fn goal(mut self, goal: Goal) -> Self {
        self.settings.goal = Some(goal);
        self
    }

    /// Excludes the other constructions of this one's type, unless they are named here too. For a
    /// type, keeps only the variants that hold it, in each enum that has such a variant.
    pub fn only(mut self, name: impl Into<String>) -> Self {
        self.settings.filters.push(Filter::Only(name.into()));
        self
    }

    /// Excludes a construction or a type, and all that needs it.
    pub fn without(mut self, name: impl Into<String>) -> Self {
        self.settings.filters.push(Filter::Without(name.into()));
        self
    }

    /// Makes a construction or a type about `factor` times as frequent, as far as the types allow.
    pub fn weight(mut self, name: impl Into<String>, factor: f64) -> Self {
        self.settings.factors.push((name.into(), factor));
        self
    }

    /// Passes each value through `f`. Prediction, printing and shrinking are of the value before.
    pub fn map<U>(self, f: impl Fn(T) -> U + Send + Sync + 'static) -> Builder<U>
    where
        T: 'static,
    {
        let Self { origin, root, settings } = self;
        Builder { origin, root: Arc::new(move |source, hole| f(root(source, hole))), settings }
    }

    /// Checks the settings and tunes the weights.
    pub fn build(self) -> Result<Generator<T>, Error> {
        Ok(Generator { plan: Arc::new(Plan::new(&self.origin, self.settings)?), root: self.root })
    }
}

impl<T> Clone for Builder<T> {
    fn clone(&self) -> Self {
        Self {
            origin: self.origin.clone(),
            root: self.root.clone(),
            settings: self.settings.clone(),
        }
    }
}

impl<T> fmt::Debug for Builder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Builder").field(&self.settings).finish()
    }
}
