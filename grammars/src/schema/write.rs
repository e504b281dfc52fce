//! Writes a derivation as JSON.

use std::collections::{HashMap, HashSet};

use quickfuzz_generate::rules::{Reader, RuleId};

use super::form::{Breach, Container, Form, UNKNOWN};
use crate::text::{Phrase, Text, Token};

pub(super) struct Writer<'a, 'r> {
    forms: &'a HashMap<RuleId, Vec<Form>>,
    reader: &'r mut Reader<'a>,
    text: Text,
}

/// A container that is being written.
struct Entries<'a> {
    container: &'a Container,
    rule: RuleId,
    count: usize,
    /// How many may be written. Those after them are read and dropped.
    most: usize,
    /// The names, or the items, that may not come again.
    seen: HashSet<Vec<u8>>,
    /// The text of the last one.
    last: std::ops::Range<usize>,
}

/// The roles of tokens, which with a rule make their sites.
#[derive(Clone, Copy)]
enum Sign {
    Value,
    Name,
    Colon,
    Comma,
    Close,
}

impl<'a, 'r> Writer<'a, 'r> {
    pub fn write(
        forms: &'a HashMap<RuleId, Vec<Form>>,
        rule: RuleId,
        reader: &'r mut Reader<'a>,
    ) -> Text {
        let mut writer = Self { forms, reader, text: Text::default() };
        writer.value(rule);
        writer.text
    }

    fn value(&mut self, rule: RuleId) {
        let phrase = self.open_phrase(rule, false);
        match &self.forms[&rule][self.reader.index()] {
            Form::Fixed(value) => self.token(rule, Sign::Value, value.to_string().as_bytes()),
            Form::Raw(_) => {
                let text = self.reader.text();
                self.token(rule, Sign::Value, text);
            }
            Form::Quoted(_) => {
                let text = quoted(self.reader.text());
                self.token(rule, Sign::Value, &text);
            }
            Form::Container(container) => self.container(rule, container),
        }
        self.text.phrases[phrase].tokens.end = self.text.tokens.len();
    }

    fn container(&mut self, rule: RuleId, container: &'a Container) {
        let arm = if container.breaches.is_empty() { 0 } else { self.reader.index() };
        let breach = arm.checked_sub(1).map(|at| container.breaches[at]);
        let required = container.slots.iter().filter(|slot| slot.is_required).count();
        let missing =
            (breach == Some(Breach::MissingProperty)).then(|| self.reader.index() % required);
        let (min, max) = container.size.clone().into_inner();
        let most = if breach == Some(Breach::TooFew) { min - 1 } else { max };
        let entries =
            &mut Entries { container, rule, count: 0, most, seen: HashSet::new(), last: 0..0 };
        let [open, close] = if container.is_object { [b"{", b"}"] } else { [b"[", b"]"] };
        self.token(rule, Sign::Value, open);
        for (at, slot) in container.slots.iter().enumerate() {
            let name = slot.name.as_deref().map(str::as_bytes);
            let is_there = slot.is_required || self.reader.index() == 1;
            if !(is_there && self.entry(entries, name, slot.value, missing != Some(at)))
                && name.is_none()
            {
                // The later items would move up into this one's position.
                entries.most = entries.count;
            }
            entries.seen.extend(name.map(<[u8]>::to_vec));
        }
        for list in &container.lists {
            for _ in 0..self.reader.index() {
                let name = list.names.as_ref().map(|_| self.reader.text());
                self.entry(entries, name, list.value, true);
            }
        }
        breach.into_iter().for_each(|breach| self.add_surplus(entries, breach));
        self.token(rule, Sign::Close, close);
    }

    /// Reads a member or an item, and says whether it has been written.
    fn entry(
        &mut self,
        entries: &mut Entries<'_>,
        name: Option<&[u8]>,
        value: RuleId,
        is_wanted: bool,
    ) -> bool {
        let before = (self.text.bytes.len(), self.text.tokens.len(), self.text.phrases.len());
        let phrase = (entries.count > 0).then(|| self.open_phrase(value, true));
        if entries.count > 0 {
            self.token(entries.rule, Sign::Comma, b",");
        }
        let start = self.text.bytes.len();
        if let Some(name) = name {
            self.token(value, Sign::Name, &quoted(name));
            self.token(value, Sign::Colon, b":");
        }
        self.value(value);
        let Text { bytes, tokens, phrases, .. } = &mut self.text;
        phrase.into_iter().for_each(|at| phrases[at].tokens.end = tokens.len());
        let is_new = !entries.container.is_unique
            || entries.seen.insert(name.unwrap_or(&bytes[start..]).to_vec());
        let is_kept = is_wanted && is_new && entries.count < entries.most;
        if is_kept {
            (entries.count, entries.last) = (entries.count + 1, start..bytes.len());
        } else {
            bytes.truncate(before.0);
            tokens.truncate(before.1);
            phrases.truncate(before.2);
        }
        is_kept
    }

    fn add_surplus(&mut self, entries: &Entries<'_>, breach: Breach) {
        let (container, count) = (entries.container, entries.count);
        let plain = |name: &str| {
            if container.is_object { format!("\"{name}\":0") } else { "0".to_owned() }.into_bytes()
        };
        let last =
            if count > 0 { self.text.bytes[entries.last.clone()].to_vec() } else { plain("a") };
        let surplus = match breach {
            Breach::MissingProperty | Breach::TooFew => Vec::new(),
            Breach::UnknownProperty => vec![plain(UNKNOWN)],
            Breach::Duplicate => vec![last; 2 - count.min(1)],
            Breach::TooMany => {
                let is_copied = !container.is_object && last.len() <= 100;
                (count..=*container.size.end())
                    .map(|at| if is_copied { last.clone() } else { plain(&format!("x{at}")) })
                    .collect()
            }
        };
        for (at, text) in (count..).zip(surplus) {
            if at > 0 {
                self.token(entries.rule, Sign::Comma, b",");
            }
            self.token(entries.rule, Sign::Name, &text);
        }
    }

    fn open_phrase(&mut self, rule: RuleId, is_item: bool) -> usize {
        let start = self.text.tokens.len();
        self.text.phrases.push(Phrase { rule, tokens: start..start, is_item });
        self.text.phrases.len() - 1
    }

    fn token(&mut self, rule: RuleId, sign: Sign, text: &[u8]) {
        let Text { bytes, tokens, .. } = &mut self.text;
        tokens.push(Token {
            site: (rule as u32) << 3 | sign as u32,
            bytes: bytes.len()..bytes.len() + text.len(),
        });
        bytes.extend_from_slice(text);
    }
}

fn quoted(text: &[u8]) -> Vec<u8> {
    serde_json::Value::from(String::from_utf8_lossy(text)).to_string().into_bytes()
}
