//! The attributes that Graphviz knows, each with values of its type.

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::label::{Field, Label};
use crate::markup::css::token::{Fraction, Number, Signed};
use crate::markup::syntax::{Joined, Prose, Url, pairs};
use crate::parts::{Word, words};

#[derive(Generate)]
pub(super) enum Attribute<P> {
    #[generate(weight = 3)]
    Own(P),
    #[generate(weight = 0.5)]
    Shared(Shared),
    /// An attribute with a value of another's type.
    #[generate(lie)]
    Mistyped(AnyName, AnyValue),
}

/// What graphs, nodes and edges can all have.
#[derive(Generate)]
pub(super) enum Shared {
    #[generate(weight = 3)]
    Label(Label),
    #[generate(weight = 2)]
    Colour(ColourName, Colour),
    /// Colours with their shares, for gradients and stripes.
    Colours(Colour, Fraction, Colour),
    Size(SizeName, Number<1, 20>),
    #[generate(weight = 0.5)]
    Font(FontName),
    #[generate(weight = 0.5)]
    Address(Url),
    #[generate(weight = 0.5)]
    Private(Word, Prose),
}

#[derive(Generate)]
pub(super) enum Colour {
    Named(NamedColour),
    Rgb(#[generate(range = 0..=0xff_ffff)] u32, #[generate(chance = 0.3)] Option<u8>),
    Hsv([Fraction; 3]),
}

#[derive(Generate)]
pub(super) enum GraphProperty {
    #[generate(weight = 5)]
    Listed(GraphSetting),
    Number(GraphNumber, Number<0, 5>),
    Point(GraphPoint, [Number<1, 9>; 2]),
}

#[derive(Generate)]
pub(super) enum NodeProperty {
    #[generate(weight = 4)]
    Listed(NodeSetting),
    Number(NodeNumber, Number<0, 3>),
    Polygon(Number<3, 9>, Number<-1, 1>, Number<0, 360>),
    #[generate(weight = 2)]
    Record(#[generate(chance = 0.3)] bool, #[generate(len = 1..=3)] Vec<Field>),
    #[generate(weight = 0.5)]
    Position([Signed; 2], #[generate(chance = 0.3)] bool),
}

#[derive(Generate)]
pub(super) enum EdgeProperty {
    #[generate(weight = 4)]
    Listed(EdgeSetting),
    Number(EdgeNumber, Number<0, 4>),
    Label(EdgeLabelName, Label),
    Arrow(ArrowName, #[generate(len = 1..=4)] Vec<ArrowShape>),
    #[generate(weight = 0.5)]
    Spline([[Signed; 2]; 4]),
}

impl<P: Display> Display for Attribute<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(property) => property.fmt(f),
            Self::Shared(property) => property.fmt(f),
            Self::Mistyped(name, value) => write!(f, "{name}=\"{value}\""),
        }
    }
}

impl Display for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Label(label) => write!(f, "label={label}"),
            Self::Colour(name, colour) => write!(f, "{name}=\"{colour}\""),
            Self::Colours(first, share, second) => write!(f, "color=\"{first};{share}:{second}\""),
            Self::Size(name, size) => write!(f, "{name}=\"{size}\""),
            Self::Font(name) => write!(f, "fontname=\"{name}\""),
            Self::Address(url) => write!(f, "URL=\"{url}\""),
            Self::Private(name, text) => write!(f, "x_{name}={}", quoted(text)),
        }
    }
}

/// Only a quote has an escape, so a backslash is doubled to keep it from making one.
pub(super) fn quoted(text: &Prose) -> String {
    format!("\"{}\"", text.to_string().replace('\\', "\\\\").replace('"', "\\\""))
}

impl Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => name.fmt(f),
            Self::Rgb(rgb, None) => write!(f, "#{rgb:06x}"),
            Self::Rgb(rgb, Some(alpha)) => write!(f, "#{rgb:06X}{alpha:02X}"),
            Self::Hsv(parts) => Joined(parts, " ").fmt(f),
        }
    }
}

impl Display for GraphProperty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(GraphSetting(it)) => write!(f, "{}=\"{}\"", it.name, it.value),
            Self::Number(name, number) => write!(f, "{name}=\"{number}\""),
            Self::Point(name, point) => write!(f, "{name}=\"{}\"", Joined(point, ",")),
        }
    }
}

