//! Outlines: the tables `glyf` and `loca`.

use std::fmt;

use quickfuzz_generate::{Generate, Source};

use super::hinting::{Program, Scope};
use super::table::{Fields, Tables, id};
use crate::Output;
use crate::parts::{Boundary, Claim, Ending, Index, Number, Order, Put, Times};

const MOST_GLYPHS: usize = 0xffff;

/// The flags of a point. Those of y are the next bits up from those of x.
const X_SHORT: u8 = 0x02;
const REPEAT: u8 = 0x08;
const X_SAME_OR_POSITIVE: u8 = 0x10;
const OVERLAP_SIMPLE: u8 = 0x40;

/// The flags of a component.
const WORD_ARGUMENTS: u16 = 0x0001;
const XY_ARGUMENTS: u16 = 0x0002;
const MORE_COMPONENTS: u16 = 0x0020;
const HAS_INSTRUCTIONS: u16 = 0x0100;

#[derive(Generate)]
pub(super) struct Glyphs {
    notdef: Simple,
    #[generate(len = 1.., weight = 4)]
    rest: Vec<Entry>,
    #[generate(extreme, weight = 2)]
    tower: Option<Tower>,
    long_offsets: bool,
    offsets: Order,
    last_offset: Claim,
}

#[derive(Generate)]
struct Entry {
    glyph: Glyph,
    offset: Claim,
    ending: Ending,
}

#[derive(Generate)]
enum Glyph {
    #[generate(weight = 0.5)]
    Empty,
    #[generate(weight = 3)]
    Simple(Simple),
    #[generate(weight = 2)]
    Composite(Composite),
}

/// Further glyphs, each made of the one before it.
#[derive(Generate)]
struct Tower {
    height: Times,
    /// Each has two copies, so that the outline grows exponentially.
    doubles: bool,
}

#[derive(Generate)]
struct Simple {
    #[generate(len = 1..=3)]
    contours: Vec<Contour>,
    contour_count: Claim,
    bounds: [Claim; 4],
    program: Program,
    program_length: Claim,
    /// The count of repeats after equal flags. Without it, each flag is written out.
    repeats: Option<Claim>,
    #[generate(chance = 0.15)]
    overlaps: bool,
}

#[derive(Generate)]
struct Contour {
    #[generate(len = 1..=8)]
    points: Vec<Point>,
    #[generate(extreme)]
    far_point: Option<[Boundary; 2]>,
    #[generate(extreme, weight = 0.5)]
    repeated: Option<Times>,
    end: Claim,
}

#[derive(Clone, Copy, Generate)]
#[generate(with = point)]
struct Point {
    at: [i16; 2],
    on_curve: bool,
}

/// On a coarse grid, so that steps of every encoding are common: none, a byte and a word.
fn point(source: &mut Source<'_>) -> Point {
    let at = [(); 2].map(|()| 100 * source.int(-1..=7));
    Point { at, on_curve: !source.flag(0.4) }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", if self.on_curve { "on" } else { "off" }, self.at)
    }
}

#[derive(Generate)]
struct Composite {
    #[generate(len = 1..=3)]
    components: Vec<Component>,
    program: Option<(Program, Claim)>,
    /// The last component announces another.
    #[generate(lie)]
    unfinished: bool,
}

#[derive(Generate)]
struct Component {
    glyph: Reference,
    placement: Placement,
    transform: Transform,
    /// Round to the grid, use my metrics, overlap, and scaled or unscaled offset.
    #[generate(with = |source| *source.pick(&[0, 0x4, 0x200, 0x204, 0x400, 0x800, 0x804, 0x1000]))]
    flags: u16,
}

#[derive(Generate)]
enum Reference {
    Earlier(Index),
    #[generate(lie)]
    Itself,
    #[generate(lie, weight = 0.5)]
    Missing,
}

#[derive(Generate)]
enum Placement {
    Near([i8; 2]),
    Far([Number<0, 600>; 2]),
    /// A point of the glyph so far meets one of the component.
    Matched {
        points: [Index; 2],
        wide: bool,
    },
}

/// Factors in 2.14 format.
#[derive(Generate)]
enum Transform {
    #[generate(weight = 2)]
    Identity,
    Uniform(Number<0x1000, 0x6000>),
    Stretched([Number<0x1000, 0x6000>; 2]),
    Matrix(#[generate(range = -0x4000..=0x4000)] [i16; 4]),
}

/// What other tables need to know of a glyph.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// The least x and y, and the greatest.
    bounds: [i16; 4],
    pub points: usize,
    pub contours: usize,
    pub components: usize,
    pub depth: usize,
    pub program_len: usize,
}

