//! What a command says it will do, read from its words and those of its scripts. A guide, not a shell's reading.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

const PACKAGE_MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];
/// These take the code under test as arguments, and do not run it.
const READERS: &str = "eslint oxlint standard semistandard xo jshint prettier biome tsc tsup tsdown esbuild rollup \
    webpack babel swc ncc ruff flake8 mypy pyright pylint black shellcheck py_compile compileall pycodestyle gofmt \
    cp mv ln rm chmod cat ls wc echo printf";
/// Programs, and the options with which they only check syntax.
const SYNTAX_CHECKS: [(&str, &str); 4] = [
    ("node", "--check -c"),
    ("sh bash", "-n"),
    ("ruby perl", "-c"),
    ("php", "-l"),
];
/// These are followed by the code whose tests are to run.
const RELATED_OPTIONS: [&str; 2] = ["related", "--findRelatedTests"];
const SCRIPT_ENDINGS: [&str; 9] = [".js", ".mjs", ".cjs", ".ts", ".py", ".sh", ".rb", ".pl", ".php"];
const BUILD_TASKS: [&str; 7] = ["build", "bundle", "compile", "minify", "lint", "format", "typecheck"];
const INTERPRETERS: [&str; 6] = ["node", "tsx", "sh", "bash", "python", "python3"];
/// These are followed by the code to measure.
const COVERAGE_OPTIONS: [&str; 6] = [
    "--include",
    "--cov",
    "--source",
    "--collectCoverageFrom",
    "--coverage.include",
    "--test-coverage-include",
];
/// Programs, and their subcommands that write among the installed packages.
const INSTALLERS: [(&str, &str); 5] = [
    ("npm pnpm yarn bun", "install i ci add update rebuild prune dedupe link"),
    ("pip pip3", "install uninstall"),
    ("uv poetry pdm pipenv", "install sync add"),
    ("prisma", "generate"),
    ("maturin", "develop"),
];

/// The words of each simple command.
#[derive(Clone, Debug, Default)]
pub struct CommandLine(Vec<Vec<String>>);

/// A larger file is no hand-written script.
const MOST_SCRIPT_BYTES: u64 = 256 << 10;

impl CommandLine {
    /// Those of `argv`, and of the scripts in `folder`'s `package.json` that it runs.
    pub fn of(argv: &[String], folder: &Path) -> Self {
        let mut words = Self(vec![Vec::new()]);
        argv.iter().for_each(|arg| words.continue_with(arg));
        // A path may hold a separator.
        words.0.extend(
            argv.iter()
                .filter(|arg| arg.contains(is_separator))
                .map(|arg| vec![arg.clone()]),
        );
        let manifest = || {
            folder
                .ancestors()
                .find_map(|folder| fs::read_to_string(folder.join("package.json")).ok())
        };
        if words.runs_scripts() {
            let scripts = words.scripts_in(&manifest().unwrap_or_default());
            words.0.extend(scripts.0);
        }
        words
    }

    /// Whether these words, or the Makefile or shell scripts that they name in `folder`, hold the text anywhere.
    pub fn mentions(&self, text: &str, folder: &Path) -> bool {
        let scripts = self
            .all()
            .filter(|word| word.ends_with(".sh") || word.starts_with("./"));
        let mut files = scripts
            .chain(self.names("make").then_some("Makefile"))
            .map(|name| folder.join(name));
        let holds = |file: PathBuf| {
            let is_small = file
                .metadata()
                .is_ok_and(|found| found.is_file() && found.len() <= MOST_SCRIPT_BYTES);
            is_small && fs::read_to_string(file).is_ok_and(|script| script.contains(text))
        };
        self.all().any(|word| word.contains(text)) || files.any(holds)
    }

    fn continue_with(&mut self, line: &str) {
        for (index, part) in line.split([';', '&', '|', '\n']).enumerate() {
            if index > 0 || self.0.is_empty() {
                self.0.push(Vec::new());
            }
            let words = part
                .split(is_separator)
                .filter(|word| !word.is_empty())
                .map(str::to_owned);
            self.0.last_mut().expect("a command was begun").extend(words);
        }
    }

