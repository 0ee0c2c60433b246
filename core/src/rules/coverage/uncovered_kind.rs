use rolefit_iam::{Truth, like};
use rolefit_model::Object;
use rolefit_model::catalog::Query;

use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::{Installation, ObjectSet};
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "uncovered-kind",
    summary: "Names the kinds of managed resource whose AWS calls the catalog does not hold.",
    why: "A provider needs whatever its resources need, so the role may lack permissions for these although nothing \
          is reported.",
    bad: "apiVersion: glue.aws.upbound.io/v1beta1\nkind: Crawler\nmetadata: { name: logs }",
    good: "apiVersion: ec2.aws.upbound.io/v1beta1\nkind: VPCPeeringConnection\nmetadata: { name: hub }",
    controller: "crossplane-provider-aws@1.12.0",
    limits: "Resources that a Composition makes are not seen.",
};

pub fn check(installation: &Installation<'_>, hidden: &ObjectSet) -> Option<Diagnostic> {
    let facts = installation.controller.facts();
    let is_managed = |_: &str, group: &str| facts.manages.iter().any(|managed| like(managed, group) == Truth::True);
    let is_uncovered = |object: &&Object| {
        // A query that takes any kind of the group says nothing of this kind's calls.
        let names_kind = |query: &Query| query.source.matches(object) && !query.source.matches_kind("", object.group());
        !facts.features.iter().flat_map(|feature| &feature.on).any(names_kind) && !hidden.contains(object)
    };
    let uncovered: Vec<_> = installation.objects_of_kinds(&is_managed).into_iter().filter(is_uncovered).collect();
    let place = uncovered.first()?.value.get("kind")?.span;
    let message = format!(
        "The catalog does not list the AWS calls for {}, so they are not checked.",
        quoted(uncovered.iter().map(|object| object.kind()))
    );
    Some(
        RULE.advice(message)
            .at(place, "not covered")
            .help("Describe their calls in a catalog file of your own, or check them by hand."),
    )
}
