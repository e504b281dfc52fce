//! The boxes of common encryption (ISO/IEC 23001-7). The samples themselves stay as they are.

use quickfuzz_generate::Generate;

use super::boxes::Boxes;
use super::track::Placed;
use crate::media::movie::{Sample, Site, Writer};
use crate::parts::{Blob, Fill, words};

#[derive(Generate)]
pub(super) struct Protection {
    scheme: Scheme,
    /// Without one for each sample, there is a constant one.
    #[generate(with = |source| *source.pick(&[8, 16, 0]))]
    vector_len: usize,
    /// Each sample has a clear part and a protected one.
    subsamples: bool,
    /// For the key's identifier, and the initialisation vectors.
    identifiers: Fill,
    system_data: Option<Blob>,
}

words! {
    Scheme = "cenc cbcs cens cbc1";
}

impl Protection {
    /// §8.12 of the base format.
    pub fn scheme_information(&self, out: &mut Writer<'_>, original_format: &[u8; 4]) {
        let has_pattern = self.scheme.0.ends_with('s');
        out.boxed(b"sinf", &|out| {
            out.boxed(b"frma", &|out| out.put(original_format));
            out.full(b"schm", 0, 0, &|out| {
                out.put(self.scheme.0);
                out.values(2, &[1, 0]);
            });
            out.boxed(b"schi", &|out| {
                out.full(b"tenc", has_pattern.into(), 0, &|out| {
                    out.values(1, &[0, if has_pattern { 0x19 } else { 0 }, 1]);
                    out.numbers(Site::Length, 1, &[self.vector_len as u64]);
                    out.put(self.identifiers.bytes(16));
                    if self.vector_len == 0 {
                        out.measured(1, &self.identifiers.bytes(16));
                    }
                });
            });
        });
    }

    /// §8.1.
    pub fn system_header(&self, out: &mut Writer<'_>) {
        let Some(data) = self.system_data else { return };
        out.full(b"pssh", 1, 0, &|out| {
            out.put(data.fill.bytes(16));
            out.count(4, 1);
            out.put(self.identifiers.bytes(16));
            out.measured(4, &data.bytes());
        });
    }

    /// §7. `fragment` counts from 1, and is 0 for the samples of the movie box.
    pub fn sample_information(
        &self,
        out: &mut Writer<'_>,
        track: &Placed<'_>,
        fragment: usize,
        samples: &[Sample],
    ) {
        let (label, vector) = (track.label(fragment), self.identifiers.bytes(self.vector_len));
        out.full(b"saiz", 0, 0, &|out| {
            out.numbers(Site::Length, 1, &[vector.len() as u64 + 8 * u64::from(self.subsamples)]);
            out.count(4, samples.len());
        });
        let base = if fragment == 0 { 0 } else { out.position("fragment", fragment - 1) };
        out.table(b"saio", &[Site::Offset], &[out.position("vectors", label).wrapping_sub(base)]);
        out.full(b"senc", 0, u32::from(self.subsamples) << 1, &|out| {
            out.count(4, samples.len());
            out.mark("vectors", label);
            for sample in samples {
                out.put(&vector);
                if self.subsamples {
                    let len = sample.bytes.len() as u64;
                    out.count(2, 1);
                    out.numbers(Site::Length, 2, &[len % 16]);
                    out.numbers(Site::Length, 4, &[len - len % 16]);
                }
            }
        });
    }
}
