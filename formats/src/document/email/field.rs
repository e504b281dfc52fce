//! The fields of a message (§3.6).

use base64::prelude::{BASE64_STANDARD, Engine};
use quickfuzz_generate::Generate;

use super::address::{AddressList, AddressSpec, AngleAddress, Domain, Mailbox, MessageId};
use super::date::DateTime;
use super::header::{Header, list};
use super::text::{DisplayName, OptionalComment, Unstructured};
use crate::parts::{Blob, Claim, Number, Part, Times, Word, words};
use crate::{Encode, Output};

/// What a message gathers on its way (§3.6.6, §3.6.7).
#[derive(Generate)]
pub(super) enum Trace {
    /// A bounce has no address.
    ReturnPath(Option<AngleAddress>),
    #[generate(weight = 2)]
    Received(Received),
    Resent {
        date: DateTime,
        from: Mailbox,
        to: Option<AddressList>,
        id: Option<MessageId>,
    },
}

/// RFC 5321 §4.4.
#[derive(Generate)]
pub(super) struct Received {
    from: Option<(Domain, OptionalComment)>,
    by: Domain,
    with: Option<Protocol>,
    id: Option<Word>,
    recipient: Option<AngleAddress>,
    date: DateTime,
}

#[derive(Generate)]
pub(super) enum Field {
    #[generate(weight = 3)]
    Addresses(AddressField, AddressList),
    #[generate(weight = 2)]
    Subject(Unstructured),
    MessageId(MessageId),
    Thread(ThreadField, #[generate(len = 1..=3)] Vec<MessageId>),
    Comments(Unstructured),
    Keywords(#[generate(len = 1..=2)] Vec<DisplayName>),
    /// RFC 2919.
    ListId(DisplayName, Word),
    /// RFC 2369.
    ListCommand(ListField, Word, OptionalComment),
    /// RFC 5536 §3.1.4.
    Newsgroups([Word; 2]),
    Priority(Number<1, 5>),
    Signature(DkimSignature),
    /// RFC 8601.
    AuthenticationResults(Domain, AuthenticationMethod, Verdict, AddressSpec),
    /// A sender's key, after Autocrypt's level 1.
    Autocrypt(AddressSpec, Blob),
    Optional(Word, Unstructured),
    #[generate(extreme)]
    EndlessThread(MessageId, Times),
    /// A line that is no field.
    #[generate(lie)]
    Malformed(MalformedName, Unstructured),
}

/// RFC 6376 §3.5. It does not verify, as no `.invalid` domain has a key.
#[derive(Generate)]
pub(super) struct DkimSignature {
    algorithm: DkimAlgorithm,
    canonicalisation: Canonicalisation,
    domain: Word,
    selector: Word,
    /// The bytes of the body that are signed, against none.
    length: Option<Claim>,
    hashes: [Blob; 2],
}

words! {
    pub(super) AddressField = "To To Cc Bcc Reply-To Disposition-Notification-To";
    pub(super) ThreadField = "References In-Reply-To";
    pub(super) ListField = "List-Post List-Unsubscribe List-Help List-Owner";
    pub(super) AuthenticationMethod = "spf dkim dmarc auth";
    pub(super) Verdict = "pass fail none neutral temperror";
    pub(super) MalformedName = ["", " ", "From a", ">From a", "A B", "\u{e9}", "--", "A\0"];
    Protocol = "SMTP ESMTP ESMTPSA LMTP UTF8SMTP";
    DkimAlgorithm = "rsa-sha256 rsa-sha1 ed25519-sha256";
    Canonicalisation = "relaxed/relaxed simple/simple relaxed";
}

impl Trace {
    pub fn add_to(&self, header: &mut Header) {
        match self {
            Self::ReturnPath(Some(address)) => header.add("Return-Path", address),
            Self::ReturnPath(None) => header.add_with("Return-Path", |out| out.put("<>")),
            Self::Received(received) => header.add("Received", received),
            Self::Resent { date, from, to, id } => {
                header.add("Resent-Date", date);
                header.add("Resent-From", from);
                to.iter().for_each(|to| header.add("Resent-To", to));
                id.iter().for_each(|id| header.add("Resent-Message-ID", id));
            }
        }
    }
}

impl Encode for Received {
    fn encode(&self, out: &mut Output) {
        if let Some((domain, comment)) = &self.from {
            out.put("from ");
            domain.encode(out);
            comment.encode(out);
            out.push(b' ');
        }
        out.put("by ");
        self.by.encode(out);
        self.with.inspect(|protocol| write!(out, " with {protocol}"));
        self.id.iter().for_each(|id| write!(out, " id {id}"));
        if let Some(recipient) = &self.recipient {
            out.put(" for ");
            recipient.encode(out);
        }
        out.put("; ");
        self.date.encode(out);
    }
}

impl Field {
    pub fn name(&self) -> String {
        let name = match self {
            Self::Addresses(AddressField(name), _)
            | Self::Thread(ThreadField(name), _)
            | Self::ListCommand(ListField(name), ..)
            | Self::Malformed(MalformedName(name), _) => name,
            Self::Subject(_) => "Subject",
            Self::MessageId(_) => "Message-ID",
            Self::Comments(_) => "Comments",
            Self::Keywords(_) => "Keywords",
            Self::ListId(..) => "List-Id",
            Self::Newsgroups(_) => "Newsgroups",
            Self::Priority(_) => "X-Priority",
            Self::Signature(_) => "DKIM-Signature",
            Self::AuthenticationResults(..) => "Authentication-Results",
            Self::Autocrypt(..) => "Autocrypt",
            Self::EndlessThread(..) => "References",
            Self::Optional(name, _) => return format!("X-{name}"),
        };
        name.to_owned()
    }
}

/// The field's body.
impl Encode for Field {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Addresses(_, addresses) => addresses.encode(out),
            Self::Subject(text)
            | Self::Comments(text)
            | Self::Optional(_, text)
            | Self::Malformed(_, text) => text.encode(out),
            Self::MessageId(id) => id.encode(out),
            Self::Thread(_, ids) => list(out, ids, " "),
            Self::Keywords(phrases) => list(out, phrases, ", "),
            Self::ListId(name, label) => {
                name.encode(out);
                write!(out, " <{label}.invalid>");
            }
            Self::ListCommand(_, host, comment) => {
                write!(out, "<mailto:list@{host}.invalid>, <https://{host}.invalid/>");
                comment.encode(out);
            }
            Self::Newsgroups([first, second]) => write!(out, "local.{first},local.{second}"),
            Self::Priority(level) => write!(out, "{}", level.u32()),
            Self::Signature(signature) => signature.encode(out),
            Self::AuthenticationResults(checker, method, verdict, address) => {
                checker.encode(out);
                write!(out, "; {method}={verdict} smtp.mailfrom=");
                address.encode(out);
            }
            Self::Autocrypt(address, key) => {
                out.put("addr=");
                address.encode(out);
                out.put("; prefer-encrypt=mutual; keydata=");
                foldable_base64(out, *key);
            }
            Self::EndlessThread(id, times) => Part::Many(*times).write(out, |out| {
                id.encode(out);
                out.push(b' ');
            }),
        }
    }
}

impl Encode for DkimSignature {
    fn encode(&self, out: &mut Output) {
        let Self { algorithm, canonicalisation, domain, selector, length, hashes } = self;
        write!(out, "v=1; a={algorithm}; c={canonicalisation}; d={domain}.invalid; s={selector};");
        length.inspect(|length| write!(out, " l={};", length.u64(0)));
        out.put(" h=from:date");
        for (tag, hash) in ["bh", "b"].into_iter().zip(hashes) {
            write!(out, "; {tag}=");
            foldable_base64(out, *hash);
        }
    }
}

fn foldable_base64(out: &mut Output, data: Blob) {
    data.bytes().chunks(45).for_each(|piece| write!(out, " {}", BASE64_STANDARD.encode(piece)));
}
