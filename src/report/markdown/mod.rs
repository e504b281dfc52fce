//! A bug report for each finding, to paste into its project's tracker.

mod command;
mod paths;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{evidence, findings};
use crate::outdir::schema::{Build, Kind, Listing, Record};
use crate::outdir::{Contents, Saved};
use crate::text::{self, pattern};
use paths::Scrubber;

/// A larger input is to be attached.
const LARGEST_INLINE: usize = 4096;
/// Base64 makes 76 letters of these.
const BYTES_A_LINE: usize = 57;

/// The name and the text of each. A finding that is fixed needs none.
pub(crate) fn write_all(contents: &Contents) -> impl Iterator<Item = (String, String)> {
    let open = contents.findings.iter().filter(|saved| saved.record.standing.fixed_at.is_none());
    open.map(|saved| {
        let target = saved.target.iter().map(|it| text::percent_encoded(it.as_bytes()) + "-");
        (
            format!("{}{}.md", target.collect::<String>().replace('/', "-"), saved.record.id),
            write(saved),
        )
    })
}

fn write(saved: &Saved) -> String {
    let (record, finding) = (&saved.record, &Listing::from(saved));
    let scrubber = &Scrubber::new(record);
    let mut parts = vec![
        format!("# {}", escaped(&scrubber.scrub(&title(record, finding)))),
        escaped(&introduction(record, finding)),
    ];
    parts.extend(builds(&record.builds));
    parts.push("## To repeat it".to_owned());
    parts.extend(steps(record, finding, scrubber));

    let mut section = |heading: &str, language: &str, lines: Vec<String>| {
        if lines.iter().any(|line| !line.is_empty()) {
            parts.extend([format!("## {heading}"), fenced(language, &lines.join("\n"))]);
        }
    };
    let scrubbed = |lines: Vec<String>| lines.iter().map(|line| scrubber.scrub(line)).collect();
    section("What happens", "text", scrubbed(record.message.lines().map(text::safe).collect()));
    if let Some([(former, first), (latter, second)]) = evidence::outputs(saved) {
        let line = |(sign, line)| {
            if sign == '@' { format!("@@ {line} @@") } else { format!("{sign}{line}") }
        };
        let changes = evidence::diff([&first, &second]).into_iter().map(line);
        let lines = [format!("--- {former}"), format!("+++ {latter}")].into_iter().chain(changes);
        section("Outputs", "diff", scrubbed(lines.collect()));
    }
    section("Stack", "text", scrubbed(evidence::stack_lines(&record.stack)));
    let source = record.source.iter().flat_map(evidence::source_lines);
    let mark = |(has_failed, line)| format!("{}{line}", if has_failed { '>' } else { ' ' });
    section("Source", "text", source.map(mark).collect());
    let blamed = record.blamed().iter().map(|fault| text::safe(fault));
    section("Rules that the file breaks or strains", "text", blamed.collect());
    parts.push(format!("Found by quickfuzz {}.\n", env!("CARGO_PKG_VERSION")));
    parts.join("\n\n")
}

fn title(record: &Record, finding: &Listing) -> String {
    let what = match record.kind {
        Kind::Hang => findings::title(finding).replacen(&record.outcome, "hang", 1),
        _ => findings::title(finding),
    };
    format!("{}: {what}", command::name(&record.target.command))
}

fn introduction(record: &Record, finding: &Listing) -> String {
    let effect = match record.kind {
        Kind::Crash => "crashes it".to_owned(),
        Kind::Hang => {
            format!("keeps it running for more than {}", text::duration(record.timeout()))
        }
        Kind::Oom => "makes it run out of memory".to_owned(),
        Kind::Leak => "makes it lose memory".to_owned(),
        Kind::Mismatch if record.target.compare.is_some() => {
            "makes two programs disagree".to_owned()
        }
        Kind::Mismatch => "makes it give a wrong result".to_owned(),
    };
    let bytes = record.shrinking.as_ref().map_or(record.input_bytes, |shrinking| shrinking.bytes);
    let repeats = text::capitalised(&findings::repeats(finding));
    format!("A file of {} {effect}. {repeats}.", text::counted(bytes, "byte"))
}

fn builds(builds: &[Build]) -> Option<String> {
    let line =
        |build: &Build| format!("{}  {}", text::safe(&build.sha256), text::safe(&build.name));
    let lines: Vec<_> = builds.iter().map(line).collect();
    (!lines.is_empty())
        .then(|| format!("The build, by its SHA-256:\n\n{}", fenced("text", &lines.join("\n"))))
}

/// The input, and the commands that make it and run it.
fn steps(record: &Record, finding: &Listing, scrubber: &Scrubber) -> Vec<String> {
    let (path, name) = (findings::best_input(finding), text::words([&record.target.input_name]));
    let (mut parts, mut lines) = (Vec::new(), Vec::new());
    match evidence::read(path).filter(|content| content.len() <= LARGEST_INLINE) {
        Some(content) => {
            if text::is_text(&content) && !content.is_empty() {
                let shown = text::safe_lines(&String::from_utf8_lossy(&content));
                parts.extend(["The file is:".to_owned(), fenced("text", &shown)]);
            }
            lines.push(format!("base64 -d >{name} <<'END.'"));
            lines.extend(content.chunks(BYTES_A_LINE).map(|chunk| STANDARD.encode(chunk)));
            lines.push("END.".to_owned());
        }
        None => {
            let file = text::safe(&path.file_name().unwrap_or_default().to_string_lossy());
            parts.push(escaped(&format!("Save the attached file, {file}, as {name}.")));
        }
    }
    lines.extend(command::lines(record, scrubber));
    parts.push(fenced("sh", &lines.join("\n")));
    if record.conditions.guarded {
        parts.push(
            "The error shows only under a heap checker, such as Valgrind or AddressSanitizer."
                .to_owned(),
        );
    }
    parts
}

/// A block of code, whose fence nothing in it can close.
fn fenced(language: &str, content: &str) -> String {
    let longest = content.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", content.trim_end_matches('\n'))
}

/// Text that makes no markup and no link.
fn escaped(line: &str) -> String {
    pattern!(r"[\\`*_\[\]<>&~|#!@$]").replace_all(line, r"\$0").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_targets_text_stays_text() {
        assert_eq!(fenced("text", "a\n````\n<b>"), "`````text\na\n````\n<b>\n`````");
        assert_eq!(escaped("[a](b) <i> *"), r"\[a\](b) \<i\> \*");
    }
}
