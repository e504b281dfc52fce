//! `quickfuzz campaign`, and `scripts/nightly` around it.

use serde_json::{Value, json};

use crate::common::{Finished, Folder, project, wait_until};
use crate::{each, rebuild, report, with_reader};

const TWO_TARGETS: &str = r#"
seed = 1
tries = 120
no_shrink = true
env = { A = "top", B = "top" }

[targets.reader]
formats = "gif"
command = "./reader @@"
timeout = "100s"

[targets.greets]
formats = ["PNG", "jpg"]
command = ["sh", "-c", '[ "$A $B" = "top é" ]']
env.B = "é"
tries = 5
"#;

/// What does not vary between two runs of one file.
fn essence(summary: &Value) -> Value {
    let targets = summary["targets"].as_array().unwrap().iter();
    targets.map(|it| json!([it["name"], it["format"], it["runs"], it["accepted"]])).collect()
}

#[test]
fn several_targets_and_formats_give_one_report_from_any_folder() {
    let folder = with_reader();
    folder.write("nightly.toml", TWO_TARGETS);
    let mut elsewhere = folder.command(["campaign", "../nightly.toml", "--json"]);
    let summary = Finished::of(elsewhere.current_dir(folder.path("bin"))).exits(1).json();
    assert_eq!(essence(&summary)[1], json!(["greets", "png,jpeg", 10, 10]));
    assert_eq!((&summary["runs"], &summary["seed"]), (&json!(130), &json!(1)));
    assert_eq!(each(&summary, "target"), ["reader"; 3]);
    assert_eq!(folder.list("outdir"), ["campaign.json", "report.html", "targets"]);
    assert_eq!(folder.list("outdir/targets/reader"), ["campaign.json", "crashes", "report.html"]);

    assert_eq!(each(&report(&folder, "outdir"), "count"), each(&summary, "count"));
    let page = folder.read_text("outdir/report.html").replace("&#x2f;", "/");
    assert!(
        page.contains("targets/greets/report.html")
            && page.contains("replay targets/reader/crashes/")
    );
    folder.quickfuzz("replay outdir").exits(1).says("3 of 3");
    folder.quickfuzz("campaign nightly.toml --fail-on-new").exits(0).says("3 crashes (none new)");
    folder.quickfuzz("gif true -t 1").exits(2).says("a campaign file's targets");
}

#[test]
fn a_campaign_file_is_sharded_and_merged_target_by_target() {
    let folder = with_reader();
    folder.write("nightly.toml", TWO_TARGETS);
    let whole = folder.quickfuzz("campaign nightly.toml --json").exits(1).json();
    for shard in 1..=2 {
        folder.quickfuzz(&format!("campaign nightly.toml --shard {shard}/2 -o {shard}"));
    }
    let merged = folder.quickfuzz("merge -o merged 1 2 --json").exits(0).json();
    assert_eq!(each(&merged, "count"), each(&whole, "count"));
    assert_eq!(merged["campaign"]["totals"]["runs"], 130);
    assert_eq!(merged["targets"][0]["campaign"]["totals"]["runs"], 10);
}

#[test]
fn the_time_is_shared_and_a_broken_target_stops_no_other() {
    let folder = Folder::new();
    let target = |name, command, share| {
        format!(
            "[targets.{name}]\nformats = 'gif'\ncommand = '{command}'\nshare = {share}\ntries = 1\n"
        )
    };
    let targets = [target("z", "true", 1), target("gone", "./gone", 50), target("y", "true", 3)];
    folder.write("nightly.toml", format!("duration = '4h'\n{}", targets.concat()));
    folder.quickfuzz("campaign nightly.toml").exits(2).says("gone: ").says("[2/2] y");
    let hours = |name| {
        let stored = folder.read_json(format!("outdir/targets/{name}/campaign.json"));
        (stored["options"]["duration_seconds"].as_f64().unwrap() / 3600.0).round()
    };
    // What the first leaves of its hour goes to the second.
    assert_eq!(["z", "y"].map(hours), [1.0, 4.0]);
    folder.quickfuzz("campaign nightly.toml --target y").exits(0);
    folder.quickfuzz("campaign nightly.toml --target gon").exits(2).says("did you mean `gone`");
}

