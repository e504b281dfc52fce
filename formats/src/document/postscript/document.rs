//! The sections of a document (DSC §2).

use memchr::memmem;
use quickfuzz_generate::Generate;

use super::comments::{Comment, Header, PageComment, SetupComment, Wrapping};
use super::graphics::Shape;
use super::job::Job;
use super::program::{Code, Prologue, Statement};
use crate::document::excess::Unfinished;
use crate::document::imaging::{PAGE_SIDE, Style};
use crate::parts::{Claim, Ending, Order, Part, Times, Word, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct Document {
    /// Spoolers put a Control-D before a job.
    #[generate(exotic)]
    starts_with_eot: bool,
    #[generate(exotic, weight = 4)]
    job: Option<Job>,
    #[generate(with = |source| *source.pick(&["-Adobe-3.0", "-Adobe-3.0", "-Adobe-2.1", "-Adobe-1.0", ""]))]
    version: &'static str,
    script: Script,
    #[generate(mean = 0.5)]
    more_pages: Vec<Page>,
}

/// What a document and an encapsulated picture both have.
#[derive(Generate)]
pub(super) struct Script {
    style: Style,
    header: Header,
    page_count: Claim,
    #[generate(chance = 0.2)]
    defaults: Option<(PageComment, Markers)>,
    prologue: (Prologue, Markers),
    #[generate(chance = 0.5)]
    setup: Option<Setup>,
    page: Page,
    #[generate(extreme)]
    blank_pages: Option<Times>,
    trailer: Part,
    #[generate(lie)]
    late_comment: Option<Comment>,
    end_of_file: Part,
    /// Between the sections.
    #[generate(chance = 0.2)]
    has_blank_lines: bool,
    /// After the first line of a section, whose position is taken modulo their number.
    #[generate(lie, weight = 12)]
    misplaced: Option<(SectionComment, u8)>,
    order: Order,
    #[generate(lie, weight = 4)]
    unfinished: Option<Unfinished<ScriptStub>>,
    ending: Ending,
}

#[derive(Generate)]
struct Setup {
    #[generate(mean = 1.5)]
    comments: Vec<SetupComment>,
    wrapping: Wrapping,
    markers: Markers,
}

words! {
    SectionComment = [
        "BeginComments", "EndComments", "BeginPreview: 1 1 1 1", "EndPreview", "BeginDefaults",
        "EndDefaults", "BeginProlog", "EndProlog", "BeginSetup", "EndSetup", "Page: 1 1", "Trailer",
        "EOF", "BeginData:", "BeginBinary: 99999", "BeginDocument: inner.invalid", "EndDocument",
    ];
    /// Strings with each escape (PLRM §3.2.2), with brackets inside, and with nothing.
    QuotedLabel = ["(a\\tb)", "(\\b\\f)", "(\\r\\n)", "(a\\\\b)", "(a (b))", "()"];
    ScriptStub = [
        "(|", "(|\\", "(|\\1", "(|\\\r", "(|(", "{|", "\n|(\\", "\n|<", "\n|<4", "\n|<~", "\n|<~!",
        "\n|<~!!~", "\n|>", "\n|/", "\n|//", "\n|16#", "\n|1e", "\n|1e-", "\n|-.", "\n|%", "%%|",
        "%%|+", "%%|Title: (\\", "%%|BoundingBox: 0", "%%|BeginData: 9", "%%Page:| (", ":|\r",
    ];
}

#[derive(Generate)]
pub(super) struct Page {
    label: Label,
    ordinal: Claim,
    /// The `%%Page:` comment.
    marker: Part,
    #[generate(mean = 1)]
    comments: Vec<PageComment>,
    #[generate(chance = 0.5)]
    setup: Option<Markers>,
    opening: Shape,
    #[generate(weight = 8)]
    statements: Vec<Statement>,
    has_trailer: bool,
}

#[derive(Generate)]
enum Label {
    Ordinal,
    Text(Word),
    Quoted(QuotedLabel),
    #[generate(lie)]
    Unclosed,
}

/// The comments that begin and end a section.
#[derive(Clone, Copy, Generate)]
pub(super) struct Markers([Part; 2]);

impl Markers {
    pub fn around(self, code: &mut Code<'_>, name: &str, inside: impl FnOnce(&mut Code<'_>)) {
        code.comment_as(self.0[0], &format!("%%Begin{name}"));
        inside(code);
        let bare = name.split(':').next().unwrap_or(name);
        code.comment_as(self.0[1], &format!("%%End{bare}"));
    }
}

