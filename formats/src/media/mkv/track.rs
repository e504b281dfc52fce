//! A track entry (§5.1.4.1).

use quickfuzz_generate::Generate;

use super::clusters::Blocks;
use super::elements::{Elements, Setting};
use super::encodings::ContentEncoding;
use super::ids::*;
use super::{Language, SubtitleFormat};
use crate::Output;
use crate::media::movie::{Codec, Coded, Kind, Pcm, Site, Subtitles, Writer};
use crate::parts::{Blob, Index, Put, Unicode, words};

const SUBSTATION_HEADER: &str = "[Script Info]\nScriptType: v4.00+\n\n[Events]\n\
    Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n";

#[derive(Generate)]
pub(super) struct Track {
    /// Its own, and that of its codec.
    #[generate(chance = 0.3)]
    names: Option<[Unicode; 2]>,
    #[generate(chance = 0.5)]
    language: Option<Language>,
    #[generate(chance = 0.15)]
    has_language_tag: bool,
    #[generate(mean = 1)]
    settings: Vec<Setting>,
    /// For video only, like the next two.
    #[generate(mean = 1)]
    video: Vec<Setting>,
    #[generate(chance = 0.25)]
    colour: Option<Colour>,
    #[generate(chance = 0.12)]
    projection: Option<Projection>,
    /// Video has a default duration, and sound a rate of output.
    #[generate(chance = 0.5)]
    states_rate: bool,
    /// JPEG is named as in Video for Windows, and little-endian samples as in the Audio Compression
    /// Manager.
    #[generate(chance = 0.4)]
    windows_codec_id: bool,
    #[generate(chance = 0.2)]
    encoding: Option<ContentEncoding>,
    /// A second encoding on top of that.
    #[generate(exotic, weight = 4)]
    outer_encoding: Option<ContentEncoding>,
    /// It is made of the planes of these tracks, which may include itself (§18.8).
    #[generate(exotic, weight = 3)]
    planes: Option<[Index; 2]>,
    /// Another codec is named for the same frames, perhaps with other private data.
    #[generate(lie, weight = 20)]
    relabelled: Option<(OtherCodec, Option<Blob>)>,
    pub blocks: Blocks,
}

#[derive(Generate)]
struct Colour {
    #[generate(mean = 4)]
    settings: Vec<Setting>,
    /// Eight coordinates and two luminances, in hundredths.
    #[generate(chance = 0.4, range = 1..=100)]
    mastering: Option<[u8; 10]>,
}

#[derive(Generate)]
struct Projection {
    kind: ProjectionType,
    /// Yaw, pitch and roll, in degrees.
    #[generate(chance = 0.5, range = -90..=90)]
    pose: Option<[i8; 3]>,
}

/// In the order of their codes.
#[derive(Clone, Copy, Generate)]
enum ProjectionType {
    Rectangular,
    Equirectangular,
    Cubemap,
    /// Its private data ends before the meshes.
    #[generate(lie, weight = 4)]
    EmptyMesh,
}

words! {
    OtherCodec = "V_VP9 V_AV1 V_MPEGH/ISO/HEVC V_MPEG4/ISO/ASP V_MPEG2 V_THEORA V_FFV1 V_PRORES
        V_QUICKTIME V_REAL/RV40 V_MS/VFW/FOURCC V_UNCOMPRESSED A_MPEG/L3 A_AC3 A_DTS A_ALAC A_TTA1
        A_WAVPACK4 A_QUICKTIME A_REAL/COOK A_REAL/SIPR A_REAL/28_8 A_MS/ACM A_AAC/MPEG4/LC/SBR A_FLAC
        A_VORBIS A_OPUS S_VOBSUB S_HDMV/PGS S_DVBSUB S_TEXT/SSA S_KATE B_VOBBTN";
}

/// A track with its frames, as they are stored.
pub(super) struct Placed<'a> {
    pub track: &'a Track,
    pub coded: Coded,
    pub number: u64,
    subtitle_format: Option<SubtitleFormat>,
    /// Each with its settings, in the order in which they were applied.
    encodings: Vec<(&'a ContentEncoding, Vec<u8>)>,
    /// The delay of Opus, in its samples.
    pre_skip: u64,
}

impl SubtitleFormat {
    pub fn code(self, lines: &Subtitles) -> Coded {
        let (header, before) = match self {
            Self::Utf8 => ("", ""),
            Self::SubStation => (SUBSTATION_HEADER, "0,0,Default,,0,0,0,,"),
            Self::WebVtt => ("", "\nalign:start\n"),
        };
        lines.code(header, &|text| format!("{before}{text}").into_bytes())
    }
}

