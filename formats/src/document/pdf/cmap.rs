//! CMaps: from codes to character identifiers (§9.7.5), and to Unicode (§9.10.3).

use quickfuzz_generate::Generate;

use super::body::Body;
use crate::Output;
use crate::document::imaging::{Dialect, Dict, Filters, Flaws, Object, Printer, Style, dict};
use crate::parts::{Boundary, Claim, Order, words};

#[derive(Generate)]
pub(super) enum CMap {
    #[generate(weight = 2)]
    Predefined(CMapName),
    Embedded {
        is_vertical: bool,
        #[generate(chance = 0.3)]
        parent: Option<CMapName>,
        /// Codes have one, two, three or four bytes.
        has_mixed_lengths: bool,
        mappings: Mappings,
    },
    #[generate(lie)]
    OwnParent(Mappings),
}

#[derive(Generate)]
pub(super) struct ToUnicode(Mappings);

#[derive(Generate)]
pub(super) struct Mappings {
    /// They may overlap.
    #[generate(len = 1..=8)]
    entries: Vec<Mapping>,
    count: Claim,
    operands: Flaws,
    order: Order,
    filters: Filters,
}

#[derive(Generate)]
struct Mapping {
    #[generate(range = 80..=125)]
    code: u32,
    /// The number of further codes, if it is a range.
    #[generate(chance = 0.6, range = 0..=12)]
    span: Option<u32>,
    target: Target,
    #[generate(lie)]
    last_code: Option<Boundary>,
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Target(source.pick::<&[u16]>(TARGETS)))]
struct Target(&'static [u16]);

/// In UTF-16. A character identifier is the first unit.
const TARGETS: &[&[u16]] =
    &[&[1], &[2], &[0x41], &[0x61], &[0x4e00], &[0x66, 0x69], &[0xd83d, 0xde00], &[0x61; 9]];

words! {
    pub(crate) CMapName = [
        "Identity-H", "Identity-H", "Identity-H", "Identity-V", "Identity-V", "UniJIS-UTF16-H",
        "90ms-RKSJ-V", "GBK-EUC-H", "UniGB-UCS2-H", "ETen-B5-H", "UniKS-UCS2-V",
    ];
}

/// The operands of the entries between `begin` and `end` with this suffix.
type Section = (&'static str, usize, Vec<Object>);

impl CMap {
    pub fn object(&self, body: &mut Body) -> Object {
        match self {
            Self::Predefined(name) => (*name).into(),
            Self::Embedded { is_vertical, parent, has_mixed_lengths, mappings } => {
                let mode = u8::from(*is_vertical);
                let used = parent.map(|name| format!("/{} usecmap\n", name.0)).unwrap_or_default();
                let mixed: [&[u8]; 8] = [
                    b"\0\0",
                    b"\0\xff",
                    b" ",
                    b"\x7f",
                    b"\x80\0\0",
                    b"\xbf\xff\xff",
                    b"\xc0\0\0\0",
                    b"\xff\xff\xff\xff",
                ];
                let spaces =
                    if *has_mixed_lengths { &mixed[..] } else { &[b"\0\0", &b"\xff\xff"[..]] };
                let entries =
                    dict! { Type: "CMap", CMapName: "Own", WMode: mode, UseCMap: *parent };
                let settings = format!("{used}/WMode {mode} def /CMapType 1 def");
                mappings.stream(body, entries, &settings, spaces, false)
            }
            Self::OwnParent(mappings) => {
                let entries = dict! { Type: "CMap", UseCMap: Object::Itself };
                mappings.stream(body, entries, "/Own usecmap", &[b"\0\0", b"\xff\xff"], false)
            }
        }
    }
}

impl ToUnicode {
    pub fn object(&self, body: &mut Body, code_len: usize) -> Object {
        let spaces = [&[0; 2][..code_len], &[0xff; 2][..code_len]];
        self.0.stream(body, Dict::default(), "/CMapType 2 def", &spaces, true)
    }
}

impl Mappings {
    /// `spaces` has the first and the last code of each code space.
    fn stream(
        &self,
        body: &mut Body,
        entries: Dict,
        settings: &str,
        spaces: &[&[u8]],
        to_unicode: bool,
    ) -> Object {
        let bounds = spaces.iter().map(Object::string).collect();
        let mut sections = vec![("codespacerange", spaces.len() / 2, bounds)];
        sections.extend(self.entries.iter().map(|it| it.section(spaces[0].len(), to_unicode)));
        self.operands.on_one_of(&mut sections.iter_mut().map(|it| &mut it.2).collect::<Vec<_>>());
        self.order.apply(&mut sections);
        let data = body.data(|out| self.write(out, settings, &sections));
        entries.stream(data, self.filters).into()
    }

    fn write(&self, out: &mut Output, settings: &str, sections: &[Section]) {
        let printer = Printer::new(Dialect::Pdf, Style::HEXADECIMAL);
        out.put("/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n");
        writeln!(out, "/CMapName /Own def {settings}");
        for (kind, count, operands) in sections {
            writeln!(out, "{} begin{kind}", self.count.u32(*count));
            operands.iter().for_each(|operand| printer.object(out, operand));
            writeln!(out, "\nend{kind}");
        }
        out.put("endcmap CMapName currentdict /CMap defineresource pop end end\n");
    }
}

impl Mapping {
    fn section(&self, code_len: usize, to_unicode: bool) -> Section {
        let code = |code: u32| Object::string(&code.to_be_bytes()[4 - code_len..]);
        let units = self.target.0;
        let target = match to_unicode {
            true => Object::String(units.iter().flat_map(|unit| unit.to_be_bytes()).collect()),
            false => units[0].into(),
        };
        let last = match (self.last_code, self.span) {
            (Some(boundary), _) => Object::string((boundary.value(32) as u32).to_be_bytes()),
            (None, Some(span)) => code(self.code + span),
            (None, None) => {
                let kind = if to_unicode { "bfchar" } else { "cidchar" };
                return (kind, 1, vec![code(self.code), target]);
            }
        };
        let (kind, target) = match (to_unicode, self.span) {
            (true, Some(span @ 0..=3)) => {
                ("bfrange", Object::list(vec![target; span as usize + 1]))
            }
            (true, _) => ("bfrange", target),
            (false, Some(0)) => ("notdefrange", target),
            (false, _) => ("cidrange", target),
        };
        (kind, 1, vec![code(self.code), last, target])
    }
}
