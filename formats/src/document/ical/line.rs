//! Content lines (§3.1): their parts, their folding, and what can be wrong with any of them.

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Order, Times, Unicode, Word};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "GEO", "TRIGGER", "ATTACH", "TZID",
    "FREEBUSY", "TZOFFSETTO", "REQUEST-STATUS", "SEQUENCE", "STATUS", "CATEGORIES", "METHOD",
    "ACTION", "ATTENDEE", "BEGIN", "END", "X-", "X-LIC-ERROR", "UNKNOWN", "",
];

/// §3.2.20.
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "BINARY", "BOOLEAN", "CAL-ADDRESS", "DATE", "DATE-TIME", "DURATION", "FLOAT", "INTEGER",
    "PERIOD", "RECUR", "TEXT", "TIME", "URI", "UTC-OFFSET", "X-A", "",
];

#[derive(Clone)]
pub(super) struct Line {
    pub name: String,
    /// Each with its semicolon.
    parameters: String,
    value: String,
    has_colon: bool,
}

/// §3.3.11.
#[derive(Generate)]
pub(super) enum Text {
    #[generate(weight = 4)]
    Short(Unicode),
    /// Long enough to be folded.
    Lines(Unicode, #[generate(range = 2..=12)] usize),
    #[generate(lie, weight = 0.5)]
    Unescaped(
        Word,
        #[generate(with = |s| *s.pick(&["\\", "\\x", "\\t\\r\\b\\f\\\"", ",;", "\0", "\r", "\x7f"]))]
         &'static str,
    ),
}

#[derive(Generate)]
pub(super) struct Layout {
    #[generate(chance = 0.1)]
    lower_case: bool,
    /// Lines are folded sooner than at 75 bytes.
    #[generate(chance = 0.15, range = 8..75)]
    narrow: Option<usize>,
    #[generate(chance = 0.15)]
    folds_with_tab: bool,
    /// A fold may fall inside a character.
    #[generate(exotic, weight = 0.5)]
    folds_anywhere: bool,
    #[generate(exotic, weight = 0.5)]
    unfolded: bool,
    #[generate(exotic, weight = 0.5)]
    byte_order_mark: bool,
    line_end: LineEnd,
}

#[derive(Generate)]
enum LineEnd {
    CrLf,
    #[generate(exotic)]
    Lf,
    #[generate(lie, weight = 0.3)]
    Other(#[generate(with = |s| *s.pick(&["\r", "\r\n\r\n", " \r\n", "\n\r"]))] &'static str),
}

/// A component's `BEGIN` and `END`, and the state of its own lines.
#[derive(Generate)]
pub(super) struct Envelope {
    order: Order,
    /// The line's position is taken modulo their number.
    #[generate(lie, weight = 8)]
    fault: Option<(u8, Fault)>,
    #[generate(extreme)]
    excess: Option<(u8, Excess, Times)>,
    bounds: Bounds,
}

#[derive(Generate)]
enum Bounds {
    Matching,
    #[generate(lie, weight = 0.3)]
    Unopened,
    #[generate(lie, weight = 0.3)]
    Unclosed,
    #[generate(lie, weight = 0.3)]
    Mismatched,
}

#[derive(Generate)]
enum Fault {
    NoColon,
    EmptyValue,
    CutValue(#[generate(range = 1..=9)] usize),
    #[generate(weight = 2)]
    Inserted(
        u8,
        #[generate(with = |s| *s.pick(&[",", ";", ":", "=", "/", "-", "T", "\"", "\\", " ", "99999999999"]))]
         &'static str,
    ),
    #[generate(weight = 2)]
    Renamed(#[generate(with = |source| *source.pick(NAMES))] &'static str),
    #[generate(weight = 2)]
    Retyped(#[generate(with = |source| *source.pick(TYPES))] &'static str),
    #[generate(weight = 2)]
    Parameter(
        #[generate(with = |s| *s.pick(&[";", ";A", ";=", ";CN=\"a", ";TZID=", ";TZID=a:b", ";RSVP=a", ";A=a,"]))]
         &'static str,
    ),
}

#[derive(Generate)]
enum Excess {
    Value,
    List,
    Parameters,
    Name,
}

pub(super) fn line(name: &str, value: impl Display) -> Line {
    Line { name: name.into(), parameters: String::new(), value: value.to_string(), has_colon: true }
}

pub(super) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

impl Line {
    pub fn with(mut self, parameter: &str, value: impl Display) -> Self {
        self.parameters += &format!(";{parameter}={value}");
        self
    }

    pub fn with_some(self, parameter: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |line, value| line.with(parameter, value))
    }

    /// No lie may turn such a value into the name of a real host.
    fn names_host(&self) -> bool {
        self.value.contains(".invalid")
    }

    pub fn len(&self) -> usize {
        self.name.len() + self.parameters.len() + self.value.len() + ":\r\n".len()
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped =
            |text: &str| text.replace('\\', r"\\").replace(';', r"\;").replace(',', r"\,");
        match self {
            Self::Short(text) => f.write_str(&escaped(text)),
            Self::Lines(text, count) => {
                write!(f, r"{}\N", (escaped(text) + r"\,\n").repeat(*count))
            }
            Self::Unescaped(word, tail) => write!(f, "{word}{tail}"),
        }
    }
}

impl Layout {
    pub fn write(&self, out: &mut Output, lines: &[Line]) {
        let line_end = match self.line_end {
            LineEnd::CrLf => "\r\n",
            LineEnd::Lf => "\n",
            LineEnd::Other(end) => end,
        };
        let width = if self.unfolded { usize::MAX } else { self.narrow.unwrap_or(74) };
        out.put(if self.byte_order_mark { "\u{feff}" } else { "" });
        for Line { name, parameters, value, has_colon } in lines {
            let mut text =
                [name.as_str(), parameters, if *has_colon { ":" } else { "" }, value].concat();
            if self.lower_case {
                text[..name.len()].make_ascii_lowercase();
            }
            let mut start = 0;
            while text.len() - start > width {
                let end = start + width;
                let end = if self.folds_anywhere { end } else { text.floor_char_boundary(end) };
                out.put(&text.as_bytes()[start..end]);
                out.put(line_end);
                out.push(if self.folds_with_tab { b'\t' } else { b' ' });
                start = end;
            }
            out.put(&text.as_bytes()[start..]);
            out.put(line_end);
        }
    }
}

impl Envelope {
    /// The lines of a component: its own, and then those of the components inside it.
    pub fn wrap(
        &self,
        name: &str,
        mut own: Vec<Line>,
        inner: Vec<Line>,
        out: &Output,
    ) -> Vec<Line> {
        let at = |position: &u8| usize::from(*position).checked_rem(own.len());
        let fault = self.fault.as_ref().and_then(|(it, fault)| Some((at(it)?, fault)));
        let excess =
            self.excess.as_ref().and_then(|(it, kind, times)| Some((at(it)?, kind, times)));
        if let Some((at, fault)) = fault {
            fault.apply(&mut own[at]);
        }
        if let Some((at, excess, times)) = excess {
            excess.apply(&mut own[at], *times, out);
        }
        self.order.apply(&mut own);
        let (begin, end) = match self.bounds {
            Bounds::Matching => (Some(name), Some(name)),
            Bounds::Unopened => (None, Some(name)),
            Bounds::Unclosed => (Some(name), None),
            Bounds::Mismatched => (Some(name), Some("VALARM")),
        };
        let begin = begin.map(|name| line("BEGIN", name));
        begin.into_iter().chain(own).chain(inner).chain(end.map(|name| line("END", name))).collect()
    }
}

impl Fault {
    fn apply(&self, line: &mut Line) {
        let (names_host, value) = (line.names_host(), &mut line.value);
        match *self {
            Self::NoColon => line.has_colon = false,
            Self::EmptyValue => value.clear(),
            Self::CutValue(_) | Self::Inserted(..) if names_host => value.insert(0, ':'),
            Self::CutValue(by) => {
                value.truncate(value.floor_char_boundary(value.len().saturating_sub(by)))
            }
            Self::Inserted(at, text) => {
                value.insert_str(
                    value.floor_char_boundary(usize::from(at) % (value.len() + 1)),
                    text,
                );
            }
            Self::Renamed(name) => line.name = name.into(),
            Self::Retyped(kind) => line.parameters = format!(";VALUE={kind}"),
            Self::Parameter(parameter) => line.parameters += parameter,
        }
    }
}

impl Excess {
    fn apply(&self, line: &mut Line, times: Times, out: &Output) {
        let (target, piece) = match self {
            Self::Value if !line.names_host() => (&mut line.value, "9".to_owned()),
            Self::Value | Self::List => {
                let last = line.value.rsplit([',', '=']).next().unwrap_or_default();
                let piece = format!(",{last}");
                (&mut line.value, piece)
            }
            Self::Parameters => (&mut line.parameters, ";X-A=b".to_owned()),
            Self::Name => (&mut line.name, "N".to_owned()),
        };
        *target += &piece.repeat(times.fitting(out, 2 * piece.len()));
    }
}
