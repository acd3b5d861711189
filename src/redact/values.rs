//! Tells a secret from what else follows a secret's name: code, references, placeholders, paths and labels.

use super::MARK;
use super::names::Name;
use super::randomness::{
    holds, is_generated, is_hex, is_listed, is_mixed_case, is_random, is_wordy, leading, pieces, words,
};

/// How a value was written, from the surest sign of a literal to the weakest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// `NAME=value`, `--name=value`, or a parameter of a URL or a connection string.
    Setting,
    Quoted,
    /// Unquoted and alone on the line with its name, as in YAML.
    Line,
    /// Unquoted within a line, where code has its variables.
    Bare,
    /// A string beside the name, as a default or the next argument is, or the other word of its line.
    Beside,
    /// Merely near the name.
    Nearby,
}

const SYMBOLS: &[u8] = b"!@#$%^&*~";
const KEYWORDS: &str = "true false null none nil undefined void string number boolean bool bytes text object unknown never \
    required optional empty unset missing invalid incorrect expired hidden masked redacted filtered enabled disabled \
    default auto always omit include inherit read write secret password passwd pass token value this self await async \
    function return yield typeof prompt provided accepted rejected verified changed updated deleted unchanged same-origin \
    plaintext hashed encrypted passwort kennwort wachtwoord senha";
const PLACEHOLDERS: &str = "your yours example sample placeholder changeme change replace insert here todo tbd dummy fake \
    mock redacted foo bar baz";
/// A value of words that holds one of these names a secret, or stands in for one.
const SUBJECTS: &str = "password passwords passwd passphrase pass pwd secret secrets token tokens key apikey credential \
    credentials auth authorization test";
const STOP_WORDS: &str =
    "the a an is are was be to too of for in on or and not must should with if no this that at by from de";

pub(super) fn is_secret(name: Name, form: Form, value: &[u8]) -> bool {
    if value == b"secret" {
        return name == Name::Password && matches!(form, Form::Setting | Form::Quoted);
    }
    if is_mashed(value) {
        return true;
    }
    value.len() >= 4
        && fits(name, form, value)
        && (form == Form::Quoted || !is_code(value, form))
        && is_literal(value)
        && !is_location(value)
        && (name == Name::Password && !is_wordy(value) || !is_relative_path(value))
        && !is_numeric_constant(value)
}