/// A `BITMAPINFOHEADER` or a `WAVEFORMATEX`.
fn windows_header(coded: &Coded) -> Vec<u8> {
    let mut header = Vec::new();
    match coded.kind {
        Kind::Video { size: [width, height] } => {
            let code = if coded.codec == Codec::Png { b"MPNG" } else { b"MJPG" };
            let fields = [40, width as u32, height as u32, 24 << 16 | 1, u32::from_le_bytes(*code)];
            fields.into_iter().chain([0; 5]).for_each(|field| header.le32(field));
        }
        Kind::Audio { channels, depth } => {
            let block = 2 * channels as u32;
            let fields =
                [(channels as u32) << 16 | 1, coded.timescale, block.wrapping_mul(coded.timescale)];
            fields.into_iter().for_each(|field| header.le32(field));
            [block, depth, 0].into_iter().for_each(|field| header.le16(field as u16));
        }
        Kind::Text => {}
    }
    header
}

impl Track {
    fn has_windows_header(&self, codec: Codec) -> bool {
        codec == Codec::Png
            || self.windows_codec_id && matches!(codec, Codec::Jpeg | Codec::Pcm(Pcm::Little16))
    }
}

impl<'a> Placed<'a> {
    pub fn new(
        out: &Output,
        track: &'a Track,
        mut coded: Coded,
        subtitle_format: Option<SubtitleFormat>,
        number: u64,
    ) -> Self {
        /// In the header of Opus (RFC 7845 §5.1). A valid one fits its low byte.
        const PRE_SKIP_AT: usize = 10;

        let pre_skip = coded.configuration.get(PRE_SKIP_AT).map_or(0, |&low| low.into());
        if let Some((_, Some(private))) = track.relabelled {
            coded.configuration = private.bytes();
        } else if track.has_windows_header(coded.codec) {
            coded.configuration = windows_header(&coded);
        }
        let encodings = track.encoding.iter().chain(&track.outer_encoding);
        let encodings = encodings.map(|it| (it, it.apply(out, &mut coded))).collect();
        Self { track, coded, number, subtitle_format, encodings, pre_skip }
    }

    pub fn fits_webm(&self) -> bool {
        matches!(self.coded.codec, Codec::Vp8 | Codec::Opus) && self.encodings.is_empty()
            || self.subtitle_format == Some(SubtitleFormat::WebVtt)
    }

