//! PPMd: variant H with 7z's range coder, and variant I as ZIP has it.

use std::io::Write;

use ppmd_rust::{Ppmd7Encoder, Ppmd8Encoder, RestoreMethod};
use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Boundary, Ending, Number, Put};

#[derive(Generate)]
pub(super) struct Ppmd {
    order: Number<2, 16>,
    memory: ModelMemory,
    /// ZIP's streams have an end marker, and 7z's have none. This one differs.
    #[generate(lie, weight = 0.5)]
    has_other_end: bool,
    ending: Ending,
}

#[derive(Clone, Copy, Generate)]
enum ModelMemory {
    /// In 7z so little that a small file fills it, and the model starts again.
    Least,
    /// 2ⁿ bytes.
    Usual(#[generate(range = 20..=24)] u32),
    #[generate(extreme, weight = 8)]
    Vast(#[generate(range = 28..=31)] u32),
    #[generate(lie)]
    Boundary(Boundary),
}

impl Ppmd {
    const LEAST_MEMORY: u32 = 2048;

    /// 7z's properties.
    pub fn header(&self) -> [u8; 5] {
        let [a, b, c, d] = self.stated_memory().to_le_bytes();
        [self.order.u8(), a, b, c, d]
    }

    /// Appends `data` as a stream of variant H.
    pub fn compress_for_7z(&self, out: &mut Output, data: &[u8]) {
        let memory = self
            .stated_memory()
            .clamp(Self::LEAST_MEMORY, ample_memory(self.order.usual(), data.len()));
        self.ending.write(out, |out| {
            if let Ok(mut encoder) = Ppmd7Encoder::new(&mut **out, self.order.usual(), memory) {
                // A `Vec` takes whatever it is given.
                let _ = encoder.write_all(data).and(encoder.finish(self.has_other_end));
            }
        });
    }

    /// Appends its parameters (APPNOTE §5.10.4), and `data` as a stream of variant I.
    pub fn compress_for_zip(&self, out: &mut Output, data: &[u8]) {
        let megabytes = (self.stated_memory() >> 20).clamp(1, 256);
        let memory = (megabytes << 20).min(ample_memory(self.order.usual(), data.len()));
        out.le16((megabytes as u16 - 1) << 4 | self.order.u16().wrapping_sub(1) & 15);
        self.ending.write(out, |out| {
            let (order, restore) = (self.order.usual(), RestoreMethod::Restart);
            if let Ok(mut encoder) = Ppmd8Encoder::new(&mut **out, order, memory, restore) {
                let _ = encoder.write_all(data).and(encoder.finish(!self.has_other_end));
            }
        });
    }

    fn stated_memory(&self) -> u32 {
        match self.memory {
            ModelMemory::Least => Self::LEAST_MEMORY,
            ModelMemory::Usual(exponent) | ModelMemory::Vast(exponent) => 1 << exponent,
            ModelMemory::Boundary(boundary) => boundary.value(32) as u32,
        }
    }
}

/// Memory that so many bytes cannot fill. Any more gives the same stream, and takes longer to clear.
pub(super) fn ample_memory(order: u32, len: usize) -> u32 {
    (24 * (order + 1)).saturating_mul(len as u32).saturating_add(2 * Ppmd::LEAST_MEMORY)
}
