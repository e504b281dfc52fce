//! `quickfuzz merge`: joins output folders, and lists the result as `report` does.

use super::Error;
use super::args::MergeArgs;
use super::{Status, report};
use crate::merge::{self, Remarks};
use crate::outdir::Contents;
use crate::outdir::schema::Listing;
use crate::terminal;

pub(super) fn run(args: &MergeArgs, json: bool) -> Result<Status, Error> {
    let Remarks { warnings, damaged } = merge::run(&args.outdir, &args.sources, args.same_target)?;
    warnings.iter().for_each(|warning| terminal::warning(warning));
    let mut contents = Contents::read(&args.outdir)?;
    contents.damaged.extend(damaged.iter().map(|cause| format!("not merged: {cause}")));
    contents.damaged.iter().for_each(|cause| terminal::error(cause));
    report::print(&args.outdir, &contents, json)?;
    let mut findings = contents.findings.iter().map(Listing::from);
    let fails = args.fail_on_new && findings.any(|found| found.failing && found.standing.new);
    Ok(match fails {
        _ if !contents.damaged.is_empty() => Status::CouldNotWork,
        true => Status::FailingFinding,
        false => Status::Success,
    })
}
