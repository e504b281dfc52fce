//! The seven types of shading (§8.7.4.5).

use quickfuzz_generate::Generate;
use rand::RngCore;

use super::{Dialect, Dict, Filters, Flaws, Function, Object, PAGE_SIDE, Point, Rectangle, Tint};
use super::{array, dict};
use crate::parts::{MsbWriter, Seed};

#[derive(Generate)]
pub(crate) struct Shading {
    kind: ShadingKind,
    #[generate(chance = 0.2)]
    background: Option<Tint>,
    #[generate(chance = 0.3)]
    bounds: Option<Rectangle>,
    #[generate(chance = 0.2)]
    anti_alias: bool,
    flaws: Flaws,
}

#[derive(Generate)]
enum ShadingKind {
    FunctionBased(Rectangle, Function),
    Axial([Point; 2], Gradient),
    Radial([Point; 2], #[generate(range = 0..=90)] [i32; 2], Gradient),
    #[generate(weight = 3)]
    Mesh(Mesh),
}

#[derive(Generate)]
struct Gradient {
    function: Function,
    /// The function is given once for each component.
    #[generate(chance = 0.2)]
    is_split: bool,
    extended: [bool; 2],
}

#[derive(Generate)]
struct Mesh {
    kind: MeshKind,
    /// Of triangles, rows or patches, beyond the first.
    #[generate(range = 0..=3)]
    more: usize,
    #[generate(with = |source| *source.pick(&[8, 16, 4, 12, 24, 32, 2]))]
    coordinate_bits: u32,
    #[generate(with = |source| *source.pick(&[8, 16, 1, 2, 4, 12]))]
    component_bits: u32,
    #[generate(with = |source| *source.pick(&[8, 2, 4]))]
    flag_bits: u32,
    #[generate(chance = 0.3)]
    function: Option<Function>,
    /// Even the first piece shares an edge with the one before.
    #[generate(lie)]
    starts_joined: bool,
    vertices: Seed,
    filters: Filters,
}

#[derive(Clone, Copy, Generate)]
enum MeshKind {
    Triangles,
    Lattice(#[generate(range = 2..=4)] usize),
    Coons,
    Tensor,
}

impl Shading {
    pub fn object(&self, space: Object, components: usize, dialect: Dialect) -> Object {
        let common = dict! {
            ColorSpace: space,
            Background: self.background.map(|tint| tint.components(components)),
            BBox: self.bounds,
            AntiAlias: self.anti_alias.then_some(true),
        };
        let own = match &self.kind {
            ShadingKind::FunctionBased(place, function) => dict! {
                ShadingType: 1,
                Domain: Object::unit_ranges(2),
                Matrix: place.placement(),
                Function: function.object(2, components, dialect),
            },
            ShadingKind::Axial(ends, gradient) => {
                dict! { ShadingType: 2, Coords: Point::flat(ends) }
                    .and(gradient.entries(components, dialect))
            }
            ShadingKind::Radial([Point(from), Point(to)], radii, gradient) => {
                let circles = [from[0], from[1], radii[0], to[0], to[1], radii[1]];
                dict! { ShadingType: 3, Coords: circles }.and(gradient.entries(components, dialect))
            }
            ShadingKind::Mesh(mesh) => {
                let values = if mesh.function.is_some() { 1 } else { components };
                let dict = common.and(mesh.entries(components, values, dialect));
                return self.flaws.on(dict.stream(mesh.data(values), mesh.filters));
            }
        };
        self.flaws.on(common.and(own)).indirect()
    }
}

impl Gradient {
    fn entries(&self, components: usize, dialect: Dialect) -> Dict {
        let function = if self.is_split {
            Object::list(vec![self.function.object(1, 1, dialect); components])
        } else {
            self.function.object(1, components, dialect)
        };
        dict! { Function: function, Domain: array![0, 1], Extend: self.extended }
    }
}

impl Mesh {
    fn entries(&self, components: usize, values: usize, dialect: Dialect) -> Dict {
        let (kind, columns) = match self.kind {
            MeshKind::Triangles => (4, None),
            MeshKind::Lattice(columns) => (5, Some(columns)),
            MeshKind::Coons => (6, None),
            MeshKind::Tensor => (7, None),
        };
        dict! {
            ShadingType: kind,
            BitsPerCoordinate: self.coordinate_bits,
            BitsPerComponent: self.component_bits,
            BitsPerFlag: columns.is_none().then_some(self.flag_bits),
            VerticesPerRow: columns,
            Decode: Object::list([[0, PAGE_SIDE].repeat(2), [0, 1].repeat(values)].concat()),
            Function: self.function.as_ref().map(|it| it.object(1, components, dialect)),
        }
    }

    fn data(&self, values: usize) -> Vec<u8> {
        let (mut rng, mut bits) = (self.vertices.rng(), MsbWriter::default());
        let mut record = |flag: Option<u32>, points: usize, colours: usize| {
            flag.inspect(|&flag| bits.put(flag, self.flag_bits));
            (0..2 * points).for_each(|_| bits.put(rng.next_u32(), self.coordinate_bits));
            (0..values * colours).for_each(|_| bits.put(rng.next_u32(), self.component_bits));
            bits.align();
        };
        for piece in 0..=self.more {
            let edge = (piece + usize::from(self.starts_joined)) as u32 % 4;
            let points = if matches!(self.kind, MeshKind::Tensor) { 16 } else { 12 };
            match self.kind {
                MeshKind::Triangles if edge.is_multiple_of(3) => {
                    (0..3).for_each(|_| record(Some(0), 1, 1));
                }
                MeshKind::Triangles => record(Some(edge), 1, 1),
                MeshKind::Lattice(columns) => (0..2 * columns).for_each(|_| record(None, 1, 1)),
                _ if edge == 0 => record(Some(0), points, 4),
                _ => record(Some(edge), points - 4, 2),
            }
        }
        bits.finish()
    }
}
