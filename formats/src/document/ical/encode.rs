//! Writes a [`Calendar`].

use super::line::{Line, line, list};
use super::property::uid;
use super::time::{Form, Moment};
use super::zone::Zone;
use super::{
    Calendar, Component, End, Entry, FreeBusy, Heading, Place, Recurrence, Scheduling, Version,
};
use crate::{Encode, Output};

/// §3.8.1.11.
const EVENT_STATUSES: &[&str] = &["CONFIRMED", "TENTATIVE", "CANCELLED"];
const TODO_STATUSES: &[&str] = &["NEEDS-ACTION", "COMPLETED", "IN-PROCESS", "CANCELLED"];
const JOURNAL_STATUSES: &[&str] = &["DRAFT", "FINAL", "CANCELLED"];

/// Where a component stands.
struct Context<'a> {
    position: usize,
    zones: &'a [String],
    out: &'a Output,
}

impl Encode for Calendar {
    fn encode(&self, out: &mut Output) {
        let version = if let Version::Other(version) = self.version { version } else { "2.0" };
        let mut own = vec![line("VERSION", version), line("PRODID", "-//quickfuzz//EN")];
        own.extend(self.method.iter().map(|method| line("METHOD", method.0)));
        for heading in self.headings.iter().map(Heading::line) {
            if own.iter().all(|line| line.name != heading.name) {
                own.push(heading);
            }
        }
        let zones: Vec<_> = self.zones.iter().map(Zone::id).collect();
        let mut inner: Vec<_> = self.zones.iter().map(|zone| zone.lines(out)).collect();
        for (position, component) in self.components.iter().enumerate() {
            inner.push(component.lines(&Context { position, zones: &zones, out }));
        }
        self.order.apply(&mut inner);
        let lines =
            self.envelope.wrap("VCALENDAR", own, inner.into_iter().flatten().collect(), out);
        let start = out.len();
        self.ending.write(out, |out| {
            (0..=u8::from(self.twice)).for_each(|_| self.layout.write(out, &lines));
        });
        self.unfinished.inspect(|end| end.cut(out, start));
    }
}

impl Heading {
    fn line(&self) -> Line {
        match self {
            Self::Scale => line("CALSCALE", "GREGORIAN"),
            Self::Name(name) => line("NAME", name),
            Self::VendorName(name) => line("X-WR-CALNAME", name),
            Self::RefreshInterval(every) => {
                line("REFRESH-INTERVAL", every).with("VALUE", "DURATION")
            }
            Self::Source(uri) => line("SOURCE", uri).with("VALUE", "URI"),
        }
    }
}

impl Component {
    fn lines(&self, context: &Context<'_>) -> Vec<Line> {
        let out = context.out;
        match self {
            Self::Event(entry, scheduling) => {
                let mut own = scheduling.lines(entry, "DTEND", context);
                own.extend(entry.status(EVENT_STATUSES));
                let word = |transparent| if transparent { "TRANSPARENT" } else { "OPAQUE" };
                own.extend(scheduling.transparent.map(|it| line("TRANSP", word(it))));
                entry.wrap("VEVENT", own, scheduling.inner(out), context)
            }
            Self::Todo(entry, scheduling, progress) => {
                let mut own = scheduling.lines(entry, "DUE", context);
                own.extend(entry.status(TODO_STATUSES));
                if let Some(progress) = progress {
                    own.push(line("PERCENT-COMPLETE", progress.percent.value(33)));
                    own.extend(progress.completed.iter().map(|it| line("COMPLETED", it.utc())));
                }
                entry.wrap("VTODO", own, scheduling.inner(out), context)
            }
            Self::Journal(entry) => {
                let own =
                    [entry.start_line(context)].into_iter().chain(entry.status(JOURNAL_STATUSES));
                entry.wrap("VJOURNAL", own.collect(), Vec::new(), context)
            }
            Self::FreeBusy(times) => times.lines(context),
            Self::Availability { is_tentative, available, length, envelope } => {
                let mut own = identity(context.position, &available.stamp);
                own.push(line("BUSYTYPE", if *is_tentative { "BUSY-TENTATIVE" } else { "BUSY" }));
                let times = vec![available.start_line(context), line("DURATION", length)];
                let inner = available.wrap("AVAILABLE", times, Vec::new(), context);
                envelope.wrap("VAVAILABILITY", own, inner, out)
            }
            Self::Experimental(name, text, envelope) => {
                let name = format!("X-{}", name.to_uppercase());
                envelope.wrap(&name, vec![line("COMMENT", text)], Vec::new(), out)
            }
            Self::StrayAlarm(alarm) => alarm.lines(out),
            Self::Repeated(entry, times) => {
                let once =
                    entry.wrap("VEVENT", vec![entry.start_line(context)], Vec::new(), context);
                let times = times.fitting(out, 2 * once.iter().map(Line::len).sum::<usize>());
                vec![once; times].concat()
            }
            Self::Nested { name, levels, closed } => {
                let (begin, end) = (line("BEGIN", name), line("END", name));
                let levels = levels.fitting(out, begin.len() + if *closed { end.len() } else { 0 });
                let mut lines = vec![begin; levels];
                lines.resize(if *closed { 2 * levels } else { levels }, end);
                lines
            }
        }
    }
}

