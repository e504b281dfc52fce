use quickfuzz_generate::{Counts, Generate, Generator, Goal};

use crate::{Program, Tree, assert_sample_agrees, values};

fn tuned<T: Generate>(size: u32, goal: Goal) -> Counts {
    Generator::<T>::builder().size(size).goal(goal).build().unwrap().predict()
}

#[test]
fn prediction_holds_through_mutual_recursion_lists_and_options() {
    for (goal, depth) in
        [(Goal::balanced(), 0), (Goal::balanced(), 6), (Goal::declared(), 5), (Goal::uniform(), 3)]
    {
        assert_sample_agrees(
            &Generator::<Program>::builder().size(20).depth(depth).goal(goal).build().unwrap(),
        );
    }
}

#[test]
fn prediction_holds_for_each_kind_of_length() {
    #[derive(Generate)]
    struct Lists {
        tuned: Vec<bool>,
        #[generate(len = 2..=5)]
        uniform: Vec<bool>,
        #[generate(len = 1..=4, mean = 3)]
        capped: Vec<bool>,
        #[generate(mean = 7)]
        pinned: Vec<bool>,
    }
    let generator = Generator::<Lists>::new().unwrap();
    assert_sample_agrees(&generator);
    assert_eq!(generator.predict().get("Lists::pinned").map(f64::round), Some(7.0));
}

#[test]
fn the_balanced_total_follows_the_size() {
    for size in [30, 300, 3000] {
        let totals = [
            tuned::<Tree>(size / 10, Goal::balanced()).total() * 10.0,
            tuned::<Program>(size, Goal::balanced()).total(),
        ];
        assert!(
            totals.iter().all(|total| (0.7..1.6).contains(&(total / f64::from(size)))),
            "{totals:?} at {size}"
        );
    }
}

#[test]
fn balancing_starves_no_small_construction() {
    #[derive(Generate)]
    enum Header {
        Bare,
        Full([Option<Option<bool>>; 2], (bool, bool, bool, bool, bool, bool)),
    }
    assert!(tuned::<Header>(1000, Goal::balanced()).get("Header::Bare").unwrap() > 0.03);
}

#[test]
fn untuned_goals_keep_or_level_the_weights() {
    #[derive(Generate)]
    enum Coin {
        #[generate(weight = 3)]
        Heads,
        Tails,
    }
    let heads = |goal| (100.0 * tuned::<Coin>(1, goal).get("Coin::Heads").unwrap()).round();
    assert_eq!([heads(Goal::declared()), heads(Goal::equal())], [75.0, 50.0]);
}

#[test]
fn type_goals_exclude_whole_types() {
    let only = tuned::<Program>(10, Goal::only_types(["Program", "Statement", "Expr"]));
    let without = tuned::<Program>(10, Goal::without_types(["Comment", "Labelled"]));
    for counts in [only, without] {
        for name in ["Comment", "Statement::Comment", "Statement::If"] {
            assert_eq!(counts.get(name), Some(0.0), "{name}");
        }
        assert!((counts.get("Expr::Lambda").unwrap() - 10.0).abs() < 5.0);
    }
}

#[test]
fn a_custom_cost_is_minimised() {
    let cost = |counts: &Counts| {
        let count = |name| counts.get(name).unwrap();
        (count("Tree::Node") - 40.0).powi(2)
            + (count("Tree::Bud") - 3.0 * count("Tree::Leaf")).powi(2)
    };
    assert!(cost(&tuned::<Tree>(1, Goal::custom(cost))) < 1e-3);
}

#[test]
fn tuning_survives_the_greatest_depth() {
    let total =
        Generator::<Program>::builder().depth(1000).size(100).build().unwrap().predict().total();
    assert!((50.0..200.0).contains(&total), "{total}");
}

#[test]
fn leaf_size_is_apart_from_size_and_depth() {
    let generator =
        Generator::<String>::builder().size(1000).depth(0).leaf_size(20).build().unwrap();
    let mean = values(&generator, 2000).map(|text| text.chars().count()).sum::<usize>() / 2000;
    assert!((18..=21).contains(&mean), "{mean}");
}
