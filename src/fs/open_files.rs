//! What other programs have open. Only Linux makes this known.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use serde::Serialize;
use ts_rs::TS;

use super::{RelPath, Stat, native_path};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Holder {
    pub pid: u32,
    pub program: String,
}

/// A process for each file below `root` that one has open, among the processes that this user may look into.
pub fn holders_below(root: &Path) -> HashMap<RelPath, Holder> {
    let mut holders = HashMap::new();
    if !cfg!(target_os = "linux") {
        return holders;
    }
    let Ok(processes) = std::fs::read_dir("/proc") else {
        return holders;
    };
    for process in processes.flatten() {
        let Some(pid) = process.file_name().to_str().and_then(|name| name.parse().ok()) else {
            continue;
        };
        for descriptor in std::fs::read_dir(process.path().join("fd"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let target = std::fs::read_link(descriptor.path())
                .ok()
                .filter(|target| target.starts_with(root));
            if let Some(path) = target.and_then(|target| RelPath::below(root, &target)) {
                let program = std::fs::read_to_string(process.path().join("comm")).unwrap_or_default();
                holders.insert(
                    path,
                    Holder {
                        pid,
                        program: program.trim_end().into(),
                    },
                );
            }
        }
    }
    holders
}

/// The files below `root` that are mapped as shared memory, among the processes that this user may look into.
pub fn mapped_below(root: &Path) -> Vec<RelPath> {
    let mut mapped = Vec::new();
    for process in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let maps = std::fs::read(process.path().join("maps")).unwrap_or_default();
        for line in maps.split(|byte| *byte == b'\n') {
            // Addresses, permissions, offset, device, inode and path.
            let mut fields = line.splitn(6, |byte| *byte == b' ');
            if fields.nth(1).is_some_and(|permissions| permissions.ends_with(b"s"))
                && let Some(path) = fields.nth(3).map(<[u8]>::trim_ascii_start)
                && path.starts_with(b"/")
            {
                mapped.extend(RelPath::below(root, &native_path(path)));
            }
        }
    }
    mapped
}

/// The kernel grants a read lease only on a file that nobody has open or mapped for writing.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn try_read_lease(file: &File) -> std::io::Result<()> {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;

    // SAFETY: the descriptor is open, and these commands take an integer and touch no memory.
    let control = |command, value: libc::c_int| unsafe { libc::fcntl(file.as_raw_fd(), command, value) } == 0;
    // Opening the file for writing during the lease signals us. The default, SIGIO, would end this process, while
    // SIGURG is ignored.
    if control(F_SETSIG, libc::SIGURG) && control(libc::F_SETLEASE, libc::F_RDLCK) {
        control(libc::F_SETLEASE, libc::F_UNLCK);
        return Ok(());
    }
    Err(std::io::Error::last_os_error())
}

/// `false` only if it is certain that nobody has the file open or mapped for writing.
#[cfg(target_os = "linux")]
pub fn may_have_writer(file: &File) -> bool {
    try_read_lease(file).is_err()
}

#[cfg(not(target_os = "linux"))]
pub fn may_have_writer(_file: &File) -> bool {
    true
}

/// Whether the file could change with no change of its times, as it does through a mapped page that is already dirty.
#[cfg(target_os = "linux")]
pub fn may_change_unseen(file: &File, stat: &Stat, now: &Stat) -> bool {
    let Err(refusal) = try_read_lease(file) else {
        return false;
    };
    let has_writer = refusal.raw_os_error() == Some(libc::EAGAIN) && has_local_leases(file);
    // There is no lease on another user's file, or on some file systems.
    has_writer || may_have_dirty_pages(stat, now)
}

fn may_have_dirty_pages(stat: &Stat, now: &Stat) -> bool {
    /// Well past the half minute in which a kernel writes a dirty page back. The next write then sets the times.
    const WRITE_BACK_NANOSECONDS: i64 = 120_000_000_000;
    stat.ctime > now.mtime - WRITE_BACK_NANOSECONDS
}

/// NFS and SMB refuse a lease whenever the server has not delegated the file.
#[cfg(target_os = "linux")]
fn has_local_leases(file: &File) -> bool {
    const NETWORK_FILE_SYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];
    rustix::fs::fstatfs(file).is_ok_and(|system| !NETWORK_FILE_SYSTEMS.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn may_change_unseen(_file: &File, stat: &Stat, now: &Stat) -> bool {
    may_have_dirty_pages(stat, now)
}
