//! Puts directory listings in one order. Theirs comes from the file system, the locale or the threads that searched.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::commands::Invocation;
use super::host::is_shell_remark;
use super::pattern;

/// They print nothing of their own, or only pass on some of a listing.
const FILTERS: [&str; 5] = ["cd", "head", "tail", "sort", "true"];
const LISTING_CALLS: [&str; 6] = ["readdir", "listdir", "scandir", "iterdir", "os.walk", "glob"];
/// Bounds the look-ups for each line.
const MAX_FOLDERS: usize = 16;

/// A folder's heading in `ls -R`, and a name under it.
type Key = (String, String);

pub fn in_one_order(output: String, commands: &[Invocation], folder: &Path) -> String {
    if !commands.iter().any(lists) || commands.iter().any(chooses_order) {
        return output;
    }
    let mut entries = Entries {
        is_all_listing: commands.iter().all(prints_only_entries),
        folders: folders_named(commands, folder),
        heading: String::new(),
        branches: Vec::new(),
    };
    let mut lines: Vec<(Option<Key>, String)> = Vec::new();
    for line in output.split('\n') {
        let (key, line) = entries.read(line);
        let is_heading = key.as_ref().is_some_and(|(_, name)| name.is_empty());
        if is_heading && lines.last().is_some_and(|(_, before)| before.is_empty()) {
            lines.pop();
        }
        lines.push((key, line));
    }
    for run in lines.split_mut(|(key, _)| key.is_none()) {
        // Stable, so the matches in one file keep their order.
        run.sort_by(|one, other| one.0.cmp(&other.0));
    }
    Vec::from_iter(lines.into_iter().map(|(_, line)| line)).join("\n")
}

fn lists(command: &Invocation) -> bool {
    let arguments = || command.arguments.iter();
    match command.program.as_str() {
        "ls" | "find" | "fd" | "tree" | "du" | "rg" => true,
        "grep" | "egrep" => command.has_short_option(&['r', 'R']) || arguments().any(|word| word == "--recursive"),
        "node" | "python" | "python3" => arguments().any(|code| LISTING_CALLS.iter().any(|call| code.contains(call))),
        // The shell sorts a pattern's matches by the locale.
        "for" | "wc" | "printf" => arguments().any(|word| word.contains('*')),
        _ => false,
    }
}

/// An order by size or by number says something.
fn chooses_order(command: &Invocation) -> bool {
    match command.program.as_str() {
        "ls" => command.has_short_option(&['S']),
        "sort" => command.has_short_option(&['n', 'h', 'k', 'g']),
        _ => false,
    }
}

fn prints_only_entries(command: &Invocation) -> bool {
    let names_no_file = || !command.arguments.iter().any(|word| word.contains(['.', '/']));
    match command.program.as_str() {
        "ls" | "du" | "cd" => true,
        "find" => !command.arguments.iter().any(|word| word.starts_with("-exec")),
        program => FILTERS.contains(&program) && names_no_file(),
    }
}

/// The folders from which a listed name may start.
fn folders_named(commands: &[Invocation], start: &Path) -> Vec<PathBuf> {
    let mut current = start.to_owned();
    let mut folders = vec![current.clone()];
    for command in commands {
        for word in &command.arguments {
            let path = current.join(word);
            if folders.len() == MAX_FOLDERS || !path.is_dir() {
                continue;
            }
            if command.program == "cd" {
                current.clone_from(&path);
            }
            folders.push(path);
        }
    }
    folders
}

/// Tells the lines of a listing from what other programs print around it.
struct Entries {
    is_all_listing: bool,
    folders: Vec<PathBuf>,
    heading: String,
    /// The names above the current line of a `tree`.
    branches: Vec<String>,
}

impl Entries {
    /// The line's place in the order, if it belongs to a listing, and the line as it is compared.
    fn read(&mut self, line: &str) -> (Option<Key>, String) {
        static BRANCH: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^((?:[│| ][ \x{a0}]{3})*)(?:├──|└──|\|--|`--) (.+)$"));
        static UUID: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
        if let Some(found) = BRANCH.captures(line) {
            self.branches.truncate(found[1].chars().count() / 4);
            self.branches.push(found[2].to_owned());
            let path = self.branches.join("/");
            return (Some((String::new(), path.clone())), path);
        }
        let key = match self.name_in(line.trim_end_matches('\r')) {
            Some(name) => Some((self.heading.clone(), UUID.replace_all(name, "id").into_owned())),
            None => None,
        };
        (key, line.to_owned())
    }

    /// Empty for the lines that head a folder's entries.
    fn name_in<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        static LONG: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"^[-dlbcps][-rwxsStT]{9}.*? (?:\d\d:\d\d(?::[\d.]+ [+-]\d{4})?|\d\d?  \d{4}) (.+)$")
        });
        static TOTAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^total [\d.]+[KMG]?$"));
        static COUNTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ *[\d.]+[KMG]?[ \t](.+)$"));
        if line.is_empty() || is_shell_remark(line) {
            return None;
        }
        if let Some(folder) = line.strip_suffix(':')
            && (self.is_all_listing || self.exists(folder))
        {
            folder.clone_into(&mut self.heading);
            return Some("");
        }
        if TOTAL.is_match(line) {
            return (!self.heading.is_empty()).then_some("");
        }
        if let Some(found) = LONG.captures(line) {
            return Some(found.get(1)?.as_str());
        }
        if self.is_all_listing {
            return line.rsplit('\t').next();
        }
        let counted = COUNTED.captures(line).and_then(|found| found.get(1));
        let matched = line.split_once(':').map(|(path, _)| path);
        [Some(line), matched, counted.map(|path| path.as_str())]
            .into_iter()
            .flatten()
            .find(|name| self.exists(name))
    }

    fn exists(&self, name: &str) -> bool {
        let is_there = |path: PathBuf| path.symlink_metadata().is_ok();
        let is_in = |folder: &PathBuf| is_there(folder.join(name)) || is_there(folder.join(&self.heading).join(name));
        !name.is_empty() && self.folders.iter().any(is_in)
    }
}
