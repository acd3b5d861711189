//! A handle on a folder. Each call takes one name and follows no link, so a swapped ancestor cannot redirect it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::io;

pub use platform::Folder;

use super::RelPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Link,
    Folder,
    /// A socket, pipe or device.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stat {
    pub kind: FileKind,
    /// The permission bits.
    pub mode: u16,
    pub size: u64,
    /// Nanoseconds since the epoch.
    pub mtime: i64,
    pub ctime: i64,
    pub inode: u64,
    pub device: u64,
    /// How many names it has.
    pub links: u64,
    /// User and group.
    pub owner: (u32, u32),
}

impl Folder {
    pub fn descend(&self, path: &RelPath) -> io::Result<Self> {
        path.names()
            .try_fold(self.duplicate()?, |folder, name| folder.child(name))
    }

    /// `None` if nothing has that name.
    pub fn find(&self, name: &[u8]) -> io::Result<Option<Stat>> {
        match self.stat(name) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    /// Opens the folder `name`, making it first if need be.
    pub fn ensure_child(&self, name: &[u8], mode: u16) -> io::Result<Self> {
        match self.create_folder(name, mode) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => Err(cause),
            _ => self.child(name),
        }
    }

    /// Removes `name` and all below it, read-only folders included.
    pub fn remove_all(&self, name: &[u8]) -> io::Result<()> {
        match self.find(name)? {
            None => Ok(()),
            Some(Stat {
                kind: FileKind::Folder,
                mode,
                ..
            }) => {
                let child = self.child(name)?;
                if mode & 0o700 != 0o700 {
                    child.set_mode(mode | 0o700)?;
                }
                for entry in child.names()? {
                    child.remove_all(&entry)?;
                }
                drop(child);
                self.remove_folder(name)
            }
            Some(_) => self.remove_file(name),
        }
    }

    /// For systems that cannot refuse to replace in the rename itself.
    fn rename_if_absent(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        match to.find(new_name)? {
            Some(_) => Err(io::ErrorKind::AlreadyExists.into()),
            None => self.rename(name, to, new_name),
        }
    }
}
