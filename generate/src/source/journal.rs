//! Reads one tape and writes another, span by span.

use crate::Literal;
use crate::tape::{Choice, Span, Tape, siblings};

/// Reading is confined to the present span, so an edit cannot shift the meaning of what follows.
pub(super) struct Journal<'a> {
    /// What is left to read of the present span.
    unread: &'a [Choice],
    open: Vec<Frame<'a>>,
    written: Vec<Choice>,
}

struct Frame<'a> {
    /// What is left to read of the span outside this one.
    outside: &'a [Choice],
    /// Where this span is in `written`.
    start: usize,
}

impl<'a> Journal<'a> {
    pub fn reading(choices: &'a [Choice]) -> Self {
        Self { unread: choices, open: Vec::with_capacity(32), written: Vec::with_capacity(512) }
    }

    pub fn into_tape(self) -> Tape {
        Tape(self.written)
    }

    /// How many spans are open.
    pub fn levels(&self) -> usize {
        self.open.len()
    }

    /// The next span of `rule`, as its construction and contents. Those before it are passed over.
    #[inline]
    pub fn read_span(&mut self, rule: u32) -> Option<(u32, &'a [Choice])> {
        match self.unread.first()? {
            Choice::Span(span) if span.rule == rule => {
                let own = self.unread.split_off(..1 + span.len as usize)?;
                Some((span.construction, &own[1..]))
            }
            _ => self.search_span(rule),
        }
    }

    #[cold]
    fn search_span(&mut self, rule: u32) -> Option<(u32, &'a [Choice])> {
        let mut passed = 0;
        for sibling in siblings(self.unread) {
            passed += sibling.len();
            let found = match sibling[0] {
                Choice::Span(span) if span.rule == rule => Some((span.construction, &sibling[1..])),
                Choice::Gap | Choice::Literal(_) => None,
                _ => continue,
            };
            self.unread = &self.unread[passed..];
            return found;
        }
        None
    }

    /// The next entry, unless it is a span, which a later field may want.
    pub fn read_plain(&mut self) -> Option<&'a Choice> {
        match self.unread.first()? {
            Choice::Span(_) => None,
            _ => self.unread.split_off_first(),
        }
    }

    /// The next entry, if it is a literal. It stays unread.
    pub fn peek_literal(&self) -> Option<&'a Literal> {
        if let Choice::Literal(literal) = self.unread.first()? { Some(literal) } else { None }
    }

    /// Reads `choices` from here on, and returns what was left to read.
    pub fn divert(&mut self, choices: &'a [Choice]) -> &'a [Choice] {
        std::mem::replace(&mut self.unread, choices)
    }

    pub fn write(&mut self, choice: Choice) {
        self.written.push(choice);
    }

    #[inline]
    pub fn enter(&mut self, rule: u32, construction: u32, contents: &'a [Choice]) {
        let outside = self.divert(contents);
        self.open.push(Frame { outside, start: self.written.len() });
        self.write(Choice::Span(Span { rule, construction, len: 0 }));
    }

    pub fn leave(&mut self) {
        let Some(frame) = self.open.pop() else { return };
        let len = (self.written.len() - frame.start - 1) as u32;
        if let Choice::Span(span) = &mut self.written[frame.start] {
            span.len = len;
        }
        self.unread = frame.outside;
    }

    /// Leaves the present span and forgets that it was written.
    pub fn abandon(&mut self) {
        if let Some(frame) = self.open.pop() {
            self.written.truncate(frame.start);
            self.unread = frame.outside;
        }
    }
}
