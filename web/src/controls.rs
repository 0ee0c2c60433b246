//! The core's advice may name the command's options. The page has controls for those, and speaks of them instead.

use rolefit_types::Report;

/// How the core asks for an option or a command, and the sentence that takes the place of one that does.
const CONTROLS: [(&str, &str); 12] = [
    ("`--scp", "If it applies, open its document here and mark it as an SCP, under the editor."),
    ("`--boundary", "Open its document here and mark it as a boundary, under the editor."),
    ("Name the release", "Pick the release that you run, at the top."),
    ("`--controller", "Pick the controller and its release at the top."),
    ("`--set", "Give the value in Settings."),
    ("`--feature", "Switch the feature in Settings."),
    ("`--verbose", "The notes name them."),
    ("`--config", "Open its folder by itself."),
    ("Name the controller", "Pick the controller and its release at the top, or add its chart or its Deployment."),
    ("Name it on the command line", "Open a folder that holds it too."),
    ("`rolefit policy", "Generate writes a policy with each grant scoped."),
    ("`rolefit controllers", "The release picker lists them all."),
];

/// Only a whole option counts: `--set` is rolefit's, and `--set-as-default` the AWS CLI's.
fn names(sentence: &str, option: &str) -> bool {
    sentence.split(option).skip(1).any(|rest| rest.starts_with(['`', ' ', ',', '.']))
}

fn reword(advice: &mut String) {
    let reworded = |sentence: &str| match CONTROLS.iter().find(|(option, _)| names(sentence, option)) {
        Some((_, instead)) => format!("{instead} "),
        None => sentence.to_owned(),
    };
    let line = |line: &str| line.split_inclusive(". ").map(reworded).collect::<String>().trim_end().to_owned();
    *advice = advice.split('\n').map(line).collect::<Vec<_>>().join("\n");
}

pub fn in_page_terms(mut report: Report) -> Report {
    let helps = report.findings.iter_mut().flat_map(|finding| &mut finding.help);
    helps.chain(report.targets.iter_mut().flat_map(|target| &mut target.missing)).for_each(reword);
    report
}
