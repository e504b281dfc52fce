//! Writes the bodies of frames.

use super::{
    Body, Caption, ChannelVolume, Counter, Cover, Description, Genre, Language, Owned, Owner,
    Picture, Text,
};
use crate::media::id3::Rules;
use crate::media::id3::frame::{Frame, Id};
use crate::media::id3::text::Writer;
use crate::parts::{Number, Put, Word};
use crate::{Encode, Output};

const PICTURE: Id = Id("PIC", "APIC");

/// The kinds of picture (§4.14).
const SUBJECTS: usize = 21;

impl Body {
    pub fn id(&self) -> Id {
        match self {
            Self::Text { text, .. } => text.id(),
            Self::Link(id, _) | Self::Fixed((id, _), _) => *id,
            Self::UserText(..) => Id("TXX", "TXXX"),
            Self::UserLink(..) => Id("WXX", "WXXX"),
            Self::Comment(..) => Id("COM", "COMM"),
            Self::Lyrics(..) => Id("ULT", "USLT"),
            Self::TimedLyrics { .. } => Id("SLT", "SYLT"),
            Self::Events(..) => Id("ETC", "ETCO"),
            Self::Tempos(..) => Id("STC", "SYTC"),
            Self::LinkedPicture(..) => PICTURE,
            Self::Object { .. } => Id("GEO", "GEOB"),
            Self::Owned(Owned::FileIdentifier, ..) => Id("UFI", "UFID"),
            Self::Owned(Owned::Private, ..) => Id("", "PRIV"),
            Self::Owned(Owned::AudioEncryption { .. }, ..) => Id("CRA", "AENC"),
            Self::Owned(Owned::EncryptionMethod(_), ..) => Id("CRM", "ENCR"),
            Self::Owned(Owned::Group(_), ..) => Id("", "GRID"),
            Self::Plays(_) => Id("CNT", "PCNT"),
            Self::Rating { .. } => Id("POP", "POPM"),
            Self::Volume(..) => Id("", "RVA2"),
            Self::OldVolume { .. } => Id("RVA", "RVAD"),
            Self::Equalisation(..) => Id("", "EQU2"),
            Self::LookupTable { .. } => Id("MLL", "MLLT"),
            Self::SeekPoints { .. } => Id("", "ASPI"),
            Self::LinkedFrame(..) => Id("LNK", "LINK"),
            Self::Terms(..) => Id("", "USER"),
            Self::Ownership { .. } => Id("", "OWNE"),
            Self::Commercial { .. } => Id("", "COMR"),
            Self::Chapter { .. } => Id("", "CHAP"),
            Self::Contents { .. } => Id("", "CTOC"),
        }
    }

    fn has_encoding(&self) -> bool {
        matches!(
            self,
            Self::Text { .. }
                | Self::UserText(..)
                | Self::UserLink(..)
                | Self::Comment(..)
                | Self::Lyrics(..)
                | Self::TimedLyrics { .. }
                | Self::LinkedPicture(..)
                | Self::Object { .. }
                | Self::Terms(..)
                | Self::Ownership { .. }
                | Self::Commercial { .. }
        )
    }

