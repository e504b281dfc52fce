//! Trees of the formats in which each item begins with a head that says what follows: CBOR and
//! MessagePack. Lengths and counts are mended.

use crate::Output;
use crate::tree::{ByteOrder, Bytes, Cursor, MOST_PARTS, Node, Part};

/// What follows a head.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum Contents {
    /// The head is the whole item.
    Nothing,
    /// So many bytes.
    Data(u64),
    /// One item, which the head gives a meaning.
    Tagged,
    /// So many items, or else as many as come before a break.
    Items(Option<u64>),
    /// The same for pairs of items.
    Pairs(Option<u64>),
    /// The head is that break.
    Break,
}

pub(crate) struct Syntax {
    /// The kinds of its parts.
    pub item: &'static str,
    pub pair: &'static str,
    pub take_head: fn(&mut Cursor) -> Option<Contents>,
    /// Appends a head like this one, with another length or count.
    pub put_head: fn(&mut Output, &[u8], u64),
}

impl Syntax {
    /// Nothing marks these files, so one has to be arrays or maps from end to end.
    pub fn read(&'static self, file: &Bytes) -> Option<Node> {
        match Cursor::big(file).count(|cursor| self.skip_container(cursor))? {
            0 => None,
            1 => self.open(file),
            _ => Some(Node::plain(Cursor::big(file).items(|cursor| self.take_item(cursor)))),
        }
    }

    /// An empty one does not count, or any run of one byte could pass for a file.
    fn skip_container(&self, cursor: &mut Cursor) -> Option<()> {
        let mut ahead = cursor.clone();
        loop {
            match (self.take_head)(&mut ahead)? {
                Contents::Tagged => {}
                Contents::Items(count) | Contents::Pairs(count) if count != Some(0) => break,
                _ => return None,
            }
        }
        self.skip_item(cursor)
    }

    /// It counts the items that are due, as there may be too many levels for recursion.
    fn skip_item(&self, cursor: &mut Cursor) -> Option<()> {
        // What was due when each of the lists began that wait for a break.
        let (mut due, mut suspended) = (1_u64, Vec::new());
        while due > 0 || !suspended.is_empty() {
            let contents = (self.take_head)(cursor)?;
            let others = due.saturating_sub(1);
            due = match contents {
                Contents::Nothing => others,
                Contents::Data(len) => cursor.skip(len).map(|()| others)?,
                Contents::Tagged => others + 1,
                Contents::Items(Some(count)) => others.checked_add(count)?,
                Contents::Pairs(Some(count)) => others.checked_add(count.checked_mul(2)?)?,
                Contents::Items(None) | Contents::Pairs(None) => {
                    (suspended.len() < MOST_PARTS).then(|| suspended.push(others))?;
                    0
                }
                Contents::Break => suspended.pop().filter(|_| due == 0)?,
            };
        }
        Some(())
    }

    fn take_item(&'static self, cursor: &mut Cursor) -> Option<Part> {
        let kind = std::mem::discriminant(&(self.take_head)(&mut cursor.clone())?);
        let (bytes, ()) = cursor.span(|cursor| self.skip_item(cursor))?;
        Some(Part::framed(self.item, bytes, |bytes| self.open(bytes)).named(kind))
    }

    fn take_pair(&'static self, cursor: &mut Cursor) -> Option<Part> {
        let (key, value) = (self.take_item(cursor)?, self.take_item(cursor)?);
        Some(Part::group(self.pair, vec![key.clone(), value]).named(key.bytes()))
    }

    fn open(&'static self, bytes: &Bytes) -> Option<Node> {
        self.skip_item(&mut Cursor::big(bytes))?;
        let (head, contents) = Cursor::big(bytes).span(self.take_head)?;
        let rest = bytes.slice(head.len()..);
        let argument =
            (head.len() > 1).then(|| Part::field("argument", head.slice(1..), ByteOrder::Big));
        let parts = match contents {
            Contents::Nothing | Contents::Break => vec![argument?],
            Contents::Tagged => {
                argument.into_iter().chain([self.take_item(&mut Cursor::big(&rest))?]).collect()
            }
            Contents::Data(_) => return Some(self.string(head, rest)),
            Contents::Items(count) => return Some(self.list(head, rest, count, Self::take_item)),
            Contents::Pairs(count) => return Some(self.list(head, rest, count, Self::take_pair)),
        };
        Some(Node::between(head.slice(..1), parts, Bytes::new()))
    }

    fn string(&'static self, head: Bytes, data: Bytes) -> Node {
        Node::new(vec![Part::data("string data", data)], move |parts, out| {
            let len = out.claim(parts[0].size());
            (self.put_head)(out, &head, len);
            out.parts(parts);
        })
    }

    fn list(
        &'static self,
        head: Bytes,
        mut rest: Bytes,
        count: Option<u64>,
        take: fn(&'static Self, &mut Cursor) -> Option<Part>,
    ) -> Node {
        let end = rest.split_off(rest.len() - usize::from(count.is_none()));
        let parts = Cursor::big(&rest).items(|cursor| take(self, cursor));
        let Some(count) = count else { return Node::between(head, parts, end) };
        // The last part of an enormous list holds all the items that are left.
        let uncounted = (count as usize).saturating_sub(parts.len());
        Node::new(parts, move |parts, out| {
            let count = out.claim(parts.len() + uncounted);
            (self.put_head)(out, &head, count);
            out.parts(parts);
        })
    }
}
