//! The properties that events, to-dos and journal entries share (§3.8, RFC 7986 §5).

use base64::prelude::{BASE64_STANDARD, Engine};
use quickfuzz_generate::Generate;

use super::line::{Line, Text, line, list};
use super::parameter::{Address, Person, Remark, Uri};
use super::time::{Duration, Moment, Period};
use crate::parts::{Blob, Number, Word};

const TEXTS: &[&str] = &["SUMMARY", "SUMMARY", "DESCRIPTION", "DESCRIPTION", "COMMENT", "CONTACT"];

/// Those that a component may have only once.
#[rustfmt::skip]
const SINGLE: &[&str] = &[
    "SUMMARY", "DESCRIPTION", "CLASS", "COLOR", "CREATED", "LAST-MODIFIED", "ORGANIZER",
    "SEQUENCE", "URL",
];

#[rustfmt::skip]
const KEYWORDS: &[(&str, &str)] = &[
    ("CLASS", "PUBLIC"), ("CLASS", "PRIVATE"), ("CLASS", "CONFIDENTIAL"), ("CLASS", "X-A"),
    ("COLOR", "teal"),
];

#[derive(Generate)]
pub(super) enum Property {
    #[generate(weight = 4)]
    Text {
        #[generate(with = |source| *source.pick(TEXTS))]
        name: &'static str,
        #[generate(chance = 0.3)]
        remark: Option<Remark>,
        text: Text,
    },
    Keyword(#[generate(with = |source| *source.pick(KEYWORDS))] (&'static str, &'static str)),
    Categories(#[generate(len = 1..=3)] Vec<Text>),
    Changed {
        is_creation: bool,
        moment: Moment,
    },
    Sequence(Number<0, 9>),
    Organizer(Person),
    #[generate(weight = 2)]
    Attendee(Person),
    Url(Uri),
    Attachment(Attachment),
    #[generate(weight = 0.5)]
    Image(Attachment),
    #[generate(weight = 0.5)]
    Conference(Uri),
    /// The entry at this position, so that relations form cycles.
    RelatedTo(
        #[generate(with = |source| *source.pick(&["PARENT", "CHILD", "SIBLING"]))] &'static str,
        #[generate(range = 0..4)] usize,
    ),
    /// §3.8.8.3.
    RequestStatus {
        class: Number<1, 5>,
        #[generate(range = 0..=14)]
        code: u8,
        data: Option<Text>,
    },
    /// §3.8.8.2.
    #[generate(weight = 2)]
    Experimental(Word, Typed),
}

/// §3.8.1.1.
#[derive(Generate)]
pub(super) enum Attachment {
    Linked(Uri),
    Inline(Blob),
}

/// A value of each type (§3.3).
#[derive(Generate)]
pub(super) enum Typed {
    #[generate(weight = 2)]
    Text(Text),
    Boolean(bool),
    Integer(i32),
    Float(i32, u16),
    Time(#[generate(range = 0..24)] u8),
    DateTime(Moment),
    Duration(Duration),
    Period(Period),
    Address(Address),
    Offset(#[generate(range = 1..=12)] u8),
}

/// The identifier of the entry at `position`.
pub(super) fn uid(position: usize) -> String {
    format!("{position}@calendar.invalid")
}

impl Property {
    /// Appends its line, unless `lines` have one that may not be repeated.
    pub fn add_to(&self, lines: &mut Vec<Line>) {
        let line = self.line();
        if !SINGLE.contains(&&*line.name) || lines.iter().all(|it| it.name != line.name) {
            lines.push(line);
        }
    }

    fn line(&self) -> Line {
        match self {
            Self::Text { name, remark: Some(remark), text } => remark.add_to(line(name, text)),
            Self::Text { name, text, .. } => line(name, text),
            Self::Keyword((name, value)) => line(name, value),
            Self::Categories(names) => line("CATEGORIES", list(names)),
            Self::Changed { is_creation: true, moment } => line("CREATED", moment.utc()),
            Self::Changed { moment, .. } => line("LAST-MODIFIED", moment.utc()),
            Self::Sequence(number) => line("SEQUENCE", number.value(33)),
            Self::Organizer(person) => person.line("ORGANIZER"),
            Self::Attendee(person) => person.line("ATTENDEE"),
            Self::Url(uri) => line("URL", uri),
            Self::Attachment(attachment) => attachment.line("ATTACH"),
            Self::Image(image) => image.line("IMAGE").with("DISPLAY", "BADGE"),
            Self::Conference(uri) => {
                line("CONFERENCE", uri).with("VALUE", "URI").with("FEATURE", "AUDIO,VIDEO")
            }
            Self::RelatedTo(kind, position) => {
                line("RELATED-TO", uid(*position)).with("RELTYPE", kind)
            }
            Self::RequestStatus { class, code, data } => {
                let data = data.as_ref().map(|text| format!(";{text}")).unwrap_or_default();
                line("REQUEST-STATUS", format!("{}.{code};Status{data}", class.u32()))
            }
            Self::Experimental(name, value) => {
                let (kind, value) = value.text();
                line(&format!("X-{}", name.to_uppercase()), value).with_some("VALUE", kind)
            }
        }
    }
}

impl Attachment {
    pub fn line(&self, name: &str) -> Line {
        let line = match self {
            Self::Linked(uri) => {
                line(name, uri).with_some("VALUE", (name == "IMAGE").then_some("URI"))
            }
            Self::Inline(data) => line(name, BASE64_STANDARD.encode(data.bytes()))
                .with("ENCODING", "BASE64")
                .with("VALUE", "BINARY"),
        };
        line.with("FMTTYPE", "image/png")
    }
}

impl Typed {
    fn text(&self) -> (Option<&'static str>, String) {
        let (kind, text) = match self {
            Self::Text(text) => return (None, text.to_string()),
            Self::Boolean(value) => ("BOOLEAN", value.to_string().to_uppercase()),
            Self::Integer(value) => ("INTEGER", format!("{value:+}")),
            Self::Float(whole, fraction) => ("FLOAT", format!("{whole}.{fraction}")),
            Self::Time(hour) => ("TIME", format!("{hour:02}3000Z")),
            Self::DateTime(moment) => ("DATE-TIME", moment.utc()),
            Self::Duration(duration) => ("DURATION", duration.to_string()),
            Self::Period(period) => ("PERIOD", period.to_string()),
            Self::Address(address) => ("CAL-ADDRESS", address.to_string()),
            Self::Offset(hours) => ("UTC-OFFSET", format!("-{hours:02}00")),
        };
        (Some(kind), text)
    }
}
