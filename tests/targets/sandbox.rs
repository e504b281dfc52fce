//! The sandbox. Its targets aim only at files, listeners and processes of the test's own making.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};

use crate::support::{
    Campaign, Rig, arguments, bystander, fuzz, fuzz_unprivileged, under_each_engine,
};

/// Makes a denial a finding, which tells it from any other failure.
const DENIAL: &str = "-t 1 --crash-exit 3";

fn reaching_out(folder: Rig) -> Rig {
    folder.compile("reach_out");
    folder
}

fn attempt(folder: &Rig, action: &str, options: &str) -> Campaign {
    fuzz(folder, &format!("./reach_out {action}"), &format!("{DENIAL} {options}"))
}

fn files_outside_can_be_read_but_not_changed(folder: Rig) {
    let folder = reaching_out(folder);
    folder.write("precious", "kept");
    let new = format!("write '{}'", folder.path("new").display());
    for action in ["write precious", "truncate precious", "remove precious", &new] {
        attempt(&folder, action, "--sandbox").finds("crash");
    }
    attempt(&folder, "read precious", "--sandbox").accepts_all();
    assert_eq!(folder.read("precious"), b"kept");
    assert!(!folder.path("new").exists());
}

#[test]
fn a_link_out_of_the_scratch_folder_gives_no_way_out() {
    let folder = Rig::spawn();
    folder.write("precious", "kept");
    for link in ["ln -s", "ln"] {
        let command = format!("sh -c '{link} \"$0\" link && echo junk > link' precious");
        fuzz(&folder, &command, "--sandbox").rejects_all();
    }
    assert_eq!(folder.read("precious"), b"kept");
}

fn the_scratch_folder_and_harmless_devices_are_writable(folder: Rig) {
    let script =
        "mkdir a b; cp @@ a/x; ln a/x b/x; mktemp; : > @out@; : > /dev/null; echo > /dev/stderr";
    fuzz_unprivileged(&folder, &format!("sh -ec '{script}'"), "--sandbox").accepts_all();
}

#[test]
fn it_also_holds_for_an_unprivileged_user() {
    let folder = reaching_out(Rig::spawn());
    let command = format!("./reach_out write '{}'", folder.path("new").display());
    fuzz_unprivileged(&folder, &command, &format!("{DENIAL} --sandbox")).finds("crash");
    fuzz_unprivileged(&folder, &command, DENIAL).accepts_all();
}

#[test]
fn allow_write_opens_one_folder() {
    let folder = reaching_out(Rig::spawn());
    folder.write("open/file", "");
    folder.write("shut/file", "");
    attempt(&folder, "write open/file", "--sandbox --allow-write open").accepts_all();
    attempt(&folder, "write shut/file", "--sandbox --allow-write open").finds("crash");
    attempt(&folder, "write open/file", "--sandbox --allow-write absent").refuses("absent");
}

#[test]
fn each_family_of_formats_gets_its_default() {
    let folder = reaching_out(Rig::spawn());
    folder.write("precious", "");
    let write = |format: &str, options: &str| {
        let words = arguments(
            &folder,
            format,
            "./reach_out write precious",
            &format!("{DENIAL} {options}"),
        );
        Campaign::of(&folder, &mut folder.command(words))
    };
    let list = folder.quickfuzz("list --json").exits(0).json();
    let mut tried = BTreeSet::new();
    for format in list["formats"].as_array().unwrap() {
        let [name, family] = ["name", "family"].map(|key| format[key].as_str().unwrap());
        let is_risky = matches!(family, "code" | "archive") || format["extension"] == "ps";
        let is_sandboxed = format["sandbox"] == true;
        assert!(is_sandboxed || !is_risky, "{name} has no sandbox");
        if !tried.insert((family, is_sandboxed)) {
            continue;
        }
        if is_sandboxed {
            write(name, "").finds("crash");
            write(name, "--no-sandbox").accepts_all();
        } else {
            write(name, "").accepts_all();
        }
    }
    assert!(tried.contains(&("image", false)));
}

fn no_tcp_connection_can_be_opened(folder: Rig) {
    let folder = reaching_out(folder);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let connect = format!("connect {}", listener.local_addr().unwrap().port());
    attempt(&folder, &connect, "--sandbox").finds("crash");
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    attempt(&folder, &connect, "").accepts_all();
}

fn no_process_outside_can_be_signalled_not_even_the_supervisor(folder: Rig) {
    let folder = reaching_out(folder);
    let mut bystander = bystander();
    let mut actions = vec![format!("signal {}", bystander.id())];
    // Under afl the parent is the target's own fork server, which is in the sandbox too.
    actions.extend((folder.engine != Some("afl")).then(|| "signal parent".to_owned()));
    for action in &actions {
        attempt(&folder, action, "--sandbox").finds("crash");
        attempt(&folder, action, "").accepts_all();
    }
    bystander.wait().unwrap();
    fuzz(&folder, "sh -c 'sleep 300 & kill $!'", "--sandbox").accepts_all();
}

#[test]
fn sanitizers_work_inside() {
    let folder = Rig::spawn();
    folder.compile_with("gcc", "sanitized", &["-fsanitize=address"]);
    fuzz(&folder, "./sanitized none", "-t 1 --sandbox").accepts_all();
    fuzz(&folder, "./sanitized leak", "-t 1 --sandbox").finds("leak");
}

under_each_engine!(
    files_outside_can_be_read_but_not_changed,
    the_scratch_folder_and_harmless_devices_are_writable,
    no_tcp_connection_can_be_opened,
    no_process_outside_can_be_signalled_not_even_the_supervisor,
);
