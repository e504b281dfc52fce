//! Grouping by what a language's runtime prints. Each program has two bugs, with messages that vary.

use std::process::Command;

use crate::common::{Finished, Folder};
use crate::{culprits, functions, fuzz, signatures, without_gdb};

const OPTIONS: &str = "-k -t 5 -s 2 -j 1 --no-shrink";

fn build(folder: &Folder, line: &str) {
    let mut words = line.split(' ');
    Finished::of(Command::new(words.next().unwrap()).args(words).current_dir(folder.root()))
        .exits(0);
}

#[test]
fn rust_panics_are_grouped_by_their_place() {
    let folder = without_gdb();
    let source = "\
fn index(n: usize) -> u8 { [0; 2][n] }
fn reserve(n: usize) -> u8 { Vec::<u64>::with_capacity(usize::MAX - n).len() as u8 }
fn main() {
    let n = std::io::Read::bytes(std::io::stdin().lock()).count();
    std::process::exit(if n % 2 == 0 { index(n) } else { reserve(n) }.into());
}";
    folder.write("two.rs", source);
    build(&folder, "rustc -g two.rs");
    let findings = fuzz(&folder, &format!("gif ./two {OPTIONS}"));
    let keys = signatures(&findings);
    assert_eq!(culprits(&findings), ["two::index", "two::reserve"], "{keys:?}");
    assert!(keys.contains(&"panic at two.rs:1:28"), "{keys:?}");
    assert!(keys.concat().contains(" in two::reserve two.rs:2 < two::main"), "{keys:?}");
}

#[test]
fn undefined_behaviour_is_grouped_by_its_place() {
    let folder = without_gdb();
    let source = "\
#include <stdio.h>
int main(void) {
    int n = 100;
    while (getchar() != EOF) n++;
    if (n % 2) return 1 << n;
    return n * 0x7fffff00;
}";
    folder.write("two.c", source);
    build(&folder, "clang -g -fsanitize=undefined two.c");
    let findings = fuzz(&folder, &format!("gif ./a.out {OPTIONS}"));
    let places =
        ["two.c:5:25", "two.c:6:14"].map(|place| format!("undefined behaviour at {place}"));
    assert_eq!(signatures(&findings), places);
    assert_eq!(functions(&findings[0])[0], "main");
}

#[test]
fn uncaught_cpp_exceptions_are_grouped_by_where_they_were_thrown() {
    let folder = without_gdb();
    let source = "\
#include <cstdio>
namespace two { void odd(int n) { throw n; } void even(int n) { throw n; } }
int main() { int n = 0; while (getchar() != EOF) n++; n % 2 ? two::odd(n) : two::even(n); }";
    folder.write("two.cc", source);
    build(&folder, "c++ two.cc");
    let findings = fuzz(&folder, &format!("gif ./a.out {OPTIONS}"));
    assert_eq!(culprits(&findings), ["two::even", "two::odd"]);
}

#[test]
fn python_exceptions_are_grouped_by_type_and_top_frame() {
    let folder = without_gdb();
    let source = "\
import sys
def odd(n): raise KeyError(n)
def even(n): assert not n
n = len(sys.stdin.buffer.read())
try: {}['first']
except KeyError: (odd if n % 2 else even)(n)";
    folder.write("two.py", source);
    let line = format!("gif '/usr/bin/python3 -S two.py' --crash-output ^Traceback {OPTIONS}");
    let expected = ["AssertionError in even two.py:3", "KeyError in odd two.py:2"];
    assert_eq!(signatures(&fuzz(&folder, &line)), expected);
}

#[test]
fn node_exceptions_are_grouped_by_type_and_top_frame() {
    let folder = without_gdb();
    let source = "\
function odd(n) { throw new TypeError(n); }
function even(n) { Buffer.alloc(1).readUInt8(n + 1); }
const n = require('fs').readFileSync(0).length;
(n % 2 ? odd : even)(n);";
    folder.write("two.js", source);
    let line = format!("gif 'node two.js' --crash-output '^Node.js v' {OPTIONS}");
    let expected = ["RangeError in even two.js:2", "TypeError in odd two.js:1"];
    assert_eq!(signatures(&fuzz(&folder, &line)), expected);
}

#[test]
fn java_exceptions_are_grouped_by_their_root_cause() {
    let folder = without_gdb();
    let source = "\
public class Two {
    static void odd(int n) { Integer.parseInt(\"x\" + n); }
    static void even(int n) { Integer.parseInt(\"y\" + n); }
    public static void main(String[] arguments) throws Exception {
        int n = System.in.readAllBytes().length;
        try { if (n % 2 == 1) odd(n); else even(n); } catch (Exception e) { throw new Error(e); }
    }
}";
    folder.write("Two.java", source);
    build(&folder, "javac Two.java");
    let line = format!("gif 'java Two' --crash-output '^Exception in' {OPTIONS}");
    let expected = ["Two.even Two.java:3", "Two.odd Two.java:2"];
    let expected = expected.map(|place| format!("java.lang.NumberFormatException in {place}"));
    assert_eq!(signatures(&fuzz(&folder, &line)), expected);
}
