//! The built-in mutator: a short stack of random edits, after the havoc stage of AFL.

mod binary;
mod borrowed;
mod text;

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Failure, Mutator, Request};

/// A mutant is at most twice as long as its original, plus this.
const SLACK: usize = 4096;

/// The share of edits that use the dictionary, and likewise the donor.
const BORROWED_SHARE: f64 = 0.2;

/// One kind of edit. It leaves the bytes alone where it finds nothing to work on.
type Edit = fn(&mut Editor);

pub(crate) struct Havoc;

impl Mutator for Havoc {
    fn mutate(&self, requests: &[Request<'_>]) -> Vec<Result<Vec<u8>, Failure>> {
        requests.iter().map(|request| Ok(havoc(request))).collect()
    }
}

fn havoc(&Request { original, seed, tokens, donor }: &Request<'_>) -> Vec<u8> {
    let mut editor = Editor {
        bytes: original.to_vec(),
        limit: original.len() * 2 + SLACK,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
    };
    // Parsers of text stop at the first stray byte, so most of their edits keep to whole tokens.
    let text_share = if text::is_text(original) { 0.8 } else { 0.02 };
    while editor.bytes == original {
        for _ in 0..editor.stack_height() {
            if !tokens.is_empty() && editor.rng.random_bool(BORROWED_SHARE) {
                borrowed::put_token(&mut editor, tokens);
                continue;
            }
            if !donor.is_empty() && editor.rng.random_bool(BORROWED_SHARE) {
                borrowed::put_part(&mut editor, donor);
                continue;
            }
            let is_text = editor.rng.random_bool(text_share);
            let edit = editor.pick(if is_text { text::EDITS } else { binary::EDITS });
            edit(&mut editor);
        }
    }
    editor.bytes
}

/// The bytes being mutated, and the random choices that edits share.
struct Editor {
    bytes: Vec<u8>,
    limit: usize,
    rng: Xoshiro256PlusPlus,
}

impl Editor {
    /// Mostly one or two: without feedback, each further edit is likelier to get the file refused
    /// early than to reach something new.
    fn stack_height(&mut self) -> usize {
        let height = self.pick(&[1, 1, 1, 1, 2, 2, 2, 3, 4, 4, 8, 16, 32]);
        height.min(self.bytes.len() / 8 + 1)
    }

