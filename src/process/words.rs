//! Splits a typed command into an argv. No shell reads it, so only quotes are special.

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SplitError {
    #[error("a quote is not closed")]
    OpenQuote,
    /// Passed on as an argument, `&&` would silently drop the rest of the user's check.
    #[error("no shell reads the command, so {0} needs one: sh -c '…'")]
    ShellOperator(String),
}

/// A backslash escapes only `"` and itself, and only between double quotes, so Windows paths and patterns stay whole.
pub fn split_words(line: &str) -> Result<Vec<String>, SplitError> {
    let mut words = Vec::new();
    let mut characters = line.chars().peekable();
    loop {
        while characters.next_if(|next| next.is_whitespace()).is_some() {}
        if characters.peek().is_none() {
            return Ok(words);
        }
        let (mut word, mut has_quotes) = (String::new(), false);
        while let Some(character) = characters.next_if(|next| !next.is_whitespace()) {
            if !matches!(character, '\'' | '"') {
                word.push(character);
                continue;
            }
            has_quotes = true;
            loop {
                match characters.next().ok_or(SplitError::OpenQuote)? {
                    closing if closing == character => break,
                    '\\' if character == '"' => {
                        word.push(characters.next_if(|next| matches!(next, '"' | '\\')).unwrap_or('\\'))
                    }
                    other => word.push(other),
                }
            }
        }
        if !has_quotes && is_shell_operator(&word) {
            return Err(SplitError::ShellOperator(word));
        }
        words.push(word);
    }
}

fn is_shell_operator(word: &str) -> bool {
    let redirection = word.strip_prefix(['1', '2']).unwrap_or(word);
    word.ends_with(';')
        || word.contains("&&")
        || matches!(word, "&" | "|" | "||" | "<")
        || matches!(redirection, ">" | ">>" | ">&1" | ">&2")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_words_and_a_bare_backslash_stays() {
        let words = split_words(r#" sh -c 'a && b'  "say \"hi\" \n" bin\check.cmd '' x"y z" "#).unwrap();
        assert_eq!(
            words,
            ["sh", "-c", "a && b", r#"say "hi" \n"#, r"bin\check.cmd", "", "xy z"]
        );
    }

    #[test]
    fn what_needs_a_shell_is_refused() {
        assert_eq!(split_words("a 'b"), Err(SplitError::OpenQuote));
        assert_eq!(split_words("a 2>&1"), Err(SplitError::ShellOperator("2>&1".into())));
        assert_eq!(split_words("a '&&'").unwrap(), ["a", "&&"]);
    }
}
