//! The rows for targets and identities that text and Markdown show.

use rolefit_types::{Identity, Report, Target, Verdict, Wiring};

use crate::grade::target_verdict;
use crate::rules::wording::distinct;

pub struct Table {
    pub heads: Vec<&'static str>,
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub cells: Vec<String>,
    /// Colours the last cell. `None` where there is nothing to verify.
    pub tone: Option<Verdict>,
    /// What would complete the check of this row.
    pub missing: Option<String>,
}

/// A longer name pushes its own row to the right, and not the whole table.
pub const WIDEST_CELL: usize = 48;
const CLUSTER: &str = "Cluster";
const ROLE: &str = "Role";

fn or_dash(text: &Option<String>) -> String {
    text.clone().unwrap_or_else(|| "-".into())
}

impl Table {
    pub fn of_targets(report: &Report) -> Self {
        let row = |target: &Target| {
            let verdict = target_verdict(report, target);
            let word = match verdict {
                Verdict::Pass => "pass",
                Verdict::Partial => "partial",
                Verdict::Warn => "warn",
                Verdict::Fail => "FAIL",
                Verdict::Unchecked => "unchecked",
            };
            let [scope, release, role] = [&target.scope, &target.release, &target.role].map(or_dash);
            // A role other than the controller's own, such as its nodes', is named in the id.
            let other = target
                .id
                .split(' ')
                .next()
                .and_then(|id| id.split_once('/'))
                .map(|(_, role)| format!(" ({role} role)"));
            let cells = vec![scope, target.controller.clone() + &other.unwrap_or_default(), release, role, word.into()];
            Row { cells, tone: Some(verdict), missing: target.missing.clone() }
        };
        let heads = vec![CLUSTER, "Controller", "Release", ROLE, "Verdict"];
        let table = Self { heads, rows: report.targets.iter().map(row).collect() };
        if report.targets.iter().any(|target| target.scope.is_some()) { table } else { table.without_clusters() }
    }

    pub fn of_identities(report: &Report) -> Self {
        let row = |identity: &Identity| {
            let namespace = identity.namespace.iter().map(|namespace| format!("{namespace}/")).collect::<String>();
            let target = report.targets.iter().find(|target| Some(&target.id) == identity.target.as_ref());
            let checked = target.map_or("wiring only", |target| &target.controller);
            let (word, tone) = match identity.wiring {
                Wiring::Ok => ("ok", Some(Verdict::Pass)),
                Wiring::Broken => ("BROKEN", Some(Verdict::Fail)),
                Wiring::Unknown if identity.has_pod => ("not verified", Some(Verdict::Partial)),
                Wiring::Unknown => ("no pod shown", None),
            };
            let account = namespace + &or_dash(&identity.service_account);
            let cells = vec![or_dash(&identity.cluster), account, or_dash(&identity.role), checked.into(), word.into()];
            Row { cells, tone, missing: unverified(identity).map(str::to_owned) }
        };
        let heads = vec![CLUSTER, "Service account", ROLE, "Checked as", "Wiring"];
        let table = Self { heads, rows: report.identities.iter().map(row).collect() };
        let first = report.identities.first().map(|identity| &identity.cluster);
        if report.identities.iter().any(|it| Some(&it.cluster) != first) { table } else { table.without_clusters() }
    }

    fn without_clusters(mut self) -> Self {
        self.heads.retain(|head| *head != CLUSTER);
        for row in &mut self.rows {
            row.cells.remove(0);
        }
        self
    }

    /// The rows that need attention, the worst first. Rows that differ only in their cluster and role become one.
    pub fn of_concern(mut self, needs_attention: impl Fn(&Row) -> bool) -> Self {
        self.rows.retain(needs_attention);
        let order = [Verdict::Fail, Verdict::Warn, Verdict::Unchecked];
        self.rows.sort_by_key(|row| order.iter().position(|it| Some(*it) == row.tone).unwrap_or(order.len()));
        self.folded_where(|_, _| true)
    }

    /// One row for those that differ only in their cluster and their role's name, so that a fleet reads like one
    /// cluster.
    pub fn folded(&self) -> Self {
        let has_clusters = self.heads.first() == Some(&CLUSTER);
        self.folded_where(|rows, row| has_clusters && rows.iter().all(|it| it.cells.first() != row.cells.first()))
    }

    fn folded_where(&self, may_join: impl Fn(&[&Row], &Row) -> bool) -> Self {
        let varies = |head: &&str| *head == CLUSTER || *head == ROLE;
        let key = |row: &Row| -> Vec<String> {
            row.cells.iter().zip(&self.heads).filter(|(_, head)| !varies(head)).map(|(cell, _)| cell.clone()).collect()
        };
        let mut groups: Vec<(Vec<String>, Vec<&Row>)> = Vec::new();
        for row in &self.rows {
            let own = key(row);
            match groups.iter_mut().find(|(theirs, rows)| *theirs == own && may_join(rows, row)) {
                Some((_, rows)) => rows.push(row),
                None => groups.push((own, vec![row])),
            }
        }
        let rows = groups.iter().filter_map(|(_, rows)| {
            let cells = self.heads.iter().enumerate().map(|(column, head)| folded_cell(rows, column, head)).collect();
            Some(Row { cells, ..(*rows.first()?).clone() })
        });
        Self { rows: rows.collect(), heads: self.heads.clone() }
    }
}

/// The text that the rows share in a column, or two short clusters' names, or else a count such as "4 roles".
fn folded_cell(rows: &[&Row], column: usize, head: &str) -> String {
    let texts = distinct(rows.iter().filter_map(|row| row.cells.get(column)).map(String::as_str));
    match texts[..] {
        [only] => only.to_owned(),
        [one, other] if head == CLUSTER && one.len() + other.len() < WIDEST_CELL => format!("{one}, {other}"),
        _ => format!("{} {}s", texts.len(), head.to_ascii_lowercase()),
    }
}

/// What would verify the wiring of a pod that the inputs show, unless its target's row says that.
pub fn unverified(identity: &Identity) -> Option<&str> {
    let is_open = identity.has_pod && identity.wiring == Wiring::Unknown && identity.target.is_none();
    identity.chain.iter().filter(|_| is_open).find_map(|link| link.note.as_deref())
}
