use rolefit_iam::{Truth, equals};
use rolefit_model::{Inventory, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::Wiring;
use super::places::Reference;
use super::role_not_bound::is_given;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::{Caller, arn_of};
use crate::resolve::credentials::token;
use crate::rules::spelling::suggest;
use crate::rules::wording::capitalised;

pub static RULE: Rule = Rule {
    name: "unknown-name",
    summary: "Finds a name that no role, instance profile or queue in the inputs has, beside one that was likely \
              meant.",
    why: "Nothing checks such a name when it is applied. Common causes are a typo, a name prefix to which Terraform \
          adds a suffix, and an instance profile's name in place of its role's.",
    bad: r#"resource "aws_iam_role" "uploads" { name = "shop-uploads" }
resource "aws_eks_access_entry" "uploads" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::111122223333:role/shop-uplaods"
}
"#,
    good: r#"resource "aws_iam_role" "uploads" { name = "shop-uploads" }
resource "aws_eks_access_entry" "uploads" {
  cluster_name  = "demo"
  principal_arn = aws_iam_role.uploads.arn
}
"#,
    controller: "",
    limits: "Always a warning: a thing of that name may exist outside the inputs. A name that resembles none is not \
             reported.",
};

pub fn check(reference: &Reference, inventory: &Inventory) -> Option<Diagnostic> {
    let value = &reference.value;
    let thing = reference.thing();
    let name = role_name(value.str());
    let declared: Vec<&Value> = match thing {
        "role" => inventory.roles.iter().map(|role| &role.name).collect(),
        "queue" => inventory.queues.iter().map(|queue| &queue.name).collect(),
        _ => inventory.instance_profiles.iter().map(|profile| &profile.name).collect(),
    };
    let is_open = symbol::occurs_in(name) || reference.is_in_policy() || value.str().contains(":user/");
    if is_open
        || (thing == "role" && inventory.role(name).is_some())
        || declared.iter().any(|theirs| theirs.str().eq_ignore_ascii_case(name))
    {
        return None;
    }
    let is_near = |theirs: &&Value| is_prefix_of(name, theirs.str()) || is_typo(name, theirs.str());
    let is_only_queue =
        |theirs: &&Value| thing == "queue" && theirs.str().contains(name) && equals(theirs.str(), name) == Truth::False;
    let counterpart = inventory.instance_profiles.iter().find_map(|profile| match (thing, profile.role.as_ref()?) {
        ("role", role) if profile.name.str() == name && role_name(role.str()) != name => Some(role),
        ("instance profile", role) if role_name(role.str()) == name => Some(&profile.name),
        _ => None,
    });
    let meant = counterpart.or_else(|| declared.into_iter().find(|theirs| is_near(theirs) || is_only_queue(theirs)))?;
    let right = format!("{}{}", value.str().strip_suffix(name)?, role_name(meant.str()));
    let message = format!(
        "{} names the {thing} `{name}`, but the one in the inputs is `{}`.",
        capitalised(reference.title()),
        role_name(meant.str())
    );
    let diagnostic = RULE.risk(message).at_value(value, "").at(meant.span, format!("the {thing} is named here"));
    Some(if symbol::occurs_in(meant.str()) {
        diagnostic
            .help(format!("The {thing}'s name is generated when it is created. Refer to it, or give it a fixed name."))
    } else {
        suggest(diagnostic, value, &right)
    })
}

/// Whether `theirs` is `name` with a suffix that is made up later.
pub fn is_prefix_of(name: &str, theirs: &str) -> bool {
    let is_made_up = |rest| symbol::name_of(rest).is_some_and(|symbol| !symbol.starts_with('$'));
    theirs.strip_prefix(name).is_some_and(|rest| is_made_up(rest.trim_start_matches('-')))
}

/// Whether two names are one edit apart. Short names, and names that differ in a digit or in a short last word, are
/// more likely siblings.
pub fn is_typo(name: &str, theirs: &str) -> bool {
    let digits = |text: &str| text.replace(|it: char| !it.is_ascii_digit(), "");
    let stem = |text: &'_ str| text.rsplit_once('-').filter(|(_, end)| end.len() <= 3).map(|(stem, _)| stem.to_owned());
    let is_close =
        name.len() >= 8 && name.len() <= 128 && name.len().abs_diff(theirs.len()) <= 1 && !symbol::occurs_in(theirs);
    is_close
        && digits(name) == digits(theirs)
        && (stem(name).is_none() || stem(name) != stem(theirs))
        && strsim::osa_distance(name, theirs) == 1
}

/// Reports an annotation that names an unseen role, while a role that nothing uses trusts that service account.
pub(super) fn check_trusted(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let inventory = wiring.inventory;
    for hop in wiring.hops.iter().filter(|hop| inventory.role(role_name(hop.role.str())).is_none()) {
        let (Caller::Token(service_account), name) = (&hop.caller, role_name(hop.role.str())) else { continue };
        let subject = token::subject(service_account, None);
        let is_meant = |role: &&Role| {
            let statements = role.trust.iter().flat_map(|trust| &trust.compiled.statements);
            statements.flat_map(token::subjects).any(|theirs| *theirs == *subject)
                && equals(role.name(), name) == Truth::False
                && !is_given(role, wiring)
        };
        let is_new = diagnostics
            .iter()
            .all(|diagnostic| diagnostic.labels.first().is_none_or(|label| label.span != hop.role.span));
        let Some(role) = inventory.roles.iter().find(is_meant).filter(|_| is_new && !symbol::occurs_in(name)) else {
            continue;
        };
        let right = arn_of(&hop.role.str().replace(name, role.name()), inventory, wiring.stated);
        let message = format!(
            "The service account `{}` is given the role `{name}`, but the role that trusts it is `{}`.",
            service_account.title(),
            role.name()
        );
        let diagnostic =
            RULE.risk(message).at_value(&hop.role, "").at(role.name.span, "this role trusts the service account");
        diagnostics.push(suggest(diagnostic, &hop.role, &right));
    }
}
