//! A redacted log of bounded size: the start and the end of the output, and a note of what lay between.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{IoContext, Result};
use crate::redact::{Counts, Redactor, Stream};

const HEAD_BYTES: usize = 2 << 20;
const END_BYTES: usize = 2 << 20;
const TAIL_BYTES: usize = 16 << 10;

pub struct Log {
    path: PathBuf,
    file: File,
    stream: Stream,
    /// How much redacted output there has been.
    total: u64,
    recent: Vec<u8>,
}

impl Log {
    pub fn create(path: &Path, redactor: &Redactor) -> Result<Self> {
        let file = File::create(path).at("create", path)?;
        Ok(Self {
            path: path.to_owned(),
            file,
            stream: redactor.stream(),
            total: 0,
            recent: Vec::new(),
        })
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        let from = self.recent.len();
        self.stream.push(chunk, &mut self.recent);
        write_head(&mut self.file, &mut self.total, &self.recent[from..]).at("write", &self.path)?;
        if self.recent.len() > 4 * END_BYTES {
            self.recent.drain(..self.recent.len() - END_BYTES);
        }
        Ok(())
    }

    /// The last of the output, and what was redacted from all of it.
    pub fn finish(self) -> Result<(String, Counts)> {
        let Self {
            path,
            mut file,
            stream,
            mut total,
            mut recent,
        } = self;
        let from = recent.len();
        let counts = stream.finish(&mut recent);
        write_head(&mut file, &mut total, &recent[from..]).at("write", &path)?;

        let unwritten = total.saturating_sub(HEAD_BYTES as u64);
        let kept = unwritten.min(END_BYTES as u64);
        if unwritten > kept {
            write!(file, "\n[{} bytes of output left out]\n", unwritten - kept).at("write", &path)?;
        }
        file.write_all(&recent[recent.len() - kept as usize..])
            .at("write", &path)?;
        Ok((
            String::from_utf8_lossy(&recent[recent.len().saturating_sub(TAIL_BYTES)..]).into_owned(),
            counts,
        ))
    }
}

fn write_head(file: &mut File, total: &mut u64, fresh: &[u8]) -> std::io::Result<()> {
    let room = (HEAD_BYTES as u64).saturating_sub(*total) as usize;
    *total += fresh.len() as u64;
    file.write_all(&fresh[..fresh.len().min(room)])
}
