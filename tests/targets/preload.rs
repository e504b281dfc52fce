//! When the preload engine is chosen, and that a run cannot tell it from spawn.

use crate::support::{Rig, fuzz, shell};

/// Enough for the engines to be compared.
const LONG_ENOUGH: &str = "-t 30";

fn early() -> Rig {
    let folder = Rig::automatic();
    folder.compile("early");
    folder
}

#[test]
fn it_is_chosen_where_it_gains_and_a_short_campaign_makes_no_trial() {
    let folder = early();
    fuzz(&folder, "./early", LONG_ENOUGH).uses("preload", "").accepts_all();
    fuzz(&folder, "EARLY=helper ./early", LONG_ENOUGH).uses("preload", "").accepts_all();
    fuzz(&folder, "./early", "-t 3").uses("spawn", "too few runs").accepts_all();
    // The first case is enough, and this ends the campaign there.
    let slow = fuzz(&folder, "EARLY=nothing ./early", "-t 30 --crash-exit 0");
    slow.uses("spawn", "no faster").finds("crash");
}

#[test]
fn a_program_that_would_differ_in_a_fork_is_spawned() {
    let folder = early();
    for (deed, cause) in [
        ("thread", "starts a thread before main"),
        ("process", "starts a process before main"),
        ("open", "opens a file before main"),
        ("share", "maps shared memory before main"),
        ("read", "reads its input before main"),
    ] {
        fuzz(&folder, &format!("EARLY={deed} ./early"), "--engine preload").refuses(cause);
    }
    fuzz(&folder, "EARLY=thread ./early", LONG_ENOUGH).uses("spawn", "a thread").accepts_all();
    fuzz(&folder, "EARLY=measure ./early", LONG_ENOUGH).uses("spawn", "differ").accepts_all();
}

#[test]
fn a_program_that_cannot_load_our_library_is_spawned() {
    let folder = Rig::automatic();
    folder.write("empty.c", "int main(void) { return 0; }");
    for (build, cause) in [
        ("cc -static empty.c", "statically linked"),
        ("musl-gcc empty.c", "does not use glibc"),
        ("cc empty.c && chmod u+s a.out", "setuid"),
    ] {
        shell(&folder, build);
        fuzz(&folder, "./a.out", LONG_ENOUGH).uses("spawn", cause).accepts_all();
        fuzz(&folder, "./a.out", "--engine preload").refuses(cause).says("leave out --engine");
    }
    fuzz(&folder, "sh -c 'true; true'", LONG_ENOUGH).uses("spawn", "a script").accepts_all();
    fuzz(&folder, "true", "--valgrind --engine preload").refuses("Valgrind");
}

#[test]
fn a_program_that_needs_lazy_binding_gets_it() {
    let folder = Rig::preload();
    folder.write("lazy.c", "int absent(void); int maybe(int x) { return x ? absent() : 0; }");
    folder.write("tool.c", "int maybe(int); int main(void) { return maybe(0); }");
    shell(&folder, "cc -shared -fPIC -Wl,-z,lazy -o liblazy.so lazy.c");
    shell(
        &folder,
        "cc tool.c -L. -llazy -Wl,--allow-shlib-undefined && ! LD_LIBRARY_PATH=. LD_BIND_NOW=1 ./a.out",
    );
    fuzz(&folder, "LD_LIBRARY_PATH=. ./a.out", "").accepts_all();
}

#[test]
fn nothing_of_it_reaches_the_target_or_its_children() {
    let folder = Rig::preload();
    let ours = "! env | grep -E \"^(LD_BIND_NOW|QUICKFUZZ_SUPERVISOR)=\"";
    for (users, check) in
        [("", "-z \"${LD_PRELOAD+set}\""), ("LD_PRELOAD=libm.so.6", "$LD_PRELOAD = libm.so.6")]
    {
        let script = format!("test {check} && {ours} && ! grep qf-preload /proc/self/maps");
        // Bash has an `unsetenv` of its own.
        let command = format!("{users} bash -c '{script} && grep qf-preload /proc/$$/maps; exit'");
        fuzz(&folder, &command, "").accepts_all();
    }
}

#[test]
fn it_adds_no_frame_to_a_stack() {
    let folder = Rig::preload();
    let depth = "#include <execinfo.h>\nint main(void) { void *all[9]; return backtrace(all, 9); }";
    folder.write("depth.c", depth);
    shell(&folder, "cc depth.c && { ./a.out; echo $? > depth; }");
    let options = format!("--crash-exit {}", folder.read_text("depth"));
    fuzz(&folder, "./a.out", &options).finds("crash");
}

#[test]
fn a_forks_threads_can_signal_and_join_its_first_one() {
    let folder = Rig::preload();
    folder.compile("first_thread");
    fuzz(&folder, "./first_thread", "").accepts_all();
}
