//! One finding as the page shows it. A file that is missing only leaves its part out.

use serde::Serialize;

use super::hex::{self, Diff};
use super::picture;
use crate::outdir::schema::Listing;
use crate::outdir::{MINIMIZED_VALUE, OUTPUT, SCRIPT, Saved, TAPE, VALUE};
use crate::report::evidence::{self, read};
use crate::report::{findings, groups};
use crate::stack::Frame;
use crate::text;

/// Bounds that keep a page of 400 findings quick to open.
const MOST_LINES: usize = 120;
const WIDEST_LINE: usize = 240;
const LARGEST_DOWNLOAD: usize = 16 << 10;

#[derive(Serialize)]
pub(super) struct Card {
    id: String,
    title: String,
    location: String,
    outcome: String,
    signature: String,
    count: String,
    repeats: String,
    state: &'static str,
    caveat: Option<String>,
    target: Option<String>,
    origin: String,
    command: String,
    options: Option<String>,
    message: String,
    stack: Vec<Calls>,
    /// Each line, and whether it is the one that failed.
    source: Vec<(bool, String)>,
    contrast: Option<Contrast>,
    backtrace: String,
    commands: Vec<String>,
    input: Option<Input>,
    /// Of the minimized value if there is one, and else of the original.
    value: String,
    lies: Vec<String>,
    is_value_minimized: bool,
    /// Whether the model made the file that `value` and `lies` are of.
    is_generated: bool,
    diff: Option<Diff>,
    output: String,
    damage: Vec<String>,
    /// Its caller, if its group has other findings.
    caller: Option<String>,
    /// Whether one of those comes before it.
    follows: bool,
    relatives: Vec<Relative>,
    relatives_left_out: usize,
}

/// Another finding of a card's group.
#[derive(Serialize)]
struct Relative {
    id: String,
    label: String,
}

