//! What reaches the user's terminal, pipes and logs.

use std::fs::File;
use std::io;
use std::process::Command;

use crate::common::{Finished, Folder};
use crate::crashing;

/// Runs quickfuzz on a pseudo-terminal, through util-linux's `script`.
fn on_terminal(folder: &Folder, variables: &str, arguments: &str) -> String {
    let quickfuzz = shell_words::quote(env!("CARGO_BIN_EXE_quickfuzz"));
    let line = format!("stty cols 120; TERM=xterm {variables} {quickfuzz} {arguments}");
    let mut script = Command::new("script");
    script.args(["--quiet", "--command", &line, "/dev/null"]);
    script.current_dir(folder.root()).env_remove("NO_COLOR").env_remove("CLICOLOR");
    Finished::of(script.stdin(std::process::Stdio::null())).stdout
}

#[test]
fn a_terminal_gets_a_live_display_in_colour_unless_no_color_is_set() {
    let folder = crashing();
    let arguments = "gif './crashes @@' -k --duration 1s";
    let screen = on_terminal(&folder, "", arguments);
    assert!(screen.contains(" accepted | ") && screen.contains(" left"), "{screen}");
    assert!(screen.contains("\x1b[36m"), "{screen}");

    let screen = on_terminal(&folder, "NO_COLOR=1", arguments);
    let colours = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    assert!(screen.contains(" left") && !colours.is_match(&screen), "{screen}");
}

#[test]
fn the_targets_text_cannot_drive_the_terminal() {
    let folder = Folder::new();
    folder.script("rude", r"printf '\033[2J\033]0;title\007\r\377\302\233 end\n'; kill -SEGV $$");
    let finished = Finished::of(&mut folder.command(["gif", "./rude \x1b[1m", "-o", "\x1b[2Jout"]));
    let shown = format!("{}{}", finished.stdout, finished.stderr);
    finished.exits(1).says(r"\u{1b}[2J").says("probably wrong");
    assert!(!shown.replace('\n', "").contains(char::is_control), "{shown:?}");
}

#[test]
fn closed_pipes_change_neither_the_work_nor_the_status() {
    let folder = crashing();
    for (line, code) in [
        ("gif './crashes @@'", 1),
        ("gif './crashes @@' --json", 1),
        ("gen gif -c 1", 0),
        ("list", 0),
        ("--help", 0),
        ("nonsense", 2),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(shell_words::split(line).unwrap());
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(code), "{line}");
    }
}

#[test]
fn a_result_that_cannot_be_written_is_exit_2() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let folder = Folder::new();
    let output = folder.command(["list", "--json"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"));
}
