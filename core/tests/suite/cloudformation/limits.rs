use super::model;

/// A queue that is named after the last of `count` settings, each made from the one before by `value`.
fn chain(count: usize, value: &str) -> String {
    let setting = |index: usize| {
        let value =
            if index == 0 { "0123456789".into() } else { value.replace("LAST", &format!("S{}.Value", index - 1)) };
        format!("  S{index}: {{ Type: 'AWS::SSM::Parameter', Properties: {{ Value: {value} }} }}\n")
    };
    let queue =
        format!("  Queue: {{ Type: 'AWS::SQS::Queue', Properties: {{ QueueName: !GetAtt S{count}.Value }} }}\n");
    format!("Resources:\n{}{queue}", (0..=count).map(setting).collect::<String>())
}

#[test]
fn a_long_chain_is_refused_and_a_shorter_one_is_followed() {
    assert_eq!(model(&[("t.yaml", &chain(150, "!GetAtt LAST"))]), "t.yaml\n  queue 0123456789\n");
    assert!(model(&[("t.yaml", &chain(2000, "!GetAtt LAST"))]).contains("a chain of more than 200"));
}

#[test]
fn text_that_doubles_at_each_step_is_refused() {
    let twice = format!("!Sub '{}${{LAST}}${{LAST}}'", "x".repeat(999));
    for value in [&twice, "{ 'Fn::ToJsonString': [!GetAtt LAST] }"] {
        let shown = model(&[("t.yaml", &chain(60, value))]);
        assert!(shown.contains("expand to more than a million values"), "{value}");
        assert!(!shown.contains("Error at"), "a limit is not the user's error: {value}");
    }
}

#[test]
fn each_reference_to_a_long_list_is_paid_for() {
    let template = |references: usize| {
        format!(
            "Parameters: {{ P: {{ Type: CommaDelimitedList, Default: '{}' }} }}
Resources: {{ Q: {{ Type: 'AWS::SQS::Queue', Properties: {{ QueueName: !Select [0, [[{}]]] }} }} }}",
            "a,".repeat(20_000),
            "!Ref P, ".repeat(references)
        )
    };
    assert!(model(&[("t.yaml", &template(5000))]).contains("expand to more than a million values"));
    assert!(!model(&[("t.yaml", &template(2))]).contains("limit"));
}

#[test]
fn cycles_are_findings() {
    let conditions = "Conditions: { A: !Not [!Condition B], B: !Not [!Condition A] }
Resources: { Queue: { Type: 'AWS::SQS::Queue', Condition: A } }";
    assert!(model(&[("t.yaml", conditions)]).contains("This condition depends on itself"));
    let nesting = |other| {
        format!("Resources: {{ S: {{ Type: 'AWS::CloudFormation::Stack', Properties: {{ TemplateURL: {other} }} }} }}")
    };
    let ring = model(&[("a.yaml", &nesting("b.yaml")), ("b.yaml", &nesting("a.yaml"))]);
    assert!(ring.ends_with("Error at b.yaml:1: This stack nests itself, so it can never be deployed.\n"), "{ring}");
}
