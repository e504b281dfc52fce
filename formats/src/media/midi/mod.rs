//! Standard MIDI Files 1.0, with the messages of MIDI 1.0 and General MIDI.

mod encode;

use quickfuzz_generate::Generate;

use crate::Format;
use crate::parts::{Blob, Boundary, Claim, Ending, Number, Order, Part, Times, Unicode, Word};

pub(super) const FORMAT: Format = Format::new::<Midi>("midi", "Standard MIDI file")
    .with_family("media")
    .with_extension("mid")
    .with_aliases(&["mid", "smf"]);

#[derive(Generate)]
pub(crate) struct Midi {
    /// The size of a RIFF container around the file.
    #[generate(exotic)]
    rmid: Option<Claim>,
    header_length: Claim,
    /// Later versions may make the header longer.
    #[generate(exotic)]
    header_extension: Option<Blob>,
    #[generate(lie)]
    other_format: Option<Boundary>,
    track_count: Claim,
    division: Division,
    first: Track,
    others: Others,
    /// A chunk that readers are to skip, before the track at this position.
    #[generate(exotic)]
    alien: Option<(u8, Word, Blob)>,
    order: Order,
    ending: Ending,
}

#[derive(Generate)]
enum Division {
    #[generate(weight = 3)]
    PerQuarterNote(Number<1, 960>),
    Smpte {
        #[generate(with = |source| *source.pick(&[-24, -25, -29, -30]))]
        frames: i8,
        ticks: Number<1, 100>,
    },
    #[generate(lie)]
    UnknownFrameRate(#[generate(range = -128..0)] i8),
}

/// The tracks after the first, and so the file's format.
#[derive(Generate)]
enum Others {
    /// Format 0.
    None,
    /// Format 1.
    #[generate(weight = 2)]
    Simultaneous(#[generate(len = 0..=3)] Vec<Track>),
    /// Format 2.
    Independent(#[generate(len = 0..=2)] Vec<Track>),
    /// Format 1, with so many empty tracks.
    #[generate(extreme)]
    Countless(Times),
}

#[derive(Generate)]
struct Track {
    length: Claim,
    /// A status byte that repeats the last is left out.
    running_status: bool,
    #[generate(weight = 8)]
    events: Vec<Event>,
    end: Part,
    ending: Ending,
}

#[derive(Generate)]
struct Event {
    delta: Delta,
    message: Message,
    #[generate(extreme, weight = 0.3)]
    repeated: Option<Times>,
}

#[derive(Generate)]
enum Delta {
    #[generate(weight = 3)]
    Zero,
    #[generate(weight = 3)]
    Ticks(#[generate(range = 1..=480)] u32),
    #[generate(weight = 0.1)]
    Rest(#[generate(range = 0x4000..=0x5000)] u32),
    #[generate(extreme, weight = 0.5)]
    Longest,
    #[generate(exotic, weight = 0.5)]
    Padded(#[generate(range = 1..=3)] usize),
    /// More than the four bytes that are allowed.
    #[generate(lie)]
    Overlong(Boundary),
    #[generate(lie, weight = 0.2)]
    Endless(Times),
}

#[derive(Generate)]
enum Message {
    #[generate(weight = 4)]
    Channel(Channel, Voice),
    Meta(Meta, Claim),
    Exclusive {
        body: Exclusive,
        length: Claim,
        end: Part,
    },
    /// An exclusive message in two packets.
    #[generate(weight = 0.3)]
    Divided(Blob, Delta),
    /// A system message, in the escape that a file needs for it.
    #[generate(weight = 0.3)]
    Escaped(System),
    #[generate(lie)]
    Unescaped(System),
    /// Data that relies on a running status, which may have been cancelled or never set.
    #[generate(lie)]
    NoStatus([Data; 2]),
}

/// Mostly the first channel or that of the drums, so that a status runs on and notes meet.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Channel(if source.flag(0.2) { source.int(0..=15) } else { *source.pick(&[0, 0, 9]) }))]
struct Channel(u8);

type Data = Number<0, 127>;

#[derive(Generate)]
enum Voice {
    /// A note on, and its note off, which may be a note on of no velocity.
    #[generate(weight = 4)]
    Note {
        key: Data,
        velocity: Data,
        duration: Delta,
        ends_by_note_on: bool,
    },
    NoteOn([Data; 2]),
    NoteOff([Data; 2]),
    KeyPressure([Data; 2]),
    #[generate(weight = 2)]
    Control(#[generate(with = |source| *source.pick(CONTROLLERS))] u8, Data),
    OtherControl([Data; 2]),
    /// The four control changes that select a parameter and set it.
    Parameter {
        registered: bool,
        number: Number<0, 5>,
        value: [Data; 2],
    },
    Program(Data),
    ChannelPressure(Data),
    PitchBend([Data; 2]),
}

/// Those that General MIDI 2 gives a meaning, the loop point of some games, and the channel modes.
const CONTROLLERS: &[u8] = &[
    7, 0, 1, 5, 6, 10, 11, 32, 38, 64, 65, 66, 67, 71, 72, 73, 74, 84, 91, 93, 96, 97, 111, 120,
    121, 122, 123, 124, 125, 126, 127,
];

#[derive(Generate)]
enum Meta {
    SequenceNumber(Option<u16>),
    /// From plain text to the name of a device.
    #[generate(weight = 4)]
    Text(#[generate(range = 1..=9)] u8, Text),
    ChannelPrefix(Number<0, 15>),
    Port(Data),
    /// Microseconds in a quarter note.
    #[generate(weight = 2)]
    Tempo(Number<100_000, 1_000_000>),
    SmpteOffset {
        #[generate(range = 0..4)]
        rate: u8,
        hour: Number<0, 23>,
        rest: [Number<0, 23>; 4],
    },
    TimeSignature {
        beats: Number<1, 12>,
        unit_exponent: Number<0, 5>,
        clocks: Number<1, 96>,
    },
    KeySignature {
        sharps_above_seven_flats: Number<0, 14>,
        minor: Number<0, 1>,
    },
    SequencerSpecific(Blob),
    Unknown(#[generate(range = 0x60..0x7f)] u8, Blob),
    /// A known type with a body of any length.
    #[generate(lie, weight = 2)]
    Misshapen(
        #[generate(with = |source| *source.pick(&[0, 0x20, 0x21, 0x2f, 0x51, 0x54, 0x58, 0x59, 0xff]))]
         u8,
        #[generate(len = 0..=6)] Vec<u8>,
    ),
    #[generate(lie)]
    EarlyEnd,
}

#[derive(Generate)]
enum Text {
    #[generate(weight = 3)]
    Plain(Unicode),
    /// With one of the marks that karaoke files use.
    Karaoke(#[generate(with = |source| *source.pick(MARKS))] &'static str, Word),
    Bytes(Blob),
    #[generate(extreme)]
    Endless(Times),
}

const MARKS: &[&str] = &["/", "\\", "@K", "@T", "@L", "@I", "\r", "{@", "{#", "\""];

#[derive(Generate)]
enum Exclusive {
    /// Off, on, or on for version 2.
    GeneralMidi(Number<1, 3>),
    /// Volume, balance, and fine and coarse tuning.
    Master(Number<1, 4>, [Data; 2]),
    /// A change to the tuning of one key.
    Tuning {
        count: Claim,
        key: Data,
        pitch: [Data; 3],
    },
    RolandGs {
        #[generate(range = 0..0x20)]
        block: u8,
        address: Data,
        value: Data,
        checksum: Claim,
    },
    GsReset,
    YamahaXg {
        #[generate(range = 0..=8)]
        block: u8,
        address: [Data; 2],
        value: Data,
    },
    XgReset,
    Other(Blob),
}

#[derive(Generate)]
struct System {
    #[generate(range = 0xf1..=0xfe)]
    status: u8,
    data: [Data; 2],
}
