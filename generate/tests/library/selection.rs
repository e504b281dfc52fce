use quickfuzz_generate::{Builder, Error, Generator, Profile};

use crate::{Program, Tree, values};

fn programs() -> Builder<Program> {
    Generator::builder().profile(Profile::Mixed)
}

fn text(builder: Builder<Program>) -> String {
    values(&builder.build().unwrap(), 300).map(|program| format!("{program:?}\n")).collect()
}

#[test]
fn without_excludes_a_variant_a_type_or_a_field() {
    let without_variant = text(programs().without("Statement::Comment"));
    assert!(
        !without_variant.contains("Comment(Comment") && without_variant.contains("Some(Comment")
    );
    assert!(!text(programs().without("Comment")).contains("Comment("));
    assert!(!text(programs().without("Labelled::label")).contains("label: Some"));
    assert!(!text(programs().without("Undefined")).contains("Undefined("));
    assert!(!text(programs().weight("Expr::Lambda", 0.0)).contains("Lambda("));
}

#[test]
fn earlier_names_keep_working() {
    assert_eq!(
        text(programs().without("Statement::Remark")),
        text(programs().without("Statement::Comment"))
    );
    assert_eq!(text(programs().without("Note")), text(programs().without("Comment")));
}

#[test]
fn only_leaves_other_types_alone() {
    let text = text(programs().only("Expr::Number").only("Expr::Call"));
    assert!(
        !text.contains("Lambda(")
            && !text.contains("Undefined(")
            && text.contains("Call(")
            && text.contains("If {")
    );
}

#[test]
fn only_a_type_keeps_the_variants_that_hold_it() {
    let text = text(programs().only("Expr"));
    assert!(
        text.contains("Print(") && text.contains("Lambda(") && !text.contains("Comment(Comment")
    );
}

#[test]
fn only_a_lie_makes_it_the_rule_where_the_profile_allows() {
    assert!(!text(programs().only("Expr::Undefined")).contains("Number("));
    let error = programs().profile(Profile::Valid).only("Expr::Undefined").build().unwrap_err();
    assert!(matches!(error, Error::NotInProfile { .. }));
}

#[test]
fn a_weight_multiplies_a_count_and_leaves_the_size() {
    let predict = |factor| {
        Generator::<Program>::builder()
            .size(300)
            .weight("Statement::Comment", factor)
            .build()
            .unwrap()
            .predict()
    };
    let usual = predict(1.0);
    for factor in [0.1, 3.0] {
        let weighted = predict(factor);
        let change =
            weighted.get("Statement::Comment").unwrap() / usual.get("Statement::Comment").unwrap();
        assert!((change / factor - 1.0).abs() < 0.25, "{change} for {factor}");
        assert!((weighted.total() / usual.total() - 1.0).abs() < 0.25);
    }
}

#[test]
fn mistakes_name_their_cause_and_fix() {
    let error = |builder: Builder<Program>| builder.build().unwrap_err().to_string();
    assert!(
        error(programs().without("Statement::Coment"))
            .ends_with("did you mean `Statement::Comment`?")
    );
    assert!(error(programs().only("lamda")).ends_with("did you mean `Expr::Lambda`?"));
    assert!(!error(programs().without("zzzzzzzzzz")).contains("did you mean"));
    assert!(error(programs().only("Statement::If")).starts_with("`Statement` cannot terminate"));
    assert!(error(programs().without("Statement")).starts_with("every value needs a `Statement`"));
    assert!(error(programs().weight("Expr", f64::NAN)).contains("give a number from 0"));
    assert!(matches!(
        Generator::<Vec<Tree>>::builder().only("Tree::Node").build(),
        Err(Error::Endless { .. })
    ));
}