pub(super) struct Outlines {
    pub shapes: Vec<Shape>,
    pub long_offsets: bool,
}

impl Outlines {
    /// For so many glyphs of another format, which are said to fill a usual box.
    pub fn unmeasured(glyphs: usize) -> Self {
        let shape = Shape { bounds: [-200, -300, 1200, 1000], ..Shape::default() };
        Self { shapes: vec![shape; glyphs], long_offsets: false }
    }
}

impl Shape {
    /// The most that any of `shapes` has of everything.
    pub fn union(shapes: &[Self]) -> Self {
        let most = |of: fn(&Self) -> usize| shapes.iter().map(of).max().unwrap_or(0);
        let corners = shapes.iter().flat_map(|it| it.bounds.as_chunks().0).copied();
        Self {
            bounds: bounds(corners),
            points: most(|it| it.points),
            contours: most(|it| it.contours),
            components: most(|it| it.components),
            depth: most(|it| it.depth),
            program_len: most(|it| it.program_len),
        }
    }

    pub fn stated_bounds(&self, claims: [Claim; 4]) -> [u16; 4] {
        [0, 1, 2, 3].map(|side| claims[side].u16(self.bounds[side] as usize))
    }
}

fn bounds(points: impl Iterator<Item = [i16; 2]>) -> [i16; 4] {
    let boxes = points.map(|[x, y]| [x, y, x, y]);
    boxes
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
        .unwrap_or_default()
}

impl Glyphs {
    pub fn add_to(&self, tables: &mut Tables, scope: Scope) -> Outlines {
        let mut offsets = vec![(0, Claim::True)];
        let shapes = tables.add(b"glyf", |out| self.outlines(out, scope, &mut offsets));
        let long_offsets = self.long_offsets || offsets.iter().any(|(at, _)| *at > 0x1_fffe);
        self.offsets.apply(&mut offsets);
        tables.add(b"loca", |out| {
            for (at, claim) in offsets {
                if long_offsets { out.be32(claim.u32(at)) } else { out.be16(claim.u16(at / 2)) }
            }
        });
        Outlines { shapes, long_offsets }
    }

    fn outlines(
        &self,
        out: &mut Output,
        scope: Scope,
        offsets: &mut Vec<(usize, Claim)>,
    ) -> Vec<Shape> {
        let mut shapes = vec![self.notdef.encode(out, scope)];
        let mut mark = |out: &mut Output, claim| {
            out.align(2);
            offsets.push((out.len(), claim));
        };
        for entry in self.rest.iter().take(MOST_GLYPHS - 1) {
            mark(out, entry.offset);
            entry.ending.write(out, |out| {
                shapes.push(match &entry.glyph {
                    Glyph::Empty => Shape::default(),
                    Glyph::Simple(simple) => simple.encode(out, scope),
                    Glyph::Composite(composite) => composite.encode(out, scope, &shapes),
                });
            });
        }
        if let Some(tower) = &self.tower {
            // Other tables have something for each glyph too.
            let height = tower.height.fitting(out, 128).min(MOST_GLYPHS - shapes.len());
            for storey in 0..height {
                mark(out, Claim::True);
                let below = if storey == 0 { 0 } else { shapes.len() - 1 };
                shapes.push(tower.storey(out, below, shapes[below]));
            }
        }
        mark(out, self.last_offset);
        shapes
    }
}

impl Tower {
    fn storey(&self, out: &mut Output, glyph: usize, below: Shape) -> Shape {
        out.be16(u16::MAX);
        out.words(below.stated_bounds([Claim::True; 4]));
        if self.doubles {
            out.words([XY_ARGUMENTS | MORE_COMPONENTS, glyph as u16, 0]);
        }
        out.words([XY_ARGUMENTS, glyph as u16, 0x0101]);
        Shape { components: 1 + usize::from(self.doubles), depth: below.depth + 1, ..below }
    }
}

impl Simple {
    fn encode(&self, out: &mut Output, scope: Scope) -> Shape {
        let (mut points, mut ends) = (Vec::new(), Vec::new());
        for contour in &self.contours {
            contour.append_to(&mut points, out);
            ends.push(contour.end.u16(points.len() - 1));
        }
        let program = self.program.bytes(out, scope.of_glyph(points.len(), ends.len()));
        let shape = Shape {
            bounds: bounds(points.iter().map(|point| point.at)),
            points: points.len(),
            contours: ends.len(),
            program_len: program.len(),
            ..Shape::default()
        };
        out.be16(self.contour_count.u16(ends.len()));
        out.words(shape.stated_bounds(self.bounds));
        out.words(ends);
        out.be16(self.program_length.u16(program.len()));
        out.put(program);
        self.points(out, &points);
        shape
    }

