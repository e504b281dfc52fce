//! Coherent names. A use is drawn as an index, and resolved against what is visible where it stands.

use std::fmt;

use quickfuzz_generate::Generate;

/// A use looks no further back than this, so that resolving a program takes linear time.
const REACH: usize = 200;

/// A letter and a number, which is no keyword or library name of any language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Name(char, u32);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

/// A reference to a declaration. Indices count back from the latest, modulo those that there are.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Use {
    Visible(#[generate(with = |source| source.count(2.0, 50))] usize),
    #[generate(lie, weight = 0.04)]
    Undefined,
    #[generate(lie, weight = 0.2)]
    WrongKind(#[generate(range = 0..8)] usize),
    /// A name whose scope has ended.
    #[generate(lie, weight = 0.06)]
    OutOfScope(#[generate(range = 0..8)] usize),
}

/// A region of a program, whose declarations end with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Block,
    Loop,
    /// It sees the names around it, but they are not [local](Declaration::is_local), and the loops
    /// around it are out of reach.
    Function,
    /// A function that sees none of the names around it.
    Isolated,
}

/// A name, and what the language knows of it: its type, whether it can be assigned, and so on.
#[derive(Clone, Debug)]
pub(crate) struct Declaration<K> {
    pub name: Name,
    pub kind: K,
    /// It belongs to the innermost function, or to the top level if there is none.
    pub is_local: bool,
    /// It is outside every function.
    pub is_global: bool,
    /// The position of the declaration that it shadows.
    hides: Option<usize>,
    is_hidden: bool,
}

/// What a [`Use`] comes to.
#[derive(Clone, Debug)]
pub(crate) enum Resolved<K> {
    Fitting(Declaration<K>),
    /// The name that a lie stands for.
    Unfitting(Name),
    /// Nothing fits, so a constant must take its place.
    Nothing,
}

struct Open {
    scope: Scope,
    /// The position of its first declaration.
    start: usize,
}

/// The declarations that are visible at the point that has been written up to.
pub(crate) struct Scopes<K> {
    declarations: Vec<Declaration<K>>,
    open: Vec<Open>,
    ended: Vec<Name>,
    names: u32,
}

impl<K: Clone> Scopes<K> {
    pub fn new() -> Self {
        Self { declarations: Vec::new(), open: Vec::new(), ended: Vec::new(), names: 0 }
    }

    /// A name that the program does not have yet. No use finds it until it is declared, which
    /// should be after its initial value has been written.
    pub fn fresh(&mut self, letter: char) -> Name {
        self.names += 1;
        Name(letter, self.names)
    }

    /// Makes `name` visible until the innermost scope ends. It shadows an earlier one.
    pub fn declare(&mut self, name: Name, kind: K) {
        let mut recent = self.declarations.iter_mut().enumerate().rev().take(REACH);
        let hides = recent.find(|(_, earlier)| earlier.name == name).map(|(position, earlier)| {
            earlier.is_hidden = true;
            position
        });
        self.declarations.push(Declaration {
            name,
            kind,
            is_local: true,
            is_global: !self.in_function(),
            hides,
            is_hidden: false,
        });
    }

    /// Declares a fresh name.
    pub fn declare_fresh(&mut self, letter: char, kind: K) -> Name {
        let name = self.fresh(letter);
        self.declare(name, kind);
        name
    }

    pub fn enter(&mut self, scope: Scope) {
        self.open.push(Open { scope, start: self.declarations.len() });
        self.mark_locals();
    }

    /// Ends the innermost scope.
    pub fn leave(&mut self) {
        let Some(Open { start, .. }) = self.open.pop() else { return };
        for ended in self.declarations.split_off(start) {
            match ended.hides.and_then(|position| self.declarations.get_mut(position)) {
                Some(shadowed) => shadowed.is_hidden = false,
                None => self.ended.push(ended.name),
            }
        }
        self.mark_locals();
    }

    pub fn in_function(&self) -> bool {
        self.open.iter().any(|open| open.scope.is_function())
    }

    /// The number of loops around this point, within the innermost function.
    pub fn loops(&self) -> usize {
        let inner = self.open.iter().rev().take_while(|open| !open.scope.is_function());
        inner.filter(|open| open.scope == Scope::Loop).count()
    }

    /// The visible declarations, the latest first.
    pub fn visible(&self) -> impl Iterator<Item = &Declaration<K>> + Clone {
        let start = self.start_of(|scope| scope == Scope::Isolated);
        self.declarations[start..].iter().rev().take(REACH).filter(|it| !it.is_hidden)
    }

    /// The declaration that `using` picks among the visible ones that `fits` accepts.
    pub fn resolve(&self, using: Use, fits: impl Fn(&Declaration<K>) -> bool) -> Resolved<K> {
        const UNDEFINED: Name = Name('u', 0);
        let lie = |name: Option<Name>| Resolved::Unfitting(name.unwrap_or(UNDEFINED));
        match using {
            Use::Visible(index) => cyclic(self.visible().filter(|it| fits(it)), index)
                .map_or(Resolved::Nothing, |found| Resolved::Fitting(found.clone())),
            Use::Undefined => lie(None),
            Use::WrongKind(index) => {
                lie(cyclic(self.visible().filter(|it| !fits(it)), index).map(|it| it.name))
            }
            Use::OutOfScope(index) => lie(cyclic(self.ended.iter().rev().copied(), index)),
        }
    }

    /// The name that `using` stands for, lie or not, unless nothing fits.
    pub fn name(&self, using: Use, fits: impl Fn(&Declaration<K>) -> bool) -> Option<Name> {
        match self.resolve(using, fits) {
            Resolved::Fitting(declaration) => Some(declaration.name),
            Resolved::Unfitting(name) => Some(name),
            Resolved::Nothing => None,
        }
    }

    /// The position of the first declaration of the innermost scope that `is_wanted`.
    fn start_of(&self, is_wanted: impl Fn(Scope) -> bool) -> usize {
        self.open.iter().rev().find(|open| is_wanted(open.scope)).map_or(0, |open| open.start)
    }

    fn mark_locals(&mut self) {
        let start = self.start_of(Scope::is_function);
        for (position, declaration) in self.declarations.iter_mut().enumerate().rev().take(REACH) {
            declaration.is_local = position >= start;
        }
    }
}

impl Scope {
    fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Isolated)
    }
}

