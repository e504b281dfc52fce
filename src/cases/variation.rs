//! Draws the options of a case from the lines of `--vary`, and changes them for its children.

use std::cmp::Reverse;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// On average, at most this many of the lines that may give nothing are drawn from for one case.
/// Dozens of switches at once would only cancel each other.
const OPTIONAL_LINES_A_CASE: usize = 6;

/// The share of the children whose options differ from their parent's.
const CHANGED_CHILDREN: f64 = 0.25;

/// All the lines of a campaign.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variation {
    lines: Vec<Line>,
    /// The alternatives that have words, the longest first.
    alternatives: Vec<Alternative>,
}

/// One value of `--vary`.
#[derive(Clone, Debug)]
struct Line {
    text: String,
    /// The words of each. Never empty.
    alternatives: Vec<Vec<String>>,
    /// The one without words, if the line is optional.
    nothing: Option<usize>,
}

/// One alternative of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Alternative {
    line: usize,
    index: usize,
}

impl Variation {
    /// Adds a line that was typed as `text`, and has at least one alternative.
    pub(crate) fn add(&mut self, text: String, alternatives: Vec<Vec<String>>) {
        let line = self.lines.len();
        let worded = (0..alternatives.len()).filter(|&index| !alternatives[index].is_empty());
        self.alternatives.extend(worded.map(|index| Alternative { line, index }));
        let nothing = alternatives.iter().position(Vec::is_empty);
        self.lines.push(Line { text, alternatives, nothing });
        let lines = &self.lines;
        self.alternatives.sort_by_key(|it| Reverse(lines[it.line].alternatives[it.index].len()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The lines as they were typed.
    pub(crate) fn texts(&self) -> Vec<String> {
        self.lines.iter().map(|line| line.text.clone()).collect()
    }

    /// Those that have words.
    pub(crate) fn alternatives(&self) -> &[Alternative] {
        &self.alternatives
    }

    pub(crate) fn words(&self, Alternative { line, index }: Alternative) -> &[String] {
        &self.lines[line].alternatives[index]
    }

    /// The options of a new case.
    pub(crate) fn draw(&self, seed: u64) -> Vec<String> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let optional = self.lines.iter().filter(|line| line.nothing.is_some()).count();
        let pick = |line: &Line| match line.nothing {
            Some(nothing) if below(optional, rng) >= OPTIONAL_LINES_A_CASE => nothing,
            _ => below(line.alternatives.len(), rng),
        };
        self.join(self.lines.iter().map(pick))
    }

    /// The options of a case that is made from one with the `parent` options.
    pub(crate) fn breed(&self, parent: &[String], seed: u64) -> Vec<String> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut picks = self.picks(parent);
        if !self.is_empty() && rng.random_bool(CHANGED_CHILDREN) {
            // Half of the changes hit a line that is in use, or else options would only pile up.
            let in_use = self.drawn_in(parent).choose(rng).map(|it| it.line);
            let line = in_use.filter(|_| rng.random());
            let line = line.unwrap_or_else(|| below(self.lines.len(), rng));
            let others = (0..self.lines[line].alternatives.len()).filter(|&it| it != picks[line]);
            picks[line] = others.choose(rng).unwrap_or(picks[line]);
        }
        self.join(picks)
    }

    /// What these lines can give that is most like `options`, which other lines may have given. A
    /// line that has no part in them gives nothing if it can, and else its first alternative.
    pub(crate) fn nearest(&self, options: &[String]) -> Vec<String> {
        self.join(self.picks(options))
    }

    /// As [`Variation::nearest`], with `alternative` in place of what its line would give.
    pub(crate) fn with(&self, options: &[String], alternative: Alternative) -> Vec<String> {
        let mut picks = self.picks(options);
        picks[alternative.line] = alternative.index;
        self.join(picks)
    }

    /// The alternatives whose words are in `options`, at most one of each line.
    pub(crate) fn drawn_in(&self, options: &[String]) -> Vec<Alternative> {
        let (mut rest, mut found): (Vec<_>, Vec<Alternative>) = (options.iter().collect(), vec![]);
        for &alternative in &self.alternatives {
            let words = self.words(alternative);
            let at = rest.windows(words.len()).position(|it| it.iter().copied().eq(words));
            if let Some(at) = at.filter(|_| found.iter().all(|it| it.line != alternative.line)) {
                rest.drain(at..at + words.len());
                found.push(alternative);
            }
        }
        found
    }

    /// For each line, the index of its alternative.
    fn picks(&self, options: &[String]) -> Vec<usize> {
        let mut picks: Vec<_> = self.lines.iter().map(|line| line.nothing.unwrap_or(0)).collect();
        self.drawn_in(options).into_iter().for_each(|it| picks[it.line] = it.index);
        picks
    }

    fn join(&self, picks: impl IntoIterator<Item = usize>) -> Vec<String> {
        let words = self.lines.iter().zip(picks).flat_map(|(line, pick)| &line.alternatives[pick]);
        words.cloned().collect()
    }
}

/// The same on a machine of any word size.
fn below(bound: usize, rng: &mut impl Rng) -> usize {
    rng.random_range(0..bound as u64) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn words(text: &str) -> Vec<String> {
        text.split_whitespace().map(String::from).collect()
    }

    fn variation(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Variation {
        let mut variation = Variation::default();
        for line in lines {
            variation.add(line.as_ref().into(), line.as_ref().split('|').map(words).collect());
        }
        variation
    }

    fn switches(count: usize) -> Variation {
        variation((0..count).map(|number| format!("-{number}|")))
    }

    #[test]
    fn a_few_lines_give_every_combination_equally_often() {
        let (variation, mut counts) = (variation(["A|B C|", "x|y"]), BTreeMap::<_, u32>::new());
        (0..6000).for_each(|seed| *counts.entry(variation.draw(seed).join(" ")).or_default() += 1);
        assert!(counts.keys().eq(["A x", "A y", "B C x", "B C y", "x", "y"]), "{counts:?}");
        assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
    }

    #[test]
    fn dozens_of_switches_give_a_few_at_a_time_however_long_they_are_bred() {
        let variation = switches(60);
        let drawn: usize = (0..1000).map(|seed| variation.draw(seed).len()).sum();
        assert!((2800..3200).contains(&drawn), "{drawn}");
        let bred = (0..2000).fold(Vec::new(), |parent, seed| variation.breed(&parent, seed));
        assert!(bred.len() < 15, "{bred:?}");
    }

    #[test]
    fn most_children_keep_the_options_and_the_others_change_one_line() {
        let (variation, parent) = (switches(20), words("-3 -7"));
        let changes = |seed| {
            let child = variation.breed(&parent, seed);
            let kept = child.iter().filter(|word| parent.contains(word)).count();
            child.len() + parent.len() - 2 * kept
        };
        assert_eq!((0..1000).map(changes).max(), Some(1));
        assert!((200..300).contains(&(0..1000).map(changes).sum::<usize>()));
    }

    #[test]
    fn stored_options_keep_only_what_the_lines_still_offer() {
        let variation = variation(["list|test", "-q|", "-q 5|-s 5|"]);
        assert_eq!(variation.nearest(&words("--gone -q 5 test")), words("test -q 5"));
        assert_eq!(variation.nearest(&words("-s 6")), words("list"));
        assert_eq!(Variation::default().nearest(&words("-q")), words(""));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_was_drawn_or_bred_is_recognised(
            lines in prop::collection::vec(prop::collection::vec(0..3_usize, 1..4), 0..10),
            seed in any::<u64>(),
        ) {
            let text = |(line, lengths): (usize, &Vec<usize>)| {
                let alternative = |(index, &length): (usize, &usize)| match length {
                    0 => String::new(),
                    _ => format!("-{line}.{index}{}", " value".repeat(length - 1)),
                };
                lengths.iter().enumerate().map(alternative).collect::<Vec<_>>().join("|")
            };
            let variation = variation(lines.iter().enumerate().map(text));
            let drawn = variation.draw(seed);
            for options in [variation.breed(&drawn, seed), drawn] {
                prop_assert_eq!(variation.nearest(&options), options);
            }
        }
    }
}
