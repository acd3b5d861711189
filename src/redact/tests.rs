//! What only Rust callers reach: streams, diffs and parsed documents.

use fastrand::Rng;

use super::candidate::DECIDED;
use super::stream::{Lines, MARGIN, Scope, WINDOW};
use super::{Counts, MARK, Options, RULES, Redactor, Verdict};
use crate::json::Document;

fn random(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| rng.alphanumeric()).collect()
}

fn fence(word: &str) -> String {
    format!("-----{word} PRIVATE KEY-----")
}

fn streamed(redactor: &Redactor, mut text: &[u8], mut chunk: impl FnMut() -> usize) -> (Vec<u8>, Counts) {
    let (mut stream, mut out) = (redactor.stream(), Vec::new());
    while !text.is_empty() {
        let (head, rest) = text.split_at(chunk().min(text.len()));
        stream.push(head, &mut out);
        text = rest;
    }
    let counts = stream.finish(&mut out);
    (out, counts)
}

fn fragment(rng: &mut Rng) -> Vec<u8> {
    const PARTS: &str = "\n|\n|\r\n| |\"|'|=|: |\\n|\\|\\u00|%3D|%|&quot;|&#|\x1b[31m|\x1b[|é|😀|密码|password|api_key|token|Cookie: a=|\
        Authorization: Bearer |https://a:|@host|<secret>|</secret>|name: |value: |[REDACTED]|lemon-melon|hunter22|(|,|;|+|-|/|.|\
        [|]|{|#x1B[1m|\n- |\nkind: Secret\ndata:\n  a: |\nvalue: hunter22\n|name: password\n|\nuser,password\n|  |\t|\0|p\0w\0d\0=\0a\0b\0c\0d\0";
    let parts: Vec<_> = PARTS.split('|').collect();
    let length = rng.usize(1..70);
    match rng.u8(..16) {
        0 => format!("ghp_{}", random(rng, 36)).into(),
        1 => fence(if rng.bool() { "BEGIN" } else { "END" }).into(),
        2 => random(rng, length).into(),
        3 => vec![rng.u8(..)],
        _ => parts[rng.usize(..parts.len())].into(),
    }
}

#[test]
fn where_chunks_split_does_not_matter_and_a_second_pass_changes_nothing() {
    let redactor = Redactor::new(&Options {
        known_values: vec!["lemon-melon".into()],
        ..Options::default()
    })
    .unwrap();
    let mut marks = 0;
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let text: Vec<u8> = (0..40).flat_map(|_| fragment(&mut rng)).collect();
        let whole = redactor.redact_bytes(&text);
        let longest = rng.usize(1..80);
        let (out, counts) = streamed(&redactor, &text, || rng.usize(1..=longest));
        assert_eq!((&out[..], &counts), (&whole.text[..], &whole.counts), "seed {seed}");
        let in_shares = Lines::new(&redactor, Scope::BuiltIn).find_in_shares(&text, 4 * longest);
        assert_eq!(in_shares, redactor.find(&text), "seed {seed}");
        assert_eq!(redactor.find(&out), [], "seed {seed}: {}", text.escape_ascii());
        assert!(
            str::from_utf8(&text).is_err() || str::from_utf8(&out).is_ok(),
            "seed {seed}"
        );
        marks += counts.total();
    }
    assert!(marks > 3000, "{marks}");
}

