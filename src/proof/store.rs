//! Where runs are kept, the lock on a repository, and each run's `state.json`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use ts_rs::TS;

use super::frozen::Frozen;
use super::report::{Report, Trees};
use super::verdict::{Reason, Verdict};
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{create_private_dir, dsh_home, real_path, sync_dir, write_atomic, write_owned};
use crate::git::Repository;
use crate::json::{Digest, Document};
use crate::lock::{Busy, OwnedLock};
use crate::progress::Progress;
use crate::scratch::remove_tree;

const VERSION: u32 = 1;
/// A cache is begun anew after this long, so that it does not grow with every upgrade, nor outlive its project.
const CACHE_LIFE: Duration = Duration::from_secs(14 * 24 * 3600);

/// The folder that the user works in, and where its runs go.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ProofLocation {
    pub workspace: PathBuf,
    pub store_dir: Option<PathBuf>,
    /// Where checkpoints are kept, if not in the default place.
    pub snapshot_dir: Option<PathBuf>,
}

pub struct ProofStore {
    pub workspace: PathBuf,
    pub repository: Repository,
    /// Where to look for a checkpoint. `None` is the default place.
    pub checkpoint_dirs: [Option<PathBuf>; 2],
    root: PathBuf,
}

impl ProofStore {
    /// Writes nothing.
    pub fn open(place: &ProofLocation, cancel: &Cancel) -> Result<Self> {
        let workspace = real_path(&place.workspace)?;
        fs::read_dir(&workspace).at("open the workspace", &workspace)?;
        let repository = Repository::discover(&workspace, cancel)?;
        let root = root_of(place.store_dir.as_deref())?;
        // A worktree there would find the checkout's own packages and settings above itself.
        if root.starts_with(&repository.top) {
            let message = format!(
                "the store {} lies inside the checkout; choose a store folder outside it",
                root.display()
            );
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let checkpoint_dirs = [
            place.snapshot_dir.clone(),
            place.store_dir.as_ref().map(|_| root.clone()),
        ];
        Ok(Self {
            workspace,
            repository,
            checkpoint_dirs,
            root,
        })
    }

    /// Waits for as long as another proof of this repository runs, and tells `progress` if it has to.
    pub fn lock(&self, run_id: &str, progress: &dyn Fn(Progress), cancel: &Cancel) -> Result<OwnedLock> {
        let folder = self.root.join("locks");
        create_private_dir(&folder)?;
        let repository = self.repository.common_dir.to_string_lossy();
        let path = folder.join(format!("{}.lock", self.repository_key()));
        let subject = [("repository", &*repository), ("runId", run_id)];
        let lock = match OwnedLock::acquire(&path, &subject, Duration::ZERO, cancel) {
            Err(refusal) if refusal.is::<Busy>() => {
                progress(Progress::Notice("waiting for another proof in this repository to end"));
                OwnedLock::acquire(&path, &subject, Duration::MAX, cancel)?
            }
            taken => taken?,
        };
        remove_tree(&self.staging()).map(|()| lock)
    }

    /// Copies of installed packages and built third-party crates. It belongs to the holder of the lock.
    pub fn cache(&self) -> PathBuf {
        self.root.join("cache").join(self.repository_key())
    }

    /// Another repository's is removed only if its lock is free.
    pub fn expire_caches(&self, cancel: &Cancel) {
        for cache in fs::read_dir(self.root.join("cache")).into_iter().flatten().flatten() {
            let begun = cache.metadata().and_then(|found| found.created().or(found.modified()));
            if begun.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > CACHE_LIFE)) {
                let path = self
                    .root
                    .join("locks")
                    .join(cache.file_name())
                    .with_added_extension("lock");
                let lock =
                    (cache.path() != self.cache()).then(|| OwnedLock::acquire(&path, &[], Duration::ZERO, cancel));
                if lock.as_ref().is_none_or(Result::is_ok) {
                    let _ = remove_tree(&cache.path());
                }
            }
        }
    }

    /// The finished runs of this repository, newest first.
    pub fn finished(&self) -> impl Iterator<Item = (Run, State)> {
        let loaded = self
            .runs()
            .into_iter()
            .rev()
            .filter_map(|run| Some((run.load().ok()?, run)));
        loaded
            .filter(|(state, _)| self.owns(state) && state.status == RunStatus::Finished)
            .map(|(state, run)| (run, state))
    }

    fn repository_key(&self) -> String {
        Digest::of(self.repository.common_dir.to_string_lossy().as_bytes())
            .short()
            .replace(':', "-")
    }

    /// It belongs to the holder of the lock.
    fn staging(&self) -> PathBuf {
        self.root.join("runs").join(format!(".{}", self.repository_key()))
    }

    /// The folder appears with its state in it. One without would look damaged, and belong to no repository.
    pub fn create(&self, run: &Run, state: &mut State) -> Result<()> {
        let staged = Run {
            id: run.id.clone(),
            folder: self.staging(),
        };
        create_private_dir(&staged.folder)?;
        staged.save(state)?;
        fs::rename(&staged.folder, &run.folder).at("create the folder", &run.folder)?;
        sync_dir(&self.root.join("runs"))
    }

    pub fn new_run(&self) -> Run {
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S");
        self.at(format!("{time}-{}", &uuid::Uuid::new_v4().simple().to_string()[..6]))
    }

    fn at(&self, id: String) -> Run {
        Run {
            folder: self.root.join("runs").join(&id),
            id,
        }
    }

    pub fn run(&self, id: &str) -> Result<Run> {
        if !is_run_id(id) {
            return Err(Error::new(
                Code::InvalidArgument,
                format!("{id:?} is not a run id; the report command lists them"),
            ));
        }
        Some(self.at(id.to_owned()))
            .filter(|run| run.folder.is_dir())
            .ok_or_else(|| {
                Error::new(
                    Code::NotFound,
                    format!(
                        "there is no run {id} in {}; the report command lists them",
                        self.root.display()
                    ),
                )
            })
    }

    /// The state of a run, which must belong to this repository.
    pub fn load(&self, run: &Run) -> Result<State> {
        let state = run.load()?;
        if self.owns(&state) {
            return Ok(state);
        }
        Err(Error::new(
            Code::NotFound,
            format!(
                "the run {} belongs to {}; export it there, and verify the export here",
                run.id, state.checkout
            ),
        ))
    }

    pub fn owns(&self, state: &State) -> bool {
        state.repository == self.repository.common_dir.to_string_lossy()
    }

    /// Every run in the store, whatever its repository.
    pub fn runs(&self) -> Vec<Run> {
        runs_in(&self.root)
    }
}

