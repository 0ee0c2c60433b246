//! Policies as JSON, Terraform or CloudFormation, with each format's own way to name what was not given.

use std::collections::BTreeSet;

use rolefit_model::catalog::{Controller, Feature, Version};
use rolefit_syntax::print::{Notation, Style, Sub, hang};
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Span, Text, snake_case};
use rolefit_syntax::{Entry, Value};
use rolefit_types::{GeneratedFile, PolicyFormat};

use crate::fix::statements::{as_block, document};
use crate::report::escape::inert;
use crate::rules::wording::capitalised;

/// How each format names a value that AWS itself knows.
struct CommonValue {
    id: &'static str,
    /// The placeholder in JSON, where the value has no safe default.
    placeholder: Option<&'static str>,
    data_source: &'static str,
    attribute: &'static str,
    pseudo_parameter: &'static str,
}

const COMMON_VALUES: [CommonValue; 3] = [
    CommonValue {
        id: "partition",
        placeholder: None,
        data_source: "aws_partition",
        attribute: "partition",
        pseudo_parameter: "AWS::Partition",
    },
    CommonValue {
        id: "account",
        placeholder: Some("AWS_ACCOUNT_ID"),
        data_source: "aws_caller_identity",
        attribute: "account_id",
        pseudo_parameter: "AWS::AccountId",
    },
    CommonValue {
        id: "region",
        placeholder: Some("AWS_REGION"),
        data_source: "aws_region",
        attribute: "name",
        pseudo_parameter: "AWS::Region",
    },
];

fn common_value(id: &str) -> Option<&'static CommonValue> {
    COMMON_VALUES.iter().find(|common| common.id == id)
}

struct Writer<'w> {
    controller: &'w Controller,
    format: PolicyFormat,
    /// The ids of the values that the policies leave to be filled in.
    unknowns: BTreeSet<String>,
    has_unknown_key: bool,
}

pub fn write(
    controller: &Controller,
    release: Version,
    policies: &[Vec<Value>],
    left_out: &[&Feature],
    format: PolicyFormat,
) -> Vec<GeneratedFile> {
    let mut writer = Writer { controller, format, unknowns: BTreeSet::new(), has_unknown_key: false };
    let mut named = Vec::new();
    for (index, statements) in policies.iter().enumerate() {
        let number = if policies.len() > 1 { format!("-{}", index + 1) } else { String::new() };
        named.push((format!("{}{number}", controller.id), writer.respell(&document(statements))));
    }
    let file = |name: &str, ending: &str, text| GeneratedFile {
        name: format!("{name}.{ending}"),
        text,
        leaves_out: left_out.iter().map(|feature| feature.id.clone()).collect(),
    };
    let about = header(controller, release, left_out);
    match format {
        PolicyFormat::Json => {
            let json =
                |(name, policy): &(String, Value)| file(name, "json", Style::new(Notation::Json).value(policy) + "\n");
            named.iter().map(json).collect()
        }
        PolicyFormat::Terraform => vec![file(&controller.id, "tf", about + &writer.terraform(&named))],
        PolicyFormat::Cloudformation => vec![file(&controller.id, "yaml", about + &writer.cloudformation(&named))],
    }
}

/// The comment at the top of a file.
fn header(controller: &Controller, release: Version, left_out: &[&Feature]) -> String {
    let about = format!("What {} {release} needs. Written by rolefit. {}", controller.name, controller.limits);
    let mut lines = vec![about.trim_end().to_owned()];
    if !left_out.is_empty() {
        lines.push("It grants nothing for these features, which are off:".into());
        lines.extend(left_out.iter().map(|feature| format!("  {}: {}", feature.id, feature.title)));
    }
    lines.iter().flat_map(|text| text.lines()).map(|line| format!("# {}\n", inert(line))).collect()
}

/// An identifier cannot start with a digit.
fn identifier(name: &str) -> String {
    [if name.starts_with(|first: char| first.is_ascii_digit()) { "n" } else { "" }, &snake_case(name)].concat()
}

fn pascal_case(name: &str) -> String {
    identifier(name).split('_').map(capitalised).collect()
}

