//! What AWS publishes of its services and managed policies. `core/data/aws/README.md` describes the tables.

use std::cell::RefCell;
use std::sync::OnceLock;

use rolefit_syntax::text::{cut, is_same_name, symbol};
use rolefit_syntax::{Value, parse_json};

use super::Arn;

/// When the data was taken. Anything that it lacks may be newer.
pub const DATE: &str = include_str!("../../data/aws/date.txt").trim_ascii();

pub static SERVICES: Table = Table::new(include_str!("../../data/aws/services.txt"));
pub static ACTIONS: Table = Table::new(include_str!("../../data/aws/actions.txt"));
pub static CONDITION_KEYS: Table = Table::new(include_str!("../../data/aws/condition-keys.txt"));
pub static MANAGED_PATHS: Table = Table::new(include_str!("../../data/aws/managed-names.txt"));
static MANAGED_DOCUMENTS: Table = Table::new(include_str!("../../data/aws/managed-documents.txt"));
static MANAGED_ACTIONS: Table = Table::new(include_str!("../../data/aws/managed-actions.txt"));

/// What SDKs and the command line call a service, and its prefix in IAM.
static SERVICE_ALIASES: Table = Table::new(
    "alb elasticloadbalancing\nasg autoscaling\ncloudwatchlogs logs\nefs elasticfilesystem\n\
     elasticloadbalancingv2 elasticloadbalancing\nelb elasticloadbalancing\nelbv2 elasticloadbalancing\n\
     eventbridge events\nresourcegroupstaggingapi tag\ns3api s3\nvpc ec2\n",
);

/// API calls that have no action of their own name, and the action that authorises each.
static SDK_METHODS: Table = Table::new(
    "s3:CompleteMultipartUpload s3:PutObject\ns3:CopyObject s3:PutObject\ns3:CreateMultipartUpload s3:PutObject\n\
     s3:DeleteObjects s3:DeleteObject\ns3:GetBucketEncryption s3:GetEncryptionConfiguration\n\
     s3:GetBucketLifecycleConfiguration s3:GetLifecycleConfiguration\ns3:HeadBucket s3:ListBucket\n\
     s3:HeadObject s3:GetObject\ns3:ListBuckets s3:ListAllMyBuckets\n\
     s3:ListMultipartUploads s3:ListBucketMultipartUploads\ns3:ListObjects s3:ListBucket\n\
     s3:ListObjectsV2 s3:ListBucket\ns3:ListObjectVersions s3:ListBucketVersions\n\
     s3:ListParts s3:ListMultipartUploadParts\ns3:PutBucketEncryption s3:PutEncryptionConfiguration\n\
     s3:PutBucketLifecycleConfiguration s3:PutLifecycleConfiguration\ns3:UploadPart s3:PutObject\n\
     s3:UploadPartCopy s3:PutObject\nsns:PublishBatch sns:Publish\n\
     sqs:ChangeMessageVisibilityBatch sqs:ChangeMessageVisibility\nsqs:DeleteMessageBatch sqs:DeleteMessage\n\
     sqs:SendMessageBatch sqs:SendMessage\n",
);

/// Lines of printable ASCII: a name and what is known of it, sorted by the name in lower case.
pub struct Table {
    text: &'static str,
    rows: OnceLock<Vec<(&'static str, &'static str)>>,
}

fn row(line: &'static str) -> (&'static str, &'static str) {
    cut(line, b' ').unwrap_or((line, ""))
}

impl Table {
    const fn new(text: &'static str) -> Self {
        Self { text, rows: OnceLock::new() }
    }

    /// The name as AWS spells it, and the rest of its line.
    pub fn get(&self, name: &str) -> Option<(&'static str, &'static str)> {
        self.rows_from(name).next().filter(|(found, _)| is_same_name(found, name))
    }