pub fn root_of(store_dir: Option<&Path>) -> Result<PathBuf> {
    match store_dir {
        Some(folder) => real_path(folder),
        None => real_path(&dsh_home()?.join("dsh-retake-repro")),
    }
}

/// Oldest first.
pub fn runs_in(root: &Path) -> Vec<Run> {
    let names = fs::read_dir(root.join("runs")).into_iter().flatten().flatten();
    let mut ids: Vec<_> = names.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    ids.sort();
    ids.into_iter()
        .filter(|id| is_run_id(id))
        .map(|id| Run {
            folder: root.join("runs").join(&id),
            id,
        })
        .collect()
}

fn is_run_id(text: &str) -> bool {
    text.len() == 22 && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    #[default]
    Running,
    Finished,
    Interrupted,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub run_id: String,
    pub revision: u64,
    pub repository: String,
    pub checkout: String,
    pub started_at: String,
    pub status: RunStatus,
    pub verdict: Option<Verdict>,
    pub reason: Option<Reason>,
    pub base_commit: String,
    pub trees: Trees,
    /// The digest of each file of evidence, by its path in the run's folder.
    pub files: BTreeMap<String, String>,
    /// Present if the run can be finished with a fix.
    pub frozen: Option<Frozen>,
    /// Where its sides are or were, unless that is its own folder.
    #[serde(default)]
    pub trees_folder: Option<String>,
    #[serde(default)]
    pub asked_in: Option<AskedIn>,
    /// The id of each earlier run on the same trees, with each test that was flaky in it.
    #[serde(default)]
    pub flaky_before: Vec<(String, String)>,
    /// A patch seems to hold a secret. Only the run itself knows the values that it was given.
    #[serde(default)]
    pub holds_secret: bool,
}