    pub fn encode(&self, out: &mut Writer<'_>) {
        if self.has_encoding() {
            out.encoding();
        }
        match self {
            Self::Text { text, terminated } => {
                let values = text.values(out);
                list(out, &values);
                if *terminated {
                    out.terminator();
                }
            }
            Self::UserText(description, values) => {
                description.encode(out);
                list(out, values);
            }
            Self::Link(_, page) => out.put(url(page)),
            Self::UserLink(description, page) => {
                description.encode(out);
                out.put(url(page));
            }
            Self::Comment(Language(language), description, text)
            | Self::Lyrics(Language(language), description, text) => {
                out.put(language);
                description.encode(out);
                out.text(text);
            }
            Self::TimedLyrics { language, clock, content, syllables } => {
                out.put(language.0);
                out.put([clock.u8(), content.u8()]);
                out.terminated("");
                timed(out, syllables, |out, syllable| out.terminated(syllable));
            }
            Self::Events(clock, events) => {
                out.push(clock.u8());
                timed(out, events, |out, event| out.push(event.u8()));
            }
            Self::Tempos(clock, tempos) => {
                out.push(clock.u8());
                timed(out, tempos, |out, tempo| match tempo.checked_sub(255) {
                    Some(above) => out.put([255, above as u8]),
                    None => out.push(*tempo as u8),
                });
            }
            Self::LinkedPicture(caption, page) => {
                caption.encode(out, "-->", "-->");
                out.put(url(page));
            }
            Self::Object { name, description, data } => {
                out.ascii("application/octet-stream");
                out.terminated(name);
                description.encode(out);
                out.put(data.bytes());
            }
            Self::Owned(kind, Owner(owner), data) => {
                out.ascii(owner);
                kind.encode(out);
                out.put(data.bytes());
            }
            Self::Plays(counter) => counter.encode(out),
            Self::Rating { user, rating, plays } => {
                out.ascii(&format!("{user}@mail.invalid"));
                out.push(*rating);
                plays.iter().for_each(|counter| counter.encode(out));
            }
            Self::Volume(description, channels) => {
                out.ascii(description.text());
                channels.iter().for_each(|channel| channel.encode(out));
            }
            Self::OldVolume { bits, channels, values } => {
                out.put([0x15, bits.u8()]);
                out.put(values.bytes(2 * channels * bits.usual().div_ceil(8) as usize));
            }
            Self::Equalisation(interpolation, name, points, values) => {
                out.push(interpolation.u8());
                out.ascii(name);
                out.put(values.bytes(4 * points));
            }
            Self::LookupTable { bits, references } => {
                out.put([0, 1, 0, 0, 104, 0, 0, 26]);
                out.put(bits.map(Number::u8));
                out.put(references.bytes());
            }
            Self::SeekPoints { points, count, wide, bits } => {
                out.be64(1000);
                out.be16(count.u16(*points));
                out.push(bits.u8(8 << u8::from(*wide)));
                out.extend(0..(*points as u8) << u8::from(*wide));
            }
            Self::LinkedFrame(Id(short, long), page) => {
                let id = if out.rules.version == 2 { short } else { long };
                out.put(id);
                out.ascii(&url(page));
            }
            Self::Terms(language, text) => {
                out.put(language.0);
                out.text(text);
            }
            Self::Ownership { price, seller } => {
                sale(out, *price);
                out.text(seller);
            }
            Self::Commercial { price, delivery, seller } => {
                sale(out, *price);
                out.ascii("http://shop.invalid/");
                out.push(delivery.u8());
                out.terminated(seller);
                out.terminated("");
            }
            Self::Fixed((_, len), bytes) => out.put(bytes.bytes(*len)),
            Self::Chapter { element, start, end, has_offsets, frames } => {
                out.ascii(element.0);
                let times = [start.u32(), end.u32()];
                let offsets = if *has_offsets { times } else { [u32::MAX; 2] };
                times.into_iter().chain(offsets).for_each(|field| out.be32(field));
                embed(out, frames);
            }
            Self::Contents { element, flags, children, count, frames } => {
                out.ascii(element.0);
                out.put([*flags, count.u8(children.len())]);
                children.iter().for_each(|child| out.ascii(child.0));
                embed(out, frames);
            }
        }
    }
}

fn url(page: &Word) -> String {
    format!("http://music.invalid/{page}")
}

/// Strings with terminators between them.
fn list(out: &mut Writer<'_>, values: &[impl std::ops::Deref<Target = str>]) {
    if let Some((last, others)) = values.split_last() {
        others.iter().for_each(|value| out.terminated(value));
        out.text(last);
    }
}

/// Each item with a time stamp after it.
fn timed<T>(out: &mut Writer<'_>, items: &[T], encode: impl Fn(&mut Writer<'_>, &T)) {
    for (item, time) in items.iter().zip((0..).step_by(500)) {
        encode(out, item);
        out.be32(time);
    }
}

/// A price and a date.
fn sale(out: &mut Writer<'_>, price: Number<0, 999>) {
    out.ascii(&format!("EUR{}.50", price.value(64)));
    out.put("20001231");
}

fn embed(out: &mut Writer<'_>, frames: &[Frame]) {
    let rules = Rules { unsynchronised: false, ..out.rules };
    frames.iter().for_each(|frame| frame.encode(out, rules));
}

