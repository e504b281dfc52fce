//! The addresses of cells and of areas (§18.17.2.3).

use std::fmt::{self, Write};

use quickfuzz_generate::Generate;

use crate::parts::Boundary;

/// The last column and the last row of a sheet.
pub(super) const LAST: Position = Position { column: 16_384, row: 1 << 20 };

/// Counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub column: u64,
    pub row: u64,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Address {
    /// Among the cells that a sheet is likely to have.
    Near(#[generate(range = 1..=6)] u8, #[generate(range = 1..=8)] u8),
    #[generate(extreme, weight = 0.2)]
    Last,
    #[generate(lie, weight = 0.2)]
    Column(Boundary),
    #[generate(lie, weight = 0.2)]
    Row(Boundary),
}

#[derive(Clone, Copy, Generate)]
pub(super) struct Area {
    corner: Address,
    extent: Extent,
}

#[derive(Clone, Copy, Generate)]
enum Extent {
    /// So many further columns and rows.
    Further(#[generate(range = 0..=2)] u8, #[generate(range = 1..=3)] u8),
    /// Readers that keep something for each cell of it run out of memory.
    #[generate(extreme, weight = 0.5)]
    ToTheEnd,
    #[generate(lie, weight = 0.3)]
    Reversed,
    #[generate(lie, weight = 0.3)]
    Beyond(Boundary),
}

impl Address {
    pub fn position(self) -> Position {
        match self {
            Self::Near(column, row) => Position { column: column.into(), row: row.into() },
            Self::Last => LAST,
            Self::Column(column) => Position { column: column.value(33), row: 1 },
            Self::Row(row) => Position { column: 1, row: row.value(33) },
        }
    }
}

impl Area {
    pub fn corners(self) -> [Position; 2] {
        let first = self.corner.position();
        match self.extent {
            Extent::Further(columns, rows) => [first, first.moved(columns.into(), rows.into())],
            Extent::ToTheEnd => [first, LAST],
            Extent::Reversed => [first.moved(2, 2), first],
            Extent::Beyond(by) => [first, first.moved(by.value(32), by.value(32))],
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        let reaches = |[first, _]: [Position; 2], [_, last]: [Position; 2]| {
            first.column <= last.column && first.row <= last.row
        };
        reaches(self.corners(), other.corners()) && reaches(other.corners(), self.corners())
    }

    pub fn absolute(self) -> impl fmt::Display {
        let [[left, top], [right, bottom]] = self.corners().map(|it| [it.column, it.row]);
        fmt::from_fn(move |f| write!(f, "${}${top}:${}${bottom}", Letters(left), Letters(right)))
    }
}

impl Position {
    /// From within a sheet, it stops at the edge unless the step is a vast one.
    pub fn moved(self, columns: u64, rows: u64) -> Self {
        let step = |from: u64, by: u64, last| if from == last && by < 4 { last } else { from + by };
        Self {
            column: step(self.column, columns, LAST.column),
            row: step(self.row, rows, LAST.row),
        }
    }
}

/// The name of a column. Column 0 has an empty one.
pub(super) struct Letters(pub u64);

impl fmt::Display for Letters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(before) = self.0.checked_sub(1) else { return Ok(()) };
        Self(before / 26).fmt(f)?;
        f.write_char(char::from(b'A' + (before % 26) as u8))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Letters(self.column).fmt(f)?;
        f.write_str(itoa::Buffer::new().format(self.row))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position().fmt(f)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = self.corners();
        write!(f, "{first}:{last}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_lettered_without_a_zero() {
        let names = [1, 26, 27, 702, 703].map(|column| Letters(column).to_string());
        assert_eq!(names, ["A", "Z", "AA", "ZZ", "AAA"]);
        assert_eq!(LAST.to_string(), "XFD1048576");
    }
}
