//! What the match of a pattern in the shape table must pass. Its place speaks for it, so little is asked.

use super::candidate::{Candidate, Form};
use super::names::Name;
use super::randomness::{is_generated, is_hex, is_listed, is_mixed_case, is_random, is_wordy, leading, pieces};
use super::values::{is_literal, is_location, is_uuid, is_variable_name};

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
    Candidate::new(Name::Password, Form::Beside, value).is_secret()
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

/// After `login`, where a user, a host or the id of a session may stand as well.
pub(super) fn is_login_token(value: &[u8]) -> bool {
    is_generated(value) && is_literal(value) && !is_uuid(value) && !is_location(value)
}

/// After a flag of one letter, which git and Docker give the ids of commits and containers.
pub(super) fn is_flag_token(value: &[u8]) -> bool {
    const ID_DIGITS: [usize; 2] = [40, 64];
    if is_hex(value) {
        return is_generated(value) && !ID_DIGITS.contains(&value.len());
    }
    is_random(value)
}

/// After `-p` and its like in any command, where a port, a package or a folder is more likely.
pub(super) fn is_flag_password(value: &[u8]) -> bool {
    let is_address = value.iter().any(|byte| b"./:=".contains(byte));
    !is_address
        && value.iter().any(u8::is_ascii_uppercase)
        && value.iter().any(u8::is_ascii_lowercase)
        && is_typed_password(value)
}
