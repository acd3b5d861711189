//! Decides, for each entry, whether a checkpoint holds it. The first line that applies wins:
//!
//! 1. `.git` is passed over. The store, `$DSH_HOME`, a recording under way and version history are skipped.
//! 2. A path that git tracks, a write tool named or the target holds is exempt from the next three lines.
//! 3. A match of `excludeGlobs` is skipped.
//! 4. A match of an ignore file is skipped, unless it is a small file outside ignored folders.
//! 5. A folder is skipped on the [evidence](super::evidence) of its contents.
//! 6. What is special, too large, too deep or unreadable is skipped.
//! 7. The companions of a database fare as it does.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use rayon::prelude::*;

use super::cache::Row;
use super::evidence::{Contents, is_history_name};
use super::guide::{FileId, Guide, Notebook, Surroundings, Walked};
use super::rules::{Ignores, is_being_recorded};
use super::tracked::Repository;
use super::{Item, Listing, Scan, map_all};
use crate::checkpoint::tree::{MAX_DEPTH, Node, SkipReason, Tree, is_git_name};
use crate::error::{Code, Error, Result};
use crate::fs::{FileKind, Folder, RelPath, Stat};

const MAX_KEPT_IGNORED_BYTES: u64 = 1 << 20;
/// A folder's entries are looked at in batches of at least this many, which is worth another thread's while.
const BATCH: usize = 128;

#[derive(Default)]
struct Context<'a> {
    ignores: Cow<'a, Ignores>,
    repository: Option<Arc<Repository>>,
    /// Why this folder would have been skipped, had it not held an exempt path.
    hidden: Option<SkipReason>,
    target: Option<&'a Tree>,
    depth: usize,
    /// Present in a guided scan.
    notebook: Option<Notebook>,
}

impl Context<'_> {
    fn note(&self, write: impl FnOnce(&mut Walked)) {
        if let Some(notebook) = &self.notebook {
            notebook.write(write);
        }
    }
}

/// What a failure to look at an entry makes of it: absent, skipped, or the end of the scan.
pub(super) fn skip_for(cause: io::Error, kind: FileKind) -> io::Result<Option<Node>> {
    let reason = match cause.kind() {
        ErrorKind::NotFound => return Ok(None),
        ErrorKind::PermissionDenied => SkipReason::Unreadable,
        ErrorKind::NotADirectory | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => SkipReason::Changing,
        _ => return Err(cause),
    };
    Ok(Some(Node::Skipped { reason, kind }))
}

