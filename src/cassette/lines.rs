//! Splits a cassette into records while holding only one of them.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

use super::errors::{file_failure, invalid};
use crate::error::Result;
use crate::json::{Document, ParseError};

pub const MAX_RECORD_BYTES: usize = 64 << 20;
/// Generous, because tool results can nest, and each one adds two levels of JSON.
pub const MAX_DEPTH: usize = 200_000;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A line that is not blank, without its terminator. Blank lines are not numbered.
#[derive(Debug)]
pub struct Line {
    pub number: u64,
    pub bytes: Vec<u8>,
}

impl Line {
    /// Checks size, encoding, syntax, depth and duplicate members. The chain checks numbers.
    pub fn parse(&self) -> Result<Document<'_>> {
        let refuse = |why: &str| invalid(format!("line {} {why}", self.number));
        if self.bytes.len() > MAX_RECORD_BYTES {
            return Err(refuse(&format!(
                "is larger than the limit of {} MiB",
                MAX_RECORD_BYTES >> 20
            )));
        }
        let text = str::from_utf8(&self.bytes).map_err(|cause| match cause.error_len() {
            None => refuse("is not valid JSON: it ends inside a UTF-8 character"),
            Some(_) => refuse(&format!(
                "is not valid UTF-8 at byte {}; save the file as UTF-8",
                cause.valid_up_to()
            )),
        })?;
        Document::parse_structure(text, MAX_DEPTH).map_err(|cause| match cause {
            ParseError::Syntax { .. } if text.contains("}\r{") => {
                refuse("is not valid JSON: its lines end in CR alone; save the file with LF")
            }
            ParseError::Syntax { .. } if self.number == 1 && matches!(text.trim(), "{" | "[") => {
                refuse("is not valid JSON: a cassette has one whole record on each line; undo the reformatting")
            }
            ParseError::Syntax { .. } if text.starts_with("<<<<<<< ") => {
                refuse("is not valid JSON: it starts a merge conflict, and two recordings cannot be merged")
            }
            ParseError::Syntax { .. } => refuse("is not valid JSON"),
            ParseError::Duplicate { .. } => refuse("contains a duplicate JSON object member"),
            other => refuse(&other.to_string()),
        })
    }
}

/// Accepts LF or CRLF, a byte order mark and a missing last terminator. A line past the limit is cut just after it,
/// so that [`Line::parse`] refuses it without the rest being read.
pub struct Lines<'s> {
    path: PathBuf,
    source: Box<dyn BufRead + Send + 's>,
    peeked: Option<Line>,
    count: u64,
    inside_oversized_line: bool,
}

impl<'s> Lines<'s> {
    /// The file is read once, from front to back, so it may be a pipe.
    pub fn open(path: &Path) -> Result<Self> {
        let shown = without_dots(&std::path::absolute(path).map_err(|cause| file_failure("read", path, &cause))?);
        let file = File::open(path).map_err(|cause| file_failure("read", &shown, &cause))?;
        Ok(Self {
            path: shown,
            ..Self::of(BufReader::with_capacity(128 << 10, file))
        })
    }

    pub fn of(source: impl BufRead + Send + 's) -> Self {
        Self {
            path: PathBuf::new(),
            source: Box::new(source),
            peeked: None,
            count: 0,
            inside_oversized_line: false,
        }
    }

    /// Absolute; empty unless the lines come from a file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The next line, left in place.
    pub fn peek(&mut self) -> Result<Option<&Line>> {
        self.peeked = self.next().transpose()?;
        Ok(self.peeked.as_ref())
    }

    /// Takes the first line, which every cassette has.
    pub fn header(&mut self) -> Result<Line> {
        self.next().unwrap_or_else(|| Err(invalid("cassette is empty")))
    }

    fn read_record(&mut self) -> io::Result<Option<Line>> {
        if std::mem::take(&mut self.inside_oversized_line) {
            self.source.skip_until(b'\n')?;
        }
        let mut bytes = Vec::new();
        while self.read_line(&mut bytes)? {
            if self.count == 0 && bytes.starts_with(BOM) {
                bytes.drain(..BOM.len());
            }
            bytes.pop_if(|last| *last == b'\r');
            if bytes.len() > MAX_RECORD_BYTES || !is_blank(&bytes) {
                self.count += 1;
                return Ok(Some(Line {
                    number: self.count,
                    bytes,
                }));
            }
            bytes.clear();
        }
        Ok(None)
    }

    /// `false` at the end of the source.
    fn read_line(&mut self, bytes: &mut Vec<u8>) -> io::Result<bool> {
        while bytes.len() <= MAX_RECORD_BYTES + BOM.len() + 1 {
            let available = match self.source.fill_buf() {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok(!bytes.is_empty()),
                other => other?,
            };
            let end = memchr::memchr(b'\n', available);
            let length = end.unwrap_or(available.len());
            bytes.extend_from_slice(&available[..length]);
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
        self.inside_oversized_line = true;
        Ok(true)
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        if let Some(line) = self.peeked.take() {
            return Some(Ok(line));
        }
        self.read_record()
            .map_err(|cause| file_failure("read", &self.path, &cause))
            .transpose()
    }
}

/// Resolves `..` without following links, as Node's `path.resolve` does.
fn without_dots(absolute: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in absolute.components() {
        match component {
            Component::ParentDir => {
                plain.pop();
            }
            other => plain.push(other),
        }
    }
    plain
}

/// White space as ECMAScript has it: U+FEFF is, and U+0085 is not.
fn is_blank(bytes: &[u8]) -> bool {
    let is_space = |character: char| character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}');
    bytes.first() != Some(&b'{') && str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_space))
}
