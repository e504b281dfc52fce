//! One finding for each bug.

use crate::{
    assert_minimized_files_keep_their_signatures, culprits, fuzz, signatures, text, without_gdb,
};

const THREE: [&str; 3] = ["aspect_ratio", "first_colour", "keep_comment"];

/// Linked statically, ASan starts sooner.
const ASAN: [&str; 2] = ["-fsanitize=address", "-static-libasan"];

fn gives_exactly_three_findings(flags: &[&str], variables: &str) {
    let folder = without_gdb();
    folder.compile_with("gcc", "three_bugs", flags);
    let findings = fuzz(&folder, &format!("gif '{variables} ./three_bugs @@' -k -t 5000 -s 4"));
    assert_eq!(culprits(&findings), THREE, "{:?}", signatures(&findings));
    assert_eq!(folder.list("outdir/crashes").len(), 3);
    assert!(findings.iter().all(|finding| finding["count"].as_u64() > Some(5)));
    assert_minimized_files_keep_their_signatures(&folder, &findings);
}

#[test]
fn three_bugs_are_three_findings_in_a_plain_build() {
    gives_exactly_three_findings(&[], "");
}

#[test]
fn three_bugs_are_three_findings_under_asan() {
    gives_exactly_three_findings(&ASAN, "");
}

#[test]
fn three_bugs_are_three_findings_under_the_users_own_asan_options() {
    let options = "abort_on_error=0:exitcode=0:handle_abort=1:color=always:detect_leaks=0";
    gives_exactly_three_findings(&ASAN, &format!("ASAN_OPTIONS={options}"));
}

#[test]
fn three_bugs_are_three_findings_in_an_optimised_and_stripped_build() {
    for flags in [&["-O2", "-s"][..], &["-O2", "-s", "-static"]] {
        let folder = without_gdb();
        folder.compile_with("cc", "three_bugs", flags);
        let findings = fuzz(&folder, "gif './three_bugs @@' -k -t 300 -s 4 --no-shrink");
        assert_eq!(findings.len(), 3, "{:?}", signatures(&findings));
        assert!(signatures(&findings).iter().all(|key| key.contains("three_bugs+0x")));
    }
}

#[test]
fn a_read_that_raises_no_signal_is_found_under_asan_and_under_valgrind() {
    let folder = without_gdb();
    let flags = ["-DFIXED", "-DOVERREAD"];
    let line = "gif './three_bugs @@' -s 4 -j 1 -t 50";
    folder.compile_with("gcc", "three_bugs", &[flags, ASAN].concat());
    let under_asan = fuzz(&folder, &format!("{line} -o asan"));
    assert_eq!(under_asan[0]["outcome"], "AddressSanitizer: heap-buffer-overflow");
    let output = folder.read_text(format!("{}/output.txt", text(&under_asan[0], "path")));
    assert!(output.contains(" in paint_background "), "ASan's own names are missing:\n{output}");

    folder.compile_with("gcc", "three_bugs", &flags);
    folder.quickfuzz(&format!("{line} --seed 1 --timeout 100s")).exits(0);
    let under_valgrind = fuzz(&folder, &format!("{line} -a valgrind --no-shrink"));
    assert_eq!(under_valgrind[0]["outcome"], "Valgrind: invalid-read");
    assert_eq!(culprits(&under_valgrind), ["paint_background"]);
    assert_eq!(signatures(&under_valgrind), signatures(&under_asan));

    let replay = format!("replay {} './three_bugs @@'", text(&under_asan[0], "path"));
    folder.quickfuzz(&replay).exits(0);
    folder.quickfuzz(&format!("{replay} --valgrind --timeout 100s")).exits(1);
}

#[test]
fn a_later_campaign_counts_known_signatures_and_stores_nothing_again() {
    let folder = without_gdb();
    folder.compile("three_bugs");
    let line = "gif './three_bugs @@' -k -t 300 -s 4 --no-shrink";
    let first = fuzz(&folder, line);
    let input = folder.read(text(&first[0], "input"));
    let later = folder.quickfuzz(&format!("{line} --seed 2 --json")).exits(1);
    let later = later.says("Known crash").never_says("New crash").json();

    assert_eq!(folder.list("outdir/crashes").len(), 3);
    assert!(folder.read(text(&first[0], "input")) == input);
    let record = folder.read_json(format!("{}/finding.json", text(&first[0], "path")));
    let counts = [&first[0], &later["findings"][0]].map(|it| it["count"].as_u64().unwrap());
    assert_eq!(record["count"], counts[0] + counts[1]);
}

#[test]
fn a_signature_without_a_stack_keeps_a_later_campaigns_input_too() {
    let folder = without_gdb();
    let line = "gif false --crash-exit 1 -j 1 -a none --no-shrink";
    let finding = &fuzz(&folder, line)[0];
    folder.quickfuzz(&format!("{line} --seed 2")).exits(1);
    folder.quickfuzz("gen gif -c 1 --seed 2 -o second").exits(0);
    let latest = folder.read(format!("{}/latest.gif", text(finding, "path")));
    assert!(latest == folder.read("second/000000.gif"));
}

#[test]
fn a_leak_that_the_program_suppresses_by_name_is_no_finding() {
    let folder = without_gdb();
    let line = "gif './sanitized leak' -t 2 -j 1 --fail-on leak --no-shrink";
    folder.compile_with("gcc", "sanitized", &ASAN);
    assert_eq!(culprits(&fuzz(&folder, line)), ["main"]);

    let hook = "const char *__lsan_default_suppressions(void) { return \"leak:^main$\"; }";
    let hook = folder.write("hook.c", hook);
    folder.compile_with("gcc", "sanitized", &[ASAN[0], ASAN[1], hook.to_str().unwrap()]);
    folder.quickfuzz(&format!("{line} --timeout 100s")).exits(0).says("No findings");
}
