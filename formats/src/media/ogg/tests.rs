//! The validator of the standing tests reads only pages. These have real decoders play the sound.

use std::process::Command;

use quickfuzz_generate::{Generate, Generator};

use super::{Opus, Packets, Paging, Vorbis};
use crate::Output;

const SEEDS: std::ops::Range<u64> = 0..60;

fn generator<C: Generate>() -> Generator<(C, Paging)> {
    Generator::builder().size(400).build().unwrap()
}

/// The number of 16-bit samples that `decoder` makes of a stream, without a complaint.
fn decoded(packets: &Packets, paging: &Paging, decoder: &str) -> u64 {
    let (folder, mut out) = (tempfile::tempdir().unwrap(), Output::new(1 << 20));
    paging.pages(packets, 1, 0).iter().for_each(|page| page.encode(&mut out, 0));
    std::fs::write(folder.path().join("in.ogg"), &*out).unwrap();
    let run = Command::new("sh").args(["-c", decoder]).current_dir(&folder).output().unwrap();
    let complaints = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && complaints.is_empty(), "{complaints}");
    run.stdout.len() as u64 / 2
}

fn samples(packets: &Packets) -> u64 {
    packets.audio.iter().map(|(_, samples)| samples).sum()
}

#[test]
fn libvorbis_decodes_every_sample() {
    let generator = generator::<Vorbis>();
    for seed in SEEDS {
        let (vorbis, paging) = generator.generate(seed);
        let packets = vorbis.packets(&Output::new(1 << 20));
        let channels = u64::from(packets.headers[0][11]);
        let decoded = decoded(&packets, &paging, "oggdec --quiet --raw -o - in.ogg");
        assert_eq!(decoded, channels * samples(&packets), "seed {seed}");
    }
}

#[test]
fn libopus_decodes_every_sample() {
    /// The mapping family that `opusdec` refuses, since it cannot place the channels.
    const DISCRETE: u8 = 255;

    let (generator, mut played) = (generator::<Opus>(), 0);
    for seed in SEEDS {
        let (opus, paging) = generator.generate(seed);
        let packets = opus.packets(&Output::new(1 << 20));
        let [channels, skipped, family] = [9, 10, 18].map(|at| packets.headers[0][at]);
        if family != DISCRETE {
            let decoded = decoded(&packets, &paging, "opusdec --quiet --rate 48000 in.ogg -");
            let frames = samples(&packets) - u64::from(skipped);
            assert_eq!(decoded, u64::from(channels) * frames, "seed {seed}");
            played += 1;
        }
    }
    assert!(played >= 20);
}
