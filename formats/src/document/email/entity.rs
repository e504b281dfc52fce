//! MIME entities: what describes one (RFC 2045), and the media types (RFC 2046).

use quickfuzz_generate::Generate;

use super::Message;
use super::address::{AddressSpec, Domain, MessageId};
use super::charset::Charset;
use super::date::DateTime;
use super::header::Faults;
use super::parameter::Parameter;
use super::text::{LanguageTag, Unstructured};
use super::transfer::Transfer;
use crate::parts::{Blob, Checksum, Claim, Number, Part, Phrase, Times, Unicode, Word, words};

#[derive(Generate)]
pub(super) struct Entity {
    pub body: Body,
    pub attributes: Attributes,
}

/// The fields that any entity may have.
#[derive(Generate)]
pub(super) struct Attributes {
    /// Of the content type.
    #[generate(chance = 0.25)]
    pub name: Option<Parameter>,
    #[generate(chance = 0.35)]
    pub disposition: Option<Box<Disposition>>,
    #[generate(chance = 0.4)]
    pub other_field: Option<ContentField>,
    #[generate(lie)]
    pub false_type: Option<FalseType>,
    pub faults: Faults,
}

/// RFC 2183.
#[derive(Generate)]
pub(super) struct Disposition {
    pub kind: DispositionType,
    #[generate(chance = 0.8)]
    pub filename: Option<Parameter>,
    #[generate(chance = 0.3)]
    pub size: Option<Claim>,
    /// An hour on the first day of 2001.
    #[generate(chance = 0.2)]
    pub modified: Option<Number<0, 23>>,
}

#[derive(Generate)]
pub(super) enum ContentField {
    Id(MessageId),
    Description(Unstructured),
    /// RFC 3282.
    Language(LanguageTag),
    /// RFC 2557.
    Location(Word),
    /// RFC 1864.
    Md5(Checksum),
    /// Mailboxes of System V go by it to find the next message.
    Length(Claim),
}

#[derive(Generate)]
pub(super) enum Body {
    /// With no content type, it is ASCII (RFC 2045 §5.2).
    Untyped(Phrase),
    #[generate(weight = 3)]
    Text(TextBody),
    Data(DataType, Blob, Transfer),
    #[generate(weight = 12)]
    Multipart(Multipart),
    /// RFC 2046 §5.2.1, and RFC 6532 §3.7.
    Message(MessageType, Box<Message>),
    /// The first fragment of a message (RFC 2046 §5.2.2).
    #[generate(weight = 0.3)]
    Partial {
        id: Word,
        number: Claim,
        total: Number<1, 3>,
        text: Phrase,
    },
    /// RFC 2046 §5.2.3.
    #[generate(weight = 0.3)]
    External {
        host: Word,
        size: Number<0, 9999>,
        id: MessageId,
    },
    #[generate(weight = 0.5)]
    DeliveryStatus(Box<DeliveryStatus>),
    #[generate(extreme, weight = 2)]
    Nested(Nesting, Times),
    /// No multipart has its closing delimiter.
    #[generate(lie)]
    Unclosed(Times),
}

/// What each level of an enormous nesting is.
#[derive(Clone, Copy, Generate)]
pub(super) enum Nesting {
    Multiparts,
    Messages,
    /// Digests, whose parts are messages without saying so.
    Digests,
}

