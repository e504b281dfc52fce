//! One part of a file.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use super::readers::{self, Reader};
use super::{ByteOrder, Bytes, MOST_LEVELS, MOST_OPEN_BYTES, Node};

/// A file, or a chunk, an element, a field or the like in one. Cloning it copies no bytes.
#[derive(Clone)]
pub struct Part {
    kind: &'static str,
    name: u64,
    is_item: bool,
    pub(super) body: Body,
    pub(super) level: Level,
}

#[derive(Clone)]
pub(super) enum Body {
    /// Of a fixed width.
    Field(Bytes, ByteOrder),
    /// Of any length.
    Data(Bytes, Inside),
    /// Parts that do not stand together in the file, with their length. Whatever holds them writes
    /// them.
    Group(Rc<[Part]>, usize),
}

/// How data is opened.
#[derive(Clone)]
pub(super) enum Inside {
    Nothing,
    /// Its content tells.
    Unknown,
    Known(Rc<Read>),
}

type Read = dyn Fn(&Bytes) -> Option<Node>;

/// How far down a part lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    depth: u8,
    open_bytes: usize,
}

impl Part {
    /// A whole file, whose kind is told from its content when it is opened.
    pub fn file(bytes: &[u8]) -> Self {
        Self::data("file", Bytes::copy_from_slice(bytes))
    }

    /// Data that may turn out to be a file of any kind.
    pub(crate) fn data(kind: &'static str, bytes: impl Into<Bytes>) -> Self {
        Self::new(kind, Body::Data(bytes.into(), Inside::Unknown))
    }

    /// Data that has no parts.
    pub(crate) fn leaf(kind: &'static str, bytes: impl Into<Bytes>) -> Self {
        Self::new(kind, Body::Data(bytes.into(), Inside::Nothing))
    }

    /// Data that `read` opens.
    pub(crate) fn framed(
        kind: &'static str,
        bytes: impl Into<Bytes>,
        read: impl Fn(&Bytes) -> Option<Node> + 'static,
    ) -> Self {
        Self::new(kind, Body::Data(bytes.into(), Inside::Known(Rc::new(read))))
    }

    pub(crate) fn field(kind: &'static str, bytes: impl Into<Bytes>, order: ByteOrder) -> Self {
        Self::new(kind, Body::Field(bytes.into(), order))
    }

    pub(crate) fn group(kind: &'static str, parts: Vec<Self>) -> Self {
        Self::new(kind, Body::group(parts))
    }

    fn new(kind: &'static str, body: Body) -> Self {
        Self { kind, name: 0, is_item: false, body, level: Level::default() }
    }

    /// Makes it [an item](Self::is_item).
    pub(crate) fn item(self) -> Self {
        Self { is_item: true, ..self }
    }

    pub(crate) fn named(self, name: impl Hash) -> Self {
        Self { name: BuildHasherDefault::<DefaultHasher>::default().hash_one(name), ..self }
    }

    /// What it is, such as `png chunk`. Parts of one kind can take each other's place.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// The same for the parts of one kind that have the same name or tag in their files.
    pub fn name(&self) -> u64 {
        self.name
    }

    /// Whether it is one of a list, and so may be deleted, repeated or moved. Any other part must
    /// stay in its place.
    pub fn is_item(&self) -> bool {
        self.is_item
    }

    /// The byte order of a part whose width is fixed.
    pub fn order(&self) -> Option<ByteOrder> {
        if let Body::Field(_, order) = self.body { Some(order) } else { None }
    }

    /// Whether it has bytes of its own, and not only other parts.
    pub fn has_bytes(&self) -> bool {
        !matches!(self.body, Body::Group(..))
    }

    /// Empty unless it [has bytes](Self::has_bytes).
    pub fn bytes(&self) -> &[u8] {
        match &self.body {
            Body::Field(bytes, _) | Body::Data(bytes, _) => bytes,
            Body::Group(..) => &[],
        }
    }

    /// The number of its bytes, or of those of its parts.
    pub fn size(&self) -> usize {
        if let Body::Group(_, size) = self.body { size } else { self.bytes().len() }
    }

    /// The value of a field.
    pub(crate) fn number(&self) -> u64 {
        self.order().map_or(0, |order| order.read(self.bytes()))
    }

    /// The parts of a group.
    pub(crate) fn members(&self) -> &[Self] {
        if let Body::Group(parts, _) = &self.body { parts } else { &[] }
    }

    /// The same part with other bytes. A field keeps its width, and a group stays as it is.
    #[must_use]
    pub fn with_bytes(&self, mut bytes: Vec<u8>) -> Self {
        let body = match &self.body {
            Body::Field(old, order) => {
                bytes.resize(old.len(), 0);
                Body::Field(bytes.into(), *order)
            }
            Body::Data(_, inside) => Body::Data(bytes.into(), inside.clone()),
            Body::Group(..) => self.body.clone(),
        };
        Self { body, ..*self }
    }

    /// Whether `other` can take its place.
    pub fn is_like(&self, other: &Self) -> bool {
        let width = |part: &Self| part.order().map(|order| (order, part.size()));
        self.kind == other.kind && width(self) == width(other)
    }

    /// `other`, which [is like it](Self::is_like), made to stand in its place.
    #[must_use]
    pub fn replaced_by(&self, other: &Self) -> Self {
        Self { is_item: self.is_item, level: self.level, ..other.clone() }
    }

    pub(super) fn with_body(&self, body: Body) -> Self {
        Self { body, ..*self }
    }

    /// Reads its parts. `None` if it has none, cannot be read, or lies past the limits.
    pub fn open(&self) -> Option<Node> {
        self.open_by(readers::binary().chain(readers::text()))
    }

    /// `readers` are tried on data whose kind is unknown.
    pub(super) fn open_by(&self, mut readers: impl Iterator<Item = Reader>) -> Option<Node> {
        let level = self.level.below(self.bytes().len())?;
        let node = match &self.body {
            Body::Field(..) | Body::Data(_, Inside::Nothing) => return None,
            Body::Data(bytes, Inside::Unknown) => readers.find_map(|read| read(bytes))?,
            Body::Data(bytes, Inside::Known(read)) => read(bytes)?,
            Body::Group(parts, _) => Node::plain(parts.to_vec()),
        };
        Some(node.inside(self, level))
    }
}

impl Body {
    pub(super) fn group(parts: Vec<Part>) -> Self {
        let size = parts.iter().map(Part::size).sum();
        Self::Group(parts.into(), size)
    }
}

impl Level {
    fn below(self, bytes: usize) -> Option<Self> {
        let level = Self { depth: self.depth + 1, open_bytes: self.open_bytes + bytes };
        (level.depth <= MOST_LEVELS && level.open_bytes <= MOST_OPEN_BYTES).then_some(level)
    }
}
