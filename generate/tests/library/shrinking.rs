use std::ops::ControlFlow;

use quickfuzz_generate::{Generate, Generator, Profile, Source};

use crate::{Expr, Program, Statement, Tree};

/// What the first failure from each of several starting seeds shrinks to.
fn shrunk<T: Generate>(size: u32, property: impl Fn(T) -> bool) -> Vec<T> {
    let generator = Generator::<T>::builder().size(size).build().unwrap();
    (0..20)
        .map(|run| generator.falsify(run * 10_000..(run + 1) * 10_000, &property).unwrap().value)
        .collect()
}

#[test]
fn a_tree_with_three_nodes_shrinks_to_exactly_three() {
    for tree in shrunk(300, |tree: Tree| tree.nodes() < 3) {
        assert_eq!(tree.nodes(), 3);
        assert!(!format!("{tree:?}").contains("Bud"));
    }
}

#[test]
fn numbers_shrink_to_their_boundary() {
    assert_eq!(shrunk(1, |number: u64| number < 123_456), [123_456; 20]);
    assert_eq!(shrunk(1, |number: i32| number > -1000), [-1000; 20]);
}

#[test]
fn lists_and_strings_lose_what_does_not_matter() {
    assert!(shrunk(200, |list: Vec<u8>| !list.contains(&200)).iter().all(|list| *list == [200]));
    assert!(shrunk(50, |list: Vec<u16>| list.is_sorted()).iter().all(|list| *list == [1, 0]));
    assert!(shrunk(1, |text: String| text.chars().count() < 3).iter().all(|text| text == "aaa"));
}

#[test]
fn a_deep_culprit_is_lifted_through_other_types() {
    let wanted = Program { body: vec![Statement::Print(Expr::Number(1))], is_cut: false };
    assert_eq!(
        shrunk(300, |program: Program| !format!("{program:?}").contains("Number(1)")),
        vec![wanted; 20]
    );
}

#[test]
fn a_culprit_moves_into_a_field_that_cannot_be_dropped() {
    #[derive(Clone, Debug, PartialEq, Generate)]
    struct Frame(u8, u8, u8, u8);

    let is_bad = |frame: &Frame| frame.3 > 250;
    let is_fine = |(first, rest): (Frame, Vec<Frame>)| !is_bad(&first) && !rest.iter().any(is_bad);
    assert_eq!(shrunk(100, is_fine), vec![(Frame(0, 0, 0, 251), vec![]); 20]);
}

#[test]
fn hand_written_leaves_shrink() {
    #[derive(Debug, PartialEq, Generate)]
    #[generate(with = bytes)]
    struct Bytes(Vec<u8>);

    fn bytes(source: &mut Source<'_>) -> Bytes {
        let len = source.count(30.0, 100);
        Bytes(source.bytes(len))
    }
    for Bytes(bytes) in shrunk(1, |bytes: Bytes| bytes.0.len() < 5) {
        assert_eq!(bytes, [0; 5]);
    }
}

#[test]
fn lies_that_do_not_matter_go() {
    let generator = Generator::<Program>::builder().profile(Profile::Hostile).build().unwrap();
    for seed in (0..200).filter(|&seed| generator.generate(seed).is_cut) {
        let tape = generator
            .shrink(&generator.record(seed).1, |program| ControlFlow::Continue(program.is_cut));
        assert_eq!(generator.departures(&tape).len(), 1);
    }
}

#[test]
fn a_break_keeps_the_best_so_far() {
    let generator = Generator::<Tree>::builder().size(300).build().unwrap();
    let (tree, tape) =
        (0..).map(|seed| generator.record(seed)).find(|it| it.0.nodes() > 100).unwrap();
    let mut kept = None;
    let tape = generator.shrink(&tape, |smaller| match kept {
        Some(_) => ControlFlow::Break(()),
        None if smaller.nodes() < 10 => ControlFlow::Continue(false),
        None => ControlFlow::Continue(kept.replace(smaller).is_none()),
    });
    assert_eq!(Some(generator.replay(&tape)), kept);
    assert!(kept.unwrap().nodes() < tree.nodes());
}
