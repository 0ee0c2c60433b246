//! Why a statement refuses a service account's token, for `irsa-trust`.

use rolefit_iam::{Arn, Failure, Part, Statement, Truth, equals, like};
use rolefit_model::{Change, Role, role_name};
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::text::{Text, symbol};
use rolefit_syntax::{Syntax, Value};

use super::Wiring;
use super::denied_hop::{DeniedHop, entry};
use super::irsa_trust::RULE;
use crate::diagnostic::Diagnostic;
use crate::resolve::credentials::package::DIGEST;
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::credentials::token::{self, SUBJECT, bare_issuer};
use crate::rules::policy::literal_wildcard::like_operator;
use crate::rules::wording::either;

pub const EFFECT: &str = "STS refuses the token, so the pod has no credentials.";

/// A service account's token, and the statement that came closest to admitting it.
struct DeniedToken<'c> {
    denied: &'c DeniedHop<'c>,
    statement: &'c Statement,
    service_account: &'c ServiceAccount,
    wiring: &'c Wiring<'c>,
    // The token's claims.
    issuer: &'c str,
    subject: &'c str,
    audience: &'c str,
}

/// A failing test: its operator and key, the map that holds the key, and the key's value.
struct FailedCondition<'c> {
    failure: &'c Failure,
    operator: &'c Text,
    key: &'c Text,
    block: &'c Value,
    values: &'c Value,
}

/// Describes the first part of the statement that fails. The places and the fix cover all that do.
pub(super) fn explain(
    denied: &DeniedHop<'_>,
    statement: &Statement,
    service_account: &ServiceAccount,
    wiring: &Wiring<'_>,
) -> Diagnostic {
    let claim = |index: usize| denied.denial.request.context.keys.get(index);
    let value = |index| claim(index).and_then(|(_, value)| value.values().first()).map_or("", Text::as_str);
    let issuer = claim(0).and_then(|(key, _)| key.strip_suffix(":sub")).unwrap_or_default();
    let denied_token =
        DeniedToken { denied, statement, service_account, wiring, issuer, subject: value(0), audience: value(1) };
    let merge = |mut all: Diagnostic, next: Diagnostic| {
        if let Some((fix, more)) = all.fix.as_mut().zip(next.fix) {
            fix.changes.extend(more.changes);
        }
        next.labels.into_iter().fold(all, |all, label| all.at(label.span, label.text))
    };
    let faults = denied.denial.failures.iter().map(|failure| denied_token.fault(failure));
    let diagnostic = denied_token
        .two_issuers()
        .or_else(|| faults.reduce(merge))
        .unwrap_or_else(|| RULE.failure(format!("{} does not allow the token. {EFFECT}", denied.policy())));
    if diagnostic.fix.is_some() && statement.conditions.is_empty() {
        return diagnostic.without_fix("the statement tests no service account, so every pod would get the role");
    }
    diagnostic
}

