//! The elements of `head` (§4.2).

use quickfuzz_generate::interface;

use crate::markup::css::Rule;
use crate::markup::html::attribute::{Meta, Pragma, Script, ScriptSetting, SheetSetting};
use crate::markup::html::content::Metadata;
use crate::markup::html::element::{Element, Markup};
use crate::markup::html::soup::Soup;
use crate::markup::syntax::{Url, pairs};
use crate::parts::words;

#[interface(pub(in crate::markup::html) Tags)]
impl Metadata {
    #[generate(weight = 5)]
    fn meta(markup: Markup, entry: Meta) -> Self {
        let element = Element::new("meta", markup).attr("name", entry.0.name);
        Self::Known(element.attr("content", entry.0.value))
    }

    #[generate(weight = 5)]
    fn pragma(markup: Markup, entry: Pragma) -> Self {
        let element = Element::new("meta", markup).attr("http-equiv", entry.0.name);
        Self::Known(element.attr("content", entry.0.value))
    }

    #[generate(weight = 5)]
    fn link(
        markup: Markup,
        relation: Relation,
        target: Url,
        #[generate(mean = 1)] settings: Vec<SheetSetting>,
    ) -> Self {
        let element = Element::new("link", markup).attr("rel", relation).attr("href", target);
        Self::Known(element.settings(settings))
    }

    #[generate(weight = 2.5)]
    fn base(markup: Markup, target: Url) -> Self {
        Self::Known(Element::new("base", markup).attr("href", target))
    }

    #[generate(weight = 5)]
    fn style(
        markup: Markup,
        #[generate(mean = 1)] settings: Vec<SheetSetting>,
        #[generate(len = 0..=2)] rules: Vec<Rule>,
    ) -> Self {
        Self::Known(Element::new("style", markup).settings(settings).child(rules))
    }

    #[generate(weight = 5)]
    fn script(
        markup: Markup,
        #[generate(mean = 1)] settings: Vec<ScriptSetting>,
        code: Script,
    ) -> Self {
        Self::Known(Element::new("script", markup).settings(settings).child(code))
    }

    #[generate(weight = 1.5)]
    fn noscript(markup: Markup, sheet: Url) -> Self {
        let link = Element::plain("link").attr("rel", "stylesheet").attr("href", sheet);
        Self::Known(Element::new("noscript", markup).child(link))
    }

    /// A second statement of the encoding, or half of one.
    #[generate(lie, weight = 2)]
    fn encoding(markup: Markup, #[generate(len = 1..=3)] parts: Vec<EncodingPart>) -> Self {
        Self::Known(Element::new("meta", markup).settings(parts))
    }

    #[generate(lie, weight = 4)]
    fn head_soup(soup: Soup) -> Self {
        Self::Known(Element::default().child(soup))
    }
}

pairs! {
    EncodingPart = "http-equiv = Content-Type|content-type|; content = |text/html|charset=utf-8;
        charset = utf-8|UTF-16|";
}

words! {
    Relation = "stylesheet|icon|alternate stylesheet|preload|canonical" by '|';
}
