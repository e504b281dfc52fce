//! Turns the comparisons of one run into changes that are worth a run each.

use std::cmp::Reverse;

use super::edits::{Change, Edit, Layout};
use super::integer::Integer;
use super::matches::{self, Match};
use super::queue::fingerprint;
use crate::exec::Comparison;

/// The most changes for one run, and for one operand.
const MOST_PROPOSALS: usize = 256;
const MOST_MATCHES: usize = 8;

/// For runs of two, three and four constants, how many matches of each are combined.
const MATCHES_IN_GROUPS: [(usize, usize); 3] = [(2, 4), (3, 2), (4, 2)];

/// The worth of a constant with two bytes that chance would hardly give.
const MAGIC: i32 = 6;

#[derive(Debug)]
pub(super) struct Proposal {
    pub change: Change,
    /// How likely it is to reach something new. Only a positive one is tried.
    pub promise: i32,
    /// The same for the same operands in the same fields of any file.
    pub key: u64,
    /// Whether it puts in a value that the target surely looks for.
    pub is_magic: bool,
}

/// An operand that the file could be given.
struct Goal {
    matches: Vec<Match>,
    /// How unlikely it is that mutation would find it.
    worth: i32,
    /// Whether it is put in together with its neighbours.
    is_constant: bool,
}

struct Proposer<'a> {
    layout: &'a Layout<'a>,
    may_patch: bool,
    goals: Vec<Goal>,
}

/// The most promising first. Unless `may_patch`, all are changes of the tape. `penalty` tells
/// what a key has lost of its promise.
pub(super) fn propose(
    layout: &Layout<'_>,
    comparisons: &[Comparison],
    may_patch: bool,
    penalty: impl Fn(u64) -> i32,
) -> Vec<Proposal> {
    let mut proposer = Proposer { layout, may_patch, goals: Vec::new() };
    comparisons.iter().for_each(|comparison| proposer.add(comparison));

    let mut rated = Vec::new();
    let mut rate = |matches: &[&Match], worth: i32, is_magic| {
        let keys: Vec<_> = matches.iter().map(|it| key(layout, &it.edit)).collect();
        let (key, evidence) = (fingerprint(&keys), matches.iter().map(|it| it.evidence).min());
        let promise = worth + evidence.unwrap_or(0) - penalty(key);
        let edits = || matches.iter().map(|it| it.edit.clone()).collect::<Vec<_>>();
        rated.extend((promise > 0).then(|| (promise, key, is_magic, edits())));
    };
    for Goal { matches, worth, is_constant } in &proposer.goals {
        matches.iter().for_each(|it| rate(&[it], *worth, *is_constant && *worth >= MAGIC));
    }
    // Where a compiler has joined tests without a branch, no one of them reaches anything alone.
    let constants: Vec<_> = proposer.goals.iter().filter(|goal| goal.is_constant).collect();
    for (length, most) in MATCHES_IN_GROUPS {
        for goals in constants.windows(length) {
            let worth = goals.iter().map(|goal| goal.worth).max().unwrap_or(0);
            if worth >= MAGIC {
                let worth = worth + 1 - length as i32;
                combinations(goals, most).iter().for_each(|matches| rate(matches, worth, true));
            }
        }
    }
    rated.sort_by_key(|&(promise, ..)| Reverse(promise));
    let proposals = rated.into_iter().filter_map(|(promise, key, is_magic, edits)| {
        Some(Proposal { change: layout.change(&edits)?, promise, key, is_magic })
    });
    proposals.take(MOST_PROPOSALS).collect()
}

impl Proposer<'_> {
    fn add(&mut self, comparison: &Comparison) {
        match comparison {
            &Comparison::Numbers { bytes, operands, is_constant } => {
                let [first, second] = operands.map(|bits| Integer::new(bits, bytes.into()));
                self.add_numbers(first, second, is_constant);
                if !is_constant {
                    self.add_numbers(second, first, false);
                }
            }
            Comparison::Bytes([first, second]) => {
                for (have, want) in [(first, second), (second, first)] {
                    let matches = matches::of_strings(self.layout, have, want);
                    self.add_goal(matches, 2 + worth(want), true);
                }
            }
        }
    }

    fn add_numbers(&mut self, have: Integer, want: Integer, is_constant: bool) {
        let worth = worth(&want.bits.to_le_bytes()) + 2 * i32::from(is_constant);
        let matches = matches::of_numbers(self.layout, have, want);
        let is_found = !matches.is_empty();
        self.add_goal(matches, worth, is_constant);
        // The comparison may be one of order.
        for near in [want.plus(1), want.plus(-1)].into_iter().filter(|&it| is_found && it != have) {
            let mut matches = matches::of_numbers(self.layout, have, near);
            matches.truncate(2);
            self.add_goal(matches, worth.min(MAGIC) - 3, false);
        }
        // Two fields may have been packed into one register, in either order.
        if worth >= MAGIC && (have.bytes == 8 || (have.bytes == 4 && !is_found)) {
            let halves = have.halves().into_iter().zip(want.halves());
            for (have, want) in halves.filter(|(have, want)| have != want) {
                self.add_goal(matches::of_numbers(self.layout, have, want), worth - 2, is_constant);
            }
        }
    }

    fn add_goal(&mut self, mut matches: Vec<Match>, worth: i32, is_constant: bool) {
        matches.retain(|it| self.may_patch || self.layout.field_of(&it.edit).is_some());
        matches.truncate(MOST_MATCHES);
        self.goals.extend((!matches.is_empty()).then_some(Goal { matches, worth, is_constant }));
    }
}

/// Two for each byte that chance would hardly give, up to four of them.
fn worth(want: &[u8]) -> i32 {
    2 * want.iter().filter(|&&byte| byte != 0 && byte != 0xff).count().clamp(1, 4) as i32
}

/// Each way to take one of the first `most` matches of each goal.
fn combinations<'a>(goals: &[&'a Goal], most: usize) -> Vec<Vec<&'a Match>> {
    goals.iter().fold(vec![Vec::new()], |starts, goal| {
        let longer = starts.iter().flat_map(|start: &Vec<&Match>| {
            goal.matches.iter().take(most).map(move |next| [start, &[next][..]].concat())
        });
        longer.collect()
    })
}

/// Where the tape has no field, the bytes before an edit stand for one.
fn key(layout: &Layout<'_>, edit: &Edit) -> u64 {
    let label = layout.field_of(edit).map(|field| field.place.label());
    match edit {
        Edit::Put(_, literal) => fingerprint((label, literal)),
        Edit::Patch(patch) => {
            let before = &layout.file[patch.range.start.saturating_sub(1)..patch.range.start];
            fingerprint((label.ok_or(before), &patch.new))
        }
    }
}
