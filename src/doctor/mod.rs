//! Finds out whether people are as protected as they think: in each profile of the host, and in one folder.

mod folder;
mod host;
mod profile;

use std::path::PathBuf;

use serde::Serialize;

use self::host::Host;
pub use self::profile::Probed;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::git::Git;

/// Older ones lack the worktree commands that proofs use.
const OLDEST_GIT: [u32; 2] = [2, 33];

pub struct Request {
    /// The command that stands for `dsh`.
    pub dsh: Vec<String>,
    /// Empty for all that `$DSH_HOME` has.
    pub profiles: Vec<String>,
    pub workspace: PathBuf,
    /// The `--patch` file under which a host only reports on itself, and exits.
    pub probe_patch: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// Worth knowing, but no fault.
    Note,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Host,
    Bundle,
    Rows,
    Sandbox,
    Git,
    Store,
    Folder,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub topic: Topic,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    pub status: Status,
    pub finding: String,
    /// Every failure has some.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// The paths that the finding is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
}

impl Topic {
    fn ok(self, finding: impl Into<String>) -> Check {
        Check {
            topic: self,
            profile: None,
            status: Status::Ok,
            finding: finding.into(),
            advice: None,
            items: Vec::new(),
        }
    }

    fn note(self, finding: impl Into<String>) -> Check {
        Check {
            status: Status::Note,
            ..self.ok(finding)
        }
    }

    fn fail(self, finding: impl Into<String>, advice: impl Into<String>) -> Check {
        Check {
            status: Status::Fail,
            advice: Some(advice.into()),
            ..self.ok(finding)
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub ok: bool,
    pub checks: Vec<Check>,
}

pub fn diagnose(request: &Request, progress: &dyn Fn(&str), cancel: &Cancel) -> Result<Diagnosis> {
    let mut checks = Vec::new();
    // Profiles whose settings are the same share one answer about the folder.
    let mut setups: Vec<(profile::Checkpoints, Vec<String>)> = Vec::new();
    match Host::find(request, cancel)? {
        Err(failure) => checks.push(failure),
        Ok(host) => {
            let names = profile::names(&request.profiles)?;
            if names.is_empty() {
                checks.push(profile::none_found(&host)?);
            }
            for name in names {
                progress(&format!("booting the profile {name}"));
                let (found, checkpoints) = profile::check(&host, &name)?;
                checks.extend(found.into_iter().map(|check| Check {
                    profile: Some(name.clone()),
                    ..check
                }));
                let Some(checkpoints) = checkpoints else { continue };
                match setups.iter_mut().find(|(known, _)| *known == checkpoints) {
                    Some((_, profiles)) => profiles.push(name),
                    None => setups.push((checkpoints, vec![name])),
                }
            }
        }
    }
    checks.push(check_git(cancel));
    if setups.is_empty() {
        setups.push(Default::default());
    }
    progress("looking at the folder");
    for (checkpoints, profiles) in setups {
        checks.extend(folder::check(&request.workspace, checkpoints, &profiles, cancel));
    }
    cancel.check()?;
    Ok(Diagnosis {
        ok: checks.iter().all(|check| check.status != Status::Fail),
        checks,
    })
}

fn check_git(cancel: &Cancel) -> Check {
    let [major, minor] = OLDEST_GIT;
    let advice = format!("Install git {major}.{minor} or later, and put it on PATH. Proofs need it.");
    let version = match Git::new("git", std::env::temp_dir(), cancel).run(&["--version"]) {
        Ok(printed) => String::from_utf8_lossy(&printed).trim().to_owned(),
        Err(cause) => return Topic::Git.fail(format!("git does not run ({})", cause.message), advice),
    };
    let numbers: Vec<u32> = version.split([' ', '.']).filter_map(|word| word.parse().ok()).collect();
    if numbers[..] < OLDEST_GIT[..] {
        return Topic::Git.fail(format!("{version} is too old"), advice);
    }
    Topic::Git.ok(version)
}
