//! Writes a message and its entities.

use base64::prelude::{BASE64_STANDARD, Engine};
use md5::{Digest, Md5};

use super::entity::{Attributes, Body, ContentField, DeliveryStatus, Disposition, Entity, Nesting};
use super::header::{Faults, Header, Layout};
use super::multipart::nested;
use super::transfer::{Transfer, identity_label};
use super::{Attached, Attachments, Email, Message};
use crate::{Encode, Output};

/// Where an entity stands.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub layout: &'a Layout,
    /// The multiparts around it, and the boundary of the innermost.
    pub depth: usize,
    pub boundary: &'a str,
    pub is_in_digest: bool,
}

/// A body, and what its header has to say about it.
pub(super) struct Content {
    pub media_type: Option<String>,
    pub data: Vec<u8>,
    /// A multipart or a message has none (RFC 2045 §6.4).
    pub transfer: Option<Transfer>,
}

impl Encode for Email {
    fn encode(&self, out: &mut Output) {
        let layout = &self.layout;
        let context = Context { layout, depth: 0, boundary: "", is_in_digest: false };
        let start = out.len();
        self.ending.write(out, |out| {
            if let Some((sender, date)) = &self.postmark {
                out.put("From ");
                sender.encode(out);
                out.push(b' ');
                date.asctime(out);
                out.put(layout.line_end());
            }
            self.attachments.write_with(out, &self.message, context);
        });
        self.unfinished.inspect(|end| end.cut(out, start));
    }
}

impl Attachments {
    /// If there are any, the message's own entity becomes the first part of a multipart.
    fn write_with(&self, out: &mut Output, message: &Message, context: Context<'_>) {
        const BOUNDARY: &str = "=_attachments";

        let files = [
            self.png.as_ref().map(|it| it.part(out, "image/png")),
            self.gif.as_ref().map(|it| it.part(out, "image/gif")),
            self.invitation.as_ref().map(|it| it.part(out, "text/calendar; charset=utf-8")),
        ];
        if files.iter().all(Option::is_none) {
            return message.write(out, context);
        }
        let (context, line_end) = (Context { boundary: BOUNDARY, ..context }, context.line_end());
        let mut header = message.header(out);
        header.add_with("Content-Type", |out| {
            write!(out, "multipart/mixed; boundary=\"{BOUNDARY}\"")
        });
        header.write(out, context.layout, Faults::NONE);
        write!(out, "--{BOUNDARY}{line_end}");
        message.entity.write(out, Header::within(out), context);
        for (attributes, content) in files.into_iter().flatten() {
            write!(out, "{line_end}--{BOUNDARY}{line_end}");
            attributes.write(out, Header::within(out), content, context);
        }
        write!(out, "{line_end}--{BOUNDARY}--{line_end}");
    }
}

impl<T: Encode> Attached<T> {
    fn part(&self, out: &Output, media_type: &str) -> (&Attributes, Content) {
        // Quoted-printable may triple it.
        let data = Output::new(out.room() / 4).nested(|out| self.file.encode(out));
        let (media_type, transfer) = (Some(media_type.to_owned()), Some(self.transfer));
        (&self.attributes, Content { media_type, data, transfer })
    }
}

impl Context<'_> {
    pub fn line_end(self) -> &'static str {
        self.layout.line_end()
    }
}

impl Message {
    fn write(&self, out: &mut Output, context: Context<'_>) {
        self.entity.write(out, self.header(out), Context { is_in_digest: false, ..context });
    }

    fn header(&self, out: &Output) -> Header {
        let mut header = Header::within(out);
        self.trace.iter().for_each(|trace| trace.add_to(&mut header));
        header.add_with("From", |out| {
            self.author.encode(out);
            if let Some(others) = &self.coauthor {
                out.put(", ");
                others[0].encode(out);
            }
        });
        self.coauthor.iter().for_each(|others| header.add("Sender", &others[1]));
        header.add("Date", &self.date);
        let mut names = Vec::new();
        for field in &self.fields {
            let name = field.name();
            if !names.contains(&name) {
                header.add(&name, field);
                names.push(name);
            }
        }
        if let Some((field, times)) = &self.endless_field {
            let (name, body) = (field.name(), out.nested(|out| field.encode(out)));
            for _ in 0..times.fitting(header.room(), name.len() + body.len() + ": \r\n".len()) {
                header.add_with(&name, |out| out.put(&body));
            }
        }
        header.add_with("MIME-Version", |out| write!(out, "{}.0", self.mime_version.u32()));
        header
    }
}

impl Entity {
    /// `header` has the fields that come before its own.
    pub fn write(&self, out: &mut Output, header: Header, context: Context<'_>) {
        let content = self.body.content(header.room(), context);
        self.attributes.write(out, header, content, context);
    }
}

