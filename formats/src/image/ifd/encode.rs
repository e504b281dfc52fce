//! Gathers entries into directories, and writes them in either byte order and offset size.

use super::fields::Field;
use super::{EntryFault, EntryFaultKind, Header, HeaderFault, Link, Retyping, Structure, Type};
use crate::Output;
use crate::parts::{Claim, Order, Times};

/// A numerator and a denominator, so that a value can be written in any type.
pub(super) type Ratio = (i64, u32);

#[derive(Clone)]
struct Entry {
    tag: u16,
    kind: Type,
    values: Vec<Ratio>,
    /// The image can be decoded without it.
    is_descriptive: bool,
}

/// The entries of a directory so far. The first entry with a tag is the one that counts.
#[derive(Clone, Default)]
pub(crate) struct Directory(Vec<Entry>);

impl Directory {
    pub fn ratios(&mut self, tag: u16, kind: Type, values: impl IntoIterator<Item = Ratio>) {
        self.0.push(Entry {
            tag,
            kind,
            values: values.into_iter().collect(),
            is_descriptive: false,
        });
    }

    pub fn numbers(&mut self, tag: u16, kind: Type, values: impl IntoIterator<Item = usize>) {
        self.ratios(tag, kind, values.into_iter().map(|value| (value as i64, 1)));
    }

    pub fn bytes(&mut self, tag: u16, kind: Type, bytes: impl AsRef<[u8]>) {
        self.numbers(tag, kind, bytes.as_ref().iter().map(|&byte| byte.into()));
    }

    pub fn short(&mut self, tag: u16, value: usize) {
        self.numbers(tag, Type::Short, [value]);
    }

    pub fn long(&mut self, tag: u16, value: usize) {
        self.numbers(tag, Type::Long, [value]);
    }

    pub fn fields(&mut self, fields: &[impl AsRef<Field>]) {
        for Field { tag, kind, values, .. } in fields.iter().map(AsRef::as_ref) {
            self.0.push(Entry {
                tag: *tag,
                kind: *kind,
                values: values.clone(),
                is_descriptive: true,
            });
        }
    }
}

/// Writes the directories of a file whose header is at the start of the output.
pub(crate) struct Writer {
    big_endian: bool,
    /// Four bytes, or eight in BigTIFF.
    offset_len: usize,
    first: Option<usize>,
    /// Where the offset of the chain's next directory goes, unless a lie is there.
    link: Option<usize>,
}

impl Writer {
    /// Writes the header.
    pub fn new(out: &mut Output, header: Header, is_big: bool) -> Self {
        let offset_len = if is_big { 8 } else { 4 };
        let mut writer =
            Self { big_endian: header.big_endian, offset_len, first: None, link: None };
        let mut mark = if header.big_endian { *b"MM" } else { *b"II" };
        let (mut version, mut offset_size, mut first) = (42 + u64::from(is_big), 8, None);
        match header.fault {
            Some(HeaderFault::ByteOrder(lie)) => mark = lie,
            Some(HeaderFault::Version(lie)) => version = lie.value(16),
            Some(HeaderFault::OffsetSize(lie)) => (version, offset_size) = (43, lie.value(16)),
            Some(HeaderFault::FirstDirectory(lie)) => first = Some(lie.value(writer.offset_bits())),
            None => {}
        }
        out.put(mark);
        writer.put(out, version, 2);
        if is_big {
            writer.put(out, offset_size, 2);
            out.put([0, 0]);
        }
        writer.link = first.is_none().then_some(out.len());
        writer.put(out, first.unwrap_or(0), offset_len);
        writer
    }

    /// The type of an entry that holds offsets.
    pub fn offset_type(&self) -> Type {
        if self.offset_len == 8 { Type::Long8 } else { Type::Long }
    }

    /// Adds a directory to the file's chain.
    pub fn chain(&mut self, out: &mut Output, directory: Directory, structure: &Structure) {
        self.first.get_or_insert(out.len().next_multiple_of(2));
        let (start, link) = self.write(out, directory, structure);
        if let Some(at) = std::mem::replace(&mut self.link, link) {
            self.patch(out, at, start as u64);
        }
    }

    /// Writes a directory outside the chain, and gives its offset.
    pub fn child(&self, out: &mut Output, directory: Directory, structure: &Structure) -> usize {
        self.write(out, directory, structure).0
    }

