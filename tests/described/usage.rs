//! The options that take a description's names, and the mistakes that users make.

use crate::{described, texts};

#[test]
fn rules_and_alternatives_are_predicted_and_chosen_by_name() {
    let folder = described();
    let mean = |options: &str, name: &str| {
        let line =
            format!("predict Calc.g4 --profile valid --sample 2000 --seed 1 --json {options}");
        let prediction = folder.quickfuzz(&line).exits(0).json();
        let row = prediction["constructions"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == name)
            .unwrap();
        let [predicted, observed] = ["predicted", "observed"].map(|key| row[key].as_f64().unwrap());
        assert!((observed - predicted).abs() <= 0.15 * predicted, "{row}");
        predicted
    };
    assert!(mean("--weight Repeat=5", "statement::Repeat") > 2.0 * mean("", "statement::Repeat"));
    assert_eq!(mean("--only Print", "statement::Let"), 0.0);
    assert_eq!(mean("--without block", "statement::If"), 0.0);
}

#[test]
fn the_start_and_the_vocabulary_are_the_users() {
    let folder = described();
    folder.write("words", "\"total\"\n\"Two words\"\n");
    folder
        .quickfuzz("gen Calc.g4 --start block --dict words --profile valid --seed 1 -o out")
        .exits(0);
    let files = texts(&folder, "out");
    assert!(files.iter().all(|file| file.starts_with('{')));
    for word in ["total", "\"Two words\""] {
        assert!(files.iter().filter(|file| file.contains(word)).count() > 10, "{word}");
    }
}

#[test]
fn a_description_reads_the_same_however_it_was_saved() {
    let folder = described();
    for name in ["Calc.g4", "route.abnf", "service.json", "shop/order.proto"] {
        let text = folder.read_text(name).replace('\n', "\r\n");
        let wide: Vec<_> = "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        let files =
            [folder.read(name), format!("\u{feff}{text}").into_bytes(), wide].map(|bytes| {
                folder.write(name, bytes);
                folder.quickfuzz(&format!("gen {name} -c 5 --seed 1 -o {name}.out")).exits(0);
                texts(&folder, &format!("{name}.out"))
            });
        assert!(files[0] == files[1] && files[0] == files[2], "{name}");
    }
}

#[test]
fn a_mistake_is_told_with_its_fix() {
    let folder = described();
    folder.write("sub/Bad.g4", "grammar Bad;\nfile : item+ EOF ;\nitem : itme | 'a' ;\n");
    folder
        .write("sub/Half.g4", "parser grammar Half;\noptions { tokenVocab = Words; }\nfile : A ;");
    folder.write("sub/Words.g4", b"lexer grammar Words;\nA : '\xe9' ;");
    for (line, told) in [
        (
            "sub/Bad.g4 'true @@'",
            "\"sub/Bad.g4\", line 3: `itme` is not defined; did you mean `item`?",
        ),
        ("gen sub/Half.g4", "\"sub/Words.g4\", line 2: this is not UTF-8"),
        ("gen Calc.g4 --start exp", "did you mean `expr`?"),
        ("gen gif --start expr", "`gif` is built in"),
        ("./Calc.ebnf 'true @@'", "must end in .g4"),
        ("Missing.g4 'true @@'", "cannot read \"Missing.g4\""),
        ("Calc.g4", "try `quickfuzz Calc.g4 'PROGRAM @@'`"),
    ] {
        folder.quickfuzz(line).exits(2).says(told);
    }
}
