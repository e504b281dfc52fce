//! `report.html`: one file, with no script and nothing to fetch.
//!
//! The template escapes every value, and the views spell out control characters before that.

mod card;
mod hex;
mod picture;
mod plot;

use std::io;
use std::time::Duration;

use minijinja::{Environment, Value, context};

use super::{coverage, findings, groups, rejections};
use crate::cases::modelless::BYTES;
use crate::outdir::schema::{Campaign, Kind, Listing, Module, Rejections};
use crate::outdir::{Contents, Error, Outdir, PAGE, TARGETS};
use crate::{files, text};
use card::Card;
use plot::Plot;

/// Writes the page anew from what the folder holds.
pub(crate) fn refresh(outdir: &Outdir) -> Result<(), Error> {
    let page = render(&Contents::read(outdir.root())?).map_err(io::Error::other);
    outdir.write_page(&page.map_err(files::writing(&outdir.root().join(PAGE)))?)
}

fn render(contents: &Contents) -> Result<String, minijinja::Error> {
    let Contents { campaign, targets, findings, damaged, .. } = contents;
    let listed: Vec<_> = findings.iter().map(Listing::from).collect();
    let totals = &campaign.totals;
    let together = groups::indices(&listed);
    let groups = Kind::ALL.into_iter().filter_map(|kind| {
        let of_kind = together.iter().filter(|group| listed[group[0]].kind == kind);
        let cards = of_kind.flat_map(|group| {
            let members: Vec<_> = group.iter().map(|&it| (&findings[it], &listed[it])).collect();
            (0..members.len()).map(move |number| Card::new(&members, number))
        });
        let cards: Vec<_> = cards.collect();
        (!cards.is_empty()).then(|| context! { kind, name => heading(kind), cards })
    });
    let elapsed = Duration::try_from_secs_f64(totals.elapsed_seconds).unwrap_or_default();
    let mut figures = vec![
        ("Runs", text::number(totals.runs)),
        ("Time", text::duration(elapsed)),
        ("Runs a second", text::rate(totals.runs, totals.elapsed_seconds)),
        ("Accepted", text::percent(totals.accepted, totals.runs)),
        ("Seed", totals.seed.to_string()),
    ];
    let source = totals.coverage.as_ref().map(|coverage| coverage.source).unwrap_or_default();
    let units = &text::capitalised(&format!("{}s", source.unit()));
    figures.extend(campaign.edges().map(|edges| (units.as_str(), text::number(edges))));
    let modules = totals.coverage.iter().flat_map(|coverage| &coverage.modules);
    let (used, unused): (Vec<_>, Vec<_>) = modules.partition(|module| module.reached > 0);
    figures.extend(totals.engine.as_deref().map(|engine| ("Engine", text::safe(engine))));
    let notices = totals.error.iter().chain(&totals.warnings).chain(damaged);

    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.add_template(PAGE, include_str!("page.html"))?;
    templates.get_template(PAGE)?.render(context! {
        style => include_str!("style.css"),
        version => env!("CARGO_PKG_VERSION"),
        verdict => text::capitalised(&findings::verdict(&listed, totals)),
        is_failing => totals.error.is_some() || !damaged.is_empty() || listed.iter().any(|it| it.failing),
        command => text::safe(&campaign.options.command),
        second => campaign.options.run.as_ref().and_then(|run| run.target.compare.as_ref()).map(|it| text::safe(&it.program)),
        format => text::safe(&campaign.options.format),
        started => readable_time(&campaign.started_at),
        is_unfinished => totals.stopped_by.is_none(),
        notices => notices.map(|notice| text::safe_lines(notice)).collect::<Vec<_>>(),
        figures,
        targets => targets.iter().map(|(name, it)| target(name, it, &listed)).collect::<Vec<_>>(),
        plots => Plot::all(&campaign.timeline, units),
        modules => used.into_iter().map(module).collect::<Vec<_>>(),
        unused_modules => unused.into_iter().map(coverage::name).collect::<Vec<_>>(),
        rejections => totals.rejections.as_ref().and_then(|it| complaints(it, campaign)),
        groups => groups.collect::<Vec<_>>(),
    })
}

/// A row of the table of targets.
fn target(name: &str, campaign: &Campaign, all: &[Listing]) -> Value {
    let own = all.iter().filter(|finding| finding.target.as_deref() == Some(name));
    let totals = &campaign.totals;
    context! {
        name => text::safe(name),
        page => format!("{TARGETS}/{}/{PAGE}", text::percent_encoded(name.as_bytes())),
        command => text::safe(&campaign.options.command),
        format => text::safe(&campaign.options.format),
        runs => text::number(totals.runs),
        accepted => text::percent(totals.accepted, totals.runs),
        findings => findings::tally(&own.cloned().collect::<Vec<_>>()),
        has_failed => totals.error.is_some(),
    }
}

/// A row of the table of coverage.
fn module(module: &Module) -> Value {
    let functions = module.unreached_functions.iter();
    let functions = functions.map(|it| [text::safe(&it.name), text::number(it.bytes)]);
    context! {
        name => coverage::name(module),
        path => text::safe(&module.path),
        reached => text::number(module.reached),
        blocks => text::number(module.blocks),
        share => coverage::percent(module),
        functions => functions.collect::<Vec<_>>(),
    }
}

/// The table of complaints, if it is worth showing.
fn complaints(all: &Rejections, campaign: &Campaign) -> Option<Value> {
    let rows = all.complaints.iter().map(|complaint| {
        context! {
            share => text::percent(complaint.files, all.files),
            example => text::safe(&complaint.example),
            without => rejections::without(&complaint.constructions),
        }
    });
    Some(context! {
        heading => rejections::heading(all, campaign.options.format != BYTES.name())?,
        rows => rows.collect::<Vec<_>>(),
        without => rejections::without(&all.without),
        avoided => text::safe(&all.avoided.join(", ")),
    })
}

fn heading(kind: Kind) -> String {
    match kind {
        Kind::Oom => "Out of memory".to_owned(),
        _ => text::capitalised(kind.plural()),
    }
}

fn readable_time(rfc3339: &str) -> String {
    text::safe(&rfc3339.replacen('T', " ", 1).replacen('Z', " UTC", 1))
}
