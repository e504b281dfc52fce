use quickfuzz_generate::{Generate, Generator, Profile, Role, Tape};

use crate::{Program, Tree};

fn programs(profile: Profile) -> Generator<Program> {
    Generator::builder().profile(profile).depth(6).build().unwrap()
}

#[derive(Clone, Debug, PartialEq, Generate)]
struct Rows(Vec<Row>);

#[derive(Clone, Debug, PartialEq, Generate)]
struct Row(#[generate(range = 1_000_000..=2_000_000)] u32);

#[test]
fn a_mutant_is_mostly_new_repeats_and_comes_with_its_tape() {
    let programs = programs(Profile::Mixed);
    let mut new = 0;
    for seed in 0..1000 {
        let ((program, tape), (_, donor)) = (programs.record(seed), programs.record(!seed));
        let (mutant, mutated) = programs.mutate(&tape, &donor, seed);
        assert_eq!(programs.replay(&mutated), mutant);
        assert_eq!(programs.mutate(&tape, &donor, seed).1, mutated);
        new += usize::from(mutant != program);
    }
    assert!(new > 900, "{new}");
}

#[test]
fn items_are_deleted_repeated_swapped_changed_and_borrowed() {
    let generator = Generator::<Rows>::builder().size(4).build().unwrap();
    let mut triples = (0..).map(|seed| generator.record(seed)).filter(|(it, _)| it.0.len() == 3);
    let ((Rows(rows), tape), (Rows(lent), donor)) =
        (triples.next().unwrap(), triples.next().unwrap());
    let mutants: Vec<_> = (0..3000).map(|seed| generator.mutate(&tape, &donor, seed).0.0).collect();
    let [a, b, c] = [0, 1, 2].map(|index| &rows[index]);
    let next = &Row(b.0 + 1);
    for wanted in [&[a, c][..], &[a, b, b, c], &[c, b, a], &[a, next, c], &[a, &lent[0], b, c]] {
        assert!(mutants.iter().any(|rows| rows.iter().eq(wanted.iter().copied())), "{wanted:?}");
    }
}

#[test]
fn only_a_profile_with_lies_gains_them() {
    for (profile, may_lie) in [(Profile::Valid, false), (Profile::Hostile, true)] {
        let (programs, mut tape) = (programs(profile), programs(Profile::Valid).record(1).1);
        let has_lied = (0..300).any(|seed| {
            tape = programs.mutate(&tape, &tape, seed).1;
            programs.departures(&tape).iter().any(|(role, _)| *role == Role::Lie)
        });
        assert_eq!(has_lied, may_lie);
    }
}

#[test]
fn a_tape_of_another_type_or_none_can_be_mutated() {
    let (programs, trees) = (programs(Profile::Mixed), Generator::<Tree>::builder().depth(3));
    let trees = trees.build().unwrap();
    for seed in 0..200 {
        let foreign = programs.record(seed).1;
        assert!(trees.mutate(&foreign, &Tape::default(), seed).0.depth() <= 3);
        assert!(trees.mutate(&Tape::default(), &foreign, seed).0.depth() <= 3);
    }
}
