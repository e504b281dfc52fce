//! Takes the paths of the user's machine out of text that is to be published.

use regex::Captures;

use crate::outdir::schema::Record;
use crate::text::pattern;

pub(super) struct Scrubber {
    project: String,
    /// The other folders that the command names, the longest first. These may have spaces in them.
    folders: Vec<String>,
}

impl Scrubber {
    pub(super) fn new(record: &Record) -> Self {
        let commands = [&record.target.command].into_iter().chain(&record.target.compare);
        let words =
            commands.flat_map(|command| [&command.program].into_iter().chain(&command.args));
        let paths =
            words.chain(record.stack.iter().flat_map(|it| it.file.iter().chain(&it.module)));
        let folders = paths.filter_map(|path| Some(&path[path.find('/')?..=path.rfind('/')?]));
        let mut folders: Vec<_> =
            folders.filter(|it| it.contains(' ')).map(str::to_owned).collect();
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
        Self { project: record.folder.clone(), folders }
    }

    /// Those of a list of search paths that lie in the project.
    pub(super) fn own_entries(&self, list: &str) -> String {
        Vec::from_iter(list.split(':').filter(|entry| entry.starts_with(&self.project))).join(":")
    }

    /// A path in the project becomes relative, and any other is cut to its last name.
    pub(super) fn scrub(&self, text: &str) -> String {
        let mut text =
            pattern!(r"file://|/\S*quickfuzz-scratch-[^/\s]*/").replace_all(text, "").into_owned();
        if self.project.len() > 1 {
            text = text.replace(&format!("{}/", self.project), "./").replace(&self.project, ".");
        }
        let text = self.folders.iter().fold(text, |text, folder| text.replace(folder, ""));
        let keep_devices = |found: &Captures<'_>| match &found[2] {
            "/dev/" => found[0].to_owned(),
            _ => found[1].to_owned(),
        };
        let folders = pattern!(r#"(^|[\s=:,'"(\[`]|^-[A-Za-z]+)(/(?:[^\s/:,'"()]+/)+)"#);
        folders.replace_all(&text, keep_devices).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_folder_of_the_machine_is_left() {
        let scrubber =
            Scrubber { project: "/home/me/my app".into(), folders: vec!["/opt/a b/".into()] };
        for (text, expected) in [
            ("f at /home/me/my app/src/a.c:3", "f at ./src/a.c:3"),
            ("/opt/a b/tool /dev/null", "tool /dev/null"),
            ("cannot read '/dev/shm/scratch/input.gif'", "cannot read 'input.gif'"),
            ("-L/home/me/lib/x:/usr/lib/y.jar 1/2/3", "-Lx:y.jar 1/2/3"),
        ] {
            assert_eq!(scrubber.scrub(text), expected);
        }
    }
}
