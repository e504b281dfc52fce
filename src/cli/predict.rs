//! `quickfuzz predict`: how often each construction is expected in a file, and how often it is seen.

use console::style;
use serde::Serialize;

use super::Error;
use super::args::PredictArgs;
use super::catalogue::Catalogue;
use super::recipe;
use crate::cases::Action;
use crate::{terminal, text};

/// The length of the longest bar, in characters.
const BAR_WIDTH: usize = 24;

#[derive(Serialize)]
struct Prediction {
    format: &'static str,
    profile: String,
    size: u32,
    sample: Option<u64>,
    /// Only a sample has one.
    seed: Option<u64>,
    constructions: Vec<Construction>,
}

#[derive(Serialize)]
struct Construction {
    name: String,
    role: String,
    probability: f64,
    predicted: f64,
    observed: Option<f64>,
}

pub(super) fn run(args: PredictArgs, catalogue: &Catalogue, json: bool) -> Result<(), Error> {
    let recipe =
        recipe::with_actions(args.model, vec![Action::None], &[], &Default::default(), catalogue)?;
    if !recipe.has_model() {
        return Err(super::UsageError::NoModel("`predict`").into());
    }
    recipe.warnings.iter().for_each(|warning| terminal::warning(warning));
    let sample = args.sample.map(u64::from);
    let observed = sample.map(|count| recipe.model.sample(count, recipe.seed));
    let predicted = recipe.model.predict();
    let mut observed = observed.iter().flat_map(|counts| counts.iter());
    let constructions = predicted.iter().map(|count| Construction {
        name: count.name.clone(),
        role: count.role.to_string(),
        probability: count.probability,
        predicted: count.mean,
        observed: observed.next().map(|observed| observed.mean),
    });
    let prediction = Prediction {
        format: recipe.format.name(),
        profile: recipe.settings.to_options().profile.to_string(),
        size: recipe.settings.size,
        sample,
        seed: sample.map(|_| recipe.seed),
        constructions: constructions.collect(),
    };
    if json {
        Ok(terminal::print_json(&prediction)?)
    } else {
        Ok(terminal::print(&format!("{}\n\n{}", prediction.title(), prediction.table()))?)
    }
}

impl Prediction {
    fn title(&self) -> String {
        let Self { format, profile, size, .. } = self;
        let format = text::safe(format);
        let mut title =
            format!("Mean counts in one {format} file (profile {profile}, size {size})");
        if let (Some(sample), Some(seed)) = (self.sample, self.seed) {
            title += &format!(", observed in {} of seed {seed}", text::counted(sample, "file"));
        }
        title
    }

    fn table(&self) -> String {
        let counts = self.constructions.iter().flat_map(|it| [Some(it.predicted), it.observed]);
        let largest = counts.flatten().fold(f64::MIN_POSITIVE, f64::max);
        let measure = |count: f64| format!("{count:>9.3} {}", bar(count / largest));
        let row = |it: &Construction| {
            [
                it.name.clone(),
                if it.role == "plain" { String::new() } else { it.role.clone() },
                format!("{:>5.1}%", it.probability * 100.0),
                measure(it.predicted),
                it.observed.map(measure).unwrap_or_default(),
            ]
        };
        let observed = if self.sample.is_some() { " OBSERVED" } else { "" };
        let heading = ["CONSTRUCTION", "ROLE", "CHANCE", "PREDICTED", observed];
        let mut rows = vec![heading.map(|word| style(word).bold().to_string())];
        rows.extend(self.constructions.iter().map(row));
        text::table(&rows)
    }
}

/// A bar for a share from 0 to 1, in eighths of a character. Only zero has none.
fn bar(share: f64) -> String {
    let eighths = (share * (BAR_WIDTH * 8) as f64).ceil() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
