//! The check for a pull request: one that claims a fix must prove it, and any other passes.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::Value;

use super::markdown;
use super::prove::{Caller, prove};
use super::report::Report;
use super::request::Request;
use super::split::is_documentation;
use super::store::{ProofLocation, ProofStore};
use super::summary::summarize;
use super::verdict::Verdict;
use crate::error::{Code, Error, IoContext, Result};
use crate::git::{Repository, is_object_id};
use crate::proof::pattern;
use crate::wording::label;

static OTHER_TYPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^\s*(feat|feature|docs?|chore|refactor|tests?|ci|build|perf|style|revert)(\(.*?\))?!?:")
});
static FIX_IN_TITLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(bug-?|hot-?)?fix(e[sd]|ing)?\b|修复"));
static FIX_IN_BODY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\bfix(e[sd])?:?\s+(\S*#\d+|https://\S+/issues/\d+)"));
static FIX_LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(\w+[:/]\s*)?(bug|bug-?fix|fix|regression)$"));
/// A template's advice is not the author's claim.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?-->"));

/// Its text is matched, and never shown or run.
pub struct PullRequest {
    base: String,
    head: String,
    claims_fix: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Proven,
    NotAFix,
    NotProven,
}

#[derive(Serialize)]
pub struct Checked {
    pub outcome: Outcome,
    pub why: &'static str,
    pub report: Option<Report>,
}

impl PullRequest {
    /// `event` is GitHub's file for the event that started the job.
    pub fn read(event: &Path) -> Result<Self> {
        let text = fs::read_to_string(event).at("read the event", event)?;
        let invalid = |why: String| Error::new(Code::InvalidArgument, format!("{} {why}", event.display()));
        let parsed: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| invalid(format!("is not JSON: {cause}")))?;
        let request = &parsed["pull_request"];
        let commit = |end: &str| {
            request[end]["sha"]
                .as_str()
                .filter(|id| is_object_id(id))
                .map(str::to_owned)
        };
        let (Some(base), Some(head)) = (commit("base"), commit("head")) else {
            return Err(invalid(
                "lacks pull_request.base.sha or pull_request.head.sha; run the check on the pull_request event".into(),
            ));
        };
        let [title, body] = ["title", "body"].map(|part| request[part].as_str().unwrap_or_default());
        let mut labels = request["labels"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|label| label["name"].as_str());
        let says_fix = FIX_IN_TITLE.is_match(title) || FIX_IN_BODY.is_match(&COMMENT.replace_all(body, ""));
        Ok(Self {
            base,
            head,
            claims_fix: labels.any(|label| FIX_LABEL.is_match(label)) || (says_fix && !OTHER_TYPE.is_match(title)),
        })
    }

    pub fn check(&self, place: &ProofLocation, request: Request, caller: Caller) -> Result<Checked> {
        let repository = ProofStore::open(place, caller.cancel)?.repository;
        let base = self.merge_base(&repository)?;
        let changed = repository
            .git
            .run(&["diff-tree", "-r", "-z", "--name-only", "--no-renames", &base, "HEAD"])?;
        let changed = String::from_utf8_lossy(&changed);
        let is_no_code = |name: &str| {
            is_documentation(name)
                || name.starts_with(".github/workflows/")
                || name.starts_with("docs/") && name.ends_with(".png")
        };
        if changed.split_terminator('\0').all(is_no_code) {
            return Ok(Checked {
                outcome: Outcome::NotAFix,
                why: "It changes only documents or workflows.",
                report: None,
            });
        }
        let report = prove(
            place,
            Request {
                base: Some(base),
                ..request
            },
            caller,
        )?;
        let (outcome, why) = if report.verdict == Verdict::Proven {
            (Outcome::Proven, "Its test fails without the change and passes with it.")
        } else if report.fix_files.is_empty() && report.test_files.is_empty() {
            (Outcome::NotAFix, "It changes only comments and documents.")
        } else if self.claims_fix {
            (
                Outcome::NotProven,
                "Its title, text or labels say that it fixes a bug, and the proof does not show that.",
            )
        } else {
            (Outcome::NotAFix, "It does not claim to fix a bug.")
        };
        Ok(Checked {
            outcome,
            why,
            report: Some(report),
        })
    }

    /// GitHub checks out a merge of the request into its base branch, whose first parent may be newer than the event.
    fn merge_base(&self, repository: &Repository) -> Result<String> {
        let header = repository.git.run(&["cat-file", "commit", "HEAD"])?;
        let header = String::from_utf8_lossy(&header);
        let parents: Vec<_> = header
            .lines()
            .take_while(|line| !line.is_empty())
            .filter_map(|line| line.strip_prefix("parent "))
            .collect();
        let is_merge = parents.get(1) == Some(&self.head.as_str());
        let head = repository.commit("HEAD")?;
        if !is_merge && head != self.head {
            let message = format!(
                "HEAD is neither the pull request's commit {} nor a merge of it; check that out, on the pull_request event",
                self.head
            );
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let base = if is_merge { parents[0] } else { &self.base };
        repository.fork_point(base).map_err(|_| {
            let depth = match (is_merge, repository.is_shallow()) {
                (true, _) => format!("--depth=2 origin {head}"),
                (false, true) => format!("--unshallow origin {base} {head}"),
                (false, false) => format!("origin {base}"),
            };
            let message = format!("this clone lacks the pull request's base; give actions/checkout \"fetch-depth: 0\", or run: git fetch {depth}");
            Error::new(Code::IncompleteClone, message)
        })
    }
}

impl Checked {
    pub fn passes(&self) -> bool {
        self.outcome != Outcome::NotProven
    }

    pub fn name(&self) -> String {
        label(self.outcome).replace('_', " ")
    }

    /// Safe to print.
    pub fn describe(&self) -> String {
        let summary = self
            .report
            .as_ref()
            .filter(|_| self.outcome != Outcome::NotAFix)
            .map(|report| format!("\n\n{}", summarize(report)));
        format!("{}: {}{}", self.name(), self.why, summary.unwrap_or_default())
    }

    /// For the job's summary.
    pub fn markdown(&self) -> String {
        let Some(report) = &self.report else {
            return format!("## Not a fix\n\n{}\n", self.why);
        };
        let proof = markdown::render(report);
        match self.outcome {
            Outcome::Proven => proof,
            Outcome::NotProven => format!(
                "**Not proven.** {} {}\n\n{proof}",
                self.why,
                markdown::prose(&report.next_step)
            ),
            Outcome::NotAFix => format!(
                "## Not a fix\n\n{}\n\n<details><summary>The runs</summary>\n\n{proof}\n</details>\n",
                self.why
            ),
        }
    }
}
