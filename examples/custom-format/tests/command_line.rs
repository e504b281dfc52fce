//! A format of one's own gets the whole command line, even if its encoder has faults.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::tempdir;

const EXAMPLE: &str = env!("CARGO_BIN_EXE_custom-format");
const FAULTY: &str = env!("CARGO_BIN_EXE_faulty-formats");

/// Gives the JSON, and what was on standard error.
#[track_caller]
fn run(program: &str, folder: &Path, line: &str, code: i32) -> (Value, String) {
    let mut command = Command::new(program);
    command.current_dir(folder).arg("--json").args(line.split(' '));
    let output = command.assert().code(code).get_output().clone();
    let json = serde_json::from_slice(&output.stdout).unwrap();
    (json, String::from_utf8(output.stderr).unwrap())
}

/// What follows the first value, if that is well formed.
fn skip_value(bytes: &[u8]) -> Option<&[u8]> {
    let number = |bytes: &[u8], end: u8| {
        let length = bytes.iter().position(|&byte| byte == end)?;
        Some((str::from_utf8(&bytes[..length]).ok()?.parse::<i64>().ok()?, length + 1))
    };
    match bytes.split_first()? {
        (b'i', rest) => Some(&rest[number(rest, b'e')?.1..]),
        (b'l' | b'd', mut rest) => {
            while !rest.starts_with(b"e") {
                rest = skip_value(rest)?;
            }
            Some(&rest[1..])
        }
        _ => {
            let (length, start) = number(bytes, b':')?;
            bytes[start..].get(usize::try_from(length).ok()?..)
        }
    }
}

/// How many of 200 files are well formed.
fn well_formed(options: &str) -> usize {
    let folder = tempdir().unwrap();
    run(EXAMPLE, folder.path(), &format!("gen Torrent -c 200 --seed 1 {options}"), 0);
    let read = |index| fs::read(folder.path().join(format!("outdir/{index:06}.torrent"))).unwrap();
    (0..200).filter(|index| skip_value(&read(*index)) == Some(&[])).count()
}

#[test]
fn valid_files_are_well_formed_and_hostile_ones_lie() {
    assert_eq!(well_formed("--profile valid"), 200);
    assert!(well_formed("--profile hostile --without Value::Nested") < 150);
}

#[test]
fn a_campaign_names_the_lie_behind_a_crash() {
    let folder = tempdir().unwrap();
    // Further in, a true length may follow a text that ends with a hyphen.
    let line = "bencode -a none -t 2000 -j 1 --seed 1 --crash-exit 0 -- grep -qE ^[ld]*-1: @@";
    let (summary, _) = run(EXAMPLE, folder.path(), line, 1);
    let finding = folder.path().join(summary["findings"][0]["path"].as_str().unwrap());
    assert!(finding.join("input.torrent").exists());
    let record = fs::read_to_string(finding.join("finding.json")).unwrap();
    assert!(record.contains("Length::Negative"), "{record}");
}

#[test]
fn own_formats_are_listed_first_and_replace_built_in_ones() {
    let names = |program| {
        let (list, _) = run(program, Path::new("."), "list", 0);
        let formats = list["formats"].as_array().unwrap().iter();
        formats.map(|format| format["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names(EXAMPLE)[0], "bencode");
    for program in [EXAMPLE, FAULTY] {
        assert_eq!(names(program).iter().filter(|name| *name == "gif").count(), 1);
    }
}

#[test]
fn an_encoders_panic_silently_costs_one_case() {
    let folder = tempdir().unwrap();
    let (summary, stderr) = run(FAULTY, folder.path(), "sometimes true -t 60 --seed 1", 0);
    let [runs, panics] = ["runs", "encoder_panics"].map(|key| summary[key].as_u64().unwrap());
    assert!(runs > 0 && panics > 0 && runs + panics == 60, "{summary}");
    assert_eq!(summary["first_encoder_panic"], "a planted fault");
    assert_eq!(stderr.matches("warning").count(), 1, "{stderr}");
    assert!(!stderr.contains("panic") && !stderr.contains("planted"), "{stderr}");
}

#[test]
fn an_encoder_that_never_works_is_exit_2() {
    let folder = tempdir().unwrap();
    for (line, cause) in [
        ("always true", "a planted fault"),
        ("gen always -c 3", "a planted fault"),
        ("oversized true -t 3", "does not fit"),
    ] {
        let (summary, _) = run(FAULTY, folder.path(), line, 2);
        assert!(summary["error"].as_str().unwrap().contains(cause), "{summary}");
    }
}
