//! What `--help` ends with.

pub(super) const MAIN: &str = "\
Examples:
  quickfuzz gif 'giffix @@'                      fuzz until the first crash
  quickfuzz png 'pngcheck @@' -k --duration 8h   fuzz all night, past crashes
  quickfuzz bytes './tool @@' -i samples         any other format, from files of your own
  quickfuzz ./Config.g4 './tool @@'              or from your grammar or schema
  quickfuzz campaign nightly.toml --fail-on-new  many targets, and hear only of new bugs
  quickfuzz replay outdir                        see which findings are still there
  quickfuzz gen zip -c 1000 -o samples           only write the files

Exit status: 0 no failing finding, 1 a failing finding, 2 quickfuzz could not do its job.";

pub(super) const RUN: &str = "\
Examples:
  quickfuzz gif 'giffix @@' -a radamsa           mutate each file with radamsa
  quickfuzz xml 'xmllint -' -t 10000             give the file on standard input
  quickfuzz png -k -- convert @@ png:@out@       give the command as separate words
  quickfuzz zip 'python3 read.py @@' --crash-output 'Traceback'
                                                 count uncaught exceptions as crashes

Exit status: 0 no failing finding, 1 a failing finding, 2 quickfuzz could not do its job.";

pub(super) const REPLAY: &str = "\
Examples:
  quickfuzz replay outdir                        which findings are still there?
  quickfuzz replay outdir './asan/reader @@'     the same, with another build
  quickfuzz replay crash.gif 'giffix @@'         judge any file
  quickfuzz replay afl/crashes 'giffix @@'       sort a folder of files; -o DIR imports them

Exit status: 0 nothing fails any more, 1 something still does, 2 quickfuzz could not do its job.";

pub(super) const SHRINK: &str = "\
Examples:
  quickfuzz shrink outdir/crashes/ID             go on where the campaign left off
  quickfuzz shrink outdir/crashes/ID --bytes     smaller yet, but no longer well-formed
  quickfuzz shrink crash.gif 'giffix @@'         any file; writes crash.min.gif";

pub(super) const REPORT: &str = "\
Examples:
  quickfuzz report outdir                                      a table, and a fresh report.html
  quickfuzz report outdir --junit fuzz.xml --sarif fuzz.sarif  for a CI service";

pub(super) const GEN: &str = "\
Examples:
  quickfuzz gen png -c 500 -o seeds --profile valid    a seed corpus for another fuzzer
  quickfuzz gen xml -o samples -a havoc --seed 7       mutated files, the same every time";

pub(super) const PREDICT: &str = "\
Examples:
  quickfuzz predict gif                                what a file holds on average
  quickfuzz predict xml --profile valid --sample 5000  the same, beside a measurement";

pub(super) const CAMPAIGN: &str = "\
A campaign file has the long options of `quickfuzz run` as keys, for all targets or for one:
  duration = \"8h\"
  fail-on-new = true

  [targets.giffix]
  formats = [\"gif\"]
  command = \"giffix @@\"

Examples:
  quickfuzz campaign nightly.toml                                as the file says
  quickfuzz campaign nightly.toml --target giffix --duration 1m  try one target

Exit status: 0 no failing finding, 1 a failing finding, 2 some target could not be fuzzed.";

pub(super) const MERGE: &str = "\
Examples:
  quickfuzz gif 'giffix @@' -k -t 3000 --seed 7 --shard 1/2 -o one    on one machine
  quickfuzz gif 'giffix @@' -k -t 3000 --seed 7 --shard 2/2 -o two    on another
  quickfuzz merge -o outdir one two                                   as if one had run all 3000";

pub(super) const COMPLETIONS: &str = "\
Examples:
  quickfuzz completions bash > ~/.local/share/bash-completion/completions/quickfuzz
  quickfuzz completions zsh > ~/.zfunc/_quickfuzz
  quickfuzz completions fish > ~/.config/fish/completions/quickfuzz.fish";

pub(super) const MAN: &str = "\
Examples:
  quickfuzz man | man -l -                       read it
  quickfuzz man -o ~/.local/share/man/man1       install it, with a page for each subcommand";
