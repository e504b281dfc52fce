//! What a language's runtime prints.

use crate::common::{Finished, Folder};

const PYTHON_RULE: &str = r"--crash-output '^Traceback \(most recent call last\)'";

fn python(body: &str, tries: u32) -> Finished {
    let folder = Folder::without_gdb();
    let prelude = "\
import json, os, sys
def palette(): return [][0]
def width(): return 1 // 0
n = os.path.getsize(sys.argv[1])";
    folder.write("t.py", format!("{prelude}\n{body}\n"));
    folder.fuzz("/usr/bin/python3 -S t.py @@", &format!("{PYTHON_RULE} -t {tries}")).exits(1)
}

fn with_rust(flags: &str, items: &str, body: &str) -> Folder {
    let folder = Folder::without_gdb();
    let length = "std::fs::read(std::env::args().nth(1).unwrap()).unwrap().len()";
    folder.write("t.rs", format!("{items}\nfn main() {{\nlet n = {length};\n{body}\n}}"));
    folder.shell(&format!("rustc -g -A warnings {flags} t.rs"));
    folder
}

#[test]
fn gos_panics_and_fatal_errors_are_crashes_and_a_recovered_one_is_not() {
    let folder = Folder::without_gdb();
    let source = r#"package main
import ("fmt"; "os"; "runtime/debug"; "strings")
type frame struct{ w int }
func palette(d []byte) int { return int(d[len(d)]) }
func width(f *frame) int { return f.w }
func nested(n int) int { return nested(n+1) + 1 }
func waits() { select {} }
func pads() { println(strings.Repeat(" ", -1)) }
func survives() {
	defer func() { fmt.Printf("panic: %v\n%s", recover(), debug.Stack()) }()
	panic("handled")
}
func main() {
	debug.SetMaxStack(1 << 20)
	d, _ := os.ReadFile(os.Args[1])
	defer func() { if cause := recover(); cause != nil { panic(fmt.Sprint("wrapped: ", cause)) } }()
	switch len(d) % 8 {
	case 0: println(palette(d))
	case 1: println(width(nil))
	case 2: println(nested(0))
	case 3: waits()
	case 4: pads()
	case 5: survives()
	}
}"#;
    folder.write("t.go", source);
    folder.shell("GOCACHE=$PWD/cache GOFLAGS= go build -o t t.go");
    let expected = [
        "panic in main.palette t.go:4 < main.main",
        "panic in main.width t.go:5",
        "stack overflow in main.nested",
        "deadlock!) in main.waits",
        "< main.pads t.go:8",
    ];
    folder.fuzz("./t @@", "-t 60").exits(1).finds("crash", &expected);
}

#[test]
fn wrapped_python_exceptions_are_told_by_their_causes() {
    for cause in [" from error", ""] {
        let body = format!(
            "try: [palette, width][n % 2]()\n\
             except Exception as error: raise RuntimeError('cannot decode'){cause}"
        );
        python(&body, 8).finds("crash", &["IndexError in palette", "ZeroDivisionError in width"]);
    }
}

#[test]
fn a_python_exception_group_is_told_by_its_first_member() {
    let body = "try: [palette, width][n % 2]()\n\
        except Exception as error: caught = error\n\
        raise ExceptionGroup('several', [caught, KeyError()])";
    python(body, 8).finds("crash", &["IndexError in palette", "ZeroDivisionError in width"]);
}

#[test]
fn a_very_long_traceback_keeps_its_type_and_its_stack() {
    let body = "\
def parse_a_sequence_of_nodes(depth): return parse_one_node_of_a_sequence(depth + 1)
def parse_one_node_of_a_sequence(depth): return parse_a_sequence_of_nodes(depth + 1) if n % 2 or depth < 900 else width()
parse_a_sequence_of_nodes(0)";
    python(body, 8).finds("crash", &["RecursionError in parse_", "ZeroDivisionError in width"]);
}

#[test]
fn a_failure_inside_pythons_library_is_told_by_the_call() {
    let body =
        "def header(): json.loads('')\ndef footer(): json.loads('')\n[header, footer][n % 2]()";
    python(body, 8).finds("crash", &["< header t.py", "< footer t.py"]);
}

