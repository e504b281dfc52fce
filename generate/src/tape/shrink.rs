//! Shrinks a value by editing its tape.
//!
//! The rules: a pass looks at one entry and proposes edits, boldest first. An edited tape is
//! replayed, so what is tested is always a value that the generator can make. It is tested only
//! if it is simpler than the best so far, which makes shrinking end. The passes are repeated
//! until a whole round gains nothing.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use super::{Choice, Span, Tape, siblings};
use crate::grammar::Kind;
use crate::plan::Plan;

type Pass = fn(&Plan, &Tape, usize) -> Vec<Edit>;

const PASSES: &[Pass] = &[prune, hoist, switch, lower, salvage];

enum Edit {
    Replace(Range<usize>, Vec<Choice>),
    /// The first range's place is taken by the second, which is inside it.
    Hoist(Range<usize>, Range<usize>),
    Switch(usize, Span, u32),
    /// `part` of `whole` takes the place of `target`, and `whole` is reset.
    Salvage {
        whole: Range<usize>,
        part: Range<usize>,
        target: Range<usize>,
    },
}

/// Hands out candidates one at a time, so that a test runner such as proptest's can drive it.
pub(crate) struct Shrinker {
    best: Tape,
    pass: usize,
    at: usize,
    /// How many of the edits at this place have been tried.
    tried: usize,
    gained: bool,
    seen: HashSet<u64>,
}

impl Shrinker {
    /// Starts from a recorded tape.
    pub fn new(best: Tape) -> Self {
        Self { best, pass: 0, at: 0, tried: 0, gained: false, seen: HashSet::new() }
    }

    pub fn best(&self) -> &Tape {
        &self.best
    }

    /// The next simpler value to test, with its tape. `replay` gives both for an edited tape.
    pub fn propose<T>(
        &mut self,
        plan: &Plan,
        replay: impl Fn(&Tape) -> (T, Tape),
    ) -> Option<(T, Tape)> {
        loop {
            let (value, tape) = replay(&self.next_edit(plan)?);
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&tape);
            if is_simpler(plan, &tape, &self.best) && self.seen.insert(hash) {
                return Some((value, tape));
            }
        }
    }

    /// Takes the latest proposal, which still fails, as the best so far.
    pub fn accept(&mut self, tape: Tape) {
        (self.best, self.tried, self.gained) = (tape, 0, true);
    }

    fn next_edit(&mut self, plan: &Plan) -> Option<Tape> {
        loop {
            if self.pass == PASSES.len() {
                if !std::mem::take(&mut self.gained) {
                    return None;
                }
                self.pass = 0;
            }
            if self.at >= self.best.0.len() {
                (self.pass, self.at) = (self.pass + 1, 0);
                continue;
            }
            let Some(edit) =
                PASSES[self.pass](plan, &self.best, self.at).into_iter().nth(self.tried)
            else {
                (self.at, self.tried) = (self.at + 1, 0);
                continue;
            };
            self.tried += 1;
            return Some(match edit {
                Edit::Replace(old, new) => self.best.replaced(old, &new),
                Edit::Hoist(old, new) => self.best.replaced(old, &self.best.0[new]),
                Edit::Switch(at, span, construction) => self.best.switched(at, span, construction),
                Edit::Salvage { whole, part, target } => {
                    let mut edits = [(whole, &[Choice::Gap][..]), (target, &self.best.0[part])];
                    // The later one goes first, so that the other's range stays right.
                    edits.sort_by_key(|(old, _)| old.start);
                    let [earlier, later] = edits;
                    self.best.replaced(later.0, later.1).replaced(earlier.0, earlier.1)
                }
            });
        }
    }
}

/// Fewer literals are simpler; then fewer entries; then, from the left, plainer constructions and
/// lower numbers.
fn is_simpler(plan: &Plan, tape: &Tape, than: &Tape) -> bool {
    let key = |choice: &Choice| match choice {
        Choice::Span(Span { construction: Span::LEAF, .. }) | Choice::Gap => (false, 0, 0),
        Choice::Span(span) => complexity(plan, span.construction as usize),
        Choice::Int(rank) => (false, *rank, 0),
        Choice::Literal(_) => (true, u64::MAX, 0),
        Choice::Bytes(bytes) => {
            (false, bytes.len() as u64, bytes.iter().filter(|&&byte| byte != 0).count())
        }
    };
    let by_entries = || tape.0.iter().map(key).cmp(than.0.iter().map(key));
    let is_literal = |choice: &&Choice| matches!(choice, Choice::Literal(_));
    let size = |tape: &Tape| (tape.0.iter().filter(is_literal).count(), tape.0.len());
    size(tape).cmp(&size(than)).then_with(by_entries).is_lt()
}

fn complexity(plan: &Plan, construction: usize) -> (bool, u64, usize) {
    (!plan.analysis.drawn[construction], plan.analysis.sizes[construction], construction)
}

