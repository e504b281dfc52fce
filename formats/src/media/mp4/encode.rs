//! Writes an [`Mp4`]: the boxes of the top level, and the movie box.

use super::boxes::{Body, Boxes, code};
use super::track::{Placed, matrix};
use super::{Arrangement, DataSize, FileType, Filler, Mp4};
use crate::media::movie::{Header, Site, Writer};
use crate::parts::{Claim, Deflate, Part};
use crate::{Encode, Output};

const MEDIA_DATA: u32 = u32::from_be_bytes(*b"mdat");
const XMP: u128 = 0xbe7a_cfcb_97a9_42e8_9c71_9994_91e3_afac;

impl Encode for Mp4 {
    fn encode(&self, out: &mut Output) {
        let items = self.still_image.as_deref().or(self.items.as_ref()).map(|it| it.code(out));
        let mut tracks: Vec<_> =
            self.tracks.iter().map(|(media, it)| (it, media.code(out, 1))).collect();
        if let Some((lines, timed_text, track)) = &self.subtitles {
            tracks.push((track, lines.code("", &|text| timed_text.sample(text))));
        }
        let is_fragmented = matches!(self.arrangement, Arrangement::Fragmented(_));
        let count = tracks.len();
        let place = |(nth, (track, coded))| Placed::new(track, coded, [nth, count], is_fragmented);
        let tracks: Vec<_> = tracks.into_iter().enumerate().map(place).collect();
        let cover = self.user_data.as_ref().and_then(|it| it.cover(out));

        self.ending.write(out, |out| {
            Writer::write(out, &self.faults, &|out| {
                self.file_type.encode(out, self.still_image.is_some());
                self.fillers.iter().for_each(|filler| filler.encode(out));
                items.iter().for_each(|items| items.encode(out));
                if self.still_image.is_none() {
                    self.presentation(out, &tracks, &|out| {
                        self.movie(out, &tracks, cover.as_deref())
                    });
                }
            });
        });
    }
}

impl Mp4 {
    fn presentation<'a>(&self, out: &mut Writer<'a>, tracks: &[Placed<'_>], movie: Body<'_, 'a>) {
        let chunks = &|out: &mut Writer<'_>| {
            for nth in 0..tracks.iter().map(|track| track.chunks.len()).max().unwrap_or(0) {
                tracks.iter().for_each(|track| track.chunk(out, nth));
            }
        };
        match &self.arrangement {
            Arrangement::MovieFirst => {
                movie(out);
                self.data_size.media_data(out, true, chunks);
            }
            Arrangement::DataFirst => {
                self.data_size.media_data(out, false, chunks);
                movie(out);
            }
            Arrangement::Compressed(deflate) => {
                self.data_size.media_data(out, false, chunks);
                compressed(out, *deflate, movie);
            }
            Arrangement::Fragmented(fragments) => {
                movie(out);
                fragments.encode(out, tracks, self.data_size);
            }
        }
    }

    /// §8.2.
    fn movie(&self, out: &mut Writer<'_>, tracks: &[Placed<'_>], cover: Option<&[u8]>) {
        /// A generous guess at the bytes of a track box, and at what each sample adds.
        const TRACK_LEN: [usize; 2] = [1500, 40];

        let version = u8::from(self.long_times);
        let longest = tracks.iter().map(|it| it.coded.duration(self.timescale)).max().unwrap_or(0);
        let copies = self.track_copies.map_or(0, |times| {
            times.fitting(out, TRACK_LEN[0] + TRACK_LEN[1] * tracks[0].coded.samples.len())
        });
        out.boxed(b"moov", &|out| {
            out.full(b"mvhd", version, 0, &|out| {
                out.times(version, &[self.created.unwrap_or(0).into(); 2]);
                out.numbers(Site::Time, 4, &[self.timescale.into()]);
                out.times(
                    version,
                    &[tracks.iter().map(|it| it.duration(self.timescale)).max().unwrap_or(0)],
                );
                // The usual rate and volume.
                out.put([0, 1, 0, 0, 1, 0]);
                out.put([0; 10]);
                matrix(out, 0);
                out.put([0; 24]);
                out.numbers(Site::Index, 4, &[(tracks.len() + copies) as u64 + 1]);
            });
            if self.object_descriptor {
                // Its identifier is 1, and no profile is needed.
                out.full(b"iods", 0, 0, &|out| {
                    out.push(0x10);
                    out.measured(1, &[0, 0x4f, 0xff, 0xff, 0xff, 0xff, 0xff]);
                });
            }
            let all = tracks.iter().chain(std::iter::repeat_n(&tracks[0], copies));
            all.zip(1..).for_each(|(track, id)| track.encode(out, self, id));
            if let Arrangement::Fragmented(fragments) = &self.arrangement {
                fragments.extends(out, tracks, longest);
            }
            tracks.iter().flat_map(|it| &it.track.protection).for_each(|it| it.system_header(out));
            self.user_data.iter().for_each(|data| data.encode(out, cover));
        });
    }
}

fn compressed<'a>(out: &mut Writer<'a>, deflate: Deflate, movie: Body<'_, 'a>) {
    let start = out.len();
    movie(out);
    let plain = out.split_off(start);
    out.boxed(b"moov", &|out| {
        out.boxed(b"cmov", &|out| {
            out.boxed(b"dcom", &|out| out.put("zlib"));
            out.boxed(b"cmvd", &|out| {
                out.numbers(Site::Length, 4, &[plain.len() as u64]);
                deflate.zlib(out, &plain);
            });
        });
    });
}

impl DataSize {
    pub fn media_data<'a>(self, out: &mut Writer<'a>, is_last: bool, body: Body<'_, 'a>) {
        let sized = |size: u32| Header::default().with(size.into(), 4).with(MEDIA_DATA.into(), 4);
        let header = |len, size: Claim| match self {
            Self::Large => sized(1).with(size.u64(16 + len), 8),
            Self::Open if is_last => sized(size.u32(0)),
            _ => sized(size.u32(8 + len)),
        };
        out.record(&header, body);
    }
}

impl FileType {
    fn encode(&self, out: &mut Writer<'_>, is_still: bool) {
        let major = if is_still { "mif1" } else { self.major.0 };
        out.boxed(b"ftyp", &|out| {
            out.put(major);
            out.values(4, &[self.minor]);
            self.countless.map_or(Part::Once, Part::Many).write(out, |out| out.put(major));
            self.compatible.iter().for_each(|brand| out.put(brand.0));
        });
    }
}

impl Filler {
    fn encode(&self, out: &mut Writer<'_>) {
        match self {
            Self::Free(kind, len) => out.boxed(code(kind.0), &|out| out.put(&[0; 16][..*len])),
            Self::Uuid { is_xmp, data } => out.boxed(b"uuid", &|out| {
                out.put(if *is_xmp { XMP.to_be_bytes().to_vec() } else { data.fill.bytes(16) });
                out.put(data.bytes());
            }),
            Self::ProgressiveDownload(pair) => {
                out.full(b"pdin", 0, 0, &|out| out.values(4, &pair.map(u64::from)));
            }
        }
    }
}
