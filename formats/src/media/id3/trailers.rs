//! The tags at the end of the file: APEv2, Lyrics3 and ID3v1.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Blob, Claim, Number, Order, Part, Phrase, Put, Unicode};

#[derive(Generate)]
pub(super) struct Trailers {
    #[generate(chance = 0.15)]
    ape: Option<Ape>,
    #[generate(chance = 0.4)]
    first_version: Option<V1>,
    order: Order,
}

#[derive(Generate)]
struct V1 {
    /// Lyrics3, version 2, which needs this tag after it.
    #[generate(chance = 0.15)]
    lyrics: Option<Lyrics3>,
    /// The block `TAG+`, with longer fields.
    #[generate(chance = 0.1)]
    enhanced: bool,
    title: Phrase,
    artist: Phrase,
    padded_with_spaces: bool,
    year: Number<1900, 2100>,
    /// Version 1.1.
    track: Option<u8>,
    genre: Number<0, 191>,
    present: Part,
}

#[derive(Generate)]
struct Lyrics3 {
    text: Phrase,
    text_size: Claim,
    size: Claim,
}

#[derive(Generate)]
struct Ape {
    has_header: bool,
    #[generate(len = 0..=3)]
    items: Vec<ApeItem>,
    size: Claim,
    count: Claim,
}

#[derive(Generate)]
struct ApeItem {
    #[generate(with = |source| *source.pick(&["Title", "Artist", "Track", "Year", "MP3GAIN_MINMAX"]))]
    key: &'static str,
    value: ApeValue,
    size: Claim,
}

#[derive(Generate)]
enum ApeValue {
    Text(#[generate(len = 1..=2)] Vec<Unicode>),
    Binary(Blob),
}

impl Trailers {
    pub fn encode(&self, out: &mut Output) {
        let ape = self.ape.iter().map(|ape| out.nested(|out| ape.encode(out)));
        let first_version = self.first_version.iter().map(|tag| out.nested(|out| tag.encode(out)));
        let mut tags: Vec<_> = ape.chain(first_version).collect();
        self.order.apply(&mut tags);
        out.put(tags.concat());
    }
}

impl V1 {
    fn encode(&self, out: &mut Output) {
        self.lyrics.iter().for_each(|lyrics| lyrics.encode(out));
        let padding = if self.padded_with_spaces { b' ' } else { 0 };
        let fields = |out: &mut Output, lens: &[usize]| {
            for (text, len) in [&self.title, &self.artist].into_iter().cycle().zip(lens) {
                out.extend(text.bytes().chain(std::iter::repeat(padding)).take(*len));
            }
        };
        if self.enhanced {
            out.put("TAG+");
            fields(out, &[60, 60, 60, 31]);
            out.put("000:00003:30");
        }
        self.present.write(out, |out| {
            out.put("TAG");
            fields(out, &[30, 30, 30]);
            write!(out, "{:04}", self.year.u16() % 10_000);
            fields(out, &[if self.track.is_some() { 28 } else { 30 }]);
            self.track.inspect(|track| out.put([0, *track]));
            out.push(self.genre.u8());
        });
    }
}

impl Lyrics3 {
    fn encode(&self, out: &mut Output) {
        let text = format!("[00:01]{}", self.text);
        let text_size = self.text_size.u16(text.len());
        let block = format!("LYRICSBEGININD0000211LYR{text_size:05}{text}");
        write!(out, "{block}{:06}LYRICS200", self.size.of(block.len() as u64, 19));
    }
}

impl Ape {
    fn encode(&self, out: &mut Output) {
        const IS_HEADER: u32 = 1 << 29;

        let items = out.nested(|out| self.items.iter().for_each(|item| item.encode(out)));
        let marker = |out: &mut Output, flags: u32| {
            let (size, count) = (self.size.u32(items.len() + 32), self.count.u32(self.items.len()));
            let flags = flags | u32::from(self.has_header) << 31;
            out.put("APETAGEX");
            [2000, size, count, flags, 0, 0].into_iter().for_each(|field| out.le32(field));
        };
        if self.has_header {
            marker(out, IS_HEADER);
        }
        out.put(&items);
        marker(out, 0);
    }
}

impl ApeItem {
    fn encode(&self, out: &mut Output) {
        let (flags, value) = match &self.value {
            ApeValue::Text(values) => {
                (0, values.iter().map(|it| it.as_bytes()).collect::<Vec<_>>().join(&0))
            }
            ApeValue::Binary(bytes) => (2, bytes.bytes()),
        };
        out.le32(self.size.u32(value.len()));
        out.le32(flags);
        write!(out, "{}\0", self.key);
        out.put(value);
    }
}