    pub fn runs_scripts(&self) -> bool {
        PACKAGE_MANAGERS.iter().any(|manager| self.names(manager)) || self.has("--run")
    }

    /// The words of the scripts in a `package.json` that these words name, and of those that they name in turn.
    pub fn scripts_in(&self, manifest: &str) -> Self {
        let mut manifest: Value = serde_json::from_str(manifest.trim_start_matches('\u{feff}')).unwrap_or_default();
        let Some(scripts) = manifest.get_mut("scripts").and_then(Value::as_object_mut) else {
            return Self::default();
        };
        follow(self.all().map(str::to_owned).collect(), |word| {
            let name = if word == "t" { "test" } else { word };
            let lines = ["pre", "", "post"].map(|prefix| scripts.remove(&format!("{prefix}{name}")));
            (
                lines
                    .iter()
                    .flatten()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join("\n"),
                String::new(),
            )
        })
    }

    /// The words of the recipes in a Makefile or a justfile that these words name, or else of its first.
    pub fn recipes_in(&self, tasks: &str) -> Self {
        let mut rules: Vec<(&str, &str, String)> = Vec::new();
        for line in tasks.lines() {
            if let Some((_, _, recipe)) = rules.last_mut().filter(|_| line.starts_with(['\t', ' '])) {
                recipe.extend([line.trim_start().trim_start_matches(['@', '-']), "\n"]);
            } else if let Some((targets, needs)) = line
                .split_once(':')
                .filter(|_| !line.starts_with(['.', '#']) && !line.contains('='))
            {
                rules.push((targets, needs, String::new()));
            }
        }
        let is_named = |targets: &str| targets.split_whitespace().any(|target| self.has(target));
        let first = rules
            .first()
            .filter(|_| !rules.iter().any(|(targets, ..)| is_named(targets)));
        let goals = self
            .all()
            .chain(first.and_then(|(targets, ..)| targets.split_whitespace().next()));
        follow(goals.map(str::to_owned).collect(), |word| {
            let taken = rules.extract_if(.., |(targets, ..)| {
                targets.split_whitespace().any(|target| target == word)
            });
            taken.map(|(_, needs, recipe)| (recipe, format!("{needs} "))).collect()
        })
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().map(String::as_str)
    }

    fn has(&self, word: &str) -> bool {
        self.all().any(|found| found == word)
    }

    pub fn names(&self, program: &str) -> bool {
        self.all().any(|word| is_program(word, program))
    }

    /// Whether some command holds the program and then, with only options between, the subcommand.
    pub fn runs(&self, program: &str, subcommand: &str) -> bool {
        let is_skipped = |pair: &[String]| {
            pair[1] != "run" && pair.iter().any(|word| word.starts_with('-')) || pair[1].starts_with('+')
        };
        self.0.iter().any(|words| {
            let mut pairs = words.windows(2).skip_while(|pair| !is_program(&pair[0], program));
            pairs
                .find(|pair| pair[1] == subcommand || !is_skipped(pair))
                .is_some_and(|pair| pair[1] == subcommand)
        })
    }

    pub fn installs(&self) -> bool {
        let is_run = |(programs, verbs): &(&str, &str)| {
            programs
                .split(' ')
                .any(|program| verbs.split(' ').any(|verb| self.runs(program, verb)))
        };
        INSTALLERS.iter().any(is_run) || self.names("patch-package") || self.0.iter().any(|words| words == &["yarn"])
    }

    /// The words that may name a file which the commands run, as opposed to one that they lint, build or measure.
    pub fn scripts(&self) -> Vec<String> {
        let mut scripts = Vec::new();
        for words in &self.0 {
            let mut previous = "";
            // What follows a script is its own argument, even if it is named like a linter.
            let mut has_script = false;
            for word in words {
                let may_be_program = !has_script || matches!(previous, "-m" | "--");
                if RELATED_OPTIONS.contains(&word.as_str()) || may_be_program && only_reads(previous, word) {
                    break;
                }
                has_script |= SCRIPT_ENDINGS.iter().any(|ending| word.ends_with(ending));
                if matches!(previous, "-m" | "-p") {
                    scripts.push(format!("{}.py", word.replace('.', "/")));
                }
                if word.contains(['.', '/', '\\']) && !COVERAGE_OPTIONS.contains(&previous) {
                    scripts.push(word.split("::").next().unwrap_or(word).replace('\\', "/"));
                }
                previous = word;
            }
        }
        scripts
    }
}

