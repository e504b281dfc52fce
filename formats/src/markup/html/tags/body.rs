//! Frames (§16.3.2), which take the place of `body`.

use quickfuzz_generate::{Generate, interface};

use crate::markup::html::attribute::{FrameSetting, FramesetSetting};
use crate::markup::html::content::{Body, Flow};
use crate::markup::html::element::{Element, Markup};
use crate::markup::html::soup::Soup;
use crate::markup::syntax::Url;
use crate::parts::Word;

#[interface(pub(in crate::markup::html) Tags)]
impl Body {
    #[generate(weight = 20)]
    fn frameset(frames: Frameset) -> Self {
        Self::Frames(frames.element())
    }

    /// Frames with more after them than a reader of frames expects.
    #[generate(lie, weight = 2)]
    fn frameset_and_body(
        frames: Frameset,
        fallback: Markup,
        #[generate(chance = 0.6)] between: Option<Soup>,
        #[generate(chance = 0.5)] inside: Option<Soup>,
        #[generate(mean = 1)] content: Vec<Flow>,
    ) -> Self {
        let fallback = Element::new("noframes", fallback).with(inside).with(content);
        Self::Frames(Element::default().child(frames.element()).with(between).child(fallback))
    }
}

#[derive(Generate)]
struct Frameset {
    markup: Markup,
    settings: [FramesetSetting; 2],
    #[generate(len = 1..=3)]
    frames: Vec<Frame>,
}

#[derive(Generate)]
enum Frame {
    #[generate(weight = 0.4)]
    Single(Markup, Url, #[generate(mean = 1)] Vec<FrameSetting>),
    #[generate(weight = 0.05)]
    Nested(Frameset),
    #[generate(weight = 0.2)]
    Fallback(Markup, Word),
}

impl Frameset {
    fn element(self) -> Element {
        let frames = self.frames.into_iter().map(|frame| match frame {
            Frame::Single(markup, source, settings) => {
                Element::new("frame", markup).attr("src", source).settings(settings)
            }
            Frame::Nested(frames) => frames.element(),
            Frame::Fallback(markup, text) => Element::new("noframes", markup)
                .child(Element::plain("body").child(Element::plain("p").child(text))),
        });
        Element::new("frameset", self.markup).settings(self.settings).with(frames)
    }
}
