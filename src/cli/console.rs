//! The command's terminal. Callers pass users' text through [`crate::terminal`] first.

use std::io::{self, BufRead, ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Serialize;

use crate::cancel::Cancel;
use crate::error::{Error, IoContext, Result};
use crate::progress::Progress;
use crate::terminal;

/// Prints a line on stdout.
pub fn print(text: &str) -> Result<()> {
    write(format!("{text}\n").as_bytes()).map(drop)
}

/// Writes to stdout. False if the reader has left, as `head` does, which is no failure.
pub fn write(bytes: &[u8]) -> Result<bool> {
    match write_whole(io::stdout().lock(), bytes) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::io("write to", "standard output", &cause)),
    }
}

fn write_whole(mut stream: impl Write, mut rest: &[u8]) -> io::Result<()> {
    patiently(|| {
        while !rest.is_empty() {
            rest = &rest[stream.write(rest)?..];
        }
        stream.flush()
    })
}

/// Node makes its pipes non-blocking, and so do other programs that share them.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                thread::sleep(Duration::from_millis(1));
            }
            outcome => return outcome,
        }
    }
}

/// Prints `value` for `--json`, and otherwise what `describe` makes of it.
pub fn report<T: Serialize>(json: bool, value: &T, describe: impl FnOnce(&T) -> String) -> Result<()> {
    print(&if json { terminal::json(value) } else { describe(value) })
}

/// Prints a line on stderr, where a failure has nowhere left to be reported.
pub fn warn(text: &str) {
    let _ = write_whole(io::stderr().lock(), format!("{text}\n").as_bytes());
}

/// Asks a yes-or-no question; `None` when there is no terminal to ask on.
pub fn confirm(question: &str, cancel: &Cancel) -> Result<Option<bool>> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(None);
    }
    write!(io::stderr().lock(), "{question} [y/N] ").at("write to", "the terminal")?;
    // The read cannot be interrupted, so it waits on a thread that Ctrl-C leaves behind.
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().lock().lines().next()));
    loop {
        cancel.check()?;
        match answer.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Some(line)) => {
                let line = line.at("read from", "the terminal")?;
                return Ok(Some(matches!(line.trim().to_lowercase().as_str(), "y" | "yes")));
            }
            Ok(None) | Err(RecvTimeoutError::Disconnected) => return Ok(Some(false)),
        }
    }
}

/// One line of status on a terminal, erased when dropped; silent elsewhere.
pub struct StatusLine {
    visible: bool,
}

impl StatusLine {
    pub fn start() -> Self {
        Self {
            visible: io::stderr().is_terminal(),
        }
    }

    pub fn report(&self, progress: Progress) {
        match progress {
            Progress::Notice(text) if !self.visible => warn(&format!("retake: {}", terminal::escape(text))),
            _ => self.show(progress.text()),
        }
    }

    pub fn show(&self, status: &str) {
        if self.visible {
            let line: String = terminal::escape(status).chars().take(78).collect();
            let _ = write!(io::stderr().lock(), "\r\x1b[K{line}");
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.show("");
    }
}
