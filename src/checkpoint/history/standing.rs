//! Which steps still stand, after the undos, redos and restores that followed them.

use std::collections::{BTreeSet, HashMap};

use super::History;

/// What one guard's operation did to the set of steps that are taken back.
#[derive(Default)]
struct Effect {
    taken_back: Vec<usize>,
    brought_back: Vec<usize>,
}

impl History<'_> {
    /// The indexes of the checkpoints whose calls, or whose restore, have been taken back.
    pub fn taken_back(&self) -> BTreeSet<usize> {
        let indexes: HashMap<&str, usize> = self
            .checkpoints
            .iter()
            .enumerate()
            .map(|(index, it)| (it.id.as_str(), index))
            .collect();
        let mut taken_back = BTreeSet::new();
        let mut effects: Vec<(usize, Effect)> = Vec::new();
        for (index, guard) in self.checkpoints.iter().enumerate().filter(|(_, it)| it.guards_files()) {
            let mut next = taken_back.clone();
            if let Some(ids) = &guard.takes_back {
                let reverted: Vec<_> = ids.iter().filter_map(|id| indexes.get(id.as_str()).copied()).collect();
                for (_, effect) in effects.iter().filter(|(earlier, _)| reverted.contains(earlier)) {
                    effect.reverse_in(&mut next);
                }
                next.extend(reverted);
            } else if let Some(&target) = guard.guard_for.as_deref().and_then(|id| indexes.get(id))
                && !guard.selective
            {
                // All is as it stood at the target, and whatever followed that is taken back.
                for (_, effect) in effects.iter().rev().take_while(|(earlier, _)| *earlier >= target) {
                    effect.reverse_in(&mut next);
                }
                next.extend(target..index);
            }
            let effect = Effect {
                taken_back: next.difference(&taken_back).copied().collect(),
                brought_back: taken_back.difference(&next).copied().collect(),
            };
            effects.push((index, effect));
            taken_back = next;
        }
        taken_back
    }
}

impl Effect {
    fn reverse_in(&self, taken_back: &mut BTreeSet<usize>) {
        for index in &self.taken_back {
            taken_back.remove(index);
        }
        taken_back.extend(&self.brought_back);
    }
}
