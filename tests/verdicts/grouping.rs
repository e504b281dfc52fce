//! One finding for each bug.

use crate::common::{Finished, Folder};

const CHECKS: &str = r#"
void stop_now(void) { abort(); }
void complain(const char *what) { if (what) fputs(what, stderr); stop_now(); }
void give_up(const char *what) { complain(what); }
#define CHECK(x) ((x) ? (void)0 : give_up(#x))
void read_header(long n) { CHECK(n % 16 != 3); }
void read_palette(long n) { CHECK(n % 16 != 7); }
int main(int c, char **v) { long n = size(v[1]); read_header(n); read_palette(n); }"#;

const RECURSION: &str = "
int value(long n);
int array(long n) { return value(n) + 1; }
int object(long n) { return value(n) + 2; }
int value(long n) { return n % 16 == FIRST ? array(n) : n % 16 == SECOND ? object(n) : 0; }
int main(int c, char **v) { return value(size(v[1])); }";

#[test]
fn checks_through_one_helper_are_told_apart_whatever_its_name() {
    let folder = Folder::with_c(CHECKS);
    folder.fuzz("./t @@", "").exits(1).finds("crash", &["read_header", "read_palette"]);
    folder.build_c("gcc -s -o t", CHECKS);
    folder.fuzz("./t @@", "-o stripped").exits(1).finds("crash", &["t+0x", "t+0x"]);
}

#[test]
fn a_helper_that_may_return_is_known_by_its_name() {
    let folder = Folder::with_c(
        "int strict = 1;
        void os_abort(void) { if (strict) abort(); }
        void log_fatal(void) { if (strict) os_abort(); }
        void check(int holds) { if (!holds) log_fatal(); }
        void read_header(long n) { check(n % 16 != 3); }
        void read_palette(long n) { check(n % 16 != 7); }
        int main(int c, char **v) { read_header(size(v[1])); read_palette(size(v[1])); }",
    );
    folder.fuzz("./t @@", "").exits(1).finds("crash", &["read_header", "read_palette"]);
}

#[test]
fn skip_frame_leaves_functions_out_in_later_nights_and_replays_too() {
    let folder = Folder::with_c(
        "void copy3(void) { CRASH; }
        void copy2(void) { copy3(); }
        void copy1(void) { copy2(); }
        void read_header(long n) { if (n % 16 == 3) copy1(); }
        void read_palette(long n) { if (n % 16 == 7) copy1(); }
        int main(int c, char **v) { read_header(size(v[1])); read_palette(size(v[1])); }",
    );
    folder.fuzz("./t @@", "").exits(1).finds("crash", &["in copy3"]);
    let apart = ["memory error in read_header", "memory error in read_palette"];
    folder.fuzz("./t @@", "--skip-frame 'copy*' -o apart").exits(1).finds("crash", &apart);
    folder.quickfuzz("replay apart").exits(1).never_says("differs");
    assert_eq!(folder.fuzz("./t @@", "--skip-frame 'copy*'").findings().len(), 2);
}

#[test]
fn a_projects_frames_count_although_they_are_named_like_a_runtimes() {
    let folder = Folder::without_gdb();
    let source = "
        namespace core { void header() { CRASH; } void palette() { CRASH; } }
        void (*readers[])() = {core::header, core::palette};
        int main(int c, char **v) { if (size(v[1]) % 8 < 2) readers[size(v[1]) % 8](); }";
    folder.build_c("g++ -o t", source);
    folder.fuzz("./t @@", "").exits(1).finds("crash", &["in core::header", "in core::palette"]);
}

#[test]
fn one_recursion_is_one_finding_through_any_of_its_functions() {
    let folder = Folder::without_gdb();
    let build = |first, second| {
        folder.build_c(&format!("gcc -DFIRST={first} -DSECOND={second} -o t"), RECURSION);
    };
    build(3, 7);
    folder.fuzz("./t @@", "").exits(1).finds("crash", &["stack overflow"]);

    // Each of these folders knows only one way in.
    build(3, 99);
    folder.fuzz("./t @@", "-o arrays").exits(1).finds("crash", &["stack overflow in array"]);
    build(99, 7);
    folder.fuzz("./t @@", "-o objects").exits(1).finds("crash", &["stack overflow in object"]);
    assert_eq!(folder.quickfuzz("merge -o both arrays objects --json").findings().len(), 1);
    folder.quickfuzz("report arrays --ignore-list known.txt").exits(0);
    folder.fuzz("./t @@", "--ignore known.txt -o empty").exits(0);
}

/// Makes `outdir` and `known.txt` what the first release made of a target whose one finding it
/// gave this `signature`.
fn as_first_released(folder: &Folder, kind: &str, signature: &str) {
    let ids = folder.list(format!("outdir/{kind}"));
    for other in &ids[1..] {
        std::fs::remove_dir_all(folder.path(format!("outdir/{kind}/{other}"))).unwrap();
    }
    let path = format!("outdir/{kind}/{}/finding.json", ids[0]);
    let mut record = folder.read_json(&path);
    record["signature"] = signature.into();
    record
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["former_signatures", "synonyms"].contains(&&**key));
    folder.write(path, record.to_string());
    folder.write("known.txt", signature);
}

#[track_caller]
fn assert_still_known(folder: &Folder, fuzz: impl Fn(&str) -> Finished) {
    folder.quickfuzz("replay outdir").says("reproduces").never_says("differs");
    let second = fuzz("--fail-on-new").exits(0);
    assert_eq!(
        (second.findings().len(), &second.json()["fixed"][0]),
        (2, &serde_json::Value::Null)
    );
    assert_eq!(folder.quickfuzz("report --json").findings().len(), 2);
    assert_eq!(fuzz("--ignore known.txt -o empty").exits(0).findings().len(), 2);
}

#[test]
fn folders_and_lists_of_the_first_release_know_the_checks_that_it_merged() {
    let folder = Folder::with_c(CHECKS);
    folder.fuzz("./t @@", "").exits(1);
    let merged = "SIGABRT in stop_now t.c:15 < complain t.c:16 < give_up t.c:17";
    as_first_released(&folder, "crashes", merged);
    assert_still_known(&folder, |options| folder.fuzz("./t @@", options));
}

#[test]
fn folders_and_lists_of_the_first_release_know_the_exceptions_that_it_merged() {
    let folder = Folder::without_gdb();
    let source = "\
import os, sys
def palette(): return [][0]
def width(): return 1 // 0
try: [palette, width][os.path.getsize(sys.argv[1]) % 2]()
except Exception as error: raise RuntimeError() from error";
    folder.write("t.py", source);
    let fuzz = |options: &str| {
        folder.fuzz(
            "/usr/bin/python3 -S t.py @@",
            &format!("--crash-output ^Traceback -t 8 {options}"),
        )
    };
    fuzz("").exits(1);
    as_first_released(&folder, "crashes", "RuntimeError in <module> t.py:5");
    assert_still_known(&folder, fuzz);
}