/// Whether a literal is secret enough for its name and form.
fn fits(name: Name, form: Form, value: &[u8]) -> bool {
    let has_space = value.contains(&b' ');
    let is_drawn = !has_space && value.is_ascii() && is_generated(value);
    match name {
        Name::Password if matches!(form, Form::Beside | Form::Bare) && is_memorable(value) => true,
        _ if form == Form::Beside => fits(name, Form::Nearby, value),
        // A list, as in the body of a macro.
        _ if form == Form::Nearby && value.contains(&b',') && !is_complex(value) => false,
        Name::Password if form == Form::Nearby => is_drawn || value.len() >= 8 && is_complex(value),
        Name::Secret if form == Form::Nearby && !is_hex(value) => is_drawn && value.len() >= 12,
        // A commit, beside the name of a branch or a file.
        Name::Doubtful if form == Form::Nearby && value.len() == 40 && is_hex(value) => false,
        _ if form == Form::Nearby => is_drawn && value.len() >= 16,
        Name::Token if form == Form::Setting && value.len() >= 12 && !has_space => {
            is_drawn || is_chosen(name, form, value)
        }
        Name::Token if form == Form::Setting && value.len() >= 8 && is_numbered(value, 2) => true,
        Name::Token if form != Form::Bare && value.len() >= 10 && is_numbered(value, 4) => true,
        Name::Token | Name::Doubtful | Name::Parameter | Name::Cookie => {
            let may_hold_signs = matches!(form, Form::Setting | Form::Quoted | Form::Line);
            value.len() >= 12
                && (is_drawn && (is_one_token(value) || may_hold_signs && is_random(value))
                    || may_hold_signs && is_complex(value) && !is_wordy(value))
                && !holds(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZa")
                && !words(value).last().is_some_and(|last| is_listed(SUBJECTS, last))
        }
        _ if is_drawn => true,
        Name::Authorization => false,
        _ if has_space => form == Form::Setting || is_phrase(name, value),
        _ => is_chosen(name, form, value),
    }
}

/// A secret that someone may have made up.
fn is_chosen(name: Name, form: Form, value: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    if !has(u8::is_ascii_alphabetic) && value.is_ascii() {
        let is_long = value.len() >= 10 && name == Name::Secret && matches!(form, Form::Setting | Form::Quoted);
        return value.iter().all(u8::is_ascii_digit) && (is_long || value.len() >= 6 && name == Name::Password);
    }
    if name != Name::Password && value.len() < 6 || is_variable_name(value) {
        return false;
    }
    let words = words(value);
    // Chinese, Japanese and Korean prose has no spaces to give it away. Nor has `not_set` or `too-short`.
    if form != Form::Setting && has(|byte| (0xe3..=0xed).contains(byte))
        || matches!(words.as_slice(), [first, _] if is_listed("not too", first)) && !has(u8::is_ascii_digit)
    {
        return false;
    }
    // `db-secret` and `password.required` are names. `my-secret-value` and `top-secret` are not.
    let is_about_secrets = match words.as_slice() {
        [first, ..] if is_listed("super top", first) => false,
        [first, .., last] if value.contains(&b'-') => {
            first != "secret" && is_listed(SUBJECTS, first) || is_listed(SUBJECTS, last)
        }
        _ => words.iter().any(|word| is_listed(SUBJECTS, word)),
    };
    let has_digit = has(u8::is_ascii_digit);
    match form {
        _ if is_complex(value) => true,
        Form::Setting => true,
        _ if value.len() >= 12 && value.iter().all(u8::is_ascii_alphabetic) && !is_wordy(value) => true,
        // A label, as in a table of translations.
        Form::Quoted if value[0].is_ascii_uppercase() && value[1..].iter().all(u8::is_ascii_lowercase) => false,
        Form::Quoted if has_digit => !is_about_secrets || name == Name::Password || value.len() >= 12,
        Form::Quoted => {
            !is_about_secrets
                && value.is_ascii()
                && (name == Name::Password || value.len() >= 12 && !value.contains(&b'.'))
        }
        _ if is_type_name(&words) => false,
        Form::Line if !has_digit => {
            let is_plain = value.iter().all(|&byte| byte.is_ascii_lowercase() || byte == b'-');
            name == Name::Password && value.len() >= 8 && is_plain && !is_about_secrets
        }
        Form::Line => value.len() >= 6 && (!is_about_secrets || value.len() >= 10),
        _ => has_digit && value.len() >= 7 && !is_about_secrets,
    }
}

/// A word and a number, a word with digits for letters, or four words and their hyphens, none of which speaks of secrets or types.
fn is_memorable(value: &[u8]) -> bool {
    let letters = leading(value, |byte| byte.is_ascii_alphabetic());
    let is_dated = letters >= 5
        && value.len() >= letters + 2
        && value[letters..]
            .iter()
            .all(|byte| byte.is_ascii_digit() || *byte == b'_');
    let is_respelled = value.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && value
            .split(|byte| !byte.is_ascii_digit())
            .filter(|number| !number.is_empty())
            .count()
            >= 2;
    let is_hyphenated =
        value.iter().all(|&byte| byte.is_ascii_lowercase() || byte == b'-') && pieces(value).count() >= 4;
    (is_dated || is_respelled || is_hyphenated) && value.len() >= 8 && !is_variable_name(value) && {
        let words = words(value);
        !is_type_name(&words) && !words.iter().any(|word| is_prose(word.as_bytes()))
    }
}

fn is_prose(word: &[u8]) -> bool {
    is_listed(STOP_WORDS, word) || is_listed(SUBJECTS, word) || is_listed(KEYWORDS, word)
}

/// One word of letters and some digits.
fn is_numbered(value: &[u8], fewest_digits: usize) -> bool {
    let digits = value.iter().filter(|byte| byte.is_ascii_digit()).count();
    value.iter().all(u8::is_ascii_alphanumeric) && (fewest_digits..value.len()).contains(&digits)
}

/// Letters, a symbol that no identifier has, and digits or jumbled case.
pub(super) fn is_complex(value: &[u8]) -> bool {
    let is_jumbled = || {
        let is_letters = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_alphabetic);
        value.len() >= 8
            && value.split(|byte| SYMBOLS.contains(byte)).all(is_letters)
            && is_mixed_case(value)
            && !is_wordy(value)
    };
    value.iter().any(u8::is_ascii_alphabetic)
        && (value.iter().any(u8::is_ascii_digit) || is_jumbled())
        && has_symbol(value)
        && !value.contains(&b' ')
        && !(value.len() >= 20 && is_wordy(value) && value.iter().all(|&byte| is_identifier(byte)))
}

fn has_symbol(value: &[u8]) -> bool {
    value.iter().any(|byte| SYMBOLS.contains(byte))
}

