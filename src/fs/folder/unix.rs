use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{self as sys, Access, AtFlags, FileType, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use super::{FileKind, Stat};

const FOLDER: OFlags = OFlags::RDONLY.union(OFlags::DIRECTORY).union(OFlags::CLOEXEC);
const PRIVATE: Mode = Mode::RUSR.union(Mode::WUSR);

#[derive(Debug)]
pub struct Folder(OwnedFd);

impl From<sys::Stat> for Stat {
    // The fields' widths differ between systems.
    #[allow(clippy::unnecessary_cast)]
    fn from(raw: sys::Stat) -> Self {
        let nanoseconds = |seconds: i64, rest: i64| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        Self {
            kind: match FileType::from_raw_mode(raw.st_mode) {
                FileType::RegularFile => FileKind::File,
                FileType::Symlink => FileKind::Link,
                FileType::Directory => FileKind::Folder,
                _ => FileKind::Special,
            },
            mode: raw.st_mode as u16 & 0o7777,
            size: raw.st_size as u64,
            mtime: nanoseconds(raw.st_mtime as i64, raw.st_mtime_nsec as i64),
            ctime: nanoseconds(raw.st_ctime as i64, raw.st_ctime_nsec as i64),
            inode: raw.st_ino as u64,
            device: raw.st_dev as u64,
            links: raw.st_nlink as u64,
            owner: (raw.st_uid, raw.st_gid),
        }
    }
}

impl Stat {
    pub fn of(file: &File) -> io::Result<Self> {
        Ok(sys::fstat(file)?.into())
    }
}

impl AsFd for Folder {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn is_unsupported(cause: Errno) -> bool {
    [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP].contains(&cause)
}

/// File systems without modes, such as FAT, refuse to set them.
fn set_mode(file: impl AsFd, mode: u16) -> io::Result<()> {
    match sys::fchmod(file, Mode::from_raw_mode(mode as _)) {
        Err(cause) if is_unsupported(cause) => Ok(()),
        done => Ok(done?),
    }
}

impl Folder {
    /// Links in `path` itself are followed.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(sys::open(path, FOLDER, Mode::empty())?))
    }

    pub fn duplicate(&self) -> io::Result<Self> {
        self.0.try_clone().map(Self)
    }

    /// Fails with `NotADirectory` on a link.
    pub fn child(&self, name: &[u8]) -> io::Result<Self> {
        let opened = sys::openat(&self.0, name, FOLDER | OFlags::NOFOLLOW, Mode::empty());
        Ok(Self(opened.map_err(|cause| {
            if cause == Errno::LOOP { Errno::NOTDIR } else { cause }
        })?))
    }

    /// In no order. Two threads must not list one handle, or its duplicate, at once.
    pub fn names(&self) -> io::Result<Vec<Vec<u8>>> {
        let mut names = Vec::new();
        let mut add = |name: &CStr| match name.to_bytes() {
            b"." | b".." => {}
            name => names.push(name.to_vec()),
        };
        // `Dir` opens the folder again, which doubles the system calls of a scan's listings.
        #[cfg(target_os = "linux")]
        {
            sys::seek(&self.0, sys::SeekFrom::Start(0))?;
            let mut buffer = [std::mem::MaybeUninit::uninit(); 16 << 10];
            let mut entries = sys::RawDir::new(&self.0, &mut buffer);
            while let Some(entry) = entries.next() {
                add(entry?.file_name());
            }
        }
        #[cfg(not(target_os = "linux"))]
        for entry in sys::Dir::read_from(&self.0)? {
            add(entry?.file_name());
        }
        Ok(names)
    }

    pub fn stat(&self, name: &[u8]) -> io::Result<Stat> {
        Ok(sys::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?.into())
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        Ok(sys::fstat(&self.0)?.into())
    }

    /// Fails with `InvalidInput` on anything but a regular file, and does not wait on a pipe.
    pub fn open_file(&self, name: &[u8]) -> io::Result<(File, Stat)> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let irregular = || io::Error::new(io::ErrorKind::InvalidInput, "not a regular file");
        let file = match sys::openat(&self.0, name, flags, Mode::empty()) {
            Err(Errno::LOOP | Errno::NXIO) => return Err(irregular()),
            opened => File::from(opened?),
        };
        let stat = Stat::of(&file)?;
        if stat.kind == FileKind::File {
            Ok((file, stat))
        } else {
            Err(irregular())
        }
    }

    /// A new private file.
    pub fn create_file(&self, name: &[u8]) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        Ok(sys::openat(&self.0, name, flags, PRIVATE)?.into())
    }

    /// A file that vanishes with the process unless [`Self::adopt`] names it. `None` where there is no such thing.
    pub fn create_unnamed(&self) -> Option<File> {
        #[cfg(target_os = "linux")]
        if Path::new("/proc/self/fd").exists() {
            return sys::openat(
                &self.0,
                ".",
                OFlags::WRONLY | OFlags::TMPFILE | OFlags::CLOEXEC,
                PRIVATE,
            )
            .ok()
            .map(File::from);
        }
        None
    }

    pub fn adopt(&self, file: &File, name: &[u8]) -> io::Result<()> {
        let source = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
        Ok(sys::linkat(sys::CWD, source, &self.0, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    pub fn create_folder(&self, name: &[u8], mode: u16) -> io::Result<()> {
        Ok(sys::mkdirat(&self.0, name, Mode::from_raw_mode(mode as _))?)
    }

    pub fn read_link(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        Ok(sys::readlinkat(&self.0, name, Vec::new())?.into_bytes())
    }

    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        Ok(sys::symlinkat(target, &self.0, name)?)
    }

    pub fn rename(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        Ok(sys::renameat(&self.0, name, &to.0, new_name)?)
    }

    /// Fails with `AlreadyExists` instead of replacing.
    pub fn rename_new(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        match sys::renameat_with(&self.0, name, &to.0, new_name, RenameFlags::NOREPLACE) {
            Err(cause) if is_unsupported(cause) => self.rename_if_absent(name, to, new_name),
            done => Ok(done?),
        }
    }

    /// Swaps two entries in one step; `false` if the file system cannot.
    pub fn exchange(&self, name: &[u8], other: &Self, other_name: &[u8]) -> io::Result<bool> {
        match sys::renameat_with(&self.0, name, &other.0, other_name, RenameFlags::EXCHANGE) {
            Err(cause) if is_unsupported(cause) => Ok(false),
            Err(cause) => Err(cause.into()),
            Ok(()) => Ok(true),
        }
    }

    pub fn remove_file(&self, name: &[u8]) -> io::Result<()> {
        Ok(sys::unlinkat(&self.0, name, AtFlags::empty())?)
    }

    /// Only if it is empty.
    pub fn remove_folder(&self, name: &[u8]) -> io::Result<()> {
        Ok(sys::unlinkat(&self.0, name, AtFlags::REMOVEDIR)?)
    }

    pub fn set_mode(&self, mode: u16) -> io::Result<()> {
        set_mode(&self.0, mode)
    }

    pub fn set_file_mode(file: &File, mode: u16) -> io::Result<()> {
        set_mode(file, mode)
    }

    /// Gives a new entry the owner of `model`, as far as this user may.
    pub fn copy_owner(&self, name: &[u8], model: &Stat) {
        let (user, group) = (sys::Uid::from_raw(model.owner.0), sys::Gid::from_raw(model.owner.1));
        let _ = sys::chownat(&self.0, name, Some(user), Some(group), AtFlags::SYMLINK_NOFOLLOW);
    }

    pub fn copy_file_owner(file: &File, model: &Stat) {
        let (user, group) = model.owner;
        if std::os::unix::fs::fchown(file, Some(user), Some(group)).is_err() {
            let _ = std::os::unix::fs::fchown(file, None, Some(group));
        }
    }

    /// Fails unless this user can add entries here, or owns the folder and so can change its mode.
    pub fn check_writable(&self) -> io::Result<()> {
        match sys::accessat(&self.0, ".", Access::WRITE_OK | Access::EXEC_OK, AtFlags::empty()) {
            Err(Errno::ACCESS) if self.own_stat()?.owner.0 == rustix::process::geteuid().as_raw() => Ok(()),
            checked => Ok(checked?),
        }
    }

    /// `None` if the file system does not say.
    pub fn free_bytes(&self) -> Option<u64> {
        let space = sys::fstatvfs(&self.0).ok().filter(|space| space.f_blocks > 0)?;
        let blocks = if rustix::process::geteuid().is_root() {
            space.f_bfree
        } else {
            space.f_bavail
        };
        Some(blocks.saturating_mul(space.f_frsize))
    }

    pub fn disk_bytes(&self) -> Option<u64> {
        sys::fstatvfs(&self.0)
            .ok()
            .map(|space| space.f_blocks.saturating_mul(space.f_frsize))
    }

    pub fn sync(&self) -> io::Result<()> {
        Ok(sys::fsync(&self.0)?)
    }
}
