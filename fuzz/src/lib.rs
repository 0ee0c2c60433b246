//! What the fuzz targets do with a text. Any panic is a fault.

use libfuzzer_sys::Corpus;
use rolefit_core::types::{CheckCall, Input, RenderOptions, ReportFormat};
use rolefit_syntax::text::Sources;

/// A line `@@ NAME` begins another file. One with a `/` in its name counts as found in a folder.
fn call(first_name: &str, text: &str) -> CheckCall {
    let mut files = text.split("\n@@ ");
    let first = Input::new(first_name, files.next().unwrap_or_default());
    let named = |file: &str| {
        let (name, text) = file.split_once('\n').unwrap_or((file, ""));
        Input { discovered: name.contains('/'), ..Input::new(name, text) }
    };
    CheckCall { inputs: [first].into_iter().chain(files.map(named)).collect(), ..CheckCall::default() }
}

/// Reads a text that has the `marker` of one format, which keeps the fuzzer's time on that format's reader.
pub fn read(name: &str, marker: &str, text: &str) -> Corpus {
    if !text.contains(marker) {
        return Corpus::Reject;
    }
    let call = call(name, text);
    let sources = Sources::new(&call.inputs);
    for scope in rolefit_core::read(&call) {
        for label in scope.inventory.problems.iter().flat_map(|finding| &finding.labels) {
            assert!(sources.text(label.span).is_some(), "a finding's place is no range of its input");
        }
    }
    Corpus::Keep
}

/// Checks a text, shows the report and applies its fixes. A first line `# ID@RELEASE` names the controller.
pub fn check(text: &str) -> Corpus {
    let controller = text.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|line| line.contains('@'));
    let call = CheckCall { controller: controller.map(str::to_owned), ..call("paste", text) };
    let Ok(report) = rolefit_core::check(&call) else { return Corpus::Reject };
    for format in [ReportFormat::Text, ReportFormat::Markdown, ReportFormat::Sarif, ReportFormat::Github] {
        let options = RenderOptions { format, color: true, verbose: true, ..RenderOptions::default() };
        rolefit_core::report::render(&report, &call.inputs, &options);
    }
    rolefit_core::apply_fixes(&call.inputs, &report.findings);
    Corpus::Keep
}
