//! Carries out a plan. Each file appears whole, by rename, and only what the guard holds is ever unlinked.

use std::io::{self, ErrorKind, Write};

use super::aside::{Aside, digest_of};
use super::check::changes_entries;
use super::plan::{Step, Steps};
use crate::checkpoint::Workspace;
use crate::checkpoint::database::main_of;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::Node;
use crate::error::{Error, IoContext, Result};
use crate::fs::{FileKind, Folder, RelPath, Stat};

/// How often something may appear at a path while we try to fill it.
const ATTEMPTS: usize = 100;

pub struct Writer<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store<'a>,
    /// The store's folder. Where files can be staged there, a crash leaves nothing of ours in the workspace.
    pub staging: &'a Folder,
    pub temp_name: &'a [u8],
    pub aside: Aside,
    pub written: u64,
}

impl<'a> Writer<'a> {
    /// Gives the folder `mode` afterwards, or the mode that it had.
    pub fn folder(&mut self, folder: &Folder, path: &RelPath, steps: &Steps, mode: Option<u16>) -> Result<()> {
        let own = folder.own_stat().map_err(self.failed("read", path))?;
        let mut unlocked = false;
        if changes_entries(steps) && own.mode & 0o300 != 0o300 {
            unlocked = folder.set_mode(own.mode | 0o300).is_ok();
        }
        // The mode is set even if a step fails.
        let done = self.run_steps(folder, &own, path, steps);
        let mode_set = match mode {
            Some(mode) => folder.set_mode(mode),
            None if unlocked => folder.set_mode(own.mode),
            None => Ok(()),
        };
        done?;
        mode_set.map_err(self.failed("set the mode of", path))
    }

    fn run_steps(&mut self, folder: &Folder, own: &Stat, path: &RelPath, steps: &Steps) -> Result<()> {
        // A cancellation must not fall between the files of one database.
        let is_together = |one: &[u8], next: &[u8]| main_of(one).unwrap_or(one) == main_of(next).unwrap_or(next);
        for group in steps.chunk_by(|(one, _), (next, _)| is_together(one, next)) {
            self.workspace.cancel.check()?;
            for (name, step) in group {
                self.step(folder, own, name, &path.join(name), step)?;
            }
        }
        Ok(())
    }

    fn step(&mut self, folder: &Folder, own: &Stat, name: &[u8], path: &RelPath, step: &Step) -> Result<()> {
        match step {
            Step::Write { node, found } => self.write(folder, own, name, path, node, *found),
            Step::SetAside => self.aside.take(folder, name, path),
            Step::Remove { found } if still_holds(folder, name, found).is_some() => {
                folder.remove_file(name).map_err(self.failed("remove", path))
            }
            Step::Remove { .. } => self.aside.take(folder, name, path),
            Step::Enter { missing, mode, steps } => {
                let child = if *missing {
                    folder.ensure_child(name, mode.map_or(0o777, |mode| mode | 0o700))
                } else {
                    folder.child(name)
                };
                let child = child.map_err(self.failed("open the folder", path))?;
                if *missing {
                    folder.copy_owner(name, own);
                }
                self.folder(&child, path, steps, *mode)
            }
            Step::RemoveIfEmpty => match folder.remove_folder(name) {
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => Err(self.failed("remove", path)(cause)),
                _ => Ok(()),
            },
        }
    }

