//! A file's *content*: what its innermost parts hold, unpacked and without the framing. It is what a
//! reader compares with the values that it looks for.

use std::ops::Range;

use super::{Part, readers};

/// The content has so many bytes at most, and of one part only its start.
const LONGEST: usize = 96 << 10;
const LONGEST_PART: usize = 32 << 10;

type Visit<'a> = dyn FnMut(&Part, Range<usize>) -> Option<Vec<u8>> + 'a;

impl Part {
    /// Its content. That of a short text is the text.
    pub fn content(&self) -> Vec<u8> {
        let mut content = Vec::new();
        self.map_leaves(&mut 0, &mut |leaf, place| {
            content.extend(&leaf.bytes()[..place.len()]);
            None
        });
        content
    }

    /// The same part with some ranges of its [content](Self::content) replaced. They are in order,
    /// and do not overlap.
    #[must_use]
    pub fn with_content(&self, patches: &[(Range<usize>, &[u8])]) -> Self {
        let mut patch = |leaf: &Self, Range { start, end }| {
            let mut patched = None;
            for (range, new) in patches.iter().rev() {
                let (from, to) = (range.start.max(start), range.end.min(end));
                if from < to {
                    // The last leaf that a patch touches gets all that it has too many.
                    let new = new.get(from - range.start..).unwrap_or_default();
                    let len = if range.end <= end { new.len() } else { to - from };
                    let bytes = patched.get_or_insert_with(|| leaf.bytes().to_vec());
                    bytes.splice(from - start..to - start, new.iter().copied().take(len));
                }
            }
            patched
        };
        self.map_leaves(&mut 0, &mut patch).unwrap_or_else(|| self.clone())
    }

    /// `visit` gets each innermost part with its place in the content, and may give other bytes.
    fn map_leaves(&self, offset: &mut usize, visit: &mut Visit<'_>) -> Option<Self> {
        let room = Some(LONGEST - *offset).filter(|&room| room > 0)?;
        let Some(mut node) = self.open_by(readers::binary()) else {
            let start = *offset;
            *offset += self.bytes().len().min(LONGEST_PART).min(room);
            return visit(self, start..*offset).map(|bytes| self.with_bytes(bytes));
        };
        let mut is_changed = false;
        for part in node.parts_mut() {
            if let Some(changed) = part.map_leaves(offset, visit) {
                (*part, is_changed) = (changed, true);
            }
        }
        is_changed.then(|| node.close())
    }
}
