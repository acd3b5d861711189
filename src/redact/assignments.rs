//! Values given to secret-looking names, in the syntaxes of env files, JSON, YAML, XML, flags, headers and source code.

use std::ops::Range;

use super::candidate::{Candidate, Form};
use super::finding::Finding;
use super::names::{self, LONGEST_NAME, Name, is_constant};
use super::randomness::{holds, is_generated, is_listed, is_mixed_case, is_wordy, leading, pieces, trailing};
use super::syntax::{self, Link, Literal, SAMPLE, is_name_byte};
use super::{MARK, cells, collections, cookies, extent, mentions, values};

pub(super) const RULE: &str = "named-secret";
const SCHEMES: &str =
    "bearer basic token bot apikey api-key key oauth negotiate ntlm ssws splunk jwt dpop klaviyo-api-key";
/// Words around a flag that show it to be the subject of a sentence, and no part of a command.
const ABOUT_FLAGS: &str = "use using pass specify provide add via option options flag flags argument parameter switch \
    instead requires cannot can will may when unknown missing stdin";
/// With so many names within one sample, each value is read only up to the next, lest the text be read over and over.
const CROWD: usize = 8;
/// How far a sentence may go from a name to the colon before its value.
const LONGEST_CLAUSE: usize = 80;
/// Shorter lower-case words after a name are more often a remark than a passphrase.
const SHORTEST_PHRASE: usize = 19;

/// What the names in a line mean for the text around them.
#[derive(Default)]
pub(super) struct Names {
    pub awaited: Option<Awaited>,
    /// Where the names start that may fill a cell of a table.
    pub in_cells: Vec<usize>,
}

/// A name whose value is due on the next line.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Awaited {
    name: Name,
    link: Link,
}

/// `places` lie within candidate names, in order.
pub(super) fn find(line: &[u8], places: &[usize], findings: &mut Vec<Finding>) -> Names {
    let (mut done, mut listed, mut cookies_end) = (0, 0, 0);
    let (mut names, mut mentioned, earlier) = (Names::default(), None::<Name>, findings.len());
    let mut was_secret = false;
    let mut last: (&[u8], _) = (b"", None);
    for (index, &place) in places.iter().enumerate() {
        if place < done {
            continue;
        }
        let (phrase, span) = name_at(line, place);
        done = span.end;
        if last.0 != &line[phrase.clone()] {
            last = (&line[phrase.clone()], classify(&line[phrase], &line[span.clone()]));
        }
        let Some(name) = last.1 else { continue };
        if cells::may_end_cell(&line[span.end..]) {
            names.in_cells.push(span.start);
        }
        let link = syntax::link_after(line, &span);
        // The name of a type, as in `AWS::SecretsManager::Secret`, says nothing of what is near it.
        if line[..span.start].ends_with(b"::")
            && !matches!(link, Some((Link::Assign | Link::Equals, _)))
            && !is_constant(&line[span.clone()])
        {
            continue;
        }
        if !matches!(link, Some((Link::Assign | Link::Equals | Link::Element, _))) {
            mentioned = Some(mentioned.map_or(name, |other| name.min(other)));
        }
        let Some((link, at)) = link else { continue };
        if link == Link::Space && is_mere_neighbour(line, &span, name, at) {
            continue;
        }
        if at >= listed && holds_collection(line, &span, name, link, at) {
            listed = collections::find_inline(line, at, findings);
        }
        if syntax::is_line_end(&line[at..]) {
            names.awaited = Some(Awaited { name, link });
            continue;
        }
        if name == Name::Cookie {
            if at >= cookies_end {
                cookies_end = cookies::find(line, at, findings);
            }
            continue;
        }
        // After a secret, reading goes on at its end, so one more reading in full costs little.
        let follows_secret = std::mem::take(&mut was_secret);
        if !follows_secret
            && let Some(end) = end_in_crowd(line, at, &places[index + 1..])
            && value_at(&line[..end], &span, name, link, at).is_none()
        {
            continue;
        }
        if let Some(found) = value_at(line, &span, name, link, at).or_else(|| after_clause(line, &span, name)) {
            (done, was_secret) = (found.span.end, true);
            findings.extend(syntax::changed_to(line, &found));
            findings.push(found);
        }
    }
    if let Some(name) = mentioned
        && findings.len() == earlier
        && !holds(line, MARK)
    {
        if name <= Name::Token {
            mentions::find(line, name, findings);
        }
        // A command or a sentence that names a secret may be followed by it.
        if line.starts_with(b"$ ") || line.ends_with(b":") || (name <= Name::Token && line.ends_with(b".")) {
            names.awaited = names.awaited.or(Some(Awaited {
                name,
                link: Link::Loose,
            }));
        }
    }
    names
}

