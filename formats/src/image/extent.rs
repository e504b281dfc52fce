//! The size of a picture whose pixels are stored plainly, so that the file grows with its area.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Side, Times};

#[derive(Clone, Copy, Generate)]
pub(super) enum Extent {
    Usual(Side, Side),
    #[generate(extreme, weight = 0.3)]
    OneRow(Times),
    #[generate(extreme, weight = 0.3)]
    OneColumn(Times),
}

impl Extent {
    /// The width and the height, at most `longest`, for pixels of up to `bytes_each`.
    pub fn fitting(self, out: &Output, bytes_each: usize, longest: usize) -> [usize; 2] {
        let side = |times: Times| times.fitting(out, bytes_each).clamp(1, longest);
        match self {
            Self::Usual(Side(width), Side(height)) => [width, height],
            Self::OneRow(times) => [side(times), 1],
            Self::OneColumn(times) => [1, side(times)],
        }
    }
}
