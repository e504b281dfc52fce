//! What the readers of `tests/models` do not look at, and the trees.

use std::process::Command;

use quickfuzz_formats::Profile;
use quickfuzz_formats::tree::Part;

use crate::support::{Files, edited, rewritten};

fn files(name: &str, profile: Profile, count: u64, without: &[&str]) -> Vec<Vec<u8>> {
    Files::small(name, profile).size(20).without(without).fitting(count).collect()
}

/// What a command prints on its two streams for `file`, whose path is its last argument.
fn run(command: &str, file: &[u8]) -> [String; 2] {
    let path = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&path, file).unwrap();
    let output = Command::new("timeout")
        .arg("20")
        .args(command.split(' '))
        .arg(path.path())
        .output()
        .unwrap();
    let streams =
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    assert!(output.status.success(), "{command}: {}", streams[1]);
    streams
}

/// With `more` after the bytes of each part of this kind.
fn lengthened(file: &[u8], kind: &str, more: &[u8]) -> Vec<u8> {
    let edit = |parts: &mut Vec<Part>| {
        for part in parts.iter_mut().filter(|part| part.kind() == kind) {
            *part = part.with_bytes([part.bytes(), more].concat());
        }
    };
    edited(&Part::file(file), &edit).bytes().to_vec()
}

fn assert_checksums_are_right(capture: &[u8]) -> usize {
    let [printed, _] = run("tcpdump -nn -vv -r", capture);
    for complaint in
        ["bad cksum", "incorrect", "bad udp cksum", "wrong icmp cksum", "bad icmp6 cksum"]
    {
        assert!(!printed.contains(complaint), "{printed}");
    }
    printed.matches("(correct)").count() + printed.matches("sum ok").count()
}

#[test]
fn dwarf_is_read_without_a_warning() {
    let mut units = 0;
    // readelf 2.40 misreads older units beside a type unit, and an implicit constant that ends one.
    for file in files("elf", Profile::Valid, 60, &["UnitKind::Type", "Form::Implicit"]) {
        let [printed, warnings] =
            run("readelf -wN --debug-dump=info,abbrev,rawline,aranges,frames", &file);
        assert_eq!(warnings, "");
        units += printed.matches("Compilation Unit @").count();
    }
    assert!(units >= 20, "{units}");
}

#[test]
fn every_function_ends() {
    // What the interpreter lacks, what can stop it before any export runs, and what takes memory.
    let without = [
        "Module::types",
        "Module::imports",
        "Module::start",
        "Mode::Active",
        "MemoryInstruction::Grow",
        "TableInstruction::Grow",
    ];
    let modules = files("wasm", Profile::Valid, 60, &without);
    let run =
        |module: &Vec<u8>| run("wasm-interp --enable-all --run-all-exports", module)[0].clone();
    let results: String = modules.iter().map(run).collect();
    assert!(results.lines().filter(|line| !line.contains("error")).count() >= 10, "{results}");
}

#[test]
fn packets_have_right_checksums_also_after_an_edit() {
    let (mut checked, mut changed) = (0, 0);
    for capture in files(
        "pcap",
        Profile::Valid,
        40,
        &["Datagram::fragments", "Message::Error", "SnapLen::Short"],
    ) {
        checked += assert_checksums_are_right(&capture);
        let longer = lengthened(&capture, "payload", b"odd");
        changed += usize::from(longer.len() > capture.len());
        assert_checksums_are_right(&longer);
    }
    assert!(checked >= 40 && changed >= 15, "{checked}, {changed}");
}

#[test]
fn a_module_validates_with_longer_functions() {
    const NOP: u8 = 1;
    let edit = |parts: &mut Vec<Part>| {
        if let [_, code] = &mut parts[..]
            && code.kind() == "wasm code"
        {
            *code = code.with_bytes([&[NOP; 200], code.bytes()].concat());
        }
    };
    for module in files("wasm", Profile::Valid, 20, &[]) {
        let longer = edited(&Part::file(&module), &edit);
        assert!(longer.size() > module.len());
        run("wasm-validate --enable-all", longer.bytes());
    }
}

#[test]
fn a_section_that_has_outgrown_its_place_is_found() {
    for file in files("elf", Profile::Valid, 20, &["Kind::Core", "Image::lacks_section_headers"]) {
        assert!(rewritten(&Part::file(&file)).bytes() == file);
        let edit = |parts: &mut Vec<Part>| {
            if let Some(last) = parts.last().filter(|part| part.kind() == "elf string") {
                parts.push(last.with_bytes(b"outgrown\0".to_vec()));
            }
        };
        let [printed, warnings] =
            run("readelf -p .shstrtab", edited(&Part::file(&file), &edit).bytes());
        assert!(printed.contains("outgrown") && warnings.is_empty(), "{printed}{warnings}");
    }
}

#[test]
fn any_file_is_read_as_far_as_it_can_be_and_settles_when_written_anew() {
    for name in ["elf", "wasm", "pcap"] {
        for bytes in files(name, Profile::Valid, 30, &[]) {
            assert!(Part::file(&bytes).open().unwrap().close().bytes() == bytes, "{name}");
            let once = rewritten(&Part::file(&bytes));
            assert!(rewritten(&once).bytes() == once.bytes(), "{name}");
        }
        let mut opened = 0;
        for (share, bytes) in (0..30).cycle().zip(files(name, Profile::Hostile, 300, &[])) {
            for file in [&bytes[..bytes.len() * share / 30], &bytes].map(Part::file) {
                let emptied = edited(&file, &|parts| parts.retain(|part| !part.is_item()));
                let _ = (
                    rewritten(&emptied),
                    file.open().and_then(|it| it.close_with_lie(share, &|_| u64::MAX)),
                );
                opened += usize::from(rewritten(&file).open().is_some());
            }
        }
        assert!(opened >= 150, "{name}: {opened}");
    }
}