/// The words of the tasks that `pending` leads to. `take` gives a task's text and the tasks that it needs, only once.
fn follow(mut pending: Vec<String>, mut take: impl FnMut(&str) -> (String, String)) -> CommandLine {
    let mut found = CommandLine::default();
    while let Some(word) = pending.pop() {
        let (text, needs) = take(&word);
        let mut task = CommandLine::default();
        task.continue_with(&text);
        if BUILD_TASKS.iter().any(|name| word.starts_with(name)) {
            task.0.iter_mut().for_each(drop_inputs);
        }
        pending.extend(task.all().chain(needs.split_whitespace()).map(str::to_owned));
        found.0.extend(task.0);
    }
    found
}

/// Leaves the names of tasks, and the script that an interpreter runs. Any other path is what is built or linted.
fn drop_inputs(words: &mut Vec<String>) {
    let interprets = words
        .first()
        .is_some_and(|program| INTERPRETERS.iter().any(|name| is_program(program, name)));
    let mut paths_to_keep = usize::from(interprets || words.first().is_some_and(|program| program.starts_with("./")));
    words.retain(|word| {
        let is_path = word.contains(['.', '/']);
        let is_kept = !is_path || paths_to_keep > 0;
        paths_to_keep = paths_to_keep.saturating_sub(is_path.into());
        is_kept
    });
}

fn only_reads(previous: &str, word: &str) -> bool {
    let is_one_of = |programs: &str, word: &str| programs.split(' ').any(|program| is_program(word, program));
    let checks_syntax = |(programs, options): &(&str, &str)| {
        is_one_of(programs, previous) && options.split(' ').any(|option| option == word)
    };
    is_one_of(READERS, word) || SYNTAX_CHECKS.iter().any(checks_syntax)
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || "\"'=;&|()".contains(character)
}

pub fn is_program(word: &str, program: &str) -> bool {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.strip_prefix(program)
        .is_some_and(|rest| matches!(rest, "" | ".exe" | ".cmd"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> CommandLine {
        let mut words = CommandLine::default();
        words.continue_with(line);
        words
    }

    #[test]
    fn only_files_that_run_are_scripts() {
        let line = "eslint a.js && c8 --include=b.js node run.js; python -m my.check t.py::x | node --check c.js";
        assert_eq!(words(line).scripts(), ["run.js", "my/check.py", "my.check", "t.py"]);
    }

    #[test]
    fn the_arguments_of_a_script_are_not_taken_for_readers() {
        let line = "node a.js --check b.json; sh c.sh standard d.txt; python -m py_compile e.py; bash -n f.sh";
        assert_eq!(words(line).scripts(), ["a.js", "b.json", "c.sh", "d.txt"]);
    }

    #[test]
    fn recipes_are_followed_from_the_goal_or_the_first_rule() {
        let tasks = "X := a.sh\r\n.PHONY: all\r\nall: check in.txt\r\ncheck: all\r\n\t@./b.sh\r\nrun:\r\n\tsh c.sh\r\n";
        assert_eq!(
            ["make", "make run"].map(|line| words(line).recipes_in(tasks).scripts()),
            [["./b.sh"], ["c.sh"]]
        );
    }

    #[test]
    fn a_subcommand_belongs_to_its_own_program() {
        assert!(words(r"C:\bin\cargo.exe +nightly --locked test").runs("cargo", "test"));
        for line in [
            "cargo build && npm test",
            "cargo run test",
            "node cargo.js test",
            "cargo bench -- test",
        ] {
            assert!(!words(line).runs("cargo", "test"), "{line}");
        }
        assert!(words("python -m pip install -e .").installs() && !words("npm test -- -t install").installs());
    }
}
