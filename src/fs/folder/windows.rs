//! The same functions as on Unix. A mode is only the read-only flag, and owners are inherited from the folder.
//!
//! While a folder is open, Windows lets nobody rename or delete it or an ancestor, so its path is as good as its handle.
//! That path has the `\\?\` form, in which `nul`, `aux.c`, `name.` and any length are ordinary.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek};
use std::os::windows::fs::{FileTypeExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_PRIVILEGE_NOT_HELD, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_SHARE_READ, FILE_SHARE_WRITE, FileBasicInfo, GetFileInformationByHandle, GetFileInformationByHandleEx,
};

use super::{FileKind, Stat};
use crate::fs::native_path;

/// From 1601 to 1970, in Windows' ticks of 100 ns.
const EPOCH_TICKS: i64 = 116_444_736_000_000_000;
const NO_FOLLOW: u32 = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
/// Virus scanners and indexers open each new file for a moment.
const PAUSES_MS: [u64; 6] = [5, 20, 50, 125, 300, 500];

#[derive(Debug)]
pub struct Folder {
    handle: File,
    path: PathBuf,
}

impl Stat {
    pub fn of(file: &File) -> io::Result<Self> {
        let (metadata, (times, identity)) = (file.metadata()?, times_and_identity(file)?);
        let nanoseconds = |ticks: i64| ticks.saturating_sub(EPOCH_TICKS).saturating_mul(100);
        let (kind, mode) = match metadata.file_type() {
            kind if kind.is_symlink() => (FileKind::Link, 0o777),
            kind if kind.is_dir() => (FileKind::Folder, 0o755),
            _ => (
                FileKind::File,
                if metadata.permissions().readonly() {
                    0o444
                } else {
                    0o644
                },
            ),
        };
        Ok(Self {
            kind,
            mode,
            size: metadata.len(),
            mtime: nanoseconds(times.LastWriteTime),
            ctime: nanoseconds(times.ChangeTime),
            links: u64::from(identity.nNumberOfLinks),
            inode: u64::from(identity.nFileIndexHigh) << 32 | u64::from(identity.nFileIndexLow),
            device: identity.dwVolumeSerialNumber.into(),
            owner: (0, 0),
        })
    }
}

/// The standard library gives neither the change time nor the file's number, and the stat cache needs both.
#[allow(unsafe_code)]
fn times_and_identity(file: &File) -> io::Result<(FILE_BASIC_INFO, BY_HANDLE_FILE_INFORMATION)> {
    let (mut times, mut identity) = (FILE_BASIC_INFO::default(), BY_HANDLE_FILE_INFORMATION::default());
    let (handle, size) = (file.as_raw_handle(), size_of::<FILE_BASIC_INFO>() as u32);
    // SAFETY: `file` keeps the handle open, and each pointer is to a live value of the type that its call fills.
    let filled = unsafe {
        GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut times).cast(), size) != 0
            && GetFileInformationByHandle(handle, &raw mut identity) != 0
    };
    if filled {
        Ok((times, identity))
    } else {
        Err(io::Error::last_os_error())
    }
}

fn has_code(cause: &io::Error, code: u32) -> bool {
    cause.raw_os_error() == Some(code as i32)
}

/// Reports a file that another program has locked as permission denied, since neither can be read.
fn busy_as_denied(cause: io::Error) -> io::Error {
    let is_busy = has_code(&cause, ERROR_SHARING_VIOLATION) || has_code(&cause, ERROR_LOCK_VIOLATION);
    if is_busy {
        io::Error::new(ErrorKind::PermissionDenied, cause)
    } else {
        cause
    }
}

fn retry_while_busy(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for pause in PAUSES_MS {
        match attempt().map_err(busy_as_denied) {
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => thread::sleep(Duration::from_millis(pause)),
            done => return done,
        }
    }
    let explain = |cause: io::Error| io::Error::new(cause.kind(), format!("{cause}; a program may have it open"));
    attempt().map_err(busy_as_denied).map_err(explain)
}

