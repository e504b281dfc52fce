//! Dates and times (§3.3, §4.3).

use quickfuzz_generate::Generate;

use super::text::OptionalComment;
use crate::parts::{Number, words};
use crate::{Encode, Output};

const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Generate)]
pub(super) struct DateTime {
    notation: DateNotation,
    year: Number<1969, 2040>,
    #[generate(range = 0..12)]
    month: usize,
    day: Number<1, 28>,
    hour: Number<0, 23>,
    minute: Number<0, 59>,
    #[generate(chance = 0.8)]
    second: Option<Number<0, 60>>,
    zone: TimeZone,
    comment: OptionalComment,
}

#[derive(Generate)]
enum DateNotation {
    #[generate(weight = 3)]
    WithWeekday,
    WithoutWeekday,
    TwoDigitYear,
    /// That of C's `asctime`.
    #[generate(lie, weight = 0.5)]
    Asctime,
    /// Numbers alone, with this between them.
    #[generate(lie, weight = 0.5)]
    Numeric(DateSeparator),
}

#[derive(Generate)]
enum TimeZone {
    #[generate(weight = 2)]
    Offset {
        is_behind: bool,
        hours: Number<0, 14>,
        #[generate(range = 0..4)]
        quarters: u8,
    },
    Named(ZoneName),
    #[generate(lie, weight = 0.3)]
    Missing,
}

words! {
    ZoneName = "GMT UT EST EDT CST CDT MST MDT PST PDT Z A M N Y";
    DateSeparator = "- / .";
}

impl DateTime {
    /// As the postmark of an mbox file has it.
    pub fn asctime(&self, out: &mut Output) {
        write!(out, "{} {} {:2} ", self.weekday(), MONTHS[self.month], self.day.u32());
        self.time(out, self.second.or(Some(Number::Usual(0))));
        write!(out, " {}", self.year.u32());
    }

    /// By Zeller's congruence, in which a year begins with March.
    fn weekday(&self) -> &'static str {
        let year = self.year.usual() as usize - usize::from(self.month < 2);
        let days_before_month = (13 * ((self.month + 10) % 12) + 12) / 5;
        let leap_days = year / 4 - year / 100 + year / 400;
        WEEKDAYS[(year + leap_days + days_before_month + self.day.usual() as usize) % 7]
    }

    fn time(&self, out: &mut Output, second: Option<Number<0, 60>>) {
        write!(out, "{:02}:{:02}", self.hour.u32(), self.minute.u32());
        second.inspect(|second| write!(out, ":{:02}", second.u32()));
    }
}

impl Encode for DateTime {
    fn encode(&self, out: &mut Output) {
        let (day, month, year) = (self.day.u32(), MONTHS[self.month], self.year.u32());
        match self.notation {
            DateNotation::WithWeekday => {
                write!(out, "{}, {day:02} {month} {year} ", self.weekday())
            }
            DateNotation::WithoutWeekday => write!(out, "{day} {month} {year} "),
            DateNotation::TwoDigitYear => write!(out, "{day} {month} {:02} ", year % 100),
            DateNotation::Asctime => return self.asctime(out),
            DateNotation::Numeric(by) => write!(out, "{year}{by}{}{by}{day} ", self.month + 1),
        }
        self.time(out, self.second);
        match self.zone {
            TimeZone::Offset { is_behind, hours, quarters } => {
                let sign = if is_behind { '-' } else { '+' };
                write!(out, " {sign}{:02}{:02}", hours.u32(), 15 * quarters);
            }
            TimeZone::Named(name) => write!(out, " {name}"),
            TimeZone::Missing => {}
        }
        self.comment.encode(out);
    }
}
