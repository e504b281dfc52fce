//! The operators of DICTs, which are the keys of their entries (appendix H).

use super::charstring::ESCAPE;

/// Declares a constant for each.
macro_rules! keys {
    ($($name:ident = $code:expr;)*) => { $(pub(super) const $name: u16 = $code;)* };
}

// Those of a Top DICT (tables 9 and 10). Only version 2 has a variation store.
keys! {
    VERSION = 0;
    NOTICE = 1;
    FULL_NAME = 2;
    FAMILY_NAME = 3;
    WEIGHT = 4;
    FONT_BBOX = 5;
    UNIQUE_ID = 13;
    CHARSET = 15;
    ENCODING = 16;
    CHARSTRINGS = 17;
    PRIVATE = 18;
    VARIATION_STORE = 24;
    COPYRIGHT = ESCAPE;
    IS_FIXED_PITCH = ESCAPE | 1;
    ITALIC_ANGLE = ESCAPE | 2;
    UNDERLINE_POSITION = ESCAPE | 3;
    UNDERLINE_THICKNESS = ESCAPE | 4;
    FONT_MATRIX = ESCAPE | 7;
    STROKE_WIDTH = ESCAPE | 8;
    ROS = ESCAPE | 30;
    CID_COUNT = ESCAPE | 34;
    FD_ARRAY = ESCAPE | 36;
    FD_SELECT = ESCAPE | 37;
}

// Those of a Private DICT (table 23). Only version 2 has `blend`.
keys! {
    BLUE_VALUES = 6;
    OTHER_BLUES = 7;
    FAMILY_BLUES = 8;
    FAMILY_OTHER_BLUES = 9;
    STD_HW = 10;
    STD_VW = 11;
    SUBRS = 19;
    DEFAULT_WIDTH_X = 20;
    NOMINAL_WIDTH_X = 21;
    BLEND = 23;
    BLUE_SCALE = ESCAPE | 9;
    BLUE_SHIFT = ESCAPE | 10;
    BLUE_FUZZ = ESCAPE | 11;
    STEM_SNAP_H = ESCAPE | 12;
    STEM_SNAP_V = ESCAPE | 13;
    LANGUAGE_GROUP = ESCAPE | 17;
    INITIAL_RANDOM_SEED = ESCAPE | 19;
}
