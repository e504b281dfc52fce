use super::*;
use crate::parts::Deflate;
use crate::{Options, Profile};

/// The formats whose files have a tree, and whether writing one anew gives its very bytes.
const FORMATS: [(&str, bool); 26] = [
    ("png", false),
    ("jpeg", false),
    ("gif", false),
    ("tiff", false),
    ("wav", false),
    ("ogg", false),
    ("ttf", false),
    ("x509", true),
    ("crt", false),
    ("pdf", false),
    ("zip", false),
    ("docx", false),
    ("tar", false),
    ("gzip", false),
    ("xz", false),
    ("zstd", false),
    ("bzip2", false),
    ("7z", false),
    ("xlsx", false),
    ("email", false),
    ("xml", true),
    ("html", true),
    ("json", true),
    ("python", true),
    ("css", true),
    ("lisp", true),
];

fn files(name: &str, profile: Profile) -> impl Iterator<Item = (u64, Vec<u8>)> {
    let format = crate::all().find(|format| format.name() == name).unwrap();
    let options = Options { profile, size: 8, budget: 32 << 10, ..Options::default() };
    let model = format.model(&options).unwrap();
    (0..30).filter_map(move |seed| Some((seed, model.generate(seed).ok()?)))
}

/// With every part of it written anew.
fn rewritten(part: &Part) -> Part {
    let Some(mut node) = part.open() else { return part.clone() };
    node.parts_mut().iter_mut().for_each(|part| *part = rewritten(part));
    node.close()
}

fn depth(part: &Part) -> usize {
    part.open().map_or(0, |node| 1 + node.parts().iter().map(depth).max().unwrap_or(0))
}

/// `file` without the item that this path of indexes leads to.
fn without(file: &Part, path: &[usize]) -> Part {
    let mut node = file.open().unwrap();
    match path {
        [at] => drop(node.parts_mut().remove(*at)),
        _ => node.parts_mut()[path[0]] = without(&node.parts()[path[0]], &path[1..]),
    }
    node.close()
}

#[test]
fn reading_and_writing_back_changes_nothing() {
    for (name, is_exact) in FORMATS {
        let mut opened = 0;
        for (seed, bytes) in files(name, Profile::Valid) {
            let file = Part::file(&bytes);
            let Some(node) = file.open() else { continue };
            opened += 1;
            assert!(node.close().bytes() == bytes, "{name} {seed}");
            let anew = rewritten(&file);
            assert!(!is_exact || anew.bytes() == bytes, "{name} {seed}");
            assert!(rewritten(&anew).bytes() == anew.bytes(), "{name} {seed}");
        }
        assert!(opened >= 15, "{name}: {opened}");
    }
}

#[test]
fn a_hostile_file_is_read_as_far_as_it_can_be() {
    for (name, _) in FORMATS {
        let files = files(name, Profile::Hostile).flat_map(|(seed, bytes)| {
            [Part::file(&bytes[..bytes.len() * seed as usize / 30]), Part::file(&bytes)]
        });
        let opened = files.filter(|file| depth(&rewritten(file)) > 0).count();
        assert!(opened >= 5, "{name}: {opened}");
    }
}

#[test]
fn a_block_is_indented_for_its_place() {
    let mut blocks = Part::file(b"a:\n    b:\n        c\nd:\n  e\n").open().unwrap();
    let [first, mut second] = [0, 1].map(|at| blocks.parts()[at].open().unwrap());
    second.parts_mut()[1] = first.parts()[1].clone();
    blocks.parts_mut()[1] = second.close();
    assert_eq!(blocks.close().bytes(), b"a:\n    b:\n        c\nd:\n  b:\n      c\n");
}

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
fn exactly_one_length_lies() {
    let node = Part::file(b"\x30\x06\x02\x01\x05\x02\x01\x06").open().unwrap();
    let lying = node.close_with_lie(9, &|len| len + 1).unwrap();
    assert_eq!(lying.bytes(), b"\x30\x07\x02\x01\x05\x02\x01\x06");
    assert!(Part::file(b"[1]").open().unwrap().close_with_lie(0, &|len| len + 1).is_none());
}

#[test]
fn the_samples_of_an_mp4_are_found_after_a_box_before_them_is_gone() {
    let boxed = |kind: &str, payload: &[u8]| {
        [&(payload.len() as u32 + 8).to_be_bytes(), kind.as_bytes(), payload].concat()
    };
    let movie = |free: &[u8]| {
        let offset = (12 + free.len() + 60 + 8) as u8;
        let table = boxed("stco", &[0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, offset]);
        let moov = ["stbl", "minf", "mdia", "trak", "moov"]
            .iter()
            .fold(table, |it, kind| boxed(kind, &it));
        let file = [&boxed("ftyp", b"isom"), free, &moov, &boxed("mdat", b"sample")].concat();
        assert_eq!(&file[offset.into()..], b"sample");
        file
    };
    assert_eq!(without(&Part::file(&movie(&boxed("free", b"1234"))), &[1]).bytes(), movie(&[]));
}

#[test]
fn the_cluster_of_a_matroska_file_is_found_after_an_element_before_it_is_gone() {
    let element = |id: &[u8], data: &[u8]| [id, &[0x80 | data.len() as u8], data].concat();
    let movie = |void: &[u8]| {
        let seek = element(b"\x4d\xbb", &element(b"\x53\xac", &[18 + void.len() as u8]));
        let summed = [element(b"\xbf", &crc32fast::hash(&seek).to_le_bytes()), seek].concat();
        let index = element(b"\x11\x4d\x9b\x74", &summed);
        assert_eq!(index.len(), 18);
        let segment = [&index, void, &element(b"\x1f\x43\xb6\x75", b"\xe7\x81\0")].concat();
        [element(b"\x1a\x45\xdf\xa3", b""), element(b"\x18\x53\x80\x67", &segment)].concat()
    };
    assert_eq!(without(&Part::file(&movie(&element(b"\xec", b"\0"))), &[1, 2]).bytes(), movie(&[]));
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

#[test]
fn what_lies_too_deep_or_too_far_is_one_part() {
    let nested = |open: &[u8], close: &[u8]| [open.repeat(1000), close.repeat(1000)].concat();
    for bytes in [
        nested(b"[", b"]"),
        nested(b"(", b")"),
        nested(b"<a>", b"</a>"),
        nested(b"\x30\x80", b"\0\0"),
    ] {
        let file = Part::file(&bytes);
        assert_eq!(depth(&file), MOST_LEVELS.into());
        assert!(rewritten(&file).bytes() == bytes);
    }
    let lines = b"a\n".repeat(MOST_PARTS + 2);
    let node = Part::file(&lines).open().unwrap();
    assert_eq!((node.parts().len(), node.parts()[MOST_PARTS - 1].size()), (MOST_PARTS, 6));
}
