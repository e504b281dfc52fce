//! `quickfuzz report`: what an output folder holds, for a person or for a CI service.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::Error;
use super::args::ReportArgs;
use crate::outdir::schema::Listing;
use crate::outdir::{self, Contents, Outdir, Refusal};
use crate::report::{findings, html, ignore_list, junit, markdown, sarif};
use crate::{files, terminal};

pub(super) fn run(args: &ReportArgs, json: bool) -> Result<(), Error> {
    let contents = Contents::read(&args.outdir)?;
    contents.damaged.iter().for_each(|cause| terminal::warning(cause));
    match Outdir::open(&args.outdir).map_err(Into::into).and_then(|it| html::refresh(&it)) {
        // The campaign that is running there writes the page itself.
        Ok(()) | Err(outdir::Error::Refused(Refusal::Locked(_))) => {}
        Err(error) => terminal::warning(&format!("report.html is not up to date: {error}")),
    }
    if let Some(path) = &args.junit {
        let xml = junit::write(&contents);
        xml.and_then(|xml| fs::write(path, xml)).map_err(files::writing(path))?;
    }
    if let Some(path) = &args.sarif {
        fs::write(path, format!("{:#}\n", sarif::log(&contents))).map_err(files::writing(path))?;
    }
    if let Some(folder) = &args.markdown {
        fs::create_dir_all(folder).map_err(files::writing(folder))?;
        for (name, report) in markdown::write_all(&contents) {
            let path = &folder.join(name);
            fs::write(path, report).map_err(files::writing(path))?;
        }
    }
    if let Some(path) = &args.ignore_list {
        fs::write(path, ignore_list::write(&contents)).map_err(files::writing(path))?;
    }
    print(&args.outdir, &contents, json)
}

pub(super) fn print(root: &Path, contents: &Contents, json: bool) -> Result<(), Error> {
    if !json {
        return Ok(terminal::print(&findings::overview(root, contents))?);
    }
    let Contents { campaign, targets, findings, damaged, .. } = contents;
    let target = |(name, campaign): &(_, _)| json!({ "name": name, "campaign": campaign });
    Ok(terminal::print_json(&json!({
        "campaign": campaign,
        "targets": targets.iter().map(target).collect::<Vec<_>>(),
        "findings": findings.iter().map(Listing::from).collect::<Vec<_>>(),
        "damaged": damaged,
    }))?)
}
