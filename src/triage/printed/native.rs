//! The reports of sanitizers, Valgrind and C's assertions.

use libcasr::asan::AsanStacktrace;

use super::{first_block, parse};
use crate::stack::{self, Address, Frame};
use crate::text;
use crate::text::pattern;

/// The first stack in a sanitizer's, libFuzzer's or Valgrind's report.
pub(in crate::triage) fn sanitizer_stack(report: &str) -> Vec<Frame> {
    let line = pattern!(r"^ +#[0-9]+ (0x[0-9a-f]+ +)?(.*?)(?: \(BuildId: [0-9a-f]+\))?$");
    let lines = first_block(report, |text| line.captures(text));
    if lines.is_empty() {
        return valgrind_stack(report);
    }
    let entries = lines.iter().map_while(|line| {
        // ThreadSanitizer prints no address and no `in`.
        let link = if line.get(1).is_none() { "in " } else { "" };
        parse::<AsanStacktrace>(format!("#0 0x0 {link}{}", line[2].replace("<null> <null>", "")))
    });
    let resolve = |frame: Frame| match (&frame.module, frame.offset) {
        (Some(module), Some(offset)) if module.starts_with('/') => {
            stack::resolve(&Address { module: module.clone(), offset })
        }
        _ => vec![frame],
    };
    let is_known = |frame: &Frame| frame.module.is_some() || frame.function.is_some();
    entries.filter(is_known).flat_map(resolve).collect()
}

fn valgrind_stack(report: &str) -> Vec<Frame> {
    let line = pattern!(
        r"^==[0-9:. ]+== +(?:at|by) 0x([0-9A-F]+): (.+?)(?: \((?:in (/.*)|([^ ].*):([0-9]+))\))?$"
    );
    let frames = first_block(report, |text| line.captures(text)).into_iter().map(|line| {
        let text = |group| line.get(group).map(|found| found.as_str().to_owned());
        let module = text(3);
        Frame {
            function: text(2).filter(|name| name != "???"),
            file: text(4),
            line: text(5).and_then(|number| number.parse().ok()),
            // Valgrind loads a program at the same address every time.
            offset: module.as_ref().and_then(|_| u64::from_str_radix(&line[1], 16).ok()),
            module,
            ..Frame::default()
        }
    });
    frames.filter(|frame| *frame != Frame::default()).map(Frame::classified).collect()
}

/// The `file:line:column` of the undefined behaviour with which `report` begins.
pub(in crate::triage) fn undefined_place(report: &str) -> Option<&str> {
    Some(pattern!(r"^(.+?): runtime error: ").captures(report.lines().next()?)?.get(1)?.as_str())
}

/// The `file:line` of a failed assertion of glibc, musl or GLib.
pub(in crate::triage) fn assertion(output: &str) -> Option<String> {
    let glibc = pattern!(r"([^ :]+):([0-9]+):.*(?:Assertion .* failed|assertion failed)");
    let musl = pattern!(r"Assertion failed: .* \(([^ :]+): .*: ([0-9]+)\)");
    let found = glibc.captures_iter(output).last().or_else(|| musl.captures(output))?;
    Some(format!("{}:{}", text::file_name(&found[1]), &found[2]))
}

/// Whether a C++ exception was not caught.
pub(in crate::triage) fn has_uncaught_exception(output: &str) -> bool {
    pattern!(r"terminate called after throwing|terminating (?:with|due to) uncaught")
        .is_match(output)
}

/// The Java method in which a JVM has crashed, as its last words name it.
pub(in crate::triage) fn jvm_frame(output: &str) -> Option<Frame> {
    let frame = pattern!(r"# Problematic frame:\n# [Jj] +(?:[0-9]+%? +)?(?:[cC][12] +)?([^ (]+)\(");
    Some(Frame { function: Some(frame.captures(output)?[1].to_owned()), ..Frame::default() })
}
