//! The input file and the folder around it.

use std::fs;

use crate::support::{Rig, fuzz, fuzz_unprivileged, under_each_engine};

fn each_run_gets_a_fresh_input_whatever_became_of_the_last(folder: Rig) {
    let precious = folder.write("precious", "kept");
    for abuse in [
        "echo junk > @@",
        "rm @@",
        "chmod 0 @@",
        "rm @@; mkdir @@",
        "ln -sf \"$0\" @@",
        "ln -f \"$0\" @@",
    ] {
        let command = format!("sh -ec 'test \"$(head -c 3 @@)\" = GIF; {abuse}' precious");
        fuzz(&folder, &command, "").accepts_all();
        assert_eq!(fs::read(&precious).unwrap(), b"kept");
    }
}

fn a_finding_holds_the_input_as_it_was_given(folder: Rig) {
    let copy = folder.write("seen.gif", "");
    let command = "sh -c 'test -s seen.gif || cp @@ seen.gif; echo junk > @@; kill -SEGV $$'";
    let finding = fuzz(&folder, command, "-t 1").finds("crash");
    assert!(finding.read("input.gif").starts_with("GIF"));
    assert_eq!(fs::read(finding.folder.join("input.gif")).unwrap(), fs::read(copy).unwrap());
}

fn litter_is_removed_whatever_its_permissions_and_no_link_is_followed(folder: Rig) {
    let folder = folder.misbehaving();
    let outside = folder.write("outside/precious", "");
    let open = std::os::unix::fs::PermissionsExt::from_mode(0o777);
    fs::set_permissions(outside.parent().unwrap(), open).unwrap();
    fuzz_unprivileged(&folder, "./misbehave litter ./outside", "-t 2").accepts_all();
    if folder.engine == Some("spawn") {
        fuzz(&folder, "./misbehave litter ./outside", "-t 2").accepts_all();
    }
    assert!(outside.exists() && !folder.path("litter").exists());
}

fn a_huge_file_is_stopped_and_is_no_crash(folder: Rig) {
    let folder = folder.misbehaving();
    fuzz(&folder, "./misbehave huge-file", "").rejects_all();
    fuzz(&folder, "sh -c './misbehave huge-file; exit'", "").rejects_all();
}

#[test]
fn many_large_files_are_stopped_and_are_no_crash() {
    fuzz(&Rig::spawn().misbehaving(), "./misbehave fill-folder", "-t 1").rejects_all();
}

fn the_input_is_a_real_file_with_the_formats_extension(folder: Rig) {
    folder.script("named", "test -f \"$1\" && test ! -L \"$1\" && test \"${1##*/}\" = \"$2\"");
    fuzz(&folder, "./named @@ input.gif", "").accepts_all();
    fuzz(&folder, "./named @@ 'my $picture.jpg'", "-n 'my $picture.jpg'").accepts_all();
}

fn the_output_path_and_tmpdir_are_in_the_scratch_folder(folder: Rig) {
    let command = "sh -ec 'test ! -e @out@.png; cp @@ @out@.png; test \"$TMPDIR\" -ef .; ls *.png'";
    fuzz(&folder, command, "").accepts_all();
}

under_each_engine!(
    each_run_gets_a_fresh_input_whatever_became_of_the_last,
    a_finding_holds_the_input_as_it_was_given,
    litter_is_removed_whatever_its_permissions_and_no_link_is_followed,
    a_huge_file_is_stopped_and_is_no_crash,
    the_input_is_a_real_file_with_the_formats_extension,
    the_output_path_and_tmpdir_are_in_the_scratch_folder,
);
