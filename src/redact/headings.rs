//! Finds the headings above a row, and remembers them for as long as the table goes on.

use std::ops::Range;
use std::sync::Arc;

use super::cells::Divider;
use super::context::Context;
use super::names;
use super::randomness::{is_generated, is_listed, pieces, words};

const VALUE_HEADINGS: &str = "value values setting data content";
const LONGEST_HEADING: usize = 40;

/// What a heading says about the cells under it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Heading {
    pub is_value: bool,
    pub is_descriptor: bool,
    /// As `ID` and `DIGEST` are: a descriptor that is no secret's name.
    pub is_id: bool,
}

#[derive(Clone, PartialEq)]
struct Table {
    divider: Divider,
    count: usize,
    headings: Option<Arc<[Heading]>>,
    /// For a table in spaces whose headings do not match its cells one for one.
    aligned_ids: Vec<usize>,
}

/// The tables whose headings have been looked for. A line may be a row by more than one divider.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Tables(Vec<Table>);

impl Tables {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Forgets the tables that this line ends.
    pub fn pass(&mut self, line: &[u8]) {
        self.0
            .retain(|table| table.divider.count(line) == table.count || is_ruler(line));
    }

    /// One for each of the `count` cells of the current row, if its table starts with headings.
    pub fn headings(&mut self, divider: Divider, count: usize, context: &Context) -> Option<Arc<[Heading]>> {
        self.table(divider, count, context).headings.clone()
    }

    /// Where the cells start that stand under a heading such as `ID` or `DIGEST`, in order.
    pub fn id_columns(&mut self, line: &[u8], context: &Context) -> Vec<usize> {
        let Some(divider) = Divider::of(line) else {
            return Vec::new();
        };
        let table = self.table(divider, divider.count(line), context);
        let Some(headings) = &table.headings else {
            return table.aligned_ids.clone();
        };
        let ids = divider
            .cells(line)
            .into_iter()
            .zip(headings.iter())
            .filter(|(_, heading)| heading.is_id);
        ids.map(|(cell, _)| cell.start).collect()
    }

    /// Looks for this row's headings now, so that they are remembered.
    pub fn note(&mut self, line: &[u8], context: &Context) {
        if self.is_empty()
            && let Some(divider) = Divider::of(line)
        {
            self.table(divider, divider.count(line), context);
        }
    }

    fn table(&mut self, divider: Divider, count: usize, context: &Context) -> &Table {
        if let Some(index) = self
            .0
            .iter()
            .position(|table| table.divider == divider && table.count == count)
        {
            return &self.0[index];
        }
        let headings = look_above(divider, count, context);
        let is_aligned = divider == Divider::Spaces && headings.is_none();
        let aligned_ids = if is_aligned {
            aligned_id_columns(context)
        } else {
            Vec::new()
        };
        self.0.push(Table {
            divider,
            count,
            headings,
            aligned_ids,
        });
        &self.0[self.0.len() - 1]
    }
}

fn look_above(divider: Divider, count: usize, context: &Context) -> Option<Arc<[Heading]>> {
    let mut first = None;
    for line in context.above() {
        if is_ruler(&line) {
            continue;
        }
        let cells = divider.cells(&line);
        if cells.len() != count {
            break;
        }
        first = Some((line, cells));
    }
    let (line, cells) = first.filter(|(line, cells)| are_headings(line, cells))?;
    let read = |cell: Range<usize>| {
        let text = &line[cell];
        Heading {
            is_value: is_value_heading(text),
            is_descriptor: names::is_descriptor(text),
            is_id: is_id_heading(text),
        }
    };
    Some(cells.into_iter().map(read).collect())
}

/// Where the columns of ids start, by the nearest line of headings in capitals.
/// A long cell may leave only one space before the next, but the columns stay aligned.
fn aligned_id_columns(context: &Context) -> Vec<usize> {
    for above in context.above().take_while(|above| !above.is_empty()) {
        if above.iter().any(u8::is_ascii_lowercase) {
            continue;
        }
        let cells = Divider::Spaces.cells(&above);
        if are_headings(&above, &cells) {
            let ids = cells.into_iter().filter(|cell| is_id_heading(&above[cell.clone()]));
            return ids.map(|cell| cell.start).collect();
        }
    }
    Vec::new()
}

fn is_id_heading(heading: &[u8]) -> bool {
    names::is_descriptor(heading) && names::classify_label(heading).is_none()
}

fn is_value_heading(heading: &[u8]) -> bool {
    words(heading)
        .last()
        .is_some_and(|last| is_listed(VALUE_HEADINGS, last))
}

pub(super) fn are_headings(line: &[u8], cells: &[Range<usize>]) -> bool {
    let is_heading = |text: &[u8]| {
        text.len() <= LONGEST_HEADING
            && text
                .iter()
                .all(|byte| byte.is_ascii_alphanumeric() || b" _-#".contains(byte))
            && !text[0].is_ascii_digit()
            && !is_generated(text)
    };
    let mut texts = cells
        .iter()
        .map(|cell| &line[cell.clone()])
        .filter(|text| !text.is_empty());
    // The first may be a logger's prefix, or the corner of a table of objects.
    let Some(first) = texts.next() else { return false };
    let others = texts.clone().count();
    texts.all(is_heading) && others + usize::from(is_heading(first)) >= 2
}

/// A line that only draws, as `+----+` and `├──┼──┤` do.
pub(super) fn is_ruler(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && pieces(line).next().is_none()
}
