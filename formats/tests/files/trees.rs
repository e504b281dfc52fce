//! Files as trees of parts.

use quickfuzz_formats::Profile;
use quickfuzz_formats::tree::{MOST_LEVELS, MOST_PARTS, Part};

use crate::support::{Files, depth, edited_at, rewritten};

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

fn files(name: &str, profile: Profile) -> impl Iterator<Item = (usize, Vec<u8>)> {
    Files::small(name, profile).fitting(30).enumerate()
}

/// `file` without the part `at` of the one that this path of indexes leads to.
fn without(file: &[u8], path: &[usize], at: usize) -> Part {
    edited_at(&Part::file(file), path, &|parts| drop(parts.remove(at)))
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
            [Part::file(&bytes[..bytes.len() * seed / 30]), Part::file(&bytes)]
        });
        let opened = files.filter(|file| depth(&rewritten(file)) > 0).count();
        assert!(opened >= 5, "{name}: {opened}");
    }
}

#[test]
fn messages_are_read_as_mail_and_settle_when_written_anew() {
    let is_mail = |file: &Vec<u8>| {
        let node = Part::file(file).open();
        node.is_some_and(|node| node.parts().iter().any(|part| part.kind().starts_with("mail")))
    };
    for (profile, least) in [(Profile::Valid, 100), (Profile::Hostile, 50)] {
        let messages: Vec<_> =
            Files::small("email", profile).fitting(100).filter(is_mail).collect();
        assert!(messages.len() >= least, "{}", messages.len());
        for (at, message) in messages.iter().enumerate() {
            let anew = rewritten(&Part::file(message));
            assert!(profile != Profile::Valid || rewritten(&anew).bytes() == anew.bytes(), "{at}");
            rewritten(&Part::file(&message[..message.len() * at / 100]));
        }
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
    assert_eq!(without(&movie(&boxed("free", b"1234")), &[], 1).bytes(), movie(&[]));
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
    assert_eq!(without(&movie(&element(b"\xec", b"\0")), &[1], 2).bytes(), movie(&[]));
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
