//! Interactive forms (§12.7).

use quickfuzz_generate::Generate;

use super::annotations::DeviceColour;
use super::body::Body;
use super::catalog::Date;
use super::fonts::Font;
use super::navigation::Action;
use crate::document::imaging::{Dict, Flaws, Object, array, dict};
use crate::parts::{Blob, Claim, Phrase, Unicode, Word, words};

#[derive(Generate)]
pub(super) struct Field {
    name: Word,
    kind: FieldKind,
    appearance: Appearance,
    lineage: Lineage,
    #[generate(chance = 0.6)]
    colours: Option<[DeviceColour; 2]>,
    #[generate(chance = 0.3, range = 0..=3)]
    quarter_turns: Option<i32>,
    #[generate(chance = 0.15)]
    trigger: Option<(Trigger, Action)>,
}

#[derive(Generate)]
enum FieldKind {
    PushButton(Phrase),
    CheckBox(#[generate(chance = 0.6)] bool),
    RadioButton(#[generate(chance = 0.6)] bool),
    #[generate(weight = 3)]
    Text {
        value: Unicode,
        /// Plain, of many lines, a password, a comb, or rich text.
        #[generate(with = |source| *source.pick(&[0, 1 << 12, 1 << 12, 1 << 13, 1 << 24, 1 << 25]))]
        flags: u32,
        #[generate(range = 1..=30)]
        longest: u8,
    },
    Choice {
        options: [Word; 3],
        /// A list, a list of many choices, or a combo box.
        #[generate(with = |source| *source.pick(&[0, 1 << 21, 1 << 17, 3 << 17]))]
        flags: u32,
    },
    Unsigned,
    /// The signature is not one.
    #[generate(lie)]
    Signed(Blob, [Claim; 2], Date),
}

#[derive(Generate)]
enum Lineage {
    /// The field and its widget are one dictionary.
    #[generate(weight = 2)]
    Merged,
    Inherited(Flaws),
    #[generate(lie)]
    OwnParent,
}

/// Variable text (§12.7.3.3).
#[derive(Generate)]
pub(super) struct Appearance {
    font: FormFont,
    /// Zero fits the text to its box.
    #[generate(with = |source| *source.pick(&[12, 0, 6, 24]))]
    size: u8,
    colour: FormColour,
    #[generate(range = 0..=2)]
    quadding: u8,
}

words! {
    pub(crate) FormFont = ["Helv", "TiRo", "Cour", "ZaDb", "Symb"];
    pub(crate) FormColour = ["0 g", "1 0 0 rg", "0 1 1 0 k", ""];
    pub(crate) Trigger = ["K", "F", "V", "C", "E", "X", "D", "U", "Fo", "Bl"];
}

impl Appearance {
    pub fn entries(&self) -> Dict {
        let operators = format!("/{} {} Tf {}", self.font.0, self.size, self.colour.0);
        dict! { DA: Object::string(operators), Q: self.quadding }
    }
}

impl Field {
    /// The entries of the widget annotation that is to be the object `number`.
    pub fn widget(&self, body: &mut Body, number: usize) -> Dict {
        let mut field =
            dict! { T: &self.name }.and(self.kind.entries()).and(self.appearance.entries());
        if let Some((trigger, action)) = &self.trigger {
            field.set("AA", Dict(vec![(trigger.0.into(), action.object(body))]));
        }
        let caption =
            if let FieldKind::PushButton(caption) = &self.kind { Some(caption) } else { None };
        let characteristics = dict! {
            BC: self.colours.map(|it| it[0]),
            BG: self.colours.map(|it| it[1]),
            R: self.quarter_turns.map(|turns| 90 * turns),
            CA: caption,
        };
        let (widget, own) =
            (dict! { Subtype: "Widget", MK: characteristics }, Object::Reference(number));
        let (listed, entries) = match self.lineage {
            Lineage::Merged => (own, field),
            Lineage::OwnParent => (own.clone(), dict! { Parent: own.clone(), Kids: [own] }),
            Lineage::Inherited(flaws) => {
                let parent = body.add(flaws.on(field.and(dict! { Kids: [own] })));
                (parent.clone(), dict! { Parent: parent })
            }
        };
        body.fields.push(listed);
        widget.and(entries)
    }
}

impl FieldKind {
    fn entries(&self) -> Dict {
        let state = |is_on: &bool| if *is_on { "Yes" } else { "Off" };
        match self {
            Self::PushButton(_) => dict! { FT: "Btn", Ff: 1 << 16 },
            Self::CheckBox(is_on) => dict! { FT: "Btn", V: state(is_on) },
            Self::RadioButton(is_on) => dict! { FT: "Btn", Ff: 3 << 14, V: state(is_on) },
            Self::Text { value, flags, longest } => {
                dict! { FT: "Tx", V: value, DV: value, Ff: *flags, MaxLen: *longest }
            }
            Self::Choice { options: [first, second, third], flags } => dict! {
                FT: "Ch", Ff: *flags, Opt: array![first, [second, third]], V: first, I: [0], TI: 0,
            },
            Self::Unsigned => dict! { FT: "Sig", Lock: dict! { Action: "All" } },
            Self::Signed(contents, [gap, rest], date) => {
                let signature = dict! {
                    Type: "Sig",
                    Filter: "Adobe.PPKLite",
                    SubFilter: "adbe.pkcs7.detached",
                    ByteRange: [0, 100, gap.u32(200), rest.u32(100)],
                    Contents: Object::String(contents.bytes()),
                    M: date,
                };
                dict! { FT: "Sig", V: Object::from(signature).indirect() }
            }
        }
    }
}

/// The interactive form dictionary, if the pages have any field.
pub(super) fn form(body: &Body, needs_appearances: bool) -> Option<Dict> {
    (!body.fields.is_empty()).then(|| {
        let fonts = dict! {
            Helv: Font::plain("Helvetica"),
            TiRo: Font::plain("Times-Roman"),
            Cour: Font::plain("Courier"),
            ZaDb: Font::plain("ZapfDingbats"),
            Symb: Font::plain("Symbol"),
        };
        dict! {
            Fields: Object::Array(body.fields.clone()),
            NeedAppearances: needs_appearances,
            DR: dict! { Font: fonts },
            DA: Object::string("/Helv 0 Tf 0 g"),
            CO: [body.fields[0].clone()],
        }
    })
}
