//! What a campaign makes of a target that always fails, or fails by chance.

use crate::support::{Rig, fuzz, under_each_engine};

/// Names the input, whose path differs between workers, as real error messages do.
const ALWAYS_FAILS: &str = "sh -c 'echo @@: unknown option >&2; exit 1'";

fn the_same_error_for_every_case_gets_a_warning_with_its_output(folder: Rig) {
    let finished = fuzz(&folder, ALWAYS_FAILS, "-t 99").rejects_all();
    assert!(finished.json()["warnings"].to_string().contains("unknown option"), "{finished}");
}

#[test]
fn a_hundred_runs_with_nothing_but_one_error_exit_2_unless_allowed() {
    let folder = Rig::spawn();
    fuzz(&folder, ALWAYS_FAILS, "-t 100 -j 2").refuses("unknown option").says("--allow-same-error");
    fuzz(&folder, ALWAYS_FAILS, "-t 100 --allow-same-error").rejects_all();
}

fn a_target_that_crashes_on_any_input_gets_a_warning_with_its_output(folder: Rig) {
    let campaign = fuzz(&folder, "sh -c 'echo no display; kill -ABRT $$'", "");
    campaign.finds("crash");
    let finished = campaign.finished;
    assert!(finished.json()["warnings"].to_string().contains("no display"), "{finished}");
}

fn a_crash_that_does_not_repeat_is_kept_and_marked(folder: Rig) {
    folder.script("flaky", "if mkdir \"$(dirname \"$0\")/crashed\"; then kill -SEGV $$; fi");
    let finding = fuzz(&folder, "./flaky", "").finds("crash");
    let record: serde_json::Value = serde_json::from_str(&finding.read("finding.json")).unwrap();
    assert_eq!(record["repeats"]["reproduced"], 0);
    assert!(record["repeats"]["reruns"].as_u64() > Some(0));
}

under_each_engine!(
    the_same_error_for_every_case_gets_a_warning_with_its_output,
    a_target_that_crashes_on_any_input_gets_a_warning_with_its_output,
    a_crash_that_does_not_repeat_is_kept_and_marked,
);
