//! The lies and extremes that any message can have.

use quickfuzz_formats::Output;
use quickfuzz_generate::Role::{self, Extreme, Lie};
use quickfuzz_generate::rules::{Alternative, Body, Reader, RuleId, Rules};

use super::lower::ROOT;
use super::wire::{self, Payload, Record, Tag, varint};
use crate::target::{self, Target};

/// The most that a file has.
const SLOTS: usize = 2;

const BOUNDARIES: [u64; 10] =
    [0, 0x7f, 0x80, 0xffff, (1 << 31) - 1, 1 << 31, (1 << 32) - 1, 1 << 32, 1 << 63, u64::MAX];
const UNKNOWN_NUMBERS: [u32; 4] = [1000, 19_000, (1 << 29) - 1, 0];

#[derive(Clone, Copy, Debug)]
enum Flaw {
    MissingField,
    DoubledField,
    UnknownField,
    WrongWireType,
    WrongLength,
    BoundaryNumber,
    OverlongVarint,
    InvalidUtf8,
    CutInsideField,
    DeepNesting,
    LongList,
    LongField,
}

const FLAWS: [(Flaw, Role); 12] = [
    (Flaw::MissingField, Lie),
    (Flaw::DoubledField, Lie),
    (Flaw::UnknownField, Lie),
    (Flaw::WrongWireType, Lie),
    (Flaw::WrongLength, Lie),
    (Flaw::BoundaryNumber, Lie),
    (Flaw::OverlongVarint, Lie),
    (Flaw::InvalidUtf8, Lie),
    (Flaw::CutInsideField, Lie),
    (Flaw::DeepNesting, Extreme),
    (Flaw::LongList, Extreme),
    (Flaw::LongField, Extreme),
];

/// A record that a flaw could strike.
struct Spot<'a> {
    record: &'a Record,
    /// Its position among its siblings, after those of the records around it.
    path: Vec<usize>,
    /// The tags that lead to it from the nearest message of its own type around it.
    cycle: Vec<Tag>,
}

/// Adds the rules of the flaws, and gives the fields that hold a file's.
pub(super) fn define(rules: &mut Rules) -> [RuleId; SLOTS] {
    let (target, times) = (Target::define(rules), target::define_times(rules));
    let which = rules.add("which", Body::Number(0..=0xff));
    let flaws = FLAWS.into_iter().map(|(flaw, role)| {
        let (number, weight) = if role == Extreme { (times, 0.4) } else { (which, 1.0) };
        Alternative {
            name: format!("{flaw:?}"),
            role,
            weight,
            fields: [&target[..], &[number]].concat(),
        }
    });
    let all = [Alternative::new("None", Vec::new())].into_iter().chain(flaws).collect();
    [rules.add("Flaw", Body::Choice(all)); SLOTS]
}

/// Appends the records, with the flaws that `reader` has next.
pub(super) fn write(mut records: Vec<Record>, reader: &mut Reader<'_>, out: &mut Output) {
    for _ in 0..SLOTS {
        let Some((flaw, _)) = reader.index().checked_sub(1).map(|arm| FLAWS[arm]) else { continue };
        let (target, number, mut spots) = (Target::read(reader), reader.number(), Vec::new());
        gather(&records, &mut vec![(ROOT, None)], &mut Vec::new(), &mut spots);
        let room = out.room().saturating_sub(records.iter().map(|it| it.bytes().len()).sum()) / 2;
        let fitting = spots.iter().filter(|spot| flaw.fits(spot));
        let Some(spot) = target.among(fitting.map(|spot| (spot.record.site, spot))) else {
            continue;
        };
        let (bytes, path) = (flaw.strike(spot, number, room), spot.path.clone());
        replace(&mut records, &path, bytes);
    }
    records.iter().for_each(|record| out.put(record.bytes()));
}

