//! Every key of the JSON that quickfuzz prints and stores, with the type of its value.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{pinned, with_reader};

/// The keys inside these are data, or are not promised.
const OPAQUE: [&str; 3] = ["counts", "environment", "target"];

/// Whether these have items or are null depends on the machine.
const VARYING: [&str; 3] = ["warnings", "backtrace", "stack"];

const CAMPAIGN_FILE: &str = "
tries = 40
seed = 1
timeout = '100s'
no-shrink = true
blind = true
[targets.reader]
formats = 'gif'
command = './reader @@'
[targets.missing]
formats = 'gif'
command = './missing @@'";

/// Adds a line for each key in `value`, and another if it holds more than null.
fn collect(path: &str, value: &Value, lines: &mut BTreeSet<String>) {
    let key = path.rsplit('.').next().unwrap();
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            // A frame of the reader's own has every key filled in.
            let shown =
                if VARYING.contains(&key) { usize::from(key == "stack") } else { usize::MAX };
            items.iter().take(shown).for_each(|item| collect(&format!("{path}[]"), item, lines));
            "list"
        }
        Value::Object(_) if OPAQUE.contains(&key) => "object",
        Value::Object(object) => {
            for (key, value) in object {
                lines.insert(format!("{path}.{key}"));
                collect(&format!("{path}.{key}"), value, lines);
            }
            "object"
        }
    };
    lines.insert(format!("{path}: {kind}"));
}

#[test]
fn no_key_is_removed_or_changes_its_type() {
    let folder = with_reader("afl-clang-fast");
    folder.write("nightly.toml", CAMPAIGN_FILE);
    let mut lines = BTreeSet::new();
    for (name, line) in [
        ("run", "gif './reader @@' -k -t 100 -a none --blind -s 4 -j 1 --seed 1 --shard 1/1"),
        ("replay", "replay outdir"),
        ("replay", "replay outdir/crashes './reader @@' -o imported"),
        ("shrink", "shrink outdir"),
        ("report", "report outdir"),
        ("merge", "merge -o merged outdir"),
        ("campaign", "campaign nightly.toml -o night"),
        ("report", "report night"),
        ("gen", "gen gif -c 1 -o files"),
        ("predict", "predict gif --sample 1"),
        ("list", "list"),
        ("doctor", "doctor"),
        ("completions", "completions bash"),
        ("man", "man"),
        ("man", "man -o pages"),
        ("mistake", "gif"),
    ] {
        collect(name, &folder.quickfuzz(&format!("{line} --json")).json(), &mut lines);
    }
    for name in ["outdir", "night", "merged"] {
        let campaign = folder.read_json(format!("{name}/campaign.json"));
        collect(&format!("{name}/campaign"), &campaign, &mut lines);
    }
    for id in folder.list("outdir/crashes") {
        let finding = folder.read_json(format!("outdir/crashes/{id}/finding.json"));
        collect("outdir/finding", &finding, &mut lines);
    }
    if cfg!(target_arch = "x86_64") {
        let stock = folder.quickfuzz("gif 'giftext @@' -t 5 --guided --seed 1 -o stock --json");
        collect("run.coverage", &stock.json()["coverage"], &mut lines);
    }
    pinned::check("json-keys.txt", &lines);
}
