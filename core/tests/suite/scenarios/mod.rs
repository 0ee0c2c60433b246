//! Set-ups as users write them, each with a fault and its nearest miss: `«faulty¦sound»`.
//!
//! `=== title` starts a scenario and `--- name` a file. The second line has the severity of the fault, and words of its
//! rule or its message. A line `@name first | second` stands for that part of `parts.txt`, with `$1` and `$2` filled in.

use rolefit_core::types::{CheckCall, Input, Report, Severity};

use crate::support::{alarms, run};

const PARTS: &str = include_str!("parts.txt");

/// The text with each `«faulty¦sound»` replaced by one of the two.
pub fn choose(scenario: &str, is_faulty: bool) -> String {
    let mut text = scenario.to_owned();
    while let Some((before, rest)) = text.split_once('«') {
        let (choice, after) = rest.split_once('»').unwrap();
        let (faulty, sound) = choice.split_once('¦').unwrap();
        text = format!("{before}{}{after}", if is_faulty { faulty } else { sound });
    }
    text
}

fn expanded(text: &str) -> String {
    let line = |line: &str| {
        let Some(call) = line.strip_prefix('@') else { return format!("{line}\n") };
        let (name, arguments) = call.split_once(' ').unwrap_or((call, ""));
        let part = PARTS.split("=== ").find_map(|part| part.strip_prefix(&format!("{name}\n"))).expect(name);
        let arguments = arguments.split(" | ").chain(std::iter::repeat(""));
        expanded(
            &(1..=9).zip(arguments).fold(part.to_owned(), |part, (at, given)| part.replace(&format!("${at}"), given)),
        )
    };
    text.lines().map(line).collect()
}

fn inputs(scenario: &str, is_faulty: bool) -> Vec<Input> {
    let text = expanded(&choose(scenario, is_faulty));
    let files = text.split("\n--- ").skip(1).map(|file| file.split_once('\n').unwrap());
    files.map(|(name, text)| Input::new(name, format!("{text}\n"))).collect()
}

fn report(inputs: &[Input]) -> Report {
    let mut report = run(&CheckCall { inputs: inputs.to_vec(), ..CheckCall::default() });
    report.findings.retain(|it| it.severity != Severity::Info && it.rule != "nothing-to-check");
    report
}

/// What is wrong with the answers to a scenario. The sound side has no finding, and neither has the faulty one once fixed.
fn play(scenario: &str) -> Option<String> {
    let (title, rest) = scenario.split_once('\n')?;
    let expected = rest.lines().next()?.strip_prefix("> ").unwrap();
    let (faulty, sound) = (inputs(scenario, true), report(&inputs(scenario, false)));
    if !sound.findings.is_empty() {
        return Some(format!("{title}: the sound side has\n{}", alarms(&sound)));
    }
    let (severity, words) = expected.split_once(' ')?;
    let found = report(&faulty);
    let is_it = |it: &&rolefit_core::types::Finding| {
        format!("{:?}", it.severity).eq_ignore_ascii_case(severity)
            && format!("{} {}", it.rule, it.message).contains(words)
    };
    let Some(fault) = found.findings.iter().find(is_it) else {
        return Some(format!("{title}: no {expected} in\n{}", alarms(&found)));
    };
    let left = report(&rolefit_core::apply_fixes(&faulty, &found.findings));
    (fault.fix.is_some() && !left.findings.is_empty())
        .then(|| format!("{title}: the fixed side has\n{}", alarms(&left)))
}

macro_rules! scenarios {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            let all = include_str!(concat!(stringify!($name), ".txt")).split("=== ").skip(1);
            assert_eq!(all.filter_map(play).collect::<Vec<_>>().join("\n"), "");
        })*
    };
}

scenarios!(keys services nodes workloads);

#[test]
fn why_shows_both_sides_and_another_account_s_policy_gets_only_a_snippet() {
    let scenario = include_str!("services.txt").split("=== ").find(|it| it.starts_with("a bucket in another account"));
    let report = report(&inputs(scenario.unwrap(), true));
    let [finding] = &report.findings[..] else { panic!("{}", alarms(&report)) };
    let sides: Vec<_> =
        finding.why.iter().flat_map(|why| &why.sides).map(|it| (it.title.as_str(), it.decision.words())).collect();
    assert_eq!(sides, [("The role's policies", "Allowed"), ("The resource's policy", "Not allowed")]);
    assert!(finding.fix.is_none() && finding.snippet.as_ref().is_some_and(|it| it.contains("s3:ListBucket")));
}
