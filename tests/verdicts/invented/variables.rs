//! The variables that quickfuzz sets for the runtimes in a target.

use crate::common::{Finished, Folder};

/// Makes a large allocation, of which it touches little, and does not check for a null.
const ALLOCATES: &str = "void grab(void) { char *volatile p = malloc(300 << 20); *p = 1; free(p); }
    int main(void) { grab(); }";

#[test]
fn leak_checking_does_not_die_in_a_traced_rerun() {
    let folder = Folder::without_gdb();
    folder.build_c(
        "gcc -fsanitize=address -o t",
        r#"int main(void) { assert(mkdir(getenv("MARK"), 0700) != 0); }"#,
    );
    let command = format!("ASAN_OPTIONS=detect_leaks=1 MARK={} ./t", folder.path("mark").display());
    folder.fuzz(&command, "--engine spawn -t 2").exits(1).finds("crash", &["assertion"]);
}

#[test]
fn a_late_dlopen_does_not_abort_a_rerun_of_an_afl_build() {
    let folder = Folder::without_gdb();
    let plugin = "int plug(long n) { if (n % 4 == 3) CRASH; return 0; }";
    folder.build_c("afl-clang-fast -O0 -shared -fPIC -o plug.so", plugin);
    folder.build_c(
        "afl-clang-fast -O0 -ldl -o t",
        r#"#include <dlfcn.h>
        int main(int c, char **v) {
            int (*plug)(long) = dlsym(dlopen(v[1], RTLD_NOW), "plug");
            return plug(size(v[2]));
        }"#,
    );
    folder.fuzz("./t ./plug.so @@", "-t 30").exits(1).finds("crash", &["in plug"]);
}

#[test]
fn inherited_backtrace_settings_give_way_and_given_ones_stay() {
    let folder = Folder::without_gdb();
    folder.script(
        "t",
        r#"echo "$RUST_BACKTRACE $RUST_LIB_BACKTRACE $GOTRACEBACK" >>"$1"
        echo "thread 'main' panicked at a.rs:1:1:""#,
    );
    let seen = |name: &str, given: &str, inherited: &str| {
        folder.write(name, "");
        let line = format!("{given} ./t ./{name}");
        let mut command = folder.command(["gif", &line, "-t1", "--no-shrink", "--timeout=100s"]);
        command.envs([("RUST_BACKTRACE", inherited), ("RUST_LIB_BACKTRACE", inherited)]);
        Finished::of(command.env("GOTRACEBACK", "none").args(["-o", &format!("{name}.out")]));
        folder.read_text(name)
    };
    assert!(seen("on", "", "1").starts_with("0 0 single\n"));
    assert!(seen("off", "", "0").contains("full full single\n"));
    let given = seen("given", "RUST_BACKTRACE=1 RUST_LIB_BACKTRACE=1 GOTRACEBACK=0", "0");
    assert!(!given.is_empty() && given.lines().all(|line| line == "1 1 0"), "{given}");
}

#[test]
fn a_sanitizer_refuses_an_allocation_past_the_memory_limit() {
    for compiler in ["gcc", "clang"] {
        let folder = Folder::without_gdb();
        folder.build_c(&format!("{compiler} -fsanitize=address -o t"), ALLOCATES);
        let findings = folder.fuzz("./t", "-t 1 --memory 256M").findings();
        let output =
            folder.read_text(format!("{}/output.txt", findings[0]["path"].as_str().unwrap()));
        assert!(
            findings[0]["kind"] == "oom" && output.contains("requested allocation"),
            "{output}"
        );
    }
}

#[test]
fn but_not_if_the_program_would_get_a_null_or_the_user_has_set_a_limit() {
    let folder = Folder::without_gdb();
    folder.build_c("gcc -fsanitize=address -o t", ALLOCATES);
    let file = folder.write("options", "allocator_may_return_null=true\n");
    let include = format!("include={}", file.display());
    for options in ["allocator_may_return_null=1", "max_allocation_size_mb=400", &include] {
        folder
            .fuzz(&format!("ASAN_OPTIONS={options} ./t"), "-t 1 --memory 256M")
            .accepts_every_run();
    }
    let defaults =
        r#"const char *__asan_default_options() { return "allocator_may_return_null=1"; }"#;
    folder.build_c("gcc -fsanitize=address -o t", &format!("{defaults}\n{ALLOCATES}"));
    folder.fuzz("./t", "-t 1 --memory 256M").accepts_every_run();
}

#[test]
fn suppressions_in_an_included_file_hold() {
    let folder = Folder::without_gdb();
    folder.build_c(
        "clang -O0 -fsanitize=address -o t",
        "size_t known(char *p) { return strlen(p); }
        int main(void) { char *p = memset(malloc(4), 'a', 4); known(p); free(p); }",
    );
    let suppressions = folder.write("suppressions", "interceptor_via_fun:known\n");
    let options = folder.write("options", format!("suppressions={}\n", suppressions.display()));
    let command = format!("ASAN_OPTIONS=include={} ./t", options.display());
    folder.fuzz(&command, "-t 2").accepts_every_run();
}
