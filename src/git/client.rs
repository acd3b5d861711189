use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::cancel::Cancel;
use crate::error::{Code, Error, Result};
use crate::fs::Folder;
use crate::process::{Environment, Program, Stream, find_program, scrubbed_environment};

const OUT_OF_ROOM: [&str; 3] = ["No space left on device", "Out of diskspace", "Disk quota exceeded"];
const NEARLY_FULL_BYTES: u64 = 1 << 20;
/// Git may print a line for every file, and gives its conclusion last.
const QUOTED_LINES: usize = 6;

const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// The events that our commands raise. From git 2.54 its config can name hooks too, which `core.hooksPath` does not stop.
const HOOK_EVENTS: [&str; 4] = [
    "post-checkout",
    "post-index-change",
    "reference-transaction",
    "pre-auto-gc",
];

/// Set by a hook or an outer git command, these would point ours at another repository or change how paths match.
pub const GIT_LOCATION_VARS: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// Git in one folder. Clone it to vary a setting for some calls.
#[derive(Clone, Debug)]
pub struct Git {
    /// The program and its `-c` settings.
    prefix: Vec<OsString>,
    cwd: PathBuf,
    env: Environment,
    cancel: Cancel,
}

#[derive(Debug)]
pub struct Reply {
    pub exit_code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Git {
    pub fn new(program: impl Into<OsString>, cwd: impl Into<PathBuf>, cancel: &Cancel) -> Self {
        let mut env = scrubbed_environment();
        env.retain(|name, _| !GIT_LOCATION_VARS.iter().any(|variable| name == variable));
        let (name, cwd): (OsString, PathBuf) = (program.into(), cwd.into());
        // To search for a bare name, the standard library forks all of the host, which takes longer than most git commands.
        let program = find_program(&name, &cwd, env.get(OsStr::new("PATH"))).map_or(name, OsString::from);
        let hooks = HOOK_EVENTS.map(|event| format!("hook.{event}.enabled=false"));
        let trusted = trusted_folders()
            .into_iter()
            .map(|folder| format!("safe.directory={folder}"));
        let settings = hooks
            .into_iter()
            .chain(trusted)
            .flat_map(|setting| ["-c".into(), setting.into()]);
        Self {
            prefix: [program].into_iter().chain(settings).collect(),
            cwd,
            env,
            cancel: cancel.clone(),
        }
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env("GIT_LITERAL_PATHSPECS", "1")
        // A partial clone would otherwise fetch what it lacks.
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("LC_ALL", "C")
        .config("core.hooksPath", NULL_DEVICE)
        .config("core.fsmonitor", "false")
        // Otherwise adding a worktree would upgrade the repository's format for good.
        .config("worktree.useRelativePaths", "false")
        // Larger files are streamed.
        .config("core.bigFileThreshold", "16m")
        // Git for Windows otherwise stops at 260 characters, and a worktree in the store starts deep.
        .config("core.longpaths", "true")
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    pub fn config(mut self, key: &str, value: &str) -> Self {
        self.prefix.extend(["-c".into(), format!("{key}={value}").into()]);
        self
    }

    pub fn in_folder(self, cwd: impl Into<PathBuf>) -> Self {
        Self {
            cwd: cwd.into(),
            ..self
        }
    }

    /// For a step that must not stop halfway.
    pub fn uncancelled(self) -> Self {
        Self {
            cancel: Cancel::default(),
            ..self
        }
    }

    /// Like [`Self::run`], but a non-zero exit code is returned, not an error.
    pub fn attempt(&self, args: &[impl AsRef<OsStr>], stdin: &[u8]) -> Result<Reply> {
        let program = Program {
            argv: self
                .prefix
                .iter()
                .cloned()
                .chain(args.iter().map(|arg| arg.as_ref().to_owned()))
                .collect(),
            cwd: self.cwd.clone(),
            env: self.env.clone(),
            stdin: stdin.to_vec(),
            ..Program::default()
        };
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let outcome = program.run(&self.cancel, |stream, bytes| {
            if stream == Stream::Stdout {
                stdout.extend_from_slice(bytes);
            } else {
                stderr.extend_from_slice(bytes);
            }
            Ok(())
        })?;
        self.cancel.check()?;
        Ok(Reply {
            exit_code: outcome.exit_code,
            stdout,
            stderr: String::from_utf8_lossy(&stderr).trim().to_owned(),
        })
    }

    /// Standard output, as bytes, of a command that must succeed.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.run_with_input(args, &[])
    }

    pub fn run_with_input(&self, args: &[impl AsRef<OsStr>], stdin: &[u8]) -> Result<Vec<u8>> {
        let reply = self.attempt(args, stdin)?;
        if reply.exit_code == Some(0) {
            return Ok(reply.stdout);
        }
        let command = args.first().map(AsRef::as_ref).unwrap_or_default().display();
        let message = format!(
            "git {command} failed in {}: {}",
            self.cwd.display(),
            last_lines(&reply.stderr)
        );
        if self.ran_out_of_room(&reply.stderr) {
            return Err(Error::new(
                Code::DiskFull,
                format!("{message}; free some space and try again"),
            ));
        }
        Err(Error::new(Code::GitFailed, message))
    }

    fn ran_out_of_room(&self, stderr: &str) -> bool {
        let free_bytes = || Folder::open(&self.cwd).ok()?.free_bytes();
        // A checkout does not say why it could not write a file.
        OUT_OF_ROOM.iter().any(|words| stderr.contains(words))
            || (stderr.contains("unable to write") && free_bytes().is_some_and(|free| free < NEARLY_FULL_BYTES))
    }

    /// Runs a command that prints one object id.
    pub fn object_id(&self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        let printed = String::from_utf8_lossy(&self.run(args)?).trim().to_owned();
        if is_object_id(&printed) {
            return Ok(printed);
        }
        Err(Error::new(
            Code::GitFailed,
            format!("git printed {printed:?} in {}, not an object id", self.cwd.display()),
        ))
    }
}

/// The `safe.directory` settings in our environment, where CI systems put them. The rest may hold credentials.
fn trusted_folders() -> Vec<String> {
    let count = std::env::var("GIT_CONFIG_COUNT")
        .ok()
        .and_then(|count| count.parse().ok());
    let keys = (0..count.unwrap_or(0_usize))
        .map_while(|index| Some((index, std::env::var(format!("GIT_CONFIG_KEY_{index}")).ok()?)));
    keys.filter(|(_, key)| key.eq_ignore_ascii_case("safe.directory"))
        .filter_map(|(index, _)| std::env::var(format!("GIT_CONFIG_VALUE_{index}")).ok())
        .collect()
}

fn last_lines(stderr: &str) -> String {
    let lines: Vec<_> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let omitted = lines.len().saturating_sub(QUOTED_LINES);
    format!("{}{}", if omitted > 0 { "… " } else { "" }, lines[omitted..].join(" "))
}

/// A full SHA-1 or SHA-256 id, which can be mistaken for neither an option nor a ref.
pub fn is_object_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_long_complaint_is_cut_to_its_end() {
        assert_eq!(last_lines("fatal: no\r\n\n\thint"), "fatal: no hint");
        assert_eq!(last_lines("1\n2\n3\n4\n5\n6\n7\n8"), "… 3 4 5 6 7 8");
    }

    #[test]
    fn hooks_do_not_run_and_failures_carry_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let git = Git::new("git", folder.path(), &Cancel::default()).env("GIT_CONFIG_GLOBAL", NULL_DEVICE);
        let git = git
            .config("user.name", "test")
            .config("user.email", "test@example.invalid");
        git.run(&["init", "-q"]).unwrap();
        let error = git.object_id(&["rev-parse", "--verify", "HEAD"]).unwrap_err();
        assert_eq!((error.code, error.message.contains("fatal:")), (Code::GitFailed, true));

        let hook = folder.path().join(".git/hooks/pre-commit");
        fs::write(&hook, "#!/bin/sh\nexit 1\n").unwrap();
        fs::set_permissions(&hook, fs::Permissions::from_mode(0o755)).unwrap();
        git.run(&["commit", "--allow-empty", "-qm", "first"]).unwrap();
        assert!(is_object_id(&git.object_id(&["rev-parse", "HEAD"]).unwrap()));
    }
}
