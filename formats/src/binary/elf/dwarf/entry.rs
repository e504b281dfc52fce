//! Debugging information entries and their attributes (§2, §7.5).

use quickfuzz_generate::Generate;

use super::Encoding;
use super::expression::Expression;
use crate::binary::record::Record;
use crate::parts::{Blob, Index, Times, Word};

/// The names of the attributes of each class (§7.5.4).
const STRINGS: &[u8] = &[0x03, 0x03, 0x03, 0x1b, 0x25, 0x5a, 0x60, 0x6e];
#[rustfmt::skip]
const CONSTANTS: &[u8] = &[
    0x09, 0x0b, 0x0c, 0x0d, 0x13, 0x13, 0x13, 0x16, 0x17, 0x1c, 0x20, 0x22, 0x2c, 0x2e, 0x2f, 0x32,
    0x36, 0x37, 0x39, 0x3b, 0x3e, 0x3e, 0x42, 0x4c, 0x57, 0x59, 0x5b, 0x5c, 0x5e, 0x5f, 0x65, 0x6b,
    0x88, 0x8b,
];
const FLAGS: &[u8] = &[
    0x21, 0x27, 0x34, 0x3c, 0x3f, 0x4b, 0x53, 0x61, 0x63, 0x66, 0x67, 0x68, 0x6a, 0x6c, 0x6d, 0x87,
];
const REFERENCES: &[u8] = &[0x49, 0x49, 0x49, 0x15, 0x18, 0x1d, 0x31, 0x41, 0x47, 0x54, 0x64];
const LOCATIONS: &[u8] = &[0x02, 0x02, 0x19, 0x2a, 0x38, 0x40, 0x48, 0x4a, 0x4d, 0x4e, 0x4f, 0x50];

const ORDERING: u8 = 0x09;
const STMT_LIST: u8 = 0x10;
const LOW_PC: u8 = 0x11;
const HIGH_PC: u8 = 0x12;
const LEXICAL_BLOCK: u8 = 0x0b;

/// §7.5.6.
mod form {
    pub const ADDR: u8 = 0x01;
    pub const BLOCK2: u8 = 0x03;
    pub const BLOCK4: u8 = 0x04;
    pub const DATA2: u8 = 0x05;
    pub const DATA4: u8 = 0x06;
    pub const DATA8: u8 = 0x07;
    pub const STRING: u8 = 0x08;
    pub const BLOCK: u8 = 0x09;
    pub const BLOCK1: u8 = 0x0a;
    pub const DATA1: u8 = 0x0b;
    pub const FLAG: u8 = 0x0c;
    pub const SDATA: u8 = 0x0d;
    pub const STRP: u8 = 0x0e;
    pub const UDATA: u8 = 0x0f;
    pub const REF_ADDR: u8 = 0x10;
    pub const REF2: u8 = 0x12;
    pub const REF4: u8 = 0x13;
    pub const REF8: u8 = 0x14;
    pub const REF_UDATA: u8 = 0x15;
    pub const INDIRECT: u8 = 0x16;
    pub const SEC_OFFSET: u8 = 0x17;
    pub const EXPRLOC: u8 = 0x18;
    pub const FLAG_PRESENT: u8 = 0x19;
    pub const DATA16: u8 = 0x1e;
    pub const IMPLICIT_CONST: u8 = 0x21;
}

#[derive(Generate)]
pub(super) struct Entry {
    /// That of a unit's root is the unit's.
    #[generate(range = 1..=0x4b)]
    tag: u8,
    /// Only the first of each name is written (§2.2).
    #[generate(mean = 3)]
    attributes: Vec<Attribute>,
    children: Vec<Entry>,
    /// So many blocks, each in the last, and whether they end.
    #[generate(extreme)]
    nested: Option<(Times, bool)>,
}

