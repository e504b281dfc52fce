//! Writes a [`Module`]'s sections (§5.5).

use std::collections::HashSet;

use super::code::{self, Outline};
use super::context::{Context, any, pick};
use super::fields::Fields;
use super::opcodes::{END, REF_FUNC, REF_NULL};
use super::types::{FuncType, GlobalType, ValType};
use super::{Data, Description, Element, Fuel, Import, Mode, Module, Release, Space, Start};
use crate::parts::{Put, leb128};
use crate::{Encode, Output};

pub(super) const MAGIC: [u8; 4] = *b"\0asm";
const IMPORTED_MODULE: &[u8] = b"made-up";

/// The bits of a segment's flags. The second makes a passive element segment declarative.
const PASSIVE: u8 = 1;
const EXPLICIT: u8 = 2;
const EXPRESSIONS: u8 = 4;

/// The ids of sections.
pub(super) mod id {
    pub const CUSTOM: u8 = 0;
    pub const TYPE: u8 = 1;
    pub const IMPORT: u8 = 2;
    pub const FUNCTION: u8 = 3;
    pub const TABLE: u8 = 4;
    pub const MEMORY: u8 = 5;
    pub const GLOBAL: u8 = 6;
    pub const EXPORT: u8 = 7;
    pub const START: u8 = 8;
    pub const ELEMENT: u8 = 9;
    pub const CODE: u8 = 10;
    pub const DATA: u8 = 11;
    pub const DATA_COUNT: u8 = 12;
    pub const TAG: u8 = 13;
}

pub(super) type Sections = Vec<(u8, Fields)>;

impl Encode for Module {
    fn encode(&self, out: &mut Output) {
        let mut sections = self.sections(out.room());
        if let Some((id, contents)) = self.unknown_section {
            let mut fields = Fields::new(out.room());
            fields.put(&contents.bytes());
            sections.push((id.max(id::TAG + 1), fields));
        }
        let flawed = self.flaw.map(|(at, flaw)| (usize::from(at) % sections.len(), flaw));
        self.ending.write(out, |out| {
            out.le32(u32::from_le_bytes(MAGIC) ^ self.magic.map_or(0, |bit| 1 << bit));
            out.le32(self.version.u32());
            let mut starts = Vec::new();
            for (at, (id, fields)) in sections.iter_mut().enumerate() {
                starts.push(out.len());
                out.push(*id);
                match fields.spoil(flawed.filter(|it| it.0 == at).map(|it| it.1)) {
                    size if self.pads_sizes => leb128::padded(out, size, 5),
                    size => leb128::unsigned(out, size),
                }
                out.put(fields.bytes());
            }
            self.order.rearrange(out, &starts);
        });
    }
}

impl Module {
    fn sections(&self, room: usize) -> Sections {
        let (mut context, imports) = Context::new(self);
        let (context, release) = (&mut context, self.release);
        // The first release has no passive segments.
        let is_admitted =
            |mode, len| release > Release::One || Context::target(mode, len).is_some();
        let elements =
            self.elements.iter().filter(|it| is_admitted(&it.mode, context.tables.len()));
        let data = self.data.iter().filter(|it| is_admitted(&it.0, context.memories.len()));
        let (elements, data): (Vec<_>, Vec<_>) = (elements.collect(), data.collect());
        context.elements = elements.iter().map(|it| context.element_type(it)).collect();
        context.data = data.len();

        // Code comes first, as it adds types and a global.
        let (mut code, mut outlines) = (Fields::new(room), Vec::<Outline>::new());
        code.vector(&self.functions, |out, it| outlines.push(code::function(out, context, it)));

        let mut sections = Sections::new();
        let mut section = |id, write: &mut dyn FnMut(&mut Fields)| {
            let mut fields = code.sibling();
            write(&mut fields);
            let is_empty_vector = fields.bytes() == [0] && id != id::START;
            sections.extend((fields.len() > 0 && !is_empty_vector).then_some((id, fields)));
        };
        section(id::IMPORT, &mut |out| out.vector(&imports, |out, it| it.encode(out, context)));
        section(id::FUNCTION, &mut |out| {
            out.vector(&self.functions, |out, function| {
                out.count(context.type_index(&function.signature.admitted(release)));
            });
        });
        let [tables, memories, tags] =
            [Space::Tables, Space::Memories, Space::Tags].map(|space| context.defined(space));
        section(id::TABLE, &mut |out| {
            out.vector(&self.tables[..tables], |out, table| table.encode(out, release));
        });
        section(id::MEMORY, &mut |out| {
            out.vector(&self.memories[..memories], |out, memory| memory.encode(out, release));
        });
        section(id::TAG, &mut |out| {
            out.vector(&self.tags[..tags], |out, it| tag(out, context, &it.signature(release)));
        });
        section(id::GLOBAL, &mut |out| self.globals(out, context));
        section(id::EXPORT, &mut |out| self.exports(out, context));
        section(id::START, &mut |out| {
            let start = self.start.as_ref().and_then(|start| match *start {
                Start::Nullary(it) => pick(it, &context.functions, |it| *it == FuncType::default()),
                Start::Any(it) => any(it, context.functions.len()),
            });
            start.into_iter().for_each(|start| out.number(start.stated));
        });
        section(id::ELEMENT, &mut |out| out.vector(&elements, |out, it| it.encode(out, context)));
        if release > Release::One {
            section(id::DATA_COUNT, &mut |out| out.count(data.len()));
        }
        section(id::CODE, &mut |out| out.append(&code));
        section(id::DATA, &mut |out| out.vector(&data, |out, it| it.encode(out, context)));
        section(id::TYPE, &mut |out| {
            out.count(context.type_count());
            self.types.iter().for_each(|it| it.encode(out, release));
            context.signatures.iter().for_each(|it| it.encode(out));
        });
        sections.rotate_right(1);
        for custom in &self.customs {
            custom.insert(&mut sections, code.sibling(), context, &outlines);
        }
        sections
    }

