use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::marker::PhantomData;
use std::rc::Rc;

use quickfuzz_generate::{Error, Generate, Generator, Source, derive_all, spec};

use crate::{Program, Tree, values};

#[test]
fn field_attributes_bound_their_values_and_reach_both_ends() {
    const TOP: i8 = 2;

    #[derive(Generate)]
    struct Fields {
        #[generate(range = -3..TOP)]
        signed: i8,
        #[generate(range = 254.., len = 1..=3)]
        list: Vec<Option<u8>>,
        #[generate(range = 'x'..='z', len = 2..3)]
        text: String,
        #[generate(with = |source| source.int(7..=8))]
        drawn: u64,
        #[generate(default)]
        unset: std::time::Duration,
    }

    let all: Vec<Fields> = values(&Generator::new().unwrap(), 500).collect();
    let seen = |get: fn(&Fields) -> Vec<i64>| {
        Vec::from_iter(all.iter().flat_map(get).collect::<BTreeSet<_>>())
    };
    assert_eq!(seen(|it| vec![it.signed.into()]), [-3, -2, -1, 0, 1]);
    assert_eq!(seen(|it| it.list.iter().flatten().map(|&byte| byte.into()).collect()), [254, 255]);
    assert_eq!(seen(|it| vec![it.list.len() as i64]), [1, 2, 3]);
    assert_eq!(seen(|it| it.text.bytes().map(i64::from).collect()), [120, 121, 122]);
    assert_eq!(seen(|it| vec![it.text.len() as i64]), [2]);
    assert_eq!(seen(|it| vec![it.drawn as i64]), [7, 8]);
    assert!(all.iter().all(|it| it.unset.is_zero()));
}

#[test]
fn unbounded_numbers_are_both_small_and_huge() {
    let numbers: Vec<i64> = values(&Generator::new().unwrap(), 2000).collect();
    for wanted in [0..1, -100..0, 1..100, i64::MIN..-1 << 60, 1 << 60..i64::MAX] {
        assert!(numbers.iter().any(|number| wanted.contains(number)), "{wanted:?}");
    }
}

#[test]
fn standard_types_have_generators() {
    type Many = (BTreeMap<u8, Rc<str>>, Result<[f32; 2], i128>, Box<[char]>, (), PhantomData<str>);
    let distinct: HashSet<_> =
        values(&Generator::<Many>::new().unwrap(), 200).map(|it| format!("{it:?}")).collect();
    assert!(distinct.len() > 190);
}

#[test]
fn a_module_is_derived_whole() {
    #[derive_all]
    mod ast {
        #[derive(Debug)]
        pub struct Unit(pub Vec<inner::Item>);

        #[generate(skip)]
        pub struct Handle(std::fs::File);

        pub mod inner {
            #[derive(Debug)]
            pub enum Item {
                Empty,
                #[generate(skip)]
                Never,
                Nested(super::Unit),
            }
        }
    }
    let text: String =
        values(&Generator::<ast::Unit>::new().unwrap(), 20).map(|it| format!("{it:?}")).collect();
    assert!(text.contains("Nested(Unit([Empty") && !text.contains("Never"));
}

#[test]
fn depth_is_a_cap() {
    let generator = Generator::<Tree>::builder()
        .spec(spec![Tree::Leaf, Tree::Node => 9])
        .depth(5)
        .build()
        .unwrap();
    assert_eq!(values(&generator, 100).map(|tree| tree.depth()).max(), Some(5));
    assert!(matches!(Generator::<Tree>::builder().depth(1001).build(), Err(Error::Depth { .. })));
}

#[test]
fn the_budget_ends_an_explosive_generator() {
    let explosive =
        Generator::<Tree>::builder().spec(spec![Tree::Leaf, Tree::Node => 1000]).depth(1000);
    let largest =
        values(&explosive.budget(40_000).build().unwrap(), 20).map(|tree| tree.nodes()).max();
    assert!((4000..=10_000).contains(&largest.unwrap()), "{largest:?}");
}

#[test]
fn a_leaf_that_would_loop_for_ever_is_ended_too() {
    #[derive(Debug, Generate)]
    #[generate(with = endless)]
    struct Endless(usize);

    fn endless(source: &mut Source<'_>) -> Endless {
        Endless(std::iter::from_fn(|| source.flag(1.0).then_some(())).count())
    }
    assert!(Generator::<Endless>::builder().budget(400).build().unwrap().generate(0).0 <= 100);
}

#[test]
fn large_frames_do_not_overflow_a_default_stack() {
    #[derive(Generate)]
    #[expect(clippy::large_enum_variant, reason = "it is to take up stack")]
    enum Heavy {
        End,
        Link(#[generate(with = |_| [0; 8192])] [u8; 8192], Box<Heavy>),
    }
    let chain = Generator::<Heavy>::builder()
        .spec(spec![Heavy::End, Heavy::Link => 1e6])
        .depth(1000)
        .build()
        .unwrap();
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let is_link =
        thread.spawn(move || matches!(chain.generate(1), Heavy::Link(..))).unwrap().join();
    assert!(is_link.unwrap());
}

#[test]
fn a_cycle_through_other_types_is_refused_when_the_generator_is_built() {
    #[derive(Generate)]
    struct Hen(Box<Egg>);
    #[derive(Generate)]
    enum Egg {
        Brown(Hen),
        White(#[generate(len = 1..)] Vec<Hen>),
    }
    let error = Generator::<Option<Hen>>::new().unwrap_err();
    assert!(error.to_string().starts_with("`Egg` cannot terminate"), "{error}");
}

#[test]
fn a_seed_decides_the_value() {
    let [one, other] = [(); 2].map(|()| Generator::<Program>::new().unwrap());
    assert!(values(&one, 100).eq(values(&other, 100)));
    assert_ne!(one.generate(1), one.generate(2));
}
