//! A process tree is a process group.

use std::ffi::OsStr;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{self, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};
use tokio::net::unix::pipe;
use tokio::task::JoinHandle;

pub type Reader = pipe::Receiver;

pub fn reader(end: io::PipeReader) -> io::Result<Reader> {
    pipe::Receiver::from_owned_fd(end.into())
}

pub fn writer(end: io::PipeWriter) -> io::Result<pipe::Sender> {
    pipe::Sender::from_owned_fd(end.into())
}

/// Killed when dropped. tokio's own child would handle SIGCHLD, which in Node belongs to libuv.
pub struct Child {
    process: process::Child,
    leads_group: bool,
    exit: JoinHandle<()>,
}

impl Child {
    pub fn spawn_tree(mut command: Command) -> io::Result<Self> {
        Ok(Self::watched(command.process_group(0).spawn()?, true))
    }

    /// In our own process group, and on our standard streams.
    pub fn spawn_attached(mut command: Command) -> io::Result<Self> {
        // Node marks its standard streams close-on-exec, so a child has to be given copies.
        command
            .stdin(io::stdin().as_fd().try_clone_to_owned()?)
            .stdout(io::stdout())
            .stderr(io::stderr());
        Ok(Self::watched(command.spawn()?, false))
    }

    fn watched(process: process::Child, leads_group: bool) -> Self {
        Self {
            exit: watch_exit(Pid::from_child(&process)),
            process,
            leads_group,
        }
    }

    /// Do not call it again once it has resolved.
    pub async fn exit(&mut self) -> io::Result<ExitStatus> {
        (&mut self.exit).await?;
        self.process.wait()
    }

    pub fn ask_to_stop(&mut self) {
        self.signal(Signal::TERM);
    }

    pub fn kill(&mut self) {
        self.signal(Signal::KILL);
    }

    /// The process may have ended this instant, so a failure means nothing.
    fn signal(&mut self, signal: Signal) {
        let pid = Pid::from_child(&self.process);
        if self.leads_group {
            let _ = kill_process_group(pid, signal);
        } else if matches!(self.process.try_wait(), Ok(None)) {
            let _ = kill_process(pid, signal);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
        let _ = self.process.wait();
    }
}

/// Ends when the process has, and leaves its status to be collected. Without a pidfd that takes a thread.
fn watch_exit(pid: Pid) -> JoinHandle<()> {
    // SAFETY: the `AsyncFd` owns the descriptor, which therefore stays open and the same for as long as it lives.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    if let Ok(descriptor) = rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty())
        && let Ok(descriptor) = unsafe { tokio::io::unix::AsyncFd::register(descriptor) }
    {
        return tokio::spawn(async move { drop(descriptor.readable().await) });
    }
    tokio::task::spawn_blocking(move || {
        let _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT));
    })
}

pub fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

pub fn executable(path: PathBuf) -> Option<PathBuf> {
    path.metadata()
        .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
        .then_some(path)
}

/// Kills the processes that inherited `name=value`, which finds those that left their group. True if there were any.
///
/// Only Linux shows the environment of other processes; elsewhere this finds none.
pub fn end_marked(name: &str, value: &OsStr) -> bool {
    /// A process may start another while we look, and a killed one takes a moment to go.
    const SWEEPS: usize = 200;
    let mark = [name.as_bytes(), b"=", value.as_bytes()].concat();
    let sweep = || {
        let marked = fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| {
                let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
                let variables = fs::read(entry.path().join("environ")).ok()?;
                variables
                    .split(|&byte| byte == 0)
                    .any(|variable| variable == mark)
                    .then_some(pid)
            });
        marked
            .filter(|&pid| pid != rustix::process::getpid() && kill_process(pid, Signal::KILL).is_ok())
            .count()
            > 0
    };
    let mut sweeps = 0;
    while sweeps < SWEEPS && sweep() {
        sweeps += 1;
        thread::sleep(Duration::from_millis(5));
    }
    sweeps > 0
}
