//! The command means what it would in the user's shell, or is refused.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Campaign, Rig, arguments, fuzz, shell, under_each_engine};

fn programs_and_arguments_are_found_in_the_users_folder(folder: Rig) {
    folder.script("tools/tool", "test -s \"$1\"");
    folder.write("tools/x.py", "import helper");
    folder.write("modules/helper.py", "");
    fuzz(&folder, "./tools/tool @@", "").accepts_all();
    fuzz(&folder, "PATH=tools tool @@", "").accepts_all();
    fuzz(&folder, "bash -o pipefail -c 'tools/tool @@ | cat'", "").accepts_all();
    fuzz(&folder, "python3 tools/x.py @@", "-t 1 --env PYTHONPATH=modules").accepts_all();
}

fn a_relative_library_path_loads_the_users_library(folder: Rig) {
    folder.write("build/answer.c", "int answer(void) { return 0; }");
    folder.write("tool.c", "int answer(void); int main(void) { return answer(); }");
    let build =
        "cc -shared -o build/libanswer.so build/answer.c && cc -o tool tool.c -Lbuild -lanswer";
    shell(&folder, build);
    shell(&folder, "! ./tool");
    fuzz(&folder, "LD_LIBRARY_PATH=./build ./tool", "").accepts_all();
    let mut quickfuzz = folder.command(arguments(&folder, "gif", "./tool", ""));
    Campaign::of(&folder, quickfuzz.env("LD_LIBRARY_PATH", "build")).accepts_all();
}

#[test]
fn a_relative_class_path_is_made_absolute() {
    let folder = Rig::spawn();
    folder.write("classes/Main.class", "");
    fuzz(&folder, "CLASSPATH=classes sh -c 'test -e \"$CLASSPATH\"/Main.class'", "").accepts_all();
}

fn cwd_is_the_targets_folder_and_is_left_alone(folder: Rig) {
    folder.write("data/settings", "");
    folder.script("tool", "test -e settings && test -s \"$1\"");
    fuzz(&folder, "./tool @@", "").rejects_all();
    fuzz(&folder, "./tool @@", "--cwd data").accepts_all();
    assert_eq!(folder.list("data"), ["settings"]);
    fuzz(&folder, "./tool @@", "--cwd data/settings").refuses("working folder");
}

fn a_file_named_in_an_argument_that_changes_gets_a_warning(folder: Rig) {
    folder.write("reference.gif", "");
    let finished = fuzz(&folder, "cp @@ reference.gif", "").accepts_all();
    assert!(finished.json()["warnings"].to_string().contains("reference.gif"), "{finished}");
}

fn a_program_that_cannot_run_refuses_with_the_cause(folder: Rig) {
    folder.write("plain", "#!/bin/sh\n");
    for (name, content) in [
        ("orphan", "#!/no/such/shell\n"),
        ("indirect", "#!/usr/bin/env no-such-shell\n"),
        ("windows", "#!/bin/sh\r\n"),
        ("bare", "echo\n"),
    ] {
        fs::set_permissions(folder.write(name, content), fs::Permissions::from_mode(0o755))
            .unwrap();
    }
    for (command, cause) in [
        ("no-such-program @@", "not found on PATH"),
        ("plain @@", "put ./ before it"),
        ("./absent @@", "was not found"),
        ("./tmp @@", "a folder"),
        ("./plain @@", "not executable"),
        ("./orphan @@", "/no/such/shell"),
        ("./indirect @@", "no-such-shell"),
        ("./windows @@", "Windows line endings"),
        ("./bare @@", "no #! line"),
        ("cat @@ | cat", "bash -o pipefail -c 'cat @@ | cat'"),
    ] {
        fuzz(&folder, command, "").refuses(cause);
    }
}

#[test]
fn a_program_whose_loader_is_missing_refuses() {
    let folder = Rig::spawn();
    folder.compile_with("cc", "misbehave", &["-Wl,--dynamic-linker=/no/such/loader"]);
    fuzz(&folder, "./misbehave exit 0", "").refuses("its loader");
}

under_each_engine!(
    programs_and_arguments_are_found_in_the_users_folder,
    a_relative_library_path_loads_the_users_library,
    cwd_is_the_targets_folder_and_is_left_alone,
    a_file_named_in_an_argument_that_changes_gets_a_warning,
    a_program_that_cannot_run_refuses_with_the_cause,
);
