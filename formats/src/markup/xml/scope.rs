//! What references and prefixes resolve against.

use super::content::Qualifier;
use super::dtd::Use;
use crate::markup::syntax::Registry;

/// Where an entity may be referred to, from the most places to the fewest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Reach {
    Anywhere,
    Content,
    Nowhere,
}

#[derive(Default)]
pub(super) struct Scope {
    pub general: Registry<Reach>,
    pub parameters: Registry<()>,
    pub prefixes: Vec<&'static str>,
    /// The last entities of chains, which the root element is to use.
    pub chains: Vec<(usize, Use)>,
    pub ids: usize,
    pub is_standalone: bool,
}

impl Scope {
    pub fn prefix(&self, qualifier: &Qualifier) -> Option<&'static str> {
        match qualifier {
            Qualifier::None => None,
            Qualifier::Bound(index) => {
                self.prefixes.get(usize::from(*index) % self.prefixes.len().max(1)).copied()
            }
            Qualifier::Unbound(prefix) => Some(prefix.0),
            Qualifier::Reserved(prefix) => Some(prefix.0),
        }
    }
}
