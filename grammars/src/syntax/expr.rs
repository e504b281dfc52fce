//! The right-hand sides of rules, as every notation has them.

use std::collections::HashMap;

use super::TerminalId;
use crate::Error;
use crate::error::Location;

/// A rule. `A` is what stands for one symbol.
pub(crate) struct Definition<A> {
    pub name: String,
    pub at: Location,
    pub branches: Vec<Branch<A>>,
}

/// An alternative.
#[derive(Clone)]
pub(crate) struct Branch<A> {
    pub label: Option<String>,
    pub items: Vec<Expr<A>>,
}

#[derive(Clone)]
pub(crate) enum Expr<A> {
    Atom(A),
    Group(Vec<Branch<A>>),
    Repeat { item: Box<Expr<A>>, min: u32, max: Option<u32>, is_greedy: bool },
}

/// What a symbol stands for.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    /// By its position among the definitions.
    Rule(usize),
    Terminal(TerminalId),
}

type Resolve<'a, A> = dyn FnMut(&A) -> Result<Meaning, Error> + 'a;

/// The definition at `start` and those that it leads to, which are numbered anew. What else a
/// grammar holds may be incomplete, as the excerpt of an RFC often is.
pub(crate) fn reachable<A>(
    definitions: &[Definition<A>],
    start: usize,
    resolve: &mut Resolve<'_, A>,
) -> Result<Vec<Definition<Meaning>>, Error> {
    let (mut order, mut positions) = (vec![start], HashMap::from([(start, 0)]));
    let mut resolved = Vec::new();
    while let Some(&next) = order.get(resolved.len()) {
        let Definition { name, at, branches } = &definitions[next];
        let branches = resolve_all(branches, &mut |atom| match resolve(atom)? {
            Meaning::Rule(old) => Ok(Meaning::Rule(*positions.entry(old).or_insert_with(|| {
                order.push(old);
                order.len() - 1
            }))),
            terminal => Ok(terminal),
        })?;
        resolved.push(Definition { name: name.clone(), at: at.clone(), branches });
    }
    Ok(resolved)
}

fn resolve_all<A>(
    branches: &[Branch<A>],
    resolve: &mut Resolve<'_, A>,
) -> Result<Vec<Branch<Meaning>>, Error> {
    let one = |Branch { label, items }: &Branch<A>| {
        let items = items.iter().map(|item| item.resolve(resolve)).collect::<Result<_, _>>()?;
        Ok(Branch { label: label.clone(), items })
    };
    branches.iter().map(one).collect()
}

impl<A> Expr<A> {
    pub fn repeat(self, min: u32, max: Option<u32>) -> Self {
        Self::Repeat { item: self.into(), min, max, is_greedy: true }
    }

    fn resolve(&self, resolve: &mut Resolve<'_, A>) -> Result<Expr<Meaning>, Error> {
        Ok(match self {
            Self::Atom(atom) => Expr::Atom(resolve(atom)?),
            Self::Group(branches) => Expr::Group(resolve_all(branches, resolve)?),
            Self::Repeat { item, min, max, .. } => item.resolve(resolve)?.repeat(*min, *max),
        })
    }

    /// All that it holds, from the left.
    pub fn atoms(&self) -> Vec<&A> {
        match self {
            Self::Atom(atom) => vec![atom],
            Self::Group(branches) => branches.iter().flat_map(Branch::atoms).collect(),
            Self::Repeat { item, .. } => item.atoms(),
        }
    }

    /// Whether its last symbol can be one that `is_wanted`.
    fn ends_in(&self, is_wanted: &impl Fn(&A) -> bool) -> bool {
        match self {
            Self::Atom(atom) => is_wanted(atom),
            Self::Group(branches) => branches.iter().any(|branch| branch.ends_in(is_wanted)),
            Self::Repeat { item, .. } => item.ends_in(is_wanted),
        }
    }
}

impl<A> Branch<A> {
    pub fn atoms(&self) -> Vec<&A> {
        self.items.iter().flat_map(Expr::atoms).collect()
    }

    /// Its symbol, if it is that alone.
    pub fn lone(&self) -> Option<&A> {
        match &self.items[..] {
            [Expr::Atom(atom)] => Some(atom),
            [Expr::Group(branches)] if branches.len() == 1 => branches[0].lone(),
            _ => None,
        }
    }

    pub fn ends_in(&self, is_wanted: &impl Fn(&A) -> bool) -> bool {
        self.items.last().is_some_and(|item| item.ends_in(is_wanted))
    }
}
