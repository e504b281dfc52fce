//! Ogg (RFC 3533), carrying Vorbis, Opus and other streams.

pub(super) mod comments;
mod opus;
mod pages;
#[cfg(test)]
mod tests;
pub(super) mod tree;
mod vorbis;

use quickfuzz_generate::Generate;

use self::comments::Comments;
pub(super) use self::opus::Opus;
use self::pages::{Page, Paging};
use self::vorbis::Vorbis;

use crate::parts::{Blob, Claim, Ending, Number, Order, Put, Times, Vast};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Ogg>("ogg", "Ogg sound: Vorbis or Opus")
    .with_family("media")
    .with_aliases(&["oga", "vorbis", "opus"])
    .with_density(24);

#[derive(Generate)]
pub(crate) struct Ogg {
    /// Bytes that a reader must skip to find the first page.
    #[generate(lie, weight = 0.5)]
    junk: Option<Blob>,
    /// A chain: each link starts when the one before it has ended (§4).
    #[generate(mean = 0.3)]
    earlier: Vec<VorbisLink>,
    main: Stream,
    /// Some readers can place a stream against another only if both are Vorbis.
    #[generate(exotic, weight = 2)]
    beside: Option<Stream>,
    #[generate(exotic, weight = 2)]
    after: Option<Stream>,
    page_order: Order,
    /// The main link again and again, under new serial numbers.
    #[generate(extreme)]
    endless_chain: Option<Times>,
    ending: Ending,
}

/// One stream, or two that play together.
#[derive(Generate)]
struct VorbisLink {
    first: (Vorbis, Carriage),
    #[generate(chance = 0.2)]
    second: Option<(Vorbis, Carriage)>,
}

#[derive(Generate)]
struct Stream(Codec, Carriage);

/// How a codec's packets get into pages.
#[derive(Generate)]
struct Carriage {
    /// It has the serial number of the stream before it.
    #[generate(lie)]
    shares_serial: bool,
    header_order: Order,
    header_endings: [Ending; 3],
    /// One bit of the last header is flipped, after so many 65,536ths of it. Mutating the file's bytes
    /// cannot do that, since the page's checksum would be wrong.
    #[generate(lie, weight = 6, range = 0..=u16::MAX)]
    flipped_bit: Option<u16>,
    /// The position of the first sample, as in a recording of a broadcast.
    #[generate(chance = 0.15)]
    start: Option<Number<1, 100_000>>,
    /// Samples at the end of the last packet that are not to be played.
    #[generate(chance = 0.3, range = 1..=15)]
    trimmed: Option<u64>,
    paging: Paging,
}

#[derive(Generate)]
enum Codec {
    #[generate(weight = 4)]
    Vorbis(Box<Vorbis>),
    Opus(Opus),
    #[generate(exotic)]
    Speex(Speex),
    /// The magic number of a codec, and then bytes of no meaning.
    #[generate(lie)]
    Other(#[generate(with = |source| *source.pick(MAGIC_NUMBERS))] &'static [u8], Blob),
}

const MAGIC_NUMBERS: &[&[u8]] = &[
    b"fishead\0",
    b"\x7fFLAC\x01\0",
    b"\x80theora",
    b"\x80kate\0\0\0",
    b"PCM     ",
    b"\x01audio",
    b"",
];

#[derive(Generate)]
struct Speex {
    /// Narrow, wide or ultra-wide band.
    #[generate(range = 0..=2)]
    mode: u32,
    stated_mode: Claim,
    #[generate(range = 1..=2)]
    channels: usize,
    stated_channels: Claim,
    #[generate(range = 1..=4)]
    frames_per_packet: u32,
    /// The samples of a frame, and the frames of a packet.
    #[generate(lie, weight = 2)]
    vast: Option<Vast>,
    extra_headers: Claim,
    comments: Comments,
    #[generate(len = 1..=4)]
    packets: Vec<Blob>,
}

/// What a codec hands to the container.
pub(super) struct Packets {
    pub headers: Vec<Vec<u8>>,
    /// Each with the number of samples that it adds.
    pub audio: Vec<(Vec<u8>, u64)>,
    pub rate: u32,
}

impl Encode for Ogg {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            out.put(self.junk.map(Blob::bytes).unwrap_or_default());
            let mut serial = 0;
            for link in &self.earlier {
                let streams = [&link.first].into_iter().chain(&link.second);
                let streams = streams.map(|(vorbis, carriage)| (vorbis.packets(out), carriage));
                multiplex(out, streams, &mut serial).iter().for_each(|page| page.encode(out, 0));
            }

