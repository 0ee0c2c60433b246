use std::collections::BTreeMap;

use rolefit_model::Role;
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol::{self, Run};

use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::Caller;
use crate::rules::spelling::correct;

pub static RULE: Rule = Rule {
    name: "name-limit",
    summary: "Finds names, paths and external ids that IAM refuses: too long, of the wrong characters, or taken.",
    why: "A name that is built from a cluster's name passes in one environment and fails in the next, half way \
          through a deployment.",
    bad: r#"resource "aws_iam_role" "nodes" {
  name = "KarpenterNodeRole-payments-platform-production-eu-central-1-green"
}
"#,
    good: r#"resource "aws_iam_role" "nodes" {
  name = "nodes-payments-platform-production-eu-central-1-green"
}
"#,
    controller: "",
    limits: "A part of a name that is not known counts as one character. The sizes of policies are checked by \
             `policy-limit`.",
};

/// The most characters that AWS allows in one kind of name.
#[derive(Clone, Copy)]
struct Limit {
    what: &'static str,
    most: usize,
}

const ROLE_NAME: Limit = Limit { what: "role's name", most: 64 };
const POLICY_NAME: Limit = Limit { what: "policy's name", most: 128 };
const PROFILE_NAME: Limit = Limit { what: "instance profile's name", most: 128 };
const SESSION_NAME: Limit = Limit { what: "session's name", most: 64 };
const EXTERNAL_ID: Limit = Limit { what: "external id", most: 1224 };
const PATH: Limit = Limit { what: "path", most: 512 };

/// The characters that Terraform adds to a `name_prefix`.
const SUFFIX: usize = 26;

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let inventory = wiring.inventory;
    let roles: Vec<_> = inventory.roles.iter().filter(|role| wiring.cluster.is_wanted(role.declaration.span)).collect();
    for (limit, name) in names(wiring, &roles) {
        diagnostics.extend(too_long(limit, name, wiring).or_else(|| stray_character(limit.what, name)));
    }
    for hop in wiring.hops {
        let is_bare_name = matches!(hop.caller, Caller::Service { .. }) && !hop.role.str().contains('/');
        if is_bare_name && inventory.role(hop.role.str()).is_none() {
            diagnostics.extend(too_long(ROLE_NAME, &hop.role, wiring));
        }
        if let Some(id) = &hop.external_id {
            diagnostics.extend(too_long(EXTERNAL_ID, id, wiring).or_else(|| short_external_id(id)));
        }
    }
    let mut namesakes = BTreeMap::<String, Vec<&Role>>::new();
    for role in roles {
        diagnostics.extend(too_long(PATH, &role.path, wiring).or_else(|| unclosed_path(role)));
        let earlier = namesakes.entry(role.name().to_ascii_lowercase()).or_default();
        diagnostics.extend(earlier.iter().find_map(|earlier| clash(earlier, role)));
        earlier.push(role);
    }
}

/// The names of the roles, policies, instance profiles and sessions to check.
fn names<'w>(wiring: &'w Wiring<'_>, roles: &[&'w Role]) -> Vec<(Limit, &'w Value)> {
    let inventory = wiring.inventory;
    let mut names: Vec<_> = roles.iter().map(|role| (ROLE_NAME, &role.name)).collect();
    for policy in inventory.policies.iter().filter(|policy| wiring.cluster.is_wanted(policy.span)) {
        names.extend(policy.name.iter().map(|name| (POLICY_NAME, name)));
    }
    for profile in inventory.instance_profiles.iter() {
        let has_wanted_role = profile.role.iter().any(|name| roles.iter().any(|role| role.is_named_by(name.str())));
        if has_wanted_role || wiring.cluster.is_wanted(profile.name.span) {
            names.push((PROFILE_NAME, &profile.name));
        }
    }
    let setting = ["spec", "credentials", "webIdentity", "roleSessionName"];
    let of_configs = inventory.objects.iter().filter_map(|object| object.value.at(&setting));
    let of_pods = wiring
        .service_accounts()
        .filter_map(|service_account| service_account.environment.get("AWS_ROLE_SESSION_NAME"));
    names.extend(of_configs.chain(of_pods).map(|session| (SESSION_NAME, session)));
    names
}

