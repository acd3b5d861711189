//! What programs print differently each time. A rule names one program's line, never a bare number, so that a
//! changed count, name, verdict or value stays a difference.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::{Captures, Regex};

use super::pattern;
use crate::cassette::tape::parts::OWN_TOOLS;

/// Where a text comes from, which decides the rules that apply to it.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The system prompt or a tool's schema.
    Prompt,
    Message,
    Tool(&'a str),
}

impl Source<'_> {
    /// Files that have just been read hold no noise, only content.
    pub fn is_file_content(self) -> bool {
        matches!(self, Self::Tool("read" | "write" | "edit" | "str_replace_editor"))
    }
}

/// How much is compared of an output whose start the host has cut off at a byte count.
const COMPARED_TAIL: usize = 16 << 10;
const TRUNCATED: &str = "\n[output truncated; full output: ";
const STDERR: &str = "[stderr]\n";

enum Action {
    Replace(&'static str),
    SortLines,
}

struct Rule {
    /// Text without which the rule is neither compiled nor tried.
    needle: &'static str,
    source: &'static str,
    action: Action,
    compiled: OnceLock<Regex>,
}

const fn replace(needle: &'static str, source: &'static str, with: &'static str) -> Rule {
    Rule { needle, source, action: Action::Replace(with), compiled: OnceLock::new() }
}

/// For lines that parallel workers print as they finish.
const fn sort(needle: &'static str, source: &'static str) -> Rule {
    Rule { needle, source, action: Action::SortLines, compiled: OnceLock::new() }
}

impl Rule {
    fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !text.contains(self.needle) {
            return Cow::Borrowed(text);
        }
        let regex = self.compiled.get_or_init(|| pattern(self.source));
        match self.action {
            Action::Replace(with) => regex.replace_all(text, with),
            Action::SortLines => regex.replace_all(text, |found: &Captures| sorted(found[0].lines(), "\n") + "\n"),
        }
    }
}

static COLOUR: Rule = replace("\x1b", r"\x1b\[[0-9;?]*[A-Za-z]", "");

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

