//! DrawingML (ECMA-376 §20.1): how a picture or a shape looks, in docx and in xlsx.

mod encode;

use quickfuzz_generate::Generate;

pub(super) use self::encode::{EMU, NAMESPACE, picture};
use super::figure::Figure;
use crate::parts::{Number, words};

/// The default is a rectangle as the reader would draw it.
#[derive(Default, Generate)]
pub(super) struct ShapeProperties {
    /// In degrees.
    #[generate(chance = 0.3)]
    rotation: Option<Number<0, 359>>,
    #[generate(chance = 0.2)]
    mirror: Option<Mirror>,
    geometry: Geometry,
    #[generate(chance = 0.6)]
    fill: Option<ShapeFill>,
    #[generate(chance = 0.5)]
    outline: Option<ShapeOutline>,
    #[generate(chance = 0.3)]
    effect: Option<ShapeEffect>,
}

/// §20.1.9.
#[derive(Default, Generate)]
enum Geometry {
    #[default]
    Rectangle,
    /// With the value of its adjustment.
    Preset(PresetShape, Option<Number<0, 50_000>>),
    Custom(Box<Figure>),
}

/// §20.1.8.
#[derive(Generate)]
enum ShapeFill {
    None,
    Solid(ShapeColour),
    Gradient {
        /// Each at so many percent of the way.
        #[generate(len = 2..=3)]
        stops: Vec<(Number<0, 100>, ShapeColour)>,
        shade: Shade,
    },
    Pattern(PresetPattern, [ShapeColour; 2]),
}

#[derive(Generate)]
enum Shade {
    /// At this angle.
    Linear(Number<0, 359>),
    Path(ShadePath),
}

/// §20.1.2.3.
#[derive(Generate)]
struct ShapeColour {
    base: BaseColour,
    /// By so many percent.
    #[generate(chance = 0.3)]
    change: Option<(ColourChange, Number<0, 100>)>,
}

#[derive(Generate)]
enum BaseColour {
    Rgb([u8; 3]),
    /// openpyxl refuses its units.
    #[generate(exotic)]
    Hsl(Number<0, 359>, [Number<0, 100>; 2]),
    Scheme(SchemeColour),
    Preset(PresetColour),
    System(SystemColour),
}

/// §20.1.2.2.24.
#[derive(Generate)]
struct ShapeOutline {
    /// In twips.
    width: Number<0, 120>,
    cap: LineCap,
    compound: CompoundLine,
    colour: ShapeColour,
    dash: Option<PresetDash>,
    join: LineJoin,
    #[generate(chance = 0.3)]
    arrow: Option<ArrowHead>,
}

/// §20.1.8. Radii and distances are in twips.
#[derive(Generate)]
enum ShapeEffect {
    Shadow { is_inner: bool, distance: Number<0, 200>, angle: Number<0, 359>, colour: ShapeColour },
    Glow(Number<0, 200>, ShapeColour),
    SoftEdge(Number<0, 200>),
    Reflection(Number<0, 200>),
}

/// What is done to a picture's pixels (§20.1.8.13, §20.1.8.14).
#[derive(Default, Generate)]
pub(super) struct Blip {
    #[generate(chance = 0.3)]
    effect: Option<BlipEffect>,
    /// Without it, the picture is stretched. The scale of each tile, in percent, and where the first is.
    #[generate(chance = 0.2)]
    tiles: Option<(Number<10, 200>, TileAlignment)>,
}

/// Amounts are in percent.
#[derive(Generate)]
enum BlipEffect {
    Grey,
    BlackAndWhite(Number<0, 100>),
    Opacity(Number<0, 100>),
    Luminance { brightness: Number<0, 100>, contrast: Number<0, 100> },
    Duotone([ShapeColour; 2]),
}

words! {
    Mirror = "flipH flipV";
    PresetShape = "roundRect ellipse triangle diamond parallelogram trapezoid hexagon octagon plus \
        star5 star32 donut can cube moon sun heart smileyFace cloud arc pie chord line \
        bentConnector3 curvedConnector3 rightArrow circularArrow leftBrace wave gear9 \
        wedgeEllipseCallout flowChartDecision actionButtonHome";
    PresetPattern = "pct5 pct50 horz vert cross dnDiag smCheck dotGrid weave zigZag";
    TileAlignment = "tl t ctr r br";
    ShadePath = "circle rect shape";
    ColourChange = "alpha tint shade lumMod lumOff satMod hueMod redMod";
    SchemeColour = "accent1 accent6 bg1 tx1 dk2 lt2 hlink phClr";
    PresetColour = "black white red navy dkGreen ltGray";
    SystemColour = "windowText window highlight btnFace";
    LineCap = "flat rnd sq";
    CompoundLine = "sng dbl thickThin thinThick tri";
    PresetDash = "solid dot dash lgDashDotDot sysDash";
    LineJoin = "round bevel miter";
    ArrowHead = "triangle stealth diamond oval arrow none";
}
