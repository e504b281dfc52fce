//! Addresses (§3.4, §4.4) and message identifiers (§3.6.4).

use quickfuzz_generate::Generate;

use super::header::list;
use super::text::{DisplayName, OptionalComment, quoted};
use crate::document::excess::Depth;
use crate::parts::{Number, Part, Phrase, Times, Word, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct AddressList(#[generate(len = 1..=3)] Vec<Address>);

#[derive(Generate)]
enum Address {
    #[generate(weight = 5)]
    Mailbox(Mailbox),
    Group {
        name: DisplayName,
        #[generate(len = 0..=2)]
        members: Vec<Mailbox>,
        semicolon: Part,
    },
    /// After a comma too many (§4.4).
    #[generate(weight = 0.3)]
    AfterGap(Mailbox),
    #[generate(extreme)]
    Repeated(Mailbox, Times),
    /// No group may hold another.
    #[generate(lie)]
    NestedGroups { depth: Depth, are_closed: bool },
}

#[derive(Generate)]
pub(super) enum Mailbox {
    Bare(AddressSpec, OptionalComment),
    #[generate(weight = 2)]
    Named(Option<DisplayName>, AngleAddress),
    /// The name has a comma, and no quotes.
    #[generate(lie, weight = 0.5)]
    Unquoted([Word; 2], AngleAddress),
    #[generate(lie, weight = 0.5)]
    WithoutBrackets(DisplayName, AddressSpec),
}

#[derive(Generate)]
pub(super) struct AngleAddress {
    /// The hosts to pass it through (§4.4).
    #[generate(chance = 0.1)]
    route: Option<[Domain; 2]>,
    address: AddressSpec,
    brackets: [Part; 2],
}

/// §3.4.1.
#[derive(Generate)]
pub(super) struct AddressSpec {
    local_part: LocalPart,
    at_sign: Part,
    domain: Domain,
}

#[derive(Generate)]
enum LocalPart {
    #[generate(weight = 4)]
    Atom(Word),
    Joined(Word, Joiner, Word),
    Quoted(Phrase),
    /// Quoted and bare words together, with comments between them (§4.4).
    Mixed(Word, OptionalComment, Phrase),
    /// RFC 6532.
    International(Word, ForeignLabel),
    #[generate(lie, weight = 0.5)]
    Malformed(MalformedLocalPart),
}

/// A name has one label before `.invalid`, so that a lost token leaves no host in a real domain.
#[derive(Generate)]
pub(super) enum Domain {
    #[generate(weight = 5)]
    Name(Word),
    International(ForeignLabel),
    /// With white space and a comment around the dot (§4.4).
    Spaced(Word, OptionalComment),
    Ipv4(Number<0, 255>),
    Ipv6(u16),
}

#[derive(Generate)]
pub(super) struct MessageId {
    left: Word,
    serial: u32,
    right: Domain,
    brackets: [Part; 2],
    comment: OptionalComment,
}

words! {
    Joiner = ". . . + - _ = ' / # & * ? ^ ~ { }";
    pub(super) ForeignLabel = "bücher xn--bcher-kva пример 例 ß xn--";
    MalformedLocalPart = ["", ".", "a..b", "a.", "a b", "\"", "a\\@b", "a\"b\"", "[a]", "a:b"];
}

fn angled(out: &mut Output, [open, close]: [Part; 2], inside: impl FnOnce(&mut Output)) {
    open.write(out, |out| out.push(b'<'));
    inside(out);
    close.write(out, |out| out.push(b'>'));
}

impl Encode for AddressList {
    fn encode(&self, out: &mut Output) {
        list(out, &self.0, ", ");
    }
}

impl Encode for Address {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Mailbox(mailbox) => mailbox.encode(out),
            Self::Group { name, members, semicolon } => {
                name.encode(out);
                out.put(": ");
                list(out, members, ", ");
                semicolon.write(out, |out| out.push(b';'));
            }
            Self::AfterGap(mailbox) => {
                out.push(b',');
                mailbox.encode(out);
            }
            Self::Repeated(mailbox, times) => Part::Many(*times).write(out, |out| {
                mailbox.encode(out);
                out.put(", ");
            }),
            Self::NestedGroups { depth, are_closed } => {
                depth.nest(out, "g:", if *are_closed { ";" } else { "" });
            }
        }
    }
}

impl Encode for Mailbox {
    fn encode(&self, out: &mut Output) {
        let address: &dyn Encode = match self {
            Self::Bare(address, comment) => {
                address.encode(out);
                return comment.encode(out);
            }
            Self::Named(None, address) => return address.encode(out),
            Self::Named(Some(name), address) => {
                name.encode(out);
                address
            }
            Self::Unquoted([last, first], address) => {
                write!(out, "{last}, {first}");
                address
            }
            Self::WithoutBrackets(name, address) => {
                name.encode(out);
                address
            }
        };
        out.push(b' ');
        address.encode(out);
    }
}

impl Encode for AngleAddress {
    fn encode(&self, out: &mut Output) {
        angled(out, self.brackets, |out| {
            if let Some(route) = &self.route {
                out.push(b'@');
                list(out, route, ",@");
                out.push(b':');
            }
            self.address.encode(out);
        });
    }
}

impl Encode for AddressSpec {
    fn encode(&self, out: &mut Output) {
        match &self.local_part {
            LocalPart::Atom(word) => out.put(word),
            LocalPart::Joined(first, joiner, second) => write!(out, "{first}{joiner}{second}"),
            LocalPart::Quoted(text) => quoted(out, text),
            LocalPart::Mixed(word, comment, text) => {
                out.put(word);
                comment.encode(out);
                out.push(b'.');
                quoted(out, text);
            }
            LocalPart::International(word, label) => write!(out, "{word}{label}"),
            LocalPart::Malformed(text) => out.put(text.0),
        }
        self.at_sign.write(out, |out| out.push(b'@'));
        self.domain.encode(out);
    }
}

impl Encode for Domain {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Name(label) => write!(out, "{label}.invalid"),
            Self::International(label) => write!(out, "{label}.invalid"),
            Self::Spaced(label, comment) => {
                out.put(label);
                comment.encode(out);
                out.put(" . invalid");
            }
            Self::Ipv4(host) => write!(out, "[192.0.2.{}]", host.u32()),
            Self::Ipv6(host) => write!(out, "[IPv6:2001:db8::{host:x}]"),
        }
    }
}

impl Encode for MessageId {
    fn encode(&self, out: &mut Output) {
        angled(out, self.brackets, |out| {
            write!(out, "{}.{}@", self.left, self.serial);
            self.right.encode(out);
        });
        self.comment.encode(out);
    }
}
