//! The ABI's constants, each in a module that is named after its prefix.

pub const MAGIC: &[u8] = b"\x7fELF";

pub const SYSTEMS: &[u8] =
    &[3, 3, 3, 1, 2, 6, 6, 7, 8, 9, 10, 11, 12, 14, 15, 16, 17, 18, 64, 97, 255];

/// The types of sections.
pub mod sht {
    pub const PROGBITS: u32 = 1;
    pub const SYMTAB: u32 = 2;
    pub const STRTAB: u32 = 3;
    pub const RELA: u32 = 4;
    pub const HASH: u32 = 5;
    pub const DYNAMIC: u32 = 6;
    pub const NOTE: u32 = 7;
    pub const NOBITS: u32 = 8;
    pub const REL: u32 = 9;
    pub const DYNSYM: u32 = 11;
    pub const INIT_ARRAY: u32 = 14;
    pub const FINI_ARRAY: u32 = 15;
    pub const PREINIT_ARRAY: u32 = 16;
    pub const GROUP: u32 = 17;
    pub const SYMTAB_SHNDX: u32 = 18;
    pub const RELR: u32 = 19;
    pub const GNU_ATTRIBUTES: u32 = 0x6fff_fff5;
    pub const GNU_HASH: u32 = 0x6fff_fff6;
    pub const GNU_LIBLIST: u32 = 0x6fff_fff7;
    pub const GNU_VERDEF: u32 = 0x6fff_fffd;
    pub const GNU_VERNEED: u32 = 0x6fff_fffe;
    pub const GNU_VERSYM: u32 = 0x6fff_ffff;
    pub const LOPROC: u32 = 0x7000_0000;
    /// On Arm and RISC-V.
    pub const PROCESSOR_ATTRIBUTES: u32 = LOPROC + 3;
    pub const LOUSER: u32 = 0x8000_0000;

    #[rustfmt::skip]
    pub const ALL: &[u32] = &[
        0, PROGBITS, SYMTAB, STRTAB, RELA, HASH, DYNAMIC, NOTE, NOBITS, REL, DYNSYM, INIT_ARRAY,
        GROUP, SYMTAB_SHNDX, RELR, GNU_ATTRIBUTES, GNU_HASH, GNU_LIBLIST, GNU_VERDEF, GNU_VERNEED,
        GNU_VERSYM, LOPROC + 1, PROCESSOR_ATTRIBUTES,
    ];
}

/// The flags of sections.
pub mod shf {
    pub const WRITE: u64 = 1;
    pub const ALLOC: u64 = 2;
    pub const EXECINSTR: u64 = 4;
    pub const MERGE: u64 = 0x10;
    pub const STRINGS: u64 = 0x20;
    pub const INFO_LINK: u64 = 0x40;
    pub const GROUP: u64 = 0x200;
    pub const TLS: u64 = 0x400;
    pub const COMPRESSED: u64 = 0x800;
}

/// The indices that are no sections.
pub mod shn {
    pub const LORESERVE: u64 = 0xff00;
    pub const ABS: u64 = 0xfff1;
    pub const COMMON: u64 = 0xfff2;
    pub const XINDEX: u64 = 0xffff;
}

/// The types of segments.
pub mod pt {
    pub const LOAD: u32 = 1;
    pub const DYNAMIC: u32 = 2;
    pub const INTERP: u32 = 3;
    pub const NOTE: u32 = 4;
    pub const PHDR: u32 = 6;
    pub const TLS: u32 = 7;
    pub const GNU_STACK: u32 = 0x6474_e551;
    pub const GNU_RELRO: u32 = 0x6474_e552;

    /// GNU's, OpenBSD's, Sun's, and the first that processors define.
    #[rustfmt::skip]
    pub const SPECIFIC: &[u32] = &[
        0x6474_e550, 0x6474_e553, 0x6474_e554, 0x6474_e555, 0x65a3_dbe6, 0x65a3_dbe7, 0x65a4_1be6,
        0x6464_e550, 0x6fff_fffa, 0x6fff_fffb, 0x6000_0000, 0x6000_0012, 0x7000_0000, 0x7000_0001,
        0x7000_0002, 0x7000_0003,
    ];
}

/// The flags of segments.
pub mod pf {
    pub const X: u32 = 1;
    pub const W: u32 = 2;
    pub const R: u32 = 4;
}

/// The tags of dynamic entries.
pub mod dt {
    pub const NULL: u32 = 0;
    pub const NEEDED: u32 = 1;
    pub const PLTRELSZ: u32 = 2;
    pub const HASH: u32 = 4;
    pub const STRTAB: u32 = 5;
    pub const SYMTAB: u32 = 6;
    /// The next two tags are the size of the table and of an entry, as after `REL`.
    pub const RELA: u32 = 7;
    pub const STRSZ: u32 = 10;
    pub const SYMENT: u32 = 11;
    pub const REL: u32 = 17;
    pub const PLTREL: u32 = 20;
    pub const JMPREL: u32 = 23;
    pub const FLAGS: u32 = 30;
    pub const RELRSZ: u32 = 35;
    pub const RELR: u32 = 36;
    pub const RELRENT: u32 = 37;
    pub const GNU_HASH: u32 = 0x6fff_fef5;
    pub const VERSYM: u32 = 0x6fff_fff0;
    pub const FLAGS_1: u32 = 0x6fff_fffb;
    /// The next tag is the number of entries, as after `VERNEED`.
    pub const VERDEF: u32 = 0x6fff_fffc;
    pub const VERNEED: u32 = 0x6fff_fffe;
    pub const LOPROC: u32 = 0x7000_0000;

    /// The file's own name, search paths, filters, auditors and its configuration.
    pub const NAMES: &[u32] =
        &[14, 15, 29, 0x7fff_fffd, 0x7fff_ffff, 0x6fff_fefa, 0x6fff_fefb, 0x6fff_fefc];
    /// Those whose presence is all that they say, and counts and flags that no table depends on.
    #[rustfmt::skip]
    pub const OTHERS: &[u32] = &[
        16, 21, 22, 24, 0x6fff_fdf4, 0x6fff_fdf5, 0x6fff_fdf8, 0x6fff_fdf9, 0x6fff_fdfc,
        0x6fff_fdfd, 0x6fff_fff9, 0x6fff_fffa,
    ];
}
