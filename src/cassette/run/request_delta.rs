//! Stores a request as its difference from an earlier one, so that a file grows with the run and not with its square.

use std::collections::HashMap;
use std::sync::Arc;

use super::format::{Call, Part, Piece};

/// Messages and tools in one request.
pub const MAX_PARTS: usize = 200_000;

pub fn encode(parts: &[Arc<Part>], base: &[Arc<Part>]) -> Vec<Piece> {
    let mut positions: Option<HashMap<&Part, usize>> = None;
    let mut pieces = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        if let Some(Piece::Range(_, end)) = pieces.last_mut()
            && base.get(*end as usize) == Some(part)
        {
            *end += 1;
            continue;
        }
        let found = if base.get(index) == Some(part) {
            Some(index)
        } else {
            let index_all = || base.iter().enumerate().rev().map(|(at, part)| (&**part, at)).collect();
            positions.get_or_insert_with(index_all).get(&**part).copied()
        };
        pieces.push(match found {
            Some(at) => Piece::Range(at as u32, at as u32 + 1),
            None => Piece::New(Box::new(Part::clone(part))),
        });
    }
    pieces
}

/// How many parts the pieces stand for; `None` if a range leaves its base or there are too many.
pub fn count(pieces: &[Piece], base_count: usize) -> Option<usize> {
    pieces.iter().try_fold(0, |total, piece| {
        let size = match *piece {
            Piece::Range(from, to) => (from < to && to as usize <= base_count).then(|| (to - from) as usize)?,
            Piece::New(_) => 1,
        };
        Some(total + size).filter(|&total| total <= MAX_PARTS)
    })
}

/// Rebuilds requests, keeping only each agent's latest step, which is the base of nearly every other.
#[derive(Default)]
pub struct RequestExpander {
    latest: HashMap<String, (usize, Vec<Arc<Part>>)>,
}

impl RequestExpander {
    /// `calls` must have passed the reader's checks.
    pub fn parts(&mut self, calls: &[Call], index: usize) -> Vec<Arc<Part>> {
        let mut lineage = Vec::new();
        let mut parts = Vec::new();
        let mut next = Some(index);
        while let Some(at) = next {
            if let Some((_, known)) = self.latest.get(&calls[at].agent).filter(|(kept, _)| *kept == at) {
                parts.clone_from(known);
                break;
            }
            lineage.push(at);
            next = calls[at].request.base.map(|number| number as usize - 1);
        }
        for at in lineage.into_iter().rev() {
            let base = std::mem::take(&mut parts);
            for piece in &calls[at].request.parts {
                match piece {
                    Piece::Range(from, to) => parts.extend_from_slice(&base[*from as usize..*to as usize]),
                    Piece::New(part) => parts.push(Arc::new(Part::clone(part))),
                }
            }
        }
        if calls[index].purpose.is_none() {
            self.latest.insert(calls[index].agent.clone(), (index, parts.clone()));
        }
        parts
    }
}
