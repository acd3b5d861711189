//! The two ends of a restore: the checkpoint, and the workspace as it is now.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::Selection;
use super::plan::{self, Outline, PlanRules, Steps};
use crate::checkpoint::Missing;
use crate::checkpoint::compare::Filter;
use crate::checkpoint::database::{Header, SMALLEST_PAGE};
use crate::checkpoint::history::{Blame, History, Viewpoint};
use crate::checkpoint::journal::Journal;
use crate::checkpoint::record::{Checkpoint, Warning};
use crate::checkpoint::scan::{self, Reach, Scanned, TooLarge};
use crate::checkpoint::settings::Provider;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Node, Tree};
use crate::checkpoint::{Workspace, legacy};
use crate::error::Result;
use crate::fs::{Holder, RelPath, holders_below};

pub struct RestoreEnds {
    pub record: Checkpoint,
    pub now: Scanned,
    pub(super) target: Arc<Tree>,
    pub(super) chosen: Option<Vec<RelPath>>,
    pub(super) exact: bool,
    pub(super) move_new: bool,
    /// Who has changed what since the checkpoint. Empty for an undo, which keeps others' work by itself.
    pub(super) blame: Blame,
    /// When undoing an interrupted restore: its target. Only what that restore created is taken away.
    undone: Option<Arc<Tree>>,
    holders: OnceCell<HashMap<RelPath, Holder>>,
}

impl RestoreEnds {
    pub fn take(
        workspace: &Workspace,
        store: &Store,
        id: &str,
        selection: &Selection,
        undone: Option<Arc<Tree>>,
    ) -> Result<Self> {
        let record = workspace.find_in(store, id)?;
        let target = match record.tree {
            Some(tree) if selection.skip_damaged => store.sound_part_of(tree, &workspace.cancel)?,
            _ => workspace.tree_of(store, &record)?,
        };
        let chosen = selection
            .files
            .as_deref()
            .map(|files| workspace.select(files))
            .transpose()?;
        if let Some(chosen) = chosen.as_ref().filter(|_| undone.is_none()) {
            check_held(&record, &target, chosen)?;
        }
        let now = look(workspace, store, &target)?;
        let blame = blame_since(workspace, store, &record, &now.tree, &selection.viewpoint)?;
        Ok(Self {
            record,
            now,
            target,
            chosen,
            exact: selection.exact,
            move_new: selection.move_new,
            blame,
            undone,
            holders: OnceCell::new(),
        })
    }

    /// For an undo: `target` is the present files with some changes taken back, and differs from them at `touched`.
    pub fn towards(record: Checkpoint, now: Scanned, target: Arc<Tree>, touched: Vec<RelPath>) -> Self {
        Self {
            record,
            now,
            target,
            chosen: Some(touched),
            exact: true,
            move_new: false,
            blame: Blame::default(),
            undone: None,
            holders: OnceCell::new(),
        }
    }

    /// A folder counts if the agent made anything in it. It goes only if that leaves it empty.
    fn is_agents_creation(&self, path: &RelPath, node: &Node) -> bool {
        let mut below = self.blame.created.range(path.join(b"")..);
        self.blame.created.contains(path)
            || (node.tree().is_some() && below.next().is_some_and(|made| made.after(path).is_some()))
    }

    /// A running program that has the file open.
    pub fn holder_of(&self, workspace: &Workspace, path: &RelPath) -> Option<&Holder> {
        self.holders.get_or_init(|| holders_below(&workspace.root)).get(path)
    }