#[test]
fn a_node_error_is_told_by_its_cause() {
    let folder = Folder::without_gdb();
    let source = "\
function odd() { null.x; }
function even() { undefined.x; }
try { (require('fs').statSync(process.argv[2]).size % 2 ? odd : even)(); }
catch (cause) { throw new Error('cannot decode', { cause }); }";
    folder.write("t.js", source);
    let finished = folder.fuzz("node t.js @@", "--crash-output '^Node.js v' -t 6").exits(1);
    finished.finds("crash", &["TypeError in odd", "TypeError in even"]);
}

#[test]
fn rust_panics_through_one_helper_are_told_apart() {
    let items = "fn give_up() -> ! { panic!() }
        fn ensure(holds: bool) { assert!(holds) }
        fn header(n: usize) { if n % 8 == 0 { give_up() } }
        fn palette(n: usize) { if n % 8 == 1 { give_up() } }
        fn width(n: usize) { ensure(n % 8 != 2) }
        fn height(n: usize) { ensure(n % 8 != 3) }";
    let folder = with_rust("", items, "header(n); palette(n); width(n); height(n);");
    let expected = ["t::header", "t::palette", "t::width", "t::height"];
    folder.fuzz("./t @@", "-t 40").exits(1).finds("crash", &expected);
}

#[test]
fn the_entry_for_a_panic_outlasts_a_new_line_and_hides_no_other_function() {
    let parse = "fn parse(n: usize) { assert!(n % 4 != 3) }";
    let folder = with_rust("", parse, "parse(n);");
    folder.fuzz("./t @@", "-t 20").exits(1);
    folder.quickfuzz("report --ignore-list known.txt").exits(0);

    let later = with_rust("", &format!("\n{parse}"), "parse(n); assert!(n % 4 != 2);");
    later.write("known.txt", folder.read("known.txt"));
    let findings = later.fuzz("./t @@", "-t 20 --ignore known.txt").exits(1).findings();
    assert_eq!(findings.iter().map(|it| it["ignored"] == true).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_caught_panic_hides_no_fault_that_follows_it() {
    let body = "if std::panic::catch_unwind(|| assert!(n % 2 != 1)).is_err() {
            if n % 8 == 1 { unsafe { std::ptr::write_volatile(8 as *mut u8, 1) } }
            if n % 8 == 3 { std::process::abort() }
            if n % 8 == 5 { unreachable!() }
        }";
    let expected = ["panic at t.rs:4:", "memory error", "SIGABRT", "panic at t.rs:7:"];
    with_rust("", "", body).fuzz("./t @@", "-t 60").exits(1).finds("crash", &expected);
}

#[test]
fn a_panic_that_aborts_is_still_a_panic() {
    let folder = with_rust("-C panic=abort", "", "assert!(n % 2 == 0);");
    folder.fuzz("./t @@", "-t 8").exits(1).finds("crash", &["panic at t.rs:4:1"]);
}

#[test]
fn panics_as_rust_printed_them_before_1_73_are_grouped_by_their_place() {
    let folder = Folder::with_c(
        r#"int main(int c, char **v) {
            long n = size(v[1]);
            fprintf(stderr, "thread 'main' panicked at 'assertion failed: `(left == right)`\n"
                "  left: `%ld`,\n right: `0`', src/main.rs:%ld:5\n", n, 1 + n % 2);
            return 101;
        }"#,
    );
    let expected = ["panic at src/main.rs:1:5", "panic at src/main.rs:2:5"];
    folder.fuzz("./t @@", "-t 8").exits(1).finds("crash", &expected);
}

#[test]
fn valgrinds_status_counts_without_its_report_and_the_programs_own_does_not() {
    let source = "int main(int c, char **v) { char *p = malloc(4); p[INDEX] = 1; return STATUS; }";
    let folder = Folder::without_gdb();
    folder.build_c("gcc -DINDEX=4 -DSTATUS=0 -o t", source);
    folder.fuzz("sh -c './t 2>/dev/null'", "--valgrind -t 1").exits(1).says("Valgrind: error");
    folder.build_c("gcc -DINDEX=3 -DSTATUS=99 -o t", source);
    folder.fuzz("./t", "--valgrind -t 1 -o own").exits(0);
}
