//! The engine for libFuzzer harnesses, which `preload/harness/` calls in a loop.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, iter};

use super::link::{Link, Wiring};
use super::persistent::{Answer, Callee, Persistent};
use super::preload;
use crate::exec::coverage::MOST_EDGES;
use crate::exec::harness::protocol::{
    BYTES, CHECK_LEAKS, CONSTANT, MAY_LEAK, MOST_REGIONS, ORDER_BITS, RECORD,
};
use crate::exec::method::protocol::HARNESS;
use crate::exec::supervisor::program::Program;
use crate::exec::{Comparison, harness};
use crate::linux::maps;

/// Only a fresh process has to tell where a block was allocated. libFuzzer's handlers are not there
/// to give an abort its stack. A full quarantine costs a new server many page faults.
const ASAN_DEFAULTS: &str =
    "malloc_context_size=0:handle_abort=1:handle_sigill=1:quarantine_size_mb=16:";

/// The fresh process that looks for a leak takes a tenth of a second.
const LEAK_CHECK_EVERY: Duration = Duration::from_secs(2);

pub(super) struct Harness {
    edges: usize,
    checks_leaks_from: Instant,
}

/// Makes `program` call its harness in a loop, and leave its counts in the map.
pub(super) fn prepare(
    program: &mut Program,
    distances: &[u64],
    map_id: i32,
) -> io::Result<(File, Wiring)> {
    program.prepend("ASAN_OPTIONS", ASAN_DEFAULTS)?;
    preload::load_library(program, &[&[HARNESS, map_id as u64], distances].concat())
}

/// Tells a server that has just greeted where its counters are.
pub(super) fn connect(mut link: Link, exchange: File) -> io::Result<Persistent<Harness>> {
    let files = maps::read(link.pid)?;
    let has_code = |path: &String| files.iter().any(|it| it.is_code && it.path == *path);
    let mut seen = HashSet::new();
    let firsts = files.iter().filter(|it| it.is_file() && it.start_in_file == 0);
    // A sanitizer may have mapped a file once more, to read its symbols.
    let loaded = firsts.filter(|it| has_code(&it.path) && seen.insert(&it.path));
    let regions = loaded.filter_map(|it| harness::counters(Path::new(&it.path), it.range.start));
    let mut words: Vec<_> = regions.flat_map(|it| [it.start, it.end - it.start]).collect();
    words.resize(2 * MOST_REGIONS, 0);
    let lengths = words.iter().skip(1).step_by(2);
    let edges = lengths.map(|&length| (length as usize).next_multiple_of(size_of::<u64>())).sum();
    if edges > MOST_EDGES {
        return Err(io::Error::other(format!("it has more than {MOST_EDGES} edges")));
    }
    preload::write_words(&exchange, &words)?;
    link.send(0)?;
    // The first input must not overwrite the list before that has been read.
    link.receive()?;
    Ok(Persistent::new(link, exchange, Harness { edges, checks_leaks_from: Instant::now() }))
}

impl Callee for Harness {
    const SHARES_INPUT: bool = true;

    fn order(&mut self, length: usize, is_recorded: bool) -> io::Result<u32> {
        let flag = match is_recorded {
            true => RECORD,
            false if Instant::now() >= self.checks_leaks_from => CHECK_LEAKS,
            false => 0,
        };
        Ok(u32::try_from(length << ORDER_BITS).map_err(io::Error::other)? | flag)
    }

    fn read_answer(&mut self, status: u8, left: &[u8]) -> Answer {
        let is_inconclusive = status == MAY_LEAK;
        if is_inconclusive {
            self.checks_leaks_from = Instant::now() + LEAK_CHECK_EVERY;
        }
        Answer { code: 0, is_inconclusive, comparisons: read_comparisons(left) }
    }

    fn edges(&self) -> usize {
        self.edges
    }
}

/// Each is given once, in the order of the log.
fn read_comparisons(mut log: &[u8]) -> Vec<Comparison> {
    let next = || {
        let &[tag, left, right] = log.split_off(..3)?.as_array()?;
        let (left, right) = (log.split_off(..left.into())?, log.split_off(..right.into())?);
        if tag == BYTES {
            return Some(Comparison::of_bytes([left.to_vec(), right.to_vec()]));
        }
        let operands = [*left.as_array()?, *right.as_array()?].map(u64::from_le_bytes);
        let width = Some(tag & !CONSTANT).filter(|width| [1, 2, 4, 8].contains(width))?;
        Some(Comparison::of_numbers(width, operands, tag & CONSTANT != 0))
    };
    let mut seen = HashSet::new();
    iter::from_fn(next).flatten().filter(|comparison| seen.insert(comparison.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_read_as_far_as_it_is_whole() {
        let number =
            [&[2 | CONSTANT, 8, 8][..], &7_u64.to_le_bytes(), &9_u64.to_le_bytes()].concat();
        let log = [&number[..], b"\0\x02\x02abab", &number, b"\0\x01\x02xyz"].concat();
        let all = [
            Comparison::Numbers { bytes: 2, operands: [7, 9], is_constant: true },
            Comparison::Bytes([b"x".into(), b"yz".into()]),
        ];
        assert_eq!(read_comparisons(&log), all);
        assert!((0..log.len()).all(|end| all[..1].starts_with(&read_comparisons(&log[..end]))));
    }
}
