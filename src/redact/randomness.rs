//! Tells what a person wrote from what a generator drew.

use memchr::memchr_iter;

/// For each letter, the letters that commonly follow it in English and in identifiers.
#[rustfmt::skip]
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklortu", "adeiorsu", "acdefgilmnpqrstvwxy", "aefilortu", "aehilnorsu",
    "aeiortu", "abcdefglmnoprstvxz", "aeos", "eis", "adeilostuy", "abeimopsu", "acdefgiklnopstuvy",
    "abcdfgiklmnoprstuvwx", "aehiloprstu", "u", "acdegikmnorstuvy", "acehiklopstuwy", "acehiloprstuy",
    "abcdefgilmnprst", "aeio", "aehinors", "eipt", "eilmnopst", "aeo",
];

/// [`FOLLOWERS`] as bits, indexed by the low five bits of a letter in either case.
const FOLLOWER_BITS: [u32; 32] = {
    let (mut bits, mut letter) = ([0; 32], 0);
    while letter < 26 {
        let mut followers = FOLLOWERS[letter].as_bytes();
        while let [follower, rest @ ..] = followers {
            bits[letter + 1] |= 1 << (*follower & 31);
            followers = rest;
        }
        letter += 1;
    }
    bits
};

/// Without a branch, which random text would mispredict.
fn is_common_pair(first: u8, second: u8) -> bool {
    let is_in_word = (first.is_ascii_uppercase() & second.is_ascii_alphabetic())
        | (first.is_ascii_lowercase() & second.is_ascii_lowercase());
    is_in_word & (FOLLOWER_BITS[usize::from(first & 31)] >> (second & 31) & 1 == 1)
}

/// Of the neighbouring letters and digits, the percentage that `accept` takes.
fn percent_of_pairs(text: &[u8], accept: impl Fn(u8, u8) -> bool) -> usize {
    let (mut accepted, mut all) = (0, 0);
    for pair in text.windows(2) {
        let counts = pair[0].is_ascii_alphanumeric() & pair[1].is_ascii_alphanumeric();
        all += usize::from(counts);
        accepted += usize::from(counts & accept(pair[0], pair[1]));
    }
    (100 * accepted).checked_div(all).unwrap_or(0)
}

/// Reads as words. About a quarter of the pairs in random letters are common ones, and three quarters in identifiers.
pub(super) fn is_wordy(text: &[u8]) -> bool {
    percent_of_pairs(text, is_common_pair) >= 58
}

pub(super) fn is_mixed_case(text: &[u8]) -> bool {
    let count = |class: fn(&u8) -> bool| text.iter().filter(|byte| class(byte)).count();
    count(u8::is_ascii_uppercase) * 8 >= text.len().max(1) && count(u8::is_ascii_lowercase) * 8 >= text.len()
}

/// Both cases, and neither words, numbers, alphabets nor padding.
pub(super) fn is_random(text: &[u8]) -> bool {
    let is_orderly = |first: u8, second: u8| {
        is_common_pair(first, second)
            | (second.wrapping_sub(first) <= 1)
            | (first.is_ascii_digit() & second.is_ascii_digit())
    };
    is_mixed_case(text) && percent_of_pairs(text, is_orderly) < 55 && !is_abbreviated(text)
}

/// An identifier of abbreviations, which only its underscores or its humps give away.
fn is_abbreviated(text: &[u8]) -> bool {
    let underscores = text.iter().filter(|&&byte| byte == b'_').count();
    let humps = text
        .split(u8::is_ascii_uppercase)
        .skip(1)
        .map(|rest| leading(rest, |byte| byte.is_ascii_lowercase()));
    let in_humps: usize = humps.filter(|&letters| letters >= 2).map(|letters| letters + 1).sum();
    underscores >= 3 + text.len() / 32 && underscores * 10 >= text.len()
        || text.len() >= 24 && in_humps * 10 >= text.len() * 7
}

pub(super) fn is_hex(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
}

