//! Ending a campaign from outside.

use rustix::process::Signal;

use crate::common::{Finished, Folder, Running, wait_until};
use crate::{crashing, only_finding};

#[test]
fn sigint_and_sigterm_end_a_clean_campaign_with_its_summary() {
    for signal in [Signal::INT, Signal::TERM] {
        let folder = Folder::new();
        let running = folder.start("gif 'sleep 1000' --timeout 1h");
        wait_until("it has started", || running.stderr_so_far().contains("Fuzzing"));
        running.signal(signal);
        running.finish().exits(0).says("No findings").says("Stopped by a signal");
        assert_eq!(folder.list("tmp"), [""; 0]);
    }
}

#[test]
fn under_nohup_a_campaign_outlasts_sighup() {
    let folder = Folder::new();
    folder.script("waits", r#"until [ -e "$GO" ]; do sleep 0.01; done"#);
    let go = format!("GO={}", folder.path("go").display());
    let mut nohup = folder.program("nohup");
    nohup.args([env!("CARGO_BIN_EXE_quickfuzz"), "gif", "./waits", "--env", &go]);
    let running = Running::start(nohup.args(["-t", "3", "--timeout", "1h", "--json"]));
    wait_until("it has started", || running.stderr_so_far().contains("Fuzzing"));
    running.signal(Signal::HUP);
    folder.write("go", "");
    assert_eq!(running.finish().exits(0).json()["accepted"], 3);
}

#[test]
fn a_terminal_that_closes_ends_a_campaign_with_its_status() {
    const CLOSES_TERMINAL: &str = "import os, pty, signal, sys
signal.signal(signal.SIGHUP, signal.SIG_DFL)
child, terminal = pty.fork()
if child == 0: os.execv(sys.argv[1], sys.argv[1:])
shown = b''
while b'New crash' not in shown: shown += os.read(terminal, 4096)
os.close(terminal)
print('status', os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))";
    let folder = crashing();
    let mut python = folder.program("python3");
    python.args(["-c", CLOSES_TERMINAL, env!("CARGO_BIN_EXE_quickfuzz")]);
    Finished::of(python.args(["gif", "./crashes @@", "-k"])).says("status 1");
    assert_eq!(folder.read_json("outdir/campaign.json")["totals"]["stopped_by"], "signal");
}

#[test]
fn a_signal_keeps_the_status_and_the_counts_of_what_was_found() {
    let folder = crashing();
    let running = folder.start("gif './crashes @@' -k --json");
    wait_until("it has found the crash", || running.stderr_so_far().contains("New crash"));
    running.signal(Signal::TERM);
    let summary = running.finish().exits(1).json();
    assert_eq!(summary["stopped_by"], "signal");

    let record = folder.read_json(format!("{}/finding.json", only_finding(&summary)));
    assert_eq!(record["count"], summary["findings"][0]["count"]);
    assert_eq!(folder.read_json("outdir/campaign.json")["totals"], summary);
}

#[test]
fn an_announced_finding_is_whole_after_sigkill() {
    let folder = crashing();
    let running = folder.start("gif './crashes @@' -k --no-shrink");
    wait_until("it has found the crash", || running.stderr_so_far().contains("New crash"));
    drop(running);

    let finding = format!("outdir/crashes/{}", folder.list("outdir/crashes")[0]);
    assert_eq!(folder.list(&finding).len(), 7);
    assert_eq!(folder.read_json(format!("{finding}/finding.json"))["signal"], "SIGSEGV");
    assert_eq!(folder.read_json("outdir/campaign.json")["format_version"], 1);
}
