use std::fmt::Display;

use quickfuzz_generate::{Error, Generate, Generator, Tape, interface, spec};

use crate::{assert_sample_agrees, values};

#[derive(Debug, PartialEq, Generate)]
#[generate(from(Checked))]
struct Multiple(u32);

#[interface(Checked)]
impl Multiple {
    fn new(#[generate(range = 1..=100)] number: u32) -> Option<Self> {
        number.is_multiple_of(7).then_some(Self(number))
    }

    fn sum(&self, other: &Multiple) -> Result<Multiple, String> {
        Some(Self(self.0 + other.0)).filter(|sum| sum.0 < 500).ok_or_else(|| "too large".to_owned())
    }

    fn get(&self) -> u32 {
        self.0
    }

    #[generate(skip)]
    fn unchecked(number: u32) -> Self {
        Self(number)
    }
}

#[test]
fn refused_arguments_never_show() {
    let generator = Generator::<Multiple>::new().unwrap();
    for seed in 0..500 {
        let (value, tape) = generator.record(seed);
        assert!(value.0.is_multiple_of(7) && (1..500).contains(&value.0));
        assert_eq!(generator.generate(seed), value);
        assert_eq!(generator.replay(&tape), value);
    }
    // The simplest argument, 1, is refused.
    assert!(generator.replay(&Tape::default()).0.is_multiple_of(7));
    assert!(generator.generate_from(&[1, 2, 3]).0.is_multiple_of(7));
}

#[test]
fn a_function_that_refuses_everything_fails_the_build() {
    #[derive(Generate)]
    #[generate(from(Api))]
    struct Impossible;

    #[interface(Api)]
    impl Impossible {
        fn new(_: u8) -> Option<Self> {
            None
        }
    }
    assert!(
        matches!(Generator::<Vec<Impossible>>::new(), Err(Error::Refused { type_name, .. }) if type_name == "Impossible")
    );
}

#[derive(Debug, Generate)]
#[generate(also(docs::Docs))]
enum Doc {
    Raw(#[generate(range = 'r'..='r')] char),
    #[generate(skip)]
    Built(String),
}

#[interface(Docs for Doc)]
mod docs {
    use super::{Display, Doc};

    #[generate(types(T = bool), types(T = char), weight = 2)]
    pub fn shown<T: Display>(value: T) -> Doc {
        Doc::Built(format!("{}:{value}", std::any::type_name::<T>()))
    }

    pub fn joined(separator: &str, parts: &[Doc]) -> Doc {
        Doc::Built(parts.iter().map(|part| format!("{part:?}")).collect::<Vec<_>>().join(separator))
    }

    pub fn bracket(doc: &mut Doc) {
        *doc = Doc::Built(format!("[{doc:?}]"));
    }
}

#[test]
fn a_module_gives_generic_borrowing_and_changing_functions() {
    let generator = Generator::<Doc>::builder().size(20).depth(4).build().unwrap();
    let text: String = values(&generator, 200).map(|doc| format!("{doc:?}")).collect();
    for wanted in ["Raw('r')", "bool:true", "char:", "[Raw"] {
        assert!(text.contains(wanted), "{wanted}");
    }
    assert_sample_agrees(&generator);
}

#[test]
fn values_print_as_their_calls() {
    let spec = spec![docs::Docs::bracket => 1000, Doc::Raw];
    let generator = Generator::<Doc>::builder().spec(spec).depth(2).build().unwrap();
    assert_eq!(generator.describe(&generator.record(0).1), "bracket(bracket(Raw('r')))");
}

#[test]
fn groups_multiply_their_weights() {
    let functions = spec![docs::Docs::shown => 3, [docs::Docs::bracket] => 0.5];
    let generator =
        Generator::<Doc>::builder().spec(spec![functions => 2, Doc::Raw => 3]).build().unwrap();
    let counts = generator.predict();
    let chance = |name| counts.iter().find(|count| count.name == name).unwrap().probability;
    for (name, wanted) in
        [("Docs::shown", 0.6), ("Docs::bracket", 0.1), ("Doc::Raw", 0.3), ("Docs::joined", 0.0)]
    {
        assert!((chance(name) - wanted).abs() < 1e-9, "{name}");
    }
}

#[test]
fn a_bad_spec_fails_the_build() {
    let build = |spec| Generator::<Doc>::builder().spec(spec).build().unwrap_err();
    assert!(
        matches!(build(spec![docs::Docs::bracket]), Error::Endless { type_name, .. } if type_name == "Doc")
    );
    assert!(matches!(build(spec![Checked::*]), Error::Unrelated { .. }));
    assert!(matches!(build(spec![Doc::Built]), Error::UnknownName { .. }));
    assert!(matches!(build(spec![Doc::Raw => -1]), Error::Weight { .. }));
}
