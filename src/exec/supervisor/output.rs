//! Collects a bounded part of what the target prints.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use regex::bytes::{Regex, RegexBuilder};
use rustix::buffer::spare_capacity;
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};

use super::product::Whole;

/// How much of a stream's end is kept.
const TAIL_BYTES: usize = 64 << 10;
/// How much is kept of a landmark that more output has pushed out of the tail.
const EXCERPT_BYTES: usize = 16 << 10;
/// Several tails, so that little is searched and moved twice.
const BUFFER_BYTES: usize = 8 * TAIL_BYTES;

/// Room for all that most runs print, so that they need not wait for us.
pub(super) const PIPE_BYTES: usize = 256 << 10;

/// Standard output or error. The pipe serves every run, as no writer outlives its own.
pub(super) struct Stream {
    reader: OwnedFd,
    writer: OwnedFd,
    tail: Tail,
    /// All of it, if that is wanted.
    pub(super) whole: Option<Whole>,
}

impl Stream {
    pub(super) fn new(landmarks: &[String]) -> io::Result<Self> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        // Past the user's quota the pipe stays small, which only costs time.
        let _ = fcntl_setpipe_size(&reader, PIPE_BYTES);
        Ok(Self { reader, writer, tail: Tail::new(landmarks), whole: None })
    }

    pub(super) fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    /// The target's end, made blocking again in case the run before changed that.
    pub(super) fn writer(&self) -> io::Result<BorrowedFd<'_>> {
        fcntl_setfl(&self.writer, OFlags::empty())?;
        Ok(self.writer.as_fd())
    }

    /// Reads once, and tells whether more may be waiting.
    pub(super) fn read(&mut self) -> io::Result<bool> {
        if self.tail.bytes.len() > BUFFER_BYTES - TAIL_BYTES {
            self.tail.trim();
        }
        let (known, bytes) = (self.tail.bytes.len(), &mut self.tail.bytes);
        match rustix::io::read(&self.reader, spare_capacity(bytes)) {
            Ok(_) | Err(Errno::AGAIN) => {}
            Err(error) => return Err(error.into()),
        }
        self.whole.iter_mut().try_for_each(|whole| whole.write_all(&bytes[known..]))?;
        Ok(bytes.len() == bytes.capacity())
    }

    /// Moves what was kept of a finished run to the end of `output`, on a line of its own.
    pub(super) fn take(&mut self, output: &mut Vec<u8>) -> io::Result<()> {
        while self.read()? {}
        if !self.tail.bytes.is_empty() && output.last().is_some_and(|&last| last != b'\n') {
            output.push(b'\n');
        }
        self.tail.take(output)
    }
}

/// The end of a stream, and the landmarks in what came before.
struct Tail {
    bytes: Vec<u8>,
    dropped: usize,
    landmarks: Vec<Landmark>,
}

/// A pattern whose first match is kept.
struct Landmark {
    pattern: String,
    /// Compiled when first needed, which for most targets is never.
    regex: OnceCell<Option<Regex>>,
    excerpt: Option<Vec<u8>>,
}

impl Tail {
    fn new(patterns: &[String]) -> Self {
        let landmark = |pattern: &String| Landmark {
            pattern: pattern.clone(),
            regex: OnceCell::new(),
            excerpt: None,
        };
        let landmarks = patterns.iter().map(landmark).collect();
        Self { bytes: Vec::with_capacity(BUFFER_BYTES), dropped: 0, landmarks }
    }

    fn trim(&mut self) {
        let Some(excess @ 1..) = self.bytes.len().checked_sub(TAIL_BYTES) else {
            return;
        };
        // Cutting between lines keeps the meaning of `^` in a pattern.
        let line_end = self.bytes[excess..][..EXCERPT_BYTES].iter().position(|&byte| byte == b'\n');
        let cut = excess + line_end.map_or(0, |end| end + 1);
        for landmark in self.landmarks.iter_mut().filter(|landmark| landmark.excerpt.is_none()) {
            landmark.excerpt = landmark.find(&self.bytes, cut);
        }
        self.bytes.drain(..cut);
        self.dropped += cut;
    }

    fn take(&mut self, output: &mut Vec<u8>) -> io::Result<()> {
        self.trim();
        for excerpt in self.landmarks.iter_mut().filter_map(|landmark| landmark.excerpt.take()) {
            output.extend(excerpt);
            output.push(b'\n');
        }
        if self.dropped > 0 {
            writeln!(
                output,
                "[the last part of {} bytes follows]",
                self.dropped + self.bytes.len()
            )?;
        }
        self.dropped = 0;
        output.append(&mut self.bytes);
        Ok(())
    }
}

impl Landmark {
    /// The text from the line of the first match on, if that match begins before `cut`.
    fn find(&self, bytes: &[u8], cut: usize) -> Option<Vec<u8>> {
        let compile = || RegexBuilder::new(&self.pattern).multi_line(true).build().ok();
        let found = self.regex.get_or_init(compile).as_ref()?.find(bytes);
        let found = found.filter(|found| found.start() < cut)?;
        let before = bytes[..found.start()].iter().rev().take(EXCERPT_BYTES);
        let start = found.start() - before.take_while(|&&byte| byte != b'\n').count();
        Some(bytes[start..found.end().max(found.start() + EXCERPT_BYTES)].to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PANIC: &str = "thread 'main' panicked at a.rs:1:1:\n";

    #[test]
    fn a_report_survives_wherever_it_falls_in_a_flood() {
        let line = format!("{}\n", "-".repeat(999));
        let cut = (BUFFER_BYTES - 2 * TAIL_BYTES) / line.len();
        let mut stream = Stream::new(&["panicked at".to_owned(), "^BAD$".to_owned()]).unwrap();
        for before in [0, cut - 1, cut, cut + 1, cut + 30, 599] {
            for index in 0..600 {
                let signs = if index == before { format!("{PANIC}BAD\n") } else { String::new() };
                rustix::io::write(stream.writer().unwrap(), (signs + &line).as_bytes()).unwrap();
                stream.read().unwrap();
            }
            let mut output = Vec::new();
            stream.take(&mut output).unwrap();
            let output = String::from_utf8(output).unwrap();
            assert!(output.contains(PANIC) && output.contains("\nBAD\n"), "after {before} lines");
            assert!(output.len() < TAIL_BYTES + 3 * EXCERPT_BYTES);
        }
    }
}
