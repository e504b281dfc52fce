//! The sections of a document (DSC §2).

use quickfuzz_generate::Generate;

use super::comments::{Comment, Header, PageComment, Wrapping};
use super::graphics::Shape;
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
    setup: Option<(Wrapping, Markers)>,
    page: Page,
    #[generate(extreme)]
    blank_pages: Option<Times>,
    trailer: Part,
    #[generate(lie)]
    late_comment: Option<Comment>,
    end_of_file: Part,
    order: Order,
    #[generate(lie, weight = 4)]
    unfinished: Option<Unfinished<ScriptStub>>,
    ending: Ending,
}

words! {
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
        out.extend(self.starts_with_eot.then_some(4));
        self.script.write(out, &format!("%!PS{}", self.version), &[], &self.more_pages);
    }
}

impl Script {
    /// `preview` follows the header.
    pub fn write(&self, out: &mut Output, first_line: &str, preview: &[u8], more: &[Page]) {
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
        if let Some((wrapping, markers)) = &self.setup {
            let font = |code: &mut Code<'_>| code.put("/Times-Roman 20 selectfont");
            section(&|code| markers.around(code, "Setup", |code| wrapping.around(code, font)));
        }
        for (ordinal, page) in (1..).zip([&self.page].into_iter().chain(more)) {
            section(&|code| page.write(code, ordinal, prologue.procedure_count()));
        }
        section(&|code| self.write_end(code, pages));
        self.order.apply(&mut sections);
        let start = out.len();
        self.ending.write(out, |out| {
            write!(out, "{first_line}{}", self.style.line_end);
            sections.iter().for_each(|section| out.put(section));
        });
        self.unfinished.inspect(|end| end.cut(out, start));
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

impl Page {
    fn write(&self, code: &mut Code<'_>, ordinal: usize, procedures: usize) {
        let label = match &self.label {
            Label::Ordinal => ordinal.to_string(),
            Label::Text(word) => format!("({word} \\(\\151\\))"),
            Label::Unclosed => "(".to_owned(),
        };
        code.comment(&format!("%%Page: {label} {}", self.ordinal.u32(ordinal)));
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
