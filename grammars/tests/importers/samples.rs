//! Files that a description takes become tapes.

use quickfuzz_formats::Profile;

use crate::{EXAMPLES, model, read};

#[test]
fn a_valid_file_is_read_back_to_a_tape_that_writes_its_like() {
    for name in EXAMPLES {
        let model = model(name, &read(name).unwrap(), Profile::Valid, &[]);
        for seed in 0..100 {
            let file = model.generate(seed).unwrap();
            let tape =
                model.parse(&file).unwrap_or_else(|| panic!("{name}: {}", file.escape_ascii()));
            let again = model.replay(&tape).unwrap();
            let third = model.replay(&model.parse(&again).unwrap()).unwrap();
            assert_eq!(
                third.escape_ascii().to_string(),
                again.escape_ascii().to_string(),
                "{name}"
            );
        }
    }
}

#[test]
fn a_sample_keeps_its_own_texts_and_its_depth() {
    let model = model("Calc.g4", &read("Calc.g4").unwrap(), Profile::Mixed, &[]);
    let deep = format!("print{}long_name*12345{};", "(".repeat(200), ")".repeat(200));
    assert_eq!(model.replay(&model.parse(deep.as_bytes()).unwrap()).unwrap(), deep.as_bytes());
    assert_eq!(model.parse(b"print 1"), None);
    assert_eq!(model.parse(format!("print{};", "-(".repeat(100_000)).as_bytes()), None);
}