/// Whether the word at `at` follows the name by chance, as an id follows the name of a job or the word "token" in a log.
fn is_mere_neighbour(line: &[u8], span: &Range<usize>, name: Name, at: usize) -> bool {
    if line[span.start] == b'-' || is_constant(&line[span.clone()]) {
        return false;
    }
    let rest = &line[at..line.len().min(at + SAMPLE)];
    let (word, after) = rest.split_at(leading(rest, is_name_byte));
    // The row of a table is read as one.
    let is_row = after.starts_with(b"  ") && at > span.end + 1;
    if is_row || starts_line(&line[..span.start]) {
        return is_row;
    }
    name == Name::Doubtful || (name != Name::Password && values::is_uuid(word))
}

/// Where the next assignment starts, if the unquoted value at `at` is crowded with names.
fn end_in_crowd(line: &[u8], at: usize, later: &[usize]) -> Option<usize> {
    if *later.get(CROWD)? >= at + SAMPLE || b"\"'`".contains(&line[at]) {
        return None;
    }
    let next = *later[..CROWD].iter().find(|&&place| place >= at)?;
    let end = next + leading(&line[next..line.len().min(next + LONGEST_NAME)], is_name_byte);
    matches!(line.get(end), Some(b'=' | b':')).then(|| next - trailing(&line[at..next], SAMPLE, is_name_byte))
}

/// The value in "the password for the admin user is: …".
fn after_clause(line: &[u8], name_span: &Range<usize>, name: Name) -> Option<Finding> {
    if !matches!(name, Name::Password | Name::Secret | Name::Token) {
        return None;
    }
    let clause = line[name_span.end..line.len().min(name_span.end + LONGEST_CLAUSE)].strip_prefix(b" ")?;
    let (first, rest) = clause.split_at(leading(clause, is_name_byte));
    let names_user = name == Name::Password && is_constant(&line[name_span.clone()]) && rest.starts_with(b" = ");
    if !names_user && !is_listed("for of is has generated created", first) {
        return None;
    }
    let link_at = |at: usize| {
        let link = [" is: ", ": ", " is ", " to ", " = "]
            .into_iter()
            .find(|link| clause[at..].starts_with(link.as_bytes()))?;
        Some((at, link.len()))
    };
    let (end, length) = (0..clause.len()).rev().find_map(link_at)?;
    let Literal { span, is_quoted } = syntax::literal_at(line, name_span.end + 1 + end + length, false)?;
    let value = syntax::sample(line, &span);
    if names::is_descriptor(&clause[..end]) || values::is_uuid(value) {
        return None;
    }
    Candidate::new(name, Form::Beside, value).judge(RULE, || syntax::whole(line, span.clone(), is_quoted))
}

/// `auth: {…}` and its like hold users and hosts too.
fn holds_collection(line: &[u8], span: &Range<usize>, name: Name, link: Link, at: usize) -> bool {
    matches!(link, Link::Assign | Link::Equals)
        && match line.get(at) {
            Some(b'[') => !matches!(name, Name::Parameter | Name::Cookie),
            Some(b'{') => {
                matches!(name, Name::Password | Name::Secret)
                    || is_listed("secrets passwords cookies", &line[span.clone()])
            }
            _ => false,
        }
}

