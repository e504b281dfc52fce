//! The fields that describe an image without bearing on how it is decoded.
//!
//! They are leaves: as variants, their number would swamp the tuning.

use std::fmt;

use quickfuzz_generate::{Generate, Source};

use self::Shape::{Choice, Date, Fixed, Numbers, Text, Texts};
use super::Type::{
    self, Ascii, Byte, Double, Float, Long, Rational, Short, SignedRational, SignedShort, Undefined,
};
use super::encode::Ratio;

/// A tag with legal values.
pub(crate) struct Field {
    name: &'static str,
    pub(super) tag: u16,
    pub(super) kind: Type,
    pub(super) values: Vec<Ratio>,
}

enum Shape {
    /// A few words.
    Text,
    /// One of these.
    Texts(Type, &'static [&'static str]),
    Date,
    /// One short in this range.
    Choice(i64, i64),
    Numbers(Type, usize),
    Fixed(Type, &'static [i64]),
}

type Table = &'static [(u16, &'static str, Shape)];

macro_rules! vocabularies {
    ($($name:ident $table:ident)*) => {$(
        #[derive(Debug, Generate)]
        #[generate(with = |source| $name(field(source, $table)))]
        pub(crate) struct $name(Field);

        impl AsRef<Field> for $name {
            fn as_ref(&self) -> &Field {
                &self.0
            }
        }
    )*};
}

vocabularies!(ImageField IMAGE PhotoField PHOTO GpsField GPS InteropField INTEROP);

fn field(source: &mut Source<'_>, table: Table) -> Field {
    let (tag, name, shape) = source.pick(table);
    let text = |kind, text: &[u8]| {
        let end = (kind == Ascii).then_some(&0);
        (kind, text.iter().chain(end).map(|&byte| (byte.into(), 1)).collect())
    };
    let (kind, values) = match *shape {
        Text => {
            let len = source.count(8.0, 200);
            let letter = |byte: u8| if byte < 40 { b' ' } else { b'a' + byte % 26 };
            text(Ascii, &source.bytes(len).into_iter().map(letter).collect::<Vec<_>>())
        }
        Texts(kind, texts) => text(kind, source.pick(texts).as_bytes()),
        Date => {
            let [year, month, day, hour] =
                [1970..=2040, 1..=12, 1..=28, 0..=23].map(|range| source.int(range));
            text(Ascii, format!("{year}:{month:02}:{day:02} {hour:02}:30:59").as_bytes())
        }
        Choice(low, high) => (Short, vec![(source.int(low..=high), 1)]),
        Numbers(kind, count) => (kind, (0..count).map(|_| number(source, kind)).collect()),
        Fixed(kind, values) => (kind, values.iter().map(|&value| (value, 1)).collect()),
    };
    Field { name, tag: *tag, kind, values }
}

fn number(source: &mut Source<'_>, kind: Type) -> Ratio {
    let is_signed = matches!(kind, SignedShort | SignedRational | Float | Double);
    let is_whole = matches!(kind, Byte | Undefined | Short | SignedShort | Long);
    let numerator = source.int(if is_signed { -255 } else { 0 }..=255);
    (numerator, if is_whole { 1 } else { *source.pick(&[1, 3, 10, 1000]) })
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.name)?;
        if matches!(self.kind, Ascii | Undefined) {
            let bytes: Vec<_> = self.values.iter().map(|value| value.0 as u8).collect();
            return write!(f, " \"{}\"", bytes.escape_ascii());
        }
        self.values.iter().try_for_each(|value| match value {
            (whole, 1) => write!(f, " {whole}"),
            (numerator, denominator) => write!(f, " {numerator}/{denominator}"),
        })
    }
}

const XMP: &str = "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF \
    xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'/></x:xmpmeta>";

