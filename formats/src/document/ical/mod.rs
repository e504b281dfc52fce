//! iCalendar. Section numbers are those of RFC 5545.

mod alarm;
mod encode;
mod line;
mod parameter;
mod property;
mod rule;
mod time;
mod zone;

use quickfuzz_generate::Generate;

use self::alarm::Alarm;
use self::line::{Envelope, Layout, Text};
use self::parameter::{Address, Uri};
use self::property::Property;
use self::rule::Rule;
use self::time::{Duration, Form, Moment, Period};
use self::zone::Zone;
use super::excess::Unfinished;
use crate::Format;
use crate::parts::{Ending, Number, Order, Times, Word, words};

pub(super) const FORMAT: Format =
    Format::new::<Calendar>("ical", "iCalendar events and time zones")
        .with_family("document")
        .with_extension("ics")
        .with_aliases(&["ics", "icalendar"])
        .with_density(12);

/// Those of iTIP (RFC 5546), each of which has its own rules for what a component holds.
const METHODS: &[&str] =
    &["PUBLISH", "REQUEST", "REPLY", "ADD", "CANCEL", "REFRESH", "COUNTER", "DECLINECOUNTER"];

/// §3.4.
#[derive(Generate)]
pub(super) struct Calendar {
    layout: Layout,
    version: Version,
    #[generate(chance = 0.5)]
    method: Option<Method>,
    #[generate(mean = 0.7)]
    headings: Vec<Heading>,
    #[generate(mean = 0.5)]
    zones: Vec<Zone>,
    #[generate(len = 1.., weight = 4)]
    components: Vec<Component>,
    order: Order,
    envelope: Envelope,
    /// A stream may hold several calendars.
    #[generate(exotic)]
    twice: bool,
    #[generate(lie, weight = 4)]
    unfinished: Option<Unfinished<CalendarStub>>,
    ending: Ending,
}

words! {
    CalendarStub = [
        ":|", ":|\\", ":|\r", ";|", ";|A=", ";|A=\"", ";|A=\"a\\", ";|A=^", ";|A=a,", "=|", "\n| ",
        "\n|X-", "\n|BEGIN:", "\n|SUMMARY:\\", "\n|GEO:1;", "\n|DURATION:-P", "\n|DURATION:PT1",
        "\n|RRULE:FREQ=", "\n|RRULE:FREQ=DAILY;BYDAY=-", "\n|DTSTART:20010101T",
        "\n|FREEBUSY:20010101T000000Z/", "\n|REQUEST-STATUS:2.",
    ];
}

#[derive(Generate)]
enum Version {
    Two,
    #[generate(lie, weight = 0.3)]
    Other(#[generate(with = |s| *s.pick(&["1.0", "2.0;3.0", "2", "4.0", "-1"]))] &'static str),
}

#[derive(Generate)]
struct Method(#[generate(with = |source| *source.pick(METHODS))] &'static str);

/// The properties of a calendar (§3.7, RFC 7986 §5).
#[derive(Generate)]
enum Heading {
    Scale,
    Name(Text),
    VendorName(Text),
    RefreshInterval(Duration),
    Source(Uri),
}

#[derive(Generate)]
enum Component {
    /// §3.6.1.
    #[generate(weight = 3)]
    Event(Entry, Scheduling),
    /// §3.6.2.
    Todo(Entry, Scheduling, Option<Progress>),
    /// §3.6.3.
    Journal(Entry),
    /// §3.6.4.
    FreeBusy(FreeBusy),
    /// RFC 7953.
    #[generate(weight = 0.3)]
    Availability { is_tentative: bool, available: Entry, length: Duration, envelope: Envelope },
    #[generate(weight = 0.3)]
    Experimental(Word, Text, Envelope),
    #[generate(lie, weight = 0.5)]
    StrayAlarm(Alarm),
    #[generate(extreme)]
    Repeated(Entry, Times),
    #[generate(extreme)]
    Nested {
        #[generate(with = |s| *s.pick(&["VEVENT", "VCALENDAR", "VALARM", "VTIMEZONE", "X-A"]))]
        name: &'static str,
        levels: Times,
        closed: bool,
    },
}

/// What events, to-dos and journal entries have in common.
#[derive(Generate)]
struct Entry {
    /// It is an exception to the entry before it, and has that one's identifier (§3.8.4.4).
    #[generate(chance = 0.15)]
    overrides: Option<Override>,
    stamp: Moment,
    start: Moment,
    /// Of all its times.
    form: Form,
    #[generate(chance = 0.6)]
    recurrence: Option<Recurrence>,
    #[generate(chance = 0.4, range = 0..12)]
    status: Option<usize>,
    #[generate(mean = 3)]
    properties: Vec<Property>,
    envelope: Envelope,
}

#[derive(Generate)]
struct Override {
    instance: Moment,
    and_future: bool,
}

/// §3.8.5.
#[derive(Generate)]
struct Recurrence {
    rule: Rule,
    #[generate(mean = 0.4)]
    exceptions: Vec<Moment>,
    #[generate(mean = 0.3)]
    dates: Vec<Moment>,
    #[generate(chance = 0.1)]
    period: Option<Period>,
    /// RFC 2445 §4.8.5.2.
    #[generate(chance = 0.1)]
    exception_rule: Option<Rule>,
}

/// What journal entries lack.
#[derive(Generate)]
struct Scheduling {
    end: End,
    #[generate(chance = 0.3)]
    place: Option<Place>,
    #[generate(chance = 0.2)]
    priority: Option<Number<0, 9>>,
    #[generate(chance = 0.2)]
    transparent: Option<bool>,
    #[generate(mean = 0.5)]
    alarms: Vec<Alarm>,
}

#[derive(Generate)]
enum End {
    Open,
    #[generate(weight = 2)]
    At(Moment),
    After(Duration),
    #[generate(lie)]
    Both(Moment, Duration),
    #[generate(lie)]
    BeforeStart(Form),
}

#[derive(Generate)]
struct Place {
    name: Text,
    /// In millionths of a degree.
    #[generate(range = -90_000_000..=90_000_000)]
    position: Option<[i32; 2]>,
    resource: Option<Text>,
    /// It is a component of its own (RFC 9073 §7.2).
    #[generate(chance = 0.1)]
    is_component: bool,
}

#[derive(Generate)]
struct Progress {
    percent: Number<0, 100>,
    completed: Option<Moment>,
}

#[derive(Generate)]
struct FreeBusy {
    stamp: Moment,
    range: Option<[Moment; 2]>,
    people: Option<[Address; 2]>,
    #[generate(mean = 2)]
    periods: Vec<Busy>,
    envelope: Envelope,
}

/// §3.8.2.6.
#[derive(Generate)]
struct Busy {
    #[generate(with = |s| *s.pick(&["BUSY", "FREE", "BUSY-TENTATIVE", "BUSY-UNAVAILABLE", "X-A"]))]
    kind: &'static str,
    period: Period,
    #[generate(exotic)]
    second: Option<Period>,
}
