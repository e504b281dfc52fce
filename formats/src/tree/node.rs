//! A part that has been opened.

use std::rc::Rc;

use super::part::{Body, Level};
use super::{Bytes, Part, Writer};

/// The parts that are directly inside another, and the way to write them back.
///
/// The parts that are no [items](Part::is_item) must be kept, and in their order. Items may be
/// deleted, exchanged for each other, and put next to each other.
#[derive(Clone)]
pub struct Node {
    parts: Vec<Part>,
    write: Rc<Write>,
    /// The part that was opened.
    whole: Part,
    is_changed: bool,
    spare: Option<Part>,
}

type Write = dyn Fn(&[Part], &mut Writer<'_>);

impl Node {
    /// `write` is given the parts as they then are.
    pub(crate) fn new(
        parts: Vec<Part>,
        write: impl Fn(&[Part], &mut Writer<'_>) + 'static,
    ) -> Self {
        let whole = Part::leaf("", Bytes::new());
        Self { parts, write: Rc::new(write), whole, is_changed: false, spare: None }
    }

    /// Parts that are written one after the other, with nothing to mend.
    pub(crate) fn plain(parts: Vec<Part>) -> Self {
        Self::new(parts, |parts, out| out.parts(parts))
    }

    /// The same, between bytes that are not edited.
    pub(crate) fn between(before: Bytes, parts: Vec<Part>, after: Bytes) -> Self {
        Self::new(parts, move |parts, out| {
            out.put(&before);
            out.parts(parts);
            out.put(&after);
        })
    }

    /// Gives it a [spare item](Self::spare).
    pub(crate) fn with_spare(self, item: Part) -> Self {
        Self { spare: Some(item.item()), ..self }
    }

    pub(super) fn inside(mut self, whole: &Part, level: Level) -> Self {
        self.parts.iter_mut().chain(&mut self.spare).for_each(|part| part.level = level);
        Self { whole: whole.clone(), ..self }
    }

    /// In the order of the file.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// A blank item that may be put after its last part. Some lists are empty in nearly all files,
    /// so that there is no item to copy.
    pub fn spare(&self) -> Option<&Part> {
        self.spare.as_ref()
    }

    /// From now on, closing it writes it anew.
    pub fn parts_mut(&mut self) -> &mut Vec<Part> {
        self.is_changed = true;
        &mut self.parts
    }

    /// The part that was opened, as it is with these parts in it.
    pub fn close(&self) -> Part {
        match self.whole.body {
            _ if !self.is_changed => self.whole.clone(),
            Body::Group(..) => self.whole.with_body(Body::group(self.parts.clone())),
            _ => self.whole.with_bytes(self.write(Writer::truthful()).into_bytes()),
        }
    }

    /// The same, but one length, offset or count is what `lie` makes of the true one. `choice` is
    /// any number, and decides which. `None` if it has none.
    pub fn close_with_lie(&self, choice: usize, lie: &dyn Fn(u64) -> u64) -> Option<Part> {
        let claim = choice.checked_rem(self.write(Writer::truthful()).claims())?;
        Some(self.whole.with_bytes(self.write(Writer::lying(claim, lie)).into_bytes()))
    }

    fn write<'a>(&self, mut out: Writer<'a>) -> Writer<'a> {
        out.reserve(self.whole.size());
        (self.write)(&self.parts, &mut out);
        out
    }
}
