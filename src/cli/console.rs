//! The command's terminal. Callers pass users' text through [`crate::terminal`] first.

use std::io::{self, BufRead, ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Serialize;

use crate::cancel::Cancel;
use crate::error::{Code, IoContext, Result};
use crate::terminal;

pub const CONFIRMATION_REQUIRED: Code = Code("CONFIRMATION_REQUIRED");

/// Prints a line on stdout. A reader that has left, as `head` does, is no failure.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.at("write to", "standard output"),
    }
}

/// Prints `value` for `--json`, and otherwise what `describe` makes of it.
pub fn report<T: Serialize>(json: bool, value: &T, describe: impl FnOnce(&T) -> String) -> Result<()> {
    print(&if json { terminal::json(value) } else { describe(value) })
}

/// Prints a line on stderr, where a failure has nowhere left to be reported.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr().lock(), "{text}");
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
pub struct Progress {
    visible: bool,
}

impl Progress {
    pub fn start() -> Self {
        Self {
            visible: io::stderr().is_terminal(),
        }
    }

    pub fn show(&self, status: &str) {
        if self.visible {
            let line: String = terminal::escape(status).chars().take(78).collect();
            let _ = write!(io::stderr().lock(), "\r\x1b[K{line}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show("");
    }
}
