//! Checks someone else's evidence. It is untrusted: only its options are used, and the proof is made anew.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::{GIT_FILES, MANIFEST, Manifest, STATEMENT, VERSION, statement};
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::real_path;
use crate::git::{Objects, Repository, is_object_id};
use crate::json::Digest;
use crate::proof::markdown::prose;
use crate::proof::plan::{PATCHES, checkout_tree};
use crate::proof::prove::{Caller, prove};
use crate::proof::report::Report;
use crate::proof::request::{DEFAULT_REPEATS, Request};
use crate::proof::store::{ProofLocation, ProofStore};
use crate::proof::summary::summarize;
use crate::proof::verdict::{Verdict, headline};
use crate::terminal::escape;
use crate::wording::{count, shell_line, short_id, some_of};

const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 2000;
/// What a signing tool leaves beside the statement.
const SIGNATURE_ENDINGS: [&str; 4] = [".sig", ".sigstore.json", ".intoto.jsonl", ".asc"];

/// A folder whose files match their hashes.
pub struct Evidence {
    folder: PathBuf,
    report: Report,
    patches: [Vec<u8>; 3],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    /// The fix is proven here too, and nothing disagrees.
    pub verified: bool,
    pub disagreements: Vec<String>,
    /// Of the new run, if it came to that.
    pub report: Option<Report>,
}

fn invalid(folder: &Path, why: impl std::fmt::Display) -> Error {
    Error::new(
        Code::EvidenceInvalid,
        format!("{} {why}; ask its author to export it again", folder.display()),
    )
}

impl Evidence {
    pub fn read(folder: &Path) -> Result<Self> {
        let folder = real_path(folder)?;
        let mut files = read_files(&folder)?;
        let manifest = files
            .remove(MANIFEST)
            .ok_or_else(|| invalid(&folder, format!("has no {MANIFEST}")))?;
        let manifest: Value = serde_json::from_slice(&manifest)
            .map_err(|cause| invalid(&folder, format!("has a malformed {MANIFEST} ({cause})")))?;
        if let Some(version) = manifest["version"].as_u64().filter(|&version| version > VERSION.into()) {
            return Err(Error::new(
                Code::UnsupportedVersion,
                format!("{} has format version {version}; update dsh-retake", folder.display()),
            ));
        }
        let manifest: Manifest = serde_json::from_value(manifest)
            .map_err(|cause| invalid(&folder, format!("has a malformed {MANIFEST} ({cause})")))?;

        // The folder is left out of the checkout's tree, so it must not be a place to hide anything else in.
        files.retain(|name, _| {
            !(name.starts_with("statement") && SIGNATURE_ENDINGS.iter().any(|end| name.ends_with(end)))
        });
        files.retain(|name, bytes| {
            !GIT_FILES
                .iter()
                .any(|(own, text)| name == own && bytes.trim_ascii() == text.trim().as_bytes())
        });
        for name in files.keys().chain(manifest.files.keys()) {
            let is_known = PATCHES.contains(&name.as_str())
                || ["report.json", "report.md", STATEMENT].contains(&name.as_str())
                || (name.starts_with("logs/") && name.ends_with(".log"));
            match (files.get(name), manifest.files.get(name)) {
                (Some(bytes), Some(digest)) if is_known && Digest::of(bytes).to_string() == *digest => {}
                (Some(bytes), Some(_)) if is_known => {
                    let cause = if bytes.windows(2).any(|pair| pair == b"\r\n") {
                        ", perhaps because its line endings became CRLF"
                    } else {
                        ""
                    };
                    return Err(invalid(
                        &folder,
                        format!("has a file that does not match its hash{cause}: {name}"),
                    ));
                }
                (None, _) => return Err(invalid(&folder, format!("lacks {name}"))),
                _ => return Err(invalid(&folder, format!("has a file that is no part of it: {name}"))),
            }
        }

        let mut take = |name: &str| {
            files
                .remove(name)
                .ok_or_else(|| invalid(&folder, format!("lacks {name}")))
        };
        let report = Report::parse(&take("report.json")?)
            .map_err(|cause| invalid(&folder, format!("is malformed ({})", cause.message)))?;
        if serde_json::from_slice::<Value>(&take(STATEMENT)?).ok() != Some(statement(&report, &manifest.files)) {
            return Err(invalid(&folder, "has a statement that is not about its report"));
        }
        let page = String::from_utf8_lossy(&take("report.md")?).into_owned();
        let says_all = [&report.detail]
            .into_iter()
            .chain(&report.unchecked)
            .chain(&report.warnings)
            .all(|text| page.contains(&prose(text)));
        if !page.starts_with(&format!("## Proof: {}\n", headline(report.verdict, report.reason))) || !says_all {
            return Err(invalid(
                &folder,
                "has a report.md that does not say what its report.json does",
            ));
        }
        if ![&report.base_commit, &report.trees.after]
            .into_iter()
            .all(|id| is_object_id(id))
        {
            return Err(invalid(
                &folder,
                "names a commit or a tree by something other than its id",
            ));
        }
        let [baseline, test, fix] = PATCHES.map(take);
        Ok(Self {
            patches: [baseline?, test?, fix?],
            report,
            folder,
        })
    }

