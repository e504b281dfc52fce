//! The sandbox allows temporary files that ignore `TMPDIR`, by keeping them in the scratch folder.

use crate::common::{Finished, Folder};

const USES_TMPFILE: &str = r#"int main(void) {
    char name[32], path[4096] = "";
    FILE *file = tmpfile();
    assert(file && fputc(7, file) == 7 && fseek(file, 0, SEEK_SET) == 0 && fgetc(file) == 7);
    sprintf(name, "/proc/self/fd/%d", fileno(file));
    assert(readlink(name, path, sizeof path - 1) > 0);
    assert(strstr(path, getenv("TMPDIR")) == path && strstr(path, "(deleted)"));
    return fclose(file);
}"#;

/// Any output at all is a crash, so the loader and the JVM must keep silent too.
const SILENTLY: &str = "--sandbox -t 2 --crash-output .";

#[test]
fn tmpfile_works_under_every_engine_and_sanitizer() {
    for (compiler, engines) in [
        ("gcc -D_FILE_OFFSET_BITS=64", "spawn preload"),
        ("afl-clang-fast", "afl"),
        ("gcc -fsanitize=address", "spawn preload"),
        ("clang -fsanitize=memory", "spawn"),
    ] {
        let folder = Folder::without_gdb();
        folder.build_c(&format!("{compiler} -o t"), USES_TMPFILE);
        for engine in engines.split(' ') {
            folder.fuzz("./t", &format!("{SILENTLY} --engine {engine}")).accepts_every_run();
        }
        assert_eq!(folder.list("tmp"), [""; 0]);
    }
}

#[test]
fn so_it_does_in_a_child_with_another_libc_or_its_own_sanitizer_options() {
    for compiler in ["gcc -fsanitize=address", "musl-gcc"] {
        let folder = Folder::without_gdb();
        folder.build_c(&format!("{compiler} -o t"), USES_TMPFILE);
        folder.script("wrapper", r#"cd /; ASAN_OPTIONS=detect_leaks=0 "$1"; exit"#);
        folder.fuzz("./wrapper ./t", SILENTLY).accepts_every_run();
    }
}

#[test]
fn so_it_does_where_the_scratch_folder_has_a_name_that_the_loader_would_split() {
    let folder = Folder::with_c(USES_TMPFILE);
    folder.write("a b:c/file", "");
    let mut command =
        folder.command(["gif", "./t", "--sandbox", "-t2", "--json", "--timeout=100s"]);
    Finished::of(command.env("TMPDIR", folder.path("a b:c"))).accepts_every_run();
}

#[test]
fn java_makes_temporary_files_behind_a_wrapper_and_its_tools_still_run() {
    let folder = Folder::without_gdb();
    folder.write(
        "Main.java",
        r#"public class Main {
            public static void main(String[] words) throws Exception {
                java.io.File.createTempFile("any", null);
                java.nio.file.Files.createTempDirectory("any");
            }
        }"#,
    );
    folder.script("wrapper", r#"javac -d . "$1" && java -cp . Main"#);
    folder.fuzz("./wrapper Main.java", "--sandbox -t 1 --crash-output .").accepts_every_run();
}
