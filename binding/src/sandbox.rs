//! Lets a worker thread ask JavaScript for the host's sandbox.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use napi::Status;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;

use retake_core::error::{Code, Error, Result};
use retake_core::scratch::{Confine, Sandbox};

/// Weak, so that it does not keep the process alive.
type Ask = ThreadsafeFunction<String, (), String, Status, false, true>;

/// `ask` gets a folder, and must be followed by one call of `grant` or `refuse`.
#[napi]
pub struct Confiner {
    channel: Arc<Mutex<(Ask, Receiver<Result<String>>)>>,
    answers: Sender<Result<String>>,
}

#[napi]
impl Confiner {
    #[napi(constructor, ts_args_type = "ask: (root: string) => void")]
    pub fn new(ask: Ask) -> Self {
        let (answers, answered) = mpsc::channel();
        Self {
            channel: Arc::new(Mutex::new((ask, answered))),
            answers,
        }
    }

    #[napi]
    pub fn grant(&self, sandbox: String) {
        let _ = self.answers.send(Ok(sandbox));
    }

    #[napi]
    pub fn refuse(&self, message: String) {
        let _ = self.answers.send(Err(Error::new(Code::SandboxUnavailable, message)));
    }
}

impl Confiner {
    /// For use off the JavaScript thread, which it waits for.
    pub fn confine(&self) -> Box<Confine> {
        let channel = Arc::clone(&self.channel);
        Box::new(move |root: &Path| {
            let (ask, answered) = &*channel.lock().unwrap_or_else(PoisonError::into_inner);
            let asked = ask.call(
                root.to_string_lossy().into_owned(),
                ThreadsafeFunctionCallMode::Blocking,
            );
            let answer = (asked == Status::Ok).then(|| answered.recv().ok()).flatten();
            let answer = answer.ok_or_else(|| Error::new(Code::SandboxUnavailable, "the host is shutting down"))?;
            Sandbox::parse(&answer?)
        })
    }
}
