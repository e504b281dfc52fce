//! Writes the data of a profile's tags (§10).

use super::{Curve, Table, TableKind, Tag, Version, Xyz};
use crate::Output;
use crate::parts::Put;

pub(super) const D50: Xyz = Xyz([0xf6d6, 0x1_0000, 0xd32d]);

/// The start of 2024 (§4.2).
pub(super) const CREATED: [u8; 12] = [0x07, 0xe8, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0];

const ONE: u32 = 0x1_0000;
const IDENTITY: [u32; 9] = [ONE, 0, 0, 0, ONE, 0, 0, 0, ONE];

pub(super) fn align(out: &mut Output) {
    let len = out.len().next_multiple_of(4);
    out.resize(len, 0);
}

/// The type's signature, its reserved bytes, and its first fields.
fn begin(out: &mut Output, signature: &str, fields: &[u32]) {
    out.put(signature);
    out.be32(0);
    fields.iter().for_each(|&field| out.be32(field));
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

pub(super) fn text(out: &mut Output, text: &str) {
    begin(out, "text", &[]);
    write!(out, "{text}\0");
}

/// §10.15, or the `textDescriptionType` that version 2 has in its place.
pub(super) fn description(out: &mut Output, version: Version, text: &str) {
    /// A script code, a count and the fixed room for a Macintosh description.
    const MACINTOSH: [u8; 70] = [0; 70];

    let wide = utf16(text);
    if version == Version::Two {
        let ascii: Vec<_> = text.bytes().filter(u8::is_ascii).chain([0]).collect();
        begin(out, "desc", &[ascii.len() as u32]);
        out.put(ascii);
        out.be32(0);
        out.be32(wide.len() as u32 / 2 + 1);
        out.put(wide);
        out.be16(0);
        out.put(MACINTOSH);
    } else {
        begin(out, "mluc", &[1, 12, u32::from_be_bytes(*b"enUS"), wide.len() as u32, 28]);
        out.put(wide);
    }
}

impl Xyz {
    pub(super) fn bytes(self) -> [[u8; 4]; 3] {
        self.0.map(u32::to_be_bytes)
    }

    pub(super) fn encode(self, out: &mut Output) {
        begin(out, "XYZ ", &self.0);
    }
}

impl Curve {
    pub(super) fn encode(&self, out: &mut Output) {
        /// Those of sRGB, after the exponent.
        const PARAMETERS: [u32; 6] = [0xf2a7, 0x0d59, 0x13d0, 0x0a5b, 0, 0];

        match self {
            Self::Identity => begin(out, "curv", &[0]),
            Self::Gamma(gamma) => {
                begin(out, "curv", &[1]);
                out.be16(gamma.u16());
            }
            Self::Sampled { points, count, values } => {
                begin(out, "curv", &[count.u32(*points)]);
                match values {
                    Some(values) => out.put(values.bytes(2 * points)),
                    None => {
                        (0..*points).for_each(|at| out.be16((at * 0xffff / (points - 1)) as u16))
                    }
                }
            }
            Self::Parametric { function, gamma } => {
                begin(out, "para", &[u32::from(function.u16()) << 16, gamma.u32()]);
                let count = [0, 2, 3, 4, 6][function.usual() as usize];
                PARAMETERS[..count].iter().for_each(|&parameter| out.be32(parameter));
            }
        }
    }
}

impl Table {
    /// A table from the device's `channels` to the three of the connection space, or back.
    pub(super) fn encode(&self, out: &mut Output, channels: usize, is_forward: bool) {
        let [inputs, outputs] = if is_forward { [channels, 3] } else { [3, channels] };
        let cells = self.grid.pow(inputs as u32) * outputs;
        let counts = [self.channels[0].u8(inputs), self.channels[1].u8(outputs)];
        let grid = self.grid_points.u8(self.grid);
        let shape = u32::from_be_bytes([counts[0], counts[1], grid, 0]);
        let legacy = |out: &mut Output, signature, lengths: &[u16], line: &[u8], width: usize| {
            begin(out, signature, &[shape]);
            IDENTITY.iter().for_each(|&factor| out.be32(factor));
            lengths.iter().for_each(|&length| out.be16(length));
            out.put(line.repeat(inputs));
            out.put(self.values.bytes(width * cells));
            out.put(line.repeat(outputs));
        };
        match &self.kind {
            TableKind::Lut8 => legacy(out, "mft1", &[], &Vec::from_iter(0..=255), 1),
            TableKind::Lut16 { curve_points } => {
                legacy(out, "mft2", &[curve_points.u16(2), 2], &[0, 0, 0xff, 0xff], 2);
            }
            TableKind::Staged { curve, has_matrix, precision, offset } => {
                const HEADER_LEN: usize = 32;
                const MATRIX_LEN: usize = 48;

                // The three sets of curves share their data, as the specification allows.
                let curves = out.nested(|out| {
                    for _ in 0..channels.max(3) {
                        curve.encode(out);
                        align(out);
                    }
                });
                let (first, matrix) = (HEADER_LEN as u32, HEADER_LEN + curves.len());
                let [matrix_at, middle] = if *has_matrix { [matrix as u32, first] } else { [0, 0] };
                let table = offset.u32(matrix + MATRIX_LEN);
                let fields = [shape & 0xffff_0000, first, matrix_at, middle, table, first];
                begin(out, if is_forward { "mAB " } else { "mBA " }, &fields);
                out.put(curves);
                IDENTITY.iter().chain(&[0; 3]).for_each(|&factor| out.be32(factor));
                out.extend((0..16).map(|axis| if axis < inputs { grid } else { 0 }));
                out.put([precision.u8(), 0, 0, 0]);
                out.put(self.values.bytes(precision.usual() as usize * cells));
            }
        }
    }
}

impl Tag {
    pub(super) fn signature(&self) -> &'static str {
        match self {
            Self::Colour(signature, _) | Self::Description(signature, _) => signature,
            Self::Target(_) => "targ",
            Self::Adaptation(_) => "chad",
            Self::Chromaticity { .. } => "chrm",
            Self::CodePoints(_) => "cicp",
            Self::Calibrated => "calt",
            Self::Technology => "tech",
            Self::Measurement { .. } => "meas",
            Self::ViewingConditions(..) => "view",
            Self::ColorantTable(_) => "clrt",
            Self::NamedColours(..) => "ncl2",
            Self::Dictionary { .. } => "meta",
            Self::VideoCardGamma(..) => "vcgt",
            Self::Private(_) => "priv",
        }
    }

    pub(super) fn encode(&self, out: &mut Output, version: Version, channels: usize) {
        match self {
            Self::Colour(_, colour) => colour.encode(out),
            Self::Description(_, words) => description(out, version, words),
            Self::Target(words) => text(out, words),
            Self::Adaptation(rows) => begin(out, "sf32", rows.map(|row| row.0).as_flattened()),
            Self::Chromaticity { channels, colorant } => {
                let kind = u32::from(channels.u16(3)) << 16 | u32::from(colorant.u16());
                begin(out, "chrm", &[kind, 0xa3d7, 0x547b, 0x4ccd, 0x999a, 0x2666, 0x0f5c]);
            }
            Self::CodePoints([primaries, transfer]) => {
                begin(out, "cicp", &[u32::from_be_bytes([primaries.u8(), transfer.u8(), 0, 1])]);
            }
            Self::Calibrated => {
                begin(out, "dtim", &[]);
                out.put(CREATED);
            }
            Self::Technology => begin(out, "sig ", &[u32::from_be_bytes(*b"dcam")]),
            Self::Measurement { observer, backing: Xyz([x, y, z]), illuminant } => {
                begin(out, "meas", &[observer.u32(), *x, *y, *z, 1, 0, illuminant.u32()]);
            }
            Self::ViewingConditions(colours, illuminant) => {
                begin(out, "view", colours.map(|colour| colour.0).as_flattened());
                out.be32(illuminant.u32());
            }
            Self::ColorantTable(count) => {
                begin(out, "clrt", &[count.u32(channels)]);
                (0..channels).for_each(|ink| named_colour(out, ink, 3));
            }
            Self::NamedColours(colours, count) => {
                begin(out, "ncl2", &[0, count.u32(*colours), channels as u32]);
                out.put([0; 64]);
                (0..*colours).for_each(|colour| named_colour(out, colour, 3 + channels));
            }
            Self::Dictionary { key, value, count, offset } => {
                let (key, value) = (utf16(key), utf16(value));
                let lengths = [key.len() as u32, value.len() as u32];
                let value_at = offset.u32(32 + key.len());
                begin(out, "dict", &[count.u32(1), 16, 32, lengths[0], value_at, lengths[1]]);
                out.put([key, value].concat());
            }
            Self::VideoCardGamma(count, values) => {
                begin(out, "vcgt", &[0]);
                [3, count.u16(16), 1].into_iter().for_each(|field| out.be16(field));
                out.put(values.bytes(3 * 16));
            }
            Self::Private(data) => {
                begin(out, "data", &[1]);
                out.put(data.bytes());
            }
        }
    }
}

/// A name in 32 bytes, and 16-bit coordinates.
fn named_colour(out: &mut Output, number: usize, coordinates: usize) {
    write!(out, "colour {number:\0<25}");
    out.put([0x80, 0].repeat(coordinates));
}