impl Body {
    fn content(&self, out: &Output, context: Context<'_>) -> Content {
        let (layout, line_end) = (context.layout, context.line_end());
        let mut transfer = None;
        let (media_type, data) = match self {
            Self::Untyped(text) => {
                let media_type = context.is_in_digest.then(|| "text/plain".to_owned());
                (media_type, format!("{text}{line_end}").into_bytes())
            }
            Self::Text(text) => {
                transfer = Some(text.transfer);
                (Some(text.content_type()), text.bytes(out, line_end))
            }
            Self::Data(media_type, data, its_transfer) => {
                transfer = Some(*its_transfer);
                (Some(media_type.to_string()), data.bytes())
            }
            Self::Multipart(multipart) => return multipart.content(out, context),
            Self::Message(subtype, message) => (
                (!context.is_in_digest).then(|| format!("message/{subtype}")),
                out.nested(|out| message.write(out, context)),
            ),
            Self::Partial { id, number, total, text } => {
                let (number, total) = (number.u32(1), total.u32());
                (
                    Some(format!("message/partial; id={id}; number={number}; total={total}")),
                    format!("Subject: {id}{line_end}{line_end}{text}{line_end}").into_bytes(),
                )
            }
            Self::External { host, size, id } => {
                let access = format!("access-type=anon-ftp; site={host}.invalid; name=a");
                let mut header = Header::within(out);
                header.add("Content-ID", id);
                (
                    Some(format!("message/external-body; {access}; size={}", size.u32())),
                    out.nested(|out| header.write(out, layout, Faults::NONE)),
                )
            }
            Self::DeliveryStatus(status) => (
                Some("message/delivery-status".to_owned()),
                out.nested(|out| status.write(out, layout)),
            ),
            Self::Nested(nesting, times) => return nested(out, *nesting, *times, true, line_end),
            Self::Unclosed(times) => {
                return nested(out, Nesting::Multiparts, *times, false, line_end);
            }
        };
        Content { media_type, data, transfer }
    }
}

impl DeliveryStatus {
    fn write(&self, out: &mut Output, layout: &Layout) {
        let typed = |header: &mut Header, name, kind, value: &dyn Encode| {
            header.add_with(name, |out| {
                write!(out, "{kind}; ");
                value.encode(out);
            });
        };
        let mut header = Header::within(out);
        typed(&mut header, "Reporting-MTA", "dns", &self.reporter);
        self.arrival.iter().for_each(|date| header.add("Arrival-Date", date));
        header.write(out, layout, Faults::NONE);
        for (recipient, action, subject) in &self.recipients {
            let (action, class) = action.0.split_once(' ').unwrap_or_default();
            let mut header = Header::within(out);
            typed(&mut header, "Final-Recipient", "rfc822", recipient);
            header.add_with("Action", |out| out.put(action));
            header.add_with("Status", |out| write!(out, "{class}.{}.0", subject.u32()));
            header.write(out, layout, Faults::NONE);
        }
    }
}

impl Attributes {
    fn write(&self, out: &mut Output, mut header: Header, content: Content, context: Context<'_>) {
        let Content { media_type, data, transfer } = content;
        let (label, encoded) = match transfer {
            Some(transfer) => (
                transfer.label(&data),
                &out.nested(|out| transfer.write(out, &data, context.line_end())),
            ),
            None => (Some(identity_label(&data)).filter(|&label| label != "7bit"), &data),
        };
        if let Some(media_type) = self.false_type.map(|it| it.0).or(media_type.as_deref()) {
            header.add_with("Content-Type", |out| {
                out.put(media_type);
                self.name.iter().for_each(|name| name.write(out, "name"));
            });
        }
        label.inspect(|label| header.add_with("Content-Transfer-Encoding", |out| out.put(label)));
        if let Some(disposition) = &self.disposition {
            header.add_with("Content-Disposition", |out| disposition.write(out, data.len()));
        }
        self.other_field.iter().for_each(|field| field.add_to(&mut header, &data, encoded.len()));
        header.write(out, context.layout, self.faults);
        out.put(encoded);
    }
}

impl Disposition {
    fn write(&self, out: &mut Output, size: usize) {
        out.put(self.kind.0);
        self.filename.iter().for_each(|filename| filename.write(out, "filename"));
        self.size.inspect(|claim| write!(out, "; size={}", claim.u64(size)));
        if let Some(hour) = self.modified {
            write!(out, "; modification-date=\"1 Jan 2001 {:02}:00 +0000\"", hour.u32());
        }
    }
}

impl ContentField {
    fn add_to(&self, header: &mut Header, data: &[u8], encoded_len: usize) {
        match self {
            Self::Id(id) => header.add("Content-ID", id),
            Self::Description(text) => header.add("Content-Description", text),
            Self::Language(tag) => header.add_with("Content-Language", |out| out.put(tag.0)),
            Self::Location(host) => {
                header.add_with("Content-Location", |out| write!(out, "http://{host}.invalid/"));
            }
            Self::Md5(checksum) => {
                let mut digest = Md5::digest(data);
                digest[0] = checksum.of(digest[0].into()) as u8;
                header.add_with("Content-MD5", |out| out.put(BASE64_STANDARD.encode(digest)));
            }
            Self::Length(claim) => {
                header.add_with("Content-Length", |out| write!(out, "{}", claim.u64(encoded_len)));
            }
        }
    }
}
