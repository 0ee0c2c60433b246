use rolefit_iam::{Truth, equals};
use rolefit_model::catalog::Nodes;
use rolefit_model::{AccessEntry, Change, Cluster, GapKind, Listed, NodeKind, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::text::{Text, symbol};

use super::access_entry::kind_of;
use super::{Wiring, places, unknown_name};
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::{EC2, arn_of};
use crate::resolve::credentials::{is_same_role, path};
use crate::rules::spelling::correct;
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "node-access",
    summary: "Finds a node role that the cluster does not admit as a node: no access entry or mapping, or one of the \
              wrong kind.",
    why: "The instances start and never join. Karpenter's nodes need an entry of type `EC2_LINUX` or `EC2_WINDOWS`, or \
          two groups in `aws-auth`. Auto Mode's need the type `EC2` and `AmazonEKSAutoNodePolicy`.",
    bad: r#"resource "aws_eks_access_entry" "nodes" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::111122223333:role/nodes"
}
resource "kubernetes_manifest" "class" {
  manifest = { apiVersion = "karpenter.k8s.aws/v1", kind = "EC2NodeClass", spec = { role = "nodes" } }
}
"#,
    good: r#"resource "aws_eks_access_entry" "nodes" {
  cluster_name  = "demo"
  principal_arn = "arn:aws:iam::111122223333:role/nodes"
  type          = "EC2_LINUX"
}
resource "kubernetes_manifest" "class" {
  manifest = { apiVersion = "karpenter.k8s.aws/v1", kind = "EC2NodeClass", spec = { role = "nodes" } }
}
"#,
    controller: "",
    limits: "A missing entry is an error only where the inputs declare both the cluster and the role, or list all the \
             entries.",
};

const NODE_GROUPS: [&str; 2] = ["system:bootstrappers", "system:nodes"];
const NODE_USER: &str = "system:node:{{EC2PrivateDNSName}}";
const EFFECT: &str = "Its nodes start, but cannot join the cluster.";

struct NodeRole<'w> {
    role: &'w Value,
    facts: &'w Nodes,
    wiring: &'w Wiring<'w>,
}

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.cluster.installations {
        let Some(facts) = &installation.controller.facts().nodes else { continue };
        let specs = installation.controller.facts().roles.iter().filter(|spec| path::service_of(spec) == EC2);
        let mut roles: Vec<_> =
            specs.flat_map(|spec| path::service_hops(installation, spec)).map(|hop| hop.role).collect();
        // A module makes the role for these nodes, though the node class that names it is deployed from elsewhere.
        let made =
            wiring.inventory.node_roles.iter().filter(|it| it.kind == NodeKind::Karpenter && facts.takes_aws_auth);
        if roles.is_empty() {
            roles.extend(made.map(|it| it.role.clone()));
        }
        diagnostics.extend(roles.iter().filter_map(|role| NodeRole { role, facts, wiring }.check()));
    }
}

fn access_policies(arn: &str) -> Value {
    list(vec![map(vec![("PolicyArn", text(arn)), ("AccessScope", map(vec![("Type", text("cluster"))]))])])
}

