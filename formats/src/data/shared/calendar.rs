//! Dates and times, as RFC 3339 §5.6 writes them.

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::numbers::Digits;
use crate::parts::Number;

#[derive(Generate)]
pub(crate) struct DateTime {
    pub date: Date,
    pub time: Time,
    pub offset: Offset,
}

#[derive(Generate)]
pub(crate) struct Date {
    year: Year,
    month: Number<1, 12>,
    day: Day,
}

#[derive(Generate)]
enum Year {
    #[generate(weight = 0.5)]
    Near(#[generate(range = 1896..=2104)] u16),
    #[generate(weight = 0.2)]
    Far(#[generate(range = 1..=9999)] u16),
    #[generate(exotic, weight = 0.3)]
    Zero,
    #[generate(lie, weight = 0.3)]
    Long(#[generate(range = 10_000..=u32::MAX)] u32),
}

#[derive(Generate)]
enum Day {
    #[generate(weight = 0.5)]
    Early(Number<1, 28>),
    #[generate(weight = 0.2)]
    Last,
    #[generate(lie, weight = 0.5)]
    AfterLast,
}

#[derive(Generate)]
pub(crate) struct Time {
    hour: Number<0, 23>,
    minute: Number<0, 59>,
    second: Second,
    #[generate(chance = 0.4)]
    fraction: Option<Digits>,
}

#[derive(Generate)]
enum Second {
    Ordinary(Number<0, 59>),
    #[generate(exotic, weight = 0.3)]
    Leap,
    #[generate(lie, weight = 0.3)]
    Missing,
}

#[derive(Generate)]
pub(crate) enum Offset {
    #[generate(weight = 0.3)]
    Utc,
    #[generate(weight = 0.3)]
    Numeric {
        #[generate(chance = 0.5)]
        is_behind: bool,
        hours: Number<0, 23>,
        minutes: Number<0, 59>,
    },
}

impl Display for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}T{}{}", self.date, self.time, self.offset)
    }
}

impl Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let year = match self.year {
            Year::Near(year) | Year::Far(year) => year.into(),
            Year::Zero => 0,
            Year::Long(year) => year,
        };
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let last = match self.month.usual() {
            2 => 28 + u64::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        let day = match self.day {
            Day::Early(day) => day.value(7),
            Day::Last => last,
            Day::AfterLast => last + 1,
        };
        write!(f, "{year:04}-{:02}-{day:02}", self.month.value(7))
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.hour.value(7), self.minute.value(7))?;
        match self.second {
            Second::Ordinary(second) => write!(f, ":{:02}", second.value(7))?,
            Second::Leap => f.write_str(":60")?,
            Second::Missing => {}
        }
        self.fraction.iter().try_for_each(|digits| write!(f, ".{digits}"))
    }
}

impl Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Numeric { is_behind, hours, minutes } = self else { return f.write_str("Z") };
        let sign = if *is_behind { '-' } else { '+' };
        write!(f, "{sign}{:02}:{:02}", hours.value(7), minutes.value(7))
    }
}
