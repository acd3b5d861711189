//! What a value looks like. Nothing here decides: [`super::rules`] does, in terms of these.

use super::MARK;
use super::names::is_descriptor;
use super::randomness::{
    each_word, has_jumbled_case, holds, is_generated, is_hex, is_listed, is_mixed_case, is_random, is_wordy, leading,
    pieces, words,
};

const SYMBOLS: &[u8] = b"!@#$%^&*~";
const KEYWORDS: &str = "true false null none nil undefined void string number boolean bool bytes text object unknown never \
    required optional empty unset missing invalid incorrect expired hidden masked redacted filtered enabled disabled \
    default auto always omit include inherit read write secret password passwd pass token value this self await async \
    function return yield typeof prompt provided accepted rejected verified changed updated deleted unchanged same-origin \
    plaintext hashed encrypted sensitive concealed securestring configured generated passwort kennwort wachtwoord senha";
const PLACEHOLDERS: &str = "your yours example sample placeholder changeme change replace insert here todo tbd dummy fake \
    mock redacted xxx xxxx xxxxx foo bar baz";
/// A value of words that holds one of these names a secret, or stands in for one.
const SUBJECTS: &str = "password passwords passwd passphrase pass pwd secret secrets token tokens key apikey credential \
    credentials auth authorization test";
const STOP_WORDS: &str =
    "the a an is are was be to too of for in on or and not must should with if no this that at by from de";

/// A wallet's recovery phrase has at least this many words, each of these lengths.
const FEWEST_LISTED_WORDS: usize = 12;
const LISTED_WORD_LENGTHS: std::ops::RangeInclusive<usize> = 3..=8;
/// Frameworks draw keys of at least this length from the whole keyboard, so they hold several kinds of symbol.
const SHORTEST_KEYBOARD_KEY: usize = 24;
const FEWEST_KINDS_OF_SYMBOL: usize = 4;
/// Shorter text may lack common pairs of letters by chance.
const SHORTEST_JUMBLE: usize = 8;
/// From this length, words joined by `_` and `$` are an identifier that a compiler made.
const SHORTEST_MANGLED_NAME: usize = 20;
/// A shorter word before a number is a unit or an algorithm, as in `utf16`.
const SHORTEST_STEM: usize = 5;
pub(super) const FEWEST_PHRASE_WORDS: usize = 4;

pub(super) fn has_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
}

pub(super) fn is_lower_case_words(value: &[u8], separator: u8) -> bool {
    value.iter().all(|&byte| byte.is_ascii_lowercase() || byte == separator)
}

pub(super) fn is_word_list(value: &[u8]) -> bool {
    // The last word may have been cut with the sample.
    let is_listed_word = |word: &[u8]| LISTED_WORD_LENGTHS.contains(&word.len()) && word != b"the" && word != b"and";
    is_lower_case_words(value, b' ')
        && pieces(value).take_while(|word| is_listed_word(word)).count() >= FEWEST_LISTED_WORDS
}

pub(super) fn uses_whole_keyboard(value: &[u8]) -> bool {
    value.len() >= SHORTEST_KEYBOARD_KEY
        && has_digit(value)
        && SYMBOLS.iter().filter(|symbol| value.contains(symbol)).count() >= FEWEST_KINDS_OF_SYMBOL
        && !value.iter().any(|byte| b" \\[{.,|".contains(byte))
}

/// Letters, a symbol that no identifier has, and digits or jumbled case.
pub(super) fn mixes_letters_and_symbols(value: &[u8]) -> bool {
    if !has_symbol(value) || value.contains(&b' ') || !value.iter().any(u8::is_ascii_alphabetic) {
        return false;
    }
    if value.len() >= SHORTEST_MANGLED_NAME && is_wordy(value) && value.iter().all(|&byte| is_identifier(byte)) {
        return false;
    }
    let is_letter_or_sign = |byte: &u8| byte.is_ascii_alphabetic() || SYMBOLS.contains(byte) || b"-_+?".contains(byte);
    has_digit(value)
        || (value.len() >= SHORTEST_JUMBLE
            && value[0].is_ascii_alphabetic()
            && value.iter().all(is_letter_or_sign)
            && is_mixed_case(value)
            && (!is_wordy(value) || has_jumbled_case(value)))
}

