//! `-a structure`: edits a file's tree of parts, so that its lengths and checksums stay right.
//!
//! An edit goes down from the file, through one part on each level. It stops at a part to delete,
//! repeat, move or replace it, or else changes the bytes of the innermost.

mod borrowing;
mod leaves;
#[cfg(all(test, feature = "all"))]
mod tests;

use quickfuzz_formats::tree::{MOST_PARTS, Node, Part};
use quickfuzz_fuzzers::{Dictionary, Mutator};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::samples::LARGEST;

/// The share of mutants in which one length, offset or count is wrong on purpose.
const LIE_SHARE: f64 = 0.06;

/// How many edits a mutant gets, one of which is drawn.
const EDITS: [usize; 8] = [1, 1, 1, 1, 2, 2, 3, 6];

/// On each level, the chance that the edits that are left stay together there.
const TOGETHER: f64 = 0.5;

/// The chance that data is changed as it is, and not opened. This damages compressed streams.
const UNOPENED: f64 = 0.03;

/// The most bytes that the copies of a repeated part add.
const MOST_REPEATED: usize = 32 << 10;

/// After so many tries that give no new file, havoc takes over.
const ATTEMPTS: usize = 4;

/// All that one mutant is made from.
pub(super) struct Material<'a> {
    pub original: &'a [u8],
    pub donor: &'a [u8],
    pub dictionary: &'a Dictionary,
    pub havoc: &'a dyn Mutator,
}

struct Editor<'a> {
    material: &'a Material<'a>,
    /// The file itself, and the donor.
    files: [Part; 2],
    rng: Xoshiro256PlusPlus,
    /// Whether a lie is still to be told.
    must_lie: bool,
    /// How the latest part was chosen.
    is_by_size: bool,
}

/// The mutant that `seed` selects. A file that has no tree is mutated as bytes.
pub(super) fn mutate(material: &Material<'_>, seed: u64) -> Vec<u8> {
    let files = [material.original, material.donor].map(Part::file);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut editor = Editor { material, files, must_lie: false, is_by_size: rng.random(), rng };
    let root = editor.files[0].open();
    let mut mutants = root.iter().flat_map(|root| [root; ATTEMPTS]).map(|root| {
        editor.must_lie = editor.rng.random_bool(LIE_SHARE);
        let edits = editor.pick(&EDITS) - usize::from(editor.must_lie);
        editor.edit_node(root.clone(), edits.max(1), true)
    });
    match mutants.find(|it| it.bytes() != material.original && it.size() as u64 <= 2 * LARGEST) {
        Some(mutant) => mutant.bytes().to_vec(),
        None => editor.havoc(material.original, material.donor),
    }
}

