//! Paths, and clipping to them (§8.5).

use quickfuzz_generate::Generate;

use super::colour::Paint;
use super::content::Canvas;
use crate::document::imaging::{Object, Point, Rectangle};
use crate::parts::words;

/// A rectangle or a triangle in a plain colour.
#[derive(Generate)]
pub(super) struct Shape {
    place: Rectangle,
    #[generate(range = 0..=900)]
    colour: [i64; 3],
    #[generate(chance = 0.5)]
    is_triangle: bool,
}

#[derive(Generate)]
pub(super) struct Path {
    #[generate(chance = 0.6)]
    paint: Option<Paint>,
    start: Point,
    #[generate(len = 2..=5)]
    segments: Vec<Segment>,
    painting: Painting,
}

#[derive(Generate)]
enum Segment {
    #[generate(weight = 3)]
    Line(Point),
    Curve([Point; 3]),
    /// A curve with a control point at one end.
    ShortCurve([Point; 2], #[generate(chance = 0.5)] bool),
    Rectangle(Rectangle),
    Move(Point),
    Close,
}

#[derive(Generate)]
pub(super) struct Clip {
    area: Rectangle,
    corner: Option<Point>,
    even_odd: bool,
}

words! {
    pub(crate) Painting = ["f", "f*", "F", "S", "S", "s", "B", "B*", "b", "b*", "n"];
}

impl Shape {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let [left, bottom, right, top] = self.place.edges();
        canvas.apply(self.colour.map(Object::Thousandths), "rg");
        if self.is_triangle {
            canvas.apply([left, bottom], "m");
            canvas.apply([right, bottom], "l");
            canvas.apply([left, top], "l");
        } else {
            canvas.apply(self.place.operands(), "re");
        }
        canvas.operator("f");
    }
}

impl Path {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let is_stroked = matches!(self.painting.0, "S" | "s" | "b");
        self.paint.iter().for_each(|paint| paint.select(canvas, is_stroked));
        canvas.apply(self.start.0, "m");
        for segment in &self.segments {
            match segment {
                Segment::Line(to) => canvas.apply(to.0, "l"),
                Segment::Curve(points) => canvas.apply(Point::flat(points), "c"),
                Segment::ShortCurve(points, true) => canvas.apply(Point::flat(points), "v"),
                Segment::ShortCurve(points, false) => canvas.apply(Point::flat(points), "y"),
                Segment::Rectangle(rectangle) => canvas.apply(rectangle.operands(), "re"),
                Segment::Move(to) => canvas.apply(to.0, "m"),
                Segment::Close => canvas.operator("h"),
            }
        }
        canvas.operator(self.painting.0);
    }
}

impl Clip {
    pub fn to(area: Rectangle) -> Self {
        Self { area, corner: None, even_odd: false }
    }

    pub fn apply(&self, canvas: &mut Canvas<'_>) {
        canvas.apply(self.area.operands(), "re");
        if let Some(Point([x, y])) = self.corner {
            canvas.apply([x, y], "l");
            canvas.apply([y, x], "l");
        }
        canvas.operator(if self.even_odd { "W*" } else { "W" });
        canvas.operator("n");
    }
}
