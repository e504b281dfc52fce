//! What a document holds. Lengths are in twips, of which an inch has 1,440.

use quickfuzz_generate::Generate;

use super::field::Field;
use super::formatting::{Border, CharacterProperty, Font, ListStyle, ParagraphProperty, Style};
use crate::document::excess::{Depth, Vastness};
use crate::image::jpeg::Jpeg;
use crate::image::png::Png;
use crate::parts::{Boundary, Claim, Index, Number, Part, Phrase, Times, Unicode, Word};
use crate::{Encode, Output};

/// What only one of the formats can say.
pub(super) trait Dialect: 'static {
    type Block: Generate;
    type Inline: Generate;
    /// How a picture or a text box looks.
    type Appearance: Generate;
}

#[derive(Generate)]
#[generate(bound(D: Dialect))]
pub(super) struct Document<D: Dialect> {
    pub title: Unicode,
    pub page: Page,
    #[generate(len = 1..=3)]
    pub fonts: Vec<Font>,
    #[generate(len = 1..=4)]
    pub colours: Vec<[u8; 3]>,
    #[generate(len = 1.., mean = 2)]
    pub styles: Vec<Style>,
    #[generate(len = 1..=2)]
    pub lists: Vec<ListStyle>,
    pub header: Option<Run>,
    pub footer: Option<Field>,
    pub images: Images,
    #[generate(len = 1.., weight = 10)]
    pub body: Vec<Block<D>>,
}

#[derive(Generate)]
pub(super) struct Page {
    pub width: Number<6000, 16000>,
    pub height: Number<6000, 16000>,
    pub margin: Number<0, 1440>,
    pub border: Option<Border>,
    pub numbers_lines: bool,
}

/// Each is shown at the start, so that a reader decodes it, and wherever a [`Picture`] asks.
#[derive(Generate)]
pub(super) struct Images {
    #[generate(chance = 0.25)]
    png: Option<Png>,
    #[generate(chance = 0.15)]
    jpeg: Option<Jpeg>,
}

#[derive(Generate)]
#[generate(bound(D: Dialect))]
pub(super) enum Block<D: Dialect> {
    #[generate(weight = 8)]
    Paragraph(Paragraph<D>),
    Heading(Number<1, 9>, Run),
    #[generate(weight = 2)]
    List {
        style: Index,
        /// Each with its level.
        #[generate(len = 1..=4)]
        items: Vec<(Number<0, 2>, Run)>,
    },
    Table(Table<D>),
    /// A paragraph in columns of its own.
    Section(Number<1, 4>, Run),
    Contents(Run),
    Special(D::Block),
    #[generate(extreme)]
    NestedTables(Times),
    #[generate(extreme)]
    Repeated(Run, Times),
}

#[derive(Generate)]
#[generate(bound(D: Dialect))]
pub(super) struct Paragraph<D: Dialect> {
    pub style: Index,
    #[generate(mean = 1)]
    pub properties: Vec<ParagraphProperty>,
    #[generate(weight = 6)]
    pub content: Vec<Inline<D>>,
}

#[derive(Generate)]
#[generate(bound(D: Dialect))]
pub(super) struct Table<D: Dialect> {
    /// The columns that are declared, against those of the widest row.
    pub columns: Claim,
    pub column_width: Number<400, 1500>,
    #[generate(len = 1..=3)]
    pub rows: Vec<Row<D>>,
}

#[derive(Generate)]
#[generate(bound(D: Dialect))]
pub(super) struct Row<D: Dialect> {
    #[generate(chance = 0.2)]
    pub is_header: bool,
    #[generate(chance = 0.3)]
    pub height: Option<Number<100, 900>>,
    #[generate(len = 1..=3)]
    pub cells: Vec<Cell<D>>,
    pub cell_list: Part,
}

