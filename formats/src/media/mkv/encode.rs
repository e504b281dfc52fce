//! Writes an [`Mkv`]: its header, and the elements of its segment in their order (§6).

use super::clusters::Layout;
use super::elements::{Body, Elements, header, trimmed};
use super::ids::*;
use super::tags::Targets;
use super::track::Placed;
use super::{DocType, Info, Mkv, SeekHead, TopLevel};
use crate::media::movie::{Header, Site, Writer};
use crate::parts::{Blob, Claim};
use crate::{Encode, Output};

/// The frames of PCM in a block.
const FRAMES_EACH: usize = 8;

/// What a segment holds, apart from its seek heads.
struct Content<'a> {
    tracks: Vec<Placed<'a>>,
    layout: Layout,
    cover: Option<Vec<u8>>,
}

impl Encode for Mkv {
    fn encode(&self, out: &mut Output) {
        let media = self.tracks.iter().map(|(media, it)| (it, media.code(out, FRAMES_EACH), None));
        let text = self.subtitles.iter().map(|(lines, subtitle_format, it)| {
            (it, subtitle_format.code(lines), Some(*subtitle_format))
        });
        let place = |((track, coded, subtitle_format), number)| {
            Placed::new(out, track, coded, subtitle_format, number)
        };
        let tracks: Vec<_> = media.chain(text).zip(1..).map(place).collect();
        let layout = self.clusters.layout(&tracks, 1_000_000_000 / self.info.timestamp_scale);
        let cover = self.attachments.as_ref().and_then(|it| it.cover(out));
        let content = Content { tracks, layout, cover };
        self.ending.write(out, |out| {
            let start = out.len();
            Writer::write(out, &self.faults, &|out| {
                self.header(out, &content.tracks);
                out.record(&|len, size| open_header(SEGMENT, len, size, self.live, 8), &|out| {
                    self.segment(out, &content);
                });
            });
            if self.chained && out.len() - start <= out.room() {
                out.extend_from_within(start..);
            }
        });
    }
}

/// The header of an element whose size may be unknown (RFC 8794 §6.2).
fn open_header(id: u32, len: usize, size: Claim, is_unknown: bool, least: usize) -> Header {
    match size {
        Claim::True if is_unknown => trimmed(id.into()).then(trimmed((2 << (7 * least)) - 1)),
        _ => header(id, len, size, least),
    }
}

/// Where something is, from the start of the segment's data (§16).
pub(super) fn segment_position(out: &Writer<'_>, kind: &'static str, nth: usize) -> u64 {
    out.position(kind, nth).wrapping_sub(out.position("segment", 0))
}

