//! Encapsulated PostScript 3.0: one page, and its previews (§5, §6).

use quickfuzz_generate::Generate;

use super::document::Script;
use super::tiff::TiffPreview;
use crate::document::excess::Vastness;
use crate::document::imaging::hex;
use crate::document::metafile::Metafile;
use crate::parts::{Blob, Boundary, Claim, Fill, Part, Put};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct Eps {
    #[generate(with = |source| *source.pick(&["3.0 EPSF-3.0", "3.0 EPSF-3.0", "2.0 EPSF-2.0", "2.0 EPSF-1.2"]))]
    version: &'static str,
    #[generate(chance = 0.4)]
    interchange_preview: Option<Interchange>,
    /// These start with a binary header, which readers that look for `%!` refuse.
    #[generate(exotic, weight = 20)]
    container: Option<Container>,
    #[generate(lie, weight = 6)]
    false_container: Option<(Container, FalseExtent)>,
    script: Script,
}

/// A bitmap in comments (§6).
#[derive(Generate)]
struct Interchange {
    #[generate(range = 1..=24)]
    size: [usize; 2],
    #[generate(with = |source| *source.pick(&[1, 8, 2, 4]))]
    depth: usize,
    /// Of the width, the height, the depth and the number of lines.
    claims: [Claim; 4],
    /// It is stated for the width, the height and the number of lines.
    #[generate(lie)]
    vast: Option<Vastness>,
    pixels: Fill,
    end: Part,
}

#[derive(Generate)]
enum Container {
    /// §5.2.
    #[generate(weight = 4)]
    Dos {
        preview: Preview,
        preview_comes_first: bool,
        has_checksum: bool,
    },
    AppleSingle(Blob),
    MacBinary(Blob),
}

#[derive(Generate)]
enum Preview {
    Tiff(TiffPreview),
    Metafile(Metafile),
}

/// The offset or the length of the program or of the preview, and what it is said to be.
#[derive(Clone, Copy, Generate)]
struct FalseExtent(#[generate(range = 0..4)] usize, Boundary);

impl Encode for Eps {
    fn encode(&self, out: &mut Output) {
        let preview =
            out.nested(|out| self.interchange_preview.iter().for_each(|it| it.write(out)));
        let first_line = format!("%!PS-Adobe-{}", self.version);
        let program = out.nested(|out| self.script.write(out, &first_line, &preview, &[]));
        match (&self.false_container, &self.container) {
            (Some((container, lie)), _) => container.write(out, &program, Some(*lie)),
            (None, Some(container)) => container.write(out, &program, None),
            (None, None) => out.put(program),
        }
    }
}

impl Interchange {
    fn write(&self, out: &mut Output) {
        let [width, height] = self.size;
        let row_len = (width * self.depth).div_ceil(8);
        out.put("%%BeginPreview:");
        let [across, down] = self.vast.map_or(self.size, |side| [side.0 as usize; 2]);
        for (claim, actual) in self.claims.iter().zip([across, down, self.depth, down]) {
            write!(out, " {}", claim.u32(actual) as i32);
        }
        for row in self.pixels.bytes(row_len * height).chunks(row_len) {
            out.put("\n% ");
            out.put(hex(row));
        }
        out.push(b'\n');
        self.end.write(out, |out| out.put("%%EndPreview\n"));
    }
}

impl Container {
    fn write(&self, out: &mut Output, program: &[u8], lie: Option<FalseExtent>) {
        let stated = |actual: [usize; 4]| {
            let mut fields = actual.map(|it| it as u32);
            lie.inspect(|FalseExtent(at, value)| fields[*at] = value.value(32) as u32);
            fields
        };
        match self {
            Self::Dos { preview, preview_comes_first, has_checksum } => {
                const HEADER_LEN: usize = 30;

                let picture = out.nested(|out| preview.encode(out));
                let (starts, parts) = match preview_comes_first {
                    true => ([picture.len(), 0], [&picture, program]),
                    false => ([0, program.len()], [program, &picture]),
                };
                let [start, picture_start] = starts.map(|it| HEADER_LEN + it);
                let [a, b, c, d] = stated([start, program.len(), picture_start, picture.len()]);
                let is_tiff = matches!(preview, Preview::Tiff(..));
                let previews = if is_tiff { [0, 0, c, d] } else { [c, d, 0, 0] };
                let fields = [0xc6d3_d0c5, a, b].into_iter().chain(previews);
                let sum = fields.inspect(|&it| out.le32(it)).fold(0, |sum, it| sum ^ it ^ it >> 16);
                out.le16(if *has_checksum { sum as u16 } else { 0xffff });
                parts.iter().for_each(|part| out.put(part));
            }
            Self::AppleSingle(resources) => {
                const HEADER_LEN: usize = 50;

                let end = HEADER_LEN + program.len();
                let [a, b, c, d] = stated([HEADER_LEN, program.len(), end, resources.len]);
                [0x0005_1600, 0x0002_0000, 0, 0, 0, 0].into_iter().for_each(|it| out.be32(it));
                out.be16(2);
                [1, a, b, 2, c, d].into_iter().for_each(|it| out.be32(it));
                out.put([program, &resources.bytes()].concat());
            }
            Self::MacBinary(resources) => {
                const BLOCK: usize = 128;

                let mut header = b"\0\x07picture".to_vec();
                header.resize(65, 0);
                header.extend(b"EPSFnone");
                header.resize(83, 0);
                let [_, data_len, _, resources_len] = stated([0, program.len(), 0, resources.len]);
                header.be32(data_len);
                header.be32(resources_len);
                for mut part in [header, program.to_vec(), resources.bytes()] {
                    part.resize(part.len().next_multiple_of(BLOCK), 0);
                    out.put(part);
                }
            }
        }
    }
}

impl Encode for Preview {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Tiff(file) => file.encode(out),
            Self::Metafile(file) => out.put(file.bytes()),
        }
    }
}
