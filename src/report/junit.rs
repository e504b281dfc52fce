//! JUnit XML: a test case for the campaign, and one for each finding.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::findings;
use crate::outdir::schema::Listing;
use crate::outdir::{Contents, TARGETS};
use crate::text;

type Xml = Writer<Vec<u8>>;

/// A fixed finding passes, and a damaged one is an error. Any other that does not fail is a skipped
/// test, so that it shows.
pub(crate) fn write(contents: &Contents) -> io::Result<Vec<u8>> {
    let campaign = &contents.campaign;
    let findings: Vec<_> = contents.findings.iter().map(Listing::from).collect();
    let whole = || findings.iter().filter(|finding| finding.damage.is_empty());
    let failures = whole().filter(|finding| finding.failing).count();
    let cases = findings.len() + contents.unreadable.len();
    let errors = cases - whole().count() + usize::from(campaign.totals.error.is_some());
    let attributes = [
        ("name", text::safe(&format!("quickfuzz: {}", campaign.options.command))),
        ("tests", (cases + 1).to_string()),
        ("failures", failures.to_string()),
        ("errors", errors.to_string()),
        ("time", format!("{:.3}", campaign.totals.elapsed_seconds)),
    ];
    let attributes = attributes.each_ref().map(|(name, value)| (*name, value.as_str()));
    let skipped = whole().filter(|it| !it.failing && it.standing.fixed_at.is_none());
    let skipped = skipped.count().to_string();

    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(attributes).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(attributes);
        let suite = suite.with_attribute(("skipped", &*skipped)).write_inner_content(|xml| {
            // Some services take a file without tests for a broken one.
            plain_case(xml, "quickfuzz", "campaign", campaign.totals.error.as_deref())?;
            for (place, cause) in &contents.unreadable {
                let mut names: Vec<_> = place.iter().map(|name| name.to_string_lossy()).collect();
                let name = names.pop().unwrap_or_default();
                let folders = names.iter().skip(usize::from(place.starts_with(TARGETS)));
                let class =
                    folders.fold("quickfuzz".to_owned(), |class, it| format!("{class}.{it}"));
                plain_case(xml, &text::safe(&class), &name, Some(cause))?;
            }
            findings.iter().try_for_each(|finding| finding_case(xml, finding))
        });
        suite.map(drop)
    })?;
    xml.get_mut().push(b'\n');
    Ok(xml.into_inner())
}

/// One that passes, or has an error.
fn plain_case(xml: &mut Xml, class: &str, name: &str, error: Option<&str>) -> io::Result<()> {
    let case = xml.create_element("testcase");
    let case = case.with_attributes([("classname", class), ("name", &*text::safe(name))]);
    let Some(error) = error else { return case.write_empty().map(drop) };
    let written = case.write_inner_content(|xml| {
        let element = xml.create_element("error").with_attribute(("message", &*text::safe(error)));
        element.write_empty().map(drop)
    });
    written.map(drop)
}

fn finding_case(xml: &mut Xml, finding: &Listing) -> io::Result<()> {
    let target = finding.target.iter().map(|name| text::safe(name) + ".").collect::<String>();
    let class = format!("quickfuzz.{target}{}", finding.kind.plural());
    if !finding.damage.is_empty() {
        return plain_case(xml, &class, &finding.id, Some(&finding.damage.join("; ")));
    }
    let case = xml.create_element("testcase");
    let case = case.with_attributes([("classname", &*class), ("name", &*text::safe(&finding.id))]);
    if finding.standing.fixed_at.is_some() {
        return case.write_empty().map(drop);
    }
    let written = case.write_inner_content(|xml| {
        let verdict = match finding.failing {
            true => xml.create_element("failure").with_attribute(("type", finding.kind.name())),
            false => xml.create_element("skipped"),
        };
        let verdict = verdict.with_attribute(("message", &*findings::title(finding)));
        verdict.write_text_content(BytesText::new(&findings::account(finding))).map(drop)
    });
    written.map(drop)
}
