//! The expression evaluator against OpenTofu's own answers.

use rolefit_read::eval::terraform::{Budget, Config, Evaluation, Host};
use rolefit_syntax::text::{Span, Spelling, Text, symbol};
use rolefit_syntax::{Entry, Value, hcl, to_json};

const SOURCE: &str = include_str!("oracle/expressions.tf");
const EXPECTED: &str = include_str!("oracle/expected.json");

struct Nothing;

impl<'a> Host<'a> for Nothing {
    fn file(&self, _: &str) -> Option<Text> {
        None
    }
    fn files_under(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
    fn module(&self, _: &Config, _: &str, _: &str, _: &str) -> Option<&'a Config> {
        None
    }
    fn version(&self, _: &str, written: &str, _: &rolefit_syntax::hcl::Body) -> String {
        written.to_owned()
    }
    fn fetched(&self, _: &str, _: &Value) -> Vec<Entry> {
        Vec::new()
    }
    fn function(&self, _: &str, _: &[Value]) -> Option<Value> {
        None
    }
}

/// The items of an output, each with the expression that it came from.
fn evaluate<'s>(source: &'s str, output: &str) -> Vec<(&'s str, String)> {
    let text = Text::at(source, Span::new(0, 0..source.len()), Spelling::Verbatim);
    let (mut config, budget) = (Config::new(""), Budget::for_bytes(0));
    config.add(0, hcl::parse_body(&text).unwrap(), false);
    let value = Evaluation::new(&config, Vec::new(), &Nothing, &budget).output(0, output, Span::NOWHERE).unwrap();
    let json = |item: &Value| {
        let is_text = matches!(item.kind, rolefit_syntax::Kind::Encoded(_));
        let text = is_text.then(|| rolefit_read::eval::terraform::string(item).map(Value::from_text)).flatten();
        symbol::spell_out(&to_json(text.as_ref().unwrap_or(item))).into_owned()
    };
    value.items().iter().map(|item| (&source[item.span.range()], json(item))).collect()
}

#[test]
fn every_expression_has_the_value_that_opentofu_gives_it() {
    let expected: serde_json::Value = serde_json::from_str(EXPECTED).unwrap();
    let mut differences = Vec::new();
    for (output, expected) in expected.as_object().unwrap() {
        let (actual, expected) = (evaluate(SOURCE, output), expected.as_array().unwrap());
        assert_eq!(actual.len(), expected.len(), "an expression in `{output}` has no value");
        for ((written, actual), expected) in actual.iter().zip(expected) {
            if serde_json::from_str::<serde_json::Value>(actual).ok().as_ref() != Some(expected) {
                differences.push(format!("{written}\n  gives {actual}\n  not   {expected}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn what_is_not_known_keeps_as_much_of_its_shape_as_is_certain() {
    let source = r#"
variable "name" {}
variable "on" {}
variable "prefix_name" { default = "" }
resource "aws_iam_role" "node" { name_prefix = "node-" }
output "all" {
  value = [
    "${var.name}-node",
    var.on ? "same" : "same",
    var.on ? "a" : "b",
    var.on && false,
    var.name != null,
    "x-${var.name}" == "y-${var.name}",
    var.prefix_name == "",
    coalesce(var.prefix_name, "fallback"),
    concat(["a"], var.name),
    split(":", aws_iam_role.node.arn)[5],
    replace(module.eks.cluster_oidc_issuer_url, "https://", "") == module.eks.oidc_provider,
    substr("abc-${var.name}", 0, 2),
    substr("abc-${var.name}", 0, 20),
    data.aws_caller_identity.current.account_id,
    sha256("a"),
  ]
}
"#;
    let lines: Vec<String> =
        evaluate(source, "all").iter().map(|(written, value)| format!("{written}  ->  {value}")).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn the_start_of_an_arn_is_cut_off_whichever_of_the_two_knows_the_partition() {
    let source = r#"output "all" { value = [
  trimprefix(var.oidc_provider_arn, "arn:aws:iam::111122223333:oidc-provider/"),
  replace(var.oidc_provider_arn, "arn:aws:iam::${var.account_id}:oidc-provider/", ""),
  trimprefix("arn:aws:iam::111122223333:role/a", "arn:${var.partition}:iam::111122223333:role/"),
  trimprefix("arn:aws-cn:iam::111122223333:role/a", "arn:aws:iam::111122223333:role/"),
] }"#;
    let values: Vec<_> = evaluate(source, "all").into_iter().map(|(_, value)| value).collect();
    let issuer = r#""${var.oidc_provider}""#;
    assert_eq!(values, [issuer, issuer, r#""a""#, r#""arn:aws-cn:iam::111122223333:role/a""#]);
}
