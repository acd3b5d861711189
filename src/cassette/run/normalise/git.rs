//! Finds the hashes that git prints, and leaves those in a file's name or content to be compared.

use std::sync::LazyLock;

use regex::Regex;

use super::commands::Invocation;
use super::pattern;

/// They print nothing but the command's own words, or some of what git printed.
const QUIET_PROGRAMS: [&str; 13] = [
    "cd", "chmod", "cp", "echo", "export", "mkdir", "mv", "printf", "rm", "set", "sleep", "touch", "true",
];
const FILTERS: [&str; 8] = ["awk", "cut", "grep", "head", "sed", "sort", "tail", "tr"];
/// They print names or counts, and a hash only in one of the known lines.
const NAMING_SUBCOMMANDS: [&str; 11] = [
    "add",
    "clean",
    "config",
    "count-objects",
    "diff",
    "init",
    "ls-files",
    "ls-tree",
    "mv",
    "rm",
    "status",
];

/// Git's own wording around hashes, each written `H`. Any other program may have run beside it.
const KNOWN_LINES: [&str; 14] = [
    r"^index H(?:,H)*\.\.H",
    r"^(?:Merge:|tree|parent|object|commit|From|# branch\.oid)(?: H)+",
    r"^(?:Updating|[ +]+|Submodule [^ ]+) ?H\.\.\.?H",
    r"(?:HEAD is now at|HEAD position was|detached (?:at|from)|ould not (?:apply|revert)|onto|Stopped at) H",
    r"(?:reverts|picked from|Subproject|cherry-picking|reverting) commit H",
    r"\(was H\)|^Dropped .* \(H\)$|^\[H\] |^H is the first bad commit",
    r"(?:WIP|index|untracked files) on [^:]+: H",
    r" H (?:\[[^ ]+\]|\(detached HEAD\))",
    r"^\d{6} (?:blob |tree |commit )?H",
    r"^(?::|[12] .. .... \d{6} )\d{6} \d{6} H H",
    r"^[-+ U]?H[ \t](?:refs/|HEAD$|[^ ]+ \(.*\)$)",
    r"^ +(?:pick|edit|squash|fixup|reword) H",
    r">>>>>>> (?:parent of )?H",
    r"-\d+-gH",
];

static HASH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\b|-g)([0-9a-f]{7,64})\b"));

/// The hashes in lines that only git prints, outside the hunks of a diff.
pub fn hashes_in_known_lines(output: &str) -> Vec<&str> {
    static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
        let lines = KNOWN_LINES.join("|").replace("HEAD", "\0");
        pattern(&lines.replace('H', r"[0-9a-f]{7,64}\b").replace('\0', "HEAD"))
    });
    let mut hashes = Vec::new();
    for line in lines_of_git(output) {
        for known in KNOWN.find_iter(line) {
            hashes.extend(HASH.captures_iter(known.as_str()).filter_map(|found| found.get(1)));
        }
    }
    hashes.into_iter().map(|hash| hash.as_str()).collect()
}

/// Where git ran alone, as with a format of the model's own, any word that can be a hash is one.
pub fn other_hashes<'a>(commands: &[Invocation], output: &'a str) -> Vec<&'a str> {
    let is_git = |command: &&Invocation| command.program == "git";
    let gits = || commands.iter().filter(is_git);
    let is_alone = commands.iter().all(|command| is_git(&command) || is_quiet(command));
    if !is_alone || gits().any(prints_content) || gits().all(prints_names) {
        // Many programs print a word and a number, so this line is known only where `git branch` ran.
        static BRANCH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[*+ ] (?:\(.*?\)|[^ ]+) +([0-9a-f]{7,64}) "));
        let lists_branches = gits().any(|git| subcommand(git).first().is_some_and(|name| name == "branch"));
        let lines = output.lines().filter(|_| lists_branches);
        return lines
            .filter_map(|line| Some(BRANCH.captures(line)?.get(1)?.as_str()))
            .collect();
    }
    let words = || gits().flat_map(|git| &git.arguments);
    let formats_hash = words().any(|word| ["%h", "%p", "%t", "objectname"].iter().any(|it| word.contains(it)));
    let counts = words().any(|word| word == "--count" || word == "cat-file" || word == "--numstat");
    let mut hashes = Vec::new();
    for line in lines_of_git(output) {
        for hash in HASH.captures_iter(line).filter_map(|found| found.get(1)) {
            let (before, after) = (&line[..hash.start()], &line[hash.end()..]);
            let is_number = hash.as_str().bytes().all(|byte| byte.is_ascii_digit());
            let stands_as_hash = formats_hash || before.trim_matches(['*', '|', '+', '-', ' ']).is_empty();
            if !is_in_name(before, after) && (!is_number || (stands_as_hash && !counts)) {
                hashes.push(hash.as_str());
            }
        }
    }
    hashes
}

fn is_in_name(before: &str, after: &str) -> bool {
    let is_joint = |character: char| "./-".contains(character);
    let is_word = |character: Option<char>| character.is_some_and(char::is_alphanumeric);
    let (mut before, mut after) = (before.chars().rev(), after.chars());
    (before.next().is_some_and(is_joint) && is_word(before.next()))
        || (after.next().is_some_and(is_joint) && is_word(after.next()))
}

/// Leaves out what a diff quotes from files, but for the lines that git itself wrote there.
fn lines_of_git(output: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut is_in_hunk = false;
    for line in output.lines() {
        is_in_hunk = line.starts_with("@@") || (is_in_hunk && line.starts_with([' ', '+', '-', '\\']));
        if !is_in_hunk || line.contains("Subproject commit ") || line.contains(">>>>>>> ") {
            lines.push(line);
        }
    }
    lines
}

fn is_quiet(command: &Invocation) -> bool {
    let program = command.program.as_str();
    let may_name_file = command.arguments.last().is_some_and(|word| word.contains('.'));
    QUIET_PROGRAMS.contains(&program) || (FILTERS.contains(&program) && !may_name_file)
}

/// The subcommand and the words after it.
fn subcommand(git: &Invocation) -> &[String] {
    let mut rest = &git.arguments[..];
    while let Some(option) = rest.first().filter(|word| word.starts_with('-')) {
        let length = if option == "-C" || option == "-c" { 2 } else { 1 };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest
}

fn prints_names(git: &Invocation) -> bool {
    let name = subcommand(git).first();
    name.is_none_or(|name| NAMING_SUBCOMMANDS.contains(&name.as_str()))
}

fn prints_content(git: &Invocation) -> bool {
    let Some((name, words)) = subcommand(git).split_first() else {
        return false;
    };
    let names_file = words.iter().any(|word| !word.starts_with('-') && word.contains(':'));
    match name.as_str() {
        "grep" | "blame" | "annotate" => true,
        "show" => names_file,
        "cat-file" => names_file || words.iter().any(|word| word == "blob"),
        _ => false,
    }
}
