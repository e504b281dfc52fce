//! WordprocessingML in an OPC package. Section numbers are those of ECMA-376, part 1.

mod body;
mod drawing;
mod math;
mod parts;
mod properties;
mod vml;

use quickfuzz_generate::Generate;

use self::drawing::Appearance;
use self::math::Math;
use self::vml::VmlShape;
use super::content::{Dialect, Document, Run};
use super::field::Field;
use super::opc::Misdirection;
use super::package::Member;
use crate::Format;
use crate::parts::{Ending, Index, Number, Order, Part, Word};

pub(crate) const FORMAT: Format = Format::new::<Docx>("docx", "Word document (Office Open XML)")
    .with_family("document")
    .with_density(32);

#[derive(Generate)]
struct Docx {
    document: Document<Docx>,
    settings: Settings,
    content_types: Member,
    relationships: Member,
    main: Member,
    styles: Member,
    numbering: Member,
    /// The notes, comments, header, footer, fonts, settings and properties.
    others: Member,
    /// Of the main part's relationships and content types.
    order: Order,
    #[generate(lie, weight = 4)]
    misdirected: Option<(Index, Misdirection)>,
    ending: Ending,
}

impl Dialect for Docx {
    type Block = Block;
    type Inline = Inline;
    type Appearance = Box<Appearance>;
}

/// §17.15.
#[derive(Generate)]
struct Settings {
    zoom: Number<10, 500>,
    tracks_changes: bool,
    default_tab: Number<100, 1440>,
    compatibility_mode: Number<11, 15>,
}

#[derive(Generate)]
enum Block {
    /// A structured document tag around a paragraph (§17.5.2).
    Control(Control, Run),
    /// §22.1.
    Equation(Math),
    /// Markup compatibility (part 3): a reader takes the choice if it knows the namespace.
    Alternatives { is_known: bool, choice: Run, fallback: Run },
    /// A paragraph that is set in a frame, or as a drop cap (§17.3.1.11).
    Framed { width: Number<500, 4000>, drop_lines: Option<Number<1, 5>>, run: Run },
}

#[derive(Generate)]
enum Inline {
    Control(Control, Run),
    /// A field as three marks and its code (§17.16.18), in place of a simple one.
    ComplexField {
        field: Field,
        begin: Part,
        separator: Part,
        end: Part,
    },
    Ruby(Run, Run),
    Symbol(Number<0xf020, 0xf0ff>),
    SoftHyphen,
    PageBreak,
    SmartTag(Word, Run),
    /// Text that tracking has seen moved (§17.13.5.22).
    Moved(Run),
    /// A shape in the legacy vector markup.
    Shape(VmlShape),
}

#[derive(Generate)]
enum Control {
    Text,
    Date,
    Checkbox(bool),
    List(#[generate(len = 0..=3)] Vec<Word>),
}
