//! Header fields as lines (§2.2), and their folding.

use quickfuzz_generate::Generate;

use crate::markup::Slip;
use crate::parts::{Order, Part, words};
use crate::{Encode, Output};

/// Choices of spelling that hold for a whole file.
#[derive(Generate)]
pub(super) struct Layout {
    line_end: LineEnd,
    case: NameCase,
    folding: Folding,
    #[generate(chance = 0.3)]
    folds_with_tab: bool,
    /// A field's body may begin on its second line.
    #[generate(exotic)]
    folds_after_colon: bool,
    /// White space before the colon (§4.5).
    #[generate(exotic)]
    has_detached_colons: bool,
}

#[derive(Clone, Copy, Generate)]
enum LineEnd {
    #[generate(weight = 2)]
    CrLf,
    /// As mail is stored on Unix.
    Lf,
    #[generate(lie, weight = 0.5)]
    Other(OtherLineEnd),
}

#[derive(Generate)]
enum NameCase {
    #[generate(weight = 6)]
    Usual,
    Lower,
    Upper,
}

#[derive(Generate)]
enum Folding {
    #[generate(weight = 4)]
    Usual,
    Narrow(#[generate(range = 20..78)] usize),
    /// Lines may pass the limit of 998 bytes (§2.1.1).
    #[generate(exotic)]
    Never,
}

/// What is wrong with a header as a whole.
#[derive(Clone, Copy, Generate)]
pub(super) struct Faults {
    order: Order,
    /// Of the field at this position, modulo their number.
    slip: (Slip, u8),
    blank_line: Part,
}

words! {
    OtherLineEnd = ["\r", "\r\r\n", "\n\r", " \r\n"];
}

/// The fields of a header in the making, unfolded.
pub(super) struct Header {
    text: Output,
    starts: Vec<usize>,
}

impl Layout {
    pub fn line_end(&self) -> &'static str {
        match self.line_end {
            LineEnd::CrLf => "\r\n",
            LineEnd::Lf => "\n",
            LineEnd::Other(end) => end.0,
        }
    }

    fn field(&self, out: &mut Output, field: &[u8]) {
        let (name, body) = field.split_at(memchr::memchr(b':', field).unwrap_or(0));
        out.extend(name.iter().map(|letter| match self.case {
            NameCase::Usual => *letter,
            NameCase::Lower => letter.to_ascii_lowercase(),
            NameCase::Upper => letter.to_ascii_uppercase(),
        }));
        out.extend(self.has_detached_colons.then_some(b' '));
        self.fold(out, name.len(), body);
        out.put(self.line_end());
    }

    /// §2.2.3. No fold splits a quoted pair, or leaves a line of white space alone.
    fn fold(&self, out: &mut Output, mut column: usize, body: &[u8]) {
        let width = match self.folding {
            Folding::Usual => 78,
            Folding::Narrow(width) => width,
            Folding::Never => usize::MAX,
        };
        let mut may_fold = false;
        for word in body.chunk_by(|_, next| *next != b' ') {
            if may_fold && word.len() > 1 && column + word.len() > width {
                out.put(self.line_end());
                out.push(if self.folds_with_tab { b'\t' } else { b' ' });
                out.put(&word[1..]);
                column = 0;
            } else {
                out.put(word);
            }
            column += word.len();
            may_fold = !word.ends_with(b"\\") && (self.folds_after_colon || word != b":");
        }
    }
}

impl Faults {
    pub const NONE: Self =
        Self { order: Order::Proper, slip: (Slip::None, 0), blank_line: Part::Once };
}

impl Header {
    pub fn within(out: &Output) -> Self {
        Self { text: Output::new(out.room()), starts: Vec::new() }
    }

    pub fn room(&self) -> &Output {
        &self.text
    }

    pub fn add(&mut self, name: &str, body: &dyn Encode) {
        self.add_with(name, |out| body.encode(out));
    }

    pub fn add_with(&mut self, name: &str, body: impl FnOnce(&mut Output)) {
        self.starts.push(self.text.len());
        self.text.put(name);
        self.text.put(": ");
        body(&mut self.text);
    }

    /// Writes the fields, and the blank line after them.
    pub fn write(&self, out: &mut Output, layout: &Layout, faults: Faults) {
        let ends = self.starts.iter().copied().skip(1).chain([self.text.len()]);
        let mut fields: Vec<_> = self.starts.iter().zip(ends).map(|(at, end)| *at..end).collect();
        faults.order.apply(&mut fields);
        let (slip, position) = faults.slip;
        let slipping = usize::from(position).checked_rem(fields.len());
        for (at, field) in fields.into_iter().enumerate() {
            let slip = if Some(at) == slipping { slip } else { Slip::None };
            slip.write(out, |out| layout.field(out, &self.text[field]));
        }
        faults.blank_line.write(out, |out| out.put(layout.line_end()));
    }
}

/// Writes `items` with `separator` between them.
pub(super) fn list(out: &mut Output, items: &[impl Encode], separator: &str) {
    for (at, item) in items.iter().enumerate() {
        out.put(if at > 0 { separator } else { "" });
        item.encode(out);
    }
}