    /// Writes directories of which each holds the one before under `tag`, and gives the offset
    /// of the outermost.
    pub fn nest(&self, out: &mut Output, tag: u16, innermost: usize, times: Times) -> usize {
        // Half of the room, since the directory that holds them is still to come.
        (0..times.unlimited().fitting(out, 2 * 9 * self.offset_len)).fold(innermost, |inner, _| {
            let mut directory = Directory::default();
            directory.numbers(tag, self.offset_type(), [inner]);
            self.child(out, directory, &Structure::PLAIN)
        })
    }

    /// Gives the directory's offset, and that of its link if the link is true.
    fn write(
        &self,
        out: &mut Output,
        directory: Directory,
        structure: &Structure,
    ) -> (usize, Option<usize>) {
        align(out);
        let start = out.len();
        let mut entries = structure.arrange(directory, out, self.offset_len == 8);
        let fault = structure.fault.as_ref().filter(|_| !entries.is_empty());
        let fault = fault.map(|EntryFault(at, kind)| (usize::from(*at) % entries.len(), kind));
        if let Some((at, kind)) = fault {
            kind.apply(&mut entries, at, start);
        }

        let count_len = if self.offset_len == 8 { 8 } else { 2 };
        self.put(out, structure.count.of(entries.len() as u64, 8 * count_len as u32), count_len);
        let link = out.len() + entries.len() * (4 + 2 * self.offset_len);
        let mut values = Output::new(out.room());
        for (at, entry) in entries.iter().enumerate() {
            let fault = fault.filter(|fault| fault.0 == at).map(|fault| fault.1);
            self.entry(out, entry, fault, &mut values, link + self.offset_len);
        }
        let next = match structure.next {
            Link::True => None,
            Link::Itself => Some(start as u64),
            Link::First => Some(self.first.unwrap_or(start) as u64),
            Link::Boundary(lie) => Some(lie.value(self.offset_bits())),
        };
        self.put(out, next.unwrap_or(0), self.offset_len);
        out.put(&*values);
        (start, next.is_none().then_some(link))
    }

    /// Values that do not fit in the entry go to `values`, which will be at `values_start`.
    fn entry(
        &self,
        out: &mut Output,
        entry: &Entry,
        fault: Option<&EntryFaultKind>,
        values: &mut Output,
        values_start: usize,
    ) {
        let at = values.len();
        entry.values.iter().for_each(|&value| self.value(values, entry.kind, value));
        let (mut code, mut count) = (entry.kind as u64, entry.values.len() as u64);
        let mut offset =
            (values.len() - at > self.offset_len).then_some((values_start + at) as u64);
        match fault {
            Some(EntryFaultKind::Relabelled(lie)) => code = (*lie).into(),
            Some(EntryFaultKind::Count(lie)) => count = lie.value(self.offset_bits()),
            Some(EntryFaultKind::Offset(lie)) => offset = Some(lie.value(self.offset_bits())),
            _ => {}
        }
        self.put(out, entry.tag.into(), 2);
        self.put(out, code, 2);
        self.put(out, count, self.offset_len);
        if let Some(offset) = offset {
            self.put(out, offset, self.offset_len);
            align(values);
        } else {
            values.resize(at + self.offset_len, 0);
            out.extend(values.drain(at..));
        }
    }

    fn value(&self, out: &mut Output, kind: Type, (numerator, denominator): Ratio) {
        let real = || numerator as f64 / f64::from(denominator);
        match kind {
            Type::Rational | Type::SignedRational => {
                self.put(out, numerator as u64, 4);
                self.put(out, denominator.into(), 4);
            }
            // The sign of a computed NaN differs between processors.
            Type::Float | Type::Double if (numerator, denominator) == (0, 0) => {
                self.put(out, u64::MAX, kind.len());
            }
            Type::Float => self.put(out, (real() as f32).to_bits().into(), 4),
            Type::Double => self.put(out, real().to_bits(), 8),
            _ => self.put(out, (numerator / i64::from(denominator.max(1))) as u64, kind.len()),
        }
    }

    /// Appends the lowest `len` bytes of `value`.
    fn put(&self, out: &mut Output, value: u64, len: usize) {
        if self.big_endian {
            out.put(&value.to_be_bytes()[8 - len..]);
        } else {
            out.put(&value.to_le_bytes()[..len]);
        }
    }

