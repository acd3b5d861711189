use super::parser::plain_length;
use super::*;
use crate::error::Error;

fn canonical(source: &str) -> String {
    Document::parse(source).unwrap().root().canonical().into_owned()
}

#[test]
fn every_golden_case_gives_its_text_and_digest_or_its_error() {
    for line in include_str!("../../__test__/fixtures/cassette/golden/canonical.jsonl").lines() {
        let case = Document::parse(line).unwrap();
        let field = |name| {
            case.root()
                .get(name)
                .and_then(Value::as_text)
                .map(|text| text.to_string())
        };
        match Document::parse(&field("input").unwrap()) {
            Ok(document) => {
                assert_eq!(
                    Some(document.root().canonical().into_owned()),
                    field("canonical"),
                    "{line}"
                );
                assert_eq!(
                    Some(document.root().digest().to_string()),
                    field("fingerprint"),
                    "{line}"
                );
            }
            Err(cause) => assert_eq!(
                Some(Error::from(cause).code.to_string().to_lowercase().replace('_', "-")),
                field("error")
            ),
        }
    }
}

#[test]
fn a_million_levels_parse_write_and_drop_on_a_small_stack() {
    let nest = |open: &str, close: &str| format!("{}0{}", open.repeat(500_000), close.repeat(500_000));
    assert!(canonical(&nest(r#"{"b":1,"a":[ "#, "]}")) == nest(r#"{"a":["#, r#"],"b":1}"#));
}

#[test]
fn the_depth_limit_is_exact() {
    assert!(Document::parse_structure("[[{}]]", 3).is_ok());
    assert_eq!(
        Document::parse_structure("[[{}]]", 2).unwrap_err(),
        ParseError::TooDeep { limit: 2 }
    );
}

#[test]
fn syntax_outranks_duplicates_which_outrank_lossy_numbers() {
    assert!(matches!(
        Document::parse(r#"[-0,{"a":1,"a":2},]"#),
        Err(ParseError::Syntax { offset: 18, .. })
    ));
    assert!(matches!(
        Document::parse(r#"[-0,{"a":1,"a":2}]"#),
        Err(ParseError::Duplicate { offset: 11 })
    ));
}

#[test]
fn edits_replace_values_at_any_depth_and_leave_the_rest() {
    let document = Document::parse(r#"{"a":[1,{"b":"x"},[]],"c":{"d":2}}"#).unwrap();
    let root = document.root();
    let mut edits = Edits::default();
    let nested = root.get("a").unwrap().items().nth(1).unwrap().get("b").unwrap();
    edits.replace_with_text(nested, &Text::from_utf16(&[0x22, 0xd800]));
    edits.replace(root.get("c").unwrap(), "null".into());
    assert_eq!(root.canonical_with(&edits), r#"{"a":[1,{"b":"\"\ud800"},[]],"c":null}"#);
}

#[test]
fn a_built_object_is_canonical() {
    let document = Document::parse(r#"{"z":1.0,"hash":0,"a":{"y":1,"x":2}}"#).unwrap();
    let object = Object::of(document.root()).without("hash").with("m", "true");
    assert_eq!(object.canonical(), r#"{"a":{"x":2,"y":1},"m":true,"z":1}"#);
    assert_eq!(object.digest(), Digest::of(object.canonical()));
}

#[test]
fn text_round_trips_and_orders_as_its_code_units() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet = [
        0, 0x22, 0x61, 0xe9, 0xd7ff, 0xd800, 0xd83d, 0xdc00, 0xde00, 0xe000, 0xff5e,
    ];
    let mut units = || Vec::from_iter((0..random.usize(..4)).map(|_| alphabet[random.usize(..alphabet.len())]));
    for _ in 0..5000 {
        let (left, right) = (units(), units());
        let (left_text, right_text) = (Text::from_utf16(&left), Text::from_utf16(&right));
        assert_eq!(left_text.cmp(&right_text), left.cmp(&right));
        assert_eq!(
            Document::parse(&left_text.to_json())
                .unwrap()
                .root()
                .as_text()
                .unwrap()
                .to_utf16(),
            left
        );
        let joined = Text::from_wtf8([left_text.as_bytes(), right_text.as_bytes()].concat());
        assert_eq!(joined, Text::from_utf16(&[left, right].concat()));
    }
}

#[test]
fn the_word_scan_stops_at_exactly_the_special_bytes() {
    for byte in 0..=255 {
        for at in 0..11 {
            let mut bytes = *b"! #]\x7f\xff\xa2\xdc! #";
            bytes[at] = byte;
            assert_eq!(
                plain_length(&bytes),
                if matches!(byte, b'"' | b'\\' | ..0x20) {
                    at
                } else {
                    bytes.len()
                }
            );
        }
    }
}
