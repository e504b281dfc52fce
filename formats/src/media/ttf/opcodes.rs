//! The TrueType instructions that take a fixed number of operands.

use std::fmt;

use self::Kind::{Contour, ControlValue, Distance, Point, Range, Storage};

/// What an operand means, and so which values are legal.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Point,
    Contour,
    ControlValue,
    Storage,
    /// In 64ths of a pixel. Any number will do.
    Distance,
    Range(i16, i16),
}

const ZONE: Kind = Range(0, 1);
const NON_ZERO: Kind = Range(1, 0x4000);
const COMPONENT: Kind = Range(-0x4000, 0x4000);
const BYTE: Kind = Range(0, 255);

/// A name, the first opcode, the number of opcodes that its flags make, and the operands from the
/// first that is pushed.
#[derive(Clone, Copy)]
pub(super) struct Opcode(&'static str, u8, u8, pub &'static [Kind]);

impl Opcode {
    pub fn with_flags(self, flags: u8) -> u8 {
        self.1 + flags % self.2
    }

    /// How many numbers one of [`VALUES`] leaves besides the first.
    pub fn surplus(self) -> usize {
        match self.0 {
            "GPV" | "GFV" | "DUP" | "SWAP" | "MINDEX" => 1,
            "CINDEX" | "ROLL" => 2,
            _ => 0,
        }
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Those that set the graphics state or a table, and leave nothing on the stack.
pub(super) const SETTERS: &[Opcode] = &[
    Opcode("SVTCA", 0x00, 2, &[]),
    Opcode("SPVTCA", 0x02, 2, &[]),
    Opcode("SFVTCA", 0x04, 2, &[]),
    Opcode("SPVTL", 0x06, 2, &[Point, Point]),
    Opcode("SFVTL", 0x08, 2, &[Point, Point]),
    Opcode("SPVFS", 0x0a, 1, &[COMPONENT, COMPONENT]),
    Opcode("SFVFS", 0x0b, 1, &[COMPONENT, COMPONENT]),
    Opcode("SFVTPV", 0x0e, 1, &[]),
    Opcode("SRP", 0x10, 3, &[Point]),
    Opcode("SZP", 0x13, 3, &[ZONE]),
    Opcode("SZPS", 0x16, 1, &[ZONE]),
    Opcode("RTG", 0x18, 1, &[]),
    Opcode("RTHG", 0x19, 1, &[]),
    Opcode("SMD", 0x1a, 1, &[Distance]),
    Opcode("SCVTCI", 0x1d, 1, &[Distance]),
    Opcode("SSWCI", 0x1e, 1, &[Distance]),
    Opcode("SSW", 0x1f, 1, &[Distance]),
    Opcode("POP", 0x21, 1, &[Distance]),
    Opcode("CLEAR", 0x22, 1, &[Distance, Distance]),
    Opcode("RTDG", 0x3d, 1, &[]),
    Opcode("WS", 0x42, 1, &[Storage, Distance]),
    Opcode("WCVTP", 0x44, 1, &[ControlValue, Distance]),
    Opcode("FLIPON", 0x4d, 1, &[]),
    Opcode("FLIPOFF", 0x4e, 1, &[]),
    Opcode("SDB", 0x5e, 1, &[Range(0, 32)]),
    Opcode("SDS", 0x5f, 1, &[Range(0, 6)]),
    Opcode("WCVTF", 0x70, 1, &[ControlValue, Distance]),
    Opcode("SROUND", 0x76, 1, &[BYTE]),
    Opcode("S45ROUND", 0x77, 1, &[BYTE]),
    Opcode("ROFF", 0x7a, 1, &[]),
    Opcode("RUTG", 0x7c, 1, &[]),
    Opcode("RDTG", 0x7d, 1, &[]),
    Opcode("SANGW", 0x7e, 1, &[BYTE]),
    Opcode("AA", 0x7f, 1, &[Point]),
    Opcode("SCANCTRL", 0x85, 1, &[Range(0, 0x3fff)]),
    Opcode("SDPVTL", 0x86, 2, &[Point, Point]),
    Opcode("SCANTYPE", 0x8d, 1, &[Range(0, 7)]),
    Opcode("INSTCTRL", 0x8e, 1, &[Range(0, 4), Range(1, 3)]),
];

/// Those that move or mark points.
pub(super) const MOVERS: &[Opcode] = &[
    Opcode("ISECT", 0x0f, 1, &[Point; 5]),
    Opcode("ALIGNPTS", 0x27, 1, &[Point, Point]),
    Opcode("UTP", 0x29, 1, &[Point]),
    Opcode("MDAP", 0x2e, 2, &[Point]),
    Opcode("IUP", 0x30, 2, &[]),
    Opcode("SHC", 0x34, 2, &[Contour]),
    Opcode("SHZ", 0x36, 2, &[ZONE]),
    Opcode("SHPIX", 0x38, 1, &[Point, Distance]),
    Opcode("MSIRP", 0x3a, 2, &[Point, Distance]),
    Opcode("MIAP", 0x3e, 2, &[Point, ControlValue]),
    Opcode("SCFS", 0x48, 1, &[Point, Distance]),
    Opcode("FLIPRGON", 0x81, 1, &[Point, Point]),
    Opcode("FLIPRGOFF", 0x82, 1, &[Point, Point]),
    Opcode("MDRP", 0xc0, 32, &[Point]),
    Opcode("MIRP", 0xe0, 32, &[Point, ControlValue]),
];

/// Those that take as many points as `SLOOP` says.
pub(super) const LOOPERS: &[Opcode] = &[
    Opcode("SHP", 0x32, 2, &[Point]),
    Opcode("IP", 0x39, 1, &[Point]),
    Opcode("ALIGNRP", 0x3c, 1, &[Point]),
    Opcode("FLIPPT", 0x80, 1, &[Point]),
];

/// Those that take a count, and so many pairs of an exception and what it is for.
pub(super) const DELTAS: &[Opcode] = &[
    Opcode("DELTAP1", 0x5d, 1, &[BYTE, Point]),
    Opcode("DELTAP2/3", 0x71, 2, &[BYTE, Point]),
    Opcode("DELTAC", 0x73, 3, &[BYTE, ControlValue]),
];

/// Those that leave numbers on the stack.
pub(super) const VALUES: &[Opcode] = &[
    Opcode("GPV", 0x0c, 1, &[]),
    Opcode("GFV", 0x0d, 1, &[]),
    Opcode("DEPTH", 0x24, 1, &[]),
    Opcode("DUP", 0x20, 1, &[Distance]),
    Opcode("SWAP", 0x23, 1, &[Distance, Distance]),
    Opcode("CINDEX", 0x25, 1, &[Distance, Distance, Range(1, 2)]),
    Opcode("MINDEX", 0x26, 1, &[Distance, Distance, Range(1, 2)]),
    Opcode("ROLL", 0x8a, 1, &[Distance; 3]),
    Opcode("RS", 0x43, 1, &[Storage]),
    Opcode("RCVT", 0x45, 1, &[ControlValue]),
    Opcode("GC", 0x46, 2, &[Point]),
    Opcode("MD", 0x49, 2, &[Point, Point]),
    Opcode("MPPEM", 0x4b, 1, &[]),
    Opcode("MPS", 0x4c, 1, &[]),
    Opcode("LT/LTEQ", 0x50, 2, &[Distance, Distance]),
    Opcode("GT/GTEQ", 0x52, 2, &[Distance, Distance]),
    Opcode("EQ/NEQ", 0x54, 2, &[Distance, Distance]),
    Opcode("ODD/EVEN", 0x56, 2, &[Distance]),
    Opcode("AND/OR", 0x5a, 2, &[ZONE, ZONE]),
    Opcode("NOT", 0x5c, 1, &[ZONE]),
    Opcode("ADD/SUB", 0x60, 2, &[Distance, Distance]),
    Opcode("DIV", 0x62, 1, &[Distance, NON_ZERO]),
    Opcode("MUL", 0x63, 1, &[Distance, Distance]),
    Opcode("ABS/NEG", 0x64, 2, &[Distance]),
    Opcode("FLOOR/CEILING", 0x66, 2, &[Distance]),
    Opcode("ROUND", 0x68, 4, &[Distance]),
    Opcode("NROUND", 0x6c, 4, &[Distance]),
    Opcode("GETINFO", 0x88, 1, &[Range(0, 0x1fff)]),
    Opcode("MAX/MIN", 0x8b, 2, &[Distance, Distance]),
];
