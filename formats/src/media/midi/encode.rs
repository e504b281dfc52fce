//! Writes a [`Midi`].

use super::{
    Channel, Delta, Division, Event, Exclusive, Message, Meta, Midi, Others, System, Text, Track,
    Voice,
};
use crate::parts::{Blob, Claim, Number, Part, Put};
use crate::{Encode, Output};

const NOTE_OFF: u8 = 0x80;
const NOTE_ON: u8 = 0x90;
const CONTROL: u8 = 0xb0;
const EXCLUSIVE: u8 = 0xf0;
const ESCAPE: u8 = 0xf7;
const META: u8 = 0xff;
const END_OF_TRACK: [u8; 4] = [0, META, 0x2f, 0];

impl Encode for Midi {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let file = out.nested(|out| self.chunks(out));
            if let Some(size) = self.rmid {
                out.put("RIFF");
                out.le32(size.u32(12 + file.len()));
                out.put("RMIDdata");
                out.le32(file.len() as u32);
            }
            out.put(file);
        });
    }
}

impl Midi {
    fn chunks(&self, out: &mut Output) {
        let (format, others) = match &self.others {
            Others::None => (0, &[][..]),
            Others::Simultaneous(tracks) => (1, &tracks[..]),
            Others::Independent(tracks) => (2, &tracks[..]),
            Others::Countless(_) => (1, &[][..]),
        };
        let tracks = [&self.first].into_iter().chain(others);
        let mut chunks: Vec<_> = tracks.map(|track| track.chunk(out)).collect();
        if let Others::Countless(times) = self.others {
            let empty = chunk("MTrk", Claim::True, &END_OF_TRACK);
            chunks.resize(times.fitting(out, empty.len()).clamp(1, 0xffff), empty);
        }

        let mut header = Vec::new();
        header.be16(self.other_format.map_or(format, |other| other.value(16) as u16));
        header.be16(self.track_count.u16(chunks.len()));
        header.extend(match self.division {
            Division::PerQuarterNote(ticks) => ticks.u16().to_be_bytes(),
            Division::Smpte { frames, ticks } => [frames as u8, ticks.u8()],
            Division::UnknownFrameRate(frames) => [frames as u8, 40],
        });
        header.extend(self.header_extension.map(Blob::bytes).unwrap_or_default());
        if let Some((position, id, body)) = &self.alien {
            let at = usize::from(*position) % chunks.len();
            chunks.insert(at, chunk(id, Claim::True, &body.bytes()));
        }
        chunks.insert(0, chunk("MThd", self.header_length, &header));
        self.order.apply(&mut chunks);
        out.put(chunks.concat());
    }
}

fn chunk(id: &str, length: Claim, body: &[u8]) -> Vec<u8> {
    [format!("{id:4.4}").as_bytes(), &length.u32(body.len()).to_be_bytes(), body].concat()
}

/// A variable-length quantity: seven bits a byte, from the highest.
fn quantity(out: &mut Vec<u8>, value: u64) {
    let groups = value.max(1).ilog2() / 7;
    out.extend((1..=groups).rev().map(|group| 0x80 | (value >> (7 * group)) as u8));
    out.push(value as u8 & 0x7f);
}

fn data_bytes(blob: Blob) -> Vec<u8> {
    blob.bytes().into_iter().map(|byte| byte & 0x7f).collect()
}

impl Track {
    fn chunk(&self, out: &Output) -> Vec<u8> {
        let body = out.nested(|out| {
            self.ending.write(out, |out| {
                let mut writer = Writer { out, running_status: self.running_status, status: None };
                self.events.iter().for_each(|event| writer.event(event));
                self.end.write(out, |out| out.put(END_OF_TRACK));
            });
        });
        chunk("MTrk", self.length, &body)
    }
}

struct Writer<'a> {
    out: &'a mut Output,
    running_status: bool,
    status: Option<u8>,
}

