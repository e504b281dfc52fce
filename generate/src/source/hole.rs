//! What derived generators ask of a source: a construction, a list, a number or a leaf.

use super::{CHOICE_COST, Feed, Source};
use crate::bounds::Bounds;
use crate::grammar::{Construction, REST, ROOT, RuleId};
use crate::plan::Plan;
use crate::plan::tables::{ChoiceNode, ListNode, Node, Pick};
use crate::sketch::{NO_STEP, Sketch, Step};
use crate::tape::{Choice, Span, siblings};
use crate::{FromLiteral, Generate, Literal};

/// The stack that generation may use: half of what Rust gives a thread by default.
const STACK: usize = 1 << 20;

type Item<'f> = dyn FnMut(&mut Source<'_>, Hole, usize) + 'f;

/// A place that wants a value.
#[derive(Clone, Copy)]
pub struct Hole {
    pub(super) rule: u32,
    /// The depth of the construction that holds it. At zero, only terminating ones are drawn.
    pub(super) depth: u32,
    /// What fills it, if the source's sketch has a step of this number.
    pub(super) step: u32,
}

/// A construction whose fields are being generated.
#[derive(Clone, Copy)]
pub struct Chosen {
    pub(super) pick: Pick,
    pub(super) depth: u32,
    /// That of the next field.
    pub(super) step: u32,
}

/// The holes of a list's items.
#[derive(Clone, Copy)]
pub(crate) struct Items {
    pub len: u32,
    next: Hole,
    have_steps: bool,
}

impl Items {
    #[inline]
    pub fn hole(&mut self) -> Hole {
        let hole = self.next;
        self.next.step = NO_STEP.min(hole.step + u32::from(self.have_steps));
        hole
    }
}

impl Hole {
    pub(crate) fn root(plan: &Plan) -> Self {
        Self { rule: ROOT as u32, depth: plan.settings.depth + 1, step: Sketch::ROOT }
    }

    /// Chooses a construction, which is to be ended by [`Chosen::close`] or [`Chosen::call`].
    // Not `#[inline]`: the models have thousands of types, and each would compile a copy.
    pub fn open(self, source: &mut Source<'_>) -> Chosen {
        source.fuel -= CHOICE_COST;
        if let Some(&Step { construction, depth, inside, .. }) = source.follow(self) {
            return Chosen {
                pick: source.plan.tables.picks[construction as usize],
                depth,
                step: inside,
            };
        }
        let Node::Choice(node) = &source.nodes[self.rule as usize] else { mismatch() };
        let depth = self.depth.saturating_sub(node.levels);
        let pick = if source.direct && !source.is_spent() {
            node.table(depth).draw(&mut source.rng)
        } else {
            source.plan.tables.picks[source.choose(self.rule, node, depth) as usize]
        };
        Chosen { pick, depth, step: NO_STEP }
    }

    /// The value of the literal that the tape has here, if it has one that is allowed.
    #[inline]
    pub fn literal<T: FromLiteral>(self, source: &mut Source<'_>) -> Option<T> {
        source.journal.as_ref()?;
        T::from_literal(self.any_literal(source)?).map(|(value, _)| value)
    }