    pub fn names_starting(&self, prefix: &str) -> impl Iterator<Item = &'static str> {
        let starts = |name: &&str| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        self.rows_from(prefix).map(|(name, _)| name).take_while(starts)
    }

    /// The rows from the first whose name is not before `name`.
    fn rows_from(&self, name: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<'_> {
        let rows = self.rows.get_or_init(|| self.text.lines().map(row).collect());
        let first = rows.partition_point(|(known, _)| {
            let difference = known.bytes().zip(name.bytes()).find(|(ours, theirs)| !ours.eq_ignore_ascii_case(theirs));
            difference.map_or(known.len() < name.len(), |(ours, theirs)| {
                ours.to_ascii_lowercase() < theirs.to_ascii_lowercase()
            })
        });
        rows.iter().skip(first).copied()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Action {
    /// As AWS spells it.
    pub name: &'static str,
    pub is_write: bool,
    shape_indexes: &'static str,
}

/// None if there is no such action, if it is newer than the data, or if its service's actions are not kept.
pub fn action(name: &str) -> Option<Action> {
    let (name, facts) = ACTIONS.get(name)?;
    let (access, shape_indexes) = row(facts);
    Some(Action { name, is_write: access == "w", shape_indexes })
}

impl Action {
    /// Whether it has no resource of its own, and so needs `"Resource": "*"`.
    pub fn takes_only_star(self) -> bool {
        self.shape_indexes.is_empty()
    }

    pub fn shapes(self) -> impl Iterator<Item = Shape> {
        let all = shapes_of(cut(self.name, b':').unwrap_or_default().0);
        self.shape_indexes.split_ascii_whitespace().filter_map(|index| all.get(index.parse::<usize>().ok()?).copied())
    }
}

/// The form of one resource type's ARNs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub service: &'static str,
    pub has_region: bool,
    pub has_account: bool,
    /// How the resource starts, such as `instance/`. It is empty for a bare name, and `/` for an S3 object.
    pub start: &'static str,
}

impl Shape {
    fn parse(word: &'static str) -> Option<Self> {
        let (service, rest) = cut(word, b':')?;
        let (region, rest) = cut(rest, b':')?;
        let (account, start) = cut(rest, b':')?;
        Some(Self { service, has_region: !region.is_empty(), has_account: !account.is_empty(), start })
    }

    /// Whether an entry of `Resource` may name something of this type, whatever its region and account.
    pub fn may_fit(&self, entry: &Arn<'_>) -> bool {
        !differ_at_once(self.start, entry.resource) && self.fits_closely(entry)
    }

    fn fits_closely(&self, entry: &Arn<'_>) -> bool {
        let is_open = |character| matches!(character, '*' | '?' | '$') || symbol::is_reserved(character);
        let open_from = || entry.resource.find(is_open);
        let fits_type = match self.start {
            "/" => open_from().is_some() || entry.resource.contains('/'),
            "" => self.service != "s3" || !entry.resource.contains('/') || entry.resource.contains("${"),
            // A `*` that ends the account may run on over the type and its colon.
            start if start.ends_with(':') && entry.account.ends_with('*') && !entry.resource.contains([':', '/']) => {
                true
            }
            start => {
                let shared =
                    start.bytes().zip(entry.resource.bytes()).take_while(|(ours, theirs)| ours == theirs).count();
                shared == start.len() || entry.resource.get(shared..).is_some_and(|rest| rest.starts_with(is_open))
            }
        };
        fits_type && (entry.service == self.service || entry.service.contains(is_open))
    }
}

/// Whether a resource starts with another letter than a type does, which rules out most types quickly.
fn differ_at_once(start: &str, resource: &str) -> bool {
    matches!((start.as_bytes(), resource.as_bytes()), ([ours, .., b'/'], [theirs @ b'a'..=b'z', ..]) if ours != theirs)
}

