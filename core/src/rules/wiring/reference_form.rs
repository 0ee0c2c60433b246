use rolefit_iam::Arn;
use rolefit_model::{Change, Inventory, Role, role_name};
use rolefit_syntax::text::{shell_word, symbol};

use super::places::Reference;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::ClusterContext;
use crate::resolve::credentials::hop::arn_of;
use crate::rules::wording::capitalised;

pub static RULE: Rule = Rule {
    name: "reference-form",
    summary: "Finds a role, an instance profile or a queue that is named in a form which its reader does not take.",
    why: "Some places take a name, some an ARN with the role's path, and `aws-auth` an ARN without it. Most accept the \
          wrong form when it is applied, and fail later with an error that names something else.",
    bad: "apiVersion: eks.amazonaws.com/v1
kind: NodeClass
metadata: { name: apps }
spec:
  role: arn:aws:iam::111122223333:role/auto-nodes
",
    good: "apiVersion: eks.amazonaws.com/v1
kind: NodeClass
metadata: { name: apps }
spec:
  role: auto-nodes
",
    controller: "",
    limits: "A missing path shows only where the inputs hold the role, or its name marks it as an SSO role. A value \
             that is unknown until it is applied is judged by the name of its variable, as a warning.",
};

const SSO_PATH: &str = "/aws-reserved/sso.amazonaws.com/";

struct Fault<'a> {
    /// What the place takes, as a noun phrase.
    takes: String,
    /// What the value is instead, as a predicate.
    has: String,
    /// The text to write in its place.
    right: Option<String>,
    help: Option<String>,
    is_certain: bool,
    role: Option<&'a Role>,
}

impl Fault<'_> {
    fn new(takes: impl Into<String>, has: impl Into<String>, right: Option<String>) -> Self {
        Self { takes: takes.into(), has: has.into(), right, help: None, is_certain: true, role: None }
    }
}

pub fn check(reference: &Reference, cluster: &ClusterContext<'_>) -> Option<Diagnostic> {
    let value = &reference.value;
    let written = reference.value.str();
    let fault = match reference.takes() {
        _ if value.is_unknown() => by_variable(reference),
        "name" => not_a_name(reference),
        "url" => not_a_url(written),
        "path-and-name" if !written.starts_with("arn:") => under_base(written, cluster.inventory),
        _ if written.starts_with(symbol::is_reserved) => None,
        _ if reference.is_in_policy() => Arn::parse(written).and_then(|arn| wrong_path(reference, arn, cluster)),
        _ => not_an_arn(reference, cluster),
    }?;
    let is_error = fault.is_certain && !reference.place.warns;
    let message = format!(
        "{} takes {}, but `{written}` {}. {}",
        capitalised(reference.title()),
        fault.takes,
        fault.has,
        reference.breaks()
    );
    let mut diagnostic = RULE.failure_if(is_error, message).at_value(value, "");
    if let Some(role) = fault.role {
        diagnostic = diagnostic.at(role.path.span.or(role.name.span), format!("the role's path is `{}`", role.path()));
    }
    diagnostic.help = fault.help.or_else(|| fault.right.as_ref().map(|right| format!("Write `{right}`.")));
    Some(match fault.right {
        Some(right) => diagnostic.fix(format!("Write `{right}`"), vec![Change::replace(value, right)]),
        None => diagnostic,
    })
}

/// Judges an unknown value by its name, such as a remote module's output `iam_role_arn` where a name belongs.
fn by_variable(reference: &Reference) -> Option<Fault<'static>> {
    let name = symbol::name_of(reference.value.str())?.to_ascii_lowercase();
    let ends_with = |end: &str| name.trim_end_matches(['}', '>']).ends_with(end);
    let likely = |fault, help: &str| Some(Fault { is_certain: false, help: Some(help.into()), ..fault });
    let is_from = |source: &str| name.strip_prefix("${data.").is_some_and(|rest| rest.starts_with(source));
    let fault = match reference.takes() {
        "arn-without-path" if is_from("aws_iam_roles.") && name.contains("sso") && name.contains(".arns") => {
            let fault = Fault::new(
                "the role's ARN without its path",
                format!("looks like an SSO role's, which has `{SSO_PATH}`"),
                None,
            );
            return likely(fault, "Build the ARN from the data source's `names`.");
        }
        "principal" | "arn-without-path" if is_from("aws_caller_identity.") && ends_with(".arn") => {
            let fault =
                Fault::new("a role's or a user's ARN", "is a session's whenever Terraform runs under a role", None);
            return likely(fault, "Pass it to `data \"aws_iam_session_context\"`, and use its `issuer_arn`.");
        }
        "name" if ends_with("_arn") || ends_with(".arn") => Fault::new("a name", "looks like an ARN", None),
        "name" if ends_with("_url") => Fault::new("a name", "looks like a URL", None),
        "arn" | "principal" | "arn-without-path" if ends_with("role_name") => {
            Fault::new("an ARN", "looks like a name", None)
        }
        _ => return None,
    };
    let help = format!("Use the output or the attribute that gives {}.", fault.takes);
    likely(fault, &help)
}

