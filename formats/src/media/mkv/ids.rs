//! The identifiers of elements (§5.1), and the optional numbers that some elements can hold.

use std::ops::RangeInclusive;

/// Declares a constant for each.
macro_rules! ids {
    ($($name:ident $id:literal)*) => { $(pub(super) const $name: u32 = $id;)* };
}

ids! {
    EBML 0x1a45_dfa3  EBML_VERSION 0x4286  EBML_READ_VERSION 0x42f7  MAX_ID_LENGTH 0x42f2
    MAX_SIZE_LENGTH 0x42f3  DOC_TYPE 0x4282  DOC_TYPE_VERSION 0x4287  DOC_TYPE_READ_VERSION 0x4285
    VOID 0xec  CRC_32 0xbf

    SEGMENT 0x1853_8067  SEEK_HEAD 0x114d_9b74  SEEK 0x4dbb  SEEK_ID 0x53ab  SEEK_POSITION 0x53ac

    INFO 0x1549_a966  SEGMENT_UUID 0x73a4  PREV_UUID 0x3c_b923  NEXT_UUID 0x3e_b923
    SEGMENT_FAMILY 0x4444  TIMESTAMP_SCALE 0x2a_d7b1  DURATION 0x4489  DATE_UTC 0x4461
    TITLE 0x7ba9  MUXING_APP 0x4d80  WRITING_APP 0x5741

    CLUSTER 0x1f43_b675  TIMESTAMP 0xe7  POSITION 0xa7  PREV_SIZE 0xab  SIMPLE_BLOCK 0xa3
    BLOCK_GROUP 0xa0  BLOCK 0xa1  BLOCK_ADDITIONS 0x75a1  BLOCK_MORE 0xa6  BLOCK_ADDITIONAL 0xa5
    BLOCK_ADD_ID 0xee  BLOCK_DURATION 0x9b  REFERENCE_BLOCK 0xfb  DISCARD_PADDING 0x75a2

    TRACKS 0x1654_ae6b  TRACK_ENTRY 0xae  TRACK_NUMBER 0xd7  TRACK_UID 0x73c5  TRACK_TYPE 0x83
    FLAG_LACING 0x9c  DEFAULT_DURATION 0x23_e383  MAX_BLOCK_ADDITION_ID 0x55ee
    BLOCK_ADDITION_MAPPING 0x41e4  BLOCK_ADD_ID_VALUE 0x41f0  BLOCK_ADD_ID_TYPE 0x41e7
    NAME 0x536e  LANGUAGE 0x22_b59c  LANGUAGE_BCP47 0x22_b59d  CODEC_ID 0x86  CODEC_PRIVATE 0x63a2
    CODEC_NAME 0x25_8688  CODEC_DELAY 0x56aa  SEEK_PRE_ROLL 0x56bb  TRACK_OPERATION 0xe2
    TRACK_COMBINE_PLANES 0xe3  TRACK_PLANE 0xe4  TRACK_PLANE_UID 0xe5  TRACK_PLANE_TYPE 0xe6

    VIDEO 0xe0  PIXEL_WIDTH 0xb0  PIXEL_HEIGHT 0xba  UNCOMPRESSED_FOURCC 0x2e_b524  COLOUR 0x55b0
    MASTERING_METADATA 0x55d0  PRIMARY_R_CHROMATICITY_X 0x55d1  PROJECTION 0x7670
    PROJECTION_TYPE 0x7671  PROJECTION_PRIVATE 0x7672  PROJECTION_POSE_YAW 0x7673

    AUDIO 0xe1  SAMPLING_FREQUENCY 0xb5  OUTPUT_SAMPLING_FREQUENCY 0x78b5  CHANNELS 0x9f
    BIT_DEPTH 0x6264

    CONTENT_ENCODINGS 0x6d80  CONTENT_ENCODING 0x6240  CONTENT_ENCODING_ORDER 0x5031
    CONTENT_ENCODING_SCOPE 0x5032  CONTENT_ENCODING_TYPE 0x5033  CONTENT_COMPRESSION 0x5034
    CONTENT_COMP_ALGO 0x4254  CONTENT_COMP_SETTINGS 0x4255  CONTENT_ENCRYPTION 0x5035
    CONTENT_ENC_ALGO 0x47e1  CONTENT_ENC_KEY_ID 0x47e2  CONTENT_ENC_AES_SETTINGS 0x47e7
    AES_SETTINGS_CIPHER_MODE 0x47e8

    CUES 0x1c53_bb6b  CUE_POINT 0xbb  CUE_TIME 0xb3  CUE_TRACK_POSITIONS 0xb7  CUE_TRACK 0xf7
    CUE_CLUSTER_POSITION 0xf1  CUE_RELATIVE_POSITION 0xf0  CUE_DURATION 0xb2
    CUE_BLOCK_NUMBER 0x5378

    ATTACHMENTS 0x1941_a469  ATTACHED_FILE 0x61a7  FILE_DESCRIPTION 0x467e  FILE_NAME 0x466e
    FILE_MEDIA_TYPE 0x4660  FILE_DATA 0x465c  FILE_UID 0x46ae

    CHAPTERS 0x1043_a770  EDITION_ENTRY 0x45b9  CHAPTER_ATOM 0xb6  CHAPTER_UID 0x73c4
    CHAPTER_STRING_UID 0x5654  CHAPTER_TIME_START 0x91  CHAPTER_TIME_END 0x92
    CHAPTER_SEGMENT_UUID 0x6e67  CHAPTER_TRACK 0x8f  CHAPTER_TRACK_UID 0x89  CHAPTER_DISPLAY 0x80
    CHAP_STRING 0x85  CHAP_LANGUAGE 0x437c  CHAP_COUNTRY 0x437e  CHAP_PROCESS 0x6944
    CHAP_PROCESS_CODEC_ID 0x6955  CHAP_PROCESS_COMMAND 0x6911  CHAP_PROCESS_TIME 0x6922
    CHAP_PROCESS_DATA 0x6933

    TAGS 0x1254_c367  TAG 0x7373  TARGETS 0x63c0  TARGET_TYPE_VALUE 0x68ca  TAG_TRACK_UID 0x63c5
    TAG_CHAPTER_UID 0x63c4  TAG_ATTACHMENT_UID 0x63c6  SIMPLE_TAG 0x67c8  TAG_NAME 0x45a3
    TAG_LANGUAGE 0x447a  TAG_DEFAULT 0x4484  TAG_STRING 0x4487  TAG_BINARY 0x4485
}

