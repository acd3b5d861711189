use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::kernel::Busy;
use super::kernel::KernelLock;
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::write_atomic;

const RECORD_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Owner {
    pub version: u32,
    pub lock_id: String,
    pub pid: u32,
    pub host_name: String,
    pub started_at: String,
    /// What the holder is working on, in its own terms.
    #[serde(flatten)]
    pub subject: serde_json::Map<String, serde_json::Value>,
}

/// An exclusive lock with its owner recorded in `<path>.json`.
#[derive(Debug)]
pub struct OwnedLock {
    record: PathBuf,
    /// The owner that died holding the lock, whose work may need tidying.
    pub taken_from: Option<Owner>,
    _held: KernelLock,
}

impl OwnedLock {
    pub fn acquire(path: &Path, subject: &[(&str, &str)], patience: Duration, cancel: &Cancel) -> Result<Self> {
        let record = path.with_added_extension("json");
        let held = KernelLock::acquire(path, patience, cancel).map_err(|error| {
            if error.is::<Busy>() {
                name_holder(error, &record)
            } else {
                error
            }
        })?;
        let host_name = gethostname::gethostname().to_string_lossy().into_owned();
        let taken_from = read_owner(&record)?;
        // Kernel locks may not work across machines that share a disk, so an owner on another host may be running.
        if let Some(owner) = taken_from.as_ref().filter(|owner| owner.host_name != host_name) {
            return Err(unverifiable(
                &record,
                &format!("names process {} on the host {}", owner.pid, owner.host_name),
            ));
        }
        let owner = Owner {
            version: RECORD_VERSION,
            lock_id: uuid::Uuid::new_v4().to_string(),
            pid: std::process::id(),
            host_name,
            started_at: jiff::Timestamp::now().to_string(),
            subject: subject
                .iter()
                .map(|&(name, value)| (name.into(), value.into()))
                .collect(),
        };
        write_atomic(
            &record,
            &serde_json::to_vec(&owner).expect("an owner has string keys only"),
        )?;
        Ok(Self {
            record,
            taken_from,
            _held: held,
        })
    }
}

impl Drop for OwnedLock {
    fn drop(&mut self) {
        // A record that stays only makes the next owner look for leftovers.
        let _ = fs::remove_file(&self.record);
    }
}

fn read_owner(record: &Path) -> Result<Option<Owner>> {
    let bytes = match fs::read(record) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.at("read the lock record", record)?,
    };
    serde_json::from_slice(&bytes)
        .map(Some)
        .map_err(|_| unverifiable(record, "is damaged"))
}

fn name_holder(busy: Error, record: &Path) -> Error {
    let Ok(Some(owner)) = read_owner(record) else {
        return busy;
    };
    Error {
        message: format!("{} (process {}, since {})", busy.message, owner.pid, owner.started_at),
        ..busy
    }
}

fn unverifiable(record: &Path, why: &str) -> Error {
    let message = format!(
        "the lock record {} {why}; delete it once you know that its owner has ended",
        record.display()
    );
    Error::new(Code::LockOwnerUnverifiable, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn acquire(folder: &Path) -> Result<OwnedLock> {
        OwnedLock::acquire(
            &folder.join("lock"),
            &[("runId", "r1")],
            Duration::ZERO,
            &Cancel::default(),
        )
    }

    /// Leaves what a killed owner leaves: its record, and no kernel lock.
    fn leave_record(folder: &Path, edit: impl FnOnce(&mut Owner)) -> Owner {
        let held = acquire(folder).unwrap();
        let mut owner = read_owner(&held.record).unwrap().unwrap();
        drop(held);
        edit(&mut owner);
        fs::write(folder.join("lock.json"), serde_json::to_vec(&owner).unwrap()).unwrap();
        owner
    }

    #[test]
    fn a_live_owner_is_named_and_keeps_the_lock() {
        let folder = tempfile::tempdir().unwrap();
        let held = acquire(folder.path()).unwrap();
        let refusal = acquire(folder.path()).unwrap_err();
        assert_eq!(refusal.code, Code::LockBusy);
        assert!(refusal.message.contains(&format!("process {},", std::process::id())));
        drop(held);
        assert_eq!(acquire(folder.path()).unwrap().taken_from, None);
    }

    #[test]
    fn a_dead_owner_is_reported_to_its_successor() {
        let folder = tempfile::tempdir().unwrap();
        let dead = leave_record(folder.path(), |_| {});
        assert_eq!(dead.subject["runId"], "r1");
        assert_eq!(acquire(folder.path()).unwrap().taken_from, Some(dead));
    }

    #[test]
    fn a_lock_of_another_host_or_of_nobody_known_is_never_taken() {
        let folder = tempfile::tempdir().unwrap();
        leave_record(folder.path(), |owner| owner.host_name.push_str("-elsewhere"));
        assert_eq!(acquire(folder.path()).unwrap_err().code, Code::LockOwnerUnverifiable);
        fs::write(folder.path().join("lock.json"), [0; 64]).unwrap();
        assert_eq!(acquire(folder.path()).unwrap_err().code, Code::LockOwnerUnverifiable);
    }
}
