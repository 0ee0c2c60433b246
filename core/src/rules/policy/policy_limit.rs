use std::collections::{BTreeMap, BTreeSet};

use rolefit_model::{Policy, PolicyKind, role_name};
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::{Kind, Value};

use super::Linted;
use crate::diagnostic::{Diagnostic, Rule};

pub static RULE: Rule = Rule {
    name: "policy-limit",
    summary: "Finds policies that are too large for IAM, and roles with too many of them.",
    why: "The deployment fails with `LimitExceeded`. Long cluster names and new releases push policies over the limit.",
    bad: "Resources:
  Node:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref A, !Ref B, !Ref C, !Ref D, !Ref E, !Ref F, !Ref G, !Ref H, !Ref I, !Ref J, !Ref K]
",
    good: "Resources:
  Node:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref A, !Ref B, !Ref C, !Ref D, !Ref E, !Ref F, !Ref G, !Ref H, !Ref I, !Ref J]
",
    controller: "",
    limits: "A value that is not known yet counts as short. A limit that AWS can raise gives a warning, as does a \
             policy that may be either managed or inline.",
};

// IAM's limits. All but the last count characters.
const MANAGED: usize = 6144;
const INLINE_TOGETHER: usize = 10_240;
const TRUST: usize = 2048;
const SCP: usize = 10_240;
const MANAGED_FOR_A_ROLE: usize = 10;
/// Names that leave less room than this are worth a note.
const LONG_NAME: usize = 40;
const SPLIT: &str = "Split its statements between two policies.";

pub fn check(linted: &Linted<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for policy in &linted.policies {
        diagnostics.extend(too_large(policy));
    }
    let trusts = linted.roles.iter().filter_map(|role| role.trust.as_ref());
    diagnostics.extend(trusts.filter_map(|trust| trust_too_large(&trust.value)));
    inline_together(linted, diagnostics);
    too_many(linted, diagnostics);
}

/// The length of compact JSON without white space, as IAM counts it.
#[derive(Default)]
struct Size {
    /// With each unknown name as one character.
    least: usize,
    unknown_names: usize,
}

impl Size {
    fn of(value: &Value) -> Self {
        let mut size = Self::default();
        size.add(value);
        size
    }

    fn add(&mut self, value: &Value) {
        match &value.kind {
            Kind::Null => {}
            Kind::Bool(_) | Kind::Number(_) => self.least += value.as_str().map_or(0, str::len),
            Kind::Text(text) => self.add_string(text),
            Kind::Encoded(tree) => self.add(tree),
            Kind::List(items) => {
                self.least += 1 + items.iter().filter(|item| !item.is_null()).count().max(1);
                for item in items.iter() {
                    self.add(item);
                }
            }
            Kind::Map(entries) => {
                self.least += 1 + usize::from(entries.is_empty());
                for entry in entries.iter().filter(|entry| !entry.value.is_null()) {
                    self.least += 2;
                    self.add_string(&entry.key);
                    self.add(&entry.value);
                }
            }
        }
    }

    fn add_string(&mut self, text: &str) {
        let visible = |text: &str| text.bytes().filter(|byte| *byte > b' ' && !(0x80..0xC0).contains(byte)).count();
        self.least += 2;
        if text.is_ascii() {
            self.least += visible(text);
            return;
        }
        for run in symbol::runs(text) {
            self.least += match run {
                Run::Literal(literal) => visible(literal),
                Run::Symbol(encoded) => match symbol::name_of(encoded).as_deref() {
                    Some(symbol::PARTITION) => "aws".len(),
                    Some(symbol::ACCOUNT) => 12,
                    Some(symbol::REGION) => "us-east-1".len(),
                    _ => {
                        self.unknown_names += 1;
                        1
                    }
                },
            };
        }
    }

    fn spelled(&self) -> String {
        format!("{}{} characters", if self.unknown_names > 0 { "at least " } else { "" }, with_commas(self.least))
    }
}

fn with_commas(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}