#[derive(Generate)]
#[generate(bound(D: Dialect))]
pub(super) struct Cell<D: Dialect> {
    pub merge: Merge,
    #[generate(chance = 0.3)]
    pub shading: Option<Index>,
    #[generate(chance = 0.4)]
    pub border: Option<Border>,
    #[generate(chance = 0.1)]
    pub inside: Option<Box<Block<D>>>,
    /// Every cell ends with a paragraph.
    pub last: Word,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Merge {
    #[generate(weight = 5)]
    Single,
    Columns(Number<2, 3>),
    StartsDownwards,
    ContinuesFromAbove,
}

#[derive(Generate)]
#[generate(bound(D: Dialect))]
pub(super) enum Inline<D: Dialect> {
    #[generate(weight = 12)]
    Run(Run),
    Tab,
    LineBreak,
    Link(Target, Run),
    Bookmark {
        run: Run,
        end: Part,
    },
    Field(Field),
    #[generate(weight = 2)]
    Note(Note),
    Comment {
        anchor: Run,
        text: Phrase,
        id: Claim,
    },
    Inserted(Run, Claim),
    Deleted(Run, Claim),
    #[generate(weight = 2)]
    Picture(Picture, D::Appearance),
    TextBox(Frame, Run, D::Appearance),
    Special(D::Inline),
    #[generate(extreme)]
    NestedSpans(Times),
    #[generate(lie, weight = 0.5)]
    UnclosedSpans(Depth),
}

#[derive(Generate)]
pub(super) struct Run {
    #[generate(mean = 0.8)]
    pub properties: Vec<CharacterProperty>,
    pub text: Unicode,
}

#[derive(Generate)]
pub(super) enum Target {
    Host(Word),
    Bookmark(Index),
}

#[derive(Generate)]
pub(super) struct Note {
    pub is_endnote: bool,
    pub id: Claim,
    pub text: Run,
    /// The note refers to itself, or holds another.
    #[generate(lie, weight = 2)]
    pub is_recursive: bool,
}

#[derive(Generate)]
pub(super) struct Picture {
    pub image: Index,
    pub frame: Frame,
    pub crop: Option<Number<0, 40>>,
}

#[derive(Generate)]
pub(super) struct Frame {
    size: [Number<200, 3000>; 2],
    /// Both sides, in place of those.
    #[generate(extreme)]
    vast: Option<Vastness>,
    /// Without an offset it stands in the line, like a character.
    pub floats_at: Option<[Number<0, 3000>; 2]>,
}

/// An encoded image.
pub(super) struct Image {
    /// The file's extension, which is also its media subtype.
    pub kind: &'static str,
    pub bytes: Vec<u8>,
}

impl Images {
    pub fn encode(&self, out: &Output) -> Vec<Image> {
        let image =
            |kind, model: &dyn Encode| Image { kind, bytes: out.nested(|out| model.encode(out)) };
        let png = self.png.iter().map(|png| image("png", png));
        png.chain(self.jpeg.iter().map(|jpeg| image("jpeg", jpeg))).collect()
    }
}

impl Picture {
    /// The picture that shows an image at the start.
    pub fn of(image: usize) -> Self {
        let frame = Frame { size: [Number::Usual(1000); 2], vast: None, floats_at: None };
        Self { image: Index::Within(image as u8), frame, crop: None }
    }

    /// The position of its image among `count`, which a lie may put past them. With no image to
    /// show, a truthful picture is left out.
    pub fn image(&self, count: usize) -> Option<usize> {
        (count > 0 || !matches!(self.image, Index::Within(_)))
            .then(|| self.image.of(count, 16) as usize)
    }
}

impl<D: Dialect> Table<D> {
    /// The number of columns to declare.
    pub fn columns(&self) -> usize {
        let width = |row: &Row<D>| row.cells.iter().map(|cell| cell.merge.columns()).sum();
        self.columns.of(self.rows.iter().map(width).max().unwrap_or(0), 10) as usize
    }
}

impl Merge {
    /// The columns that the cell takes up, whatever it claims.
    pub fn columns(self) -> u64 {
        if let Self::Columns(count) = self { count.usual().into() } else { 1 }
    }
}

impl Frame {
    /// The width and the height.
    pub fn size(&self) -> [i64; 2] {
        self.vast.map_or(self.size.map(int), |side| [side.0.into(); 2])
    }
}

/// A number as these formats write it: in decimal, with a sign.
pub(super) fn int<const LOW: u32, const HIGH: u32>(number: Number<LOW, HIGH>) -> i64 {
    match number {
        Number::Boundary(boundary @ Boundary::Power { .. }) => boundary.value(40) as i64,
        _ => (number.u32() as i32).into(),
    }
}
