use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rolefit_syntax::hcl::{parse_body, parse_template};
use rolefit_syntax::text::{Span, Spelling, Text};

fn placed(source: &str) -> Text {
    Text::at(source, Span::new(0, 0..source.len()), Spelling::Verbatim)
}

/// The message, and the source from where it points.
fn refusal(source: &str) -> Option<(String, &str)> {
    let finding = parse_body(&placed(source)).err()?;
    Some((finding.message.replace("This is not valid HCL: ", ""), &source[finding.labels[0].span.start as usize..]))
}

#[test]
fn all_that_terraform_takes_is_read() {
    let sources = [
        "a = { k = 1, k = 2, \"q\": 3, (v) = 4\n  null = -1.5e-3 }",
        "a = provider::aws::arn_parse(b.0.c, d.*.e, f[*][\"g\"]...)",
        "a = <<-EOT\r\n  ${b}EOT\r\n  %{~ if c ~} d %{ else } $${e} %{ endif }\r\n  EOT\r\nb = <<E\nE",
        "one \"line\" bare { a = 1 } # comment\n/* a\nb */ empty {}",
        "a = [\n  for k, v in format :\n  k\n  if !v\n]\nb = { for x in y : x => x... }\nc = (1\n+ 2)",
        "a = \"${b ? \"\\\"\" : <<E\n\"\nE\n}\"\ngröße = [format]",
    ];
    for source in sources {
        assert_eq!(refusal(source), None, "{source}");
    }
}

#[test]
fn a_fault_is_named_at_its_place() {
    let faults = [
        ("a = \"b\nc = 1", "this string is never closed.", "\"b\nc = 1"),
        ("a = <<E\nb\n", "this string is never closed.", "<<E\nb\n"),
        ("a = 1 /* b", "this comment is never closed.", "/* b"),
        ("a = [1 2]", "expected `,` or `]`.", "2]"),
        ("a = 1 +\n2", "expected an expression.", "\n2"),
        ("a = 1 b = 2", "expected the end of the line.", "b = 2"),
        ("a = 1\na = 2", "`a` is set twice.", "a = 2"),
        ("a {\n", "expected `}`.", ""),
        ("a {}\n}", "expected nothing more.", "}"),
        ("a = \"\\d\"", "a backslash of its own is written `\\\\`.", "\\d\""),
        ("a = \"%{ if b }%{ endfor }\"", "expected `endif`.", "endfor }\""),
    ];
    for (source, message, rest) in faults {
        assert_eq!(refusal(source), Some((message.into(), rest)));
    }
}

#[test]
fn every_way_to_nest_has_a_limit() {
    for opener in ["[", "(", "{a=", "f(", "a[", "!", "\"${", "a ? b : ", "1 + "] {
        let (message, _) = refusal(&format!("a = {}1", opener.repeat(50_000))).unwrap();
        assert!(message.contains("limit"), "{opener}: {message}");
    }
    assert!(refusal(&"a {\n".repeat(50_000)).unwrap().0.contains("limit"));
    assert!(parse_template(&placed(&"%{ if a }".repeat(50_000))).err().unwrap().message.contains("limit"));
    assert_eq!(refusal(&format!("a = {}{}", "[".repeat(64), "]".repeat(64))), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_run_of_tokens_is_read_or_refused_at_a_character(
        tokens in prop::collection::vec(prop::sample::select(TOKENS.split(' ').collect::<Vec<_>>()), 0..14),
    ) {
        let source = format!("a = {}", tokens.concat());
        prop_assert!(refusal(&source).is_none_or(|(message, _)| !message.is_empty()));
    }
}

const TOKENS: &str =
    "\" \" ${ %{ } { [ ] ( ) <<E\n <<-E\n E \n \t \\ \\u $ ~ é “ a 1 . ... , : ? = - * /* # for\t in\t if\t else endif";
