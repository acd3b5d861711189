//! The workspace that a command acts on, and how it answers.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::cancel::Cancel;
use crate::checkpoint::{Checkpoint, Settings, Viewpoint, Warning, Workspace, list_workspaces};
use crate::cli::console::{self, StatusLine};
use crate::error::{Code, IoContext, Result};
use crate::present::{Reader, restore};
use crate::terminal;
use crate::wording::{Audience, Language, shell_word};

#[derive(clap::Args)]
pub struct Common {
    /// The workspace's root [default: this folder, or the nearest above it that has checkpoints]
    #[arg(long, global = true, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Look among the checkpoints of this DSH session, which --json gives as sessionId
    #[arg(long, global = true, value_name = "ID")]
    session: Option<String>,
    /// Where checkpoints are kept [default: $DSH_HOME/dsh-checkpoint-rewind]
    #[arg(long, global = true, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is captured and kept")]
struct Limits {
    /// Leave out this name or path, unless git tracks it. Repeatable
    #[arg(long, global = true, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Leave out small ignored files, such as .env
    #[arg(long, global = true)]
    no_ignored_files: bool,
    /// Read every file, instead of trusting unchanged times
    #[arg(long, global = true)]
    verify_by_hash: bool,
    /// Skip larger files
    #[arg(long, global = true, value_name = "N", default_value_t = Settings::default().max_file_bytes)]
    max_file_bytes: u64,
    /// Fail on more files and folders
    #[arg(long, global = true, value_name = "N", default_value_t = Settings::default().max_files)]
    max_files: u64,
    /// Fail on more content
    #[arg(long, global = true, value_name = "N", default_value_t = Settings::default().max_total_bytes)]
    max_total_bytes: u64,
    /// Newest states kept per session, besides turn starts and notes [default: as at the last capture, at first all]
    #[arg(long, global = true, value_name = "N")]
    max_snapshots: Option<u64>,
    /// Size of this workspace's store [default: as at the last capture, at first 536870912]
    #[arg(long, global = true, value_name = "N")]
    max_snapshot_bytes: Option<u64>,
}

/// The line of progress, which must be gone before anything else is printed.
type SharedStatusLine = Arc<Mutex<Option<StatusLine>>>;

pub struct Context {
    pub workspace: Workspace,
    pub json: bool,
    pub reader: Reader,
    pub viewpoint: Viewpoint,
    /// The folder that the user is in, if the workspace was found above it.
    subfolder: Option<PathBuf>,
    status: SharedStatusLine,
}

/// The flag and its value, as they would be typed after a command.
fn flag(name: &str, path: &Path) -> String {
    let value = path.components().as_path().display().to_string();
    let word = shell_word(&value);
    let separator = if word == value && !value.starts_with('-') {
        ' '
    } else {
        '='
    };
    format!(" {name}{separator}{word}")
}

/// The nearest folder from here upwards that has checkpoints. Another repository's are not this one's.
fn project_around(here: &Path, store: Option<&Path>) -> Option<PathBuf> {
    let roots = list_workspaces(store).ok()?;
    for folder in here.ancestors() {
        if roots.contains(&folder.display().to_string()) {
            return Some(folder.into());
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}

impl Context {
    /// A command that `captures` stays in this folder, and one that reads finds the project above it.
    pub fn open(common: Common, captures: bool, cancel: &Cancel) -> Result<Self> {
        let Common {
            workspace: root,
            session,
            store,
            json,
            limits,
        } = common;
        let settings = Settings {
            exclude_globs: limits.exclude,
            keep_ignored_files: !limits.no_ignored_files,
            verify_by_hash: limits.verify_by_hash,
            max_file_bytes: limits.max_file_bytes,
            max_files: limits.max_files,
            max_total_bytes: limits.max_total_bytes,
            max_snapshots: limits.max_snapshots,
            max_snapshot_bytes: limits.max_snapshot_bytes,
            ..Settings::default()
        };
        let given = [("--workspace", &root), ("--store", &store)];
        let place = given
            .into_iter()
            .filter_map(|(name, path)| Some(flag(name, path.as_ref()?)))
            .collect();
        let store = store
            .map(|store| std::path::absolute(&store).at("resolve", &store))
            .transpose()?;
        let open = |root: &Path| Workspace::open(root, store.as_deref(), settings.clone(), cancel);
        let mut workspace = open(root.as_deref().unwrap_or(Path::new(".")))?;
        let mut subfolder = None;
        if root.is_none()
            && !captures
            && let Some(above) = project_around(workspace.root(), store.as_deref())
            && above != workspace.root()
        {
            console::warn(&format!(
                "retake: in {}",
                terminal::escape(&above.display().to_string())
            ));
            subfolder = Some(workspace.root().to_owned());
            workspace = open(&above)?;
        }
        workspace.check_known()?;
        if captures {
            workspace.prepare_capture(None)?;
        }
        let status = SharedStatusLine::default();
        let shown = Arc::downgrade(&status);
        let workspace = workspace.with_progress(move |line| {
            if let Some(shown) = shown.upgrade() {
                shown
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .get_or_insert_with(StatusLine::start)
                    .show(line);
            }
        });
        let viewpoint = Viewpoint {
            session_id: session.map(|id| full_session_id(&workspace, id)),
            ..Viewpoint::default()
        };
        let reader = Reader {
            audience: Audience::Terminal,
            language: Language::En,
            place,
            command_names: Default::default(),
        };
        let context = Self {
            workspace,
            json,
            reader,
            viewpoint,
            subfolder,
            status,
        };
        context.warn_of_store(captures);
        Ok(context)
    }

    /// A store that cannot be read is the command's own to report, or to replace.
    fn warn_of_store(&self, captures: bool) {
        let Ok(mut status) = self.workspace.status() else {
            return;
        };
        if captures {
            // A capture tells of these itself.
            status.warnings.retain(|warning| warning.code != Code::StoreDamaged);
        } else {
            self.warn(self.workspace.notice.as_slice());
        }
        self.warn(&status.warnings);
    }

    pub fn warn_if_interrupted(&self) {
        if let Some(interrupted) = self.workspace.status().ok().and_then(|status| status.interrupted) {
            console::warn(&format!(
                "retake: warning: {}",
                terminal::escape(&restore::interrupted(&interrupted, &self.reader))
            ));
        }
    }

    /// `name` may have come as several words, such as `turn 2`.
    pub fn resolve(&self, name: &[String]) -> Result<Checkpoint> {
        self.workspace.resolve(&name.join(" "), &self.viewpoint)
    }

    /// A path as the user means it from where they are.
    pub fn path(&self, typed: &str) -> String {
        let Some(subfolder) = &self.subfolder else {
            return typed.into();
        };
        let mut path = subfolder.clone();
        for part in Path::new(typed).components() {
            if part == Component::ParentDir {
                path.pop();
            } else {
                path.push(part);
            }
        }
        path.display().to_string()
    }

    /// `None` for all files.
    pub fn paths(&self, typed: &[String]) -> Option<Vec<String>> {
        (!typed.is_empty()).then(|| typed.iter().map(|path| self.path(path)).collect())
    }

    pub fn end_progress(&self) {
        *self.status.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub fn report<T: serde::Serialize>(&self, value: &T, describe: impl FnOnce(&T) -> String) -> Result<()> {
        self.end_progress();
        console::report(self.json, value, describe)
    }

    pub fn warn(&self, warnings: &[Warning]) {
        self.end_progress();
        for Warning { code, message } in warnings {
            console::warn(&format!("retake: warning: {}: {}", code, terminal::escape(message)));
        }
    }
}

/// `retake log` shows only the start of a session's id.
fn full_session_id(workspace: &Workspace, given: String) -> String {
    let sessions = workspace
        .list(None)
        .unwrap_or_default()
        .into_iter()
        .filter_map(|it| it.label.session_id);
    let mut matching: Vec<_> = sessions
        .filter(|id| id.trim_start_matches("session-").starts_with(&given))
        .collect();
    matching.sort();
    matching.dedup();
    match <[String; 1]>::try_from(matching) {
        Ok([only]) => only,
        Err(_) => given,
    }
}
