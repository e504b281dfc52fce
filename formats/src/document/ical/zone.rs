//! Time zones (§3.6.5).

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::line::{Envelope, Line, line};
use super::parameter::Uri;
use super::rule::{Rule, WEEKDAYS};
use super::time::{Form, Moment};
use crate::Output;
use crate::parts::Word;

#[derive(Generate)]
pub(super) struct Zone {
    name: Word,
    #[generate(chance = 0.2)]
    source: Option<(Uri, Moment)>,
    offset: Offset,
    /// Standard and summer time, in turn.
    #[generate(len = 1..=3)]
    observances: Vec<Observance>,
    #[generate(lie, weight = 0.5)]
    emptied: bool,
    envelope: Envelope,
}

/// §3.3.14.
#[derive(Generate)]
enum Offset {
    #[generate(weight = 4)]
    Quarters(#[generate(range = -48..=52)] i32),
    Seconds(#[generate(range = -43_200..=43_200)] i32),
    #[generate(lie)]
    Impossible(#[generate(range = -356_000..=356_000)] i32),
}

#[derive(Generate)]
struct Observance {
    #[generate(range = 1967..=2020)]
    year: u16,
    #[generate(range = 1..=12)]
    month: u8,
    onsets: Onsets,
    is_named: bool,
    envelope: Envelope,
}

#[derive(Generate)]
enum Onsets {
    Once,
    #[generate(weight = 2)]
    Yearly {
        #[generate(with = |source| *source.pick(&[-1, 1, 2, 4]))]
        week: i8,
        #[generate(range = 0..7)]
        weekday: usize,
        #[generate(range = 1..=30)]
        count: Option<u8>,
    },
    Dates(#[generate(len = 1..=2)] Vec<Moment>),
    #[generate(exotic, weight = 2)]
    AnyRule(Rule),
}

struct Seconds(i32);

impl Zone {
    pub fn id(&self) -> String {
        format!("Zone/{}", self.name)
    }

    pub fn lines(&self, out: &Output) -> Vec<Line> {
        let mut own = vec![line("TZID", self.id())];
        if let Some((uri, modified)) = &self.source {
            own.extend([line("TZURL", uri), line("LAST-MODIFIED", modified.utc())]);
        }
        let standard = match self.offset {
            Offset::Quarters(quarters) => quarters * 900,
            Offset::Seconds(seconds) | Offset::Impossible(seconds) => seconds,
        };
        let observances = self.observances.iter().filter(|_| !self.emptied);
        let inner = (observances.zip([false, true].into_iter().cycle()))
            .flat_map(|(observance, is_summer)| observance.lines(standard, is_summer, out));
        self.envelope.wrap("VTIMEZONE", own, inner.collect(), out)
    }
}

impl Observance {
    fn lines(&self, standard: i32, is_summer: bool, out: &Output) -> Vec<Line> {
        let (Self { year, month, .. }, summer) = (self, standard + 3600);
        let (name, from, to) =
            if is_summer { ("DAYLIGHT", standard, summer) } else { ("STANDARD", summer, standard) };
        let mut own = vec![
            line("DTSTART", format!("{year}{month:02}01T020000")),
            line("TZOFFSETFROM", Seconds(from)),
            line("TZOFFSETTO", Seconds(to)),
        ];
        own.extend(self.is_named.then(|| line("TZNAME", &name[..3])));
        match &self.onsets {
            Onsets::Once => {}
            Onsets::Yearly { week, weekday, count } => {
                let count = count.map(|count| format!(";COUNT={count}")).unwrap_or_default();
                let day = WEEKDAYS[*weekday];
                own.push(line(
                    "RRULE",
                    format!("FREQ=YEARLY;BYMONTH={month};BYDAY={week}{day}{count}"),
                ));
            }
            Onsets::Dates(dates) => own.extend(dates.iter().map(|date| line("RDATE", date))),
            Onsets::AnyRule(rule) => own.push(line("RRULE", rule.text(&Form::Utc))),
        }
        self.envelope.wrap(name, own, Vec::new(), out)
    }
}

impl Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, seconds) = (if self.0 < 0 { '-' } else { '+' }, self.0.abs());
        write!(f, "{sign}{:02}{:02}", seconds / 3600, seconds / 60 % 60)?;
        if seconds % 60 == 0 { Ok(()) } else { write!(f, "{:02}", seconds % 60) }
    }
}
