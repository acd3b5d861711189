//! Runs a command that starts a host, hands that host the cassette, and holds it to a verdict.
//!
//! The two meet in a private folder named by an environment variable. The host keeps `DSH_*` from its tools, so a
//! host that the agent itself starts does not take the cassette.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::outcome::Outcome;
use super::player;
use super::settings::{Mode, Settings, draft_of};
use crate::cancel::Cancel;
use crate::cassette::lock::WriterLock;
use crate::error::{Code, Error, IoContext, Result};
use crate::process::{find_program, run_attached};

const FOLDER_VARIABLE: &str = "DSH_RETAKE_TAPE";
const SETTINGS: &str = "settings.json";
const CLAIMED: &str = "claimed";
const CONTESTED: &str = "contested";
const OUTCOME: &str = "outcome.json";

/// A URL that the host accepts, and whose port `fetch` refuses without connecting.
pub const NO_MODEL: (&str, &str) = ("DEEPSEEK_BASE_URL", "http://127.0.0.1:9/");

/// The host allows its own disposal five seconds.
const GRACE: Duration = Duration::from_secs(7);

pub struct Run {
    pub mode: Mode,
    pub status: i32,
    pub outcome: Outcome,
}

pub fn run(settings: Settings, argv: &[String], cancel: &Cancel) -> Result<Run> {
    let settings = settings.resolve()?;
    let Settings { mode, file, .. } = &settings;
    let folder = private_folder()?;
    write_json(&folder.path().join(SETTINGS), &settings)?;
    let mut command = Command::new(program(&argv[0]));
    command.args(&argv[1..]).env(FOLDER_VARIABLE, folder.path());
    // The agent's commands must see the same in every mode, and its own tests must not update their cassettes.
    command.env_remove("RETAKE_MODE");
    let _lock = if mode.writes() {
        Some(WriterLock::acquire(file)?)
    } else {
        None
    };
    if *mode != Mode::Record {
        player::load(&settings, cancel)?;
        if settings.live_from.is_none() {
            // A host without our bundle would otherwise run the task against the live model.
            command.env(NO_MODEL.0, NO_MODEL.1);
        }
    }
    let status = run_attached(command, GRACE, cancel)?.code().unwrap_or(1);
    let mut outcome = collect(folder.path(), &settings)?;
    if mode.writes() {
        // Ctrl-C is how a web host ends, and the host has vouched that no turn was cut short.
        outcome.run_failed |= status != 0 && !cancel.is_cancelled();
        outcome.publish(file);
    }
    Ok(Run {
        mode: *mode,
        status,
        outcome,
    })
}

/// The user's redaction patterns pass through it, and one may spell a secret out.
fn private_folder() -> Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder
        .prefix("retake-tape-")
        .tempdir()
        .at("write in", std::env::temp_dir())
}

fn collect(folder: &Path, settings: &Settings) -> Result<Outcome> {
    if !folder.join(CLAIMED).exists() {
        let advice = "if it started, add the dsh-retake bundle to its profile with \"dsh plugin\", and leave its tape row enabled";
        return Err(Error::new(
            Code::CassetteNoHost,
            format!("no host picked up the cassette; {advice}"),
        ));
    }
    if folder.join(CONTESTED).exists() {
        return Err(contested());
    }
    if !folder.join(OUTCOME).exists() {
        let (file, draft) = (settings.file.display(), draft_of(&settings.file));
        let kept = format!(
            "; {file} is unchanged, and \"retake cassette repair\" can save what is in {}",
            draft.display()
        );
        let kept = if settings.mode.writes() { kept.as_str() } else { "" };
        return Err(Error::new(
            Code::CassetteIncomplete,
            format!("the host did not finish with the cassette{kept}"),
        ));
    }
    read_json(&folder.join(OUTCOME))
}

/// On Windows `dsh` is `dsh.cmd`, which only a shell would find.
fn program(name: &str) -> PathBuf {
    let search = || {
        find_program(
            name.as_ref(),
            &std::env::current_dir().ok()?,
            std::env::var_os("PATH").as_ref(),
        )
    };
    cfg!(windows).then(search).flatten().unwrap_or_else(|| name.into())
}

/// The host's side of the meeting.
pub(super) struct Claim(PathBuf);

impl Claim {
    /// `None` when the host was not started by `retake`.
    pub fn take() -> Result<Option<Self>> {
        let Some(folder) = std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()) else {
            return Ok(None);
        };
        let folder = PathBuf::from(folder);
        match File::create_new(folder.join(CLAIMED)) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => File::create(folder.join(CONTESTED))
                .at("write in", &folder)
                .and(Err(contested())),
            created => created.at("write in", &folder).map(|_| Some(Self(folder))),
        }
    }

    pub fn settings(&self) -> Result<Settings> {
        read_json(&self.0.join(SETTINGS))
    }

    pub fn report(self, outcome: &Outcome) -> Result<()> {
        write_json(&self.0.join(OUTCOME), outcome)
    }
}

fn contested() -> Error {
    Error::new(
        Code::CassetteNoHost,
        "the command started more than one host; give each its own cassette",
    )
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let bytes = serde_json::to_vec(value)
        .map_err(std::io::Error::from)
        .at("write", path)?;
    fs::write(path, bytes).at("write", path)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).at("read", path)?).map_err(|cause| {
        let advice = "run the retake command of the same version as the host's bundle";
        Error::new(
            Code::Internal,
            format!("cannot read {}: {cause}; {advice}", path.display()),
        )
    })
}
