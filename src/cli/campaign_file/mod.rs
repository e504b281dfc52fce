//! Reads a campaign file, as `docs/nightly.md` describes it.
//!
//! Its keys are the long options of `run`. They are turned into that command line and parsed as
//! one, so that the two cannot come to differ.

mod document;
mod keys;

use std::env;
use std::path::{self, Path, PathBuf};

use super::args::{FileArgs, RunArgs};
use super::catalogue::Catalogue;
use super::spelling::nearest;
use super::{options, recipe, text_file};
use crate::campaign::Plan;
use crate::campaign::series::{Member, Series};
use crate::cli::Error;
use crate::files;
use crate::outdir::TARGETS;
use document::{Document, Section};

/// What is wrong with a campaign file.
#[derive(Debug, thiserror::Error)]
#[error("{file:?}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub(crate) struct Mistake {
    file: PathBuf,
    line: Option<usize>,
    message: String,
}

/// A mistake, by the offset in the text at which it begins.
struct Fault {
    at: Option<usize>,
    message: String,
}

impl Fault {
    fn at(at: usize, message: impl Into<String>) -> Self {
        Self { at: Some(at), message: message.into() }
    }
}

/// Checks the whole file. From here on, this process works in the file's folder.
pub(super) fn read(args: &FileArgs, catalogue: &Catalogue) -> Result<Series, Error> {
    let text = text_file::read(&args.file)?;
    let mistake = |Fault { at, message }| Mistake {
        file: args.file.clone(),
        line: at.map(|at| text_file::line_of(&text, at)),
        message,
    };
    let document = Document::parse(&text, catalogue).map_err(mistake)?;
    let sections = select(&document.targets, &args.target).map_err(mistake)?;
    let outdir = enter_folder(args, document.outdir.as_deref())?;
    let duration = args.duration.or(document.duration);
    let seed = args.seed.unwrap_or_else(recipe::random_seed);

    let member = |section: &Section| {
        let mut plans = Vec::new();
        for format in &section.formats {
            let mut run = section.arguments(format, &document.defaults)?;
            override_with(args, &mut run);
            if duration.is_none() && run.campaign.tries.is_none() {
                return Err(Fault::at(section.at, NO_END));
            }
            run.campaign.outdir = outdir.join(TARGETS).join(&section.name);
            plans.push(options::plan(run, seed, catalogue));
        }
        let plans = match plans.into_iter().collect::<Result<Vec<Plan>, _>>() {
            Ok(mut plans) => Ok((plans.remove(0), plans)),
            Err(error) => Err(section.blame(error)?.to_string()),
        };
        Ok(Member { name: section.name.clone(), share: section.share, plans })
    };
    let members: Vec<_> =
        sections.into_iter().map(member).collect::<Result<_, _>>().map_err(mistake)?;
    let seeds = members.iter().filter_map(|it| Some(it.plans.as_ref().ok()?.0.recipe.seed));
    let seed = seeds.into_iter().next().unwrap_or(seed);
    Ok(Series { file: args.file.clone(), folder: options::here(), outdir, duration, seed, members })
}

const NO_END: &str = "this target would never end; put `duration = \"8h\"` at the top of the file, \
    or give it `tries`";

fn select<'a>(all: &'a [Section], names: &[String]) -> Result<Vec<&'a Section>, Fault> {
    let known = || all.iter().map(|section| &*section.name);
    if let Some(name) = names.iter().find(|&name| known().all(|known| known != name)) {
        let others = nearest(name, known()).map_or_else(
            || format!("it has {}", known().collect::<Vec<_>>().join(", ")),
            |near| format!("did you mean `{near}`?"),
        );
        return Err(Fault { at: None, message: format!("there is no target {name:?}; {others}") });
    }
    Ok(all.iter().filter(|section| names.is_empty() || names.contains(&section.name)).collect())
}

/// Gives the output folder, by a path that means the same here and to the user.
fn enter_folder(args: &FileArgs, in_file: Option<&Path>) -> Result<PathBuf, Error> {
    let folder = args.file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let beside_file = folder.unwrap_or("".as_ref()).join(in_file.unwrap_or("outdir".as_ref()));
    let outdir = args.outdir.clone().unwrap_or(beside_file);
    let Some(folder) = folder else { return Ok(outdir) };
    let outdir = path::absolute(&outdir).map_err(files::writing(&outdir))?;
    env::set_current_dir(folder).map_err(files::reading(folder))?;
    Ok(outdir)
}

fn override_with(args: &FileArgs, run: &mut RunArgs) {
    let campaign = &mut run.campaign;
    campaign.tries = args.tries.or(campaign.tries);
    campaign.jobs = args.jobs.or(campaign.jobs);
    campaign.shard = args.shard.or(campaign.shard);
    campaign.fail_on_new |= args.fail_on_new;
    campaign.same_target |= args.same_target;
    run.model.seed = args.seed.or(run.model.seed);
}
