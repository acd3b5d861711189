//! Values in tables, named by another cell of their row or by the heading of their column.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::assignments::RULE;
use super::candidate::{Candidate, Form};
use super::cells::{self, Divider};
use super::context::Context;
use super::finding::Finding;
use super::names::{self, Name};
use super::randomness::{is_generated, is_listed, pieces, words};
use super::{syntax, values};

const VALUE_HEADINGS: &str = "value values setting data content";
const LONGEST_HEADING: usize = 40;
const LONGEST_COLUMN_LIST: usize = 1 << 12;

/// The table that the text is in, if one of its headings is a secret's name.
#[derive(Clone, Default)]
pub(super) struct Grid(Option<Headings>);

#[derive(Clone)]
struct Headings {
    divider: Divider,
    count: usize,
    secrets: Vec<Column>,
}

#[derive(Clone)]
struct Column {
    index: usize,
    start: usize,
    name: Name,
}

impl Grid {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// `has_name` says whether a secret's name may fill a cell of this line.
    pub fn read(&mut self, line: &[u8], has_name: bool, context: &Context, findings: &mut Vec<Finding>) {
        if self
            .0
            .as_ref()
            .is_some_and(|headings| !headings.read_row(line, findings))
        {
            self.0 = None;
        }
        if !has_name {
            return;
        }
        if let Some(headings) = Headings::of_statement(line, findings) {
            self.0 = Some(headings);
            return;
        }
        let Some(divider) = Divider::of(line) else { return };
        let cells = divider.cells(line);
        let secrets = secret_columns(line, &cells);
        let Some(named) = secrets.iter().min_by_key(|column| column.name) else {
            return;
        };
        // Reading the rows above is slow, and pointless unless a cell could be a secret.
        let could_be_secret = |cell| judge(line, cell, named.name, Form::Line).is_some();
        if cells
            .iter()
            .filter(|cell| cell.start != named.start)
            .any(could_be_secret)
        {
            let headings = headings_above(divider, cells.len(), context);
            // Code is full of commas and bars between names, so such a row needs a heading or has just two cells.
            if headings.is_some() || cells.len() == 2 || !matches!(divider, Divider::Comma | Divider::Bar) {
                find_in_row(line, &cells, named, headings.as_deref(), findings);
            }
        }
        let has_value_heading = || {
            headings_above(divider, cells.len(), context)
                .iter()
                .flatten()
                .any(|heading| is_value_heading(heading))
        };
        if !self.is_open()
            && are_headings(line, &cells)
            && looks_like_first_row(line, divider, context)
            && !has_value_heading()
        {
            self.0 = Some(Headings {
                divider,
                count: cells.len(),
                secrets,
            });
        }
    }
}

fn secret_columns(line: &[u8], cells: &[Range<usize>]) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let text = &line[cell.clone()];
        // `Key` heads a column of names.
        if !is_listed("key keys", text)
            && let Some(name) = names::classify_label(text)
        {
            columns.push(Column {
                index,
                start: cell.start,
                name,
            });
        }
    }
    columns
}

impl Headings {
    /// The columns that SQL's `INSERT INTO` or `COPY` lists. Reads the rows that follow on the same line.
    fn of_statement(line: &[u8], findings: &mut Vec<Finding>) -> Option<Self> {
        let (divider, start) = if line.starts_with(b"COPY ") {
            (Divider::Tab, 0)
        } else {
            (
                Divider::Tuples,
                memmem::find(line, b"INSERT INTO ").or_else(|| memmem::find(line, b"insert into "))?,
            )
        };
        let end = start + memchr(b')', &line[start..])? + 1;
        let columns = cells::tuple_items(&line[..end.min(start + LONGEST_COLUMN_LIST)], start);
        let headings = Self {
            divider,
            count: columns.len(),
            secrets: secret_columns(line, &columns),
        };
        if headings.secrets.is_empty() {
            return None;
        }
        headings.read_tuples(line, &cells::tuple_items(line, end), findings);
        Some(headings)
    }

    fn read_tuples(&self, line: &[u8], items: &[Range<usize>], findings: &mut Vec<Finding>) {
        for tuple in items.chunks_exact(self.count) {
            for column in &self.secrets {
                let item = &tuple[column.index];
                if line[..item.start].ends_with(b"'") {
                    findings.extend(judge(line, item, column.name, Form::Quoted));
                }
            }
        }
    }

    /// False once the table has ended.
    fn read_row(&self, line: &[u8], findings: &mut Vec<Finding>) -> bool {
        if is_ruler(line) {
            return true;
        }
        let cells = self.divider.cells(line);
        if self.divider == Divider::Tuples {
            let first = pieces(line).next().unwrap_or_default();
            let is_row = line.trim_ascii_start().starts_with(b"(") || is_listed("values", first);
            if is_row {
                self.read_tuples(line, &cells, findings);
            }
            return is_row;
        }
        let is_whole = cells.len() == self.count;
        if !is_whole && (self.divider != Divider::Spaces || cells.len() < 2) {
            return false;
        }
        for column in &self.secrets {
            // An empty cell leaves no trace between spaces, but the rest keep their places.
            let cell = if is_whole {
                cells.get(column.index)
            } else {
                cells.iter().find(|cell| cell.start == column.start)
            };
            let Some(cell) = cell else { continue };
            let is_sure = column.name == Name::Password && is_whole && !line[cell.clone()].contains(&b' ');
            findings.extend(judge(
                line,
                cell,
                column.name,
                if is_sure { Form::Line } else { Form::Beside },
            ));
        }
        true
    }
}