/// Drops list items from this one on: all, half, and so on down to one. In a leaf, where the
/// meaning of entries is unknown, drops one or two. Failing that, resets the entry to the simplest.
fn prune(plan: &Plan, tape: &Tape, at: usize) -> Vec<Edit> {
    let parent = tape.0[..at].iter().enumerate().rev().find_map(|(start, choice)| match choice {
        Choice::Span(span) if start + choice.extent() > at => Some((span, start + choice.extent())),
        _ => None,
    });
    let mut edits = Vec::new();
    if let Some((parent, end)) = parent {
        let rest = siblings(&tape.0[at..end]).map(<[_]>::len);
        let most = match plan.grammar.rules[parent.rule as usize].kind {
            Kind::List(_) => usize::MAX,
            Kind::Leaf => 2,
            _ => 0,
        };
        for count in halves(rest.clone().take(most).count() as u64) {
            let dropped: usize = rest.clone().take(count as usize).sum();
            edits.push(Edit::Replace(at..at + dropped, Vec::new()));
        }
    }
    edits.push(Edit::Replace(tape.extent(at), vec![Choice::Gap]));
    edits
}

/// Replaces a span by each of the nearest spans of its own type inside it.
fn hoist(_: &Plan, tape: &Tape, at: usize) -> Vec<Edit> {
    let Choice::Span(outer) = tape.0[at] else {
        return Vec::new();
    };
    let (extent, mut inner, mut edits) = (tape.extent(at), at + 1, Vec::new());
    while inner < extent.end {
        if matches!(tape.0[inner], Choice::Span(span) if span.rule == outer.rule) {
            edits.push(Edit::Hoist(extent.clone(), tape.extent(inner)));
            inner = tape.extent(inner).end;
        } else {
            inner += 1;
        }
    }
    edits
}

/// Resets a span, but moves its largest part to a place of that type outside it: the second frame
/// of an animation, say, into the first, which cannot be dropped.
fn salvage(_: &Plan, tape: &Tape, at: usize) -> Vec<Edit> {
    /// Moving anything smaller would cost many tests, and save little.
    const LEAST_ENTRIES: usize = 4;

    let whole = tape.extent(at);
    if whole.len() <= LEAST_ENTRIES {
        return Vec::new();
    }
    let rule = |at: usize| match tape.0[at] {
        Choice::Span(span) => Some(span.rule),
        _ => None,
    };
    let before = (0..at).filter(|&other| tape.extent(other).end <= at);
    let outside = before.chain(whole.end..tape.0.len()).rev();
    let first_of_rule: HashMap<_, _> =
        outside.filter_map(|other| Some((rule(other)?, other))).collect();
    let moves = (at + 1..whole.end).filter_map(|inner| {
        Some((tape.extent(inner), tape.extent(*first_of_rule.get(&rule(inner)?)?)))
    });
    let largest = moves.max_by_key(|(part, _)| part.len());
    let largest = largest.filter(|(part, _)| part.len() >= LEAST_ENTRIES);
    Vec::from_iter(largest.map(|(part, target)| Edit::Salvage { whole, part, target }))
}

/// Tries a few simpler constructions on the same fields.
fn switch(plan: &Plan, tape: &Tape, at: usize) -> Vec<Edit> {
    let Choice::Span(span) = tape.0[at] else {
        return Vec::new();
    };
    simpler_constructions(plan, span).map(|id| Edit::Switch(at, span, id)).collect()
}

/// Those that share fields with the span's own come first.
pub(super) fn simpler_constructions(plan: &Plan, span: Span) -> impl Iterator<Item = u32> {
    /// A table of a hundred keywords should not cost a hundred tests.
    const MOST: usize = 4;

    let siblings = plan.grammar.rules[span.rule as usize].constructions.iter().copied();
    let mut simpler: Vec<_> = siblings
        .filter(|&id| plan.analysis.drawn[id])
        .filter(|&id| complexity(plan, id) < complexity(plan, span.construction as usize))
        .collect();
    let shared_fields = |id: usize| {
        let present = &plan.grammar.constructions[span.construction as usize];
        let fields = plan.grammar.constructions[id].children();
        fields.filter(|&field| present.children().any(|rule| rule == field)).count()
    };
    simpler.sort_by_key(|&id| (shared_fields(id) == 0, complexity(plan, id)));
    simpler.into_iter().take(MOST).map(|id| id as u32)
}

/// Lowers a number by half of itself, a quarter, and so on; zeroes parts of a run of bytes.
fn lower(_: &Plan, tape: &Tape, at: usize) -> Vec<Edit> {
    let lowered: Vec<_> = match &tape.0[at] {
        // Ranks alternate in sign, so steps that keep the sign come first.
        &Choice::Int(rank) => {
            let steps = halves(rank / 2).map(|step| 2 * step).chain((rank > 0).then_some(1));
            steps.map(|step| Choice::Int(rank - step)).collect()
        }
        Choice::Bytes(bytes) => {
            let zeroed = |part: Range<usize>| {
                let mut bytes = bytes.clone();
                bytes[part].fill(0);
                Choice::Bytes(bytes)
            };
            let len = bytes.len();
            let ends = halves(len as u64 / 2).map(|part| part as usize);
            ends.flat_map(|part| [zeroed(len - part..len), zeroed(0..part)]).collect()
        }
        Choice::Span(_) | Choice::Literal(_) | Choice::Gap => Vec::new(),
    };
    lowered.into_iter().map(|choice| Edit::Replace(at..at + 1, vec![choice])).collect()
}

/// `n`, `n / 2`, and so on down to 1.
fn halves(n: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(n), |n| Some(n / 2)).take_while(|&n| n > 0)
}
