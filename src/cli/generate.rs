//! `quickfuzz gen`: writes the cases to files instead of running a target on them.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use serde::Serialize;

use super::args::GenArgs;
use super::catalogue::Catalogue;
use super::{Error, options, recipe};
use crate::cases::{Action, Case, Share, Supply};
use crate::outdir::schema::Skips;
use crate::progress::Progress;
use crate::text::{self, counted};
use crate::workers::{self, Stop, lock};
use crate::{campaign, files, report, terminal};

#[derive(Serialize)]
struct Summary {
    format: &'static str,
    /// What the files are called in a sentence.
    #[serde(skip)]
    name: String,
    seed: u64,
    folder: String,
    #[serde(flatten)]
    written: Written,
    elapsed_seconds: f64,
    #[serde(flatten)]
    skips: Skips,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Written {
    files: u64,
    bytes: u64,
}

pub(super) fn run(args: GenArgs, catalogue: &Catalogue, json: bool) -> Result<(), Error> {
    let summary = generate(args, catalogue)?;
    if json {
        return Ok(terminal::print_json(&summary)?);
    }
    let mut lines = vec![format!(
        "Wrote {} ({}) to {}, seed {}",
        counted(summary.written.files, &format!("{} file", text::safe(&summary.name))),
        indicatif::HumanBytes(summary.written.bytes),
        text::path(Path::new(&summary.folder)),
        summary.seed,
    )];
    lines.extend(report::campaign::skips(&summary.skips));
    Ok(terminal::print(&lines.join("\n"))?)
}

fn generate(args: GenArgs, catalogue: &Catalogue) -> Result<Summary, Error> {
    let (stop, progress, started) = (Stop::on_signals()?, Progress::new(), Instant::now());
    let usual = &[Action::None];
    let recipe = recipe::with_actions(args.model, args.action, usual, &args.material, catalogue)?;
    let supply =
        Supply::new(&recipe, &recipe, Share::new(None, Some(args.count)), &stop, &progress)?;
    fs::create_dir_all(&args.outdir).map_err(files::writing(&args.outdir))?;

    let written = Mutex::new(Written::default());
    let write = |cases: &mut dyn Iterator<Item = Case>| {
        for case in cases {
            let name =
                format!("{:06}.{}", case.purpose.index().unwrap_or_default(), recipe.extension);
            let path = args.outdir.join(name);
            fs::write(&path, case.input()).map_err(files::writing(&path))?;
            let mut written = lock(&written);
            written.files += 1;
            written.bytes += case.input().len() as u64;
        }
        Ok::<_, Error>(())
    };
    workers::run(
        options::jobs(args.jobs, Some(args.count)),
        &stop,
        || supply.serve(write),
        || {
            let files = text::number(lock(&written).files);
            progress.show(&format!("{files} of {}", counted(args.count, "file")));
            Ok(())
        },
    )?;
    supply.check_encoder()?;
    if stop.is_raised() {
        progress.warn("stopped by a signal, so some of the files are missing".to_owned());
    }

    Ok(Summary {
        format: recipe.format.name(),
        name: recipe.name().to_owned(),
        seed: recipe.seed,
        folder: args.outdir.to_string_lossy().into_owned(),
        written: *lock(&written),
        elapsed_seconds: started.elapsed().as_secs_f64(),
        skips: campaign::skips(supply.skips()),
        warnings: progress.warnings(),
    })
}
