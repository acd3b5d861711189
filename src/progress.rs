//! What long work says of itself while it runs.

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Replaces the one before it. Only someone who is watching needs it.
    Status(&'a str),
    /// Explains a silence, so it belongs in a log too.
    Notice(&'a str),
}

impl<'a> Progress<'a> {
    pub fn text(self) -> &'a str {
        let (Self::Status(text) | Self::Notice(text)) = self;
        text
    }
}
