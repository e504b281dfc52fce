//! MathML, as foreign content (§4.8.15).

use quickfuzz_generate::Generate;

use crate::markup::html::element::Element;
use crate::parts::Word;
use crate::parts::words;

#[derive(Generate)]
pub(super) enum Formula {
    Token(TokenName, Word),
    #[generate(weight = 0.3)]
    Layout(LayoutName, Box<[Formula; 2]>),
    /// A place where HTML may stand again.
    #[generate(weight = 0.1)]
    Annotation(Word),
}

impl Formula {
    pub fn element(self) -> Element {
        match self {
            Self::Token(name, text) => Element::plain(name.0).child(text),
            Self::Layout(name, parts) => Element::plain(name.0).with(parts.map(Self::element)),
            Self::Annotation(text) => Element::plain("annotation-xml")
                .attr("encoding", "text/html")
                .child(Element::plain("b").child(text)),
        }
    }
}

words! {
    pub(super) TokenName = "mi mn mo ms mtext";
    pub(super) LayoutName = "mrow mfrac msub msup mroot munder mover semantics";
}
