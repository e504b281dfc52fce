//! How an image is cut into strips (§3) or tiles (§15), and into planes.

use quickfuzz_generate::Generate;

use super::content::Content;
use super::tag;
use crate::Output;
use crate::image::ifd::{Directory, Type, Writer, align};
use crate::parts::{Boundary, Damage, Fill, Vast};

#[derive(Generate)]
pub(super) enum Size {
    #[generate(weight = 6)]
    Tiny(#[generate(range = 1..=10)] [usize; 2]),
    #[generate(weight = 3)]
    Small(#[generate(range = 1..=20)] [usize; 2]),
    /// Enough to fill the LZW table, and for a reader to cut one strip into several.
    #[generate(weight = 0.3)]
    Large(#[generate(range = 40..=72)] [usize; 2]),
    /// A column, perhaps with a strip for each pixel.
    #[generate(extreme)]
    Column(#[generate(range = 8..=13)] u32),
    /// The data is that of a tiny image. With strips or tiles, their number is vast too.
    #[generate(lie, weight = 2)]
    Vast(#[generate(range = 1..=10)] [usize; 2], Vast),
}

#[derive(Generate)]
pub(super) struct Layout {
    cut: Cut,
    #[generate(chance = 0.3)]
    planar: bool,
    /// Each byte is filled from its lowest bit, which is usual only in a fax.
    #[generate(exotic)]
    reversed_bits: bool,
    /// Offsets and byte counts are shorts, if they fit.
    #[generate(chance = 0.3)]
    narrow: bool,
    #[generate(lie, weight = 10)]
    fault: Option<PieceFault>,
}

#[derive(Generate)]
enum Cut {
    #[generate(weight = 2)]
    OneStrip,
    /// Of so many rows, or rows of subsampled blocks.
    #[generate(weight = 2)]
    Strips(#[generate(range = 1..=5)] usize),
    /// Their sides, in sixteens of pixels.
    #[generate(weight = 2)]
    Tiles(#[generate(with = |source| *source.pick(&[[1, 1], [1, 1], [2, 1], [1, 2]]))] [usize; 2]),
    /// The tiles of a volume, in SGI's extension.
    #[generate(exotic)]
    Cubes(#[generate(range = 1..=3)] usize),
    /// Their sides are no multiples of sixteen.
    #[generate(lie)]
    OddTiles(#[generate(range = 3..=15)] [usize; 2]),
    /// The data is that of the smallest tiles.
    #[generate(lie)]
    VastTiles(Vast),
}

/// A fault in one strip or tile, whose position is taken modulo their number.
#[derive(Generate)]
struct PieceFault(u8, PieceFaultKind);

#[derive(Generate)]
enum PieceFaultKind {
    #[generate(weight = 5)]
    Damaged(Damage),
    /// Other bytes in place of all but its first few.
    #[generate(weight = 4)]
    Noise(#[generate(range = 0..=4)] usize, Fill),
    /// It holds more or fewer columns and rows than it should.
    #[generate(weight = 3)]
    Resized(#[generate(range = -3..=3)] [isize; 2]),
    Offset(Boundary),
    ByteCount(Boundary),
    /// Its offset and its byte count are zero, as GDAL writes an empty one.
    Sparse,
    /// No strip or tile has a byte count.
    NoByteCounts,
}

/// The pieces of an image.
pub(super) struct Grid {
    pub size: [usize; 2],
    /// That of a whole strip or tile.
    pub piece: [usize; 2],
    pub is_tiled: bool,
    pub planes: usize,
    slices: usize,
    /// What is said in place of the size of the image, and of a tile.
    vast: [Option<Vast>; 2],
}

impl Size {
    pub fn pixels(&self) -> [usize; 2] {
        match *self {
            Self::Tiny(size) | Self::Small(size) | Self::Large(size) | Self::Vast(size, _) => size,
            Self::Column(exponent) => [1, (1 << exponent) + 1],
        }
    }
}

impl Layout {
    #[cfg(test)]
    pub const ONE_STRIP: Self = Self {
        cut: Cut::OneStrip,
        planar: false,
        reversed_bits: false,
        narrow: false,
        fault: None,
    };

    pub fn grid(&self, size: &Size, content: &Content) -> Grid {
        let [width, height] = size.pixels();
        let (needs, pixel) = (content.needs(), content.pixel());
        let height = height.next_multiple_of(needs.height_multiple);
        let (tile, slices) = match self.cut {
            Cut::Tiles(sides) => (Some(sides.map(|side| 16 * side)), 1),
            Cut::Cubes(slices) => (Some([16, 16]), slices),
            Cut::OddTiles(sides) => (Some(sides), 1),
            Cut::VastTiles(_) => (Some([16, 16]), 1),
            Cut::OneStrip | Cut::Strips(_) => (None, 1),
        };
        let tile = tile.filter(|_| needs.allows_tiles);
        let rows = match (&self.cut, needs.row_multiple) {
            (Cut::Strips(rows), Some(multiple)) => rows * multiple,
            _ => height,
        };
        let [piece_width, piece_height] = tile.unwrap_or([width, rows]);
        Grid {
            size: [width * needs.stretch, height],
            piece: [piece_width * needs.stretch, piece_height],
            is_tiled: tile.is_some(),
            planes: if self.planar && needs.allows_planes { pixel.samples } else { 1 },
            slices: if tile.is_some() { slices } else { 1 },
            vast: [
                if let Size::Vast(_, vast) = *size { Some(vast) } else { None },
                if let Cut::VastTiles(vast) = self.cut { Some(vast) } else { None },
            ],
        }
    }

    /// Writes the pieces, and adds where they are to `directory`.
    pub fn encode(
        &self,
        out: &mut Output,
        writer: &Writer,
        grid: &Grid,
        content: &Content,
        directory: &mut Directory,
    ) {
        let is_reversed = content.needs().reverses_bits.unwrap_or(self.reversed_bits);
        let encode = |out: &mut Output, size| {
            let start = out.len();
            content.encode(out, size, grid.planes > 1);
            if is_reversed {
                out[start..].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
            }
        };
        let sizes = grid.piece_sizes();
        // Whole pieces are alike, which saves compressing each.
        let whole = out.nested(|out| encode(out, sizes[0]));
        let (mut offsets, mut counts) = (Vec::new(), Vec::new());
        for (position, &size) in sizes.iter().enumerate() {
            let fault =
                self.fault.as_ref().filter(|it| usize::from(it.0) % sizes.len() == position);
            align(out);
            let start = out.len();
            match fault {
                Some(PieceFault(_, fault)) => fault.write(out, size, &encode),
                None if size != sizes[0] => encode(out, size),
                // Past half of the budget, the rest share the first one's bytes.
                None if out.len() > out.room() && position > 0 => {
                    offsets.push(offsets[0]);
                    counts.push(whole.len());
                    continue;
                }
                None => out.put(&whole),
            }
            let [offset, count] = claimed([start, out.len() - start], fault, writer);
            offsets.push(offset);
            counts.push(count);
        }

        if is_reversed {
            directory.short(tag::FILL_ORDER, 2);
        }
        let kind = |values: &[usize]| {
            let fits = values.iter().all(|&value| value <= 0xffff);
            if self.narrow && fits { Type::Short } else { writer.offset_type() }
        };
        let tags = if grid.is_tiled {
            [tag::TILE_OFFSETS, tag::TILE_BYTE_COUNTS]
        } else {
            [tag::STRIP_OFFSETS, tag::STRIP_BYTE_COUNTS]
        };
        directory.numbers(tags[0], kind(&offsets), offsets);
        if !matches!(self.fault, Some(PieceFault(_, PieceFaultKind::NoByteCounts))) {
            directory.numbers(tags[1], kind(&counts), counts);
        }
    }
}

/// What the directory says of a piece's offset and byte count.
fn claimed([offset, count]: [usize; 2], fault: Option<&PieceFault>, writer: &Writer) -> [usize; 2] {
    match fault.map(|fault| &fault.1) {
        Some(PieceFaultKind::Offset(lie)) => [lie.value(writer.offset_bits()) as usize, count],
        Some(PieceFaultKind::ByteCount(lie)) => [offset, lie.value(writer.offset_bits()) as usize],
        Some(PieceFaultKind::Sparse) => [0, 0],
        _ => [offset, count],
    }
}

impl PieceFaultKind {
    fn write(&self, out: &mut Output, size: [usize; 2], encode: &dyn Fn(&mut Output, [usize; 2])) {
        let start = out.len();
        match self {
            Self::Damaged(damage) => damage.write(out, |out| encode(out, size)),
            Self::Resized(by) => {
                encode(out, [0, 1].map(|axis| size[axis].saturating_add_signed(by[axis]).max(1)));
            }
            Self::Noise(kept, noise) => {
                encode(out, size);
                let len = out.len() - start;
                out.truncate(start + kept);
                out.put(noise.bytes(len));
            }
            _ => encode(out, size),
        }
    }
}

impl Grid {
    /// In the order of their offsets. Only a plane's last strip is cut to the image.
    fn piece_sizes(&self) -> Vec<[usize; 2]> {
        let [across, down] = [0, 1].map(|axis| self.size[axis].div_ceil(self.piece[axis]));
        let size = |position: usize| {
            let rows_left = self.size[1] - position % down * self.piece[1];
            if self.is_tiled { self.piece } else { [self.piece[0], self.piece[1].min(rows_left)] }
        };
        (0..across * down * self.planes * self.slices).map(size).collect()
    }

    pub fn describe(&self, directory: &mut Directory, states_defaults: bool) {
        let mut sides = |tags: [u16; 2], size, vast: Option<Vast>| {
            let [width, length] = Vast::or(vast, size, 32);
            directory.long(tags[0], width);
            directory.numbers(
                tags[1],
                if vast.is_some() { Type::Long } else { Type::Short },
                [length],
            );
        };
        sides([tag::IMAGE_WIDTH, tag::IMAGE_LENGTH], self.size, self.vast[0]);
        if self.is_tiled {
            sides([tag::TILE_WIDTH, tag::TILE_LENGTH], self.piece, self.vast[1]);
        } else if self.piece[1] != self.size[1] || states_defaults {
            directory.long(tag::ROWS_PER_STRIP, self.piece[1]);
        }
        if self.planes > 1 || states_defaults {
            directory.short(tag::PLANAR_CONFIGURATION, if self.planes > 1 { 2 } else { 1 });
        }
        if self.slices > 1 {
            directory.long(tag::IMAGE_DEPTH, self.slices);
            directory.long(tag::TILE_DEPTH, 1);
        }
    }
}