fn judge(line: &[u8], cell: &Range<usize>, name: Name, form: Form) -> Option<Finding> {
    Candidate::new(name, form, syntax::sample(line, cell)).judge(RULE, || cell.clone())
}

fn find_in_row(
    line: &[u8],
    cells: &[Range<usize>],
    named: &Column,
    headings: Option<&[Vec<u8>]>,
    findings: &mut Vec<Finding>,
) {
    let value_column = headings.and_then(|headings| headings.iter().position(|heading| is_value_heading(heading)));
    if let Some(index) = value_column.filter(|&index| index != named.index) {
        return findings.extend(judge(line, &cells[index], named.name, Form::Line));
    }
    let is_pair = cells.iter().filter(|cell| !cell.is_empty()).count() == 2;
    let is_constant = names::is_constant(&line[cells[named.index].clone()]);
    if named.name >= Name::Login && !is_pair && !is_constant {
        return;
    }
    for (index, cell) in cells.iter().enumerate() {
        let text = &line[cell.clone()];
        let is_described = headings.is_some_and(|headings| names::is_descriptor(&headings[index]));
        // Listings start with an id, and are full of UUIDs.
        let is_id = (index < named.index && !is_constant) || (values::is_uuid(text) && !is_pair);
        let is_setting = text.contains(&b'=') && !text.ends_with(b"=");
        let is_far = index.abs_diff(named.index) > 1;
        if index != named.index && !is_described && !is_id && !is_setting {
            findings.extend(judge(
                line,
                cell,
                named.name,
                if is_far { Form::Nearby } else { Form::Beside },
            ));
        }
    }
}

/// The first row of the table that a row of so many cells is in, if it reads as headings.
fn headings_above(divider: Divider, count: usize, context: &Context) -> Option<Vec<Vec<u8>>> {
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
    Some(cells.into_iter().map(|cell| line[cell].to_vec()).collect())
}

/// Tables in bars rule off their headings. Those in spaces do that, or give them capitals.
fn looks_like_first_row(line: &[u8], divider: Divider, context: &Context) -> bool {
    let has_capital = pieces(line).next().is_some_and(|word| word[0].is_ascii_uppercase());
    let is_ruled_off = || context.below().next().is_some_and(|below| is_ruler(&below));
    match divider {
        Divider::PaddedBar => is_ruled_off(),
        Divider::Spaces => has_capital || is_ruled_off(),
        _ => true,
    }
}

/// Whether the text at this place stands under a heading such as `ID` or `DIGEST`.
pub(super) fn is_under_descriptor(line: &[u8], at: usize, context: &Context) -> bool {
    let Some(divider) = Divider::of(line) else { return false };
    let cells = divider.cells(line);
    if let Some(index) = cells.iter().position(|cell| cell.start == at)
        && let Some(headings) = headings_above(divider, cells.len(), context)
    {
        return is_id_heading(&headings[index]);
    }
    // A long cell may leave only one space before the next, but the columns stay aligned.
    for above in context.above().take_while(|above| !above.is_empty()) {
        let headings = Divider::Spaces.cells(&above);
        if !above.iter().any(u8::is_ascii_lowercase) && are_headings(&above, &headings) {
            return headings
                .iter()
                .any(|heading| heading.start == at && is_id_heading(&above[heading.clone()]));
        }
    }
    false
}

fn is_id_heading(heading: &[u8]) -> bool {
    names::is_descriptor(heading) && names::classify_label(heading).is_none()
}

fn is_value_heading(heading: &[u8]) -> bool {
    words(heading)
        .last()
        .is_some_and(|last| is_listed(VALUE_HEADINGS, last))
}

fn are_headings(line: &[u8], cells: &[Range<usize>]) -> bool {
    let is_heading = |text: &&[u8]| {
        text.len() <= LONGEST_HEADING
            && text
                .iter()
                .all(|byte| byte.is_ascii_alphanumeric() || b" _-#".contains(byte))
            && !text[0].is_ascii_digit()
            && !is_generated(text)
    };
    let texts: Vec<_> = cells
        .iter()
        .map(|cell| &line[cell.clone()])
        .filter(|text| !text.is_empty())
        .collect();
    // The first may be a logger's prefix, or the corner of a table of objects.
    texts.iter().filter(|text| is_heading(text)).count() >= 2 && texts.iter().skip(1).all(is_heading)
}

/// A line that only draws, as `+----+` and `├──┼──┤` do.
fn is_ruler(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && pieces(line).next().is_none()
}