/// Reads the first line after a name that is not blank. If it is an item of a list, the next may be one too, and is awaited in turn.
pub(super) fn find_awaited(line: &[u8], awaited: Awaited, findings: &mut Vec<Finding>) -> Option<Awaited> {
    let indent = leading(line, |byte| byte.is_ascii_whitespace());
    if indent == line.len() {
        return Some(awaited);
    }
    let is_dashed = matches!(awaited.link, Link::Assign | Link::Loose) && line[indent..].starts_with(b"- ");
    let digits = leading(&line[indent..], |byte| byte.is_ascii_digit());
    let bullet = if is_dashed {
        2
    } else if digits > 0 && line[indent + digits..].starts_with(b") ") {
        digits + 2
    } else {
        0
    };
    find_below(line, indent + bullet, awaited, findings);
    let goes_on = match awaited.link {
        Link::Assign => is_dashed,
        Link::List => matches!(line[indent], b'"' | b'\''),
        _ => false,
    };
    goes_on.then_some(awaited)
}

fn find_below(line: &[u8], start: usize, Awaited { name, link }: Awaited, findings: &mut Vec<Finding>) {
    if name == Name::Cookie && link == Link::List {
        cookies::find(line, start, findings);
    }
    let content = line[start..]
        .strip_prefix(b"<string>")
        .or(line[start..].strip_prefix(b"<value>"));
    let element = content.and_then(|text| syntax::element_text(line, line.len() - text.len()));
    let is_element = element.is_some();
    if matches!(name, Name::Password | Name::Phrase) && values::is_word_list(line[start..].trim_ascii_end()) {
        let span = start..line.trim_ascii_end().len();
        return findings
            .extend(Candidate::new(name, Form::Line, syntax::sample(line, &span)).judge(RULE, || span.clone()));
    }
    let Some(Literal { span, is_quoted }) = element.or_else(|| syntax::literal_at(line, start, false)) else {
        return;
    };
    let is_alone = line[span.end..].iter().all(|byte| b"\"'`,;) \t".contains(byte));
    let form = match link {
        _ if is_element => Form::Quoted,
        Link::Block => Form::Line,
        _ if is_quoted || span.end == line.len() => Form::Beside,
        _ => Form::Nearby,
    };
    if (is_alone || is_element) && link != Link::Space && name != Name::Parameter {
        let candidate = Candidate::new(name, form, syntax::sample(line, &span));
        findings.extend(candidate.judge(RULE, || syntax::whole(line, span.clone(), is_quoted)));
    }
}

/// The name around a place, with the words that prose parts from it by a space, as in "API key"; and its last word.
fn name_at(line: &[u8], place: usize) -> (Range<usize>, Range<usize>) {
    let translated = names::TRANSLATED.iter().find(|(word, _)| {
        word.as_bytes()[0].eq_ignore_ascii_case(&line[place])
            && line[place..]
                .get(..word.len())
                .is_some_and(|text| text.eq_ignore_ascii_case(word.as_bytes()))
    });
    if let Some((word, _)) = translated {
        return (place..place + word.len(), place..place + word.len());
    }
    let span =
        place - trailing(&line[..place], LONGEST_NAME, is_name_byte)..place + leading(&line[place..], is_name_byte);
    if let [b' ', after @ ..] = &line[span.end..] {
        let next = span.end + 1..span.end + 1 + leading(after, |byte| byte.is_ascii_alphabetic());
        if names::of_two_words(&line[span.clone()], &line[next.clone()]).is_some() {
            return (span.start..next.end, next);
        }
    }
    let start = match line[..span.start].strip_suffix(b" ") {
        Some(before) if is_listed("key token seed answer", &line[span.clone()]) => {
            before.len() - trailing(before, LONGEST_NAME, |byte| byte.is_ascii_alphabetic())
        }
        _ => span.start,
    };
    (start..span.end, span)
}

