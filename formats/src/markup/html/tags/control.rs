//! The choices of a `select` (§4.10.9, §4.10.10).

use quickfuzz_generate::Generate;

use crate::markup::html::attribute::OptionSetting;
use crate::markup::html::element::{Element, Markup};
use crate::markup::syntax::Prose;
use crate::parts::Word;

#[derive(Generate)]
pub(super) enum Choices {
    Single(Choice),
    #[generate(weight = 0.4)]
    Group(Markup, Word, #[generate(mean = 1.5)] Vec<Choice>),
}

#[derive(Generate)]
pub(super) struct Choice(Markup, #[generate(mean = 0.7)] Vec<OptionSetting>, Prose);

impl Choices {
    pub fn element(self) -> Element {
        match self {
            Self::Single(choice) => choice.element(),
            Self::Group(markup, label, choices) => Element::new("optgroup", markup)
                .attr("label", label)
                .with(choices.into_iter().map(Choice::element)),
        }
    }
}

impl Choice {
    pub fn element(self) -> Element {
        Element::new("option", self.0).settings(self.1).child(self.2)
    }
}
