//! OpenDocument text. Section numbers are those of ODF 1.3, part 3; the package is part 2.

mod body;
mod parts;
mod shapes;
mod styles;

use quickfuzz_generate::Generate;

use self::shapes::Shape;
use super::content::{Dialect, Document, Frame, Run};
use super::package::Member;
use crate::Format;
use crate::document::excess::Vastness;
use crate::parts::{Claim, Ending, Number, Order, Word};

pub(crate) const FORMAT: Format =
    Format::new::<Odt>("odt", "OpenDocument text").with_family("document").with_density(32);

#[derive(Generate)]
struct Odt {
    #[generate(with = |source| *source.pick(&["1.2", "1.3", "1.1"]))]
    version: &'static str,
    media_type: MediaType,
    document: Document<Odt>,
    /// The count of pages in the statistics, against one.
    pages: Claim,
    content: Member,
    styles: Member,
    meta: Member,
    manifest: Member,
    manifest_order: Order,
    /// The manifest says that the content is encrypted.
    #[generate(lie, weight = 2)]
    encryption: Option<Encryption>,
    ending: Ending,
}

impl Dialect for Odt {
    type Block = Block;
    type Inline = Inline;
    type Appearance = ();
}

/// The `mimetype` file, which is to come first and be stored (part 2, §3.3).
#[derive(Generate)]
enum MediaType {
    Text,
    #[generate(exotic)]
    Template,
    #[generate(lie)]
    Spreadsheet,
    #[generate(lie)]
    Deflated,
    #[generate(lie)]
    Missing,
}

/// Part 2, §4.4.
#[derive(Generate)]
struct Encryption {
    size: Number<0, 9999>,
    key_size: Number<16, 32>,
    iterations: Number<1, 1024>,
}

#[derive(Generate)]
enum Block {
    /// One row and one column that stand for many (§19.679).
    RepeatedCells { rows: Number<1, 4>, columns: Number<1, 4>, value: Number<0, 999> },
    /// The same, with vast numbers of both.
    #[generate(extreme)]
    VastTable([Vastness; 2]),
    /// §8.8.
    AlphabeticalIndex(Run),
    /// §5.4.
    HiddenSection { condition: Number<0, 1>, run: Run },
    /// §5.3.6.
    NumberedParagraph(Number<1, 3>, Run),
}

#[derive(Generate)]
enum Inline {
    /// §6.1.3.
    Spaces(Number<1, 20>),
    #[generate(extreme)]
    VastSpaces(Vastness),
    /// §6.4.
    Ruby(Run, Word),
    /// §8.1.
    IndexMark(Word),
    /// §7.4.
    Variable(Number<0, 99>),
    SoftPageBreak,
    Shape(Frame, Shape),
}
