//! Masks what a runtime or a test runner answers when asked for its version. A project's own version stays.

use regex::Regex;

use super::commands::Invocation;
use super::pattern;

const NUMBER: &str = r"\d+\.\d+\.\d+[\w.+-]*";

pub fn without_versions(mut output: String, commands: &[Invocation]) -> String {
    let answers: Vec<_> = commands.iter().filter_map(answer_to).collect();
    for answer in &answers {
        // With more answers than questions, one may be the project's own version.
        let questions = answers.iter().filter(|other| other.as_str() == answer.as_str()).count();
        if answer.find_iter(&output).count() <= questions {
            output = answer.replace_all(&output, "(version)").into_owned();
        }
    }
    output
}

fn answer_to(command: &Invocation) -> Option<Regex> {
    let words = command.arguments.iter().map(String::as_str);
    let words: Vec<&str> = words.filter(|word| !word.contains('>')).collect();
    let program = match (command.program.as_str(), &words[..]) {
        (program, ["-v" | "-V" | "--version"]) | (program @ "go", ["version"]) => program,
        (_, ["-m" | "exec", program, "--version"]) => program,
        _ => return None,
    };
    let answer = match program {
        "node" => format!(r"\bv{NUMBER}"),
        "npm" | "pnpm" | "yarn" | "bun" | "jest" | "mocha" => format!("^{NUMBER}$"),
        "vitest" => format!("^vitest/{NUMBER} .*$"),
        "python" | "python3" => format!("^Python {NUMBER}$"),
        "pytest" | "cargo" | "rustc" => format!("^{program} {NUMBER}.*$"),
        "go" => "^go version go.*$".to_owned(),
        _ => return None,
    };
    Some(pattern(&answer))
}
