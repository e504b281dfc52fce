//! Values that a program compares its input with, and the tokens in its file.

use serde_json::Value;

use crate::common::Folder;
use crate::has_fatal_header;

const OPTIONS: &str = "--guided --seed 1 -j 1 --timeout 100s --heap-guard off --no-shrink --json";

fn with_reader(compiler: &str, test: &str) -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder.compile_with(compiler, "magic_png", &["-O2", "-s", &format!("-D{test}")]);
    folder
}

/// The record of the crash that a campaign finds, and its input.
#[track_caller]
fn crash(folder: &Folder, arguments: &str) -> (Value, Vec<u8>) {
    let summary = folder.quickfuzz(&format!("{arguments} {OPTIONS} -t 200000")).exits(1).json();
    let path = summary["findings"][0]["path"].as_str().unwrap();
    let record = folder.read_json(format!("{path}/finding.json"));
    assert_eq!(record["signal"], "SIGABRT");
    let input = folder.read(format!("{path}/{}", record["input"].as_str().unwrap()));
    (record, input)
}

#[test]
fn one_width_and_height_behind_a_crc_is_found_however_it_is_compiled() {
    for test in ["BRANCHES", "FLAGS", "XOR", "PACKED", "SWAPPED"] {
        let (record, input) = crash(&with_reader("cc", test), "png './magic_png @@'");
        assert!(has_fatal_header(&input), "{test}: {record}");
    }
}

#[test]
fn an_afl_build_is_recorded_too_and_needs_no_mutator() {
    let folder = with_reader("afl-clang-fast", "FLAGS");
    let (record, _) = crash(&folder, "png './magic_png @@' -a none");
    assert_eq!([&record["engine"], &record["action"]], ["afl", "none"]);
    assert!(record["lies"].to_string().contains("Claim::Boundary in Header::width"), "{record}");
}

#[test]
fn text_and_data_behind_a_crc_are_found() {
    for test in ["KEYWORD", "PRIVATE"] {
        let model = "--profile valid --only Keyword::Word -s 20";
        crash(&with_reader("cc", test), &format!("png './magic_png @@' -a none {model}"));
    }
}

#[test]
fn a_file_without_a_tape_gets_the_operands_and_then_its_checksum() {
    // The model may not lie about the size, so only the bytes can get it.
    let folder = with_reader("cc", "SWAPPED");
    let (record, _) = crash(&folder, "png './magic_png @@' --profile valid");
    assert_eq!(record["action"], "operands");
}

#[test]
fn valid_files_stay_valid_without_a_mutator() {
    let line = format!("png './magic_png @@' -a none --profile valid {OPTIONS} -t 3000");
    let summary = with_reader("cc", "SWAPPED").quickfuzz(&line).exits(0).json();
    assert_eq!(summary["accepted"], 3000, "{summary}");
}

#[test]
fn a_string_of_the_program_is_a_token_unless_the_campaign_is_blind() {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder.compile_with("cc", "hidden_word", &["-O2", "-s"]);
    folder.quickfuzz("json './hidden_word @@' --blind --seed 1 -t 3000 -o blind").exits(0);
    crash(&folder, "json './hidden_word @@' -o bytes");
    crash(&folder, "png './hidden_word @@' -a none -o tapes");
}
