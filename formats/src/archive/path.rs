//! The paths of an archive's members, and the targets of its links.
//!
//! Archivers unpack these. A path that leaves the folder therefore goes straight to a made-up
//! name, and no lie may cut it short of that name.

use std::ops::Range;

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Claim, Times, Unicode, Word};

/// What a path outside the folder is called.
const MADE_UP: &str = "quickfuzz-made-up-";

/// Later paths build only on those up to this length, so that one extreme is not multiplied.
const MAX_VISIBLE: usize = 600;

/// Names that mean something to a shell, a terminal or another file system.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "-x", " a ", "a\nb", "a\tb", "*?[a]", "%s%n", "\x1b[1ma", "a:b", "a;1", "a,fff", ".a", "a.",
    "a\\b", "a\"b'", "._a", "UPPER.TXT", "a\x7f",
];

#[derive(Generate)]
pub(super) enum Path {
    #[generate(weight = 4)]
    Top(Name),
    /// Below an earlier folder or link.
    #[generate(weight = 3)]
    Below(u8, Name),
    /// Below folders that have no members of their own.
    Implied(#[generate(len = 2..=4)] Vec<Word>),
    Dotted(Word),
    /// Around the lengths of tar's fields.
    Long {
        #[generate(range = 0..=160)]
        folder: u8,
        #[generate(range = 94..=104)]
        name: u8,
    },
    #[generate(weight = 0.3)]
    Deep(#[generate(range = 10..=150)] u8),
    /// The path of an earlier member, which this one replaces.
    #[generate(weight = 0.5)]
    Again(u8),
    #[generate(lie, weight = 2)]
    Outside(Escape),
    #[generate(lie, weight = 0.3)]
    Empty,
    #[generate(lie, weight = 0.3)]
    WithNul(Word, Word),
    #[generate(lie, weight = 0.3)]
    DoubledSlashes(Word),
    /// Around `PATH_MAX`.
    #[generate(extreme)]
    VeryDeep(#[generate(range = 2000..=2100)] u16),
    #[generate(extreme)]
    Bottomless(Times),
    #[generate(extreme)]
    Endless(Times),
}

#[derive(Generate)]
pub(super) enum Name {
    #[generate(weight = 3)]
    Bare(Word),
    #[generate(weight = 2)]
    Suffixed(Word, #[generate(with = |s| *s.pick(&["txt", "c", "exe", "gz", "bat"]))] &'static str),
    Utf8(Unicode),
    #[generate(weight = 0.5)]
    Legacy(Word, #[generate(range = 0x80..=0xff)] u8),
    #[generate(weight = 0.5)]
    Awkward(#[generate(with = |source| *source.pick(AWKWARD))] &'static str),
}

/// A way out of the folder, to a made-up name.
#[derive(Generate)]
pub(super) enum Escape {
    Absolute(Word),
    Parent(#[generate(range = 1..=4)] u8, Word),
    DownThenUp(Word),
    #[generate(weight = 0.4)]
    Backslashes(Word),
    #[generate(weight = 0.4)]
    Drive(Word),
}

/// What a link points at.
#[derive(Generate)]
pub(super) enum Target {
    #[generate(weight = 4)]
    Earlier(u8),
    Dangling(Word),
    Long(#[generate(range = 95..=260)] u16),
    /// The shortest cycle.
    #[generate(weight = 0.5)]
    Itself,
    #[generate(lie, weight = 3)]
    Outside(Escape),
    #[generate(lie, weight = 0.5)]
    Empty,
    #[generate(extreme)]
    Endless(Times),
}

/// The members so far, which later paths and links refer to.
#[derive(Default)]
pub(super) struct Tree {
    /// The paths, end to end.
    bytes: Vec<u8>,
    paths: Vec<Range<usize>>,
    parents: Vec<Range<usize>>,
}

impl Tree {
    pub fn add(&mut self, path: &[u8], is_parent: bool) {
        if (1..=MAX_VISIBLE).contains(&path.len()) {
            let place = self.bytes.len()..self.bytes.len() + path.len();
            self.bytes.reserve(MAX_VISIBLE.saturating_sub(self.bytes.len()));
            self.bytes.extend_from_slice(path);
            self.parents.extend(is_parent.then(|| place.clone()));
            self.paths.push(place);
        }
    }

    fn path(&self, index: u8) -> &[u8] {
        self.earlier(&self.paths, index)
    }

    fn parent(&self, index: u8) -> &[u8] {
        self.earlier(&self.parents, index)
    }

    /// Counted from the latest, so that a small index is a near neighbour.
    fn earlier(&self, places: &[Range<usize>], index: u8) -> &[u8] {
        let place = places.iter().nth_back(usize::from(index) % places.len().max(1));
        place.map_or(b"first", |place| &self.bytes[place.clone()])
    }
}

fn deep(levels: usize) -> Vec<u8> {
    ("d/".repeat(levels) + "deep").into_bytes()
}

/// A path is written several times in some formats, so it takes a small share of the room.
fn share(times: Times, out: &Output) -> usize {
    times.fitting(out, 28)
}

impl Path {
    pub fn resolve(&self, tree: &Tree, out: &Output) -> Vec<u8> {
        match self {
            Self::Top(name) => name.bytes(),
            Self::Below(parent, name) => [tree.parent(*parent), b"/", &name.bytes()].concat(),
            Self::Implied(words) => {
                words.iter().map(|word| word.as_bytes()).collect::<Vec<_>>().join(&b'/')
            }
            Self::Dotted(word) => ["./", word].concat().into_bytes(),
            Self::Long { folder, name } => {
                let slash = if *folder == 0 { "" } else { "/" };
                ("f".repeat((*folder).into()) + slash + &"n".repeat((*name).into())).into_bytes()
            }
            Self::Deep(levels) => deep((*levels).into()),
            Self::Again(index) => tree.path(*index).to_vec(),
            Self::Outside(escape) => escape.bytes(),
            Self::Empty => Vec::new(),
            Self::WithNul(before, after) => format!("{before}\0{after}").into_bytes(),
            Self::DoubledSlashes(word) => format!("{word}//.//{word}//").into_bytes(),
            Self::VeryDeep(levels) => deep((*levels).into()),
            Self::Bottomless(times) => deep(share(*times, out)),
            Self::Endless(times) => vec![b'n'; share(*times, out)],
        }
    }
}

impl Name {
    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Bare(word) => word.as_bytes().to_vec(),
            Self::Suffixed(word, suffix) => [word, ".", suffix].concat().into_bytes(),
            Self::Utf8(text) => {
                let harmless = |byte| if b"/\\.".contains(&byte) { b'_' } else { byte };
                "é".bytes().chain(text.bytes().map(harmless)).collect()
            }
            Self::Legacy(word, byte) => [word.as_bytes(), &[*byte]].concat(),
            Self::Awkward(name) => name.as_bytes().to_vec(),
        }
    }
}

impl Escape {
    fn bytes(&self) -> Vec<u8> {
        let (way, word) = match self {
            Self::Absolute(word) => ("/".to_owned(), word),
            Self::Parent(levels, word) => ("../".repeat((*levels).into()), word),
            Self::DownThenUp(word) => (format!("{word}/../../"), word),
            Self::Backslashes(word) => ("..\\".to_owned(), word),
            Self::Drive(word) => ("Q:\\".to_owned(), word),
        };
        format!("{way}{MADE_UP}{word}").into_bytes()
    }
}

impl Target {
    pub fn resolve(&self, own_path: &[u8], tree: &Tree, out: &Output) -> Vec<u8> {
        match self {
            Self::Earlier(index) => tree.path(*index).to_vec(),
            Self::Dangling(word) => word.as_bytes().to_vec(),
            Self::Long(len) => vec![b't'; (*len).into()],
            Self::Itself => own_path.rsplit(|&byte| byte == b'/').next().unwrap_or_default().into(),
            Self::Outside(escape) => escape.bytes(),
            Self::Empty => Vec::new(),
            Self::Endless(times) => vec![b't'; share(*times, out)],
        }
    }
}

/// Whether `bytes` hold a path that leaves the folder.
pub(super) fn escapes(bytes: &[u8]) -> bool {
    let made_up = MADE_UP.as_bytes();
    memchr::memchr_iter(made_up[0], bytes).any(|at| bytes[at..].starts_with(made_up))
}

/// `claim`, as the length of `bytes`; but the truth if they hold a path that leaves the folder,
/// which cut short would be `/` or `..`.
pub(super) fn harmless(claim: Claim, bytes: &[u8]) -> Claim {
    if matches!(claim, Claim::True) || escapes(bytes) { Claim::True } else { claim }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::{Generator, Profile};

    use super::*;

    /// Whether the path goes above its folder, and then to anything but a made-up name.
    fn may_be_real(path: &[u8]) -> bool {
        let path = String::from_utf8_lossy(path).replace('\\', "/");
        let way_out = path.rfind("..").map(|at| at + 2).or(path.starts_with('/').then_some(0));
        way_out.is_some_and(|end| !path[end..].starts_with(&format!("/{MADE_UP}")))
    }

    #[test]
    fn paths_and_links_leave_the_folder_only_for_made_up_names() {
        let builder = Generator::<[(Path, Target); 6]>::builder();
        let generator = builder.profile(Profile::Hostile).build().unwrap();
        let (out, mut outside) = (Output::new(1 << 14), 0);
        for seed in 0..3000 {
            let mut tree = Tree::default();
            for (path, target) in generator.generate(seed) {
                let path = path.resolve(&tree, &out);
                for path in [&path, &target.resolve(&path, &tree, &out)] {
                    assert!(!may_be_real(path), "{}", path.escape_ascii());
                    outside += usize::from(escapes(path));
                }
                tree.add(&path, true);
            }
        }
        assert!(outside > 1000, "{outside}");
    }
}
