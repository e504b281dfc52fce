//! Each mistake is told with its line and its fix.

use crate::import;

#[track_caller]
fn check(name: &str, cases: &[(&str, usize, &str)]) {
    for &(text, line, told) in cases {
        let error = import(name, text).map_or_else(Some, |it| it.warnings.into_iter().next());
        let error = error.unwrap_or_else(|| panic!("{text} was taken"));
        assert!(error.line == Some(line) && error.message.contains(told), "{text}\n{error}");
        assert!(
            error.message.contains([';', '?']) || error.message.contains(", so "),
            "no fix in {error}"
        );
    }
}

#[test]
fn in_antlr() {
    let deep = format!("grammar G;\nr : {}'a'{} ;", "(".repeat(65), ")".repeat(65));
    let doubling: String =
        (0..40).map(|at| format!("fragment F{at} : F{0} F{0} ;", at + 1)).collect();
    let doubling = format!("grammar G; r : T ;\nT : F0 ; {doubling} fragment F40 : 'a' ;");
    check(
        "G.g4",
        &[
            ("r : 'a' ;", 1, "`grammar NAME;` first"),
            ("grammar G;\nr : 'a'\ns : 'b' ;", 3, "`;` at the end of `r`"),
            ("grammar G;\nr : 'a ;", 2, "does not end on its line"),
            ("grammar G;\nr : s EOF ;\ns : '(' t ')' ;\nt : s ;", 3, "`s` cannot end"),
            ("grammar G;\nr : NAEM ;\nNAME : [a-z]+ ;", 2, "did you mean `NAME`?"),
            ("grammar G;\nr : IF ;\nNAME : [a-z]+ ;\nIF : 'if' ;", 4, "move it up"),
            ("grammar G;\nr : A ;\nA : 'a' A ;", 3, "cannot end"),
            ("grammar G;\nr : A ;\nA : B ;", 3, "`B` is not defined"),
            ("grammar G;\nr : A ;\nA : [z-a] ;", 3, "backwards"),
            ("grammar G;\nr : A ;\nA : [\\p{Nothing}] ;", 3, "no known category"),
            ("grammar G;\nr : A ;\nA : 'a' -> pushMode(M) ;", 3, "no mode `M`"),
            ("grammar G;\nr : 'a' ;\nr : 'b' ;", 3, "defined twice"),
            ("grammar G;\nimport Gone;\nr : 'a' ;", 2, "\"Gone.g4\""),
            ("grammar G;\nr : 'a' ;\n/* open", 3, "close it"),
            (
                "grammar G;\nr[int n] returns [int m] : 'a'\n{ if (n) { \"}\"; } } {n > 1}? ;",
                3,
                "passed over",
            ),
            ("grammar G;\nr : 'a' | NOTE ;\nNOTE : '#' -> skip ;", 3, "is left out"),
            (&deep, 2, "64 deep"),
            (&doubling, 2, "2,000,000 parts"),
        ],
    );
}

#[test]
fn in_abnf() {
    check(
        "g.abnf",
        &[
            ("a = b\nb = DIGT", 2, "did you mean `DIGIT`?"),
            ("a = \"x\"\nAppendix A.", 2, "no rule"),
            ("a = \"x\"\nA = \"y\"", 2, "`=/`"),
            ("a = b\nb = \"x\" b", 2, "`b` cannot end"),
            ("a = b\nb = <see elsewhere>", 2, "is prose"),
            ("a = \"x\"\n  / “y”", 2, "straight double quotes"),
            ("a = %x39-30", 1, "such as %x0D.0A"),
            ("a = 3*2\"x\"", 1, "reversed"),
            ("a = 4000000000\"x\"", 1, "100,000 parts"),
        ],
    );
}

#[test]
fn in_a_schema() {
    check(
        "s.json",
        &[
            ("{\n\"type\": \"string\",\n}", 3, "trailing comma"),
            ("{\"properties\": {\"a\": {\n\"type\": \"int\"}}}", 2, "bad value for `type`"),
            ("{\"items\": {\n\"$ref\": \"#/$defs/gone\"}}", 2, "is not defined"),
            ("{\n\"$ref\": \"https://schemas.invalid/x.json\"}", 2, "nothing is fetched"),
            ("{\"$ref\": \"#\"}", 1, "in a circle"),
            ("{\n\"pattern\": \"(\"}", 2, "`pattern`"),
            ("{\n\"pattern\": \"^(?!a)\"}", 2, "look-arounds"),
            (
                "{\"type\": \"integer\", \"minimum\": 3, \"maximum\": 2}",
                1,
                "`maximum`, `minimum`, `type`",
            ),
            (
                "{\"type\": \"object\", \"required\": [\"a\"], \"properties\": {\"a\": {\"$ref\": \"#\"}}}",
                1,
                "`required`",
            ),
            (
                "{\"type\": \"array\", \"uniqueItems\": true, \"items\": {\"enum\": [1]},\n\"minItems\": 2}",
                2,
                "`minItems`",
            ),
            ("{\"name\": \"a sample\"}", 1, "allows any JSON"),
        ],
    );
}

#[test]
fn in_protocol_buffers() {
    let deep = format!("syntax = \"proto3\";\n{}", "message M {".repeat(5000));
    check(
        "m.proto",
        &[
            ("syntax = \"proto3\";\nmessage M {\n  Gone g = 1;\n}", 3, "Gone"),
            ("syntax = \"proto3\";\nmessage M {\n  int32 a = 1\n}", 4, "expected"),
            ("syntax = \"proto3\";\nimport \"gone.proto\";", 2, "put it beside"),
            ("syntax = \"proto2\";\nmessage M {\n  required M next = 1;\n}", 2, "`M` cannot end"),
            (&deep, 2, "64 deep"),
        ],
    );
}
