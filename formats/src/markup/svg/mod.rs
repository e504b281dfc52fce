//! SVG 1.1, with the additions of SVG 2. Chapter numbers are those of SVG 1.1.

mod attributes;
mod encode;
mod filter;
mod geometry;
mod style;

use quickfuzz_generate::Generate;

use self::filter::Primitive;
use self::geometry::{Coordinate, Extent, PathData, Point, Rectangle, Transform, ViewBox};
use self::style::Style;
use super::css::Rule;
use super::css::token::{Fraction, Number};
use super::css::value::Colour;
use super::syntax::{Nesting, Prose, Reference, Run, Slip, Url, pairs};
use crate::Format;
use crate::parts::{Cutoff, Fill, Times, words};

pub(super) const FORMAT: Format =
    Format::new::<Svg>("svg", "SVG drawing").with_family("markup").with_density(24).with_depth(16);

#[derive(Generate)]
struct Svg {
    #[generate(chance = 0.4)]
    declared: bool,
    viewport: Viewport,
    #[generate(len = 1.., weight = 12)]
    elements: Vec<Element>,
    slip: Slip,
    #[generate(lie, weight = 0.7)]
    cutoff: Option<Cutoff>,
}

/// An `svg` element for a web page. It has only shapes and text, since each choice of the whole
/// model would claim its share of the page.
#[derive(Generate)]
pub(super) struct Inline {
    viewport: Viewport,
    #[generate(len = 0..=3)]
    shapes: Vec<(Shape, Colour)>,
    /// In these, the page's own rules of syntax apply again.
    #[generate(chance = 0.5)]
    description: Option<(DescriptionName, Prose)>,
    #[generate(chance = 0.2)]
    cdata: Option<Prose>,
}

/// The attributes of the outermost `svg` element (§5.1).
#[derive(Generate)]
struct Viewport {
    size: [Number<16, 200>; 2],
    unit: ViewportUnit,
    #[generate(chance = 0.5)]
    view_box: Option<ViewBox>,
    /// Groups around all the content.
    nesting: Nesting,
}

/// Each element has an `id`, and can be referred to by those that start after its end.
#[derive(Generate)]
struct Element {
    kind: Kind,
    #[generate(mean = 2)]
    styles: Vec<Style>,
    #[generate(mean = 0.4)]
    transforms: Vec<Transform>,
    #[generate(chance = 0.08)]
    animation: Option<Animation>,
    run: Run,
    slip: Slip,
}

