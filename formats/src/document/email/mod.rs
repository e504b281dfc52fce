//! Internet mail: messages (RFC 5322, whose sections are meant where no other is named) and MIME
//! (RFC 2045 to 2047).

mod address;
mod charset;
mod date;
mod encode;
mod entity;
mod field;
mod header;
mod multipart;
mod parameter;
mod prose;
mod text;
mod transfer;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::address::{AddressSpec, Mailbox};
use self::date::DateTime;
use self::entity::{Attributes, Entity};
use self::field::{Field, Trace};
use self::header::Layout;
use self::transfer::Transfer;
use super::excess::Unfinished;
use super::ical::Calendar;
use crate::Format;
use crate::image::gif::Gif;
use crate::image::png::Png;
use crate::parts::{Ending, Number, Times, words};

pub(super) const FORMAT: Format = Format::new::<Email>("email", "Internet mail message with MIME")
    .with_family("document")
    .with_extension("eml")
    .with_aliases(&["eml", "mime", "mail"])
    .with_density(16);

#[derive(Generate)]
struct Email {
    layout: Layout,
    /// The line that comes before a message in an mbox file (RFC 4155).
    #[generate(chance = 0.1)]
    postmark: Option<(AddressSpec, DateTime)>,
    message: Message,
    attachments: Attachments,
    #[generate(lie, weight = 6)]
    unfinished: Option<Unfinished<MailStub>>,
    ending: Ending,
}

/// §3.6.
#[derive(Generate)]
struct Message {
    #[generate(mean = 0.5)]
    trace: Vec<Trace>,
    author: Mailbox,
    /// A second author, and the sender that a message then needs (§3.6.2).
    #[generate(chance = 0.1)]
    coauthor: Option<Box<[Mailbox; 2]>>,
    date: DateTime,
    /// Of those that a message may have only once, the first counts.
    #[generate(mean = 3)]
    fields: Vec<Field>,
    #[generate(extreme)]
    endless_field: Option<(Field, Times)>,
    mime_version: Number<1, 1>,
    entity: Entity,
}

/// Files of other models. Each has hundreds of constructions, so tuning would put them everywhere
/// if their chances were not fixed.
#[derive(Generate)]
struct Attachments {
    #[generate(chance = 0.08)]
    png: Option<Box<Attached<Png>>>,
    #[generate(chance = 0.08)]
    gif: Option<Box<Attached<Gif>>>,
    #[generate(chance = 0.08)]
    invitation: Option<Box<Attached<Calendar>>>,
}

#[derive(Generate)]
struct Attached<T> {
    file: T,
    transfer: Transfer,
    attributes: Attributes,
}

words! {
    MailStub = [
        "\"|", "\"|\\", "=\"|a\\", ": |(", ": |(\\", "From: |\"\\", "From: |<", "From: |a:", "@|",
        "@|[", "@|[\\", "=?|", ": |=?utf-8?", ": |=?utf-8?Q?=", ": |=?utf-8?Q?=4", ": |=?utf-8?B?Q",
        ": |=?utf-8?Q?a?", ";|", "; |a*", "; |a*0*=", "; |a*=utf-8'", "; |a*=utf-8''%",
        "; |a*=utf-8''%4", "boundary=|", "Content-Type:| text/", "\n--|", "\n|-", "\n| ", "\n|A",
        ":|\r", "=|", "=|4", "=|\r", "Date: |1 Jan 2001 1:",
    ];
}
