//! Sanitizers, panics, exceptions and failed allocations.

use std::process::Command;

use crate::common::Finished;
use crate::support::{Campaign, Rig, arguments, fuzz, under_each_engine};

/// GCC's runtimes are libraries, which makes them the harder case for a fork server.
fn compilers(folder: &Rig) -> &'static [&'static str] {
    if folder.engine == Some("spawn") { &["gcc", "clang"] } else { &["gcc"] }
}

fn source(name: &str) -> String {
    format!("{}/tests/programs/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn address_sanitizer_reports_are_told_apart(folder: Rig) {
    for compiler in compilers(&folder) {
        folder.compile_with(compiler, "sanitized", &["-fsanitize=address"]);
        let once =
            |error| fuzz(&folder, &format!("ASAN_OPTIONS=symbolize=0 ./sanitized {error}"), "-t 1");
        once("none").accepts_all();
        once("overflow").finds("crash").holds("finding.json", "heap-buffer-overflow");
        once("double-free").finds("crash").holds("finding.json", "AddressSanitizer: double-free");
        once("too-big").finds("oom").holds("output.txt", "allocation-size-too-big");
        once("leak").finds("leak");
    }
}

#[test]
fn the_users_sanitizer_options_win_and_a_report_still_counts() {
    let folder = Rig::spawn().sanitized("gcc", "address");
    let with_options = |options, error| {
        let mut quickfuzz =
            folder.command(arguments(&folder, "gif", &format!("./sanitized {error}"), "-t 1"));
        Campaign::of(&folder, quickfuzz.env("ASAN_OPTIONS", format!("symbolize=0:{options}")))
    };
    with_options("detect_leaks=0", "leak").accepts_all();
    for options in ["abort_on_error=0", "abort_on_error=0:exitcode=0:color=always"] {
        with_options(options, "overflow")
            .finds("crash")
            .holds("finding.json", "heap-buffer-overflow");
    }
    // The report goes elsewhere, but our own option still makes the program abort.
    assert_eq!(
        with_options("log_path=report", "overflow").finds("crash").summary["signal"],
        "SIGABRT"
    );
}

fn undefined_behaviour_is_a_crash_even_with_status_0(folder: Rig) {
    for compiler in compilers(&folder) {
        folder.compile_with(compiler, "sanitized", &["-fsanitize=undefined"]);
        for options in ["symbolize=0", "halt_on_error=0:color=always:symbolize=0"] {
            let command = format!("UBSAN_OPTIONS={options} ./sanitized undefined");
            fuzz(&folder, &command, "")
                .finds("crash")
                .holds("finding.json", "UndefinedBehaviorSanitizer");
        }
    }
}

#[test]
fn a_memory_sanitizer_report_is_a_crash() {
    let folder = Rig::spawn().sanitized("clang", "memory");
    let finding =
        fuzz(&folder, "MSAN_OPTIONS=symbolize=0 ./sanitized uninitialized", "").finds("crash");
    finding.holds("finding.json", "use-of-uninitialized-value");
}

#[test]
fn a_thread_sanitizer_report_is_a_crash() {
    let folder = Rig::spawn().sanitized("clang", "thread");
    let finding = fuzz(&folder, "TSAN_OPTIONS=symbolize=0 ./sanitized race", "").finds("crash");
    finding.holds("finding.json", "ThreadSanitizer: data-race");
}

#[test]
fn a_cpp_program_that_cannot_allocate_is_no_crash() {
    let folder = Rig::spawn();
    folder.write("grow.cc", "int main() { return new char[1ul << 60] == nullptr; }");
    Finished::of(Command::new("c++").arg("grow.cc").current_dir(folder.root())).exits(0);
    fuzz(&folder, "./a.out", "").finds("oom").holds("output.txt", "bad_alloc");
}

fn a_libfuzzer_harness_needs_a_file_and_then_its_crashes_count(folder: Rig) {
    folder.compile_with("clang", "harness", &["-fsanitize=fuzzer", "-s"]);
    fuzz(&folder, "./harness", "").refuses("libFuzzer harness").says("@@");
    fuzz(&folder, "./harness @@", "").finds("crash").holds("finding.json", "deadly-signal");
}

#[test]
fn a_rust_panic_is_a_crash_and_a_failed_allocation_is_not() {
    let folder = Rig::spawn();
    Finished::of(
        Command::new("rustc").arg(source("failing.rs")).arg("--out-dir").arg(folder.root()),
    )
    .exits(0);
    for mode in ["panic", "panic-in-thread"] {
        let finding = fuzz(&folder, &format!("./failing {mode}"), "").finds("crash");
        finding.holds("output.txt", "panicked at");
    }
    fuzz(&folder, "./failing allocate", "").finds("oom");
}

#[test]
fn node_out_of_heap_is_no_crash() {
    let folder = Rig::spawn();
    folder.write("grow.js", "for (const all = []; ; ) all.push(new Array(10000).fill(0));");
    fuzz(&folder, "node --max-old-space-size=16 grow.js", "-t 1")
        .finds("oom")
        .holds("output.txt", "heap");
}

/// Checks that the exception is no crash, and that the hint's pattern makes it one.
fn exception_gets_a_working_hint(folder: &Rig, command: &str, pattern: &str) {
    fuzz(folder, command, "-t 1").rejects_all().says("--crash-output").says(pattern);
    let options = format!("-t 1 --crash-output '{pattern}'");
    fuzz(folder, command, &options).finds("crash").holds("output.txt", "bad input");
}

fn a_python_exception_gets_a_hint(folder: Rig) {
    folder.write("throws.py", "raise ValueError('bad input')");
    exception_gets_a_working_hint(
        &folder,
        "python3 -m throws @@",
        r"^Traceback \(most recent call last\)",
    );
}

#[test]
fn a_node_exception_gets_a_hint() {
    let folder = Rig::spawn();
    folder.write("throws.js", "throw new Error('bad input');");
    exception_gets_a_working_hint(&folder, "node throws.js @@", r"^Node\.js v[0-9]");
}

#[test]
fn a_java_exception_gets_a_hint() {
    let folder = Rig::spawn();
    Finished::of(Command::new("javac").arg("-d").arg(folder.root()).arg(source("Throws.java")))
        .exits(0);
    exception_gets_a_working_hint(&folder, "java Throws @@", "^Exception in thread ");
}

under_each_engine!(
    address_sanitizer_reports_are_told_apart,
    undefined_behaviour_is_a_crash_even_with_status_0,
    a_libfuzzer_harness_needs_a_file_and_then_its_crashes_count,
    a_python_exception_gets_a_hint,
);