impl Encode for Document {
    fn encode(&self, out: &mut Output) {
        const END_OF_TRANSMISSION: u8 = 4;

        let document = |out: &mut Output| {
            out.extend(self.starts_with_eot.then_some(END_OF_TRANSMISSION));
            self.script.write(out, &format!("%!PS{}", self.version), &[], &self.more_pages);
        };
        match &self.job {
            Some(job) => job.around(out, document),
            None => document(out),
        }
    }
}

impl Script {
    /// `preview` follows the header.
    pub fn write(&self, out: &mut Output, first_line: &str, preview: &[u8], more: &[Page]) {
        let line_end = self.style.line_end;
        let mut sections = self.sections(out, preview, more);
        if let Some((comment, position)) = self.misplaced {
            let position = usize::from(position) % sections.len();
            let section = &mut sections[position];
            let at = memmem::find(section, line_end.as_bytes()).map_or(0, |at| at + line_end.len());
            section.splice(at..at, format!("%%{comment}{line_end}").into_bytes());
        }
        self.order.apply(&mut sections);
        let start = out.len();
        self.ending.write(out, |out| {
            write!(out, "{first_line}{line_end}");
            out.put(sections.join(if self.has_blank_lines { line_end } else { "" }.as_bytes()));
        });
        self.unfinished.inspect(|end| end.cut(out, start));
    }

    fn sections(&self, out: &Output, preview: &[u8], more: &[Page]) -> Vec<Vec<u8>> {
        let mut budget = Output::new(out.room());
        let mut sections = Vec::new();
        let mut section = |write: &dyn Fn(&mut Code<'_>)| {
            let bytes = budget.nested(|out| write(&mut Code::new(out, self.style)));
            budget.put(&bytes);
            sections.push(bytes);
        };
        let pages = self.page_count.u32(1 + more.len());
        section(&|code| self.header.write(code, pages));
        section(&|code| code.out.put(preview));
        if let Some((comment, markers)) = &self.defaults {
            section(&|code| markers.around(code, "Defaults", |code| comment.write(code)));
        }
        let (prologue, markers) = &self.prologue;
        section(&|code| markers.around(code, "Prolog", |code| prologue.write(code)));
        if let Some(setup) = &self.setup {
            section(&|code| setup.write(code));
        }
        for (ordinal, page) in (1..).zip([&self.page].into_iter().chain(more)) {
            section(&|code| page.write(code, ordinal, prologue.procedure_count()));
        }
        section(&|code| self.write_end(code, pages));
        sections
    }

    fn write_end(&self, code: &mut Code<'_>, pages: u32) {
        for page in 0..self.blank_pages.map_or(0, |times| times.fitting(code.out, 48)) {
            code.comment(&format!("%%Page: {page} {}", page + 2));
        }
        code.comment_as(self.trailer, "%%Trailer");
        self.header.write_deferred(code, pages);
        self.late_comment.iter().for_each(|comment| comment.write(code));
        code.comment_as(self.end_of_file, "%%EOF");
    }
}

impl Setup {
    fn write(&self, code: &mut Code<'_>) {
        self.markers.around(code, "Setup", |code| {
            self.comments.iter().for_each(|comment| comment.write(code));
            self.wrapping.around(code, |code| code.put("/Times-Roman 20 selectfont"));
        });
    }
}

impl Page {
    fn write(&self, code: &mut Code<'_>, ordinal: usize, procedures: usize) {
        let label = match &self.label {
            Label::Ordinal => ordinal.to_string(),
            Label::Text(word) => format!("({word} \\(\\151\\))"),
            Label::Quoted(text) => text.to_string(),
            Label::Unclosed => "(".to_owned(),
        };
        code.comment_as(self.marker, &format!("%%Page: {label} {}", self.ordinal.u32(ordinal)));
        self.comments.iter().for_each(|comment| comment.write(code));
        let begin = |code: &mut Code<'_>| {
            code.put(&format!("/page save def 0 0 {PAGE_SIDE} {PAGE_SIDE} rectclip"));
        };
        match self.setup {
            Some(markers) => markers.around(code, "PageSetup", begin),
            None => begin(code),
        }
        code.procedures = procedures;
        self.opening.write(code);
        code.statements(&self.statements);
        code.put("page restore showpage");
        code.end_line();
        if self.has_trailer {
            code.comment("%%PageTrailer");
        }
    }
}
