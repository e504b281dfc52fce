//! Makes a neighbour of a value by editing its tape.
//!
//! An edit may leave gaps, which the replay fills at random. It need not respect any limit of
//! length, range or depth, since the replay does.

use rand::RngCore;

use super::sites::{Site, sites};
use super::{Choice, Span, Tape, siblings};
use crate::bounds::up_to;
use crate::grammar::Kind;
use crate::plan::Plan;
use crate::profile::{self, Role, RoleWeights, weighted};
use crate::source::{Rng, scrambled};

/// Gives `None` where the tape has nothing for it to work on.
type Edit = fn(&mut Mutation<'_>, &Tape) -> Option<Tape>;

const EDITS: &[Edit] = &[
    regenerate,
    switch,
    switch,
    change_value,
    change_value,
    splice,
    splice,
    insert_fresh,
    insert_fresh,
    insert_borrowed,
    insert_borrowed,
    delete,
    repeat,
    swap,
    depart,
    depart,
];

/// How many edits make one mutation.
const HEIGHTS: [u32; 8] = [1, 1, 1, 2, 2, 3, 4, 8];

/// How many edits may turn out not to apply.
const MISSES: u32 = 16;

/// The most entries that one repetition adds.
const MOST_REPEATED: usize = 2048;

struct Mutation<'a> {
    plan: &'a Plan,
    donor: &'a Tape,
    rng: &'a mut Rng,
}

/// Both tapes must [belong to](belongs_to) the plan.
pub(crate) fn mutate(plan: &Plan, tape: &Tape, donor: &Tape, rng: &mut Rng) -> Tape {
    let mutation = &mut Mutation { plan, donor, rng };
    let mut edited = None;
    let (mut left, mut misses) = (mutation.pick(&HEIGHTS), 0);
    while left > 0 && misses < MISSES {
        match mutation.pick(EDITS)(mutation, edited.as_ref().unwrap_or(tape)) {
            Some(next) => (edited, left) = (Some(next), left - 1),
            None => misses += 1,
        }
    }
    edited.unwrap_or_default()
}

/// Whether each span names one of the plan's rules, and one of that rule's constructions.
pub(crate) fn belongs_to(plan: &Plan, tape: &Tape) -> bool {
    let (rules, constructions) = (&plan.grammar.rules, &plan.grammar.constructions);
    spans(tape).all(|(_, span)| match constructions.get(span.construction as usize) {
        Some(construction) => construction.rule == span.rule as usize,
        None => span.construction == Span::LEAF && (span.rule as usize) < rules.len(),
    })
}

fn spans(tape: &Tape) -> impl Iterator<Item = (usize, Span)> + Clone {
    tape.0.iter().enumerate().filter_map(|(at, choice)| match choice {
        Choice::Span(span) => Some((at, *span)),
        _ => None,
    })
}

impl Mutation<'_> {
    fn below(&mut self, end: usize) -> usize {
        up_to(end as u64 - 1, self.rng) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn any<T>(&mut self, mut options: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = options.clone().count();
        (count > 0).then(|| options.nth(self.below(count)))?
    }

    /// Half of the time each label has the same chance, however many options share it: else the
    /// one header of a file would hardly ever be chosen among its thousand records.
    fn fairly<T>(&mut self, options: impl Iterator<Item = (u64, T)> + Clone) -> Option<T> {
        let (key, is_by_label) = (self.rng.next_u64(), self.below(2) == 0);
        let shuffled = |&label: &u64| scrambled(key, label);
        let labels = options.clone().map(|(label, _)| label);
        let chosen = is_by_label.then(|| labels.min_by_key(shuffled)).flatten();
        let fitting = options.filter(move |(label, _)| chosen.is_none_or(|it| it == *label));
        self.any(fitting).map(|(_, option)| option)
    }

    fn span(&mut self, tape: &Tape, fits: impl Fn(Span) -> bool) -> Option<(usize, Span)> {
        let options = spans(tape).filter(|&(_, span)| fits(span));
        self.fairly(options.map(|(at, span)| (span.rule.into(), (at, span))))
    }

    /// Another span of this rule, from the donor or from the tape itself.
    fn borrow(&mut self, tape: &Tape, rule: usize) -> Option<Vec<Choice>> {
        let lender = if self.below(4) == 0 { tape } else { self.donor };
        let (at, _) = self.any(spans(lender).filter(|(_, span)| span.rule as usize == rule))?;
        Some(lender.0[lender.extent(at)].to_vec())
    }

    /// Lets `change` rearrange the items of a list that has at least `least`. It is also told
    /// the items' rule.
    fn edit_list(
        &mut self,
        tape: &Tape,
        least: usize,
        change: impl FnOnce(&mut Self, &mut Vec<Vec<Choice>>, usize) -> Option<()>,
    ) -> Option<Tape> {
        let grammar = &self.plan.grammar;
        let is_list = |span: Span| matches!(grammar.rules[span.rule as usize].kind, Kind::List(_));
        let (at, span) = self.span(tape, |span| is_list(span) && span.len as usize >= least)?;
        let extent = tape.extent(at);
        let mut items: Vec<_> = siblings(&tape.0[at + 1..extent.end]).map(<[_]>::to_vec).collect();
        if items.len() < least {
            return None;
        }
        let item_rule = grammar.constructions.get(span.construction as usize)?.children().next()?;
        change(self, &mut items, item_rule)?;
        let len = items.iter().map(Vec::len).sum::<usize>() as u32;
        let head = Choice::Span(Span { len, ..span });
        let new: Vec<_> = [head].into_iter().chain(items.into_iter().flatten()).collect();
        Some(tape.replaced(extent, &new))
    }
}

