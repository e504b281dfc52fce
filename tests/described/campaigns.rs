//! Campaigns, findings and samples.

use std::fs;

use regex::Regex;

use crate::{described, texts};

fn tokens(program: &str) -> usize {
    Regex::new(r#""[^"]*"|\w+|\S"#).unwrap().find_iter(program).count()
}

#[test]
fn a_bug_is_found_from_the_grammar_and_its_finding_does_without_it() {
    let folder = described();
    folder.compile("calc");
    let summary = folder
        .quickfuzz("./Calc.g4 './calc @@' --seed 1 -a none --no-shrink --json")
        .exits(1)
        .json();
    let finding = summary["findings"][0]["path"].as_str().unwrap();
    let record = folder.read_json(format!("{finding}/finding.json"));
    assert_eq!(
        (&record["format"], &record["target"]["sandbox"]),
        (&"Calc.g4".into(), &true.into())
    );

    fs::remove_file(folder.path("Calc.g4")).unwrap();
    folder.quickfuzz("replay outdir").exits(1).never_says("warning");
    folder.quickfuzz("shrink outdir").exits(0).never_says("warning");
    let minimized = folder.read_text(format!("{finding}/minimized.calc"));
    assert!(tokens(&minimized) <= 10, "{minimized}");
    assert!(folder.read_text(format!("{finding}/minimized-value.txt")).contains("expr::Negate("));

    folder.write(format!("{finding}/description.json"), "{");
    folder.quickfuzz(&format!("shrink {finding}")).exits(0).says("description.json");
}

#[test]
fn a_sample_is_shrunk_by_its_structure() {
    let folder = described();
    folder.compile("calc");
    folder.write(
        "samples/deep.calc",
        "let a = 1;\nif a + 2 { repeat 3 { print 7, (4 * (-\"key\" % 5)); } }\n",
    );
    let line = "Calc.g4 './calc @@' -i samples --without expr::Variable,Flaw::DeepNesting -t 1 --seed 1 -j 1 --json";
    let minimized = |line: &str| {
        let summary = folder.quickfuzz(line).exits(1).json();
        let finding = &summary["findings"][0];
        assert_eq!(finding["sample"], "samples/deep.calc");
        folder.path(finding["path"].as_str().unwrap()).join("minimized-value.txt")
    };
    assert!(!minimized(&format!("{line} -o excluded")).exists());
    assert!(
        folder.read_text(minimized(&line.replace("expr::Variable,", ""))).contains("expr::Text(")
    );
}

#[test]
fn samples_are_spliced_into_valid_files() {
    let folder = described();
    folder.write("samples/one", "let first_name = 1 + 2; print 4242;");
    folder.write("samples/two", "if (second_name) { print \"rare text\"; } -- a comment");
    folder
        .quickfuzz("gen Calc.g4 -i samples -a structure --profile valid -c 400 --seed 1 -o out")
        .exits(0);
    let is_mixed = |it: &&String| {
        ["first_name", "4242"].iter().any(|word| it.contains(word))
            && ["second_name", "rare text"].iter().any(|word| it.contains(word))
    };
    let files = texts(&folder, "out");
    assert!(files.iter().filter(is_mixed).count() >= 3);
}

#[test]
fn a_guided_campaign_keeps_tapes() {
    let folder = described();
    folder.compile("calc");
    let line = "Calc.g4 './calc @@' --without expr::Text -t 400 --seed 1 --guided --json";
    assert_eq!(folder.quickfuzz(line).exits(0).json()["coverage"]["guided"], true);
    assert!(folder.list("outdir/corpus").iter().any(|name| name.ends_with(".tape")));
}

#[test]
fn a_campaign_file_names_descriptions_from_its_own_folder() {
    let folder = described();
    let target =
        "[targets.orders]\nformats = ['order.proto']\nstart = 'Line'\ncommand = 'true @@'\n";
    folder.write("shop/night.toml", format!("tries = 20\n{target}"));
    folder.quickfuzz("campaign shop/night.toml").exits(0).says("order.proto");
    folder
        .write("shop/night.toml", format!("tries = 20\n{}", target.replace("order.proto", "gif")));
    folder.quickfuzz("campaign shop/night.toml").exits(2).says("line 4").says("built in");
}
