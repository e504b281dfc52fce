//! The stacks of hangs, ooms and generated code.

use crate::common::Folder;
use crate::hidden::under_each_engine;

#[test]
#[cfg(target_arch = "x86_64")]
fn hangs_are_told_apart_by_the_functions_that_loop() {
    let folder = Folder::with_c(
        "volatile long sink;
        void step(void) { sink++; }
        void long_step(void) { for (int turn = 0; turn < 100000; turn++) step(); }
        void skip_blocks(void) { for (;;) long_step(); }
        void read_codes(void) { for (;;) { step(); usleep(10); } }
        int main(int count, char **words) {
            long n = size(words[1]);
            if (n % 16 == 3) skip_blocks();
            if (n % 16 == 7) read_codes();
        }",
    );
    let signatures = ["timeout in skip_blocks < main", "timeout in read_codes < main"];
    folder.fuzz("./t @@", "--timeout 100ms -t 120").finds("hang", &signatures);
}

#[test]
fn rationing_cuts_no_run_that_is_stuck_in_a_new_function() {
    let folder = Folder::with_c(
        "void often(void) { for (;;) pause(); }
        void seldom(void) { for (;;) pause(); }
        void rarely(void) { for (;;) pause(); }
        int main(int count, char **words) {
            long n = size(words[1]);
            if (n % 3 == 0) often();
            if (n % 6 == 1) seldom();
            if (n % 6 == 2) rarely();
        }",
    );
    let line = "gif './t @@' --timeout 100ms --duration 15s -k --no-shrink -j 1 --seed 1 --json";
    let finished = folder.quickfuzz(line).finds("hang", &["often", "seldom", "rarely"]);
    assert!(finished.json()["cut_runs"].as_u64() > Some(0));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn ooms_are_told_apart_by_the_functions_that_grow() {
    let folder = Folder::with_c(
        "void take(void) { memset(malloc(1 << 18), 1, 1 << 18); }
        void read_rows(void) { for (;;) take(); }
        void read_tiles(void) { for (;;) take(); }
        int main(int count, char **words) {
            long n = size(words[1]);
            if (n % 16 == 3) read_rows();
            if (n % 16 == 7) read_tiles();
        }",
    );
    folder.fuzz("./t @@", "--memory 64M -t 120").finds("oom", &["read_rows", "read_tiles"]);
}

#[test]
fn a_small_memory_limit_holds_for_short_runs() {
    let source = "
        int main(int count, char **words) {
            if (size(words[1]) % 16 == 3) memset(malloc(12 << 20), 1, 12 << 20);
        }";
    under_each_engine(source, |folder, engine| {
        let ooms = |options: &str| {
            let findings = folder.fuzz("./t @@", &format!("{engine} {options}")).findings();
            findings.iter().filter(|finding| finding["kind"] == "oom").count()
        };
        assert_ne!(ooms("--memory 8M -o low"), 0, "{engine}");
        assert_eq!(ooms("--memory 24M -o high"), 0, "{engine}");
    });
}

#[test]
#[cfg(target_arch = "x86_64")]
fn crashes_in_generated_code_are_told_apart_by_their_native_callers() {
    let folder = Folder::with_c(
        r#"void (*compile(const char *code))(void) {
            void *page = mmap(0, 4096, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            return (void *)strcpy(page, code);
        }
        void run_filter(void) { compile("\x0f\x0b")(); }
        void run_shader(void) { compile("\x55\x48\x89\xe5\x53\x0f\x0b")(); }
        int main(int count, char **words) {
            long n = size(words[1]);
            if (n % 16 == 3) run_filter();
            if (n % 16 == 7) run_shader();
        }"#,
    );
    folder.fuzz("./t @@", "").exits(1).finds("crash", &["run_filter", "run_shader"]);
}
