//! Moves things out of the workspace instead of deleting them.

use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use sha2::{Digest as _, Sha256};

use crate::checkpoint::tree::ObjectId;
use crate::error::{IoContext, Result};
use crate::fs::{FileKind, Folder, RelPath, Stat, create_private_dir};

/// A folder that mirrors the workspace's paths. It is made when first needed, and never pruned.
pub struct Aside {
    pub folder: PathBuf,
    pub moved: Vec<RelPath>,
}

impl Aside {
    /// Moves the entry `name` of `from`, and files it under `path`.
    pub fn take(&mut self, from: &Folder, name: &[u8], path: &RelPath) -> Result<()> {
        create_private_dir(&self.folder)?;
        let (parent, last) = path.split();
        let moved = Folder::open(&self.folder).and_then(|top| {
            let to = parent
                .names()
                .try_fold(top, |folder, name| place_for_folder(&folder, name))?;
            let new_name = free_name(&to, last, |_| false)?;
            let Some(stat) = from.find(name)? else { return Ok(false) };
            move_entry(from, name, &stat, &to, &new_name)?;
            Ok(true)
        });
        if moved.at(&format!("move {path} to"), &self.folder)? {
            self.moved.push(path.clone());
        }
        Ok(())
    }
}

fn place_for_folder(parent: &Folder, name: &[u8]) -> io::Result<Folder> {
    let name = free_name(parent, name, |stat| stat.kind == FileKind::Folder)?;
    let folder = parent.ensure_child(&name, 0o700)?;
    parent.copy_owner(&name, &parent.own_stat()?);
    Ok(folder)
}

/// `name`, or a numbered one if an entry that cannot be reused has it.
/// A resumed restore may set one path aside twice.
fn free_name(folder: &Folder, name: &[u8], is_reusable: impl Fn(&Stat) -> bool) -> io::Result<Vec<u8>> {
    let (mut candidate, mut number) = (name.to_vec(), 1);
    while folder.find(&candidate)?.is_some_and(|stat| !is_reusable(&stat)) {
        number += 1;
        candidate = [&name[..name.len().min(240)], format!("~{number}").as_bytes()].concat();
    }
    Ok(candidate)
}

fn move_entry(from: &Folder, name: &[u8], stat: &Stat, to: &Folder, new_name: &[u8]) -> io::Result<()> {
    // A folder that changes parents must be writable, for its `..`.
    if stat.kind == FileKind::Folder && stat.mode & 0o200 == 0 {
        let _ = from.child(name).and_then(|folder| folder.set_mode(stat.mode | 0o200));
    }
    match from.rename_new(name, to, new_name) {
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => move_by_copy(from, name, to, new_name),
        renamed => renamed,
    }
}

/// Each file is removed only once its copy is on disk and has been read back.
fn move_by_copy(from: &Folder, name: &[u8], to: &Folder, new_name: &[u8]) -> io::Result<()> {
    let stat = from.stat(name)?;
    match stat.kind {
        FileKind::Folder => {
            let (source, copy) = (from.child(name)?, to.ensure_child(new_name, 0o700)?);
            let _ = source.set_mode(stat.mode | 0o700);
            to.sync()?;
            for entry in source.names()? {
                move_by_copy(&source, &entry, &copy, &entry)?;
            }
            copy.set_mode(stat.mode)?;
            drop(source);
            return from.remove_folder(name);
        }
        FileKind::Link => to.create_link(new_name, &from.read_link(name)?)?,
        FileKind::File => {
            let mut copy = to.create_file(new_name)?;
            io::copy(&mut from.open_file(name)?.0, &mut copy)?;
            copy.sync_all()?;
            if digest_of(to.open_file(new_name)?.0)? != digest_of(from.open_file(name)?.0)? || from.stat(name)? != stat
            {
                return Err(io::Error::other(
                    "it changed while it was copied, so it was left in place",
                ));
            }
            Folder::set_file_mode(&copy, stat.mode)?;
        }
        // A socket or pipe holds nothing to keep.
        FileKind::Special => {}
    }
    to.sync()?;
    from.remove_file(name)
}

pub fn digest_of(mut source: impl Read) -> io::Result<ObjectId> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 64 << 10]);
    loop {
        match source.read(&mut buffer) {
            Ok(0) => return Ok(ObjectId(hasher.finalize().into())),
            Ok(length) => hasher.update(&buffer[..length]),
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
}
