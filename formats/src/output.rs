//! What an encoder writes to.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// The bytes of a file so far: a `Vec<u8>` that knows its budget, and takes `write!`.
#[derive(Debug)]
pub struct Output {
    bytes: Vec<u8>,
    budget: usize,
    pub(crate) is_unwanted: bool,
}

impl Output {
    /// An empty file that is to stay within `budget` bytes.
    pub fn new(budget: usize) -> Self {
        Self { bytes: Vec::new(), budget, is_unwanted: false }
    }

    /// The bytes that are left of the budget.
    ///
    /// An encoder that repeats something an enormous number of times fits the number to this. A
    /// file that ends up over its budget is thrown away.
    pub fn room(&self) -> usize {
        self.budget.saturating_sub(self.bytes.len())
    }

    /// The bytes that `encode` writes, apart from the file but within what is left of its budget:
    /// for a part that is to be measured, compressed or summed before it goes in.
    #[must_use]
    pub fn nested(&self, encode: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut inner = Self::new(self.room());
        inner.reserve(200);
        encode(&mut inner);
        inner.bytes
    }

    /// The same as text, in which bytes that are no UTF-8 have been replaced.
    pub(crate) fn nested_text(&self, encode: impl FnOnce(&mut Self)) -> String {
        // Checking takes a tenth of the time of replacing.
        String::from_utf8(self.nested(encode))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    /// Appends bytes or text.
    #[inline]
    pub fn put(&mut self, bytes: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(bytes.as_ref());
    }

    /// Makes `write!` work, with no error to handle.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        // A `Vec` takes whatever it is given.
        let _ = fmt::write(&mut Text(&mut self.bytes), arguments);
    }

    /// Says that the value could not be written as it is meant. A seed then draws another, a few
    /// times at most.
    #[doc(hidden)]
    pub fn ask_for_another(&mut self) {
        self.is_unwanted = true;
    }

    /// The file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// Quicker than `io::Write`, which keeps track of an error.
struct Text<'a>(&'a mut Vec<u8>);

impl fmt::Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

impl Deref for Output {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        &self.bytes
    }
}

impl DerefMut for Output {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }
}
