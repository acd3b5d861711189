use napi_derive::napi;

/// Shows control, format and separator characters, line breaks included, as `\u{001b}`.
#[napi(catch_unwind)]
pub fn escape_text(text: String) -> String {
    crate::terminal::escape(&text).into_owned()
}

/// Like `escapeText`, but line feeds and tabs stay.
#[napi(catch_unwind)]
pub fn escape_lines(text: String) -> String {
    crate::terminal::escape_lines(&text)
}

/// A size for people, such as `1.5 MB`.
#[napi(catch_unwind)]
pub fn format_bytes(count: f64) -> String {
    crate::terminal::bytes(count as u64)
}