static RULES: [Rule; 47] = [
    // node:test, jest, mocha and bun print a time after a test's name, some of them only when it is slow.
    replace("s)", r"^([ \t]*(?:[✔✖▶﹣⚠✓✕√×] |\d+ passing).*?) \([\d.]+ ?m?s\)( # .*)?$", "$1$2"),
    replace("s]", r"^((?:\((?:pass|fail)\)|[✓✗]|Ran \d+ tests? across) .*) \[[\d.]+m?s\]$", "$1"),
    replace("duration_ms", r"^([ \t]*(?:[#ℹ] )?duration_ms:?) [\d.]+$", "$1"),
    // Node's own stack frames change with its version and with what was awaited.
    replace("node:", r"\r?\n[ \t]+(?:at )?(?:[^\n(]*\(|async )?node:[\w/]+:\d+:\d+\)?", ""),
    replace("node:", r"^(node:[\w/]+):\d+$", "$1"),
    replace("(node:", r"^(# )?\(node:\d+\)", "$1(node)"),
    replace("Node.js v", r"^(# )?Node\.js v[\d.]+$", "${1}Node.js"),
    // vitest lists a passing test only if it was slow or has a failing neighbour.
    replace("Test Files ", r"^ {3,}✓ .* \d+ms\r?\n", ""),
    replace("Test Files ", r"^( *[✓×❯↓] .*?) +[\d.]+m?s( \(retry x\d+\))?$", "$1$2"),
    replace("Start at ", r"^( *Start at) +\d\d:\d\d:\d\d$", "$1"),
    replace("Duration ", r"^( *Duration) +[\d.]+m?s(?: \(.*\))?$", "$1"),
    sort("Test Files ", r"(?:^ [✓❯↓] .* \(\d+ tests?.*\n(?:   .*\n)*){2,}"),
    // jest
    replace("Time:", r"^Time: +[\d.]+ ?m?s(?:, estimated [\d.]+ ?m?s)?$", "Time:"),
    replace(" s)", r"^( ?(?:PASS|FAIL) .*) \([\d.]+ s\)$", "$1"),
    sort("PASS ", r"(?:^ ?PASS .*\n){2,}"),
    // pytest pads its last line to the terminal's width. unittest follows.
    replace(
        " in ",
        r"^(?:=+ )?((?:\d+ [a-z]+|no tests ran)(?:, \d+ [a-z]+)*) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$",
        "$1",
    ),
    replace(" -- Python ", r"^platform \w+ -- Python .*$", "platform"),
    replace(" at 0x", r" at 0x[0-9a-fA-F]{6,}>", " at 0x>"),
    replace("Ran ", r"^(Ran \d+ tests?) in [\d.]+s$", "$1"),
    // cargo and nextest
    replace(
        "ing ",
        r"^ {2,}(?:Compiling|Checking|Downloading|Blocking waiting|Locking \d+|Updating \S+ index) .*\n",
        "",
    ),
    replace("Downloaded ", r"^ {2,}Downloaded .*\n", ""),
    replace("Finished ", r"^( +Finished .*) in (?:\d+m )?[\d.]+s$", "$1"),
    replace("deps", r"([/\\]deps[/\\]\w+)-[0-9a-f]{16}\b", "$1"),
    replace("; finished in ", r"^(test result: .*); finished in [\d.]+s$", "$1"),
    replace("doctests ran in ", r"^all doctests ran in .*$", "all doctests ran"),
    replace(" panicked at ", r"^(thread '.*') \(\d+\) panicked", "$1 panicked"),
    sort(" ... ", r"(?:^test .* \.\.\. .*\n){2,}"),
    replace("s] ", r"^( +(?:PASS|FAIL|Summary)) \[ *[\d.]+s\](?: \( *\d+/\d+\))?", "$1"),
    // go
    replace("go: downloading ", r"^go: downloading .*\n", ""),
    replace("--- ", r"^([ \t]*--- (?:PASS|FAIL|SKIP): .*) \([\d.]+s\)$", "$1"),
    replace("\t", r"^((?:ok +|FAIL)\t[^\t\n]+)\t(?:[\d.]+s|\(cached\))", "$1"),
    // rspec and minitest; the shell's `time`; npm, pnpm and yarn
    replace("Finished in ", r"^Finished in [\d.]+ ?s.*$", "Finished"),
    replace("real", r"^(real|user|sys)[ \t]+(?:\d+m)?\d+[.,]\d+s?$", "$1"),
    replace(
        "npm notice",
        r"^npm notice(?: | New \w+ version .*| Changelog: .*| To update run: .*| Run .* to update!)?\r?\n",
        "",
    ),
    replace(" in ", r"^((?:(?:added|removed|changed) \d+ packages?|up to date|Done).*?) in [\d.]+m?s\b", "$1"),
    // `ls -l` shows the checkout's owner, umask, file system and time.
    replace("total ", r"^total [\d.]+[KMG]?(\r?\n[-dl][-r][-w])", "total$1"),
    replace(
        "rw",
        r"^(?:(d)[-rwxsStT]{9}[.+@]? +\d+ +[^ \n]+ +[^ \n]+ +[^ \n]+|([-l][-rwxsS]{3})[-rwxsStT]{6}[.+@]? +\d+ +[^ \n]+ +[^ \n]+ +([\d.]+[BKMG]?)) +[A-Z][a-z]{2} +\d\d? +(?:\d\d:\d\d|\d{4}) ",
        "$1$2 $3 ",
    ),
    // `date` and `git log`
    replace(
        ":",
        r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) (?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2}) \d\d:\d\d:\d\d(?: [AP]M)?(?: [A-Z]{2,5}| [+-]\d{2,4})? \d{4}(?: [+-]\d{4})?",
        "⟦today⟧",
    ),
    // `git status` begins with where the checkout stands, which committing the cassette changes, and so does CI.
    replace(
        " ",
        r#"^(?:On branch [^ \n]+|HEAD detached (?:at|from) [^ \n]+)\n(?:Your branch .*\n(?:and have .*\n)?(?:  \(use "git (?:push|pull|branch).*\n)?\n)?"#,
        "On branch\n",
    ),
    replace("## ", r"^## (?:[\w./-]+\.\.\.[\w./-]+(?: \[[a-z0-9, ]+\])?|HEAD \(no branch\))$", "## branch"),
    // The host takes a child that is stopped during a live request for one that finished. Its own calls tell which.
    replace(
        "Background subagent ",
        r"^(Background subagent [^ ]+) (?:was stopped before it finished|finished and will do no further work .*)\.$",
        "$1 ended.",
    ),
    // The host's clock, and its position in the session's log.
    replace("Time sampled ", r"^Time sampled while preparing .*\n.*\nElapsed since the preceding .*$", "⟦today⟧"),
    replace("{\"seq\":", r#"\{"seq":\d+,"text":"#, r#"{"text":"#),
    replace(" GMT", r"( GMT)[+-]\d{4} \([A-Za-z ]+\)", "$1"),
    // Last, the host's heading over a stream that held only noise.
    replace(STDERR, r"\A\[stderr\]\n\z", "(no output)"),
    replace(STDERR, r"\A\[stderr\]\n(\[exit code: )", "(no output)\n$1"),
    replace(STDERR, r"^\[stderr\]\n(\z|\n?\[(?:exit code:|status:|timed out|killed by) )", "$1"),
];

pub fn strip_colour(text: &str) -> Cow<'_, str> {
    COLOUR.apply(text)
}

pub fn remove(mut text: String, source: Source) -> String {
    match source {
        Source::Prompt => return without_own_declarations(HOST_ADDRESSES.apply(&text).into_owned()),
        _ if source.is_file_content() => return text,
        // These come in the order of modification times, and of the threads that searched.
        Source::Tool("glob") => return sorted(text.lines(), "\n"),
        Source::Tool("grep") => return sorted(text.split("\n\n"), "\n\n"),
        Source::Tool("run_code") => text = apply_all(&UNQUOTE, text),
        Source::Message | Source::Tool(_) => {}
    }
    let text = apply_all(&RULES, text);
    if text.contains(TRUNCATED) { text.split_inclusive(STDERR).map(compared_tail).collect() } else { text }
}

fn apply_all(rules: &[Rule], mut text: String) -> String {
    for rule in rules {
        if let Cow::Owned(changed) = rule.apply(&text) {
            text = changed;
        }
    }
    text
}

fn compared_tail(stream: &str) -> &str {
    let start = stream.find(TRUNCATED).map_or(0, |end| end.saturating_sub(COMPARED_TAIL));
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
    MEMBER.get_or_init(|| pattern(&source)).replace_all(&text, "").into_owned()
}

fn sorted<'a>(pieces: impl Iterator<Item = &'a str>, separator: &str) -> String {
    let mut pieces: Vec<&str> = pieces.collect();
    pieces.sort_unstable();
    pieces.join(separator)
}
