//! A capture as a tree: its records or blocks, their options, and the layers of their packets.

mod layers;

use super::encode::{MICROSECONDS, MODIFIED, NANOSECONDS};
use super::pcapng::{
    BYTE_ORDER, ENHANCED_PACKET, INTERFACE, OBSOLETE_PACKET, SECTION, SIMPLE_PACKET,
};
use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part};

const ORDERS: [ByteOrder; 2] = [ByteOrder::Little, ByteOrder::Big];
const HEADER: &[(&str, usize)] = &[
    ("major version", 2),
    ("minor version", 2),
    ("zone", 4),
    ("accuracy", 4),
    ("snap length", 4),
    ("link type", 4),
];

pub(in crate::binary) fn read_pcap(file: &Bytes) -> Option<Node> {
    let magic = |order: ByteOrder| Some(order.read(file.get(..4)?) as u32);
    let order = ORDERS
        .into_iter()
        .find(|&it| matches!(magic(it), Some(MICROSECONDS | NANOSECONDS | MODIFIED)))?;
    let mut cursor = Cursor::new(file, order).seek(4)?;
    let mut parts = cursor.fields(HEADER)?;
    let layout = Layout {
        order,
        link: parts[5].number() as u16,
        extra: if magic(order) == Some(MODIFIED) {
            &[("interface", 4), ("pcap extra", 4)]
        } else {
            &[]
        },
        captured: usize::from(parts[1].number() < 3),
    };
    parts.extend(cursor.items(|cursor| {
        let (bytes, _) = cursor.span(|cursor| layout.parts(cursor))?;
        Some(Part::framed("pcap record", bytes, move |bytes| layout.record(bytes)))
    }));
    Some(Node::between(file.slice(..4), parts, Bytes::new()))
}

/// Of the records of a pcap file.
#[derive(Clone, Copy)]
struct Layout {
    order: ByteOrder,
    link: u16,
    /// Between the lengths and the packet.
    extra: &'static [(&'static str, usize)],
    /// Which of the two lengths is the captured one.
    captured: usize,
}

impl Layout {
    /// Also gives how much each length exceeds what was captured.
    fn parts(self, cursor: &mut Cursor) -> Option<(Vec<Part>, [usize; 2])> {
        let mut parts = cursor.fields(&[("seconds", 4), ("fraction", 4)])?;
        let lengths = [cursor.number(4)?, cursor.number(4)?];
        let captured = lengths[self.captured];
        parts.extend(cursor.fields(self.extra)?);
        parts.push(layers::frame(self.link, cursor.take(captured)?));
        Some((parts, lengths.map(|len| len.saturating_sub(captured) as usize)))
    }

    fn record(self, bytes: &Bytes) -> Option<Node> {
        let (parts, excess) = self.parts(&mut Cursor::new(bytes, self.order))?;
        Some(Node::new(parts, move |parts, out| {
            out.parts(&parts[..2]);
            let captured = parts.last().map_or(0, Part::size);
            excess.iter().for_each(|more| out.put_claim(captured + more, 4, self.order));
            out.parts(&parts[2..]);
        }))
    }
}

pub(in crate::binary) fn read_pcapng(file: &Bytes) -> Option<Node> {
    let (mut cursor, mut order, mut links) = (Cursor::big(file), ByteOrder::Big, Vec::new());
    cursor.clone().expect(SECTION.to_be_bytes())?;
    Some(Node::plain(cursor.items(|cursor| {
        let start = cursor.peek().get(..12)?;
        if start.starts_with(&SECTION.to_be_bytes()) {
            order =
                ORDERS.into_iter().find(|order| order.read(&start[8..]) == BYTE_ORDER.into())?;
            links.clear();
        }
        let (kind, len) = (order.read(&start[..4]) as u32, order.read(&start[4..8]));
        let (first_half, first_word) = (order.read(&start[8..10]), order.read(&start[8..]));
        links.extend((kind == INTERFACE).then_some(first_half as u16));
        let interface = match kind {
            ENHANCED_PACKET => first_word,
            OBSOLETE_PACKET => first_half,
            _ => 0,
        };
        let link = links.get(interface as usize).copied().unwrap_or(u16::MAX);
        let bytes = cursor.take(Some(len).filter(|&len| len >= 12)?)?;
        Some(Part::framed("pcapng block", bytes, move |it| block(it, order, link)).named(kind))
    })))
}

fn block(bytes: &Bytes, order: ByteOrder, link: u16) -> Option<Node> {
    let kind = Cursor::new(bytes, order).number(4)? as u32;
    let mut cursor = Cursor::new(&bytes.slice(..bytes.len() - 4), order).seek(8)?;
    let mut parts = cursor.fields(match kind {
        SECTION => {
            &[("byte order", 4), ("major version", 2), ("minor version", 2), ("section length", 8)]
        }
        INTERFACE => &[("link type", 2), ("reserved", 2), ("snap length", 4)],
        ENHANCED_PACKET | OBSOLETE_PACKET => &[("interface", 4), ("high time", 4), ("low time", 4)],
        _ => &[],
    })?;
    let (fields, mut missing) = (parts.len(), None);
    match kind {
        SECTION | INTERFACE => {}
        ENHANCED_PACKET | OBSOLETE_PACKET | SIMPLE_PACKET => {
            let captured = if kind == SIMPLE_PACKET { None } else { Some(cursor.number(4)?) };
            let original = cursor.number(4)?;
            let captured = captured.unwrap_or(original.min(cursor.peek().len() as u64));
            parts.push(layers::frame(link, cursor.take(captured)?));
            cursor.skip(captured.wrapping_neg() % 4)?;
            missing = Some(original.saturating_sub(captured) as usize);
        }
        _ => parts.push(Part::leaf("pcapng body", cursor.rest()).named(kind)),
    }
    parts.extend(cursor.items(|cursor| {
        let (code, value) = (cursor.field("option code", 2)?, cursor.measured(2)?);
        cursor.skip(value.len().wrapping_neg() % 4)?;
        Some(Part::group("pcapng option", vec![code, Part::leaf("option value", value)]))
    }));
    Some(Node::new(parts, move |parts, out| {
        out.number(kind.into(), 4, order);
        out.number(0, 4, order);
        out.parts(&parts[..fields]);
        if let Some(missing) = missing {
            let lengths = [0, missing].map(|more| parts[fields].size() + more);
            lengths[usize::from(kind == SIMPLE_PACKET)..]
                .iter()
                .for_each(|&len| out.put_claim(len, 4, order));
        }
        for part in &parts[fields..] {
            out.put(part.bytes());
            if let [code, value @ ..] = part.members() {
                out.put(code.bytes());
                out.measured(value, 2, order);
            }
            out.align(4);
        }
        let len = out.len() + 4;
        let claim = out.claim(len);
        order.write(claim, &mut out[4..8]);
        out.put_claim(len, 4, order);
    }))
}
