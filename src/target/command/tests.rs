use super::*;

#[test]
fn a_missing_program_is_named() {
    let error = Command::parse("no-such-program @@", &[], None).unwrap_err();
    assert!(matches!(error, CommandError::NotOnPath(name) if name == "no-such-program"));
}
