//! Runs the command on one state after another, in one scratch copy.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Request;
use super::search::Verdict;
use super::search_dir::SearchDir;
use super::states::State;
use crate::cancel::Cancel;
use crate::checkpoint::Missing;
use crate::checkpoint::{Mirror, ObjectId, PinnedTree, Skipped, Workspace};
use crate::ecosystem;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{RelPath, resolve_inside};
use crate::process::SpawnError;
use crate::redact::{Options, Redactor};
use crate::scratch::{Command, Confine, Ran, Scratch, copy_missing};

/// As in `git bisect run`.
const CANNOT_TEST: i32 = 125;

/// One run of the command.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestedState {
    pub id: String,
    pub verdict: Verdict,
    /// `None` if a signal ended it, or it could not start.
    pub exit_code: Option<i32>,
    pub timed_out: bool,
    /// How many files were written to reach this state.
    pub rewritten: u64,
    #[serde(skip)]
    pub(super) output: String,
    /// What the state does not hold, and was not supplied.
    #[serde(skip)]
    pub(super) missing: Vec<Skipped>,
    #[serde(skip)]
    tree: ObjectId,
}

pub struct StateRunner<'a> {
    workspace: &'a Workspace,
    request: &'a Request,
    states: &'a [State],
    search_dir: &'a SearchDir,
    cancel: &'a Cancel,
    cwd: RelPath,
    included: Vec<RelPath>,
    mirror: Mirror,
    /// What the command starts from at the bad end. A state without these is from before the project existed.
    needed: Vec<PathBuf>,
    pub scratch: Scratch,
    redactor: Redactor,
    /// The states tested so far, kept from pruning until the report is made.
    pub pins: HashMap<usize, PinnedTree>,
    pub trials: Vec<TestedState>,
}

impl<'a> StateRunner<'a> {
    pub fn set_up(
        workspace: &'a Workspace,
        request: &'a Request,
        states: &'a [State],
        search_dir: &'a SearchDir,
        confine: Option<&Confine>,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let (cwd, included) = (request.folder(workspace.root())?, request.included(workspace.root())?);
        let scratch = Scratch::create(&search_dir.scratch(), workspace.root(), confine)?;
        // Where the tree has no package.json, npm stops at this one instead of climbing on to a real project.
        let fence = scratch.root.join("package.json");
        fs::write(&fence, "{}\n").at("write", &fence)?;
        Ok(Self {
            workspace,
            request,
            states,
            search_dir,
            cancel,
            cwd,
            mirror: Mirror::for_commands(&scratch.tree, included.clone()),
            included,
            scratch,
            redactor: Redactor::new(&Options {
                known_values: request.env.values().cloned().collect(),
                ..Options::default()
            })?,
            pins: HashMap::new(),
            needed: Vec::new(),
            trials: Vec::new(),
        })
    }

    pub fn test(&mut self, index: usize) -> Result<Verdict> {
        let pin = match self.states[index].pin(self.workspace) {
            // Pruned since the search began.
            Err(cause) if cause.is::<Missing>() && !self.trials.is_empty() => return Ok(Verdict::Untestable),
            pin => pin?,
        };
        let tree = pin.tree;
        self.pins.insert(index, pin);
        if let Some(same_files) = self.trial_of(index) {
            return Ok(same_files.verdict);
        }
        // Without some of its files, a state could fail for that reason alone.
        if self.states[index]
            .0
            .as_ref()
            .is_some_and(|record| record.evicted.is_some())
        {
            return Ok(Verdict::Untestable);
        }
        let rewritten = self.populate(tree)?;
        if self.trials.is_empty() {
            self.needed = self.needed_files();
        } else if !self.needed.iter().all(|path| path.is_file()) {
            return Ok(Verdict::Untestable);
        }
        // A command that fails in a folder which holds nothing yet has not been broken.
        let is_unborn = !self.trials.is_empty() && is_empty(&self.scratch.tree.join(self.cwd.native()));
        let id = self.states[index].id().to_owned();
        let mut missing = self.mirror.skipped().to_vec();
        missing.retain(|skipped| !self.scratch.tree.join(skipped.path.native()).exists());
        let (verdict, outcome, output) = match self.run() {
            Ok(Ran { outcome, tail, .. }) => match outcome.exit_code.filter(|_| !outcome.timed_out) {
                Some(0) => (Verdict::Good, outcome, tail),
                Some(CANNOT_TEST) => (Verdict::Untestable, outcome, tail),
                _ if is_unborn => (Verdict::Untestable, outcome, tail),
                _ => (Verdict::Bad, outcome, tail),
            },
            // As a shell's 126 would be.
            Err(cause) if cause.is::<SpawnError>() && self.holds_program() => {
                let output = format!(
                    "{} is there but cannot be run; check its mode and its first line",
                    self.request.command[0]
                );
                (
                    Verdict::Bad,
                    Default::default(),
                    self.redactor.redact(&output).text.into_owned(),
                )
            }
            // It started at the bad end, so this state lacks the script or its folder.
            Err(cause) if cause.is::<SpawnError>() && !self.trials.is_empty() => (
                Verdict::Untestable,
                Default::default(),
                self.redactor.redact(&cause.message).text.into_owned(),
            ),
            Err(cause) => return Err(cause),
        };
        let (exit_code, timed_out) = (outcome.exit_code, outcome.timed_out);
        self.trials.push(TestedState {
            id,
            verdict,
            exit_code,
            timed_out,
            rewritten,
            output,
            missing,
            tree,
        });
        Ok(verdict)
    }

