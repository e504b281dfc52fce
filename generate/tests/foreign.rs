//! Other crates' types and test runners.

#![allow(dead_code, reason = "most generated values are printed, and never read")]

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::num::NonZeroU8;

use arbitrary::{Arbitrary, Unstructured};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use quickfuzz_generate::{Deserialized, Error, FromArbitrary, Fuzzed, Generate, Generator};
use serde::Deserialize;
use serde_json::Value;

/// The recursive variants come first, so that no order of trying them ends by luck.
#[derive(Debug, Deserialize, PartialEq)]
enum Term<T> {
    Apply(Box<Term<T>>, Box<Term<T>>),
    Let { binding: Box<Binding<T>>, body: Vec<Term<T>> },
    Record(BTreeMap<char, Option<Term<T>>>),
    Literal(T),
}

#[derive(Debug, Deserialize, PartialEq)]
struct Binding<T> {
    value: Term<T>,
    arity: NonZeroU8,
    peer: SocketAddr,
    mode: Mode,
}

#[derive(Debug, Deserialize, PartialEq)]
enum Mode {
    Lazy,
    Strict(Unit, (i8, bool)),
}

#[derive(Debug, Deserialize, PartialEq)]
struct Unit;

fn json_depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(json_depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.values().map(json_depth).max().unwrap_or(0),
        _ => 0,
    }
}

#[test]
fn another_crates_recursive_type_needs_no_mirror() {
    let generator = Generator::<Deserialized<Value>>::builder().depth(6).build().unwrap();
    assert_eq!((0..500).map(|seed| json_depth(&generator.generate(seed).0)).max(), Some(6));
    let failure = generator.falsify(0..500, |value| json_depth(&value.0) < 3).unwrap();
    assert_eq!(json_depth(&failure.value.0), 3);
    assert!(failure.value.0.to_string().len() <= 20, "{}", failure.value.0);
}

#[test]
fn tracing_finds_every_nested_construction() {
    let generator = Generator::<Deserialized<Term<bool>>>::builder().size(30).build().unwrap();
    let observed = generator.sample(0..1000);
    for name in [
        "Term<bool>::Apply",
        "Term<bool>::Record",
        "Binding<bool>",
        "Mode::Strict",
        "SocketAddr::V6",
        "Unit",
    ] {
        assert!(observed.get(name).unwrap() > 0.0, "{name}");
    }
    for seed in 0..200 {
        let (term, tape) = generator.record(seed);
        assert_eq!(generator.replay(&tape), term);
        assert!(generator.describe(&tape).starts_with("Deserialized("));
    }
}

#[test]
fn a_traced_type_is_predicted_and_filtered() {
    let generator = Generator::<Deserialized<Term<u8>>>::builder()
        .without("Term::Let")
        .depth(5)
        .build()
        .unwrap();
    for (predicted, observed) in generator.predict().iter().zip(generator.sample(0..10_000).iter())
    {
        assert!(
            (observed.mean - predicted.mean).abs() <= 0.08 * predicted.mean,
            "{predicted:?}: {observed:?}"
        );
    }
}

#[test]
fn a_type_that_reads_by_content_gives_what_fits_or_an_error() {
    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(i64),
        Text(String),
    }
    #[derive(Debug, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        binding: Binding<u8>,
    }
    #[derive(Debug, Deserialize)]
    struct Endless(Box<Endless>);

    let untagged = Generator::<Deserialized<Untagged>>::new().unwrap();
    let numbers = (0..100).filter(|&seed| matches!(untagged.generate(seed).0, Untagged::Number(_)));
    assert!((10..90).contains(&numbers.count()));
    assert!(matches!(Generator::<Deserialized<Flat>>::new(), Err(Error::Refused { .. })));
    assert!(matches!(Generator::<Deserialized<Endless>>::new(), Err(Error::Refused { .. })));
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Internal {
    Group { members: Vec<Internal>, label: Option<String>, mode: Mode },
    Sum { left: Box<Internal>, right: Box<Adjacent> },
    Point(Point),
    Table(BTreeMap<String, i8>),
    Empty,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Add(Box<Adjacent>, Box<Adjacent>),
    Named { count: NonZeroU8, letter: char, inner: Option<Box<Internal>> },
    Number(u16),
    Nothing,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Point {
    x: i32,
    flags: [bool; 2],
}

#[test]
fn every_variant_of_a_tagged_enum_is_generated_replayed_and_shrunk() {
    let generator = Generator::<Deserialized<(u8, Vec<Internal>, Adjacent)>>::new().unwrap();
    let mut printed = String::new();
    for seed in 0..200 {
        let (value, tape) = generator.record(seed);
        assert_eq!(generator.replay(&tape), value);
        printed += &format!("{value:?}");
    }
    for part in [
        "Group",
        "label: Some",
        "Strict",
        "Sum",
        "[true, false]",
        "Table({\"",
        "Empty",
        "Add",
        "inner: Some",
        "Number",
        "Nothing",
    ] {
        assert!(printed.contains(part), "{part}");
    }

    let generator =
        Generator::<Deserialized<Internal>>::builder().without("Internal::sum").build().unwrap();
    assert!((0..200).all(|seed| !matches!(generator.generate(seed).0, Internal::Sum { .. })));
    let failure = generator
        .falsify(0..500, |it| !matches!(it.0, Internal::Point(Point { x: 5.., .. })))
        .unwrap();
    assert_eq!(failure.value.0, Internal::Point(Point { x: 5, flags: [false; 2] }));
}

#[derive(Clone, Debug, PartialEq, Arbitrary, Generate)]
enum Tree {
    Leaf,
    Node(Box<Tree>, Box<Tree>),
}

impl Tree {
    fn nodes(&self) -> usize {
        if let Self::Node(left, right) = self { 1 + left.nodes() + right.nodes() } else { 0 }
    }
}

#[test]
fn an_arbitrary_type_is_generated_printed_and_shrunk() {
    let generator = Generator::<FromArbitrary<Tree>>::new().unwrap();
    let failure = generator.falsify(0..1000, |tree| tree.0.nodes() == 0).unwrap();
    assert_eq!(failure.description, "FromArbitrary(Node(Leaf, Leaf))");
}

#[test]
fn a_fuzzers_bytes_steer_one_choice_each() {
    let nodes = |bytes: &[u8]| {
        Fuzzed::<Tree>::arbitrary_take_rest(Unstructured::new(bytes)).unwrap().0.nodes()
    };
    assert_eq!([nodes(&[]), nodes(&[1]), nodes(&[1, 0, 1]), nodes(&[0, 1, 1])], [0, 1, 2, 0]);
}

#[test]
fn proptest_runs_and_shrinks_a_generator() {
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&Generator::<Tree>::new().unwrap(), |tree| {
        if tree.nodes() < 3 { Ok(()) } else { Err(TestCaseError::fail("too many")) }
    });
    assert!(matches!(outcome, Err(TestError::Fail(_, tree)) if tree.nodes() == 3));
}
