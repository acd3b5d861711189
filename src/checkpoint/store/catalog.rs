//! The small tables: records, named paths, single facts and the two caches.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use crate::checkpoint::record::Record;
use crate::checkpoint::tree::Digest;
use crate::error::Result;
use crate::fs::RelPath;

/// Beyond this many, the paths named longest ago are forgotten.
const MAX_NAMED: i64 = 20_000;

/// What pruning needs of a record.
pub struct Head {
    pub id: String,
    pub session: Option<String>,
    /// Its own, then the one after its calls if it has settled.
    pub trees: Vec<Digest>,
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored values have string keys only")
}

impl Store<'_> {
    fn parsed<T: DeserializeOwned>(&self, query: &str, params: impl rusqlite::Params) -> Result<Vec<T>> {
        let parse =
            |json: &String| serde_json::from_str(json).map_err(|cause| self.damaged(&format!("a record: {cause}")));
        self.rows(query, params, |row| row.get::<_, String>(0))?.iter().map(parse).collect()
    }

    /// Oldest first.
    pub fn records(&self) -> Result<Vec<Record>> {
        self.parsed("SELECT json FROM records ORDER BY position", [])
    }

    pub fn record(&self, id: &str) -> Result<Option<Record>> {
        Ok(self.parsed("SELECT json FROM records WHERE id = ?", [id])?.pop())
    }

    pub fn newest_record(&self, session: Option<&str>) -> Result<Option<Record>> {
        Ok(self.parsed("SELECT json FROM records WHERE session IS ? ORDER BY position DESC LIMIT 1", [session])?.pop())
    }

    /// Oldest first.
    pub fn heads(&self) -> Result<Vec<Head>> {
        self.rows("SELECT id, session, tree, after FROM records ORDER BY position", [], |row| {
            let trees = std::iter::once(Digest(row.get(2)?)).chain(row.get::<_, Option<_>>(3)?.map(Digest)).collect();
            Ok(Head { id: row.get(0)?, session: row.get(1)?, trees })
        })
    }

    /// Adds the record as the newest, or changes it where it stands.
    pub fn put_record(&self, record: &Record) -> Result<()> {
        let [tree, after] = [record.tree, record.after].map(|tree| tree.map(|digest| digest.0));
        let statement = "INSERT INTO records (id, session, tree, after, json) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (id) DO UPDATE SET session = ?2, tree = ?3, after = ?4, json = ?5";
        self.change(statement, (&record.id, &record.label.session_id, tree, after, to_json(record))).map(drop)
    }

    /// Drops the record, and notes the gap on the one before it.
    pub fn delete_record(&self, id: &str) -> Result<()> {
        self.remove_record(id, 1)
    }

    /// Takes the record out, to be put back as the newest.
    pub fn lift_record(&self, id: &str) -> Result<()> {
        self.remove_record(id, 0)
    }

    fn remove_record(&self, id: &str, lost: u64) -> Result<()> {
        let gap = lost + self.record(id)?.and_then(|record| record.pruned_after).unwrap_or(0);
        let before = "SELECT json FROM records WHERE position < (SELECT position FROM records WHERE id = ?)
            ORDER BY position DESC LIMIT 1";
        if let Some(record) = self.parsed::<Record>(before, [id])?.pop().filter(|_| gap > 0) {
            self.put_record(&Record { pruned_after: Some(record.pruned_after.unwrap_or(0) + gap), ..record })?;
        }
        self.change("DELETE FROM records WHERE id = ?", [id]).map(drop)
    }

    pub fn fact<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(self.parsed::<Option<T>>("SELECT json FROM facts WHERE key = ?", [key])?.pop().flatten())
    }

    pub fn set_fact(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let statement = "INSERT INTO facts VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET json = ?2 WHERE json != ?2";
        self.change(statement, (key, to_json(value))).map(drop)
    }

    /// The paths that write tools have named.
    pub fn named(&self) -> Result<Vec<Vec<u8>>> {
        self.rows("SELECT path FROM named", [], |row| row.get(0))
    }

    pub fn add_named(&self, path: &RelPath) -> Result<()> {
        if self.change("INSERT OR IGNORE INTO named VALUES (?)", [path.as_bytes()])? > 0 {
            self.change("DELETE FROM named WHERE rowid <= last_insert_rowid() - ?", [MAX_NAMED])?;
        }
        Ok(())
    }

    /// The rows of the cache `folders` or `tracked`, by path.
    pub fn cache(&self, table: &'static str) -> Result<HashMap<Vec<u8>, Vec<u8>>> {
        let rows = self.rows(&format!("SELECT path, data FROM {table}"), [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.into_iter().collect())
    }

    pub fn set_cached(&self, table: &'static str, path: &[u8], data: &[u8]) -> Result<()> {
        let statement = format!("INSERT INTO {table} VALUES (?1, ?2) ON CONFLICT (path) DO UPDATE SET data = ?2");
        self.change(&statement, (path, data)).map(drop)
    }

    pub fn forget_cached(&self, table: &'static str, path: &[u8]) -> Result<()> {
        self.change(&format!("DELETE FROM {table} WHERE path = ?"), [path]).map(drop)
    }
}
