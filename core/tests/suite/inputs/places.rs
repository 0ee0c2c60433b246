//! Every value knows where it was written, through any escape, fold or nesting.

use std::fmt::Write;

use rolefit_syntax::text::{Span, Spelling, Text};
use rolefit_syntax::{Kind, Value, parse_json, parse_nested, parse_yaml, to_json};

fn text(source: &str) -> Text {
    Text::at(source, Span::new(0, 0..source.len()), Spelling::Verbatim)
}

fn outline(source: &str, path: &str, value: &Value, shown: &mut String) {
    writeln!(shown, "{path} = {} at {:?}", to_json(value), &source[value.span.range()]).unwrap();
    if let Kind::List(items) = &value.kind {
        items.iter().for_each(|item| outline(source, &format!("{path}[]"), item, shown));
    }
    value.entries().iter().for_each(|entry| outline(source, &format!("{path}.{}", entry.key), &entry.value, shown));
}

#[test]
fn yaml_values_span_what_spells_them() {
    let source = "# naïve 🚀\nbase: &base {a: 1, b: [x, 'it''s'] }  # é\nflat:\n- \"q\\u00e9\" # c\n-   k: v\n    l:\n\
                  deep:\n  - - é\n\n  # gone\nblock: |  # why\n  é one\n    two\n\nfold: >-\n  a\n  b\nmerged:\n  <<: *base\n  a: 007\n\
                  tag: !Sub \"${A}\"\njoin: !Join\n  - ''\n  - [!Ref B, {}]\nlast: ~\n";
    let parsed = parse_yaml(&text(source));
    let mut shown = String::new();
    parsed.documents[0].entries().iter().for_each(|entry| outline(source, &entry.key, &entry.value, &mut shown));
    insta::assert_snapshot!(shown);
}

#[test]
fn a_nested_string_maps_back_to_its_source() {
    let spellings = [
        r#"p: "{\"Action\": \"s3:Get\",\n \"Sid\": \"é\"}""#,
        "p: \"{\\\"Sid\\\": \\\"é\\\",\\\n  \\ \\\"Action\\\":\n  \\\"s3:Get\\\"}\"",
        "p: |\r\n  {\r\n    \"Sid\": \"é\",\r\n    \"Action\": \"s3:Get\"\r\n  }\r\n",
        "p: >\n  {\"Sid\": \"é\",\n\n     \"Action\":\n  \"s3:Get\"}",
        "p: '{\"Sid\": \"it''s\",\n  \"Action\": \"s3:Get\"}'",
        "p: |\n  Sid: é\n  Action: s3:Get\n",
        "p: '%7B%22Sid%22%3A%22%C3%A9%22%2C%22Action%22%3A%22s3:Get%22%7D'",
    ];
    for source in spellings {
        let nested = parse_nested(parse_yaml(&text(source)).documents[0].get("p").unwrap());
        let action = nested.documents[0].text_at(&["Action"]).unwrap();
        assert_eq!(&source[action.span().unwrap().range()], "s3:Get", "{source}");
    }
}

#[test]
fn json_written_again_keeps_its_places() {
    let source = r#"{ "a": [ "\ud83d\ude80\n", "here" ] }"#;
    let again = parse_json(&to_json(&parse_json(&text(source)).documents[0]));
    let items = again.documents[0].items_at(&["a"]);
    assert_eq!(items[0].as_str(), Some("🚀\n"));
    assert_eq!(&source[items[1].span.range()], "\"here\"");
}

#[test]
fn flow_collections_are_read_as_loosely_as_other_tools_read_them() {
    let source = "a:\n  script: |\n    x: {\n  policy: {\n  \"b\": [\"it's ]\", # [\n\"c\"]\n}\n  name: !Join [-, [d, e]]\n  list:\n  - k: [\n    f\n  ]\n";
    let document = parse_yaml(&text(source)).documents.pop().unwrap();
    let expected = r#"{"a":{"script":"x: {\n","policy":{"b":["it's ]","c"]},"name":{"Fn::Join":["-",["d","e"]]},"list":[{"k":["f"]}]}}"#;
    assert_eq!(to_json(&document), expected);
    assert_eq!(&source[document.items_at(&["a", "policy", "b"])[1].span.range()], "\"c\"");
}

#[test]
fn a_key_without_its_colon_is_blamed_on_its_own_line() {
    let source = "a: 1\nwrong\n\nb: 2\n";
    assert_eq!(&source[parse_yaml(&text(source)).errors[0].labels[0].span.range()], "w");
}

#[test]
fn a_quoted_string_may_go_on_at_its_keys_indent() {
    let parsed = parse_yaml(&text("a:\n  b: \"one,\n  two\"\n  c: it's\n  d: 'three\n  four'\n"));
    assert_eq!(to_json(&parsed.documents[0]), r#"{"a":{"b":"one, two","c":"it's","d":"three four"}}"#);
    assert!(parse_yaml(&text("a: roles, 'prod only\nb:\n  c: [\n    d\n  ]\n")).errors.is_empty());
    assert!(!parse_yaml(&text("a:\n  b: \"one\n  c: two\n")).errors.is_empty());
}
