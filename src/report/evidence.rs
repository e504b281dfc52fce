//! What a finding's folder shows, in the forms that several reports share.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag};

use crate::outdir::schema::{self, Excerpt, Record};
use crate::outdir::{self, OUTPUTS, Saved};
use crate::stack::Frame;
use crate::text;

const LARGEST_FILE: u64 = 64 << 20;

const CONTEXT_LINES: usize = 2;
const MOST_DIFF_LINES: usize = 60;
const WIDEST_LINE: usize = 240;
const DIFF_PATIENCE: Duration = Duration::from_millis(200);

/// `None` if it is missing, which only leaves its part of a report out.
pub(super) fn read(path: &Path) -> Option<Vec<u8>> {
    // A link could bring any of the reader's files into a page that they then publish.
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    let mut content = Vec::new();
    File::open(path).ok()?.take(LARGEST_FILE).read_to_end(&mut content).ok()?;
    Some(content)
}

/// The frames in runs. A run of the runtime's frames is marked `true`, unless there are no others.
pub(super) fn folded(stack: &[schema::Frame]) -> Vec<(bool, Vec<Frame>)> {
    let frames = outdir::frames(stack);
    let has_own = frames.iter().any(|frame| !frame.runtime);
    let runs = frames.chunk_by(|a, b| a.runtime == b.runtime);
    runs.map(|run| (has_own && run[0].runtime && run.len() > 1, run.to_vec())).collect()
}

pub(super) fn fold_label(frames: &[Frame]) -> String {
    format!("{} of the runtime", text::counted(frames.len() as u64, "frame"))
}

/// With one line for each run of the runtime's frames.
pub(super) fn stack_lines(stack: &[schema::Frame]) -> Vec<String> {
    let lines = |(is_folded, frames): (bool, Vec<Frame>)| match is_folded {
        true => vec![format!("[{}]", fold_label(&frames))],
        false => frames.iter().map(|frame| text::safe(&frame.to_string())).collect(),
    };
    folded(stack).into_iter().flat_map(lines).collect()
}

/// Each behind its number, and marked `true` if it is the one that failed.
pub(super) fn source_lines(excerpt: &Excerpt) -> Vec<(bool, String)> {
    let numbered = excerpt
        .lines
        .iter()
        .zip(0..)
        .map(|(line, at)| (excerpt.first_line.saturating_add(at), line));
    numbered
        .map(|(number, line)| {
            (number == excerpt.line, format!("{number:>5}  {}", text::safe(line)))
        })
        .collect()
}

/// The two outputs of a mismatch, each with what it is the output of.
pub(super) fn outputs(saved: &Saved) -> Option<[(&'static str, Vec<u8>); 2]> {
    let [first, second] = OUTPUTS.map(|name| read(&saved.folder.join(name)));
    let [former, latter] = sides(&saved.record);
    Some([(former, first?), (latter, second?)])
}

fn sides(record: &Record) -> [&'static str; 2] {
    match record.outcome.contains("own output") {
        true => ["first pass", "second pass"],
        false => ["first program", "second program"],
    }
}

/// The lines of a unified diff, each with its sign. Bytes that are no text are compared as rows of
/// a hex dump.
pub(super) fn diff(outputs: [&[u8]; 2]) -> Vec<(char, String)> {
    let is_text = outputs.iter().all(|output| text::is_text(output));
    let [old, new] = outputs.map(|output| -> Vec<_> {
        match is_text {
            true => output.split_inclusive(|&byte| byte == b'\n').collect(),
            false => output.chunks(16).collect(),
        }
    });
    let deadline = Some(Instant::now() + DIFF_PATIENCE);
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
    let mut lines = Vec::new();
    for group in similar::group_diff_ops(edits, CONTEXT_LINES) {
        let start = group[0].old_range().start;
        lines.push((
            '@',
            if is_text {
                format!("line {}", start + 1)
            } else {
                format!("offset {:#x}", 16 * start)
            },
        ));
        let changes = group.iter().flat_map(|edit| edit.iter_changes(&old, &new));
        lines.extend(changes.take(MOST_DIFF_LINES).map(|change| {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            (sign, show(change.value(), is_text))
        }));
        if lines.len() > MOST_DIFF_LINES {
            lines.truncate(MOST_DIFF_LINES);
            lines.push(('@', "and more".to_owned()));
            break;
        }
    }
    lines
}

fn show(line: &[u8], is_text: bool) -> String {
    if !is_text {
        return Vec::from_iter(line.iter().map(|byte| format!("{byte:02x}"))).join(" ");
    }
    text::clipped(&String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line)), WIDEST_LINE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diff_has_only_what_is_near_a_change() {
        let lines = diff([b"a\nb\nc\nd\ne\n", b"a\nb\nc\nd\nE\n"]);
        let lines: Vec<_> = lines.iter().map(|(sign, line)| format!("{sign}{line}")).collect();
        assert_eq!(lines, ["@line 3", " c", " d", "-e", "+E"]);
        assert_eq!(diff([b"\0\x01", b"\0\x02"])[2], ('+', "00 02".to_owned()));
    }
}
