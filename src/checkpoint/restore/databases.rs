//! Plans the files of a database as one, so that it ends up as the checkpoint had it, or untouched.

use super::plan::{Action, Planner, Step, Steps, Write};
use crate::checkpoint::database;
use crate::checkpoint::tree::{Node, SkipReason, Skipped, Tree, pair};
use crate::fs::{FileKind, RelPath};

/// One file of a database, as it is now and as the checkpoint has it.
struct Member<'a> {
    name: &'a [u8],
    found: Option<&'a Node>,
    wanted: Option<&'a Node>,
}

pub(super) struct Database<'a> {
    main: &'a [u8],
    members: Vec<Member<'a>>,
}

impl Database<'_> {
    pub fn has(&self, name: &[u8]) -> bool {
        self.members.iter().any(|member| member.name == name)
    }
}

fn skip_reason(node: Option<&Node>) -> Option<SkipReason> {
    if let Some(Node::Skipped { reason, .. }) = node {
        Some(*reason)
    } else {
        None
    }
}

impl Planner<'_> {
    /// The databases in one folder that differ, or that have a companion file such as a write-ahead log.
    pub(super) fn databases_in<'a>(&self, current: Option<&'a Tree>, target: Option<&'a Tree>) -> Vec<Database<'a>> {
        let candidates = pair(current, target)
            .filter_map(|(name, found, wanted)| database::main_of(name).or((found != wanted).then_some(name)));
        let mut mains: Vec<&[u8]> = candidates.collect();
        mains.sort_unstable();
        mains.dedup();
        let member = |name: Vec<u8>| {
            let [found, wanted] = [current, target].map(|tree| tree?.entry(&name));
            let name = &found.or(wanted)?.0[..];
            Some(Member {
                name,
                found: found.map(|(_, node)| node),
                wanted: wanted.map(|(_, node)| node),
            })
        };
        let as_database = |main: &'a [u8]| {
            let sides = [current, target].map(|tree| tree?.get(main));
            // An encrypted or skipped file cannot be recognised by its content, so it counts only if it has companions.
            let may_be_database = sides.iter().any(|node| match node {
                Some(Node::File { size, .. }) => *size > 0 && size.is_multiple_of(database::SMALLEST_PAGE),
                _ => skip_reason(*node).is_some(),
            });
            let is_known = sides.into_iter().flatten().any(self.rules.is_database);
            if !is_known && !may_be_database {
                return None;
            }
            let members: Vec<_> = database::files_of(main).filter_map(member).collect();
            let mut nodes = members
                .iter()
                .flat_map(|member| [member.found, member.wanted])
                .flatten();
            let are_files = nodes.all(|node| node.kind() == FileKind::File);
            (are_files && (is_known || members.len() > 1)).then_some(Database { main, members })
        };
        mains.into_iter().filter_map(as_database).collect()
    }

    pub(super) fn database<'a>(&mut self, Database { main, members }: &Database<'a>, folder: &RelPath) -> Steps<'a> {
        let paths: Vec<_> = members.iter().map(|member| folder.join(member.name)).collect();
        let Some(chosen) = paths.iter().find(|path| self.rules.filter.covers(path)) else {
            return Steps::new();
        };
        let is_held = members[0].name == *main && members[0].wanted.is_some();
        let unheld = members.iter().find_map(|member| skip_reason(member.wanted));
        let history = members
            .iter()
            .find_map(|member| skip_reason(member.found).filter(|reason| reason.is_never_restored()));
        if let Some(reason) = unheld.or(history) {
            for (member, path) in members.iter().zip(&paths) {
                let reason =
                    skip_reason(member.wanted).unwrap_or(if reason.is_rule() { SkipReason::Database } else { reason });
                self.leave(path.clone(), reason, member.name == *main && member.found.is_none());
            }
            return Steps::new();
        }
        let is_same = |member: &Member| member.found == member.wanted || (is_held && database::is_index(member.name));
        if members.iter().all(is_same) {
            self.outline.unchanged += members.iter().filter(|member| member.found == member.wanted).count() as u64;
            return Steps::new();
        }
        let stays = members.iter().any(|member| {
            member
                .found
                .is_some_and(|found| skip_reason(member.found).is_some() || !self.would_leave(chosen, found))
        });
        if !is_held && stays {
            // The database is newer than the checkpoint, which at most holds a stray companion of an earlier one.
            for (member, path) in members.iter().zip(paths).filter(|(member, _)| member.found.is_some()) {
                match skip_reason(member.found).filter(|reason| reason.is_rule()) {
                    Some(reason) => self.leave(path, reason, false),
                    None => self.outline.kept.push(path),
                }
            }
            return Steps::new();
        }
        // The program would go on writing to the old files, and could mix them with the new.
        if paths.iter().any(|path| (self.rules.is_in_use)(path)) {
            for path in paths {
                self.leave(path, SkipReason::InUse, false);
            }
            return Steps::new();
        }
        self.replace_whole(members, main, paths)
    }

    /// Removes the old companions first and writes the new ones last, so the database never lies beside the wrong log.
    fn replace_whole<'a>(&mut self, members: &[Member<'a>], main: &[u8], paths: Vec<RelPath>) -> Steps<'a> {
        let (mut leaving, mut coming) = (Steps::new(), Steps::new());
        for (&Member { name, found, wanted }, path) in members.iter().zip(paths) {
            if let Some(reason) = skip_reason(found) {
                self.outline.unprotected.push(Skipped {
                    path: path.clone(),
                    reason,
                });
            }
            let is_swapped = name == main && wanted.is_some();
            match (found, wanted) {
                (Some(found), Some(_)) if !is_swapped => leaving.insert(0, (name, Step::Remove { found })),
                (Some(_), None) => {
                    self.outline.set_aside.push(path.clone());
                    leaving.insert(0, (name, Step::SetAside));
                }
                _ => {}
            }
            if let Some(node) = wanted {
                let action = if found.is_some() {
                    Action::Overwrite
                } else {
                    Action::Create
                };
                self.outline.changes.push(Write {
                    path,
                    action,
                    bytes: node.totals().1,
                });
                coming.push((
                    name,
                    Step::Write {
                        node: node.clone(),
                        found: found.filter(|_| is_swapped),
                    },
                ));
            }
        }
        leaving.extend(coming);
        leaving
    }
}
