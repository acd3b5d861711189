//! Tells from what a folder holds whether it is something other than a person's work. A name alone is no evidence,
//! unless a version control system reserves it.

use std::io::Read;

use crate::checkpoint::tree::{SkipReason, Skipped};
use crate::fs::{Folder, native_path};

const CACHE_SIGNATURE: &[u8] = b"Signature: 8a477f597d28d172789f06886806bc55";

const HISTORY_NAMES: &[&str] = &[
    ".hg",
    ".svn",
    ".jj",
    ".bzr",
    ".sl",
    ".pijul",
    "_darcs",
    "_MTN",
    ".fslckout",
    "_FOSSIL_",
    ".plastic",
    "$tf",
];

/// A folder that holds every name of one entry is the data of PostgreSQL, MySQL or MongoDB.
const DATABASE_LAYOUTS: &[&[&str]] = &[&["PG_VERSION", "global"], &["ibdata1", "mysql"], &["WiredTiger.turtle"]];

/// All that a Python environment holds. `python -m venv .` makes one among a project's own files.
const ENVIRONMENT_NAMES: &str = "pyvenv.cfg bin lib lib64 include share etc man Scripts Lib Include .gitignore .lock \
    .DS_Store pip-selfcheck.json";

/// Conda, Composer, CocoaPods, Unity and .NET.
const GENERATED_LAYOUTS: &[&[&str]] = &[
    &["conda-meta"],
    &["autoload.php", "composer"],
    &["Manifest.lock", "Target Support Files"],
    &["ArtifactDB", "SourceAssetDB"],
    &["project.assets.json", "project.nuget.cache"],
];

/// What npm, pnpm and yarn leave beside the packages.
const INSTALLER_FILES: &[&str] = &[
    ".package-lock.json",
    ".modules.yaml",
    ".yarn-integrity",
    ".yarn-state.yml",
    ".bin",
];

pub fn is_history_name(name: &[u8]) -> bool {
    HISTORY_NAMES
        .iter()
        .any(|reserved| name.eq_ignore_ascii_case(reserved.as_bytes()))
}

/// A folder, with its names in order.
pub struct Contents<'a> {
    pub folder: &'a Folder,
    pub names: &'a [Vec<u8>],
}