/// Elements that hold an unsigned number, each with its usual values.
pub(super) type Settings = &'static [(u32, RangeInclusive<u64>)];

pub(super) const TRACK_SETTINGS: Settings = &[
    (0xb9, 0..=1),   // FlagEnabled
    (0x88, 0..=1),   // FlagDefault
    (0x55aa, 0..=1), // FlagForced
    (0x55ab, 0..=1), // FlagHearingImpaired
    (0x55ac, 0..=1), // FlagVisualImpaired
    (0x55ad, 0..=1), // FlagTextDescriptions
    (0x55ae, 0..=1), // FlagOriginal
    (0x55af, 0..=1), // FlagCommentary
    (0x6de7, 0..=2), // MinCache
    (0xaa, 0..=1),   // CodecDecodeAll
];

pub(super) const VIDEO_SETTINGS: Settings = &[
    (0x9a, 0..=2),    // FlagInterlaced
    (0x9d, 0..=2),    // FieldOrder
    (0x53b8, 0..=14), // StereoMode
    (0x53c0, 0..=0),  // AlphaMode
    (0x54aa, 0..=1),  // PixelCropBottom
    (0x54bb, 0..=0),  // PixelCropTop
    (0x54cc, 0..=0),  // PixelCropLeft
    (0x54dd, 0..=1),  // PixelCropRight
    (0x54b0, 1..=64), // DisplayWidth
    (0x54ba, 1..=64), // DisplayHeight
    (0x54b2, 0..=4),  // DisplayUnit
];

pub(super) const COLOUR_SETTINGS: Settings = &[
    (0x55b1, 4..=10),  // MatrixCoefficients
    (0x55b2, 0..=16),  // BitsPerChannel
    (0x55b3, 0..=1),   // ChromaSubsamplingHorz
    (0x55b4, 0..=1),   // ChromaSubsamplingVert
    (0x55b5, 0..=1),   // CbSubsamplingHorz
    (0x55b6, 0..=1),   // CbSubsamplingVert
    (0x55b7, 0..=2),   // ChromaSitingHorz
    (0x55b8, 0..=2),   // ChromaSitingVert
    (0x55b9, 0..=3),   // Range
    (0x55ba, 4..=18),  // TransferCharacteristics
    (0x55bb, 4..=12),  // Primaries
    (0x55bc, 0..=255), // MaxCLL
    (0x55bd, 0..=255), // MaxFALL
];

pub(super) const EDITION_SETTINGS: Settings = &[
    (0x45bc, 1..=9), // EditionUID
    (0x45bd, 0..=1), // EditionFlagHidden
    (0x45db, 0..=1), // EditionFlagDefault
    (0x45dd, 0..=1), // EditionFlagOrdered
];

pub(super) const CHAPTER_SETTINGS: Settings = &[
    (0x98, 0..=1),     // ChapterFlagHidden
    (0x4598, 0..=1),   // ChapterFlagEnabled
    (0x63c3, 10..=70), // ChapterPhysicalEquiv
];
