use std::collections::HashSet;

use quickfuzz_generate::{Generate, Generator, Profile, Role, interface};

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

#[test]
fn a_budget_ends_a_value_of_any_profile_and_its_tape_still_gives_it() {
    for (profile, budget) in [Profile::Hostile, Profile::Mixed]
        .into_iter()
        .flat_map(|profile| [4, 12, 100, 2000].map(|budget| (profile, budget)))
    {
        let builder = Generator::<Program>::builder().profile(profile).size(1000).budget(budget);
        let generator = builder.build().unwrap();
        for seed in 0..100 {
            let (value, tape) = generator.record(seed);
            assert!(format!("{value:?}").len() < 200 + 20 * budget, "{value:?}");
            assert_eq!(generator.generate(seed), value);
            assert_eq!(generator.replay(&tape), value);
        }
    }
}

#[test]
fn refused_constructions_are_drawn_again_in_any_profile() {
    #[derive(Debug, PartialEq, Eq, Hash, Generate)]
    enum Side {
        Left,
        Middle,
        Right,
    }
    #[derive(Debug, PartialEq, Eq, Hash, Generate)]
    #[generate(from(Checked))]
    struct Twins(Side);

    #[interface(Checked)]
    impl Twins {
        fn new(one: Side, other: Side) -> Option<Self> {
            (one == other).then_some(Self(one))
        }
    }
    let generator = Generator::<Twins>::builder().profile(Profile::Hostile).build().unwrap();
    for seed in 0..300 {
        let (value, tape) = generator.record(seed);
        assert_eq!((&generator.generate(seed), &generator.replay(&tape)), (&value, &value));
    }
    for side in [Side::Left, Side::Middle, Side::Right] {
        let count = crate::values(&generator, 900).filter(|twins| twins.0 == side).count();
        assert!((200..400).contains(&count), "{side:?}: {count}");
    }
}

#[test]
fn a_lone_field_lies_as_often_as_one_that_is_repeated() {
    #[derive(Generate)]
    struct File {
        header: Length,
        #[generate(len = 200..=200)]
        records: Vec<Length>,
    }
    #[derive(Generate, PartialEq)]
    enum Length {
        True,
        #[generate(lie)]
        Wrong,
    }
    let generator = Generator::<File>::builder().profile(Profile::Hostile).build().unwrap();
    let lying = crate::values(&generator, 1000).filter(|file| file.header == Length::Wrong).count();
    // One, two or three switches, each with an even chance.
    assert!((550..680).contains(&lying), "{lying}");
}