fn not_a_name(reference: &Reference) -> Option<Fault<'static>> {
    let written = reference.value.str();
    let has = match written {
        _ if written.starts_with("arn:") => "is an ARN",
        _ if written.starts_with("https://") => "is a URL",
        _ if written.contains('/') => "has a path",
        _ => return None,
    };
    let name = role_name(written).rsplit(':').next().filter(|name| !name.is_empty());
    Some(Fault::new(format!("the {}'s bare name", reference.thing()), has, name.map(str::to_owned)))
}

fn not_a_url(written: &str) -> Option<Fault<'static>> {
    if written.starts_with("http") || written.starts_with(symbol::is_reserved) {
        return None;
    }
    let url = |arn: Arn<'_>| {
        let country = if arn.partition == "aws-cn" { ".cn" } else { "" };
        format!("https://sqs.{}.amazonaws.com{country}/{}/{}", arn.region, arn.account, arn.resource)
    };
    let arn = Arn::parse(written);
    Some(Fault::new("the queue's URL", if arn.is_some() { "is an ARN" } else { "is a name" }, arn.map(url)))
}

/// kube2iam appends the text to its `--base-role-arn`.
fn under_base<'a>(written: &str, inventory: &'a Inventory) -> Option<Fault<'a>> {
    const FLAG: &str = "base-role-arn";
    let role = inventory.role(written).filter(|role| !symbol::occurs_in(role.path()))?;
    let arguments =
        inventory.objects.iter().flat_map(|object| object.containers()).flat_map(|it| it.items_at(&["args"]));
    let in_values = inventory.helm_releases.iter().filter_map(|release| release.values.at(&["extraArgs", FLAG]));
    let base = arguments.filter(|argument| argument.str().contains(FLAG)).chain(in_values).next();
    let base_path = base.and_then(|base| base.str().split_once(":role")).map_or("/", |(_, path)| path);
    let right = format!("{}{}", role.path().strip_prefix(base_path)?, role.name());
    let has = format!("is not `{right}`");
    let fault = Fault::new("the role's path and name, less what `--base-role-arn` holds", has, Some(right.clone()));
    (!right.eq_ignore_ascii_case(written)).then_some(Fault { is_certain: base.is_some(), role: Some(role), ..fault })
}

