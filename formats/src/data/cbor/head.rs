//! The head of a data item (§3): a major type, and an argument of up to eight bytes.

use crate::Output;

pub(super) const UNSIGNED: u8 = 0;
pub(super) const NEGATIVE: u8 = 1;
pub(super) const BYTES: u8 = 2;
pub(super) const TEXT: u8 = 3;
pub(super) const ARRAY: u8 = 4;
pub(super) const MAP: u8 = 5;
pub(super) const TAG: u8 = 6;
pub(super) const SIMPLE: u8 = 7;

/// Values of the additional information.
pub(super) const ONE_BYTE: u8 = 24;
pub(super) const EIGHT_BYTES: u8 = 27;
pub(super) const INDEFINITE: u8 = 31;

pub(super) const NULL: u8 = initial(SIMPLE, 22);
pub(super) const BREAK: u8 = initial(SIMPLE, INDEFINITE);

pub(super) const fn initial(major: u8, information: u8) -> u8 {
    major << 5 | information
}

/// Appends a head whose argument has `least` bytes, or more if it needs them. `least` is 0, 1, 2, 4
/// or 8.
pub(super) fn put(out: &mut Output, major: u8, argument: u64, least: usize) {
    let needed = match argument {
        0..24 => 0,
        24..=0xff => 1,
        0x100..=0xffff => 2,
        0x1_0000..=0xffff_ffff => 4,
        _ => 8,
    };
    let width = least.max(needed);
    out.push(initial(
        major,
        width.checked_ilog2().map_or(argument as u8, |it| ONE_BYTE + it as u8),
    ));
    out.put(&argument.to_be_bytes()[8 - width..]);
}