#[derive(Generate)]
enum Attribute {
    #[generate(weight = 2)]
    String {
        #[generate(with = |source| *source.pick(STRINGS))]
        name: u8,
        is_inline: bool,
        text: Word,
    },
    #[generate(weight = 3)]
    Constant(
        #[generate(with = |source| *source.pick(CONSTANTS))] u8,
        Form,
        #[generate(range = 0..=40)] u8,
    ),
    /// Without a value, it is true by being there.
    Flag(#[generate(with = |source| *source.pick(FLAGS))] u8, Option<bool>),
    Reference(#[generate(with = |source| *source.pick(REFERENCES))] u8, Form, Target),
    Location(#[generate(with = |source| *source.pick(LOCATIONS))] u8, Form, Expression),
    /// The start and the length of its code.
    Addresses(u16, u8),
    /// Its form, which may be this one again so many times, is with its value.
    #[generate(extreme)]
    Indirect(Times),
    #[generate(lie, weight = 4)]
    Any {
        #[generate(range = 1..=0x8c)]
        name: u8,
        #[generate(range = 1..=0x2c)]
        form: u8,
        value: Blob,
    },
}

/// Picks one of the forms of a class.
#[derive(Clone, Copy, Generate)]
enum Form {
    One,
    Two,
    Four,
    Eight,
    Variable,
    Signed,
    /// From version 5 on.
    Sixteen,
    Implicit,
    Indirect,
}

#[derive(Generate)]
enum Target {
    Earlier(Index),
    #[generate(lie, weight = 2)]
    Itself,
}

/// Writes the entries of a unit. Each has an abbreviation of its own.
pub(super) struct Tree<'a> {
    abbreviations: &'a mut Record,
    strings: &'a mut Record,
    encoding: Encoding,
    /// The offset of the unit.
    start: usize,
    /// Those of the entries so far.
    offsets: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(
        abbreviations: &'a mut Record,
        strings: &'a mut Record,
        encoding: Encoding,
        start: usize,
    ) -> Self {
        Self { abbreviations, strings, encoding, start, offsets: Vec::new() }
    }

    /// `lines` is the offset of the unit's line program.
    pub fn root(&mut self, out: &mut Record, root: &Entry, tag: u8, lines: Option<usize>) {
        self.entry(out, root, tag, lines);
        self.abbreviations.u8(0);
    }

    fn begin(&mut self, out: &Record, tag: u8, has_children: bool) -> usize {
        self.offsets.push(out.len());
        self.abbreviations.unsigned(self.offsets.len()).u8(tag).u8(has_children);
        self.offsets.len()
    }

    fn entry(&mut self, out: &mut Record, entry: &Entry, tag: u8, lines: Option<usize>) {
        let has_children = !entry.children.is_empty() || entry.nested.is_some();
        let code = self.begin(out, tag, has_children);
        out.unsigned(code);
        if let Some(lines) = lines {
            self.declare(
                STMT_LIST,
                match self.encoding {
                    Encoding { version: 4.., .. } => form::SEC_OFFSET,
                    Encoding { offset: 8, .. } => form::DATA8,
                    _ => form::DATA4,
                },
            );
            out.int(lines as u64, self.encoding.offset);
        }
        let mut is_written = [false; 256];
        for attribute in &entry.attributes {
            let is_repeated =
                std::mem::replace(&mut is_written[usize::from(attribute.name())], true);
            if !is_repeated || matches!(attribute, Attribute::Any { .. }) {
                self.attribute(out, attribute);
            }
        }
        self.declare(0, 0);
        entry.children.iter().for_each(|child| self.entry(out, child, child.tag, None));
        if let Some((levels, is_closed)) = entry.nested {
            let code = self.begin(out, LEXICAL_BLOCK, true);
            self.declare(0, 0);
            let levels = out.many(levels.fourfold(), |out| _ = out.unsigned(code));
            out.put(vec![0; if is_closed { levels } else { 0 }]);
        }
        if has_children {
            out.u8(0);
        }
    }

    fn declare(&mut self, name: u8, form: u8) {
        self.abbreviations.unsigned(name).u8(form);
    }

    /// Writes its value, and declares its name and its form.
    fn attribute(&mut self, out: &mut Record, attribute: &Attribute) {
        let Encoding { version, offset } = self.encoding;
        let (form, _) = match *attribute {
            Attribute::String { is_inline: true, ref text, .. } => (form::STRING, out.text(text)),
            Attribute::String { ref text, .. } => {
                let at = self.strings.len();
                self.strings.text(text);
                (form::STRP, out.int(at as u64, offset))
            }
            Attribute::Constant(name, Form::Implicit, value) if version == 5 => {
                self.declare(name, form::IMPLICIT_CONST);
                self.abbreviations.signed(value);
                return;
            }
            Attribute::Constant(_, form, value) => (self.constant(out, form, value), out),
            Attribute::Flag(_, None) if version >= 4 => (form::FLAG_PRESENT, out),
            Attribute::Flag(_, value) => (form::FLAG, out.u8(value.unwrap_or(true))),
            Attribute::Reference(_, form, ref target) => (self.reference(out, form, target), out),
            Attribute::Location(_, form, ref it) => (self.location(out, form, it), out),
            Attribute::Addresses(start, len) => {
                self.declare(LOW_PC, form::ADDR);
                out.word(start);
                match version {
                    4.. => (form::DATA1, out.u8(len)),
                    _ => (form::ADDR, out.word(u32::from(start) + u32::from(len))),
                }
            }
            Attribute::Indirect(times) => {
                out.many(times.fourfold(), |out| out.push(form::INDIRECT));
                (form::INDIRECT, out.u8(form::DATA1).u8(0))
            }
            Attribute::Any { form, value, .. } => (form, out.bytes(value.bytes())),
        };
        self.declare(attribute.name(), form);
    }

    /// This and the next two give the code of the form that they write.
    fn constant(&self, out: &mut Record, form: Form, value: u8) -> u8 {
        let (code, _) = match form {
            Form::Two => (form::DATA2, out.u16(value)),
            Form::Four => (form::DATA4, out.u32(value)),
            Form::Eight => (form::DATA8, out.u64(value)),
            Form::Variable => (form::UDATA, out.unsigned(value)),
            Form::Signed => (form::SDATA, out.signed(value)),
            Form::Sixteen if self.encoding.version == 5 => {
                (form::DATA16, out.u64(value).u64(value))
            }
            Form::Indirect => (form::INDIRECT, out.u8(form::UDATA).unsigned(value)),
            _ => (form::DATA1, out.u8(value)),
        };
        code
    }

    fn reference(&self, out: &mut Record, form: Form, target: &Target) -> u8 {
        let own = self.offsets.len() - 1;
        let index = match target {
            Target::Earlier(index) => index.of(own, 32),
            Target::Itself => own as u64,
        };
        let at = self.offsets.get(index as usize).map_or(index, |&at| (at - self.start) as u64);
        let global = if self.encoding.version == 2 { out.word } else { self.encoding.offset };
        let (code, _) = match form {
            Form::Two if at <= u16::MAX.into() => (form::REF2, out.u16(at)),
            Form::Eight => (form::REF8, out.u64(at)),
            Form::Variable => (form::REF_UDATA, out.unsigned(at)),
            Form::Indirect => (form::REF_ADDR, out.int(at + self.start as u64, global)),
            _ => (form::REF4, out.u32(at)),
        };
        code
    }

    fn location(&self, out: &mut Record, form: Form, expression: &Expression) -> u8 {
        let (code, width) = match form {
            _ if self.encoding.version >= 4 => (form::EXPRLOC, None),
            Form::One => (form::BLOCK1, Some(1)),
            Form::Two => (form::BLOCK2, Some(2)),
            Form::Four => (form::BLOCK4, Some(4)),
            _ => (form::BLOCK, None),
        };
        expression.encode(out, width);
        code
    }
}

impl Attribute {
    /// Of a pair of addresses, the second.
    fn name(&self) -> u8 {
        match *self {
            Self::String { name, .. }
            | Self::Constant(name, ..)
            | Self::Flag(name, _)
            | Self::Reference(name, ..)
            | Self::Location(name, ..)
            | Self::Any { name, .. } => name,
            Self::Addresses(..) => HIGH_PC,
            Self::Indirect(_) => ORDERING,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::ByteOrder;

    #[test]
    fn an_entry_has_each_name_once() {
        let [mut out, mut abbreviations, mut strings] =
            [0; 3].map(|_| Record::new(100, ByteOrder::Little, 4));
        let attributes = [true, false].map(|it| Attribute::Flag(FLAGS[0], Some(it))).into();
        let root = Entry { tag: 1, attributes, children: Vec::new(), nested: None };
        Tree::new(&mut abbreviations, &mut strings, Encoding { version: 4, offset: 4 }, 0)
            .root(&mut out, &root, root.tag, None);
        assert_eq!(abbreviations[..], [1, 1, 0, FLAGS[0], form::FLAG, 0, 0, 0]);
        assert_eq!(out[..], [1, 1]);
    }
}