    /// Drawn as 64 bits, so that a seed means the same on every machine.
    fn below(&mut self, end: usize) -> usize {
        self.rng.random_range(0..end as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A number from 1 to `most`, with each order of magnitude about as likely as any other.
    fn magnitude(&mut self, most: usize) -> usize {
        let bits = self.below(most.ilog2() as usize + 2);
        1 + self.below(most.min(1 << bits))
    }

    /// A position from 0 to `last`, favouring the two ends, where headers and directories are.
    fn position(&mut self, last: usize) -> usize {
        let near = last.min(128) + 1;
        match self.below(8) {
            0 => self.below(near),
            1 => last - self.below(near),
            _ => self.below(last + 1),
        }
    }

    /// Somewhere to insert.
    fn gap(&mut self) -> usize {
        self.position(self.bytes.len())
    }

    /// Exactly `length` adjacent bytes, if there are that many.
    fn field(&mut self, length: usize) -> Option<Range<usize>> {
        let start = self.position(self.bytes.len().checked_sub(length)?);
        Some(start..start + length)
    }

    /// One or more adjacent bytes, if there are any.
    fn block(&mut self) -> Option<Range<usize>> {
        let length = self.magnitude(self.bytes.len().max(1));
        self.field(length)
    }

    /// The only way to grow: what would pass the limit is cut from the end of `new`.
    fn replace(&mut self, range: Range<usize>, new: &[u8]) {
        let room = self.limit - (self.bytes.len() - range.len());
        self.bytes.splice(range, new.iter().copied().take(room));
    }

    fn insert(&mut self, at: usize, new: &[u8]) {
        self.replace(at..at, new);
    }

    /// Follows a non-empty range with whole copies of itself, from one to as many as fit.
    fn repeat(&mut self, range: Range<usize>) {
        let most = (self.limit - self.bytes.len()) / range.len();
        if most > 0 {
            let count = self.magnitude(most);
            let copies = self.bytes[range.clone()].repeat(count);
            self.insert(range.end, &copies);
        }
    }

    /// Exchanges two ranges, unless they overlap.
    fn swap(&mut self, a: Range<usize>, b: Range<usize>) {
        let (first, second) = if a.start <= b.start { (a, b) } else { (b, a) };
        if first.end <= second.start {
            let between = first.end..second.start;
            let whole = first.start..second.end;
            let swapped = [second, between, first].map(|part| &self.bytes[part]).concat();
            self.bytes[whole].copy_from_slice(&swapped);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &[u8] = b"first = 10\nsecond = f(first, \"two\")\nthird = [3]\n";

    fn havoc(original: &[u8], seed: u64) -> Vec<u8> {
        super::havoc(&Request::new(original, seed))
    }

    fn mutants(original: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        (0..5000).map(|seed| havoc(original, seed))
    }

    fn holds(bytes: &[u8], part: &[u8]) -> bool {
        memchr::memmem::find(bytes, part).is_some()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_mutant_is_new_bounded_and_repeatable(
            original in prop_oneof![
                prop::collection::vec(any::<u8>(), 0..3),
                prop::collection::vec(any::<u8>(), 0..200),
                "[a-c0-9(){}<>\" \n]{0,60}".prop_map(String::into_bytes),
            ],
            seed: u64,
        ) {
            let mutant = havoc(&original, seed);
            prop_assert_ne!(&mutant, &original);
            prop_assert!(mutant.len() <= original.len() * 2 + SLACK);
            prop_assert_eq!(mutant, havoc(&original, seed));
        }
    }

    #[test]
    fn every_edit_changes_something() {
        for (index, edit) in binary::EDITS.iter().chain(text::EDITS).enumerate() {
            let changes = |seed| {
                let mut editor = Editor {
                    bytes: TEXT.to_vec(),
                    limit: SLACK,
                    rng: Xoshiro256PlusPlus::seed_from_u64(seed),
                };
                edit(&mut editor);
                editor.bytes != TEXT
            };
            assert!((0..20).any(changes), "edit {index}");
        }
    }

    #[test]
    fn tokens_and_parts_of_a_donor_are_put_in() {
        let dictionary = crate::Dictionary::parse(b"\"<![CDATA[\"").unwrap();
        for original in [TEXT, &[1; 32], &[]] {
            let request = |seed| Request::new(original, seed).with_dictionary(&dictionary);
            let mutate = |seed| super::havoc(&request(seed).with_donor(b"of another file"));
            let all: Vec<_> = (0..500).map(mutate).collect();
            assert!(all.iter().filter(|mutant| holds(mutant, b"<![CDATA[")).count() > 50);
            assert!(all.iter().any(|mutant| holds(mutant, b"another")));
        }
    }

    #[test]
    fn seeds_give_different_mutants() {
        let original: Vec<u8> = (0..=255).collect();
        assert!(mutants(&original).collect::<HashSet<_>>().len() > 4800);
    }

    #[test]
    fn boundaries_are_written_in_both_byte_orders() {
        for boundary in [i32::MAX.to_le_bytes(), i32::MAX.to_be_bytes()] {
            assert!(mutants(&[1; 32]).any(|mutant| holds(&mutant, &boundary)));
        }
    }

    #[test]
    fn text_is_edited_by_lines_numbers_and_brackets() {
        let all: Vec<_> = mutants(TEXT).collect();
        assert!(all.contains(&b"first = 10\nthird = [3]\n".to_vec()));
        assert!(all.iter().any(|mutant| holds(mutant, b"[[[3]]]")));
        assert!(all.iter().any(|mutant| holds(mutant, b" 2147483648\n")));
        let still_text = all.iter().filter(|mutant| text::is_text(mutant)).count();
        assert!(still_text > all.len() * 2 / 3, "{still_text}");
    }
}
