//! Parsers of the options' values.

use std::num::NonZeroUsize;
use std::time::Duration;

/// Longer limits are mistakes, and could overflow the clock.
const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

/// Each job costs a thread, a process and a few descriptors.
const MOST_JOBS: usize = 1024;

/// What is wrong with a value. clap adds the option's name and the value itself.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Invalid {
    #[error("write a time with its unit, such as 500ms, 30s or 8h, up to ten years")]
    Duration,
    #[error("write a size of at least 1M with its unit, such as 512M or 2G")]
    Memory,
    #[error("write VAR=VALUE")]
    Variable,
    #[error("write NAME=N, where N is a number from 0 up, such as Node::Comment=2.5")]
    Weight,
    #[error("write a number from 1 to {MOST_JOBS}")]
    Jobs,
}

pub(super) fn duration(text: &str) -> Result<Duration, Invalid> {
    humantime::parse_duration(text)
        .ok()
        .filter(|duration| !duration.is_zero() && *duration <= LONGEST)
        .ok_or(Invalid::Duration)
}

/// A number of bytes. The units are powers of 1,024, whether written `M`, `MB` or `MiB`.
pub(super) fn memory(text: &str) -> Result<u64, Invalid> {
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let shift = match text[number.len()..].to_ascii_lowercase().as_str() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return Err(Invalid::Memory),
    };
    let number: f64 = number.trim().parse().map_err(|_| Invalid::Memory)?;
    let bytes = number * (1u64 << shift) as f64;
    let plausible = (1u64 << 20) as f64..(1u64 << 62) as f64;
    plausible.contains(&bytes).then_some(bytes as u64).ok_or(Invalid::Memory)
}

pub(super) fn variable(text: &str) -> Result<(String, String), Invalid> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
        _ => Err(Invalid::Variable),
    }
}

pub(super) fn weight(text: &str) -> Result<(String, f64), Invalid> {
    let (name, weight) = text.rsplit_once('=').ok_or(Invalid::Weight)?;
    match weight.parse::<f64>() {
        Ok(weight) if weight.is_finite() && weight >= 0.0 && !name.is_empty() => {
            Ok((name.to_owned(), weight))
        }
        _ => Err(Invalid::Weight),
    }
}

/// Splits lists of constructions at their commas, but not at those in a name like `Number<0, 9>`.
pub(super) fn names(lists: &[String]) -> Vec<String> {
    let names = lists.iter().flat_map(|list| {
        let mut depth = 0_usize;
        list.split(move |character| {
            match character {
                '<' | '(' | '[' => depth += 1,
                '>' | ')' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            character == ',' && depth == 0
        })
    });
    names.map(str::to_owned).collect()
}

pub(super) fn jobs(text: &str) -> Result<NonZeroUsize, Invalid> {
    let jobs = text.parse::<NonZeroUsize>().ok();
    jobs.filter(|jobs| jobs.get() <= MOST_JOBS).ok_or(Invalid::Jobs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_takes_the_usual_spellings() {
        for text in ["1536M", "1536mb", "1536 MiB", "1.5G", "1610612736"] {
            assert_eq!(memory(text), Ok(1536 << 20), "{text}");
        }
        for text in ["", "G", "512", "-1G", "2X", "inf", "NaN", "1e30G", "２G"] {
            assert_eq!(memory(text), Err(Invalid::Memory), "{text}");
        }
    }

    #[test]
    fn a_duration_needs_a_unit_and_a_sane_length() {
        assert_eq!(duration("1h 30m"), Ok(Duration::from_secs(5400)));
        for text in ["", "10", "0s", "-1s", "1000000years"] {
            assert_eq!(duration(text), Err(Invalid::Duration), "{text}");
        }
    }

    #[test]
    fn a_weight_is_a_finite_number_from_zero_up() {
        assert_eq!(weight("A::B=0.5"), Ok(("A::B".to_owned(), 0.5)));
        for text in ["A", "=1", "A=", "A=-1", "A=inf", "A=NaN"] {
            assert_eq!(weight(text), Err(Invalid::Weight), "{text}");
        }
    }
}
