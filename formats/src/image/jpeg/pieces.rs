//! A baseline image taken apart, for the old form of JPEG in TIFF.

use super::coding::Coding;
use super::frame::Frame;
use super::huffman_tables::{HuffmanTables, typical_tables};
use super::segment::marker;
use crate::Output;
use crate::parts::Seed;

pub(crate) struct Pieces {
    /// From the start of the image to the end of the scan's header.
    pub headers: Vec<u8>,
    /// The steps of the one table.
    pub quantisation: Vec<u8>,
    /// The counts and symbols of the DC and the AC tables, for luminance and chrominance.
    pub huffman: [[Vec<u8>; 2]; 2],
    /// The entropy-coded data.
    pub data: Vec<u8>,
}

impl Pieces {
    pub fn new(out: &Output, frame: &Frame, seed: Seed) -> Self {
        /// The start of the image, and the marker, length and slot of its first segment.
        const QUANTISATION_START: usize = 7;

        let coding = Coding::baseline(HuffmanTables::TYPICAL, seed);
        let mut headers = out.nested(|out| coding.stream(out, frame, true));
        let (mut end, mut code) = (2, marker::SOI);
        while code != marker::SOS {
            code = headers[end + 1];
            end += 2 + usize::from(u16::from_be_bytes([headers[end + 2], headers[end + 3]]));
        }
        let mut data = headers.split_off(end);
        data.truncate(data.len() - 2);
        let quantisation = headers[QUANTISATION_START..][..64].to_vec();
        Self { headers, quantisation, huffman: typical_tables(), data }
    }
}
