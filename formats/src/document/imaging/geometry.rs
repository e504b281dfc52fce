//! Places, transformations and colours, chosen so that marks land on the page.

use quickfuzz_generate::Generate;

use super::{Object, array};

/// Every page has room for a square of this side at the origin.
pub(crate) const PAGE_SIDE: i32 = 200;

#[derive(Clone, Copy, Generate)]
pub(crate) struct Point(#[generate(range = 0..=PAGE_SIDE)] pub [i32; 2]);

#[derive(Clone, Copy, Generate)]
pub(crate) struct Rectangle {
    #[generate(range = 0..=120)]
    pub corner: [i32; 2],
    #[generate(range = 8..=80)]
    pub size: [i32; 2],
}

/// From 0 to 1, in thousandths.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Unit(50 * source.int(0..=20)))]
pub(crate) struct Unit(pub i64);

/// The colour spaces that need no parameters (§8.6.4).
#[derive(Clone, Copy, Generate)]
pub(crate) enum Device {
    Grey,
    #[generate(weight = 2)]
    Rgb,
    Cmyk,
}

/// A colour in any space.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Tint([Unit; 4]);

/// An invertible transformation (§8.3.4) that keeps much of the page in view.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Matrix {
    #[generate(with = |source| *source.pick(LINEAR_PARTS))]
    linear: [i64; 4],
    #[generate(range = -20..=20)]
    shift: [i64; 2],
}

const LINEAR_PARTS: &[[i64; 4]] = &[
    [1000, 0, 0, 1000],
    [1000, 0, 0, 1000],
    [500, 0, 0, 500],
    [1500, 0, 0, 700],
    [-1000, 0, 0, 1000],
    [1000, 0, 0, -1000],
    [0, 1000, -1000, 0],
    [0, -1000, 1000, 0],
    [866, 500, -500, 866],
    [1000, 200, 300, 1000],
];

#[derive(Clone, Generate)]
pub(crate) struct Dash {
    #[generate(len = 0..=4, range = 1..=12)]
    lengths: Vec<u8>,
    #[generate(range = 0..=30)]
    phase: u8,
}

impl Rectangle {
    /// Left, bottom, right and top.
    pub fn edges(self) -> [i32; 4] {
        let Self { corner: [x, y], size: [width, height] } = self;
        [x, y, x + width, y + height]
    }

    /// Left, bottom, width and height.
    pub fn operands(self) -> Object {
        [self.corner[0], self.corner[1], self.size[0], self.size[1]].into()
    }

    /// The matrix that maps the unit square onto it.
    pub fn placement(self) -> Object {
        [self.size[0], 0, 0, self.size[1], self.corner[0], self.corner[1]].into()
    }
}

impl Point {
    pub fn flat(points: &[Self]) -> Object {
        Object::list(points.iter().flat_map(|point| point.0))
    }
}

impl Device {
    pub fn name(self) -> &'static str {
        ["DeviceGray", "DeviceRGB", "DeviceCMYK"][self as usize]
    }

    pub fn components(self) -> usize {
        [1, 3, 4][self as usize]
    }
}

impl Tint {
    pub fn components(self, count: usize) -> Object {
        Object::list(self.0.into_iter().cycle().take(count))
    }
}

impl Matrix {
    /// Without a shift: for text and glyphs, which have an origin of their own.
    pub fn at(self, [x, y]: [i32; 2]) -> Object {
        let linear = self.linear.map(Object::Thousandths);
        Object::list(linear.into_iter().chain([x.into(), y.into()]))
    }
}

impl From<Matrix> for Object {
    /// It turns about the middle of the page.
    fn from(matrix: Matrix) -> Self {
        let ([a, b, c, d], middle) = (matrix.linear, i64::from(PAGE_SIDE / 2));
        let shift = |axis: usize, sum: i64| middle - middle * sum / 1000 + matrix.shift[axis];
        matrix.at([shift(0, a + c) as i32, shift(1, b + d) as i32])
    }
}

impl From<Unit> for Object {
    fn from(unit: Unit) -> Self {
        Self::Thousandths(unit.0)
    }
}

impl From<Rectangle> for Object {
    fn from(rectangle: Rectangle) -> Self {
        rectangle.edges().into()
    }
}

impl From<&Dash> for Object {
    fn from(dash: &Dash) -> Self {
        array![Self::list(dash.lengths.iter().copied()), dash.phase]
    }
}
