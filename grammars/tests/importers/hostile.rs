//! No description and no sample, however damaged, causes a panic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use quickfuzz_formats::{EncodeError, Options, Profile};

use crate::{EXAMPLES, import, model, read};

/// Each replaces a few bytes by some from elsewhere in the file.
fn edits() -> impl Strategy<Value = Vec<[usize; 4]>> {
    prop::collection::vec([0..10_000_usize, 0..12, 0..10_000, 0..12], 1..4)
}

fn edited(mut bytes: Vec<u8>, edits: &[[usize; 4]]) -> Vec<u8> {
    for &[at, len, from, added] in edits {
        let range = |at: usize, len: usize| {
            at % (bytes.len() + 1)..(at % (bytes.len() + 1) + len).min(bytes.len())
        };
        let (old, new) = (range(at, len), bytes[range(from, added)].to_vec());
        bytes.splice(old, new);
    }
    bytes
}

fn runner() -> TestRunner {
    TestRunner::new(Config {
        cases: 120,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

#[test]
fn a_damaged_description_gives_an_error_or_files() {
    for name in EXAMPLES {
        let test =
            |edits: Vec<_>| {
                let text = edited(read(name).unwrap().into_bytes(), &edits);
                match import(name, &String::from_utf8_lossy(&text)) {
                    Err(error) => prop_assert!(!error.message.is_empty()),
                    Ok(imported) => {
                        let model = imported.format.model(&Options::default()).unwrap();
                        prop_assert!((0..5).all(|seed| !matches!(
                            model.generate(seed),
                            Err(EncodeError::Panic(_))
                        )));
                    }
                }
                Ok(())
            };
        runner().run(&edits(), test).unwrap();
    }
}

#[test]
fn a_damaged_sample_is_refused_or_can_be_written() {
    for name in EXAMPLES {
        let model = model(name, &read(name).unwrap(), Profile::Mixed, &["Flaw::None"]);
        let test = |(seed, edits): (u64, Vec<_>)| {
            let tape = model.parse(&edited(model.generate(seed).unwrap(), &edits));
            prop_assert!(tape.is_none_or(|tape| model.replay(&tape).is_ok()));
            Ok(())
        };
        runner().run(&(any::<u64>(), edits()), test).unwrap();
    }
}