    fn globals(&self, out: &mut Fields, context: &mut Context) {
        let fuel = if let Fuel::Limited(fuel) = self.fuel { Some(fuel) } else { None };
        let fuel = fuel.filter(|_| context.burns_fuel);
        out.count(self.globals.len() + usize::from(fuel.is_some()));
        for global in &self.globals {
            let admitted = global.0.admitted(self.release);
            admitted.encode(out);
            code::initializer(out, context, &global.1, admitted.value);
        }
        if let Some(fuel) = fuel {
            GlobalType { value: ValType::I32, is_mutable: true }.encode(out);
            code::constant(out, ValType::I32, fuel as u64);
            out.put(&[END]);
        }
    }

    fn exports(&self, out: &mut Fields, context: &Context) {
        let function = |&at: &usize| (format!("f{at}").into_bytes(), Space::Functions, at as u64);
        let mut exports: Vec<_> = context.declared.iter().map(function).collect();
        let mut names: HashSet<_> = exports.iter().map(|it| it.0.clone()).collect();
        for export in &self.exports {
            let name = export.name.bytes(out);
            if let Some(index) = any(export.index, context.len(export.space))
                && names.insert(name.clone())
            {
                let entry = (name, export.space, index.stated);
                exports.extend(std::iter::repeat_n(entry, 1 + usize::from(export.is_doubled)));
            }
        }
        out.vector(&exports, |out, (name, space, index)| {
            out.string(name);
            out.byte(*space as u8);
            out.number(*index);
        });
    }
}

fn tag(out: &mut Fields, context: &mut Context, signature: &FuncType) {
    const EXCEPTION: u8 = 0;
    out.byte(EXCEPTION);
    out.count(context.type_index(signature));
}

impl Import {
    fn encode(&self, out: &mut Fields, context: &mut Context) {
        let release = context.release;
        out.string(IMPORTED_MODULE);
        self.name.encode(out);
        out.byte(self.description.space() as u8);
        match &self.description {
            Description::Function(it) => out.count(context.type_index(&it.admitted(release))),
            Description::Table(table) => table.encode(out, release),
            Description::Memory(memory) => memory.encode(out, release),
            Description::Global(global) => global.admitted(release).encode(out),
            Description::Tag(it) => tag(out, context, &it.signature(release)),
        }
    }
}

impl Mode {
    /// Writes a segment's flags, with those that its mode adds, and where it goes. `addresses` has
    /// the type of an offset in each possible target.
    fn encode(
        &self,
        out: &mut Fields,
        context: &mut Context,
        addresses: &[ValType],
        flags: u8,
    ) -> u8 {
        let (Self::Active { is_explicit, offset, .. }, Some(target)) =
            (self, Context::target(self, addresses.len()))
        else {
            out.byte(flags | PASSIVE);
            return flags | PASSIVE;
        };
        let is_explicit = target.stated > 0 || *is_explicit && context.release > Release::One;
        let flags = if is_explicit { flags | EXPLICIT } else { flags };
        out.byte(flags);
        if flags & EXPLICIT != 0 {
            out.number(target.stated);
        }
        code::initializer(out, context, offset, addresses[target.at]);
        flags
    }
}

impl Element {
    fn encode(&self, out: &mut Fields, context: &mut Context) {
        const FUNCTIONS: u8 = 0;
        let element = context.element_type(self);
        let flags = match (context.release, element) {
            (Release::One, _) => 0,
            (_, ValType::ExternRef) => EXPRESSIONS | self.explicit_if_active(context),
            _ if self.expressions.is_some() => EXPRESSIONS,
            _ => 0,
        };
        let is_declarative = self.is_declarative && self.explicit_if_active(context) == 0;
        let flags = if is_declarative { flags | EXPLICIT } else { flags };
        let flags =
            self.mode.encode(out, context, &vec![ValType::I32; context.tables.len()], flags);
        match (flags & (PASSIVE | EXPLICIT), flags & EXPRESSIONS) {
            (0, _) => {}
            (_, 0) => out.byte(FUNCTIONS),
            _ => element.encode(out),
        }
        let last = self.last_entry.as_ref().filter(|_| flags & EXPRESSIONS != 0);
        out.count(self.entries.len() + usize::from(last.is_some()));
        for entry in &self.entries {
            let function = entry.map(|index| index.of(context.functions.len(), 32));
            if flags & EXPRESSIONS == 0 {
                out.number(function.unwrap_or(0));
                continue;
            }
            if let Some(function) = function.filter(|_| element == ValType::FuncRef) {
                out.put(&[REF_FUNC]);
                out.number(function);
            } else {
                out.put(&[REF_NULL]);
                element.encode(out);
            }
            out.byte(END);
        }
        last.into_iter().for_each(|it| code::initializer(out, context, it, element));
    }

    fn explicit_if_active(&self, context: &Context) -> u8 {
        Context::target(&self.mode, context.tables.len()).map_or(0, |_| EXPLICIT)
    }
}

impl Data {
    fn encode(&self, out: &mut Fields, context: &mut Context) {
        self.0.encode(out, context, &context.memories.clone(), 0);
        out.string(&self.1.bytes());
    }
}
