//! What can be relied on in the file system of a folder.

use super::{Folder, Stat};

#[cfg(target_os = "linux")]
fn is_among(folder: &Folder, systems: &[u32]) -> bool {
    rustix::fs::fstatfs(folder).is_ok_and(|system| systems.contains(&(system.f_type as u32)))
}

/// ext4, XFS, Btrfs, F2FS, bcachefs and tmpfs. Others may be changed from another machine or in a lower layer.
#[cfg(target_os = "linux")]
pub fn is_local(folder: &Folder) -> bool {
    is_among(
        folder,
        &[0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0xca45_1a4e, 0x0102_1994],
    )
}

/// Whether its files get their times from this machine, and not from a server or the host of a virtual machine.
#[cfg(target_os = "linux")]
pub fn has_system_clock(folder: &Folder, _in_store: &Stat) -> bool {
    const OVERLAY_AND_ZFS: [u32; 2] = [0x794c_7630, 0x2fc1_2fc1];
    is_local(folder) || is_among(folder, &OVERLAY_AND_ZFS)
}

/// The store's disk is taken to be this machine's.
#[cfg(not(target_os = "linux"))]
pub fn has_system_clock(folder: &Folder, in_store: &Stat) -> bool {
    folder.own_stat().is_ok_and(|own| own.device == in_store.device)
}
