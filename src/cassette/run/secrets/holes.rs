//! Describes where secrets stand in a text, so that they can be found in the same text with other values.

use std::ops::Range;

use crate::cassette::run::format::Hole;
use crate::cassette::run::normalise::splice;
use crate::json::Digest;

/// `spans` are in order, apart, and each within a line. Each comes with its secret's number.
pub fn describe(text: &str, spans: &[(Range<usize>, u32)]) -> Vec<Hole> {
    let mut holes = Vec::new();
    let (mut line, mut done) = (0, 0);
    for (index, (span, secret)) in spans.iter().enumerate() {
        let skipped = &text[done..span.start];
        line += skipped.matches('\n').count();
        let gap = skipped.rsplit('\n').next().unwrap_or_default().len();
        let next = spans.get(index + 1).map(|(next, _)| next.start);
        let following = &text[span.end..next.unwrap_or(text.len())];
        let (until, rest) = match following.find('\n') {
            Some(length) => (None, length),
            None if next.is_none() => (None, following.len()),
            None => {
                let until = following.chars().next();
                (
                    until,
                    text[span.clone()].chars().filter(|&it| Some(it) == until).count(),
                )
            }
        };
        holes.push(Hole {
            secret: *secret,
            line: line as u32,
            gap: gap as u32,
            until,
            rest: rest as u32,
        });
        done = span.end;
    }
    holes
}

/// The stretch of `text` that each hole covers. `None` if the text has another shape, or leaves a hole empty.
pub fn find(text: &str, holes: &[Hole]) -> Option<Vec<Range<usize>>> {
    let end_of_line = |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length);
    let mut spans = Vec::new();
    let (mut line, mut done, mut line_end) = (0, 0, end_of_line(0));
    for hole in holes {
        while line < hole.line {
            done = Some(line_end + 1).filter(|&start| start <= text.len())?;
            line_end = end_of_line(done);
            line += 1;
        }
        let start = done + hole.gap as usize;
        let rest = text.get(start..line_end)?;
        let length = match hole.until {
            Some(until) => rest.match_indices(until).nth(hole.rest as usize)?.0,
            None => rest.len().checked_sub(hole.rest as usize)?,
        };
        if length == 0 || !rest.is_char_boundary(length) {
            return None;
        }
        done = start + length;
        spans.push(start..done);
    }
    Some(spans)
}

pub fn digest_without(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> Digest {
    Digest::of(splice(text, spans.into_iter().map(|span| (span, "⟦secret⟧")), String::push_str).as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text without its `«»`, and what stood between them.
    fn marked(template: &str) -> (String, Vec<(Range<usize>, u32)>) {
        let (mut text, mut spans) = (String::new(), Vec::new());
        for (index, piece) in template.split(['«', '»']).enumerate() {
            if index % 2 == 1 {
                spans.push((text.len()..text.len() + piece.len(), 1));
            }
            text += piece;
        }
        (text, spans)
    }

    #[test]
    fn holes_find_values_of_other_lengths() {
        for (recorded, live) in [
            ("«abc»", "«公司 x»"),
            ("a\r\nA=«abc»\r\nB=\"«d»\";", "a\r\nA=«z»\r\nB=\"«long\"er»\";"),
            ("é=«a,b»,y=«c» z\n«e»\n", "é=«1,234»,y=«5678» z\n«9»\n"),
        ] {
            let ((recorded, then), (live, now)) = (marked(recorded), marked(live));
            let found = find(&live, &describe(&recorded, &then)).unwrap();
            assert_eq!(found, Vec::from_iter(now.into_iter().map(|(span, _)| span)));
            let then = then.into_iter().map(|(span, _)| span);
            assert_eq!(digest_without(&live, found), digest_without(&recorded, then));
        }
    }

    #[test]
    fn a_text_of_another_shape_has_no_holes() {
        let (text, spans) = marked("a\nKEY=«abc»;");
        for other in ["", "a", "a\nKEY=;", "a\nKE", "a\nKEY=x公", "a\nKEY公x;"] {
            assert_eq!(find(other, &describe(&text, &spans)), None, "{other}");
        }
    }
}
