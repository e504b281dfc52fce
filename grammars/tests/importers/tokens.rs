//! How the tokens of a grammar are spelt and kept apart.

use std::collections::HashSet;

use crate::valid;

const BLANK: &str = "BLANK : ' ' -> skip ;";

#[test]
fn tokens_neither_run_together_nor_turn_into_keywords() {
    for file in valid(
        "G.g4",
        &format!("grammar G; r : NAME NAME '-' '-' EOF ; s : 'aa' | '--' ; NAME : [ab]+ ; {BLANK}"),
    ) {
        let words: Vec<_> = file.replace('-', " ").split_whitespace().map(str::to_owned).collect();
        assert!(
            !file.contains("--") && words.len() == 2 && !words.contains(&"aa".to_owned()),
            "{file}"
        );
    }
}

#[test]
fn a_file_whose_tokens_cannot_be_kept_apart_is_drawn_again() {
    let files = valid("G.g4", "grammar G; r : (NOTE | 'a') 'b' EOF ; NOTE : '#' ~[\\n]* ;");
    assert!(files.iter().filter(|file| *file == "ab").count() > 190);
}

#[test]
fn few_files_are_empty_though_the_grammar_allows_it() {
    let grammar = "grammar G; file : sum? EOF ; sum : term ('+' term)* ; term : 'a' | '(' sum ')' | '[' sum ']' ;";
    assert!(valid("G.g4", grammar).iter().filter(|file| file.is_empty()).count() < 5);
}

#[test]
fn skipped_tokens_come_now_and_then() {
    let files = valid(
        "G.g4",
        &format!("grammar G; r : '(' ')' ; NOTE : '/*' .*? '*/' -> channel(HIDDEN) ; {BLANK}"),
    );
    let noted = files.iter().filter(|file| file.contains("/*")).count();
    assert!((10..100).contains(&noted) && files.contains(&"()".to_owned()), "{noted}");
}

#[test]
fn names_are_mostly_reused() {
    let files = valid("G.g4", "grammar G; r : NAME ; NAME : [a-zA-Z_] [a-zA-Z_0-9]* ;");
    assert!(files.iter().filter(|name| *name == "a").count() > 20);
    assert!(files.iter().collect::<HashSet<_>>().len() > 15);
}

#[test]
fn a_keyword_takes_any_case_where_the_grammar_says_so() {
    let grammar = "grammar G; options { caseInsensitive = true; } r : GO N EOF ; GO : 'go' ;
        N options { caseInsensitive = false; } : 'n' ;";
    let files: HashSet<_> = valid("G.g4", grammar).into_iter().collect();
    assert_eq!(files, ["GOn", "gon", "Gon"].map(String::from).into());
}

#[test]
fn a_negation_in_a_rule_gives_the_other_tokens() {
    let files: HashSet<_> =
        valid("G.g4", "grammar G; r : ~(A | 'b') ; A : 'a' ; C : 'c' ; D : 'd' ;")
            .into_iter()
            .collect();
    assert_eq!(files, ["c", "d"].map(String::from).into());
}

#[test]
fn abnf_takes_the_older_signs_between_alternatives() {
    let files: HashSet<_> = valid("g.abnf", "a = %x31 | %x32\n  =/ %x33").into_iter().collect();
    assert_eq!(files, ["1", "2", "3"].map(String::from).into());
}

#[test]
fn values_of_abnf_are_bytes_unless_one_is_past_255() {
    assert_eq!(valid("g.abnf", "a = %xC3.A9")[0], "é");
    assert_eq!(valid("g.abnf", "a = %xE9 %x20AC")[0], "é€");
}
