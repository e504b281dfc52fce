//! For each model with default options: the time to tune all its size classes, and the files and
//! bytes that one core generates in a second. `cargo bench -p quickfuzz-formats`.

use std::error::Error;
use std::time::{Duration, Instant};

use quickfuzz_formats::Options;

const TUNINGS: usize = 5;
const GENERATING: Duration = Duration::from_millis(500);

fn main() -> Result<(), Box<dyn Error>> {
    println!("format  constructions  tuning ms  files/s    MB/s");
    for format in quickfuzz_formats::all() {
        let (mut tuning, mut constructions) = (Duration::MAX, 0);
        for _ in 0..TUNINGS {
            let start = Instant::now();
            constructions = format.model(&Options::default())?.predict().iter().len();
            tuning = tuning.min(start.elapsed());
        }

        let model = format.model(&Options::default())?;
        model.predict();
        let (start, mut files, mut bytes) = (Instant::now(), 0, 0);
        while start.elapsed() < GENERATING {
            bytes += model.generate(files)?.len();
            files += 1;
        }
        let seconds = start.elapsed().as_secs_f64();
        println!(
            "{:7} {constructions:13} {:10.1} {:8.0} {:7.1}",
            format.name(),
            tuning.as_secs_f64() * 1e3,
            files as f64 / seconds,
            bytes as f64 / seconds / 1e6,
        );
    }
    Ok(())
}
