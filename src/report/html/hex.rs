//! Bytes in hexadecimal: a file's start, and what a mutator changed.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag};

const ROW_BYTES: usize = 16;
const MOST_ROWS: usize = 24;

const CONTEXT_BYTES: usize = 4;
const MOST_HUNKS: usize = 12;
const MOST_BYTES_A_SIDE: usize = 48;

/// Past this the difference is still true, but may be longer than it need be.
const DIFF_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Serialize)]
pub(super) struct Diff {
    hunks: Vec<[Side; 2]>,
    hunks_left_out: usize,
}

/// A place in the original, or the same place in the mutated file.
#[derive(Serialize)]
struct Side {
    offset: String,
    /// Runs of bytes, and whether each is changed.
    parts: Vec<(String, bool)>,
    bytes_left_out: usize,
}

/// In the manner of `hexdump -C`.
pub(super) fn dump(bytes: &[u8]) -> String {
    let row = |(index, row): (usize, &[u8])| {
        let shown = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
        let letters: String = row.iter().map(shown).collect();
        format!("{:04x}  {:<47}  {letters}", index * ROW_BYTES, hex(row))
    };
    let mut rows: Vec<_> = bytes.chunks(ROW_BYTES).take(MOST_ROWS).enumerate().map(row).collect();
    if let Some(rest @ 1..) = bytes.len().checked_sub(ROW_BYTES * MOST_ROWS) {
        rows.push(format!("[{rest} more bytes]"));
    }
    rows.join("\n")
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

impl Diff {
    pub(super) fn new(original: &[u8], mutated: &[u8]) -> Self {
        let deadline = Some(Instant::now() + DIFF_PATIENCE);
        let edits =
            similar::capture_diff_slices_deadline(Algorithm::Myers, original, mutated, deadline);
        let groups = similar::group_diff_ops(edits, CONTEXT_BYTES);
        let hunks = groups.iter().take(MOST_HUNKS).map(|edits| {
            [
                Side::new(original, edits, DiffOp::old_range),
                Side::new(mutated, edits, DiffOp::new_range),
            ]
        });
        Self { hunks: hunks.collect(), hunks_left_out: groups.len().saturating_sub(MOST_HUNKS) }
    }
}

impl Side {
    fn new(file: &[u8], edits: &[DiffOp], range: fn(&DiffOp) -> Range<usize>) -> Self {
        let edits = edits.iter().filter(|edit| !range(edit).is_empty());
        let start = edits.clone().next().map_or(0, |edit| range(edit).start);
        let mut side =
            Self { offset: format!("{start:06x}"), parts: Vec::new(), bytes_left_out: 0 };
        let mut room = MOST_BYTES_A_SIDE;
        for edit in edits {
            let bytes = &file[range(edit)];
            let (shown, hidden) = bytes.split_at(bytes.len().min(room));
            room -= shown.len();
            side.bytes_left_out += hidden.len();
            side.parts
                .extend((!shown.is_empty()).then(|| (hex(shown), edit.tag() != DiffTag::Equal)));
        }
        side
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_does_not_mark_all_that_follows() {
        let original: Vec<u8> = (0..100).collect();
        let mutated = [&original[..16], &[0xff], &original[16..]].concat();
        let [[before, after]] = &Diff::new(&original, &mutated).hunks[..] else { panic!() };
        assert_eq!((&*before.offset, &*after.offset), ("00000c", "00000c"));
        let changed = |side: &Side| -> Vec<_> {
            side.parts.iter().filter(|part| part.1).map(|part| part.0.clone()).collect()
        };
        assert_eq!((changed(before), changed(after)), (vec![], vec!["ff".to_owned()]));
    }
}
