//! Notes: those of objects, and those of cores.

use quickfuzz_generate::{Generate, Source};

use super::layout::PAGE;
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Fill, Times, Word, words};

words! {
    pub(super) Owner = "NetBSD FreeBSD OpenBSD Android Go Xen PaX LLVM QNX made-up";
    pub(super) CoreOwner = "CORE LINUX LINUX GDB FreeBSD NetBSD-CORE NetBSD-CORE@1 OpenBSD SPU/1";
}

/// The first and the last type of each run of registers and other state in a core.
#[rustfmt::skip]
const STATE: &[(u32, u32)] = &[
    (2, 4), (7, 24), (0x100, 0x10f), (0x200, 0x203), (0x300, 0x30c), (0x400, 0x40b), (0x600, 0x600),
    (0x900, 0x900), (0xa00, 0xa04), (0x46e6_2b7f, 0x46e6_2b7f), (0x5349_4749, 0x5349_4749),
];

/// The properties of x86 and of AArch64, and the first of those that are merged by and or by or.
#[rustfmt::skip]
const PROPERTIES: &[u32] = &[
    0xc000_0000, 0xc000_0001, 0xc000_0002, 0xc000_8000, 0xc000_8001, 0xc000_8002, 0xc001_0000,
    0xc001_0001, 0xc001_0002, 0xb000_0000, 0xb000_8000, 0xe000_0000,
];

#[derive(Generate)]
pub(super) struct Note<T> {
    description: T,
    #[generate(extreme, weight = 0.3)]
    repeated: Option<Times>,
    flaw: Flaw,
}

pub(super) trait Description {
    /// Its owner and its type.
    fn name(&self) -> (&'static str, u32);

    fn encode(&self, out: &mut Record);
}

#[derive(Generate)]
pub(super) enum ObjectNote {
    /// A system, and the oldest version of its kernel.
    AbiTag(#[generate(range = 0..=6)] [u8; 4]),
    Capabilities(u8, u32),
    BuildId(#[generate(range = 8..=20)] usize, Fill),
    GoldVersion(Word),
    Properties(#[generate(len = 1..=3)] Vec<Property>),
    /// SystemTap's: its addresses, its provider, its name and its arguments.
    Probe([u32; 3], [Word; 3]),
    Package(Word),
    Vendor(Owner, #[generate(range = 1..=5)] u32, u32),
}

#[derive(Generate)]
pub(super) enum Property {
    StackSize(u32),
    NoCopyOnProtected,
    #[generate(weight = 4)]
    Bits(
        #[generate(with = |source| *source.pick(PROPERTIES))] u32,
        #[generate(range = 0..1 << 25)] u32,
    ),
}

#[derive(Generate)]
pub(super) enum CoreNote {
    /// Of the size that i386, x86-64, Arm or AArch64 has.
    Status(#[generate(with = |source| *source.pick(&[144, 336, 148, 392]))] usize, Fill),
    AuxiliaryVector(#[generate(len = 0..=4)] Vec<(u8, u32)>),
    /// The first page of each, and its name.
    MappedFiles(#[generate(len = 0..=3)] Vec<(u16, Word)>),
    #[generate(weight = 5)]
    State {
        owner: CoreOwner,
        #[generate(with = state)]
        kind: u32,
        contents: Blob,
    },
}

fn state(source: &mut Source<'_>) -> u32 {
    let &(first, last) = source.pick(STATE);
    source.int(first..=last)
}

impl<T: Description> Note<T> {
    pub fn encode(&self, out: &mut Record) {
        let (owner, kind) = self.description.name();
        let write = |out: &mut Record| {
            let start = out.len();
            let description =
                out.u32(owner.len() + 1).u32(0).u32(kind).text(owner).pad(start, 4).len();
            self.description.encode(out);
            out.patch(start + 4, 4, out.len() - description);
            out.pad(start, 4);
        };
        match self.repeated {
            Some(times) => _ = out.many(times, write),
            None => out.flawed(self.flaw, write),
        }
    }
}

impl Description for ObjectNote {
    fn name(&self) -> (&'static str, u32) {
        match self {
            Self::AbiTag(_) => ("GNU", 1),
            Self::Capabilities(..) => ("GNU", 2),
            Self::BuildId(..) => ("GNU", 3),
            Self::GoldVersion(_) => ("GNU", 4),
            Self::Properties(_) => ("GNU", 5),
            Self::Probe(..) => ("stapsdt", 3),
            Self::Package(_) => ("FDO", 0xcafe_1a7e),
            // These two define the odd types alone.
            Self::Vendor(Owner(owner @ ("NetBSD" | "PaX")), kind, _) => (owner, kind | 1),
            Self::Vendor(owner, kind, _) => (owner.0, *kind),
        }
    }

    fn encode(&self, out: &mut Record) {
        match self {
            Self::AbiTag(numbers) => {
                for &number in numbers {
                    out.u32(number);
                }
            }
            Self::Capabilities(count, mask) => _ = out.u32(*count).u32(*mask),
            Self::BuildId(len, id) => out.put(id.bytes(*len)),
            Self::GoldVersion(version) => _ = out.text(version),
            Self::Properties(properties) => properties.iter().for_each(|it| it.encode(out)),
            Self::Probe(addresses, texts) => {
                for &address in addresses {
                    out.word(address);
                }
                for text in texts {
                    out.text(text);
                }
            }
            Self::Package(name) => write!(out, "{{\"name\":\"{name}\"}}\0"),
            Self::Vendor(.., value) => _ = out.u32(*value),
        }
    }
}

impl Property {
    fn encode(&self, out: &mut Record) {
        let (start, word) = (out.len(), out.word);
        match *self {
            Self::StackSize(size) => out.u32(1).u32(word).word(size),
            Self::NoCopyOnProtected => out.u32(2).u32(0),
            Self::Bits(kind, bits) => out.u32(kind).u32(4).u32(bits).pad(start, word),
        };
    }
}

impl Description for CoreNote {
    fn name(&self) -> (&'static str, u32) {
        match self {
            Self::Status(..) => ("CORE", 1),
            Self::AuxiliaryVector(_) => ("CORE", 6),
            Self::MappedFiles(_) => ("CORE", u32::from_be_bytes(*b"FILE")),
            Self::State { owner, kind, .. } => (owner.0, *kind),
        }
    }

    fn encode(&self, out: &mut Record) {
        match self {
            Self::Status(len, registers) => out.put(registers.bytes(*len)),
            Self::AuxiliaryVector(pairs) => {
                pairs
                    .iter()
                    .chain(&[(0, 0)])
                    .for_each(|&(kind, value)| _ = out.word(kind).word(value));
            }
            Self::MappedFiles(files) => {
                out.word(files.len()).word(PAGE);
                for start in files.iter().map(|(page, _)| u64::from(*page) * PAGE) {
                    out.word(start).word(start + PAGE).word(0);
                }
                files.iter().for_each(|(_, name)| write!(out, "/made-up/{name}\0"));
            }
            Self::State { contents, .. } => out.put(contents.bytes()),
        }
    }
}
