//! The delta and branch filters of xz and 7z, by the IDs that xz gives them.
//!
//! They are only ever undone: a model chooses what the compressor holds, and the data is what the
//! filters make of that.

use lzma_rust2::FilterConfig;
use lzma_rust2::filter::StreamFilter;

pub(in crate::archive) const DELTA: u8 = 3;
pub(in crate::archive) const X86: u8 = 4;
pub(in crate::archive) const POWER_PC: u8 = 5;
pub(in crate::archive) const IA_64: u8 = 6;
pub(in crate::archive) const ARM: u8 = 7;
pub(in crate::archive) const THUMB: u8 = 8;
pub(in crate::archive) const SPARC: u8 = 9;
pub(in crate::archive) const ARM_64: u8 = 10;
pub(in crate::archive) const RISC_V: u8 = 11;

/// Decodes `data` in place. `None` if there is no such filter.
pub(in crate::archive) fn undo(id: u8, properties: &[u8], data: &mut [u8]) -> Option<()> {
    let start = properties.try_into().map_or(0, u32::from_le_bytes);
    let config = match id {
        DELTA => FilterConfig::new_delta(1 + u32::from(*properties.first()?)),
        X86 => FilterConfig::new_bcj_x86(start),
        POWER_PC => FilterConfig::new_bcj_ppc(start),
        IA_64 => FilterConfig::new_bcj_ia64(start),
        ARM => FilterConfig::new_bcj_arm(start),
        THUMB => FilterConfig::new_bcj_arm_thumb(start),
        SPARC => FilterConfig::new_bcj_sparc(start),
        ARM_64 => FilterConfig::new_bcj_arm64(start),
        RISC_V => FilterConfig::new_bcj_risc_v(start),
        _ => return None,
    };
    StreamFilter::new(&config).ok()?.decode(data);
    Some(())
}
