//! Tags (§5.1.8) and attachments (§21).

use quickfuzz_generate::Generate;

use super::Language;
use super::elements::{Elements, header};
use super::ids::*;
use crate::Output;
use crate::media::artwork::Artwork;
use crate::media::movie::{Site, Writer};
use crate::parts::{Blob, Claim, Index, Times, Unicode, Word, words};

#[derive(Generate)]
pub(super) struct Tags(#[generate(len = 1..=2)] Vec<Tag>);

#[derive(Generate)]
struct Tag {
    /// In tens, from a shot to a collection.
    #[generate(chance = 0.5, range = 1..=7)]
    level: Option<u64>,
    target: Target,
    /// Each with one that is inside it.
    #[generate(len = 1..=3)]
    tags: Vec<(SimpleTag, Option<SimpleTag>)>,
    /// The first is inside so many more.
    #[generate(extreme, weight = 4)]
    nested: Option<Times>,
}

/// Zero stands for every chapter or attachment, and takes the place of one that the file lacks.
#[derive(Generate)]
enum Target {
    #[generate(weight = 2)]
    Segment,
    #[generate(weight = 2)]
    Track(Index),
    Chapter(#[generate(range = 0..=1)] u64),
    Attachment(#[generate(range = 0..=1)] u64),
}

#[derive(Generate)]
struct SimpleTag {
    name: TagName,
    #[generate(chance = 0.3)]
    language: Option<(Language, bool)>,
    value: TagValue,
}

#[derive(Generate)]
enum TagValue {
    #[generate(weight = 6)]
    Text(Unicode),
    Binary(Blob),
    Absent,
}

#[derive(Generate)]
pub(super) struct Attachments {
    #[generate(len = 1..=2)]
    files: Vec<Attachment>,
    #[generate(chance = 0.4)]
    cover: Option<Artwork>,
}

#[derive(Generate)]
struct Attachment {
    name: Word,
    media_type: MediaType,
    #[generate(chance = 0.3)]
    description: Option<Unicode>,
    data: Blob,
}

words! {
    TagName = "TITLE ARTIST PART_NUMBER TOTAL_PARTS DATE_RELEASED ENCODER BPS DURATION COMMENT
        LEAD_PERFORMER SORT_WITH REPLAYGAIN_GAIN NUMBER_OF_FRAMES";
    MediaType = "text/plain application/octet-stream font/ttf application/x-truetype-font";
}

/// What a segment has for tags to be about.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    pub tracks: usize,
    pub has_chapters: bool,
    pub has_attachments: bool,
}

impl Tags {
    pub fn encode(&self, out: &mut Writer<'_>, targets: Targets) {
        self.0.iter().for_each(|tag| out.element(TAG, &|out| tag.encode(out, targets)));
    }
}

impl Tag {
    fn encode(&self, out: &mut Writer<'_>, targets: Targets) {
        out.element(TARGETS, &|out| {
            self.level.inspect(|level| out.value(TARGET_TYPE_VALUE, 10 * level));
            let (id, uid) = match self.target {
                Target::Segment => return,
                Target::Track(index) => (TAG_TRACK_UID, index.of(targets.tracks, 32) + 1),
                Target::Chapter(uid) => (TAG_CHAPTER_UID, uid.min(targets.has_chapters.into())),
                Target::Attachment(uid) => {
                    (TAG_ATTACHMENT_UID, uid.min(targets.has_attachments.into()))
                }
            };
            out.unsigned(Site::Index, id, uid);
        });
        let name = header(TAG_NAME, 1, Claim::True, 1).with(b'A'.into(), 1);
        let level = |len: usize, size| header(SIMPLE_TAG, name.len() + len, size, 1).then(name);
        for (position, (outer, inner)) in self.tags.iter().enumerate() {
            out.nested_in(self.nested.filter(|_| position == 0), &level, &|out| {
                out.element(SIMPLE_TAG, &|out| {
                    outer.fields(out);
                    inner
                        .iter()
                        .for_each(|inner| out.element(SIMPLE_TAG, &|out| inner.fields(out)));
                });
            });
        }
    }
}

impl SimpleTag {
    fn fields(&self, out: &mut Writer<'_>) {
        out.text(TAG_NAME, self.name.0);
        if let Some((language, is_default)) = self.language {
            out.text(TAG_LANGUAGE, language.0);
            out.value(TAG_DEFAULT, is_default.into());
        }
        match &self.value {
            TagValue::Text(text) => out.text(TAG_STRING, text),
            TagValue::Binary(data) => out.bytes(TAG_BINARY, &data.bytes()),
            TagValue::Absent => {}
        }
    }
}

impl Attachments {
    pub fn cover(&self, out: &Output) -> Option<Vec<u8>> {
        self.cover.as_ref().map(|cover| cover.bytes(out))
    }

    /// `cover` has the bytes of its own.
    pub fn encode(&self, out: &mut Writer<'_>, cover: Option<&[u8]>) {
        let fields = |out: &mut Writer<'_>, uid, name: &str, media_type, data: &[u8]| {
            out.text(FILE_NAME, name);
            out.text(FILE_MEDIA_TYPE, media_type);
            out.bytes(FILE_DATA, data);
            out.unsigned(Site::Index, FILE_UID, uid);
        };
        for (file, uid) in self.files.iter().zip(1..) {
            out.element(ATTACHED_FILE, &|out| {
                file.description.iter().for_each(|text| out.text(FILE_DESCRIPTION, text));
                fields(
                    out,
                    uid,
                    &file.name,
                    file.media_type.0,
                    &file.data.fill.bytes(1 + file.data.len),
                );
            });
        }
        if let (Some(artwork), Some(data)) = (&self.cover, cover) {
            let name = if matches!(artwork, Artwork::Png(_)) { "cover.png" } else { "cover.jpg" };
            let uid = self.files.len() as u64 + 1;
            out.element(ATTACHED_FILE, &|out| fields(out, uid, name, artwork.media_type(), data));
        }
    }
}
