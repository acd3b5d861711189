//! Finds a few hundred short words.
//!
//! Aho-Corasick would do, but each of its steps waits for the last, and its automaton takes longer to build than most
//! texts take to redact. Here every position is looked up alone, by a hash of its first three bytes.

/// With fewer, so many places would share a hash with a word by chance that ruling them out took most of the time.
const HASH_BITS: u32 = 18;
const SLOT_BITS: u32 = 16;

/// At least two bytes. A word of two is found only before printable ASCII.
pub(super) struct Word {
    pub text: &'static str,
    pub is_any_case: bool,
}

pub(super) struct Sieve {
    words: Vec<Word>,
    /// For the leading bits of each hash, an index into `buckets`. The first bucket is empty.
    slots: Box<[u16; 1 << SLOT_BITS]>,
    buckets: Vec<Vec<Candidate>>,
    /// A bit for each hash in use. Unlike the slots, they fit in the fastest cache.
    in_use: Box<[u32; 1 << (HASH_BITS - 5)]>,
}

/// A word's first eight bytes, by which one comparison rules out most of the places that share its first three.
#[derive(Clone, Copy, PartialEq)]
struct Candidate {
    index: usize,
    head: u64,
    mask: u64,
}

#[inline]
fn head(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(&bytes) => u64::from_le_bytes(bytes),
        None => text.iter().rev().fold(0, |head, &byte| head << 8 | u64::from(byte)),
    }
}

#[inline]
fn hash(start: [u8; 4]) -> usize {
    ((u32::from_le_bytes(start) << 8).wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

#[inline]
fn slot(start: [u8; 4]) -> usize {
    hash(start) >> (HASH_BITS - SLOT_BITS)
}

impl Word {
    /// Every way in which its first three bytes can be spelled.
    fn starts(&self) -> Vec<[u8; 4]> {
        let spellings = |at: usize| match self.text.as_bytes().get(at) {
            Some(byte) if self.is_any_case => vec![byte.to_ascii_lowercase(), byte.to_ascii_uppercase()],
            Some(&byte) => vec![byte],
            None => Vec::from_iter(b' '..=b'~'),
        };
        let mut starts = Vec::new();
        for first in spellings(0) {
            for second in spellings(1) {
                starts.extend(spellings(2).into_iter().map(|third| [first, second, third, 0]));
            }
        }
        starts
    }

    fn candidate(&self, index: usize) -> Candidate {
        let ignoring_case = |byte: u8| {
            if self.is_any_case && byte.is_ascii_alphabetic() {
                !0x20
            } else {
                !0
            }
        };
        let mask = head(&Vec::from_iter(self.text.bytes().map(ignoring_case)));
        Candidate {
            index,
            head: head(self.text.as_bytes()) & mask,
            mask,
        }
    }

    fn is_at_start(&self, text: &[u8]) -> bool {
        let word = self.text.as_bytes();
        text.get(..word.len())
            .is_some_and(|there| there.eq_ignore_ascii_case(word) && (self.is_any_case || there == word))
    }
}

impl Sieve {
    pub fn new(words: Vec<Word>) -> Self {
        let (mut slots, mut buckets) = (Box::new([0; 1 << SLOT_BITS]), vec![Vec::new()]);
        let mut in_use = Box::new([0; _]);
        for (index, word) in words.iter().enumerate() {
            let candidate = word.candidate(index);
            for start in word.starts() {
                let slot = slot(start);
                in_use[hash(start) / 32] |= 1 << (hash(start) % 32);
                let bucket = &mut slots[slot];
                if *bucket == 0 {
                    *bucket = buckets.len() as u16;
                    buckets.push(Vec::new());
                }
                let bucket = &mut buckets[usize::from(*bucket)];
                if bucket.last() != Some(&candidate) {
                    bucket.push(candidate);
                }
            }
        }
        Self {
            words,
            slots,
            buckets,
            in_use,
        }
    }

    /// Gives the index and the place of each word, overlaps included, in order of place.
    #[inline]
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, usize)) {
        const BLOCK: usize = 8;
        let mut at = 0;
        // A block's lookups have no branch between them, so they overlap.
        while let Some(block) = text[at..].first_chunk::<{ BLOCK + 3 }>() {
            let mut hits = 0u32;
            for offset in (0..BLOCK).rev() {
                let start = *block[offset..].first_chunk().expect("three bytes follow the block");
                hits = 2 * hits + u32::from(self.may_start(start));
            }
            while hits != 0 {
                self.confirm(text, at + hits.trailing_zeros() as usize, &mut found);
                hits &= hits - 1;
            }
            at += BLOCK;
        }
        for (offset, start) in text[at..].windows(3).enumerate() {
            if self.may_start([start[0], start[1], start[2], 0]) {
                self.confirm(text, at + offset, &mut found);
            }
        }
    }

    #[inline]
    fn may_start(&self, start: [u8; 4]) -> bool {
        self.in_use[hash(start) / 32] >> (hash(start) % 32) & 1 == 1
    }

    #[inline(never)]
    fn confirm(&self, text: &[u8], at: usize, found: &mut impl FnMut(usize, usize)) {
        let there = head(&text[at..]);
        let bucket = self.slots[slot((there as u32).to_le_bytes())];
        for &Candidate { index, head, mask } in &self.buckets[usize::from(bucket)] {
            let is_whole_word = mask >> 56 == 0;
            if there & mask == head && (is_whole_word || self.words[index].is_at_start(&text[at..])) {
                found(index, at);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Sieve, Word};

    #[test]
    fn finds_overlapping_words_in_any_case_up_to_the_last_byte() {
        let mut found = Vec::new();
        Sieve::new(
            ["key", "keys", "q~", "密码", "Ke"]
                .map(|text| Word {
                    text,
                    is_any_case: text != "Ke",
                })
                .into(),
        )
        .find("KEYS Q~1 密码 ke\x19 kEy".as_bytes(), |word, at| {
            found.push((word, at))
        });
        assert_eq!(found, [(0, 0), (1, 0), (2, 5), (3, 9), (0, 20)]);
    }
}
