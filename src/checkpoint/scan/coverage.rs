//! What a checkpoint would hold, found by a walk that reads no file and stores nothing.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Item, Listing, Reach, Scan, open_root};
use crate::checkpoint::Workspace;
use crate::checkpoint::tree::{Node, Skipped};
use crate::error::Result;
use crate::fs::{RelPath, real_path};
use crate::workers::in_parallel;

#[derive(Debug, Default, Serialize)]
pub struct Coverage {
    pub files: u64,
    pub bytes: u64,
    pub skipped: Vec<Skipped>,
}

impl Coverage {
    fn add(&mut self, listing: &Listing) {
        for (name, item) in &listing.items {
            match item {
                Item::Done(Node::Skipped { reason, .. }) => {
                    self.skipped.push(Skipped {
                        path: listing.path.join(name),
                        reason: *reason,
                    });
                }
                Item::Done(_) => self.files += 1,
                Item::File(stat, _) => {
                    self.files += 1;
                    self.bytes += stat.size;
                }
                Item::Folder(_, below) => self.add(below),
                Item::Gone => {}
            }
        }
    }
}

impl Workspace {
    /// Fails where a capture would, for a limit or a bad pattern.
    pub fn coverage(&self) -> Result<Coverage> {
        // A store that cannot be read has named nothing that the next capture will know of.
        let named = self.if_stored(|store| store.named()).ok().flatten().unwrap_or_default();
        let mut coverage = Coverage::default();
        coverage.add(&walk(self, Reach::default(), &named)?);
        Ok(coverage)
    }

    /// The root of the checkpoints that protect work in `folder`; `None` if that is this workspace's own.
    ///
    /// Another checkout has its own, and so has a folder that lies outside or is left out.
    pub fn other_root_for(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let folder = real_path(folder)?;
        let Some(path) = RelPath::below(&self.root, &folder) else {
            return Ok(Some(project_around(folder)));
        };
        let mut inside = folder.ancestors().take_while(|above| *above != self.root);
        if let Some(checkout) = inside.find(|above| above.join(".git").exists()) {
            let nested = Workspace::open(checkout, Some(&self.snapshot_dir), self.settings.clone(), &self.cancel)?;
            return Ok(Some(nested.other_root_for(&folder)?.unwrap_or(nested.root)));
        }
        let mut listing = walk(
            self,
            Reach {
                only_towards: Some(&path),
                ..Reach::default()
            },
            &[],
        )?;
        while let Some((_, Item::Folder(_, below))) = listing.items.pop() {
            listing = *below;
        }
        let is_held = listing.path == path && listing.hidden.is_none();
        Ok((!is_held).then_some(folder))
    }
}

/// The checkout that `folder` is in, unless that is a whole home folder.
fn project_around(folder: PathBuf) -> PathBuf {
    let home = std::env::home_dir().unwrap_or_default();
    let top = folder
        .ancestors()
        .take_while(|above| !home.starts_with(above))
        .find(|above| above.join(".git").exists());
    top.map(Path::to_path_buf).unwrap_or(folder)
}

fn walk(workspace: &Workspace, reach: Reach, named: &[Vec<u8>]) -> Result<Listing> {
    let root = open_root(workspace)?;
    let scan = Scan::new(workspace, reach, named)?;
    in_parallel(|| scan.walk_root(&root))
}