/// `around` has the type of each message that the records lie in, and its tag.
fn gather<'a>(
    records: &'a [Record],
    around: &mut Vec<(RuleId, Option<Tag>)>,
    path: &mut Vec<usize>,
    spots: &mut Vec<Spot<'a>>,
) {
    for (at, record) in records.iter().enumerate() {
        path.push(at);
        match &record.payload {
            Payload::Bytes(_) => spots.push(Spot { record, path: path.clone(), cycle: Vec::new() }),
            Payload::Message(rule, inner) => {
                let nearest = around.iter().rposition(|it| it.0 == *rule);
                around.push((*rule, Some(record.tag)));
                let cycle =
                    nearest.into_iter().flat_map(|at| &around[at + 1..]).filter_map(|it| it.1);
                spots.push(Spot { record, path: path.clone(), cycle: cycle.collect() });
                gather(inner, around, path, spots);
                around.pop();
            }
            Payload::Flawed(_) => {}
        }
        path.pop();
    }
}

fn replace(records: &mut [Record], path: &[usize], bytes: Vec<u8>) {
    match (&mut records[path[0]].payload, &path[1..]) {
        (Payload::Message(_, inner), rest @ [_, ..]) => replace(inner, rest, bytes),
        (payload, _) => *payload = Payload::Flawed(bytes),
    }
}

impl Flaw {
    fn fits(self, Spot { record, cycle, .. }: &Spot<'_>) -> bool {
        let is_string =
            record.tag.wire_type == wire::LEN && matches!(record.payload, Payload::Bytes(_));
        match self {
            Self::WrongLength => record.tag.wire_type == wire::LEN,
            Self::BoundaryNumber | Self::OverlongVarint => record.tag.wire_type == wire::VARINT,
            Self::InvalidUtf8 | Self::LongField => is_string,
            Self::DeepNesting => !cycle.is_empty(),
            _ => true,
        }
    }

    /// What takes the place of the record. An extreme adds at most `room` bytes.
    fn strike(self, Spot { record, cycle, .. }: &Spot<'_>, number: u64, room: usize) -> Vec<u8> {
        let (tag, content, whole, which) =
            (record.tag, record.content(), record.bytes(), number as usize);
        let times = |len| target::times(number, len, room);
        match self {
            Self::MissingField => Vec::new(),
            Self::DoubledField => whole.repeat(2),
            Self::UnknownField => {
                let number = UNKNOWN_NUMBERS[which % UNKNOWN_NUMBERS.len()];
                [Tag { number, ..tag }.around(&content), whole].concat()
            }
            Self::WrongWireType => {
                Tag { wire_type: (tag.wire_type + 1 + (which % 7) as u8) % 8, ..tag }
                    .around(&content)
            }
            Self::WrongLength => {
                let len = content.len() as u64;
                let lengths =
                    [&[len + 1, len.wrapping_sub(1), len + 2, len / 2], &BOUNDARIES[..]].concat();
                let wrong = Some(lengths[which % lengths.len()]).filter(|&it| it != len);
                [tag.bytes(), varint(wrong.unwrap_or(len + 1)), content].concat()
            }
            Self::BoundaryNumber => tag.around(&varint(BOUNDARIES[which % BOUNDARIES.len()])),
            Self::OverlongVarint => {
                let mut bytes: Vec<_> = content.iter().map(|byte| byte | 0x80).collect();
                bytes.resize(bytes.len().max(9 + which % 3), 0x80);
                tag.around(&[&bytes[..], &[(which % 2) as u8 * 0x7f]].concat())
            }
            Self::InvalidUtf8 => {
                let endings: [&[u8]; 4] = [b"\xff", b"\xc3", b"\xc0\x80", b"\xed\xa0\x80"];
                tag.around(&[&content, endings[which % endings.len()]].concat())
            }
            Self::CutInsideField => whole[..1 + which % (whole.len() - 1)].to_vec(),
            // A level takes a tag and a length of up to three bytes each.
            Self::DeepNesting => tag.around(&nest(&content, cycle, times(6 * cycle.len()))),
            Self::LongList => whole.repeat(times(whole.len())),
            Self::LongField => tag.around(&[content, vec![b'a'; times(1)]].concat()),
        }
    }
}

/// Puts `content` inside the tags of a `cycle`, so many times.
fn nest(content: &[u8], cycle: &[Tag], times: usize) -> Vec<u8> {
    let (mut reversed, mut rest) = (Vec::new(), content.to_vec());
    for tag in cycle.iter().rev().cycle().take(times * cycle.len()) {
        let [before, after] = tag.frame(reversed.len() + rest.len());
        reversed.extend(before.iter().rev());
        rest.extend(after);
    }
    reversed.into_iter().rev().chain(rest).collect()
}