impl Text {
    fn id(&self) -> Id {
        match self {
            Self::Words(id, _)
            | Self::Number(id, ..)
            | Self::Date { id, .. }
            | Self::Credits(id, _) => *id,
            Self::DayOrTime { is_time: true, .. } => Id("TIM", "TIME"),
            Self::DayOrTime { is_time: false, .. } => Id("TDA", "TDAT"),
            Self::Genres(_) | Self::ManyValues(_) => Id("TCO", "TCON"),
        }
    }

    fn values(&self, out: &Writer<'_>) -> Vec<String> {
        let version = out.rules.version;
        match self {
            Self::Words(_, values) => values.iter().map(ToString::to_string).collect(),
            Self::Number(_, number, None) => vec![number.value(64).to_string()],
            Self::Number(_, number, Some(total)) => vec![format!("{}/{total}", number.value(64))],
            Self::Date { year, rest, .. } => {
                let fields = "--T::".chars().zip(rest);
                let rest = fields.map(|(mark, field)| format!("{mark}{:02}", field.value(32)));
                vec![[year.value(64).to_string()].into_iter().chain(rest).collect()]
            }
            Self::DayOrTime { fields, .. } => {
                vec![fields.map(|it| format!("{:02}", it.u8())).concat()]
            }
            Self::Genres(genres) if version == 4 => {
                genres.iter().map(|it| it.text(version)).collect()
            }
            Self::Genres(genres) => vec![genres.iter().map(|it| it.text(version)).collect()],
            Self::Credits(_, credits) => {
                let pairs =
                    credits.iter().map(|it| [Some(it.role), (!it.nameless).then_some(&*it.name)]);
                pairs.flatten().flatten().map(String::from).collect()
            }
            Self::ManyValues(times) => vec!["(1)".to_owned(); times.fitting(out, 16)],
        }
    }
}

impl Genre {
    fn text(&self, version: u8) -> String {
        match self {
            Self::Numbered(number) if version == 4 => number.value(64).to_string(),
            Self::Numbered(number) => format!("({})", number.value(64)),
            Self::Named(name) => name.to_string(),
            Self::Special(text) => (*text).to_owned(),
            Self::Unclosed(number) => format!("({number}"),
        }
    }
}

impl Description {
    fn text(&self) -> &str {
        match self {
            Self::Empty => "",
            Self::Known(text) => text,
            Self::Other(text) => text,
        }
    }

    fn encode(&self, out: &mut Writer<'_>) {
        out.terminated(self.text());
    }
}

impl Owned {
    fn encode(self, out: &mut Writer<'_>) {
        match self {
            Self::FileIdentifier | Self::Private => {}
            Self::AudioEncryption { preview } => preview.into_iter().for_each(|it| out.be16(it)),
            Self::EncryptionMethod(symbol) | Self::Group(symbol) => out.push(symbol),
        }
    }
}

impl Counter {
    fn encode(&self, out: &mut Writer<'_>) {
        out.put(self.1.bytes(self.0));
    }
}

impl ChannelVolume {
    fn encode(&self, out: &mut Writer<'_>) {
        out.push(self.channel.u8());
        out.be16(self.adjustment as u16);
        out.push(self.peak_bits.u8());
        out.extend((1..=self.peak_bits.usual().div_ceil(8)).map(|byte| byte as u8));
    }
}

impl Caption {
    /// Version 2 names the format in three letters, where later ones have a media type.
    fn encode(&self, out: &mut Writer<'_>, letters: &str, media_type: &str) {
        if out.rules.version == 2 {
            write!(out, "{letters:3.3}")
        } else {
            out.ascii(media_type)
        }
        out.push(self.subject.of(SUBJECTS, 8) as u8);
        self.description.encode(out);
    }
}

impl Cover {
    pub fn encode(&self, out: &mut Output, rules: Rules) {
        let (letters, media_type, picture): (_, _, &dyn Encode) = match &self.picture {
            Picture::Png(png) => ("PNG", "image/png", &**png),
            Picture::Jpeg(jpeg) => ("JPG", "image/jpeg", &**jpeg),
            Picture::Gif(gif) => ("GIF", "image/gif", &**gif),
        };
        let other = self.other_type.as_deref();
        self.framing.write(out, rules, PICTURE, |out| {
            out.encoding();
            self.caption.encode(out, other.unwrap_or(letters), other.unwrap_or(media_type));
            let picture = out.nested(|out| picture.encode(out));
            out.put(picture);
        });
    }
}
