//! Every kind of tree. A reader gives `None` for bytes that are not of its kind.

use super::{Bytes, Node};

pub(crate) type Reader = fn(&Bytes) -> Option<Node>;

/// Those whose files have something to mend.
pub(super) fn binary() -> impl Iterator<Item = Reader> {
    const FAMILIES: &[&[Reader]] = &[
        // Before the others, as a tar file begins with whatever name its first member has.
        #[cfg(feature = "archive")]
        crate::archive::READERS,
        #[cfg(feature = "image")]
        crate::image::READERS,
        #[cfg(feature = "media")]
        crate::media::READERS,
        #[cfg(feature = "document")]
        crate::document::READERS,
        #[cfg(feature = "pki")]
        crate::pki::READERS,
        #[cfg(feature = "binary")]
        crate::binary::READERS,
        #[cfg(feature = "data")]
        crate::data::READERS,
        &[super::zlib::read],
    ];
    FAMILIES.iter().copied().flatten().copied()
}

pub(super) fn text() -> impl Iterator<Item = Reader> {
    const FAMILIES: &[&[Reader]] = &[
        #[cfg(feature = "markup")]
        crate::markup::READERS,
        &[super::text::read],
    ];
    FAMILIES.iter().copied().flatten().copied()
}