    fn write(
        &mut self,
        folder: &Folder,
        own: &Stat,
        name: &[u8],
        path: &RelPath,
        node: &Node,
        found: Option<&Node>,
    ) -> Result<()> {
        let failed = self.failed("write", path);
        let owner = folder.find(name).map_err(&failed)?.unwrap_or(*own);
        let guarded = found.and_then(|found| still_holds(folder, name, found));
        let place = match self.stage(folder, node, &owner, path) {
            Ok(place) => place,
            Err(cause) => {
                let _ = folder.remove_file(self.temp_name);
                return Err(cause);
            }
        };
        let mut swapped = false;
        if guarded.is_some() {
            swapped = match place.exchange(self.temp_name, folder, name) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => false,
                Err(cause) => {
                    let _ = place.remove_file(self.temp_name);
                    return Err(failed(cause));
                }
                Ok(swapped) => swapped,
            };
        }
        if swapped && let Some(guarded) = guarded {
            // The file may have changed since the guard was taken, even in the instant before the swap. Its ctime is
            // not compared, because the swap changes that, nor its count of names, which replacing another of them does.
            let displaced = place.stat(self.temp_name).map_err(&failed)?;
            if (Stat {
                ctime: guarded.ctime,
                links: guarded.links,
                ..displaced
            }) == guarded
            {
                place.remove_file(self.temp_name).map_err(&failed)?;
            } else {
                self.aside.take(place, self.temp_name, path)?;
            }
        } else if let Err(cause) = self.replace(place, folder, name, path, guarded) {
            let _ = place.remove_file(self.temp_name);
            return Err(cause);
        }
        self.written += 1;
        self.workspace.report(self.written, 1, "files written");
        Ok(())
    }

    /// Moves the staged entry into place without a swap, first setting aside anything that the guard lacks.
    fn replace(
        &mut self,
        place: &Folder,
        folder: &Folder,
        name: &[u8],
        path: &RelPath,
        guarded: Option<Stat>,
    ) -> Result<()> {
        let failed = self.failed("write", path);
        if guarded.is_some() && folder.find(name).map_err(&failed)? == guarded {
            return place.rename(self.temp_name, folder, name).map_err(failed);
        }
        for _ in 0..ATTEMPTS {
            match place.rename_new(self.temp_name, folder, name) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => self.aside.take(folder, name, path)?,
                renamed => return renamed.map_err(failed),
            }
        }
        Err(failed(io::Error::other("another program keeps creating it")))
    }

    /// Makes the new file or link under the temporary name, and returns the folder that it is in.
    fn stage<'f>(&self, folder: &'f Folder, node: &Node, owner: &Stat, path: &RelPath) -> Result<&'f Folder>
    where
        'a: 'f,
    {
        let failed = self.failed("write", path);
        match node {
            Node::File { mode, digest, .. } => {
                // Made in its own folder, it inherits that folder's group and access rules.
                let unnamed = folder.create_unnamed();
                let needs_name = unnamed.is_some();
                let mut file = match unnamed {
                    Some(file) => file,
                    None => folder.create_file(self.temp_name).map_err(&failed)?,
                };
                self.store
                    .stream(*digest, |bytes| file.write_all(bytes).map_err(&failed))?;
                Folder::copy_file_owner(&file, owner);
                Folder::set_file_mode(&file, *mode).map_err(&failed)?;
                if needs_name && self.staging.adopt(&file, self.temp_name).is_ok() {
                    return Ok(self.staging);
                }
                if needs_name {
                    folder.adopt(&file, self.temp_name).map_err(failed)?;
                }
            }
            Node::Link { target } => {
                folder.create_link(self.temp_name, target).map_err(failed)?;
                folder.copy_owner(self.temp_name, owner);
            }
            Node::Folder { .. } | Node::Skipped { .. } => unreachable!("a plan writes only files and links"),
        }
        Ok(folder)
    }

    /// Sets aside what an interrupted restore left under the temporary name: it may be a file that it had displaced.
    pub fn tidy(&mut self, root: &Folder, leftovers: &[RelPath]) -> Result<()> {
        if self
            .staging
            .find(self.temp_name)
            .at("read", self.store.folder)?
            .is_some()
        {
            self.aside
                .take(self.staging, self.temp_name, &RelPath::default().join(self.temp_name))?;
        }
        for path in leftovers {
            let folder = root
                .descend(&path.split().0)
                .map_err(self.failed("open the folder of", path))?;
            self.aside.take(&folder, self.temp_name, path)?;
        }
        self.aside.moved.clear();
        Ok(())
    }

    fn failed<'p>(&self, action: &'p str, path: &'p RelPath) -> impl Fn(io::Error) -> Error + use<'a, 'p> {
        let root = &self.workspace.root;
        move |cause| Error::io(action, root.join(path.native()), &cause)
    }
}

/// The entry's stat, if its content is what the scan found. Content is compared because times can lie.
fn still_holds(folder: &Folder, name: &[u8], found: &Node) -> Option<Stat> {
    match found {
        Node::File { size, digest, .. } => {
            let (file, stat) = folder.open_file(name).ok()?;
            (stat.size == *size && digest_of(file).ok()? == *digest).then_some(stat)
        }
        Node::Link { target } => {
            let stat = folder.stat(name).ok().filter(|stat| stat.kind == FileKind::Link)?;
            (folder.read_link(name).ok()? == *target).then_some(stat)
        }
        Node::Folder { .. } | Node::Skipped { .. } => None,
    }
}
