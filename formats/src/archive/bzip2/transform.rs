//! What bzip2 does to data before its Huffman codes: runs, the block sort, and move-to-front.

/// So many equal bytes are followed by the count of further ones.
const RUN: usize = 4;
const LONGEST_RUN: usize = 255;

/// The last column of a block's sorted rotations.
pub(super) struct Column {
    pub bytes: Vec<u8>,
    /// The row that is the block itself.
    pub origin: usize,
}

/// `data` with its runs counted.
pub(super) fn count_runs(data: &[u8]) -> Vec<u8> {
    let mut counted = Vec::with_capacity(data.len());
    let (mut previous, mut run) = (0, 0);
    for &byte in data {
        run = if byte == previous && run < LONGEST_RUN { run + 1 } else { 1 };
        previous = byte;
        match (run, counted.last_mut()) {
            (RUN, _) => counted.extend([byte, 0]),
            (RUN.., Some(count)) => *count += 1,
            _ => counted.push(byte),
        }
    }
    counted
}

impl Column {
    /// Sorts a block of 1 to 65,536 bytes. Each round triples the bytes that the ranks stand for.
    pub fn of(block: &[u8]) -> Self {
        let len = block.len();
        let ahead = |at: usize, by: usize| if at + by < len { at + by } else { (at + by) % len };
        let start = |at| (0..6).fold(0, |key, by| key << 8 | u64::from(block[ahead(at, by)]));
        // A key, and below it the rotation's position.
        let mut rows: Vec<_> = (0..len).map(|at| start(at) << 16 | at as u64).collect();
        let (mut ranks, mut sorted_by) = (vec![0; len], 6);
        let position = |row: u64| usize::from(row as u16);
        loop {
            rows.sort_unstable();
            let mut classes = 0;
            for class in rows.chunk_by(|a, b| a >> 16 == b >> 16) {
                class.iter().for_each(|&row| ranks[position(row)] = classes);
                classes += 1;
            }
            if classes == len as u64 || sorted_by >= len {
                break;
            }
            for row in &mut rows {
                let at = position(*row);
                let key = (0..3).fold(0, |key, it| key << 16 | ranks[ahead(at, it * sorted_by)]);
                *row = key << 16 | at as u64;
            }
            sorted_by *= 3;
        }
        Self {
            bytes: rows.iter().map(|&row| block[ahead(position(row), len - 1)]).collect(),
            origin: rows.iter().position(|&row| position(row) == 0).unwrap_or(0),
        }
    }

    /// What it decodes to. `None` if that ends in a run without its count.
    pub fn data(&self) -> Option<Vec<u8>> {
        let mut starts = [0; 257];
        self.bytes.iter().for_each(|&byte| starts[usize::from(byte) + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut next = vec![0; self.bytes.len()];
        for (row, &byte) in self.bytes.iter().enumerate() {
            next[starts[usize::from(byte)]] = row;
            starts[usize::from(byte)] += 1;
        }
        let (mut data, mut row) = (Vec::with_capacity(next.len()), self.origin);
        let (mut previous, mut run) = (0, 0);
        for _ in 0..next.len() {
            row = next[row];
            let byte = self.bytes[row];
            if run == RUN {
                data.resize(data.len() + usize::from(byte), previous);
                run = 0;
            } else {
                run = if byte == previous { run + 1 } else { 1 };
                previous = byte;
                data.push(byte);
            }
        }
        (run < RUN).then_some(data)
    }

    /// Its symbols but for the last, which ends the block. `alphabet` has all its bytes, in order.
    pub fn symbols(&self, mut alphabet: Vec<u8>) -> Vec<u16> {
        let mut symbols = Vec::with_capacity(self.bytes.len() + 1);
        for run in self.bytes.chunk_by(|a, b| a == b) {
            let mut repeats = run.len();
            if let Some(depth @ 1..) = memchr::memchr(run[0], &alphabet) {
                alphabet.copy_within(..depth, 1);
                alphabet[0] = run[0];
                symbols.push(depth as u16 + 1);
                repeats -= 1;
            }
            // RUNA and RUNB are the digits 1 and 2 of base two, the lowest first.
            while repeats > 0 {
                symbols.push((repeats as u16).wrapping_sub(1) & 1);
                repeats = (repeats - 1) / 2;
            }
        }
        symbols
    }
}

/// The CRC-32 that takes each byte's highest bit first.
pub(super) fn crc(data: &[u8]) -> u32 {
    let mirrored: Vec<_> = data.iter().map(|byte| byte.reverse_bits()).collect();
    crc32fast::hash(&mirrored).reverse_bits()
}
