//! Coordinates, transforms and path data.

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::AspectRatio;
use crate::Output;
use crate::markup::css::token::{Number, Positive, Signed};
use crate::markup::syntax::{Joined, Maybe, Run, Slip};
use crate::parts::words;

#[derive(Generate)]
pub(super) struct Coordinate(Signed, Unit);

#[derive(Generate)]
pub(super) struct Extent(Positive, Unit);

#[derive(Generate)]
pub(super) struct Point(pub Signed, pub Signed);

#[derive(Generate)]
pub(super) struct Rectangle {
    pub corner: [Coordinate; 2],
    pub size: [Extent; 2],
}

/// §7.7, §7.8.
#[derive(Generate)]
pub(super) struct ViewBox {
    pub corner: [Number<-9, 9>; 2],
    pub size: [Number<20, 200>; 2],
    #[generate(chance = 0.5)]
    pub aspect_ratio: Option<AspectRatio>,
}

/// §7.6.
#[derive(Generate)]
pub(super) enum Transform {
    Translate(Signed, Option<Signed>),
    Scale(Number<1, 2>, Option<Number<1, 2>>),
    Rotate(Number<-180, 360>, Option<Point>),
    Skew(Axis, Number<-60, 60>),
    /// The diagonal outweighs the rest, so that it has an inverse.
    Matrix([Number<2, 3>; 2], [Number<-1, 1>; 2], Point),
    #[generate(lie)]
    Degenerate(DegenerateTransform),
}

/// §8.3.
#[derive(Generate)]
pub(super) struct PathData {
    start: Point,
    #[generate(mean = 5)]
    segments: Vec<Segment>,
    separator: Separator,
    run: Run,
    slip: Slip,
}

#[derive(Generate)]
struct Segment {
    command: Command,
    #[generate(chance = 0.5)]
    relative: bool,
    /// The arguments are given twice, for one letter.
    #[generate(chance = 0.15)]
    repeated: bool,
}

#[derive(Generate)]
enum Command {
    Move([Signed; 2]),
    #[generate(weight = 2)]
    Line([Signed; 2]),
    Horizontal([Signed; 1]),
    Vertical([Signed; 1]),
    Cubic([Signed; 6]),
    SmoothCubic([Signed; 4]),
    Quadratic([Signed; 4]),
    SmoothQuadratic([Signed; 2]),
    #[generate(weight = 2)]
    Arc([Number<0, 60>; 2], Number<0, 360>, ArcFlags, [Signed; 2]),
    Close,
}

impl Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f).and_then(|()| self.1.fmt(f))
    }
}

impl Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f).and_then(|()| self.1.fmt(f))
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

impl Display for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Translate(x, y) => write!(f, "translate({x}{})", Maybe(",", y)),
            Self::Scale(x, y) => write!(f, "scale({x}{})", Maybe(" ", y)),
            Self::Rotate(angle, centre) => write!(f, "rotate({angle}{})", Maybe(" ", centre)),
            Self::Skew(axis, angle) => write!(f, "skew{axis}({angle})"),
            Self::Matrix([a, d], [b, c], shift) => write!(f, "matrix({a} {b} {c} {d} {shift})"),
            Self::Degenerate(transform) => transform.fmt(f),
        }
    }
}

impl PathData {
    pub fn text(&self, out: &Output) -> String {
        let segments = |out: &mut Output| {
            write!(out, "M{}", self.start);
            self.segments.iter().for_each(|segment| segment.write(out, self.separator.0));
        };
        let once = out.nested_text(|out| self.slip.write(out, segments));
        match self.run {
            Run::Once => once,
            Run::Endless(times) => once.repeat(times.fitting(out, once.len()).max(1)),
        }
    }
}

impl Segment {
    fn write(&self, out: &mut Output, separator: &str) {
        let (letter, numbers): (u8, &[Signed]) = match &self.command {
            Command::Move(to) => (b'M', to),
            Command::Line(to) => (b'L', to),
            Command::Horizontal(to) => (b'H', to),
            Command::Vertical(to) => (b'V', to),
            Command::Cubic(points) => (b'C', points),
            Command::SmoothCubic(points) => (b'S', points),
            Command::Quadratic(points) => (b'Q', points),
            Command::SmoothQuadratic(to) => (b'T', to),
            Command::Arc(.., to) => (b'A', to),
            Command::Close => (b'Z', &[]),
        };
        out.push(if self.relative { letter.to_ascii_lowercase() } else { letter });
        let start = out.len();
        if let Command::Arc(radii, angle, flags, _) = &self.command {
            write!(out, "{} {angle} {flags}", Joined(radii, separator));
        }
        for (position, number) in numbers.iter().enumerate() {
            out.put(if position == 0 { "" } else { separator });
            let at = out.len();
            write!(out, "{number}");
            // A sign is enough to part two numbers.
            if out[at - 1..].starts_with(b" -") {
                out.remove(at - 1);
            }
        }
        if self.repeated {
            let arguments = start..out.len();
            out.push(b' ');
            out.extend_from_within(arguments);
        }
    }
}

words! {
    Unit = "||||||||||px|%|%|pt|mm|em|ex|pc|cm" by '|';
    pub(super) Axis = "X Y";
    pub(super) DegenerateTransform = "scale(0)|matrix(1 1 1 1 0 0)|skewX(90)|scale(1e-30)|scale(1e30)|\
        matrix(1 2 3)|rotate(1 2)|translate()|scale(1|turn(1)" by '|';
    Separator = " |,| , " by '|';
    ArcFlags = "0 0 |0 1 |1,0,|1 1 |01|10 " by '|';
}
