//! Debugging information. Section numbers are those of DWARF 5.

mod entry;
mod expression;
mod frame;
mod line;

use quickfuzz_generate::Generate;

use self::entry::{Entry, Tree};
pub(super) use self::frame::Frames;
use self::line::LineProgram;
use super::abi::{shf, sht};
use super::layout::{File, SectionHeader};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Claim, Deflate};

#[derive(Generate)]
pub(super) struct Dwarf {
    #[generate(len = 1..=2)]
    units: Vec<Unit>,
    #[generate(chance = 0.3)]
    frames: Option<Frames>,
    /// Of the section at this position, modulo their number.
    #[generate(chance = 0.3)]
    compression: Option<(u8, Compression)>,
}

/// §7.5.1.
#[derive(Generate)]
struct Unit {
    #[generate(range = 2..=5)]
    version: u16,
    /// From version 3 on.
    #[generate(chance = 0.2)]
    is_64: bool,
    kind: UnitKind,
    root: Entry,
    #[generate(chance = 0.7)]
    lines: Option<LineProgram>,
    /// The start and the length of each range of addresses (§6.1.2).
    #[generate(len = 0..=2)]
    ranges: Vec<[u16; 2]>,
    /// Of the header, the entries, their abbreviations, and the ranges.
    flaws: (Flaw, Flaw, Flaw, Flaw),
}

/// Before version 5, the header does not tell.
#[derive(Clone, Copy, Generate)]
enum UnitKind {
    #[generate(weight = 4)]
    Compile,
    Partial,
    /// With its signature.
    Type(u32),
    /// With the id of the unit that was split off.
    Skeleton(u32),
}

#[derive(Generate)]
struct Compression {
    method: Method,
    size: Claim,
}

#[derive(Generate)]
enum Method {
    #[generate(weight = 2)]
    Zlib(Deflate),
    /// One raw block.
    Zstandard,
    /// In a `.zdebug` section.
    Gnu(Deflate),
}

/// The sections that units add to.
struct Sections {
    abbreviations: Record,
    strings: Record,
    lines: Record,
    line_strings: Record,
}

/// How a unit's numbers are written.
#[derive(Clone, Copy)]
struct Encoding {
    version: u16,
    /// The width of a length or an offset (§7.4).
    offset: usize,
}

impl Dwarf {
    pub fn add(&self, file: &mut File) {
        let [mut info, mut ranges, mut frames, abbreviations, strings, lines, line_strings] =
            std::array::from_fn(|_| file.out.sibling());
        let mut sections = Sections { abbreviations, strings, lines, line_strings };
        for unit in &self.units {
            unit.encode_ranges(&mut ranges, info.len());
            unit.encode(&mut info, &mut sections);
        }
        self.frames.iter().for_each(|it| it.encode(&mut frames, false));
        let all = [
            ("info", info),
            ("abbrev", sections.abbreviations),
            ("str", sections.strings),
            ("line", sections.lines),
            ("line_str", sections.line_strings),
            ("aranges", ranges),
            ("frame", frames),
        ];
        for (at, (name, contents)) in all.iter().enumerate().filter(|(_, it)| !it.1.is_empty()) {
            let compression =
                self.compression.as_ref().filter(|it| usize::from(it.0) % all.len() == at);
            let (prefix, flags) = match compression.map(|it| &it.1.method) {
                None => (".debug_", 0),
                Some(Method::Gnu(_)) => (".zdebug_", 0),
                Some(_) => (".debug_", shf::COMPRESSED),
            };
            let header = SectionHeader::new(sht::PROGBITS, flags);
            file.add(&[prefix, name].concat(), header, Flaw::None, &mut |out| match compression {
                Some((_, compression)) => compression.encode(out, contents),
                None => out.put(&contents[..]),
            });
        }
    }
}

impl Compression {
    fn encode(&self, out: &mut Record, data: &[u8]) {
        const LARGEST_BLOCK: usize = 128 << 10;
        const ZLIB: u32 = 1;
        const ZSTD: u32 = 2;
        let (start, word) = (out.len(), out.word);
        let size = self.size.of(data.len() as u64, 8 * word as u32);
        match self.method {
            Method::Zlib(deflate) => {
                deflate.zlib(out.u32(ZLIB).pad(start, word).word(size).word(1), data)
            }
            Method::Gnu(deflate) => deflate.zlib(out.bytes("ZLIB").bytes(size.to_be_bytes()), data),
            Method::Zstandard => {
                // The frame is a single segment, and states its size in four bytes.
                out.u32(ZSTD).pad(start, word).word(size).word(1).bytes(b"\x28\xb5\x2f\xfd\xa0");
                out.put((data.len() as u32).to_le_bytes());
                let count = data.len().div_ceil(LARGEST_BLOCK);
                for (block, position) in data.chunks(LARGEST_BLOCK).zip(1..) {
                    let header = (block.len() as u32) << 3 | u32::from(position == count);
                    out.bytes(&header.to_le_bytes()[..3]).put(block);
                }
            }
        }
    }
}

impl Encoding {
    /// Appends what `write` does, after its initial length.
    fn measured(self, out: &mut Record, write: impl FnOnce(&mut Record)) {
        if self.offset == 8 {
            out.u32(u32::MAX);
        }
        out.measured(self.offset, write);
    }
}

impl Unit {
    fn encoding(&self) -> Encoding {
        Encoding {
            version: self.version,
            offset: if self.is_64 && self.version > 2 { 8 } else { 4 },
        }
    }

    fn encode(&self, out: &mut Record, sections: &mut Sections) {
        let (encoding, start, word) = (self.encoding(), out.len(), out.word);
        let (table, width) = (sections.abbreviations.len() as u64, encoding.offset);
        let lines = self.lines.as_ref().map(|program| {
            let offset = sections.lines.len();
            program.encode(sections, encoding);
            offset
        });
        // The unit's type (§7.5.1), and the tag of its root (§7.5.3).
        let (kind, tag) = match self.kind {
            UnitKind::Partial => (3, 0x3c),
            UnitKind::Type(_) if self.version == 5 => (2, 0x41),
            UnitKind::Skeleton(_) if self.version == 5 => (4, 0x4a),
            _ => (1, 0x11),
        };
        out.flawed(self.flaws.0, |out| {
            encoding.measured(out, |out| {
                out.u16(self.version);
                match (self.version, self.kind) {
                    (..5, _) => out.int(table, width).u8(word),
                    (_, UnitKind::Type(signature)) => {
                        let root =
                            out.u8(kind).u8(word).int(table, width).u64(signature).len() + width;
                        out.int((root - start) as u64, width)
                    }
                    (_, UnitKind::Skeleton(id)) => out.u8(kind).u8(word).int(table, width).u64(id),
                    _ => out.u8(kind).u8(word).int(table, width),
                };
                let Sections { abbreviations, strings, .. } = sections;
                abbreviations.flawed(self.flaws.2, |abbreviations| {
                    let mut tree = Tree::new(abbreviations, strings, encoding, start);
                    out.flawed(self.flaws.1, |out| tree.root(out, &self.root, tag, lines));
                });
            });
        });
    }

    /// `unit` is its offset.
    fn encode_ranges(&self, out: &mut Record, unit: usize) {
        let (encoding, start, word) = (self.encoding(), out.len(), out.word);
        out.flawed(self.flaws.3, |out| {
            encoding.measured(out, |out| {
                out.u16(2).int(unit as u64, encoding.offset).u8(word).u8(0).pad(start, 2 * word);
                for &[at, len] in &self.ranges {
                    out.word(at).word(u32::from(len) + 1);
                }
                out.word(0).word(0);
            });
        });
    }
}
