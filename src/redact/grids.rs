//! Values in tables, named by another cell of their row or by the heading of their column.

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memchr2_iter};

use super::assignments::RULE;
use super::candidate::{Candidate, Form};
use super::cells::{self, Divider};
use super::context::Context;
use super::finding::Finding;
use super::headings::{Heading, Tables, are_headings, is_ruler};
use super::names::{self, Name};
use super::randomness::{is_listed, pieces};
use super::{syntax, values};

const LONGEST_COLUMN_LIST: usize = 1 << 12;

/// The table that the text is in.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Grid {
    /// If one of its headings is a secret's name.
    named: Option<Arc<SecretColumns>>,
    pub tables: Tables,
}

#[derive(PartialEq)]
struct SecretColumns {
    divider: Divider,
    count: usize,
    secrets: Vec<Column>,
}

#[derive(PartialEq)]
struct Column {
    index: usize,
    start: usize,
    name: Name,
}

impl Grid {
    pub fn is_at_rest(&self) -> bool {
        self.named.is_none() && self.tables.is_empty()
    }

    /// `names` are the places of the secrets' names that may fill a cell of this line, in order.
    pub fn read(&mut self, line: &[u8], names: &[usize], context: &Context, findings: &mut Vec<Finding>) {
        self.tables.pass(line);
        if self
            .named
            .as_ref()
            .is_some_and(|headings| !headings.read_row(line, findings))
        {
            self.named = None;
        }
        if names.is_empty() {
            return;
        }
        if let Some(headings) = SecretColumns::of_statement(line, findings) {
            self.named = Some(Arc::new(headings));
            return;
        }
        let Some(divider) = Divider::of(line) else { return };
        let cells = divider.cells(line);
        let secrets = secret_columns(line, &cells, |cell| {
            let next = names.partition_point(|&place| place < cell.start);
            names.get(next).is_some_and(|place| cell.contains(place))
        });
        let Some(named) = secrets.iter().min_by_key(|column| column.name) else {
            return;
        };
        let headings = self.tables.headings(divider, cells.len(), context);
        // Code is full of commas and bars between names, so such a row needs a heading or has just two cells.
        if headings.is_some() || cells.len() == 2 || !matches!(divider, Divider::Comma | Divider::Bar) {
            find_in_row(line, &cells, named, headings.as_deref(), findings);
        }
        let has_value_heading = headings.is_some_and(|headings| headings.iter().any(|heading| heading.is_value));
        if self.named.is_none()
            && !has_value_heading
            && are_headings(line, &cells)
            && looks_like_first_row(line, divider, context)
        {
            self.named = Some(Arc::new(SecretColumns {
                divider,
                count: cells.len(),
                secrets: secret_columns(line, &cells, |_| true),
            }));
        }
    }
}

/// Among the cells that are worth a look.
fn secret_columns(line: &[u8], cells: &[Range<usize>], may_be_name: impl Fn(&Range<usize>) -> bool) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let text = &line[cell.clone()];
        // `Key` heads a column of names.
        if may_be_name(cell)
            && !is_listed("key keys", text)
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

impl SecretColumns {
    /// The columns that SQL's `INSERT INTO` or `COPY` lists. Reads the rows that follow on the same line.
    fn of_statement(line: &[u8], findings: &mut Vec<Finding>) -> Option<Self> {
        let (divider, start) = if line.starts_with(b"COPY ") {
            (Divider::Tab, 0)
        } else {
            let is_insert =
                |&at: &usize| line[at..].starts_with(b"INSERT INTO ") || line[at..].starts_with(b"insert into ");
            (Divider::Tuples, memchr2_iter(b'I', b'i', line).find(is_insert)?)
        };
        let end = start + memchr(b')', &line[start..])? + 1;
        let columns = cells::tuple_items(&line[..end.min(start + LONGEST_COLUMN_LIST)], start);
        let headings = Self {
            divider,
            count: columns.len(),
            secrets: secret_columns(line, &columns, |_| true),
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
    headings: Option<&[Heading]>,
    findings: &mut Vec<Finding>,
) {
    // Judging is slow, and the cell after a name has often been found as that name's value.
    let found = findings.last().map(|found| found.span.clone());
    let needs_judging = |cell: &Range<usize>| !cell.is_empty() && found.as_ref() != Some(cell);
    let value_column = headings.and_then(|headings| headings.iter().position(|heading| heading.is_value));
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
        let is_described = headings.is_some_and(|headings| headings[index].is_descriptor);
        // Listings start with an id, and are full of UUIDs.
        let is_id = (index < named.index && !is_constant) || (values::is_uuid(text) && !is_pair);
        let is_setting = text.contains(&b'=') && !text.ends_with(b"=");
        let is_far = index.abs_diff(named.index) > 1;
        if index != named.index && needs_judging(cell) && !is_described && !is_id && !is_setting {
            findings.extend(judge(
                line,
                cell,
                named.name,
                if is_far { Form::Nearby } else { Form::Beside },
            ));
        }
    }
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
