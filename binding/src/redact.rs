use napi::Env;
use napi::bindgen_prelude::{Array, Uint32Array, Utf16String};
use napi_derive::napi;

use super::bridge::call;
use retake_core::json::Text;
use retake_core::redact::Redactor;
use retake_core::wire::from_json;

/// Three numbers for each secret: its start and its end in code units, and the `Encoding` of its mark.
/// Copying the text back would cost more than searching it.
/// It comes in slices that split no pair, since a whole copy in UTF-16 would too.
#[napi(ts_args_type = "slices: string[], options: string")]
pub fn find_secrets(env: &Env, slices: Array, options: String) -> napi::Result<Uint32Array> {
    let mut bytes = Vec::new();
    for index in 0..slices.len() {
        if let Some(slice) = slices.get::<Utf16String>(index)? {
            append_wtf8(&slice, &mut bytes);
        }
    }
    call(env, || {
        let redactor = Redactor::new(&from_json("redact options", &options)?)?;
        let (mut byte, mut unit) = (0, 0);
        let mut edges = Vec::new();
        for found in redactor.find(&bytes) {
            for edge in [found.span.start, found.span.end] {
                unit += count_units(&bytes[byte..edge]);
                byte = edge;
                edges.push(unit);
            }
            edges.push(found.encoding as u32);
        }
        Ok(Uint32Array::new(edges))
    })
}

/// Lone surrogates survive. Blocks of ASCII, which most text is, are narrowed at once.
fn append_wtf8(mut units: &[u16], bytes: &mut Vec<u8>) {
    const BLOCK: usize = 64;
    bytes.reserve(units.len());
    while !units.is_empty() {
        let mut length = units.len().min(BLOCK);
        if units[..length].iter().fold(0, |bits, unit| bits | unit) < 0x80 {
            bytes.extend(units[..length].iter().map(|&unit| unit as u8));
        } else {
            // A pair stays in one block.
            length += usize::from(units.get(length).is_some_and(|next| (0xdc00..0xe000).contains(next)));
            bytes.extend_from_slice(Text::from_utf16(&units[..length]).as_bytes());
        }
        units = &units[length..];
    }
}

fn count_units(wtf8: &[u8]) -> u32 {
    let units = |&byte: &u8| u8::from(byte & 0xc0 != 0x80) + u8::from(byte >= 0xf0);
    // Sums that fit in a byte are vectorised.
    wtf8.chunks(96)
        .map(|chunk| u32::from(chunk.iter().map(units).sum::<u8>()))
        .sum()
}
