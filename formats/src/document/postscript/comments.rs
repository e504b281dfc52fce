//! Structuring comments (DSC §5 to §7).

use quickfuzz_generate::Generate;

use super::program::Code;
use crate::Output;
use crate::document::imaging::{
    Colourant, Dialect, Flaws, Object, PAGE_SIDE, Printer, StandardFont,
};
use crate::document::imaging::{Style, Tint, array};
use crate::parts::{Claim, Part, Phrase, Times, Word, words};

const EXTENT_KEYS: [&str; 2] = ["BoundingBox", "Pages"];

#[derive(Generate)]
pub(super) struct Header {
    bounds: Bounds,
    /// The box, the number of pages and all else that can wait is given in the trailer.
    #[generate(chance = 0.25)]
    is_deferred: bool,
    #[generate(lie, weight = 8)]
    false_deferral: Option<FalseDeferral>,
    /// The box and the number of pages.
    extent: Part,
    /// Of the pages, as version 2 gave it after their number.
    #[generate(chance = 0.2, range = -1..=1)]
    order: Option<i32>,
    #[generate(mean = 5)]
    comments: Vec<Comment>,
    /// A line that ends the header in place of `%%EndComments`.
    #[generate(chance = 0.15)]
    implicit_end: Option<ImplicitEnd>,
    end: Part,
}

/// All that can wait is deferred, in a wrong way.
#[derive(Clone, Copy, Generate)]
enum FalseDeferral {
    Unbracketed,
    /// The trailer defers it again, with brackets or without.
    Again(bool),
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
    /// A separation of DCS 2.0 in another file, whose name may be in brackets.
    ExternalPlate(Colourant, Word, bool),
    /// A separation of DCS 1.0.
    ProcessPlate(PlateKey, Word),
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

/// What the setup asks of a printer.
#[derive(Generate)]
pub(super) enum SetupComment {
    /// These two are of version 2.
    PaperSize(PaperSize),
    Paper(PaperSetting),
    /// Between a pair of comments, with no code of its own.
    Feature(Feature),
    /// For a spooler to fill in.
    FeatureRequest(FeatureKey, Feature),
}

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
    ImplicitEnd = ["% ", "%", ""];
    PlateKey = ["CyanPlate", "MagentaPlate", "YellowPlate", "BlackPlate"];
    pub(crate) PaperSize = ["a4", "Letter", "legal", "Plain", "own"];
    pub(crate) PaperSetting = ["PaperColor: white", "PaperForm: Plain", "PaperWeight: 80"];
    pub(crate) FeatureKey = ["IncludeFeature", "Feature"];
    pub(crate) Feature = [
        "*PageSize A4", "*PageSize Letter", "*PageSize Plain", "*PageSize own", "*Duplex None",
        "*InputSlot Upper",
    ];
    pub(crate) BoxKey = ["HiResBoundingBox", "CropBox", "ExactBoundingBox"];
    pub(crate) Medium = ["Plain", "A4", "Letter"];
    pub(crate) FontsKey = ["DocumentFonts", "DocumentNeededFonts", "DocumentSuppliedFonts"];
    pub(crate) ResourcesKey = ["DocumentNeededResources", "DocumentSuppliedResources"];
    pub(crate) ColoursKey = ["DocumentProcessColors", "DocumentCustomColors"];
    pub(crate) Bracket = [
        "Resource: procset", "Resource: font", "Font:", "ProcSet:", "Feature: *Own", "Object:",
    ];
    pub(crate) DataUnit = ["ASCII Bytes", "Binary Bytes", "Hex Bytes", "ASCII Lines", "Hex", ""];
}

fn write_comment(code: &mut Code<'_>, key: &str, arguments: &Object) {
    let mut line = Output::new(code.out.room());
    write!(line, "%%{key}");
    let printer = Printer::new(Dialect::PostScript, Style::PLAIN);
    arguments.clone().into_items().iter().for_each(|it| printer.object(&mut line, it));
    code.comment(&String::from_utf8_lossy(&line));
}

/// Says that the trailer has the value of `key`.
fn defer(code: &mut Code<'_>, key: &str, is_bracketed: bool) {
    code.comment(&format!("%%{key}: {}", if is_bracketed { "(atend)" } else { "atend" }));
}

impl Header {
    pub fn write(&self, code: &mut Code<'_>, pages: u32) {
        let is_bracketed = !matches!(self.false_deferral, Some(FalseDeferral::Unbracketed));
        if self.defers() {
            EXTENT_KEYS.iter().for_each(|key| defer(code, key, is_bracketed));
        } else {
            self.write_extent(code, pages);
        }
        for comment in &self.comments {
            if self.defers() && comment.kind.can_wait() {
                defer(code, comment.kind.parts().0, is_bracketed);
            } else {
                comment.write(code);
            }
        }
        code.comment_as(self.end, self.implicit_end.map_or("%%EndComments", |line| line.0));
    }

    pub fn write_deferred(&self, code: &mut Code<'_>, pages: u32) {
        let waiting = self.comments.iter().filter(|comment| comment.kind.can_wait());
        if let Some(FalseDeferral::Again(is_bracketed)) = self.false_deferral {
            let keys = EXTENT_KEYS.into_iter().chain(waiting.map(|it| it.kind.parts().0));
            keys.for_each(|key| defer(code, key, is_bracketed));
        } else if self.defers() {
            self.write_extent(code, pages);
            waiting.for_each(|comment| comment.write(code));
        }
    }

    fn defers(&self) -> bool {
        self.is_deferred || self.false_deferral.is_some()
    }

    fn write_extent(&self, code: &mut Code<'_>, pages: u32) {
        let pages = Object::list([pages as i32].into_iter().chain(self.order));
        let lines = code.apart(|code| {
            write_comment(code, "BoundingBox:", &self.bounds.arguments());
            write_comment(code, "Pages:", &pages);
        });
        code.end_line();
        self.extent.write(code.out, |out| out.put(lines));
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
            Self::ExternalPlate(name, file, is_bracketed) => {
                let file = format!("{file}.invalid");
                let file = if *is_bracketed { Object::string(&*file) } else { word(&file) };
                ("PlateFile", array![Object::string(name.0), word("EPS"), word("Local"), file])
            }
            Self::ProcessPlate(key, file) => (key.0, array![word(&format!("{file}.invalid"))]),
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

impl SetupComment {
    pub fn write(&self, code: &mut Code<'_>) {
        match self {
            Self::PaperSize(size) => code.comment(&format!("%%PaperSize: {size}")),
            Self::Paper(setting) => code.comment(&format!("%%{setting}")),
            Self::Feature(feature) => {
                code.comment(&format!("%%BeginFeature: {feature}"));
                code.comment("%%EndFeature");
            }
            Self::FeatureRequest(key, feature) => code.comment(&format!("%%{key}: {feature}")),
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
