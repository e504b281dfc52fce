//! The two older containers of LZMA that xz reads: `.lzma` and lzip.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::amount::Amount;
use crate::archive::lzma::{Lzma, Packets};
use crate::parts::{Blob, Checksum, Claim, Number, Put};

/// The format of the LZMA SDK's own tool.
#[derive(Generate)]
pub(super) struct Alone {
    lzma: Lzma,
    packets: Packets,
    /// Only a stream with an end marker can do without its size.
    has_size: bool,
    size: Amount,
}

#[derive(Generate)]
pub(super) struct Lzip {
    #[generate(len = 1..=3)]
    members: Vec<LzipMember>,
    /// Lzip ignores it. It begins with so many bytes of the magic number.
    #[generate(chance = 0.3)]
    trailing_data: Option<(Number<0, 3>, Blob)>,
}

#[derive(Generate)]
struct LzipMember {
    version: Number<0, 1>,
    /// The dictionary has 2ⁿ bytes, less so many sixteenths.
    exponent: Number<17, 24>,
    #[generate(range = 0..8)]
    sixteenths: u8,
    packets: Packets,
    crc: Checksum,
    data_size: Amount,
    member_size: Claim,
}

const LZIP_MAGIC: &[u8] = b"LZIP";

impl Alone {
    pub fn encode(&self, out: &mut Output) {
        let mut stream = Output::new(out.room());
        let data = self.lzma.encode(&mut stream, &self.packets);
        let is_known = self.has_size || !self.lzma.has_end_marker;
        out.put(self.lzma.header());
        out.le64(if is_known { self.size.of(data.len(), 64) } else { u64::MAX });
        out.put(&*stream);
    }
}

impl Lzip {
    pub fn encode(&self, out: &mut Output) {
        self.members.iter().for_each(|member| member.encode(out));
        if let Some((magic, data)) = self.trailing_data {
            out.extend(LZIP_MAGIC.iter().take(magic.u8().into()));
            out.put(data.bytes());
        }
    }
}

impl LzipMember {
    fn encode(&self, out: &mut Output) {
        let start = out.len();
        out.put(LZIP_MAGIC);
        out.put([self.version.u8(), self.sixteenths << 5 | self.exponent.value(5) as u8]);
        let data = Lzma::USUAL.encode(out, &self.packets);
        out.le32(self.crc.of(crc32fast::hash(&data)));
        out.le64(self.data_size.of(data.len(), 64));
        if self.version.u8() > 0 {
            let size = self.member_size.u64(out.len() + 8 - start);
            out.le64(size);
        }
    }
}