fn classify(phrase: &[u8], last_word: &[u8]) -> Option<Name> {
    if last_word.len() > LONGEST_NAME {
        return None;
    }
    if !phrase.is_ascii() {
        return names::TRANSLATED
            .iter()
            .find(|(word, _)| phrase.eq_ignore_ascii_case(word.as_bytes()))
            .map(|&(_, name)| name);
    }
    match names::classify(phrase) {
        // Any word may stand before "key" in prose.
        Some(Name::Doubtful) if phrase != last_word => names::classify(last_word),
        name => name,
    }
}

fn value_at(line: &[u8], name_span: &Range<usize>, name: Name, link: Link, at: usize) -> Option<Finding> {
    let (before, spelled) = (&line[..name_span.start], &line[name_span.clone()]);
    let is_parameter = link == Link::Equals && matches!(before.last(), Some(b'?' | b'&'));
    let is_signature = link == Link::Equals
        && ["Signature", "_signature", "-signature"]
            .iter()
            .any(|end| spelled.ends_with(end.as_bytes()));
    let is_loose_key = name == Name::Parameter && !is_parameter && !is_signature;
    if is_loose_key && !(spelled.eq_ignore_ascii_case(b"key") && matches!(link, Link::Assign | Link::Equals)) {
        return None;
    }
    let literal = if link == Link::Element {
        syntax::element_text(line, at)
    } else {
        syntax::literal_at(line, at, is_parameter)
    }?;
    if let Some(found) = after_scheme(line, name, literal.span.start) {
        return Some(found);
    }
    let kind = match name {
        Name::Authorization => "authorization",
        _ if is_parameter || is_signature => "url-parameter",
        _ if link == Link::Equals && before.ends_with(b";") => "connection-string",
        _ => RULE,
    };
    let is_chosen = matches!(name, Name::Password | Name::Phrase) && literal.span.start == at && !literal.is_quoted;
    if is_chosen
        && !is_parameter
        && let Some(found) = several_words(line, name_span, name, link, &literal.span)
    {
        return Some(Finding { rule: kind, ..found });
    }
    let value = syntax::sample(line, &literal.span);
    // What another redactor left of a value.
    let tail = value
        .strip_prefix(MARK.as_bytes())
        .filter(|tail| tail.first().is_some_and(u8::is_ascii_alphanumeric));
    let value = tail.unwrap_or(value);
    let form = if is_loose_key {
        Form::Mentioned
    } else if is_parameter && !literal.is_quoted {
        Form::Setting
    } else {
        form_of(line, name_span, link, &literal)
    };
    let whole = || {
        let span = syntax::whole(line, literal.span.clone(), literal.is_quoted);
        if !is_chosen || is_parameter || line.get(span.end).is_some_and(|byte| !byte.is_ascii()) {
            return span;
        }
        if link == Link::Assign
            && starts_line(before)
            && let Some(rest) = extent::rest_of_line(line, at)
        {
            return rest;
        }
        let is_variable = link == Link::Equals && is_constant(spelled) && (starts_line(before) || before == b"export ");
        syntax::with_strong_words(
            line,
            if is_variable {
                extent::whole_word(line, span)
            } else {
                span
            },
        )
    };
    let judge = |form| Candidate::new(name, form, value).spelled(spelled).judge(kind, whole);
    let is_exported = link == Link::Equals && form == Form::Quoted && is_constant(spelled);
    match judge(form) {
        None if is_exported => judge(Form::Setting),
        found => found,
    }
}

