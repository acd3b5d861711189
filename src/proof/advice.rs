//! The next step after each verdict, with options spelled as its reader would give them.

use super::verdict::{Advice, Reason, Verdict};
use crate::process::split_words;
use crate::terminal::escape;
use crate::wording::{Audience, Param};
use serde_json::json;

impl Advice {
    pub fn text(&self, audience: Audience) -> String {
        let option = |param| audience.spell(param);
        match self {
            Self::Usual {
                reason: Some(reason), ..
            } => after_reason(*reason, audience),
            Self::Usual {
                verdict, has_warnings, ..
            } => after_verdict(*verdict, *has_warnings, audience),
            Self::Accept => format!(
                "Repair the fix, or put the test back. If the test was wrong, or used what the fix replaces, name it in {}.",
                option(Param::Accept)
            ),
            Self::Build(None) => format!(
                "Each side must be built first. Give the command that does it in {}.",
                option(Param::SetupCommand)
            ),
            Self::Build(Some(command)) => {
                let command = if audience == Audience::Terminal {
                    format!("\"{command}\"")
                } else {
                    json!(split_words(command).unwrap_or_default()).to_string()
                };
                format!(
                    "Each side must be prepared first. Add {} {command}.",
                    option(Param::SetupCommand)
                )
            }
            Self::Include(path) => format!(
                "The sides lack {}, which git ignores. Supply it with {}.",
                escape(path),
                option(Param::Include)
            ),
            Self::PassVariable(name) => format!(
                "{} was withheld, being named like a secret. Pass it on with {}.",
                escape(name),
                option(Param::Env)
            ),
            Self::GoOnline => format!(
                "A package is not on this disk. Run the tests once in the checkout, or add {}.",
                option(Param::Network)
            ),
            Self::RemoveExit => "Take the exit out of the fix, or use a runner that reports on each test.".into(),
            Self::DeclareCheck => format!("Undo that edit, or name the file in {}.", option(Param::TestPaths)),
            Self::CorrectRegressionCommand => format!("Correct {}, or leave it out.", option(Param::RegressionCommand)),
            Self::KeepFrozenTest => format!(
                "Undo that change, or leave out {} to start a new run with the new test.",
                option(Param::RunId)
            ),
            Self::NameFailure => format!(
                "Give {}: some text that only the failure prints. Or have the runner write a JUnit file.",
                option(Param::ExpectFailure)
            ),
        }
    }
}

fn after_verdict(verdict: Verdict, has_warnings: bool, audience: Audience) -> String {
    let option = |param| audience.spell(param);
    match verdict {
        Verdict::Proven if has_warnings => {
            "Check each warning and all that was not checked, and mention them with the result. report.md can be pasted into a pull request.".into()
        }
        Verdict::Proven => "Nothing more is needed. report.md can be pasted into a pull request.".into(),
        Verdict::Reproduced => format!(
            "Write the fix, leave the test as it is, and run again with {}.",
            option(Param::RunId)
        ),
        Verdict::NotReproduced => format!(
            "Make the test show the bug. If the fix is already committed, set {} to the commit before it.",
            option(Param::Base)
        ),
        Verdict::NotFixed => format!(
            "Correct the fix and run again. If that failure is not the bug, name the right one with {}.",
            option(Param::ExpectFailure)
        ),
        Verdict::Regressed => {
            "Repair what the fix broke, put back any test that was removed, skipped or weakened, and run again.".into()
        }
        Verdict::Flaky => {
            "Make the test independent of time, chance and earlier runs, or narrow the command, and run again.".into()
        }
        Verdict::Inconclusive => "Run it again when ready.".into(),
    }
}

fn after_reason(reason: Reason, audience: Audience) -> String {
    let option = |param| audience.spell(param);
    match reason {
        Reason::NoTests => format!("Check the command's paths and filters, and {}.", option(Param::Cwd)),
        Reason::LoadError => format!(
            "Make the tests load on both sides. Build with {}, and supply ignored inputs with {}.",
            option(Param::SetupCommand),
            option(Param::Include)
        ),
        Reason::MissingSymbol => "Test the bug through an interface that exists without the fix.".into(),
        Reason::CompileError => format!(
            "If that error is the bug, give its text in {}. Otherwise write a test that compiles on both sides.",
            option(Param::ExpectFailure)
        ),
        Reason::WrongFailure => format!(
            "Correct the test, or {}, so that they describe the same failure.",
            option(Param::ExpectFailure)
        ),
        Reason::TargetSkipped => {
            "The test must run to its end on both sides: remove the skip, filter or early exit.".into()
        }
        Reason::TestChanged => "Undo that change, and keep the fix apart from the test.".into(),
        Reason::WrongTree => format!(
            "Reach the project's files by relative paths, use {} in place of cd, and share no build folder.",
            option(Param::Cwd)
        ),
        Reason::TreeModified => "If the file is output of an earlier run, delete it or have git ignore it. \
            Otherwise use a command that leaves it alone."
            .into(),
        Reason::NoReport => {
            "Let the runner run to its end, and use a command that exits with the runner's exit code.".into()
        }
        Reason::TimedOut => format!(
            "Narrow the command or raise {}. If the bug is a hang, give the test a timeout of its own.",
            option(Param::TimeoutMs)
        ),
        Reason::Crashed => "Read the log, and use a command whose exit code depends on its tests alone.".into(),
        Reason::SpawnFailed => format!(
            "Check the program's name and {}. The command is an argv, not a shell line.",
            option(Param::Cwd)
        ),
        Reason::SandboxDenied => "Have the command write only in its own tree or the temporary folder.".into(),
        Reason::Cancelled => "Run it again when ready.".into(),
    }
}
