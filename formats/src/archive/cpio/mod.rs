//! Cpio, in its binary and its three ASCII forms, and afio's large one.

mod encode;

use quickfuzz_generate::Generate;

use super::amount::Amount;
use super::node::Node;
use crate::Format;
use crate::parts::{Blob, Boundary, Checksum, Claim, Ending, Order, Part, Times};

pub(super) const FORMAT: Format =
    Format::new::<Cpio>("cpio", "Cpio archive: binary, odc, newc and crc")
        .with_family("archive")
        .with_sandbox();

#[derive(Generate)]
struct Cpio {
    dialect: Dialect,
    #[generate(len = 1.., weight = 4)]
    entries: Vec<Entry>,
    order: Order,
    trailer: Trailer,
    /// To whole blocks of 512 bytes.
    padded: bool,
    /// The archive comes twice, as in a Linux initramfs.
    #[generate(chance = 0.05)]
    concatenated: bool,
    ending: Ending,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Dialect {
    Binary,
    /// GNU cpio warns of the byte order.
    #[generate(exotic, weight = 3)]
    BinarySwapped,
    /// POSIX's, in octal.
    Odc,
    /// System V's, in hexadecimal.
    Newc {
        lower_case: bool,
    },
    /// The same, with a sum of each file's bytes.
    Crc,
    #[generate(exotic, weight = 2)]
    AfioLarge,
}

#[derive(Generate)]
struct Entry {
    #[generate(lie)]
    garbage_before: Option<Blob>,
    #[generate(lie, weight = 0.5)]
    own_dialect: Option<Dialect>,
    node: Node,
    inode: Inode,
    links: Claim,
    name_size: Amount,
    file_size: Amount,
    sum: Checksum,
    terminator: Part,
    /// One byte of the header is replaced.
    #[generate(lie)]
    garbled: Option<(u8, NonDigit)>,
    #[generate(lie, weight = 0.5)]
    unaligned: bool,
    #[generate(extreme)]
    repeated: Option<Times>,
}

/// Members with the same number are hard links to one file.
#[derive(Generate)]
enum Inode {
    Proper,
    /// Whatever their types and sizes, and with a count of two links.
    #[generate(lie)]
    OfEarlier(u8),
    #[generate(lie, weight = 0.5)]
    Boundary(Boundary),
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| NonDigit(*source.pick(b"\0 -+xG\xff")))]
struct NonDigit(u8);

/// The member called `TRAILER!!!`.
#[derive(Generate)]
struct Trailer {
    name_size: Claim,
    file_size: Claim,
    present: Part,
}
