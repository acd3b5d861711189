use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::cancel::Cancel;
use crate::error::{Cause, Code, Error, IoContext, Result};
use crate::fs::hand_to_owner;

const LONGEST_PAUSE: Duration = Duration::from_millis(20);

#[derive(Debug, thiserror::Error)]
#[error("another process holds {}; try again when it has finished", path.display())]
pub struct Busy {
    path: PathBuf,
}

impl Cause for Busy {
    fn code(&self) -> Code {
        Code::LockBusy
    }
}

/// Held until dropped or until the process dies. The file is never unlinked, so all contenders lock one inode.
#[derive(Debug)]
pub struct KernelLock(File);

impl KernelLock {
    /// `None` while another holder, in this process or another, excludes us.
    pub fn try_acquire(path: &Path) -> Result<Option<Self>> {
        let file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path);
        // Fall back to read-only: a user without write access must still wait for writers.
        let file = file
            .or_else(|cause| File::open(path).map_err(|_| cause))
            .at("open the lock", path)?;
        hand_to_owner(path);
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", path, &cause)),
        }
    }

    /// Polls, because a blocking lock can be neither cancelled nor timed out.
    pub fn acquire(path: &Path, patience: Duration, cancel: &Cancel) -> Result<Self> {
        let started = Instant::now();
        let mut pause = Duration::from_millis(1);
        loop {
            cancel.check()?;
            if let Some(lock) = Self::try_acquire(path)? {
                return Ok(lock);
            }
            if started.elapsed() >= patience {
                return Err(Busy { path: path.into() }.into());
            }
            thread::sleep(pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}

impl Drop for KernelLock {
    fn drop(&mut self) {
        // Closing is not enough: a child between fork and exec shares the descriptor.
        let _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn racing_threads_lose_no_update() {
        let folder = tempfile::tempdir().unwrap();
        let (lock, counter) = (folder.path().join("lock"), folder.path().join("counter"));
        fs::write(&counter, "0").unwrap();
        let increment = || {
            let _held = KernelLock::acquire(&lock, Duration::MAX, &Cancel::default()).unwrap();
            let count: u32 = fs::read_to_string(&counter).unwrap().parse().unwrap();
            fs::write(&counter, (count + 1).to_string()).unwrap();
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| (0..20).for_each(|_| increment())))));
        assert_eq!(fs::read_to_string(&counter).unwrap(), "160");
    }

    #[test]
    fn a_held_lock_is_busy_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let lock = folder.path().join("lock");
        let held = KernelLock::try_acquire(&lock).unwrap().unwrap();
        let take = || KernelLock::acquire(&lock, Duration::ZERO, &Cancel::default());
        assert_eq!(take().unwrap_err().code, Code::LockBusy);
        drop(held);
        assert!(take().is_ok());
    }
}