#[test]
fn each_rule_decides_its_own_example_and_the_other_goes_the_other_way() {
    let mut rng = Rng::with_seed(4);
    let mut hex = |length: usize| String::from_iter((0..length).map(|_| rng.digit(16)));
    let values = [
        ("{hex}", hex(32)),
        ("{uuid}", [8, 4, 4, 4, 12].map(&mut hex).join("-")),
        ("{random}", random(&mut Rng::with_seed(5), 24)),
        ("{commit}", hex(40)),
        ("{keyboard}", format!("a({}!{}@{}#{}%", hex(6), hex(6), hex(6), hex(6))),
        ("{words}", "orbit velvet secret quartz ".repeat(3).trim().to_owned()),
    ];
    let read = |example: &str| {
        let text = values
            .iter()
            .fold(example.to_owned(), |text, (name, value)| text.replace(name, value));
        DECIDED.take();
        (!Redactor::default().find(text.as_bytes()).is_empty(), DECIDED.take())
    };
    let mut wrong = Vec::new();
    for rule in RULES {
        for (verdict, example) in [(Verdict::Mask, rule.masked), (Verdict::Keep, rule.kept)] {
            let (is_masked, decided) = read(example);
            if is_masked != (verdict == Verdict::Mask) || (verdict == rule.verdict && !decided.contains(&rule.name)) {
                wrong.push(format!("{}: {example} was decided by {decided:?}", rule.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_stream_holds_a_value_back_until_its_record_ends() {
    let (mut stream, mut out) = (Redactor::default().stream(), Vec::new());
    stream.push(b"env:\n- value: hunter22\n", &mut out);
    assert_eq!(out, b"env:\n");
    stream.push(
        b"  name: DB_PASSWORD\n- value: hunter22\n  name: USER\ndone\n",
        &mut out,
    );
    assert_eq!(
        out,
        b"env:\n- value: [REDACTED]\n  name: DB_PASSWORD\n- value: hunter22\n  name: USER\ndone\n"
    );
}

#[test]
fn a_secret_is_found_once_on_either_edge_of_a_window() {
    let mut rng = Rng::with_seed(1);
    let token = format!("ghp_{}", random(&mut rng, 36));
    let (mut text, mut expected) = (String::new(), String::new());
    for edge in [WINDOW - 2 * MARGIN, WINDOW - MARGIN, WINDOW] {
        let gap = " ".repeat(edge - 20 - text.len());
        text += &(gap.clone() + &token);
        expected += &(gap + MARK);
    }
    let redactor = Redactor::default();
    let (out, counts) = streamed(&redactor, text.as_bytes(), || rng.usize(1..100_000));
    assert!(out == expected.as_bytes() && redactor.redact(&text).text == expected);
    assert_eq!(Vec::from_iter(counts.iter()), [("github-token", 3)]);
}

#[test]
fn a_stream_holds_back_one_window_at_most() {
    let (mut stream, mut out) = (Redactor::default().stream(), Vec::new());
    for pushed in 1..=5 {
        stream.push(&vec![b' '; WINDOW / 2], &mut out);
        assert!(pushed * WINDOW / 2 - out.len() <= WINDOW);
    }
}

#[test]
fn a_diff_keeps_its_lines_and_signs() {
    let body = random(&mut Rng::with_seed(2), 64);
    let diff = |password: &str, body: &str| {
        format!(
            "@@ -1 +1,2 @@\n-password: {password}\n+{}\n+{body}\n kept\n",
            fence("BEGIN")
        )
    };
    assert_eq!(
        Redactor::default()
            .redact_diff(diff("swordfish", &body).as_bytes())
            .text,
        diff(MARK, MARK).as_bytes()
    );
}

fn redact_json(json: &str, patterns: &[&str]) -> crate::error::Result<(String, u64)> {
    let options = Options {
        patterns: patterns.iter().map(|&pattern| pattern.into()).collect(),
        ..Options::default()
    };
    let document = Document::parse(json).unwrap();
    let redacted = Redactor::new(&options)?.redact_json(document.root())?;
    Ok((redacted.text.into_owned(), redacted.counts.total()))
}

#[test]
fn a_secret_member_goes_whole_whatever_its_type() {
    let json = r#"{"Cookie":[1],"X-Api_Key":null,"a":[{"token":{"b":1}}],"tokens":3}"#;
    let expected = r#"{"Cookie":"[REDACTED]","X-Api_Key":"[REDACTED]","a":[{"token":"[REDACTED]"}],"tokens":3}"#;
    assert_eq!(redact_json(json, &[]).unwrap(), (expected.into(), 3));
    assert_eq!(redact_json(expected, &[]).unwrap(), (expected.into(), 0));
}

#[test]
fn a_member_name_condemns_or_excuses_its_string_and_is_never_changed() {
    let id = random(&mut Rng::with_seed(3), 40);
    let json = |password: &str, note: &str| {
        format!(r#"{{"a{id}":1,"callId":"{id}","db_password":"{password}","note":"{note}"}}"#)
    };
    assert_eq!(redact_json(&json("hunter22", &id), &[]).unwrap(), (json(MARK, MARK), 2));
}

#[test]
fn a_name_reaches_the_items_of_its_array_and_the_value_of_its_pair() {
    let json = |secret: &str| {
        format!(
            r#"{{"db_password":["{secret}"],"env":[{{"name":"DB_PASSWORD","value":"{secret}"}},{{"name":"USER","value":"hunter22"}}]}}"#
        )
    };
    assert_eq!(redact_json(&json("hunter22"), &[]).unwrap(), (json(MARK), 2));
}

#[test]
fn a_pattern_that_would_change_a_protected_string_is_an_error() {
    let json =
        r#"{"output":[{"content":[{"attachment":{"mediaType":"image/png"},"type":"image"}],"type":"tool-result"}]}"#;
    for (pattern, field) in [("png", "\"mediaType\""), ("^image$", "\"type\"")] {
        let message = redact_json(json, &[pattern]).unwrap_err().to_string();
        assert!(
            message.contains("protected content-block field") && message.contains(field),
            "{message}"
        );
    }
}
