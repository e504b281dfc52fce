//! `--call`, in each of its runtimes.

use std::collections::HashSet;

use crate::common::{Finished, Folder};
use crate::{SMALL, assert_three_bugs, findings, folder_with, only_finding};

/// One that a version manager wraps in a script takes long to start.
const PYTHON: &str = "/usr/bin/python3";

fn java() -> Folder {
    let folder = folder_with(&["Reader.java"]);
    Finished::of(folder.program("javac").args(["-J-XX:TieredStopAtLevel=1", "Reader.java"]))
        .exits(0);
    folder
}

fn fuzz(folder: &Folder, call: &str, options: &str) -> Finished {
    let _ = std::fs::remove_dir_all(folder.path("outdir"));
    folder.quickfuzz(&format!("json {call} {SMALL} {options}"))
}

fn three_bugs_give_three_findings(folder: &Folder, call: &str) {
    let summary = fuzz(folder, call, "-k -t 300").exits(1).json();
    assert_eq!(summary["engine"], "call");
    assert_eq!(summary["coverage"]["source"], "runtime");
    assert!(summary["coverage"]["edges"].as_u64() > Some(4), "{summary:#}");
    assert!(!summary["findings"].to_string().to_lowercase().contains("quickfuzz_"), "{summary:#}");
    assert_three_bugs(folder, &summary);
    folder.quickfuzz("replay outdir").exits(1).says("3 of 3");
}

#[test]
fn three_bugs_in_python() {
    let call = format!("{PYTHON} --call reader:parse --expect ValueError");
    three_bugs_give_three_findings(&folder_with(&["reader.py"]), &call);
}

#[test]
fn three_bugs_in_node() {
    let call = "node --call ./reader.cjs:parse --expect SyntaxError";
    three_bugs_give_three_findings(&folder_with(&["reader.cjs"]), call);
}

#[test]
fn three_bugs_in_java() {
    let call = "java --call Reader:parse --expect java.lang.IllegalArgumentException";
    three_bugs_give_three_findings(&java(), call);
}

#[test]
fn faults_hangs_and_ooms_are_each_what_they_are() {
    let folder = folder_with(&["reader.py", "reader.cjs"]);
    for call in [&format!("{PYTHON} --call reader"), "node --call ./reader.cjs"] {
        let options = "-t 40 --no-shrink --timeout 300ms --memory 300M --fail-on crash,hang,oom";
        let finding = only_finding(&fuzz(&folder, &format!("{call}:faults"), options), "crash");
        assert!(finding["signal"].is_string(), "{finding:#}");
        let lasting = options.replace("300ms", "60s");
        only_finding(&fuzz(&folder, &format!("{call}:swells"), &lasting), "oom");
    }
    let hangs = |call: &str| {
        folder.start(&format!(
            "json {call}:hangs {SMALL} --timeout 300ms --fail-on hang -o {}",
            call.len()
        ))
    };
    for running in [&format!("{PYTHON} --call reader"), "node --call ./reader.cjs"].map(hangs) {
        // A signal spares the test the hang's long run.
        crate::common::wait_until("the hang is saved", || {
            running.stderr_so_far().contains("New hang")
        });
        running.signal(rustix::process::Signal::INT);
        only_finding(&running.finish(), "hang");
    }
}

#[test]
fn an_exit_is_a_rejection_that_costs_one_restart() {
    let folder = folder_with(&["reader.py"]);
    let call = format!(
        "{PYTHON} --call reader:tells_its_process --env LOG={}",
        folder.path("log").display()
    );
    let finished =
        fuzz(&folder, &call, "-t 60 --blind --engine call").exits(0).says("--crash-exit 3");
    let summary = finished.json();
    let exits = summary["runs"].as_u64().unwrap() - summary["accepted"].as_u64().unwrap();
    let processes = folder.read_text("log").lines().collect::<HashSet<_>>().len() as u64;
    // The last one may be needed, and the check of the target's health takes another.
    assert!(
        exits > 0 && (exits..=exits + 2).contains(&processes),
        "{exits} exits, {processes} processes"
    );
    let finding =
        only_finding(&fuzz(&folder, &call, "--crash-exit 3 --no-shrink").exits(1), "crash");
    assert_eq!(finding["outcome"], "exit status 3 (--crash-exit)");
}