impl Contents<'_> {
    fn has(&self, name: &str) -> bool {
        self.names
            .binary_search_by(|other| other[..].cmp(name.as_bytes()))
            .is_ok()
    }

    fn has_layout(&self, layouts: &[&[&str]]) -> bool {
        layouts.iter().any(|layout| layout.iter().all(|name| self.has(name)))
    }

    fn has_ending(&self, ending: &str) -> bool {
        self.names.iter().any(|name| name.ends_with(ending.as_bytes()))
    }

    fn start_of(&self, name: &str) -> Vec<u8> {
        let mut start = Vec::new();
        if self.has(name) {
            // What cannot be read is no evidence.
            let _ = self
                .folder
                .open_file(name.as_bytes())
                .and_then(|(file, _)| file.take(4096).read_to_end(&mut start));
        }
        start
    }

    fn holds(&self, folder: &str, name: &str) -> bool {
        self.has(folder)
            && self
                .folder
                .child(folder.as_bytes())
                .and_then(|child| child.stat(name.as_bytes()))
                .is_ok()
    }

    /// Whatever the folder is called. Source may use the same names, so what they hold counts too.
    pub fn is_history(&self) -> bool {
        let is_git = self.has_layout(&[&["HEAD", "objects", "refs"], &["HEAD", "commondir", "gitdir"]]) && {
            let head = self.start_of("HEAD");
            head.starts_with(b"ref:")
                || head
                    .get(..40)
                    .is_some_and(|hash| hash.iter().all(u8::is_ascii_hexdigit))
        };
        let is_mercurial = self.has_layout(&[&["requires", "00changelog.i"]]);
        let is_subversion = self.has("format") && self.holds("db", "fs-type");
        let is_cvs = self.holds("CVSROOT", "loginfo,v");
        let is_rcs = !self.names.is_empty() && self.names.iter().all(|name| name.ends_with(b",v"));
        is_git || is_mercurial || is_subversion || is_cvs || is_rcs
    }

    /// Old files among newer ones would ruin it. LevelDB and RocksDB name their manifest in `CURRENT`.
    fn is_database(&self) -> bool {
        self.has_layout(DATABASE_LAYOUTS) || self.start_of("CURRENT").starts_with(b"MANIFEST-")
    }

    /// Whether [`Self::reason`] may depend on what lies inside this folder's own folders.
    pub fn is_judged_by_subfolders(&self, name: &[u8]) -> bool {
        name == b"node_modules" || self.has("CVSROOT") || (self.has("format") && self.has("db"))
    }

    /// Why a folder called `name` is left out, if it is.
    pub fn reason(&self, name: &[u8]) -> Option<SkipReason> {
        if self.is_history() || (name == b"CVS" && self.has_layout(&[&["Entries", "Repository", "Root"]])) {
            Some(SkipReason::History)
        } else if self.is_linked_worktree() {
            Some(SkipReason::Checkout)
        } else if self.is_database() {
            Some(SkipReason::Database)
        } else {
            self.is_generated(name).then_some(SkipReason::Generated)
        }
    }

    /// A submodule's `.git` is a file too, but leads into `modules`.
    fn is_linked_worktree(&self) -> bool {
        let pointer = self.start_of(".git");
        let Some(target) = pointer.strip_prefix(b"gitdir:") else {
            return false;
        };
        native_path(target.trim_ascii())
            .parent()
            .is_some_and(|parent| parent.ends_with("worktrees"))
    }

    fn is_generated(&self, name: &[u8]) -> bool {
        let is_usual = |name: &Vec<u8>| {
            ENVIRONMENT_NAMES
                .split_whitespace()
                .any(|usual| usual.as_bytes() == name)
        };
        let is_environment = self.has("pyvenv.cfg") && self.names.iter().all(is_usual);
        let holds_packages = match name {
            b"node_modules" => INSTALLER_FILES.iter().any(|file| self.has(file)) || self.has_node_package(),
            b"site-packages" | b"dist-packages" => self.has_ending(".dist-info") || self.has_ending(".egg-info"),
            b"vendor" => self.start_of("modules.txt").starts_with(b"# "),
            _ => false,
        };
        is_environment
            || holds_packages
            || self.has_layout(GENERATED_LAYOUTS)
            || self.start_of("CACHEDIR.TAG").starts_with(CACHE_SIGNATURE)
    }

    fn has_node_package(&self) -> bool {
        let is_package = |name: &Vec<u8>| {
            self.folder
                .child(name)
                .and_then(|child| child.stat(b"package.json"))
                .is_ok()
        };
        self.names.iter().any(|name| name.starts_with(b"@") || is_package(name))
    }
}

/// Names that people give to what a build or a tool makes again. They only decide what goes unmentioned.
const REMADE: &str = "node_modules bower_components vendor Pods venv .venv env .env .tox .nox __pycache__ target build \
    dist out bin obj lib Library Temp Logs logs log tmp temp .tmp coverage htmlcov .nyc_output .next .nuxt .output \
    .svelte-kit .astro .turbo .vite .gradle .idea .vs .vscode .terraform .yarn .pnpm-store _build deps .build .dart_tool \
    .log .o .a .so .dll .dylib .exe .node .wasm .class .jar .pyc .map .tsbuildinfo .tgz .whl .egg-info";

impl Skipped {
    /// Whether its owner would want to know that no checkpoint holds it.
    pub fn may_be_of_value(&self) -> bool {
        let name = String::from_utf8_lossy(self.path.split().1);
        let extension = name.rfind('.').map_or("", |dot| &name[dot..]);
        let is_remade = name.to_lowercase().contains("cache")
            || REMADE
                .split_whitespace()
                .any(|known| known == name || known == extension);
        match self.reason {
            SkipReason::Ignored => !is_remade,
            SkipReason::Excluded | SkipReason::Generated | SkipReason::History | SkipReason::Protected => false,
            _ => true,
        }
    }
}