impl Writer<'_> {
    fn event(&mut self, event: &Event) {
        let start = self.out.len();
        event.delta.encode(self.out);
        self.message(&event.message);
        if let Some(times) = event.repeated {
            let bytes = self.out.split_off(start);
            Part::Many(times).write(self.out, |out| out.put(bytes));
        }
    }

    fn message(&mut self, message: &Message) {
        match message {
            Message::Channel(channel, voice) => self.voice(*channel, voice),
            Message::Meta(meta, length) => {
                let (kind, body) = meta.type_and_body(self.out);
                self.sized(&[META, kind], *length, &body);
            }
            Message::Exclusive { body, length, end } => {
                let end = self.out.nested(|out| end.write(out, |out| out.push(ESCAPE)));
                self.sized(&[EXCLUSIVE], *length, &[body.bytes(), end].concat());
            }
            Message::Divided(body, pause) => {
                let body = data_bytes(*body);
                let (first, second) = body.split_at(body.len() / 2);
                self.sized(&[EXCLUSIVE], Claim::True, first);
                pause.encode(self.out);
                self.sized(&[ESCAPE], Claim::True, &[second, &[ESCAPE]].concat());
            }
            Message::Escaped(system) => self.sized(&[ESCAPE], Claim::True, &system.bytes()),
            Message::Unescaped(system) => self.out.put(system.bytes()),
            Message::NoStatus(data) => self.out.put(data.map(Number::u8)),
        }
    }

    /// Meta events and exclusive messages cancel the running status.
    fn sized(&mut self, prefix: &[u8], length: Claim, body: &[u8]) {
        self.status = None;
        self.out.put(prefix);
        quantity(self.out, length.u32(body.len()).into());
        self.out.put(body);
    }

    fn voice(&mut self, Channel(channel): Channel, voice: &Voice) {
        match voice {
            Voice::Note { key, velocity, duration, ends_by_note_on } => {
                self.send(NOTE_ON | channel, &[key.u8(), velocity.u8()]);
                duration.encode(self.out);
                let status = if *ends_by_note_on { NOTE_ON } else { NOTE_OFF };
                self.send(status | channel, &[key.u8(), 0]);
            }
            Voice::NoteOff(data) => self.send(NOTE_OFF | channel, &data.map(Number::u8)),
            Voice::NoteOn(data) => self.send(NOTE_ON | channel, &data.map(Number::u8)),
            Voice::KeyPressure(data) => self.send(0xa0 | channel, &data.map(Number::u8)),
            Voice::Control(number, value) => self.send(CONTROL | channel, &[*number, value.u8()]),
            Voice::OtherControl(data) => self.send(CONTROL | channel, &data.map(Number::u8)),
            Voice::Parameter { registered, number, value: [coarse, fine] } => {
                let select = if *registered { 100 } else { 98 };
                self.send(CONTROL | channel, &[select + 1, 0]);
                for data in [[select, number.u8()], [6, coarse.u8()], [38, fine.u8()]] {
                    self.out.push(0);
                    self.send(CONTROL | channel, &data);
                }
            }
            Voice::Program(number) => self.send(0xc0 | channel, &[number.u8()]),
            Voice::ChannelPressure(value) => self.send(0xd0 | channel, &[value.u8()]),
            Voice::PitchBend(data) => self.send(0xe0 | channel, &data.map(Number::u8)),
        }
    }

    fn send(&mut self, status: u8, data: &[u8]) {
        if self.status.replace(status) != Some(status) || !self.running_status {
            self.out.push(status);
        }
        self.out.put(data);
    }
}

impl Delta {
    fn encode(&self, out: &mut Output) {
        match *self {
            Self::Zero => out.push(0),
            Self::Ticks(ticks) | Self::Rest(ticks) => quantity(out, ticks.into()),
            Self::Longest => quantity(out, 0x0fff_ffff),
            Self::Padded(zeros) => out.put(&[0x80, 0x80, 0x80, 1][3 - zeros..]),
            Self::Overlong(ticks) => quantity(out, ticks.value(64) | 1 << 28),
            Self::Endless(times) => Part::Many(times).write(out, |out| out.push(0xff)),
        }
    }
}