/// Windows neither replaces nor removes a read-only file. The flag is put back if `change` fails.
fn despite_read_only(path: &Path, change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let file = fs::symlink_metadata(path).ok().filter(|found| found.is_file());
    let Some(read_only) = file
        .map(|found| found.permissions())
        .filter(|permissions| permissions.readonly())
    else {
        return retry_while_busy(change);
    };
    let mut writable = read_only.clone();
    #[allow(clippy::permissions_set_readonly_false)]
    writable.set_readonly(false);
    fs::set_permissions(path, writable)?;
    let changed = retry_while_busy(change);
    if changed.is_err() {
        let _ = fs::set_permissions(path, read_only);
    }
    changed
}

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::hold(fs::canonicalize(path)?)
    }

    fn hold(path: PathBuf) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options
            .read(true)
            .share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE)
            .custom_flags(NO_FOLLOW);
        let handle = options.open(&path).map_err(busy_as_denied)?;
        if handle.metadata()?.is_dir() {
            Ok(Self { handle, path })
        } else {
            Err(ErrorKind::NotADirectory.into())
        }
    }

    fn entry(&self, name: &[u8]) -> PathBuf {
        self.path.join(native_path(name))
    }

    pub fn duplicate(&self) -> io::Result<Self> {
        Ok(Self {
            handle: self.handle.try_clone()?,
            path: self.path.clone(),
        })
    }

    pub fn child(&self, name: &[u8]) -> io::Result<Self> {
        Self::hold(self.entry(name))
    }

    pub fn names(&self) -> io::Result<Vec<Vec<u8>>> {
        let not_unicode = |name| io::Error::other(format!("the name {name:?} is not valid Unicode"));
        let entries = fs::read_dir(&self.path)?;
        entries
            .map(|entry| entry?.file_name().into_string().map(Vec::from).map_err(not_unicode))
            .collect()
    }

    pub fn stat(&self, name: &[u8]) -> io::Result<Stat> {
        let opened = OpenOptions::new()
            .access_mode(0)
            .custom_flags(NO_FOLLOW)
            .open(self.entry(name));
        Stat::of(&opened.map_err(busy_as_denied)?)
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        Stat::of(&self.handle)
    }

    /// A plain open, so that a cloud drive fetches the content; the file's number shows that no link was followed.
    pub fn open_file(&self, name: &[u8]) -> io::Result<(File, Stat)> {
        let irregular = || io::Error::new(ErrorKind::InvalidInput, "not a regular file");
        let named = Some(self.stat(name)?)
            .filter(|named| named.kind == FileKind::File)
            .ok_or_else(irregular)?;
        let mut file = File::open(self.entry(name)).map_err(busy_as_denied)?;
        // A lock shows only when the file is read.
        file.read(&mut [0])
            .and_then(|_| file.rewind())
            .map_err(busy_as_denied)?;
        let stat = Stat::of(&file)?;
        if (stat.device, stat.inode) == (named.device, named.inode) {
            Ok((file, stat))
        } else {
            Err(irregular())
        }
    }

    pub fn create_file(&self, name: &[u8]) -> io::Result<File> {
        File::create_new(self.entry(name))
    }

    pub fn create_unnamed(&self) -> Option<File> {
        None
    }

    pub fn adopt(&self, _file: &File, _name: &[u8]) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn create_folder(&self, name: &[u8], _mode: u16) -> io::Result<()> {
        fs::create_dir(self.entry(name))
    }

    pub fn read_link(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        Ok(fs::read_link(self.entry(name))?.into_os_string().into_encoded_bytes())
    }

    /// A link is either to a file or to a folder. If its target is not there yet, the name has to tell.
    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        let (at, target) = (self.entry(name), native_path(target));
        let is_folder = fs::metadata(self.path.join(&target)).map_or(target.extension().is_none(), |to| to.is_dir());
        let made = if is_folder {
            symlink_dir(&target, &at)
        } else {
            symlink_file(&target, &at)
        };
        match made {
            // A junction needs no privilege, and is probably what the original link was.
            Err(cause) if has_code(&cause, ERROR_PRIVILEGE_NOT_HELD) && is_folder && target.is_absolute() => {
                junction::create(&target, &at)
            }
            Err(cause) if has_code(&cause, ERROR_PRIVILEGE_NOT_HELD) => Err(io::Error::other(
                "making a link needs Windows' Developer Mode or an administrator",
            )),
            made => made,
        }
    }

    pub fn rename(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        let (from, to) = (self.entry(name), to.entry(new_name));
        // A link to a folder counts as a folder, which no rename replaces.
        if is_folder_link(&to) {
            fs::remove_dir(&to)?;
        }
        despite_read_only(&to, || fs::rename(&from, &to))
    }

    pub fn rename_new(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        self.rename_if_absent(name, to, new_name)
    }

    pub fn exchange(&self, _name: &[u8], _other: &Self, _other_name: &[u8]) -> io::Result<bool> {
        Ok(false)
    }

    pub fn remove_file(&self, name: &[u8]) -> io::Result<()> {
        let path = self.entry(name);
        if is_folder_link(&path) {
            fs::remove_dir(path)
        } else {
            despite_read_only(&path, || fs::remove_file(&path))
        }
    }

    /// Fails if the folder is not empty, or is some program's working folder.
    pub fn remove_folder(&self, name: &[u8]) -> io::Result<()> {
        fs::remove_dir(self.entry(name))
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

    pub fn disk_bytes(&self) -> Option<u64> {
        None
    }

    pub fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

fn is_folder_link(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| found.file_type().is_symlink_dir())
}