    /// What a verification would run, and what it would be given. Safe to print.
    pub fn describe(&self, place: &ProofLocation, cancel: &Cancel) -> Result<String> {
        let report = &self.report;
        let Repository { git, top, .. } = ProofStore::open(place, cancel)?.repository;
        let commits = git.run(&["rev-list", "--count", &format!("{}..HEAD", report.base_commit)])?;
        let commits = count(String::from_utf8_lossy(&commits).trim(), "commit");
        let mut lines = vec![
            format!(
                "The proof is of all that changed since {}, which is {commits} before HEAD.",
                short_id(&report.base_commit)
            ),
            format!(
                "The evidence says {}. Checking it runs this checkout's code, with no sandbox:",
                headline(report.verdict, report.reason)
            ),
        ];
        let commands = [
            ("setup", &report.setup_command),
            ("test", &report.command),
            ("regression", &report.regression_command),
        ];
        for (name, argv) in commands.into_iter().filter(|(_, argv)| !argv.is_empty()) {
            lines.push(format!("  {name}: {}", shell_line(argv)));
        }
        lines.push(format!(
            "  in {}, repeating the tests {} times on each side",
            report.cwd,
            self.repeats()
        ));
        for (name, values) in [
            ("counted as the test", &report.test_paths),
            ("accepted as changed", &report.accept),
        ] {
            if !values.is_empty() {
                lines.push(format!("  {name}: {}", shell_line(values)));
            }
        }
        if !report.include.is_empty() {
            lines.push(format!(
                "  with copies of your ignored files: {}",
                shell_line(&report.include)
            ));
        }
        if !report.env.is_empty() {
            lines.push(format!(
                "  The author passed {}; only those that you give with --env are set.",
                shell_line(&report.env)
            ));
        }
        if top.join(".worktreeinclude").exists() {
            lines.push("  with copies of your ignored files that .worktreeinclude lists".into());
        }
        if report.network {
            lines.push("  Package managers may go online.".into());
        }
        if !self.patches[0].is_empty() {
            lines
                .push("  The side without the fix also runs the code in baseline.patch, which is in no commit.".into());
        }
        Ok(lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n"))
    }

    /// An author who ran each side once must not decide that for the reviewer.
    fn repeats(&self) -> u32 {
        self.report.repeat.max(DEFAULT_REPEATS)
    }

    /// Whether the patches lead from a commit in this history to the files that are checked out. It runs nothing.
    pub fn compare_with_checkout(
        &self,
        place: &ProofLocation,
        target: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Vec<String>> {
        let repository = ProofStore::open(place, cancel)?.repository;
        let Report { base_commit, trees, .. } = &self.report;
        if repository.top.starts_with(&self.folder) {
            return Err(invalid(&self.folder, "holds the checkout"));
        }
        if repository.fork_point(base_commit)? != *base_commit
            || repository
                .git
                .run(&["merge-base", "--is-ancestor", base_commit, "HEAD"])
                .is_err()
        {
            return Ok(vec![format!(
                "The proof's base, {base_commit}, is not in the history of HEAD."
            )]);
        }
        if let Some(target) = target
            && repository.fork_point(target)? != *base_commit
        {
            return Ok(vec![format!(
                "The proof's base, {base_commit}, is not where HEAD leaves {target}."
            )]);
        }
        repository.require_files_of(base_commit)?;
        let scratch = tempfile::tempdir().at("write in", std::env::temp_dir())?;
        let objects = Objects::create(&repository, scratch.path())?;
        let mut tree = objects.tree_of(base_commit)?;
        for ((name, patch), claimed) in
            PATCHES
                .iter()
                .zip(&self.patches)
                .zip([&trees.baseline, &trees.before, &trees.after])
        {
            tree = objects.apply(&tree, patch).unwrap_or_default();
            if tree != *claimed || tree.is_empty() {
                return Err(invalid(
                    &self.folder,
                    format!("has a {name} that does not give the tree in its report"),
                ));
            }
        }
        let now = checkout_tree(&repository, &objects, base_commit)?.tree;
        let differing: Vec<_> = objects
            .changes(&tree, &now)?
            .iter()
            .map(|change| change.name())
            .collect();
        if differing.is_empty() {
            return Ok(Vec::new());
        }
        Ok(vec![format!(
            "The files that are checked out are not the proven ones. These differ: {}.",
            some_of(differing)
        )])
    }

    /// The split into test and fix is made anew, and each path is held to the checkout as any option is.
    pub fn prove_again(
        &self,
        place: &ProofLocation,
        env: BTreeMap<String, String>,
        caller: Caller,
    ) -> Result<Verification> {
        let claimed = &self.report;
        let top = ProofStore::open(place, caller.cancel)?.repository.top;
        let request = Request {
            command: claimed.command.clone(),
            base: Some(claimed.base_commit.clone()),
            test_paths: claimed
                .test_paths
                .iter()
                .filter(|path| top.join(path).exists())
                .cloned()
                .collect(),
            expect_failure: claimed.expect_failure.clone(),
            accept: claimed.accept.clone(),
            regression_command: claimed.regression_command.clone(),
            setup_command: claimed.setup_command.clone(),
            cwd: Some(claimed.cwd.clone()),
            include: claimed.include.clone(),
            repeat: Some(self.repeats()),
            timeout_ms: claimed.timeout_ms,
            network: Some(claimed.network),
            env,
            ..Request::default()
        };
        let caller = Caller {
            foreign_baseline: Some(&self.patches[0]),
            ..caller
        };
        let report = prove(
            &ProofLocation {
                workspace: top,
                ..place.clone()
            },
            request,
            caller,
        )?;

        let mut disagreements = Vec::new();
        if (report.verdict, report.reason) != (claimed.verdict, claimed.reason) {
            let [there, here] = [claimed, &report].map(|report| headline(report.verdict, report.reason));
            disagreements.push(format!("The evidence says {there}, and the new run {here}."));
        }
        if report.trees.after != claimed.trees.after {
            disagreements.push("The checkout changed before the new run began.".into());
        }
        for (what, there, here) in [
            ("tests that flip", &claimed.flipped, &report.flipped),
            ("files of the fix", &claimed.fix_files, &report.fix_files),
        ] {
            let [there, here] = [there, here].map(BTreeSet::from_iter);
            if disagreements.is_empty() && there != here {
                disagreements.push(format!(
                    "The two runs differ in the {what}: {}.",
                    some_of(there.symmetric_difference(&here))
                ));
            }
        }
        Ok(Verification {
            verified: disagreements.is_empty() && report.verdict == Verdict::Proven,
            disagreements,
            report: Some(report),
        })
    }
}

impl Verification {
    pub fn refuted(disagreements: Vec<String>) -> Self {
        Self {
            verified: false,
            disagreements,
            report: None,
        }
    }

    /// Safe to print.
    pub fn describe(&self) -> String {
        let headline = match (self.verified, &self.disagreements[..]) {
            (true, _) => {
                "verified: The hashes match, the proven files are the ones checked out, and a new run proves the fix."
                    .into()
            }
            (false, []) => "not verified: The new run agrees with the evidence, but that does not say proven.".into(),
            (false, found) => format!("not verified: {}", escape(&found.join(" "))),
        };
        [Some(headline), self.report.as_ref().map(summarize)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

/// The plain files of the folder and of `logs`. No name from the manifest is ever opened, and no link is followed.
fn read_files(folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut total) = (BTreeMap::new(), 0);
    let mut pending = vec![""];
    while let Some(prefix) = pending.pop() {
        for entry in fs::read_dir(folder.join(prefix)).at("open the evidence", folder)? {
            let entry = entry.at("list", folder)?;
            let (name, found) = (
                format!("{prefix}{}", entry.file_name().to_string_lossy()),
                entry.metadata().at("read", entry.path())?,
            );
            total += found.len();
            if name == "logs" && found.is_dir() {
                pending.push("logs/");
            } else if !found.is_file() {
                return Err(invalid(
                    folder,
                    format!("has a link or a folder that is no part of it: {name}"),
                ));
            } else if total > MOST_BYTES || files.len() >= MOST_FILES {
                return Err(Error::new(
                    Code::LimitExceeded,
                    format!("{} is larger than any evidence", folder.display()),
                ));
            } else if entry.file_name() != ".DS_Store" {
                files.insert(name, fs::read(entry.path()).at("read", entry.path())?);
            }
        }
    }
    Ok(files)
}
