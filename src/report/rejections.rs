//! Why files are rejected, in words for the terminal.

use crate::outdir::schema::Rejections;
use crate::text::{self, counted};

const COMPLAINTS_IN_SUMMARY: usize = 5;
const WIDEST_EXAMPLE: usize = 110;

/// Fewer files say little, and so does a lower share of rejections.
const LEAST_FILES: u64 = 20;
const ONE_REJECTION_IN: u64 = 50;

/// Such as `Of 1,000 sampled files that break no rule, 22% were accepted.`
pub(super) fn heading(rejections: &Rejections, has_model: bool) -> Option<String> {
    let Rejections { files, accepted, ref complaints, .. } = *rejections;
    let is_worth_telling = files >= LEAST_FILES
        && !complaints.is_empty()
        && files.saturating_sub(accepted).saturating_mul(ONE_REJECTION_IN) >= files;
    is_worth_telling.then(|| {
        let which = if has_model { " that break no rule" } else { "" };
        let share = text::percent(accepted, files);
        format!("Of {}{which}, {share} were accepted.", counted(files, "sampled file"))
    })
}

/// The option that leaves these constructions out, if there are any.
pub(super) fn without(constructions: &[String]) -> Option<String> {
    (!constructions.is_empty()).then(|| text::words(["--without", &constructions.join(",")]))
}

pub(super) fn summary(rejections: &Rejections, has_model: bool) -> Vec<String> {
    let Some(heading) = heading(rejections, has_model) else { return Vec::new() };
    let mut lines = vec![format!("{heading} The commonest complaints:")];
    for complaint in rejections.complaints.iter().take(COMPLAINTS_IN_SUMMARY) {
        let share = text::percent(complaint.files, rejections.files);
        lines.push(format!("  {share:>4}  {}", text::clipped(&complaint.example, WIDEST_EXAMPLE)));
        lines.extend(without(&complaint.constructions).map(|option| format!("        {option}")));
    }
    lines.extend(without(&rejections.without).map(|option| format!("To avoid them all: {option}")));
    if !rejections.avoided.is_empty() {
        let count = counted(rejections.avoided.len() as u64, "construction");
        lines.push(format!("The campaign has made {count} rarer by itself."));
    }
    lines
}