impl Editor<'_> {
    /// Makes `edits` edits in a part.
    fn edit(&mut self, part: &Part, edits: usize) -> Part {
        let is_raw = part.has_bytes() && !part.is_item() && self.rng.random_bool(UNOPENED);
        match (!is_raw).then(|| part.open()).flatten() {
            Some(node) => self.edit_node(node, edits, false),
            None => self.edit_leaf(part),
        }
    }

    fn edit_node(&mut self, mut node: Node, mut edits: usize, is_root: bool) -> Part {
        while edits > 0 {
            let together = if self.rng.random_bool(TOGETHER) { edits } else { 1 };
            match node.spare().filter(|_| node.parts().is_empty() || self.rng.random_ratio(1, 4)) {
                Some(spare) => {
                    let item = self.borrow(spare).filter(|_| self.rng.random());
                    let item = item.unwrap_or_else(|| self.edit(spare, together));
                    node.parts_mut().push(item);
                }
                None => self.edit_one_of(node.parts_mut(), together),
            }
            edits -= together;
        }
        let lies_here = self.must_lie && (is_root || self.rng.random());
        let lying = lies_here.then(|| self.close_with_lie(&node)).flatten();
        self.must_lie &= lying.is_none();
        lying.unwrap_or_else(|| node.close())
    }

    fn edit_one_of(&mut self, parts: &mut Vec<Part>, edits: usize) {
        let Some(at) = self.choose(parts) else { return };
        let part = parts[at].clone();
        // A large part has many places for an edit inside it.
        let chance = (2.0 / (part.size() as f64).sqrt()).clamp(0.1, 0.45);
        if part.is_item() && self.rng.random_bool(chance) {
            return self.edit_list(parts, at);
        }
        let other =
            (!part.is_item() && self.rng.random_bool(chance / 3.0)).then(|| self.borrow(&part));
        parts[at] = other.flatten().unwrap_or_else(|| self.edit(&part, edits));
    }

    /// Changes the list of items that the one `at` this index belongs to.
    fn edit_list(&mut self, parts: &mut Vec<Part>, at: usize) {
        let first = parts[..at].iter().rposition(|it| !it.is_item()).map_or(0, |before| before + 1);
        let end = at + parts[at..].iter().take_while(|it| it.is_item()).count();
        let (item, other) = (parts[at].clone(), self.rng.random_range(first..end));
        let beside = at + usize::from(self.rng.random::<bool>());
        match self.rng.random_range(0..16) {
            0 | 1 => drop(parts.remove(at)),
            2 => drop(parts.drain(at.min(other)..=at.max(other))),
            3 => parts.swap(at, other),
            4 => parts[at.min(other)..=at.max(other)].rotate_left(1),
            5 => parts.insert(other, item),
            6 => {
                let most = (MOST_REPEATED / item.size().max(1)).clamp(1, MOST_PARTS);
                let copies = if self.rng.random_ratio(1, 4) { most } else { most.min(8) };
                let copies = self.magnitude(copies);
                parts.splice(at..at, std::iter::repeat_n(item, copies));
            }
            7 | 8 => parts.insert(beside, self.edit(&item, 1)),
            9..=11 => parts[at] = self.borrow(&item).unwrap_or_else(|| self.edit(&item, 1)),
            _ => parts.insert(beside, self.newcomer(&item)),
        }
    }

    /// Half of the time by size, so that neither a short header nor the bulk of a file is missed.
    /// The manner mostly lasts for several levels, or else few edits would get deep.
    fn choose(&mut self, parts: &[Part]) -> Option<usize> {
        self.is_by_size ^= self.rng.random_ratio(1, 4);
        let is_by_size = self.is_by_size;
        let weight = |part: &Part| match part.size() {
            0 => 2,
            size if is_by_size => 4 * size as u64,
            size => 4 + u64::from(size.ilog2()),
        };
        let total = parts.iter().map(weight).sum();
        let mut left = (total > 0).then(|| self.rng.random_range(0..total))?;
        parts.iter().position(|part| left.checked_sub(weight(part)).map(|it| left = it).is_none())
    }

    fn close_with_lie(&mut self, node: &Node) -> Option<Part> {
        let (step, boundary) = (self.magnitude(16) as u64, self.boundary(32));
        let lie: &dyn Fn(u64) -> u64 = match self.rng.random_range(0..4) {
            0 => &|actual| actual + step,
            1 => &|actual| actual.wrapping_sub(step),
            2 => &|actual| actual.wrapping_mul(step + 1) + 1,
            _ => &|actual| if actual == boundary { actual + 1 } else { boundary },
        };
        node.close_with_lie(self.rng.random::<u32>() as usize, lie)
    }

    fn pick<T: Copy + Default>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.rng).copied().unwrap_or_default()
    }

    /// A number from 1 to `most`, with each order of magnitude about as likely as any other.
    fn magnitude(&mut self, most: usize) -> usize {
        let bits = self.rng.random_range(0..=most.max(1).ilog2() + 1);
        self.rng.random_range(1..=most.clamp(1, 1 << bits))
    }
}