fn regenerate(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    let (at, _) = mutation.span(tape, |_| true)?;
    Some(tape.replaced(tape.extent(at), &[Choice::Gap]))
}

/// Another plain construction on the same fields. The weights play no part, so that rare ones
/// get their turn.
fn switch(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    let plan = mutation.plan;
    let choices = |span: Span| &plan.grammar.rules[span.rule as usize].constructions;
    let (at, span) = mutation.span(tape, |span| choices(span).len() > 1)?;
    let others = choices(span).iter().filter(|&&id| id != span.construction as usize);
    let other = mutation.any(others.filter(|&&id| plan.analysis.drawn[id]))?;
    Some(tape.switched(at, span, *other as u32))
}

fn change_value(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    // A value's label is the span before it, and how far back that is.
    let values = tape.0.iter().enumerate().scan((0, 0), |(start, rule), (at, choice)| {
        Some(match choice {
            Choice::Span(span) => {
                (*start, *rule) = (at, u64::from(span.rule));
                None
            }
            _ => Some((*rule << 8 | (at - *start).min(8) as u64, at)),
        })
    });
    let at = mutation.fairly(values.flatten())?;
    let changed = match (&tape.0[at], mutation.below(6)) {
        (&Choice::Int(rank), 0) => Choice::Int(rank.saturating_add(1 + mutation.below(4) as u64)),
        (&Choice::Int(rank), 1) => Choice::Int(rank.saturating_sub(1 + mutation.below(4) as u64)),
        (&Choice::Int(rank), 2) => Choice::Int(rank ^ 1 << mutation.below(12)),
        (Choice::Bytes(bytes), 0..4) if !bytes.is_empty() => {
            let mut bytes = bytes.clone();
            bytes[mutation.below(bytes.len())] = mutation.rng.next_u64() as u8;
            Choice::Bytes(bytes)
        }
        _ => Choice::Gap,
    };
    Some(tape.replaced(at..at + 1, &[changed]))
}

fn splice(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    let (at, span) = mutation.span(tape, |_| true)?;
    let borrowed = mutation.borrow(tape, span.rule as usize)?;
    (borrowed != tape.0[tape.extent(at)]).then(|| tape.replaced(tape.extent(at), &borrowed))
}

fn insert_fresh(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    mutation.edit_list(tape, 0, |mutation, items, _| {
        items.insert(mutation.below(items.len() + 1), vec![Choice::Gap]);
        Some(())
    })
}

fn insert_borrowed(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    mutation.edit_list(tape, 0, |mutation, items, rule| {
        items.insert(mutation.below(items.len() + 1), mutation.borrow(tape, rule)?);
        Some(())
    })
}

fn delete(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    mutation.edit_list(tape, 1, |mutation, items, _| {
        let start = mutation.below(items.len());
        items.drain(start..=start + mutation.below(items.len() - start));
        Some(())
    })
}

fn repeat(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    mutation.edit_list(tape, 1, |mutation, items, _| {
        let at = mutation.below(items.len());
        let item = items[at].clone();
        let times = mutation.pick(&[1, 1, 1, 2, 4, 16, 64, 256]).min(MOST_REPEATED / item.len());
        items.splice(at..at, std::iter::repeat_n(item, times));
        (times > 0).then_some(())
    })
}

fn swap(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    mutation.edit_list(tape, 2, |mutation, items, _| {
        let (first, second) = (mutation.below(items.len()), mutation.below(items.len()));
        items.swap(first, second);
        (items[first] != items[second]).then_some(())
    })
}

/// Adds one lie, extreme or exotic construction, if the profile allows any. As in a new value,
/// each field has the same chance however often it occurs.
fn depart(mutation: &mut Mutation<'_>, tape: &Tape) -> Option<Tape> {
    let (plan, roles) =
        (mutation.plan, RoleWeights::ones(&[Role::Lie, Role::Extreme, Role::Exotic]));
    let weight = |site: &Site| plan.switchable[site.span.rule as usize].of(roles);
    let mut sites = sites(plan, tape);
    sites.retain(|it| weight(it) > 0.0 && plan.analysis.drawn[it.span.construction as usize]);
    sites.sort_by_key(|site| site.holder);
    let fields = sites.chunk_by(|one, other| one.holder == other.holder);
    let field = weighted(fields.map(|sites| (weight(&sites[0]), sites)), mutation.rng)?;
    let site = mutation.any(field.iter())?;
    let other = profile::departure(plan, site.span.rule, roles, true, mutation.rng)?;
    Some(tape.switched(site.at, site.span, other as u32))
}
