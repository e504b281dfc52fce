//! The Printer Job Language, in which drivers wrap a document. No command outlasts the job, or
//! reaches the printer's files.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Part, Word, words};

/// The Universal Exit Language command, which hands the printer back to PJL.
const EXIT_LANGUAGE: &str = "\x1b%-12345X";

#[derive(Generate)]
pub(super) struct Job {
    name: Word,
    #[generate(len = 0..=3)]
    commands: Vec<JobCommand>,
    enter_language: Part,
}

words! {
    JobCommand = [
        "", "COMMENT 100%", "SET COPIES = 1", "SET DUPLEX = OFF", "SET PAPER = A4",
        "SET RESOLUTION = 600",
    ];
}

impl Job {
    pub fn around(&self, out: &mut Output, document: impl FnOnce(&mut Output)) {
        write!(out, "{EXIT_LANGUAGE}@PJL JOB NAME = \"{}\"\r\n", self.name);
        self.commands.iter().for_each(|command| write!(out, "@PJL {command}\r\n"));
        self.enter_language.write(out, |out| out.put("@PJL ENTER LANGUAGE = POSTSCRIPT\r\n"));
        document(out);
        write!(out, "{EXIT_LANGUAGE}@PJL EOJ\r\n{EXIT_LANGUAGE}");
    }
}
