use rolefit_core::types::{Changes, ChangesCall, Input, NeedsCall};
use rolefit_core::{CallError, needs};

fn changes(controller: &str, from: &str, to: &str) -> Result<Changes, CallError> {
    rolefit_core::changes(&ChangesCall {
        controller: controller.into(),
        from: from.into(),
        to: to.into(),
        catalogs: Vec::new(),
    })
}

#[test]
fn needs_are_listed_by_feature() {
    let answer = needs(&NeedsCall { controller: "external-dns@0.16.1".into(), catalogs: Vec::new() }).unwrap();
    insta::assert_snapshot!(answer.markdown);
    let tags = answer.needs.iter().find(|need| need.action.starts_with("route53:ListTags")).unwrap();
    assert_eq!((&*tags.action, tags.feature.as_deref()), ("route53:ListTagsForResources", Some("zoneTags")));
}

#[test]
fn changes_read_as_an_upgrade_guide() {
    let steps = [("karpenter", "0.32.10", "0.33.0"), ("karpenter", "0.37.8", "1.0.0"), ("vpc-cni", "1.21.2", "1.22.0")];
    insta::assert_snapshot!(steps.map(|(id, from, to)| changes(id, from, to).unwrap().markdown).join("\n"));
}

#[test]
fn a_downgrade_removes_what_the_upgrade_adds() {
    let (up, down) = (changes("karpenter", "1.6.3", "1.7.0").unwrap(), changes("karpenter", "1.7.0", "1.6.3").unwrap());
    assert!(up.added.iter().any(|need| need.action == "iam:ListInstanceProfiles"));
    assert_eq!(up.added, down.removed);
    let none = changes("karpenter", "1.7.0", "1.7.1").unwrap();
    assert_eq!(none.added.len() + none.changed.len() + none.removed.len(), 0);
}

#[test]
fn a_form_of_a_request_that_comes_or_goes_is_a_change_both_ways() {
    let (up, down) = (changes("karpenter", "1.6.3", "1.6.4").unwrap(), changes("karpenter", "1.6.4", "1.6.3").unwrap());
    assert!(
        up.markdown.contains("`ec2:CreateFleet` on `launch-template/*`. Still sent, but no longer"),
        "{}",
        up.markdown
    );
    assert!(down.markdown.contains("`ec2:CreateFleet` on `launch-template/*`. Now also sent"), "{}", down.markdown);
    assert_eq!((up.removed.len(), down.added.len()), (0, 0));
}

#[test]
fn a_release_that_the_catalog_lacks_is_not_passed_off_as_unchanged() {
    let error = changes("velero", "1.13.2", "9.0.0").err().unwrap().0;
    assert!(error.starts_with("the catalog lacks velero 9.0.0"), "{error}");
}

#[test]
fn a_users_text_stays_text() {
    let file = "{ schema: 1, id: own, name: <b>x</b>, releases: [1.0.0], requests: [{ action: s3:ListBucket, resource: '*', \
        denied: '[a](b) <i>', evidence: 'https://example.com/) [c](d' }] }";
    let answer = needs(&NeedsCall { controller: "own".into(), catalogs: vec![Input::new("own.yaml", file)] }).unwrap();
    insta::assert_snapshot!(answer.markdown);
}
