//! Reads what dsh-checkpoint-rewind stored. Its files are never modified.

mod copy;
mod git;
mod import;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

pub use self::git::tracked_now;
use super::Workspace;
use super::record::{Checkpoint, Kind, Label};
use super::settings::Provider;
use super::store::Store;
use super::tree::Tree;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{dsh_home, real_path};
use crate::wording::some_of;

/// The ids that `clear` has hidden.
const HIDDEN: &str = "hiddenLegacy";

#[derive(Deserialize)]
struct StorageFile {
    tables: Tables,
}

#[derive(Deserialize)]
struct Tables {
    /// Parsed one by one, so that a bad record hides no other.
    #[serde(default)]
    checkpoints: BTreeMap<String, Box<RawValue>>,
}

#[derive(Deserialize)]
struct Stored {
    id: String,
    cwd: String,
    time: i64,
    provider: Provider,
    #[serde(rename = "ref")]
    reference: String,
    files: u64,
    bytes: u64,
    #[serde(flatten)]
    label: Label,
}

fn parse_json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

#[derive(Default)]
struct Contents {
    /// Each record, with the real path of its workspace.
    records: Vec<(PathBuf, Stored)>,
    /// Names those that do not parse.
    fault: Option<Error>,
}

fn read_all() -> Result<Contents> {
    let path = dsh_home()?.join("storages").join("checkpoints.json");
    let bytes = match std::fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Contents::default()),
        read => read.at("read", &path)?,
    };
    let file: StorageFile =
        parse_json(&bytes).map_err(|cause| unreadable(format!("cannot read {}: {cause}", path.display())))?;
    let (mut roots, mut records, mut bad) = (HashMap::new(), Vec::new(), Vec::new());
    for (key, json) in file.tables.checkpoints {
        let Ok(stored) = serde_json::from_str::<Stored>(json.get()) else {
            bad.push(key);
            continue;
        };
        let root = roots
            .entry(stored.cwd.clone())
            .or_insert_with(|| real_path(Path::new(&stored.cwd)).ok());
        if let Some(root) = root {
            records.push((root.clone(), stored));
        }
    }
    let fault = (!bad.is_empty()).then(|| {
        unreadable(format!(
            "{} has malformed records: {}",
            path.display(),
            some_of(bad.into_iter())
        ))
    });
    Ok(Contents { records, fault })
}

/// Why some or all of the old records are missing from [`records`].
pub fn fault() -> Option<Error> {
    match read_all() {
        Ok(contents) => contents.fault,
        Err(cause) => Some(cause),
    }
}

pub fn roots() -> Vec<PathBuf> {
    read_all()
        .unwrap_or_default()
        .records
        .into_iter()
        .map(|(root, _)| root)
        .collect()
}

/// Oldest first. Never fails, so that a bad file of the old plugin cannot block our own checkpoints; [`fault`]
/// gives the error.
pub fn records(root: &Path) -> Vec<Checkpoint> {
    let adopt = |(
        _,
        Stored {
            id,
            cwd,
            time,
            provider,
            reference,
            files,
            bytes,
            label,
        },
    )| {
        let label = Label {
            kind: label.kind.or(Some(Kind::Mutation)),
            ..label
        };
        let reference = Some(reference);
        Checkpoint {
            id,
            time,
            provider,
            files,
            bytes,
            reference,
            legacy: true,
            legacy_cwd: cwd,
            ..Checkpoint::new(label)
        }
    };
    let all = read_all().unwrap_or_default().records;
    let mut records: Vec<_> = all.into_iter().filter(|(other, _)| other == root).map(adopt).collect();
    records.sort_by_cached_key(|record| (record.time, record.label.seq, record.id.clone()));
    records
}

pub fn hidden(store: &Store) -> Result<BTreeSet<String>> {
    store.fact(HIDDEN).map(Option::unwrap_or_default)
}

pub fn set_hidden(store: &Store, ids: &BTreeSet<String>) -> Result<()> {
    store.set_fact(HIDDEN, ids)
}

/// Copies a record's files into the store's open transaction, checking all that can be checked.
pub fn import(workspace: &Workspace, store: &Store, record: &Checkpoint) -> Result<Arc<Tree>> {
    let reference = record.reference.as_deref().unwrap_or_default();
    let imported = match record.provider {
        Provider::Copy => copy::import(workspace, store, &record.legacy_cwd, reference),
        Provider::Git => git::import(workspace, store, reference),
    };
    imported.map_err(|cause| {
        let message = format!(
            "cannot use checkpoint {} of dsh-checkpoint-rewind: {}",
            record.short_id(),
            cause.message
        );
        Error::new(cause.code, message)
    })
}

fn unreadable(fault: impl Into<String>) -> Error {
    Error::new(Code::LegacyUnreadable, fault)
}
