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

/// A first line `# ID@RELEASE` names the controller.
fn controller(text: &str) -> Option<String> {
    text.lines().next()?.strip_prefix("# ").filter(|line| line.contains('@')).map(str::to_owned)
}

/// Reads a text that has one of a format's `markers`, which keeps the fuzzer's time on that format's reader.
pub fn read(name: &str, markers: &[&str], text: &str) -> Corpus {
    if !markers.iter().any(|marker| text.contains(marker)) {
        return Corpus::Reject;
    }
    let call = call(name, text);
    let sources = Sources::new(&call.inputs);
    for scope in rolefit_core::read(&call) {
        for label in scope.inventory.problems.iter().flat_map(|problem| &problem.labels) {
            assert!(sources.text(label.span).is_some(), "a problem's span is no range of its input");
        }
    }
    Corpus::Keep
}

/// Checks a text, shows the report and applies its fixes.
pub fn check(text: &str) -> Corpus {
    let call = CheckCall { controller: controller(text), ..call("paste", text) };
    let Ok(report) = rolefit_core::check(&call) else { return Corpus::Reject };
    for format in [ReportFormat::Text, ReportFormat::Markdown, ReportFormat::Sarif, ReportFormat::Github] {
        let options = RenderOptions { format, color: true, verbose: true, ..RenderOptions::default() };
        rolefit_core::report::render(&report, &call.inputs, &options);
    }
    rolefit_core::apply_fixes(&call.inputs, &report.findings);
    Corpus::Keep
}

/// Masks, audits and fixes the files as a folder, with its config, silences and baseline.
pub fn workspace(text: &str) -> Corpus {
    let mut call = CheckCall { controller: controller(text), workspace: true, ..call("", text) };
    call.inputs.remove(0);
    rolefit_core::mask_secrets(&call.inputs);
    let answered =
        [rolefit_core::check(&call).is_ok(), rolefit_core::audit(&call).is_ok(), rolefit_core::mend(&call).is_ok()];
    if answered.contains(&true) { Corpus::Keep } else { Corpus::Reject }
}
