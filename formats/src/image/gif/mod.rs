//! GIF, versions 87a and 89a. Section numbers are those of the GIF89a specification.

mod encode;
mod lzw;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::lzw::Lzw;
use crate::Format;
use crate::parts::{
    Blob, Boundary, Claim, Ending, Fill, Index, Number, Order, Part, Phrase, Times, Vast, Word,
};

pub(super) const FORMAT: Format =
    Format::new::<Gif>("gif", "GIF image or animation").with_family("image").with_density(6);

#[derive(Generate)]
pub(crate) struct Gif {
    version: Version,
    screen: Screen,
    before: Vec<Extension>,
    first: Frame,
    #[generate(weight = 4)]
    rest: Vec<Block>,
    order: Order,
    trailer: Part,
    ending: Ending,
}

/// The header (§17). Readers take extensions in either version.
#[derive(Generate)]
enum Version {
    Gif87a,
    #[generate(weight = 3)]
    Gif89a,
    #[generate(lie, weight = 0.2)]
    Unknown([u8; 3]),
}

/// The logical screen descriptor (§18).
#[derive(Generate)]
struct Screen {
    size: ScreenSize,
    width: Claim,
    height: Claim,
    /// The bits of the indices that pixels use. Each palette has at least so many.
    #[generate(range = 1..=8)]
    depth: u8,
    #[generate(range = 0..8)]
    colour_resolution: u8,
    palettes: Palettes,
    background: Index,
    aspect_ratio: Option<u8>,
}

#[derive(Generate)]
enum ScreenSize {
    #[generate(weight = 20)]
    Small(#[generate(range = 1..=24)] [u16; 2]),
    /// Enough pixels to fill the LZW table.
    Large(#[generate(range = 25..=128)] [u16; 2]),
    #[generate(extreme)]
    Vast(#[generate(range = 1024..)] [u16; 2]),
}

#[derive(Generate)]
enum Palettes {
    #[generate(weight = 3)]
    Global(Palette),
    /// No global table: this one goes to each frame that has none of its own.
    LocalOnly(Palette),
    /// The reader is to make up the colours of a frame without a table.
    #[generate(exotic)]
    Optional,
}

/// A colour table (§19, §21).
#[derive(Generate)]
struct Palette {
    size: PaletteSize,
    sorted: bool,
    colours: Fill,
    /// The entries that are there, against those that the flags announce.
    entries: Claim,
}

#[derive(Generate)]
enum PaletteSize {
    #[generate(weight = 3)]
    Fitting,
    Larger(#[generate(range = 1..8)] u8),
    #[generate(lie)]
    TooSmall(#[generate(range = 1..8)] u8),
}

#[derive(Generate)]
enum Block {
    Frame(Frame),
    Extension(Extension),
    #[generate(extreme)]
    Repeated(Frame, Times),
    #[generate(lie)]
    Unknown {
        introducer: u8,
        body: Blob,
    },
}

/// An image descriptor and its pixels (§20, §22).
#[derive(Generate)]
struct Frame {
    control: Option<Control>,
    placement: Placement,
    width: Claim,
    height: Claim,
    palette: Option<Palette>,
    interlaced: bool,
    pixels: Fill,
    /// The pixels that are there, against those that the descriptor announces.
    pixel_count: Claim,
    lzw: Lzw,
    blocks: SubBlocks,
}

#[derive(Generate)]
enum Placement {
    FullScreen,
    #[generate(weight = 2)]
    Inside(Margins),
    /// No columns, or no rows.
    #[generate(exotic)]
    Empty {
        has_columns: bool,
    },
    #[generate(lie, weight = 3)]
    BeyondScreen(Overhang),
    /// The pixels are those of the whole screen.
    #[generate(lie, weight = 0.5)]
    Vast(Vast),
    #[generate(lie)]
    FarAway {
        left: Boundary,
        top: Boundary,
    },
}

/// In 256ths of what can be spared.
#[derive(Generate)]
struct Margins {
    left: u8,
    top: u8,
    right: u8,
    bottom: u8,
}

/// Pixels past the screen's edges.
#[derive(Generate)]
struct Overhang {
    #[generate(range = 0..=200)]
    right: u16,
    #[generate(range = 0..=16)]
    bottom: u16,
    /// The frame is moved there, rather than stretched.
    moved: bool,
}

/// How data is cut into sub-blocks (§15, §16).
#[derive(Generate)]
struct SubBlocks {
    #[generate(chance = 0.3, range = 1..=254)]
    smaller: Option<u8>,
    last_size: Claim,
    terminator: Part,
}

#[derive(Generate)]
enum Extension {
    /// §24.
    Comment(Phrase, SubBlocks),
    /// §25.
    PlainText(PlainText),
    /// §26.
    Application { size: Claim, kind: Application, blocks: SubBlocks },
    /// A label that the specification leaves free, which readers are to skip.
    Private {
        #[generate(range = 0x02..=0xf8)]
        label: u8,
        body: Blob,
        blocks: SubBlocks,
    },
    /// A graphic control with nothing to control.
    #[generate(lie)]
    StrayControl(Control),
    #[generate(extreme)]
    EndlessComment(Times),
}

/// A graphic control extension (§23).
#[derive(Generate)]
struct Control {
    size: Claim,
    disposal: Number<0, 3>,
    waits_for_input: bool,
    delay: Number<0, 100>,
    transparent: Option<Index>,
    terminator: Part,
}

#[derive(Generate)]
struct PlainText {
    control: Option<Control>,
    size: Claim,
    grid: Placement,
    cell: [Number<1, 16>; 2],
    colours: [Index; 2],
    text: Phrase,
    blocks: SubBlocks,
}

/// The application extensions that readers know.
#[derive(Generate)]
enum Application {
    NetscapeLoop(Number<0, 10>),
    NetscapeBuffer(Number<0, 65535>),
    AnimextsLoop(Number<0, 10>),
    IccProfile(Blob),
    /// XMP is not cut into sub-blocks: a trailer leads any reader that thinks so to the end.
    Xmp(Word),
    ImageMagickGamma(#[generate(range = 1..=99)] u8),
    Photoshop(Blob),
    Iptc(Blob),
    Other(Word, Blob),
}