/// TIFF 6.0, with the additions of TIFF/EP, TIFF-FX, GeoTIFF, DNG and some vendors.
const IMAGE: Table = &[
    (255, "SubfileType", Choice(1, 3)),
    (263, "Threshholding", Choice(1, 3)),
    (264, "CellWidth", Choice(1, 8)),
    (265, "CellLength", Choice(1, 8)),
    (269, "DocumentName", Text),
    (270, "ImageDescription", Text),
    (271, "Make", Texts(Ascii, &["Canon", "NIKON CORPORATION", "OLYMPUS", "FUJIFILM", "SONY"])),
    (272, "Model", Text),
    (274, "Orientation", Choice(1, 8)),
    (282, "XResolution", Numbers(Rational, 1)),
    (283, "YResolution", Numbers(Rational, 1)),
    (285, "PageName", Text),
    (286, "XPosition", Numbers(Rational, 1)),
    (287, "YPosition", Numbers(Rational, 1)),
    (290, "GrayResponseUnit", Choice(1, 5)),
    (296, "ResolutionUnit", Choice(1, 3)),
    (297, "PageNumber", Numbers(Short, 2)),
    (305, "Software", Text),
    (306, "DateTime", Date),
    (315, "Artist", Text),
    (316, "HostComputer", Texts(Ascii, &["scanner.invalid"])),
    (318, "WhitePoint", Numbers(Rational, 2)),
    (319, "PrimaryChromaticities", Numbers(Rational, 6)),
    (321, "HalftoneHints", Numbers(Short, 2)),
    (337, "TargetPrinter", Text),
    (343, "ClipPath", Numbers(Byte, 6)),
    (344, "XClipPathUnits", Numbers(Long, 1)),
    (401, "ProfileType", Fixed(Long, &[1])),
    (402, "FaxProfile", Fixed(Byte, &[1])),
    (404, "VersionYear", Texts(Byte, &["1998"])),
    (405, "ModeNumber", Numbers(Byte, 1)),
    (434, "ImageBaseColor", Numbers(Short, 3)),
    (559, "StripRowCounts", Numbers(Long, 2)),
    (700, "XMP", Texts(Byte, &[XMP])),
    (18246, "Rating", Choice(0, 5)),
    (33300, "PixarImageFullWidth", Numbers(Long, 1)),
    (33304, "PixarFieldOfViewCotangent", Numbers(Float, 1)),
    (33305, "PixarMatrixWorldToScreen", Numbers(Float, 16)),
    (33421, "CFARepeatPatternDim", Fixed(Short, &[2, 2])),
    (33422, "CFAPattern", Fixed(Byte, &[0, 1, 1, 2])),
    (33432, "Copyright", Text),
    (33550, "ModelPixelScale", Numbers(Double, 3)),
    (33723, "IPTC", Texts(Undefined, &["\x1c\x02\0\0\x02\0\x04\x1c\x02\x05\0\x04name"])),
    (33922, "ModelTiepoint", Numbers(Double, 6)),
    (34377, "Photoshop", Texts(Byte, &["8BIM\x04\x0a\0\0\0\0\0\x01\x01\0"])),
    (34735, "GeoKeyDirectory", Fixed(Short, &[1, 1, 0, 2, 1024, 0, 1, 2, 2048, 0, 1, 4326])),
    (34908, "FaxRecvParams", Numbers(Long, 1)),
    (34909, "FaxSubAddress", Text),
    (37439, "StoNits", Numbers(Double, 1)),
    (40091, "XPTitle", Texts(Byte, &["t\0i\0t\0l\0e\0\0\0"])),
    (42113, "GDALNoData", Texts(Ascii, &["0", "-9999", "nan"])),
    (50341, "PrintIM", Texts(Undefined, &["PrintIM\x000300\0\0\0\0"])),
    (50706, "DNGVersion", Fixed(Byte, &[1, 4, 0, 0])),
    (50708, "UniqueCameraModel", Text),
    (50712, "LinearizationTable", Numbers(Short, 8)),
    (50713, "BlackLevelRepeatDim", Fixed(Short, &[1, 1])),
    (50714, "BlackLevel", Numbers(Rational, 1)),
    (50717, "WhiteLevel", Numbers(Long, 1)),
    (50718, "DefaultScale", Numbers(Rational, 2)),
    (50721, "ColorMatrix1", Numbers(SignedRational, 9)),
    (50728, "AsShotNeutral", Numbers(Rational, 3)),
    (50730, "BaselineExposure", Numbers(SignedRational, 1)),
    (50740, "DNGPrivateData", Numbers(Byte, 9)),
    (50829, "ActiveArea", Numbers(Long, 4)),
    (50830, "MaskedAreas", Numbers(Long, 4)),
];

