//! The trees of compressed files.

use std::process::Command;

use quickfuzz_formats::Profile;
use quickfuzz_formats::tree::Part;

use crate::support::Files;

/// The formats whose data has the newer compressors, and a command that prints that data.
const UNPACKERS: [(&str, &[&str]); 5] = [
    ("xz", &["xz", "-dc"]),
    ("zstd", &["zstd", "-dc"]),
    ("bzip2", &["bzip2", "-dc"]),
    ("7z", &["7z", "x", "-so", "-px"]),
    ("zip", &["unzip", "-p"]),
];

fn printed(command: &[&str], file: &[u8]) -> Option<Vec<u8>> {
    let path = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&path, file).unwrap();
    let output = Command::new(command[0]).args(&command[1..]).arg(path.path()).output().unwrap();
    output.status.success().then_some(output.stdout)
}

/// With its framing and its compression written anew, around the same data.
fn repacked(part: &Part) -> Option<Part> {
    let mut node = part.open().filter(|_| part.kind() != "member data")?;
    for part in node.parts_mut() {
        *part = repacked(part).unwrap_or_else(|| part.clone());
    }
    Some(node.close())
}

#[test]
fn a_tree_that_is_written_anew_unpacks_to_the_same_data() {
    for (name, command) in UNPACKERS {
        let mut opened = 0;
        for (seed, file) in Files::small(name, Profile::Valid).fitting(30).enumerate() {
            let Some(anew) = repacked(&Part::file(&file)) else { continue };
            let Some(data) = printed(command, &file) else { continue };
            assert!(printed(command, anew.bytes()) == Some(data), "{name} {seed}");
            assert!(repacked(&anew).unwrap().bytes() == anew.bytes(), "{name} {seed}");
            opened += 1;
        }
        assert!(opened >= 15, "{name}: {opened}");
    }
}

#[test]
fn damaged_files_are_read_as_far_as_they_can_be() {
    for (name, _) in UNPACKERS {
        let mut opened = 0;
        for (seed, mut file) in Files::small(name, Profile::Mixed).fitting(600).enumerate() {
            if let (Some(at), 0) = ((seed * 7919).checked_rem(file.len()), seed % 2) {
                file[at] ^= 1 << (seed / 2 % 8);
            }
            opened += usize::from(repacked(&Part::file(&file)).is_some());
        }
        assert!(opened >= 100, "{name}: {opened}");
    }
}
