//! Canonical Huffman codes that are written from their highest bit, as in bzip2 and LZH.

/// The codes of these lengths, each below 32: the shorter first, and then by symbol. A symbol of
/// length 0 has none.
pub(super) fn canonical(lengths: &[u8]) -> Vec<u32> {
    let mut next = [0u32; 33];
    lengths.iter().filter(|&&len| len > 0).for_each(|&len| next[usize::from(len) + 1] += 1);
    (2..next.len()).for_each(|len| next[len] = next[len].wrapping_add(next[len - 1]) << 1);
    let code = |&len: &u8| {
        let next = &mut next[usize::from(len)];
        std::mem::replace(next, next.wrapping_add(1))
    };
    lengths.iter().map(code).collect()
}
