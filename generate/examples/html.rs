//! One type, and three generators of it: from its variants, from its interface, and from the
//! patterns of a function under test. The example is that of A. Mista's thesis.

use quickfuzz_generate::{Error, Generate, Generator, Goal, Spec, interface, patterns, spec};

#[derive(Clone, Debug, Generate)]
enum Html {
    Text(#[generate(range = 'a'..='z')] String),
    Single(#[generate(range = 'a'..='z')] String),
    Tag(#[generate(range = 'a'..='z')] String, Box<Html>),
    Join(Box<Html>, Box<Html>),
}

#[interface(Tags)]
impl Html {
    fn hr() -> Self {
        Self::Single("hr".into())
    }

    fn bold(self) -> Self {
        self.inside("b")
    }

    fn list(#[generate(len = 0..=2)] items: Vec<Self>) -> Self {
        let items = items.into_iter().map(|item| item.inside("li"));
        items.reduce(Self::then).unwrap_or(Self::Text(String::new())).inside("ul")
    }

    fn above(self, below: Self) -> Self {
        self.then(Self::Single("br".into())).then(below)
    }
}

impl Html {
    fn inside(self, tag: &str) -> Self {
        Self::Tag(tag.into(), Box::new(self))
    }

    fn then(self, next: Self) -> Self {
        Self::Join(Box::new(self), Box::new(next))
    }

    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Single(_) => String::new(),
            Self::Tag(_, inner) => inner.text(),
            Self::Join(left, right) => left.text() + &right.text(),
        }
    }

    fn has_only_real_tags(&self) -> bool {
        match self {
            Self::Text(_) => true,
            Self::Single(tag) => ["br", "hr"].contains(&&**tag),
            Self::Tag(tag, inner) => {
                ["b", "li", "ul"].contains(&&**tag) && inner.has_only_real_tags()
            }
            Self::Join(left, right) => left.has_only_real_tags() && right.has_only_real_tags(),
        }
    }
}

/// Merges neighbouring texts, and counts in `merges` the uses of the two arms that do the work.
#[patterns(Simplify)]
fn simplify(html: &Html, merges: &mut u32) -> Html {
    match html {
        #[generate(name = two_texts)]
        Html::Join(left, right)
            if let Html::Text(first) = &**left
                && let Html::Text(second) = &**right =>
        {
            *merges += 1;
            Html::Text(format!("{first}{second}"))
        }
        #[generate(name = leading_text)]
        Html::Join(left, right)
            if let Html::Join(text, middle) = &**left
                && matches!(**text, Html::Text(_)) =>
        {
            *merges += 1;
            let rest = simplify(&(**middle).clone().then((**right).clone()), merges);
            (**text).clone().then(rest)
        }
        Html::Join(left, right) => simplify(left, merges).then(simplify(right, merges)),
        Html::Tag(tag, inner) => simplify(inner, merges).inside(tag),
        other => other.clone(),
    }
}

fn valid() -> Spec {
    spec![Html::Text => 2, Html::Join => 4, Tags::hr => 3, Tags::bold => 2, Tags::list => 3, Tags::above => 5]
}

fn for_simplify() -> Spec {
    let variants = spec![Html::Text => 2, Html::Single, Html::Tag => 3, Html::Join => 4];
    spec![variants, Simplify::two_texts => 3, Simplify::leading_text => 5]
}

fn generator(spec: Spec) -> Result<Generator<Html>, Error> {
    Generator::builder().spec(spec).goal(Goal::declared()).depth(4).leaf_size(3).build()
}

/// Of 1,000 values, the share that has only real tags, and the share that `simplify` works on.
fn shares(generator: &Generator<Html>) -> (f64, f64) {
    let (mut real, mut merged) = (0, 0);
    for html in (0..1000).map(|seed| generator.generate(seed)) {
        let mut merges = 0;
        assert_eq!(simplify(&html, &mut merges).text(), html.text());
        real += u32::from(html.has_only_real_tags());
        merged += u32::from(merges > 0);
    }
    (f64::from(real) / 1000.0, f64::from(merged) / 1000.0)
}

fn main() -> Result<(), Error> {
    for (name, spec) in
        [("variants", spec![Html::*]), ("valid", valid()), ("simplify", for_simplify())]
    {
        let generator = generator(spec)?;
        let (real, merged) = shares(&generator);
        println!(
            "{name}: {:.0}% have only real tags, {:.0}% reach a merging arm",
            100.0 * real,
            100.0 * merged
        );
        println!("{}\n", generator.describe(&generator.record(2).1));
    }
    Ok(())
}

#[test]
fn each_spec_gives_what_it_is_for() {
    let [plain, valid, for_simplify] =
        [spec![Html::*], valid(), for_simplify()].map(|it| shares(&generator(it).unwrap()));
    assert_eq!(valid.0, 1.0);
    assert!(plain.0 < 0.5);
    assert!(
        for_simplify.1 > 0.7 && for_simplify.1 > 3.0 * plain.1,
        "{for_simplify:?} against {plain:?}"
    );
}

#[test]
fn functions_and_patterns_are_predicted_like_variants() {
    for generator in [valid(), for_simplify()].map(|spec| generator(spec).unwrap()) {
        for (predicted, observed) in
            generator.predict().iter().zip(generator.sample(0..20_000).iter())
        {
            assert!(
                (observed.mean - predicted.mean).abs() <= 0.05 * predicted.mean,
                "{predicted:?}: {observed:?}"
            );
        }
    }
}
