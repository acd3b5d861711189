//! Content blocks. They may have extra members, and a block of an unknown type is accepted unchecked.

use crate::cassette::shape::Field;
use crate::error::Result;
use crate::json::Items;

const MEDIA_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/webp", "image/gif"];

/// Checks a list of blocks, and the content of its tool results to any depth.
pub fn check(list: &Field) -> Result<()> {
    for block in list.items()? {
        let mut open = Vec::from_iter(check_block(&block)?.map(Iterator::enumerate));
        while let Some(rest) = open.last_mut() {
            match rest.next() {
                Some((index, inner)) => {
                    let content = check_block(&list.nested(inner, open.len(), index))?;
                    open.extend(content.map(Iterator::enumerate));
                }
                None => {
                    open.pop();
                }
            }
        }
    }
    Ok(())
}

/// Gives the blocks inside a tool result.
fn check_block<'d>(block: &Field<'_, 'd>) -> Result<Option<Items<'d>>> {
    let kind = block
        .get("type")
        .name()
        .map_err(|_| block.refuse("must be a typed content block"))?;
    let strings = |names: &[&'static str]| names.iter().try_for_each(|name| block.get(name).string().map(drop));
    match kind.as_bytes() {
        b"text" | b"reasoning" => strings(&["text"])?,
        b"image" => check_attachment(&block.get("attachment"))?,
        b"tool-call" => strings(&["id", "name", "arguments"])?,
        b"tool-result" => {
            strings(&["toolCallId"])?;
            let content = block.get("content").array()?;
            block.get("isError").optional(Field::boolean)?;
            return Ok(Some(content.items()));
        }
        _ => {}
    }
    Ok(None)
}

fn check_attachment(attachment: &Field) -> Result<()> {
    attachment.object()?;
    attachment.get("attachmentId").name()?;
    let media_type = attachment.get("mediaType");
    if !MEDIA_TYPES.iter().any(|known| media_type.is(known)) {
        return Err(media_type.refuse("is unsupported"));
    }
    attachment.get("bytes").count()?;
    attachment.get("width").ordinal()?;
    attachment.get("height").ordinal()?;
    attachment.get("name").optional(Field::string).map(drop)
}
