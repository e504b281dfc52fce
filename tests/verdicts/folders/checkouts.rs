//! A stored command follows the checkout that its finding is in.

use std::fs;

use super::ONCE;
use crate::common::{Finished, Folder};

const CRASHES: &str = "kill -SEGV $$";

/// One with the project `first`, whose `./t` has crashed in a campaign with these arguments.
fn project(arguments: &str) -> Folder {
    let folder = Folder::without_gdb();
    folder.script("first/t", CRASHES);
    folder.write("first/Makefile", "t:");
    folder.quickfuzz_in("first", &format!("gif {ONCE} {arguments}")).exits(1);
    folder
}

#[test]
fn a_clone_runs_its_own_program_with_the_first_checkout_present_or_gone() {
    for is_old in [false, true] {
        let folder = project("'./t @@' -o fuzz/out");
        if is_old {
            folder.age(&folder.crash("first/fuzz/out", ""));
        }
        folder.quickfuzz("replay first/fuzz/out").exits(1).never_says("Running");
        folder.shell("cp -r first second && cp -r first unbuilt && rm unbuilt/t");
        folder.script("first/t", "exit 0");
        folder.quickfuzz("replay first/fuzz/out").exits(0);
        for _ in ["present", "gone"] {
            folder.quickfuzz("replay second/fuzz/out").exits(1).says("second/t");
            folder.quickfuzz("shrink second/fuzz/out").exits(0).never_says("warning");
            folder.reproduce("second/fuzz/out").exits(139).says("second");
            folder.quickfuzz("replay unbuilt/fuzz/out").exits(2).says("unbuilt/t\" was not found");
            folder.reproduce("unbuilt/fuzz/out").exits(127);
            folder.shell("rm -rf first");
        }
    }
}

#[test]
fn every_path_in_the_project_follows_and_empty_folders_are_made_again() {
    let folder = Folder::without_gdb();
    let checks = r#"for path in "$1" "${2#--with=}" "$SETTINGS" "$PYTHONPATH/a"; do
        grep -qx bug "$path" || exit 0; done
        : >../log/file && : >"$3/file" && grep -qx other "$4" && kill -SEGV $$"#;
    folder.script("it's first/t", checks);
    let other = folder.write("it's first 2/a", "other");
    folder.write("it's first/lib/a", "bug");
    folder.shell("cd \"it's first\" && mkdir work log spool");
    let script = "exec ./t lib/a --with=lib/a ./spool \"$0\"";
    let mut fuzz = folder.command(format!("gif {ONCE}").split(' '));
    fuzz.args("--sandbox --allow-write log --allow-write spool --cwd work".split(' '));
    fuzz.args("--env SETTINGS=lib/a --env PYTHONPATH=lib -- sh -c".split(' '));
    Finished::of(fuzz.arg(script).arg(other).current_dir(folder.path("it's first"))).exits(1);

    let clone = "a \"clone\" $x @@";
    fs::rename(folder.path("it's first"), folder.path(clone)).unwrap();
    let drop_folders = || {
        for name in ["work", "log", "spool"] {
            fs::remove_dir_all(folder.path(clone).join(name)).unwrap();
        }
    };
    drop_folders();
    folder.quickfuzz(&format!("replay '{clone}/outdir'")).exits(1);
    drop_folders();
    folder.reproduce(&format!("{clone}/outdir")).exits(139);
    fs::remove_file(folder.path(clone).join("lib/a")).unwrap();
    folder.quickfuzz(&format!("replay '{clone}/outdir'")).exits(2).says("this checkout lacks");
}

#[test]
fn findings_that_move_by_themselves_keep_their_project() {
    let folder = project("'./t @@'");
    folder.write("backup/notes", "mine");
    folder.shell("cp -r first/outdir backup && cp -r first/outdir/crashes/* one");
    for path in ["backup/outdir", "one"] {
        folder.quickfuzz(&format!("replay {path}")).exits(1).says("first/t");
    }
    folder.reproduce("backup/outdir").exits(139);

    folder.script("backup/t", "exit 0");
    folder.shell("chmod +t backup");
    folder.quickfuzz("replay backup/outdir").exits(1);
    folder.reproduce("backup/outdir").exits(139);
}

#[test]
fn an_output_folder_outside_the_project_follows_only_if_both_have_moved() {
    let folder = project("'./t @@' -o ../out");
    folder.shell("mkdir both alone && cp -r first out both && cp -r out alone");
    folder.script("both/first/t", "exit 0");
    for (outdir, status, by_script) in [("out", 1, 139), ("alone/out", 1, 139), ("both/out", 0, 0)]
    {
        folder.quickfuzz(&format!("replay {outdir}")).exits(status);
        folder.reproduce(outdir).exits(by_script);
    }
}

#[test]
fn renamed_and_merged_folders_and_those_of_campaign_files_follow_too() {
    let folder = project("'./t @@' -o ../shard");
    folder.write("first/f.toml", "tries = 1\n[targets.t]\nformats = 'gif'\ncommand = './t @@'");
    folder.quickfuzz("campaign first/f.toml").exits(1);
    folder.quickfuzz("merge -o first/merged shard").exits(0);
    folder.shell("mkdir first/tests && mv shard first/tests/bugs && cp -r first second");
    folder.script("first/t", "exit 0");
    for outdir in ["second/outdir/targets/t", "second/merged", "second/tests/bugs"] {
        folder.quickfuzz(&format!("replay {outdir}")).exits(1);
        folder.reproduce(outdir).exits(139);
    }
    folder.quickfuzz("merge -o apart second/outdir").exits(0);
    folder.quickfuzz("replay apart").exits(1);
}

#[test]
fn one_missing_program_does_not_block_the_others() {
    let folder = project("'./t @@' -o ../out");
    folder.script("u", "kill -FPE $$");
    folder.quickfuzz(&format!("gif './u @@' {ONCE} -o out --same-target")).exits(1);
    folder.shell("rm first/t");
    let replayed = folder.quickfuzz("replay out --json").exits(1).says("was not found");
    assert_eq!(replayed.findings().len(), 1);
}
