//! A target that was not tested is not green.

use std::fs;

use crate::common::Folder;

/// A folder with `./t`, whose bug is in `libf.so`.
fn with_library(more: &str) -> Folder {
    let folder = Folder::without_gdb();
    folder.build_c(
        "gcc -shared -fPIC -o libf.so",
        "int f(long n) { if (n % 16 == 3) CRASH; return n % 2; }",
    );
    let main = format!("int main(int c, char **v) {{ {more} return f(size(v[1])); }}");
    folder.build_c("gcc -L. -lf -Wl,-rpath,\"$PWD\" -o t", &main);
    folder
}

#[test]
fn a_target_that_cannot_load_passes_no_replay_and_fixes_nothing() {
    let folder = with_library("");
    folder.fuzz("./t @@", "").exits(1);
    fs::remove_file(folder.path("libf.so")).unwrap();
    folder.quickfuzz("replay outdir").exits(2).says("libf.so").never_says("passes");
    folder.quickfuzz("replay outdir \"sh -c './t @@ 2>&-'\"").exits(2);
    for options in ["-t 1", "-t 50 --allow-same-error"] {
        folder.fuzz("./t @@", options).exits(2).says("cannot load").never_says("Fixed");
    }
    assert!(folder.quickfuzz("report --json").findings()[0]["fixed_at"].is_null());
}

#[test]
fn a_campaign_that_has_tested_nothing_nowhere_says_that_it_has_no_findings() {
    let folder = Folder::new();
    folder.quickfuzz("gif false -t 200").exits(2).says("No verdict").never_says("--without");
    folder.quickfuzz("report").says("No verdict").never_says("No findings");
    assert!(folder.read_text("outdir/report.html").contains("No verdict"));

    folder.write("night.toml", "tries = 200\n[targets.a]\nformats = 'gif'\ncommand = 'false'\n");
    folder.quickfuzz("campaign night.toml -o night").exits(2).never_says("No findings");
}

#[test]
fn a_script_that_cannot_import_its_library_is_exit_2() {
    let folder = Folder::new();
    folder.write("t.py", "import no_such_reader");
    folder.fuzz("/usr/bin/python3 -S t.py @@", "-t 3").exits(2).says("no_such_reader");
}

#[test]
fn a_target_that_stops_loading_in_mid_run_is_exit_2() {
    for tries in [25, 200] {
        let counts = r#"FILE *runs = fopen("runs", "a"); fputc(0, runs); fclose(runs);"#;
        let folder = with_library(&format!(
            "{counts} if (size(\"runs\") == 20) unlink(\"libf.so\"); if (c) return 0;"
        ));
        let options = format!("-t {tries} --cwd . --engine spawn");
        folder.fuzz("./t @@", &options).exits(2).says("stopped working").says("libf.so");
    }
}

#[test]
fn a_campaign_of_no_runs_is_exit_2() {
    let folder = Folder::new();
    folder.fuzz("sleep 1000", "--duration 200ms").exits(2).says("no case was run");
    folder.fuzz("true", "-t 2 --shard 3/3").exits(0).says("this shard has no case");
}

#[test]
fn samples_leave_time_for_cases() {
    let folder = Folder::new();
    (0..2000).for_each(|number| drop(folder.write(format!("samples/{number}"), "GIF")));
    let finished = folder.fuzz("sleep 0.05", "-i samples --duration 6s -t 99999 --engine spawn");
    assert!(finished.exits(0).says("the time ran out before").json()["runs"].as_u64() > Some(0));
}

#[test]
fn a_target_that_crashes_on_every_input_gets_the_warning_under_every_engine() {
    let folder = Folder::without_gdb();
    let persistent = "int main(void) { while (__AFL_LOOP(100)) CRASH; }";
    for (compiler, source, engine) in [
        ("gcc -o t", "int main(void) { CRASH; }", "spawn"),
        ("gcc -o t", "int main(void) { CRASH; }", "preload"),
        ("afl-clang-fast -o t", "int main(void) { CRASH; }", "afl"),
        ("afl-clang-fast -o t", persistent, "afl"),
    ] {
        folder.build_c(compiler, source);
        let line = format!("gif './t @@' --engine {engine} -j 2 --duration 1m --shrink-time 1s");
        folder.quickfuzz(&line).exits(1).says("crashes on any input");
    }
}