fn identity(position: usize, stamp: &Moment) -> Vec<Line> {
    vec![line("UID", uid(position)), line("DTSTAMP", stamp.utc())]
}

impl Entry {
    fn start_line(&self, context: &Context<'_>) -> Line {
        self.form.line("DTSTART", [&self.start], context.zones)
    }

    fn status(&self, statuses: &[&str]) -> Option<Line> {
        self.status.map(|index| line("STATUS", statuses[index % statuses.len()]))
    }

    /// The component, with the lines that are `particular` to its kind.
    fn wrap(
        &self,
        name: &str,
        particular: Vec<Line>,
        inner: Vec<Line>,
        context: &Context<'_>,
    ) -> Vec<Line> {
        let original = context.position.saturating_sub(self.overrides.is_some().into());
        let mut own = identity(original, &self.stamp);
        own.extend(particular);
        if let Some(overrides) = &self.overrides {
            let line = self.form.line("RECURRENCE-ID", [&overrides.instance], context.zones);
            own.push(line.with_some("RANGE", overrides.and_future.then_some("THISANDFUTURE")));
        }
        own.extend(self.recurrence.iter().flat_map(|it| it.lines(&self.form, context.zones)));
        self.properties.iter().for_each(|property| property.add_to(&mut own));
        self.envelope.wrap(name, own, inner, context.out)
    }
}

impl Recurrence {
    fn lines(&self, form: &Form, zones: &[String]) -> Vec<Line> {
        let mut lines = vec![line("RRULE", self.rule.text(form))];
        for (name, moments) in [("EXDATE", &self.exceptions), ("RDATE", &self.dates)] {
            lines.extend((!moments.is_empty()).then(|| form.line(name, moments, zones)));
        }
        lines
            .extend(self.period.iter().map(|period| line("RDATE", period).with("VALUE", "PERIOD")));
        lines.extend(self.exception_rule.iter().map(|rule| line("EXRULE", rule.text(form))));
        lines
    }
}

impl Scheduling {
    fn lines(&self, entry: &Entry, end_name: &str, context: &Context<'_>) -> Vec<Line> {
        let (form, zones) = (&entry.form, context.zones);
        let between = |end| {
            let [start, end] = entry.start.ordered(end);
            vec![form.line("DTSTART", [start], zones), form.line(end_name, [end], zones)]
        };
        let mut lines = match &self.end {
            End::Open => vec![entry.start_line(context)],
            End::At(end) => between(end),
            End::After(length) => vec![entry.start_line(context), line("DURATION", length)],
            End::Both(end, length) => [between(end), vec![line("DURATION", length)]].concat(),
            End::BeforeStart(form) => {
                let end = form.line(end_name, [&Moment::Edge("15000101T000000")], zones);
                vec![entry.start_line(context), end]
            }
        };
        lines.extend(self.priority.map(|priority| line("PRIORITY", priority.value(33))));
        if let Some(place) = self.place.as_ref().filter(|place| !place.is_component) {
            lines.extend(place.lines("LOCATION"));
        }
        lines
    }

    fn inner(&self, out: &Output) -> Vec<Line> {
        let mut lines: Vec<_> = self.alarms.iter().flat_map(|alarm| alarm.lines(out)).collect();
        if let Some(place) = self.place.as_ref().filter(|place| place.is_component) {
            lines.extend([line("BEGIN", "VLOCATION"), line("UID", "place")]);
            lines.extend(place.lines("NAME"));
            lines.push(line("END", "VLOCATION"));
        }
        lines
    }
}

impl Place {
    fn lines(&self, name: &str) -> Vec<Line> {
        let degrees = |it: i32| format!("{}.{:06}", it / 1_000_000, it.abs() % 1_000_000);
        let mut lines = vec![line(name, &self.name)];
        lines.extend(self.position.map(|position| line("GEO", position.map(degrees).join(";"))));
        lines.extend(self.resource.iter().map(|resource| line("RESOURCES", resource)));
        lines
    }
}

impl FreeBusy {
    fn lines(&self, context: &Context<'_>) -> Vec<Line> {
        let mut own = identity(context.position, &self.stamp);
        if let Some([a, b]) = &self.range {
            let [start, end] = a.ordered(b);
            own.extend([line("DTSTART", start.utc()), line("DTEND", end.utc())]);
        }
        if let Some([organizer, attendee]) = &self.people {
            own.extend([line("ORGANIZER", organizer), line("ATTENDEE", attendee)]);
        }
        for busy in &self.periods {
            let periods = list([&busy.period].into_iter().chain(&busy.second));
            own.push(line("FREEBUSY", periods).with("FBTYPE", busy.kind));
        }
        self.envelope.wrap("VFREEBUSY", own, Vec::new(), context.out)
    }
}
