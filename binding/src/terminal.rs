use napi_derive::napi;

/// Shows control, format and separator characters, line breaks included, as `\u{001b}`.
#[napi(catch_unwind)]
pub fn escape_text(text: String) -> String {
    retake_core::terminal::escape(&text).into_owned()
}

/// Like `escapeText`, but line feeds and tabs stay.
#[napi(catch_unwind)]
pub fn escape_lines(text: String) -> String {
    retake_core::terminal::escape_lines(&text)
}
