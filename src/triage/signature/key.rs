//! Writes clues as a signature.

use std::collections::BTreeMap;

use super::clues::{Clues, Shape};
use crate::stack::{self, Frame};

/// A function that is on the stack this often is recursing.
const RECURSION: usize = 16;

/// A function that is on a recursing stack this often is part of the cycle, and not at its end.
const IN_CYCLE: usize = 3;

/// Further functions of a long cycle add little to telling it.
const MOST_SYNONYMS: usize = 16;

impl Clues {
    pub(super) fn key(&self) -> String {
        if let Some((error, routine)) = self.recursion() {
            return format!("{error} in {routine}");
        }
        let (frames, name): (_, fn(&Frame) -> String) = match self.shape {
            Shape::Running => (stack::without_passing(&self.stack), Frame::routine),
            _ => (&*self.stack, Frame::place),
        };
        let places: Vec<_> =
            without_recursion(frames).into_iter().take(self.depth).map(name).collect();
        let at = self.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        let link = if places.is_empty() { "" } else { " in " };
        format!("{}{at}{link}{}", self.error, places.join(" < "))
    }

    pub(super) fn synonyms(&self) -> Vec<String> {
        if let Some((error, _)) = self.recursion() {
            let cycle = counts(&self.stack).into_iter().filter(|&(_, count)| count >= IN_CYCLE);
            let names = cycle.map(|(routine, _)| format!("{error} in {routine}"));
            return names.take(MOST_SYNONYMS).collect();
        }
        let innermost = stack::own_frames(&self.stack).next().filter(|_| self.depth == 0);
        let function = innermost.and_then(|frame| frame.function.as_ref());
        Vec::from_iter(function.map(|function| format!("{} in {function}", self.key())))
    }

    /// The error and the function that stand for a recursion. Where its stack happens to end
    /// differs from run to run.
    fn recursion(&self) -> Option<(&str, String)> {
        let (error, least) = match self.shape {
            Shape::Exact => return None,
            Shape::Overflow => ("stack overflow", RECURSION),
            Shape::ShortOverflow => (&*self.error, 1),
            Shape::Running => (&*self.error, IN_CYCLE),
        };
        let (routine, _) = most_frequent(&self.stack).filter(|&(_, count)| count >= least)?;
        // A loop that a recursion has called is told by itself.
        let innermost = stack::own_frames(&self.stack).next()?.routine();
        let is_inside = self.shape != Shape::Running || counts(&self.stack)[&innermost] > 1;
        is_inside.then_some((error, routine))
    }
}

/// The target's own frames with each cycle of calls cut out, so that how deeply the input was
/// nested makes no difference.
pub(super) fn without_recursion(stack: &[Frame]) -> Vec<&Frame> {
    let mut kept: Vec<(String, &Frame)> = Vec::new();
    for frame in stack::own_frames(stack) {
        let routine = frame.routine();
        match kept.iter().position(|(known, _)| *known == routine) {
            Some(first) => kept.truncate(first + 1),
            None => kept.push((routine, frame)),
        }
    }
    kept.into_iter().map(|(_, frame)| frame).collect()
}

/// The function that is most often on the stack. A stack cut off anywhere in a cycle has each of
/// its functions equally often, give or take one, and of those the first by name is chosen.
fn most_frequent(stack: &[Frame]) -> Option<(String, usize)> {
    let counts = counts(stack);
    let most = *counts.values().max()?;
    counts.into_iter().find(|&(_, count)| count == most || (count > 1 && count + 1 == most))
}

fn counts(stack: &[Frame]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for frame in stack::own_frames(stack) {
        *counts.entry(frame.routine()).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key of a stack with a function for each letter.
    fn key(letters: &str, is_overflow: bool) -> String {
        let frame = |name: char| Frame {
            function: Some(name.to_string()),
            runtime: name == '_',
            ..Frame::default()
        };
        let shape = if is_overflow { Shape::Overflow } else { Shape::Exact };
        Clues { shape, ..Clues::new("error", letters.chars().map(frame).collect()) }.key()
    }

    #[test]
    fn neither_the_runtime_nor_nesting_changes_a_key() {
        for stack in ["xvm", "__xvm_", "xvavm", "xvavovavm", "xvvvmz"] {
            assert_eq!(key(stack, false), "error in x < v < m", "{stack}");
        }
    }

    #[test]
    fn an_overflow_has_one_key_wherever_the_stack_runs_out() {
        let cycle = "cbd".repeat(100);
        for leaf in ["", "a", "_", "aa"] {
            for (start, end) in [(0, 250), (1, 250), (2, 251), (1, 252), (0, 252)] {
                let stack = format!("{leaf}{}", &cycle[start..end]);
                assert_eq!(key(&stack, true), "stack overflow in b");
            }
        }
    }
}
