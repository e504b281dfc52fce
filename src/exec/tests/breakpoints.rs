//! What a runner sees of a stock program's blocks and comparisons.

#![cfg(target_arch = "x86_64")]

use std::sync::Arc;

use super::{ABRT, LONG, Program, runner};
use crate::exec::{BlockMap, Comparison, Ending, Feedback, Method, Protocol, Runner, Status};
use crate::input::Stimulus;
use crate::linux::Signal;

/// A runner that finds blocks, for each way to start a stock program's runs.
fn runners(program: &Program) -> impl Iterator<Item = (Runner, Arc<BlockMap>)> {
    let methods = Method::all(Protocol::Preload, true).filter(|method| method.binds_now);
    methods.map(Some).chain([None]).map(|method| {
        let (mut runner, blocks) = (runner(&program.target("{}"), method), BlockMap::new(1));
        runner.find_blocks(&blocks);
        (runner, blocks)
    })
}

fn with_plugin() -> Program {
    let plugin = r#"gcc -O2 -s -shared -fPIC -DPLUGIN tests/programs/probed.c -o "$0".so"#;
    Program::compile(&format!("{plugin} && gcc -O2 -s"), "probed.c")
}

/// The new blocks of a run that must succeed, which are then kept.
#[track_caller]
fn new_blocks(runner: &mut Runner, input: &str) -> Feedback {
    let run = runner.fuzz(Stimulus::plain(input.as_bytes()), LONG).unwrap();
    assert_eq!(run.ending, Ending::Ended(Status::Exit(0)), "{input}, forked: {}", run.is_forked);
    let mut feedback = run.feedback.unwrap();
    runner.keep_blocks(&mut feedback);
    feedback
}

#[test]
fn a_block_is_new_once_in_any_thread_child_or_plugin() {
    let program = with_plugin();
    for how in ["plain", "threads", "forks", "plugin"] {
        for (mut runner, blocks) in runners(&program) {
            let mut is_new =
                |text| !new_blocks(&mut runner, &format!("{how} {text}")).hits.is_empty();
            assert_eq!(
                ["a", "a", "x", "x", "y"].map(&mut is_new),
                [true, false, true, false, true],
                "{how}"
            );
            let used = blocks.reach().into_iter().filter(|module| module.reached > 0);
            assert_eq!(used.count(), if how == "plugin" { 2 } else { 1 });
        }
    }
}

#[test]
fn a_block_stays_armed_until_it_has_its_witnesses() {
    for (mut runner, _) in runners(&with_plugin()) {
        runner.find_blocks(&BlockMap::new(3));
        let mut count = |input| new_blocks(&mut runner, input).hits.last().map(|hit| hit.count);
        assert_eq!(["plain a"; 4].map(&mut count), [Some(1), Some(2), Some(3), None]);
    }
}

#[test]
fn a_branch_to_a_known_block_is_new_too() {
    for (mut runner, _) in runners(&with_plugin()) {
        new_blocks(&mut runner, "joins a");
        assert_eq!(["joins j"; 2].map(|it| new_blocks(&mut runner, it).hits.len()), [1, 0]);
    }
}

#[test]
fn a_map_has_all_of_an_inputs_blocks_and_no_others() {
    let program = with_plugin();
    for (mut runner, _) in runners(&program) {
        let first = new_blocks(&mut runner, "plugin x");
        let later = new_blocks(&mut runner, "plugin xy");
        let mut map =
            |input: &str| runner.map_blocks(Stimulus::plain(input.as_bytes()), LONG).unwrap();
        assert_eq!(map("plugin x"), first);
        assert_eq!(map("plugin xy"), first.with_blocks(&later));
    }
}

#[test]
fn a_run_that_is_not_kept_leaves_its_blocks_new() {
    for (mut runner, _) in runners(&with_plugin()) {
        new_blocks(&mut runner, "plain a");
        let mut crash = || runner.fuzz(Stimulus::plain(b"crashes x"), LONG).unwrap();
        let (first, second) = (crash(), crash());
        assert_eq!(first.ending, Ending::Ended(Status::Signal(ABRT)));
        assert_eq!(first.feedback, second.feedback);
        assert!(!new_blocks(&mut runner, "plain x").hits.is_empty());
        let undefined = runner.fuzz(Stimulus::plain(b"undefined"), LONG).unwrap();
        assert_eq!(undefined.ending, Ending::Ended(Status::Signal(Signal(libc::SIGILL))));
    }
}

#[test]
fn a_programs_own_traps_and_stops_keep_working() {
    for (mut runner, _) in runners(&with_plugin()) {
        assert!(!new_blocks(&mut runner, "traps").hits.is_empty());
        assert!(new_blocks(&mut runner, "traps").hits.is_empty());
        // The child is let go when it stops, so what it reaches afterwards is still to be seen.
        new_blocks(&mut runner, "plain a");
        new_blocks(&mut runner, "stops y");
        assert!(!new_blocks(&mut runner, "plain y").hits.is_empty());
    }
}

#[test]
fn numbers_and_a_whole_table_of_keywords_are_recorded() {
    for compiler in ["gcc -O2 -s", "clang -O2 -fno-plt", "afl-clang-fast", "gcc -fsanitize=address"]
    {
        let program = Program::compile(compiler, "probed.c");
        let input = Stimulus::plain(b"compares omega");
        let seen = runner(&program.target("{}"), None).comparisons(input, LONG).unwrap();
        for expected in [
            Comparison::Numbers { bytes: 4, operands: [20, 0xc0ff_ee42], is_constant: true },
            Comparison::Bytes([b"omega".to_vec(), b"alpha".to_vec()]),
            Comparison::Bytes([b"omega".to_vec(), b"zeta".to_vec()]),
        ] {
            assert!(seen.contains(&expected), "{compiler}: {expected:?} is not in {seen:?}");
        }
    }
}