            let streams = [&self.main].into_iter().chain(&self.beside).map(|it| it.packets(out));
            let mut pages = multiplex(out, streams, &mut serial);
            self.page_order.apply(&mut pages);
            let link = out.nested(|out| pages.iter().for_each(|page| page.encode(out, 0)));
            out.put(&link);
            for copy in 1..=self.endless_chain.map_or(0, |times| times.fitting(out, link.len())) {
                pages.iter().for_each(|page| page.encode(out, (copy as u32) << 8));
            }

            let after = self.after.iter().map(|stream| stream.packets(out));
            multiplex(out, after, &mut serial).iter().for_each(|page| page.encode(out, 0));
        });
    }
}

/// The pages of streams that play together, which take the serial numbers after `serial`.
fn multiplex<'a>(
    out: &Output,
    streams: impl Iterator<Item = (Packets, &'a Carriage)>,
    serial: &mut u32,
) -> Vec<Page> {
    let mut pages = Vec::new();
    for (packets, carriage) in streams {
        *serial += u32::from(!carriage.shares_serial);
        pages.extend(carriage.pages(out, packets, *serial));
    }
    pages.sort_by_key(|page| page.due);
    pages
}

impl Stream {
    fn packets(&self, out: &Output) -> (Packets, &Carriage) {
        let packets = match &self.0 {
            Codec::Vorbis(vorbis) => vorbis.packets(out),
            Codec::Opus(opus) => opus.packets(out),
            Codec::Speex(speex) => speex.packets(out),
            Codec::Other(magic, rest) => {
                let headers = vec![[magic, &rest.bytes()[..]].concat()];
                Packets { headers, audio: vec![(rest.bytes(), 1)], rate: 1 }
            }
        };
        (packets, &self.1)
    }
}

impl Carriage {
    fn pages(&self, out: &Output, mut packets: Packets, serial: u32) -> Vec<Page> {
        if let (Some(share), Some(header)) = (self.flipped_bit, packets.headers.last_mut()) {
            let bit = (8 * header.len() * usize::from(share)) >> 16;
            header.iter_mut().skip(bit / 8).take(1).for_each(|byte| *byte ^= 1 << (bit % 8));
        }
        for (header, ending) in packets.headers.iter_mut().zip(self.header_endings) {
            *header = out.nested(|out| ending.write(out, |out| out.put(&header)));
        }
        self.header_order.apply(&mut packets.headers);
        if let (Some((_, last)), Some(trimmed)) = (packets.audio.last_mut(), self.trimmed) {
            *last = last.saturating_sub(trimmed);
        }
        self.paging.pages(&packets, serial, self.start.map_or(0, |start| start.value(64)))
    }
}

impl Speex {
    fn packets(&self, out: &Output) -> Packets {
        let (rate, frame) = (8000 << self.mode, 160 << self.mode);
        let [stated_frame, stated_frames] =
            self.vast.map_or([frame, self.frames_per_packet], |vast| vast.factors(32));
        let mut header = format!("Speex   {:\0<20}", "1.2").into_bytes();
        let stream = [
            1,
            80,
            rate,
            self.stated_mode.u32(self.mode as usize),
            4,
            self.stated_channels.u32(self.channels),
            u32::MAX,
            stated_frame,
            0,
        ];
        let framing = [stated_frames, self.extra_headers.u32(0), 0, 0];
        stream.into_iter().chain(framing).for_each(|field| header.le32(field));
        let samples = u64::from(frame * self.frames_per_packet);
        Packets {
            headers: vec![header, out.nested(|out| self.comments.encode(out))],
            audio: self.packets.iter().map(|packet| (packet.bytes(), samples)).collect(),
            rate,
        }
    }
}

/// Appends a packet, or as many copies of it as `repeated` says.
fn push_packet(
    audio: &mut Vec<(Vec<u8>, u64)>,
    packet: (Vec<u8>, u64),
    repeated: Option<Times>,
    out: &Output,
) {
    /// A packet may have a page of its own.
    const PAGE_HEADER: usize = 28;

    let copies = repeated.map_or(1, |times| times.fitting(out, PAGE_HEADER + 2 * packet.0.len()));
    audio.resize(audio.len() + copies, packet);
}