impl Meta {
    fn type_and_body(&self, out: &Output) -> (u8, Vec<u8>) {
        match self {
            Self::SequenceNumber(number) => {
                (0, number.iter().flat_map(|it| it.to_be_bytes()).collect())
            }
            Self::Text(kind, text) => (*kind, text.bytes(out)),
            Self::ChannelPrefix(channel) => (0x20, vec![channel.u8()]),
            Self::Port(port) => (0x21, vec![port.u8()]),
            Self::EarlyEnd => (0x2f, Vec::new()),
            Self::Tempo(tempo) => (0x51, tempo.value(24).to_be_bytes()[5..].to_vec()),
            Self::SmpteOffset { rate, hour, rest } => {
                (0x54, [&[rate << 5 | hour.u8()][..], &rest.map(Number::u8)].concat())
            }
            Self::TimeSignature { beats, unit_exponent, clocks } => {
                (0x58, vec![beats.u8(), unit_exponent.u8(), clocks.u8(), 8])
            }
            Self::KeySignature { sharps_above_seven_flats: sharps, minor } => {
                (0x59, vec![sharps.u8().wrapping_sub(7), minor.u8()])
            }
            Self::SequencerSpecific(body) => (0x7f, body.bytes()),
            Self::Unknown(kind, body) => (*kind, body.bytes()),
            Self::Misshapen(kind, body) => (*kind, body.clone()),
        }
    }
}

impl Text {
    fn bytes(&self, out: &Output) -> Vec<u8> {
        match self {
            Self::Plain(text) => text.as_bytes().to_vec(),
            Self::Karaoke(mark, syllable) => format!("{mark}{syllable}").into_bytes(),
            Self::Bytes(bytes) => bytes.bytes(),
            Self::Endless(times) => b"la".repeat(times.fitting(out, 2)),
        }
    }
}

impl Exclusive {
    /// From the manufacturer's number on.
    fn bytes(&self) -> Vec<u8> {
        match *self {
            Self::GeneralMidi(mode) => vec![0x7e, 0x7f, 9, mode.u8()],
            Self::Master(what, [fine, coarse]) => {
                vec![0x7f, 0x7f, 4, what.u8(), fine.u8(), coarse.u8()]
            }
            Self::Tuning { count, key, pitch } => {
                [&[0x7f, 0x7f, 8, 2, 0, count.u8(1), key.u8()][..], &pitch.map(Number::u8)].concat()
            }
            Self::RolandGs { block, address, value, checksum } => {
                roland([0x40, block, address.u8(), value.u8()], checksum)
            }
            Self::GsReset => roland([0x40, 0, 0x7f, 0], Claim::True),
            Self::YamahaXg { block, address: [middle, low], value } => {
                vec![0x43, 0x10, 0x4c, block, middle.u8(), low.u8(), value.u8()]
            }
            Self::XgReset => vec![0x43, 0x10, 0x4c, 0, 0, 0x7e, 0],
            Self::Other(body) => data_bytes(body),
        }
    }
}

/// Sets one address to a value. With the checksum, their sum is a multiple of 128.
fn roland(change: [u8; 4], checksum: Claim) -> Vec<u8> {
    let sum = change.into_iter().fold(0, u8::wrapping_sub) & 0x7f;
    [&[0x41, 0x10, 0x42, 0x12][..], &change, &[checksum.u8(sum.into())]].concat()
}

impl System {
    fn bytes(&self) -> Vec<u8> {
        let len = match self.status {
            0xf2 => 2,
            0xf1 | 0xf3 => 1,
            _ => 0,
        };
        [&[self.status], &self.data.map(Number::u8)[..len]].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_as_few_bytes_as_they_can() {
        let mut bytes = Vec::new();
        [0, 0x7f, 0x80, 0x3fff, 0x4000].into_iter().for_each(|value| quantity(&mut bytes, value));
        assert_eq!(bytes, [0, 0x7f, 0x81, 0, 0xff, 0x7f, 0x81, 0x80, 0]);
    }
}
