//! Builds a new database from all that is sound in a damaged one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::pages::{Column, each_row};
use super::{DATABASE, Damage, JOURNAL, Lease, SCHEMA, SETTINGS, Store};
use crate::cancel::Cancel;
use crate::checkpoint::record::{Checkpoint, Warning};
use crate::checkpoint::tree::ObjectId;
use crate::error::{Code, IoContext, Result};
use crate::fs::create_private_dir;

/// The key of the warning about a salvage, which is kept until a capture has reported it.
const NOTICE: &str = "salvaged";

impl Lease {
    /// The old database stays in place until the new one is whole, so a crash here costs nothing.
    pub(super) fn salvage(&self) -> Result<()> {
        let (database, staging) = (self.folder.join(DATABASE), self.folder.join("salvage"));
        let aside = self
            .folder
            .join(format!("damaged-{}", crate::checkpoint::unique_name()));
        let _ = fs::remove_dir_all(&staging);
        create_private_dir(&staging)?;
        let store = Store::connect(&staging, false)?;
        store.run(SCHEMA)?;
        store.run(SETTINGS)?;
        // A link leads out of the store, and is never followed.
        if database.symlink_metadata().is_ok_and(|found| found.is_file()) {
            store.copy_rows(&database)?;
            store.copy_facts(&database);
        }
        let count = store.records()?.len();
        let notice = format!(
            "the checkpoint store was damaged, and {count} checkpoint(s) were saved from it; take a new checkpoint to go \
             on. \"retake checkpoint verify\" names any files that they have lost, and the damaged copy is in {}",
            aside.display()
        );
        store.set_fact(NOTICE, &notice)?;
        store.commit()?;
        drop(store);

        create_private_dir(&aside)?;
        if self.folder.join(JOURNAL).exists() {
            fs::rename(self.folder.join(JOURNAL), aside.join(JOURNAL)).at("move the journal of", &database)?;
        }
        if database.symlink_metadata().is_ok() {
            let kept = aside.join(DATABASE);
            fs::hard_link(&database, &kept)
                .or_else(|_| fs::rename(&database, &kept))
                .at("move", &database)?;
        }
        fs::rename(staging.join(DATABASE), &database).at("replace", &database)?;
        fs::remove_dir_all(&staging).at("remove", &staging)
    }
}

impl Store<'_> {
    fn copy_rows(&self, database: &Path) -> Result<()> {
        let mut records = BTreeMap::new();
        let copy = |position: i64, columns: &[Column]| match *columns {
            [
                Column::Blob(digest),
                Column::Integer(size),
                Column::Integer(chunked),
                Column::Blob(data),
            ] => match digest.try_into() {
                Ok(digest) => self.insert(ObjectId(digest), size as u64, chunked == 1, data),
                Err(_) => Ok(()),
            },
            [
                Column::Null,
                Column::Text(id),
                ref session,
                Column::Blob(tree),
                _,
                Column::Text(json),
            ] => {
                let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
                let session = if let Column::Text(session) = session {
                    Some(text(session))
                } else {
                    None
                };
                let bare = || {
                    Some(Checkpoint::without_description(
                        text(id),
                        session,
                        ObjectId(tree.try_into().ok()?),
                        None,
                    ))
                };
                if let Some(record) = serde_json::from_slice::<Checkpoint>(json).ok().or_else(bare) {
                    records.insert(position, record);
                }
                Ok(())
            }
            [Column::Blob(path)] => self.change("INSERT OR IGNORE INTO named VALUES (?)", [path]).map(drop),
            _ => Ok(()),
        };
        File::open(database)
            .and_then(|file| each_row(&file, copy))
            .at("read", database)??;
        self.drop_unsound(&Cancel::default())?;
        for record in records.values() {
            self.put_record(record)?;
        }
        for record in records.values() {
            let has_tree = match record.tree {
                Some(tree) => self.has(tree)?,
                None => false,
            };
            if !has_tree {
                self.delete_record(&record.id)?;
            }
        }
        Ok(())
    }

    /// The facts lie in one page near the file's start, which SQLite can usually still read.
    fn copy_facts(&self, database: &Path) {
        let read = || -> rusqlite::Result<Vec<(String, String)>> {
            let old = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            // With this, SQLite reads a truncated file instead of refusing it.
            old.execute_batch("PRAGMA writable_schema = ON")?;
            // The new database then goes through the same migration.
            if old.query_row("PRAGMA user_version", [], |row| row.get(0)) == Ok(1) {
                let _ = self.run("PRAGMA user_version = 1");
            }
            old.prepare("SELECT key, json FROM facts")?
                .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect()
        };
        for fact in read().unwrap_or_default() {
            let _ = self.change("INSERT OR IGNORE INTO facts VALUES (?, ?)", fact);
        }
    }

    pub fn salvage_notice(&self) -> Result<Option<Warning>> {
        Ok(self.fact(NOTICE)?.map(|message| Warning {
            code: Code::StoreDamaged,
            message,
        }))
    }

    /// Fails while a salvage is unreported, so that "not found" is not taken to mean "never existed".
    pub fn check_nothing_was_lost(&self) -> Result<()> {
        match self.fact(NOTICE)? {
            Some(notice) => Err(Damage::Salvaged { notice }.into()),
            None => Ok(()),
        }
    }

    pub fn take_salvage_notice(&self) -> Result<Option<Warning>> {
        let notice = self.salvage_notice()?;
        if notice.is_some() {
            self.set_fact(NOTICE, &())?;
        }
        Ok(notice)
    }
}
