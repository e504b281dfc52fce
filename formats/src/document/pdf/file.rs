//! The structure of a file (§7.5): its header, its objects, and its revisions.

use quickfuzz_generate::Generate;

use super::body::SPARE;
use super::security::{Cipher, Security};
use super::xref::{CrossReference, Entry};
use crate::Output;
use crate::document::excess::Unfinished;
use crate::document::imaging::{Dialect, Dict, Filters, Flaws, Object, Printer, Stream, Style};
use crate::document::imaging::{Wrong, dict};
use crate::parts::{Blob, Boundary, Claim, Ending, Part, Times, words};

#[derive(Generate)]
pub(super) struct Layout {
    /// Readers look for the header in the first kilobyte.
    #[generate(exotic)]
    preamble: Option<Blob>,
    header: Part,
    version: PdfVersion,
    #[generate(chance = 0.7)]
    binary_comment: bool,
    /// The file claims to be linearised (Annex F).
    #[generate(lie)]
    linearised: Option<[Claim; 3]>,
    style: Style,
    #[generate(chance = 0.2)]
    indirect_lengths: bool,
    #[generate(chance = 0.12)]
    security: Option<Security>,
    original: Revision,
    #[generate(mean = 0.3)]
    updates: Vec<Update>,
    #[generate(extreme)]
    empty_updates: Option<Times>,
    #[generate(lie, weight = 4)]
    unfinished: Option<Unfinished<PdfStub>>,
    ending: Ending,
}

words! {
    /// For a file and for a content stream.
    pub(crate) PdfStub = [
        "(|", "(|\\", "(|\\1", "(|\\\r", "(|(", "<|", "<|4", ">|", "/|", "/|A#", "/|A#4", "[|", "[|(\\",
        "\n|(\\", "\n|%", "\n|-", "\n|.", "\n|BI /W 1 /H 1 ID", "\n|BI /W 1 /H 1 /IM true ID aE",
        "obj|", "stream|", "stream|\r", "xref|\n0 ", "xref|\n0 1\n00", "trailer|<<", "startxref|",
    ];
    pub(crate) PdfVersion = ["1.7", "1.7", "1.7", "1.6", "1.5", "1.4", "1.3", "1.0", "2.0"];
}

#[derive(Generate)]
struct Revision {
    cross_reference: CrossReference,
    /// Only with a cross-reference stream.
    #[generate(chance = 0.7)]
    object_streams: Option<ObjectStreams>,
    #[generate(chance = 0.2)]
    backwards: bool,
    /// The object's position is taken modulo their number.
    #[generate(lie, weight = 12)]
    fault: Option<(u8, ObjectFault)>,
}

/// An incremental update (§7.5.6), which writes every nth object again.
#[derive(Generate)]
struct Update {
    #[generate(range = 2..=9)]
    every: usize,
    #[generate(chance = 0.5)]
    frees_an_object: bool,
    revision: Revision,
}

/// §7.5.7.
#[derive(Generate)]
struct ObjectStreams {
    #[generate(range = 2..=40)]
    capacity: usize,
    filters: Filters,
    last_offset: Claim,
    /// The stream is listed as being inside itself.
    #[generate(lie)]
    holds_itself: bool,
    flaws: Flaws,
}

#[derive(Clone, Copy, Generate)]
enum ObjectFault {
    Unlisted,
    Freed,
    #[generate(weight = 2)]
    Misplaced(#[generate(range = -20..=20)] i8),
    Offset(Boundary),
    Number(Boundary),
    Generation(Boundary),
    Unterminated,
    /// The object is a reference to itself.
    Circular,
    /// These are of the first stream from that position on.
    #[generate(weight = 2)]
    Length(Wrong),
    NoEndstream,
    NoLineAfterStream,
}

/// The file so far.
pub(super) struct Writer<'a> {
    pub out: &'a mut Output,
    pub style: Style,
    /// Where the header is, which offsets count from.
    base: usize,
    cipher: Option<Cipher>,
    indirect_lengths: bool,
    /// The highest object number so far.
    pub highest: usize,
    /// Of the revision being written.
    pub entries: Vec<(usize, Entry)>,
    /// Where the last cross-reference section is.
    pub previous: Option<usize>,
}

