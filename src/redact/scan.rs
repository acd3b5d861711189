//! Runs the known values and the built-in rules over one line, under each layer of its disguise.

use std::ops::Range;

use super::assignments::{self, Awaited};
use super::collections::Manifest;
use super::context::Context;
use super::decode::{Decoded, Layer};
use super::dummies::is_stock_dummy;
use super::finding::{self, Encoding, Finding};
use super::grids::Grid;
use super::known::{self, KnownValues};
use super::randomness::{is_generated, is_wordy, trailing};
use super::shapes::{self, Hints};
use super::{MARK, Rules, arguments, blobs, pem, records, utf16, values};

const BASE64: &str = "base64";
/// Layers of escapes and base64, one inside another.
const DEEPEST: u8 = 6;
/// A mark can change what stands beside it. Real text settles in one round.
const ROUNDS: usize = 8;

/// What one line tells about the next.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Scanner {
    block: pem::Block,
    manifest: Manifest,
    grid: Grid,
    awaited: Option<Awaited>,
    above: Above,
}

/// How a line ended, in case the next goes on with wrapped base64.
#[derive(Clone, Default, PartialEq)]
enum Above {
    #[default]
    Nothing,
    /// A mark, which is all that the line holds or follows a logger's prefix.
    Mark { column: usize, is_alone: bool },
    /// A full line of encoded text. A secret may straddle the break.
    Text(Vec<u8>),
    /// A full line of an image, a certificate or the like.
    Public,
}

impl Scanner {
    /// Whether both would read the lines to come alike.
    pub fn is_like(&self, other: &Self) -> bool {
        self == other || (self.is_at_rest() && other.is_at_rest())
    }

    /// Whether the next line would be read as the first is.
    fn is_at_rest(&self) -> bool {
        !self.block.is_open()
            && !self.manifest.is_open()
            && self.grid.is_at_rest()
            && self.awaited.is_none()
            && self.above == Above::Nothing
    }