impl Writer<'_> {
    fn respell(&mut self, value: &Value) -> Value {
        if let Some(text) = value.text() {
            return Value::from_text(self.respell_text(text));
        }
        if value.is_list() {
            return Value::from_items(value.items().iter().map(|item| self.respell(item)).collect(), Span::NOWHERE);
        }
        let mut entries = Vec::new();
        for entry in value.entries() {
            self.has_unknown_key |= entry.key.has_symbol();
            entries.push(Entry::new(self.respell_text(&entry.key), self.respell(&entry.value)));
        }
        Value::from_entries(entries, Span::NOWHERE)
    }

    fn respell_text(&mut self, text: &str) -> Text {
        let mut respelt = String::new();
        for run in symbol::runs(text) {
            match run {
                Run::Literal(literal) => respelt += literal,
                // A reference of the caller's own.
                Run::Symbol(one) if symbol::spell_out(one).starts_with("${") => respelt += one,
                Run::Symbol(one) => respelt += &self.expression(symbol::spell_out(one).trim_matches(['<', '>'])),
            }
        }
        respelt.into()
    }

    fn expression(&mut self, id: &str) -> String {
        self.unknowns.insert(id.into());
        let name = match (self.format, common_value(id)) {
            (PolicyFormat::Json, Some(common)) => match common.placeholder {
                Some(placeholder) => placeholder.into(),
                None => return "aws".into(),
            },
            (PolicyFormat::Json, None) => identifier(id).to_ascii_uppercase(),
            (PolicyFormat::Terraform, Some(CommonValue { data_source, attribute, .. })) => {
                format!("data.{data_source}.{}.{attribute}", identifier(&self.controller.id))
            }
            (PolicyFormat::Terraform, None) => format!("var.{}", identifier(id)),
            (PolicyFormat::Cloudformation, Some(common)) => common.pseudo_parameter.into(),
            (PolicyFormat::Cloudformation, None) => pascal_case(id),
        };
        symbol::named(&format!("${{{name}}}"))
    }

    /// The id and the quoted description of each value that the user has to give.
    fn parameters(&self, style: &Style) -> Vec<(&str, String)> {
        let values = self.controller.facts().values.iter();
        let asked = values.filter(|value| self.unknowns.contains(&value.id) && common_value(&value.id).is_none());
        asked.map(|value| (&*value.id, style.value(&Value::from_text(format!("The {}.", value.title))))).collect()
    }

    fn terraform(&self, policies: &[(String, Value)]) -> String {
        let style = Style::new(Notation::Hcl);
        let mut text = String::new();
        for (id, description) in self.parameters(&style) {
            text += &format!(
                "\nvariable \"{}\" {{\n  description = {description}\n  type        = string\n}}\n",
                identifier(id)
            );
        }
        for common in COMMON_VALUES.iter().filter(|common| self.unknowns.contains(common.id)) {
            text += &format!("\ndata \"{}\" \"{}\" {{}}\n", common.data_source, identifier(&self.controller.id));
        }
        for (name, policy) in policies {
            let blocks: Vec<_> = policy.items_at(&["Statement"]).iter().map(as_block).collect();
            let label = identifier(name);
            let body = hang(&style.body(&blocks), "  ");
            text += &format!(
                "\ndata \"aws_iam_policy_document\" \"{label}\" {{\n  {body}\n}}\n\nresource \"aws_iam_policy\" \"{label}\" {{\n  \
                 name_prefix = \"{name}-\"\n  policy      = data.aws_iam_policy_document.{label}.json\n}}\n"
            );
        }
        text
    }

    fn cloudformation(&self, policies: &[(String, Value)]) -> String {
        let style = Style { sub: Some(Sub::ShortTag), ..Style::new(Notation::Yaml) };
        let mut text = String::from("AWSTemplateFormatVersion: \"2010-09-09\"\n");
        let parameters = self.parameters(&style);
        if !parameters.is_empty() {
            text += "\nParameters:\n";
        }
        for (id, description) in parameters {
            text += &format!("  {}:\n    Type: String\n    Description: {description}\n", pascal_case(id));
        }
        text += "\nResources:\n";
        for (name, policy) in policies {
            let json = Style::new(Notation::Json).value(policy);
            // CloudFormation fills in no key of a map, so such a document has to be one string.
            let document = if self.has_unknown_key && json.contains("${") {
                hang(&format!(" !Sub |\n{json}"), "  ")
            } else {
                style.after_colon(policy)
            };
            text += &format!(
                "  {}Policy:\n    Type: AWS::IAM::ManagedPolicy\n    Properties:\n      PolicyDocument:{}\n",
                pascal_case(name),
                hang(&document, "      ")
            );
        }
        text
    }
}
