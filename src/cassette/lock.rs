//! One writer at a time. The lock is the folder `FILE.writer.lock`, as in dsh-subagent-cassette, so that the two
//! exclude each other. Our writer also holds a kernel lock on its marker file: unlike a pid, that shows across
//! containers that it is still running.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::errors::{file_failure, invalid};
use crate::error::{Error, Result};
use crate::fs::LOCK_EXTENSION;
use crate::fs::real_path;

const MAX_MARKER_BYTES: u64 = 4096;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Marker {
    owner_token: String,
    pid: u32,
    acquired_at: String,
}

/// Released when dropped; [`Self::release`] also reports a failure to do so.
#[derive(Debug)]
pub struct WriterLock {
    folder: PathBuf,
    marker: PathBuf,
    held: Option<File>,
}

impl WriterLock {
    /// Creates the cassette's folder if need be. It never waits, and never takes a lock that is left over.
    pub fn acquire(cassette: &Path) -> Result<Self> {
        let fail = |cause| file_failure("open", cassette, &cause);
        if let Some(parent) = cassette.parent() {
            fs::create_dir_all(parent).map_err(fail)?;
        }
        let folder = lock_folder(cassette)?;
        fs::create_dir(&folder).map_err(|cause| {
            if cause.kind() == ErrorKind::AlreadyExists {
                busy(&folder)
            } else {
                fail(cause)
            }
        })?;

        let owner_token = uuid::Uuid::new_v4().to_string();
        let marker = folder.join(format!("{owner_token}.json"));
        let owner = Marker {
            owner_token,
            pid: std::process::id(),
            acquired_at: now(),
        };
        let text = serde_json::to_string(&owner).expect("a marker has string keys only");
        let held = File::create_new(&marker).and_then(|mut file| {
            // Where the file system has no kernel locks, the pid is all that a repair can go by.
            let _ = file.try_lock();
            file.write_all(format!("{text}\n").as_bytes())?;
            Ok(file)
        });
        match held {
            Ok(file) => Ok(Self {
                folder,
                marker,
                held: Some(file),
            }),
            Err(cause) => {
                let _ = fs::remove_file(&marker);
                let _ = fs::remove_dir(&folder);
                Err(fail(cause))
            }
        }
    }

    pub fn release(mut self) -> Result<()> {
        self.release_once()
    }

    fn release_once(&mut self) -> Result<()> {
        let Some(marker_file) = self.held.take() else {
            return Ok(());
        };
        // Windows removes no file that is open.
        drop(marker_file);
        remove(&self.folder, &self.marker)
    }
}

impl Drop for WriterLock {
    fn drop(&mut self) {
        let _ = self.release_once();
    }
}

/// The time as JavaScript's `toISOString` spells it.
pub fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

/// What became of a lock that a repair looked at.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum Leftover {
    None,
    Cleared { pid: u32 },
    Kept { reason: String },
}

/// Removes the cassette's lock if, and only if, its owner is known to have ended.
pub fn clear_if_dead(cassette: &Path) -> Result<Leftover> {
    let folder = lock_folder(cassette)?;
    let keep = |why: &str| {
        Ok(Leftover::Kept {
            reason: format!("{why}; delete {} once it has", folder.display()),
        })
    };
    let unknown = || keep("its owner is unknown and may not have ended");
    match folder.symlink_metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Leftover::None),
        Ok(found) if found.is_dir() => {}
        _ => return unknown(),
    }
    let entries = Vec::from_iter(fs::read_dir(&folder).into_iter().flatten().flatten().take(2));
    let marker = match entries.as_slice() {
        [entry] if entry.file_type().is_ok_and(|kind| kind.is_file()) => entry.path(),
        _ => return unknown(),
    };
    let Ok(file) = File::open(&marker) else {
        return unknown();
    };
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        return keep("its owner has not ended");
    }
    let Ok(Marker { pid, .. }) = serde_json::from_reader(file.take(MAX_MARKER_BYTES)) else {
        return unknown();
    };
    if !has_ended(pid) {
        return keep(&format!("its owner, process {pid}, may not have ended"));
    }
    remove(&folder, &marker)?;
    Ok(Leftover::Cleared { pid })
}

#[cfg(unix)]
fn has_ended(pid: u32) -> bool {
    let pid = i32::try_from(pid).ok().and_then(rustix::process::Pid::from_raw);
    pid.is_some_and(|pid| rustix::process::test_kill_process(pid) == Err(rustix::io::Errno::SRCH))
}

#[cfg(windows)]
fn has_ended(pid: u32) -> bool {
    let listing = std::process::Command::new("tasklist")
        .args(["/NH", "/FO", "CSV"])
        .output();
    let lists = |rows: &[u8], pid: u32| String::from_utf8_lossy(rows).contains(&format!("\",\"{pid}\",\""));
    // A listing that lacks our own process proves nothing.
    listing.is_ok_and(|listing| lists(&listing.stdout, std::process::id()) && !lists(&listing.stdout, pid))
}

fn lock_folder(cassette: &Path) -> Result<PathBuf> {
    let real = real_path(cassette).map_err(|cause| invalid(format!("cannot open cassette: {}", cause.message)))?;
    Ok(real.with_added_extension(LOCK_EXTENSION))
}

/// A marker that is gone means that someone cleared the lock, so the folder may be another writer's by now.
fn remove(folder: &Path, marker: &Path) -> Result<()> {
    match fs::remove_file(marker) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.and_then(|()| fs::remove_dir(folder)).map_err(|cause| {
            invalid(format!(
                "cannot release cassette writer lock {}: {cause}",
                folder.display()
            ))
        }),
    }
}

fn busy(folder: &Path) -> Error {
    invalid(format!(
        "cannot acquire cassette writer lock {}: another writer may be active; \
         if it crashed, run \"retake cassette repair\" on the cassette",
        folder.display()
    ))
}
