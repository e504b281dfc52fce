use super::*;
use crate::parts::Deflate;

#[test]
fn a_patch_of_the_content_gets_through_compression_and_checksums() {
    let gzip = |data: &[u8]| {
        let mut out = Writer::truthful();
        out.put([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3]);
        Deflate::USUAL.raw(&mut out, data);
        out.put([crc32fast::hash(data), data.len() as u32].map(u32::to_le_bytes).as_flattened());
        out.into_bytes()
    };
    let file = Part::file(&gzip(&gzip(b"one two")));
    let at = memchr::memmem::find(&file.content(), b"two").unwrap();
    assert_eq!(file.with_content(&[(at..at + 3, b"three")]).bytes(), gzip(&gzip(b"one three")));
}

#[test]
fn a_bomb_stays_packed() {
    let stream = |len| {
        let mut out = Writer::truthful();
        Deflate::USUAL.zlib(&mut out, &vec![0; len]);
        Part::file(&out)
    };
    assert_eq!(stream(1 << 20).open().unwrap().parts()[0].size(), 1 << 20);
    assert!(stream(2 << 20).open().is_none());
}
