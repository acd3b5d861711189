//! The small tables: records, named paths, single facts and the two caches.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use crate::checkpoint::record::Checkpoint;
use crate::checkpoint::tree::ObjectId;
use crate::error::Result;
use crate::fs::RelPath;

/// Beyond this many, the paths named longest ago are forgotten.
const MAX_NAMED: i64 = 20_000;

const SCANS: &str = "scans";
const POSITION_OF: &str = "(SELECT position FROM records WHERE id = ?1)";

/// What pruning needs of a record.
pub struct Head {
    pub id: String,
    pub session: Option<String>,
    /// Its own, then the one after its calls if it has settled.
    pub trees: Vec<ObjectId>,
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored values have string keys only")
}

impl Store<'_> {
    /// A record whose text is damaged keeps its id, session and files, which stand in columns of their own too.
    fn records_where(&self, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Checkpoint>> {
        let read = |row: &rusqlite::Row| {
            let bytes = |column| row.get_ref(column).ok()?.as_bytes().ok();
            let text = |column| String::from_utf8(bytes(column)?.to_vec()).ok();
            let digest = |column| Some(ObjectId(bytes(column)?.try_into().ok()?));
            let (id, tree) = (text(0), digest(2));
            let whole = bytes(4).and_then(|json| serde_json::from_slice::<Checkpoint>(json).ok());
            Ok(match whole.filter(|record| record.tree.is_some()) {
                Some(record) if tree.is_none() || (record.tree == tree && Some(&record.id) == id.as_ref()) => {
                    Some(record)
                }
                _ => id
                    .zip(tree)
                    .map(|(id, tree)| Checkpoint::without_description(id, text(1), tree, digest(3))),
            })
        };
        let query = format!("SELECT id, session, tree, after, json FROM records WHERE {condition}");
        Ok(self.rows(&query, params, read)?.into_iter().flatten().collect())
    }

    /// Oldest first.
    pub fn records(&self) -> Result<Vec<Checkpoint>> {
        self.records_where("1 ORDER BY position", [])
    }

    pub fn record(&self, id: &str) -> Result<Option<Checkpoint>> {
        Ok(self.records_where("id = ?", [id])?.pop())
    }

    pub fn newest_record_with_files(&self) -> Result<Option<Checkpoint>> {
        let has_files = "CASE WHEN json_valid(json) THEN json ->> 'files' > 0 END";
        Ok(self
            .records_where(&format!("{has_files} ORDER BY position DESC LIMIT 1"), [])?
            .pop())
    }

    pub fn newest_record(&self, session: Option<&str>) -> Result<Option<Checkpoint>> {
        Ok(self
            .records_where("session IS ? ORDER BY position DESC LIMIT 1", [session])?
            .pop())
    }

    /// Oldest first.
    pub fn heads(&self) -> Result<Vec<Head>> {
        let read = |row: &rusqlite::Row| {
            let digest = |column| row.get(column).ok().map(ObjectId);
            let head = |(id, tree)| {
                let trees = std::iter::once(tree).chain(digest(3)).collect();
                Head {
                    id,
                    session: row.get(1).unwrap_or_default(),
                    trees,
                }
            };
            Ok(row.get(0).ok().zip(digest(2)).map(head))
        };
        let heads = self.rows(
            "SELECT id, session, tree, after FROM records ORDER BY position",
            [],
            read,
        )?;
        if heads.iter().all(Option::is_some) {
            return Ok(heads.into_iter().flatten().collect());
        }
        // A damaged column must not make its record's files look unused.
        let head = |record: Checkpoint| {
            let trees = record.tree.into_iter().chain(record.after).collect();
            Head {
                id: record.id,
                session: record.label.session_id,
                trees,
            }
        };
        Ok(self.records()?.into_iter().map(head).collect())
    }

    /// Adds the record as the newest, or changes it where it stands.
    pub fn put_record(&self, record: &Checkpoint) -> Result<()> {
        let [tree, after] = [record.tree, record.after].map(|tree| tree.map(|digest| digest.0));
        let statement = "INSERT INTO records (id, session, tree, after, json) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (id) DO UPDATE SET session = ?2, tree = ?3, after = ?4, json = ?5";
        self.change(
            statement,
            (&record.id, &record.label.session_id, tree, after, to_json(record)),
        )
        .map(drop)
    }

    /// Drops the record, and notes the gap on the one before it and on the next of its session.
    pub fn delete_record(&self, id: &str) -> Result<()> {
        let Some(gone) = self.record(id)? else { return Ok(()) };
        let session = &gone.label.session_id;
        let next = format!("position > {POSITION_OF} AND session IS ?2 ORDER BY position LIMIT 1");
        if let Some(next) = self.records_where(&next, (id, session))?.pop() {
            let gap = next.pruned_before.unwrap_or(0) + 1 + gone.pruned_before.unwrap_or(0);
            self.put_record(&Checkpoint {
                pruned_before: Some(gap),
                ..next
            })?;
        }
        // The state after the earlier calls was this one's, and would keep its files in the store.
        let previous = format!("position < {POSITION_OF} AND session IS ?2 ORDER BY position DESC LIMIT 1");
        if let Some(previous) = self
            .records_where(&previous, (id, session))?
            .pop()
            .filter(|it| it.after == gone.tree)
        {
            self.put_record(&Checkpoint {
                after: None,
                ..previous
            })?;
        }
        self.remove_record(id, 1)
    }

    /// Takes the record out, to be put back as the newest.
    pub fn lift_record(&self, id: &str) -> Result<()> {
        self.remove_record(id, 0)
    }

    fn remove_record(&self, id: &str, lost: u64) -> Result<()> {
        let gap = lost + self.record(id)?.and_then(|record| record.pruned_after).unwrap_or(0);
        let before = format!("position < {POSITION_OF} ORDER BY position DESC LIMIT 1");
        if let Some(record) = self.records_where(&before, [id])?.pop().filter(|_| gap > 0) {
            self.put_record(&Checkpoint {
                pruned_after: Some(record.pruned_after.unwrap_or(0) + gap),
                ..record
            })?;
        }
        self.change("DELETE FROM records WHERE id = ?", [id]).map(drop)
    }

    /// One that is damaged counts as never set.
    pub fn fact<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let read = |row: &rusqlite::Row| Ok(row.get::<_, String>(0).ok());
        let json = self
            .rows("SELECT json FROM facts WHERE key = ?", [key], read)?
            .pop()
            .flatten();
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub fn set_fact(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let statement = "INSERT INTO facts VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET json = ?2 WHERE json != ?2";
        self.change(statement, (key, to_json(value))).map(drop)
    }

    /// The number of a scan that is being recorded. Sessions overlap, and unlike a clock this never runs backwards.
    pub fn next_scan_number(&self) -> Result<u64> {
        let number = self.fact::<u64>(SCANS)?.unwrap_or(0) + 1;
        self.set_fact(SCANS, &number)?;
        Ok(number)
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
        let rows = self.rows(&format!("SELECT path, data FROM {table}"), [], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        Ok(rows.into_iter().collect())
    }

    pub fn cached(&self, table: &'static str, path: &[u8]) -> Result<Option<Vec<u8>>> {
        let query = format!("SELECT data FROM {table} WHERE path = ?");
        Ok(self.rows(&query, [path], |row| row.get(0))?.pop())
    }

    pub fn set_cached(&self, table: &'static str, path: &[u8], data: &[u8]) -> Result<()> {
        if self.is_read_only() {
            return Ok(());
        }
        let statement = format!("INSERT INTO {table} VALUES (?1, ?2) ON CONFLICT (path) DO UPDATE SET data = ?2");
        self.change(&statement, (path, data)).map(drop)
    }

    pub fn forget_cached(&self, table: &'static str, path: &[u8]) -> Result<()> {
        if self.is_read_only() {
            return Ok(());
        }
        self.change(&format!("DELETE FROM {table} WHERE path = ?"), [path])
            .map(drop)
    }
}