    fn patch(&self, out: &mut Output, at: usize, offset: u64) {
        let bytes = out.nested(|out| self.put(out, offset, self.offset_len));
        out[at..][..bytes.len()].copy_from_slice(&bytes);
    }

    pub fn offset_bits(&self) -> u32 {
        8 * self.offset_len as u32
    }
}

/// Directories and values start on a word boundary.
pub(crate) fn align(out: &mut Output) {
    if out.len() % 2 == 1 {
        out.push(0);
    }
}

impl Structure {
    pub const PLAIN: Self = Self {
        private: Vec::new(),
        count: Claim::True,
        order: Order::Proper,
        fault: None,
        retyping: None,
        next: Link::True,
        filler_entries: None,
    };

    fn arrange(&self, mut directory: Directory, out: &Output, is_big: bool) -> Vec<Entry> {
        /// No field of TIFF or Exif has a tag from here to 32767.
        const UNUSED: u16 = 1000;

        for field in &self.private {
            let is_known = is_big || (field.kind as u8) < Type::Long8 as u8;
            let mut values = field.values.bytes(field.count);
            values.extend((field.kind == Type::Ascii).then_some(0));
            directory.bytes(field.tag, if is_known { field.kind } else { Type::Long }, values);
        }
        let fillers = self.filler_entries.map_or(0, |times| times.fitting(out, 48));
        (UNUSED..).take(fillers.min(30_000)).for_each(|tag| directory.short(tag, 0));
        let mut entries = directory.0;
        entries.sort_by_key(|entry| entry.tag);
        entries.dedup_by_key(|entry| entry.tag);
        if let Some(retyping) = &self.retyping {
            entries.iter_mut().for_each(|entry| retyping.apply(entry));
        }
        self.order.apply(&mut entries);
        entries
    }
}

impl Retyping {
    fn apply(&self, entry: &mut Entry) {
        let fits = |value: &Ratio| value.0 >> (self.kind.bits() - 1) == 0;
        if entry.is_descriptive || entry.values.iter().all(fits) {
            entry.kind = self.kind;
        }
        if let (Some(lie), Some(last), true) =
            (self.last_value, entry.values.last_mut(), entry.is_descriptive)
        {
            *last = (lie.value(self.kind.bits()) as i64, 1);
        }
    }
}

impl EntryFaultKind {
    /// Makes the faults that are in an entry's values, rather than in how they are described.
    fn apply(&self, entries: &mut Vec<Entry>, at: usize, directory_offset: usize) {
        let Entry { kind, values, .. } = &mut entries[at];
        let mut change = |change: &dyn Fn(Ratio) -> Ratio| {
            if let Some(last) = values.last_mut() {
                *last = change(*last);
            }
        };
        match *self {
            Self::Missing => drop(entries.remove(at)),
            Self::Converted(to) => *kind = to,
            Self::Resized(count) => values.resize(count, values.last().copied().unwrap_or((1, 1))),
            Self::Value(lie) => change(&|value| (lie.value(kind.bits()) as i64, value.1)),
            Self::Nudged(by) => change(&|value| (value.0.wrapping_add(by.into()), value.1)),
            Self::TypeAndValue(to, lie) => {
                change(&|value| (lie.value(to.bits()) as i64, value.1));
                *kind = to;
            }
            Self::ZeroDenominator => {
                change(&|value| (value.0, 0));
                if !matches!(kind, Type::SignedRational | Type::Float | Type::Double) {
                    *kind = Type::Rational;
                }
            }
            Self::PointsToItsDirectory => change(&|_| (directory_offset as i64, 1)),
            Self::Relabelled(_) | Self::Count(_) | Self::Offset(_) => {}
        }
    }
}

impl Type {
    /// The bytes of one number; a rational has two.
    pub fn len(self) -> usize {
        match self {
            Self::Byte | Self::Ascii | Self::SignedByte | Self::Undefined => 1,
            Self::Short | Self::SignedShort => 2,
            Self::Double | Self::Long8 | Self::SignedLong8 | Self::Directory8 => 8,
            _ => 4,
        }
    }

    /// The width of its boundary numbers. Floats take those of 64 bits, to get negative ones.
    fn bits(self) -> u32 {
        if self == Self::Float { 64 } else { 8 * self.len() as u32 }
    }
}
