#[test]
fn macro_errors_point_at_the_token_and_say_what_to_write() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
