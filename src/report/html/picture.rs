//! A target's output as a picture. It is decoded and written anew, so that no browser gets its bytes.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{ImageFormat, ImageReader, Limits};

const LONGEST_SIDE: u32 = 4096;
const MOST_MEMORY: u64 = 64 << 20;
const LONGEST_SHOWN_SIDE: u32 = 256;

/// A PNG file in Base64, and the size that it had. `None` if `content` is no picture that we read.
pub(super) fn encode(content: &[u8]) -> Option<(String, String)> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MOST_MEMORY);
    let mut reader = ImageReader::new(Cursor::new(content)).with_guessed_format().ok()?;
    reader.limits(limits);
    // A decoder's fault must not cost the report.
    let decode = std::panic::AssertUnwindSafe(|| reader.decode().ok());
    let mut picture =
        crate::cases::quiet::hushed(true, || std::panic::catch_unwind(decode)).ok()??;
    let size = format!("{} × {}", picture.width(), picture.height());
    if picture.width().max(picture.height()) > LONGEST_SHOWN_SIDE {
        picture = picture.thumbnail(LONGEST_SHOWN_SIDE, LONGEST_SHOWN_SIDE);
    }
    let mut file = Cursor::new(Vec::new());
    picture.to_rgba8().write_to(&mut file, ImageFormat::Png).ok()?;
    Some((STANDARD.encode(file.into_inner()), size))
}
