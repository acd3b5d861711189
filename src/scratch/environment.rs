//! The environment that keeps a command in its own tree, and offline unless it asks.

use std::collections::BTreeMap;
use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::tree::{MARKER, Scratch};
use super::{node, python};
use crate::ecosystem;
use crate::fs::real_path;
use crate::git::GIT_LOCATION_VARS;
use crate::process::{Environment, scrubbed_environment};

/// Left by an outer runner or package manager. `NODE_TEST_CONTEXT` makes `node --test` skip everything and exit 0.
const OUTER_RUN: [&str; 14] = [
    "NODE_TEST_CONTEXT",
    "NODE_TEST_WORKER_ID",
    "NODE_V8_COVERAGE",
    "JEST_WORKER_ID",
    "PYTEST_CURRENT_TEST",
    "INIT_CWD",
    "OLDPWD",
    "npm_config_local_prefix",
    "npm_package_json",
    // The files through which a command could write to a GitHub job.
    "GITHUB_ENV",
    "GITHUB_OUTPUT",
    "GITHUB_PATH",
    "GITHUB_STATE",
    "GITHUB_STEP_SUMMARY",
];
const SEARCH_PATHS: [&str; 3] = ["PATH", "NODE_PATH", "PYTHONPATH"];
const DEFAULTS: [(&str, &str); 12] = [
    ("CARGO_TERM_COLOR", "never"),
    // An edit of the same size within one second would reuse stale bytecode.
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // These two would otherwise install before they run anything.
    ("pnpm_config_verify_deps_before_run", "false"),
    ("UV_NO_SYNC", "1"),
    // A task runner must pass our variables on, and really run the tests.
    ("TURBO_ENV_MODE", "loose"),
    ("TURBO_FORCE", "true"),
    ("TURBO_TELEMETRY_DISABLED", "1"),
    ("NX_SKIP_NX_CACHE", "true"),
    ("NX_DAEMON", "false"),
    ("npm_config_update_notifier", "false"),
    ("npm_config_logs_max", "0"),
    ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
];
impl Scratch {
    /// Our own environment less its secrets, then `explicit`, then what keeps a command started in `cwd` in this tree.
    pub fn environment(&self, cwd: &Path, explicit: &BTreeMap<String, String>, network: bool) -> Environment {
        let mut env = scrubbed_environment();
        env.retain(|name, _| !OUTER_RUN.iter().chain(GIT_LOCATION_VARS).any(|outer| name == outer));
        // Windows spells it `Path`, and names there are case-blind.
        let spelling = env
            .keys()
            .find(|name| cfg!(windows) && name.eq_ignore_ascii_case("PATH"))
            .cloned();
        if let Some(path) = spelling.and_then(|name| env.remove(&name)) {
            env.insert("PATH".into(), path);
        }
        env.extend(DEFAULTS.map(|(name, value)| (name.into(), value.into())));
        if self.sandbox.is_some() {
            // The caches in the home folder are read-only there.
            let caches = ["GOCACHE", "UV_CACHE_DIR", "npm_config_cache", "PIP_CACHE_DIR"];
            let caches = if network { &caches[..] } else { &caches[..2] };
            env.extend(
                caches
                    .iter()
                    .map(|name| (name.into(), self.own(&name.to_lowercase()).into())),
            );
        }
        env.extend(explicit.iter().map(|(name, value)| (name.into(), self.redirect(value))));
        if !network {
            env.extend(ecosystem::all(|language| language.offline).map(|(name, value)| (name.into(), value.into())));
        }

        let cwd = self.tree.join(cwd);
        self.redirect_search_paths(&mut env, &cwd);
        preload(&mut env, &self.own(node::GUARD_NAME));
        let own = [
            (MARKER, self.root.clone()),
            ("RETAKE_PROJECT", self.project.clone()),
            ("RETAKE_TREE", self.tree.clone()),
            ("PWD", cwd.components().collect()),
            // Two trees that share Cargo's outputs run each other's binaries.
            ("CARGO_TARGET_DIR", self.own("target")),
            ("CARGO_BUILD_BUILD_DIR", self.own("target")),
            // In a linked worktree, Turborepo would keep its logs in the main checkout.
            ("TURBO_CACHE_DIR", self.own("turbo")),
        ];
        env.extend(own.map(|(name, path)| (name.into(), path.into())));
        env
    }

    /// The folder that must be on `PYTHONPATH`.
    pub fn python_guard(&self) -> PathBuf {
        self.own(python::GUARD_FOLDER)
    }

    /// Makes `pip install` write beside the tree, where the guard finds it, and not into the user's environment.
    pub fn divert_installs(&self, env: &mut Environment) {
        env.insert("PIP_TARGET".into(), self.own("python-packages").into());
    }

    /// Respells a full path into the project, alone or after `=`, if the tree has that file too.
    pub fn redirect(&self, word: &str) -> OsString {
        let (option, path) = word.split_at(word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1));
        let mut redirected = OsString::from(option);
        redirected.push(self.redirect_path(path.into()));
        redirected
    }

    /// Whether a full path leads to the project's own copy of something that the tree has too.
    pub fn is_original(&self, path: &Path) -> bool {
        let is_installed = path.iter().any(|part| part == "node_modules");
        let copy = self.path_in_copy(path).filter(|copy| copy.exists() && !is_installed);
        copy.and_then(|copy| real_path(&copy).ok())
            .is_some_and(|real| real.starts_with(&self.tree))
    }

    fn redirect_path(&self, path: PathBuf) -> PathBuf {
        if let Some((original, copy)) = &self.outside_environment
            && let Ok(within) = path.strip_prefix(original)
        {
            return copy.join(within).components().collect();
        }
        self.path_in_copy(&path).filter(|copy| copy.exists()).unwrap_or(path)
    }

    fn redirect_search_paths(&self, env: &mut Environment, cwd: &Path) {
        let active = env
            .get(OsStr::new("VIRTUAL_ENV"))
            .map(|active| self.redirect_path(active.into()));
        let nearest = self
            .python_environments
            .iter()
            .filter(|found| cwd.starts_with(found.with_file_name("")));
        let nearest = nearest
            .rev()
            .max_by_key(|found| found.components().count())
            .or(self.outside_environment.as_ref().map(|(_, copy)| copy))
            .filter(|_| active.is_none());
        for name in SEARCH_PATHS {
            let inherited = env.get(OsStr::new(name)).filter(|value| !value.is_empty());
            let mut folders: Vec<_> = inherited
                .into_iter()
                .flat_map(split_paths)
                .map(|path| self.redirect_path(path))
                .collect();
            if name == "PYTHONPATH" {
                folders.insert(0, self.python_guard());
            } else if name == "PATH" {
                folders.splice(..0, nearest.map(|found| found.join(python::SCRIPTS)));
                let above = cwd.ancestors().take_while(|folder| folder.starts_with(&self.root));
                folders.extend(
                    above
                        .map(|folder| folder.join("node_modules/.bin"))
                        .filter(|bin| bin.is_dir()),
                );
            }
            if let Some(joined) = join_paths(folders).ok().filter(|joined| !joined.is_empty()) {
                env.insert(name.into(), joined);
            }
        }
        env.extend(
            active
                .or(nearest.cloned())
                .map(|found| ("VIRTUAL_ENV".into(), found.into())),
        );
    }
}

/// Makes every Node process load `file` first.
pub fn preload(env: &mut Environment, file: &Path) {
    let quoted = file.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    env.entry("NODE_OPTIONS".into())
        .or_default()
        .push(format!(" --require \"{quoted}\""));
}
