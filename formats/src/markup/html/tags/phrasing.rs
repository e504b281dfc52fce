//! The elements of phrasing content.

use quickfuzz_generate::interface;

use super::control::{Choice, Choices};
use super::math::Formula;
use crate::markup::html::attribute::{
    AreaSetting, BreakSetting, ControlSetting, EmbedSetting, FontSetting, FrameSetting,
    GaugeSetting, ImageSetting, LinkSetting, MediaSetting, Script, ScriptSetting, TrackSetting,
};
use crate::markup::html::content::{Flow, Phrasing};
use crate::markup::html::element::{Element, Markup};
use crate::markup::html::soup::Soup;
use crate::markup::svg;
use crate::markup::syntax::{Prose, Url};
use crate::parts::{Word, words};

#[interface(pub(in crate::markup::html) Tags)]
impl Phrasing {
    /// One of the elements that a reader opens again after they are cut off (§13.2.4.3).
    #[generate(weight = 60)]
    fn formatting(
        name: Formatting,
        markup: Markup,
        #[generate(weight = 9)] content: Vec<Phrasing>,
    ) -> Self {
        Self::Known(Element::new(name.0, markup).with(content))
    }

    /// §4.5.
    #[generate(weight = 40)]
    fn text_level(
        name: TextLevel,
        markup: Markup,
        #[generate(weight = 5)] content: Vec<Phrasing>,
    ) -> Self {
        Self::Known(Element::new(name.0, markup).with(content))
    }

    #[generate(weight = 30)]
    fn a(
        markup: Markup,
        #[generate(chance = 0.7)] target: Option<Url>,
        #[generate(mean = 1)] settings: Vec<LinkSetting>,
        #[generate(weight = 4)] content: Vec<Phrasing>,
    ) -> Self {
        Self::Known(Element::new("a", markup).opt("href", target).settings(settings).with(content))
    }

    #[generate(weight = 20)]
    fn font(
        markup: Markup,
        #[generate(mean = 1)] settings: Vec<FontSetting>,
        #[generate(weight = 3)] content: Vec<Phrasing>,
    ) -> Self {
        Self::Known(Element::new("font", markup).settings(settings).with(content))
    }

    #[generate(weight = 15)]
    fn br(markup: Markup, #[generate(chance = 0.15)] setting: Option<BreakSetting>) -> Self {
        Self::Known(Element::new("br", markup).settings(setting))
    }

    #[generate(weight = 7)]
    fn marker(name: Marker, markup: Markup) -> Self {
        Self::Known(Element::new(name.0, markup))
    }

    /// §4.7, §4.5.14.
    #[generate(weight = 10)]
    fn dated(name: Dated, markup: Markup, time: Time, content: Vec<Phrasing>) -> Self {
        Self::Known(Element::new(name.0, markup).attr("datetime", time).with(content))
    }

    #[generate(weight = 5)]
    fn ruby(markup: [Markup; 2], base: Vec<Phrasing>, reading: Word) -> Self {
        let [ruby, rt] = markup;
        let bracket = |text: &'static str| Element::plain("rp").child(text);
        let annotation = [bracket("("), Element::new("rt", rt).child(reading), bracket(")")];
        Self::Known(Element::new("ruby", ruby).with(base).with(annotation))
    }

    #[generate(weight = 20)]
    fn img(markup: Markup, source: Url, #[generate(mean = 2)] settings: Vec<ImageSetting>) -> Self {
        Self::Known(Element::new("img", markup).attr("src", source).settings(settings))
    }

    #[generate(weight = 6)]
    fn picture(markup: [Markup; 2], sources: [Url; 2]) -> Self {
        let ([picture, source], [preferred, fallback]) = (markup, sources);
        let source = Element::new("source", source).attr("srcset", preferred);
        let image = Element::plain("img").attr("src", fallback).attr("alt", "");
        Self::Known(Element::new("picture", picture).with([source, image]))
    }

    /// §4.8.13.
    #[generate(weight = 15)]
    fn map(
        markup: Markup,
        #[generate(mean = 1.5)] areas: Vec<(Markup, Url, [AreaSetting; 2])>,
    ) -> Self {
        let areas = areas.into_iter().map(|(markup, target, settings)| {
            Element::new("area", markup).attr("href", target).settings(settings)
        });
        Self::Known(Element::new("map", markup).attr("name", "m").with(areas))
    }

    /// §4.8.8 to §4.8.10.
    #[generate(weight = 7)]
    fn media(
        name: Media,
        markup: Markup,
        #[generate(mean = 1)] settings: Vec<MediaSetting>,
        #[generate(mean = 1)] tracks: Vec<(Track, Markup, Url, TrackSetting)>,
        fallback: Vec<Phrasing>,
    ) -> Self {
        let tracks = tracks.into_iter().map(|(name, markup, source, setting)| {
            Element::new(name.0, markup).attr("src", source).settings([setting])
        });
        Self::Known(Element::new(name.0, markup).settings(settings).with(tracks).with(fallback))
    }