impl Mkv {
    /// RFC 8794 §11.2.
    fn header(&self, out: &mut Writer<'_>, tracks: &[Placed<'_>]) {
        let fits_webm = self.attachments.is_none() && tracks.iter().all(Placed::fits_webm);
        let doc_type = match &self.doc_type {
            DocType::WebM if fits_webm => "webm",
            DocType::Matroska | DocType::WebM => "matroska",
            DocType::AlwaysWebM => "webm",
            DocType::Other(name) => name,
        };
        out.element(EBML, &|out| {
            if self.full_header {
                let defaults = [
                    (EBML_VERSION, 1),
                    (EBML_READ_VERSION, 1),
                    (MAX_ID_LENGTH, 4),
                    (MAX_SIZE_LENGTH, 8),
                ];
                defaults.into_iter().for_each(|(id, value)| out.value(id, value));
            }
            out.text(DOC_TYPE, doc_type);
            out.value(DOC_TYPE_VERSION, 4);
            out.value(DOC_TYPE_READ_VERSION, 2);
        });
    }

    /// The identifiers of what the segment holds. One stands for all clusters.
    fn sections(&self) -> Vec<u32> {
        let metadata = [
            self.chapters.as_ref().map(|_| CHAPTERS),
            self.attachments.as_ref().map(|_| ATTACHMENTS),
            self.tags.as_ref().map(|_| TAGS),
        ];
        let cues = |is_first| self.cues.as_ref().filter(|it| it.first == is_first).map(|_| CUES);
        let media = [cues(true), Some(CLUSTER), cues(false)];
        let rest = if self.metadata_last { [media, metadata] } else { [metadata, media] };
        let mut sections = vec![INFO, TRACKS];
        sections.extend(rest.as_flattened().iter().flatten());
        self.order.apply(&mut sections);
        sections
    }

    fn segment(&self, out: &mut Writer<'_>, content: &Content<'_>) {
        let (top, sections) = (&self.top_level, self.sections());
        let heads = [0, 1].map(|nth| (SEEK_HEAD, "seek head", nth));
        let seek_head = |out: &mut Writer<'_>, nth: usize, mut entries: Vec<_>| {
            match self.seek_head {
                Some(SeekHead::Two) if nth == 0 => entries.push(heads[1]),
                Some(SeekHead::Cycle) => entries.extend(heads),
                _ => {}
            }
            out.mark("seek head", nth);
            top.write(out, SEEK_HEAD, &|out| entries.iter().for_each(|&it| seek(out, it)));
        };

        out.mark("segment", 0);
        if self.seek_head.is_some() {
            let listed = sections.iter().filter(|&&id| id != CLUSTER);
            seek_head(out, 0, listed.map(|&id| (id, "section", id as usize)).collect());
        }
        top.void.inspect(|&len| out.bytes(VOID, &[0; 20][..len]));
        for &id in &sections {
            out.mark("section", id as usize);
            if id == CLUSTER {
                out.put(top.junk.map(Blob::bytes).unwrap_or_default());
                self.clusters.encode(out, top, &content.tracks, &content.layout, self.live);
            } else {
                top.write(out, id, &|out| self.section(out, id, content));
            }
        }
        if self.seek_head.is_some_and(|it| it != SeekHead::One) {
            let clusters = 0..content.layout.clusters();
            seek_head(out, 1, clusters.map(|nth| (CLUSTER, "cluster", nth)).collect());
        }
    }

    fn section(&self, out: &mut Writer<'_>, id: u32, content: &Content<'_>) {
        let Content { tracks, layout, cover } = content;
        match id {
            INFO => self.info.encode(out, layout.duration),
            TRACKS => {
                /// A generous guess at the bytes of an entry, without the codec's private data.
                const ENTRY_LEN: usize = 400;

                let each = ENTRY_LEN + tracks[0].coded.configuration.len();
                let copies = self.track_copies.map_or(0, |times| times.fitting(out, each));
                let all = tracks.iter().chain(std::iter::repeat_n(&tracks[0], copies));
                all.zip(1..).for_each(|(track, number)| track.entry(out, number, tracks.len()));
            }
            CUES => self.cues.iter().for_each(|cues| cues.encode(out, layout)),
            CHAPTERS => {
                let editions = self.chapters.iter().flat_map(|chapters| &chapters.0);
                editions.zip(0..).for_each(|(edition, nth)| edition.encode(out, nth));
            }
            ATTACHMENTS => self.attachments.iter().for_each(|it| it.encode(out, cover.as_deref())),
            _ => {
                let targets = Targets {
                    tracks: tracks.len(),
                    has_chapters: self.chapters.is_some(),
                    has_attachments: self.attachments.is_some(),
                };
                self.tags.iter().for_each(|tags| tags.encode(out, targets));
            }
        }
    }
}

/// §5.1.1.1.
fn seek(out: &mut Writer<'_>, (id, kind, nth): (u32, &'static str, usize)) {
    out.element(SEEK, &|out| {
        out.unsigned(Site::Index, SEEK_ID, id.into());
        out.offset(SEEK_POSITION, segment_position(out, kind, nth));
    });
}

impl TopLevel {
    fn write<'a>(&self, out: &mut Writer<'a>, id: u32, body: Body<'_, 'a>) {
        let least = self.size_width.unwrap_or(1);
        out.record(&|len, size| header(id, len, size, least), &|out| self.summed(out, body));
    }

    pub fn cluster<'a>(&self, out: &mut Writer<'a>, nth: usize, is_open: bool, body: Body<'_, 'a>) {
        let least = self.size_width.unwrap_or(1);
        out.record(&|len, size| open_header(CLUSTER, len, size, is_open, least), &|out| {
            out.mark("cluster data", nth);
            if is_open { body(out) } else { self.summed(out, body) }
        });
    }

    fn summed<'a>(&self, out: &mut Writer<'a>, body: Body<'_, 'a>) {
        let Some(checksum) = self.crc else { return body(out) };
        header(CRC_32, 4, Claim::True, 1).with(0, 4).write(out);
        let start = out.len();
        body(out);
        let crc = checksum.of(crc32fast::hash(&out[start..]));
        out[start - 4..start].copy_from_slice(&crc.to_le_bytes());
    }
}

impl Info {
    fn encode(&self, out: &mut Writer<'_>, duration: u64) {
        let linked = self
            .linked
            .iter()
            .flat_map(|it| [PREV_UUID, NEXT_UUID, SEGMENT_FAMILY].into_iter().zip(it));
        for (id, uuid) in self.uuid.iter().map(|uuid| (SEGMENT_UUID, uuid)).chain(linked) {
            out.bytes(id, &uuid.bytes(16));
        }
        out.unsigned(Site::Time, TIMESTAMP_SCALE, self.timestamp_scale.into());
        if self.has_duration {
            out.float(DURATION, duration as f64);
        }
        if let Some(seconds) = self.date {
            let nanoseconds = i64::from(seconds) * 1_000_000_000;
            out.element(DATE_UTC, &|out| out.numbers(Site::Time, 8, &[nanoseconds as u64]));
        }
        self.title.iter().for_each(|title| out.text(TITLE, title));
        out.text(MUXING_APP, &self.application);
        out.text(WRITING_APP, &self.application);
    }
}
