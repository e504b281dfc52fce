//! Faults that the exit status does not show.

use serde_json::json;

use crate::common::Folder;

/// Builds `source` for each engine in turn, and gives `check` the option that chooses that engine.
pub fn under_each_engine(source: &str, check: impl Fn(&Folder, &str)) {
    for (compiler, engine) in [("gcc", "spawn"), ("gcc", "preload"), ("afl-clang-fast", "afl")] {
        let folder = Folder::without_gdb();
        folder.build_c(&format!("{compiler} -O0 -pthread -o t"), source);
        check(&folder, &format!("--engine {engine}"));
    }
}

#[test]
fn a_fault_whose_handler_exits_is_a_crash() {
    let source = r#"
        void on_fault(int signal) { write(2, "internal error\n", 15); _exit(signal == SIGSEGV); }
        void palette(void) { CRASH; }
        void pixels(long n) { volatile long zero = 0; printf("%ld", n / zero); }
        int main(int count, char **words) {
            signal(SIGSEGV, on_fault);
            signal(SIGFPE, on_fault);
            long n = size(words[1]);
            if (n % 16 == 3) palette();
            if (n % 16 == 7) pixels(n);
            return n % 2;
        }"#;
    under_each_engine(source, |folder, engine| {
        folder.fuzz("./t @@", engine).exits(1).finds("crash", &["palette", "pixels"]);
    });
}

#[test]
fn a_crash_in_a_child_whose_parent_exits_1_is_a_crash() {
    let source = "
        void decode(long n) { if (n % 16 == 3) CRASH; }
        int main(int count, char **words) {
            int status;
            if (fork() == 0) { decode(size(words[1])); _exit(0); }
            wait(&status);
            return status != 0;
        }";
    under_each_engine(source, |folder, engine| {
        folder.fuzz("./t @@", engine).exits(1).finds("crash", &["decode"]);
    });
}

#[test]
fn a_fault_that_the_program_recovers_from_is_no_finding() {
    let source = "
        sigjmp_buf recovery;
        char *page;
        void jump_back(int signal) { siglongjmp(recovery, 1); }
        void unprotect(int signal) { mprotect(page, 4096, PROT_WRITE); }
        int main(int count, char **words) {
            signal(SIGSEGV, jump_back);
            if (!sigsetjmp(recovery, 1)) CRASH;
            signal(SIGSEGV, unprotect);
            page = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            for (int round = 0; round < 50; round++) { *page = 1; mprotect(page, 4096, PROT_NONE); }
            return size(words[1]) % 2;
        }";
    under_each_engine(source, |folder, engine| {
        folder.fuzz("./t @@", engine).exits(0).finds("crash", &[]);
    });
}

#[test]
fn a_child_that_its_parent_kills_is_no_finding() {
    let source = "
        int main(int count, char **words) {
            pid_t child = fork();
            if (child == 0) for (;;) pause();
            kill(child, size(words[1]) % 2 ? SIGABRT : SIGKILL);
            wait(0);
            return size(words[1]) % 3;
        }";
    under_each_engine(source, |folder, engine| {
        folder.fuzz("./t @@", engine).exits(0).finds("crash", &[]);
    });
}

#[test]
fn a_handler_hides_no_fault_of_an_asan_build_and_may_still_recover_from_one() {
    let source = r#"
        #include <setjmp.h>
        static sigjmp_buf back;
        static void leave(int signal) { _exit(1); }
        static void recover(int signal) { siglongjmp(back, 1); }
        void bug(void) { *(volatile int *)0 = 1; }
        int main(int c, char **v) {
            signal(SIGSEGV, HANDLER);
            if (!sigsetjmp(back, 1) && size(v[1]) % EVERY == 0) bug();
        }"#;
    let fuzz = |handler: &str, every: u32| {
        let folder = Folder::without_gdb();
        let build = format!("cc -O0 -fsanitize=address -DHANDLER={handler} -DEVERY={every} -o t");
        folder.build_c(&build, source);
        folder.fuzz("./t @@", "-t 16")
    };
    fuzz("leave", 3).exits(1).finds("crash", &["in bug"]);
    for every in [1, 3] {
        let summary = fuzz("recover", every).exits(0).json();
        assert_eq!((&summary["findings"], &summary["warnings"]), (&json!([]), &json!([])));
    }
}
