//! Keeps the offsets in movie fragments right when a fragment moves or grows (§8.8).

use super::offsets::find;
use super::take_box;
use crate::tree::ByteOrder::Big;
use crate::tree::{Bytes, Cursor};

/// Where the boxes at the end of `path` have their first optional field, which has `width` bytes.
/// In a track fragment's header and in a run, it is an offset. `boxes` are at `start`.
fn offsets(boxes: &Bytes, start: usize, path: &[&str], width: usize) -> Vec<usize> {
    let has_offset = |payload: &Bytes| payload.len() >= 8 + width && payload[3] & 1 == 1;
    let found = find(boxes, start, path).into_iter();
    found.filter(|(_, payload)| has_offset(payload)).map(|(at, _)| at + 8).collect()
}

/// The position of each base data offset, and that of its fragment.
pub(super) fn bases(file: &Bytes) -> Vec<(usize, u64)> {
    let (mut cursor, mut bases) = (Cursor::big(file), Vec::new());
    while let Some((bytes, _)) = cursor.span(take_box) {
        let start = cursor.position() - bytes.len();
        let fields = offsets(&bytes, start, &["moof", "traf", "tfhd"], 8);
        bases.extend(fields.into_iter().map(|at| (at, start as u64)));
    }
    bases
}

/// Adds `by` to the data offset of each run of `fragment`, in `out`, which is a copy of it.
pub(super) fn shift_runs(fragment: &Bytes, by: u64, out: &mut [u8]) {
    for at in offsets(fragment, 0, &["moof", "traf", "trun"], 4) {
        let field = &mut out[at..][..4];
        Big.write(Big.read(field).wrapping_add(by), field);
    }
}