/// Drawn from the whole keyboard, as Django's keys are, so its brackets and signs are neither code nor a template.
fn is_mashed(value: &[u8]) -> bool {
    value.len() >= 24
        && SYMBOLS.iter().filter(|symbol| value.contains(symbol)).count() >= 4
        && value.iter().any(u8::is_ascii_digit)
        && !value.iter().any(|byte| b" \\[{.,|".contains(byte))
}

fn is_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

pub(super) fn is_generated_token(value: &[u8]) -> bool {
    is_one_token(value) && is_generated(value)
}

fn is_one_token(value: &[u8]) -> bool {
    value
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-+/=.~%:|".contains(byte))
        || has_symbol(value) && is_random(value)
}

/// A passphrase, and not a label or a message.
pub(super) fn is_phrase(name: Name, value: &[u8]) -> bool {
    let is_plain = value
        .iter()
        .all(|&byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b' ');
    value[0].is_ascii_alphanumeric()
        && value.is_ascii()
        && !pieces(value).any(is_prose)
        && (is_plain && name == Name::Password
            || !is_wordy(value) && pieces(value).any(|piece| piece.len() >= 5 && is_random(piece))
            || value.split(|&byte| byte == b' ').any(is_complex))
}

fn is_variable_name(value: &[u8]) -> bool {
    value.contains(&b'_')
        && value
            .iter()
            .all(|&byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

fn is_type_name(words: &[String]) -> bool {
    words.iter().any(|word| {
        is_listed(
            "array buffer string str bytes int uint utf base sha rsa ed ecdsa aes varchar char type arg param ref",
            word,
        )
    })
}

/// Neither a reference to a value, nor a stand-in for one, nor already masked.
pub(super) fn is_literal(value: &[u8]) -> bool {
    let is_masked = ["***", "...", "…", "•", MARK].iter().any(|mask| holds(value, mask));
    let is_placeholder = !is_generated(value) && words(value).iter().any(|word| is_listed(PLACEHOLDERS, word));
    // As in `required|min:8`.
    let is_rule = value.contains(&b'|') && pieces(value).any(|piece| is_listed("required nullable string", piece));
    let is_pattern = value.contains(&b'[') && ["a-z", "A-Z", "0-9"].iter().any(|range| holds(value, range));
    !is_masked
        && !is_pattern
        && !is_placeholder
        && !is_rule
        && !is_reference(value)
        && !is_listed(KEYWORDS, value)
        && is_not_example(value)
}

pub(super) fn is_not_example(value: &[u8]) -> bool {
    !["xxxxxx", "XXXXXX", "EXAMPLE"]
        .iter()
        .any(|filler| holds(value, filler))
        && !value.iter().all(|byte| b"xX0-".contains(byte))
}

fn is_reference(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        name.iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-.:>[]()/ ".contains(byte))
            && !(name.len() >= 8 && is_random(name))
    };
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
        value.starts_with(open.as_bytes()) || holds(value, open) && value.contains(&close) && !is_random(value)
    });
    is_template
        || match value {
            [b'{', .., b'}'] if is_complex(value) => false,
            [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']'] | [b'(', .., b')'] | [b'%', .., b'%'] => true,
            [b'&', b'#' | b'l', b'x' | b't' | b'6', ..] => true,
            [b'_', b'_', .., b'_', b'_'] | [b'%', _] | [b'-', b'-', ..] if !is_random(value) => true,
            [
                b'$' | b'@' | b'*' | b'&' | b'!' | b':' | b'<' | b'{' | b'[' | b'(' | b'#',
                name @ ..,
            ] => is_name(name),
            _ => {
                !is_random(value)
                    && (holds(value, "%s") || holds(value, "{}") || value.contains(&b'{') && value.ends_with(b"}"))
            }
        }
}

/// A path, a URL or a version, which say where a secret is or what package has its name.
fn is_location(value: &[u8]) -> bool {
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
        || ["arn:", "workspace:", "npm:", "file:", "env:"]
            .iter()
            .any(|scheme| value.starts_with(scheme.as_bytes()));
    is_path || is_url || is_version && !is_random(value)
}

/// As `projects/12/secrets/db` is.
fn is_relative_path(value: &[u8]) -> bool {
    let top = leading(value, |byte| byte.is_ascii_lowercase());
    matches!(&value[top..], [b'/', rest @ ..] if rest.contains(&b'/') && !is_mixed_case(rest) && !has_symbol(rest))
        && top >= 3
}