fn short_external_id(id: &Value) -> Option<Diagnostic> {
    (id.str().len() == 1).then(|| {
        RULE.failure(format!("The external id `{}` has 1 character, but STS requires at least 2.", id.str()))
            .at_value(id, "")
            .help("Choose a longer id, here and in the role's trust policy.")
    })
}

fn too_long(Limit { what, most }: Limit, value: &Value, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let cluster = wiring.stated.cluster_name.as_deref();
    let fill = |run| match run {
        Run::Literal(literal) => literal,
        Run::Symbol(symbol) => {
            let name =
                symbol::name_of(symbol).unwrap_or_default().to_ascii_lowercase().replace(['_', '-', '}', '>'], "");
            cluster.filter(|_| name.ends_with("clustername")).unwrap_or(symbol)
        }
    };
    let text: String = symbol::runs(value.str()).map(fill).collect();
    let prefix = symbol::runs(&text).last().and_then(|run| match run {
        Run::Symbol(last) if symbol::name_of(last).as_deref() == Some("<suffix>") => text.strip_suffix(last),
        _ => None,
    });
    let (text, what, most, limiter) = match prefix {
        Some(prefix) => {
            (prefix, format!("{what} prefix"), most.saturating_sub(SUFFIX), format!("Terraform, which adds {SUFFIX},"))
        }
        None => (text.as_str(), what.into(), most, "AWS".into()),
    };
    let length: usize =
        symbol::runs(text).map(|run| if let Run::Literal(it) = run { it.chars().count() } else { 1 }).sum();
    let at_least = if symbol::occurs_in(text) { "at least " } else { "" };
    (length > most).then(|| {
        let diagnostic = RULE
            .failure(format!("The {what} `{text}` has {at_least}{length} characters, and {limiter} allows {most}."));
        diagnostic.at_value(value, "").help(format!("Shorten it to {most} characters."))
    })
}

fn stray_character(what: &str, value: &Value) -> Option<Diagnostic> {
    // Brackets and the like are a sign of a template that is still to be filled in.
    let stray = value
        .str()
        .chars()
        .find(|it| " /:*?&|\\".contains(*it))
        .filter(|_| !value.str().contains(['{', '<', '(', '[']))?;
    let diagnostic = RULE.failure(format!(
        "The {what} `{}` holds `{stray}`, and IAM allows only letters, digits and `+=,.@_-`.",
        value.str()
    ));
    let help = if stray == '/' { "A path is a setting of its own, beside the name." } else { "Choose another name." };
    Some(diagnostic.at_value(value, "").help(help))
}

fn unclosed_path(role: &Role) -> Option<Diagnostic> {
    let path = role.path();
    let is_edge = |it: char| it == '/' || symbol::is_reserved(it);
    (!path.starts_with(is_edge) || !path.ends_with(is_edge)).then(|| {
        let right = format!("/{}/", path.trim_matches('/'));
        let diagnostic =
            RULE.failure(format!("The path `{path}` does not start and end with `/`, so IAM refuses the role."));
        correct(diagnostic.at_value(&role.path, ""), &role.path, &right)
    })
}

fn clash(earlier: &Role, role: &Role) -> Option<Diagnostic> {
    let is_namesake = earlier.name().eq_ignore_ascii_case(role.name()) && earlier.account == role.account;
    let is_another = || {
        earlier.name() != role.name()
            || (earlier.path() != role.path() && !earlier.path.is_unknown() && !role.path.is_unknown())
    };
    (is_namesake && is_another()).then(|| {
        let one = format!("{}{}", earlier.path(), earlier.name());
        let other = format!("{}{}", role.path(), role.name());
        let message = format!(
            "The roles `{one}` and `{other}` cannot be in one account: a name is taken whatever its path and its case."
        );
        RULE.risk(message).at(role.name.span, "").at(earlier.name.span, "the other role").help("Rename one of them.")
    })
}