impl NodeRole<'_> {
    fn name(&self) -> &str {
        role_name(self.role.str())
    }

    fn kind(&self) -> &str {
        self.facts.entry_types.first().map_or("", String::as_str)
    }

    fn policy(&self) -> Option<String> {
        let name = self.facts.access_policy.as_ref()?;
        let partition = self.wiring.stated.partition.as_deref().unwrap_or("aws");
        Some(format!("arn:{partition}:eks::aws:cluster-access-policy/{name}"))
    }

    fn wanted(&self) -> String {
        let policy = self.facts.access_policy.as_ref().map(|name| format!(" with the access policy `{name}`"));
        format!("an access entry of type `{}`{}", self.kind(), policy.unwrap_or_default())
    }

    fn check(&self) -> Option<Diagnostic> {
        let inventory = self.wiring.inventory;
        let is_this_role = |other: &Value| is_same_role(other.as_str(), self.role.as_str());
        let may_be_this_role = |other: &Value| equals(role_name(other.str()), self.name()) != Truth::False;
        let mut built_in = inventory.clusters.iter().filter_map(|cluster| cluster.node_role_arn.as_ref());
        let is_built_in = self.facts.admits_built_in && built_in.any(may_be_this_role);
        let entries: Vec<_> =
            inventory.access_entries.iter().filter(|entry| is_this_role(&entry.principal_arn)).collect();
        if let Some(clusters) =
            entries.iter().map(|entry| self.wiring.other_cluster(&entry.cluster)).collect::<Option<Vec<_>>>()
            && let Some((theirs, ours)) = clusters.first().filter(|_| !is_built_in)
        {
            return Some(self.for_other_cluster(theirs, ours));
        }
        if !entries.is_empty() {
            return entries.iter().map(|entry| self.wrong_entry(entry, is_built_in)).collect::<Option<Vec<_>>>()?.pop();
        }
        let reads_aws_auth = self.facts.takes_aws_auth
            && inventory
                .clusters
                .iter()
                .all(|it| it.authentication_mode.as_ref().is_none_or(|mode| mode.str() != "API"));
        let maps: Vec<_> = places::aws_auth(inventory).filter(|_| reads_aws_auth).collect();
        let mut mappings = maps.iter().flat_map(Value::items);
        if let Some(mapping) = mappings.clone().find(|mapping| places::mapped_role(mapping).is_some_and(is_this_role)) {
            return self.wrong_mapping(mapping);
        }
        let is_open = mappings.any(|mapping| places::mapped_role(mapping).is_none_or(may_be_this_role))
            || inventory.access_entries.iter().any(|entry| may_be_this_role(&entry.principal_arn));
        // Such a name has a finding of its own.
        let is_prefix = inventory.roles.iter().any(|role| unknown_name::is_prefix_of(self.name(), role.name()));
        if is_built_in || is_open || is_prefix { None } else { self.absent(maps.first()) }
    }

    fn for_other_cluster(&self, theirs: &Value, ours: &Text) -> Diagnostic {
        let name = self.name();
        let cluster = theirs.str();
        let message = format!(
            "The access entry of the node role `{name}` is for the cluster `{cluster}`, not `{ours}`. {EFFECT}"
        );
        let diagnostic = RULE.risk(message).at_value(theirs, "").at(ours.span(), "the cluster in use");
        diagnostic
            .at(self.role.span, "the node role")
            .help(format!("Name `{ours}`, unless that cluster has an entry of its own."))
    }

    /// Reports an access policy that is scoped to namespaces. Nodes belong to none.
    fn narrow_scope(&self, entry: &AccessEntry) -> Option<Diagnostic> {
        let wanted = self.facts.access_policy.as_ref()?;
        let policy = entry.policies.iter().flatten().find(|policy| *wanted == role_name(policy.arn.str()))?;
        let scope = policy.scope.as_ref().filter(|scope| scope.str() == "namespace")?;
        let message = format!(
            "The node role `{}` has `{wanted}` in some namespaces only, but needs it at cluster scope. {EFFECT}",
            self.name()
        );
        let diagnostic = RULE.failure(message).at_value(scope, "").at(self.role.span, "the node role");
        Some(diagnostic.help("Give the scope the type `cluster`, and no namespaces."))
    }

    fn wrong_entry(&self, entry: &AccessEntry, is_built_in: bool) -> Option<Diagnostic> {
        let name = self.name();
        let kind = kind_of(entry);
        let is_right = self.facts.entry_types.iter().any(|it| equals(it, kind) != Truth::False);
        let place = entry.kind.as_ref().unwrap_or(&entry.principal_arn);
        let located = |diagnostic: Diagnostic| {
            diagnostic.at_value(place, "").at(entry.principal_arn.span, "").at(self.role.span, "the node role")
        };
        let lacks_policy = self.policy().zip(entry.policies.as_ref()).filter(|(wanted, policies)| {
            !is_built_in
                && policies.iter().all(|policy| equals(role_name(policy.arn.str()), role_name(wanted)) == Truth::False)
        });
        let set = |path, value| Change::SetProperty { resource: entry.declaration.clone(), path, value };
        let association = lacks_policy.as_ref().map(|(policy, _)| set(&["AccessPolicies"], access_policies(policy)));
        if !is_right {
            let default = if entry.kind.is_none() { ", the default" } else { "" };
            let diagnostic = RULE.failure(format!(
                "The node role `{name}` has an access entry of type `{kind}`{default}, but needs {}. {EFFECT}",
                self.wanted()
            ));
            let diagnostic = located(diagnostic).help(
                "An entry's type cannot be changed: delete it and make it again. A role has only one, so other kinds \
                 of node need a role of their own.",
            );
            let written =
                entry.kind.as_ref().filter(|kind| !kind.str().is_empty() && kind.span != entry.declaration.span);
            let retype = match written {
                Some(written) => Change::replace(written, self.kind()),
                None => set(&["Type"], text(self.kind())),
            };
            let changes = std::iter::once(retype).chain(association).collect();
            return Some(diagnostic.fix(format!("Use the type `{}`", self.kind()), changes));
        }
        let Some((policy, _)) = lacks_policy else { return self.narrow_scope(entry).filter(|_| !is_built_in) };
        let message = format!(
            "The access entry of the node role `{name}` lacks the access policy `{}`. {EFFECT}",
            role_name(&policy)
        );
        let diagnostic = RULE.failure_if(self.wiring.inventory.gaps.is_empty(), message);
        let diagnostic = located(diagnostic).help(format!("Associate `{policy}` with it, at cluster scope."));
        Some(diagnostic.fix(format!("Associate `{}`", role_name(&policy)), association.into_iter().collect()))
    }

    fn wrong_mapping(&self, mapping: &Value) -> Option<Diagnostic> {
        let groups = mapping.items_at(&["groups"]);
        let lacking: Vec<_> = NODE_GROUPS
            .into_iter()
            .filter(|it| groups.iter().all(|group| equals(group.str(), it) == Truth::False))
            .collect();
        if lacking.is_empty() {
            return self.wrong_username(mapping.get("username")?);
        }
        let names = quoted(lacking.iter().copied());
        let items = lacking.iter().copied().map(text).collect();
        let change = match mapping.get("groups") {
            Some(groups) => Change::Append { list: groups.clone(), items },
            None => Change::Insert { map: mapping.clone(), path: vec!["groups".into()], value: list(items) },
        };
        let diagnostic =
            RULE.failure(format!("`aws-auth` maps the node role `{}` without {names}. {EFFECT}", self.name()));
        let diagnostic = diagnostic
            .at(places::mapped_role(mapping)?.span, "")
            .at(mapping.get("groups").map(|it| it.span), "")
            .at(self.role.span, "the node role");
        Some(diagnostic.help(format!("Add {names} to its groups.")).fix(format!("Add {names}"), vec![change]))
    }

    fn wrong_username(&self, username: &Value) -> Option<Diagnostic> {
        let written = username.str();
        (!written.starts_with("system:node:") && !symbol::occurs_in(written) && !written.contains("{{")).then(|| {
            let message = format!(
                "`aws-auth` maps the node role `{}` to the user `{written}`, but Kubernetes takes only \
                 `system:node:NAME` for a node. {EFFECT}",
                self.name()
            );
            let diagnostic = RULE.failure(message).at_value(username, "").at(self.role.span, "the node role");
            correct(diagnostic, username, NODE_USER)
        })
    }

    /// Reports a node role that neither an access entry nor `aws_auth` admits.
    fn absent(&self, aws_auth: Option<&Value>) -> Option<Diagnostic> {
        let inventory = self.wiring.inventory;
        let name = self.name();
        let wanted = self.wanted();
        let takes_aws_auth = self.facts.takes_aws_auth;
        let cluster = inventory.clusters.first();
        let mode = cluster.and_then(|cluster| cluster.authentication_mode.as_ref()).map_or("", Value::str);
        let shows_entries = self.wiring.shows_all(Listed::AccessEntries) || mode == "CONFIG_MAP";
        let role = inventory.role(self.role.str());
        // An entry is nearly always declared where its cluster and its role are, and not in a manifest.
        let is_likely_absent = role.is_some()
            && cluster.is_some_and(|cluster| cluster.is_whole)
            && !inventory.gaps.iter().any(|gap| matches!(gap.kind, GapKind::Module | GapKind::File));
        if !shows_entries && !is_likely_absent && aws_auth.is_none() {
            return (!takes_aws_auth).then(|| {
                RULE.advice(format!("Cannot verify that the node role `{name}` has {wanted}."))
                    .at(self.role.span, "")
                    .help("Add the output of `aws eks list-access-entries` and `aws eks describe-access-entry`.")
            });
        }
        let shows_role = role.is_some() || self.wiring.listing(Listed::AccessEntries).is_some();
        let may_be_mapped = takes_aws_auth && mode != "API";
        let shows_mappings = !may_be_mapped || aws_auth.is_some();
        let or_mapping = if may_be_mapped { ", or a mapping in `aws-auth`" } else { "" };
        let message =
            format!("Nothing in the inputs admits the node role `{name}`, which needs {wanted}{or_mapping}. {EFFECT}");
        let diagnostic = RULE
            .failure_if(shows_entries && shows_role && shows_mappings, message)
            .at_value(self.role, "")
            .at(role.map(|role| role.name.span), "the role");
        Some(match aws_auth {
            Some(mappings) => self.with_mapping(diagnostic, mappings),
            None => self.with_entry(diagnostic, cluster.filter(|_| mode != "CONFIG_MAP")),
        })
    }

    fn arn(&self) -> Text {
        arn_of(self.role.str(), self.wiring.inventory, self.wiring.stated)
    }

    fn with_mapping(&self, diagnostic: Diagnostic, mappings: &Value) -> Diagnostic {
        let arn = self.arn();
        let name = self.name();
        let pathless = format!("{}:role/{name}", arn.split(":role/").next().unwrap_or_default());
        let mapping = map(vec![
            ("rolearn", text(&pathless)),
            ("username", text(NODE_USER)),
            ("groups", list(NODE_GROUPS.map(text).into())),
        ]);
        diagnostic
            .at(mappings.span, "`aws-auth` does not map it")
            .help(format!("Map it to the groups {}.", quoted(NODE_GROUPS.into_iter())))
            .fix(
                format!("Map `{name}` in `aws-auth`"),
                vec![Change::Append { list: mappings.clone(), items: vec![mapping] }],
            )
    }

    /// The fix declares the entry beside `cluster`.
    fn with_entry(&self, diagnostic: Diagnostic, cluster: Option<&Cluster>) -> Diagnostic {
        let mut help = format!("Give it {}.", self.wanted());
        if !self.facts.takes_aws_auth {
            help += " EKS does so by itself only for the node role of the built-in node pools.";
        }
        let diagnostic = diagnostic.help(help);
        let Some(cluster) = cluster else { return diagnostic };
        let mut properties = vec![
            ("ClusterName", cluster.name.clone()),
            ("PrincipalArn", text(&self.arn())),
            ("Type", text(self.kind())),
        ];
        properties.extend(self.policy().map(|arn| ("AccessPolicies", access_policies(&arn))));
        let change = Change::Declare {
            beside: cluster.declaration.clone(),
            kind: "AWS::EKS::AccessEntry",
            properties: map(properties),
        };
        diagnostic
            .at(cluster.auto_mode.as_ref().unwrap_or(&cluster.name).span, "the cluster")
            .fix(format!("Add an access entry for `{}`", self.name()), vec![change])
    }
}
