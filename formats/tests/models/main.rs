//! What every model must do. A format joins these tests by being registered.
//!
//! `cargo test -p quickfuzz-formats --test models -- gif::` runs those of one format.

mod pinned;
mod readers;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use libtest_mimic::{Arguments, Trial};
use quickfuzz_formats::{
    Counts, EncodeError, Format, Goal, Literal, Model, Options, Profile, Role,
};

type Check = fn(&Format);

const CHECKS: &[(&str, Check)] = &[
    ("valid_files_pass_an_independent_reader", valid_files_pass_an_independent_reader),
    ("samples_agree_with_predictions", samples_agree_with_predictions),
    ("every_construction_occurs", every_construction_occurs),
    ("sizes_grow_linearly", sizes_grow_linearly),
    ("valid_files_are_distinct", valid_files_are_distinct),
    ("every_seed_gives_a_file_within_the_budget", every_seed_gives_a_file_within_the_budget),
    ("hostile_files_have_one_to_three_lies", hostile_files_have_one_to_three_lies),
    ("a_tape_gives_its_file_again", a_tape_gives_its_file_again),
    ("any_literal_can_be_encoded", any_literal_can_be_encoded),
    ("the_sample_in_the_corpus_is_unchanged", the_sample_in_the_corpus_is_unchanged),
    ("listed_names_keep_their_meaning", pinned::listed_names_keep_their_meaning),
    ("every_name_is_listed", pinned::every_name_is_listed),
];

/// The constructions of each format. The first is its root's.
static NAMES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let of = |format: &Format| {
        let mut options = Options::default();
        options.goal = Goal::declared();
        names(&format.model(&options).unwrap().predict()).collect()
    };
    quickfuzz_formats::all().map(of).collect()
});

fn main() {
    let trials = quickfuzz_formats::all().flat_map(|format| {
        CHECKS.iter().map(move |&(name, check)| {
            Trial::test(format!("{}::{name}", format.name()), move || {
                check(format);
                Ok(())
            })
        })
    });
    #[cfg(feature = "all")]
    let trials = trials.chain([Trial::test("every_list_of_names_has_its_format", || {
        pinned::every_list_has_its_format();
        Ok(())
    })]);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn model(format: &Format, profile: Profile, size: u32) -> Model {
    let mut options = Options::default();
    (options.profile, options.size) = (profile, size);
    format.model(&options).unwrap()
}

fn names(counts: &Counts) -> impl Iterator<Item = String> {
    counts.iter().map(|count| count.name.clone())
}

/// A name has its module only in a model where it would be ambiguous without.
fn without_module(name: &str) -> &str {
    let is_module = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    name.split_once("::").filter(|(first, _)| is_module(first)).map_or(name, |(_, rest)| rest)
}

fn files(model: &Model, count: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..count)
        .map(|seed| model.generate(seed).unwrap_or_else(|error| panic!("seed {seed}: {error}")))
}

fn valid_files_pass_an_independent_reader(format: &Format) {
    // Starting the reader is most of the cost, and interpreters start slowly.
    let (count, percent) = if format.family() == "code" { (100, 5) } else { (200, 1) };
    let rejected = readers::rejected(format, files(&model(format, Profile::Valid, 50), count));
    println!("{}: the reader accepts {} of {count}", format.name(), count - rejected.len() as u64);
    assert!(
        rejected.len() as u64 * 100 <= count * percent,
        "the reader rejects the files of seeds {rejected:?}"
    );
}

fn samples_agree_with_predictions(format: &Format) {
    let model = model(format, Profile::Valid, 50);
    let (predicted, observed) = (model.predict(), model.sample(20_000, 1));
    let pairs = predicted.iter().zip(observed.iter());
    let common: Vec<_> = pairs.filter(|(predicted, _)| predicted.mean >= 0.5).collect();
    assert!(!common.is_empty());
    for (predicted, observed) in common {
        assert!(
            (observed.mean / predicted.mean - 1.0).abs() <= 0.1,
            "{predicted:?} against {}",
            observed.mean
        );
    }
}

