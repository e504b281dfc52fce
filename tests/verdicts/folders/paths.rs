//! Paths mean what they do by hand, though the target runs in a scratch folder.

use super::ONCE;
use crate::common::{Finished, Folder};

#[test]
fn a_folder_may_have_a_placeholder_in_its_name() {
    let folder = Folder::without_gdb();
    let here = "a@@b @out@ @at@";
    let checks =
        r#"[ -f "$1" ] && [ -f "$2" ] && [ -d "$PYTHONPATH" ] && grep -q GIF && kill -SEGV $$"#;
    folder.script(&format!("{here}/bin/t"), checks);
    folder.write(format!("{here}/lib@@/a"), "");
    let root = folder.path(here);
    let absolute = root.join("bin/t").display().to_string();
    let commands: [&[&str]; 2] =
        [&["t", "lib@@/a", &absolute], &["sh", "-c", "exec t lib@@/a bin/t"]];
    for (command, outdir) in commands.into_iter().zip(["@@", "@out@"]) {
        let mut fuzz = folder.command(format!("gif {ONCE} -a none -o {outdir} --").split(' '));
        fuzz.args(command).current_dir(&root).env("TMPDIR", &root).env("PYTHONPATH", "lib@@");
        Finished::of(fuzz.env("PATH", "bin:/usr/bin:/bin")).exits(1);
        folder.quickfuzz(&format!("replay '{here}/{outdir}'")).exits(1);
        folder.reproduce(&format!("{here}/{outdir}")).exits(139);
    }
}

const LEAKS: &str = "
void known(void) { for (int i = 0; i < 9; i++) *(volatile char *)malloc(40) = 1; }
int main(void) { known(); }";

#[test]
fn a_sanitizer_finds_its_files() {
    let folder = Folder::without_gdb();
    let here = "a b:c,d";
    folder.write(format!("{here}/lsan.supp"), "leak:c,d/t\n");
    folder.write(format!("{here}/flags"), "print_suppressions=0\nsuppressions=lsan.supp\n");
    folder.build_c(&format!("gcc -fsanitize=address -o '{here}/t'"), LEAKS);
    let fuzz = |command: &str, inherited: &str| {
        let mut fuzz = folder.command(format!("gif {ONCE} --json --same-target").split(' '));
        fuzz.arg(command).env("LSAN_OPTIONS", inherited).current_dir(folder.path(here));
        Finished::of(&mut fuzz).exits(0).json()["accepted"] == 1
    };
    assert!(!fuzz("./t", ""));
    assert!(fuzz("LSAN_OPTIONS=suppressions=lsan.supp ./t", ""));
    assert!(fuzz("./t", "verbosity=0,suppressions='./lsan.supp' log_path=log"));
    assert!(folder.list(here).iter().any(|name| name.starts_with("log.")));
    assert!(fuzz("./t", "include=flags"));
    assert!(fuzz("env LSAN_OPTIONS=suppressions=lsan.supp ./t", ""));
    assert!(fuzz(r#"sh -c 'LSAN_OPTIONS="suppressions=lsan.supp" ./t'"#, ""));
}

#[test]
fn valgrind_finds_its_files() {
    let folder = Folder::without_gdb();
    folder.write("a b/v.supp", "{\nknown\nMemcheck:Addr1\nfun:main\n}\n");
    folder.build_c("gcc -o 'a b/t'", "int main(void) { ((volatile char *)malloc(4))[4] = 1; }");
    let fuzz = |more: &str| {
        folder.quickfuzz_in("a b", &format!("gif ./t {ONCE} --valgrind --json {more}"))
    };
    let given = fuzz("--env VALGRIND_OPTS=--suppressions=v.supp").exits(0);
    assert_eq!(given.json()["accepted"], 1);
    folder.write("a b/.valgrindrc", "--memcheck:suppressions=v.supp\n");
    assert_eq!(fuzz("").exits(0).json()["accepted"], 1);
    folder.write("a b/.valgrindrc", "");
    fuzz("").exits(1);
}
