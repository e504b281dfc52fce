use quickfuzz_generate::{Error, Generate, Generator, patterns, spec};

use crate::{assert_sample_agrees, values};

#[derive(Debug, Generate)]
#[generate(also(Forms))]
enum Form {
    Nil,
    Number(i16),
    Symbol(String),
    List(Vec<Form>),
    Pair(Box<(Form, Option<char>)>),
    Record { flag: bool, bytes: [u8; 3], r#type: Point },
}

#[derive(Debug, Generate)]
struct Point(#[generate(range = 0..=9)] u8, u8, u8);

const ANSWER: i16 = 42;

#[patterns(Forms)]
fn arm(form: &Form) -> usize {
    match form {
        Form::Number(-5..-2 | ANSWER | i16::MAX) => 1,
        Form::Symbol(name) if matches!(name.as_str(), "if" | "λ") => 2,
        Form::List(items)
            if let [Form::Symbol(head), _, .., Form::Nil] = &items[..]
                && matches!(&**head, "let") =>
        {
            3
        }
        Form::List(items) if matches!(items[..], [Form::Number(1000..), Form::List(_)]) => 4,
        Form::Pair(pair) if matches!(**pair, (Form::Nil, Some('0'..='9'))) => 5,
        Form::Record { flag: true, bytes: [7, .., last @ 8..=9], r#type: Point(3, .., 200) } => {
            usize::from(*last > 0) * 6
        }
        Form::Record { bytes: [1, 2, 3], .. } => 7,
        #[generate(skip)]
        Form::Number(number) if number % 2 == 0 => 0,
        _ => 0,
    }
}

#[test]
fn each_pattern_reaches_its_own_arm() {
    for number in 1..=7 {
        let name = format!("Forms::arm{number}");
        let generator = Generator::<Form>::builder().only(&name).only("Form::Nil").build().unwrap();
        let arms: Vec<_> = values(&generator, 300)
            .filter(|form| !matches!(form, Form::Nil))
            .map(|form| arm(&form))
            .collect();
        assert!(!arms.is_empty() && arms.iter().all(|&arm| arm == number), "{name}: {arms:?}");
    }
}

#[test]
fn each_alternative_occurs() {
    let generator = Generator::<Form>::builder().spec(spec![Forms::arm1]).build().unwrap();
    let mut numbers: Vec<_> = values(&generator, 200).map(|form| format!("{form:?}")).collect();
    numbers.sort();
    numbers.dedup();
    assert_eq!(numbers, ["Number(-3)", "Number(-4)", "Number(-5)", "Number(32767)", "Number(42)"]);
}

#[test]
fn a_pattern_counts_towards_the_variants_inside_it() {
    let counts = Generator::<Form>::builder().spec(spec![Forms::arm5]).build().unwrap().predict();
    for name in ["Forms::arm5", "Form::Pair", "Form::Nil"] {
        assert_eq!(counts.get(name), Some(1.0), "{name}");
    }
    assert_sample_agrees(&Generator::<Form>::builder().depth(4).build().unwrap());
}

#[test]
fn an_excluded_variant_takes_its_patterns_with_it() {
    let generator = Generator::<Form>::builder().without("Form::Symbol").build().unwrap();
    assert!(values(&generator, 300).all(|form| !format!("{form:?}").contains("Symbol")));
}

#[test]
fn a_pattern_prints_as_the_value_that_it_builds() {
    let generator =
        Generator::<Form>::builder().spec(spec![Forms::arm3, Form::Nil]).depth(1).build().unwrap();
    for (form, tape) in (0..20).map(|seed| generator.record(seed)) {
        assert_eq!(generator.describe(&tape), format!("{form:?}"));
    }
}

#[test]
fn a_pattern_outside_a_fields_range_fails_the_build() {
    #[patterns(Outside)]
    fn is_far(point: Point) -> bool {
        match point {
            Point(10.., ..) => true,
            _ => point.1 > 0,
        }
    }
    let error = Generator::<Point>::builder().spec(spec![Outside::*]).build().unwrap_err();
    assert!(
        matches!(error, Error::Unbuildable { name, type_name, .. } if name == "Outside::arm1" && type_name == "Point::0")
    );
}