/// As a password generator draws them. Code and templates have dots, commas, or a bracket at their end.
pub(super) fn is_random_with_signs(value: &[u8]) -> bool {
    let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric();
    value.first().is_some_and(is_word_byte)
        && !matches!(value.last(), Some(b')' | b']' | b'}' | b'>' | b'('))
        && !value.iter().all(|&byte| is_identifier(byte) || byte == b'-')
        && !value
            .iter()
            .any(|byte| !byte.is_ascii_graphic() || b".,;/".contains(byte))
        && (has_digit(value) || has_symbol(value))
        && value.iter().any(u8::is_ascii_uppercase)
        && value.iter().any(u8::is_ascii_lowercase)
        && (!is_wordy(value) || has_jumbled_case(value))
}

/// As `Dragon9931` and `maple-Harbor-4` are.
pub(super) fn is_word_and_number(value: &[u8]) -> bool {
    let (stem, number) = value.split_at(leading(value, |byte| {
        byte.is_ascii_alphabetic() || b"-_".contains(&byte)
    }));
    let fewest_digits = if stem.len() >= 2 * SHORTEST_STEM - 1 { 1 } else { 2 };
    stem.len() >= SHORTEST_STEM
        && stem[0].is_ascii_alphabetic()
        && number.len() >= fewest_digits
        && number.iter().all(|byte| byte.is_ascii_digit() || *byte == b'_')
}

/// The password of `user:password` or `user/password`, and otherwise the whole value.
pub(super) fn without_user(value: &[u8]) -> &[u8] {
    match &value[leading(value, |byte| byte.is_ascii_alphanumeric())..] {
        [b':' | b'/', password @ ..] => password,
        _ => value,
    }
}

/// As `db-password:latest` is.
pub(super) fn is_versioned_name(value: &[u8]) -> bool {
    let (name, version) = value.split_at(leading(value, |byte| byte != b':'));
    version == b":latest" || (matches!(version, [b':', b'1'..=b'9']) && is_wordy(name))
}

/// As `s3cr3t` has.
pub(super) fn has_digits_for_letters(value: &[u8]) -> bool {
    let numbers = value
        .split(|byte| !byte.is_ascii_digit())
        .filter(|number| !number.is_empty());
    value.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-') && numbers.count() >= 2 && !is_hex(value)
}

pub(super) fn is_hyphenated_phrase(value: &[u8]) -> bool {
    is_lower_case_words(value, b'-') && pieces(value).count() >= FEWEST_PHRASE_WORDS
}

/// A word that a message or a label about secrets would use.
pub(super) fn is_prose(word: &[u8]) -> bool {
    is_listed(STOP_WORDS, word) || is_subject(word) || is_keyword(word)
}

pub(super) fn is_stop_word(word: &[u8]) -> bool {
    is_listed(STOP_WORDS, word)
}

pub(super) fn is_subject(word: impl AsRef<[u8]>) -> bool {
    is_listed(SUBJECTS, word)
}

pub(super) fn is_keyword(value: &[u8]) -> bool {
    is_listed(KEYWORDS, value)
}

/// `db-secret` and `password.required` do. `my-secret-value` and `top-secret` do not.
pub(super) fn names_a_secret(value: &[u8]) -> bool {
    match words(value).as_slice() {
        [first, ..] if is_listed("super top", first) => false,
        [first, .., last] if value.contains(&b'-') => (first != "secret" && is_subject(first)) || is_subject(last),
        words => words.iter().any(is_subject),
    }
}

/// One word of letters and some digits.
pub(super) fn has_letters_and_digits(value: &[u8], fewest_digits: usize) -> bool {
    let digits = value.iter().filter(|byte| byte.is_ascii_digit()).count();
    value.iter().all(u8::is_ascii_alphanumeric) && (fewest_digits..value.len()).contains(&digits)
}

