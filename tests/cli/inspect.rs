//! `list`, `doctor` and `predict`.

use serde_json::Value;

use crate::assert_has_keys;
use crate::common::{Finished, Folder};

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let mut items = list.as_array().unwrap().iter();
    items.find(|item| item["name"] == name).unwrap()
}

#[test]
fn every_listed_name_and_alias_generates_a_file() {
    let folder = Folder::new();
    let table = folder.quickfuzz("list").exits(0).stdout;
    let list = folder.quickfuzz("list --json").exits(0).json();
    assert_eq!(named(&list["formats"], "gif")["sandbox"], false);
    for format in list["formats"].as_array().unwrap() {
        assert_has_keys(format, "name aliases extension family about sandbox");
        assert!(table.contains(format["about"].as_str().unwrap()));
        for name in format["aliases"].as_array().unwrap().iter().chain([&format["name"]]) {
            let line = format!("gen {name} -c 1 -s 1 --seed 1 --json");
            assert_eq!(folder.quickfuzz(&line).exits(0).json()["format"], format["name"]);
        }
    }
}

#[test]
fn doctor_tells_working_missing_and_broken_mutators_apart() {
    let folder = Folder::new();
    let report = folder.quickfuzz("doctor --json").exits(0).json();
    for name in ["havoc", "radamsa", "zzuf", "honggfuzz", "scratch"] {
        assert_eq!(named(&report["checks"], name)["ok"], true, "{report}");
    }

    folder.script("bin/radamsa", "exit 3");
    Finished::of(folder.command(["doctor"]).env("PATH", folder.path("bin")))
        .exits(0)
        .says("apt install zzuf")
        .says("radamsa failed: it ended with exit status: 3");
}

#[test]
fn predict_shows_predicted_and_observed_counts() {
    let folder = Folder::new();
    let line = "predict gif --profile valid --sample 500 --seed 1";
    folder.quickfuzz(line).exits(0).says("OBSERVED").says("█");
    folder.quickfuzz("predict gif").exits(0).never_says("OBSERVED");

    let prediction = folder.quickfuzz(&format!("{line} --json")).exits(0).json();
    let total = |key: &str| -> f64 {
        let constructions = prediction["constructions"].as_array().unwrap();
        constructions.iter().map(|it| it[key].as_f64().unwrap()).sum()
    };
    assert!(total("probability") > 1.0);
    assert!((total("observed") / total("predicted") - 1.0).abs() < 0.2);
}

#[test]
fn only_without_and_weight_steer_the_counts() {
    let folder = Folder::new();
    let count = |options: &str, name: &str| {
        let line = format!("predict gif --profile valid --sample 200 --seed 1 --json {options}");
        let prediction = folder.quickfuzz(&line).exits(0).json();
        named(&prediction["constructions"], name)["observed"].as_f64().unwrap()
    };
    let (one, other) = ("Block::Extension", "Block::Frame");
    let usual = count("", one);
    assert!(usual > 0.0);
    assert_eq!(count(&format!("--without {one}"), one), 0.0);
    assert_eq!(count(&format!("--only {other}"), one), 0.0);
    assert!(count(&format!("--weight {one}=10"), one) > usual * 1.5);
}

#[test]
fn a_comma_inside_a_name_does_not_split_it() {
    let (generic, plain) = ("Number<0, 100>::Past", "Block::Extension");
    let line = format!("predict gif --sample 200 --seed 1 --json --without '{generic},{plain}'");
    let prediction = Folder::new().quickfuzz(&line).exits(0).json();
    for name in [generic, plain] {
        assert_eq!(named(&prediction["constructions"], name)["observed"], 0.0, "{name}");
    }
}

#[test]
fn a_wrong_construction_gets_a_suggestion_from_every_subcommand() {
    for start in ["predict gif --only", "gen gif --without", "gif true --without"] {
        let finished = Folder::new().quickfuzz(&format!("{start} Block::Frme"));
        finished.exits(2).says("did you mean `Block::Frame`?");
    }
}
