//! Editions and their chapters (§20).

use quickfuzz_generate::Generate;

use super::Language;
use super::elements::{Elements, Setting, header};
use super::ids::*;
use crate::media::movie::{Site, Writer};
use crate::parts::{Claim, Fill, Times, Unicode, Word};

/// The nanoseconds of each outermost chapter.
const LENGTH: u64 = 10_000_000;

#[derive(Generate)]
pub(super) struct Edition {
    #[generate(mean = 1.5)]
    settings: Vec<Setting>,
    /// Each with one that is inside it.
    #[generate(len = 1..=3)]
    chapters: Vec<(Chapter, Option<Chapter>)>,
    /// The first is inside so many more.
    #[generate(extreme, weight = 6)]
    nested: Option<Times>,
}

#[derive(Generate)]
struct Chapter {
    #[generate(chance = 0.6)]
    has_end: bool,
    #[generate(chance = 0.2)]
    identifier: Option<Word>,
    #[generate(mean = 0.7)]
    settings: Vec<Setting>,
    #[generate(len = 0..=2)]
    titles: Vec<(Unicode, Language)>,
    /// It is only for the first track.
    #[generate(chance = 0.15)]
    has_track: bool,
    /// The segment that is played in its place (§17.2).
    #[generate(chance = 0.1)]
    segment: Option<Fill>,
    /// The chapter that a player goes to after it, which may be itself.
    #[generate(chance = 0.1, range = 1..=4)]
    successor: Option<u64>,
}

impl Edition {
    pub fn encode(&self, out: &mut Writer<'_>, nth: u64) {
        let level = |len: usize, size| {
            // Each has another length inside it, which so can be its identifier.
            let uid = header(CHAPTER_UID, 4, Claim::True, 1).with((!len as u32).into(), 4);
            let fields = uid.then(header(CHAPTER_TIME_START, 0, Claim::True, 1));
            header(CHAPTER_ATOM, fields.len() + len, size, 1).then(fields)
        };
        out.element(EDITION_ENTRY, &|out| {
            out.settings(EDITION_SETTINGS, &self.settings);
            for ((outer, inner), position) in self.chapters.iter().zip(0..) {
                let (uid, start) = (8 * nth + 2 * position + 1, position * LENGTH);
                out.nested_in(self.nested.filter(|_| position == 0), &level, &|out| {
                    out.element(CHAPTER_ATOM, &|out| {
                        outer.fields(out, uid, start);
                        if let Some(inner) = inner {
                            out.element(CHAPTER_ATOM, &|out| inner.fields(out, uid + 1, start));
                        }
                    });
                });
            }
        });
    }
}

impl Chapter {
    fn fields(&self, out: &mut Writer<'_>, uid: u64, start: u64) {
        const AFTER_PLAYING: u64 = 2;

        out.unsigned(Site::Index, CHAPTER_UID, uid);
        self.identifier.iter().for_each(|text| out.text(CHAPTER_STRING_UID, text));
        out.unsigned(Site::Time, CHAPTER_TIME_START, start);
        if self.has_end {
            out.unsigned(Site::Time, CHAPTER_TIME_END, start + LENGTH);
        }
        out.settings(CHAPTER_SETTINGS, &self.settings);
        self.segment.inspect(|uuid| out.bytes(CHAPTER_SEGMENT_UUID, &uuid.bytes(16)));
        if self.has_track {
            out.element(CHAPTER_TRACK, &|out| out.unsigned(Site::Index, CHAPTER_TRACK_UID, 1));
        }
        for (title, language) in &self.titles {
            out.element(CHAPTER_DISPLAY, &|out| {
                out.text(CHAP_STRING, title);
                out.text(CHAP_LANGUAGE, language.0);
                out.text(CHAP_COUNTRY, "uk");
            });
        }
        if let Some(successor) = self.successor {
            out.element(CHAP_PROCESS, &|out| {
                out.value(CHAP_PROCESS_CODEC_ID, 0);
                out.element(CHAP_PROCESS_COMMAND, &|out| {
                    out.value(CHAP_PROCESS_TIME, AFTER_PLAYING);
                    out.text(CHAP_PROCESS_DATA, &format!("GotoAndPlay({successor});"));
                });
            });
        }
    }
}
