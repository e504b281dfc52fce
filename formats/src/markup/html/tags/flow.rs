//! The elements of flow content that are not also phrasing content.

use quickfuzz_generate::{Generate, interface};

use super::table::Table;
use crate::markup::html::attribute::{
    Alignment, FormSetting, ItemSetting, ListSetting, MarqueeSetting, RuleSetting,
};
use crate::markup::html::content::{Flow, Metadata, Phrasing};
use crate::markup::html::element::{Element, Markup};
use crate::markup::html::soup::{AnyTag, Soup};
use crate::markup::syntax::{Prose, Url};
use crate::parts::words;

#[interface(pub(in crate::markup::html) Tags)]
impl Flow {
    #[generate(weight = 50)]
    fn p(
        markup: Markup,
        #[generate(chance = 0.2)] alignment: Option<Alignment>,
        #[generate(weight = 8)] content: Vec<Phrasing>,
    ) -> Self {
        Self::Known(Element::new("p", markup).settings(alignment).with(content))
    }

    #[generate(weight = 30)]
    fn div(
        markup: Markup,
        #[generate(chance = 0.2)] alignment: Option<Alignment>,
        #[generate(weight = 4)] content: Vec<Flow>,
    ) -> Self {
        Self::Known(Element::new("div", markup).settings(alignment).with(content))
    }

    /// §4.3.
    #[generate(weight = 30)]
    fn section(
        name: Sectioning,
        markup: Markup,
        #[generate(weight = 4)] content: Vec<Flow>,
    ) -> Self {
        Self::Known(Element::new(name.0, markup).with(content))
    }

    #[generate(weight = 20)]
    fn heading(
        name: Heading,
        markup: Markup,
        #[generate(weight = 3)] content: Vec<Phrasing>,
    ) -> Self {
        Self::Known(Element::new(name.0, markup).with(content))
    }

    #[generate(weight = 10)]
    fn blockquote(
        markup: Markup,
        #[generate(chance = 0.3)] source: Option<Url>,
        content: Vec<Flow>,
    ) -> Self {
        Self::Known(Element::new("blockquote", markup).opt("cite", source).with(content))
    }

    #[generate(weight = 20)]
    fn pre(markup: Markup, #[generate(weight = 4)] content: Vec<Phrasing>) -> Self {
        Self::Known(Element::new("pre", markup).with(content))
    }

    #[generate(weight = 10)]
    fn hr(markup: Markup, #[generate(mean = 0.5)] settings: Vec<RuleSetting>) -> Self {
        Self::Known(Element::new("hr", markup).settings(settings))
    }

    /// §4.4.5 to §4.4.8.
    #[generate(weight = 60)]
    fn list(
        name: ListName,
        markup: Markup,
        #[generate(mean = 0.4)] settings: Vec<ListSetting>,
        #[generate(mean = 1.5)] items: Vec<Item>,
    ) -> Self {
        let items = items.into_iter().map(|Item(markup, setting, content)| {
            Element::new("li", markup).settings(setting).with(content)
        });
        Self::Known(Element::new(name.0, markup).settings(settings).with(items))
    }

    /// §4.4.9.
    #[generate(weight = 40)]
    fn dl(markup: Markup, #[generate(mean = 1)] entries: Vec<Entry>) -> Self {
        let entries = entries.into_iter().flat_map(|Entry([dt, dd], term, description)| {
            [Element::new("dt", dt).with(term), Element::new("dd", dd).with(description)]
        });
        Self::Known(Element::new("dl", markup).with(entries))
    }

    #[generate(weight = 150)]
    fn table(table: Table) -> Self {
        Self::Known(table.element())
    }

    #[generate(weight = 10)]
    fn form(
        markup: Markup,
        #[generate(chance = 0.7)] action: Option<Url>,
        #[generate(mean = 1)] settings: Vec<FormSetting>,
        #[generate(weight = 2)] content: Vec<Flow>,
    ) -> Self {
        Self::Known(
            Element::new("form", markup).opt("action", action).settings(settings).with(content),
        )
    }

