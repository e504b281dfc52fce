//! Attributes, and the values that suit each.

use quickfuzz_generate::Generate;

use crate::markup::css::Declaration;
use crate::markup::syntax::{Prose, Url, pairs};
use crate::parts::{Boundary, Times, Word, words};

/// §3.2.6.
#[derive(Generate)]
pub(super) enum Global {
    #[generate(weight = 2)]
    Id,
    #[generate(weight = 6)]
    Listed(GlobalSetting),
    Title(Prose),
    Data(Word, Prose),
    #[generate(weight = 0.7)]
    Handler(EventName, Script),
    #[generate(weight = 0.7)]
    SimpleStyle(SimpleStyle),
    Style(Box<[Declaration; 1]>),
    #[generate(extreme, weight = 2)]
    Crowd(Times),
}

/// §13.1.2.3. A value that cannot do without quotes gets them.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| *source.pick(&[Self::Double, Self::Single, Self::Bare, Self::Spaced]))]
pub(super) enum Quoting {
    Double,
    Single,
    Bare,
    Spaced,
}

/// Attributes that are wrong for their element, in their value, or in being there twice.
#[derive(Generate)]
pub(super) struct Misapplied(#[generate(len = 1..=5)] pub Vec<WrongAttribute>);

#[derive(Generate)]
pub(super) enum WrongAttribute {
    #[generate(weight = 5)]
    Value(AnyAttribute, AnyValue),
    #[generate(weight = 3)]
    NearMiss(NearMiss),
    Valueless(AnyAttribute),
    Twice(AnyAttribute, AnyValue, AnyValue),
    #[generate(weight = 0.5)]
    Number(AnyAttribute, Boundary),
    #[generate(weight = 0.5)]
    Address(AnyAttribute, Url, AnyValue),
    #[generate(weight = 0.5)]
    Unescaped(AnyAttribute, Prose),
    #[generate(weight = 1.5)]
    Malformed(MalformedAttribute),
}

pairs! {
    pub(super) GlobalSetting = "class = a|b c|é; class = a|MsoNormal|c1; lang xml:lang = en|ja|he|en-GB; dir = ltr|rtl|auto;
        hidden inert autofocus itemscope popover = ; tabindex = 0|-1|3; accesskey = a|1;
        contenteditable draggable spellcheck aria-hidden aria-expanded = true|false; translate = yes|no;
        role = button|presentation|navigation; aria-label slot itemprop = a; aria-describedby itemref = i0;
        is = x-a; itemtype vocab about resource = urn:q.invalid; property typeof = q:a;
        prefix = q: urn:q.invalid|q: urn:q.invalid r: urn:r.invalid";
    pub(super) RootSetting = "lang xml:lang = en|de|ja; dir = ltr|rtl; manifest = q.invalid; version = 5";
    pub(super) BodySetting = "bgcolor text link vlink alink = white|#ff0000|#C0FFEE|Navy; background = q.invalid;
        marginwidth topmargin = 0|8; onload = void 0";
    pub(super) Alignment = "align = left|right|center|justify";
    pub(super) LinkSetting = "target = _blank|_self|_top|a; rel rev = next|noopener noreferrer; download = |a.txt;
        hreflang = en; type = text/html; name = a|b|i0; referrerpolicy = origin; charset = utf-8";
    pub(super) ImageSetting = "width height = 1|32|50%; alt = |a; alt = b; border hspace vspace = 0|2; ismap = ;
        usemap = #m; align = top|middle|bottom|left; loading = lazy; srcset = q.invalid 1x, r.invalid 2x|q.invalid 9w;
        sizes = 50vw; name = a; longdesc lowsrc = q.invalid; crossorigin = anonymous";
    pub(super) MediaSetting = "controls autoplay loop muted = ; preload = none|auto; width height = 32; poster = q.invalid";
    pub(super) TrackSetting = "kind = subtitles|chapters; srclang = en; default = ; type = video/webm; media = print";
    pub(super) EmbedSetting = "width height = 32|100%; type = image/png; name = a; align = left|middle; hspace = 1;
        codebase archive classid = q.invalid; code = a.invalid; declare = ";
    pub(super) FrameSetting = "name = a|b; frameborder = 0|1; scrolling = yes|no|auto; marginwidth = 2;
        noresize allowfullscreen = ; sandbox = |allow-forms; srcdoc = <p>a &lt b";
    pub(super) FramesetSetting = "rows cols = *|50%,*|1*,2*,30|100; border framespacing = 0|4; bordercolor = red";
    pub(super) AreaSetting = "shape = rect|circle|poly|default; coords = 0,0,9,9|5,5,3; alt = a; nohref = ; target = _top";
    pub(super) FontSetting = "size = 1|3|7|+1|-2; color = red|#00ff00|#abc; face = serif|a, b";
    pub(super) RuleSetting = "align = left|center; noshade = ; size = 2; width = 50%|9; color = gray";
    pub(super) BreakSetting = "clear = left|right|all|none";
    pub(super) ListSetting = "type = 1|a|A|i|I|disc|circle|square; start = 0|-3|9; reversed compact = ";
    pub(super) ItemSetting = "value = 0|-1|7; type = disc|square|a";
    pub(super) TableSetting = "border = |0|1; cellpadding cellspacing = 0|4; width height = 100%|80; summary = a;
        align = left|center; bgcolor = silver|#102030; frame = void|box|hsides; rules = none|all|groups";
    pub(super) CellSetting = "colspan = 1|2|3|1000; rowspan = 0|2|3; headers = i0; scope = row|col|rowgroup; abbr axis = a;
        align = left|center|char; valign = top|middle|bottom|baseline; nowrap = ; width height = 9|20%; bgcolor = aqua";
    pub(super) RowSetting = "align = right|justify; valign = top|bottom; char = .; charoff = 2; bgcolor = #ffffff";
    pub(super) ColumnSetting = "span = 1|2|1000; width = 10|2*|30%; align = center; valign = top";
    pub(super) FormSetting = "method = get|post|POST|dialog; enctype = multipart/form-data|text/plain; name = a|f;
        novalidate = ; target = _self; accept-charset = utf-8; autocomplete = on|off";
    pub(super) ControlSetting = "name = a|b; value placeholder = |a|1; disabled required readonly checked multiple = ;
        size maxlength rows cols = 1|20; min max step = 0|1.5|10; pattern = [a-z]+; list form = i0; wrap = hard|soft;
        src formaction = q.invalid; alt = a; accept = image/*";
    pub(super) OptionSetting = "selected disabled = ; value label = |a";
    pub(super) GaugeSetting = "value min low optimum = 0|.5; max high = 1|100";
    pub(super) ScriptSetting = "type = text/javascript|module|application/json; language = JavaScript; async defer nomodule = ;
        src = q.invalid; charset = utf-8";
    pub(super) SheetSetting = "type = text/css; media = screen|print and (color); title = a";
    pub(super) MarqueeSetting = "direction = up|left; behavior = slide|alternate; loop = -1|2; scrollamount = 9";
    pub(super) Meta = "description keywords author = a, b; generator = a|HTML Tidy; viewport = width=device-width";
    pub(super) Pragma = "refresh = 300|9, url=q.invalid; content-language = en; x-ua-compatible = IE=edge;
        content-security-policy = default-src 'none'; content-style-type = text/css";
    pub(super) NearMiss = "align = middle|top|absmiddle|texttop|LEFT|char; valign = left|right|texttop|absbottom|TOP|center;
        color bgcolor = ff0000|#FF0000|#ff|#gggggg|RED|abc|000080; width height cellpadding = 1px|-1|1.5|%|1%%|*;
        size rowspan tabindex cols rows = +|-1|1a|1,2|*; id name = 1a|a b|i0|i1|é|#a||a:b; target = _other|_BLANK|1;
        clear = |both|ALL; shape = square|RECT; scope = all|ROW; scrolling = maybe|YES; dir = up|LTR; method = put|GET;
        type = |z|DISC|A|Text|text/vbscript; lang xml:lang = |EN; checked nowrap selected = no|CHECKED; valuetype = REF|x;
        is = a|x y|-a; prefix = q|q:|q: a r|: a; language = |vbscript; style = |color|a:b|a:b:c; class = |a a;
        href src action = |javascript:void 0|q.invalid\\a b|q.invalid/é|q.invalid/<a>; xmlns = urn:q.invalid;
        charset = |latin1; http-equiv = Content-Type; content = text/html|a; xml:space = preserve";
}

words! {
    pub(super) EventName = "onclick onload onerror onfocus oninput onmouseover onsubmit ontoggle";
    /// These only compute.
    pub(super) Script = "void 0||var a = 1 < 2 && 3;|\n  let b = '<p>' + \"<\\/p>\";\n|<!--\nvar c;\n//-->|\
        //<![CDATA[\nvar d;\n//]]>|var e = '</b>', f = '<';|/* é */ [1].map(g => g);\t\n\n|{\"a\": \"<h\"}|\
        var i = '<\\n', j = '<\\/1', k = '</ ';" by '|';
    pub(super) SimpleStyle = "color: red|font-weight:bold; color:#00f;|margin-left: 2em|display:none|\
        float:left;width:50%|position:absolute;top:-9px|white-space:pre" by '|';
    pub(super) AnyAttribute = "id id name name class style title lang xml:lang dir href src alt type value align valign
        width height size color bgcolor background border clear cols rows colspan rowspan span start target
        method action shape coords scope scrolling checked selected nowrap compact usemap ismap for
        tabindex language charset content http-equiv rel media summary datafld valuetype is prefix xmlns
        onclick data-a aria-busy role unknown HREF x:y";
    pub(super) AnyValue = "| |a|A|0|1|-1|+2|1.5|50%|2*|left|top|all|red|#123456|#12|true|i0|_x|a b| a |a\nb|\n|\
        a\tb  c|é|&amp;|&nosuch;|&#10;|&|<|>|<b>|'|`|\\|javascript:void 0|javascript:'<<<<<<<<<<<<'" by '|';
    pub(super) MalformedAttribute = "=|=a|a=|a==b|a=\"b\"c=d|a=\"b\"\"|\"a\"|'a'|a\"b|a=b\"c|a=b'|a=<b|<|/ a|a=b/|1=2|\
        é=é|a=\"b|a='b>|<% a %>|<?php 1 ?>|a=<% b %>|a=<?b \"c\" ?>|a=<# b #>|a\n=\n'b'|a = b\\|a=`b`" by '|';
}
