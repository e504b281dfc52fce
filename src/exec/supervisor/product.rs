//! Collects all of a run's output, to be compared with that of another.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};

use memchr::memmem;

const MOST_BYTES: usize = 64 << 20;

/// The start of a stream, and a hash of the rest.
#[derive(Default)]
pub(super) struct Whole {
    start: Vec<u8>,
    rest: DefaultHasher,
    rest_bytes: usize,
}

impl Whole {
    /// Moves it to the end of `output`, with `.` in place of the path of `scratch`.
    pub(super) fn take(&mut self, scratch: &[u8], output: &mut Vec<u8>) -> io::Result<()> {
        let mut copied = 0;
        for at in memmem::find_iter(&self.start, scratch) {
            output.extend_from_slice(&self.start[copied..at]);
            output.push(b'.');
            copied = at + scratch.len();
        }
        output.extend_from_slice(&self.start[copied..]);
        if self.rest_bytes > 0 {
            writeln!(
                output,
                "\n[{} more bytes, with the hash {:x}]",
                self.rest_bytes,
                self.rest.finish()
            )?;
        }
        *self = Self::default();
        Ok(())
    }
}

impl Write for Whole {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (start, rest) = bytes.split_at(bytes.len().min(MOST_BYTES - self.start.len()));
        self.start.extend_from_slice(start);
        self.rest.write(rest);
        self.rest_bytes += rest.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_past_the_limit_shows_however_the_stream_is_cut() {
        let kept = |pieces: &[&[u8]]| {
            let (mut whole, mut output) = (Whole::default(), Vec::new());
            whole.write_all(&vec![0; MOST_BYTES - 1]).unwrap();
            pieces.iter().for_each(|piece| whole.write_all(piece).unwrap());
            whole.take(b"/scratch", &mut output).unwrap();
            output.split_off(MOST_BYTES - 1)
        };
        assert_eq!(kept(&[b"ab", b"cd"]), kept(&[b"abc", b"d"]));
        assert_ne!(kept(&[b"abcd"]), kept(&[b"abce"]));
    }
}
