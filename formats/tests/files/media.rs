//! The files of the containers' models, and their trees.

use std::process::{Command, Stdio};

use memchr::memmem;
use quickfuzz_formats::Profile;
use quickfuzz_formats::tree::{Node, Part};

use crate::support::{Files, edited, rewritten};

const FORMATS: [&str; 4] = ["flac", "webp", "mp4", "mkv"];

fn files(name: &str, profile: Profile, only: &[&str]) -> impl Iterator<Item = Vec<u8>> + use<> {
    Files::small(name, profile).size(20).only(only).fitting(60)
}

fn without(file: &[u8], is_dropped: impl Fn(&Part) -> bool) -> Part {
    edited(&Part::file(file), &|parts| parts.retain(|part| !is_dropped(part)))
}

fn count(part: &Part, kind: &str) -> usize {
    let inside = |node: Node| node.parts().iter().map(|it| count(it, kind)).sum();
    usize::from(part.kind() == kind) + part.open().map_or(0, inside)
}

/// What `command` prints of `file`, if it succeeds.
fn output(command: &str, file: &[u8]) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), file).unwrap();
    let mut shell = Command::new("sh");
    let run =
        shell.args(["-c", command]).current_dir(&folder).stdin(Stdio::null()).output().unwrap();
    run.status.success().then_some(run.stdout)
}

#[test]
fn a_file_that_was_written_anew_stays_as_it_is() {
    for (name, kind) in
        FORMATS.into_iter().zip(["flac frame", "riff chunk", "iso box", "ebml element"])
    {
        let mut opened = 0;
        for bytes in files(name, Profile::Valid, &[]) {
            let anew = rewritten(&Part::file(&bytes));
            assert!(rewritten(&anew).bytes() == anew.bytes(), "{name}");
            opened += usize::from(count(&anew, kind) > 0);
        }
        // An ID3v2 tag hides the signature of FLAC.
        assert!(opened >= 50, "{name}: {opened}");
    }
}

#[test]
fn a_hostile_file_is_read_as_far_as_it_can_be() {
    for name in FORMATS {
        let files = files(name, Profile::Hostile, &[]).zip(0..).flat_map(|(bytes, share)| {
            [Part::file(&bytes[..bytes.len() * share / 60]), Part::file(&bytes)]
        });
        let opened = files.filter(|file| rewritten(file).open().is_some()).count();
        assert!(opened >= 50, "{name}: {opened}");
    }
}

#[test]
fn flac_decodes_after_its_last_metadata_blocks_are_gone() {
    let is_optional = |part: &Part| part.kind() == "flac block" && part.bytes()[0] & 0x7f != 0;
    let mut changed = 0;
    for bytes in files("flac", Profile::Valid, &[]).take(20) {
        let edited = without(&bytes, is_optional);
        assert!(output("flac -t in", edited.bytes()).is_some());
        changed += usize::from(edited.size() < bytes.len());
    }
    assert!(changed >= 10, "{changed}");
}

#[test]
fn the_samples_of_a_fragment_are_found_after_a_box_in_it_is_gone() {
    const SUMS: &str = "ffprobe -v error -show_data_hash crc32 -show_entries packet=data_hash in";

    let is_header = |part: &Part| part.kind() == "iso box" && part.bytes()[4..8] == *b"mfhd";
    for bytes in files("mp4", Profile::Valid, &["Arrangement::Fragmented"]).take(6) {
        let edited = without(&bytes, is_header);
        let packets = output(SUMS, &bytes).unwrap();
        assert!(edited.size() < bytes.len() && !packets.is_empty());
        assert!(output(SUMS, edited.bytes()).unwrap() == packets);
    }
}

/// FFmpeg refuses a track with two of them.
#[test]
fn a_track_has_one_stereo_box_however_many_descriptions_it_has() {
    fn tracks(part: &Part) -> Vec<Part> {
        if part.kind() == "iso box" && part.bytes()[4..8] == *b"trak" {
            return vec![part.clone()];
        }
        part.open().map_or(Vec::new(), |node| node.parts().iter().flat_map(tracks).collect())
    }

    let files = files("mp4", Profile::Valid, &["Content::Video", "Property::Stereoscopic"]);
    let tracks = files.flat_map(|bytes| tracks(&Part::file(&bytes)));
    let boxes = tracks.map(|track| memmem::find_iter(track.bytes(), "st3d").count());
    assert_eq!(boxes.max(), Some(1));
}

#[test]
fn tags_are_about_attachments_that_are_there() {
    const ATTACHMENTS: &[u8] = b"\x19\x41\xa4\x69";
    const FIRST_AS_TARGET: &[u8] = b"\x63\xc6\x81\x01";
    const ALL_AS_TARGET: &[u8] = b"\x63\xc6\x81\x00";

    let has = |file: &[u8], element| memmem::find(file, element).is_some();
    let mut files: Vec<_> = files("mkv", Profile::Valid, &["Target::Attachment"]).collect();
    files.retain(|file| !has(file, ATTACHMENTS));
    assert!(files.iter().any(|file| has(file, ALL_AS_TARGET)));
    assert!(!files.iter().any(|file| has(file, FIRST_AS_TARGET)));
}

#[test]
fn an_edit_leaves_a_delayed_track_something_to_show() {
    const FLAGS: &str =
        "ffprobe -v error -select_streams v:0 -show_entries packet=flags -of csv in";

    let only = ["Content::Video", "Track::edits", "SampleTable::composition"];
    for bytes in files("mp4", Profile::Valid, &only).take(12) {
        let packets = String::from_utf8(output(FLAGS, &bytes).unwrap()).unwrap();
        let is_discarded = |packet: &str| packet.contains('D');
        assert!(!packets.lines().all(is_discarded), "{packets}");
    }
}
