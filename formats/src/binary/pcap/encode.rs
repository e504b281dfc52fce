//! Writes a [`Capture`].

use super::{Capture, Container, Dialect, Event, Packet, SnapLen};
use crate::binary::record::Record;
use crate::{Encode, Output};

pub(super) const MICROSECONDS: u32 = 0xa1b2_c3d4;
pub(super) const NANOSECONDS: u32 = 0xa1b2_3c4d;
pub(super) const MODIFIED: u32 = 0xa1b2_cd34;

const WHOLE: u32 = 0x4_0000;

impl Encode for Capture {
    fn encode(&self, out: &mut Output) {
        let mut file = Record::new(out.room(), self.endian.order(), 4);
        file.reserve(2048);
        match &self.container {
            Container::Pcap(dialect, flaw) => file.flawed(*flaw, |out| {
                out.u32(dialect.magic()).u16(2).u16(if *dialect == Dialect::Old { 2 } else { 4 });
                out.u32(0).u32(0).u32(self.snap_len.stated()).u32(self.link.number());
            }),
            Container::Pcapng(section) => section.encode(&mut file, self),
        }
        let mut ticks = 0;
        for event in &self.events {
            let mut write = |out: &mut Record| self.event(out, event, &mut ticks);
            match event.repeated {
                Some(times) => _ = file.many(times, write),
                None => write(&mut file),
            }
        }
        self.ending.write(out, |out| out.put(&file[..]));
    }
}

impl Capture {
    fn event(&self, out: &mut Record, event: &Event, ticks: &mut u64) {
        let is_pcapng = matches!(self.container, Container::Pcapng(_));
        event.preceded_by.iter().filter(|_| is_pcapng).for_each(|block| block.encode(out, self));
        let most = if let SnapLen::Short(len) = self.snap_len { len as usize } else { usize::MAX };
        let kept = event.kept.filter(|_| !is_pcapng || event.block.states_captured_len());
        event.traffic.frames(self.link, out.room(), &mut |frame| {
            *ticks += u64::from(event.pause);
            let bytes = &frame[..frame.len().min(most).min(kept.unwrap_or(most))];
            let lengths =
                [event.captured_len.u32(bytes.len()), event.original_len.u32(frame.len())];
            let packet = Packet { ticks: *ticks, bytes, lengths };
            match &self.container {
                Container::Pcap(dialect, _) => dialect.record(out, self.start, &packet),
                Container::Pcapng(_) => event.block.encode(out, self.start, &packet),
            }
        });
    }
}

impl Dialect {
    fn magic(self) -> u32 {
        match self {
            Self::Microseconds | Self::Old => MICROSECONDS,
            Self::Nanoseconds => NANOSECONDS,
            Self::Modified => MODIFIED,
        }
    }

    fn record(self, out: &mut Record, start: u32, packet: &Packet<'_>) {
        let second = if self == Self::Nanoseconds { 1_000_000_000 } else { 1_000_000 };
        out.u32(u64::from(start) + packet.ticks / second).u32(packet.ticks % second);
        let [captured, original] = packet.lengths;
        match self {
            Self::Old => out.u32(original).u32(captured),
            Self::Modified => out.u32(captured).u32(original).u32(1).u32(0),
            _ => out.u32(captured).u32(original),
        }
        .put(packet.bytes);
    }
}

impl SnapLen {
    pub(super) fn stated(self) -> u32 {
        match self {
            Self::Whole => WHOLE,
            Self::Short(len) => len,
            Self::Stated(len) => len.value(32) as u32,
        }
    }
}
