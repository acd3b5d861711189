//! A process tree is a process group.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

pub struct Tree(Child);

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command.process_group(0).spawn().map(Self)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }

    pub fn ask_to_stop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::TERM);
    }

    pub fn kill(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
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
    (0..SWEEPS)
        .take_while(|_| sweep())
        .inspect(|_| thread::sleep(Duration::from_millis(5)))
        .count()
        > 0
}
