//! The real radamsa, zzuf and honggfuzz, which `scripts/setup` installs.

use std::collections::HashSet;

use quickfuzz_fuzzers::{Kind, Request};

fn mutate(kind: Kind, originals: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mutator = kind.mutator(Default::default()).unwrap();
    let seeded = originals.iter().zip(u64::MAX - 1000..);
    let requests: Vec<_> = seeded.map(|(file, seed)| Request::new(file, seed)).collect();
    let mutants = mutator.mutate(&requests);
    assert_eq!(mutants.len(), originals.len());
    mutants.into_iter().map(Result::unwrap).collect()
}

#[test]
fn seeded_mutators_repeat_themselves_and_vary_by_seed() {
    let originals = vec![b"one 1\ntwo 22\nthree (333)\n".to_vec(); 10];
    for kind in [Kind::Havoc, Kind::Radamsa, Kind::Zzuf] {
        let mutants = mutate(kind, &originals);
        assert_eq!(mutants, mutate(kind, &originals), "{kind}");
        assert!(mutants.iter().collect::<HashSet<_>>().len() >= 8, "{kind}");
    }
}

#[test]
fn zzuf_changes_a_few_bits_whatever_the_length() {
    let originals = [1, 2, 10, 100, 10_000, 1_000_000].map(|length| vec![0; length]);
    for (original, mutant) in originals.iter().zip(mutate(Kind::Zzuf, &originals)) {
        let flipped: u32 = mutant.iter().map(|byte| byte.count_ones()).sum();
        assert_eq!(mutant.len(), original.len());
        assert!((1..200).contains(&flipped), "{flipped} in {}", mutant.len());
    }
}

#[test]
fn honggfuzz_pairs_each_mutant_with_its_original() {
    let originals: Vec<_> = (b'A'..b'A' + 50).map(|byte| vec![byte; 2000]).collect();
    let mutants = mutate(Kind::Honggfuzz, &originals);
    let pairs = || originals.iter().zip(&mutants);
    let resembles = |(original, mutant): &(&Vec<u8>, &Vec<u8>)| {
        mutant.iter().filter(|&&byte| byte == original[0]).count() > 200
    };
    // honggfuzz is unseeded, and now and then overwrites or drops most of a file.
    assert!(pairs().filter(resembles).count() >= 25);
    assert!(pairs().filter(|(old, new)| old != new).count() >= 15);
}

#[test]
fn every_mutator_takes_an_empty_file_and_an_empty_batch() {
    for &kind in Kind::ALL {
        assert_eq!(mutate(kind, &[Vec::new()]).len(), 1);
        assert!(mutate(kind, &[]).is_empty());
    }
}
