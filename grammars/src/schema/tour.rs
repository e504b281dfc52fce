//! Steers the search for cases, so that each alternative of a schema comes to be in one.

use std::collections::{BTreeMap, HashMap};

use super::logic::Id;

/// An alternative: its `anyOf`, `oneOf` or `if`, and its position there.
pub(super) type Arm = (Id, usize);

#[derive(Default)]
pub(super) struct Tour {
    choices: BTreeMap<Id, Choice>,
    /// The alternative that the present search is for, and those that lead to it.
    goal: HashMap<Id, usize>,
}

struct Choice {
    /// The alternative inside which it was first met.
    within: Option<Arm>,
    /// For each of its own, whether it is in a case or has been searched for.
    is_done: Vec<bool>,
}

impl Tour {
    pub fn meet(&mut self, id: Id, arms: usize, within: Option<Arm>) {
        self.choices.entry(id).or_insert_with(|| Choice { within, is_done: vec![false; arms] });
    }

    pub fn finish(&mut self, (id, arm): Arm) {
        self.choices.entry(id).and_modify(|choice| choice.is_done[arm] = true);
    }

    /// Takes the next goal, and says whether there is one.
    pub fn advance(&mut self) -> bool {
        let open =
            |(&id, choice): (&Id, &Choice)| Some((id, choice.is_done.iter().position(|&it| !it)?));
        let next = self.choices.iter().find_map(open).inspect(|&arm| self.finish(arm));
        self.goal = std::iter::successors(next, |(id, _)| self.choices.get(id)?.within).collect();
        next.is_some()
    }

    /// Such a choice is made before the others, which could rule the goal out.
    pub fn leads_to_goal(&self, id: Id) -> bool {
        self.goal.contains_key(&id)
    }

    /// The lowest is tried first.
    pub fn rank(&self, (id, arm): Arm) -> impl Ord + use<> {
        (self.goal.get(&id) != Some(&arm), self.choices.get(&id).is_some_and(|it| it.is_done[arm]))
    }
}
