//! One workspace's database, open for the length of one operation and under its lock.
//!
//! Nothing is cached between operations, so other processes, a deleted store and damage are all seen at once.

mod catalog;
mod objects;
mod pages;
mod pins;
mod salvage;

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row};

pub use self::objects::Object;
pub use self::pins::Pin;
use super::prune::Quota;
use super::record::Checkpoint;
use super::tree::{ObjectId, Tree};
use crate::cancel::Cancel;
use crate::error::{Cause, Code, Error, IoContext, Result};
use crate::fs::{Stat, create_private_dir, hand_to_owner, write_atomic, write_owned};
use crate::lock::KernelLock;

/// Format 2 has more reasons for skipping a path, which a reader of format 1 would take for damage.
const VERSION: i64 = 2;
pub const DATABASE: &str = "store.db";
const JOURNAL: &str = "store.db-journal";
/// Names the workspace. It is written after the schema, so an empty database beside it has been damaged.
pub const ROOT_FILE: &str = "root";
/// Present from when damage is seen until a capture has stored every file afresh.
const SUSPECT_FILE: &str = "suspect";
pub const LOCK_PATIENCE: Duration = Duration::from_secs(600);

const SCHEMA: &str = "
    PRAGMA auto_vacuum = INCREMENTAL;
    BEGIN;
    CREATE TABLE objects (digest BLOB NOT NULL UNIQUE, size INTEGER NOT NULL, chunked INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE records (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session TEXT, tree BLOB NOT NULL, after BLOB, json TEXT NOT NULL);
    CREATE TABLE folders (path BLOB PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE tracked (path BLOB PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE named (path BLOB PRIMARY KEY);
    CREATE TABLE facts (key TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
    PRAGMA user_version = 2;
    COMMIT;";

/// Without `temp_store`, SQLite may put pages of users' files in the system's temp folder.
const SETTINGS: &str = "
    PRAGMA journal_mode = TRUNCATE;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -16384;
    PRAGMA temp_store = MEMORY;
    BEGIN";

/// Part of a store is lost. The next capture mends what it can.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error(
        "the checkpoint store {} is damaged ({fault}); a new checkpoint repairs it, and \
         \"retake checkpoint restore --skip-damaged\" restores what is sound",
        folder.display()
    )]
    Found { folder: PathBuf, fault: String },
    /// The store was rebuilt, and checkpoints may be missing from it.
    #[error("{notice}")]
    Salvaged { notice: String },
}

impl Cause for Damage {
    fn code(&self) -> Code {
        Code::StoreDamaged
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the checkpoint store {}: {cause}; free some space and try again", folder.display())]
struct StoreFull {
    folder: PathBuf,
    cause: String,
}

impl Cause for StoreFull {
    fn code(&self) -> Code {
        Code::DiskFull
    }
}

/// The right to use a store's folder.
pub struct Lease {
    folder: PathBuf,
    _lock: KernelLock,
}

impl Lease {
    pub fn acquire(folder: &Path, cancel: &Cancel) -> Result<Self> {
        create_private_dir(folder)?;
        let lock = KernelLock::acquire(&folder.join("lock"), LOCK_PATIENCE, cancel)?;
        Ok(Self {
            folder: folder.into(),
            _lock: lock,
        })
    }
}

/// Always inside a transaction: what is not committed is undone when it is dropped.
pub struct Store<'lease> {
    pub folder: &'lease Path,
    /// Damage has been seen, so no stored copy is taken on trust.
    pub suspect: bool,
    connection: Mutex<Connection>,
    trees: Mutex<HashMap<ObjectId, Arc<Tree>>>,
    added_bytes: AtomicU64,
    /// Present if the store cannot be written: what a look at the workspace would have added, by `chunked`, `data` and `size`.
    unsaved: Option<Mutex<Unsaved>>,
}

type Unsaved = HashMap<ObjectId, (bool, Vec<u8>, i64)>;

impl<'lease> Store<'lease> {
    /// A folder that cannot be entered may hold one, and opening it names the cause.
    pub fn exists(folder: &Path) -> bool {
        [DATABASE, ROOT_FILE]
            .iter()
            .any(|name| folder.join(name).try_exists().unwrap_or(true))
    }

    /// A database whose own structure is damaged is rebuilt first.
    pub fn open(lease: &'lease Lease, root: &Path) -> Result<Self> {
        match Self::open_as_it_is(lease, root) {
            Err(damage) if damage.is::<Damage>() && is_writable(&lease.folder) => {
                lease.salvage()?;
                Self::open_as_it_is(lease, root)
            }
            opened => opened,
        }
    }

    fn open_as_it_is(lease: &'lease Lease, root: &Path) -> Result<Self> {
        let folder = &lease.folder;
        let store = Self::connect(folder, !is_writable(folder))?;
        let named = folder.join(ROOT_FILE).exists();
        let version = store.number("PRAGMA user_version")?;
        match version {
            1..=VERSION => {}
            0 if named => return Err(store.damaged("its database is empty")),
            0 => store.run(SCHEMA)?,
            ..0 => return Err(store.damaged("its format number is negative")),
            _ => {
                let path = folder.join(DATABASE);
                let message = format!(
                    "{} has format {version}, from a later release; upgrade dsh-retake",
                    path.display()
                );
                return Err(Error::new(Code::StoreTooNew, message));
            }
        }
        store.run(SETTINGS)?;
        if store.is_read_only() {
            return Ok(store);
        }
        if !named {
            write_atomic(&folder.join(ROOT_FILE), root.as_os_str().as_encoded_bytes())?;
        }
        if store.suspect {
            store.check_pages()?;
        }
        if version == 1 {
            match store.migrate() {
                // Format 1 can be read as it is.
                Err(cause) if cause.is::<StoreFull>() => {
                    let unmigrated = Self::connect(folder, true)?;
                    return unmigrated.run(SETTINGS).map(|()| unmigrated);
                }
                migrated => migrated?,
            }
        }
        Ok(store)
    }

    fn connect(folder: &'lease Path, read_only: bool) -> Result<Self> {
        let path = folder.join(DATABASE);
        if path.is_symlink() {
            return Err(damaged(folder, "its database is a link"));
        }
        if !path.exists() {
            write_atomic(&path, b"")?;
        }
        let access = if read_only {
            OpenFlags::SQLITE_OPEN_READ_ONLY
        } else {
            OpenFlags::SQLITE_OPEN_READ_WRITE
        };
        let connection = Connection::open_with_flags(&path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX);
        Ok(Self {
            folder,
            suspect: folder.join(SUSPECT_FILE).exists(),
            connection: Mutex::new(connection.map_err(|cause| explain(folder, &cause))?),
            trees: Mutex::default(),
            added_bytes: AtomicU64::new(0),
            unsaved: read_only.then(Mutex::default),
        })
    }

    /// From format 1, which noted a gap only on the record before it, and cached files that were mapped for writing.
    fn migrate(&self) -> Result<()> {
        let records = self.records()?;
        for (record, next) in records
            .iter()
            .zip(records.iter().skip(1))
            .filter(|(record, _)| record.pruned_after.is_some())
        {
            self.put_record(&Checkpoint {
                pruned_before: record.pruned_after,
                ..next.clone()
            })?;
        }
        Quota::forget_old_default(self)?;
        self.run("DELETE FROM folders; PRAGMA user_version = 2")?;
        self.commit()
    }

    pub fn is_read_only(&self) -> bool {
        self.unsaved.is_some()
    }

    fn unsaved(&self) -> Option<MutexGuard<'_, Unsaved>> {
        Some(self.unsaved.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn check_writable(&self) -> Result<()> {
        if !self.is_read_only() {
            return Ok(());
        }
        let advice = "check its owner, its permissions and the free space";
        Err(Error::new(
            Code::PermissionDenied,
            format!(
                "the checkpoint store {} can only be read; {advice}",
                self.folder.display()
            ),
        ))
    }

    /// Makes later commits outlast a power cut even in the moment after they return. Call it before any write.
    pub fn make_durable(&self) -> Result<()> {
        self.check_writable()?;
        self.run("COMMIT; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; BEGIN")
    }

    pub fn commit(&self) -> Result<()> {
        self.run("COMMIT; BEGIN")
    }

    /// Commits a scan. After damage it has stored the workspace afresh, and what is still unsound goes.
    pub fn commit_scan(&self, cancel: &Cancel) -> Result<()> {
        cancel.check()?;
        if !self.suspect {
            return self.commit();
        }
        self.drop_unsound(cancel)?;
        self.commit()?;
        let _ = fs::remove_file(self.folder.join(SUSPECT_FILE));
        Ok(())
    }

    pub fn used_bytes(&self) -> Result<u64> {
        Ok((self.number("PRAGMA page_count")? * self.number("PRAGMA page_size")?) as u64)
    }

    /// Gives free pages back to the file system at the next commit.
    pub fn shrink(&self) -> Result<()> {
        self.rows("PRAGMA incremental_vacuum", [], |_| Ok(())).map(drop)
    }

    /// Checks SQLite's own structures.
    pub fn check_pages(&self) -> Result<()> {
        match &self.rows("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))?[..] {
            [fault, ..] if fault != "ok" => Err(self.damaged(&fault.replace('\n', " "))),
            _ => Ok(()),
        }
    }

    /// The time as the store's file system would stamp a write now.
    pub fn clock(&self) -> Result<Stat> {
        let path = self.folder.join("clock");
        if self.is_read_only() {
            return fs::File::open(self.folder.join(DATABASE))
                .and_then(|file| Stat::of(&file))
                .at("read", self.folder);
        }
        // Overwriting in place needs no free space.
        let touched = fs::OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .and_then(|mut file| {
                std::io::Write::write_all(&mut file, b"\n")?;
                Stat::of(&file)
            });
        hand_to_owner(&path);
        touched.at("write", &path)
    }

    pub fn damaged(&self, fault: &str) -> Error {
        damaged(self.folder, fault)
    }

    fn sql<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&connection).map_err(|cause| explain(self.folder, &cause))
    }

    fn run(&self, statements: &str) -> Result<()> {
        self.sql(|connection| connection.execute_batch(statements))
    }

    fn number(&self, query: &str) -> Result<i64> {
        self.sql(|connection| connection.query_row(query, [], |row| row.get(0)))
    }

    fn rows<T>(
        &self,
        query: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.sql(|connection| connection.prepare_cached(query)?.query_map(params, read)?.collect())
    }

    /// Returns how many rows changed.
    fn change(&self, statement: &str, params: impl Params) -> Result<usize> {
        self.sql(|connection| {
            // SQLite ends the transaction when a write fails; other threads must not carry on outside it.
            if connection.is_autocommit() {
                return Err(rusqlite::Error::SqliteFailure(
                    rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_FULL),
                    None,
                ));
            }
            connection.prepare_cached(statement)?.execute(params)
        })
    }
}