/// An unquoted password that its syntax lets go on past its `first` word.
fn several_words(
    line: &[u8],
    name_span: &Range<usize>,
    name: Name,
    link: Link,
    first: &Range<usize>,
) -> Option<Finding> {
    let judge =
        |form, text: Range<usize>, span| Candidate::new(name, form, syntax::sample(line, &text)).judge(RULE, || span);
    if link == Link::Equals
        && let Some(span) = extent::in_connection_string(line, name_span, first.start)
    {
        let braces = usize::from(line[span.start] == b'{');
        let text = span.start + braces..span.end - braces;
        return judge(Form::Setting, text, span);
    }
    if link == Link::Space || line.get(first.end) != Some(&b' ') {
        return None;
    }
    let words = first.start
        ..first.start
            + leading(&line[first.start..line.len().min(first.start + 2 * SAMPLE)], |byte| {
                byte.is_ascii_lowercase() || byte == b' '
            });
    let words = words.start..words.start + line[words].trim_ascii_end().len();
    if values::is_word_list(&line[words.clone()]) {
        return judge(Form::Line, words.clone(), words);
    }
    let before = &line[..name_span.start];
    let is_labelled =
        starts_line(before) || name == Name::Phrase || is_listed("phrase passphrase", &line[name_span.clone()]);
    if !is_labelled || link == Link::Loose {
        return None;
    }
    let span = extent::rest_of_line(line, first.start).filter(|span| span.end > first.end)?;
    let rest = &line[span.clone()];
    let is_long = rest.len() >= SHORTEST_PHRASE;
    let has_enough_words =
        pieces(rest).count() >= values::FEWEST_PHRASE_WORDS && values::is_lower_case_words(rest, b' ');
    // After `=`, a few words may as well be a command or an expression.
    let is_yaml = line[name_span.end] == b':';
    if (is_long && (is_yaml || has_enough_words)) || (is_yaml && values::has_strong_word(rest)) {
        return judge(Form::Line, span.clone(), span);
    }
    None
}

fn starts_line(before: &[u8]) -> bool {
    before.iter().rev().all(|byte| b" \t-+".contains(byte))
}