/// Random in any alphabet: hexadecimal, a UUID, one case with digits, or both cases.
pub(super) fn is_generated(text: &[u8]) -> bool {
    let is_jumbled = |piece: &[u8]| {
        let changes = piece
            .windows(2)
            .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
            .count();
        piece.len() >= 8 && (changes >= 3 && !is_wordy(piece) || is_random(piece))
            || piece.len() >= 16
                && percent_of_pairs(piece, is_common_pair) < 45
                && !piece.iter().all(u8::is_ascii_digit)
    };
    text.len() >= 32 && is_hex(text) && text.iter().any(u8::is_ascii_alphabetic)
        || text.len() >= 12 && is_random(text)
        || pieces(text).any(is_jumbled)
}

/// The runs of letters and digits.
pub(super) fn pieces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|piece| !piece.is_empty())
}

/// The words of a name in any convention, without digits.
pub(super) fn each_word(mut name: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        name = &name[name.iter().position(u8::is_ascii_alphabetic)?..];
        let is_hump = |at: usize| {
            name[at].is_ascii_uppercase()
                && (name[at - 1].is_ascii_lowercase() || name.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        let end = (1..name.len()).find(|&at| !name[at].is_ascii_alphabetic() || is_hump(at));
        let word;
        (word, name) = name.split_at(end.unwrap_or(name.len()));
        Some(word)
    })
}

/// As [`each_word`] gives them, in lower case.
pub(super) fn words(name: &[u8]) -> Vec<String> {
    each_word(name)
        .map(|word| String::from_utf8(word.to_ascii_lowercase()).expect("a word is ASCII"))
        .collect()
}

/// Changes case too often for words, whose pairs of letters it may have by chance.
pub(super) fn has_jumbled_case(text: &[u8]) -> bool {
    const FEWEST_HUMPS: usize = 6;
    let (count, letters) = each_word(text).fold((0, 0), |(count, letters), word| (count + 1, letters + word.len()));
    count >= FEWEST_HUMPS && letters * 2 <= count * 5 && is_mixed_case(text)
}

const LONGEST_LISTED: usize = 15;

/// Whether `word`, in any case, is in a list of lower-case words separated by spaces, none over [`LONGEST_LISTED`].
pub(super) fn is_listed(list: &str, word: impl AsRef<[u8]>) -> bool {
    let (list, word) = (list.as_bytes(), word.as_ref());
    let (Some(first), Some(last), Some(ends)) = (word.first(), word.last(), list.get(word.len().saturating_sub(1)..))
    else {
        return false;
    };
    if word.len() > LONGEST_LISTED {
        return false;
    }
    let (first, last) = (first.to_ascii_lowercase(), last.to_ascii_lowercase());
    // With no early exit this is vectorised, and it rules out most words.
    let has_ends = list
        .iter()
        .zip(ends)
        .fold(false, |found, (&start, &end)| found | (start == first) & (end == last));
    has_ends
        && !word.contains(&b' ')
        && memchr_iter(first, list).any(|at| {
            (at == 0 || list[at - 1] == b' ')
                && list.get(at + word.len()).is_none_or(|&next| next == b' ')
                && list
                    .get(at..at + word.len())
                    .is_some_and(|entry| entry.eq_ignore_ascii_case(word))
        })
}

/// How many bytes at the start of `text` are of a class.
pub(super) fn leading(text: &[u8], class: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| class(byte)).count()
}

/// How many bytes at the end of `text` are of a class, up to `limit`.
pub(super) fn trailing(text: &[u8], limit: usize, class: impl Fn(u8) -> bool) -> usize {
    text.iter().rev().take(limit).take_while(|&&byte| class(byte)).count()
}

#[inline]
pub(super) fn holds(text: &[u8], part: &str) -> bool {
    /// A search costs more to start than it saves on shorter text.
    const SHORTEST_SEARCHED: usize = 32;
    let part = part.as_bytes();
    if text.len() < SHORTEST_SEARCHED {
        return text
            .windows(part.len())
            .any(|there| there[0] == part[0] && there == part);
    }
    memchr_iter(part[0], text).any(|at| text[at..].starts_with(part))
}
