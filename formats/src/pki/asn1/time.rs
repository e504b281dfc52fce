//! Times: UTCTime and GeneralizedTime (X.680 §46, §47), and the types of ISO 8601 (§38).

use quickfuzz_generate::Generate;

use super::Rules;
use crate::pki::tlv::{self, Tlv, tag};

/// Where centuries, epochs and leap years turn; the last means "never" in a certificate.
#[rustfmt::skip]
const EDGES: &[&str] = &[
    "19500101000000", "19691231235959", "19700101000000", "20000229120000", "20240229000000",
    "20380119031408", "20491231235959", "20500101000000", "21060207062816", "99991231235959",
];

#[rustfmt::skip]
const IMPOSSIBLE: &[&str] = &[
    "20230229000000", "21000229000000", "20230431000000", "20231301000000", "20230001000000",
    "20230100000000", "20230132000000", "20230101240000", "20230101006000", "20230101000061",
    "00000000000000", "99999999999999", "2023-1-1+1+1+1", "2023", "202301010000000000",
];

#[derive(Generate)]
pub(crate) enum Moment {
    #[generate(weight = 5)]
    Usual {
        #[generate(range = 1990..=2060)]
        year: u16,
        #[generate(range = 1..=12)]
        month: u8,
        #[generate(range = 1..=28)]
        day: u8,
        #[generate(range = 0..86_400)]
        second: u32,
    },
    Edge(#[generate(with = |source| *source.pick(EDGES))] &'static str),
    #[generate(lie, weight = 2)]
    Impossible(#[generate(with = |source| *source.pick(IMPOSSIBLE))] &'static str),
}

#[derive(Generate)]
pub(crate) struct Time {
    moment: Moment,
    generalized: bool,
    /// Of a second, which only the generalized type has.
    #[generate(chance = 0.2)]
    fraction: Option<u16>,
    /// The rest has no effect under DER (X.690 §11.7, §11.8).
    #[generate(chance = 0.2)]
    without_seconds: bool,
    zone: Zone,
}

#[derive(Generate)]
enum Zone {
    #[generate(weight = 2)]
    Utc,
    Local,
    /// In quarters of an hour.
    Offset(#[generate(range = -48..=56)] i8),
}

#[derive(Generate)]
pub(super) enum IsoTime {
    Date(Moment),
    TimeOfDay(Moment),
    DateTime(Moment),
    Duration { days: u16, minutes: u8 },
    Recurring { times: u8, year: u8 },
}

impl Moment {
    /// `YYYYMMDDHHMMSS`.
    pub fn digits(&self) -> String {
        match self {
            Self::Usual { year, month, day, second } => {
                let (hour, minute, second) = (second / 3600, second / 60 % 60, second % 60);
                format!("{year}{month:02}{day:02}{hour:02}{minute:02}{second:02}")
            }
            Self::Edge(digits) | Self::Impossible(digits) => (*digits).to_owned(),
        }
    }

    pub fn generalized(&self) -> Tlv {
        tlv::primitive(tag::GENERALIZED_TIME, self.digits() + "Z")
    }

    /// In two digits of the year while they will do (RFC 5280 §4.1.2.5).
    pub fn shortest(&self) -> Tlv {
        match self.digits() {
            digits if digits.as_str() < "2050" => {
                tlv::primitive(tag::UTC_TIME, format!("{}Z", &digits[2..]))
            }
            _ => self.generalized(),
        }
    }
}

impl Time {
    pub fn tlv(&self, rules: Rules) -> Tlv {
        let (is_ber, mut text) = (rules == Rules::Ber, self.moment.digits());
        if is_ber && self.without_seconds {
            text.truncate(12);
        } else if let Some(fraction) = self.fraction.filter(|_| self.generalized) {
            text += &format!(".{fraction}5");
        }
        match self.zone {
            Zone::Local if is_ber && self.generalized => {}
            Zone::Offset(quarters) if is_ber => {
                let sign = if quarters < 0 { '-' } else { '+' };
                text += &format!("{sign}{:02}{:02}", quarters.abs() / 4, quarters.abs() % 4 * 15);
            }
            _ => text.push('Z'),
        }
        if self.generalized {
            tlv::primitive(tag::GENERALIZED_TIME, text)
        } else {
            tlv::primitive(tag::UTC_TIME, &text[2..])
        }
    }
}

impl IsoTime {
    /// X.690 §8.26.
    pub fn tlv(&self) -> Tlv {
        let (tag, text) = match self {
            Self::Date(moment) => (tag::DATE, moment.digits().chars().take(8).collect()),
            Self::TimeOfDay(moment) => {
                (tag::TIME_OF_DAY, moment.digits().chars().skip(8).collect())
            }
            Self::DateTime(moment) => (tag::DATE_TIME, moment.digits()),
            Self::Duration { days, minutes } => (tag::DURATION, format!("{days}DT{minutes}M")),
            Self::Recurring { times, year } => {
                (tag::TIME, format!("R{times}/2{year:03}-01-01/P1Y"))
            }
        };
        tlv::primitive(tag, text)
    }
}
