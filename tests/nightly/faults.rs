//! What a night may bring: SIGKILL, a full disk, a reader of the output that goes away.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustix::process::Signal;

use crate::common::{Finished, Folder, wait_until};
use crate::{FUZZ, by_id, each, report, with_reader};

/// The input of each finding on the disk, after checking that it is whole.
fn whole_findings(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let ids =
        if folder.path("outdir/crashes").exists() { folder.list("outdir/crashes") } else { vec![] };
    let whole = |id: String| {
        let read = |name: &str| folder.read(format!("outdir/crashes/{id}/{name}"));
        let record: serde_json::Value = serde_json::from_slice(&read("finding.json")).unwrap();
        for name in ["original.gif", "value.txt", "tape", "reproduce.sh"] {
            assert!(!read(name).is_empty(), "{id}/{name}");
        }
        if record["shrinking"].is_object() {
            assert_eq!(record["shrinking"]["bytes"], read("minimized.gif").len());
        }
        let input = read("input.gif");
        assert_eq!(record["input_bytes"], input.len());
        (id, input)
    };
    ids.into_iter().map(whole).collect()
}

/// How many processes have this folder's `tmp/` as their `TMPDIR`, or its `./reader` as their program.
fn processes(folder: &Folder) -> usize {
    let mark = format!("TMPDIR={}", folder.path("tmp").display());
    let is_ours = |process: &fs::DirEntry| {
        let variables = fs::read(process.path().join("environ")).unwrap_or_default();
        String::from_utf8_lossy(&variables).contains(&mark)
            || fs::read_link(process.path().join("exe")).is_ok_and(|it| it == folder.path("reader"))
    };
    fs::read_dir("/proc").unwrap().flatten().filter(is_ours).count()
}

#[test]
fn twenty_kills_lose_no_finding_and_leave_no_process() {
    let folder = with_reader();
    // So many kinds of crash that some is being saved or shrunk at most moments.
    let exits = [("finish(block != ';')", "finish(ftell(file) % 50 + 2)")];
    crate::rebuild(&folder, &exits, &[]);
    let codes: Vec<_> = (2..52).map(|code| code.to_string()).collect();
    let line =
        format!("gif './reader @@' -k -j 2 --shrink-time 50ms --crash-exit {}", codes.join(","));

    let (mut rng, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(1), BTreeMap::new());
    for round in 0..20 {
        let running = folder.start(&format!("{line} --seed {round}"));
        // Every fourth kill comes while the known findings are replayed, or earlier.
        if round % 4 != 3 {
            wait_until("it finds a crash", || running.stderr_so_far().contains(" crash:"));
        }
        thread::sleep(Duration::from_millis(rng.random_range(0..120)));
        running.signal(Signal::KILL);
        assert_eq!(running.finish().code, None);
        wait_until("its processes are gone", || processes(&folder) == 0);

        let now = whole_findings(&folder);
        assert!(seen.iter().all(|(id, input)| now.get(id) == Some(input)), "round {round}");
        let report = report(&folder, "outdir");
        assert!(by_id(&report, "id").keys().eq(now.keys()) && report["damaged"][0].is_null());
        seen = now;
    }
    assert!(seen.len() >= 5, "{}", seen.len());
    folder.quickfuzz(&format!("{line} -t 20")).exits(1);
    assert_eq!(folder.list("outdir"), ["campaign.json", "crashes", "report.html"]);
    assert_eq!(folder.list("tmp"), [""; 0]);
}

#[test]
fn a_finding_that_a_kill_left_unshrunk_is_shrunk_the_next_night() {
    let folder = with_reader();
    folder.quickfuzz(&format!("{FUZZ} --seed 1")).exits(1);
    let line = FUZZ.replace("--no-shrink", "--shrink-time 100ms --seed 1");
    let summary = folder.quickfuzz(&line).exits(1).json();
    assert!(each(&summary, "minimized").iter().all(|path| path.is_string()), "{summary}");
}

#[test]
fn a_full_disk_is_exit_2_and_harms_no_finding() {
    let folder = with_reader();
    let quickfuzz = env!("CARGO_BIN_EXE_quickfuzz");
    let one = "gif './reader @@' -j 1 --seed 1 --no-shrink -o disk/outdir";
    // The first campaign finds one bug. The second has room to start, and none for the other two.
    folder.write(
        "nights",
        format!(
            r#"mkdir disk && mount -t tmpfs -o size=1m none disk || exit
        "{quickfuzz}" {one}; cp -r disk/outdir before
        head -c 16k /dev/zero >disk/room; cat /dev/zero >disk/filler
        "{quickfuzz}" {one} -k -t 120 2>at-start; echo "status $?"
        rm disk/room
        "{quickfuzz}" {one} -k -t 120 2>midway; echo "status $?"
        "{quickfuzz}" report disk/outdir; echo "status $?"
        cp -r disk/outdir outdir; rm disk/filler
        "{quickfuzz}" {one} -k -t 120; echo "status $?""#
        ),
    );
    let mut unshare = folder.program("unshare");
    let finished = Finished::of(unshare.args(["--map-root-user", "--mount", "sh", "nights"]));
    let statuses: Vec<_> =
        finished.stdout.lines().filter_map(|it| it.strip_prefix("status ")).collect();
    assert_eq!(statuses, ["2", "2", "0", "1"], "{finished}");
    finished.says("3 crashes");
    for log in ["at-start", "midway"].map(|name| folder.read_text(name)) {
        assert!(log.contains("No space left on device") && log.contains("make room"), "{log}");
    }
    assert!(folder.read_text("midway").contains("Fuzzing"));
    let [id] = &folder.list("before/crashes")[..] else { panic!() };
    assert_eq!(whole_findings(&folder)[id], folder.read(format!("before/crashes/{id}/input.gif")));
}

#[test]
fn a_closed_output_pipe_changes_neither_the_findings_nor_the_status() {
    let folder = with_reader();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command: Command =
        folder.command(shell_words::split(&format!("{FUZZ} --seed 1")).unwrap());
    command.stdout(Stdio::from(writer.try_clone().unwrap())).stderr(Stdio::from(writer));
    assert_eq!(command.status().unwrap().code(), Some(1));
    assert_eq!(whole_findings(&folder).len(), 3);
}
