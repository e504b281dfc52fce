//! Copies of earlier data, which LZMA and Zstandard both code.

use quickfuzz_generate::Source;

/// The most bytes that [`matches`] takes.
pub(super) const PIECE: usize = 32 << 10;

const SHORTEST: usize = 3;

/// So many literals, and then a copy.
pub(super) struct Match {
    pub literals: usize,
    pub length: usize,
    pub distance: usize,
}

/// A number of up to `bits` bits, each width as likely as another. Codes tell lengths and distances
/// apart by their widths.
pub(super) fn of_any_width(source: &mut Source<'_>, bits: u32) -> usize {
    let width = source.int(0..=bits);
    source.int(0..=(1 << width) - 1)
}

/// Appends `length` bytes from `distance` back, or zeros if that is not within the data.
pub(super) fn copy(data: &mut Vec<u8>, distance: usize, length: usize) {
    let end = data.len() + length;
    let Some(start) = data.len().checked_sub(distance).filter(|_| distance > 0) else {
        return data.resize(end, 0);
    };
    while data.len() < end {
        let len = (data.len() - start).min(end - data.len());
        data.extend_from_within(start..start + len);
    }
}

/// A greedy parse of `data`, with copies of up to `longest` bytes from up to `farthest` back. What
/// follows the last is literals.
pub(super) fn matches(data: &[u8], longest: usize, farthest: usize) -> Vec<Match> {
    let (mut found, mut latest) = (Vec::new(), [0u16; 1 << 10]);
    let (mut at, mut end_of_last) = (1, 0);
    while let Some(rest @ &[a, b, c, ..]) = data.get(at..) {
        let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1) >> 22;
        let earlier = usize::from(std::mem::replace(&mut latest[hash as usize], at as u16));
        let pairs = rest.iter().zip(&data[earlier..]).take(longest);
        let length = pairs.take_while(|(a, b)| a == b).count();
        if length < SHORTEST || at - earlier > farthest {
            at += 1;
            continue;
        }
        found.push(Match { literals: at - end_of_last, length, distance: at - earlier });
        at += length;
        end_of_last = at;
    }
    found
}
