//! Finds a few hundred short words.
//!
//! Aho-Corasick would do, but each of its steps waits for the last, and its automaton takes longer to build than most
//! texts take to redact. Here every position is looked up alone, by a hash of its first three bytes.

const SLOT_BITS: u32 = 16;

/// At least two bytes. A word of two is found only before printable ASCII.
pub(super) struct Word {
    pub text: &'static str,
    pub is_any_case: bool,
}

pub(super) struct Sieve {
    words: Vec<Word>,
    /// For each hash, an index into `buckets`. The first bucket is empty.
    slots: Box<[u16; 1 << SLOT_BITS]>,
    buckets: Vec<Vec<Candidate>>,
    /// A bit for each slot in use. Unlike the slots, they fit in the fastest cache.
    in_use: [u64; 1 << (SLOT_BITS - 6)],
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
fn slot(start: [u8; 4]) -> usize {
    ((u32::from_le_bytes(start) << 8).wrapping_mul(0x9e37_79b1) >> (32 - SLOT_BITS)) as usize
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
        let mask = head(&[if self.is_any_case { !0x20 } else { !0 }; 8][..self.text.len().min(8)]);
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
        let mut in_use = [0; _];
        for (index, word) in words.iter().enumerate() {
            let candidate = word.candidate(index);
            for start in word.starts() {
                let slot = slot(start);
                in_use[slot / 64] |= 1 << (slot % 64);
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
        let mut look = |at: usize, start: [u8; 4]| {
            let slot = slot(start);
            if self.in_use[slot / 64] >> (slot % 64) & 1 == 1 {
                self.confirm(self.slots[slot], text, at, &mut found);
            }
        };
        for (at, start) in text.windows(4).enumerate() {
            look(at, start.try_into().expect("a window of four"));
        }
        if let [.., first, second, third] = *text {
            look(text.len() - 3, [first, second, third, 0]);
        }
    }

    #[cold]
    fn confirm(&self, bucket: u16, text: &[u8], at: usize, found: &mut impl FnMut(usize, usize)) {
        let there = head(&text[at..]);
        for &Candidate { index, head, mask } in &self.buckets[usize::from(bucket)] {
            if there & mask == head && self.words[index].is_at_start(&text[at..]) {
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