/// A store that has no database yet counts as writable, and making one names any fault.
fn is_writable(folder: &Path) -> bool {
    let is_denied = |name: &str| {
        let opened = fs::OpenOptions::new().write(true).open(folder.join(name));
        opened.is_err_and(|cause| {
            matches!(
                cause.kind(),
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
            )
        })
    };
    !is_denied(DATABASE) && !is_denied(JOURNAL)
}

fn damaged(folder: &Path, fault: &str) -> Error {
    if !folder.join(SUSPECT_FILE).exists() {
        let _ = write_owned(&folder.join(SUSPECT_FILE), b"");
    }
    Damage::Found {
        folder: folder.into(),
        fault: fault.into(),
    }
    .into()
}

fn explain(folder: &Path, cause: &rusqlite::Error) -> Error {
    let (code, advice) = match cause.sqlite_error_code() {
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
            return damaged(folder, &cause.to_string());
        }
        Some(ErrorCode::DiskFull) => {
            return StoreFull {
                folder: folder.into(),
                cause: cause.to_string(),
            }
            .into();
        }
        Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied | ErrorCode::CannotOpen) => {
            (Code::PermissionDenied, "check its owner and permissions")
        }
        Some(_) => (Code::IoError, "check the disk and its free space"),
    };
    Error::new(
        code,
        format!(
            "cannot use the checkpoint store {}: {cause}; {advice}",
            folder.display()
        ),
    )
}
