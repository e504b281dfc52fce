use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quickfuzz_generate::{Generator, Profile, Tape};

use crate::{Program, Tree};

thread_local! {
    static PROGRAMS: Generator<Program> = Generator::builder().profile(Profile::Mixed).depth(6).build().unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_tape_gives_its_value_again_also_from_a_file(seed: u64) {
        let programs = PROGRAMS.with(Clone::clone);
        let (program, tape) = programs.record(seed);
        prop_assert_eq!(&programs.generate(seed), &program);
        prop_assert_eq!(programs.replay(&Tape::from_bytes(&tape.to_bytes()).unwrap()), program);
    }

    #[test]
    fn a_damaged_tape_is_refused_or_gives_a_value(seed: u64, damage in vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let programs = PROGRAMS.with(Clone::clone);
        let mut bytes = programs.record(seed).1.to_bytes();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte % 32;
        }
        let tape = Tape::from_bytes(&bytes).unwrap_or_default();
        prop_assert!(!programs.replay(&tape).body.is_empty());
        prop_assert!(programs.describe(&tape).starts_with("Program"));
    }

    #[test]
    fn a_tape_keeps_to_the_limits_of_the_generator_that_replays_it(seed: u64) {
        let deep = Generator::<Tree>::builder().size(500).build().unwrap();
        let shallow = Generator::<Tree>::builder().depth(2).without("Tree::Bud").build().unwrap();
        let tree = shallow.replay(&deep.record(seed).1);
        let text = format!("{tree:?}");
        prop_assert!(tree.depth() <= 2 && !text.contains("Bud"));
        prop_assert!(shallow.replay(&PROGRAMS.with(|programs| programs.record(seed).1)).depth() <= 2);
    }

    #[test]
    fn any_bytes_give_a_plain_value(bytes in vec(any::<u8>(), 0..300)) {
        prop_assert!(!PROGRAMS.with(|programs| programs.generate_from(&bytes)).is_cut);
    }
}

#[test]
fn the_empty_tape_gives_the_simplest_value() {
    let simplest = PROGRAMS.with(|programs| programs.describe(&Tape::default()));
    assert_eq!(simplest, r#"Program { body: [Comment(Comment(""))], is_cut: false }"#);
}

#[test]
fn a_large_value_is_printed_in_lines() {
    let generator = Generator::<Program>::builder().size(2000).build().unwrap();
    let text = (0..20)
        .map(|seed| generator.describe(&generator.record(seed).1))
        .max_by_key(String::len)
        .unwrap();
    assert!(text.lines().count() > 100 && text.lines().all(|line| line.chars().count() < 200));
}