impl DeniedToken<'_> {
    fn error(&self, failure: &Failure, fault: &str) -> Diagnostic {
        RULE.failure(format!("{} {fault}. {EFFECT}", self.denied.policy())).at(failure.span, "")
    }

    fn fault(&self, failure: &Failure) -> Diagnostic {
        let (operator, key) = match &failure.part {
            Part::Condition { operator, key } => (operator, key),
            Part::Action => return self.denied.lacks_action(&RULE, failure, EFFECT),
            _ => return self.wrong_provider(failure),
        };
        let block = self.statement.value.at(&["Condition", operator]);
        let Some((block, values)) = block.and_then(|block| Some((block, block.get(key)?))) else {
            return self.denied.fails_test(&RULE, failure, EFFECT);
        };
        let test = FailedCondition { failure, operator, key, block, values };
        let names_service_accounts = failure.policy_has.iter().any(|value| value.starts_with(SUBJECT));
        let names_audience = failure.policy_has.iter().any(|value| value == self.audience);
        let (issuer, claim) = token::claim(key).unwrap_or((key, ""));
        let meant = if names_service_accounts {
            "sub"
        } else if names_audience {
            "aud"
        } else {
            claim
        };
        match meant {
            "sub" | "aud" if meant != claim || equals(issuer, self.issuer) == Truth::False => {
                self.wrong_key(&test, meant)
            }
            "sub" if !operator.contains("Not") => {
                self.literal_pattern(&test).unwrap_or_else(|| self.wrong_subject(&test))
            }
            "aud" if !operator.contains("Not") => self.wrong_audience(&test),
            _ => self.denied.fails_test(&RULE, failure, EFFECT),
        }
    }

    fn wrong_provider(&self, failure: &Failure) -> Diagnostic {
        let written = failure.policy_has.first().map_or("", Text::as_str);
        let right = self.denied.caller();
        if let Some(diagnostic) = self.malformed_account(failure, written) {
            return diagnostic;
        }
        let fault = match Arn::parse(written).zip(Arn::parse(right)) {
            _ if bare_issuer(written) != self.issuer => {
                format!("trusts the issuer `{}`, but the cluster's is `{}`", bare_issuer(written), self.issuer)
            }
            Some((theirs, ours)) if theirs.account != ours.account => {
                format!(
                    "names an OIDC provider in the account `{}`, but STS looks in the role's own, `{}`",
                    theirs.account, ours.account
                )
            }
            _ => format!("names the OIDC provider `{written}`, but its ARN is `{right}`"),
        };
        let cluster =
            token::known_issuers(self.wiring.inventory).into_iter().find(|url| bare_issuer(url.str()) == self.issuer);
        let diagnostic = self.error(failure, &fault).at(cluster.map(|url| url.span), "the cluster's issuer");
        let change =
            entry(self.statement.value.at(&["Principal", "Federated"]), written).map(|it| Change::replace(it, right));
        let diagnostic = diagnostic
            .help(format!("Name `{right}` as the principal, and start each condition key with `{}`.", self.issuer));
        diagnostic.fix(format!("Trust the issuer `{}`", self.issuer), change.into_iter().collect())
    }

    /// Where the provider's account differs from the role's because the role's is no account id, the role's ARN is at
    /// fault.
    fn malformed_account(&self, failure: &Failure, provider: &str) -> Option<Diagnostic> {
        let role = &self.denied.hop.role;
        let trusted = Arn::parse(provider)?.account;
        let written = Arn::parse(role.str())?.account;
        let is_number = |account: &str| account.bytes().all(|byte| byte.is_ascii_digit());
        let is_id = |account: &str| account.len() == 12 && is_number(account);
        if !is_id(trusted) || !is_number(written) || is_id(written) || bare_issuer(provider) != self.issuer {
            return None;
        }
        let message = format!(
            "The ARN of the role `{}` has the account `{written}`, but an account id has 12 digits. {EFFECT}",
            role_name(role.str())
        );
        let mut help = format!("Write the account as `{trusted}`, which the role's trust policy names.");
        if trusted.trim_start_matches('0') == written.trim_start_matches('0') {
            help += " Put it in quotes: as a number, it loses its leading zeros.";
        }
        Some(
            RULE.failure(message).at_value(role, "").at(failure.span, format!("the account is `{trusted}`")).help(help),
        )
    }

    fn wrong_key(&self, test: &FailedCondition<'_>, claim: &str) -> Diagnostic {
        let key = test.key;
        let right = format!("{}:{claim}", self.issuer);
        let what = if claim == "sub" { "service account" } else { "audience" };
        let message =
            format!("{} tests `{key}`, but a token has its {what} under `{right}`. {EFFECT}", self.denied.policy());
        let differs_in_scheme_only = key.strip_prefix("https://") == Some(&right);
        let mut diagnostic = RULE.failure_if(!differs_in_scheme_only, message).at(test.failure.span, "");
        if !key.contains(self.issuer) {
            let provider = token::providers(self.statement).find(|it| it.contains(self.issuer)).and_then(Text::span);
            diagnostic = diagnostic.at(provider, "the principal names that issuer");
        }
        // Where the two keys are swapped, the other one is renamed too.
        let is_renamed = |failure: &Failure| {
            matches!(&failure.part, Part::Condition { key, .. } if *key == *right)
                && failure.policy_has.iter().all(|value| value.starts_with(SUBJECT) != (claim == "sub"))
        };
        let change = match test.block.get(&right).filter(|_| !self.denied.denial.failures.iter().any(is_renamed)) {
            Some(_) => Change::Remove { map: test.block.clone(), key: key.clone() },
            None => Change::RenameKey { map: test.block.clone(), key: key.clone(), to: right.as_str().into() },
        };
        diagnostic.help(format!("Write the key as `{right}`.")).fix(format!("Test `{right}`"), vec![change])
    }

    /// Reports a statement that tests this token's claims and another issuer's too.
    fn two_issuers(&self) -> Option<Diagnostic> {
        let of_issuer = |key: &'_ str| token::claim(key).map(|(issuer, _)| issuer.to_owned());
        let conditions = &self.statement.conditions;
        let other = token::providers(self.statement).find(|provider| {
            let issuer = Some(bare_issuer(provider).to_owned());
            equals(bare_issuer(provider), self.issuer) == Truth::False
                && conditions.iter().any(|it| of_issuer(&it.key) == issuer)
        });
        let other = other.filter(|_| conditions.iter().any(|it| of_issuer(&it.key).as_deref() == Some(self.issuer)))?;
        let (mut changes, mut operators) = (Vec::new(), Vec::new());
        let mut diagnostic = RULE.failure(format!(
            "{} tests the issuers `{}` and `{}` in one statement. All its tests must hold, and a token has one \
             issuer. {EFFECT}",
            self.denied.policy(),
            self.issuer,
            bare_issuer(other)
        ));
        for block in self.statement.value.get("Condition")?.entries() {
            let theirs =
                block.value.entries().iter().filter(|test| of_issuer(&test.key).as_deref() == Some(bare_issuer(other)));
            for test in theirs.clone() {
                diagnostic = diagnostic.at(test.span(), "");
                changes.push(Change::Remove { map: block.value.clone(), key: test.key.clone() });
            }
            let tests: Vec<_> = theirs.map(|test| (test.key.as_str(), test.value.clone())).collect();
            operators.extend((!tests.is_empty()).then(|| (block.key.as_str(), map(tests))));
        }
        changes.extend(self.denied.new_statement(other, Some(map(operators))));
        Some(diagnostic.help("Give each cluster a statement of its own.").fix("Split the statement by issuer", changes))
    }

    fn wrong_audience(&self, test: &FailedCondition<'_>) -> Diagnostic {
        let theirs = either(test.failure.policy_has.iter().map(Text::as_str));
        let ours = self.audience;
        let diagnostic =
            self.error(test.failure, &format!("requires the audience {theirs}, but the token's is `{ours}`"));
        let help = format!(
            "Test for `{ours}`. The audience is `{}` in every partition, unless the annotation \
             `eks.amazonaws.com/audience` changes it.",
            token::AUDIENCE
        );
        let diagnostic =
            diagnostic.at(self.service_account.audience.as_ref().map(|it| it.span), "the token's audience");
        let change = test.values.items().first().map(|first| Change::replace(first, ours));
        diagnostic.help(help).fix(format!("Test for the audience `{ours}`"), change.into_iter().collect())
    }

    /// Reports a pattern that would admit the token, under an operator that takes no wildcards.
    fn literal_pattern(&self, test: &FailedCondition<'_>) -> Option<Diagnostic> {
        let would_admit = |pattern: &&Text| pattern.contains(['*', '?']) && like(pattern, self.subject) != Truth::False;
        let pattern = test.failure.policy_has.iter().find(would_admit).filter(|_| test.operator.contains("Equals"))?;
        let fault = format!(
            "tests the pattern `{pattern}` with `{}`, under which `*` and `?` are plain characters",
            test.operator
        );
        let diagnostic = self.error(test.failure, &fault);
        let role = self.wiring.inventory.role(self.denied.hop.role.str());
        let help = match role.and_then(|role| role.operator_argument) {
            Some(argument) => format!("Set the module's `{argument}` to `StringLike`."),
            None if role.is_some_and(Role::is_of_known_module) => {
                return Some(diagnostic.help(
                    "Test the subject with `StringLike`. terraform-aws-iam does so for \
                     `oidc_subjects_with_wildcards` (from version 6, `oidc_wildcard_subjects`).",
                ));
            }
            None => "Test the subject with `StringLike`.".into(),
        };
        Some(diagnostic.help(help).fix("Test the subject with `StringLike`", self.as_pattern(test, None)))
    }

    fn wrong_subject(&self, test: &FailedCondition<'_>) -> Diagnostic {
        let trusted = &test.failure.policy_has;

        let nearest = trusted.first().map_or("", Text::as_str);
        let (namespace, name) = token::split_subject(nearest).unwrap_or_default();
        let ours = &self.service_account;
        let own_namespace =
            if ours.namespace.is_unknown() && !namespace.is_empty() { namespace } else { ours.namespace.str() };
        let shown = format!("{SUBJECT}{own_namespace}:{}", ours.name.str());
        let fault = format!("admits {}, but the token is for `{shown}`", either(trusted.iter().map(Text::as_str)));
        let mut diagnostic = self.error(test.failure, &fault);
        // A subject that is joined from parts has the wrong one written elsewhere.
        for (theirs, own) in [(namespace, own_namespace), (name, ours.name.str())] {
            let place = trusted.first().filter(|_| theirs != own).and_then(|subject| subject.part(theirs).span());
            let place = place.filter(|place| !test.failure.span.contains(*place) && !place.contains(test.failure.span));
            diagnostic = diagnostic.at(place, format!("the trust policy takes `{theirs}` from here"));
        }
        // A key that is joined from parts begins far above its value.
        if test.key.has_symbol() && test.values.syntax == Syntax::Json {
            diagnostic = diagnostic.at(test.values.span, "the subject");
        }
        if let Some(start) = shown.strip_suffix(&symbol::named(DIGEST)) {
            return self.generated_name(diagnostic, test, start);
        }
        let is_misnamed = ours.stem.is_some() || (ours.name.str() == "default" && ours.origin.is_some());
        if let Some(slot) = ours.naming.as_ref().filter(|_| is_misnamed && !name.is_empty() && !name.contains('*')) {
            let diagnostic = diagnostic.help(format!("Set `{}` to `{name}`.", slot.dotted()));
            return diagnostic.fix(format!("Run as the service account `{name}`"), vec![slot.fill(text(name))]);
        }
        let is_used = self
            .wiring
            .service_accounts()
            .any(|other| other.role.is_some() && like(nearest, &token::subject(other, None)) == Truth::True);
        let change = match entry(Some(test.values), nearest) {
            Some(value) if !is_used && trusted.len() == 1 => Change::replace(value, shown.as_str()),
            _ => Change::Append { list: test.values.clone(), items: vec![text(&shown)] },
        };
        let diagnostic =
            diagnostic.help(format!("Admit `{shown}`, or run the pod as the service account that the policy names."));
        diagnostic.fix(format!("Trust `{shown}`"), vec![change])
    }

    /// Adds the fix for a service account whose name is `start` and then a Crossplane package's digest.
    fn generated_name(&self, mut diagnostic: Diagnostic, test: &FailedCondition<'_>, start: &str) -> Diagnostic {
        let is_digest = |rest: &str| rest.len() == 12 && rest.bytes().all(|byte| byte.is_ascii_hexdigit());
        if let Some(pinned) = test.failure.policy_has.iter().find(|it| it.strip_prefix(start).is_some_and(is_digest)) {
            let message = format!(
                "{} admits `{pinned}`. That name ends in the package's digest, so the next upgrade locks the pod out.",
                self.denied.policy()
            );
            diagnostic = RULE.risk(message).at(test.failure.span, "");
        }
        let pattern = format!("{start}*");
        let help = format!("Admit `{pattern}` with `StringLike`, or give the service account a fixed name.");
        diagnostic.help(help).fix(format!("Trust `{pattern}`"), self.as_pattern(test, Some(&pattern)))
    }

    /// Moves a test under `StringLike`, perhaps with one more value.
    fn as_pattern(&self, test: &FailedCondition<'_>, added: Option<&str>) -> Vec<Change> {
        let append = added.map(|added| Change::Append { list: test.values.clone(), items: vec![text(added)] });
        let Some(conditions) = self.statement.value.get("Condition").filter(|_| test.operator.contains("Equals"))
        else {
            return append.into_iter().collect();
        };
        let like = like_operator(test.operator);
        let role = self.wiring.inventory.role(self.denied.hop.role.str());
        let change = if let Some((role, argument)) = role.and_then(|role| Some((role, role.operator_argument?))) {
            Change::Insert { map: role.declaration.clone(), path: vec![argument.into()], value: text(&like) }
        } else if conditions.get(&like).is_none() {
            // The other tests of the block hold no wildcards, and mean the same under either operator.
            Change::RenameKey { map: conditions.clone(), key: test.operator.clone(), to: like.into() }
        } else {
            let values = list(test.values.items().iter().cloned().chain(added.map(text)).collect());
            let (map, key) =
                if test.block.entries().len() == 1 { (conditions, test.operator) } else { (test.block, test.key) };
            let insert =
                Change::Insert { map: conditions.clone(), path: vec![like.into(), test.key.clone()], value: values };
            return vec![Change::Remove { map: map.clone(), key: key.clone() }, insert];
        };
        std::iter::once(change).chain(append).collect()
    }
}