/// The two outputs of a mismatch.
#[derive(Serialize)]
struct Contrast {
    labels: [&'static str; 2],
    diff: Vec<(char, String)>,
    /// Each with its size, if both are pictures.
    pictures: Vec<(String, String)>,
}

/// Frames that follow each other.
#[derive(Serialize)]
struct Calls {
    /// What stands for them, if they are the runtime's.
    fold: Option<String>,
    calls: Vec<Call>,
}

#[derive(Serialize)]
struct Call {
    function: String,
    location: String,
    /// The location with its folders.
    full_location: String,
    runtime: bool,
}

#[derive(Serialize)]
struct Input {
    name: String,
    bytes: String,
    size: String,
    preview: String,
    /// Percent-encoded.
    download: Option<String>,
}

impl Card {
    /// That of the finding with this `number` in its `group`.
    pub(super) fn new(group: &[(&Saved, &Listing)], number: usize) -> Self {
        let (saved, finding) = group[number];
        let record = &saved.record;
        let others = group[..number].iter().chain(&group[number + 1..]);
        let lies_left = record.shrinking.as_ref().and_then(|shrinking| shrinking.lies.as_ref());
        let value = if lies_left.is_some() { MINIMIZED_VALUE } else { VALUE };
        let text_of = |name| read(&saved.folder.join(name)).unwrap_or_default();
        let mutation = read(&saved.file("original")).zip(read(&saved.file("input")));
        let mutation = mutation.filter(|(original, input)| original != input);
        Self {
            id: anchor(finding),
            title: findings::title(finding),
            location: findings::short_location(finding),
            outcome: text::safe(&record.outcome),
            signature: text::safe(&record.signature),
            count: text::number(record.count),
            repeats: findings::repeats(finding),
            state: findings::state(finding),
            caveat: findings::caveat(finding),
            target: saved.target.as_deref().map(text::safe),
            origin: format!(
                "{}{}, {}",
                super::readable_time(&record.found_at),
                // An imported file has no format.
                if record.format.is_empty() {
                    String::new()
                } else {
                    format!(" with seed {}", record.seed)
                },
                findings::origin(finding)
            ),
            command: text::safe(&record.command),
            options: findings::options(finding),
            message: shortened(record.message.as_bytes()),
            stack: evidence::folded(&record.stack).into_iter().map(Calls::new).collect(),
            source: record.source.iter().flat_map(evidence::source_lines).collect(),
            contrast: Contrast::new(saved),
            backtrace: shortened(record.backtrace.join("\n").as_bytes()),
            commands: commands(saved, finding),
            input: Input::new(finding),
            value: shortened(&text_of(value)),
            lies: record.blamed().iter().map(|lie| text::safe(lie)).collect(),
            is_value_minimized: lies_left.is_some(),
            is_generated: lies_left.is_some() || saved.folder.join(TAPE).exists(),
            diff: mutation.map(|(original, input)| Diff::new(&original, &input)),
            output: shortened(&text_of(OUTPUT)),
            damage: finding.damage.iter().map(|cause| text::safe(cause)).collect(),
            caller: groups::caller(finding).filter(|_| group.len() > 1),
            follows: number > 0,
            relatives: others.take(groups::SHOWN_RELATIVES).map(|it| Relative::new(it.1)).collect(),
            relatives_left_out: (group.len() - 1).saturating_sub(groups::SHOWN_RELATIVES),
        }
    }
}

impl Relative {
    fn new(finding: &Listing) -> Self {
        let target = finding.target.iter().map(|name| text::safe(name) + ": ").collect::<String>();
        let what = groups::caller(finding).unwrap_or_else(|| findings::title(finding));
        Self { id: anchor(finding), label: target + &what }
    }
}

impl Contrast {
    fn new(saved: &Saved) -> Option<Self> {
        let [(former, first), (latter, second)] = evidence::outputs(saved)?;
        let pictures = picture::encode(&first).zip(picture::encode(&second));
        Some(Self {
            labels: [former, latter],
            diff: evidence::diff([&first, &second]),
            pictures: pictures.map(|both| <[_; 2]>::from(both).into()).unwrap_or_default(),
        })
    }
}

impl Calls {
    fn new((is_folded, frames): (bool, Vec<Frame>)) -> Self {
        let fold = is_folded.then(|| evidence::fold_label(&frames));
        Self { fold, calls: frames.iter().map(Call::new).collect() }
    }
}

impl Call {
    fn new(frame: &Frame) -> Self {
        Self {
            function: text::safe(frame.function.as_deref().unwrap_or("?")),
            location: text::safe(text::file_name(&frame.location())),
            full_location: text::safe(&frame.location()),
            runtime: frame.runtime,
        }
    }
}

impl Input {
    fn new(finding: &Listing) -> Option<Self> {
        let path = findings::best_input(finding);
        let content = read(path)?;
        let is_text = str::from_utf8(&content)
            .is_ok_and(|text| text.chars().all(|c| !c.is_control() || "\n\t".contains(c)));
        Some(Self {
            name: text::safe(&path.file_name()?.to_string_lossy()),
            bytes: text::number(content.len() as u64),
            size: findings::size(finding),
            preview: if is_text { shortened(&content) } else { hex::dump(&content) },
            download: (content.len() <= LARGEST_DOWNLOAD).then(|| text::percent_encoded(&content)),
        })
    }
}

/// The `id` of a finding's card.
fn anchor(finding: &Listing) -> String {
    let target = finding.target.iter().map(|name| text::percent_encoded(name.as_bytes()) + "-");
    target.collect::<String>() + &finding.id
}

/// They are for the output folder, so that they hold wherever that is unpacked.
fn commands(saved: &Saved, finding: &Listing) -> Vec<String> {
    let folder = saved.place();
    let input = folder.join(findings::best_input(finding).file_name().unwrap_or_default());
    vec![
        format!("{} {}", text::path(&folder.join(SCRIPT)), text::path(&input)),
        format!("quickfuzz replay {}", text::path(&folder)),
    ]
}

/// The start and the end of a text.
fn shortened(content: &[u8]) -> String {
    let content = String::from_utf8_lossy(content);
    let mut lines: Vec<_> = content.trim_end().lines().collect();
    let gap = format!("[{} lines left out]", lines.len().saturating_sub(MOST_LINES));
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES / 2..lines.len() - MOST_LINES / 2, [gap.as_str()]);
    }
    lines.into_iter().map(|line| text::clipped(line, WIDEST_LINE)).collect::<Vec<_>>().join("\n")
}
