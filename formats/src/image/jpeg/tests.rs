//! A reader accepts much that is wrongly coded, so these compare what it decodes.

use std::process::Command;

use quickfuzz_generate::Generator;

use super::coding::Entropy;
use super::huffman_tables::HuffmanTables;
use super::script::Grouping;
use super::*;
use crate::{Encode, Output};

fn decoded(jpeg: &Jpeg) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Output::new(1 << 20).nested(|out| jpeg.encode(out))).unwrap();
    let djpeg = Command::new("djpeg").arg(file.path()).output().expect("djpeg is missing");
    assert!(djpeg.status.success(), "{}", String::from_utf8_lossy(&djpeg.stderr));
    djpeg.stdout
}

#[test]
fn every_coding_gives_the_pixels_of_the_sequential_one() {
    let generator = Generator::<Jpeg>::builder().size(100).build().unwrap();
    for seed in 0..150 {
        let mut jpeg = generator.generate(seed);
        if let Some(script) = &mut jpeg.coding.progression {
            script.completed = true;
        }
        let pixels = decoded(&jpeg);
        let size = format!("\n{} {}\n", jpeg.width(), jpeg.height());
        assert!(pixels[2..].starts_with(size.as_bytes()), "seed {seed}");

        jpeg.coding.entropy = Entropy::Huffman(HuffmanTables::FITTED);
        jpeg.coding.grouping = Grouping::Interleaved;
        (jpeg.coding.progression, jpeg.coding.restarts) = (None, None);
        assert!(decoded(&jpeg) == pixels, "seed {seed}");
    }
}
