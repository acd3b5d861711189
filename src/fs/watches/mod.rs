//! The kernel's word on which folders have changed. Only Linux gives it in time: its events are queued before the
//! call that causes them returns.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "absent.rs")]
mod platform;

use std::path::{Path, PathBuf};

pub use platform::Watches;

use super::native_path;

/// Stands for one folder, wherever that is moved.
pub type WatchId = i32;

#[derive(PartialEq)]
pub struct Mount {
    id: Vec<u8>,
    pub point: PathBuf,
}

/// The mounts above and below `root`. Mounting causes no event.
pub fn mounts_around(root: &Path) -> Option<Vec<Mount>> {
    let table = std::fs::read("/proc/self/mountinfo").ok()?;
    let mut mounts = Vec::new();
    for line in table.split(|byte| *byte == b'\n').filter(|line| !line.is_empty()) {
        let fields: Vec<_> = line.split(|byte| *byte == b' ').take(5).collect();
        let point = native_path(&unescape(fields.get(4)?)?).into_owned();
        if point.starts_with(root) || root.starts_with(&point) {
            mounts.push(Mount {
                id: fields.join(&b' '),
                point,
            });
        }
    }
    Some(mounts)
}

/// The table writes white space and backslashes as a backslash and three octal digits.
fn unescape(field: &[u8]) -> Option<Vec<u8>> {
    let mut parts = field.split(|byte| *byte == b'\\');
    let mut bytes = parts.next()?.to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(3)?;
        bytes.push(u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok()?);
        bytes.extend(rest);
    }
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mount_point_may_hold_spaces_and_backslashes() {
        assert_eq!(unescape(br"/my\040work/a\134b").unwrap(), br"/my work/a\b");
    }
}