    /// The run on this state's files, which several states may share.
    pub fn trial_of(&self, index: usize) -> Option<&TestedState> {
        let tree = self.pins.get(&index)?.tree;
        self.trials.iter().find(|trial| trial.tree == tree)
    }

    /// The manifest of each tool that the command names. Without its own, `npm test` would run a parent folder's.
    fn needed_files(&self) -> Vec<PathBuf> {
        let cwd = self.scratch.tree.join(self.cwd.native());
        let words = self.request.command.iter().flat_map(|word| word.split_whitespace());
        let manifests = words.filter_map(|word| ecosystem::manifest_of(Path::new(word).file_stem()?.to_str()?));
        let folders = || {
            cwd.ancestors()
                .take_while(|folder| folder.starts_with(&self.scratch.tree))
        };
        manifests
            .filter_map(|name| folders().map(|folder| folder.join(name)).find(|file| file.is_file()))
            .collect()
    }

    /// Whether the command names its program by a path, at which this state has a file.
    fn holds_program(&self) -> bool {
        let program = Path::new(&self.request.command[0]);
        let in_tree = self
            .scratch
            .path_in_copy(&self.scratch.project.join(self.cwd.native()).join(program));
        program.components().count() > 1 && in_tree.is_some_and(|path| path.is_file())
    }

    fn populate(&mut self, tree: ObjectId) -> Result<u64> {
        self.scratch.shelve_packages();
        let rewritten = self.mirror.sync(self.workspace, tree)?;
        for path in &self.included {
            let to = resolve_inside(&self.scratch.tree, &path.native())?;
            fs::create_dir_all(to.with_file_name("")).at("create the folder for", &to)?;
            copy_missing(
                &self.scratch.project.join(path.native()),
                &to,
                self.cancel,
                &|link, at| {
                    resolve_inside(&self.scratch.project, link)?;
                    self.scratch.copy_link(link, at)
                },
            )?;
        }
        self.scratch.supply(self.cancel)?;
        Ok(rewritten)
    }

    fn run(&self) -> Result<Ran> {
        let Self {
            request,
            scratch,
            redactor,
            ..
        } = self;
        let (cwd, log) = (self.cwd.native(), self.search_dir.log());
        let mut env = scratch.environment(&cwd, &request.env, request.network);
        // The copy has no `.git`, and git must not act on a repository that happens to lie above it.
        env.insert("GIT_CEILING_DIRECTORIES".into(), scratch.root.clone().into());
        let command = Command {
            argv: &request.command,
            cwd: &cwd,
            env,
            timeout: request.timeout(),
            log: &log,
            redactor,
        };
        let ran = scratch.run(command, self.cancel, |_| {})?;
        self.cancel.check()?;
        if ran.sandbox_failed {
            return Err(Error::new(
                Code::SandboxUnavailable,
                format!("the sandbox did not start: {}", ran.tail.trim()),
            ));
        }
        if let Some(outside_file) = ran.outside_files.first() {
            let message = format!(
                "the command loaded {outside_file} from the workspace itself, so it did not test the checkpoint; \
                 reach it by a relative path, or name it with include"
            );
            return Err(Error::new(Code::WrongTree, message));
        }
        Ok(ran)
    }
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}
