//! The commands of a bug report, which a maintainer can run in their own checkout.

use std::path::Path;

use super::paths::Scrubber;
use crate::exec::call::{Call, Pass, Runtime};
use crate::exec::{Command, OUTPUT_NAME, Target};
use crate::outdir::schema::{self, Kind, Record};
use crate::text;

/// What the target is called in a title.
pub(super) fn name(command: &schema::Command) -> String {
    text::safe(text::file_name(command.call.as_ref().map_or(&command.program, |call| &call.module)))
}

/// They expect the input in the current folder, under the name that the target was given.
pub(super) fn lines(record: &Record, scrubber: &Scrubber) -> Vec<String> {
    let Target { command, second, input_name, .. } = Target::from(record);
    let line = |command: &Command| text::safe_lines(&line(command, &input_name, scrubber));
    let first = line(&command);
    if record.kind != Kind::Mismatch || !record.outcome.contains("own output") {
        let second = second.filter(|_| record.kind == Kind::Mismatch);
        return [first].into_iter().chain(second.as_ref().map(line)).collect();
    }
    let name = text::words([&input_name]);
    let keep =
        if command.writes_file() { first.clone() } else { format!("{first} >{OUTPUT_NAME}") };
    vec![keep, format!("cp {OUTPUT_NAME} {name}"), first]
}

fn line(command: &Command, input: &str, scrubber: &Scrubber) -> String {
    let mut command = command.without_defaults();
    // Search paths are recorded even if they were only inherited.
    for (_, list) in command.env.iter_mut().filter(|(name, _)| name.ends_with("PATH")) {
        *list = scrubber.own_entries(list);
    }
    command.env.retain(|name, value| !(name.ends_with("PATH") && value.is_empty()));
    let words = command.args.iter_mut().chain(&mut command.options).chain(&mut command.valgrind);
    for word in words.chain(command.env.values_mut()).chain([&mut command.program]) {
        *word = scrubber.scrub(word);
    }
    command.cwd = None;
    let Some(call) = command.call.take() else {
        return command.shell_line(Path::new(input)).trim_end_matches(" < /dev/null").to_owned();
    };
    let call = Call { module: scrubber.scrub(&call.module), ..call };
    let runtime = text::words([&command.program].into_iter().chain(&command.args));
    let Call { module, function, pass, .. } = &call;
    match call.runtime {
        Runtime::Python => format!("{runtime} -c {}", text::words([python(&call, input)])),
        Runtime::Node => format!("{runtime} -e {}", text::words([node(&call, input)])),
        // Which type the method takes is known only to the JVM.
        Runtime::Java => {
            format!("# Call {module}.{function} on {input}, as {pass}, under: {runtime}")
        }
    }
}

fn python(Call { module, function, pass, .. }: &Call, input: &str) -> String {
    let argument = match pass {
        Pass::Bytes => format!("open({input:?}, \"rb\").read()"),
        Pass::Text => format!("open({input:?}, \"rb\").read().decode(errors=\"replace\")"),
        Pass::Path => format!("{input:?}"),
        Pass::Stream => format!("open({input:?}, \"rb\")"),
    };
    let module = module.trim_start_matches("./").trim_end_matches(".py").replace('/', ".");
    format!("import {module}; print({module}.{function}({argument}))")
}

fn node(Call { module, function, pass, .. }: &Call, input: &str) -> String {
    let argument = match pass {
        Pass::Bytes => format!("fs.readFileSync({input:?})"),
        Pass::Text => format!("fs.readFileSync({input:?}, \"utf8\")"),
        Pass::Path => format!("{input:?}"),
        Pass::Stream => format!("fs.createReadStream({input:?})"),
    };
    format!(
        "import({module:?}).then((it) => ({{ ...it.default, ...it }}).{function}({argument})).then(console.log)"
    )
}