impl Layout {
    pub fn write(&self, out: &mut Output, objects: Vec<Object>, mut trailer: Dict) {
        const IDENTIFIER: &[u8] = b"0123456789abcdef";

        trailer.set("ID", [IDENTIFIER; 2].map(Object::string));
        let (cipher, encrypt) = self.security.as_ref().map(|it| it.set_up(IDENTIFIER)).unzip();
        trailer.set("Encrypt", encrypt);
        let start = out.len();
        self.ending.write(out, |out| {
            self.preamble.inspect(|junk| out.put(junk.bytes()));
            let mut writer = Writer {
                base: out.len(),
                out,
                style: self.style,
                cipher,
                indirect_lengths: self.indirect_lengths,
                highest: objects.len(),
                entries: Vec::new(),
                previous: None,
            };
            self.write_header(&mut writer);
            self.write_revisions(&mut writer, &objects, &trailer);
        });
        self.unfinished.inspect(|end| end.cut(out, start));
    }

    fn write_header(&self, writer: &mut Writer<'_>) {
        let line_end = self.style.line_end;
        self.header.write(writer.out, |out| write!(out, "%PDF-{}{line_end}", self.version.0));
        if self.binary_comment {
            writer.out.put(b"%\xe2\xe3\xcf\xd3\n");
        }
        if let Some([len, page, hints]) = self.linearised {
            let parameters = dict! {
                Linearized: 1, L: len.u32(2000), H: [hints.u32(120), 100], O: page.u32(SPARE + 1),
                E: 1000, N: 1, T: 1800,
            };
            let number = writer.next_number();
            writer.object(number, &parameters.into(), None);
        }
    }

    fn write_revisions(&self, writer: &mut Writer<'_>, objects: &[Object], trailer: &Dict) {
        let numbered = || (1..).zip(objects);
        writer.entries.push((0, Entry::Free { generation: u16::MAX }));
        self.original.write(writer, numbered().collect(), trailer);
        for update in &self.updates {
            if update.frees_an_object {
                writer.entries.push((SPARE, Entry::Free { generation: 1 }));
            }
            let changed = numbered().skip(SPARE).step_by(update.every);
            update.revision.write(writer, changed.collect(), trailer);
        }
        for _ in 0..self.empty_updates.map_or(0, |times| times.fitting(writer.out, 800)) {
            writer.entries.push((0, Entry::Free { generation: u16::MAX }));
            CrossReference::PLAIN.write(writer, trailer);
        }
    }
}

impl Revision {
    fn write(&self, writer: &mut Writer<'_>, mut objects: Vec<(usize, &Object)>, trailer: &Dict) {
        let is_stream = |object: &Object| matches!(object, Object::Stream(_));
        if self.backwards {
            objects.reverse();
        }
        let faulty = self.fault.and_then(|(position, fault)| {
            let from = usize::from(position) % objects.len().max(1);
            let mut candidates = objects[from..].iter().chain(&objects);
            let (number, _) = candidates.find(|it| is_stream(it.1) || !fault.needs_stream())?;
            Some((*number, fault))
        });
        let fault = |number| faulty.filter(|it| it.0 == number).map(|it| it.1);
        let streams = self.object_streams.as_ref().filter(|_| self.cross_reference.has_stream());
        let (packed, loose): (Vec<_>, Vec<_>) = objects.into_iter().partition(|&(number, it)| {
            // qpdf 11 warns when an object of an object stream is freed.
            streams.is_some() && number != SPARE && !is_stream(it) && fault(number).is_none()
        });
        loose.into_iter().for_each(|(number, it)| writer.object(number, it, fault(number)));
        if let Some(streams) = streams {
            packed.chunks(streams.capacity).for_each(|objects| streams.write(writer, objects));
        }
        self.cross_reference.write(writer, trailer);
    }
}

impl ObjectFault {
    fn needs_stream(self) -> bool {
        matches!(self, Self::Length(_) | Self::NoEndstream | Self::NoLineAfterStream)
    }
}

impl ObjectStreams {
    fn write(&self, writer: &mut Writer<'_>, objects: &[(usize, &Object)]) {
        let (stream, mut index) = (writer.next_number(), String::new());
        let mut data = Output::new(writer.out.room() / 2);
        for (position, &(number, object)) in objects.iter().enumerate() {
            let claim = if position + 1 == objects.len() { self.last_offset } else { Claim::True };
            index += &format!("{number} {} ", claim.u32(data.len()));
            writer.printer(number).object(&mut data, object);
            data.push(b'\n');
            writer.entries.push((number, Entry::Packed { stream, position }));
        }
        let dict = dict! { Type: "ObjStm", N: objects.len(), First: index.len() };
        let packed = dict.stream([index.as_bytes(), &data].concat(), self.filters);
        if self.holds_itself {
            writer.entries.push((stream, Entry::Packed { stream, position: 0 }));
        }
        writer.object(stream, &self.flaws.on(packed), None);
    }
}

