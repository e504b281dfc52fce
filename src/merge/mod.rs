//! Joins output folders of the same target, as `docs/cluster.md` describes it.
//!
//! Counts are kept by campaign, so a folder that is merged twice, or that began as a copy of
//! another, counts once. A merge that was killed can therefore simply be made again.

mod findings;
mod totals;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::outdir::{Contents, Error, Outdir, TARGETS};
use crate::{report, text};

/// A folder to take from.
struct Source {
    root: PathBuf,
    contents: Contents,
}

/// What the user should know of a merge.
pub(crate) struct Remarks {
    pub warnings: Vec<String>,
    /// A message for each damaged file of the sources. Its finding was left out.
    pub damaged: Vec<String>,
}

/// Nothing is written unless all the folders are of one target.
pub(crate) fn run(into: &Path, sources: &[PathBuf], same_target: bool) -> Result<Remarks, Error> {
    let read = |root: &PathBuf| Ok(Source { root: root.clone(), contents: Contents::read(root)? });
    let sources = sources.iter().map(read).collect::<Result<Vec<_>, Error>>()?;
    let owner = sources.iter().find_map(|source| source.contents.owner());
    let claim = |root: &Path, contents: &Contents| {
        owner.as_ref().map_or(Ok(()), |owner| owner.claim(root, contents, same_target))
    };
    sources.iter().try_for_each(|source| claim(&source.root, &source.contents))?;
    let outdir = Outdir::open(into)?;
    let own = outdir.contents()?;
    claim(into, &own)?;

    let (campaign, mut warnings) = totals::join(own.campaign, &sources);
    // With this the folder is an output folder, whenever we are killed.
    outdir.write_campaign(&campaign)?;
    let mut damaged = findings::join(&outdir, own.findings, &sources)?;
    let mut targets = BTreeMap::<_, Vec<_>>::new();
    for Source { root, contents } in &sources {
        outdir.adopt_corpus(root)?;
        for (name, _) in &contents.targets {
            targets.entry(name).or_default().push(root.join(TARGETS).join(name));
        }
        damaged.extend(contents.unreadable.iter().map(|(_, cause)| cause.clone()));
    }
    for (name, sources) in targets {
        let inner = run(&into.join(TARGETS).join(name), &sources, same_target)?;
        warnings.extend(inner.warnings.iter().map(|it| format!("{}: {it}", text::safe(name))));
        damaged.extend(inner.damaged);
    }
    report::html::refresh(&outdir)?;
    // What cannot be read is seen from the root, and again from its target's folder.
    damaged.sort();
    damaged.dedup();
    Ok(Remarks { warnings, damaged })
}
