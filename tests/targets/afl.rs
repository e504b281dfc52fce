//! Programs built with AFL++. The modes of its protocol are tested in `src/oracle/tests.rs`.

use crate::support::{Rig, fuzz, shell};

fn instrumented(name: &str, flags: &[&str]) -> Rig {
    let folder = Rig::automatic();
    folder.compile_with("afl-clang-fast", name, flags);
    folder
}

#[test]
fn an_instrumented_program_gets_the_engine_and_its_edges_are_counted() {
    let folder = instrumented("afl_harness", &[]);
    let finished = fuzz(&folder, "./afl_harness", "-t 40 -j 2").uses("afl", "").accepts_all();
    assert!(finished.json()["coverage"]["edges"].as_u64() > Some(2), "{finished}");
    for engine in ["spawn", "preload"] {
        fuzz(&folder, "./afl_harness", &format!("--engine {engine}"))
            .uses(engine, "")
            .accepts_all();
    }
}

#[test]
fn a_libfuzzer_harness_with_afls_driver_is_persistent_and_needs_a_dash() {
    let folder = instrumented("harness", &["-fsanitize=fuzzer"]);
    fuzz(&folder, "./harness", "").refuses("give it - as its one argument");
    let campaign = fuzz(&folder, "./harness -", "-t 30").uses("afl", "persistent mode");
    campaign.finds("crash").holds("output.txt", "LLVMFuzzerTestOneInput");
}

#[test]
fn forcing_it_on_another_program_refuses_with_the_fix() {
    let campaign = fuzz(&Rig::automatic(), "true", "--engine afl");
    campaign.refuses("no fork server answered").says("afl-clang-fast");
}

#[test]
fn a_program_that_only_mentions_afl_is_run_another_way() {
    let folder = Rig::automatic();
    folder.write("mention.c", "char *name = \"__AFL_SHM_ID\"; int main(void) { return 0; }");
    shell(&folder, "cc mention.c");
    fuzz(&folder, "./a.out", "").uses("spawn", "not afl: no fork server answered").accepts_all();
}
