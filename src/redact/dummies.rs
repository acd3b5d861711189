//! Stock dummies: the passwords that tests, tutorials and local set-ups share, and that protect nothing.

use super::randomness::{is_listed, words};

/// A dummy is made of these words alone, run together or not.
const STOCK_WORDS: &str = "password passwd pass pwd pw passphrase secret token key apikey api test testing dev local \
    admin root user guest default demo example sample dummy fake mock my super top very some not so a the new old wrong \
    bad invalid valid correct strong weak secure insecure value access refresh session client jwt auth bearer db app sk \
    postgres postgresql mysql mariadb mongo mongodb redis rabbit rabbitmq minio minioadmin elastic neo keycloak docker \
    letmein qwerty hunter welcome changeit changeme abc abcd abcdef xyz foo bar baz";
/// Stock words with signs and digits for letters.
const RESPELLED: &str = "passw0rd p@ssword p@ssw0rd pa55word pa55w0rd pa$$word pa$$w0rd s3cret s3cr3t secr3t";
const COUNTING: &[u8] = b"1234567890";
const LONGEST: usize = 48;

/// The passwords that images and installers start with.
pub(super) fn is_stock_account(value: &[u8]) -> bool {
    const ACCOUNTS: &str = "secret postgres mysql mariadb mongo redis rabbitmq minioadmin elastic root admin guest";
    value.iter().all(u8::is_ascii_lowercase) && is_listed(ACCOUNTS, value)
}

/// Whether a value is stock words, with at most a count such as `123` and a closing `!`.
pub(super) fn is_stock_dummy(value: &[u8]) -> bool {
    if value.is_empty() || value.len() > LONGEST {
        return false;
    }
    let value = value.strip_suffix(b"!").unwrap_or(value);
    let digits = value.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (stem, number) = value.split_at(value.len() - digits);
    if digits > 1 && !COUNTING.starts_with(number) && !is_listed("hunter22", value) {
        return false;
    }
    if is_listed(RESPELLED, stem) {
        return true;
    }
    let is_plain = stem
        .iter()
        .all(|byte| byte.is_ascii_alphabetic() || b"-_. ".contains(byte));
    is_plain && words(stem).iter().all(|word| is_run_of_stock_words(word))
}

fn is_run_of_stock_words(letters: &str) -> bool {
    // Whether a run of stock words ends at each place.
    let mut ends = vec![false; letters.len() + 1];
    ends[0] = true;
    for end in 1..=letters.len() {
        ends[end] = (0..end).any(|start| ends[start] && is_listed(STOCK_WORDS, &letters[start..end]));
    }
    ends[letters.len()]
}
