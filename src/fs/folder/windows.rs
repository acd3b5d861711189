//! The same functions as on Unix. A mode is only the read-only flag, and owners are inherited from the folder.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt};
use cap_std::fs::{Dir, Metadata, MetadataExt, OpenOptions};

use super::{FileKind, Stat};
use crate::fs::native_path;

/// From 1601 to 1970, in Windows' ticks of 100 ns.
const EPOCH_TICKS: i64 = 116_444_736_000_000_000;

#[derive(Debug)]
pub struct Folder(Dir);

impl From<Metadata> for Stat {
    fn from(raw: Metadata) -> Self {
        let nanoseconds = |ticks: u64| (ticks as i64).saturating_sub(EPOCH_TICKS).saturating_mul(100);
        let (kind, mode) = match raw.file_type() {
            kind if kind.is_symlink() => (FileKind::Link, 0o777),
            kind if kind.is_dir() => (FileKind::Folder, 0o755),
            _ => (FileKind::File, if raw.permissions().readonly() { 0o444 } else { 0o644 }),
        };
        Self {
            kind,
            mode,
            size: raw.len(),
            mtime: nanoseconds(raw.last_write_time()),
            ctime: nanoseconds(raw.creation_time()),
            inode: cap_fs_ext::MetadataExt::ino(&raw),
            device: cap_fs_ext::MetadataExt::dev(&raw),
            owner: (0, 0),
        }
    }
}

impl Stat {
    pub fn of(file: &File) -> io::Result<Self> {
        Metadata::from_file(file).map(Self::from)
    }
}

/// A file that another program holds open for itself is as unreadable as a forbidden one.
fn busy_as_denied(cause: io::Error) -> io::Error {
    const SHARING_VIOLATION: i32 = 32;
    if cause.raw_os_error() == Some(SHARING_VIOLATION) {
        io::Error::new(ErrorKind::PermissionDenied, cause)
    } else {
        cause
    }
}

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(Self)
    }

    pub fn duplicate(&self) -> io::Result<Self> {
        self.0.try_clone().map(Self)
    }

    pub fn child(&self, name: &[u8]) -> io::Result<Self> {
        if self.stat(name)?.kind != FileKind::Folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.0.open_dir_nofollow(native_path(name)).map(Self)
    }

    pub fn names(&self) -> io::Result<Vec<Vec<u8>>> {
        let not_unicode = |name| io::Error::other(format!("the name {name:?} is not valid Unicode"));
        self.0.entries()?.map(|entry| entry?.file_name().into_string().map(Vec::from).map_err(not_unicode)).collect()
    }

    pub fn stat(&self, name: &[u8]) -> io::Result<Stat> {
        self.0.symlink_metadata(native_path(name)).map(Stat::from).map_err(busy_as_denied)
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        self.0.dir_metadata().map(Stat::from)
    }

    pub fn open_file(&self, name: &[u8]) -> io::Result<(File, Stat)> {
        if self.stat(name)?.kind != FileKind::File {
            return Err(io::Error::new(ErrorKind::InvalidInput, "not a regular file"));
        }
        let opened = self.0.open_with(native_path(name), OpenOptions::new().read(true).follow(FollowSymlinks::No));
        let file = opened.map_err(busy_as_denied)?.into_std();
        Stat::of(&file).map(|stat| (file, stat))
    }

    pub fn create_file(&self, name: &[u8]) -> io::Result<File> {
        Ok(self.0.open_with(native_path(name), OpenOptions::new().write(true).create_new(true))?.into_std())
    }

    pub fn create_unnamed(&self) -> Option<File> {
        None
    }

    pub fn adopt(&self, _file: &File, _name: &[u8]) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn create_folder(&self, name: &[u8], _mode: u16) -> io::Result<()> {
        self.0.create_dir(native_path(name))
    }

    pub fn read_link(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        Ok(self.0.read_link_contents(native_path(name))?.into_os_string().into_encoded_bytes())
    }

    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        DirExt::symlink(&self.0, native_path(target), native_path(name))
    }

    pub fn rename(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        self.0.rename(native_path(name), &to.0, native_path(new_name))
    }

    pub fn rename_new(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        self.rename_if_absent(name, to, new_name)
    }

    pub fn exchange(&self, _name: &[u8], _other: &Self, _other_name: &[u8]) -> io::Result<bool> {
        Ok(false)
    }

    pub fn remove_file(&self, name: &[u8]) -> io::Result<()> {
        self.0.remove_file_or_symlink(native_path(name))
    }

    pub fn remove_folder(&self, name: &[u8]) -> io::Result<()> {
        self.0.remove_dir(native_path(name))
    }

    pub fn set_mode(&self, _mode: u16) -> io::Result<()> {
        Ok(())
    }

    pub fn set_file_mode(file: &File, mode: u16) -> io::Result<()> {
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        file.set_permissions(permissions)
    }

    pub fn copy_owner(&self, _name: &[u8], _model: &Stat) {}

    pub fn copy_file_owner(_file: &File, _model: &Stat) {}

    pub fn check_writable(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn free_bytes(&self) -> Option<u64> {
        None
    }

    pub fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}