    /// Reads the line again with its marks until nothing more is found, and goes on from that reading.
    /// So a second redaction meets the same lines in the same state, and changes nothing.
    /// If the context wants more, the line counts as unread.
    pub fn line(&mut self, rules: &Rules, line: &[u8], context: &Context) -> Vec<Finding> {
        // Most lines follow nothing of note.
        let before = if self.is_at_rest() { None } else { Some(self.clone()) };
        let mut findings = Vec::new();
        for round in 0..ROUNDS {
            if round > 0 {
                *self = before.clone().unwrap_or_default();
            }
            let marked = finding::with_marks(line, &findings);
            let mut found = Vec::new();
            self.read(rules.known_values.as_ref(), &marked, context, 0, &mut found);
            if context.wants_more() {
                *self = before.unwrap_or_default();
                return Vec::new();
            }
            if found.is_empty() {
                break;
            }
            found.retain(|found| !finding::is_within_mark(&marked, &found.span));

            let (mut fresh, mut guessed): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|found| found.rule == known::RULE);
            rules.patterns.drop_allowed(&marked, &mut guessed);
            if rules.keeps_dummies {
                guessed.retain(|found| !is_stock_dummy(&marked[found.span.clone()]));
            }
            fresh.append(&mut guessed);
            prefer_exact(&mut fresh);
            if fresh.is_empty() {
                break;
            }
            finding::add_later(&mut findings, fresh);
        }
        findings
    }

    fn read(
        &mut self,
        known: Option<&KnownValues>,
        line: &[u8],
        context: &Context,
        depth: u8,
        findings: &mut Vec<Finding>,
    ) {
        if let Some(known) = known {
            known.find(line, findings);
        }
        let hints = Hints::of(line);
        hints.run_rules(line, findings);
        if hints.has_listed_flag {
            arguments::find(line, findings);
        }
        let mut layers = Decoded::each(line);
        let Some(decoded) = (depth < DEEPEST).then(|| layers.next()).flatten() else {
            return self.read_plain(known, line, &hints, context, depth, findings);
        };
        // What looks like an escape may be part of a password.
        if !matches!(decoded.layer, Layer::Colour | Layer::SpoiltColour) {
            if let Some(awaited) = self.awaited {
                assignments::find_awaited(line, awaited, findings);
            }
            let names = assignments::find(line, &hints.names, findings);
            self.grid.clone().read(line, &names.in_cells, context, findings);
            if hints.has_value {
                records::find(line, context, findings);
            }
        }
        let mut inner = Vec::new();
        if decoded.text.contains(&b'\n') {
            self.read_lines(known, &decoded.text, depth + 1, &mut inner);
        } else {
            self.read_inner(known, &decoded.text, context, depth + 1, &mut inner);
        }
        findings.extend(inner.drain(..).map(|found| decoded.in_source(found)));
        // The outermost layer may have been part of a known value.
        if let Some(known) = known {
            for other in layers {
                known.find(&other.text, &mut inner);
                findings.extend(inner.drain(..).map(|found| other.in_source(found)));
            }
        }
    }

    fn read_lines(&mut self, known: Option<&KnownValues>, text: &[u8], depth: u8, findings: &mut Vec<Finding>) {
        let mut start = 0;
        for line in text.split(|&byte| byte == b'\n') {
            let first = findings.len();
            let context = Context::around(text, start..start + line.len() + 1, true);
            self.read_inner(known, line, &context, depth, findings);
            findings[first..]
                .iter_mut()
                .for_each(|found| *found = found.clone().shifted(start));
            start += line.len() + 1;
        }
    }

    /// A line that an escape or base64 had hidden, and that may be in UTF-16 too.
    fn read_inner(
        &mut self,
        known: Option<&KnownValues>,
        line: &[u8],
        context: &Context,
        depth: u8,
        findings: &mut Vec<Finding>,
    ) {
        let Some(narrowed) = utf16::narrow(line, Encoding::Utf16Le) else {
            return self.read(
                known,
                line.strip_suffix(b"\r").unwrap_or(line),
                context,
                depth,
                findings,
            );
        };
        let mut inner = Vec::new();
        self.read(
            known,
            narrowed.text.strip_suffix(b"\r").unwrap_or(&narrowed.text),
            context,
            depth,
            &mut inner,
        );
        inner.retain(|found| !finding::is_within_mark(&narrowed.text, &found.span));
        findings.extend(inner.into_iter().map(|found| narrowed.in_source(found)));
    }

    /// The rules that need the text around a secret to be readable.
    fn read_plain(
        &mut self,
        known: Option<&KnownValues>,
        line: &[u8],
        hints: &Hints,
        context: &Context,
        depth: u8,
        findings: &mut Vec<Finding>,
    ) {
        let earlier = findings.len();
        let public = self.block.read(line, hints.has_fence, findings);
        self.manifest.read(line, context, findings);
        let listing = self
            .awaited
            .and_then(|awaited| assignments::find_awaited(line, awaited, findings));
        let names = assignments::find(line, &hints.names, findings);
        self.awaited = names.awaited.or(listing);
        if hints.has_value {
            records::find(line, context, findings);
        }
        self.grid.read(line, &names.in_cells, context, findings);
        self.read_runs(known, line, &public, depth, findings);
        // A line with a mark is read as it was with its secret, so that the rows below it find the headings known.
        if hints.has_mark {
            self.grid.tables.note(line, context);
        }
        if findings[earlier..].iter().any(is_guess) {
            let ids = self.grid.tables.id_columns(line, context);
            let mut fresh = findings.split_off(earlier);
            fresh.retain(|found| !(is_guess(found) && ids.binary_search(&found.span.start).is_ok()));
            findings.append(&mut fresh);
        }
    }

    /// Base64 and random strings, outside the `public` parts of the line.
    fn read_runs(
        &mut self,
        known: Option<&KnownValues>,
        line: &[u8],
        public: &[Range<usize>],
        depth: u8,
        findings: &mut Vec<Finding>,
    ) {
        let content = line.trim_ascii();
        let above = std::mem::take(&mut self.above);
        for span in blobs::runs(line) {
            let run = &line[span.clone()];
            let overlapping = public.partition_point(|public| public.end <= span.start);
            if public.get(overlapping).is_some_and(|public| public.start < span.end) {
                continue;
            }
            let is_alone = run.len() == content.len();
            let joined = match &above {
                Above::Text(start) if is_alone => &[start, run].concat(),
                _ => run,
            };
            let texts = if depth < DEEPEST {
                blobs::texts_in(joined)
            } else {
                Vec::new()
            };
            let is_text = texts.iter().map(Vec::len).sum::<usize>() * 2 >= joined.len();
            let is_full = blobs::WRAP_WIDTHS.contains(&run.len()) && !run.ends_with(b"=");
            let is_wrapped_text = is_full && is_alone && is_text;
            let goes_on_public = is_alone && above == Above::Public;
            if is_wrapped_text {
                self.above = Above::Text(run.to_vec());
            } else if is_full && (goes_on_public || span.end == line.len() && blobs::has_public_start(run)) {
                self.above = Above::Public;
            }
            let goes_on_secret = match above {
                Above::Mark { is_alone: true, .. } if is_alone => true,
                Above::Mark { column, .. } => {
                    span.start == column && (is_full || run.ends_with(b"=")) && !blobs::is_public(&line[..column], run)
                }
                _ => false,
            };
            if texts
                .iter()
                .any(|text| holds_secret(known, text, depth + 1) || is_wrapped_text && shapes::ends_in_token(text))
                || goes_on_secret && !is_wordy(run)
            {
                findings.push(Finding::new(BASE64, span));
            } else if !is_text && !goes_on_public && blobs::is_high_entropy(line, &span) {
                findings.push(Finding::new(blobs::HIGH_ENTROPY, span));
            } else if let Some(key) = blobs::with_hex_id(line, &span) {
                findings.push(Finding::new("zhipu-key", key));
            }
        }
        if matches!(above, Above::Mark { is_alone: true, .. }) && blobs::is_short_tail(content) {
            let end = line.trim_ascii_end().len();
            findings.push(Finding::new(BASE64, end - content.len()..end));
        }
        let closed = &line[..line.len() - trailing(line, 8, |byte| b"\"',} \t".contains(&byte))];
        if let Some(prefix) = closed.strip_suffix(MARK.as_bytes()) {
            self.above = Above::Mark {
                column: prefix.len(),
                is_alone: content == MARK.as_bytes(),
            };
        }
    }
}

