//! The files of an embedded database, which make sense only together.

/// SQLite's, and DuckDB's log.
const COMPANION_ENDINGS: [&[u8]; 4] = [b"-wal", b"-shm", b"-journal", b".wal"];
const FOSSIL_APPLICATION_IDS: std::ops::RangeInclusive<u32> = 0x0f05_5111..=0x0f05_5113;

/// As much of a file's start as [`Header::of`] needs.
pub const HEADER_BYTES: usize = 72;
/// A database is made of whole pages, and none is smaller.
pub const SMALLEST_PAGE: u64 = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Database,
    /// Fossil keeps version history in a SQLite file of any name.
    Fossil,
    Other,
}

impl Header {
    pub fn of(start: &[u8]) -> Self {
        if !start.starts_with(b"SQLite format 3\0") {
            return if start.get(8..12) == Some(b"DUCK") {
                Self::Database
            } else {
                Self::Other
            };
        }
        let application = start
            .get(68..)
            .and_then(<[u8]>::first_chunk)
            .map_or(0, |id| u32::from_be_bytes(*id));
        if FOSSIL_APPLICATION_IDS.contains(&application) {
            Self::Fossil
        } else {
            Self::Database
        }
    }
}

/// The name of the database that `name` would be a companion of.
pub fn main_of(name: &[u8]) -> Option<&[u8]> {
    COMPANION_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(*ending))
        .filter(|main| !main.is_empty())
}

/// Every name that the database `main` may use, its own first.
pub fn files_of(main: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    std::iter::once(main.to_vec()).chain(COMPANION_ENDINGS.map(|ending| [main, ending].concat()))
}

/// Readers write to this one too, and SQLite rebuilds it.
pub fn is_index(name: &[u8]) -> bool {
    name.ends_with(b"-shm")
}
