//! The other formats that gzip decompresses, and that many of its readers therefore know.

mod compress;
mod lzh;
mod pack;

use quickfuzz_generate::Generate;

use self::compress::Compress;
use self::lzh::Lzh;
use self::pack::Pack;
use crate::Output;
use crate::archive::node::Content;
use crate::archive::zip::{Package, Storage};
use crate::parts::Word;

#[derive(Generate)]
pub(super) enum Relative {
    Compress(Compress),
    Pack(Pack),
    Lzh(Lzh),
    /// gzip reads the first entry, and warns of a second.
    #[generate(weight = 0.5)]
    Zip {
        name: Word,
        storage: Storage,
        #[generate(chance = 0.3)]
        second_name: Option<Word>,
    },
}

impl Relative {
    /// Appends a file that holds `content`.
    pub fn encode(&self, out: &mut Output, content: &Content) {
        let data = content.bytes(out);
        match self {
            Self::Compress(compress) => compress.encode(out, &data),
            Self::Pack(pack) => pack.encode(out, &data),
            Self::Lzh(lzh) => lzh.encode(out, &data),
            Self::Zip { name, storage, second_name } => {
                let mut package = Package::new(out);
                package.add(out, name, &data, *storage);
                second_name.iter().for_each(|name| package.add(out, name, &[], Storage::Stored));
                package.finish(out);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::process::Command;

    use quickfuzz_generate::Generator;

    use super::*;
    use crate::parts::Fill;

    #[test]
    fn gzip_finds_the_data_in_each() {
        let generator = Generator::<(Relative, Fill)>::new().unwrap();
        let (file, mut magic_numbers) = (tempfile::NamedTempFile::new().unwrap(), HashSet::new());
        for seed in 0..120 {
            let (relative, fill) = generator.generate(seed);
            let content = Content::Windows((seed * seed * seed / 32) as u32, fill);
            let mut out = Output::new(1 << 20);
            let data = content.bytes(&out);
            relative.encode(&mut out, &content);
            std::fs::write(&file, &*out).unwrap();
            let gzip = Command::new("gzip").arg("-dc").arg(file.path()).output().unwrap();
            let is_warned = matches!(relative, Relative::Zip { second_name: Some(_), .. });
            assert_eq!(gzip.status.code(), Some(if is_warned { 2 } else { 0 }), "seed {seed}");
            assert!(gzip.stdout == data, "seed {seed}");
            magic_numbers.insert(out[..2].to_vec());
        }
        assert_eq!(magic_numbers.len(), 4);
    }
}