fn form_of(line: &[u8], name: &Range<usize>, link: Link, Literal { span, is_quoted }: &Literal) -> Form {
    let (before, spelled, after) = (&line[..name.start], &line[name.clone()], &line[span.end..]);
    let is_flag = spelled.starts_with(b"-");
    // Code would have a variable there, among the arguments of a call.
    let is_plain_setting = || {
        let value = &line[span.clone()];
        let is_word = value
            .iter()
            .all(|&byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
            || value
                .iter()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
                && !starts_line(before);
        is_word
            && after.first().is_none_or(|byte| b" &\"'".contains(byte))
            && !before.ends_with(b"(")
            && !before.ends_with(b", ")
    };
    let is_in_list = || {
        before.ends_with(b";") && !spelled.contains(&b'.') && after.first().is_none_or(|byte| b";\"'".contains(byte))
    };
    match link {
        Link::Space if *is_quoted && (is_flag || is_constant(spelled)) => Form::Quoted,
        Link::Space if is_flag && is_argument(line, name, span) => Form::Setting,
        Link::Space if before.ends_with(b" set ") && syntax::is_line_end(after) && !*is_quoted => Form::Bare,
        Link::Space if is_flag || before.ends_with(b"ENV ") => Form::Bare,
        // An entry of a store, as in `kv put app/db/password …`.
        Link::Space
            if before.ends_with(b"/") && after.is_empty() && (holds(before, " put ") || holds(before, " set ")) =>
        {
            Form::Beside
        }
        // A list of the names of fields.
        Link::Loose if !is_flag && !is_constant(spelled) && line[name.end..span.start].contains(&b',') => Form::Nearby,
        Link::Space | Link::Loose if *is_quoted => Form::Beside,
        Link::Space if starts_line(before) && syntax::is_line_end(after) => Form::Beside,
        Link::Space if is_constant(spelled) && after.is_empty() => Form::Beside,
        // "The password is …", and the last word of a command or a directive.
        Link::Space | Link::Loose if before.ends_with(b" ") && matches!(after, [] | [b'.' | b';'] | [b'"', ..]) => {
            Form::Beside
        }
        Link::Space | Link::Loose => Form::Nearby,
        // The argument of a call, as in `getenv("NAME")`.
        _ if *is_quoted && line[..span.start - 1].ends_with(b"(") => Form::Beside,
        _ if *is_quoted => Form::Quoted,
        Link::Equals if is_constant(spelled) || is_flag || is_in_list() || is_plain_setting() => Form::Setting,
        _ if starts_line(before) && syntax::is_line_end(after) => Form::Line,
        _ => Form::Bare,
    }
}

/// Whether a word after a flag is its argument, and not part of a help text or of a sentence about the flag.
fn is_argument(line: &[u8], flag: &Range<usize>, word: &Range<usize>) -> bool {
    let before = line[flag.start.saturating_sub(SAMPLE)..flag.start].trim_ascii_end();
    let previous = &before[before.len() - trailing(before, LONGEST_NAME, |byte| byte != b' ')..];
    let (value, after) = (&line[word.clone()], &line[word.end..]);
    let is_about_flag = |word: &[u8]| is_listed(ABOUT_FLAGS, word) || values::is_stop_word(word);
    let is_help =
        previous.ends_with(b",") || after.starts_with(b"  ") || (previous.is_empty() && !syntax::is_line_end(after));
    word.start == flag.end + 1
        && !is_help
        && value.iter().any(u8::is_ascii_lowercase)
        && !value.starts_with(b"-")
        && !is_about_flag(previous)
        && !is_about_flag(value)
        && !values::names_a_secret(value)
        && (names::classify(&line[flag.clone()]) == Some(Name::Password)
            || (values::has_digit(value) && is_mixed_case(value)))
        && !line[flag.clone()].starts_with(b"--no-")
        && !line[flag.clone()].starts_with(b"--ask-")
}

/// The credentials in `Bearer …` and its like.
fn after_scheme(line: &[u8], name: Name, at: usize) -> Option<Finding> {
    let rest = &line[at..];
    let scheme = &rest[..leading(&rest[..rest.len().min(20)], is_name_byte)];
    let gap = leading(&rest[scheme.len()..], |byte| byte == b' ');
    let is_known = is_listed(SCHEMES, scheme);
    // Vendors make up their own schemes.
    let is_scheme = is_known || name == Name::Authorization && !scheme.is_empty() && !is_generated(scheme);
    if gap == 0 || !is_scheme {
        return None;
    }
    let Literal { span, is_quoted } = syntax::literal_at(line, at + scheme.len() + gap, false)?;
    let form = if is_known && name == Name::Authorization && !is_quoted {
        Form::Quoted
    } else {
        Form::Nearby
    };
    let value = syntax::sample(line, &span);
    let is_word = value.iter().all(u8::is_ascii_alphabetic) && is_wordy(value);
    let is_parameter = value.starts_with(b"realm=")
        || !is_known
            && value
                .split(|&byte| byte == b'=')
                .nth(1)
                .is_some_and(|rest| !rest.is_empty());
    if is_word || is_parameter {
        return None;
    }
    Candidate::new(Name::Secret, form, value).judge("authorization", || syntax::whole(line, span.clone(), is_quoted))
}

/// Judges a member of a parsed document as it would be judged in the document's text.
pub(super) fn find_in_string(name: &[u8], value: &[u8]) -> Option<Finding> {
    if name.len() > LONGEST_NAME || value.contains(&b'\n') {
        return None;
    }
    let name = names::classify(name).filter(|&name| name != Name::Parameter)?;
    Candidate::new(name, Form::Quoted, syntax::sample(value, &(0..value.len()))).judge(RULE, || 0..value.len())
}