/// The resource types that a service's actions take. None where its actions are not kept.
pub fn shapes_of(service: &str) -> &'static [Shape] {
    thread_local! {
        /// Each row is parsed once and kept. The table's size bounds them.
        static PARSED: RefCell<Vec<(&'static str, &'static [Shape])>> = const { RefCell::new(Vec::new()) };
    }
    PARSED.with_borrow_mut(|parsed| {
        if let Some((_, shapes)) = parsed.iter().find(|(known, _)| is_same_name(known, service)) {
            return *shapes;
        }
        let Some((service, words)) = SERVICES.get(service) else { return &[] };
        let shapes = &*Vec::leak(words.split(' ').filter_map(Shape::parse).collect());
        parsed.push((service, shapes));
        shapes
    })
}

/// The action that authorises an SDK method with no action of its own.
pub fn action_behind(method: &str) -> Option<&'static str> {
    SDK_METHODS.get(method).map(|(_, action)| action)
}

/// The IAM prefix of a service that tools know by another name, such as `elbv2`.
pub fn prefix_behind(alias: &str) -> Option<&'static str> {
    SERVICE_ALIASES.get(alias).map(|(_, prefix)| prefix)
}

/// The action that is meant by one written with an SDK's names.
pub(super) fn action_for_sdk_name(entry: &str) -> Option<String> {
    let (service, name) = entry.split_once(':')?;
    action_behind(entry).map(str::to_owned).or_else(|| Some(format!("{}:{name}", prefix_behind(service)?)))
}

/// Whether a condition key has many values. None if the data lacks the key.
pub fn is_multivalued(key: &str) -> Option<bool> {
    if cut(key, b'/').is_some_and(|(stem, _)| matches!(stem, "aws:RequestTag" | "aws:ResourceTag")) {
        return Some(false);
    }
    let stems = key.match_indices(['/', ':']).take(3).skip(1).filter_map(|(at, _)| key.get(..=at));
    [key].into_iter().chain(stems).find_map(|name| CONDITION_KEYS.get(name)).map(|(_, values)| values == "m")
}

/// The partition, path and name in the ARN of a policy that AWS manages. The path lacks its first slash.
pub fn split_managed_arn(arn: &str) -> Option<(&str, &str, &str)> {
    let arn = Arn::parse(arn).filter(|arn| arn.service == "iam" && arn.account == "aws")?;
    let rest = arn.resource.strip_prefix("policy/")?;
    let (path, name) = rest.split_at(rest.rfind('/').map_or(0, |slash| slash + 1));
    Some((arn.partition, path, name))
}

/// One of AWS's managed policies, if its document is kept. In another partition it is taken to grant the same.
/// A wrong path has a finding of its own, so the policy that was meant is given.
pub fn managed_policy(arn: &str) -> Option<Value> {
    let (partition, _, name) = split_managed_arn(arn)?;
    let document = MANAGED_DOCUMENTS.get(name)?.1.replace("\"arn:aws:", &format!("\"arn:{partition}:"));
    let mut parsed = parse_json(&document.into());
    parsed.documents.pop().filter(|_| parsed.errors.is_empty())
}

/// Whether one of AWS's managed policies may allow an action, on some resource and under some condition.
/// None if AWS has no such policy, or if it is newer than the data.
pub fn managed_policy_may_allow(name_or_arn: &str, action: &str) -> Option<bool> {
    let name = if name_or_arn.contains(':') { split_managed_arn(name_or_arn)?.2 } else { name_or_arn };
    let (_, allowed) = MANAGED_ACTIONS.get(name)?;
    let Some((service, call)) = action.split_once(':').filter(|_| !symbol::occurs_in(action)) else {
        return Some(true);
    };
    let services = allowed.split(' ').filter_map(|entry| entry.split_once(':'));
    let mut patterns =
        services.filter(|(theirs, _)| super::names_action(theirs, service)).flat_map(|it| it.1.split(','));
    Some(patterns.any(|pattern| super::names_action(pattern, call)))
}