/// Whether only its looks and its neighbours speak for a finding, so that a column's heading may speak against it.
fn is_guess(found: &Finding) -> bool {
    found.rule == blobs::HIGH_ENTROPY
        || matches!(
            found.value_rule,
            Some("chosen-password" | "generated-near-name" | "strong-near-password" | "random-on-line")
        )
}

/// A random run takes in a diff's sign or a word before it. A rule that found nearly the same knows the true edges.
fn prefer_exact(findings: &mut Vec<Finding>) {
    const SLACK: usize = 10;
    let (mut runs, mut exact): (Vec<_>, Vec<_>) =
        findings.drain(..).partition(|found| found.rule == blobs::HIGH_ENTROPY);
    finding::join_overlaps(&mut exact);
    runs.retain(|Finding { span, .. }| {
        let before = exact.partition_point(|found| found.span.start <= span.start + SLACK);
        exact[..before].last().is_none_or(|found| found.span.end < span.end)
    });
    findings.extend(exact.into_iter().chain(runs));
}

fn holds_secret(known: Option<&KnownValues>, text: &[u8], depth: u8) -> bool {
    let mut findings = Vec::new();
    Scanner::default().read_lines(known, text, depth, &mut findings);
    findings.iter().any(|found| !finding::is_within_mark(text, &found.span)) || is_login(text.trim_ascii())
}

/// `user:password`, as Basic authentication encodes it, and not an id such as `User:1234`.
fn is_login(text: &[u8]) -> bool {
    let Some(colon) = text.iter().position(|&byte| byte == b':') else {
        return false;
    };
    let (user, password) = (&text[..colon], &text[colon + 1..]);
    user.iter()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-.@".contains(byte))
        && !user.first().is_some_and(u8::is_ascii_digit)
        && !password.iter().any(|byte| b" :\n".contains(byte))
        && ((is_generated(password) && values::is_literal(password)) || values::mixes_letters_and_symbols(password))
}
