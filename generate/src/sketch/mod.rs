//! The constructions of a value, drawn before the value is built.
//!
//! A profile can choose its sites only once it has seen them all. A sketch shows them at a fraction
//! of the value's cost, since it leaves out numbers and leaves, and builds nothing.

mod outline;
mod switch;

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::mem;

pub(crate) use self::outline::Outline;
use self::switch::Census;
use crate::plan::Plan;
use crate::plan::tables::{Node, Table};
use crate::source::{CHOICE_COST, Rng, scrambled};

/// The number of a step that no sketch has, and nor any of those that follow it.
pub(crate) const NO_STEP: u32 = 1 << 31;

/// The most steps whose memory is kept for the next sketch.
const MOST_SPARE: usize = 1 << 14;

thread_local! {
    /// Allocating these anew would add a tenth to the time of a small sketch.
    static SPARE: Cell<Buffers> = Cell::default();
}

/// What fills one hole: a construction or a list.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub construction: u32,
    /// The depth of its fields' holes.
    pub depth: u32,
    /// The length of a list, and otherwise 1.
    pub times: u32,
    /// The first of the steps that fill its holes. The others follow it.
    pub inside: u32,
}

/// A tree of steps. It stops short if the budget does.
pub(crate) struct Sketch<'a> {
    plan: &'a Plan,
    /// Selects the half of the constructions that are shunned (swarm testing).
    swarm: Option<u64>,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    /// The first holds the root.
    steps: Vec<Step>,
    /// The steps that have holes, in the order in which they are filled.
    holders: Vec<u32>,
    census: Census,
}

impl<'a> Sketch<'a> {
    /// The step of the whole value.
    pub const ROOT: u32 = 1;

    /// Draws a valid value.
    pub fn new(plan: &'a Plan, swarm: Option<u64>, rng: &mut Rng) -> Self {
        let mut buffers = SPARE.try_with(Cell::take).unwrap_or_default();
        buffers.holders.clear();
        buffers.steps.clear();
        buffers.steps.push(plan.outline.top);
        let mut sketch = Self { plan, swarm, buffers };
        sketch.fill(0, rng);
        sketch
    }

    pub fn steps(&self) -> &[Step] {
        &self.buffers.steps
    }

    /// Draws all that is inside the step `at`.
    fn fill(&mut self, at: u32, rng: &mut Rng) {
        let Self { plan, swarm, buffers: Buffers { steps, holders, .. } } = self;
        let most = (plan.settings.budget / CHOICE_COST as usize).min(NO_STEP as usize);
        let mut dice = Dice { plan, swarm: *swarm, most, rng: rng.clone() };
        let mut next = holders.len();
        holders.push(at);
        while let Some(&at) = holders.get(next) {
            let Step { construction, depth, times, .. } = steps[at as usize];
            let (rules, first) = (plan.outline.holes(construction), steps.len());
            if first + times as usize * rules.len() > most {
                holders.truncate(next);
                break;
            }
            steps[at as usize].inside = first as u32;
            for _ in 0..times {
                let mut at = steps.len() as u32;
                steps.extend(rules.iter().map(|&rule| {
                    let (step, has_holes) = dice.throw(rule, depth);
                    push_if(has_holes, holders, at);
                    at += 1;
                    step
                }));
            }
            next += 1;
        }
        *rng = dice.rng;
    }
}

/// Draws single steps.
struct Dice<'a> {
    plan: &'a Plan,
    swarm: Option<u64>,
    /// The longest list that the budget allows.
    most: usize,
    rng: Rng,
}

impl Dice<'_> {
    /// A step for a hole, and whether it has holes itself.
    #[inline(always)]
    fn throw(&mut self, rule: u32, depth: u32) -> (Step, bool) {
        let (construction, depth, times) = match &self.plan.tables.nodes[rule as usize] {
            Node::Choice(node) => {
                let depth = depth.saturating_sub(node.levels);
                (self.choose(node.table(depth)), depth, 1)
            }
            Node::List(list) => {
                (list.construction, depth, list.draw(list.longest(depth, self.most), &mut self.rng))
            }
            Node::Int(_) | Node::Opaque => unreachable!("an outline has no such hole"),
        };
        let has_holes = !self.plan.outline.holes(construction).is_empty() & (times > 0);
        (Step { construction, depth, times, inside: NO_STEP }, has_holes)
    }

    /// A shunned construction is drawn again up to three times. It gives way only to one that is as
    /// recursive, so that the favourites of one value cannot make it explode.
    #[inline(always)]
    fn choose(&mut self, table: Table<'_>) -> u32 {
        if table.len() == 1 {
            return table.get(0).construction;
        }
        let [first, second] = table.draw_two(&mut self.rng);
        let Some(key) = self.swarm else { return first };
        let terminating = |id: u32| self.plan.analysis.terminating[id as usize];
        let is_favoured = |id: u32| {
            (scrambled(key, id.into()) >> 63 == 0) & (terminating(id) == terminating(first))
        };
        // Drawing two at once is quicker than a branch that goes each way half of the time.
        let (is_first, is_second) = (is_favoured(first), is_favoured(second));
        if is_first | is_second {
            return select_unpredictable(is_first, first, second);
        }
        let better = |worse, id| select_unpredictable(is_favoured(id), id, worse);
        table.draw_two(&mut self.rng).into_iter().fold(first, better)
    }
}

impl Drop for Sketch<'_> {
    fn drop(&mut self) {
        if self.buffers.steps.len() <= MOST_SPARE {
            // This fails only while the thread ends.
            let _ = SPARE.try_with(|cell| cell.set(mem::take(&mut self.buffers)));
        }
    }
}

/// Has no branch, for a condition that none could foresee.
#[inline]
fn push_if<T>(is_wanted: bool, items: &mut Vec<T>, item: T) {
    items.push(item);
    items.truncate(items.len() - usize::from(!is_wanted));
}
