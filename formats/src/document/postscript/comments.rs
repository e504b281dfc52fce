//! Structuring comments (DSC §5 to §7).

use quickfuzz_generate::Generate;

use super::program::Code;
use crate::Output;
use crate::document::imaging::{
    Colourant, Dialect, Flaws, Object, PAGE_SIDE, Printer, StandardFont,
};
use crate::document::imaging::{Style, Tint, array};
use crate::parts::{Claim, Part, Phrase, Times, Word, words};

#[derive(Generate)]
pub(super) struct Header {
    bounds: Bounds,
    /// The box, the number of pages and all else that can wait is given in the trailer.
    #[generate(chance = 0.25)]
    is_deferred: bool,
    /// Of the pages, as version 2 gave it after their number.
    #[generate(chance = 0.2, range = -1..=1)]
    order: Option<i32>,
    #[generate(mean = 5)]
    comments: Vec<Comment>,
    end: Part,
}

#[derive(Clone, Copy, Generate)]
struct Bounds {
    #[generate(range = 0..=20)]
    margin: i32,
    #[generate(lie)]
    has_fractions: bool,
    flaws: Flaws,
}

#[derive(Generate)]
pub(super) struct Comment {
    kind: CommentKind,
    /// The arguments are given again on a `%%+` line.
    #[generate(chance = 0.15)]
    is_continued: bool,
    flaws: Flaws,
}

