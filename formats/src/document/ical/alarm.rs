//! Alarms (§3.6.6, RFC 9074).

use quickfuzz_generate::Generate;

use super::line::{Envelope, Line, Text, line};
use super::parameter::Person;
use super::property::Attachment;
use super::time::{Duration, Moment};
use crate::Output;
use crate::parts::Number;

#[derive(Generate)]
pub(super) struct Alarm {
    action: Action,
    trigger: Trigger,
    #[generate(chance = 0.3)]
    repeat: Option<(Number<0, 9>, Duration)>,
    #[generate(chance = 0.1)]
    acknowledged: Option<Moment>,
    envelope: Envelope,
}

#[derive(Generate)]
enum Action {
    Audio(Option<Attachment>),
    #[generate(weight = 2)]
    Display(Text),
    Email(Text, Person),
    Experimental,
}

/// §3.8.6.3.
#[derive(Generate)]
enum Trigger {
    #[generate(weight = 2)]
    Relative {
        before: bool,
        to_end: Option<bool>,
        by: Duration,
    },
    Absolute(Moment),
}

impl Alarm {
    pub fn lines(&self, out: &Output) -> Vec<Line> {
        let (action, mut own) = match &self.action {
            Action::Audio(sound) => ("AUDIO", sound.iter().map(|it| it.line("ATTACH")).collect()),
            Action::Display(text) => ("DISPLAY", vec![line("DESCRIPTION", text)]),
            Action::Email(text, to) => (
                "EMAIL",
                vec![line("DESCRIPTION", text), line("SUMMARY", text), to.line("ATTENDEE")],
            ),
            Action::Experimental => ("X-A", Vec::new()),
        };
        own.extend([line("ACTION", action), self.trigger.line()]);
        if let Some((times, pause)) = &self.repeat {
            own.extend([line("REPEAT", times.value(33)), line("DURATION", pause)]);
        }
        own.extend(self.acknowledged.iter().map(|moment| line("ACKNOWLEDGED", moment.utc())));
        self.envelope.wrap("VALARM", own, Vec::new(), out)
    }
}

impl Trigger {
    fn line(&self) -> Line {
        match self {
            Self::Relative { before, to_end, by } => {
                line("TRIGGER", format!("{}{by}", if *before { "-" } else { "" }))
                    .with_some("RELATED", to_end.map(|end| if end { "END" } else { "START" }))
            }
            Self::Absolute(moment) => line("TRIGGER", moment.utc()).with("VALUE", "DATE-TIME"),
        }
    }
}
