//! Predictions beside known answers and samples, and tuning beside the table in A. Mista's thesis,
//! *Automated Derivation of Random Generators for Algebraic Data Types* (2020).
//!
//! ```text
//! cargo run --release --example distributions
//! ```

#![expect(dead_code, reason = "the values are counted and never read")]

use quickfuzz_generate::{Counts, Error, Generate, Generator, Goal, spec};

const SAMPLES: u64 = 100_000;

#[derive(Generate)]
enum Mixed {
    Leaf,
    NodeA(Box<Mixed>, Box<Mixed>),
    NodeB(Box<Mixed>),
}

#[derive(Generate)]
enum Tree {
    LeafA,
    LeafB,
    LeafC,
    Node(Box<Tree>, Box<Tree>),
}

const NAMES: [&str; 4] = ["Tree::LeafA", "Tree::LeafB", "Tree::LeafC", "Tree::Node"];

/// A count that is worked out by hand, beside the library's.
struct Answer {
    set_up: String,
    name: &'static str,
    known: f64,
    predicted: f64,
    observed: f64,
}

/// A row of the thesis's table, beside the library's. A count that is not listed is NaN.
struct Row {
    goal: &'static str,
    wanted: [f64; 4],
    thesis: [f64; 4],
    predicted: [f64; 4],
    observed: [f64; 4],
}

impl Row {
    fn chi_squared(&self, counts: [f64; 4]) -> f64 {
        let listed = counts.into_iter().zip(self.wanted).filter(|&(_, wanted)| wanted > 0.0);
        listed.map(|(count, wanted)| (count - wanted).powi(2) / wanted).sum()
    }
}

fn count(counts: &Counts, name: &str) -> f64 {
    counts.get(name).unwrap_or(f64::NAN)
}

fn answers() -> Result<Vec<Answer>, Error> {
    fn of<T>(set_up: &str, generator: &Generator<T>, known: &[(&'static str, f64)]) -> Vec<Answer> {
        let (predicted, observed) = (generator.predict(), generator.sample(0..SAMPLES));
        let answer = |&(name, known): &_| Answer {
            set_up: set_up.to_owned(),
            name,
            known,
            predicted: count(&predicted, name),
            observed: count(&observed, name),
        };
        known.iter().map(answer).collect()
    }

    let weights = spec![Mixed::Leaf => 0.2, Mixed::NodeA => 0.5, Mixed::NodeB => 0.3];
    let mixed = Generator::<Mixed>::builder().spec(weights).depth(10).build()?;
    let known = [("Mixed::NodeA", 21.3097), ("Mixed::NodeB", 12.7858), ("Mixed::Leaf", 22.3097)];
    let mut answers = of("p = 0.2, 0.5, 0.3; depth 10", &mixed, &known);
    for (node, known) in [(0.25, 0.49976), (0.7, 69.1174)] {
        let weights = spec![[Tree::LeafA, Tree::LeafB, Tree::LeafC] => (1.0 - node) / 3.0, Tree::Node => node];
        let tree = Generator::<Tree>::builder().spec(weights).depth(11).build()?;
        answers.extend(of(&format!("p(Node) = {node}; depth 11"), &tree, &[("Tree::Node", known)]));
    }
    Ok(answers)
}

fn table() -> Result<Vec<Row>, Error> {
    const FREE: f64 = f64::NAN;
    let [a, b, c, node] = NAMES;
    let rows = [
        ("uniform", Goal::uniform(), [10.0; 4], [5.26, 5.26, 5.21, 14.73]),
        (
            "weighted LeafA 3, LeafB 1, LeafC 1",
            Goal::weighted([(a, 3.0), (b, 1.0), (c, 1.0)]),
            [30.0, 10.0, 10.0, FREE],
            [30.07, 9.76, 10.15, 48.96],
        ),
        (
            "weighted LeafA 1, Node 3",
            Goal::weighted([(a, 1.0), (node, 3.0)]),
            [10.0, FREE, FREE, 30.0],
            [10.07, FREE, FREE, 29.80],
        ),
        (
            "only LeafA, Node",
            Goal::only([a, node]),
            [10.0, 0.0, 0.0, 10.0],
            [10.41, 0.0, 0.0, 9.41],
        ),
        ("without LeafC", Goal::without([c]), [10.0, 10.0, 0.0, 10.0], [6.95, 6.95, 0.0, 12.91]),
    ];
    let row = |(name, goal, wanted, thesis)| {
        let generator = Generator::<Tree>::builder().size(10).depth(10).goal(goal).build()?;
        let [predicted, observed] = [generator.predict(), generator.sample(0..SAMPLES)]
            .map(|counts| NAMES.map(|name| count(&counts, name)));
        Ok(Row { goal: name, wanted, thesis, predicted, observed })
    };
    rows.into_iter().map(row).collect()
}

fn main() -> Result<(), Error> {
    println!("Known answers; observed in {SAMPLES} samples\n");
    println!("{:29} {:13} {:>9} {:>9} {:>9}", "", "", "known", "predicted", "observed");
    for Answer { set_up, name, known, predicted, observed } in answers()? {
        println!("{set_up:29} {name:13} {known:9.4} {predicted:9.4} {observed:9.4}");
    }

    println!("\nTuned at size 10\n");
    println!("{:12} {:>7} {:>7} {:>7} {:>7} {:>8}", "", "LeafA", "LeafB", "LeafC", "Node", "χ²");
    for row in table()? {
        println!("{}", row.goal);
        for (label, counts) in
            [("thesis", row.thesis), ("predicted", row.predicted), ("observed", row.observed)]
        {
            let cells = counts.map(|count| {
                if count.is_nan() { "   free".to_owned() } else { format!("{count:7.2}") }
            });
            println!("  {label:10} {} {:8.4}", cells.join(" "), row.chi_squared(counts));
        }
    }
    Ok(())
}

#[test]
fn predictions_match_the_known_answers_and_the_samples() {
    for Answer { name, known, predicted, observed, .. } in answers().unwrap() {
        assert!((predicted - known).abs() < 0.00005, "{name}: {predicted} against {known}");
        assert!(
            (observed / predicted - 1.0).abs() < 0.02,
            "{name}: {observed} against {predicted}"
        );
    }
}

#[test]
fn tuning_matches_or_beats_the_thesis() {
    for row in table().unwrap() {
        assert!(row.chi_squared(row.predicted) <= row.chi_squared(row.thesis), "{}", row.goal);
        for ((predicted, observed), wanted) in
            row.predicted.into_iter().zip(row.observed).zip(row.wanted)
        {
            assert!((observed - predicted).abs() <= 0.02 * predicted, "{}", row.goal);
            assert_eq!(predicted == 0.0, wanted == 0.0, "{}", row.goal);
        }
    }
}
