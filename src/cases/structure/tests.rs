use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quickfuzz_fuzzers::Kind;

use super::*;
use crate::cases::{Controls, Samples};

const JSON: &[u8] = br#"{"name": "first", "sizes": [1, 2, 3], "inner": {"is_set": true}}"#;

fn mutant(original: &[u8], donor: &[u8], seed: u64) -> Vec<u8> {
    let havoc = &*Kind::Havoc.mutator(Default::default()).unwrap();
    let dictionary = &Dictionary::parse(b"\"xyzzy\"").unwrap();
    mutate(&Material { original, donor, dictionary, havoc }, seed)
}

#[test]
fn most_mutants_of_json_are_json_and_each_kind_of_edit_occurs() {
    let all: Vec<_> = (0..3000).map(|seed| mutant(JSON, br#"[{"other": null}]"#, seed)).collect();
    assert!(all.iter().collect::<HashSet<_>>().len() > 1000);
    let is_json = |text: &&Vec<u8>| serde_json::from_slice::<serde_json::Value>(text).is_ok();
    let valid: Vec<_> = all.iter().filter(is_json).map(|it| String::from_utf8_lossy(it)).collect();
    assert!(valid.len() > 1500, "{}", valid.len());
    for sign in ["[1, 3]", "[1, 2, 2, 3]", "[1, 3, 2]", r#""other": null"#, r#""xyzzy""#] {
        assert!(valid.iter().any(|text| text.contains(sign)), "{sign}");
    }
}

/// The readers get ever stranger files, as they do in a guided campaign.
#[test]
fn mutants_of_mutants_are_always_new() {
    const NAMES: [&str; 16] = [
        "png", "jpeg", "gif", "tiff", "wav", "ogg", "ttf", "x509", "crt", "pdf", "zip", "tar",
        "gzip", "xml", "json", "python",
    ];
    for format in quickfuzz_formats::all().filter(|format| NAMES.contains(&format.name())) {
        let controls = Controls::new(format, &Samples::default());
        for (start, [first, donor]) in (0..).step_by(100).zip(controls.files().array_windows()) {
            (start..start + 12).fold(first.clone(), |file, seed| {
                let next = mutant(&file, donor, seed);
                assert!(next != file, "{format:?} {seed}");
                if next.len() < 8 << 10 { next } else { file }
            });
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_a_new_and_repeatable_mutant(
        original in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..40),
            "[a1(){}<>/\\[\\]\"',: \n\\\\]{0,40}".prop_map(String::into_bytes),
        ],
        seed: u64,
    ) {
        let first = mutant(&original, JSON, seed);
        prop_assert_ne!(&first, &original);
        prop_assert_eq!(first, mutant(&original, JSON, seed));
    }
}