    /// That literal itself.
    pub(crate) fn any_literal<'a>(self, source: &mut Source<'a>) -> Option<&'a Literal> {
        let (plan, journal) = (source.plan, source.journal.as_mut()?);
        let literal = journal.peek_literal()?;
        let role = plan.literals(self.rule_id())?.role(literal);
        role.filter(|&role| plan.settings.profile.allows(role))?;
        let choice = journal.read_plain()?;
        journal.write(choice.clone());
        source.fuel -= CHOICE_COST;
        Some(literal)
    }

    pub(crate) fn rule_id(self) -> RuleId {
        self.rule as usize
    }

    /// Runs a hand-written generator.
    #[inline]
    pub fn leaf<T>(self, source: &mut Source<'_>, draw: fn(&mut Source<'_>) -> T) -> T {
        self.leaf_with(source, draw)
    }

    #[inline]
    pub(crate) fn leaf_with<T>(
        self,
        source: &mut Source<'_>,
        draw: impl FnOnce(&mut Source<'_>) -> T,
    ) -> T {
        source.fuel -= CHOICE_COST;
        if !source.direct {
            source.enter_leaf(self.rule);
        }
        let value = draw(source);
        source.leave();
        value
    }

    /// Draws the rank of a number, and returns it with the bounds that give it meaning.
    #[inline]
    pub(crate) fn number<'a>(self, source: &mut Source<'a>) -> (&'a Bounds, u64) {
        let Node::Int(bounds) = &source.nodes[self.rule as usize] else { mismatch() };
        (bounds, source.ranked(bounds))
    }

    /// Draws an integer. It is not `#[inline]`, or each numeric field would compile a copy.
    pub(crate) fn integer(self, source: &mut Source<'_>) -> i128 {
        let (bounds, rank) = self.number(source);
        bounds.value(rank)
    }

    /// Calls `item` for each item of a list, with the most that are left, this one included.
    pub(crate) fn repeat(self, source: &mut Source<'_>, item: &mut Item<'_>) {
        let Node::List(list) = &source.nodes[self.rule as usize] else {
            return self.repeat_pattern(source, item);
        };
        let mut items = self.open_list(source);
        for done in 0..items.len {
            if done >= list.min && source.is_spent() {
                break;
            }
            item(source, items.hole(), (items.len - done) as usize);
        }
        source.leave();
    }

    /// Starts a list.
    #[inline]
    pub(crate) fn open_list(self, source: &mut Source<'_>) -> Items {
        let Node::List(list) = &source.nodes[self.rule as usize] else { mismatch() };
        source.fuel -= CHOICE_COST;
        let (len, step) = match source.follow(self) {
            Some(step) => {
                (step.times.min(list.longest(self.depth, source.choices_left())), step.inside)
            }
            None => (source.enter_list(self, list), NO_STEP),
        };
        Items {
            len,
            next: Hole { rule: list.item.rule, step, ..self },
            have_steps: list.item.has_step,
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn rule<'a>(self, source: &Source<'a>) -> &'a crate::grammar::Rule {
        &source.plan.grammar.rules[self.rule as usize]
    }

    /// A slice pattern has made the list's items the fields of a construction.
    fn repeat_pattern(self, source: &mut Source<'_>, item: &mut Item<'_>) {
        let mut chosen = self.open(source);
        for slot in &chosen.construction(source).fields {
            let hole = chosen.hole(source);
            if slot.name == REST { hole.repeat(source, item) } else { item(source, hole, 1) }
        }
        chosen.close(source);
    }
}

impl Chosen {
    /// The position of the chosen variant in its type; for a function, past them all.
    #[inline]
    pub fn arm(&self) -> u32 {
        self.pick.arm
    }

    #[inline]
    pub(crate) fn construction<'a>(&self, source: &Source<'a>) -> &'a Construction {
        &source.plan.grammar.constructions[self.pick.construction as usize]
    }

    /// The next field.
    #[inline]
    pub fn hole(&mut self, source: &Source<'_>) -> Hole {
        let field = source.fields[self.pick.first_field as usize];
        let hole = Hole { rule: field.rule, depth: self.depth, step: self.step };
        self.pick.first_field += 1;
        self.step += u32::from(field.has_step);
        hole
    }

    /// Generates the next field.
    #[inline]
    pub fn field<T: Generate>(&mut self, source: &mut Source<'_>) -> T {
        let hole = self.hole(source);
        T::generate(source, hole)
    }

    /// Ends the construction.
    #[inline]
    pub fn close(self, source: &mut Source<'_>) {
        source.leave();
    }
}

