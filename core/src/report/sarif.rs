//! SARIF 2.1.0.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rolefit_types::{Edit, Finding, Fix, Input, Location, Report, Verdict};
use serde_json::{Value, json};

use super::escape::percent_encoded;
use super::{Excerpts, in_full, overview, rule_page, severity_word, shown_findings, targets_of};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn render(report: &Report, inputs: &[Input], verbose: bool) -> String {
    let mut results = Vec::new();
    let mut used = BTreeSet::new();
    let mut unplaced = Vec::new();
    let excerpts = Excerpts::new(inputs);
    let mut seen = HashMap::new();
    for finding in shown_findings(report, verbose) {
        let Some(place) = main_place(report, finding, inputs) else {
            unplaced.push(in_full(report, finding));
            continue;
        };
        let hash = fingerprint(report, finding, &place, &excerpts);
        let occurrence = seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        results.push(result(report, finding, &place, &format!("{hash:016x}:{occurrence}")));
        used.insert(finding.rule.as_str());
    }
    let rules: Vec<_> = (rule_page::all().filter(|rule| used.contains(rule.name)))
        .map(|rule| {
            json!({
                "id": rule.name,
                "shortDescription": { "text": rule.summary },
                "fullDescription": { "text": rule.why },
                "help": { "text": rule.why, "markdown": rule_page::markdown(rule) },
            })
        })
        .collect();
    let run = json!({
        "tool": { "driver": { "name": "rolefit", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [invocation(report, unplaced)],
        "columnKind": "utf16CodeUnits",
        "results": results,
    });
    format!("{}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

/// The same for as long as it is the same fault, whatever moves around it or however it is worded. It is FNV-1a, since
/// std's hasher may change between releases.
fn fingerprint(report: &Report, finding: &Finding, place: &Location, excerpts: &Excerpts<'_>) -> u64 {
    let controller = targets_of(report, finding).first().map_or("", |target| &target.controller);
    let actions: BTreeSet<_> = finding.requests.iter().map(|request| request.action.as_str()).collect();
    let marked = if actions.is_empty() { excerpts.marked(place) } else { String::new() };
    let parts = [&finding.rule, &place.input, controller, &marked].into_iter().chain(actions);
    let bytes = parts.flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// SARIF reads braces as placeholders and square brackets as links.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]") })
}

/// Says what a list of results cannot: what went unchecked, and the findings of a run that has no file.
fn invocation(report: &Report, unplaced: Vec<String>) -> Value {
    let texts = report.targets.iter().filter_map(overview::shortfall).chain(unplaced);
    let notifications: Vec<_> = texts.map(|text| json!({ "level": "warning", "message": message(&text) })).collect();
    json!({ "executionSuccessful": report.verdict != Verdict::Unchecked, "toolExecutionNotifications": notifications })
}

/// GitHub refuses a whole file for one result without a place, so such a finding gets one of its controller's.
fn main_place(report: &Report, finding: &Finding, inputs: &[Input]) -> Option<Location> {
    let mut links = targets_of(report, finding).into_iter().chain(&report.targets).flat_map(|target| &target.chain);
    let place = finding.locations.first().or_else(|| links.find_map(|link| link.location.as_ref()));
    place.cloned().or_else(|| inputs.first().map(|input| Location::start_of(&input.name)))
}

fn result(report: &Report, finding: &Finding, place: &Location, fingerprint: &str) -> Value {
    let related: Vec<_> = finding.locations.iter().enumerate().skip(1).map(|(id, place)| location(id, place)).collect();
    json!({
        "ruleId": finding.rule,
        "level": severity_word(finding.severity),
        "message": message(&in_full(report, finding)),
        "locations": [location(0, place)],
        "relatedLocations": related,
        // GitHub reads this key alone.
        "partialFingerprints": { "primaryLocationLineHash": fingerprint },
        "fixes": finding.fix.iter().filter(|fix| !fix.edits.is_empty()).map(fix).collect::<Vec<_>>(),
    })
}

fn artifact(name: &str) -> Value {
    let is_on_drive = name.get(1..3) == Some(":/");
    let keeps = |character: char| {
        character.is_ascii_alphanumeric() || "/-._~".contains(character) || (is_on_drive && character == ':')
    };
    let scheme = match name.starts_with('/') {
        _ if is_on_drive => "file:///",
        true => "file://",
        false => "",
    };
    json!({ "uri": format!("{scheme}{}", percent_encoded(name, &keeps)) })
}

fn location(id: usize, place: &Location) -> Value {
    let Location { input, line, column, end_line, end_column, label } = place;
    let region = json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column });
    let physical = json!({ "artifactLocation": artifact(input), "region": region });
    match label {
        Some(label) => json!({ "id": id, "physicalLocation": physical, "message": message(label) }),
        None => json!({ "id": id, "physicalLocation": physical }),
    }
}

fn fix(fix: &Fix) -> Value {
    let mut files: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for Edit { input, start, end, text, .. } in &fix.edits {
        let region = json!({ "charOffset": start, "charLength": end.saturating_sub(*start) });
        files.entry(input).or_default().push(json!({ "deletedRegion": region, "insertedContent": { "text": text } }));
    }
    let change = |(file, replacements)| json!({ "artifactLocation": artifact(file), "replacements": replacements });
    json!({ "description": message(&fix.title), "artifactChanges": files.into_iter().map(change).collect::<Vec<_>>() })
}
