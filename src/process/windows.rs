//! A process tree is a job object, which the child joins before it runs.

use std::ffi::OsStr;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::fs::File;

/// An anonymous pipe cannot be waited on, so tokio reads it as it does a file, on a thread.
pub type Reader = File;

pub fn reader(end: io::PipeReader) -> io::Result<Reader> {
    Ok(File::from_std(OwnedHandle::from(end).into()))
}

pub fn writer(end: io::PipeWriter) -> io::Result<File> {
    Ok(File::from_std(OwnedHandle::from(end).into()))
}

/// Killed when dropped.
pub struct Child {
    process: Box<dyn ChildWrapper>,
    is_job: bool,
}

impl Child {
    pub fn spawn_tree(command: Command) -> io::Result<Self> {
        // With `KillOnDrop`, Windows ends the job even if this process is killed.
        let process = CommandWrap::from(tokio::process::Command::from(command))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()?;
        Ok(Self { process, is_job: true })
    }

    /// On our console and our standard streams.
    pub fn spawn_attached(command: Command) -> io::Result<Self> {
        Ok(Self {
            process: Box::new(tokio::process::Command::from(command).spawn()?),
            is_job: false,
        })
    }

    /// Of the child alone: the job lasts as long as a server that it left running.
    pub async fn exit(&mut self) -> io::Result<ExitStatus> {
        self.process.inner_mut().wait().await
    }

    /// Windows has no polite signal. An attached child has had the console's Ctrl-C.
    pub fn ask_to_stop(&mut self) {
        if self.is_job {
            self.kill();
        }
    }

    pub fn kill(&mut self) {
        let _ = self.process.start_kill();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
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
