//! Content encodings (§5.1.4.1.31): how a track's frames are compressed or encrypted.

use quickfuzz_generate::Generate;

use super::elements::Elements;
use super::ids::*;
use crate::Output;
use crate::media::movie::{Coded, Writer};
use crate::parts::{Blob, Deflate};

/// The bits of a scope.
const FRAMES: u64 = 1;
const PRIVATE_DATA: u64 = 2;

#[derive(Generate)]
pub(super) enum ContentEncoding {
    #[generate(weight = 8)]
    Zlib {
        deflate: Deflate,
        /// The codec's private data is compressed too.
        #[generate(chance = 0.3)]
        private: bool,
    },
    /// Up to so many bytes that all frames begin with are left out.
    #[generate(weight = 6)]
    HeaderStripping(#[generate(range = 1..=4)] usize),
    /// As WebM has it, where a frame can say that it is not encrypted after all.
    #[generate(exotic, weight = 4)]
    Aes { key_id: Blob },
    /// The number of bzip2 or of LZO, for frames that are not compressed.
    #[generate(lie, weight = 3)]
    Mislabelled(#[generate(range = 1..=2)] u64),
}

impl ContentEncoding {
    /// Encodes the frames, and gives what undoing that needs: the stripped bytes, or the key's id.
    pub fn apply(&self, out: &Output, coded: &mut Coded) -> Vec<u8> {
        let frames = coded.samples.iter_mut().map(|sample| &mut sample.bytes);
        match *self {
            Self::Zlib { deflate, private } => {
                let private = Some(&mut coded.configuration).filter(|it| private && !it.is_empty());
                // Most frames are like the one before them.
                let mut last: Option<(Vec<u8>, Vec<u8>)> = None;
                for bytes in frames.chain(private) {
                    let known = last.take().filter(|(plain, _)| plain == bytes);
                    let packed =
                        known.map_or_else(|| out.nested(|out| deflate.zlib(out, bytes)), |it| it.1);
                    last = Some((std::mem::replace(bytes, packed.clone()), packed));
                }
                Vec::new()
            }
            Self::HeaderStripping(most) => {
                let mut frames: Vec<_> = frames.collect();
                let Some(first) = frames.first().map(|first| first.to_vec()) else {
                    return Vec::new();
                };
                let is_shared = |&len: &usize| {
                    frames.iter().all(|it| it.len() > len && it.get(..len) == first.get(..len))
                };
                let len = (1..=most).rfind(is_shared).unwrap_or(0);
                frames.iter_mut().for_each(|frame| drop(frame.drain(..len)));
                first[..len].to_vec()
            }
            Self::Aes { key_id } => {
                frames.for_each(|frame| frame.insert(0, 0));
                key_id.bytes()
            }
            Self::Mislabelled(_) => Vec::new(),
        }
    }

    pub fn describe(&self, out: &mut Writer<'_>, order: u64, settings: &[u8]) {
        const ZLIB: u64 = 0;
        const HEADER_STRIPPING: u64 = 3;
        const AES: u64 = 5;
        const COUNTER_MODE: u64 = 1;

        let (scope, compression) = match *self {
            Self::Zlib { private: true, .. } => (FRAMES | PRIVATE_DATA, Some(ZLIB)),
            Self::Zlib { .. } => (FRAMES, Some(ZLIB)),
            Self::Mislabelled(algorithm) => (FRAMES, Some(algorithm)),
            Self::HeaderStripping(_) => (FRAMES, Some(HEADER_STRIPPING)),
            Self::Aes { .. } => (FRAMES, None),
        };
        out.element(CONTENT_ENCODING, &|out| {
            out.value(CONTENT_ENCODING_ORDER, order);
            out.value(CONTENT_ENCODING_SCOPE, scope);
            out.value(CONTENT_ENCODING_TYPE, compression.is_none().into());
            match compression {
                Some(algorithm) => out.element(CONTENT_COMPRESSION, &|out| {
                    out.value(CONTENT_COMP_ALGO, algorithm);
                    if !settings.is_empty() {
                        out.bytes(CONTENT_COMP_SETTINGS, settings);
                    }
                }),
                None => out.element(CONTENT_ENCRYPTION, &|out| {
                    out.value(CONTENT_ENC_ALGO, AES);
                    out.bytes(CONTENT_ENC_KEY_ID, settings);
                    out.element(CONTENT_ENC_AES_SETTINGS, &|out| {
                        out.value(AES_SETTINGS_CIPHER_MODE, COUNTER_MODE);
                    });
                }),
            }
        });
    }
}