#[derive(Generate)]
pub(super) struct TextBody {
    pub subtype: TextType,
    pub charset: Charset,
    #[generate(len = 1.., weight = 2)]
    pub lines: Vec<TextLine>,
    pub transfer: Transfer,
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum TextType {
    #[generate(weight = 2)]
    Plain,
    /// RFC 3676.
    Flowed {
        deletes_spaces: bool,
    },
    Html,
    /// RFC 1896.
    Enriched,
}

#[derive(Generate)]
pub(super) enum TextLine {
    #[generate(weight = 4)]
    Prose(Unicode),
    /// A reply's quotation, so many levels deep.
    Quotation(#[generate(range = 1..=3)] usize, Unicode),
    Emphasis(Unicode),
    Link(Word),
    /// One that transports or readers treat specially.
    Special(SpecialLine),
    #[generate(extreme, weight = 0.3)]
    DeepQuotation(Times),
}

/// RFC 2046 §5.1.
#[derive(Generate)]
pub(super) struct Multipart {
    pub subtype: MultipartType,
    pub boundary: Delimiter,
    #[generate(chance = 0.3)]
    pub preamble: Option<Phrase>,
    #[generate(len = 1.., weight = 4)]
    pub parts: Vec<Entity>,
    /// So many empty parts follow those.
    #[generate(extreme)]
    pub empty_parts: Option<Times>,
    pub first_delimiter: Part,
    pub close_delimiter: Part,
    #[generate(chance = 0.2)]
    pub epilogue: Option<Phrase>,
}

#[derive(Generate)]
pub(super) enum MultipartType {
    #[generate(weight = 4)]
    Plain(PlainMultipart),
    /// A part that is a message need not say so.
    Digest,
    /// RFC 1847 §2.1: the first part alone, and a signature that does not verify.
    Signed { is_pgp: bool, signature: Blob },
}

/// A boundary, and how its lines are written.
#[derive(Generate)]
pub(super) struct Delimiter {
    pub word: Word,
    /// It then needs quotes.
    pub punctuation: Option<BoundaryPunctuation>,
    /// Spaces at the end of each line.
    #[generate(chance = 0.1, range = 1..=3)]
    pub padding: Option<usize>,
    #[generate(lie, weight = 3)]
    pub fault: Option<BoundaryFault>,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum BoundaryFault {
    Undeclared,
    /// The content type declares another.
    Unused,
    Empty,
    /// That of the multipart around this one.
    Inherited,
    /// That one, and more.
    Extended,
    /// The limit is 70 bytes.
    Overlong(Times),
}

/// RFC 3464.
#[derive(Generate)]
pub(super) struct DeliveryStatus {
    pub reporter: Domain,
    pub arrival: Option<DateTime>,
    #[generate(len = 1..=2)]
    pub recipients: Vec<(AddressSpec, DeliveryAction, Number<0, 7>)>,
}

words! {
    pub(super) DispositionType = "attachment attachment inline form-data x-own";
    pub(super) MessageType = "rfc822 rfc822 global news";
    pub(super) DataType = "application/octet-stream application/pdf application/ms-tnef \
        application/pkcs7-mime application/pgp-encrypted application/applefile audio/basic \
        image/jpeg video/mpeg font/woff x-own/x-own";
    pub(super) PlainMultipart = [
        "mixed", "mixed", "alternative", "parallel", "related; type=\"text/html\"", "appledouble",
        "report; report-type=delivery-status", "x-own",
    ];
    pub(super) BoundaryPunctuation = ["=_", "--", "'()+_,-./:=?", " a", "=_--=_"];
    pub(super) FalseType = [
        "multipart/mixed", "multipart/digest; boundary=a", "multipart/signed; boundary=a",
        "multipart/encrypted; boundary=a", "message/rfc822", "message/partial",
        "message/delivery-status", "message/external-body", "message/disposition-notification",
        "text/html", "text/enriched", "text", "text/", "/plain", "text/plain/a", "*/*", ";", "",
    ];
    pub(super) SpecialLine = [
        "", "-- ", ".", "From here", ">From here", "--", "----", "a\t", "=", "begin 644 a",
        "-----BEGIN PGP MESSAGE-----", "-----END PGP MESSAGE-----",
        "-----BEGIN PGP SIGNED MESSAGE-----", "-----BEGIN PGP SIGNATURE-----",
    ];
    /// With the class of its status code.
    pub(super) DeliveryAction = ["failed 5", "delayed 4", "delivered 2", "relayed 2", "expanded 2"];
}