    #[generate(weight = 10)]
    fn figure(markup: [Markup; 2], caption: Vec<Phrasing>, content: Vec<Flow>) -> Self {
        Self::Known(captioned(["figure", "figcaption"], markup, caption).with(content))
    }

    #[generate(weight = 10)]
    fn fieldset(markup: [Markup; 2], legend: Vec<Phrasing>, content: Vec<Flow>) -> Self {
        Self::Known(captioned(["fieldset", "legend"], markup, legend).with(content))
    }

    #[generate(weight = 10)]
    fn details(
        markup: [Markup; 2],
        #[generate(chance = 0.5)] open: bool,
        summary: Vec<Phrasing>,
        content: Vec<Flow>,
    ) -> Self {
        let element = captioned(["details", "summary"], markup, summary);
        Self::Known(element.opt("open", open.then_some("")).with(content))
    }

    /// An element whose content may be whatever its parent's may (§3.2.5.3).
    #[generate(weight = 20)]
    fn transparent(
        name: Transparent,
        markup: Markup,
        #[generate(weight = 2)] content: Vec<Flow>,
    ) -> Self {
        Self::Known(Element::new(name.0, markup).with(content))
    }

    /// §16.2.
    #[generate(weight = 20)]
    fn obsolete_block(
        name: ObsoleteBlock,
        markup: Markup,
        #[generate(weight = 2)] content: Vec<Flow>,
    ) -> Self {
        Self::Known(Element::new(name.0, markup).with(content))
    }

    #[generate(weight = 4)]
    fn marquee(markup: Markup, setting: MarqueeSetting, content: Vec<Flow>) -> Self {
        Self::Known(Element::new("marquee", markup).settings([setting]).with(content))
    }

    /// An obsolete element whose content is not markup.
    #[generate(weight = 7)]
    fn verbatim(name: Verbatim, markup: Markup, text: Prose) -> Self {
        Self::Known(Element::new(name.0, markup).child(text))
    }

    /// An element that readers have dropped, or that nothing can close.
    #[generate(exotic, weight = 3)]
    fn abandoned(name: Abandoned, markup: Markup, text: Prose) -> Self {
        Self::Known(Element::new(name.0, markup).child(text))
    }

    #[generate(lie, weight = 0.5)]
    fn metadata(metadata: Metadata) -> Self {
        Self::Known(Element::default().child(metadata))
    }

    #[generate(lie)]
    fn misplaced(name: AnyTag, markup: Markup, #[generate(mean = 2)] content: Vec<Flow>) -> Self {
        Self::Known(Element::new(name.0, markup).with(content))
    }

    #[generate(lie)]
    fn soup(#[generate(len = 1..=3)] soup: Vec<Soup>) -> Self {
        Self::Known(Element::default().with(soup))
    }
}

#[derive(Generate)]
struct Item(
    Markup,
    #[generate(chance = 0.15)] Option<ItemSetting>,
    #[generate(weight = 5)] Vec<Flow>,
);

#[derive(Generate)]
struct Entry([Markup; 2], #[generate(weight = 2)] Vec<Phrasing>, #[generate(weight = 2)] Vec<Flow>);

fn captioned(
    names: [&'static str; 2],
    [outer, inner]: [Markup; 2],
    caption: Vec<Phrasing>,
) -> Element {
    Element::new(names[0], outer).child(Element::new(names[1], inner).with(caption))
}

words! {
    Sectioning = "section article aside nav header footer main address hgroup search dialog";
    Heading = "h1 h2 h3 h4 h5 h6";
    ListName = "ul ul ol ol menu dir";
    Transparent = "a ins del object canvas map noscript template slot video";
    ObsoleteBlock = "center center font listing multicol layer ilayer nolayer nosave applet";
    Verbatim = "xmp noembed noframes";
    Abandoned = "plaintext isindex image nextid command menuitem server comment";
}
