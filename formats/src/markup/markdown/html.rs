//! HTML blocks (§4.6) and raw HTML (§6.6).

use quickfuzz_generate::Generate;

use super::inline::Text;
use super::link::{Casing, LabelPart, Separation};
use crate::parts::{Word, words};

#[derive(Generate)]
pub(super) enum HtmlBlock {
    /// Condition 1: an element whose content may have blank lines.
    Verbatim(VerbatimName, Casing, Vec<Attribute>, Content, Text),
    /// Conditions 2 to 7: any markup at the start of a line, and what follows it there.
    #[generate(weight = 4)]
    Markup(Markup, #[generate(chance = 0.4)] Option<Content>),
}

#[derive(Generate)]
pub(super) enum Markup {
    #[generate(weight = 4)]
    OpenTag {
        name: TagName,
        attributes: Vec<Attribute>,
        space: Separation,
        #[generate(chance = 0.2)]
        is_empty: bool,
    },
    #[generate(weight = 2)]
    ClosingTag(TagName, Separation),
    Comment(Content),
    ProcessingInstruction(Content),
    Declaration(DeclarationName, Content),
    Cdata(Content),
    /// Versions of the specification disagree on these.
    #[generate(weight = 0.2)]
    ShortComment(ShortComment),
    #[generate(lie)]
    Unclosed(Opener, Content),
}

#[derive(Generate)]
pub(super) enum TagName {
    /// One that begins a block under condition 6.
    #[generate(weight = 3)]
    Block(BlockName, Casing),
    Inline(InlineName, Casing),
    /// The start of a block's name, with a letter of its own after it.
    Similar(BlockName, #[generate(range = 1..=10)] usize, #[generate(range = 'a'..='z')] char),
    Custom(Word),
}

#[derive(Generate)]
pub(super) struct Attribute {
    pub before: Separation,
    pub name: (Word, NameEnd),
    #[generate(chance = 0.8)]
    pub value: Option<AttributeValue>,
}

#[derive(Generate)]
pub(super) struct AttributeValue {
    /// Around the `=`.
    pub space: Separation,
    pub quote: Quote,
    #[generate(len = 1..=2)]
    pub text: Vec<Text>,
}

#[derive(Generate)]
pub(super) struct Content(#[generate(mean = 2)] pub Vec<ContentPart>);

#[derive(Generate)]
pub(super) enum ContentPart {
    #[generate(weight = 2)]
    Text(LabelPart),
    /// The start of what would end it, or a blank line.
    NearEnd(NearEnd),
}

words! {
    pub(super) VerbatimName = "pre script style textarea";
    pub(super) BlockName = "address article aside base basefont blockquote body caption center
        col colgroup dd details dialog dir div dl dt fieldset figcaption figure footer form frame
        frameset h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link main menu menuitem
        nav noframes ol optgroup option p param search section source summary table tbody td
        tfoot th thead title tr track ul";
    pub(super) InlineName = "a b br code del em img span sub xmp noembed plaintext pre script
        style textarea";
    pub(super) DeclarationName = "DOCTYPE ELEMENT A doctype";
    pub(super) ShortComment = "<!--> <!---> <!----> <!--a--b--> <!--a--->";
    pub(super) Opener = [
        "<!--", "<?", "<!A ", "<![CDATA[", "<pre>", "<script ", "<a b=\"", "<a b='", "<a b=",
        "</a",
    ];
    pub(super) NameEnd = "||||-a|:b|_.0" by '|';
    pub(super) Quote = "\"|\"|'|" by '|';
    pub(super) NearEnd = [
        "-", "--", "->", "?", "]", "]]", "]>", "<", "</", "</p", "</pr", "</s", "</scrip",
        "</styl", "</textare", "</pre", "\n\n",
    ];
}
