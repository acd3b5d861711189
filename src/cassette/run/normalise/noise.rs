//! What programs print differently each time. A rule names one program's line, never a bare number, so that a
//! changed count, name, verdict or value stays a difference.

use std::borrow::Cow;

use super::Version;
use super::rule::{Rule, apply_all, replace, sort};

static COLOUR: Rule = replace("\x1b", r"\x1b\[[0-9;?]*[A-Za-z]", "");

static RULES: [Rule; 46] = [
    // node:test, jest, mocha and bun print a time after a test's name, some of them only when it is slow.
    replace(
        "s)",
        r"^([ \t]*(?:[✔✖▶﹣⚠✓✕√×] |\d+ passing).*?) \([\d.]+ ?m?s\)( # .*)?$",
        "$1$2",
    ),
    replace(
        "s]",
        r"^((?:\((?:pass|fail)\)|[✓✗]|Ran \d+ tests? across) .*) \[[\d.]+m?s\]$",
        "$1",
    ),
    replace("duration_ms", r"^([ \t]*(?:[#ℹ] )?duration_ms:?) [\d.]+$", "$1"),
    // Node's own stack frames change with its version and with what was awaited.
    replace(
        "node:",
        r"\r?\n[ \t]+(?:at )?(?:[^\n(]*\(|async )?node:[\w/]+:\d+:\d+\)?",
        "",
    ),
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
    replace(
        "s] ",
        r"^( +(?:PASS|FAIL|Summary)) \[ *[\d.]+s\](?: \( *\d+/\d+\))?",
        "$1",
    ),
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
    replace(
        " in ",
        r"^((?:(?:added|removed|changed) \d+ packages?|up to date|Done).*?) in [\d.]+m?s\b",
        "$1",
    ),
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
    replace(
        "## ",
        r"^## (?:[\w./-]+\.\.\.[\w./-]+(?: \[[a-z0-9, ]+\])?|HEAD \(no branch\))$",
        "## branch",
    ),
    replace(" GMT", r"( GMT)[+-]\d{4} \([A-Za-z ]+\)", "$1"),
    // The banners of vitest, bun, yarn, pnpm, TAP and pytest.
    replace(" v", r"^( *(?:RUN|DEV) +)v\d+\.\d+\.\d+[\w.-]*", "$1").since(Version::V2),
    replace(" v", r"^(bun test|yarn (?:run|test)) v\d+\.\d+\.\d+.*$", "$1").since(Version::V2),
    replace(" using pnpm v", r"^(Done using pnpm) v[\d.]+$", "$1").since(Version::V2),
    replace("TAP version ", r"^TAP version \d+$", "TAP").since(Version::V2),
    replace("test session starts", r"^plugins: [\w.-]+-\d.*\n", "").since(Version::V2),
];

pub fn strip_colour(text: &str) -> Cow<'_, str> {
    COLOUR.apply(text)
}

pub fn remove(text: String, version: Version) -> String {
    apply_all(&RULES, version, text)
}
