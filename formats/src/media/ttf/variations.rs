//! Variable fonts: `fvar`, `avar`, `gvar`, `cvar`, `HVAR`, `VVAR` and `MVAR`.

use quickfuzz_generate::Generate;

use super::glyphs::Shape;
use super::hinting::PHANTOM_POINTS;
use super::table::{Fields, ONE, Tables, id, offsets};
use crate::Output;
use crate::parts::{Claim, Fill, Index, Number, Order, Put};

const AXIS_TAGS: [&str; 3] = ["wght", "wdth", "opsz"];

/// 1.0 in 2.14 format.
const UNIT: i16 = 0x4000;

/// The metrics that `MVAR` can vary, in the order of their tags.
const METRICS: &[&str] = &[
    "cpht", "gsp0", "gsp1", "hasc", "hcla", "hcld", "hcof", "hcrn", "hcrs", "hdsc", "hlgp", "sbxo",
    "sbxs", "sbyo", "sbys", "spxo", "spxs", "spyo", "spys", "stro", "strs", "undo", "unds", "vasc",
    "vcof", "vcrn", "vcrs", "vdsc", "vlgp", "xhgt",
];

#[derive(Generate)]
pub(super) struct Variations {
    #[generate(len = 1..=3)]
    axes: Vec<Axis>,
    axis_count: Claim,
    axis_size: Claim,
    #[generate(len = 0..=3)]
    instances: Vec<Instance>,
    instance_count: Claim,
    instances_have_postscript_names: bool,
    avar: Option<Avar>,
    gvar: Gvar,
    cvar: Option<TupleStore>,
    hvar: Option<Advances>,
    #[generate(chance = 0.2)]
    vvar: Option<Advances>,
    mvar: Option<Mvar>,
}

#[derive(Generate)]
struct Axis {
    least: Number<1, 400>,
    default: Number<400, 500>,
    most: Number<500, 900>,
}

/// A named instance.
#[derive(Generate)]
struct Instance {
    #[generate(with = |source| *source.pick(&[2, 17, 256, 257]))]
    name: u16,
    coordinates: [Number<100, 900>; 3],
}

