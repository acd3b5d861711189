//! A process tree is a job object, which the child joins before it runs.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};

pub struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        // With `KillOnDrop`, Windows ends the job even if this process is killed.
        CommandWrap::from(command)
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()
            .map(Self)
    }

    /// Of the child alone: the job lasts as long as a server that it left running.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }

    /// Windows has no polite signal for a job.
    pub fn ask_to_stop(&mut self) {
        let _ = self.0.start_kill();
    }

    pub fn kill(&mut self) {
        let _ = self.0.kill();
    }
}

pub fn fatal_signal(_status: ExitStatus) -> Option<i32> {
    None
}

/// `npm` alone is a shell script there; the program is `npm.cmd`.
pub fn executable(path: PathBuf) -> Option<PathBuf> {
    let completed = ["exe", "com", "cmd", "bat"].map(|extension| path.with_added_extension(extension));
    completed
        .into_iter()
        .chain(path.extension().is_some().then_some(path))
        .find(|file| file.is_file())
}

/// Nothing leaves a job, so there is nothing to look for.
pub fn end_marked(_name: &str, _value: &OsStr) -> bool {
    false
}
