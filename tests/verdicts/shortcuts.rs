//! Ways of making runs quick that a target does not bear, and that are therefore given up, and
//! differences for which none is to blame.

use serde_json::json;

use crate::common::Folder;

const IS_TRACED: &str = r#"static int is_traced(void) {
    char status[4096] = "";
    fread(status, 1, sizeof status - 1, fopen("/proc/self/status", "r"));
    return !strstr(status, "TracerPid:\t0\n");
}"#;

#[test]
fn suppressions_that_are_compiled_in_hold_and_hide_no_other_error() {
    let folder = Folder::without_gdb();
    let source = r#"
        const char *__asan_default_suppressions(void) { return "interceptor_via_fun:known\n"; }
        size_t known(char *p) { return strlen(p); }
        void unknown(char *p) { p[4] = 1; }
        int main(int c, char **v) {
            char *p = memset(malloc(4), 'a', 4);
            volatile size_t n = known(p);
            if (size(v[1]) % 4 == 1) unknown(p);
            free(p);
        }"#;
    folder.build_c("clang -O0 -fsanitize=address -o t", source);
    folder.fuzz("./t @@", "-t 12").exits(1).finds("crash", &["in unknown"]);
}

#[test]
fn a_target_that_minds_a_tracer_is_no_longer_watched() {
    for (deed, outdir) in [("abort()", "aborts"), ("return 1", "refuses")] {
        let source = format!("{IS_TRACED} int main(void) {{ if (is_traced()) {deed}; }}");
        let finished =
            Folder::with_c(&source).fuzz("./t @@", &format!("-o {outdir} --engine spawn"));
        let summary = finished.exits(0).says("no longer watched").json();
        assert!(summary["accepted"].as_u64() >= Some(190), "{summary}");
    }
}

#[test]
fn an_engine_that_drifts_in_mid_run_is_left() {
    // What the constructor found stays in the server, which outlives the switch.
    let folder = Folder::with_c(
        r#"static int is_late;
        __attribute__((constructor)) void early(void) { is_late = size("runs") > 50; }
        int main(int c, char **v) {
            FILE *runs = fopen("runs", "a"); fputc(0, runs); fclose(runs);
            if (is_late) { puts("late"); if (size(v[1]) % 4 == 1) CRASH; }
        }"#,
    );
    folder.write("runs", "");
    let finished = folder.fuzz("./t @@", "--cwd . --engine preload -t 300").exits(1);
    finished.says("otherwise than a fresh process").finds("crash", &["memory error"]);
}

/// A guided campaign on a program that `does` something by its addresses.
#[cfg(target_arch = "x86_64")]
fn by_addresses(does: &str) -> crate::common::Finished {
    let folder = Folder::without_gdb();
    folder.compile("by_addresses");
    let command = format!("RUNS={} ./by_addresses {does} @@", folder.path("runs").display());
    folder.fuzz(&command, "--guided --engine preload -t 300")
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_message_that_fresh_processes_have_now_and_then_costs_no_shortcut() {
    let summary = by_addresses("prints").exits(0).says("guided by coverage").json();
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_crash_that_fresh_processes_have_now_and_then_is_not_blamed_on_breakpoints() {
    let finished = by_addresses("crashes").exits(1).says("guided by coverage");
    finished.never_says("breakpoints").finds("crash", &["SIGILL in main"]);
}

#[test]
fn the_sign_of_an_uninitialized_number_is_no_drift() {
    let folder = Folder::with_c(
        r#"static pid_t first;
        __attribute__((constructor)) void early(void) { first = getpid(); }
        int main(void) { printf("error %d.\n", getpid() == first ? 0 : -239518848); }"#,
    );
    assert_eq!(folder.fuzz("./t", "--engine preload").exits(0).json()["warnings"], json!([]));
}

#[test]
fn a_child_that_dies_whenever_it_probes_is_no_finding() {
    let folder = Folder::with_c(
        "void probe(void) { __builtin_trap(); }
        void decode(long n) { if (n % 16 == 3) CRASH; }
        int main(int c, char **v) {
            int status;
            if (!fork()) size(v[1]) % 16 == 3 ? decode(3) : probe();
            wait(&status);
            return size(v[1]) % 2;
        }",
    );
    folder.fuzz("./t @@", "--seed 2").exits(1).finds("crash", &["in decode"]);
}
