//! Paths, painting and the graphics state (PLRM §4.2 to §4.7).

use quickfuzz_generate::Generate;

use super::colour::{Paint, Rendering};
use super::images::Image;
use super::program::{Block, Code, Emit};
use super::text::Writing;
use super::values::Integer;
use crate::document::imaging::{Dash, Dialect, Flaws, Matrix, Object, PAGE_SIDE, Point, Rectangle};
use crate::document::imaging::{Device, Shading, array, dict};
use crate::parts::words;

#[derive(Generate)]
pub(super) enum Graphic {
    #[generate(weight = 12)]
    Path(#[generate(chance = 0.6)] Option<Paint>, Path, Painting),
    Rectangles(Rectangle, RectangleForm, #[generate(chance = 0.5)] bool),
    UserPath(UserPath),
    #[generate(weight = 4)]
    Text(Writing),
    #[generate(weight = 2)]
    Image(Rectangle, Box<Image>),
    Shade(Rectangle, Device, Box<Shading>),
    Line(Line),
    Rendering(Rendering),
    Transformed(Transformation, Block),
    #[generate(weight = 3)]
    Clipped(Path, Clipping, Block),
    /// §4.7.
    #[generate(weight = 2)]
    Form(Matrix, Shape, Flaws),
}

/// A rectangle or a disc in a plain colour.
#[derive(Generate)]
pub(super) struct Shape {
    place: Rectangle,
    #[generate(range = 0..=900)]
    colour: [i64; 3],
    #[generate(chance = 0.5)]
    is_round: bool,
}

#[derive(Generate)]
pub(super) struct Path {
    start: Point,
    #[generate(len = 2..=4)]
    segments: Vec<Segment>,
}

#[derive(Generate)]
enum Segment {
    #[generate(weight = 3)]
    Line(Point),
    /// To a point that the program works out.
    Computed([Integer; 2]),
    Relative(#[generate(range = -40..=40)] [i32; 6], Relative),
    Curve([Point; 3]),
    Arc {
        centre: Point,
        #[generate(range = 0..=60)]
        radius: i32,
        #[generate(range = -360..=720)]
        angles: [i32; 2],
        is_clockwise: bool,
    },
    /// A corner with this radius, up and to the right.
    Corner(#[generate(range = 0..=30)] i32),
    Close,
}

#[derive(Clone, Copy, Generate)]
enum Relative {
    Move,
    Line,
    Curve,
}

#[derive(Generate)]
pub(super) enum RectangleForm {
    Numbers,
    Array,
    /// A homogeneous number array (§3.14.5).
    Encoded,
}

/// §4.6.
#[derive(Generate)]
pub(super) struct UserPath {
    points: [Point; 5],
    is_encoded: bool,
    is_cached: bool,
    painting: UserPainting,
    flaws: Flaws,
}

#[derive(Generate)]
pub(super) struct Line {
    #[generate(range = 0..=12)]
    width: u8,
    #[generate(range = 0..=2)]
    cap_and_join: [u8; 2],
    #[generate(range = 1..=12)]
    mitre_limit: u8,
    dash: Dash,
    is_adjusted: bool,
}

#[derive(Generate)]
pub(super) enum Transformation {
    Matrix(Matrix),
    Inverse(Matrix),
    Translate(#[generate(range = -40..=40)] [i32; 2]),
    Rotate(#[generate(range = -45..=45)] i32),
    Scale(#[generate(range = 400..=1600)] [i64; 2]),
}

words! {
    pub(crate) Painting = [
        "fill", "fill", "eofill", "stroke", "stroke", "closepath stroke",
        "gsave fill grestore stroke", "strokepath fill", "flattenpath stroke", "reversepath eofill",
        "pathbbox rectstroke newpath", "false upath newpath ustroke", "99 99 infill pop fill",
        "50 50 instroke pop stroke", "{pop pop} {pop pop} {6 {pop} repeat} {} pathforall stroke",
    ];
    pub(crate) Clipping = [
        "clip newpath", "eoclip newpath", "clip clippath stroke", "strokepath clip newpath",
    ];
    pub(crate) UserPainting = [
        "ufill", "ueofill", "ustroke", "[2 0 0 1 0 0] ustroke", "newpath uappend fill",
        "ustrokepath fill", "dup 99 99 3 -1 roll inufill pop ufill",
    ];
}

impl Emit for Graphic {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Path(paint, path, painting) => {
                paint.iter().for_each(|paint| paint.emit(code));
                code.all(&[path, &painting.0]);
            }
            Self::Rectangles(place, form, is_filled) => {
                let operands = match form {
                    RectangleForm::Numbers => place.operands(),
                    RectangleForm::Array => array![place.operands()],
                    RectangleForm::Encoded => {
                        number_string([place.corner, place.size].as_flattened())
                    }
                };
                code.apply(operands, if *is_filled { "rectfill" } else { "rectstroke" });
            }
            Self::UserPath(path) => path.emit(code),
            Self::Text(writing) => writing.emit(code),
            Self::Image(place, image) => {
                code.all(&[&"gsave", &place.placement(), &"concat", image, &"grestore"]);
            }
            Self::Shade(area, device, shading) => {
                code.put("gsave");
                code.apply(area.operands(), "rectclip");
                let shading =
                    shading.object(device.name().into(), device.components(), Dialect::PostScript);
                code.apply(shading, "shfill grestore");
            }
            Self::Line(line) => line.emit(code),
            Self::Rendering(rendering) => rendering.emit(code),
            Self::Transformed(change, body) => code.all(&[&"gsave", change, body, &"grestore"]),
            Self::Clipped(path, clipping, body) => {
                code.all(&[&"gsave", path, &clipping.0, body, &"grestore"]);
            }
            Self::Form(matrix, shape, flaws) => {
                let form = dict! {
                    FormType: 1,
                    BBox: [0, 0, PAGE_SIDE, PAGE_SIDE],
                    Matrix: *matrix,
                    PaintProc: code.procedure(|code| shape.write_after(code, "pop")),
                };
                code.apply(flaws.on(form), "dup execform execform");
            }
        }
    }
}

/// Integers of 16 bits.
fn number_string(numbers: &[i32]) -> Object {
    let words = [149 << 8 | 32, numbers.len() as i32].into_iter().chain(numbers.iter().copied());
    Object::String(words.flat_map(|word| (word as u16).to_be_bytes()).collect())
}

impl Shape {
    pub fn write(&self, code: &mut Code<'_>) {
        code.apply(self.colour.map(Object::Thousandths), "setrgbcolor");
        self.write_uncoloured(code);
    }

    pub fn write_after(&self, code: &mut Code<'_>, first: &str) {
        code.put(first);
        self.write(code);
    }

    pub fn write_uncoloured(&self, code: &mut Code<'_>) {
        let Rectangle { corner: [x, y], size: [width, _] } = self.place;
        if self.is_round {
            code.put("newpath");
            code.apply([x + width / 2, y + width / 2, width / 2, 0, 360], "arc fill");
        } else {
            code.apply(self.place.operands(), "rectfill");
        }
    }
}

impl Emit for Path {
    fn emit(&self, code: &mut Code<'_>) {
        code.put("newpath");
        code.apply(self.start.0, "moveto");
        self.segments.iter().for_each(|segment| segment.emit(code));
    }
}

impl Emit for Segment {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Line(to) => code.apply(to.0, "lineto"),
            Self::Computed([x, y]) => code.all(&[x, &"300 mod", y, &"300 mod lineto"]),
            Self::Relative([x, y, ..], Relative::Move) => code.apply([*x, *y], "rmoveto"),
            Self::Relative([x, y, ..], Relative::Line) => code.apply([*x, *y], "rlineto"),
            Self::Relative(steps, Relative::Curve) => code.apply(*steps, "rcurveto"),
            Self::Curve(points) => code.apply(Point::flat(points), "curveto"),
            Self::Arc { centre: Point([x, y]), radius, angles: [from, to], is_clockwise } => {
                code.apply(
                    [*x, *y, *radius, *from, *to],
                    if *is_clockwise { "arcn" } else { "arc" },
                );
            }
            Self::Corner(radius) => {
                code.put("currentpoint 40 add 2 copy exch 40 add exch");
                code.apply(*radius, if radius % 2 == 0 { "arct" } else { "arcto 4 {pop} repeat" });
            }
            Self::Close => code.put("closepath"),
        }
    }
}

impl Emit for UserPath {
    fn emit(&self, code: &mut Code<'_>) {
        /// Each operator's code, name and number of operands.
        const STEPS: [(u8, &str, usize); 6] = [
            (11, "ucache", 0),
            (0, "setbbox", 4),
            (1, "moveto", 2),
            (3, "lineto", 2),
            (5, "curveto", 6),
            (10, "closepath", 0),
        ];

        let steps = &STEPS[usize::from(!self.is_cached)..];
        let points = self.points.iter().flat_map(|point| point.0);
        let mut numbers = [-9, -9, PAGE_SIDE + 9, PAGE_SIDE + 9].into_iter().chain(points);
        let path = if self.is_encoded {
            let operators = Object::String(steps.iter().map(|step| step.0).collect());
            array![number_string(&numbers.collect::<Vec<_>>()), operators]
        } else {
            let mut items = Vec::new();
            for &(_, name, count) in steps {
                items.extend(numbers.by_ref().take(count).map(Object::from));
                items.push(Object::token(format!("/{name} cvx")));
            }
            Object::Array(items)
        };
        code.all(&[
            &self.flaws.on(path),
            if self.is_encoded { &"" } else { &"cvx" },
            &self.painting.0,
        ]);
    }
}

impl Emit for Line {
    fn emit(&self, code: &mut Code<'_>) {
        code.apply(self.width, "setlinewidth");
        code.apply(self.cap_and_join, "setlinejoin setlinecap");
        code.apply(self.mitre_limit, "setmiterlimit");
        code.apply(&self.dash, "setdash");
        code.apply(self.is_adjusted, "setstrokeadjust");
    }
}

impl Emit for Transformation {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Matrix(matrix) => code.apply([*matrix], "concat"),
            Self::Inverse(matrix) => {
                code.apply([*matrix], "matrix invertmatrix matrix matrix concatmatrix concat");
            }
            Self::Translate(by) => code.apply(*by, "translate"),
            Self::Rotate(degrees) => code.apply(*degrees, "rotate"),
            Self::Scale(by) => code.apply(by.map(Object::Thousandths), "scale"),
        }
    }
}
