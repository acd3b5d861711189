//! All that the normaliser knows of DSH: the names of its tools, and the wording of what it tells the model.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::rule::{Rule, apply_all, replace, sorted};
use super::{Source, Version, noise, pattern};
use crate::cassette::run::own_tools::OWN_TOOLS;

/// What a tool's result is, as far as comparing it goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// A file that has just been read holds no noise, only content.
    FileContent,
    /// One path a line, in the order of modification times.
    Paths,
    /// A count, then a paragraph for each file, in the order of the threads that searched.
    Matches,
    /// What a shell command printed.
    Shell,
    /// What a program in code mode printed.
    Program,
    Other,
}

impl Output {
    pub fn of(tool: &str) -> Self {
        match tool {
            "read" | "write" | "edit" | "str_replace_editor" => Self::FileContent,
            "glob" => Self::Paths,
            "grep" => Self::Matches,
            "bash" | "pwsh" => Self::Shell,
            "run_code" => Self::Program,
            _ => Self::Other,
        }
    }
}

pub const NO_PATHS: &str = "No files found";
pub const NO_OUTPUT: &str = "(no output)";

/// What follows the temp folder in the names of the files that hold long results.
pub const SPILL_FILES: &str =
    r"dsh-spill-\w{6}[/\\]session-\w{12}[/\\]\w{12}|dsh-subprocess-\w{6}[/\\]dsh-subprocess-\d+-\d+-\w{12}";

/// How much is compared of an output whose start the host has cut off at a byte count.
const COMPARED_TAIL: usize = 16 << 10;
const TRUNCATED: &str = "\n[output truncated; full output: ";
const STDERR: &str = "[stderr]\n";

/// The web host tells the model where it is installed, and on which port it listens.
static HOST_ADDRESSES: Rule = replace(
    "DeepSeek Harness ",
    r"(DeepSeek Harness (?:implementation checkout is|Web GUI) at) .*?(\. (?:The checkout location|When the user) )",
    "$1$2",
);

/// A program in code mode gets a command's output inside an object, and prints it as a JavaScript or JSON string.
static UNQUOTE: [Rule; 4] = [
    replace(r"\n", r#"\\n(?:['"`] \+\n *['"`])?"#, "\n"),
    replace(r"\t", r"\\t", "\t"),
    replace("text", r#"\b(text"?: )['"`]"#, "$1\n"),
    // The strength of the sandbox is the machine's.
    replace("enforcement", r#"\b(enforcement"?: )['"]\w+['"]"#, "$1"),
];

static RULES: [Rule; 7] = [
    // The host takes a child that is stopped during a live request for one that finished. Its own calls tell which.
    replace(
        "Background subagent ",
        r"^(Background subagent [^ ]+) (?:was stopped before it finished|finished and will do no further work .*)\.$",
        "$1 ended.",
    ),
    // The host's clock, and its position in the session's log.
    replace(
        "Time sampled ",
        r"^Time sampled while preparing .*\n.*\nElapsed since the preceding .*$",
        "⟦today⟧",
    ),
    replace("{\"seq\":", r#"\{"seq":\d+,"text":"#, r#"{"text":"#),
    // From 0.2 the web host gives its addresses in a message.
    replace(
        "Current DeepSeek Harness ",
        r"^(Current DeepSeek Harness (?:implementation checkout|Web GUI URL)): .*$",
        "$1",
    )
    .since(Version::V2),
    // Last, the host's heading over a stream that held only noise.
    replace(STDERR, r"\A\[stderr\]\n\z", "(no output)"),
    replace(STDERR, r"\A\[stderr\]\n(\[exit code: )", "(no output)\n$1"),
    replace(
        STDERR,
        r"^\[stderr\]\n(\z|\n?\[(?:exit code:|status:|timed out|killed by) )",
        "$1",
    ),
];

/// Takes out the noise of the host, and that of the programs whose output it passes on.
pub fn without_noise(mut text: String, source: Source, version: Version) -> String {
    match (source, source.output()) {
        (Source::Prompt, _) => return without_own_declarations(HOST_ADDRESSES.apply(&text).into_owned()),
        (_, Output::FileContent) => return text,
        (_, Output::Paths) => return sorted(text.lines(), "\n"),
        (_, Output::Matches) => return sorted(text.split("\n\n"), "\n\n"),
        (_, Output::Program) => text = unquoted(text, version),
        (_, Output::Shell | Output::Other) => {}
    }
    let text = apply_all(&RULES, version, noise::remove(text, version));
    if text.contains(TRUNCATED) {
        text.split_inclusive(STDERR).map(compared_tail).collect()
    } else {
        text
    }
}

/// What a program in code mode printed, with the lines of its strings as lines.
pub fn unquoted(text: String, version: Version) -> String {
    apply_all(&UNQUOTE, version, text)
}

/// Whether the shell tool wrote this line, and not the command.
pub fn is_shell_remark(line: &str) -> bool {
    let starts = [
        "[stderr]",
        "[exit code: ",
        "[status: ",
        "[output truncated",
        "[timed out",
        "[killed by ",
    ];
    starts.iter().any(|start| line.starts_with(start))
}

/// Whether messages from `sender` come by the clock, so that a slow run has more of them than a fast one.
pub fn is_timed(sender: &str, version: Version) -> bool {
    version >= Version::V2 && sender == "time-context"
}

/// The random ids of background jobs and the commit of a new worktree, where the host names them as such.
/// In code mode a program prints the member.
pub fn generated_ids(text: &str, version: Version) -> impl Iterator<Item = Range<usize>> {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r#"(?:\bjob |\bjobId\\?"?: ?\\?['"])([a-z]+-[0-9a-f]{16})\b|\b((?:bash|pwsh)-[0-9a-f]{16})\b"#,
            r#"|\bbaseCommit\\?"?: ?\\?['"]([0-9a-f]{40,64})\b"#,
        ))
    });
    let searched = if version >= Version::V2 { text } else { "" };
    ID.captures_iter(searched)
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.range()))
}

/// The result of a search, with only the files whose heading `is_kept`.
pub fn matches_in(text: &str, is_kept: impl Fn(&str) -> bool) -> String {
    let paragraphs = text.split("\n\n").skip(1);
    let files: Vec<&str> = paragraphs
        .filter(|file| is_kept(file.lines().next().unwrap_or_default()))
        .collect();
    match files.iter().map(|file| file.lines().skip(1).count()).sum() {
        0 => "No matches found".into(),
        count => format!(
            "Found {count} match{}\n\n{}",
            if count == 1 { "" } else { "es" },
            files.join("\n\n")
        ),
    }
}

fn compared_tail(stream: &str) -> &str {
    let start = stream
        .find(TRUNCATED)
        .map_or(0, |end| end.saturating_sub(COMPARED_TAIL));
    &stream[stream.floor_char_boundary(start)..]
}

/// In code mode, the system prompt declares each tool.
fn without_own_declarations(text: String) -> String {
    static MEMBER: OnceLock<Regex> = OnceLock::new();
    if !text.contains("interface ToolArgsMap {") {
        return text;
    }
    let names = OWN_TOOLS.join("|");
    let source = format!(r"^(?:  /\*\*.*\*/\n)?  (?:{names}): (?:.*;\n|(?:.*\n)+?  [^ \n].*;\n)");
    MEMBER
        .get_or_init(|| pattern(&source))
        .replace_all(&text, "")
        .into_owned()
}
