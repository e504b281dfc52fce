//! What the data models promise beyond the tests that every model has.

use quickfuzz_formats::Profile;
use quickfuzz_formats::tree::{MOST_LEVELS, MOST_PARTS, Part};

use crate::support::{Files, depth, edited_at, rewritten};

#[test]
fn writing_a_tree_anew_gives_its_very_bytes() {
    for format in ["cbor", "msgpack"] {
        let mut opened = 0;
        for bytes in Files::small(format, Profile::Valid).budget(8 << 10).fitting(200) {
            let file = Part::file(&bytes);
            let is_own = |part: &Part| part.kind().starts_with(format);
            opened += usize::from(file.open().is_some_and(|it| it.parts().iter().any(is_own)));
            assert_eq!(rewritten(&file).bytes(), bytes);
        }
        assert!(opened >= 140, "{format}: {opened}");
    }
}

#[test]
fn a_hostile_file_is_read_if_it_can_be() {
    for format in ["cbor", "msgpack"] {
        let files = Files::small(format, Profile::Hostile).budget(8 << 10).fitting(200);
        let opened = files.filter(|bytes| depth(&rewritten(&Part::file(bytes))) > 0).count();
        assert!(opened >= 20, "{format}: {opened}");
    }
}

#[test]
fn counts_and_lengths_are_mended() {
    let drop_first = &|parts: &mut Vec<Part>| drop(parts.remove(0));
    let lengthen = &|parts: &mut Vec<Part>| parts[0] = parts[0].with_bytes(vec![b'x'; 40]);
    let long = |head: &[u8]| [head, &[b'x'; 40]].concat();

    let cbor = Part::file(b"\xa2\x01\x9f\x02\x03\xff\x04\x61a");
    assert_eq!(edited_at(&cbor, &[], drop_first).bytes(), b"\xa1\x04\x61a");
    assert_eq!(edited_at(&cbor, &[0, 1], drop_first).bytes(), b"\xa2\x01\x9f\x03\xff\x04\x61a");
    assert!(edited_at(&cbor, &[1, 1], lengthen).bytes().ends_with(&long(b"\x04\x78\x28")));

    let msgpack = Part::file(b"\xdc\0\x02\xc0\xd4\x07a");
    assert_eq!(edited_at(&msgpack, &[], drop_first).bytes(), b"\xdc\0\x01\xd4\x07a");
    assert_eq!(edited_at(&msgpack, &[1], lengthen).bytes(), long(b"\xdc\0\x02\xc0\xc7\x28\x07"));
    let lying = msgpack.open().unwrap().close_with_lie(0, &|count| count + 1).unwrap();
    assert_eq!(lying.bytes(), b"\xdc\0\x03\xc0\xd4\x07a");
}

#[test]
fn what_lies_too_deep_or_too_far_is_one_part() {
    for (open, close) in [(&b"\x9f"[..], &b"\xff"[..]), (b"\x81", b""), (b"\x91", b"")] {
        let bytes = [open.repeat(1000), vec![0], close.repeat(1000)].concat();
        assert_eq!(depth(&Part::file(&bytes)), MOST_LEVELS.into());
    }
    let count = MOST_PARTS as u32 + 2;
    let array = [&[0xdd], &count.to_be_bytes()[..], &vec![0; count as usize]].concat();
    assert!(edited_at(&Part::file(&array), &[], &|_| {}).bytes() == array);
}

#[test]
fn an_extended_time_has_no_fraction_beside_a_float() {
    let only = ["Tagged::ExtendedTime", "Seconds::Fractional"];
    let files = Files::of("cbor").profile(Profile::Valid).only(&only).fitting(200);
    let bytes: Vec<u8> = files.flatten().collect();
    // Tag 1001, the head of a map, the key of the base time, and the head of a double.
    let count = |map| bytes.windows(5).filter(|it| *it == [0x03, 0xe9, map, 0x01, 0xfb]).count();
    assert!(count(0xa1) > 0);
    assert_eq!(count(0xa2), 0);
}

#[test]
fn some_texts_end_in_an_escape_and_some_fill_the_budget_with_brackets() {
    for format in ["toml", "yaml"] {
        let (mut in_escape, mut deep) = (0, 0);
        for file in Files::of(format).size(20).fitting(10_000) {
            in_escape += usize::from(file.ends_with(b"\\"));
            deep += usize::from(memchr::memchr_iter(b'[', &file).count() > 175_000);
            if in_escape >= 3 && deep >= 3 {
                break;
            }
        }
        assert!(in_escape >= 3 && deep >= 3, "{format}: {in_escape}, {deep}");
    }
}
