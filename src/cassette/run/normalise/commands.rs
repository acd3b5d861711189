//! Which programs a shell command runs. Only that tells a listing or a hash from a file's content.

use std::mem::take;

/// Words that stand before the program that does the work.
const LAUNCHERS: [&str; 14] = [
    "!", "{", "command", "do", "else", "env", "if", "npx", "sudo", "then", "time", "until", "while", "xargs",
];

/// A program, without its folder, and its arguments.
pub struct Invocation {
    pub program: String,
    pub arguments: Vec<String>,
}

impl Invocation {
    pub fn has_short_option(&self, letters: &[char]) -> bool {
        let is_short = |word: &&String| word.starts_with('-') && !word.starts_with("--");
        self.arguments
            .iter()
            .filter(is_short)
            .any(|word| word.contains(letters))
    }
}

#[derive(Default)]
struct Splitter {
    found: Vec<Invocation>,
    words: Vec<String>,
    word: String,
}

impl Splitter {
    fn end_word(&mut self) {
        if !self.word.is_empty() {
            self.words.push(take(&mut self.word));
        }
    }

    fn end_invocation(&mut self) {
        self.end_word();
        let is_prefix = |word: &String| LAUNCHERS.contains(&word.as_str()) || word.contains('=');
        let mut words = take(&mut self.words).into_iter().skip_while(is_prefix);
        if let Some(path) = words.next() {
            self.found.push(Invocation {
                program: path.rsplit('/').next().unwrap_or_default().to_owned(),
                arguments: words.collect(),
            });
        }
    }
}

/// Follows quotes, pipes, lists and `$(…)`. The lines of a here-document come out as unknown programs.
pub fn invocations(command: &str) -> Vec<Invocation> {
    let mut splitter = Splitter::default();
    let mut quote = None;
    // What each open parenthesis interrupted.
    let mut outer = Vec::new();
    let mut characters = command.chars().peekable();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some('\''), _) => splitter.word.push(character),
            (_, '\\') => splitter.word.extend(characters.next().filter(|&next| next != '\n')),
            (_, '$') if characters.next_if_eq(&'(').is_some() => {
                splitter.end_word();
                outer.push((quote.take(), take(&mut splitter.words)));
            }
            (Some(_), _) => splitter.word.push(character),
            (None, '\'' | '"') => quote = Some(character),
            (None, '(') => outer.push((None, take(&mut splitter.words))),
            (None, ')') => {
                splitter.end_invocation();
                (quote, splitter.words) = outer.pop().unwrap_or_default();
            }
            (None, '&') if splitter.word.ends_with('>') => splitter.word.push(character),
            (None, ';' | '&' | '|' | '\n' | '`') => splitter.end_invocation(),
            (None, ' ' | '\t' | '\r') => splitter.end_word(),
            (None, _) => splitter.word.push(character),
        }
    }
    splitter.end_invocation();
    splitter.found
}
