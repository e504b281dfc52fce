//! The format `bytes`, and what `-a structure` finds and shrinks.

use std::fs;

use serde_json::Value;

use crate::common::{Finished, Folder};
use crate::has_fatal_header;

const OPTIONS: &str = "-j 1 --timeout 100s --shrink-time 500s --heap-guard off --json";

/// From Debian's python3-docx.
const DOCX: &str = "/usr/lib/python3/dist-packages/docx/templates/default.docx";

fn with_reader(name: &str, flags: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder.compile_with("cc", name, flags);
    folder
}

/// The record of the crash that a campaign finds, and the folder that it is in.
#[track_caller]
fn crash(folder: &Folder, arguments: &str) -> (Value, String) {
    let seed = if arguments.contains("--seed") { "" } else { "--seed 1" };
    let summary = folder.quickfuzz(&format!("{arguments} {seed} {OPTIONS}")).exits(1).json();
    let path = summary["findings"][0]["path"].as_str().unwrap().to_owned();
    (folder.read_json(format!("{path}/finding.json")), path)
}

#[test]
fn a_bug_behind_a_crc_in_a_real_docx_is_found_and_shrunk() {
    let folder = with_reader("docx_reader", &["-O1", "-lz"]);
    let sample = fs::read(DOCX).unwrap();
    assert!(sample.len() > 20_000);
    folder.write("samples/default.docx", sample);
    // A guided campaign shares out time, so its cases depend on the machine's load.
    let line = "bytes './docx_reader @@' -i samples --blind --seed 2 -t 50000";
    let (record, path) = crash(&folder, line);
    assert_eq!([&record["format"], &record["input"]], ["bytes", "input.docx"]);
    assert_eq!(record["target"]["sandbox"], true);
    assert!(folder.read(format!("{path}/minimized.docx")).len() < 400, "{record}");
    Finished::of(folder.program("unzip").args(["-t", &format!("{path}/minimized.docx")])).exits(0);
}

#[test]
fn a_bug_in_one_tag_of_a_tiff_is_found_and_shrunk_also_from_the_file_alone() {
    let folder = with_reader("tiff_reader", &[]);
    let make =
        "mkdir samples; pgmramp -lr 60 60 | pnmtotiff -xresolution 72 -output samples/ramp.tif";
    Finished::of(folder.program("sh").args(["-c", make])).exits(0);
    let (record, path) =
        crash(&folder, "bytes './tiff_reader @@' -i samples -a structure -t 50000");
    assert_eq!([&record["action"], &record["sample"]], ["structure", "samples/ramp.tif"]);
    let minimized = folder.read(format!("{path}/minimized.tif"));
    assert!(minimized.len() < 100, "{record}");

    folder.write("crash.tif", folder.read(format!("{path}/input.tif")));
    folder.quickfuzz("shrink crash.tif './tiff_reader @@'").exits(0);
    assert_eq!(folder.read("crash.min.tif"), minimized);
    folder.quickfuzz("replay outdir").exits(1);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn operands_go_into_a_sample_whose_crc_is_then_mended() {
    // Whichever input is recorded first will do, though it may have lost its last chunk.
    let folder = with_reader("magic_png", &["-O2", "-s", "-DSWAPPED", "-DAT_ONCE"]);
    folder.quickfuzz("gen png --profile valid -s 2 -c 1 --seed 1 -o samples").exits(0);
    let line = "bytes './magic_png @@' -i samples --guided --no-shrink -t 200000";
    let (record, path) = crash(&folder, line);
    assert!(has_fatal_header(&folder.read(format!("{path}/input.png"))), "{record}");
}

#[test]
fn without_samples_the_cases_come_from_nothing() {
    let folder = Folder::new();
    folder.script("picky", "grep -q xyzzy \"$1\" && kill -SEGV $$; exit 0");
    folder.write("words", "\"xyzzy\"");
    let (record, path) = crash(&folder, "bytes './picky @@' --dict words -t 50000");
    assert_eq!(record["lies"], Value::Array(Vec::new()));
    assert_eq!(folder.read(format!("{path}/minimized.bin")), b"xyzzy");
    folder.quickfuzz("bytes false -t 200 -o refused").exits(2).says("give -i a few files");
}

#[test]
fn a_target_that_takes_no_sample_has_tested_nothing() {
    let folder = Folder::new();
    folder.write("samples/a.conf", "key = 1\n");
    folder.quickfuzz("bytes false -i samples -t 200").exits(2).says("nothing was tested");
}

#[test]
fn files_keep_the_commonest_extension_and_a_seed_repeats_them() {
    let folder = Folder::new();
    for name in ["a.yaml", "b.yaml", "c.txt", "d"] {
        folder.write(format!("samples/{name}"), format!("name: {name}\nlist:\n  - 1\n  - 2\n"));
    }
    let files = |jobs| {
        let line = format!("gen bytes -i samples -c 50 --seed 1 -j {jobs} -o {jobs}");
        folder.quickfuzz(&line).exits(0).says("50 yaml files").says("such as .txt");
        (0..50).map(|at| folder.read(format!("{jobs}/{at:06}.yaml"))).collect::<Vec<_>>()
    };
    assert_eq!(files(1), files(2));
}

#[test]
fn a_sample_of_16_mib_is_taken() {
    let folder = Folder::new();
    folder.write("samples/large.dat", vec![0; 16 << 20]);
    folder.quickfuzz("gen bytes -i samples -c 1 --seed 1").exits(0).never_says("warning");
    assert!(folder.read("outdir/000000.dat").len() > 1 << 20);
}

#[test]
fn a_name_that_is_no_format_leads_to_bytes() {
    let folder = Folder::new();
    folder.quickfuzz("dwg true").exits(2).says("bytes 'PROGRAM @@' -i").never_says("did you mean");
    folder.quickfuzz("bytse true").exits(2).says("did you mean `bytes`");
    folder.quickfuzz("predict bytes").exits(2).says("has no model");
    folder.quickfuzz("bytes true --only Noise").exits(2).says("has no model");
}
