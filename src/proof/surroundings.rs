//! What the checkout has and the sides lack, as the likely cause of a failure or a skip.

use std::cell::LazyCell;
use std::fs;
use std::path::Path;

use super::cases::Case;
use super::command_line::CommandLine;
use super::request::Request;
use super::verdict::{Advice, Judgement, Reason, Verdict};
use crate::ecosystem;
use crate::git::Repository;
use crate::process::withheld_names;

const BUILD_OUTPUTS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "_build", ".next"];
const OFFLINE_SIGNS: [&str; 5] = [
    "in offline mode",
    "--offline",
    "GOPROXY=off",
    "ENOTCACHED",
    "etwork access",
];
const MOST_FILES_READ: usize = 20;

pub struct Surroundings<'a> {
    repository: &'a Repository,
    request: &'a Request,
    /// Ignored paths that neither side got. Listing them takes a walk of the checkout, which most proofs do not need.
    ignored: LazyCell<Vec<String>, Box<dyn FnOnce() -> Vec<String> + 'a>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(repository: &'a Repository, request: &'a Request, supplied: &'a [String]) -> Self {
        let list = move || {
            let is_leftover =
                |path: &str| ecosystem::all(|language| language.leftovers).any(|left| name_of(left) == name_of(path));
            let mut ignored = repository.ignored().unwrap_or_default();
            ignored
                .retain(|path| !is_leftover(path) && !supplied.iter().any(|given| Path::new(path).starts_with(given)));
            ignored
        };
        Self {
            repository,
            request,
            ignored: LazyCell::new(Box::new(list)),
        }
    }

    /// A sentence on why these tests may have skipped or failed here, and not in the checkout.
    pub fn likely_cause(&self, cases: &[&Case]) -> Option<String> {
        let mut files: Vec<_> = cases.iter().filter_map(|case| case.file.as_ref()).collect();
        files.dedup();
        let top = &self.repository.top;
        let read = |file: &&String| {
            [top.join(file), top.join(self.request.folder()).join(file)]
                .iter()
                .find_map(|path| fs::read_to_string(path).ok())
        };
        let sources = files.iter().take(MOST_FILES_READ).filter_map(read);
        let text: String = cases.iter().map(|case| case.message.clone()).chain(sources).collect();
        match (self.withheld_in(&text), self.ignored_in(&text)) {
            (Some(name), _) => Some(format!("The likely cause is the withheld variable {name}.")),
            (None, path) => Some(format!("The likely cause is {}, which git ignores.", path?)),
        }
    }

    /// Better advice than the usual, if the output names something that the sides lack.
    pub fn advice(&self, judgement: &Judgement) -> Option<Advice> {
        let did_not_run = matches!(
            judgement.reason,
            Some(
                Reason::LoadError
                    | Reason::CompileError
                    | Reason::NoTests
                    | Reason::NoReport
                    | Reason::SpawnFailed
                    | Reason::Crashed
            )
        );
        if !did_not_run && judgement.verdict != Verdict::NotFixed {
            return None;
        }
        let text = format!("{}\n{}", judgement.detail, judgement.excerpt);
        if let Some(name) = self.withheld_in(&text) {
            return Some(Advice::PassVariable(name));
        }
        let folder = self.repository.top.join(self.request.folder());
        let ignored = self.ignored_in(&text);
        if self.request.setup_command.is_empty() {
            if did_not_run && self.ignored.iter().any(|path| name_of(path) == ".pnp.cjs") {
                return Some(Advice::Build(Some("yarn install --immutable".into())));
            }
            let build = ecosystem::build_command(&folder).or_else(|| ecosystem::build_command(&self.repository.top));
            let words = CommandLine::of(&self.request.command, &folder);
            let is_missing_output = |name: &&str| {
                let is_named = names_path(&text, name) || words.all().any(|word| Path::new(word).starts_with(name));
                is_named && (!folder.join(name).exists() || self.ignored.iter().any(|path| name_of(path) == *name))
            };
            let has_native_module = self
                .ignored
                .iter()
                .any(|path| [".so", ".pyd", ".node"].iter().any(|end| path.ends_with(end)));
            let seems_unbuilt = BUILD_OUTPUTS.iter().any(is_missing_output)
                || has_native_module
                || (words.names("ctest") && !words.names("cmake"));
            // Included, the checkout's build would give both sides the fix.
            if ignored.is_some_and(|path| BUILD_OUTPUTS.contains(&name_of(path)))
                || (did_not_run && seems_unbuilt && build.is_some())
            {
                return Some(Advice::Build(build));
            }
        }
        if self.request.network != Some(true) && OFFLINE_SIGNS.iter().any(|sign| text.contains(sign)) {
            return Some(Advice::GoOnline);
        }
        ignored
            .filter(|path| !BUILD_OUTPUTS.contains(&name_of(path)))
            .map(|path| Advice::Include(path.trim_end_matches('/').into()))
    }

    fn withheld_in(&self, text: &str) -> Option<String> {
        let words: Vec<_> = text
            .split(|character: char| !character.is_ascii_alphanumeric() && character != '_')
            .collect();
        withheld_names()
            .into_iter()
            .find(|name| !self.request.env.contains_key(name) && words.contains(&name.as_str()))
    }

    fn ignored_in(&self, text: &str) -> Option<&String> {
        self.ignored.iter().find(|path| names_path(text, name_of(path)))
    }
}

fn name_of(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// Whether `name` is a whole part of a path in the text, outside the installed packages.
fn names_path(text: &str, name: &str) -> bool {
    let is_edge = |character: char| "'\"`/\\".contains(character);
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_runners_frame = before
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.trim_start().starts_with("at ") || line.contains("site-packages"));
        !is_runners_frame
            && (before.ends_with(is_edge) || before.ends_with(' ') && after.starts_with('/'))
            && after.starts_with(is_edge)
    })
}
