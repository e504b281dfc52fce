use std::ops::ControlFlow;

use quickfuzz_generate::{FromLiteral, Generate, Generator, Literal, Place, Profile, Role, Tape};

use crate::Program;

#[derive(Clone, Debug, PartialEq, Generate)]
struct Header {
    size: Size,
    lengths: [Length; 2],
    magic: [u8; 4],
    name: String,
}

#[derive(Clone, Debug, PartialEq, Generate)]
enum Size {
    #[generate(weight = 1000)]
    Small(#[generate(range = 1..=10)] [u32; 2]),
    Large(#[generate(range = 5..=100)] [u32; 2]),
    #[generate(extreme)]
    Vast(#[generate(range = 5..)] [u32; 2]),
}

#[derive(Clone, Debug, PartialEq, Generate)]
enum Length {
    True,
    #[generate(lie)]
    Odd(Odd),
}

#[derive(Clone, Debug, PartialEq, Generate)]
#[generate(literal)]
enum Odd {
    Zero,
    AllOnes,
    #[generate(skip)]
    Literal(i128),
}

impl FromLiteral for Odd {
    fn from_literal(literal: &Literal) -> Option<(Self, Role)> {
        let &Literal::Number(number) = literal else { return None };
        Some((Self::Literal(number), if number < 0 { Role::Lie } else { Role::Plain }))
    }
}

/// The positions of the places in a valid [`Header`].
const WIDTH: usize = 0;
const HEIGHT: usize = 1;
const LENGTHS: [usize; 2] = [2, 3];
const MAGIC: usize = 4;
const NAME: usize = 5;

fn headers(profile: Profile) -> Generator<Header> {
    Generator::builder().profile(profile).build().unwrap()
}

fn small() -> (Header, Tape) {
    let values = (0..).map(|seed| headers(Profile::Valid).record(seed));
    values.into_iter().find(|(header, _)| matches!(header.size, Size::Small(_))).unwrap()
}

fn put(headers: &Generator<Header>, literals: &[(usize, Literal)]) -> Option<(Header, Tape)> {
    let (_, tape) = small();
    let places = headers.places(&tape);
    let literals: Vec<_> = literals.iter().map(|(at, it)| (&places[*at], it.clone())).collect();
    headers.put(&tape, &literals)
}

#[test]
fn places_tell_what_they_hold() {
    let (header, tape) = small();
    let Size::Small([width, height]) = header.size else { unreachable!() };
    let places = headers(Profile::Mixed).places(&tape);
    let values: Vec<_> = places.iter().map(|place| place.value().cloned()).collect();
    let [width, height] = [width, height].map(|side| Some(Literal::Number(side.into())));
    let [magic, name] =
        [header.magic.into(), header.name.into()].map(|it| Some(Literal::Bytes(it)));
    assert_eq!(values, [width, height, None, None, magic, name]);
    assert_eq!(places[WIDTH].numbers(), Some(1..=u32::MAX.into()));
    assert!(!places[1..].iter().map(Place::label).any(|label| label == places[0].label()));
}

#[test]
fn a_number_takes_the_plainest_variant_that_holds_it() {
    let size = |profile, width| {
        let literals = [(WIDTH, Literal::Number(width)), (HEIGHT, Literal::Number(7))];
        put(&headers(profile), &literals).map(|(header, _)| header.size)
    };
    assert_eq!(size(Profile::Mixed, 9), Some(Size::Small([9, 7])));
    assert_eq!(size(Profile::Mixed, 77), Some(Size::Large([77, 7])));
    assert_eq!(size(Profile::Mixed, 777), Some(Size::Vast([777, 7])));
    assert_eq!(size(Profile::Valid, 777), None);
    assert_eq!(size(Profile::Mixed, 0), None);
}

#[test]
fn several_literals_go_in_at_once_and_the_rest_stays() {
    let headers = headers(Profile::Mixed);
    let literals = [
        (LENGTHS[0], Literal::Number(0xdead_beef)),
        (NAME, Literal::Bytes("naïve".into())),
        (LENGTHS[1], Literal::Number(-2)),
        (MAGIC, Literal::Bytes(b"\x89PNG".into())),
    ];
    let (header, tape) = put(&headers, &literals).unwrap();
    let lengths = [0xdead_beef, -2].map(|number| Length::Odd(Odd::Literal(number)));
    let name = "naïve".into();
    assert_eq!(header, Header { lengths, magic: *b"\x89PNG", name, ..small().0 });
    assert_eq!(headers.replay(&Tape::from_bytes(&tape.to_bytes()).unwrap()), header);
    assert!(headers.describe(&tape).contains("Odd(3735928559), /* lie */ Odd(/* lie */ -2)"));
    assert_eq!(headers.departures(&tape).len(), 3);
    assert_eq!(put(&headers, &[(MAGIC, Literal::Bytes(b"GIF".into()))]), None);
}

#[test]
fn the_profile_and_the_filters_hold_for_literals() {
    let (_, lying) = put(&headers(Profile::Mixed), &[(LENGTHS[0], Literal::Number(7))]).unwrap();
    let mixed = || Generator::<Header>::builder().profile(Profile::Mixed);
    for builder in [
        Generator::builder(),
        mixed().without("Length::Odd"),
        mixed().without("Odd::Zero"),
        mixed().only("Odd::Zero"),
    ] {
        let headers = builder.build().unwrap();
        assert_eq!(headers.places(&small().1).len(), 4);
        assert_ne!(headers.replay(&lying).lengths[0], Length::Odd(Odd::Literal(7)));
    }
}

#[test]
fn shrinking_keeps_only_the_literals_that_matter() {
    let headers = headers(Profile::Mixed);
    let (_, tape) = put(&headers, &LENGTHS.map(|at| (at, Literal::Number(77)))).unwrap();
    let wanted = Length::Odd(Odd::Literal(77));
    let shrunk = headers.shrink(&tape, |header| ControlFlow::Continue(header.lengths[1] == wanted));
    assert_eq!(headers.replay(&shrunk).lengths, [Length::True, wanted]);
}

#[test]
fn putting_back_what_a_place_holds_changes_nothing() {
    let programs = Generator::<Program>::builder().profile(Profile::Mixed).build().unwrap();
    let mut count = 0;
    for (program, tape) in (0..100).map(|seed| programs.record(seed)) {
        for place in programs.places(&tape) {
            let literal = place.value().unwrap().clone();
            assert_eq!(programs.put(&tape, &[(&place, literal)]).unwrap().0, program);
            count += 1;
        }
    }
    assert!(count > 500, "{count}");
}
