//! What MP4 and Matroska share: tracks of samples that decode, and a writer of nested records.

mod audio;
mod avc;
mod faults;
mod video;
mod writer;

use quickfuzz_generate::Generate;

use self::audio::Audio;
pub(super) use self::audio::Pcm;
pub(super) use self::faults::{Faults, Site};
use self::video::Video;
pub(super) use self::writer::{Header, Writer};
use crate::Output;
use crate::parts::{Damage, Times, Unicode, Word};

/// What a track holds.
#[derive(Generate)]
pub(super) struct Media {
    content: Content,
    /// So many more samples are copies of the last.
    #[generate(extreme, weight = 2)]
    repeats: Option<Times>,
    /// The sample is taken modulo their number.
    #[generate(lie, weight = 6)]
    damaged_sample: Option<(u8, Damage)>,
    #[generate(lie, weight = 8)]
    damaged_configuration: Option<Damage>,
}

/// The weights, here and in the codecs, offset the many constructions of the embedded models.
#[derive(Generate)]
enum Content {
    #[generate(weight = 200)]
    Video(Video),
    #[generate(weight = 200)]
    Audio(Audio),
}

/// Each line with the milliseconds that it is shown for.
#[derive(Generate)]
pub(super) struct Subtitles(#[generate(len = 1..=3)] Vec<Line>);

#[derive(Generate)]
struct Line(Word, Unicode, #[generate(range = 10..=2000)] u32);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    Avc,
    Jpeg,
    Png,
    Vp8,
    /// Rows of three bytes for each pixel.
    Rgb,
    Aac,
    Flac,
    Opus,
    Pcm(Pcm),
    Text,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Video { size: [usize; 2] },
    Audio { channels: usize, depth: u32 },
    Text,
}

/// What a codec hands to the container.
pub(super) struct Coded {
    pub kind: Kind,
    pub codec: Codec,
    /// What a decoder needs before the first sample, in the form that Matroska has for it.
    pub configuration: Vec<u8>,
    /// The units of time in a second. For sound, it is the sample rate.
    pub timescale: u32,
    pub samples: Vec<Sample>,
}

#[derive(Clone)]
pub(super) struct Sample {
    pub bytes: Vec<u8>,
    pub duration: u32,
    /// It can be decoded without those before it.
    pub is_key: bool,
}

impl Sample {
    fn key(bytes: Vec<u8>, duration: u32) -> Self {
        Self { bytes, duration, is_key: true }
    }
}

impl Media {
    /// `frames_each` is the number of frames of PCM that the container takes as one sample.
    pub fn code(&self, out: &Output, frames_each: usize) -> Coded {
        /// A generous guess at what a container adds to a sample.
        const OVERHEAD: usize = 100;

        // There may be other tracks, and each sample needs its entries in the tables.
        let out = &Output::new(out.room() / 4);
        let mut coded = match &self.content {
            Content::Video(video) => video.code(out),
            Content::Audio(audio) => audio.code(out, frames_each),
        };
        let mut room = out.room();
        let fitting = coded.samples.iter().take_while(|sample| {
            room = room.saturating_sub(sample.bytes.len() + OVERHEAD);
            room > 0
        });
        coded.samples.truncate(fitting.count().max(1));
        if let (Some(times), Some(last)) = (self.repeats, coded.samples.last().cloned()) {
            let copies = times.fitting(out, last.bytes.len() + OVERHEAD / 2);
            coded.samples.resize(coded.samples.len() + copies, last);
        }

        let harm = |damage: Damage, bytes: &mut Vec<u8>| {
            *bytes = out.nested(|out| damage.write(out, |out| out.put(&bytes)));
        };
        if let (Some((at, damage)), len @ 1..) = (self.damaged_sample, coded.samples.len()) {
            harm(damage, &mut coded.samples[usize::from(at) % len].bytes);
        }
        self.damaged_configuration.inspect(|&damage| harm(damage, &mut coded.configuration));
        coded
    }
}

impl Subtitles {
    /// `sample` makes one of a line's text.
    pub fn code(&self, configuration: &str, sample: &dyn Fn(&str) -> Vec<u8>) -> Coded {
        let sample = |Line(word, rest, duration): &Line| {
            Sample::key(sample(&format!("{word}{rest}")), *duration)
        };
        let (samples, configuration) = (self.0.iter().map(sample).collect(), configuration.into());
        Coded { kind: Kind::Text, codec: Codec::Text, configuration, timescale: 1000, samples }
    }
}

impl Coded {
    /// When the sample at `position` begins, which may be the one after the last.
    pub fn time_of(&self, position: usize) -> u64 {
        self.samples[..position].iter().map(|sample| u64::from(sample.duration)).sum()
    }

    /// In units of which a second has `timescale`, rounded up.
    pub fn duration(&self, timescale: u32) -> u64 {
        self.rescaled(self.time_of(self.samples.len()), timescale)
    }

    pub fn rescaled(&self, time: u64, timescale: u32) -> u64 {
        (time * u64::from(timescale)).div_ceil(self.timescale.max(1).into())
    }
}