    fn codec_id(&self) -> &'static str {
        let is_windows = self.track.has_windows_header(self.coded.codec);
        match (self.coded.codec, self.subtitle_format) {
            (Codec::Avc, _) => "V_MPEG4/ISO/AVC",
            (Codec::Jpeg, _) if !is_windows => "V_MJPEG",
            (Codec::Jpeg | Codec::Png, _) => "V_MS/VFW/FOURCC",
            (Codec::Vp8, _) => "V_VP8",
            (Codec::Rgb, _) => "V_UNCOMPRESSED",
            (Codec::Aac, _) => "A_AAC",
            (Codec::Flac, _) => "A_FLAC",
            (Codec::Opus, _) => "A_OPUS",
            (Codec::Pcm(_), _) if is_windows => "A_MS/ACM",
            (Codec::Pcm(Pcm::Unsigned8 | Pcm::Little16), _) => "A_PCM/INT/LIT",
            (Codec::Pcm(Pcm::Big16 | Pcm::Big24 | Pcm::Big32), _) => "A_PCM/INT/BIG",
            (Codec::Pcm(Pcm::Float32 | Pcm::Float64), _) => "A_PCM/FLOAT/IEEE",
            (Codec::Text, Some(SubtitleFormat::SubStation)) => "S_TEXT/ASS",
            (Codec::Text, Some(SubtitleFormat::WebVtt)) => "D_WEBVTT/SUBTITLES",
            (Codec::Text, _) => "S_TEXT/UTF8",
        }
    }

    /// Its number is its unique identifier too.
    pub fn entry(&self, out: &mut Writer<'_>, number: u64, tracks: usize) {
        let (track, coded) = (self.track, &self.coded);
        out.element(TRACK_ENTRY, &|out| {
            out.unsigned(Site::Index, TRACK_NUMBER, number);
            out.unsigned(Site::Index, TRACK_UID, number);
            out.value(
                TRACK_TYPE,
                match coded.kind {
                    Kind::Video { .. } => 1,
                    Kind::Audio { .. } => 2,
                    Kind::Text => 17,
                },
            );
            out.settings(TRACK_SETTINGS, &track.settings);
            track.blocks.describe(out, coded.kind);
            if let Some([name, codec]) = &track.names {
                out.text(NAME, name);
                out.text(CODEC_NAME, codec);
            }
            track.language.inspect(|language| out.text(LANGUAGE, language.0));
            if track.has_language_tag {
                out.text(LANGUAGE_BCP47, "en-GB");
            }
            out.text(CODEC_ID, track.relabelled.map_or(self.codec_id(), |(other, _)| other.0));
            if !coded.configuration.is_empty() {
                out.bytes(CODEC_PRIVATE, &coded.configuration);
            }
            match coded.kind {
                Kind::Video { size } => self.video(out, size),
                Kind::Audio { channels, depth } => self.audio(out, channels, depth),
                Kind::Text => {}
            }
            track.planes.inspect(|planes| combined_planes(out, planes, tracks));
            if !self.encodings.is_empty() {
                out.element(CONTENT_ENCODINGS, &|out| {
                    let encodings = self.encodings.iter().zip(0..);
                    encodings.for_each(|((it, settings), order)| it.describe(out, order, settings));
                });
            }
        });
    }

    fn video(&self, out: &mut Writer<'_>, [width, height]: [usize; 2]) {
        let (track, coded) = (self.track, &self.coded);
        if let (true, Some(frame)) = (track.states_rate, coded.samples.first()) {
            out.unsigned(
                Site::Time,
                DEFAULT_DURATION,
                coded.rescaled(frame.duration.into(), 1_000_000_000),
            );
        }
        out.element(VIDEO, &|out| {
            out.value(PIXEL_WIDTH, width as u64);
            out.value(PIXEL_HEIGHT, height as u64);
            out.settings(VIDEO_SETTINGS, &track.video);
            if coded.codec == Codec::Rgb {
                out.bytes(UNCOMPRESSED_FOURCC, b"RGB\x18");
            }
            track.colour.iter().for_each(|colour| colour.encode(out));
            track.projection.iter().for_each(|projection| projection.encode(out));
        });
    }

    fn audio(&self, out: &mut Writer<'_>, channels: usize, depth: u32) {
        if self.coded.codec == Codec::Opus {
            out.unsigned(
                Site::Time,
                CODEC_DELAY,
                self.coded.rescaled(self.pre_skip, 1_000_000_000),
            );
            out.unsigned(Site::Time, SEEK_PRE_ROLL, 80_000_000);
        }
        out.element(AUDIO, &|out| {
            out.float(SAMPLING_FREQUENCY, self.coded.timescale.into());
            if self.track.states_rate {
                out.float(OUTPUT_SAMPLING_FREQUENCY, self.coded.timescale.into());
            }
            out.unsigned(Site::Count, CHANNELS, channels as u64);
            out.value(BIT_DEPTH, depth.into());
        });
    }
}

fn combined_planes(out: &mut Writer<'_>, planes: &[Index], tracks: usize) {
    out.element(TRACK_OPERATION, &|out| {
        out.element(TRACK_COMBINE_PLANES, &|out| {
            for (plane, eye) in planes.iter().zip(0..) {
                out.element(TRACK_PLANE, &|out| {
                    out.unsigned(Site::Index, TRACK_PLANE_UID, plane.of(tracks, 32) + 1);
                    out.value(TRACK_PLANE_TYPE, eye);
                });
            }
        });
    });
}

impl Colour {
    fn encode(&self, out: &mut Writer<'_>) {
        out.element(COLOUR, &|out| {
            out.settings(COLOUR_SETTINGS, &self.settings);
            if let Some(values) = self.mastering {
                out.element(MASTERING_METADATA, &|out| {
                    let elements = (PRIMARY_R_CHROMATICITY_X..).zip(values);
                    elements.for_each(|(id, value)| out.float(id, f64::from(value) / 100.0));
                });
            }
        });
    }
}

impl Projection {
    fn encode(&self, out: &mut Writer<'_>) {
        out.element(PROJECTION, &|out| {
            out.value(PROJECTION_TYPE, self.kind as u64);
            // The version and the fields of the box that MP4 has for it.
            let fields = match self.kind {
                ProjectionType::Rectangular => 0,
                ProjectionType::Equirectangular => 5,
                ProjectionType::Cubemap => 3,
                ProjectionType::EmptyMesh => 1,
            };
            if fields > 0 {
                out.element(PROJECTION_PRIVATE, &|out| {
                    out.numbers(Site::Value, 4, &[0; 5][..fields])
                });
            }
            let angles = (PROJECTION_POSE_YAW..).zip(self.pose.into_iter().flatten());
            angles.for_each(|(id, degrees)| out.float(id, degrees.into()));
        });
    }
}