fn too_large(policy: &Policy) -> Option<Diagnostic> {
    let document = &policy.document.value;
    let size = Size::of(document);
    let over = |limit, what| {
        let has = size.spelled();
        (size.least > limit).then(|| {
            format!("This policy has {has} without white space, but the limit for {what} is {}.", with_commas(limit))
        })
    };
    let diagnostic = match policy.kind {
        PolicyKind::Inline { .. } => return None,
        PolicyKind::LooseTrust => return trust_too_large(document),
        PolicyKind::Scp => RULE.risk(over(SCP, "a service control policy")?).help(SPLIT),
        PolicyKind::Boundary => {
            RULE.failure(over(MANAGED, "a permissions boundary")?).help("Shorten it with wildcards.")
        }
        PolicyKind::Loose if size.least > INLINE_TOGETHER => RULE.risk(over(MANAGED, "a managed policy")?).help(SPLIT),
        PolicyKind::Loose => RULE
            .risk(over(MANAGED, "a managed policy")?)
            .help("Split its statements between two policies, or make it an inline policy, whose limit is 10,240."),
        PolicyKind::Managed { .. } => match over(MANAGED, "a managed policy") {
            Some(message) => RULE.failure(message).help(SPLIT),
            None => {
                let longest = (MANAGED - size.least).checked_div(size.unknown_names).filter(|it| *it < LONG_NAME)? + 1;
                let message = format!(
                    "This policy fits in a managed policy's 6,144 characters only while its unknown names \
                     average {longest} characters or fewer."
                );
                RULE.advice(message).help(SPLIT)
            }
        },
    };
    Some(diagnostic.at(document.span, "").at(policy.span, ""))
}

/// Reports a managed policy that a well-known module would make too large.
pub fn of_module(policy: &Policy) -> Option<Diagnostic> {
    let upstream = policy.document.upstream.as_ref()?;
    let size = with_commas(upstream.least_size.filter(|size| *size > MANAGED)?);
    let message = format!(
        "With these names, the policy that {} makes has at least {size} characters without white space, but the \
         limit for a managed policy is 6,144.",
        upstream.title
    );
    Some(
        RULE.failure(message)
            .at(upstream.span, "")
            .help("Set `enable_inline_policy = true`, which needs version 21.8.0 or later."),
    )
}

fn trust_too_large(document: &Value) -> Option<Diagnostic> {
    let size = Some(Size::of(document)).filter(|size| size.least > TRUST)?.spelled();
    let diagnostic =
        RULE.risk(format!("This trust policy has {size} without white space, and IAM's default limit is 2,048."));
    Some(diagnostic.at_value(document, "").help("Shorten it, or have the quota raised in Service Quotas."))
}

fn inline_together(linted: &Linted<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let mut totals: BTreeMap<&str, usize> = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for policy in &linted.policies {
        let PolicyKind::Inline { role } = &policy.kind else { continue };
        let role = role_name(role);
        // One policy may be given twice, as a template and as the command line's output.
        if let Some(name) = policy.name.as_ref().and_then(Value::as_str)
            && !seen.insert((role, name))
        {
            continue;
        }
        let size = Size::of(&policy.document.value).least;
        let total = totals.entry(role).or_default();
        *total += size;
        if *total > INLINE_TOGETHER && *total - size <= INLINE_TOGETHER {
            let message = format!(
                "With this one, the inline policies of `{role}` have at least {} characters without white space, but \
                 IAM's limit for them together is 10,240.",
                with_commas(*total)
            );
            let diagnostic = RULE.failure(message).at(policy.document.value.span, "").at(policy.span, "");
            diagnostics.push(diagnostic.help("Move some statements to a managed policy."));
        }
    }
}

fn too_many(linted: &Linted<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let mut attached: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for attachment in &linted.attachments {
        let role = role_name(&attachment.role);
        let policies = attached.entry(role).or_default();
        if policies.insert(attachment.policy.str()) && policies.len() == MANAGED_FOR_A_ROLE + 1 {
            let diagnostic =
                RULE.risk(format!("`{role}` has more than 10 managed policies, which is IAM's default limit."));
            let help = "Merge some of them, or have the quota raised in Service Quotas.";
            diagnostics.push(diagnostic.at(attachment.policy.span, "the eleventh").help(help));
        }
    }
}