/// As `0x10100`, `8192u32` and `2026-01-02T03:04` are.
fn is_numeric_constant(value: &[u8]) -> bool {
    let value = value.strip_prefix(b"-").unwrap_or(value);
    let digits = leading(value, |byte| byte.is_ascii_digit());
    value[..leading(value, |byte| byte != b'_')]
        .strip_prefix(b"0x")
        .is_some_and(|hex| hex.len() <= 16 && is_hex(hex))
        || digits == 4 && matches!(value[digits..], [b'-', _, _, b'-', _, _, b'T', _, _, b':', ..])
        || digits > 0 && is_listed("u8 u16 u32 u64 i8 i16 i32 i64 usize l ul ms", &value[digits..])
}

/// An expression: a call, a member, an index, a generic type or an operation.
fn is_code(value: &[u8], form: Form) -> bool {
    let value = &value[leading(value, |byte| b"!&*([{<+-/\\".contains(&byte))..];
    let (head, rest) = value.split_at(leading(value, is_identifier));
    let is_applied = match rest {
        [b'.', next, ..] => next.is_ascii_alphabetic() || b"_$#".contains(next),
        [b'(' | b'[' | b'<', ..]
        | [b':', b':', ..]
        | [b'-' | b'=', b'>', ..]
        | [b'?' | b'!', b'.' | b'(' | b'[', ..] => true,
        [b'|', b'|', ..] | [b'&', b'&', ..] => true,
        [b',' | b';' | b')' | b'}' | b']' | b'?' | b'|' | b'+' | b'{' | b':', ..] => form != Form::Setting,
        _ => false,
    };
    let is_minified =
        head.len() <= 2 && rest.iter().filter(|byte| b".(),;[]{}=|&?:".contains(byte)).count() * 5 >= rest.len();
    let is_readable = (is_wordy(value) || head.len() >= 6 && is_wordy(head))
        && !value.ends_with(b"!")
        && !value.iter().any(|byte| b"@#%^~".contains(byte))
        && !pieces(value).any(|piece| piece.len() >= 20 && is_generated(piece));
    is_applied
        && (is_minified
            || value.ends_with(b"()")
            || holds(value, "->") && value.ends_with(b"]")
            || is_readable
            || !is_generated(value) && !is_complex(value))
}

/// For a token whose prefix or place already speaks for it: anything but words and filler.
pub(super) fn is_opaque_token(token: &[u8]) -> bool {
    let is_opaque = |piece: &[u8]| {
        let has_digit = piece.iter().any(u8::is_ascii_digit);
        piece.len() >= 16 && (has_digit || piece.iter().all(u8::is_ascii_uppercase))
            || piece.len() >= 32 && piece.iter().all(u8::is_ascii_lowercase)
            || piece.len() >= 10 && !is_wordy(piece)
    };
    let is_broken_up = token.len() >= 24 && token.contains(&b'-') && is_mixed_case(token) && !is_wordy(token);
    is_generated(token) || pieces(token).any(is_opaque) || is_broken_up
}

pub(super) fn is_bearer_token(token: &[u8]) -> bool {
    let digits = token.iter().filter(|byte| byte.is_ascii_digit()).count();
    // Prose has "Bearer token-based", but seldom three words in one.
    let is_made_up = digits >= 3 || pieces(token).count() >= 3 && !pieces(token).any(|word| word == b"based");
    is_opaque_token(token) || is_made_up && is_literal(token) && !is_variable_name(token)
}

/// Where a URL has its user, whose name may be short and odd.
pub(super) fn is_url_token(user: &[u8]) -> bool {
    if user.len() < 20 {
        is_random(user)
    } else {
        is_opaque_token(user)
    }
}

pub(super) fn ends_generated(token: &[u8]) -> bool {
    pieces(token).last().is_some_and(is_generated)
}

/// After a prompt, where a message may stand as well.
pub(super) fn is_typed_password(value: &[u8]) -> bool {
    is_secret(Name::Password, Form::Beside, value)
}

/// Between `user:` and `@`, where even a word is a password.
pub(super) fn is_url_password(value: &[u8]) -> bool {
    let is_port = value.len() <= 5 && value.iter().all(u8::is_ascii_digit)
        || matches!(
            value.get(leading(value, |byte| byte.is_ascii_digit())..),
            Some([b'?' | b'#' | b',', ..])
        ) && value.contains(&b'=');
    value.len() >= 3
        && !is_port
        && (is_literal(value) || value == b"secret")
        && !is_listed("pwd x-oauth-basic", value)
        && !(is_variable_name(value) && !is_hex(value) && !is_generated(value))
}