/// The turn in which an agent asked for a proof.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AskedIn {
    pub session_id: String,
    pub turn: u32,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    version: u32,
    sha256: Option<String>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

pub struct Run {
    pub id: String,
    pub folder: PathBuf,
}

impl Run {
    /// Worktrees, git objects and raw reports, none of which outlasts the run.
    pub fn work(&self) -> PathBuf {
        self.folder.join("work")
    }

    pub fn load(&self) -> Result<State> {
        let path = self.folder.join("state.json");
        let text = fs::read_to_string(&path).map_err(|cause| corrupted(&path, &format!("cannot be read ({cause})")))?;
        let envelope: Envelope =
            serde_json::from_str(&text).map_err(|_| corrupted(&path, "is not a state envelope"))?;
        if envelope.version != VERSION {
            let message = format!(
                "{} has format version {}; update dsh-retake",
                path.display(),
                envelope.version
            );
            return Err(Error::new(Code::UnsupportedVersion, message));
        }
        let payload = envelope
            .payload
            .map(RawValue::get)
            .filter(|json| digest(json).is_some_and(|found| Some(found) == envelope.sha256));
        let state: Option<State> = payload.and_then(|json| serde_json::from_str(json).ok());
        let state = state
            .filter(|state| state.run_id == self.id)
            .ok_or_else(|| corrupted(&path, "does not match its hash and run"))?;
        self.check_revision(state.revision)?;
        Ok(state)
    }

    /// The hash cannot expose an older state that was put back, so the highest revision is kept beside it.
    fn check_revision(&self, revision: u64) -> Result<()> {
        let highest = fs::read_to_string(self.folder.join("revision"))
            .ok()
            .and_then(|text| text.trim().parse().ok());
        highest
            .filter(|&highest: &u64| highest > revision)
            .map_or(Ok(()), |highest| {
                let message = format!(
                    "the state of run {} went back from revision {highest} to {revision}; start a new run",
                    self.id
                );
                Err(Error::new(Code::RevisionRegression, message))
            })
    }

    pub fn save(&self, state: &mut State) -> Result<()> {
        self.check_revision(state.revision)?;
        state.revision += 1;
        let payload = json!(state);
        let envelope = json!({ "version": VERSION, "sha256": digest(&payload.to_string()), "payload": payload });
        write_atomic(&self.folder.join("state.json"), format!("{envelope:#}\n").as_bytes())?;
        write_owned(
            &self.folder.join("revision"),
            format!("{}\n", state.revision).as_bytes(),
        )
    }

    pub fn keep(&self, state: &mut State, name: &str, bytes: &[u8]) -> Result<()> {
        state.files.insert(name.to_owned(), Digest::of(bytes).to_string());
        write_atomic(&self.folder.join(name), bytes)
    }

    pub fn report(&self, state: &State) -> Result<Report> {
        Report::parse(&self.read(state, "report.json")?)
    }

    /// A file of evidence, checked against its digest.
    pub fn read(&self, state: &State, name: &str) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        let bytes = fs::read(&path).map_err(|cause| corrupted(&path, &format!("cannot be read ({cause})")))?;
        let is_intact = state.files.get(name) == Some(&Digest::of(&bytes).to_string());
        if is_intact {
            Ok(bytes)
        } else {
            Err(corrupted(&path, "does not match its hash"))
        }
    }
}

fn digest(json: &str) -> Option<String> {
    Some(Document::parse(json).ok()?.root().digest().to_string())
}

fn corrupted(path: &Path, why: &str) -> Error {
    Error::new(
        Code::StateCorrupted,
        format!("{} {why}, so this run proves nothing; start a new one", path.display()),
    )
}