/// The item at `index`, modulo the number of items.
fn cyclic<T>(mut items: impl Iterator<Item = T> + Clone, index: usize) -> Option<T> {
    items.clone().nth(index).or_else(|| items.nth(index.checked_rem(items.clone().count())?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick(scopes: &Scopes<char>, using: Use, kind: char) -> Option<Name> {
        scopes.name(using, |it| it.kind == kind)
    }

    #[test]
    fn a_use_counts_back_over_what_fits() {
        let mut scopes = Scopes::new();
        let [first, _, last] = ['i', 's', 'i'].map(|kind| scopes.declare_fresh('v', kind));
        let picks = [0, 1, 2].map(|index| pick(&scopes, Use::Visible(index), 'i'));
        assert_eq!(picks, [last, first, last].map(Some));
        assert_eq!(pick(&scopes, Use::Visible(0), 'f'), None);
    }

    #[test]
    fn a_name_is_shadowed_until_the_scope_ends() {
        let mut scopes = Scopes::new();
        let name = scopes.declare_fresh('v', 'i');
        scopes.enter(Scope::Block);
        scopes.declare(name, 's');
        assert_eq!(['i', 's'].map(|kind| pick(&scopes, Use::Visible(0), kind)), [None, Some(name)]);
        scopes.leave();
        assert_eq!(['i', 's'].map(|kind| pick(&scopes, Use::Visible(0), kind)), [Some(name), None]);
    }

    #[test]
    fn a_function_bounds_locals_and_loops() {
        let places = |scopes: &Scopes<char>| -> Vec<_> {
            scopes.visible().map(|it| (it.is_local, it.is_global)).collect()
        };
        let mut scopes = Scopes::new();
        scopes.enter(Scope::Loop);
        scopes.declare_fresh('v', 'i');
        scopes.enter(Scope::Function);
        scopes.declare_fresh('v', 'i');
        assert_eq!((places(&scopes), scopes.loops()), (vec![(true, false), (false, true)], 0));
        scopes.enter(Scope::Isolated);
        assert_eq!(places(&scopes), []);
        scopes.leave();
        scopes.leave();
        assert_eq!((places(&scopes), scopes.loops()), (vec![(true, true)], 1));
    }

    #[test]
    fn a_lie_never_gives_a_fitting_name() {
        let mut scopes = Scopes::new();
        let fitting = scopes.declare_fresh('v', 'i');
        for lie in [Use::Undefined, Use::WrongKind(0), Use::OutOfScope(0)] {
            assert!(pick(&scopes, lie, 'i').is_some_and(|name| name != fitting));
        }
        let other = scopes.declare_fresh('v', 's');
        scopes.enter(Scope::Block);
        let ended = scopes.declare_fresh('v', 'i');
        scopes.leave();
        assert_eq!(pick(&scopes, Use::WrongKind(3), 'i'), Some(other));
        assert_eq!(pick(&scopes, Use::OutOfScope(3), 'i'), Some(ended));
    }
}