/// Has only the signs that encoded tokens have, or is random throughout.
pub(super) fn is_one_token(value: &[u8]) -> bool {
    let is_token_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+/=.~%:|".contains(byte);
    value.iter().all(is_token_byte) || (has_symbol(value) && is_random(value))
}

/// As `ada2@example.test` and `package@1.2` are.
pub(super) fn is_address(value: &[u8]) -> bool {
    let is_host = |host: &[u8]| host.contains(&b'.') && !has_symbol(host);
    value
        .iter()
        .position(|&byte| byte == b'@')
        .is_some_and(|at| is_host(&value[at + 1..]))
}

/// As `jid=4f2a`, `(req=0x7f` and `RequestId:4f2a` are, and padded base64 is not.
pub(super) fn is_assignment(value: &[u8]) -> bool {
    let value = &value[leading(value, |byte| b"([{".contains(&byte))..];
    let (name, rest) = value.split_at(leading(value, |byte| {
        byte.is_ascii_alphabetic() || b"_-.".contains(&byte)
    }));
    let is_lower_case = !name.iter().any(u8::is_ascii_uppercase);
    match rest {
        [b'=', b'=', ..] => false,
        [b'=', _, ..] if is_lower_case => name.len() >= 2,
        [b'=' | b':', _, ..] => is_descriptor(name),
        _ => false,
    }
}

/// As `billing/db` and `tls-cert-2` are: a name in a namespace, or one that says what kind of thing it names.
pub(super) fn is_resource_name(value: &[u8]) -> bool {
    const KINDS: &str = "tls ssl cert certs creds registry config deploy";
    let is_name_byte = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-./".contains(byte);
    value.iter().all(is_name_byte)
        && (value.contains(&b'/') || (value.contains(&b'-') && pieces(value).any(|word| is_listed(KINDS, word))))
        && is_wordy(value)
        && !is_generated(value)
}

/// As Java prints an object that has no text of its own: `org.app.Login@4f2a9c1d`, `[C@4f2a9c1d`.
pub(super) fn is_object_address(value: &[u8]) -> bool {
    let (class, address) = value.split_at(leading(value, |byte| byte != b'@'));
    let is_class =
        matches!(class, b"[C" | b"[B") || (class.iter().filter(|&&byte| byte == b'.').count() >= 2 && is_wordy(class));
    is_class && (7..=9).contains(&address.len()) && is_hex(&address[1..])
}

/// Words and the hash that a tool added to make them unique, as in `DbSecretA9E538D8` and `auth-7d9f8b6c5-x2x4z`.
pub(super) fn is_name_with_suffix(value: &[u8]) -> bool {
    const HASH_DIGITS: usize = 8;
    const POD_ALPHABET: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
    let is_words = |stem: &[u8]| stem.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'-') && is_wordy(stem);
    let (stem, hash) = value.split_at(value.len().saturating_sub(HASH_DIGITS));
    if hash.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')) && hash.iter().any(u8::is_ascii_uppercase) {
        return is_words(stem) && each_word(stem).count() >= 2 && !has_jumbled_case(stem);
    }
    let mut parts = value.rsplitn(3, |&byte| byte == b'-');
    let (Some(pod), Some(set), Some(stem)) = (parts.next(), parts.next(), parts.next()) else {
        return false;
    };
    pod.len() == 5
        && pod
            .iter()
            .all(|byte| POD_ALPHABET.contains(byte) || byte.is_ascii_digit())
        && (8..=10).contains(&set.len())
        && is_words(stem)
}

pub(super) fn is_uuid(value: &[u8]) -> bool {
    is_hex(value) && pieces(value).map(<[u8]>::len).eq([8, 4, 4, 4, 12])
}

/// Several words, none of which a message would use.
pub(super) fn is_phrase(value: &[u8]) -> bool {
    value.first().is_some_and(u8::is_ascii_alphanumeric) && value.is_ascii() && !pieces(value).any(is_prose)
}