#[test]
fn java_exits_and_runs_out_of_memory() {
    let call = "'java -Xmx64m' --call Reader:misbehaves --pass text --crash-exit 3";
    let summary = fuzz(
        &java(),
        call,
        "-k -t 150 --no-shrink --without Piece::Escape,Key::Common,Piece::Characters",
    )
    .exits(1)
    .json();
    let mut kinds: Vec<_> =
        findings(&summary).iter().map(|it| it["kind"].as_str().unwrap()).collect();
    kinds.retain(|&kind| kind != "hang");
    assert_eq!(kinds, ["crash", "oom"], "{summary:#}");
}

#[test]
fn the_input_is_passed_as_asked() {
    let folder = java();
    folder.write("reader.py", folder_with(&["reader.py"]).read("reader.py"));
    folder.write("reader.cjs", folder_with(&["reader.cjs"]).read("reader.cjs"));
    folder.write("a.json", "1");
    let python = &format!("{PYTHON} --call reader.py:takes");
    for (call, pass, got) in [
        (&**python, "text", "str"),
        (python, "stream", "BytesIO"),
        ("node --call reader.cjs:takes", "bytes", "Buffer"),
        ("node --call reader.cjs:takes", "stream", "Readable"),
        ("java --call Reader:takes", "path", "Path"),
    ] {
        let line = format!("replay a.json {call} --pass {pass} --json -o {got}");
        folder.quickfuzz(&line).exits(1).says(&format!("got {got}"));
    }
}

#[test]
fn work_that_is_put_off_is_still_done() {
    let folder = folder_with(&["reader.py", "reader.cjs", "reader.mjs"]);
    for call in [
        &format!("{PYTHON} --call reader:lazy"),
        &format!("{PYTHON} --call reader:later"),
        "node --call reader.cjs:forgets",
        "node --call reader.mjs:default --pass text",
    ] {
        let finished = fuzz(&folder, call, "-t 40 --no-shrink").exits(1);
        let finding = only_finding(&finished, "crash");
        assert!(finding["stack"][0]["file"].as_str().unwrap().contains("reader."), "{finding:#}");
        assert!(finished.json()["coverage"]["edges"].as_u64() > Some(0), "{finished}");
    }
}

#[test]
fn an_exception_that_needs_earlier_inputs_says_so() {
    let line = format!("json {PYTHON} --call reader:tires -j 1 -t 100 --seed 1 --blind");
    folder_with(&["reader.py"])
        .quickfuzz(&line)
        .exits(1)
        .says("needs earlier inputs")
        .says("--expect OverflowError");
}

#[test]
fn a_wrong_name_is_exit_2_with_the_runtimes_message() {
    let folder = folder_with(&["reader.py", "reader.cjs"]);
    for (call, message) in [
        (&*format!("{PYTHON} --call raeder:parse"), "No module named 'raeder'"),
        (&format!("{PYTHON} --call reader:prase"), "has no attribute 'prase'"),
        (
            &format!("{PYTHON} --call reader:parse --expect reader.Refuse"),
            "has no attribute 'Refuse'",
        ),
        ("node --call raeder:parse", "Cannot find module 'raeder'"),
        ("node --call reader.cjs:prase", "prase is not a function"),
        ("java --call java.net.URI:create", "suits --pass bytes"),
        ("cat --call a:b", "the command is the runtime"),
        ("'node @@' --call a:b", "leave out @@"),
        ("node --call a", "MODULE:FUNCTION"),
        ("cat --expect Error", "--call MODULE:FUNCTION"),
    ] {
        fuzz(&folder, call, "-t 5").exits(2).says(message);
    }
}

#[test]
fn a_finding_follows_its_project_and_is_fixed_with_it() {
    let (folder, moved) = (folder_with(&["reader.py"]), Folder::new());
    fuzz(
        &folder,
        &format!("{PYTHON} --call reader:parse --expect Refusal --sandbox"),
        "--no-shrink",
    )
    .exits(1);
    Finished::of(folder.program("cp").args(["-r", "."]).arg(moved.root())).exits(0);
    drop(folder);
    moved.quickfuzz("replay outdir").exits(1);
    moved.write("reader.py", "def parse(data):\n    pass\n");
    moved.quickfuzz("replay outdir").exits(0);
    let script =
        moved.path("outdir/crashes").join(&moved.list("outdir/crashes")[0]).join("reproduce.sh");
    Finished::of(&mut moved.program(script)).exits(0);
    assert_eq!(moved.list("tmp"), [""; 0]);
}