    #[generate(weight = 10)]
    fn object(
        name: Object,
        markup: Markup,
        source: Url,
        #[generate(mean = 1)] settings: Vec<EmbedSetting>,
        #[generate(mean = 1)] parameters: Vec<(Markup, Word)>,
        fallback: Vec<Phrasing>,
    ) -> Self {
        let parameter = |(markup, name)| Element::new("param", markup).attr("name", name);
        let element = Element::new(name.0, markup).attr("data", source).settings(settings);
        Self::Known(element.with(parameters.into_iter().map(parameter)).with(fallback))
    }

    #[generate(weight = 4)]
    fn embed(markup: Markup, source: Url, setting: EmbedSetting) -> Self {
        Self::Known(Element::new("embed", markup).attr("src", source).settings([setting]))
    }

    #[generate(weight = 5)]
    fn iframe(
        markup: Markup,
        source: Url,
        #[generate(mean = 1)] settings: Vec<FrameSetting>,
    ) -> Self {
        Self::Known(Element::new("iframe", markup).attr("src", source).settings(settings))
    }

    /// §4.10.5.
    #[generate(weight = 20)]
    fn input(
        markup: Markup,
        kind: InputType,
        #[generate(mean = 1.5)] settings: Vec<ControlSetting>,
    ) -> Self {
        Self::Known(Element::new("input", markup).attr("type", kind).settings(settings))
    }

    #[generate(weight = 10)]
    fn control(
        name: Control,
        markup: Markup,
        #[generate(mean = 0.5)] settings: Vec<ControlSetting>,
        content: Vec<Phrasing>,
    ) -> Self {
        Self::Known(Element::new(name.0, markup).settings(settings).with(content))
    }

    #[generate(weight = 30)]
    fn select(
        markup: Markup,
        #[generate(mean = 0.5)] settings: Vec<ControlSetting>,
        #[generate(mean = 1.5)] choices: Vec<Choices>,
    ) -> Self {
        let choices = choices.into_iter().map(Choices::element);
        Self::Known(Element::new("select", markup).settings(settings).with(choices))
    }

    #[generate(weight = 10)]
    fn datalist(markup: Markup, #[generate(mean = 1.5)] choices: Vec<Choice>) -> Self {
        Self::Known(Element::new("datalist", markup).with(choices.into_iter().map(Choice::element)))
    }

    #[generate(weight = 10)]
    fn textarea(
        markup: Markup,
        #[generate(mean = 1)] settings: Vec<ControlSetting>,
        text: Prose,
    ) -> Self {
        Self::Known(Element::new("textarea", markup).settings(settings).child(text))
    }

    #[generate(weight = 4)]
    fn gauge(name: Gauge, markup: Markup, settings: [GaugeSetting; 2], text: Word) -> Self {
        Self::Known(Element::new(name.0, markup).settings(settings).child(text))
    }

    #[generate(weight = 10)]
    fn script(
        markup: Markup,
        #[generate(mean = 1)] settings: Vec<ScriptSetting>,
        code: Script,
    ) -> Self {
        Self::Known(Element::new("script", markup).settings(settings).child(code))
    }

    #[generate(weight = 1)]
    fn svg(drawing: svg::Inline) -> Self {
        Self::Known(Element::default().child(drawing))
    }

    #[generate(weight = 5)]
    fn math(markup: Markup, #[generate(mean = 1.5)] formulas: Vec<Formula>) -> Self {
        Self::Known(Element::new("math", markup).with(formulas.into_iter().map(Formula::element)))
    }

    /// Flow content where only phrasing content may stand.
    #[generate(lie)]
    fn blocks(#[generate(len = 1..=3)] content: Vec<Flow>) -> Self {
        Self::Known(Element::default().with(content))
    }

    #[generate(lie)]
    fn inline_soup(soup: Soup) -> Self {
        Self::Known(Element::default().child(soup))
    }
}

words! {
    Formatting = "b b i i em strong u s small big code tt strike nobr";
    TextLevel = "span span span abbr acronym bdi bdo blink cite data dfn kbd mark q samp sub sup var canvas
        noscript spacer";
    Marker = "wbr keygen basefont bgsound";
    Dated = "ins del time";
    Time = "2001-02-03 2001-02-03T04:05:06.789Z 2001-W05 04:05 PT4H";
    Media = "video audio";
    Track = "source track";
    Object = "object object applet";
    InputType = "text hidden search tel url email password date month week time datetime-local number range
        color checkbox radio file submit image reset button";
    Control = "button label output";
    Gauge = "meter progress";
}