impl<'a> Source<'a> {
    /// The budget or the stack is used up, and the value is to end by the shortest way.
    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        self.fuel <= 0 || stack_position() < self.stack_limit
    }

    #[inline]
    fn choices_left(&self) -> usize {
        (self.fuel.max(0) / CHOICE_COST) as usize
    }

    /// The depth that holds for what a tape has at `depth`. A sample may nest deeper than new values.
    fn depth_on_tape(&self, depth: u32) -> u32 {
        let levels = self.journal.as_ref().map_or(0, |journal| journal.levels());
        depth.max((levels < self.plan.levels_on_tape).into())
    }

    /// Enters the hole's step, if it has one and the value may still grow.
    #[inline]
    fn follow(&mut self, hole: Hole) -> Option<&'a Step> {
        let step = self.steps.get(hole.step as usize).filter(|_| !self.is_spent())?;
        if !self.direct {
            self.enter(hole.rule, step.construction, &[]);
        }
        Some(step)
    }

    /// Chooses by the tape where it fits, and otherwise by the feed.
    fn choose(&mut self, rule: u32, node: &ChoiceNode, depth: u32) -> u32 {
        let plan = self.plan;
        let (spent, may_recurse) = (self.is_spent(), self.depth_on_tape(depth) > 0);
        let fits = |&id: &usize| {
            plan.grammar.constructions.get(id).is_some_and(|it| it.rule == rule as usize)
                && plan.allows(id)
                && (plan.analysis.terminating[id] || (may_recurse && !spent))
        };
        let recorded = self.read_span(rule);
        let pick = match recorded.map(|(id, _)| id as usize).filter(fits) {
            Some(id) => plan.tables.picks[id],
            None if spent => node.simplest,
            None => self.choose_anew(node, depth),
        };
        self.enter(rule, pick.construction, recorded.map_or(&[], |it| it.1));
        pick.construction
    }

    #[inline]
    fn choose_anew(&mut self, node: &ChoiceNode, depth: u32) -> Pick {
        let table = node.table(depth);
        match self.feed {
            Feed::Bytes([]) => node.simplest,
            Feed::Bytes(_) => table.get(self.fed(table.len() as u64 - 1).unwrap_or(0) as usize),
            Feed::Random => table.draw(&mut self.rng),
        }
    }

    /// Returns the length of the list.
    fn enter_list(&mut self, Hole { rule, depth, .. }: Hole, list: &ListNode) -> u32 {
        let recorded = self.read_span(rule);
        let depth = if recorded.is_some() { self.depth_on_tape(depth) } else { depth };
        let max = list.longest(depth, self.choices_left());
        self.enter(rule, list.construction, recorded.map_or(&[], |it| it.1));
        match (recorded, self.feed) {
            (Some((_, items)), _) => (siblings(items).count() as u32).clamp(list.min, max),
            (None, Feed::Bytes(_)) => {
                list.min + self.fed(u64::from(max - list.min).min(15)).unwrap_or(0) as u32
            }
            (None, _) => list.draw(max, &mut self.rng),
        }
    }

    fn enter_leaf(&mut self, rule: u32) {
        let recorded = self.read_span(rule);
        self.enter(rule, Span::LEAF, recorded.map_or(&[], |it| it.1));
    }

    fn read_span(&mut self, rule: u32) -> Option<(u32, &'a [Choice])> {
        self.journal.as_mut()?.read_span(rule)
    }

    #[inline(never)]
    pub(super) fn enter(&mut self, rule: u32, construction: u32, contents: &'a [Choice]) {
        if let Some(journal) = &mut self.journal {
            journal.enter(rule, construction, contents);
        }
    }

    #[inline]
    pub(crate) fn leave(&mut self) {
        if let Some(journal) = &mut self.journal {
            journal.leave();
        }
    }
}

/// Stacks grow downwards on every platform that Rust supports.
pub(super) fn stack_limit() -> usize {
    stack_position().saturating_sub(STACK)
}

#[inline]
fn stack_position() -> usize {
    let local = 0u8;
    (&raw const local).addr()
}

#[cold]
pub(super) fn mismatch() -> ! {
    panic!("`Generate::generate` does not follow `Generate::shape`; derive the trait")
}
