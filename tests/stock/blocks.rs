//! Campaigns that follow the blocks of programs as they are shipped.

#![cfg(target_arch = "x86_64")]

use serde_json::Value;

use crate::common::{Finished, Folder};

const BLIND: &str = "No coverage, so the campaign is blind: ";

fn blocks(summary: &Value) -> u64 {
    assert_eq!(summary["coverage"]["source"], "blocks", "{summary}");
    summary["coverage"]["edges"].as_u64().unwrap()
}

fn module<'a>(summary: &'a Value, name: &str) -> Option<&'a Value> {
    let mut modules = summary["coverage"]["modules"].as_array().unwrap().iter();
    modules.find(|module| module["path"].as_str().unwrap().contains(name))
}

#[test]
fn guidance_climbs_to_a_bug_in_a_stripped_program() {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder.compile_with("cc", "ladder", &["-O2", "-s"]);
    let line = "png './ladder @@' -a none -s 10 -j 1 -t 500000 --timeout 100s --no-shrink --json";
    let summary = folder.quickfuzz(line).exits(1).says("guided by coverage").json();
    assert!(blocks(&summary) > 20);
    assert_eq!(summary["findings"][0]["signal"], "SIGABRT");
}

#[test]
fn a_library_has_its_own_figures_and_the_next_night_starts_from_them() {
    let folder = Folder::new();
    let line = "gif 'giftext @@' -k -j 2 --no-shrink --fail-on leak --json";
    let first = folder.quickfuzz(&format!("{line} -t 300")).exits(0).json();
    let library = module(&first, "libgif").unwrap();
    assert!(
        (50..library["blocks"].as_u64().unwrap()).contains(&library["reached"].as_u64().unwrap())
    );
    assert!(module(&first, "giftext").is_some() && module(&first, "libc.").is_none(), "{first}");
    let unreached = library["unreached_functions"].to_string();
    assert!(
        unreached.contains("EGifPut") && !unreached.contains("DGifGetScreenDesc"),
        "{unreached}"
    );
    let page = folder.read_text("outdir/report.html");
    assert!(page.contains("Blocks over time") && page.contains("EGifPut"));

    let second = folder.quickfuzz(&format!("{line} -t 30 --guided")).exits(0).json();
    assert!(blocks(&second) >= blocks(&first), "{second}");
}

#[test]
fn a_seed_keeps_a_stock_program_blind_unless_it_is_told_otherwise() {
    let folder = Folder::new();
    folder.compile("ladder");
    let run = |options: &str| {
        folder.quickfuzz(&format!("png './ladder @@' -s 2 -t 60 --json {options}")).exits(0)
    };
    for options in ["--seed 1", "--seed 1 --shard 1/2 -o shard", "--blind"] {
        assert!(run(options).never_says(BLIND).json()["coverage"].is_null(), "{options}");
    }
    assert!(!folder.path("outdir/corpus").exists());
    assert!(blocks(&run("--seed 1 --guided").json()) > 0);

    folder.write(
        "night.toml",
        "tries = 60\n[targets.a]\nformats = ['png']\ncommand = './ladder @@'\n",
    );
    let night = folder.quickfuzz("campaign night.toml -o night --json").exits(0).json();
    assert!(blocks(&night["targets"][0]) > 0);
}

#[test]
fn a_static_program_and_one_behind_a_script_can_be_followed() {
    let folder = Folder::new();
    folder.compile_with("cc", "ladder", &["-static"]);
    let line = "png -s 2 -t 40 --json --same-target";
    assert!(
        blocks(&folder.quickfuzz(&format!("{line} './ladder @@' --guided")).exits(0).json()) > 0
    );

    let script = folder.script("wrapper", &format!("{}/ladder \"$1\"", folder.root().display()));
    let line = format!("{line} '{} @@'", script.display());
    folder.quickfuzz(&line).exits(0).says(&format!("{BLIND}it is a script"));
    let summary = folder.quickfuzz(&format!("{line} --guided")).exits(0).json();
    assert!(module(&summary, "ladder").unwrap()["reached"].as_u64().unwrap() > 0);
}

#[test]
fn where_blocks_cannot_be_had_or_trusted_the_campaign_says_why_and_goes_on() {
    let folder = Folder::new();
    for (program, flags, reason) in [
        ("ladder", "-fsanitize=address", "it is sanitized"),
        ("self_checking", "-O2", "its results differ with breakpoints"),
    ] {
        folder.compile_with("cc", program, &[flags]);
        let finished =
            folder.quickfuzz(&format!("png ./{program} -s 2 -t 30 -o {program}.out --json"));
        let summary = finished.exits(0).says(&format!("{BLIND}{reason}")).json();
        assert!(summary["coverage"].is_null() && summary["runs"] == 30, "{summary}");
    }
}

#[test]
fn a_crash_that_only_breakpoints_cause_is_no_finding() {
    for engine in ["preload", "spawn"] {
        let folder = Folder::new();
        folder.compile_with("cc", "self_checking", &["-DLATE"]);
        // Only the sample is long enough to be checked.
        folder.write("samples/long.gif", [b'x'; 4000]);
        let line =
            format!("gif ./self_checking -s 1 --profile valid -t 40 -i samples --engine {engine}");
        let finished = folder.quickfuzz(&format!("{line} --guided --seed 1")).exits(0);
        finished.says("behaves otherwise with breakpoints").says("No findings");
        Finished::of(folder.program("sh").args(["-c", "./self_checking <samples/long.gif"]))
            .exits(0);
    }
}
