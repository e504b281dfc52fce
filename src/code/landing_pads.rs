//! Finds the places at which an exception or a panic enters a function. No jump leads there.
//!
//! They are in the function's language-specific data area, in `.gcc_except_table`, which GCC and
//! LLVM write alike for C++ and for Rust.

use gimli::{DwEhPe, EndianSlice, LittleEndian, Reader};

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

/// As offsets from the start of the function whose `area` begins these bytes.
pub(super) fn of(area: &[u8]) -> impl Iterator<Item = u64> {
    let mut table = call_sites(&mut Bytes::new(area, LittleEndian));
    let pads = std::iter::from_fn(move || {
        let (encoding, rows) = table.as_mut()?;
        let mut number = || match *encoding {
            gimli::DW_EH_PE_uleb128 => rows.read_uleb128().ok(),
            gimli::DW_EH_PE_udata4 => rows.read_u32().ok().map(u64::from),
            _ => None,
        };
        let (_start, _length, pad) = (number()?, number()?, number()?);
        let _action = rows.read_uleb128().ok()?;
        Some(pad)
    });
    pads.filter(|&pad| pad != 0)
}

/// `None` also if the pads count from another place than the function's start, as they seldom do.
fn call_sites<'a>(area: &mut Bytes<'a>) -> Option<(DwEhPe, Bytes<'a>)> {
    (DwEhPe(area.read_u8().ok()?) == gimli::DW_EH_PE_omit).then_some(())?;
    if DwEhPe(area.read_u8().ok()?) != gimli::DW_EH_PE_omit {
        let _types = area.read_uleb128().ok()?;
    }
    let encoding = DwEhPe(area.read_u8().ok()?);
    let length = usize::try_from(area.read_uleb128().ok()?).ok()?;
    Some((encoding, area.split(length).ok()?))
}