#[derive(Generate)]
enum CommentKind {
    #[generate(weight = 3)]
    Text(TextKey, Phrase, #[generate(chance = 0.5)] bool),
    #[generate(weight = 4)]
    Setting(Setting),
    RealBox(BoxKey),
    Media(Medium, Word),
    Fonts(FontsKey, StandardFont),
    Resources(ResourcesKey, StandardFont),
    Colours(ColoursKey, [Colourant; 2]),
    CustomColour(Colourant, Tint, #[generate(chance = 0.5)] bool),
    /// A separation of DCS 2.0 inside this file: its offset and its length.
    Plate(Colourant, [u16; 2]),
    #[generate(lie)]
    OfPage(PageComment),
    #[generate(extreme)]
    Overlong(TextKey, Times),
}

#[derive(Generate)]
pub(super) enum PageComment {
    Box(BoundsOfPage),
    #[generate(weight = 3)]
    Setting(PageSetting),
    Media(Medium),
}

#[derive(Generate)]
pub(super) struct BoundsOfPage(Bounds, #[generate(chance = 0.3)] bool);

/// A pair of comments around some code.
#[derive(Generate)]
pub(super) struct Wrapping {
    kind: WrappingKind,
    end: Part,
}

#[derive(Generate)]
enum WrappingKind {
    #[generate(weight = 3)]
    Named(Bracket, Word),
    /// An included document, with a header and a trailer of its own.
    Document(Word),
    Data(DataUnit, Claim),
    Binary(Claim),
    #[generate(extreme)]
    NestedDocuments(Times),
}

words! {
    pub(crate) TextKey = [
        "Title", "Creator", "CreationDate", "For", "Copyright", "Routing", "Version", "Unknown",
    ];
    pub(crate) Setting = [
        "LanguageLevel: 3", "LanguageLevel: 2", "LanguageLevel: 1", "Orientation: Portrait",
        "Orientation: Landscape", "PageOrder: Ascend", "PageOrder: Descend", "PageOrder: Special",
        "DocumentData: Binary", "DocumentData: Clean7Bit", "DocumentData: Clean8Bit",
        "Extensions: CMYK", "Requirements: color collate", "ProofMode: Substitute",
        "ViewingOrientation: 1 0 0 1", "DocumentPaperSizes: a4 Letter", "DocumentPaperSizes: own",
        "DocumentPaperForms: Plain", "DocumentPaperColors: white", "DocumentPaperWeights: 80",
    ];
    pub(crate) PageSetting = [
        "PageOrientation: Portrait", "PageOrientation: Landscape", "PageOrientation: (atend)",
        "PageResources: font Courier", "PageFonts: Courier", "PageProcessColors: Black",
        "PageCropBox: 0 0 200.5 200.5", "PageCropBox: (atend)", "ViewingOrientation: 0 1 -1 0",
        "PageRequirements: color", "PaperSize: a4", "PaperSize: own", "PaperColor: white",
        "PaperForm: Plain", "PaperWeight: 80", "IncludeFont: Courier",
        "IncludeResource: font Courier", "EndPageComments",
    ];
    pub(crate) BoxKey = ["HiResBoundingBox", "CropBox", "ExactBoundingBox"];
    pub(crate) Medium = ["Plain", "A4", "Letter"];
    pub(crate) FontsKey = ["DocumentFonts", "DocumentNeededFonts", "DocumentSuppliedFonts"];
    pub(crate) ResourcesKey = ["DocumentNeededResources", "DocumentSuppliedResources"];
    pub(crate) ColoursKey = ["DocumentProcessColors", "DocumentCustomColors"];
    pub(crate) Bracket = [
        "Resource: procset", "Resource: font", "Font:", "ProcSet:", "Feature: *Own", "Object:",
    ];
    pub(crate) DataUnit = ["ASCII Bytes", "Binary Bytes", "Hex Bytes", "ASCII Lines"];
}

fn write_comment(code: &mut Code<'_>, key: &str, arguments: &Object) {
    let mut line = Output::new(code.out.room());
    write!(line, "%%{key}");
    let printer = Printer::new(Dialect::PostScript, Style::PLAIN);
    arguments.clone().into_items().iter().for_each(|it| printer.object(&mut line, it));
    code.comment(&String::from_utf8_lossy(&line));
}

impl Header {
    pub fn write(&self, code: &mut Code<'_>, pages: u32) {
        if self.is_deferred {
            ["BoundingBox:", "Pages:"]
                .iter()
                .for_each(|key| code.comment(&format!("%%{key} (atend)")));
        } else {
            self.write_extent(code, pages);
        }
        for comment in &self.comments {
            if self.is_deferred && comment.kind.can_wait() {
                code.comment(&format!("%%{}: (atend)", comment.kind.parts().0));
            } else {
                comment.write(code);
            }
        }
        code.comment_as(self.end, "%%EndComments");
    }

    pub fn write_deferred(&self, code: &mut Code<'_>, pages: u32) {
        if self.is_deferred {
            self.write_extent(code, pages);
            self.comments.iter().filter(|it| it.kind.can_wait()).for_each(|it| it.write(code));
        }
    }

    fn write_extent(&self, code: &mut Code<'_>, pages: u32) {
        write_comment(code, "BoundingBox:", &self.bounds.arguments());
        write_comment(code, "Pages:", &Object::list([pages as i32].into_iter().chain(self.order)));
    }
}

impl Bounds {
    fn arguments(self) -> Object {
        let edges = [-self.margin, 0, PAGE_SIDE, PAGE_SIDE + self.margin];
        self.flaws.on(if self.has_fractions { with_fractions(edges) } else { edges.into() })
    }
}

fn with_fractions(edges: [i32; 4]) -> Object {
    edges.map(|edge| Object::Thousandths(1000 * i64::from(edge) + 250)).into()
}

impl Comment {
    pub fn write(&self, code: &mut Code<'_>) {
        if let CommentKind::OfPage(comment) = &self.kind {
            return comment.write(code);
        }
        let (key, arguments) = self.kind.parts();
        let arguments = self.flaws.on(arguments);
        write_comment(code, &format!("{key}:"), &arguments);
        if self.is_continued {
            write_comment(code, "+", &arguments);
        }
    }
}

impl CommentKind {
    fn can_wait(&self) -> bool {
        let key = self.parts().0;
        key.starts_with("Document") && !matches!(key, "DocumentMedia" | "DocumentData")
            || matches!(key, "Orientation" | "PageOrder" | "HiResBoundingBox" | "CropBox")
    }

    fn parts(&self) -> (&'static str, Object) {
        let word = |text: &str| Object::token(text);
        match self {
            Self::Text(key, text, true) => (key.0, array![text]),
            Self::Text(key, text, false) => (key.0, array![word(text)]),
            Self::Setting(Setting(line)) => {
                let (key, arguments) = line.split_once(": ").unwrap_or_default();
                (key, Object::list(arguments.split(' ').map(word)))
            }
            Self::RealBox(key) => (key.0, with_fractions([0, 0, PAGE_SIDE, PAGE_SIDE])),
            Self::Media(name, colour) => {
                ("DocumentMedia", array![word(name.0), 595, 842, 80, colour, Object::string("")])
            }
            Self::Fonts(key, font) => (key.0, array![word(font.0)]),
            Self::Resources(key, font) => (key.0, array![word("font"), word(font.0)]),
            Self::Colours(key, names) => (key.0, names.map(|name| Object::string(name.0)).into()),
            Self::CustomColour(name, tint, is_rgb) => {
                let (key, count) =
                    if *is_rgb { ("RGBCustomColor", 3) } else { ("CMYKCustomColor", 4) };
                let values = tint.components(count).into_items().into_iter();
                (key, Object::list(values.chain([Object::string(name.0)])))
            }
            Self::Plate(name, [offset, len]) => {
                let offset = Object::token(format!("#{offset}"));
                ("PlateFile", array![Object::string(name.0), word("EPS"), offset, *len])
            }
            Self::OfPage(_) => ("Page", array![]),
            Self::Overlong(key, times) => (key.0, Object::Repeated(["a", ""], *times)),
        }
    }
}

impl PageComment {
    pub fn write(&self, code: &mut Code<'_>) {
        match self {
            Self::Box(BoundsOfPage(bounds, is_deferred)) => {
                if *is_deferred {
                    code.comment("%%PageBoundingBox: (atend)");
                }
                write_comment(code, "PageBoundingBox:", &bounds.arguments());
            }
            Self::Setting(setting) => code.comment(&format!("%%{}", setting.0)),
            Self::Media(name) => code.comment(&format!("%%PageMedia: {}", name.0)),
        }
    }
}

impl Wrapping {
    pub fn around(&self, code: &mut Code<'_>, inside: impl FnOnce(&mut Code<'_>)) {
        let body = code.apart(|code| {
            inside(code);
            code.end_line();
        });
        let (mut levels, mut closing) = (1, "");
        let opening = match &self.kind {
            WrappingKind::Named(bracket, name) => format!("{} {name}", bracket.0),
            WrappingKind::Document(name) => {
                closing = "%%Trailer\n%%EOF\n";
                format!(
                    "Document: {name}.invalid\n%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 99 99"
                )
            }
            WrappingKind::Data(DataUnit(unit @ "ASCII Lines"), count) => {
                let ends = body.iter().filter(|byte| b"\r\n".contains(byte)).count();
                let pairs = body.windows(2).filter(|pair| pair == b"\r\n").count();
                format!("Data: {} {unit}", count.u32(ends - pairs))
            }
            WrappingKind::Data(unit, count) => {
                format!("Data: {} {}", count.u32(body.len()), unit.0)
            }
            WrappingKind::Binary(count) => format!("Binary: {}", count.u32(body.len())),
            WrappingKind::NestedDocuments(times) => {
                levels = times.fitting(code.out, 100);
                "Document: inner.invalid".to_owned()
            }
        };
        (0..levels).for_each(|_| code.comment(&format!("%%Begin{opening}")));
        code.out.put(body);
        code.out.put(closing);
        let end = format!("%%End{}", opening.split(':').next().unwrap_or_default());
        (1..levels).for_each(|_| code.comment(&end));
        code.comment_as(self.end, &end);
    }
}
