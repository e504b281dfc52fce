use std::collections::HashSet;

use quickfuzz_generate::{Generate, Generator, Profile, Role};

use crate::Program;

fn roles(profile: Profile, size: u32) -> Vec<Vec<Role>> {
    let generator = Generator::<Program>::builder().profile(profile).size(size).build().unwrap();
    let roles =
        |seed| generator.departures(&generator.record(seed).1).into_iter().map(|it| it.0).collect();
    (0..300).map(roles).collect()
}

#[test]
fn valid_values_are_plain() {
    assert!(roles(Profile::Valid, 100).iter().all(Vec::is_empty));
}

#[test]
fn hostile_values_have_one_to_three_lies_whatever_their_size() {
    for size in [1, 1000] {
        let all = roles(Profile::Hostile, size);
        assert_eq!(all.iter().map(Vec::len).collect::<HashSet<_>>(), HashSet::from([1, 2, 3]));
        assert_eq!(
            all.concat().into_iter().collect::<HashSet<_>>(),
            HashSet::from([Role::Lie, Role::Extreme])
        );
    }
}

#[test]
fn mixed_values_have_some_of_each() {
    let all = roles(Profile::Mixed, 50);
    assert!((60..180).contains(&all.iter().filter(|roles| roles.is_empty()).count()));
    assert_eq!(all.concat().into_iter().collect::<HashSet<_>>().len(), 3);
}

#[test]
fn a_lie_is_marked_and_placed() {
    #[derive(Generate)]
    struct Record {
        length: Length,
    }
    #[derive(Generate)]
    enum Length {
        True,
        #[generate(lie)]
        Off(#[generate(range = 1..=1)] u8),
    }
    let generator = Generator::<Record>::builder().profile(Profile::Hostile).build().unwrap();
    let tape = generator.record(0).1;
    assert_eq!(generator.describe(&tape), "Record { length: /* lie */ Off(1) }");
    assert_eq!(
        generator.departures(&tape),
        [(Role::Lie, "Length::Off in Record::length".to_owned())]
    );
}

#[test]
fn each_mixed_value_has_its_own_favourites() {
    #[derive(Generate, PartialEq, Eq, Hash)]
    enum Letter {
        A,
        B,
        C,
        D,
    }
    #[derive(Generate)]
    struct Word([Letter; 400]);

    let lopsided = |profile| {
        let generator = Generator::<Word>::builder().profile(profile).build().unwrap();
        let count = |word: Word| word.0.iter().filter(|&letter| *letter == Letter::A).count();
        crate::values(&generator, 100).map(count).filter(|count| !(50..150).contains(count)).count()
    };
    assert_eq!(lopsided(Profile::Valid), 0);
    assert!(lopsided(Profile::Mixed) > 40);
}