/// Exif 2.32 §4.6.5.
const PHOTO: Table = &[
    (33434, "ExposureTime", Numbers(Rational, 1)),
    (33437, "FNumber", Numbers(Rational, 1)),
    (34850, "ExposureProgram", Choice(0, 8)),
    (34852, "SpectralSensitivity", Text),
    (34855, "PhotographicSensitivity", Numbers(Short, 2)),
    (34856, "OECF", Numbers(Undefined, 14)),
    (34858, "TimeZoneOffset", Numbers(SignedShort, 2)),
    (34864, "SensitivityType", Choice(0, 7)),
    (34867, "ISOSpeed", Numbers(Long, 1)),
    (36867, "DateTimeOriginal", Date),
    (36868, "DateTimeDigitized", Date),
    (36880, "OffsetTime", Texts(Ascii, &["+00:00", "-09:30", "   :  "])),
    (37121, "ComponentsConfiguration", Fixed(Undefined, &[1, 2, 3, 0])),
    (37122, "CompressedBitsPerPixel", Numbers(Rational, 1)),
    (37377, "ShutterSpeedValue", Numbers(SignedRational, 1)),
    (37378, "ApertureValue", Numbers(Rational, 1)),
    (37379, "BrightnessValue", Numbers(SignedRational, 1)),
    (37380, "ExposureBiasValue", Numbers(SignedRational, 1)),
    (37381, "MaxApertureValue", Numbers(Rational, 1)),
    (37382, "SubjectDistance", Numbers(Rational, 1)),
    (37383, "MeteringMode", Choice(0, 6)),
    (37384, "LightSource", Choice(0, 24)),
    (37385, "Flash", Choice(0, 95)),
    (37386, "FocalLength", Numbers(Rational, 1)),
    (37396, "SubjectArea", Numbers(Short, 4)),
    (37510, "UserComment", Texts(Undefined, COMMENTS)),
    (37520, "SubSecTime", Texts(Ascii, &["0", "123", "99  "])),
    (37888, "Temperature", Numbers(SignedRational, 1)),
    (40960, "FlashpixVersion", Texts(Undefined, &["0100"])),
    (40961, "ColorSpace", Choice(1, 2)),
    (40962, "PixelXDimension", Numbers(Long, 1)),
    (40963, "PixelYDimension", Numbers(Long, 1)),
    (41486, "FocalPlaneXResolution", Numbers(Rational, 1)),
    (41488, "FocalPlaneResolutionUnit", Choice(1, 5)),
    (41492, "SubjectLocation", Numbers(Short, 2)),
    (41495, "SensingMethod", Choice(1, 8)),
    (41728, "FileSource", Fixed(Undefined, &[3])),
    (41729, "SceneType", Fixed(Undefined, &[1])),
    (41730, "CFAPattern", Fixed(Undefined, &[0, 2, 0, 2, 0, 1, 1, 2])),
    (41985, "CustomRendered", Choice(0, 1)),
    (41986, "ExposureMode", Choice(0, 2)),
    (41987, "WhiteBalance", Choice(0, 1)),
    (41988, "DigitalZoomRatio", Numbers(Rational, 1)),
    (41989, "FocalLengthIn35mmFilm", Choice(0, 600)),
    (41990, "SceneCaptureType", Choice(0, 3)),
    (41991, "GainControl", Choice(0, 4)),
    (41992, "Contrast", Choice(0, 2)),
    (41996, "SubjectDistanceRange", Choice(0, 3)),
    (42016, "ImageUniqueID", Texts(Ascii, &["0123456789abcdef0123456789abcdef"])),
    (42034, "LensSpecification", Numbers(Rational, 4)),
    (42036, "LensModel", Text),
    (42080, "CompositeImage", Choice(0, 3)),
    (42240, "Gamma", Numbers(Rational, 1)),
];

/// Text after the eight bytes that name its character set.
const COMMENTS: &[&str] =
    &["ASCII\0\0\0note", "UNICODE\0\0n\0o", "JIS\0\0\0\0\0$\"$$", "\0\0\0\0\0\0\0\0note"];

/// Exif 2.32 §4.6.6.
const GPS: Table = &[
    (1, "GPSLatitudeRef", Texts(Ascii, &["N", "S"])),
    (2, "GPSLatitude", Numbers(Rational, 3)),
    (3, "GPSLongitudeRef", Texts(Ascii, &["E", "W"])),
    (4, "GPSLongitude", Numbers(Rational, 3)),
    (5, "GPSAltitudeRef", Fixed(Byte, &[1])),
    (6, "GPSAltitude", Numbers(Rational, 1)),
    (7, "GPSTimeStamp", Numbers(Rational, 3)),
    (8, "GPSSatellites", Text),
    (9, "GPSStatus", Texts(Ascii, &["A", "V"])),
    (10, "GPSMeasureMode", Texts(Ascii, &["2", "3"])),
    (12, "GPSSpeedRef", Texts(Ascii, &["K", "M", "N"])),
    (13, "GPSSpeed", Numbers(Rational, 1)),
    (16, "GPSImgDirectionRef", Texts(Ascii, &["T", "M"])),
    (17, "GPSImgDirection", Numbers(Rational, 1)),
    (18, "GPSMapDatum", Texts(Ascii, &["WGS-84", "TOKYO"])),
    (20, "GPSDestLatitude", Numbers(Rational, 3)),
    (27, "GPSProcessingMethod", Texts(Undefined, COMMENTS)),
    (29, "GPSDateStamp", Texts(Ascii, &["2024:02:29"])),
    (30, "GPSDifferential", Choice(0, 1)),
];

/// Exif 2.32 §4.6.7.
const INTEROP: Table = &[
    (1, "InteroperabilityIndex", Texts(Ascii, &["R98", "THM", "R03"])),
    (2, "InteroperabilityVersion", Texts(Undefined, &["0100"])),
    (4097, "RelatedImageWidth", Numbers(Long, 1)),
];
