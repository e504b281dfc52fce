//! A model author's quick look at a format, without building the whole fuzzer.
//!
//! ```text
//! sample FORMAT valid|hostile|mixed SIZE COUNT DIR    writes files; their values go to DIR.txt
//! sample FORMAT valid|hostile|mixed SIZE COUNT        makes them in memory, and prints their bytes
//! sample FORMAT valid|hostile|mixed SIZE              prints the predicted counts
//! ```
//!
//! In the environment, `SEED` is the first seed, `WITHOUT` a name to exclude, and `EQUAL=1` puts
//! equal weights in place of the tuned ones.

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::time::Instant;

use quickfuzz_formats::{Count, Format, Goal, Model, Options, Profile};

/// Printing values is slow, and the first few hundred are enough to explain a rejected file.
const DESCRIBED: u64 = 500;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [name, profile, size, rest @ ..] = &arguments[..] else {
        return Err("usage: sample FORMAT PROFILE SIZE [COUNT [DIR]]".into());
    };
    let format =
        quickfuzz_formats::all().find(|format| format.name() == name).ok_or("no such format")?;
    let mut options = Options::default();
    options.size = size.parse()?;
    options.profile = [Profile::Valid, Profile::Hostile, Profile::Mixed]
        .into_iter()
        .find(|known| known.to_string() == *profile)
        .ok_or("no such profile")?;
    options.without.extend(env::var("WITHOUT"));
    if env::var_os("EQUAL").is_some() {
        options.goal = Goal::equal();
    }
    let model = format.model(&options)?;
    let first: u64 = env::var("SEED").map_or(Ok(0), |seed| seed.parse())?;
    match rest {
        [] => print_prediction(&model),
        [count] => {
            let len = |seed| model.generate(seed).map(|file| file.len());
            let seeds = first..first + count.parse::<u64>()?;
            println!("{}", seeds.map(len).sum::<Result<usize, _>>()?);
        }
        [count, folder, ..] => {
            write_files(format, &model, first..first + count.parse::<u64>()?, folder)?;
        }
    }
    Ok(())
}

fn print_prediction(model: &Model) {
    for Count { mean, probability, role, name, .. } in model.predict().iter() {
        println!("{mean:9.4} {:5.1}% {role:7} {name}", 100.0 * probability);
    }
}

fn write_files(
    format: &Format,
    model: &Model,
    seeds: Range<u64>,
    folder: &str,
) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    let mut values = BufWriter::new(File::create(format!("{folder}.txt"))?);
    let (start, mut sizes) = (Instant::now(), Vec::new());
    for seed in seeds {
        let file = model.generate(seed).map_err(|error| format!("file {seed}: {error}"))?;
        sizes.push(file.len());
        fs::write(format!("{folder}/{seed:06}.{}", format.extension()), file)?;
        if seed < DESCRIBED {
            writeln!(values, "== {seed:06}\n{}", model.describe(&model.record(seed)))?;
        }
    }
    sizes.sort();
    let (median, largest) = (sizes.get(sizes.len() / 2).ok_or("no files")?, sizes[sizes.len() - 1]);
    let mean = sizes.iter().sum::<usize>() / sizes.len();
    println!("bytes: median {median}, mean {mean}, largest {largest}; {:.1?}", start.elapsed());
    Ok(values.flush()?)
}
