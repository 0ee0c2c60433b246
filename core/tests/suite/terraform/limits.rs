//! Cycles and expansions end in a finding, quickly.

use super::{folder, read, roles_by_scope};
use crate::support::{alarms, check, run};

const USE: &str = "\nresource \"aws_iam_role\" \"x\" { name = local.a0 }";

fn chain(length: usize, link: &dyn Fn(String) -> String, end: &str) -> String {
    let links: String =
        (0..length).map(|place| format!("a{place} = {}\n", link(format!("local.a{}", place + 1)))).collect();
    format!("locals {{\n{links}a{length} = {end}\n}}{USE}")
}

#[test]
fn a_cycle_is_a_finding_at_the_reference_that_closes_it() {
    let report = check("", &[("main.tf", &chain(1, &|next| next, "local.a0"))]);
    assert!(
        alarms(&report).starts_with("Error [syntax] `local.a0` depends on itself.\n  main.tf:3:6"),
        "{}",
        alarms(&report)
    );
}

#[test]
fn each_limit_is_named() {
    let cases = [
        (chain(300, &|next| next, "1"), "more than 200 expressions"),
        (chain(60, &|next| format!("\"${{{next}}}${{{next}}}\""), "\"x\""), "expands to more than"),
        (chain(60, &|next| format!("[{next}, {next}]"), "1"), "expands to more than"),
        ("resource \"aws_iam_role\" \"x\" { count = 10001 }".to_owned(), "more than 10,000 instances"),
    ];
    for (source, limit) in cases {
        assert!(read(&source).contains(limit), "{limit}");
    }
    assert!(read(&chain(150, &|next| next, "\"end\"")).ends_with("role/end"));
}

#[test]
fn modules_that_call_each_other_do_not_pass_in_silence() {
    let files =
        [("a/main.tf", "module \"b\" { source = \"../b\" }"), ("b/main.tf", "module \"a\" { source = \"../a\" }")];
    let report = run(&folder("", &files));
    assert!(report.findings.iter().any(|finding| finding.message.contains("calls itself")));
    assert_eq!(report.verdict, rolefit_core::types::Verdict::Unchecked);
}

#[test]
fn terragrunt_units_that_include_or_wait_for_each_other_come_to_an_end() {
    let unit = |other: &str| {
        format!(
            "include {{ path = \"terragrunt.hcl\" }}\nterraform {{ source = \"../role\" }}
             dependency \"x\" {{ config_path = \"../{other}\" }}\ninputs = {{ name = dependency.x.outputs.name }}"
        )
    };
    let role = "resource \"aws_iam_role\" \"x\" { name = var.name }\noutput \"name\" { value = var.name }";
    let call =
        folder("", &[("a/terragrunt.hcl", &unit("b")), ("b/terragrunt.hcl", &unit("a")), ("role/main.tf", role)]);
    assert!(roles_by_scope(&call).iter().all(|scope| scope.contains("${dependency.")));
}

#[test]
fn a_long_chain_of_dependencies_needs_no_deep_stack() {
    let unit = |place: usize| {
        let text = format!(
            "terraform {{ source = \"../role\" }}\ndependency \"x\" {{ config_path = \"../u{:03}\" }}
             inputs = {{ name = dependency.x.outputs.name }}",
            place + 1
        );
        (format!("u{place:03}/terragrunt.hcl"), text)
    };
    let units: Vec<_> = (0..300).map(unit).collect();
    let mut files: Vec<_> = units.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    files.push(("role/main.tf", "output \"name\" { value = var.name }"));
    assert_eq!(roles_by_scope(&folder("", &files)).len(), 300);
}
