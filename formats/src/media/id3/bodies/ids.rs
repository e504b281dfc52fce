//! The identifiers of frames that have the same kind of body, and other vocabularies.

use crate::media::id3::frame::Id;

#[rustfmt::skip]
pub(super) const TEXTS: &[Id] = &[
    Id("TT2", "TIT2"), Id("TT1", "TIT1"), Id("TT3", "TIT3"), Id("TP1", "TPE1"), Id("TP2", "TPE2"),
    Id("TP3", "TPE3"), Id("TP4", "TPE4"), Id("TAL", "TALB"), Id("TCM", "TCOM"), Id("TXT", "TEXT"),
    Id("TLA", "TLAN"), Id("TKE", "TKEY"), Id("TMT", "TMED"), Id("TFT", "TFLT"), Id("TCR", "TCOP"),
    Id("TPB", "TPUB"), Id("TEN", "TENC"), Id("TSS", "TSSE"), Id("TRC", "TSRC"), Id("TOF", "TOFN"),
    Id("TOT", "TOAL"), Id("TOA", "TOPE"), Id("TOL", "TOLY"), Id("TRD", "TRDA"), Id("TST", "TSOT"),
    Id("TSP", "TSOP"), Id("TSA", "TSOA"), Id("TS2", "TSO2"), Id("TSC", "TSOC"), Id("GP1", "GRP1"),
    Id("MVN", "MVNM"), Id("TDS", "TDES"), Id("TID", "TGID"), Id("TCT", "TCAT"), Id("WFD", "WFED"),
    Id("", "TMOO"), Id("", "TPRO"), Id("", "TOWN"), Id("", "TRSN"), Id("", "TRSO"), Id("", "TSST"),
    Id("", "XSOP"),
];

#[rustfmt::skip]
pub(super) const NUMBERS: &[Id] = &[
    Id("TRK", "TRCK"), Id("TPA", "TPOS"), Id("TYE", "TYER"), Id("TOR", "TORY"), Id("TBP", "TBPM"),
    Id("TLE", "TLEN"), Id("TDY", "TDLY"), Id("TSI", "TSIZ"), Id("TCP", "TCMP"), Id("MVI", "MVIN"),
];

#[rustfmt::skip]
pub(super) const DATES: &[Id] = &[
    Id("TYE", "TDRC"), Id("TYE", "TYER"), Id("TOR", "TDOR"), Id("TDR", "TDRL"), Id("", "TDEN"),
    Id("", "TDTG"),
];

pub(super) const CREDITS: &[Id] = &[Id("IPL", "TIPL"), Id("IPL", "IPLS"), Id("IPL", "TMCL")];

#[rustfmt::skip]
pub(super) const LINKS: &[Id] = &[
    Id("WAR", "WOAR"), Id("WAF", "WOAF"), Id("WAS", "WOAS"), Id("WCM", "WCOM"), Id("WCP", "WCOP"),
    Id("WPB", "WPUB"), Id("", "WORS"), Id("", "WPAY"),
];

/// With the length of the body.
#[rustfmt::skip]
pub(super) const FIXED: &[(Id, usize)] = &[
    (Id("REV", "RVRB"), 12), (Id("BUF", "RBUF"), 8), (Id("BUF", "RBUF"), 4), (Id("MCI", "MCDI"), 20),
    (Id("EQU", "EQUA"), 5), (Id("PCS", "PCST"), 4), (Id("", "POSS"), 5), (Id("", "SEEK"), 4),
    (Id("", "SIGN"), 9), (Id("", "RGAD"), 8), (Id("XYZ", "XYZ1"), 3),
];

pub(super) const ROLES: &[&str] = &["producer", "arranger", "engineer", "DJ-mix", "mix", "guitar"];

pub(super) const DESCRIPTIONS: &[&str] = &[
    "track",
    "album",
    "replaygain_track_gain",
    "REPLAYGAIN_ALBUM_PEAK",
    "iTunNORM",
    "iTunSMPB",
    "MusicBrainz Album Id",
    "Acoustid Id",
    "ID3v1 Comment",
    "COMMENT",
    "LYRICS",
    "URL",
];

pub(super) const OWNERS: &[&str] =
    &["http://owner.invalid", "mailto:tags@owner.invalid", "WM/Provider", "PeakValue", "XMP"];