/// Whether one of several words is beyond what prose has.
pub(super) fn has_strong_word(value: &[u8]) -> bool {
    let has_random_word = pieces(value).any(|piece| piece.len() >= SHORTEST_STEM && is_random(piece));
    (has_random_word && !is_wordy(value)) || value.split(|&byte| byte == b' ').any(mixes_letters_and_symbols)
}

pub(super) fn is_masked(value: &[u8]) -> bool {
    !value.iter().all(u8::is_ascii_alphanumeric) && [MARK, "***", "...", "…", "•"].iter().any(|mask| holds(value, mask))
}

pub(super) fn is_placeholder(value: &[u8]) -> bool {
    !is_not_example(value)
        || (each_word(value).any(|word| word.len() >= "foo".len() && is_listed(PLACEHOLDERS, word))
            && !is_generated(value))
}

/// As `required|min:8` and `^[a-z]+$` are.
pub(super) fn is_validation(value: &[u8]) -> bool {
    let is_rule = value.contains(&b'|') && pieces(value).any(|piece| is_listed("required nullable string", piece));
    let is_pattern = value.contains(&b'[') && ["a-z", "A-Z", "0-9"].iter().any(|range| holds(value, range));
    is_rule || is_pattern
}

/// Neither a reference to a value, nor a stand-in for one, nor already masked.
pub(super) fn is_literal(value: &[u8]) -> bool {
    !(is_masked(value) || is_placeholder(value) || is_validation(value) || is_reference(value) || is_keyword(value))
}

pub(super) fn is_not_example(value: &[u8]) -> bool {
    !["xxxxxx", "XXXXXX", "EXAMPLE"]
        .iter()
        .any(|filler| holds(value, filler))
        && !value.iter().all(|byte| b"xX0-".contains(byte))
}

pub(super) fn is_reference(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        name.iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-.:>[]()/ ".contains(byte))
            && !(name.len() >= 8 && is_random(name))
    };
    // Most values have no sign by which to refer to anything.
    if value.iter().all(u8::is_ascii_alphanumeric) {
        return false;
    }
    let is_template = [
        ("${", b'}'),
        ("{{", b'}'),
        ("#{", b'}'),
        ("$(", b')'),
        ("%(", b')'),
        ("<%", b'>'),
    ]
    .iter()
    .any(|&(open, close)| {
        value.starts_with(open.as_bytes()) || (holds(value, open) && value.contains(&close) && !is_random(value))
    });
    let reads_environment = ["process.env.", "import.meta.env.", "Deno.env.", "Bun.env.", "$env:"]
        .iter()
        .any(|start| value.starts_with(start.as_bytes()));
    is_template
        || reads_environment
        || match value {
            [b'{', .., b'}'] if mixes_letters_and_symbols(value) => false,
            [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']'] | [b'(', .., b')'] | [b'%', .., b'%'] => true,
            [b'&', b'#' | b'l', b'x' | b't' | b'6', ..] => true,
            [b'_', b'_', .., b'_', b'_'] | [b'%', _] | [b'-', b'-', ..] if !is_random(value) => true,
            [
                b'$' | b'@' | b'*' | b'&' | b'!' | b':' | b'<' | b'{' | b'[' | b'(' | b'#',
                name @ ..,
            ] => is_name(name),
            _ => {
                !is_random(value)
                    && (holds(value, "%s") || holds(value, "{}") || (value.contains(&b'{') && value.ends_with(b"}")))
            }
        }
}

/// A path, a URL or a version, which say where a secret is or what package has its name.
pub(super) fn is_location(value: &[u8]) -> bool {
    if !value.iter().any(|byte| matches!(byte, b'.' | b'/' | b':' | b'~')) {
        return false;
    }
    let is_version = value.contains(&b'.') && {
        let number = &value[leading(value, |byte| b"^~<>= v".contains(&byte))..];
        matches!(
            number.get(leading(number, |byte| byte.is_ascii_digit())..),
            Some([b'.', b'0'..=b'9' | b'x', ..])
        ) && number[0] != b'.'
    };
    let is_path = match value {
        [b'/', rest @ ..] => {
            let top = &rest[..leading(rest, |byte| byte != b'/')];
            is_listed("tmp var etc usr opt run home root mnt srv app private users", top) || !is_random(value)
        }
        [b'.' | b'~', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] | [_, b':', b'\\' | b'/', ..] => true,
        _ => value.rsplit(|&byte| byte == b'.').next().is_some_and(|ending| {
            ending.len() < value.len() && is_listed("pem key json txt yaml yml js mjs ts py rs go html crt", ending)
        }),
    };
    let is_url = holds(value, "://")
        || ["arn:", "vault:", "secretref:", "workspace:", "npm:", "file:", "env:"]
            .iter()
            .any(|scheme| value.starts_with(scheme.as_bytes()));
    is_path || is_url || (is_version && !is_random(value))
}

