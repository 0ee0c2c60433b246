//! What holds for every repository.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use rolefit_core::types::{Status, Verdict, Wiring};

use super::*;
use crate::support::for_all;

const FOLDERS: [&str; 6] = ["envs/dev", "envs/prod", "iam", "k8s/prod", "apps/dns", "platform/staging"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Binding {
    Annotation,
    Association,
    /// The role trusts pods, and nothing gives it to one.
    None,
}

#[derive(Debug, Clone)]
struct Stack {
    binding: Binding,
    actions: Vec<&'static str>,
    namespace: &'static str,
    has_pod: bool,
    folders: (&'static str, &'static str),
}

fn stack() -> impl Strategy<Value = Stack> {
    let binding = select(vec![Binding::Annotation, Binding::Association, Binding::None]);
    let folders = (select(FOLDERS.to_vec()), select(FOLDERS.to_vec()));
    (binding, subsequence(ALL.to_vec(), 1..=3), select(vec!["dns", "dns", "kube-system"]), any::<bool>(), folders)
        .prop_map(|(binding, actions, namespace, has_pod, folders)| Stack {
            binding,
            actions,
            namespace,
            has_pod,
            folders,
        })
}

impl Stack {
    fn blocks(&self, label: &str) -> Vec<String> {
        let trust = match self.binding {
            Binding::Annotation => trusting_token(&format!("{}:external-dns", self.namespace)),
            _ => trusting_service("pods.eks"),
        };
        let bound = (self.binding == Binding::Association).then(|| association(label, self.namespace, "external-dns"));
        [bare_role(label, "shop-external-dns", &trust), grant(label, &self.actions)].into_iter().chain(bound).collect()
    }

    fn files_with(&self, root: String) -> Vec<(String, String)> {
        let pod = external_dns(if self.binding == Binding::Annotation { "shop-external-dns" } else { "" });
        let pod = self.has_pod.then(|| (format!("{}/dns.yaml", self.folders.1), pod));
        [(format!("{}/main.tf", self.folders.0), root)].into_iter().chain(pod).collect()
    }

    fn files(&self) -> Vec<(String, String)> {
        self.files_with(self.blocks("dns").concat())
    }
}

fn report(files: &[(String, String)]) -> Report {
    check(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
}

/// The verdict, and each error and warning without its words and places.
fn answer(report: &Report) -> (Verdict, BTreeSet<String>) {
    let alarms = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
    let line = |it: &Finding| format!("{:?} {} {:?} {}", it.severity, it.rule, it.requests, it.fix.is_some());
    (report.verdict, alarms.map(line).collect())
}

fn bystander() -> impl Strategy<Value = (String, String)> {
    let texts = vec![
        ("dashboard.json", r#"{ "title": "latency", "panels": [] }"#.to_owned()),
        ("config.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: levels }\ndata: { level: info }\n".into()),
        ("main.tf", "module \"cluster_dashboards\" {\n  source = \"acme/dashboards/grafana\"\n}\n".into()),
        ("main.tf", role("export", &trusting_service("lambda"), &ALL)),
        ("main.tf", "resource \"aws_s3_bucket\" {".into()),
    ];
    (select(texts), select(FOLDERS.to_vec()), 0..100_u8)
        .prop_map(|((name, text), folder, n)| (format!("{folder}/other{n}/{name}"), text))
}

#[test]
fn unrelated_files_change_nothing() {
    for_all(48, (stack(), prop::collection::btree_set(bystander(), 1..12)), |(stack, others)| {
        let crowded: Vec<_> = others.into_iter().chain(stack.files()).collect();
        prop_assert_eq!(answer(&report(&crowded)), answer(&report(&stack.files())));
        Ok(())
    });
}

#[test]
fn labels_and_the_order_of_blocks_and_files_change_nothing() {
    for_all(48, (stack(), select(vec!["this", "karpenter", "cluster_prod"]), 0..3_usize), |(stack, label, turn)| {
        let mut blocks = stack.blocks(label);
        blocks.rotate_left(turn.min(1));
        blocks.reverse();
        let mut files = stack.files_with(blocks.concat());
        files.reverse();
        prop_assert_eq!(answer(&report(&files)), answer(&report(&stack.files())));
        Ok(())
    });
}

#[test]
fn the_names_of_folders_change_no_error_pass_or_fix() {
    let firm = |stack: &Stack| {
        let (verdict, lines) = answer(&report(&stack.files()));
        let lines: Vec<_> =
            lines.into_iter().filter(|line| line.starts_with("Error") || line.ends_with("true")).collect();
        (verdict == Verdict::Pass, lines)
    };
    for_all(64, (stack(), stack()), |(stack, other)| {
        prop_assert_eq!(firm(&Stack { folders: other.folders, ..stack.clone() }), firm(&stack));
        Ok(())
    });
}

#[test]
fn removing_a_grant_never_hides_a_denial() {
    let denied = |stack: &Stack| -> BTreeSet<String> {
        let report = report(&stack.files());
        let alarms = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
        alarms.flat_map(|finding| &finding.requests).map(|request| request.action.clone()).collect()
    };
    for_all(64, (stack(), select(ALL.to_vec())), |(stack, removed)| {
        let mut less = stack.clone();
        less.actions.retain(|action| *action != removed);
        less.actions.push("route53:GetChange");
        let (before, after) = (denied(&stack), denied(&less));
        prop_assert!(before.is_subset(&after) && after.contains(removed), "{before:?} became {after:?}");
        Ok(())
    });
}

#[test]
fn the_verdict_the_rows_and_the_findings_agree() {
    for_all(64, stack(), |stack| {
        let report = report(&stack.files());
        let is_open = report.targets.iter().any(|target| target.status != Status::Checked)
            || report
                .identities
                .iter()
                .any(|it| it.wiring == Wiring::Broken || (it.has_pod && it.wiring != Wiring::Ok));
        prop_assert!(report.verdict != Verdict::Pass || (!is_open && stack.actions.len() == ALL.len()));
        for finding in report.findings.iter().filter(|finding| finding.message.contains("guessed")) {
            prop_assert!(finding.severity != Severity::Error && finding.fix.is_none());
        }
        Ok(())
    });
}

#[test]
fn the_matrix_is_what_check_gives_for_each_release() {
    let policy = crate::demo::policy(&[r#""Action": ["ec2:Describe*", "s3:Get*", "route53:List*"], "Resource": "*""#]);
    let config = "apiVersion: aws.upbound.io/v1beta1\nkind: ProviderConfig\nmetadata: { name: default }
spec: { credentials: { source: WebIdentity, webIdentity: { roleARN: 'arn:aws:iam::111122223333:role/a', tokenConfig: { source: Secret } } } }";
    let files = [("policy.json", &*policy), ("config.yaml", config)];
    let controllers = rolefit_model::catalog::Catalog::new(&[]).unwrap().all();
    for controller in controllers {
        let rows = rolefit_core::matrix(&crate::support::call(&controller.id, &files)).unwrap();
        // A release that is counted with its neighbour, though it differs, shows at the ends of a run of equal counts.
        let runs = rows.chunk_by(|one, next| (one.errors, one.warnings) == (next.errors, next.warnings));
        for row in runs.flat_map(|run| [run.first(), run.last()]).flatten() {
            let report = crate::support::check(&format!("{}@{}", controller.id, row.release), &files);
            let counts = [Severity::Error, Severity::Warning].map(|severity| of(&report, severity).len() as u32);
            assert_eq!(counts, [row.errors, row.warnings], "{}@{}", controller.id, row.release);
        }
    }
}