/// A position on each of up to three axes, in halves of the way from the default to an end.
#[derive(Clone, Copy, Generate)]
struct Peak(#[generate(range = -2..=2)] [i16; 3]);

#[derive(Generate)]
struct Avar {
    axis_count: Claim,
    /// Where the middle of each axis's upper half moves to.
    middle: Number<1, 0x3fff>,
    count: Claim,
    order: Order,
}

#[derive(Generate)]
struct Gvar {
    axis_count: Claim,
    glyph_count: Claim,
    #[generate(len = 1..=3)]
    shared_peaks: Vec<Peak>,
    shared_count: Claim,
    long_offsets: bool,
    data_offset: Claim,
    /// Given to the glyphs in turn, and again from the first.
    #[generate(len = 1..=3)]
    stores: Vec<TupleStore>,
    order: Order,
}

#[derive(Generate)]
struct TupleStore {
    shared_points: Points,
    #[generate(len = 0..=3)]
    tuples: Vec<Tuple>,
    count: Claim,
    data_offset: Claim,
}

#[derive(Generate)]
struct Tuple {
    /// In `gvar`, a shared peak in place of its own.
    shared_peak: Option<Index>,
    peak: Peak,
    intermediate: bool,
    private_points: Option<Points>,
    deltas: Deltas,
    delta_count: Claim,
    size: Claim,
}

#[derive(Clone, Copy, Generate)]
enum Points {
    All,
    /// The others are inferred.
    #[generate(weight = 2)]
    Every {
        #[generate(range = 1..=5)]
        step: usize,
        first: Index,
        words: bool,
        count: Claim,
    },
}

#[derive(Clone, Copy, Generate)]
enum Deltas {
    Zeros,
    #[generate(weight = 3)]
    Bytes(Fill),
    Words(Fill),
}

/// An item variation store, with one table of deltas.
#[derive(Generate)]
struct ItemStore {
    axis_count: Claim,
    #[generate(len = 1..=3)]
    regions: Vec<Peak>,
    region_count: Claim,
    #[generate(len = 1..=3)]
    columns: Vec<Index>,
    /// The number of columns of words rather than bytes.
    wide_columns: Index,
    item_count: Claim,
    data_offset: Claim,
    deltas: Fill,
}

#[derive(Generate)]
struct Advances {
    store: ItemStore,
    /// Without it, each glyph has an item of its own.
    map: Option<ItemMap>,
}

#[derive(Generate)]
struct ItemMap {
    #[generate(range = 1..=4)]
    entry_size: usize,
    #[generate(len = 1..=4)]
    items: Vec<Index>,
    count: Claim,
}

#[derive(Generate)]
struct Mvar {
    store: ItemStore,
    /// One bit for each of [`METRICS`].
    #[generate(range = 1..1 << 30)]
    metrics: u32,
    outer: Number<0, 0>,
    item: Index,
    count: Claim,
    record_size: Claim,
}

impl Variations {
    /// Adds the tables that vary TrueType outlines.
    pub fn add_deltas(&self, tables: &mut Tables, shapes: &[Shape], control_values: usize) {
        let axes = self.axes.len();
        tables.add(b"gvar", |out| self.gvar.encode(out, axes, shapes));
        if let Some(store) = &self.cvar {
            let target = Target { axes, shared_peaks: 0, points: control_values, dimensions: 1 };
            tables.add(b"cvar", |out| {
                out.be32(ONE);
                store.encode(out, target);
            });
        }
    }

    /// The store of `CFF2`, which has no items, and the number of its regions. They lie around the
    /// peaks that `gvar` would share.
    pub fn region_store(&self) -> (Vec<u8>, usize) {
        let regions = &self.gvar.shared_peaks;
        let store = ItemStore {
            axis_count: self.gvar.axis_count,
            regions: regions.clone(),
            region_count: self.gvar.shared_count,
            columns: (0..regions.len() as u8).map(Index::Within).collect(),
            wide_columns: Index::Within(0),
            item_count: self.gvar.glyph_count,
            data_offset: self.gvar.data_offset,
            deltas: Fill::Solid(0),
        };
        let mut out = Output::new(usize::MAX);
        store.encode(&mut out, self.axes.len(), 0);
        (out.into_bytes(), regions.len())
    }

    /// Adds the tables that do not depend on the format of the outlines.
    pub fn add_to(&self, tables: &mut Tables, glyphs: usize) {
        let axes = self.axes.len();
        tables.add(b"fvar", |out| self.fvar(out));
        if let Some(avar) = &self.avar {
            tables.add(b"avar", |out| avar.encode(out, axes));
        }
        for (tag, advances, maps) in [(b"HVAR", &self.hvar, 3), (b"VVAR", &self.vvar, 4)] {
            if let Some(advances) = advances {
                tables.add(tag, |out| advances.encode(out, axes, glyphs, maps));
            }
        }
        if let Some(mvar) = &self.mvar {
            tables.add(b"MVAR", |out| mvar.encode(out, axes));
        }
    }

    fn fvar(&self, out: &mut Output) {
        let (axes, named) = (self.axes.len(), self.instances_have_postscript_names);
        out.words([1, 0, 16, 2, self.axis_count.u16(axes), self.axis_size.u16(20)]);
        out.be16(self.instance_count.u16(self.instances.len()));
        out.be16(4 + 4 * axes as u16 + 2 * u16::from(named));
        for (axis, tag) in self.axes.iter().zip(AXIS_TAGS) {
            out.put(tag);
            out.words([axis.least.u16(), 0, axis.default.u16(), 0, axis.most.u16(), 0, 0, 256]);
        }
        for instance in &self.instances {
            out.words([instance.name, 0]);
            out.words(instance.coordinates[..axes].iter().flat_map(|it| [it.u16(), 0]));
            out.words(named.then_some(6));
        }
    }
}

impl Peak {
    fn values(self, axes: usize) -> impl Iterator<Item = u16> {
        self.0.into_iter().take(axes).map(|halves| (halves * (UNIT / 2)) as u16)
    }

    /// The start and the end of the region around it.
    fn region(self) -> [Self; 2] {
        [
            Self(self.0.map(|it| 2 * it.signum().min(0))),
            Self(self.0.map(|it| 2 * it.signum().max(0))),
        ]
    }
}

impl Avar {
    fn encode(&self, out: &mut Output, axes: usize) {
        let [low, half, high] = [-UNIT, UNIT / 2, UNIT].map(|it| it as u16);
        let mut pairs = vec![[low, low], [0, 0], [half, self.middle.u16()], [high, high]];
        self.order.apply(&mut pairs);
        out.words([1, 0, 0, self.axis_count.u16(axes)]);
        for _ in 0..axes {
            out.be16(self.count.u16(pairs.len()));
            out.words(pairs.concat());
        }
    }
}

/// What a tuple store varies.
#[derive(Clone, Copy)]
struct Target {
    axes: usize,
    shared_peaks: usize,
    points: usize,
    dimensions: usize,
}

impl Gvar {
    fn encode(&self, out: &mut Output, axes: usize, shapes: &[Shape]) {
        /// The glyphs of an extreme font that follow these do not vary.
        const MOST_VARIED: usize = 256;

        let shared_peaks = self.shared_peaks.len();
        let data = |(shape, store): (&Shape, &TupleStore)| {
            let own = if shape.components > 0 { shape.components } else { shape.points };
            let target = Target { axes, shared_peaks, points: own + PHANTOM_POINTS, dimensions: 2 };
            out.nested(|out| {
                if !store.tuples.is_empty() {
                    store.encode(out, target)
                }
            })
        };
        let varied = shapes.iter().zip(self.stores.iter().cycle()).take(MOST_VARIED);
        let mut glyphs: Vec<_> = varied.map(data).collect();
        glyphs.resize(shapes.len(), Vec::new());
        let mut starts = offsets(0, &glyphs);
        let long = self.long_offsets || starts[shapes.len()] > 0x1_fffe;
        self.order.apply(&mut starts);

        let peaks_at = 20 + starts.len() * if long { 4 } else { 2 };
        out.words([1, 0, self.axis_count.u16(axes), self.shared_count.u16(shared_peaks)]);
        out.be32(peaks_at as u32);
        out.words([self.glyph_count.u16(shapes.len()), long.into()]);
        out.be32(self.data_offset.u32(peaks_at + 2 * axes * shared_peaks));
        for start in starts {
            if long { out.be32(start as u32) } else { out.be16((start / 2) as u16) }
        }
        out.words(self.shared_peaks.iter().flat_map(|peak| peak.values(axes)));
        out.put(glyphs.concat());
    }
}

impl TupleStore {
    /// Its offset counts from the start of `out`.
    fn encode(&self, out: &mut Output, target: Target) {
        const SHARED_POINTS: u16 = 0x8000;

        let (mut headers, mut data) = (Vec::new(), Vec::new());
        let shared = self.shared_points.encode(&mut data, target.points);
        for tuple in &self.tuples {
            let start = data.len();
            let points =
                tuple.private_points.map_or(shared, |it| it.encode(&mut data, target.points));
            let count = usize::from(tuple.delta_count.u16(points)).min(points + 64);
            (0..target.dimensions).for_each(|_| tuple.deltas.encode(&mut data, count));
            headers.be16(tuple.size.u16(data.len() - start));
            tuple.region(&mut headers, target);
        }
        let data_at = out.len() + 4 + headers.len();
        out.words([
            SHARED_POINTS | self.count.u16(self.tuples.len()),
            self.data_offset.u16(data_at),
        ]);
        out.put(headers);
        out.put(data);
        out.align(2);
    }
}

impl Tuple {
    fn region(&self, out: &mut Vec<u8>, target: Target) {
        const EMBEDDED_PEAK: u16 = 0x8000;

        let shared = self.shared_peak.filter(|_| target.shared_peaks > 0);
        let intermediate = self.intermediate && shared.is_none();
        out.be16(
            shared.map_or(EMBEDDED_PEAK, |index| index.of(target.shared_peaks, 12) as u16)
                | u16::from(intermediate) << 14
                | u16::from(self.private_points.is_some()) << 13,
        );
        if shared.is_none() {
            out.words(self.peak.values(target.axes));
        }
        if intermediate {
            out.words(self.peak.region().into_iter().flat_map(|edge| edge.values(target.axes)));
        }
    }
}

impl Points {
    /// Packs point numbers below `total`, and gives how many there are.
    fn encode(self, out: &mut Vec<u8>, total: usize) -> usize {
        let Self::Every { step, first, words, count } = self else {
            out.push(0);
            return total;
        };
        let first = id(first, total);
        let len = total.saturating_sub(first.into()).div_ceil(step).clamp(1, 128);
        match count.of(len as u64, 15) as u16 {
            stated @ ..0x80 => out.push(stated as u8),
            stated => out.be16(0x8000 | stated),
        }
        out.push(u8::from(words) << 7 | (len - 1) as u8);
        let steps = (0..len).map(|at| if at == 0 { first } else { step as u16 });
        if words {
            out.words(steps)
        } else {
            out.extend(steps.map(|it| it as u8))
        }
        len
    }
}

impl Deltas {
    fn encode(self, out: &mut Vec<u8>, count: usize) {
        for run in (0..count).step_by(64).map(|done| (count - done).min(64)) {
            let (flags, values) = match self {
                Self::Zeros => (0x80, Vec::new()),
                Self::Bytes(fill) => (0, fill.bytes(run)),
                Self::Words(fill) => {
                    (0x40, fill.bytes(run).into_iter().flat_map(|low| [1, low]).collect())
                }
            };
            out.push(flags | (run - 1) as u8);
            out.extend(values);
        }
    }
}

impl ItemStore {
    fn encode(&self, out: &mut Output, axes: usize, items: usize) {
        let (regions, columns) = (self.regions.len(), self.columns.len());
        out.be16(1);
        out.be32(12);
        out.be16(1);
        out.be32(self.data_offset.u32(16 + 6 * axes * regions));
        out.words([self.axis_count.u16(axes), self.region_count.u16(regions)]);
        for peak in &self.regions {
            let [start, end] = peak.region();
            let axes = start.values(axes).zip(peak.values(axes)).zip(end.values(axes));
            out.words(axes.flat_map(|((start, peak), end)| [start, peak, end]));
        }
        let wide = id(self.wide_columns, columns + 1);
        out.words([self.item_count.u16(items), wide, columns as u16]);
        out.words(self.columns.iter().map(|region| id(*region, regions)));
        out.put(self.deltas.bytes(items * (columns + columns.min(wide.into()))));
    }
}

impl Advances {
    /// The table has the offsets of `maps` maps, of which the advances' is the first.
    fn encode(&self, out: &mut Output, axes: usize, glyphs: usize, maps: usize) {
        let header = 8 + 4 * maps;
        let store = out.nested(|out| self.store.encode(out, axes, glyphs));
        let map_at = self.map.as_ref().map_or(0, |_| header + store.len());
        out.longs([ONE, header as u32, map_at as u32]);
        out.resize(header, 0);
        out.put(store);
        if let Some(map) = &self.map {
            // The inner index has eight bits, and the outer one any that are left.
            out.words([(map.entry_size as u16 - 1) << 4 | 7, map.count.u16(map.items.len())]);
            for item in &map.items {
                out.put(&item.of(glyphs, 32).to_be_bytes()[8 - map.entry_size..]);
            }
        }
    }
}

impl Mvar {
    fn encode(&self, out: &mut Output, axes: usize) {
        const ITEMS: usize = 2;

        let count = self.metrics.count_ones() as usize;
        out.words([1, 0, 0, self.record_size.u16(8), self.count.u16(count), 12 + 8 * count as u16]);
        for (_, tag) in METRICS.iter().enumerate().filter(|(bit, _)| self.metrics >> bit & 1 == 1) {
            out.put(tag);
            out.words([self.outer.u16(), id(self.item, ITEMS)]);
        }
        self.store.encode(out, axes, ITEMS);
    }
}
