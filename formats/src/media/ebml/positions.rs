//! Keeps a Matroska segment's indexes right when its elements move (RFC 9559 §16).

use std::collections::HashMap;

use crate::tree::ByteOrder::Big;
use crate::tree::Part;

pub(super) const SEGMENT: [u8; 4] = [0x18, 0x53, 0x80, 0x67];

/// SeekPosition and CueClusterPosition.
const POSITIONS: [&[u8]; 2] = [&[0x53, 0xac], &[0xf1]];

/// The elements that hold those: SeekHead and Seek; Cues, CuePoint and CueTrackPositions.
const INDEXES: [&[u8]; 5] =
    [&[0x11, 0x4d, 0x9b, 0x74], &[0x4d, 0xbb], &[0x1c, 0x53, 0xbb, 0x6b], &[0xbb], &[0xb7]];

/// The position of each element, by its name and by how many of that name come before it.
type Positions = HashMap<(u64, usize), u64>;

pub(super) fn is_position(id: &[u8]) -> bool {
    POSITIONS.contains(&id)
}

/// Those of a segment's `elements`, the first of which is at `start`.
pub(super) fn of(elements: &[Part], mut start: usize) -> Positions {
    let mut counts = HashMap::new();
    let place = |element: &Part| {
        let count: &mut usize = counts.entry(element.name()).or_default();
        (*count, start) = (*count + 1, start + element.size());
        ((element.name(), *count), (start - element.size()) as u64)
    };
    elements.iter().map(place).collect()
}

/// The `elements`, whose indexes were written for the `old` positions.
pub(super) fn mended(elements: &[Part], start: usize, old: &Positions) -> Vec<Part> {
    let new = of(elements, start);
    let moves = old.iter().filter_map(|(element, &old)| Some((old, *new.get(element)?)));
    let moves: HashMap<_, _> = moves.filter(|(old, new)| old != new).collect();
    let mend = |element| (!moves.is_empty()).then(|| repointed(element, &moves)).flatten();
    elements.iter().map(|element| mend(element).unwrap_or_else(|| element.clone())).collect()
}

/// A position keeps its width, so that nothing moves again.
fn repointed(element: &Part, moves: &HashMap<u64, u64>) -> Option<Part> {
    let is_among = |ids: &[&[u8]]| ids.iter().any(|id| element.bytes().starts_with(id));
    let mut node = (element.is_item() && (is_among(&INDEXES) || is_among(&POSITIONS)))
        .then(|| element.open())??;
    for part in &mut node.parts_mut()[1..] {
        if is_among(&INDEXES) {
            *part = repointed(part, moves).unwrap_or_else(|| part.clone());
        } else {
            let mut bytes = part.bytes().to_vec();
            Big.write(*moves.get(&Big.read(&bytes))?, &mut bytes);
            *part = part.with_bytes(bytes);
        }
    }
    Some(node.close())
}
