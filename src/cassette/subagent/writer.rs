//! Appends records under the writer lock. Nothing is written that the reader would refuse as a record.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::call::number;
use super::header::Header;
use super::interaction;
use super::reader::load_records;
use crate::cancel::Cancel;
use crate::cassette::chain::seal;
use crate::cassette::errors::{file_failure, invalid};
use crate::cassette::lines::{Line, Lines};
use crate::cassette::lock::WriterLock;
use crate::cassette::shape::Field;
use crate::error::Result;
use crate::json::{Digest, Object, Value};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WriteMode {
    Create,
    Append,
    Truncate,
}

pub struct Writer {
    path: PathBuf,
    file: File,
    header: Header,
    last_hash: Digest,
    lock: WriterLock,
}

pub struct Opened {
    pub writer: Writer,
    /// What the file holds now, the header first.
    pub records: Vec<String>,
}

impl Writer {
    pub fn open(path: &Path, header: Value, mode: WriteMode, cancel: &Cancel) -> Result<Opened> {
        let header_text = header.canonical().into_owned();
        let (header, hash) = Header::read(&Line {
            number: 1,
            bytes: header_text.clone().into_bytes(),
        })?;
        let lock = WriterLock::acquire(path)?;
        let fail = |cause| file_failure("open", path, &cause);

        let (file, last_hash, records) = if mode == WriteMode::Append && path.try_exists().map_err(fail)? {
            let (existing, records) = load_records(Lines::open(path)?, cancel)?;
            if let Some(field) = existing.header.differences(&header).first() {
                let path = path.display();
                return Err(invalid(format!(
                    "cannot append to cassette {path}: {field} differs from its header"
                )));
            }
            (open_after_last_line(path).map_err(fail)?, existing.last_hash, records)
        } else {
            (
                start_file(path, mode, &header_text).map_err(fail)?,
                hash,
                vec![header_text],
            )
        };
        Ok(Opened {
            writer: Self {
                path: path.into(),
                file,
                header,
                last_hash,
                lock,
            },
            records,
        })
    }

    /// Gives the hashes that it added: the previous record's, and this one's.
    pub fn append(&mut self, body: Value) -> Result<(Digest, Digest)> {
        self.append_as_line(
            Object::of(body),
            (number(body.get("sequence")) as u64).saturating_add(1),
        )
    }

    pub(super) fn append_as_line(&mut self, body: Object, number: u64) -> Result<(Digest, Digest)> {
        let sealed = seal(body, Some(self.last_hash));
        let mut line = Line {
            number,
            bytes: sealed.text.into_bytes(),
        };
        let document = line.parse()?;
        let record = Field::line(&document, number);
        interaction::check(&record)?;
        interaction::check_storage(&record, &self.header)?;
        line.bytes.push(b'\n');
        self.file
            .write_all(&line.bytes)
            .map_err(|cause| file_failure("write", &self.path, &cause))?;
        let previous_hash = self.last_hash;
        self.last_hash = sealed.hash;
        Ok((previous_hash, sealed.hash))
    }

    /// Flushes, and unlocks even if that fails. Gives the outcome of each.
    pub fn close(self) -> [Result<()>; 2] {
        let flushed = self
            .file
            .sync_all()
            .map_err(|cause| file_failure("flush", &self.path, &cause));
        drop(self.file);
        [flushed, self.lock.release()]
    }
}

fn start_file(path: &Path, mode: WriteMode, header: &str) -> io::Result<File> {
    let mut file = if mode == WriteMode::Truncate {
        File::create(path)?
    } else {
        File::create_new(path)?
    };
    file.write_all(format!("{header}\n").as_bytes())?;
    file.sync_all()?;
    Ok(file)
}

fn open_after_last_line(path: &Path) -> io::Result<File> {
    let mut file = OpenOptions::new().read(true).append(true).open(path)?;
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
