//! Recurrence rules (§3.3.10), also in other calendars (RFC 7529).

use std::collections::HashSet;

use quickfuzz_generate::Generate;

use super::line::list;
use super::time::{Form, Moment};
use crate::parts::{Number, Order};

pub(super) const WEEKDAYS: &[&str] = &["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const SCALES: &[&str] = &["GREGORIAN", "HEBREW", "CHINESE", "ETHIOPIC", "ISLAMIC-CIVIL"];

#[derive(Generate)]
pub(super) struct Rule {
    #[generate(chance = 0.1)]
    scale: Option<Scale>,
    frequency: Frequency,
    end: End,
    #[generate(chance = 0.35)]
    interval: Option<Number<1, 5>>,
    /// Those that the frequency allows, and of each kind the first.
    #[generate(mean = 1.8)]
    parts: Vec<By>,
    #[generate(lie, weight = 2)]
    keeps_forbidden_parts: bool,
    #[generate(chance = 0.2, range = 0..7)]
    week_start: Option<usize>,
    order: Order,
}

#[derive(Generate)]
struct Scale {
    #[generate(with = |source| *source.pick(SCALES))]
    name: &'static str,
    #[generate(with = |source| *source.pick(&["OMIT", "BACKWARD", "FORWARD"]))]
    skip: &'static str,
}

#[derive(Clone, Copy, Debug, Generate, PartialEq, PartialOrd)]
enum Frequency {
    #[generate(weight = 0.2)]
    Secondly,
    #[generate(weight = 0.3)]
    Minutely,
    #[generate(weight = 0.5)]
    Hourly,
    Daily,
    #[generate(weight = 2)]
    Weekly,
    #[generate(weight = 2)]
    Monthly,
    #[generate(weight = 3)]
    Yearly,
}

#[derive(Generate)]
enum End {
    Never,
    Count(Number<1, 20>),
    Until(Moment),
    #[generate(lie, weight = 0.5)]
    Both(Number<1, 20>, Moment),
}

#[derive(Generate)]
enum By {
    #[generate(weight = 0.5)]
    Second(#[generate(len = 1..=2)] Vec<Number<0, 60>>),
    #[generate(weight = 0.5)]
    Minute(#[generate(len = 1..=2)] Vec<Number<0, 59>>),
    #[generate(weight = 0.7)]
    Hour(#[generate(len = 1..=2)] Vec<Number<0, 23>>),
    #[generate(weight = 2)]
    Day(#[generate(len = 1..=3)] Vec<Day>),
    MonthDay(#[generate(len = 1..=3)] Vec<Nth<31>>),
    YearDay(#[generate(len = 1..=2)] Vec<Nth<366>>),
    WeekNumber(#[generate(len = 1..=2)] Vec<Nth<53>>),
    #[generate(weight = 2)]
    Month(#[generate(len = 1..=3)] Vec<Number<1, 12>>),
    #[generate(exotic)]
    LeapMonth(#[generate(range = 1..=12)] u8),
    SetPosition(#[generate(len = 1..=2)] Vec<Nth<5>>),
}

#[derive(Generate)]
struct Day {
    ordinal: Ordinal,
    #[generate(range = 0..7)]
    weekday: usize,
}

#[derive(Generate)]
enum Ordinal {
    #[generate(weight = 3)]
    Every,
    InMonth(Nth<5>),
    /// Some readers take only one digit.
    #[generate(exotic)]
    InYear(#[generate(range = 6..=53)] u8),
}

/// From 1 to `MAX`.
#[derive(Generate)]
struct Nth<const MAX: u32> {
    #[generate(chance = 0.3)]
    from_end: bool,
    number: Number<1, MAX>,
}

impl Rule {
    pub fn text(&self, form: &Form) -> String {
        let mut parts = Vec::from_iter(self.scale.iter().map(|it| format!("RSCALE={}", it.name)));
        parts.push(format!("FREQ={:?}", self.frequency).to_uppercase());
        if let End::Count(count) | End::Both(count, _) = &self.end {
            parts.push(format!("COUNT={}", count.value(32) as i32));
        }
        if let End::Until(moment) | End::Both(_, moment) = &self.end {
            parts.push(format!("UNTIL={}", form.until(moment)));
        }
        parts.extend(self.interval.map(|interval| format!("INTERVAL={}", interval.value(17))));
        let mut seen = HashSet::new();
        for part in &self.parts {
            let (name, values) = part.text(self.keeps_forbidden_parts || self.has_ordinals());
            let is_allowed = part.suits(self.frequency, form, seen.is_empty()) && seen.insert(name);
            if is_allowed || self.keeps_forbidden_parts {
                parts.push(format!("BY{name}={values}"));
            }
        }
        parts.extend(self.week_start.map(|day| format!("WKST={}", WEEKDAYS[day])));
        parts.extend(self.scale.iter().map(|scale| format!("SKIP={}", scale.skip)));
        self.order.apply(&mut parts);
        parts.join(";")
    }

    fn has_ordinals(&self) -> bool {
        let has_weeks = self.parts.iter().any(|part| matches!(part, By::WeekNumber(_)));
        self.frequency == Frequency::Monthly || self.frequency == Frequency::Yearly && !has_weeks
    }
}

impl By {
    fn suits(&self, frequency: Frequency, form: &Form, is_first: bool) -> bool {
        match self {
            Self::Second(_) | Self::Minute(_) | Self::Hour(_) => !matches!(form, Form::Date),
            Self::MonthDay(_) => frequency != Frequency::Weekly,
            Self::YearDay(_) => frequency < Frequency::Daily || frequency == Frequency::Yearly,
            Self::WeekNumber(_) => frequency == Frequency::Yearly,
            Self::SetPosition(_) => !is_first,
            Self::Day(_) | Self::Month(_) | Self::LeapMonth(_) => true,
        }
    }

    fn text(&self, has_ordinals: bool) -> (&'static str, String) {
        match self {
            Self::Second(numbers) => ("SECOND", list(numbers.iter().map(|it| it.u16()))),
            Self::Minute(numbers) => ("MINUTE", list(numbers.iter().map(|it| it.u16()))),
            Self::Hour(numbers) => ("HOUR", list(numbers.iter().map(|it| it.u16()))),
            Self::Day(days) => ("DAY", list(days.iter().map(|day| day.text(has_ordinals)))),
            Self::MonthDay(days) => ("MONTHDAY", list(days.iter().map(Nth::value))),
            Self::YearDay(days) => ("YEARDAY", list(days.iter().map(Nth::value))),
            Self::WeekNumber(weeks) => ("WEEKNO", list(weeks.iter().map(Nth::value))),
            Self::Month(numbers) => ("MONTH", list(numbers.iter().map(|it| it.u16()))),
            Self::LeapMonth(month) => ("MONTH", format!("{month}L")),
            Self::SetPosition(positions) => ("SETPOS", list(positions.iter().map(Nth::value))),
        }
    }
}

impl Day {
    fn text(&self, has_ordinal: bool) -> String {
        let weekday = WEEKDAYS[self.weekday];
        match &self.ordinal {
            Ordinal::InMonth(nth) if has_ordinal => format!("{}{weekday}", nth.value()),
            Ordinal::InYear(nth) if has_ordinal => format!("+{nth}{weekday}"),
            _ => weekday.to_owned(),
        }
    }
}

impl<const MAX: u32> Nth<MAX> {
    fn value(&self) -> i32 {
        i32::from(self.number.u16()) * if self.from_end { -1 } else { 1 }
    }
}
