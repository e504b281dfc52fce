//! Shrinks a file without knowing its format, by deleting ever shorter parts of it.

use std::ops::{ControlFlow, Range};

use super::search::{Answer, Search};

/// In a file this short, parts of each length up to this are tried at every offset.
const SHORT_FILE: usize = 64;
const SHORT_PART: usize = 4;

pub(super) fn shrink(search: &mut Search<'_>) -> ControlFlow<()> {
    search.offer(&[])?;
    loop {
        let before = search.best().len();
        cut_end(search)?;
        delete_lines(search)?;
        delete_blocks(search)?;
        if search.best().len() == before {
            delete_short_parts(search)?;
        }
        if search.best().len() == before {
            return ControlFlow::Continue(());
        }
    }
}

fn delete(search: &mut Search<'_>, part: Range<usize>) -> Answer {
    let best = search.best();
    search.offer(&[&best[..part.start], &best[part.end.min(best.len())..]].concat())
}

/// A reader never gets to what follows its crash, so bisection finds the shortest start that fails.
pub(super) fn cut_end(search: &mut Search<'_>) -> ControlFlow<()> {
    let mut too_short = 0;
    while too_short + 1 < search.best().len() {
        let middle = too_short.midpoint(search.best().len());
        if !delete(search, middle..usize::MAX)? {
            too_short = middle;
        }
    }
    ControlFlow::Continue(())
}

/// In text, half of the lines at a time, then a quarter, and so on.
fn delete_lines(search: &mut Search<'_>) -> ControlFlow<()> {
    if search.best().contains(&0) {
        return ControlFlow::Continue(());
    }
    let lines = |text: &[u8]| -> Vec<usize> {
        text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::len).collect()
    };
    for count in halves(lines(search.best()).len() / 2) {
        let mut start = 0;
        for group in lines(search.best()).chunks(count) {
            let length: usize = group.iter().sum();
            if !delete(search, start..start + length)? {
                start += length;
            }
        }
    }
    ControlFlow::Continue(())
}

fn delete_blocks(search: &mut Search<'_>) -> ControlFlow<()> {
    for length in halves(search.best().len().next_power_of_two() / 2) {
        sweep(search, length, length)?;
    }
    ControlFlow::Continue(())
}

/// Finds the fields and records that begin at no multiple of their length.
fn delete_short_parts(search: &mut Search<'_>) -> ControlFlow<()> {
    if search.best().len() > SHORT_FILE {
        return ControlFlow::Continue(());
    }
    (2..=SHORT_PART).rev().try_for_each(|length| sweep(search, length, 1))
}

fn sweep(search: &mut Search<'_>, length: usize, step: usize) -> ControlFlow<()> {
    let mut start = 0;
    while start < search.best().len() {
        if !delete(search, start..start + length)? {
            start += step;
        }
    }
    ControlFlow::Continue(())
}

pub(super) fn halves(start: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(start), |n| Some(n / 2)).take_while(|&n| n > 0)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn only_the_needed_bytes_are_left_and_no_file_is_tried_twice(
            input in prop::collection::vec(prop_oneof![20 => 1_u8..20, 1 => 200_u8..], 0..300),
        ) {
            let needed = |file: &[u8]| -> Vec<u8> {
                file.iter().copied().filter(|&byte| byte >= 200).collect()
            };
            let mut tried = HashSet::new();
            let mut passes = |file: &[u8]| {
                assert!(tried.insert(file.to_vec()));
                ControlFlow::Continue(needed(file) == needed(&input))
            };
            let mut search = Search::new(&input, None, &mut passes);
            prop_assert!(shrink(&mut search).is_continue());
            prop_assert_eq!(search.best(), needed(&input));
        }
    }
}