/// As `projects/12/secrets/db` is.
pub(super) fn is_relative_path(value: &[u8]) -> bool {
    let top = leading(value, |byte| byte.is_ascii_lowercase());
    matches!(&value[top..], [b'/', rest @ ..] if rest.contains(&b'/') && !is_mixed_case(rest) && !has_symbol(rest))
        && top >= 3
}

/// As `0x10100`, the address of a contract, `8192u32` and `2026-01-02T03:04` are.
pub(super) fn is_numeric_constant(value: &[u8]) -> bool {
    let value = value.strip_prefix(b"-").unwrap_or(value);
    let digits = leading(value, |byte| byte.is_ascii_digit());
    value[..leading(value, |byte| byte != b'_')]
        .strip_prefix(b"0x")
        .is_some_and(|hex| (hex.len() <= 16 || hex.len() == 40) && is_hex(hex))
        || (digits == 4 && matches!(value[digits..], [b'-', _, _, b'-', _, _, b'T', _, _, b':', ..]))
        || (digits > 0 && is_listed("u8 u16 u32 u64 i8 i16 i32 i64 usize l ul ms", &value[digits..]))
}

/// An expression: a call, a member, an index, a generic type or an operation.
pub(super) fn is_code(value: &[u8], is_setting: bool) -> bool {
    let value = &value[leading(value, |byte| b"!&*([{<+-/\\".contains(&byte))..];
    let (head, rest) = value.split_at(leading(value, is_identifier));
    let is_applied = match rest {
        [b'.', next, ..] => next.is_ascii_alphabetic() || b"_$#".contains(next),
        [b'(' | b'[' | b'<', ..]
        | [b':', b':', ..]
        | [b'-' | b'=', b'>', ..]
        | [b'?' | b'!', b'.' | b'(' | b'[', ..] => true,
        [b'|', b'|', ..] | [b'&', b'&', ..] => true,
        [b',' | b';' | b')' | b'}' | b']' | b'?' | b'|' | b'+' | b'{' | b':', ..] => !is_setting,
        _ => false,
    };
    let is_minified =
        head.len() <= 2 && rest.iter().filter(|byte| b".(),;[]{}=|&?:".contains(byte)).count() * 5 >= rest.len();
    let is_readable = (is_wordy(value) || (head.len() >= 6 && is_wordy(head)))
        && !value.ends_with(b"!")
        && (holds(value, ".#") || !value.iter().any(|byte| b"@#%^~".contains(byte)))
        && !pieces(value).any(|piece| piece.len() >= 20 && is_generated(piece));
    is_applied
        && (is_minified
            || value.ends_with(b"()")
            || (holds(value, "->") && value.ends_with(b"]"))
            || is_readable
            || (!is_generated(value) && !mixes_letters_and_symbols(value)))
}

pub(super) fn is_type_name(value: &[u8]) -> bool {
    !has_jumbled_case(value) && each_word(value).any(|word| {
        is_listed(
            "array buffer string str bytes int uint utf base sha rsa ed ecdsa aes md argon pbkdf hs rs v varchar char type arg param ref",
            word,
        )
    })
}

pub(super) fn is_variable_name(value: &[u8]) -> bool {
    value.contains(&b'_')
        && value
            .iter()
            .all(|&byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

fn has_symbol(value: &[u8]) -> bool {
    value.iter().any(|byte| SYMBOLS.contains(byte))
}

fn is_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}