impl Writer<'_> {
    pub fn offset(&self) -> usize {
        self.out.len() - self.base
    }

    pub fn next_number(&mut self) -> usize {
        self.highest += 1;
        self.highest
    }

    pub fn printer(&self, number: usize) -> Printer<'static> {
        Printer { place: (number, self.highest), ..Printer::new(Dialect::Pdf, self.style) }
    }

    /// A cross-reference stream is never encrypted, and has no indirect length.
    pub fn cross_reference_stream(&mut self, number: usize, stream: &Object) {
        let kept = (self.cipher.take(), std::mem::take(&mut self.indirect_lengths));
        self.object(number, stream, Some(ObjectFault::Unlisted));
        (self.cipher, self.indirect_lengths) = kept;
    }

    fn object(&mut self, number: usize, object: &Object, fault: Option<ObjectFault>) {
        let (mut offset, mut label) = (self.offset() as u64, [number as u64, 0]);
        match fault {
            Some(ObjectFault::Misplaced(by)) => offset = offset.saturating_add_signed(by.into()),
            Some(ObjectFault::Offset(boundary)) => offset = boundary.value(32),
            Some(ObjectFault::Number(boundary)) => label[0] = boundary.value(32),
            Some(ObjectFault::Generation(boundary)) => label[1] = boundary.value(32),
            _ => {}
        }
        match fault {
            Some(ObjectFault::Unlisted) => {}
            Some(ObjectFault::Freed) => self.entries.push((number, Entry::Free { generation: 0 })),
            _ => self.entries.push((number, Entry::At(offset))),
        }
        let line_end = self.style.line_end;
        write!(self.out, "{} {} obj{line_end}", label[0], label[1]);
        let length = self.contents(number, object, fault);
        if !matches!(fault, Some(ObjectFault::Unterminated)) {
            write!(self.out, "{line_end}endobj{line_end}");
        }
        if let Some((number, length)) = length {
            self.object(number, &length, None);
        }
    }

    /// Gives the length of a stream, with its number, if that is an object yet to be written.
    fn contents(
        &mut self,
        number: usize,
        object: &Object,
        fault: Option<ObjectFault>,
    ) -> Option<(usize, Object)> {
        let cipher = self.cipher.clone();
        let encrypt = |plain: &[u8]| match &cipher {
            Some(cipher) => cipher.encrypt(number, plain),
            None => plain.to_vec(),
        };
        let printer = Printer { cipher: Some(&encrypt), ..self.printer(number) };
        let object = if let Some(ObjectFault::Circular) = fault { &Object::Itself } else { object };
        let Object::Stream(stream) = object else {
            printer.object(self.out, object);
            return None;
        };
        let (data, mut dict) = with_filters(self.out, stream, ["Filter", "DecodeParms"]);
        let data = encrypt(&data);
        let length = match fault {
            Some(ObjectFault::Length(wrong)) => wrong.into(),
            _ => Object::from(stream.filters.length(data.len())),
        };
        let later = self.indirect_lengths.then(|| (self.next_number(), length.clone()));
        dict.set("Length", later.as_ref().map_or(length, |it| Object::Reference(it.0)));
        printer.dict(self.out, &dict);
        self.out.put(match (fault, self.style.line_end) {
            (Some(ObjectFault::NoLineAfterStream), _) => "stream ",
            (_, "\n") => "\nstream\n",
            _ => "stream\r\n",
        });
        self.out.put(data);
        if !matches!(fault, Some(ObjectFault::NoEndstream)) {
            write!(self.out, "{}endstream", self.style.line_end);
        }
        later
    }
}

/// A stream's encoded data, and its dictionary with the filters and their parameters under `keys`.
pub(super) fn with_filters(
    out: &Output,
    stream: &Stream,
    keys: [&'static str; 2],
) -> (Vec<u8>, Dict) {
    let (data, stages) = stream.encoded(out);
    let mut dict = stream.dict.clone();
    let has_parameters = stages.iter().any(|(_, parameters)| !parameters.0.is_empty());
    let objects = |(name, parameters): (&'static str, Dict)| {
        (Object::from(name), Object::from((!parameters.0.is_empty()).then_some(parameters)))
    };
    let (names, parameters): (Vec<_>, Vec<_>) = stages.into_iter().map(objects).unzip();
    let one_or_many = |mut items: Vec<Object>| {
        if items.len() > 1 { Some(Object::Array(items)) } else { items.pop() }
    };
    dict.set(keys[0], one_or_many(names));
    dict.set(keys[1], one_or_many(parameters).filter(|_| has_parameters));
    (data, dict)
}
