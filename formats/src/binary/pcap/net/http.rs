//! HTTP/1.1 (RFC 9112).

use quickfuzz_generate::Generate;

use super::Host;
use crate::Output;
use crate::parts::{Blob, Claim, Deflate, Ending, Part, Phrase, Times, Word, words};

words! {
    pub(super) Method = "GET GET POST HEAD OPTIONS TRACE PROPFIND";
    pub(super) TextField = "User-Agent Server Authorization ETag Via Pragma Warning X-Made-Up";
    pub(super) MediaType = "text/plain text/html application/json \
        application/octet-stream image/png */*";
    pub(super) ConnectionOption = "close keep-alive upgrade";
}

#[derive(Generate)]
pub(super) struct Request {
    method: Method,
    #[generate(len = 0..=3)]
    path: Vec<Word>,
    /// A name, and a byte in percent-encoding.
    query: Option<(Word, u8)>,
    host: Host,
    message: Message,
}

#[derive(Generate)]
pub(super) struct Response {
    #[generate(with = |source| *source.pick(&[200, 200, 201, 206, 301, 401, 404, 500]))]
    status: u16,
    reason: Word,
    message: Message,
}

#[derive(Generate)]
struct Message {
    #[generate(chance = 0.2)]
    is_version_1_0: bool,
    #[generate(mean = 2)]
    fields: Vec<Field>,
    body: Option<Body>,
    /// Lines end in a line feed alone.
    #[generate(exotic)]
    has_bare_line_feeds: bool,
    ending: Ending,
}

#[derive(Generate)]
enum Field {
    Text(TextField, Phrase),
    Accept(MediaType, #[generate(range = 0..=9)] u8),
    ContentType(MediaType),
    Connection(ConnectionOption),
    Cookie([Word; 2]),
    Range([u16; 2]),
    Location(Host),
    /// Over two lines, which is obsolete.
    #[generate(exotic)]
    Folded(TextField, [Word; 2]),
    /// Besides that of the body.
    #[generate(lie)]
    ContentLength(i64),
    #[generate(extreme)]
    Many(Times),
    #[generate(extreme)]
    Long(TextField, Times),
}

#[derive(Generate)]
struct Body {
    data: Blob,
    #[generate(chance = 0.3)]
    compression: Option<Deflate>,
    /// Their size. HTTP/1.0 has none.
    #[generate(chance = 0.4, range = 4..=64)]
    chunks: Option<usize>,
    /// Of the whole, or of each chunk.
    len: Claim,
    last_chunk: Part,
}

impl Request {
    pub fn encode(&self, out: &mut Output) {
        let Self { method, host, message, .. } = self;
        message.ending.write(out, |out| {
            write!(out, "{method} /");
            self.path.iter().for_each(|segment| write!(out, "{segment}/"));
            self.query.iter().for_each(|(name, byte)| write!(out, "?{name}=%{byte:02X}"));
            write!(out, " {}{}Host: {host}", message.version(), message.line_end());
            message.encode(out);
        });
    }
}

impl Response {
    pub fn encode(&self, out: &mut Output) {
        self.message.ending.write(out, |out| {
            write!(out, "{} {} {}", self.message.version(), self.status, self.reason);
            self.message.encode(out);
        });
    }
}

impl Message {
    fn version(&self) -> &'static str {
        if self.is_version_1_0 { "HTTP/1.0" } else { "HTTP/1.1" }
    }

    fn line_end(&self) -> &'static str {
        if self.has_bare_line_feeds { "\n" } else { "\r\n" }
    }

    /// From the end of the line before its fields.
    fn encode(&self, out: &mut Output) {
        let end = self.line_end();
        for field in &self.fields {
            out.put(end);
            field.encode(out, end);
        }
        let Some(body) = &self.body else { return write!(out, "{end}{end}") };
        let mut data = body.data.bytes();
        if let Some(deflate) = body.compression {
            data = out.nested(|out| deflate.zlib(out, &data));
            write!(out, "{end}Content-Encoding: deflate");
        }
        let Some(size) = body.chunks.filter(|_| !self.is_version_1_0) else {
            write!(out, "{end}Content-Length: {}{end}{end}", body.len.u64(data.len()));
            return out.put(data);
        };
        write!(out, "{end}Transfer-Encoding: chunked{end}{end}");
        for chunk in data.chunks(size) {
            write!(out, "{:x}{end}", body.len.u64(chunk.len()));
            out.put(chunk);
            out.put(end);
        }
        body.last_chunk.write(out, |out| write!(out, "0{end}{end}"));
    }
}

impl Field {
    fn encode(&self, out: &mut Output, end: &str) {
        match self {
            Self::Text(name, text) => write!(out, "{name}: {text}"),
            Self::Accept(kind, quality) => write!(out, "Accept: {kind};q=0.{quality}"),
            Self::ContentType(kind) => write!(out, "Content-Type: {kind}"),
            Self::Connection(option) => write!(out, "Connection: {option}"),
            Self::Cookie([name, value]) => write!(out, "Cookie: {name}={value}"),
            Self::Range([first, last]) => {
                write!(out, "Range: bytes={}-{}", first.min(last), first.max(last))
            }
            Self::Location(host) => write!(out, "Location: http://{host}/"),
            Self::Folded(name, [first, second]) => write!(out, "{name}: {first}{end}\t{second}"),
            Self::ContentLength(len) => write!(out, "Content-Length: {len}"),
            Self::Many(times) => {
                Part::Many(*times).write(out, |out| write!(out, "A: b{end}"));
                out.put("A: b");
            }
            Self::Long(name, times) => {
                write!(out, "{name}: ");
                Part::Many(*times).write(out, |out| out.push(b'a'));
            }
        }
    }
}
