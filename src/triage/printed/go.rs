//! Go's panics and fatal errors.

use super::MOST_FRAMES;
use crate::stack::Frame;
use crate::text::pattern;

/// What kind of failure `report` begins with. A panic's message varies, so it is left out.
pub(in crate::triage) fn error(report: &str) -> String {
    let heading = report.lines().next().unwrap_or_default();
    match heading.split_once(": ") {
        Some(("fatal error", message)) => {
            let words = message.split(|letter: char| letter.is_ascii_digit() || letter == '(');
            format!("fatal error ({})", words.take(1).collect::<String>().trim())
        }
        Some((signal, _)) if signal.starts_with("SIG") => signal.to_owned(),
        _ => "panic".to_owned(),
    }
}

/// The stack of the goroutine that failed, which is printed first.
pub(in crate::triage) fn stack(report: &str) -> Vec<Frame> {
    let heading = pattern!(r"(?m)^goroutine [0-9]+ [^\n\[]*\[[^\n]*\]:\n");
    let mut stacks = heading.split(report).skip(1).map(|text| frames(text.split("\n\n").next()));
    // After a fault in C code, the runtime's own goroutine comes first.
    let first = stacks.next().unwrap_or_default();
    let is_own = |stack: &Vec<Frame>| stack.iter().any(|frame| !frame.runtime);
    let mut stack = if is_own(&first) { first } else { stacks.find(is_own).unwrap_or(first) };
    // A deferred function that panics anew still has the first panic below it.
    let is_panic = |frame: &Frame| frame.function.as_deref() == Some("panic");
    stack.drain(..stack.iter().rposition(is_panic).unwrap_or(0));
    stack
}

fn frames(text: Option<&str>) -> Vec<Frame> {
    let call = pattern!(r"(?m)^([^ \t\n][^\n]*)\([^()\n]*\)\n\t([^\n]+?):([0-9]+)(?: |$)");
    let library =
        pattern!(r"(?:/go|/go-?[0-9.]+|/golang|/go/[0-9.]+/[^/]+|/libexec|@v[^/]*-go[^/]*)/src/");
    let frames = call.captures_iter(text.unwrap_or_default()).take(MOST_FRAMES).map(|call| {
        let (function, file) = (&call[1], &call[2]);
        let is_runtime = pattern!(r"^(?:runtime[./]|internal/runtime/|panic$)").is_match(function);
        // The standard library's packages have no host name, which those below GOPATH have.
        let is_standard = library.split(file).nth(1).is_some_and(|inside| {
            inside.split_once('/').is_some_and(|(first, _)| !first.contains('.'))
        });
        Frame {
            function: Some(function.to_owned()),
            file: Some(file.to_owned()),
            line: call[3].parse().ok(),
            runtime: is_runtime,
            helper: is_standard && !function.starts_with("main."),
            ..Frame::default()
        }
    });
    frames.collect()
}
