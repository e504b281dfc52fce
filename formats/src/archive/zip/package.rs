//! Well-formed ZIP files, for the formats that are packages of named parts.
//!
//! The parts are taken as they come, so a model can repeat a name or leave one out.

use quickfuzz_generate::Generate;

use super::records::{Central, DESCRIPTOR, HAS_DESCRIPTOR, Header, IS_UTF8, Totals};
use crate::Output;
use crate::parts::{Deflate, Put};

/// 1 January 1980, the earliest.
const DOS_TIME: u32 = 0x0021_0000;

/// How a part is kept. It has no lies, so that a reader always gets to the part's own.
#[derive(Clone, Copy, Generate, PartialEq)]
pub(crate) enum Storage {
    /// Deflating a part takes longer than making it, and shows a reader the same part.
    #[generate(weight = 24)]
    Stored,
    Deflated,
    /// Deflated, with the checksum and the sizes after the data.
    Streamed,
}

/// A package that is being appended to an output: `add` each part, then `finish`.
pub(crate) struct Package {
    start: usize,
    directory: Output,
    parts: usize,
}

impl Package {
    pub fn new(out: &Output) -> Self {
        let mut directory = Output::new(out.room());
        directory.reserve(1000);
        Self { start: out.len(), directory, parts: 0 }
    }

    /// Appends a part. It has no extra fields, as OpenDocument asks of its `mimetype`.
    pub fn add(&mut self, out: &mut Output, name: &str, data: &[u8], storage: Storage) {
        let packed = match storage {
            Storage::Stored => data,
            _ => &out.nested(|out| Deflate::USUAL.raw(out, data)),
        };
        let streamed = storage == Storage::Streamed;
        let header = Header {
            version_needed: 20,
            flags: (u16::from(streamed) * HAS_DESCRIPTOR) | (u16::from(!name.is_ascii()) * IS_UTF8),
            method: if storage == Storage::Stored { 0 } else { 8 },
            dos_time: DOS_TIME,
            crc: crc32fast::hash(data),
            packed: packed.len() as u32,
            unpacked: data.len() as u32,
            name_len: name.len() as u16,
            name: name.as_bytes(),
            ..Header::default()
        };
        let offset = (out.len() - self.start) as u32;
        if streamed {
            Header { crc: 0, packed: 0, unpacked: 0, ..header }.write_local(out);
            out.put([packed, DESCRIPTOR].concat());
            [header.crc, header.packed, header.unpacked].into_iter().for_each(|it| out.le32(it));
        } else {
            header.write_local(out);
            out.put(packed);
        }
        Central { made_by: 20, header, offset, ..Central::default() }.write(&mut self.directory);
        self.parts += 1;
    }

    /// Appends the directory, which can count up to 65,535 parts.
    pub fn finish(self, out: &mut Output) {
        let offset = out.len() - self.start;
        out.put(&*self.directory);
        Totals::new(self.parts, offset, out.len() - self.start).write_end(out, 0);
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn unzip_reads_back_each_kind_of_storage() {
        let mut out = Output::new(1 << 20);
        let mut package = Package::new(&out);
        package.add(&mut out, "mimetype", b"one ", Storage::Stored);
        package.add(&mut out, "a/b.xml", b"two ", Storage::Deflated);
        package.add(&mut out, "empty", b"", Storage::Deflated);
        package.add(&mut out, "é", b"three", Storage::Streamed);
        package.finish(&mut out);
        assert_eq!(&out[30..42], b"mimetypeone ");

        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &*out).unwrap();
        let printed = Command::new("unzip").arg("-p").arg(file.path()).output().unwrap();
        assert!(printed.status.success(), "{printed:?}");
        assert_eq!(printed.stdout, b"one two three");
    }
}
