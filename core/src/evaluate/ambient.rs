//! The context keys that do not depend on what is asked for.

use std::rc::Rc;

use super::Inputs;
use super::requests::RequestBuilder;
use rolefit_iam::{Arn, KeyValue, Request};
use rolefit_model::Role;
use rolefit_model::catalog::Segment;
use rolefit_syntax::text::Text;

/// What every request of a role has, whatever it asks for.
#[derive(Debug, Clone)]
pub struct Ambient {
    pub keys: Vec<(Text, KeyValue)>,
    /// The keys that are absent unless a need sets them, where the resource's tags are unknown and where they are known.
    pub absent: [Rc<[Text]>; 2],
    pub region_key: Text,
}

impl Ambient {
    pub(super) fn new(view: &Inputs<'_, '_>) -> Self {
        let one = |key: &str, value: &str| (Text::from(key), KeyValue::One(value.into()));
        let mut keys = vec![
            one("aws:SecureTransport", "true"),
            one("s3:TlsVersion", "1.2"),
            one("aws:PrincipalType", "AssumedRole"),
            one("aws:PrincipalIsAWSService", "false"),
        ];
        let linked = view.policies.name.clone().filter(|name| name.contains(":role/"));
        keys.extend(view.policies.role.map(Role::arn).or(linked).map(|arn| one("aws:PrincipalArn", &arn)));
        keys.extend(view.role.session_tags.iter().map(|(key, value)| one(&format!("aws:PrincipalTag/{key}"), value)));

        let mut absent: Vec<Text> = vec!["aws:RequestTag/*".into(), "aws:TagKeys".into(), "*:CreateAction".into()];
        for entry in view.facts.needs.iter().flat_map(|need| &need.context) {
            if let [Segment::Literal(key)] = &entry.key.0[..]
                && absent.iter().all(|known| known != key.as_str())
            {
                absent.push(key.as_str().into());
            }
        }
        let open = absent.as_slice().into();
        absent.push("*:ResourceTag/*".into());
        Self { keys, absent: [open, absent.into()], region_key: "aws:RequestedRegion".into() }
    }
}

impl RequestBuilder<'_, '_> {
    /// The keys that IAM adds by itself. The report leaves them out, so they are only added for deciding.
    pub fn add_ambient(&self, request: &mut Request, ambient: &Ambient) {
        let mut add = |key: &str, value: Text| request.context.keys.push((key.into(), KeyValue::One(value)));
        add("aws:PrincipalAccount", self.value("account"));
        if let Some(arn) = Arn::parse(&request.resource).filter(|arn| !arn.account.is_empty()) {
            add("aws:ResourceAccount", arn.account.into());
        }
        if self.need.action.starts_with("kms:") {
            add("kms:CallerAccount", self.value("account"));
        }
        if self.need.action.starts_with("ec2:") {
            add("ec2:Region", self.value("region"));
        }
        if self.need.implied_by.is_none() {
            add("aws:ViaAWSService", "false".into());
        }
        let bound = |(key, value): &(Text, KeyValue)| match value {
            KeyValue::One(text) => (key.clone(), KeyValue::One(self.context.bind(text))),
            many => (key.clone(), many.clone()),
        };
        let common = self.context.ambient_keys.get_or_init(|| ambient.keys.iter().map(bound).collect());
        request.context.keys.extend_from_slice(common);
    }
}