/// The weights are large because each choice of CSS has its own share of a drawing too.
#[derive(Generate)]
enum Kind {
    #[generate(weight = 20)]
    Shape(Shape),
    /// §10.
    #[generate(weight = 15)]
    Text(Span),
    /// §5.7.
    #[generate(weight = 2.5)]
    Image(Rectangle, Picture, AspectRatio),
    /// §5.6.
    #[generate(weight = 7.5)]
    Use(Href, Option<Rectangle>),
    /// §5.2, §5.3, §5.8, §17.1.
    #[generate(weight = 15)]
    Group(GroupName, #[generate(weight = 4)] Vec<Element>),
    /// §7.9, §5.5.
    #[generate(weight = 5)]
    Viewport(ViewportName, Rectangle, Option<ViewBox>, #[generate(mean = 1)] Vec<Element>),
    /// §13.2.
    #[generate(weight = 20)]
    Gradient(Gradient),
    /// §13.3.
    #[generate(weight = 5)]
    Pattern(Resource<PatternSetting>, Option<ViewBox>, Option<Href>),
    /// §11.6.
    #[generate(weight = 5)]
    Marker(Resource<MarkerSetting>, Option<ViewBox>),
    /// §14.3.
    #[generate(weight = 5)]
    ClipPath(Resource<ClipSetting>),
    /// §14.4.
    #[generate(weight = 5)]
    Mask(Resource<MaskSetting>),
    /// §15.
    #[generate(weight = 10)]
    Filter(#[generate(mean = 0.7)] Vec<FilterSetting>, #[generate(len = 1..=4)] Vec<Primitive>),
    /// §6.6.
    #[generate(weight = 1)]
    Stylesheet(#[generate(len = 1..=2)] Vec<Rule>, #[generate(chance = 0.5)] bool),
    /// §5.4, §21, §23.
    #[generate(weight = 1)]
    Description(DescriptionName, Prose),
    /// Each of so many groups uses the one before it so many times.
    #[generate(extreme, weight = 2)]
    Amplifying(#[generate(range = 4..=300)] usize, #[generate(range = 1..=10)] usize),
    /// An element where it does not belong, or without the attributes that it needs.
    #[generate(lie, weight = 3)]
    Misplaced(AnyName, #[generate(mean = 1)] Vec<Element>),
}

#[derive(Generate)]
enum Shape {
    /// §9.
    #[generate(weight = 6)]
    Rect(Rectangle, Option<Extent>, Option<Extent>),
    #[generate(weight = 4)]
    Circle(Point, Extent),
    #[generate(weight = 2)]
    Ellipse(Point, [Extent; 2]),
    #[generate(weight = 2)]
    Line(Point, Point),
    #[generate(weight = 4)]
    Polygon(PolygonName, #[generate(mean = 4)] Vec<Point>),
    /// §8.
    #[generate(weight = 12)]
    Path(PathData),
}

/// Content that is drawn only where it is referred to.
#[derive(Generate)]
struct Resource<Setting> {
    #[generate(mean = 1.5)]
    settings: Vec<Setting>,
    #[generate(len = 1..=2)]
    content: Vec<Element>,
}

#[derive(Generate)]
struct Href {
    target: Reference,
    /// `xlink:href`, which SVG 2 has replaced.
    #[generate(chance = 0.5)]
    legacy: bool,
}

#[derive(Generate)]
struct Gradient {
    shape: GradientShape,
    #[generate(mean = 1)]
    settings: Vec<GradientSetting>,
    #[generate(chance = 0.25)]
    template: Option<Href>,
    #[generate(mean = 3)]
    stops: Vec<Stop>,
}

#[derive(Generate)]
enum GradientShape {
    Default,
    Linear([Fraction; 4]),
    /// The centre, the radius, the focus and its radius.
    Radial([Fraction; 3], Option<[Fraction; 3]>),
}

#[derive(Generate)]
struct Stop {
    offset: Fraction,
    colour: Colour,
    #[generate(chance = 0.3)]
    opacity: Option<Fraction>,
    #[generate(chance = 0.3)]
    in_style: bool,
}

#[derive(Generate)]
enum Picture {
    /// A PNG of grey pixels, in a `data:` address.
    Embedded(#[generate(range = 1..=8)] u8, Fill),
    /// A drawing in a `data:` address.
    #[generate(weight = 0.5)]
    Drawing(Colour),
    #[generate(weight = 0.5)]
    Linked(Url),
    #[generate(lie)]
    Malformed(MalformedData),
}

/// `text`, `tspan` or `textPath`.
#[derive(Generate)]
struct Span {
    #[generate(mean = 1.5)]
    positions: Vec<Position>,
    text: Prose,
    #[generate(mean = 0.6)]
    pieces: Vec<Piece>,
}

#[derive(Generate)]
struct Position(PositionName, #[generate(len = 1..=3)] Vec<Coordinate>);

#[derive(Generate)]
enum Piece {
    Span(Span, #[generate(mean = 1)] Vec<Style>),
    #[generate(weight = 0.5)]
    OnPath(Href, Prose),
    #[generate(weight = 0.3)]
    Copied(Href),
    #[generate(extreme)]
    Nested(Times),
}

/// §19.
#[derive(Generate)]
struct Animation {
    kind: AnimationKind,
    #[generate(mean = 2)]
    timing: Vec<Timing>,
}

#[derive(Generate)]
enum AnimationKind {
    Number(AnimatedName, #[generate(len = 1..=4)] Vec<Coordinate>),
    #[generate(weight = 0.1)]
    Set(Colour),
    Transform(TransformType, [Coordinate; 2]),
    Motion(PathData),
}

pairs! {
    PatternSetting = "patternUnits patternContentUnits = userSpaceOnUse|objectBoundingBox; x y = 0|.1|3;
        patternTransform = rotate(30)|scale(2 .5)|skewX(20)";
    MarkerSetting = "markerUnits = strokeWidth|userSpaceOnUse; refX refY = 0|2|-1.5; overflow = visible|hidden;
        markerWidth markerHeight = 0|1|10; orient = auto|auto-start-reverse|45|1rad";
    ClipSetting = "clipPathUnits = userSpaceOnUse|objectBoundingBox; clip-rule = nonzero|evenodd";
    MaskSetting = "maskUnits maskContentUnits = userSpaceOnUse|objectBoundingBox; x y = 0|-10%;
        width height = 1|50%|0; mask-type = luminance|alpha";
    FilterSetting = "filterUnits primitiveUnits = userSpaceOnUse|objectBoundingBox; x y = 0|-20%;
        width height = 1|140%|0; color-interpolation-filters = sRGB|linearRGB; filterRes = 10 10";
    GradientSetting = "gradientUnits = userSpaceOnUse|objectBoundingBox; spreadMethod = pad|reflect|repeat;
        gradientTransform = rotate(45)|scale(2) translate(.1)|matrix(1 .2 .3 1 0 0)";
    Timing = "dur = 1s|250ms|00:01.5|indefinite; begin = 0s|-1s|click|i0.end+1s; end = 2min|i1.begin;
        repeatCount = 2|.5|indefinite; fill = freeze|remove; calcMode = discrete|linear|paced;
        additive accumulate = sum; restart = always|never";
}

words! {
    ViewportUnit = "|||px|pt|mm" by '|';
    PolygonName = "polygon polyline";
    GroupName = "g g g g g a switch defs";
    ViewportName = "svg symbol";
    DescriptionName = "title desc metadata foreignObject";
    AspectRatio = "xMidYMid|none|xMinYMin meet|xMaxYMax slice|xMidYMin slice|xMinYMax|xMaxYMid" by '|';
    PositionName = "x y x y dx dy rotate";
    AnimatedName = "x y r width opacity stroke-width";
    TransformType = "translate scale rotate skewX skewY";
    MalformedData = "data: data:, data:image/png;base64, data:image/png;base64,iVBORw0KGgo=
        data:;base64,!!!! data:image/svg+xml,%3Csvg data:image/jpeg;base64,/9j/ data:image/gif,GIF89a #";
    AnyName = "svg stop tspan textPath tref use image rect circle path polygon text linearGradient
        radialGradient pattern marker mask clipPath filter feMerge feMergeNode feFuncR feImage feTile
        feConvolveMatrix feDiffuseLighting fePointLight style symbol font glyph view mpath unknown";
}
