//! Spells a re-aimed path so that a shell command keeps its meaning, whatever the new folder is called.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quoting {
    Bare,
    Single,
    Double,
    /// The body of a here-document, and whether the shell expands it.
    Document {
        expands: bool,
    },
}

impl Quoting {
    pub fn escape(self, text: &str) -> String {
        let is_special: fn(char) -> bool = match self {
            Self::Single => return text.replace('\'', r"'\''"),
            Self::Bare => |c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"/._-+:@%,=".contains(c),
            Self::Double => |c| "$`\\\"".contains(c),
            Self::Document { expands: true } => |c| "$`\\".contains(c),
            Self::Document { expands: false } => |_| false,
        };
        text.chars()
            .flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c]))
            .collect()
    }

    /// The quoting in force at the end of an unfinished command.
    pub fn after(command: &str) -> Self {
        let mut quoting = Self::Bare;
        // What each open parenthesis interrupted.
        let mut outer = Vec::new();
        let mut document: Option<(&str, bool)> = None;
        let mut rest = command;
        while let Some(character) = rest.chars().next() {
            let starts_word = command[..command.len() - rest.len()]
                .chars()
                .next_back()
                .is_none_or(char::is_whitespace);
            rest = &rest[character.len_utf8()..];
            match (quoting, character) {
                (Self::Single, '\'') | (Self::Double, '"') => quoting = Self::Bare,
                (Self::Single, _) => {}
                (_, '\\') => rest = &rest[rest.chars().next().map_or(0, char::len_utf8)..],
                (Self::Double, '$') if rest.starts_with('(') => {
                    outer.push(quoting);
                    (quoting, rest) = (Self::Bare, &rest[1..]);
                }
                (Self::Bare, '(') => outer.push(quoting),
                (Self::Bare, ')') => quoting = outer.pop().unwrap_or(Self::Bare),
                (Self::Bare, '\'') => quoting = Self::Single,
                (Self::Bare, '"') => quoting = Self::Double,
                (Self::Bare, '#') if starts_word => rest = &rest[rest.find('\n').unwrap_or(rest.len())..],
                (Self::Bare, '<') if rest.starts_with("<<") => rest = &rest[2..],
                (Self::Bare, '<') if rest.starts_with('<') => {
                    let word = rest[1..].trim_start_matches(['-', ' ']);
                    let word = word.split([' ', '\n', ';', '|', '>', ')']).next().unwrap_or_default();
                    let delimiter = word.trim_matches(['\'', '"', '\\']);
                    document = Some((delimiter, delimiter == word));
                }
                (Self::Bare, '\n') => {
                    let Some((delimiter, expands)) = document.take() else {
                        continue;
                    };
                    loop {
                        let Some((line, later)) = rest.split_once('\n') else {
                            return Self::Document { expands };
                        };
                        rest = later;
                        if line.trim_start_matches('\t') == delimiter {
                            break;
                        }
                    }
                }
                _ => {}
            }
        }
        quoting
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_shell_reads_the_path_back_in_every_context() {
        let path = "/a b/it's \"$HOME\" `x` (1);\\ 公";
        for (before, after) in [
            ("printf '%s\\n' ", ""),
            ("printf '%s\\n' '", "'"),
            ("printf '%s\\n' \"", "\""),
            ("# don't\nprintf '%s\\n' \"$(printf %s ", ")\""),
            ("cat <<EOF\n", "\nEOF"),
            ("cat <<'EOF'\n", "\nEOF"),
            (": <<'EOF'\ndon't\nEOF\nprintf '%s\\n' ", ""),
        ] {
            let command = format!("{before}{}{after}", Quoting::after(before).escape(path));
            let output = std::process::Command::new("sh")
                .args(["-c", &command])
                .output()
                .unwrap();
            assert_eq!(
                String::from_utf8_lossy(&output.stdout),
                format!("{path}\n"),
                "{command}"
            );
        }
    }
}