    pub fn plan(&self, workspace: &Workspace, store: &Store) -> Result<(Steps<'_>, Outline)> {
        let from_git = self.record.legacy && self.record.provider == Provider::Git;
        let tracked = (from_git && self.exact)
            .then(|| legacy::tracked_now(workspace))
            .transpose()?;
        let is_newer = |path: &RelPath, node: &Node| match (&self.undone, &tracked) {
            (Some(undone), _) => undone
                .lookup(path)
                .is_some_and(|made| made == node || made.tree().and(node.tree()).is_some()),
            _ if !self.exact => self.is_agents_creation(path, node),
            (_, Some(tracked)) => tracked.reaches(path.as_bytes()),
            // The old copies hold neither links nor empty folders.
            _ if self.record.legacy => !matches!(node, Node::Link { .. }) && node.totals().0 > 0,
            _ => true,
        };
        // Content that cannot be read fails the check that follows the plan.
        let is_database = |node: &Node| match node {
            Node::File { size, digest, .. } if *size > 0 && size.is_multiple_of(SMALLEST_PAGE) => store
                .first_piece(*digest)
                .is_ok_and(|start| Header::of(&start) != Header::Other),
            _ => false,
        };
        let other_checkouts = self.other_checkouts(workspace);
        let filter = Filter(self.chosen.as_deref());
        let rules = PlanRules {
            filter,
            exact: self.exact,
            moves_newer: self.exact || self.move_new,
            is_newer: &is_newer,
            git_modes: from_git,
            protected: &workspace.protected,
            other_checkouts: &other_checkouts,
            is_database: &is_database,
            is_in_use: &|path| self.holder_of(workspace, path).is_some(),
        };
        Ok(plan::plan(&self.now.tree, &self.target, &rules))
    }
}

/// The agent is that of the session which asks, and that of the checkpoint. If neither has a session, it is any.
fn blame_since(
    workspace: &Workspace,
    store: &Store,
    record: &Checkpoint,
    now: &Tree,
    asker: &Viewpoint,
) -> Result<Blame> {
    let history = History::load(workspace, store, Some(now.digest))?;
    let Some(index) = history.index_of(&record.id).filter(|_| !record.legacy) else {
        return Ok(Blame::default());
    };
    let checkpoints = &history.checkpoints;
    let mut lineages = Vec::new();
    if asker.session_id.is_some() {
        lineages.push(asker.lineage(checkpoints));
    }
    // A fork's lineage has its parent already, without what that has done since the fork.
    let owner = record.label.session_id.as_deref();
    if owner.is_some() && !lineages.iter().any(|lineage| lineage.has_session(owner)) {
        lineages.push(Viewpoint::of(record).lineage(checkpoints));
    }
    history.blame(index, |step| {
        lineages.is_empty()
            || lineages
                .iter()
                .any(|lineage| lineage.has_work(step, &checkpoints[step]))
    })
}

fn check_held(record: &Checkpoint, target: &Tree, chosen: &[RelPath]) -> Result<()> {
    let lacks = |path: &&RelPath| !path.is_root() && matches!(target.lookup(path), None | Some(Node::Skipped { .. }));
    let Some(path) = chosen.iter().find(lacks) else {
        return Ok(());
    };
    Err(Missing::Path {
        id: record.short_id().into(),
        path: path.clone(),
        skipped: target.lookup(path).is_some(),
    }
    .into())
}

/// A workspace that was deleted, or has outgrown the limits, can still be restored.
pub(super) fn look(workspace: &Workspace, store: &Store, target: &Tree) -> Result<Scanned> {
    if !workspace.root.exists() {
        return Ok(Scanned {
            tree: store.put_tree(Vec::new())?,
            clones: Vec::new(),
            leftovers: Vec::new(),
            warnings: Vec::new(),
        });
    }
    match workspace.scan(store, Some(target)) {
        Err(cause) if cause.is::<TooLarge>() => {
            let leftover = Journal::read(store)?.map(|journal| journal.temp_name.into_bytes());
            let reach = Reach {
                target: Some(target),
                target_only: true,
                leftover: leftover.as_deref(),
                only_towards: None,
            };
            let mut snapshot = scan::store_files(workspace, store, reach)?;
            snapshot.warnings.push(Warning::new(
                "newer files were left alone, and are not in the guard",
                &cause,
            ));
            Ok(snapshot)
        }
        scanned => scanned,
    }
}
