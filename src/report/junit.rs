//! JUnit XML: a test case for the campaign, and one for each finding.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::findings;
use crate::outdir::Contents;
use crate::outdir::schema::Listing;
use crate::text;

type Xml = Writer<Vec<u8>>;

/// A fixed finding passes. Any other that does not fail is a skipped test, so that it shows.
pub(crate) fn write(contents: &Contents) -> io::Result<Vec<u8>> {
    let campaign = &contents.campaign;
    let findings: Vec<_> = contents.findings.iter().map(Listing::from).collect();
    let failures = findings.iter().filter(|finding| finding.failing).count();
    let attributes = [
        ("name", text::safe(&format!("quickfuzz: {}", campaign.options.command))),
        ("tests", (findings.len() + 1).to_string()),
        ("failures", failures.to_string()),
        ("errors", usize::from(campaign.totals.error.is_some()).to_string()),
        ("time", format!("{:.3}", campaign.totals.elapsed_seconds)),
    ];
    let attributes = attributes.each_ref().map(|(name, value)| (*name, value.as_str()));
    let skipped = findings.iter().filter(|it| !it.failing && it.standing.fixed_at.is_none());
    let skipped = skipped.count().to_string();

    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(attributes).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(attributes);
        let suite = suite.with_attribute(("skipped", &*skipped)).write_inner_content(|xml| {
            campaign_case(xml, campaign.totals.error.as_deref())?;
            findings.iter().try_for_each(|finding| finding_case(xml, finding))
        });
        suite.map(drop)
    })?;
    xml.get_mut().push(b'\n');
    Ok(xml.into_inner())
}

/// Some services take a file without tests for a broken one.
fn campaign_case(xml: &mut Xml, error: Option<&str>) -> io::Result<()> {
    let case = xml.create_element("testcase");
    let case = case.with_attributes([("classname", "quickfuzz"), ("name", "campaign")]);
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
