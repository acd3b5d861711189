//! Reads the rows of a SQLite file page by page. SQLite itself gives up on a table at its first bad page, and on the
//! whole file once its tail is cut. The layout is that of <https://sqlite.org/fileformat2.html>.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

/// What our databases are made with.
const PAGE_BYTES: usize = 4096;
const TABLE_LEAF: u8 = 0x0d;
/// No row of ours comes near it.
const MAX_ROW_BYTES: usize = 64 << 20;

pub enum Column<'a> {
    Null,
    Integer(i64),
    Text(&'a [u8]),
    Blob(&'a [u8]),
}

/// Calls `visit` with the rowid and columns of each row that is whole, whichever table it is in.
pub fn each_row<E>(
    mut file: &File,
    mut visit: impl FnMut(i64, &[Column]) -> Result<(), E>,
) -> io::Result<Result<(), E>> {
    let count = file.seek(SeekFrom::End(0))? / PAGE_BYTES as u64;
    // The first page holds the schema.
    for number in 2..=count {
        let Some(page) = read_page(file, number).filter(|page| page[0] == TABLE_LEAF) else {
            continue;
        };
        let cells = usize::from(u16::from_be_bytes([page[3], page[4]]));
        for pointer in page[8..].as_chunks().0.iter().take(cells) {
            let cell = page.get(usize::from(u16::from_be_bytes(*pointer))..);
            let Some((rowid, payload)) = cell.and_then(|cell| read_cell(file, cell)) else {
                continue;
            };
            let Some(columns) = columns_of(&payload) else {
                continue;
            };
            if let Err(stop) = visit(rowid, &columns) {
                return Ok(Err(stop));
            }
        }
    }
    Ok(Ok(()))
}

fn read_page(mut file: &File, number: u64) -> Option<[u8; PAGE_BYTES]> {
    let mut page = [0; PAGE_BYTES];
    file.seek(SeekFrom::Start(number.checked_sub(1)? * PAGE_BYTES as u64))
        .ok()?;
    file.read_exact(&mut page).ok()?;
    Some(page)
}

/// A row's start lies in its cell, and the rest in a chain of pages.
fn read_cell(file: &File, mut cell: &[u8]) -> Option<(i64, Vec<u8>)> {
    let length = usize::try_from(varint(&mut cell)?)
        .ok()
        .filter(|length| *length <= MAX_ROW_BYTES)?;
    let rowid = varint(&mut cell)? as i64;
    let (max_local, min_local) = (PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 / 255 - 23);
    if length <= max_local {
        return Some((rowid, cell.get(..length)?.to_vec()));
    }
    let preferred = min_local + (length - min_local) % (PAGE_BYTES - 4);
    let local = if preferred <= max_local { preferred } else { min_local };
    let mut payload = cell.get(..local)?.to_vec();
    let mut next = *cell.get(local..)?.first_chunk()?;
    while payload.len() < length {
        let page = read_page(file, u32::from_be_bytes(next).into())?;
        let (pointer, content) = page.split_first_chunk()?;
        payload.extend(content.iter().take(length - payload.len()));
        next = *pointer;
    }
    Some((rowid, payload))
}

fn columns_of(payload: &[u8]) -> Option<Vec<Column<'_>>> {
    let header_length = usize::try_from(varint(&mut &payload[..])?).ok()?;
    let (mut header, mut body) = payload.split_at_checked(header_length)?;
    varint(&mut header)?;
    let mut columns = Vec::new();
    while !header.is_empty() {
        let kind = usize::try_from(varint(&mut header)?).ok()?;
        let length = if kind >= 12 {
            (kind - 12) / 2
        } else {
            *[0, 1, 2, 3, 4, 6, 8, 8, 0, 0].get(kind)?
        };
        let (bytes, rest) = body.split_at_checked(length)?;
        body = rest;
        columns.push(match kind {
            0 => Column::Null,
            9 => Column::Integer(1),
            // Ours are never negative.
            1..=8 => Column::Integer(bytes.iter().fold(0, |sum, byte| sum << 8 | i64::from(*byte))),
            _ if kind.is_multiple_of(2) => Column::Blob(bytes),
            _ => Column::Text(bytes),
        });
    }
    Some(columns)
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(*bytes.split_off_first()?))
}