impl Scan<'_> {
    pub(super) fn walk_root(&self, folder: &Folder) -> Result<Listing> {
        let root = &self.workspace.root;
        let mut context = Context {
            target: self.reach.target,
            notebook: self.guide.map(|guide| guide.begin(folder, Surroundings::default())),
            ..Context::default()
        };
        if let Some(top) = root.ancestors().skip(1).find(|above| above.join(".git").exists()) {
            let (mut ignores, here) = (Ignores::default(), RelPath::default());
            let above: Vec<_> = root
                .ancestors()
                .skip(1)
                .take_while(|above| above.starts_with(top))
                .collect();
            for above in above.into_iter().rev() {
                let (Ok(source), Some(lead)) = (Folder::open(above), RelPath::below(above, root)) else {
                    continue;
                };
                ignores.add_private(&source, &here, &lead);
                ignores.add(&source, b".gitignore", &here, &lead);
            }
            if !ignores.hide_root() {
                context.ignores = Cow::Owned(ignores);
            }
            context.repository = Some(Arc::new(Repository::new(here, top.into())));
        }
        let names = sorted_names(folder).map_err(|cause| self.failure(&RelPath::default(), &cause))?;
        if (Contents { folder, names: &names }).is_history() {
            let message = format!(
                "{} is version history, which is never rewound; work in a checkout",
                root.display()
            );
            return Err(Error::new(Code::InvalidConfig, message));
        }
        let walked = self.walk(folder, names, RelPath::default(), context);
        self.workspace.cancel.check()?;
        self.tally.check(self.workspace).and(walked)
    }

    fn walk(&self, folder: &Folder, mut names: Vec<Vec<u8>>, path: RelPath, mut context: Context) -> Result<Listing> {
        let position = |names: &[Vec<u8>], name: &[u8]| names.binary_search_by(|other| other[..].cmp(name)).ok();
        if let Some(git) = position(&names, b".git") {
            names.remove(git);
            // Its index and its ignore rules lie in a folder that is not watched.
            context.note(Walked::changes_unannounced);
            if let Some(outer) = context.repository.as_ref().filter(|_| !path.is_root())
                && outer.merely_surrounds(&path, self)?
            {
                self.note(|notes| notes.clones.push(path.clone()));
            }
            context.ignores = Cow::default();
            context.ignores.to_mut().add_private(folder, &path, &RelPath::default());
            context.repository = Some(Arc::new(Repository::new(
                path.clone(),
                self.workspace.root.join(path.native()),
            )));
        }
        if position(&names, b".gitignore").is_some() {
            context
                .ignores
                .to_mut()
                .add(folder, b".gitignore", &path, &RelPath::default());
        }
        if let Some(leftover) = self.reach.leftover.and_then(|name| position(&names, name)) {
            self.note(|notes| notes.leftovers.push(path.join(&names.remove(leftover))));
        }
        if let Some(goal) = self.reach.only_towards {
            let next = goal.names().nth(context.depth);
            names.retain(|name| Some(&name[..]) == next);
        }
        self.workspace.cancel.check()?;
        let row = self.cached_row(&path)?;
        let known = row.as_deref().and_then(Row::parse).unwrap_or_default();

        let look = |name: Vec<u8>| {
            self.look(folder, &path, &name, &context, &known)
                .map(|item| (name, item))
        };
        let mut items = map_all(names, BATCH, look)?;
        let databases = self.join_companions(folder, &mut items, &known);
        if !self.reach.target_only {
            let sizes = items
                .iter()
                .map(|(_, item)| if let Item::File(stat, _) = item { stat.size } else { 0 });
            let (entries, bytes) = (items.len() as u64, sizes.sum());
            self.tally.add(self.workspace, &path, entries, bytes)?;
            context.note(|walked| walked.count(entries, bytes));
        }

        let below: Vec<_> = items
            .iter_mut()
            .filter(|(_, item)| matches!(item, Item::Folder(..)))
            .collect();
        below
            .into_par_iter()
            .try_for_each(|(name, item)| self.enter(folder, name, item, &context))?;
        let has_unread = items.iter().any(|(_, item)| match item {
            Item::Done(_) | Item::Gone => false,
            Item::File(_, digest) => digest.is_none(),
            Item::Folder(_, listing) => listing.has_unread,
        });
        Ok(Listing {
            path,
            items,
            databases,
            has_unread,
            known_tree: known.tree,
            hidden: context.hidden,
            id: FileId::default(),
            walked: context.notebook.map(Notebook::close),
        })
    }

    /// Fills in a folder's listing, or puts its last tree there if that is known to stand.
    fn enter(&self, parent: &Folder, name: &[u8], item: &mut Item, above: &Context) -> Result<()> {
        let Item::Folder(mode, listing) = item else {
            return Ok(());
        };
        let path = std::mem::take(&mut listing.path);
        let mut surroundings = Surroundings::default();
        if let Some(guide) = self.guide {
            surroundings = guide.surroundings(listing, &above.ignores, above.repository.as_deref());
            if let Some(visit) = guide.unchanged(&path, &surroundings) {
                self.tally
                    .add(self.workspace, &path, visit.walked.entries, visit.walked.bytes)?;
                above.note(|walked| walked.include(&visit.walked));
                *item = Item::Done(Node::Folder {
                    mode: *mode,
                    tree: visit.tree.clone(),
                });
                return Ok(());
            }
        }
        let opened = parent.child(name).and_then(|folder| {
            // The watch comes first, so that whatever the listing misses causes an event.
            let notebook = self.guide.map(|guide| guide.begin(&folder, surroundings));
            Ok((sorted_names(&folder)?, folder, notebook))
        });
        let (names, folder, notebook) = match opened {
            Ok(opened) => opened,
            Err(cause) => {
                *item = self.unseen(&path, cause, FileKind::Folder)?;
                return Ok(());
            }
        };
        let contents = Contents {
            folder: &folder,
            names: &names,
        };
        let evidence = contents.reason(name);
        if let Some(reason) = evidence
            && (reason == SkipReason::History || !self.is_exempt(reason, &path, name, above)?)
        {
            // The evidence may go, and a folder that is left out is not watched.
            above.note(Walked::changes_unannounced);
            *item = Item::Done(Node::Skipped {
                reason,
                kind: FileKind::Folder,
            });
            return Ok(());
        }
        let context = Context {
            ignores: Cow::Borrowed(&above.ignores),
            repository: above.repository.clone(),
            hidden: evidence.or(listing.hidden),
            target: above.target.and_then(|tree| tree.get(name)?.tree()),
            depth: above.depth + 1,
            notebook,
        };
        context.note(|walked| {
            walked.depends_on_git = evidence.is_some();
            walked.may_change_unannounced = contents.is_judged_by_subfolders(name);
        });
        **listing = self.walk(&folder, names, path, context)?;
        if let Some(below) = &listing.walked {
            above.note(|walked| walked.include(below));
        }
        Ok(())
    }

    fn unseen(&self, path: &RelPath, cause: io::Error, kind: FileKind) -> Result<Item> {
        Ok(skip_for(cause, kind)
            .map_err(|cause| self.failure(path, &cause))?
            .map_or(Item::Gone, Item::Done))
    }

    /// One entry. A folder's listing is still empty.
    fn look(&self, folder: &Folder, parent: &RelPath, name: &[u8], context: &Context, known: &Row) -> Result<Item> {
        // Most files never need it.
        let path = || parent.join(name);
        let stat = match folder.stat(name) {
            Ok(stat) => stat,
            Err(cause) => return self.unseen(&path(), cause, FileKind::File),
        };
        if stat.links > 1 && stat.kind != FileKind::Folder && self.guide.is_some_and(Guide::is_watching) {
            // A write is announced only to the folder whose name for the file was used.
            context.note(Walked::changes_unannounced);
            self.note(|notes| notes.hard_linked.push(stat));
        }
        let skip = |reason| {
            Item::Done(Node::Skipped {
                reason,
                kind: stat.kind,
            })
        };
        let is_protected = |other: &RelPath| other.as_bytes().ends_with(name) && *other == path();
        let hidden = self.rule_for(parent, name, &stat, context);
        Ok(match (stat.kind, hidden) {
            _ if is_git_name(name) || self.workspace.protected.iter().any(is_protected) => skip(SkipReason::Protected),
            _ if is_being_recorded(folder, name) => skip(SkipReason::Protected),
            _ if is_history_name(name) => skip(SkipReason::History),
            (_, Some(reason)) if !self.is_exempt(reason, &path(), name, context)? => skip(reason),
            (FileKind::Special, _) => skip(SkipReason::Special),
            (FileKind::File, _) if stat.size > self.workspace.settings.max_file_bytes => skip(SkipReason::TooLarge),
            (FileKind::File, _) => Item::File(stat, known.digest(name, &stat)),
            (FileKind::Link, _) => match folder.read_link(name) {
                Ok(target) => Item::Done(Node::Link { target }),
                Err(cause) => self.unseen(&path(), cause, FileKind::Link)?,
            },
            (FileKind::Folder, _) if context.depth >= MAX_DEPTH => skip(SkipReason::TooDeep),
            (FileKind::Folder, _) => Item::Folder(
                stat.mode,
                Box::new(Listing {
                    path: path(),
                    hidden,
                    id: FileId::of(&stat),
                    ..Listing::default()
                }),
            ),
        })
    }

    fn rule_for(&self, parent: &RelPath, name: &[u8], stat: &Stat, context: &Context) -> Option<SkipReason> {
        let is_folder = stat.kind == FileKind::Folder;
        let always_kept =
            self.workspace.settings.keep_ignored_files && !is_folder && stat.size <= MAX_KEPT_IGNORED_BYTES;
        if self.reach.target_only {
            Some(SkipReason::OverLimit)
        } else if context.hidden.is_some() {
            context.hidden
        } else if self.excludes.matches(parent, name) {
            Some(SkipReason::Excluded)
        } else {
            (!always_kept && context.ignores.matches(&parent.join(name), is_folder)).then_some(SkipReason::Ignored)
        }
    }

    fn is_exempt(&self, reason: SkipReason, path: &RelPath, name: &[u8], context: &Context) -> Result<bool> {
        match reason {
            // The agent's own write there is its to take back.
            SkipReason::Checkout => return Ok(self.named.reaches(path.as_bytes())),
            // Some of a server's files, out of step with the rest, are worse than none.
            SkipReason::Database => return Ok(false),
            _ => {}
        }
        let in_target = context
            .target
            .and_then(|tree| tree.get(name))
            .is_some_and(|node| !matches!(node, Node::Skipped { .. }));
        if in_target || self.reach.target_only {
            return Ok(in_target);
        }
        context.note(|walked| walked.depends_on_git = true);
        Ok(self.named.reaches(path.as_bytes())
            || context
                .repository
                .as_ref()
                .map_or(Ok(false), |repository| repository.tracks(path, self))?)
    }
}

fn sorted_names(folder: &Folder) -> io::Result<Vec<Vec<u8>>> {
    let mut names = folder.names()?;
    names.sort_unstable();
    Ok(names)
}
