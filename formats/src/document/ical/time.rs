//! Dates, times, durations and periods (§3.3.4 to §3.3.9).

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::line::{Line, line, list};
use crate::parts::{Number, Word};

/// Where calendars, epochs, leap years and summer time turn.
#[rustfmt::skip]
const EDGES: &[&str] = &[
    "15821015T000000", "16010101T000000", "19011213T204551", "19691231T235959", "19700101T000000",
    "20000229T120000", "20201231T235959", "20210328T023000", "20211107T013000", "20240131T000000",
    "20380119T031408", "21000301T000000", "25821231T235959", "99981231T235959",
];

#[rustfmt::skip]
const IMPOSSIBLE: &[&str] = &[
    "20230229T000000", "20231301T000000", "20230001T000000", "20230100T000000", "20230199T000000",
    "20230101T240000", "20230101T009999", "00000000T000000", "99999999T999999", "-0010101T000000",
    "2023-01-01T00:00:00", "20230101 000000", "20230101T00",
];

/// Zones that readers know without a definition (RFC 7809).
#[rustfmt::skip]
const WELL_KNOWN: &[&str] = &[
    "Europe/London", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Apia",
    "UTC", "W. Europe Standard Time", "/vendor.invalid/Europe/Berlin",
];

#[derive(Generate)]
pub(super) enum Moment {
    #[generate(weight = 6)]
    Usual {
        #[generate(range = 1990..=2035)]
        year: u16,
        #[generate(range = 1..=12)]
        month: u8,
        #[generate(range = 1..=28)]
        day: u8,
        #[generate(range = 0..24 * 60)]
        minute: u16,
    },
    Edge(#[generate(with = |source| *source.pick(EDGES))] &'static str),
    #[generate(exotic, weight = 0.2)]
    LeapSecond,
    #[generate(lie, weight = 0.5)]
    Impossible(#[generate(with = |source| *source.pick(IMPOSSIBLE))] &'static str),
}

#[derive(Generate)]
pub(super) enum Form {
    Date,
    Floating,
    Utc,
    /// One of the calendar's zones, or a well-known one if it has none.
    #[generate(weight = 2)]
    Zoned(#[generate(range = 0..WELL_KNOWN.len())] usize),
    #[generate(lie)]
    UndefinedZone(Word),
}

#[derive(Generate)]
pub(super) enum Duration {
    Weeks(Number<1, 60>),
    Days(Number<1, 60>),
    #[generate(weight = 2)]
    Minutes(Number<1, 60>),
    Full(Number<1, 60>, #[generate(range = 0..60)] [u8; 3]),
}

#[derive(Generate)]
pub(super) enum Period {
    Between([Moment; 2]),
    From(Moment, Duration),
}

impl Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usual { year, month, day, minute } => {
                write!(f, "{year}{month:02}{day:02}T{:02}{:02}00", minute / 60, minute % 60)
            }
            Self::Edge(text) | Self::Impossible(text) => f.write_str(text),
            Self::LeapSecond => f.write_str("20161231T235960"),
        }
    }
}

impl Moment {
    pub fn utc(&self) -> String {
        format!("{self}Z")
    }

    /// The earlier and the later.
    pub fn ordered<'a>(&'a self, other: &'a Self) -> [&'a Self; 2] {
        if self.to_string() <= other.to_string() { [self, other] } else { [other, self] }
    }
}

impl Form {
    fn value(&self, moment: &Moment) -> String {
        match self {
            Self::Date => moment.to_string().chars().take(8).collect(),
            Self::Utc => moment.utc(),
            _ => moment.to_string(),
        }
    }

    /// The end of a rule that starts in this form (§3.3.10).
    pub fn until(&self, moment: &Moment) -> String {
        if matches!(self, Self::Date | Self::Floating) { self.value(moment) } else { moment.utc() }
    }

    pub fn line<'a>(
        &self,
        name: &str,
        moments: impl IntoIterator<Item = &'a Moment>,
        zones: &[String],
    ) -> Line {
        let line = line(name, list(moments.into_iter().map(|moment| self.value(moment))));
        match self {
            Self::Date => line.with("VALUE", "DATE"),
            Self::Floating | Self::Utc => line,
            Self::Zoned(index) if zones.is_empty() => line.with("TZID", WELL_KNOWN[*index]),
            Self::Zoned(index) => line.with("TZID", &zones[index % zones.len()]),
            Self::UndefinedZone(name) => line.with("TZID", name),
        }
    }
}

impl Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Weeks(weeks) => write!(f, "P{}W", weeks.value(33)),
            Self::Days(days) => write!(f, "P{}D", days.value(33)),
            Self::Minutes(minutes) => write!(f, "PT{}M", minutes.value(33)),
            Self::Full(days, [hours, minutes, seconds]) => {
                write!(f, "P{}DT{hours}H{minutes}M{seconds}S", days.value(64))
            }
        }
    }
}

impl Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Between([a, b]) => f.write_str(&a.ordered(b).map(Moment::utc).join("/")),
            Self::From(start, length) => write!(f, "{start}Z/{length}"),
        }
    }
}