#[test]
fn a_signal_ends_the_whole_campaign_in_good_order() {
    let folder = Folder::new();
    let target = |name| format!("[targets.{name}]\nformats = ['gif', 'png']\ncommand = 'true'\n");
    folder.write("nightly.toml", format!("duration = '4h'\n{}{}", target("a"), target("b")));
    let running = folder.start("campaign nightly.toml --json");
    wait_until("it has started", || running.stderr_so_far().contains("Fuzzing"));
    running.signal(rustix::process::Signal::TERM);
    let summary = running.finish().exits(0).never_says("png").json();
    assert_eq!(summary["stopped_by"], "signal");
    assert_eq!(folder.list("outdir/targets"), ["a"]);
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let text = TWO_TARGETS.replace("./reader @@", "true").replace("120", "2");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    let forms: [Vec<u8>; 7] = [
        text.clone().into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for form in forms {
        folder.write("nightly.toml", form);
        let summary = folder.quickfuzz("campaign nightly.toml --json").exits(0).json();
        assert_eq!(
            essence(&summary),
            json!([["reader", "gif", 2, 2], ["greets", "png,jpeg", 10, 10]])
        );
    }
    folder.write("nightly.toml", b"tries = 1\n# caf\xe9\n");
    folder.quickfuzz("campaign nightly.toml").exits(2).says("line 2").says("as UTF-8");
}

#[test]
fn a_mistake_is_named_with_its_line_before_anything_runs() {
    let folder = Folder::new();
    for (line, advice) in [
        ("timout = '1s'", "did you mean `timeout`"),
        ("colour = true", "quickfuzz run --help"),
        ("timeout = 10", "with its unit"),
        ("size = 0", "1..=100000"),
        ("action = ['havok']", "havoc"),
        ("action = []", "empty"),
        ("keep_going = 'yes'", "true or false"),
        ("memory = ['1G']", "no array"),
        ("format = 'pgn'", "did you mean `png`"),
        ("without = 'Frmae'", "Frame"),
        ("crash-output = '('", "regular expression"),
        ("share = -1", "0.001"),
        ("duration = '1h'", "above the first table"),
        ("name = “a.gif”", "curly quotes"),
        ("name\u{a0}= 'a.gif'", "special space"),
        ("```", "Markdown"),
        ("command = 'false'", "duplicate"),
        ("[targets.'../up']", "folder's name"),
        ("[targets.b]", "needs `formats`"),
        ("[[target]]", "[targets.NAME]"),
    ] {
        folder.write(
            "a.toml",
            format!("tries = 1\n[targets.a]\nformats = 'gif'\ncommand = 'true'\n{line}"),
        );
        folder.quickfuzz("campaign a.toml").exits(2).says("\"a.toml\", line 5: ").says(advice);
    }
    for (text, advice) in [
        ("", "there is no target"),
        ("[targets.a]\nformats = 'gif'\ncommand = 'true'", "line 1: this target would never end"),
        ("tries = 1\n[targets.a]\nformats = 'gif'\ncommand = 'a | b'", "line 4: "),
    ] {
        folder.write("a.toml", text);
        folder.quickfuzz("campaign a.toml").exits(2).says(advice);
    }
    assert!(!folder.path("outdir").exists());
}

#[test]
fn the_nightly_script_speaks_only_of_news() {
    let folder = with_reader();
    folder.write("nightly.toml", TWO_TARGETS);
    let night = |build: &str| {
        let mut script = folder.program(project().join("scripts/nightly"));
        script.env("QUICKFUZZ", env!("CARGO_BIN_EXE_quickfuzz"));
        Finished::of(script.args(["--build", build, "nightly.toml", "results"]))
    };
    night("true").exits(1).says("3 crashes");
    rebuild(&folder, &[("static FILE", "\nstatic FILE")], &[]);
    let quiet = night("echo building").exits(0);
    assert_eq!(quiet.stdout + &quiet.stderr, "");
    let files =
        ["campaign.json", "findings.sarif", "junit.xml", "nightly.log", "report.html", "targets"];
    assert_eq!(folder.list("results"), files);
    night("echo no compiler; false").exits(2).says("no compiler");
    night("rm reader").exits(2).says("reader");
}

#[test]
fn the_example_runs_on_real_programs() {
    let (folder, example) = (Folder::new(), project().join("examples/nightly/nightly.toml"));
    let mut command =
        folder.command(["campaign", "-t", "10", "-o", "out", "--seed", "1", "--json"]);
    assert_eq!(Finished::of(command.arg(example)).exits(0).json()["runs"], 40);
}
