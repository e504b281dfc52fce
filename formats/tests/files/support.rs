//! Generates files, and edits their trees.

use quickfuzz_formats::tree::Part;
use quickfuzz_formats::{EncodeError, Format, Model, Options, Profile};

/// A format with its options.
pub struct Files {
    format: &'static Format,
    options: Options,
}

impl Files {
    pub fn of(name: &str) -> Self {
        let format = quickfuzz_formats::all().find(|format| format.name() == name).unwrap();
        Self { format, options: Options::default() }
    }

    /// Files that are quick to make and to read.
    pub fn small(name: &str, profile: Profile) -> Self {
        Self::of(name).profile(profile).size(8).budget(32 << 10)
    }

    pub fn profile(mut self, profile: Profile) -> Self {
        self.options.profile = profile;
        self
    }

    pub fn size(mut self, size: u32) -> Self {
        self.options.size = size;
        self
    }

    pub fn budget(mut self, budget: usize) -> Self {
        self.options.budget = budget;
        self
    }

    pub fn only(mut self, names: &[&str]) -> Self {
        self.options.only.extend(names.iter().map(ToString::to_string));
        self
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.options.without.extend(names.iter().map(ToString::to_string));
        self
    }

    pub fn favouring(mut self, names: &[&str], factor: f64) -> Self {
        self.options.weights.extend(names.iter().map(|name| (name.to_string(), factor)));
        self
    }

    pub fn model(&self) -> Model {
        self.format.model(&self.options).unwrap()
    }

    /// Those of the first `count` seeds, each of which must give one.
    pub fn first(&self, count: u64) -> impl Iterator<Item = Vec<u8>> + use<> {
        let model = self.model();
        (0..count).map(move |seed| model.generate(seed).unwrap())
    }

    /// Those of the first `count` seeds that fit in the budget.
    pub fn fitting(&self, count: u64) -> impl Iterator<Item = Vec<u8>> + use<> {
        let (format, model) = (self.format, self.model());
        (0..count).filter_map(move |seed| match model.generate(seed) {
            Ok(file) => Some(file),
            Err(EncodeError::OverBudget(_)) => None,
            Err(error) => panic!("{format:?}, seed {seed}: {error}"),
        })
    }
}

/// With `edit` applied to the parts at each level, from the innermost out.
pub fn edited(part: &Part, edit: &dyn Fn(&mut Vec<Part>)) -> Part {
    let Some(mut node) = part.open() else { return part.clone() };
    node.parts_mut().iter_mut().for_each(|part| *part = edited(part, edit));
    edit(node.parts_mut());
    node.close()
}

/// With `edit` applied to the parts that this path of indexes leads to.
pub fn edited_at(part: &Part, path: &[usize], edit: &dyn Fn(&mut Vec<Part>)) -> Part {
    let mut node = part.open().unwrap();
    match path {
        [] => edit(node.parts_mut()),
        [at, rest @ ..] => node.parts_mut()[*at] = edited_at(&node.parts()[*at], rest, edit),
    }
    node.close()
}

/// With every part of it written anew.
pub fn rewritten(part: &Part) -> Part {
    edited(part, &|_| {})
}

pub fn depth(part: &Part) -> usize {
    part.open().map_or(0, |node| 1 + node.parts().iter().map(depth).max().unwrap_or(0))
}