fn every_construction_occurs(format: &Format) {
    let model = model(format, Profile::Mixed, 50);
    let mut missing: HashSet<_> = names(&model.predict()).collect();
    // A model that this one embeds, as PDF does JPEG, has this test for itself.
    let others =
        quickfuzz_formats::all().zip(&*NAMES).filter(|(other, _)| other.name() != format.name());
    let own_root = names(&model.predict()).next();
    let embedded: HashSet<_> = others
        .filter(|(_, names)| Some(&names[0]) != own_root.as_ref() && missing.contains(&names[0]))
        .flat_map(|(_, names)| names.iter().map(|name| without_module(name)))
        .collect();
    missing.retain(|name| !embedded.contains(without_module(name)));

    for batch in 0..250 {
        let observed = model.sample(2000, 100 * batch);
        for (name, count) in names(&observed).zip(observed.iter()) {
            if count.mean > 0.0 {
                missing.remove(&name);
            }
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("never generated: {missing:?}");
}

fn sizes_grow_linearly(format: &Format) {
    let mean = |(size, count)| {
        files(&model(format, Profile::Valid, size), count)
            .map(|file| file.len() as f64)
            .sum::<f64>()
            / count as f64
    };
    let means @ [small, medium, large] = [(10, 500), (100, 300), (1000, 200)].map(mean);
    // A line has ten times the rise over the second step, whatever the fixed part of a file is.
    let rise = (large - medium) / (medium - small);
    assert!((4.0..=20.0).contains(&rise), "mean sizes at 10, 100 and 1000: {means:?}");
}

fn valid_files_are_distinct(format: &Format) {
    let distinct: HashSet<_> = files(&model(format, Profile::Valid, 50), 1000).collect();
    assert!(distinct.len() >= 900, "{} of 1,000 files are distinct", distinct.len());
}

fn every_seed_gives_a_file_within_the_budget(format: &Format) {
    for (profile, size, count) in
        [(Profile::Hostile, 10, 1500), (Profile::Mixed, 50, 500), (Profile::Mixed, 1000, 100)]
    {
        let largest = files(&model(format, profile, size), count).map(|file| file.len()).max();
        assert!(largest.unwrap() <= Options::default().budget);
    }
}

fn hostile_files_have_one_to_three_lies(format: &Format) {
    let model = model(format, Profile::Hostile, 50);
    for seed in 0..100 {
        let lies = model.lies(&model.record(seed));
        assert!((1..=3).contains(&lies.len()), "seed {seed}: {lies:?}");
    }
    assert!(model.predict().iter().any(|count| count.role == Role::Extreme));
}

fn a_tape_gives_its_file_again(format: &Format) {
    let model = model(format, Profile::Mixed, 50);
    for (seed, file) in (0..).zip(files(&model, 100)) {
        let tape = model.record(seed);
        assert!(model.replay(&tape).unwrap() == file, "seed {seed}");
        assert!(!model.describe(&tape).is_empty());
    }
}

fn any_literal_can_be_encoded(format: &Format) {
    let numbers = [0, 77, 0x1337, 0xdead_beef, -3, 0x1234_5678_9abc_def0].map(Literal::Number);
    let texts = ["", "z", "fuZz", "<\"a\\ b/>", "A_long.Key-word (20)", "\0\u{ff}"];
    let texts = texts.map(|text| Literal::Bytes(text.into()));
    let (model, mut changed) = (model(format, Profile::Mixed, 20), 0);
    for (seed, file) in (0..).zip(files(&model, 60)) {
        let tape = model.record(seed);
        let places = model.places(&tape);
        for (turn, place) in (seed as usize..).zip(places.iter().step_by(1 + places.len() / 8)) {
            let literals = if place.numbers().is_some() { &numbers } else { &texts };
            match model.put(&tape, &[(place, literals[turn % literals.len()].clone())]) {
                Ok(Some((new, _))) => changed += usize::from(new != file),
                Ok(None) | Err(EncodeError::OverBudget(_)) => {}
                Err(error) => panic!("seed {seed}, {place:?}: {error}"),
            }
        }
    }
    // A program's model has few places: most of its words come from lists.
    assert!(changed >= if format.family() == "code" { 1 } else { 30 }, "{changed}");
}

/// The sample is the first valid file of a modest length. `UPDATE_CORPUS=1` writes it anew.
fn the_sample_in_the_corpus_is_unchanged(format: &Format) {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../corpus/samples");
    let path = folder.join(format!("{}.{}", format.name(), format.extension()));
    let model = model(format, Profile::Valid, 20);
    let sample = files(&model, 1000).find(|file| (200..12_000).contains(&file.len())).unwrap();
    if std::env::var_os("UPDATE_CORPUS").is_some() {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(&path, &sample).unwrap();
    }
    let stored = std::fs::read(&path).unwrap_or_default();
    assert!(
        stored == sample,
        "{} is out of date; if that is meant, run with UPDATE_CORPUS=1",
        path.display()
    );
}