fn not_an_arn<'a>(reference: &Reference, cluster: &ClusterContext<'a>) -> Option<Fault<'a>> {
    let written = reference.value.str();
    let inventory = cluster.inventory;
    let of_role = |role: &str| {
        let arn = arn_of(role, inventory, cluster.stated);
        match (reference.takes(), arn.split_once(":role/")) {
            ("arn-without-path", Some((start, _))) => format!("{start}:role/{}", role_name(&arn)),
            _ => arn.to_string(),
        }
    };
    let fault = |has: &str, right: Option<String>| {
        let help =
            right.is_none().then(|| "`aws iam get-role --role-name NAME --query Role.Arn` prints it.".to_owned());
        Some(Fault { help, ..Fault::new("a role's ARN", has, right) })
    };
    let trimmed = written.trim_matches([' ', '\n', '"', '\'']);
    if trimmed != written && trimmed.starts_with("arn:") {
        return fault("has quotes or white space around it", Some(trimmed.into()));
    }
    if !written.starts_with("arn:") {
        // Any other word than a role's name is more likely a placeholder.
        let is_known = inventory.role(written).is_some();
        let is_name = is_known || written.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_/".contains(&it));
        let is_placeholder =
            !written.bytes().any(|byte| byte.is_ascii_lowercase()) || written.to_ascii_lowercase().contains("arn");
        let right = (is_known || cluster.stated.account.is_some()).then(|| of_role(written));
        // Guides put a bare word where a role to assume goes.
        let is_certain = is_known || reference.place.part != "assumedRole";
        let fault = fault("is a name", right).filter(|_| is_known || (is_name && !is_placeholder))?;
        return Some(Fault { is_certain, ..fault });
    }
    let is_well_formed =
        |arn: &Arn<'_>| matches!(arn.service, "iam" | "sts") && arn.region.is_empty() && !arn.account.is_empty();
    let Some(arn) = Arn::parse(written).filter(is_well_formed) else {
        let is_open = symbol::occurs_in(written) && !written.contains(":role/");
        return fault("is not of the form `arn:aws:iam::ACCOUNT:role/NAME`", respelled(written)).filter(|_| !is_open);
    };
    let in_account = |name: &str| of_role(&format!("arn:{}:iam::{}:role/{name}", arn.partition, arn.account));
    match (arn.service, arn.resource.split('/').next()?) {
        ("iam", "role") => wrong_path(reference, arn, cluster),
        ("iam", "user" | "root") if reference.takes() != "arn" && reference.takes() != "path-and-name" => None,
        (_, "assumed-role" | "role") => fault("is a session's", Some(in_account(role_name(written)))),
        (_, "instance-profile") => {
            let profile = inventory.instance_profiles.iter().find(|profile| profile.name.str() == role_name(written));
            let role = profile.and_then(|it| it.role.as_ref()?.as_str()).or(inventory.role(written).map(Role::name));
            fault("is an instance profile's", role.map(|role| in_account(role_name(role))))
        }
        (_, kind) if symbol::occurs_in(kind) => None,
        (_, "policy") => fault("is a policy's", inventory.role(written).map(|role| in_account(role.name()))),
        _ => fault("is not one", inventory.role(role_name(arn.resource)).map(|role| in_account(role.name()))),
    }
}

/// Corrects a role's ARN that has a colon too few or too many, or a region.
fn respelled(written: &str) -> Option<String> {
    let (start, name) = written.split_once("role/")?;
    let fields: Vec<_> = start.split(':').filter(|field| !field.is_empty()).collect();
    let partition = fields.get(1)?;
    let account = fields.last().filter(|_| fields.len() > 3)?;
    Some(format!("arn:{partition}:iam::{account}:role/{name}"))
}

fn wrong_path<'a>(reference: &Reference, arn: Arn<'_>, cluster: &ClusterContext<'a>) -> Option<Fault<'a>> {
    let written = reference.value.str();
    let name = role_name(written);
    let path = arn.resource.strip_prefix("role")?.strip_suffix(name).filter(|_| !arn.resource.contains(['*', '?']))?;
    let with_path = |path: &str| format!("arn:{}:iam::{}:role{path}{name}", arn.partition, arn.account);
    let is_in_other_account =
        cluster.stated.account.as_ref().is_some_and(|ours| ours != arn.account && !symbol::occurs_in(arn.account));
    let role = cluster.inventory.role(written).filter(|role| role.account.is_some() || !is_in_other_account);
    let has = if path == "/" { "has none".to_owned() } else { format!("has `{path}`") };
    if reference.takes() == "arn-without-path" {
        let fault = Fault { role, ..Fault::new("the role's ARN without its path", has, Some(with_path("/"))) };
        return (path.matches('/').count() > 1).then_some(fault);
    }
    let is_certain = !reference.place.path_is_unverified;
    match role.filter(|role| !symbol::occurs_in(role.path())) {
        _ if symbol::occurs_in(path) => None,
        Some(role) => {
            let fault = Fault::new(
                format!("the role's ARN with its path `{}`", role.path()),
                has,
                Some(with_path(role.path())),
            );
            (role.path() != path).then_some(Fault { is_certain, role: Some(role), ..fault })
        }
        None if name.starts_with("AWSReservedSSO_") && !path.starts_with(SSO_PATH) => {
            let help = format!(
                "Some have a region after that path. `aws iam get-role --role-name {} --query Role.Arn` prints the \
                 whole ARN.",
                shell_word(name)
            );
            Some(Fault {
                is_certain,
                help: Some(help),
                ..Fault::new(format!("an SSO role's ARN with its path `{SSO_PATH}`"), has, None)
            })
        }
        None => None,
    }
}
