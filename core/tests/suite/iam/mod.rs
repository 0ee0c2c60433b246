mod combining;
mod conditions;
mod formats;
mod generated;
mod managed;
mod matching;
mod properties;
mod resource_policies;
mod trust;
mod unknowns;

use rolefit_core::Compiled;
use rolefit_core::types::{CompileCall, DecideCall, Decision};
use serde_json::{Value, json};

const INSTANCE: &str = "arn:aws:ec2:eu-west-1:111122223333:instance/i-1";

fn policy(statements: Value) -> String {
    json!({ "Version": "2012-10-17", "Statement": statements }).to_string()
}

fn identity(policy: String) -> CompileCall {
    CompileCall { identity: vec![policy], ..CompileCall::default() }
}

fn decide(call: &CompileCall, action: &str, resource: &str, context: Value) -> Decision {
    let request = DecideCall {
        action: action.into(),
        resource: resource.into(),
        context: serde_json::from_value(context).unwrap(),
    };
    Compiled::new(call).unwrap().decide(&request)
}

/// `Some` where one Allow surely applies or surely does not.
fn applies(mut statement: Value, action: &str, resource: &str, context: Value) -> Option<bool> {
    statement["Effect"] = "Allow".into();
    let decision = decide(&identity(policy(statement)), action, resource, context);
    (decision != Decision::Unknown).then_some(decision == Decision::Allow)
}

const YES: Option<bool> = Some(true);
const NO: Option<bool> = Some(false);
/// AWS does not settle it.
const OPEN: Option<bool> = None;
