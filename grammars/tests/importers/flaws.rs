//! The lies and extremes that are made for every description.

use quickfuzz_formats::{Profile, Role};

use crate::{EXAMPLES, model, read, texts};

#[test]
fn each_changes_files() {
    for name in EXAMPLES {
        let text = read(name).unwrap();
        let all = model(name, &text, Profile::Hostile, &[]).predict();
        for flaw in all.iter().filter(|it| it.role != Role::Plain && it.name.starts_with("Flaw::"))
        {
            let model = model(name, &text, Profile::Hostile, &[&flaw.name]);
            let is_changed = |seed| {
                let file = model.generate(seed).unwrap();
                file.len() > 10_000
                    || model.parse(&file).is_none_or(|tape| tape != model.record(seed))
            };
            assert!((0..20).any(is_changed), "{name}: {}", flaw.name);
        }
    }
}

#[test]
fn nesting_follows_any_recursive_rule_as_far_as_the_budget_goes() {
    let grammar = "grammar G; r : a EOF ; a : '(' b ')' | 'x' ; b : '[' a ']' ;";
    let files = texts(&model("G.g4", grammar, Profile::Hostile, &["DeepNesting"]), 150);
    let deepest = files.iter().max_by_key(|file| file.len()).unwrap();
    assert!(deepest.matches('[').count() > 200_000 && deepest.len() <= 1 << 20);
    assert!(files.iter().all(|file| file.matches('(').count() == file.matches(')').count()));
}

#[test]
fn a_schemas_lie_violates_the_keyword_that_it_names() {
    let schema = r#"{"type": "integer", "minimum": 10, "maximum": 20, "multipleOf": 2}"#;
    let numbers = |lie| {
        let files = texts(&model("s.json", schema, Profile::Hostile, &[lie, "Flaw::None"]), 50);
        files.iter().map(|file| file.parse::<i64>().unwrap()).collect::<Vec<_>>()
    };
    assert!(numbers("breaks_minimum").iter().all(|it| *it < 10 && it % 2 == 0));
    assert!(numbers("breaks_maximum").iter().all(|it| *it > 20 && it % 2 == 0));
    assert!(numbers("breaks_multipleOf").iter().all(|it| (10..20).contains(it) && it % 2 == 1));
}