    fn points(&self, out: &mut Output, points: &[Point]) {
        let mut flags: Vec<u8> = points.iter().map(|point| point.on_curve.into()).collect();
        let coordinates = [0, 1].map(|axis| steps(points, axis, &mut flags));
        flags[0] |= if self.overlaps { OVERLAP_SIMPLE } else { 0 };
        for run in flags.chunk_by(u8::eq).flat_map(|run| run.chunks(256)) {
            match self.repeats {
                Some(count) if run.len() > 1 => out.put([run[0] | REPEAT, count.u8(run.len() - 1)]),
                _ => out.put(run),
            }
        }
        out.put(coordinates.concat());
    }
}

/// The steps between the points along one axis, whose forms it notes in their flags.
fn steps(points: &[Point], axis: usize, flags: &mut [u8]) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::new(), 0);
    for (point, flag) in points.iter().zip(flags) {
        let step = point.at[axis].wrapping_sub(last);
        last = point.at[axis];
        match u8::try_from(step.unsigned_abs()) {
            Ok(0) => {}
            Ok(distance) => {
                *flag |= X_SHORT << axis;
                bytes.push(distance);
            }
            Err(_) => bytes.be16(step as u16),
        }
        if (0..=255).contains(&step) {
            *flag |= X_SAME_OR_POSITIVE << axis;
        }
    }
    bytes
}

impl Contour {
    fn append_to(&self, points: &mut Vec<Point>, out: &Output) {
        let len = self.repeated.map_or(0, |times| times.fitting(out, 32).min(0xffe0));
        points.extend(self.points.iter().cycle().take(len.max(self.points.len())));
        let far = self.far_point.map(|at| at.map(|it| it.value(16) as i16));
        points.extend(far.map(|at| Point { at, on_curve: true }));
    }
}

impl Composite {
    fn encode(&self, out: &mut Output, scope: Scope, earlier: &[Shape]) -> Shape {
        let (mut body, mut parts, mut points) = (Vec::new(), Vec::new(), 0);
        for (at, component) in self.components.iter().enumerate() {
            let is_last = at + 1 == self.components.len();
            let more = if is_last && !self.unfinished { 0 } else { MORE_COMPONENTS };
            let hinted = if is_last && self.program.is_some() { HAS_INSTRUCTIONS } else { 0 };
            let part = component.encode(&mut body, more | hinted, points, earlier);
            points = (points + part.points).min(0xffff);
            parts.push(part);
        }
        let contours = parts.iter().map(|part| part.contours).sum::<usize>().min(0xffff);
        let mut shape = Shape { points, contours, components: parts.len(), ..Shape::union(&parts) };
        shape.depth += 1;
        out.be16(u16::MAX);
        out.words(shape.stated_bounds([Claim::True; 4]));
        out.put(body);
        if let Some((program, length)) = &self.program {
            let program = program.bytes(out, scope.of_glyph(points, contours));
            shape.program_len = program.len();
            out.be16(length.u16(program.len()));
            out.put(program);
        }
        shape
    }
}

impl Component {
    /// `points` is the number that the components before it have.
    fn encode(&self, out: &mut Vec<u8>, flags: u16, points: usize, earlier: &[Shape]) -> Shape {
        let glyph = match self.glyph {
            Reference::Earlier(index) => id(index, earlier.len()),
            Reference::Itself => earlier.len() as u16,
            Reference::Missing => u16::MAX,
        };
        let shape = earlier.get(usize::from(glyph)).copied().unwrap_or_default();
        let (form, arguments) = match self.placement {
            Placement::Near(by) => (XY_ARGUMENTS, by.map(|it| it as u16)),
            Placement::Far(by) => (XY_ARGUMENTS | WORD_ARGUMENTS, by.map(Number::u16)),
            Placement::Matched { .. } if points == 0 || shape.points == 0 => (XY_ARGUMENTS, [0; 2]),
            Placement::Matched { points: [ours, theirs], wide } => {
                (wide.into(), [id(ours, points), id(theirs, shape.points)])
            }
        };
        let (scaling, factors) = match self.transform {
            Transform::Identity => (0, vec![]),
            Transform::Uniform(factor) => (0x08, vec![factor.u16()]),
            Transform::Stretched(factors) => (0x40, factors.map(Number::u16).to_vec()),
            Transform::Matrix(factors) => (0x80, factors.map(|it| it as u16).to_vec()),
        };
        out.words([self.flags | flags | form | scaling, glyph]);
        if form & WORD_ARGUMENTS == 0 {
            out.extend(arguments.map(|it| it as u8));
        } else {
            out.words(arguments);
        }
        out.words(factors);
        shape
    }
}
