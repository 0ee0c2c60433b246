//! Lists of requests, with those that differ only in the action or only in the resource as one item.

use rolefit_iam::Arn;

use super::sent::Sent;
use crate::report::escape::prose;
use crate::rules::wording::distinct;

pub struct Page {
    text: String,
}

/// Actions and resources.
type Item = [String; 2];

/// Joins the items that differ only in their second part, and swaps the two parts of each. A second call therefore
/// joins by the other part, and restores the order.
fn join(items: Vec<Item>) -> Vec<Item> {
    let mut joined: Vec<Item> = Vec::new();
    for [same, other] in items {
        match joined.iter_mut().find(|[_, known]| *known == same) {
            Some([others, _]) => *others = distinct(others.split(", ").chain(other.split(", "))).join(", "),
            None => joined.push([other, same]),
        }
    }
    joined
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { text: format!("# {}\n", prose(title)) }
    }

    pub fn paragraph(&mut self, markdown: &str) {
        if !markdown.is_empty() {
            self.text += &format!("\n{markdown}\n");
        }
    }

    /// Each request comes with a remark in Markdown. Requests with the same remark are listed together.
    pub fn section(&mut self, heading: &str, requests: Vec<(&Sent, String)>) {
        if !requests.is_empty() {
            self.text += &format!("\n## {}\n\n", prose(heading));
        }
        for remark in distinct(requests.iter().map(|(_, remark)| remark.as_str())) {
            let mut items = Vec::new();
            for (sent, _) in requests.iter().filter(|(_, its)| its == remark) {
                let resource = Arn::parse(&sent.resource).map_or(&*sent.resource, |arn| arn.resource);
                items.push([sent.need.action.as_str(), resource].map(|code| prose(&format!("`{code}`"))));
            }
            let lines: Vec<_> = join(join(items)).iter().map(|item| item.join(" on ")).collect();
            self.text += &match &lines[..] {
                _ if remark.is_empty() => format!("- {}\n", lines.join("\n- ")),
                [only] => format!("- {only}. {remark}\n"),
                _ => format!("- {remark}\n  - {}\n", lines.join("\n  - ")),
            };
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
