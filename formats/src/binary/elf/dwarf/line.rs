//! Line number programs (§6.2).

use quickfuzz_generate::Generate;

use super::{Encoding, Sections};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Index, Number, Word};

/// The number of operands of each standard opcode.
const OPERANDS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

/// The types of content and the forms that the tables of version 5 use.
const PATH: u8 = 1;
const DIRECTORY_INDEX: u8 = 2;
const MD5: u8 = 5;
const STRING: u8 = 0x08;
const UDATA: u8 = 0x0f;
const DATA16: u8 = 0x1e;
const LINE_STRP: u8 = 0x1f;

#[derive(Generate)]
pub(super) struct LineProgram {
    instruction_len: Number<1, 4>,
    operations_per_instruction: Number<1, 2>,
    is_statement: bool,
    #[generate(range = -5..=0)]
    line_base: i8,
    line_range: Number<6, 14>,
    #[generate(len = 1..=2)]
    directories: Vec<Word>,
    /// With their directories.
    #[generate(len = 1..=3)]
    files: Vec<(Word, Index)>,
    /// These two are for version 5.
    has_inline_paths: bool,
    has_digests: bool,
    instructions: Vec<Instruction>,
    #[generate(lie)]
    is_unfinished: bool,
    /// Of the header, and of the instructions.
    flaws: (Flaw, Flaw),
}

/// §6.2.5.
#[derive(Generate)]
enum Instruction {
    #[generate(weight = 3)]
    Special(#[generate(range = 13..=255)] u8),
    Copy,
    AdvanceAddress(u8),
    AdvanceLine(i8),
    SetFile(Index),
    SetColumn(u8),
    NegateStatement,
    SetBasicBlock,
    AddConstant,
    AdvanceFixed(u16),
    SetPrologueEnd,
    SetEpilogueBegin,
    SetIsa(u8),
    EndSequence,
    SetAddress(u16),
    DefineFile(Word),
    SetDiscriminator(u8),
    /// An extended opcode of a vendor's.
    #[generate(exotic)]
    Vendor(#[generate(range = 0x11..=0x80)] u8, Blob),
}

impl LineProgram {
    pub(super) fn encode(&self, sections: &mut Sections, encoding: Encoding) {
        let Sections { lines, line_strings, .. } = sections;
        let word = lines.word;
        lines.flawed(self.flaws.0, |out| {
            encoding.measured(out, |out| {
                out.u16(encoding.version);
                if encoding.version == 5 {
                    out.u8(word).u8(0);
                }
                out.measured(encoding.offset, |out| self.header(out, line_strings, encoding));
                out.flawed(self.flaws.1, |out| {
                    let end = (!self.is_unfinished).then_some(&Instruction::EndSequence);
                    for instruction in self.instructions.iter().chain(end) {
                        instruction.encode(out, self.files.len(), encoding.version);
                    }
                });
            });
        });
    }

    fn header(&self, out: &mut Record, strings: &mut Record, encoding: Encoding) {
        out.u8(self.instruction_len.u8());
        if encoding.version >= 4 {
            out.u8(self.operations_per_instruction.u8());
        }
        out.u8(self.is_statement).u8(self.line_base).u8(self.line_range.u8());
        out.u8(OPERANDS.len() + 1).put(OPERANDS);
        let directories = self.directories.iter().map(|name| format!("/made-up/{name}"));
        if encoding.version < 5 {
            for path in directories {
                out.text(path);
            }
            out.u8(0);
            for (name, directory) in &self.files {
                out.text(name).unsigned(directory.of(self.directories.len() + 1, 32)).u8(0).u8(0);
            }
            return out.push(0);
        }
        let form = if self.has_inline_paths { STRING } else { LINE_STRP };
        let mut path = |out: &mut Record, path: &str| match form {
            STRING => _ = out.text(path),
            _ => {
                out.int(strings.len() as u64, encoding.offset);
                strings.text(path);
            }
        };
        out.u8(1).u8(PATH).u8(form).unsigned(self.directories.len());
        directories.for_each(|directory| path(out, &directory));
        out.u8(2 + u8::from(self.has_digests)).u8(PATH).u8(form).u8(DIRECTORY_INDEX).u8(UDATA);
        if self.has_digests {
            out.u8(MD5).u8(DATA16);
        }
        // Programs count files from 1, and the entry before those is the unit's own file.
        out.unsigned(1 + self.files.len());
        for (name, directory) in self.files.iter().take(1).chain(&self.files) {
            path(out, name);
            out.unsigned(directory.of(self.directories.len(), 32));
            out.put(&[0xd5; 16][..16 * usize::from(self.has_digests)]);
        }
    }
}

impl Instruction {
    fn encode(&self, out: &mut Record, files: usize, version: u16) {
        match *self {
            Self::Special(opcode) => out.u8(opcode),
            Self::Copy => out.u8(1),
            Self::AdvanceAddress(by) => out.u8(2).unsigned(by),
            Self::AdvanceLine(by) => out.u8(3).signed(by),
            Self::SetFile(file) => out.u8(4).unsigned(file.of(files, 32) + 1),
            Self::SetColumn(column) => out.u8(5).unsigned(column),
            Self::NegateStatement => out.u8(6),
            Self::SetBasicBlock => out.u8(7),
            Self::AddConstant => out.u8(8),
            Self::AdvanceFixed(by) => out.u8(9).u16(by),
            Self::SetPrologueEnd => out.u8(10),
            Self::SetEpilogueBegin => out.u8(11),
            Self::SetIsa(isa) => out.u8(12).unsigned(isa),
            Self::EndSequence => extended(out, 1, |_| {}),
            Self::SetAddress(address) => extended(out, 2, |out| _ = out.word(address)),
            Self::DefineFile(_) if version == 5 => out,
            Self::DefineFile(ref name) => extended(out, 3, |out| out.text(name).put([0; 3])),
            Self::SetDiscriminator(it) => extended(out, 4, |out| _ = out.unsigned(it)),
            Self::Vendor(opcode, mut operands) => {
                operands.len %= 100;
                extended(out, opcode, |out| out.put(operands.bytes()))
            }
        };
    }
}

/// Its operands are short enough for their length to take one byte.
fn extended(out: &mut Record, opcode: u8, operands: impl FnOnce(&mut Record)) -> &mut Record {
    out.u8(0).measured(1, |out| operands(out.u8(opcode)))
}
