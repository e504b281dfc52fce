//! Tells of a faster way to fuzz what the command runs.

use crate::exec::call::Runtime;
use crate::exec::{Command, Engine};
use crate::text;

/// `None` if there is none, or if `engine` is it.
pub(super) fn faster_way(command: &Command, engine: Engine) -> Option<String> {
    if command.call.is_some() || !matches!(engine, Engine::Spawn | Engine::Preload) {
        return None;
    }
    let tool = (text::file_name(&command.program), command.args.first().map(String::as_str));
    let way = match (command.hosting_runtime(), tool) {
        (Some(runtime), _) => format!(
            "to call a {runtime} function directly, with coverage, give `{}` in place of the command",
            example(runtime)
        ),
        (_, ("cargo", Some("fuzz"))) => {
            "run `cargo fuzz build`, and give the harness in fuzz/target/ as the command".to_owned()
        }
        (_, (name @ ("cargo" | "go"), Some("run"))) => {
            format!("`{name} run` builds for each case; build once, and give the program itself")
        }
        _ if command.is_libfuzzer_harness() => {
            "a harness that is linked dynamically and not stripped is called in a loop".to_owned()
        }
        _ => return None,
    };
    Some(format!("There is a faster way: {way}"))
}

fn example(runtime: Runtime) -> &'static str {
    match runtime {
        Runtime::Python => "python3 --call MODULE:FUNCTION",
        Runtime::Node => "node --call MODULE:FUNCTION",
        Runtime::Java => "'java -cp lib.jar' --call CLASS:METHOD",
    }
}
