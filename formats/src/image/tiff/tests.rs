//! libtiff only warns of much that is wrongly compressed, so these compare what it decodes.

use std::process::Command;

use quickfuzz_generate::Generator;

use super::colour::Samples;
use super::compression::Compression;
use super::fax::Fax;
use super::*;
use crate::parts::Fill;
use crate::{Encode, Output};

/// The bytes that libtiff decodes from an image of one strip.
fn decoded(content: Content, size: [usize; 2]) -> Vec<u8> {
    let image = Image {
        size: Size::Small(size),
        content,
        layout: Layout::ONE_STRIP,
        states_defaults: true,
        orientation: None,
        fields: Vec::new(),
        structure: Structure::PLAIN,
    };
    let pages = vec![Page { image, icc: None, camera: None, children: None }];
    let header = Header::LITTLE_ENDIAN;
    let tiff = Tiff { header, big: false, pages, repeats: None, ending: Ending::Whole };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Output::new(1 << 20).nested(|out| tiff.encode(out))).unwrap();
    let mut tiffinfo = Command::new("tiffinfo");
    let output = tiffinfo.arg("-d").arg(file.path()).output().expect("tiffinfo is missing");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let listing = String::from_utf8_lossy(&output.stdout);
    let (_, dump) = listing.split_once("Strip 0:").unwrap();
    dump.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}

#[test]
fn fax_codes_give_the_rows() {
    let generator = Generator::<Fax>::new().unwrap();
    for seed in 0..100 {
        let (fax, columns) = (generator.generate(seed), 1 + seed as usize % 40);
        let width = columns * fax.stretch.unwrap_or(1);
        let rows = fax.rows([width, 6]);
        let bytes = decoded(Content::Fax(fax), [columns, 6]);
        assert_eq!(bytes.len(), 6 * width.div_ceil(8));
        for (changes, row) in rows.iter().zip(bytes.chunks(width.div_ceil(8))) {
            let bit = |column: usize| usize::from(row[column / 8] >> (7 - column % 8) & 1);
            let expected = |column| changes.partition_point(|&change| change <= column) % 2;
            assert!((0..width).all(|column| bit(column) == expected(column)), "seed {seed}");
        }
    }
}

#[test]
fn compressed_samples_come_back() {
    let generator = Generator::<(Samples, Fill, Compression)>::new().unwrap();
    for seed in 0..100 {
        let (samples, values, mut compression) = generator.generate(seed);
        compression.predictor = compression::Predictor::None;
        let size = [8 + 8 * (seed as usize % 10), 32];
        let [row_len, rows] = samples.pixel().rows(size);
        let bytes = decoded(Content::Samples { samples, values, compression }, size);
        assert!(bytes == values.bytes(row_len * rows), "seed {seed}");
    }
}