impl Display for NodeProperty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(NodeSetting(it)) => write!(f, "{}=\"{}\"", it.name, it.value),
            Self::Number(name, number) => write!(f, "{name}=\"{number}\""),
            Self::Polygon(sides, skew, turn) => {
                write!(f, "shape=polygon sides=\"{sides}\" skew=\"{skew}\" orientation=\"{turn}\"")
            }
            Self::Record(rounded, fields) => {
                let shape = if *rounded { "Mrecord" } else { "record" };
                write!(f, "shape={shape} label=\"{}\"", Joined(fields, "|"))
            }
            Self::Position(point, pinned) => {
                write!(f, "pos=\"{}{}\"", Joined(point, ","), if *pinned { "!" } else { "" })
            }
        }
    }
}

impl Display for EdgeProperty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(EdgeSetting(it)) => write!(f, "{}=\"{}\"", it.name, it.value),
            Self::Number(name, number) => write!(f, "{name}=\"{number}\""),
            Self::Label(name, label) => write!(f, "{name}={label}"),
            Self::Arrow(name, shapes) => write!(f, "{name}={}", Joined(shapes, "")),
            Self::Spline(points) => {
                write!(f, "pos=\"{}\"", Joined(&points.each_ref().map(|it| Joined(it, ",")), " "))
            }
        }
    }
}

pairs! {
    pub(super) GraphSetting = "rankdir = TB|LR|BT|RL; rank = same|min|max|source|sink; rank = same;
        layout = dot|neato|fdp|sfdp|twopi|circo|osage|patchwork; ordering = in|out;
        splines = true|false|line|polyline|ortho|curved|none; ratio = fill|compress|expand|auto|0.5;
        compound concentrate newrank center landscape remincross forcelabels normalize pack = true|false;
        overlap = false|scale|prism|voronoi|compress|vpsc; packmode = node|clust|graph|array_c2;
        clusterrank = local|global|none; labelloc = t|b; labeljust = l|r; mode = major|KK|hier|sgd;
        model = circuit|subset|mds; start = regular|random3|7; root = a|b; rotate = 90;
        outputorder = nodesfirst|edgesfirst; pagedir = BL|RT; layers = x:y:z; bgcolor = azure|red:blue;
        style = filled|rounded|striped|radial|invis; colorscheme = x11|blues9; peripheries = 0|2";
    pub(super) NodeSetting = "shape = box|ellipse|circle|point|egg|triangle|plaintext|plain|diamond|trapezium|house;
        shape = hexagon|doublecircle|tripleoctagon|Mdiamond|Msquare|Mcircle|star|none|underline|cylinder|note;
        shape = tab|folder|box3d|component|promoter|cds|terminator|rarrow|signature;
        style = filled|dashed|dotted|bold|rounded,filled|diagonals|striped|wedged|invis|setlinewidth(2);
        fixedsize = true|shape; regular nojustify pin = true; peripheries = 0|1|3; group = x|y; labelloc = t|c|b;
        layer = x|all|x:z; xlabel tooltip = a|\\N; image = q.invalid; margin = 0|.2,.1; gradientangle = 45";
    pub(super) EdgeSetting = "dir = forward|back|both|none; style = dashed|dotted|bold|tapered|invis; key = x|y;
        constraint decorate headclip tailclip labelfloat = true|false; weight minlen = 0|1|3;
        headport tailport = n|sw|p0|p1:e; lhead ltail = cluster_a|cluster_b; samehead sametail = x; layer = y";
}

words! {
    pub(super) ColourName = "color fillcolor fontcolor pencolor";
    pub(super) NamedColour = "red black lightgrey Navy transparent gray50 /x11/gold /blues9/3 /svg/teal";
    pub(super) SizeName = "fontsize penwidth";
    pub(super) FontName = "Times-Roman|Helvetica|Courier-Bold|No Such" by '|';
    pub(super) GraphNumber = "nodesep ranksep mclimit nslimit searchsize K mindist epsilon maxiter quantum";
    pub(super) GraphPoint = "size page margin pad sep";
    pub(super) NodeNumber = "width height distortion area z sortv";
    pub(super) EdgeNumber = "arrowsize len labeldistance labelangle weight minlen";
    pub(super) EdgeLabelName = "label headlabel taillabel xlabel";
    pub(super) ArrowName = "arrowhead arrowtail";
    pub(super) ArrowShape = "normal onormal inv dot odot box lbox crow rcrow curve icurve diamond oldiamond tee vee none";
    pub(super) AnyName = "shape style color label pos size width sides peripheries fontsize rank weight minlen
        arrowhead layers layer colorscheme viewport bb dpi ratio samplepoints headport lhead charset _background";
    pub(super) AnyValue = "|a|0|-1|1e308|nan|2147483648|,|1,|1,2,3,4,5|:|;|a;2:b;2|#|#12|/|//|(|a(|a(b,|e,1|\
        record|\\N|T 1 1 0 1 99 -a" by '|';
}
